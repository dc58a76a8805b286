// What the player touches, as in world/touch.py: things, dangers, and the signs beside them.

import { HIGHEST_STEP } from "./constants.js";
import { COMPASS, distance } from "./space.js";

/** @import { Player } from "./body.js" */
/** @import { Cause } from "./events.js" */
/** @import { Inventory } from "./inventory.js" */
/** @import { Place } from "./space.js" */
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
 * The things in whose squares the player is, and the chasers and obstacles that they touch.
 * @type {(state: State, player: Player) => Thing[]}
 */
export function thingsMet(state, player) {
  const { level } = state;
  const cell = state.collisionMap.cellAt(player.col, player.row);
  return state
    .thingsBeside(player, player.col, player.row, level.squareCells)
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
  const floors = FOOT_CORNERS.flatMap(([across, down]) => {
    const [x, y] = [player.col + foot * across, player.row + foot * down];
    const [col, row] = collisionMap.cellAt(x, y);
    const tile = level.tileAt(col, row);
    const hurts = tile.hurts && tile.kind === "floor" && state.beside(player, x, y) === state;
    return hurts ? { tile, col: col + 0.5, row: row + 0.5, storey: level.storey } : [];
  });
  /** @type {(place: Place) => number} */
  const floorAt = ({ col, row, storey }) =>
    state.storeyStates[storey].collisionMap.footing(col, row).floor;
  const things = state
    .thingsBeside(player, player.col, player.row, level.squareCells)
    .filter(({ tile }) => tile.hurts && !tile.pickup)
    .filter((thing) => distance(thing, player) < touch)
    .filter(
      (thing) =>
        Math.abs(floorAt(thing) - floorAt({ ...player, storey: level.storey })) <
        HIGHEST_STEP + EPSILON,
    );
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
  const cells = [{ there: state, col: own[0], row: own[1] }];
  for (const [x, y] of COMPASS) {
    for (let step = 1; step <= level.squareCells; step++) {
      const [col, row] = [own[0] + x * step, own[1] + y * step];
      const there = state.beside(player, col + 0.5, row + 0.5);
      if (!there || there.level.tileAt(col, row).kind === "wall") break;
      cells.push({ there, col, row });
    }
  }
  const signs = cells.flatMap(({ there, col, row }, n) => {
    const painted = there.level.tileAt(col, row);
    const things = state.thingsBeside(player, col, row, Math.floor(level.squareCells / 2));
    const tiles = things.map(({ tile }) => tile);
    const gap = Math.hypot(col + 0.5 - player.col, row + 0.5 - player.row);
    return (painted.isBillboard ? tiles : [...tiles, painted])
      .filter((tile) => !tile.pickup)
      .filter((tile) => n === 0 || tile.blocks || (tile === painted && there.isShut(col, row)))
      .map((tile) => ({ gap, says: inventory.textOf(tile) }))
      .filter(({ says }) => says);
  });
  return signs.sort((a, b) => a.gap - b.gap || (a.says < b.says ? -1 : 1))[0]?.says ?? "";
}
