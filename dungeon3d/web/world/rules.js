// What `chases`, `hurts` and `says` do, as in world/rules.py.

import { eyeY } from "./body.js";
import { slide } from "./collision.js";
import { HIGHEST_STEP, MOST_CHASERS } from "./constants.js";
import { sightOf } from "./line_of_sight.js";
import { COMPASS, bearing } from "./space.js";

/** @import { Player } from "./body.js" */
/** @import { WorldEvent } from "./events.js" */
/** @import { Thing } from "./level.js" */
/** @import { Chaser, State } from "./state.js" */

const FOOT_CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];
const EPSILON = 1e-3;

/**
 * Each chaser that sees the player walks straight at them. All move at once.
 * @type {(state: State, player: Player, seconds: number) => void}
 */
export function chase(state, player, seconds) {
  /** @type {(chaser: Chaser) => number} */
  const gap = ({ col, row }) =>
    Math.round(1e6 * ((col - player.col) ** 2 + (row - player.row) ** 2));
  const nearest = state
    .chasersNear(player.col, player.row, state.level.body.sight)
    .sort((a, b) => gap(a) - gap(b) || a.row - b.row || a.col - b.col)
    .slice(0, MOST_CHASERS);
  if (!nearest.length) return;
  const sees = sightOf(state, player);
  const seeing = nearest.filter(({ col, row }) =>
    sees(col, row, eyeY(state.collisionMap.footing(col, row))),
  );
  const poses = seeing.map((chaser) => chaserStep(state, chaser, player, seconds));
  seeing.forEach((chaser, n) => state.take(Object.assign(chaser, poses[n]).home));
}

/**
 * The things in whose squares the player is, and the chasers that they touch.
 * @type {(state: State, player: Player) => Thing[]}
 */
export function thingsMet(state, player) {
  const { level } = state;
  const cell = state.collisionMap.cellAt(player.col, player.row);
  return state
    .thingsAround(player.col, player.row, level.squareCells)
    .filter((thing) =>
      thing.tile.chases
        ? Math.hypot(thing.col - player.col, thing.row - player.row) < level.body.touch
        : level
            .squareCorner(thing)
            .every((at, n) => cell[n] >= at && cell[n] < at + level.squareCells),
    );
}

/**
 * A "hurt" event, if the player touches a floor or a thing that hurts. A pickup is left out: it
 * hurts as it is picked up.
 * @type {(state: State, player: Player) => WorldEvent | undefined}
 */
export function dangerTouched(state, player) {
  const { level, collisionMap } = state;
  const { foot, touch } = level.body;
  const floors = FOOT_CORNERS.map(([x, y]) => {
    const [col, row] = collisionMap.cellAt(player.col + foot * x, player.row + foot * y);
    return { tile: level.tileAt(col, row), col: col + 0.5, row: row + 0.5 };
  }).filter(({ tile }) => tile.hurts && tile.kind === "floor");
  /** @type {(place: {col: number, row: number}) => number} */
  const floorAt = ({ col, row }) => collisionMap.footing(col, row).floor;
  const things = state
    .thingsAround(player.col, player.row, level.squareCells)
    .filter(({ tile }) => tile.hurts && !tile.pickup)
    .filter(({ col, row }) => Math.hypot(col - player.col, row - player.row) < touch)
    .filter((thing) => Math.abs(floorAt(thing) - floorAt(player)) < HIGHEST_STEP + EPSILON);
  const [first] = [...floors, ...things];
  return first && { kind: "hurt", tile: first.tile, col: first.col, row: first.row };
}

/**
 * The `says` of where the player stands, or of the nearest obstacle a square away.
 * @type {(state: State, player: Player) => string}
 */
export function signText(state, player) {
  const { level } = state;
  if (!level.rules.tiles.some(({ says }) => says)) return "";
  const own = state.collisionMap.cellAt(player.col, player.row);
  const cells = [own];
  for (const [x, y] of COMPASS) {
    for (let step = 1; step <= level.squareCells; step++) {
      const [col, row] = [own[0] + x * step, own[1] + y * step];
      if (level.tileAt(col, row).kind === "wall") break;
      cells.push([col, row]);
    }
  }
  const signs = cells.flatMap(([col, row], n) => {
    const painted = level.tileAt(col, row);
    const things = state.thingsAround(col, row, Math.floor(level.squareCells / 2));
    const tiles = things.map(({ tile }) => tile);
    const gap = Math.hypot(col + 0.5 - player.col, row + 0.5 - player.row);
    return (painted.isBillboard ? tiles : [...tiles, painted])
      .filter((tile) => tile.says && !tile.pickup)
      .filter((tile) => n === 0 || tile.blocks || (tile === painted && state.isShut(col, row)))
      .map(({ says }) => ({ gap, says }));
  });
  return signs.sort((a, b) => a.gap - b.gap || (a.says < b.says ? -1 : 1))[0]?.says ?? "";
}

/** @type {(state: State, chaser: Chaser, player: Player, seconds: number) => Partial<Chaser>} */
function chaserStep(state, { tile, col, row }, player, seconds) {
  const { radius, followDistance } = state.level.body;
  const [across, down] = [player.col - col, player.row - row];
  const gap = Math.hypot(across, down);
  const stride = Math.min(
    tile.chases * state.level.squareCells * seconds,
    gap - (tile.hurts || tile.pickup ? 0 : followDistance),
  );
  if (stride > EPSILON ** 2) {
    [col, row] = slide(
      col,
      row,
      [(across * stride) / gap, (down * stride) / gap],
      radius,
      state.obstacles,
    );
  }
  return { col, row, yaw: bearing(across, down) };
}
