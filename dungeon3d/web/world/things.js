// The things of a storey in play, as in world/things.py: which are left, and where they are now.

import { DEFAULT_YAW } from "./constants.js";

/** @import { Level, PaintedThing } from "./level.js" */
/** @import { Point } from "./space.js" */

/** A sprite or an exit, with the fields of THING in level/things.py. */
export class Thing {
  yaw = DEFAULT_YAW;
  visible = true;
  blows = 0;
  flinch = 0;
  /** @type {Point} */
  knock = [0, 0];
  fall = 0;
  drop = 0; // world units above its floor, as it drops from a higher storey
  dropSpeed = 0;
  isUsed = false;
  hasRemains = false;
  isMovable = false;

  /** @param {PaintedThing} home */
  constructor(home) {
    this.home = home;
    this.tile = home.tile;
    this.col = home.col;
    this.row = home.row;
    this.storey = home.storey;
  }

  /** Whether it is in play and stands where it was painted. */
  get isHome() {
    const { col, row, storey } = this.home;
    return this.visible && this.col === col && this.row === row && this.storey === storey;
  }
}

/** Finds a thing through the grid until it moves or changes, and in `movable` from then on. */
export class Things {
  /** @type {Thing[]} that are in this storey */
  movable = [];
  revision = 0; // counts changes of any thing's `isMovable`, `isHome` or `visible`
  /** @type {Set<Thing>} all that have been movable here; each keeps its rank, as a slot does */
  #ranked = new Set();
  #level;
  #sleepers;

  /** @param {Level} level */
  constructor(level) {
    this.#level = level;
    this.byAnchor = new Map([...level.things].map(([anchor, home]) => [anchor, new Thing(home)]));
    this.#sleepers = [...this.byAnchor.values()].filter(({ tile }) => tile.chases);
  }

  /** @type {(anchor: number) => Thing} */
  at(anchor) {
    return /** @type {Thing} */ (this.byAnchor.get(anchor));
  }

  /**
   * The visible things up to `reach` cells from a point's own cell, movable ones last.
   * @type {(col: number, row: number, reach: number) => Thing[]}
   */
  around(col, row, reach) {
    const fixed = this.#level
      .findAround((tile) => tile.isBillboard, col, row, reach)
      .flatMap((cell) => this.byAnchor.get(cell) ?? [])
      .filter(({ isMovable }) => !isMovable);
    const movable = this.movable.filter((thing) => isWithin(thing, col, row, reach));
    return [...fixed, ...movable].filter(({ visible }) => visible);
  }

  /** The movable things that are drawn: also those that fall, and their remains. */
  shown() {
    return this.movable.filter(({ visible, hasRemains, fall }) => visible || hasRemains || fall);
  }

  /** @type {(thing: Thing, fields: Partial<Thing>) => void} make it movable, and set some fields */
  update(thing, fields) {
    const { isMovable, isHome, visible } = thing;
    if (!isMovable) {
      this.movable.push(thing);
      this.#ranked.add(thing);
    }
    Object.assign(thing, fields, { isMovable: true });
    if (!isMovable || isHome !== thing.isHome || visible !== thing.visible) this.revision++;
  }

  /** @type {(thing: Thing, other: Things) => void} move a movable thing to another storey */
  send(thing, other) {
    if (other === this) return;
    thing.storey = other.#level.storey;
    other.#ranked.add(thing);
    for (const things of [this, other]) {
      things.movable = [...things.#ranked].filter((it) => it.storey === things.#level.storey);
      things.revision++;
    }
  }

  /** @param {Thing} thing is taken out of the level, and off its map */
  remove(thing) {
    thing.visible = false;
    this.revision++;
  }

  /** @type {(col: number, row: number, reach: number) => void} make the chasers near a point movable */
  wakeChasers(col, row, reach) {
    const woken = this.#sleepers.filter((thing) => isWithin(thing, col, row, reach));
    for (const thing of woken) if (thing.visible) this.update(thing, {});
    if (woken.length) this.#sleepers = this.#sleepers.filter((it) => it.visible && !it.isMovable);
  }
}

/** @type {(thing: Thing, col: number, row: number, reach: number) => boolean} */
function isWithin(thing, col, row, reach) {
  return (
    Math.abs(Math.floor(thing.row) - Math.floor(row)) <= reach &&
    Math.abs(Math.floor(thing.col) - Math.floor(col)) <= reach
  );
}
