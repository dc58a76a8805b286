// A shader program and its uniforms.

/** @import { Uniforms } from "../data.js" */

export class Program {
  /** @type {Map<string, (values: number[]) => void>} */
  #setters = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string[]} sources of the vertex and the fragment shader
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
      const place = gl.getUniformLocation(this.handle, uniform.name);
      this.#setters.set(uniform.name.replace("[0]", ""), setter(gl, uniform.type, place));
    }
  }

  /** @param {Uniforms} uniforms those that the compiler has dropped are skipped */
  set(uniforms) {
    for (const [name, value] of Object.entries(uniforms)) {
      this.#setters.get(name)?.(Array.isArray(value) ? value : [Number(value)]);
    }
  }
}

/** @type {(gl: WebGL2RenderingContext, type: number, place: WebGLUniformLocation | null) => (values: number[]) => void} */
function setter(gl, type, place) {
  if (type === gl.FLOAT_MAT4) return (values) => gl.uniformMatrix4fv(place, false, values);
  /** @type {Record<number, typeof gl.uniform1fv>} */
  const floats = {
    [gl.FLOAT]: gl.uniform1fv,
    [gl.FLOAT_VEC2]: gl.uniform2fv,
    [gl.FLOAT_VEC3]: gl.uniform3fv,
    [gl.FLOAT_VEC4]: gl.uniform4fv,
  };
  return (floats[type] ?? gl.uniform1iv).bind(gl, place);
}
