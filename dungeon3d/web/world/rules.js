// What `chases`, `hurts` and `says` do, as in world/rules.py.

import { eyeY } from "./body.js";
import { slide } from "./collision.js";
import { DEFAULT_YAW, HIGHEST_STEP, MOST_CHASERS } from "./constants.js";
import { sightOf } from "./line_of_sight.js";
import { COMPASS, bearing, distance, nearestFirst } from "./space.js";

/** @import { Player } from "./body.js" */
/** @import { Cause } from "./events.js" */
/** @import { Inventory } from "./inventory.js" */
/** @import { State } from "./state.js" */
/** @import { Thing } from "./things.js" */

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
  const [{ things }, { sight }] = [state, state.level.body];
  things.wakeChasers(player.col, player.row, Math.ceil(sight));
  const nearest = things.movable
    .filter((it) => it.tile.chases && it.visible && !it.flinch && distance(it, player) < sight)
    .sort(nearestFirst(({ col, row }) => (col - player.col) ** 2 + (row - player.row) ** 2))
    .slice(0, MOST_CHASERS);
  if (!nearest.length) return;
  const sees = sightOf(state, player);
  const seeing = nearest.filter(({ col, row }) =>
    sees(col, row, eyeY(state.collisionMap.footing(col, row))),
  );
  const poses = seeing.map((chaser) => chaserStep(state, chaser, player, seconds));
  seeing.forEach((chaser, n) => things.update(chaser, poses[n]));
}

/** @param {State} state has the foes that reel from a blow or fall advanced by one step */
export function recover({ things, level, obstacles }) {
  for (const thing of things.movable.filter(({ flinch, fall }) => flinch || fall)) {
    const { knock, flinch, fall } = thing;
    let { col, row } = thing;
    if (flinch && knock.some(Boolean))
      [col, row] = slide(col, row, knock, level.body.radius, obstacles);
    things.update(thing, {
      col,
      row,
      flinch: Math.max(flinch - 1, 0),
      fall: Math.max(fall - 1, 0),
    });
  }
}

/** @param {State} state has each chaser that is still in play put back where it was painted */
export function sendChasersHome({ things }) {
  for (const thing of things.movable.filter(({ tile, visible }) => tile.chases && visible)) {
    things.update(thing, { col: thing.home.col, row: thing.home.row, yaw: DEFAULT_YAW, flinch: 0 });
  }
}

/**
 * The things in whose squares the player is, and the chasers and obstacles that they touch.
 * @type {(state: State, player: Player) => Thing[]}
 */
export function thingsMet(state, player) {
  const { level } = state;
  const cell = state.collisionMap.cellAt(player.col, player.row);
  return state.things
    .around(player.col, player.row, level.squareCells)
    .filter((thing) =>
      thing.tile.chases || !thing.tile.isPassable
        ? distance(thing, player) < level.body.touch
        : level
            .squareCorner(thing.home)
            .every((at, n) => cell[n] >= at && cell[n] < at + level.squareCells),
    );
}

/**
 * The floor or the thing that hurts, if the player touches one. A pickup is left out: it
 * hurts as it is picked up.
 * @type {(state: State, player: Player) => Cause | undefined}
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
  const things = state.things
    .around(player.col, player.row, level.squareCells)
    .filter(({ tile }) => tile.hurts && !tile.pickup)
    .filter((thing) => distance(thing, player) < touch)
    .filter((thing) => Math.abs(floorAt(thing) - floorAt(player)) < HIGHEST_STEP + EPSILON);
  return floors[0] ?? things[0];
}

/**
 * The `says` of where the player stands, or of the nearest obstacle a square away.
 * @type {(state: State, player: Player, inventory: Inventory) => string}
 */
export function signText(state, player, inventory) {
  const { level } = state;
  if (!level.rules.tiles.some(({ says }) => says.length)) return "";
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
    const things = state.things.around(col, row, Math.floor(level.squareCells / 2));
    const tiles = things.map(({ tile }) => tile);
    const gap = Math.hypot(col + 0.5 - player.col, row + 0.5 - player.row);
    return (painted.isBillboard ? tiles : [...tiles, painted])
      .filter((tile) => !tile.pickup)
      .filter((tile) => n === 0 || tile.blocks || (tile === painted && state.isShut(col, row)))
      .map((tile) => ({ gap, says: inventory.textOf(tile) }))
      .filter(({ says }) => says);
  });
  return signs.sort((a, b) => a.gap - b.gap || (a.says < b.says ? -1 : 1))[0]?.says ?? "";
}

/** @type {(state: State, chaser: Thing, player: Player, seconds: number) => Partial<Thing>} */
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
