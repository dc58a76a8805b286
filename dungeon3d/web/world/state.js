// All that can change in a level, apart from the player, as in world/state.py.

import { outlineWalls } from "./collision.js";
import { DEFAULT_YAW } from "./constants.js";
import { Doors } from "./doors.js";
import { CollisionMap } from "./collision_map.js";

/** @import { Circle, Obstacles } from "./collision.js" */
/** @import { Level, Thing } from "./level.js" */
/** @import { Point } from "./space.js" */
/** @typedef {Thing & {yaw: number}} Chaser */

export class State {
  /** @type {Set<number>} the anchors of things that have been picked up, or have walked off */
  taken = new Set();
  #changes = 0;

  /** @param {Level} level */
  constructor(level) {
    this.level = level;
    this.collisionMap = new CollisionMap(level);
    this.doors = new Doors(level);
    this.chasers = this.#atHome([...level.things.values()].filter(({ tile }) => tile.chases));
  }

  /** Changes whenever a gate or `taken` does. */
  get revision() {
    return this.#changes + this.doors.revision;
  }

  /** @param {number} anchor */
  take(anchor) {
    if (!this.taken.has(anchor)) this.#changes++;
    this.taken.add(anchor);
  }

  sendChasersHome() {
    for (const { home } of this.chasers) this.taken.delete(home);
    this.chasers = this.#atHome(this.chasers);
    this.#changes++;
  }

  /** @type {(col: number, row: number, reach: number) => Chaser[]} */
  chasersNear(col, row, reach) {
    return this.chasers.filter(
      (it) => Math.abs(it.row - row) < reach && Math.hypot(it.col - col, it.row - row) < reach,
    );
  }

  /**
   * The things that stand up to `reach` cells from a point's own cell, chasers last.
   * @type {(col: number, row: number, reach: number) => Thing[]}
   */
  thingsAround(col, row, reach) {
    const { level } = this;
    const fixed = level
      .findAround((tile) => tile.isBillboard && !tile.chases, col, row, reach)
      .flatMap((cell) => (this.taken.has(cell) ? [] : (level.things.get(cell) ?? [])));
    const [x, y] = [Math.floor(col), Math.floor(row)];
    const chasers = this.chasers.filter(
      (it) =>
        Math.abs(Math.floor(it.row) - y) <= reach && Math.abs(Math.floor(it.col) - x) <= reach,
    );
    return [...fixed, ...chasers];
  }

  /** @type {(col: number, row: number) => boolean} */
  isShut(col, row) {
    return this.doors.isShut(this.level.anchorAt(col, row));
  }

  /** @type {(col: number, row: number) => boolean} */
  isSolid(col, row) {
    const tile = this.level.tileAt(col, row);
    return !tile.isOpen || tile.blocksCell || this.isShut(col, row);
  }

  /** @type {(col: number, row: number) => Obstacles} what a player in this place could touch */
  obstacles = (col, row) => {
    const { level } = this;
    const reach = Math.floor(level.squareCells / 2) + 1;
    const cells = level.findAround((tile) => tile.isGate || tile.blocksCell, col, row, reach);
    const gates = level
      .gatesOf(cells)
      .filter(({ anchor }) => this.isSolid(...level.cellOf(anchor)));
    const blocking = cells.filter((cell) => level.tileOf(cell).blocksCell);
    const outlines = [
      ...gates.map(({ box }) => box),
      ...blocking.map((cell) => cellOutline(...level.cellOf(cell))),
    ];
    return {
      walls: [
        ...this.collisionMap.walls(col, row),
        ...outlines.flatMap((outline) => outlineWalls(outline, level.body.radius)),
      ],
      circles: this.thingsAround(col, row, level.squareCells)
        .filter(({ tile }) => !tile.isPassable)
        .map((it) => /** @type {Circle} */ ([it.col, it.row, level.body.spriteRadius])),
    };
  };

  /** @type {(things: Thing[]) => Chaser[]} new chasers that stand where these were painted */
  #atHome(things) {
    return things.map((it) => ({ ...it, ...this.level.things.get(it.home), yaw: DEFAULT_YAW }));
  }
}

/** @type {(col: number, row: number) => Point[]} counter-clockwise as seen from above */
function cellOutline(col, row) {
  return [
    [col, row],
    [col, row + 1],
    [col + 1, row + 1],
    [col + 1, row],
  ];
}
