// The static collision shape of a level of several storeys, as in world/stack_map.py.

import { BlockTable, barriersNear } from "./collision_map.js";
import { HIGHEST_STEP, KNEE_HEIGHT, LEDGE_MARGIN, VERTICAL_REACH } from "./constants.js";

/** @import { Footing } from "./body.js" */
/** @import { Wall } from "./collision.js" */
/** @import { CollisionMap } from "./collision_map.js" */
/** @import { Level } from "./level.js" */
/** @typedef {Footing & {line: number[], lintel: number, behind: Footing[]}} StackBarrier its own heights are in front */

const EPSILON = 1e-3; // world units

export class StackMap {
  #level;
  #maps;
  /** @type {BlockTable<StackBarrier>} */
  #blocks;

  /**
   * @param {Level} level
   * @param {CollisionMap[]} maps of all its storeys
   */
  constructor(level, maps) {
    this.#level = level;
    this.#maps = maps;
    const count = maps.length;
    this.#blocks = new BlockTable(level, level.rules.stackBlocks, 7 + 2 * count, (row) => ({
      line: [...row.subarray(0, 4)],
      floor: row[4],
      ceiling: row[5],
      lintel: row[6],
      behind: maps.map((_, n) => ({ floor: row[7 + n], ceiling: row[7 + count + n] })),
    }));
  }

  /**
   * The storey at a point for a body from a floor at this y, if any has a floor: the one whose air
   * holds its knees, or comes nearest to them.
   * @type {(col: number, row: number, floor: number) => number | undefined}
   */
  storeyAt(col, row, floor) {
    const knee = floor + KNEE_HEIGHT;
    const gaps = this.#maps
      .map((map) => map.span(col, row))
      .map((span) => (span ? Math.max(span.floor - knee, knee - span.ceiling, 0) : Infinity));
    const least = Math.min(...gaps);
    return least < Infinity ? gaps.indexOf(least) : undefined;
  }

  /**
   * What could stop a body at this point, whose `head` may hit lintels.
   * @type {(col: number, row: number, here: Footing, head: number) => Wall[]}
   */
  walls(col, row, here, head) {
    const { radius } = this.#level.body;
    return barriersNear(this.#blocks.holding(col, row), col, row, 2 * radius)
      .filter((barrier) => sharesAir(here.floor, barrier) && barrier.lintel <= head)
      .map(({ line: [fromX, fromY, toX, toY], lintel, behind }) => {
        const isLevel = lintel === -Infinity && behind.some((it) => this.#maps[0].fits(here, it));
        return [fromX, fromY, toX, toY, isLevel ? LEDGE_MARGIN : radius];
      });
  }

  /** @type {(col: number, row: number, low: number, high: number) => boolean} between two y */
  hasSolid(col, row, low, high) {
    return this.#maps.some((map) =>
      map.solids(col, row).some(([foot, top]) => foot < top && high > foot && low < top),
    );
  }
}

/**
 * Whether the air between a floor and a ceiling reaches a body that stands near by.
 * @type {(ownFloor: number, span: Footing) => boolean}
 */
export function sharesAir(ownFloor, { floor, ceiling }) {
  return floor < ownFloor + VERTICAL_REACH && ceiling > ownFloor + HIGHEST_STEP + EPSILON;
}
