// Line-of-sight tests from the player's eye, as in world/line_of_sight.py.

import { clamp } from "./space.js";

/** @import { Player } from "./body.js" */
/** @import { Gate } from "./level.js" */
/** @import { Point } from "./space.js" */
/** @import { State } from "./state.js" */
/** @typedef {(col: number, row: number, y: number) => boolean} Sight */

const EPSILON = 1e-6; // cells
const GRAZE = 1e-3; // world units
const INSET = 1e-3; // cells that the ends of a ray keep from the sides of their own
const NUDGE = [3e-4, 1e-4]; // cells, so that no ray from the middle of a cell runs through a corner

/**
 * A test of whether nothing stands between the player's eye and a point within their sight.
 * @type {(state: State, player: Player) => Sight}
 */
export function sightOf(state, player) {
  if (state.level.isStacked) return sightAcrossStoreys(state, player);
  const { sight } = state.level.body;
  // A shut gate has no opening at any height.
  const diagonals = state.doors
    .shutAround(player.col, player.row, sight)
    .flatMap((gate) => diagonalsOf(gate).map((line) => ({ line, floor: 0, ceiling: 0 })));
  const barriers = [...state.collisionMap.barriers(player.col, player.row, sight), ...diagonals];
  return (col, row, y) =>
    !barriers.some(({ line, floor, ceiling }) => {
      const height = crossing(line, player, col, row, y);
      return height < floor + GRAZE || height > ceiling - GRAZE;
    });
}

/** @type {(state: State, player: Player) => Sight} from the solids and the shut gates of all storeys */
function sightAcrossStoreys(state, player) {
  const diagonals = state.storeyStates.flatMap(({ level, doors, collisionMap }) =>
    doors.shutAround(player.col, player.row, level.body.sight).flatMap((gate) => {
      const { floor, ceiling } = collisionMap.cellSpan(...level.cellOf(gate.anchor));
      const top = ceiling < Infinity ? ceiling : floor + level.rules.wallHeight;
      return diagonalsOf(gate).map((line) => ({ line, floor, top }));
    }),
  );
  return (col, row, y) =>
    !meetsSolid(state, player, col, row, y) &&
    !diagonals.some(({ line, floor, top }) => {
      const height = crossing(line, player, col, row, y);
      return height > floor && height < top;
    });
}

/**
 * Whether a ray from the eye passes through a solid, in any of the cells on its way.
 * @type {(state: State, player: Player, col: number, row: number, y: number) => boolean}
 */
function meetsSolid(state, player, col, row, y) {
  const start = withinCell(state, player.col, player.row).map((at, n) => at + NUDGE[n]);
  const along = withinCell(state, col, row).map((at, n) => at - start[n]);
  // The ray is cut where it crosses a line between cells, at fractions of its length.
  const cuts = [0, 1];
  along.forEach((length, n) => {
    const first = length > 0 ? 1 - (start[n] % 1) : start[n] % 1;
    for (let step = 0; first + step < Math.abs(length); step++)
      cuts.push((first + step) / Math.abs(length));
  });
  cuts.sort((a, b) => a - b);
  return cuts.slice(1).some((last, n) => {
    const [x, z] = start.map((at, axis) => Math.floor(at + (along[axis] * (cuts[n] + last)) / 2));
    const heights = [cuts[n], last].map((cut) => player.height + cut * (y - player.height));
    return state.stackMap.hasSolid(
      x,
      z,
      Math.min(...heights) - GRAZE,
      Math.max(...heights) + GRAZE,
    );
  });
}

/**
 * Move a point that lies where smoothing has taken a wall away into the square of its cell.
 * @type {(state: State, col: number, row: number) => Point}
 */
function withinCell({ collisionMap }, col, row) {
  const [left, top] = collisionMap.cellAt(col, row);
  return [clamp(col, left + INSET, left + 1 - INSET), clamp(row, top + INSET, top + 1 - INSET)];
}

/** @type {(gate: Gate) => number[][]} both diagonals of its doorway */
function diagonalsOf({ doorway }) {
  return [0, 1].map((n) => [...doorway[n], ...doorway[n + 2]]);
}

/**
 * The y at which a ray from the eye to a point crosses a line, or NaN.
 * @type {(line: number[], player: Player, col: number, row: number, y: number) => number}
 */
function crossing(line, player, col, row, y) {
  const [toX, toY] = [col - player.col, row - player.row];
  const [fromX, fromY] = [line[0] - player.col, line[1] - player.row];
  const [alongX, alongY] = [line[2] - line[0], line[3] - line[1]];
  const slant = toX * alongY - toY * alongX;
  const onRay = (fromX * alongY - fromY * alongX) / slant;
  const onLine = (fromX * toY - fromY * toX) / slant;
  const meets = onRay > 0 && onLine > -EPSILON && Math.max(onRay, onLine) < 1 + EPSILON;
  return meets ? player.height + onRay * (y - player.height) : NaN;
}
