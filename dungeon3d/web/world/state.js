// All that can change in a level, apart from the player, as in world/state.py.

import { outlineWalls } from "./collision.js";
import { Doors } from "./doors.js";
import { CollisionMap } from "./collision_map.js";
import { Things } from "./things.js";

/** @import { Circle, Obstacles } from "./collision.js" */
/** @import { Level } from "./level.js" */
/** @import { Point } from "./space.js" */

export class State {
  /** @param {Level} level */
  constructor(level) {
    this.level = level;
    this.collisionMap = new CollisionMap(level);
    this.doors = new Doors(level);
    this.things = new Things(level);
  }

  /** Changes whenever a gate moves, or a painted thing leaves its place or returns to it. */
  get revision() {
    return this.things.revision + this.doors.revision;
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
      circles: this.things
        .around(col, row, level.squareCells)
        .filter(({ tile }) => !tile.isPassable)
        .map((it) => /** @type {Circle} */ ([it.col, it.row, level.body.spriteRadius])),
    };
  };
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
