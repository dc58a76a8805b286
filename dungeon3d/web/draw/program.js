// A shader program and its uniforms.

/** @import { Uniforms } from "../data.js" */

/** A compiled and linked program. The constructor throws the driver's log if linking fails. */
export class Program {
  /** @type {Map<string, (values: number[]) => void>} */
  #setters = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string[]} sources GLSL of the vertex and the fragment shader
   */
  constructor(gl, sources) {
    this.handle = gl.createProgram();
    const logs = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((stage, n) => {
      const shader = gl.createShader(stage);
      if (!shader) return () => ""; // the context is lost
      gl.shaderSource(shader, sources[n]);
      gl.compileShader(shader);
      gl.attachShader(this.handle, shader);
      return () => gl.getShaderInfoLog(shader);
    });
    gl.linkProgram(this.handle);
    if (!gl.getProgramParameter(this.handle, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error([...logs.map((log) => log()), gl.getProgramInfoLog(this.handle)].join(" "));
    }
    for (let n = 0; n < gl.getProgramParameter(this.handle, gl.ACTIVE_UNIFORMS); n++) {
      const uniform = gl.getActiveUniform(this.handle, n);
      if (!uniform) continue;
      const location = gl.getUniformLocation(this.handle, uniform.name);
      this.#setters.set(uniform.name.replace("[0]", ""), uniformSetter(gl, uniform.type, location));
    }
  }

  /**
   * Set uniforms on this program, which must be in use. Those that it lacks are skipped.
   * @param {Uniforms} uniforms
   */
  set(uniforms) {
    for (const [name, value] of Object.entries(uniforms)) {
      this.#setters.get(name)?.(Array.isArray(value) ? value : [Number(value)]);
    }
  }
}

/**
 * Return a function that sets one uniform of this GLSL type.
 * @type {(gl: WebGL2RenderingContext, type: number, location: WebGLUniformLocation | null) => (values: number[]) => void}
 */
function uniformSetter(gl, type, location) {
  if (type === gl.FLOAT_MAT4) return (values) => gl.uniformMatrix4fv(location, false, values);
  /** @type {Record<number, typeof gl.uniform1fv>} */
  const floats = {
    [gl.FLOAT]: gl.uniform1fv,
    [gl.FLOAT_VEC2]: gl.uniform2fv,
    [gl.FLOAT_VEC3]: gl.uniform3fv,
    [gl.FLOAT_VEC4]: gl.uniform4fv,
  };
  return (floats[type] ?? gl.uniform1iv).bind(gl, location);
}
