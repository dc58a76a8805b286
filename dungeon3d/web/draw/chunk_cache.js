// Culls a level's chunks, and keeps those that have been seen on the GPU.

import { Chunk } from "./chunk.js";
import { visibleStoreys } from "./storeys.js";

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
  /** @type {WeakMap<Thing, Instance>} of the movable things as they were painted */
  #painted = new WeakMap();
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
   * Return the chunks that may show, nearest first, uploaded and in step with their states.
   * @type {(camera: Camera, state: State) => VisibleChunk[]}
   */
  visibleChunks(camera, { storeyStates }) {
    const visible = visibleStoreys(this.scene, camera);
    return storeyStates
      .filter(({ things }, n) => visible.includes(n) || things.movable.some(({ drop }) => drop))
      .flatMap((state) => this.#chunksInFrustum(camera, state))
      .sort((a, b) => a.distance - b.distance);
  }

  /** @type {(camera: Camera, state: State) => VisibleChunk[]} */
  #chunksInFrustum(camera, state) {
    const [{ storey }, shown] = [state.level, state.things.shown()];
    const [lowest, tallest] = this.scene.storeys[storey].yRange;
    const highest = tallest + shown.reduce((most, { drop }) => Math.max(most, drop), 0);
    return this.scene.chunks.flatMap((data) => {
      if (data.storey !== storey) return [];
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
  }

  /** Free the GPU objects. */
  release() {
    for (const chunk of this.#chunks.values()) chunk.release();
  }

  /** @type {(thing: Thing) => Instance} the attributes with which a thing was exported */
  #asPainted(thing) {
    const [existing, { anchor, storey }] = [this.#painted.get(thing), thing.home];
    if (existing) return existing;
    const batches = this.scene.chunks.flatMap((chunk) =>
      chunk.storey === storey ? chunk.sprites : [],
    );
    const [{ cells, columns }] = batches.filter((batch) => batch.cells.includes(anchor));
    const row = cells.indexOf(anchor);
    const attributes = Object.entries(columns).map(([name, { width, values }]) => [
      name,
      [...values.subarray(row * width, (row + 1) * width)],
    ]);
    const instance = Object.fromEntries(attributes);
    this.#painted.set(thing, instance);
    return instance;
  }
}
