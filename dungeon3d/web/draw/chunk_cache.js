// Culls a level's chunks, and keeps those that have been seen on the GPU.

import { Buffers } from "./buffers.js";
import { Chunk } from "./chunk.js";

/** @import { ChunkData, Scene } from "../data.js" */
/** @import { State } from "../world/state.js" */
/** @import { Camera } from "./camera.js" */
/** @import { SpriteBatch } from "./chunk.js" */
/** @typedef {{chunk: Chunk, distance: number, sprites: SpriteBatch[]}} VisibleChunk */

/** The chunks of one level. Each is uploaded when first seen, and stays until `release`. */
export class ChunkCache {
  /** @type {Map<ChunkData, Chunk>} */
  #chunks = new Map();
  /** @type {Map<number, SpriteBatch>} one for each chaser that has moved, keyed by its anchor */
  #chaserBatches = new Map();
  #gl;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Scene} scene
   */
  constructor(gl, scene) {
    this.#gl = gl;
    this.scene = scene;
  }

  /**
   * Return the chunks in the frustum, nearest first, uploaded and in step with the state.
   * @type {(camera: Camera, state: State) => VisibleChunk[]}
   */
  visibleChunks(camera, state) {
    const [lowest, highest] = this.scene.yRange;
    const moved = state.chasers.filter(({ home }) => state.taken.has(home));
    const visible = this.scene.chunks.flatMap((data) => {
      const [left, top, right, bottom] = data.box;
      const [west, north] = state.level.toWorld(left - data.overhang, top - data.overhang);
      const [east, south] = state.level.toWorld(right + data.overhang, bottom + data.overhang);
      const low = [west, lowest, north];
      const high = [east, highest, south];
      if (!camera.maySee(low, high)) return [];

      const chunk = this.#chunks.get(data) ?? new Chunk(this.#gl, data);
      this.#chunks.set(data, chunk);
      chunk.sync(state);
      const chasers = moved
        .filter((chaser) => chunk.contains(chaser))
        .map((chaser) => {
          const batch = this.#chaserBatch(chaser.home, state.level.rules.grid[chaser.home]);
          chunk.placeChaser(batch.buffers, chaser, state);
          return batch;
        });
      return {
        chunk,
        distance: camera.distanceTo(low, high),
        sprites: [...chunk.sprites, ...chasers],
      };
    });
    return visible.sort((a, b) => a.distance - b.distance);
  }

  /** Free the GPU objects. */
  release() {
    for (const chunk of this.#chunks.values()) chunk.release();
    for (const { buffers } of this.#chaserBatches.values()) buffers.release();
  }

  /**
   * Return a chaser's one-instance batch, which starts as a copy of its painted sprite.
   * @type {(home: number, tile: number) => SpriteBatch}
   */
  #chaserBatch(home, tile) {
    const existing = this.#chaserBatches.get(home);
    if (existing) return existing;
    const painted = this.scene.chunks.flatMap((chunk) => chunk.sprites);
    const [{ cells, columns }] = painted.filter(
      (it) => it.tile === tile && it.cells.includes(home),
    );
    const row = cells.indexOf(home);
    const instance = Object.entries(columns).map(([name, { width, values }]) => [
      name,
      { width, values: values.subarray(row * width, (row + 1) * width) },
    ]);
    const batch = { tile, buffers: new Buffers(this.#gl, Object.fromEntries(instance)), count: 1 };
    this.#chaserBatches.set(home, batch);
    return batch;
  }
}
