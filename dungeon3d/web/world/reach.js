// What `use` would act on, as in world/reach.py: the nearest gate or sprite within reach.

import { isBlocked } from "./collision.js";
import { EYE_HEIGHT, HIGHEST_STEP, USE_ANGLE } from "./constants.js";
import { ahead, distance, nearestFirst, radians } from "./space.js";
import { Mover } from "./state.js";

/** @import { Player } from "./body.js" */
/** @import { Cause } from "./events.js" */
/** @import { Gate } from "./level.js" */
/** @import { State } from "./state.js" */
/** @import { Thing } from "./things.js" */
/** @typedef {Cause & {gate: Gate}} GateTarget its place is the middle of the cell that is faced */

const EPSILON = 1e-6;

/**
 * The nearer of the shut gate ahead and the nearest usable sprite in reach.
 * @type {(state: State, player: Player) => GateTarget | Thing | undefined}
 */
export function nearestTarget(state, player) {
  const [door, sprite] = [
    gateAhead(state, player, state.level.body.reach),
    spriteAhead(state, player),
  ];
  if (!door || !sprite) return door ?? sprite;
  return distance(door.gate, player) < distance(sprite, player) ? door : sprite;
}

/**
 * The shut gate in front of the player, within `reach` cells.
 * @type {(state: State, player: Player, reach: number) => GateTarget | undefined}
 */
export function gateAhead(state, player, reach) {
  const samples = Math.max(10, Math.ceil(7 * reach)); // so that none skips a thin wall
  for (let sample = 0; sample <= samples; sample++) {
    const point = ahead(player.col, player.row, player.yaw, (reach * sample) / samples);
    const [col, row] = state.collisionMap.cellAt(...point);
    const there = state.beside(player, ...point);
    if (!there) return;
    if (!there.isSolid(col, row)) continue;
    const { level, collisionMap } = there;
    const gate = level.gates.get(level.anchorAt(col, row));
    const { floor, ceiling } = collisionMap.footing(...point);
    const isLevel = floor < player.height + HIGHEST_STEP && ceiling > player.height - EYE_HEIGHT;
    if (!gate || !there.isShut(col, row) || !isLevel) return;
    return { tile: gate.tile, col: col + 0.5, row: row + 0.5, storey: level.storey, gate };
  }
}

/**
 * The nearest sprite in reach that can be struck, or that has yet to give.
 * @type {(state: State, player: Player) => Thing | undefined}
 */
function spriteAhead(state, player) {
  const reach = state.level.body.useReach;
  const [x, y] = ahead(0, 0, player.yaw, 1);
  return state
    .thingsBeside(player, player.col, player.row, Math.ceil(reach) + 1)
    .filter((thing) => thing.tile.isUsable && !thing.isUsed)
    .filter((thing) => {
      const gap = distance(thing, player);
      const forwards = (thing.col - player.col) * x + (thing.row - player.row) * y;
      return gap <= reach + EPSILON && forwards >= gap * Math.cos(radians(USE_ANGLE)) - EPSILON;
    })
    .sort(nearestFirst((thing) => distance(thing, player)))
    .find(({ col, row }) => {
      const { obstacles } = new Mover(state, player.col, player.row);
      return !isBlocked([player.col, player.row], [col, row], obstacles);
    });
}
