// All that can change in a level, apart from the player, as in world/state.py.

import { boxWalls } from "./collision.js";
import { SQUARE, DEFAULT_YAW, DOOR_THICKNESS } from "./constants.js";
import { Doors } from "./doors.js";
import { CollisionMap } from "./collision_map.js";
import { cellsAround } from "./space.js";

/** @import { Tile } from "../data.js" */
/** @import { Circle, Obstacles } from "./collision.js" */
/** @import { Level } from "./level.js" */
/** @typedef {{tile: Tile, col: number, row: number}} Sprite */
/** @typedef {Sprite & {yaw: number, home: number}} Chaser */

export class State {
  /** @type {Set<number>} cells whose painted sprite has been picked up, or has walked off */
  taken = new Set();
  #changes = 0;

  /** @param {Level} level */
  constructor(level) {
    this.level = level;
    this.collisionMap = new CollisionMap(level);
    this.doors = new Doors(level);
    this.chasers = level.find((tile) => tile.chases).map((cell) => this.#atHome(cell));
  }

  /** Changes whenever a gate or `taken` does. */
  get revision() {
    return this.#changes + this.doors.revision;
  }

  /** @param {number} cell */
  take(cell) {
    if (!this.taken.has(cell)) this.#changes++;
    this.taken.add(cell);
  }

  sendChasersHome() {
    for (const { home } of this.chasers) this.taken.delete(home);
    this.chasers = this.chasers.map(({ home }) => this.#atHome(home));
    this.#changes++;
  }

  /** @type {(col: number, row: number, reach: number) => Chaser[]} */
  chasersNear(col, row, reach) {
    return this.chasers.filter(
      (it) => Math.abs(it.row - row) < reach && Math.hypot(it.col - col, it.row - row) < reach,
    );
  }

  /** @type {(col: number, row: number) => Sprite[]} the things that stand in a cell */
  spritesIn(col, row) {
    const tile = this.level.tileAt(col, row);
    const stays =
      tile.isBillboard && !tile.chases && !this.taken.has(this.level.numberOf(col, row));
    const moved = this.chasers.filter(
      (it) => Math.floor(it.row) === row && Math.floor(it.col) === col,
    );
    return stays ? [{ tile, col: col + 0.5, row: row + 0.5 }, ...moved] : moved;
  }

  /** @type {(col: number, row: number) => boolean} */
  isShut(col, row) {
    return this.doors.isShut(this.level.numberOf(col, row));
  }

  /** @type {(col: number, row: number) => boolean} */
  isSolid(col, row) {
    const tile = this.level.tileAt(col, row);
    return !tile.isOpen || tile.blocksCell || this.isShut(col, row);
  }

  /** @type {(col: number, row: number) => Obstacles} what a player in this place could touch */
  obstacles = (nearCol, nearRow) => {
    const cells = cellsAround(nearCol, nearRow, 1);
    const boxes = cells.filter(
      (cell) => this.level.tileAt(...cell).isOpen && this.isSolid(...cell),
    );
    const sprites = cells.flatMap((cell) => this.spritesIn(...cell));
    return {
      walls: [
        ...this.collisionMap.walls(nearCol, nearRow),
        ...boxes.flatMap((cell) => this.#sides(...cell)),
      ],
      circles: sprites
        .filter(({ tile }) => !tile.isPassable)
        .map(({ col, row }) => /** @type {Circle} */ ([col, row, this.level.body.spriteRadius])),
    };
  };

  /** @type {(col: number, row: number) => Obstacles["walls"]} the sides of a shut gate or barred cell */
  #sides(col, row) {
    const axis = this.level.rules.doorAxes[this.level.numberOf(col, row)];
    const inset = (1 - DOOR_THICKNESS / SQUARE) / 2;
    const [x, y] = [axis === 2 ? inset : 0, axis === 1 ? inset : 0];
    return boxWalls(col + x, row + y, col + 1 - x, row + 1 - y, this.level.body.radius);
  }

  /** @type {(home: number) => Chaser} */
  #atHome(home) {
    const [col, row] = this.level.cellOf(home);
    return {
      tile: this.level.tileOf(home),
      col: col + 0.5,
      row: row + 0.5,
      yaw: DEFAULT_YAW,
      home,
    };
  }
}
