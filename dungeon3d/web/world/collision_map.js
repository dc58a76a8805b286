// One storey's static collision shape, as in world/collision_map.py: floors, ceilings and barriers.

import { HIGHEST_STEP, LEDGE_MARGIN } from "./constants.js";
import { COMPASS, clamp } from "./space.js";

/** @import { Footing } from "./body.js" */
/** @import { Wall } from "./collision.js" */
/** @import { Level } from "./level.js" */
/** @import { Point } from "./space.js" */
/** @typedef {Footing & {line: number[], isOpen: boolean}} Barrier what lies behind a line */

const EPSILON = 1e-3;
const NO_OFFSETS = new Float32Array(8);
// Counter-clockwise from above.
const CORNERS = [
  [0, 1],
  [1, 1],
  [1, 0],
  [0, 0],
];

export class CollisionMap {
  /** @type {BlockTable<Barrier>} */
  #blocks;
  #level;
  #shape;
  #stairs;
  #cornerOffsets;

  /** @param {Level} level */
  constructor(level) {
    this.#level = level;
    this.#shape = level.rules.collisionMap;
    const { stairCells, stairs, deformedCells, cornerOffsets } = this.#shape;
    this.#blocks = new BlockTable(
      level,
      this.#shape.blocks,
      7,
      ([floor, ceiling, isOpen, ...line]) => ({
        floor,
        ceiling,
        isOpen: isOpen > 0,
        line,
      }),
    );
    this.#stairs = rowsByCell(stairCells, stairs);
    this.#cornerOffsets = rowsByCell(deformedCells, cornerOffsets);
  }

  /**
   * The floor under the body's middle, and the lowest ceiling over any part of it.
   * @type {(col: number, row: number) => Footing}
   */
  footing(col, row) {
    const middle = this.#under(col, row);
    const { radius } = this.#level.body;
    // On stairs, stoop in time under the flight above.
    const stoops = this.#level.isStacked && this.#isOnStairs(col, row);
    const ceilings = COMPASS.flatMap(([across, down]) => {
      const [x, y] = [col + radius * across, row + radius * down];
      const rim = this.#under(x, y);
      const isOverhead = stoops && rim.ceiling > middle.floor + HIGHEST_STEP;
      return this.fits(middle, rim) || (isOverhead && this.#isOnStairs(x, y)) ? rim.ceiling : [];
    });
    return { floor: middle.floor, ceiling: Math.min(middle.ceiling, ...ceilings) };
  }

  /** @type {(col: number, row: number) => Footing} the floor and ceiling of a whole cell */
  cellSpan(col, row) {
    const index = this.#padded(col, row);
    return { floor: this.#shape.floors[index], ceiling: this.#shape.ceilings[index] };
  }

  /** @type {(col: number, row: number) => Footing | undefined} at just this point, if it has a floor */
  span(col, row) {
    if (this.#level.tileAt(...this.cellAt(col, row)).isOpen) return this.#under(col, row);
  }

  /** @type {(col: number, row: number) => Point[]} the low and high y of a cell's floor or wall, and roof */
  solids(col, row) {
    const [{ bottoms, floors, ceilings, tops }, index] = [this.#shape, this.#padded(col, row)];
    return [
      [bottoms[index], floors[index]],
      [ceilings[index], tops[index]],
    ];
  }

  /** @type {(col: number, row: number) => boolean} whether a body falls through this cell */
  isOpenBelow(col, row) {
    return this.#shape.isOpenBelow[this.#level.numberOf(col, row)] > 0;
  }

  /** @type {(here: Footing, there: Footing) => boolean} whether one can walk, step or drop there */
  fits(here, there) {
    const opening = Math.min(here.ceiling, there.ceiling) - Math.max(here.floor, there.floor);
    return (
      there.floor - here.floor < HIGHEST_STEP + EPSILON &&
      opening > this.#shape.lowestOpening - EPSILON
    );
  }

  /**
   * The cell that holds a point, allowing for corners that smoothing has moved.
   * @type {(col: number, row: number) => Point}
   */
  cellAt(col, row) {
    /** @type {Point} */
    const plain = [Math.floor(col), Math.floor(row)];
    if (this.#level.numberOf(...plain) < 0 || !this.#offsetsOf(...plain).some(Boolean))
      return plain;
    const [x, y] = [Math.round(col), Math.round(row)];
    /** @type {Point[]} */
    const near = [
      [x - 1, y],
      [x, y],
      [x, y - 1],
      [x - 1, y - 1],
    ];
    const solid = near.find((cell) => !this.#level.tileAt(...cell).isOpen);
    return near.find((cell) => this.#encloses(cell, col, row)) ?? solid ?? plain;
  }

  /** @type {(col: number, row: number) => Wall[]} what could stop someone who stands here */
  walls(col, row) {
    const here = this.footing(col, row);
    const [{ body }, block] = [this.#level, this.#blocks.holding(col, row)];
    return barriersNear(block, col, row, 2 * body.radius).map((barrier) => {
      const [fromX, fromY, toX, toY] = barrier.line;
      return [
        fromX,
        fromY,
        toX,
        toY,
        barrier.isOpen && this.fits(here, barrier) ? LEDGE_MARGIN : body.radius,
      ];
    });
  }

  /** @type {(col: number, row: number, reach: number) => Barrier[]} the barriers round a point's cell */
  barriers(col, row, reach) {
    const { blockSide, width, height } = this.#level.rules;
    /** @type {(at: number, length: number) => number[]} */
    const range = (at, length) =>
      [at - reach, at + reach].map((end) => Math.floor(clamp(end, 0, length - 1) / blockSide));
    const [[left, right], [top, bottom]] = [range(col, width), range(row, height)];
    const found = [];
    for (let y = top; y <= bottom; y++) {
      for (let x = left; x <= right; x++)
        found.push(barriersNear(this.#blocks.at(x, y), col, row, reach));
    }
    return found.flat();
  }

  /** @type {(col: number, row: number) => boolean} */
  #isOnStairs(col, row) {
    return Boolean(this.#stairs(this.#level.numberOf(...this.cellAt(col, row))));
  }

  /** @type {(col: number, row: number) => Footing} the heights at a point, with stairs as ramps */
  #under(col, row) {
    const cell = this.cellAt(col, row);
    const stairs = this.#stairs(this.#level.numberOf(...cell));
    if (!stairs) return this.cellSpan(...cell);
    const treads = ramp(stairs, clamp(col - cell[0], 0, 1), clamp(row - cell[1], 0, 1));
    const [floor, ceiling] = [4, 6].map((n) => Math.fround(stairs[n] + treads * stairs[n + 1]));
    return { floor, ceiling };
  }

  /** @type {(col: number, row: number) => number} a cell's index in the grids that have a border of one cell */
  #padded(col, row) {
    const { width, height } = this.#level;
    return (clamp(row, -1, height) + 1) * (width + 2) + clamp(col, -1, width) + 1;
  }

  /** @type {(col: number, row: number) => Float32Array | Float64Array} how far each corner has moved */
  #offsetsOf(col, row) {
    return this.#cornerOffsets(this.#padded(col, row)) ?? NO_OFFSETS;
  }

  /** @type {(cell: Point, col: number, row: number) => boolean} */
  #encloses(cell, col, row) {
    const cornerOffsets = this.#offsetsOf(...cell);
    const outline = CORNERS.map(([x, y], n) => [
      cell[0] + x + cornerOffsets[2 * n] - col,
      cell[1] + y + cornerOffsets[2 * n + 1] - row,
    ]);
    const crossed = outline.filter(([x, y], n) => {
      const [nextX, nextY] = outline[(n + 1) % 4];
      return y > 0 !== nextY > 0 && (x * nextY - nextX * y) * (nextY - y) > 0;
    });
    return crossed.length % 2 === 1;
  }
}

/**
 * The barriers of a level by block, each block's read from its table when first needed.
 * @template T
 */
export class BlockTable {
  /** @type {T[][]} */
  #blocks = [];
  #rules;
  #tables;
  #width;
  #read;

  /**
   * @param {Level} level
   * @param {Float64Array[]} tables with `width` numbers to a row
   * @param {number} width
   * @param {(row: Float64Array) => T} read
   */
  constructor(level, tables, width, read) {
    this.#rules = level.rules;
    this.#tables = tables;
    this.#width = width;
    this.#read = read;
  }

  /** @type {(col: number, row: number) => T[]} `col` and `row` count blocks */
  at(col, row) {
    const number = row * Math.ceil(this.#rules.width / this.#rules.blockSide) + col;
    const [table, width] = [this.#tables[number], this.#width];
    return (this.#blocks[number] ??= Array.from({ length: table.length / width }, (_, n) =>
      this.#read(table.subarray(width * n, width * (n + 1))),
    ));
  }

  /** @type {(col: number, row: number) => T[]} a point's block, whose border is wide enough for a body */
  holding(col, row) {
    const { width, height, blockSide } = this.#rules;
    const [x, y] = [clamp(col, 0, width - 1), clamp(row, 0, height - 1)];
    return this.at(Math.floor(x / blockSide), Math.floor(y / blockSide));
  }
}

/**
 * The barriers that come within `reach` cells of a point's cell, along both axes.
 * @type {<T extends {line: number[]}>(barriers: T[], col: number, row: number, reach: number) => T[]}
 */
export function barriersNear(barriers, col, row, reach) {
  const [x, y, far] = [Math.floor(col) + 0.5, Math.floor(row) + 0.5, reach + 0.5];
  return barriers.filter(
    ({ line }) =>
      Math.min(line[0], line[2]) < x + far &&
      Math.max(line[0], line[2]) > x - far &&
      Math.min(line[1], line[3]) < y + far &&
      Math.max(line[1], line[3]) > y - far,
  );
}

/**
 * A look-up of a cell's row in a table that has eight numbers for each of `cells`.
 * @type {(cells: Uint32Array, table: Float32Array | Float64Array) => (cell: number) => Float32Array | Float64Array | undefined}
 */
function rowsByCell(cells, table) {
  const starts = new Map([...cells].map((cell, n) => [cell, 8 * n]));
  return (cell) => {
    const start = starts.get(cell);
    return start === undefined ? undefined : table.subarray(start, start + 8);
  };
}

/**
 * How many treads lie below a point of a cell, from those below its corners.
 * @type {(corners: Float32Array | Float64Array, x: number, y: number) => number}
 */
function ramp([first, across, last, down], x, y) {
  if (Math.abs(across - down) < Math.abs(first - last)) {
    [x, first, across, last, down] = [1 - x, across, first, down, last];
  }
  const [near, far] = [Math.min(x, y), Math.max(x, y)];
  return first * (1 - far) + (x > y ? across : down) * (far - near) + last * near;
}
