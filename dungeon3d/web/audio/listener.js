// The geometry of hearing, as in audio/listener.py.

import { eyeY } from "../world/body.js";
import {
  FULL_GAIN_DISTANCE,
  HUM_RANGE,
  OWN_RADIUS,
  PAN_WIDTH,
  SQUARE,
} from "../world/constants.js";
import { sightOf } from "../world/line_of_sight.js";
import { clamp, radians } from "../world/space.js";

/** @import { Player } from "../world/body.js" */
/** @import { Place, Spot } from "../world/space.js" */
/** @import { State } from "../world/state.js" */
/** @typedef {{distance: number, gain: number, pan: number, muffle: number}} Heard */

/**
 * Return how the player hears a place in any storey.
 * @type {(states: State[], player: Player, place: Place) => Heard}
 */
export function hear(states, player, place) {
  const state = states[place.storey];
  const { squareCells, isStacked } = state.level;
  const [toCol, toRow, yaw] = [place.col - player.col, place.row - player.row, radians(player.yaw)];
  const length = Math.hypot(toCol, toRow) / squareCells;
  const toTheRight = (toCol * Math.cos(yaw) + toRow * Math.sin(yaw)) / squareCells;
  const [rise, muffle] = isStacked
    ? acrossStoreys(state, player, place, length)
    : [0, throughWalls(state, player, place, length)];
  const distance = Math.hypot(length, rise / SQUARE);
  return {
    distance,
    gain: 1 / Math.max(distance / FULL_GAIN_DISTANCE, 1),
    pan: (PAN_WIDTH * toTheRight) / Math.max(distance, 1),
    muffle,
  };
}

/**
 * Return how far above the ear a point sounds, and 1 if it is out of sight, or else 0.
 * @type {(state: State, player: Player, point: Spot, distance: number) => number[]}
 */
function acrossStoreys(state, player, { col, row }, distance) {
  const { level, collisionMap } = state;
  const span = collisionMap.span(col, row);
  const usual = (level.storey - player.storey) * level.rules.storeyHeight;
  const rise = span ? eyeY(span) - player.height : usual;
  // The ray ends at the range of hearing, and short of a source that would stop it itself.
  const length = Math.max(distance, 1e-9);
  const share = Math.min(HUM_RANGE / length, 1);
  const isSolid = state.isSolid(...collisionMap.cellAt(col, row));
  const along = clamp(isSolid ? 1 - OWN_RADIUS / length : 1, 0, share);
  const [x, y] = [player.col + (col - player.col) * along, player.row + (row - player.row) * along];
  return [rise, sightOf(state, player)(x, y, player.height + rise * share) ? 0 : 1];
}

/**
 * Return how much of a wall lies before a point of a level of one storey, up to 1.
 * @type {(state: State, player: Player, point: Spot, distance: number) => number}
 */
function throughWalls(state, player, { col, row }, distance) {
  const [{ level }, toCol, toRow] = [state, col - player.col, row - player.row];
  // The ray is sampled twice in each cell, and two solid samples are a whole wall.
  const own = level.tileAt(Math.floor(col), Math.floor(row));
  let solid = 0;
  for (let sample = 0.5; solid < 2; sample++) {
    const along = sample / (2 * level.squareCells);
    if (along >= Math.min(distance, HUM_RANGE)) break;
    const x = Math.floor(player.col + (toCol * along) / distance);
    const y = Math.floor(player.row + (toRow * along) / distance);
    const tile = level.tileAt(x, y);
    if (tile === own && distance - along <= OWN_RADIUS) continue;
    if (!tile.isOpen || state.isShut(x, y)) solid++;
  }
  return solid / 2;
}
