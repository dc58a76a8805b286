// The cells that the player has seen, as in viewer/explored.py.

import { EYE_HEIGHT } from "./constants.js";
import { sightOf } from "./line_of_sight.js";
import { cellsAround } from "./space.js";

/** @import { World } from "./world.js" */

const SURROUNDS = ["wall", "secret", "window"];

export class Explored {
  /** @type {Set<number>} what has been in sight, with the walls and doors round it */
  known = new Set();
  /** @type {Set<number>} */
  #sighted = new Set();
  #lookedFrom = "";
  #world;

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
  }

  /** Add what is in sight now, in any direction. */
  update() {
    const { level, state, player, cell } = this.#world;
    const cells = cellsAround(...cell, level.body.sight).filter(
      (each) => level.tileAt(...each).isOpen,
    );
    const shut = cells.filter((each) => state.isShut(...each)).length;
    const stand = String([Math.floor(2 * player.col), Math.floor(2 * player.row), shut]);
    if (stand === this.#lookedFrom) return;
    this.#lookedFrom = stand;

    const sees = sightOf(state, player);
    const numbers = cells.map((each) => level.numberOf(...each));
    const untried = new Set(numbers.filter((number) => !this.#sighted.has(number)));
    this.#add(...cell);
    // Only cells near those already seen are tried: most of the rest lie behind walls.
    const sighted = cells.filter((_, n) => this.#sighted.has(numbers[n]));
    for (const from of sighted) {
      for (const [col, row] of cellsAround(...from, 2)) {
        if (!untried.delete(level.numberOf(col, row))) continue;
        const { floor, ceiling } = state.collisionMap.span(col, row);
        if (!sees(col + 0.5, row + 0.5, floor + Math.min(EYE_HEIGHT, (ceiling - floor) / 2)))
          continue;
        this.#add(col, row);
        sighted.push([col, row]);
      }
    }
  }

  /** @type {(col: number, row: number) => void} */
  #add(col, row) {
    const { level } = this.#world;
    this.#sighted.add(level.numberOf(col, row));
    this.known.add(level.numberOf(col, row));
    for (const [x, y] of cellsAround(col, row, 1)) {
      const { kind } = level.tileAt(x, y);
      const shows = kind === "door" ? x === col || y === row : SURROUNDS.includes(kind);
      if (shows) this.known.add(level.numberOf(x, y));
    }
  }
}
