// Grid space: columns and rows, with angles in degrees clockwise from the top of the picture.

/** @typedef {[col: number, row: number]} Point */

/** @type {Point[]} */
export const COMPASS = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(degrees: number) => number} */
export const radians = (degrees) => degrees * (Math.PI / 180);

/** @type {(degrees: number) => number} */
export const wrapped = (degrees) => (degrees % 360) + (degrees % 360 < 0 ? 360 : 0);

/** @type {(across: number, down: number) => number} */
export const bearing = (across, down) => wrapped(Math.atan2(across, -down) * (180 / Math.PI));

/** @type {(col: number, row: number, yaw: number, distance: number) => Point} */
export function ahead(col, row, yaw, distance) {
  return [col + distance * Math.sin(radians(yaw)), row - distance * Math.cos(radians(yaw))];
}

/**
 * The cells of a square, in reading order.
 * @type {(col: number, row: number, reach: number) => Point[]}
 */
export function cellsAround(col, row, reach) {
  const side = 2 * reach + 1;
  return Array.from({ length: side * side }, (_, n) => [
    Math.floor(col) - reach + (n % side),
    Math.floor(row) - reach + Math.floor(n / side),
  ]);
}
