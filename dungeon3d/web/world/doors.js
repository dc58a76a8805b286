// Doors and secrets in motion, as in world/doors.py. Cells go by their numbers.

import { DOOR_PASSABLE, DOOR_SECONDS, DOOR_WAIT, OPEN, SECRET_SECONDS } from "./constants.js";
import { COMPASS, clamp } from "./space.js";

/** @import { Level } from "./level.js" */

export class Doors {
  /** @type {Map<number, {openness: number, wait: number}>} */
  moving = new Map();
  revision = 0; // counts changes of `openness`
  #level;

  /** @param {Level} level */
  constructor(level) {
    this.#level = level;
    this.openness = new Uint8Array(level.rules.grid.length);
    this.pushes = new Uint8Array(level.rules.grid.length); // 1 + the way that a secret slides
  }

  /** @type {(cell: number, side: number) => void} */
  open(cell, side) {
    const openness = this.moving.get(cell)?.openness ?? this.openness[cell] / OPEN;
    this.moving.set(cell, { openness, wait: DOOR_WAIT });
    if (openness) return;
    const [col, row] = this.#level.cellOf(cell);
    const behind = this.#level.tileAt(col + COMPASS[side][0], row + COMPASS[side][1]);
    this.pushes[cell] = behind.isOpen ? 1 + side : 0;
  }

  /** @param {number} cell */
  openAtOnce(cell) {
    this.moving.set(cell, { openness: 1, wait: DOOR_WAIT });
    this.#show(cell, 1);
  }

  /** @type {(seconds: number, touched: number[]) => void} */
  step(seconds, touched) {
    for (const [cell, motion] of this.moving) {
      const isDoor = this.#level.tileOf(cell).kind === "door";
      if (touched.includes(cell)) motion.wait = Math.max(motion.wait, 1);
      if (isDoor && motion.openness === 1) motion.wait -= seconds;
      const change = seconds / (isDoor ? DOOR_SECONDS : SECRET_SECONDS);
      motion.openness = clamp(motion.openness + (motion.wait > 0 ? change : -change), 0, 1);
      this.#show(cell, motion.openness);
      if (motion.openness === (isDoor ? 0 : 1)) this.moving.delete(cell);
    }
  }

  /** @type {(cell: number) => boolean} whether a gate here is not open far enough to pass */
  isShut(cell) {
    const { kind, isGate } = this.#level.tileOf(cell);
    return isGate && this.openness[cell] < (kind === "door" ? DOOR_PASSABLE * OPEN : OPEN);
  }

  /** @type {(cell: number, share: number) => void} */
  #show(cell, share) {
    const value = Math.round(OPEN * share);
    if (this.openness[cell] !== value) this.revision++;
    this.openness[cell] = value;
  }
}
