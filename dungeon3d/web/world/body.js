// The player's pose, as in level/body.py. Their size and speeds come with each level.

import { EYE_HEIGHT, STOOP } from "./constants.js";

/** @typedef {{col: number, row: number, yaw: number, pitch: number, height: number, storey: number}} Player */
/** @typedef {{floor: number, ceiling: number}} Footing */

/** @type {(footing: Footing) => number} the y of the eye, which stoops under a low ceiling */
export function eyeY({ floor, ceiling }) {
  return floor + Math.min(EYE_HEIGHT, STOOP * (ceiling - floor));
}
