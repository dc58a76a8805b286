// One chunk of a level on the GPU.

import { FALL_STEPS, FLINCH_STEPS } from "../world/constants.js";
import { radians } from "../world/space.js";
import { Buffers } from "./buffers.js";
import { CulledInstances, CulledMesh } from "./culled.js";
import { gatePositions } from "./gates.js";
import { Lightmap } from "./lightmap.js";

/** @import { ChunkContent, ChunkData, Columns, MeshData, Scene } from "../data.js" */
/** @import { State } from "../world/state.js" */
/** @import { Thing } from "../world/things.js" */
/** @import { View } from "./view.js" */
/** @typedef {{parts: MeshData["parts"], buffers: Buffers}} Surface */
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
  #gates;
  #meshes;
  #sprites;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {ChunkData} data
   * @param {ChunkContent} content
   */
  constructor(gl, data, { meshes, gates, light }) {
    this.#gl = gl;
    this.#data = data;
    this.lightmap = new Lightmap(gl, light);
    this.#gates = gates && {
      ...gates,
      parts: gates.mesh.parts,
      buffers: new Buffers(gl, gates.mesh.columns, gates.mesh.indices),
    };
    this.#meshes = meshes.map((mesh) => new CulledMesh(gl, mesh));
    this.#sprites = data.sprites.map(({ columns }) => new CulledInstances(gl, columns));
  }

  /**
   * Move the gates and update the lightmap, if any storey's state has changed.
   * @param {State} state
   */
  sync(state) {
    const revision = state.storeyStates.reduce((sum, each) => sum + each.revision, 0);
    if (state === this.#state && revision === this.#revision) return;
    [this.#state, this.#revision] = [state, revision];
    this.lightmap.sync(state);
    this.#gates?.buffers.write("in_position", gatePositions(this.#gates, state));
  }

  /**
   * Return the gates, and what may show of the static meshes.
   * @type {(view: View) => Surface[]}
   */
  surfaces(view) {
    for (const mesh of this.#meshes) mesh.cull(view);
    return this.#gates ? [this.#gates, ...this.#meshes] : this.#meshes;
  }

  /**
   * Return the sprites that may show, but for things that are gone or movable.
   * @type {(view: View, state: State, kinds: Scene["sprites"]) => SpriteBatch[]}
   */
  fixedBatches(view, { things }, kinds) {
    return this.#data.sprites.flatMap(({ tile, cells, columns }, batch) => {
      const [{ radius, farthest }, feet] = [kinds[tile], columns.in_foot.values];
      const count = this.#sprites[batch].keep((n) => {
        const thing = things.byAnchor.get(cells[n]);
        if (cells.length && (!thing?.visible || thing.isMovable)) return false;
        return view.maySeeSprite(feet[3 * n], feet[3 * n + 1], feet[3 * n + 2], radius, farthest);
      });
      return count ? { tile, buffers: this.#sprites[batch].buffers, count } : [];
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
    for (const each of [this.#gates, ...this.#meshes, ...this.#sprites]) each?.buffers.release();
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
