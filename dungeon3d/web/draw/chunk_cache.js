// Culls a level's chunks, and keeps those that have been seen on the GPU.

import { Chunk } from "./chunk.js";

/** @import { ChunkData, Scene } from "../data.js" */
/** @import { State } from "../world/state.js" */
/** @import { Thing } from "../world/things.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Instance, SpriteBatch } from "./chunk.js" */
/** @typedef {{chunk: Chunk, distance: number, sprites: SpriteBatch[]}} VisibleChunk */

/** The chunks of one level. Each is uploaded when first seen, and stays until `release`. */
export class ChunkCache {
  /** @type {Map<ChunkData, Chunk>} */
  #chunks = new Map();
  /** @type {Map<number, Instance>} of the movable things as they were painted, by anchor */
  #painted = new Map();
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
    const shown = state.things.shown();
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
      const own = shown.filter((thing) => chunk.contains(thing));
      const movable = chunk.movableBatches(own, state, (thing) => this.#asPainted(thing));
      return {
        chunk,
        distance: camera.distanceTo(low, high),
        sprites: [...chunk.sprites, ...movable],
      };
    });
    return visible.sort((a, b) => a.distance - b.distance);
  }

  /** Free the GPU objects. */
  release() {
    for (const chunk of this.#chunks.values()) chunk.release();
  }

  /** @type {(thing: Thing) => Instance} the attributes with which a thing was exported */
  #asPainted({ home: { anchor } }) {
    const existing = this.#painted.get(anchor);
    if (existing) return existing;
    const batches = this.scene.chunks.flatMap((chunk) => chunk.sprites);
    const [{ cells, columns }] = batches.filter((batch) => batch.cells.includes(anchor));
    const row = cells.indexOf(anchor);
    const attributes = Object.entries(columns).map(([name, { width, values }]) => [
      name,
      [...values.subarray(row * width, (row + 1) * width)],
    ]);
    const instance = Object.fromEntries(attributes);
    this.#painted.set(anchor, instance);
    return instance;
  }
}
