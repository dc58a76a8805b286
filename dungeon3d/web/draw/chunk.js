// One box of a level on the graphics card: its surfaces, gates, sprites and light.

import { radians } from "../world/space.js";
import { Buffers } from "./buffers.js";
import { GONE, gatePositions } from "./gates.js";
import { Light } from "./light.js";

/** @import { ChunkData } from "../data.js" */
/** @import { Chaser, State } from "../world/state.js" */
/** @typedef {{tile: number, buffers: Buffers, count: number}} Batch of sprites */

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
    this.light = new Light(gl, data.light);
    this.surfaces = [...(data.gates ? [data.gates.mesh] : []), ...data.meshes].map((mesh) => ({
      parts: mesh.parts,
      buffers: new Buffers(gl, mesh.columns, mesh.indices),
    }));
    /** @type {Batch[]} */
    this.sprites = data.sprites.map(({ tile, columns }) => ({
      tile,
      buffers: new Buffers(gl, columns),
      count: columns.in_foot.values.length / 3,
    }));
  }

  /** @param {State} state */
  follow(state) {
    if (state === this.#state && state.revision === this.#revision) return;
    [this.#state, this.#revision] = [state, state.revision];
    const { gates, sprites } = this.#data;
    this.light.follow(state);
    if (gates) this.surfaces[0].buffers.write("in_position", gatePositions(gates, state));
    sprites.forEach(({ cells, columns }, batch) => {
      if (!cells.length) return;
      const feet = columns.in_foot.values.slice();
      cells.forEach((cell, n) => (feet[3 * n + 1] += state.taken.has(cell) ? GONE : 0));
      this.sprites[batch].buffers.write("in_foot", feet);
    });
  }

  /** @type {(chaser: Chaser) => boolean} */
  holds({ col, row }) {
    const [left, top, right, bottom] = this.#data.box;
    return col >= left && col < right && row >= top && row < bottom;
  }

  /** @type {(buffers: Buffers, chaser: Chaser, state: State) => void} in this chunk's light */
  place(buffers, { col, row, yaw }, { level, collisionMap }) {
    const [x, z] = level.toWorld(col, row);
    buffers.write("in_foot", Float32Array.of(x, collisionMap.footing(col, row).floor, z));
    buffers.write("in_yaw", Float32Array.of(radians(yaw)));
    buffers.write("in_light_uv", Float32Array.from(this.light.uvAt(col, row)));
  }

  release() {
    this.light.texture.release();
    for (const { buffers } of [...this.surfaces, ...this.sprites]) buffers.release();
  }
}
