// The chunks of one level that are on the graphics card, each put there when it is first seen.

import { Buffers } from "./buffers.js";
import { Chunk } from "./chunk.js";

/** @import { ChunkData, Scene } from "../data.js" */
/** @import { State } from "../world/state.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Batch } from "./chunk.js" */
/** @typedef {{chunk: Chunk, distance: number, sprites: Batch[]}} Seen */

const OVERHANG = 2; // cells by which smooth walls and sprites may stand out of their chunk

export class ChunkCache {
  /** @type {Map<ChunkData, Chunk>} */
  #chunks = new Map();
  /** @type {Map<number, Batch>} one for each chaser that has left its cell, by that cell */
  #walkers = new Map();
  #gl;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Scene} scene
   */
  constructor(gl, scene) {
    this.#gl = gl;
    this.scene = scene;
  }

  /** @type {(camera: Camera, state: State) => Seen[]} nearest first */
  view(camera, state) {
    const [lowest, highest] = this.scene.yRange;
    const walking = state.chasers.filter(({ home }) => state.taken.has(home));
    const seen = this.scene.chunks.flatMap((data) => {
      const [left, top, right, bottom] = data.box;
      const [west, north] = state.level.toWorld(left - OVERHANG, top - OVERHANG);
      const [east, south] = state.level.toWorld(right + OVERHANG, bottom + OVERHANG);
      const low = [west, lowest, north];
      const high = [east, highest, south];
      if (!camera.maySee(low, high)) return [];

      const chunk = this.#chunks.get(data) ?? new Chunk(this.#gl, data);
      this.#chunks.set(data, chunk);
      chunk.follow(state);
      const walkers = walking
        .filter((chaser) => chunk.holds(chaser))
        .map((chaser) => {
          const batch = this.#walker(chaser.home, state.level.rules.grid[chaser.home]);
          chunk.place(batch.buffers, chaser, state);
          return batch;
        });
      return {
        chunk,
        distance: camera.distanceTo(low, high),
        sprites: [...chunk.sprites, ...walkers],
      };
    });
    return seen.sort((a, b) => a.distance - b.distance);
  }

  release() {
    for (const chunk of this.#chunks.values()) chunk.release();
    for (const { buffers } of this.#walkers.values()) buffers.release();
  }

  /** @type {(home: number, tile: number) => Batch} it begins as a copy of the painted sprite */
  #walker(home, tile) {
    const known = this.#walkers.get(home);
    if (known) return known;
    const painted = this.scene.chunks.flatMap((chunk) => chunk.sprites);
    const [{ cells, columns }] = painted.filter(
      (it) => it.tile === tile && it.cells.includes(home),
    );
    const row = cells.indexOf(home);
    const own = Object.entries(columns).map(([name, { width, values }]) => [
      name,
      { width, values: values.subarray(row * width, (row + 1) * width) },
    ]);
    const batch = { tile, buffers: new Buffers(this.#gl, Object.fromEntries(own)), count: 1 };
    this.#walkers.set(home, batch);
    return batch;
  }
}
