// The grid of tiles. A cell's number counts in reading order.

import { SQUARE } from "./constants.js";

/** @import { Rules, Tile } from "../data.js" */
/** @import { Point } from "./space.js" */

export class Level {
  /** @param {Rules} rules */
  constructor(rules) {
    this.rules = rules;
    this.body = rules.body;
    this.width = rules.width;
    this.height = rules.height;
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

  /** @type {(wanted: (tile: Tile) => unknown) => number[]} */
  find(wanted) {
    const table = this.rules.tiles.map(wanted);
    return [...this.rules.grid.keys()].filter((number) => table[this.rules.grid[number]]);
  }

  /** @type {(col: number, row: number) => [x: number, z: number]} */
  toWorld(col, row) {
    return [(col - this.width / 2) * SQUARE, (row - this.height / 2) * SQUARE];
  }
}
