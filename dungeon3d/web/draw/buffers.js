// Vertex and index buffers on the GPU.

import { inProvokingOrder } from "./provoking_vertex.js";

/** @import { Columns } from "../data.js" */
/** @import { Program } from "./program.js" */

/** One buffer for each vertex attribute of a mesh or sprite batch, and a VAO for each program. */
export class Buffers {
  /** @type {Map<string, WebGLBuffer>} */
  #buffers = new Map();
  /** @type {Map<Program, WebGLVertexArrayObject>} */
  #vertexArrays = new Map();
  #gl;
  #columns;
  #indices;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Columns} columns
   * @param {Uint32Array} [indices] if omitted, the attributes are per instance
   */
  constructor(gl, columns, indices) {
    this.#gl = gl;
    this.#columns = columns;
    for (const [name, { values }] of Object.entries(columns)) this.write(name, values);
    if (!indices) return;
    this.#indices = gl.createBuffer();
    this.writeIndices(indices);
  }

  /**
   * Upload a mesh's triangles, replacing the earlier ones.
   * @param {Uint32Array} indices
   */
  writeIndices(indices) {
    const gl = this.#gl;
    gl.bindVertexArray(null);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.#indices ?? null);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, inProvokingOrder(gl, indices), gl.DYNAMIC_DRAW);
  }

  /**
   * Upload one attribute's values, replacing any earlier ones.
   * @type {(name: string, values: Float32Array) => void}
   */
  write(name, values) {
    const gl = this.#gl;
    const existing = this.#buffers.get(name);
    const buffer = existing ?? gl.createBuffer();
    this.#buffers.set(name, buffer);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, values, existing ? gl.DYNAMIC_DRAW : gl.STATIC_DRAW);
  }

  /**
   * Bind the VAO that feeds this program, creating it on first use.
   * @param {Program} program
   * @param {Buffers} [mesh] of which these are the instances
   */
  bind(program, mesh) {
    const gl = this.#gl;
    const existing = this.#vertexArrays.get(program);
    const array = existing ?? gl.createVertexArray();
    gl.bindVertexArray(array);
    if (existing) return;
    this.#vertexArrays.set(program, array);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, (mesh ?? this).#indices ?? null);
    this.#attach(program);
    if (mesh) mesh.#attach(program);
  }

  /**
   * Add the attributes that a program uses to the bound VAO.
   * @param {Program} program
   */
  #attach(program) {
    const gl = this.#gl;
    for (const [name, buffer] of this.#buffers) {
      const location = gl.getAttribLocation(program.handle, name);
      if (location < 0) continue;
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, this.#columns[name].width, gl.FLOAT, false, 0, 0);
      gl.vertexAttribDivisor(location, this.#indices ? 0 : 1);
    }
  }

  /** Free the GPU objects. */
  release() {
    for (const array of this.#vertexArrays.values()) this.#gl.deleteVertexArray(array);
    for (const buffer of this.#buffers.values()) this.#gl.deleteBuffer(buffer);
    this.#gl.deleteBuffer(this.#indices ?? null);
  }
}
