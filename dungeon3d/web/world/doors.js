// Doors and secrets in motion, as in world/doors.py. Each goes by its anchor's number.

import { DOOR_PASSABLE, DOOR_SECONDS, DOOR_WAIT, OPEN, SECRET_SECONDS } from "./constants.js";
import { clamp } from "./space.js";

/** @import { Gate, Level } from "./level.js" */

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

  /** @type {(anchor: number, side?: number) => void} a secret slides towards a COMPASS side */
  open(anchor, side) {
    const openness = this.moving.get(anchor)?.openness ?? this.openness[anchor] / OPEN;
    this.moving.set(anchor, { openness, wait: DOOR_WAIT });
    if (openness || side === undefined) return;
    const slideRoom = this.#level.gates.get(anchor)?.slideRoom ?? 0;
    this.pushes[anchor] = (slideRoom >> side) & 1 ? 1 + side : 0;
  }

  /** @param {number} anchor */
  openAtOnce(anchor) {
    this.moving.set(anchor, { openness: 1, wait: DOOR_WAIT });
    this.setOpenness(anchor, 1);
  }

  /** Put the automatic gates that are in motion wide open. */
  finishOpening() {
    for (const anchor of this.moving.keys()) {
      if (!this.#level.tileOf(anchor).automatic) continue;
      this.setOpenness(anchor, 1);
      this.moving.delete(anchor);
    }
  }

  /** @type {(seconds: number, touched: number[]) => void} a door in `touched` does not shut */
  step(seconds, touched) {
    for (const [anchor, motion] of this.moving) {
      const { kind, automatic } = this.#level.tileOf(anchor);
      const shuts = kind === "door" && !automatic;
      if (touched.includes(anchor)) motion.wait = Math.max(motion.wait, 1);
      if (shuts && motion.openness === 1) motion.wait -= seconds;
      const change = seconds / (kind === "door" ? DOOR_SECONDS : SECRET_SECONDS);
      motion.openness = clamp(motion.openness + (motion.wait > 0 ? change : -change), 0, 1);
      this.setOpenness(anchor, motion.openness);
      if (motion.openness === (shuts ? 0 : 1)) this.moving.delete(anchor);
    }
  }

  /** @type {(anchor: number) => boolean} whether this is a gate that is not open far enough to pass */
  isShut(anchor) {
    const { kind, isGate } = this.#level.tileOf(anchor);
    return isGate && this.openness[anchor] < (kind === "door" ? DOOR_PASSABLE * OPEN : OPEN);
  }

  /** @type {(col: number, row: number, reach: number) => Gate[]} the shut gates round a point's cell */
  shutAround(col, row, reach) {
    const [x, y, far] = [Math.floor(col) + 0.5, Math.floor(row) + 0.5, reach + 0.5];
    return [...this.#level.gates.values()].filter(
      ({ anchor, doorway }) =>
        doorway.some((corner) => corner[0] < x + far) &&
        doorway.some((corner) => corner[0] > x - far) &&
        doorway.some((corner) => corner[1] < y + far) &&
        doorway.some((corner) => corner[1] > y - far) &&
        this.isShut(anchor),
    );
  }

  /** @type {(anchor: number, share: number) => void} `share` is from 0 to 1 */
  setOpenness(anchor, share) {
    const value = Math.round(OPEN * share);
    if (this.openness[anchor] !== value) this.revision++;
    this.openness[anchor] = value;
  }
}
