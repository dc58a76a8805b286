// Vertices on the graphics card.

/** @import { Columns } from "../data.js" */
/** @import { Program } from "./program.js" */

export class Buffers {
  /** @type {Map<string, WebGLBuffer>} */
  #buffers = new Map();
  /** @type {Map<Program, WebGLVertexArrayObject>} */
  #arrays = new Map();
  #gl;
  #columns;
  #indices;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Columns} columns
   * @param {Uint32Array} [indices] without them, each row of the columns is an instance
   */
  constructor(gl, columns, indices) {
    this.#gl = gl;
    this.#columns = columns;
    for (const [name, { values }] of Object.entries(columns)) this.write(name, values);
    if (!indices) return;
    this.#indices = gl.createBuffer();
    gl.bindVertexArray(null);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.#indices);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
  }

  /** @type {(name: string, values: Float32Array) => void} */
  write(name, values) {
    const gl = this.#gl;
    const known = this.#buffers.get(name);
    const buffer = known ?? gl.createBuffer();
    this.#buffers.set(name, buffer);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, values, known ? gl.DYNAMIC_DRAW : gl.STATIC_DRAW);
  }

  /** @param {Program} program which is to read them */
  bind(program) {
    const gl = this.#gl;
    const known = this.#arrays.get(program);
    const array = known ?? gl.createVertexArray();
    gl.bindVertexArray(array);
    if (known) return;
    this.#arrays.set(program, array);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.#indices ?? null);
    for (const [name, buffer] of this.#buffers) {
      const place = gl.getAttribLocation(program.handle, name);
      if (place < 0) continue;
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.enableVertexAttribArray(place);
      gl.vertexAttribPointer(place, this.#columns[name].width, gl.FLOAT, false, 0, 0);
      gl.vertexAttribDivisor(place, this.#indices ? 0 : 1);
    }
  }

  release() {
    for (const array of this.#arrays.values()) this.#gl.deleteVertexArray(array);
    for (const buffer of this.#buffers.values()) this.#gl.deleteBuffer(buffer);
    this.#gl.deleteBuffer(this.#indices ?? null);
  }
}
