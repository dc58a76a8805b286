// The names that the player holds, and the conditions that they meet, as in world/inventory.py.

import { LOCKED, MISSING_ALL, MISSING_MORE, MISSING_ONE, NEEDS } from "./constants.js";
import { format, spoken } from "./messages.js";

/** @import { Needs, Tile } from "../data.js" */

/** Counts the names that are held. No count ever falls. */
export class Inventory {
  /** @type {Map<string, number>} in the order in which they were first gained */
  held = new Map();
  #tiles;

  /** @param {Tile[]} tiles */
  constructor(tiles) {
    this.#tiles = tiles;
  }

  /** The names of the keys that are held. */
  get keys() {
    return [...this.held.keys()].filter((name) =>
      this.#tiles.some((tile) => tile.isKey && tile.name === name),
    );
  }

  /** The number of pickups held that are not keys. */
  get treasure() {
    return this.#tiles.reduce(
      (sum, tile) => sum + (tile.isTreasure ? this.count(tile.name) : 0),
      0,
    );
  }

  /** @type {(name: string) => number} */
  count(name) {
    return this.held.get(name) ?? 0;
  }

  /** @type {(needs: Needs) => boolean} whether enough of each name is held */
  meets(needs) {
    return needs.every(([name, times]) => this.count(name) >= times);
  }

  /** @type {(tile: Tile) => string} the last entry of its `says` whose needs are met, or "" */
  textOf({ says }) {
    return says.filter(({ needs }) => this.meets(needs)).at(-1)?.text ?? "";
  }

  /** @type {(tile: Tile) => string} the message that says what it still needs, or "" */
  refusal(tile) {
    const missing = this.missing(tile);
    return missing && format(tile.kind === "sprite" ? NEEDS : LOCKED, missing);
  }

  /** @type {(tile: Tile) => string} what it still needs, as a list in words, or "" */
  missing({ needs }) {
    const things = this.#tiles.map((tile) => tile.name); // "the lever", but not "the thanks"
    const parts = needs
      .filter((need) => !this.meets([need]))
      .map(([name, times]) =>
        shortfall(spoken(name), this.count(name), times, things.includes(name)),
      );
    return [parts.slice(0, -1).join(", "), parts.at(-1)].filter(Boolean).join(" and ");
  }
}

/** @type {(name: string, held: number, wanted: number, isThing: boolean) => string} */
function shortfall(name, held, wanted, isThing) {
  if (wanted === 1) return isThing ? format(MISSING_ONE, name) : name;
  return format(held ? MISSING_MORE : MISSING_ALL, wanted - held, name);
}
