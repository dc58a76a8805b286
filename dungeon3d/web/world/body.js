// The player's dimensions, as in level/body.py.

/** @typedef {{col: number, row: number, yaw: number, pitch: number, height: number}} Player */
/** @typedef {{floor: number, ceiling: number}} Footing */

export const RADIUS = 0.25; // cells
export const EYE_HEIGHT = 1.5;
export const HIGHEST_STEP = 0.5;
const STOOP = 0.9;

/** @type {(footing: Footing) => number} */
export function eyeY({ floor, ceiling }) {
  return floor + Math.min(EYE_HEIGHT, STOOP * (ceiling - floor));
}
