// One chunk of a level on the GPU.

import { radians } from "../world/space.js";
import { Buffers } from "./buffers.js";
import { HIDDEN_Y, gatePositions } from "./gates.js";
import { Lightmap } from "./lightmap.js";

/** @import { ChunkData } from "../data.js" */
/** @import { Chaser, State } from "../world/state.js" */
/** @typedef {{tile: number, buffers: Buffers, count: number}} SpriteBatch instances of one tile */

/** The buffers of a chunk's surfaces, gates and sprites, and its lightmap. */
export class Chunk {
  /** @type {State | undefined} */
  #state;
  #revision = 0;
  #data;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {ChunkData} data
   */
  constructor(gl, data) {
    this.#data = data;
    this.lightmap = new Lightmap(gl, data.light);
    this.surfaces = [...(data.gates ? [data.gates.mesh] : []), ...data.meshes].map((mesh) => ({
      parts: mesh.parts,
      buffers: new Buffers(gl, mesh.columns, mesh.indices),
    }));
    /** @type {SpriteBatch[]} */
    this.sprites = data.sprites.map(({ tile, columns }) => ({
      tile,
      buffers: new Buffers(gl, columns),
      count: columns.in_foot.values.length / 3,
    }));
  }

  /**
   * Move the gates, hide taken sprites and update the lightmap, if the state has changed.
   * @param {State} state
   */
  sync(state) {
    if (state === this.#state && state.revision === this.#revision) return;
    [this.#state, this.#revision] = [state, state.revision];
    const { gates, sprites } = this.#data;
    this.lightmap.sync(state);
    if (gates) this.surfaces[0].buffers.write("in_position", gatePositions(gates, state));
    sprites.forEach(({ cells, columns }, batch) => {
      if (!cells.length) return;
      const feet = columns.in_foot.values.slice();
      cells.forEach((cell, n) => (feet[3 * n + 1] += state.taken.has(cell) ? HIDDEN_Y : 0));
      this.sprites[batch].buffers.write("in_foot", feet);
    });
  }

  /**
   * Return whether a chaser stands in this chunk.
   * @type {(chaser: Chaser) => boolean}
   */
  contains({ col, row }) {
    const [left, top, right, bottom] = this.#data.box;
    return col >= left && col < right && row >= top && row < bottom;
  }

  /**
   * Write a chaser's position, yaw and UV in this chunk's lightmap into its buffers.
   * @type {(buffers: Buffers, chaser: Chaser, state: State) => void}
   */
  placeChaser(buffers, { col, row, yaw }, { level, collisionMap }) {
    const [x, z] = level.toWorld(col, row);
    buffers.write("in_foot", Float32Array.of(x, collisionMap.footing(col, row).floor, z));
    buffers.write("in_yaw", Float32Array.of(radians(yaw)));
    buffers.write("in_light_uv", Float32Array.from(this.lightmap.uvAt(col, row)));
  }

  /** Free the GPU objects. */
  release() {
    this.lightmap.texture.release();
    for (const { buffers } of [...this.surfaces, ...this.sprites]) buffers.release();
  }
}
