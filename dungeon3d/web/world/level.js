// One storey's grid of tiles, and the gates and things painted in it. A cell's number counts in reading order.

import { SQUARE } from "./constants.js";

/** @import { Rules, Tile } from "../data.js" */
/** @import { Point } from "./space.js" */
/** @typedef {{tile: Tile, col: number, row: number, storey: number, anchor: number}} PaintedThing */
/** @typedef {PaintedThing & {doorway: Point[], box: Point[], slideRoom: number}} Gate */

export const NO_PATCH = -1;

export class Level {
  /** @type {Map<number, PaintedThing>} as painted, by anchor and in reading order */
  things = new Map();
  /** @type {Map<number, Gate>} by anchor */
  gates = new Map();
  /** @type {Map<number, number>} */
  #anchors = new Map();

  /** @param {Rules} whole */
  constructor(whole, storey = 0) {
    const rules = { ...whole, ...whole.storeys[storey] };
    this.rules = rules;
    this.storey = storey;
    this.isStacked = rules.storeys.length > 1;
    this.firstCell = storey * rules.grid.length; // add it to number a cell among all storeys'
    this.body = rules.body;
    this.width = rules.width;
    this.height = rules.height;
    this.squareCells = rules.squareCells;
    const { patches, things, gates } = rules;
    patches.cells.forEach((cell, n) => this.#anchors.set(cell, patches.anchors[n]));
    for (const [col, row] of points(things)) {
      const anchor = this.numberOf(Math.floor(col), Math.floor(row));
      this.things.set(anchor, { tile: this.tileOf(anchor), col, row, storey, anchor });
    }
    gates.anchors.forEach((anchor, n) => {
      const [doorway, box] = [gates.doorways, gates.boxes].map((corners) =>
        points(corners.subarray(8 * n, 8 * n + 8)),
      );
      const [col, row] = gates.middles.subarray(2 * n, 2 * n + 2);
      const [tile, slideRoom] = [this.tileOf(anchor), gates.slideRoom[n]];
      this.gates.set(anchor, { tile, col, row, storey, anchor, doorway, box, slideRoom });
    });
  }

  /** @type {(col: number, row: number) => number} -1 outside the level */
  numberOf(col, row) {
    const isInside = col >= 0 && row >= 0 && col < this.width && row < this.height;
    return isInside ? row * this.width + col : -1;
  }

  /** @type {(number: number) => Point} */
  cellOf(number) {
    return [number % this.width, Math.floor(number / this.width)];
  }

  /** @type {(number: number) => Tile} */
  tileOf(number) {
    return this.rules.tiles[number < 0 ? 0 : this.rules.grid[number]];
  }

  /** @type {(col: number, row: number) => Tile} */
  tileAt(col, row) {
    return this.tileOf(this.numberOf(col, row));
  }

  /** @type {(col: number, row: number) => Tile} a cell's own tile, or the floor under its thing */
  floorAt(col, row) {
    return this.rules.tiles[this.rules.floors[this.numberOf(col, row)] ?? 0];
  }

  /** @type {(col: number, row: number) => number} a patch of floor's first cell among all storeys', or NO_PATCH */
  patchAt(col, row) {
    const patch = this.rules.floorPatches[this.numberOf(col, row)];
    return patch ? this.firstCell + patch - 1 : NO_PATCH;
  }

  /** @type {(number: number) => number} the anchor of a cell's gate or thing, or else the cell */
  anchorOf(number) {
    return this.#anchors.get(number) ?? number;
  }

  /** @type {(col: number, row: number) => number} */
  anchorAt(col, row) {
    return this.anchorOf(this.numberOf(col, row));
  }

  /**
   * The cells whose tiles are `wanted`, in reading order, from the cell of one point to another's.
   * @type {(wanted: (tile: Tile) => unknown, from: Point, to: Point) => number[]}
   */
  find(wanted, from, to) {
    const [left, top] = from.map((at) => Math.max(Math.floor(at), 0));
    const found = [];
    for (let row = top; row <= Math.min(to[1], this.height - 1); row++) {
      for (let col = left; col <= Math.min(to[0], this.width - 1); col++) {
        if (wanted(this.tileAt(col, row))) found.push(this.numberOf(col, row));
      }
    }
    return found;
  }

  /**
   * The cells whose tiles are `wanted`, up to `reach` cells from a point's own.
   * @type {(wanted: (tile: Tile) => unknown, col: number, row: number, reach: number) => number[]}
   */
  findAround(wanted, col, row, reach) {
    const [x, y] = [Math.floor(col), Math.floor(row)];
    return this.find(wanted, [x - reach, y - reach], [x + reach, y + reach]);
  }

  /** @type {(cells: number[]) => Gate[]} the gates that these cells belong to, each once */
  gatesOf(cells) {
    const anchors = new Set(cells.map((cell) => this.anchorOf(cell)));
    return [...anchors].flatMap((anchor) => this.gates.get(anchor) ?? []);
  }

  /** @type {(thing: PaintedThing) => Point} the top left cell of the square that is centred on a thing */
  squareCorner({ col, row }) {
    const half = this.squareCells / 2;
    return [Math.floor(col - half + 0.5), Math.floor(row - half + 0.5)];
  }

  /** @type {(col: number, row: number) => [x: number, z: number]} */
  toWorld(col, row) {
    const cellSize = SQUARE / this.squareCells;
    return [(col - this.width / 2) * cellSize, (row - this.height / 2) * cellSize];
  }
}

/** @type {(numbers: Float64Array) => Point[]} */
function points(numbers) {
  return Array.from({ length: numbers.length / 2 }, (_, n) => [numbers[2 * n], numbers[2 * n + 1]]);
}
