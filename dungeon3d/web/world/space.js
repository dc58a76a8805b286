// Grid space: columns and rows, with angles in degrees clockwise from the top of the picture.

/** @import { Start } from "../data.js" */
/** @typedef {[col: number, row: number]} Point */
/** @typedef {{col: number, row: number}} Spot a point on the plan */
/** @typedef {Spot & {storey: number}} Place */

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

/** @type {(a: Spot, b: Spot) => number} */
export const distance = (a, b) => Math.hypot(a.col - b.col, a.row - b.row);

/** @type {(col: number, row: number, yaw: number, length: number) => Point} */
export function ahead(col, row, yaw, length) {
  return [col + length * Math.sin(radians(yaw)), row - length * Math.cos(radians(yaw))];
}

/** @type {(start: Start) => Place & {yaw: number}} */
export function poseOf({ col, row, storey, within, yaw }) {
  return { col: col + within[0], row: row + within[1], storey, yaw };
}

/**
 * A comparison for `sort`: by a gap rounded to six places, and then by default in reading order.
 * @template {Spot} T
 * @param {(each: T) => number} gap
 * @param {(a: T, b: T) => number} ties
 * @returns {(a: T, b: T) => number}
 */
export function nearestFirst(gap, ties = (a, b) => a.row - b.row || a.col - b.col) {
  return (a, b) => Math.round(1e6 * gap(a)) - Math.round(1e6 * gap(b)) || ties(a, b);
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
