// Culls a level's chunks, and keeps those that have been seen on the GPU.

import { Chunk } from "./chunk.js";
import { visibleStoreys } from "./storeys.js";

/** @import { ChunkContent, ChunkData, Scene } from "../data.js" */
/** @import { State } from "../world/state.js" */
/** @import { Thing } from "../world/things.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Instance, SpriteBatch, Surface } from "./chunk.js" */
/** @import { View } from "./view.js" */
/** @typedef {{chunk: Chunk, distance: number, surfaces: Surface[], sprites: SpriteBatch[]}} VisibleChunk */

const PREFETCH_RANGE = 48; // world units

/** The chunks of one level. Each is unpacked and uploaded when needed, and stays until `release`. */
export class ChunkCache {
  /** @type {Map<ChunkData, Promise<ChunkContent>>} */
  #contents = new Map();
  /** @type {Map<ChunkData, Chunk>} */
  #chunks = new Map();
  /** @type {ChunkData[]} near the latest camera, nearest first */
  #near = [];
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
   * @type {(view: View, state: State) => Promise<VisibleChunk[]>}
   */
  async visibleChunks(view, { storeyStates }) {
    const visible = visibleStoreys(this.scene, view.camera);
    const all = storeyStates
      .filter(({ things }, n) => visible.includes(n) || things.movable.some(({ drop }) => drop))
      .flatMap((each) => this.#boundedChunks(view.camera, each))
      .sort((a, b) => a.distance - b.distance);
    this.#near = all.filter(({ distance }) => distance < PREFETCH_RANGE).map(({ data }) => data);
    const seen = all.filter(({ low, high }) => view.maySee(low, high));
    const contents = await Promise.all(seen.map(({ data }) => this.#content(data)));
    return seen.map(({ data, distance, state, shown }, n) => {
      const chunk = this.#chunks.get(data) ?? new Chunk(this.#gl, data, contents[n]);
      this.#chunks.set(data, chunk);
      chunk.sync(state);
      const own = shown.filter((thing) => chunk.contains(thing));
      const sprites = [
        ...chunk.fixedBatches(view, state, this.scene.sprites),
        ...chunk.movableBatches(own, state, (thing) => this.#asPainted(thing)),
      ];
      return { chunk, distance, surfaces: chunk.surfaces(view), sprites };
    });
  }

  /** Begin to unpack one chunk that may soon be seen; return false if there is none. */
  prefetch() {
    const next = this.#near.find((data) => !this.#contents.has(data));
    return Boolean(next && this.#content(next));
  }

  /** @type {(data: ChunkData) => Promise<ChunkContent>} */
  #content(data) {
    const content = this.#contents.get(data) ?? data.unpack();
    this.#contents.set(data, content);
    return content;
  }

  /**
   * Return a storey's chunks, each with its world bounds and the storey's movable things.
   * @param {Camera} camera
   * @param {State} state
   */
  #boundedChunks(camera, state) {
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
      return { data, state, shown, low, high, distance: camera.distanceTo(low, high) };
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
