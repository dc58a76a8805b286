// Line-of-sight tests from the player's eye, as in world/line_of_sight.py.

/** @import { Player } from "./body.js" */
/** @import { State } from "./state.js" */

const EPSILON = 1e-6; // cells
const GRAZE = 1e-3; // world units

/**
 * A test of whether nothing stands between the player's eye and a point within their sight.
 * @type {(state: State, player: Player) => (col: number, row: number, y: number) => boolean}
 */
export function sightOf(state, player) {
  const { sight } = state.level.body;
  // A shut gate is a cross from corner to corner of its doorway, with no opening at any height.
  const crosses = state.doors
    .shutAround(player.col, player.row, sight)
    .flatMap(({ doorway }) =>
      [0, 1].map((n) => ({ line: [...doorway[n], ...doorway[n + 2]], floor: 0, ceiling: 0 })),
    );
  const barriers = [...state.collisionMap.barriers(player.col, player.row, sight), ...crosses];
  return (col, row, y) => {
    const [toX, toY] = [col - player.col, row - player.row];
    return !barriers.some(({ line, floor, ceiling }) => {
      const [fromX, fromY] = [line[0] - player.col, line[1] - player.row];
      const [alongX, alongY] = [line[2] - line[0], line[3] - line[1]];
      const slant = toX * alongY - toY * alongX;
      const onRay = (fromX * alongY - fromY * alongX) / slant;
      const onLine = (fromX * toY - fromY * toX) / slant;
      if (!(onRay > 0 && onLine > -EPSILON && Math.max(onRay, onLine) < 1 + EPSILON)) return false;
      const height = player.height + onRay * (y - player.height);
      return height < floor + GRAZE || height > ceiling - GRAZE;
    });
  };
}
