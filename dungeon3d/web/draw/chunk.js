// One chunk of a level on the GPU.

import { FALL_STEPS, FLINCH_STEPS } from "../world/constants.js";
import { radians } from "../world/space.js";
import { Buffers } from "./buffers.js";
import { HIDDEN_Y, gatePositions } from "./gates.js";
import { Lightmap } from "./lightmap.js";

/** @import { ChunkData, Columns } from "../data.js" */
/** @import { State } from "../world/state.js" */
/** @import { Thing } from "../world/things.js" */
/** @typedef {{tile: number, buffers: Buffers, count: number}} SpriteBatch instances of one tile */
/** @typedef {Record<string, number[]>} Instance the attributes of one sprite */

/** The buffers of a chunk's surfaces, gates and sprites, and its lightmap. */
export class Chunk {
  /** @type {State | undefined} */
  #state;
  #revision = 0;
  /** @type {Map<number, Buffers>} of the movable things, by the sprite that draws them */
  #movable = new Map();
  #gl;
  #data;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {ChunkData} data
   */
  constructor(gl, data) {
    this.#gl = gl;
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
   * Move the gates, hide things that are gone or movable, and update the lightmap, if any storey's state has changed.
   * @param {State} state
   */
  sync(state) {
    const revision = state.storeyStates.reduce((sum, each) => sum + each.revision, 0);
    if (state === this.#state && revision === this.#revision) return;
    [this.#state, this.#revision] = [state, revision];
    const { gates, sprites } = this.#data;
    this.lightmap.sync(state);
    if (gates) this.surfaces[0].buffers.write("in_position", gatePositions(gates, state));
    sprites.forEach(({ cells, columns }, batch) => {
      if (!cells.length) return;
      const feet = columns.in_foot.values.slice();
      cells.forEach((cell, n) => {
        const thing = state.things.byAnchor.get(cell);
        if (!thing?.visible || thing.isMovable) feet[3 * n + 1] = HIDDEN_Y;
      });
      this.sprites[batch].buffers.write("in_foot", feet);
    });
  }

  /**
   * Return whether a thing stands in this chunk.
   * @type {(thing: Thing) => boolean}
   */
  contains({ col, row }) {
    const [left, top, right, bottom] = this.#data.box;
    return col >= left && col < right && row >= top && row < bottom;
  }

  /**
   * Upload some movable things that stand in this chunk, and return a batch for each sprite.
   * `painted` returns the attributes with which a thing was exported.
   * @type {(things: Thing[], state: State, painted: (thing: Thing) => Instance) => SpriteBatch[]}
   */
  movableBatches(things, state, painted) {
    /** @type {Map<number, Instance[]>} */
    const bySprite = new Map();
    for (const thing of things) {
      const sprite =
        (thing.isUsed && !thing.fall ? thing.tile.usedSprite : null) ??
        state.storeyStates[thing.home.storey].level.rules.grid[thing.home.anchor];
      if (!bySprite.has(sprite)) bySprite.set(sprite, []);
      bySprite.get(sprite)?.push({ ...painted(thing), ...this.#changedAttributes(thing, state) });
    }
    return [...bySprite].map(([tile, instances]) => {
      const columns = columnsOf(instances);
      const buffers = this.#movable.get(tile) ?? new Buffers(this.#gl, columns);
      this.#movable.set(tile, buffers);
      for (const [name, { values }] of Object.entries(columns)) buffers.write(name, values);
      return { tile, buffers, count: instances.length };
    });
  }

  /** @type {(thing: Thing, state: State) => Instance} the attributes that play has changed */
  #changedAttributes({ tile, col, row, yaw, flinch, fall, drop }, { level, collisionMap }) {
    const struck = { in_struck: [flinch / FLINCH_STEPS, fall / FALL_STEPS] };
    if (!tile.chases) return struck;
    const [x, z] = level.toWorld(col, row);
    return {
      ...struck,
      in_foot: [x, collisionMap.footing(col, row).floor + drop, z],
      in_yaw: [radians(yaw)],
      in_light_uv: this.lightmap.uvAt(col, row),
    };
  }

  /** Free the GPU objects. */
  release() {
    this.lightmap.texture.release();
    for (const buffers of this.#movable.values()) buffers.release();
    for (const { buffers } of [...this.surfaces, ...this.sprites]) buffers.release();
  }
}

/** @type {(instances: Instance[]) => Columns} */
function columnsOf(instances) {
  const columns = Object.entries(instances[0]).map(([name, { length: width }]) => [
    name,
    { width, values: Float32Array.from(instances.flatMap((instance) => instance[name])) },
  ]);
  return Object.fromEntries(columns);
}
