// The geometry of hearing, as in audio/listener.py.

import { FULL_GAIN_DISTANCE, HUM_RANGE, OWN_RADIUS, PAN_WIDTH } from "../world/constants.js";
import { radians } from "../world/space.js";

/** @import { Player } from "../world/body.js" */
/** @import { State } from "../world/state.js" */
/** @typedef {{distance: number, gain: number, pan: number, muffle: number}} Heard */

/**
 * Return how the player hears a point in grid space.
 * @type {(state: State, player: Player, point: {col: number, row: number}) => Heard}
 */
export function hear(state, player, { col, row }) {
  const { level } = state;
  const [toCol, toRow, yaw] = [col - player.col, row - player.row, radians(player.yaw)];
  const distance = Math.hypot(toCol, toRow) / level.squareCells;
  const toTheRight = (toCol * Math.cos(yaw) + toRow * Math.sin(yaw)) / level.squareCells;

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
  return {
    distance,
    gain: 1 / Math.max(distance / FULL_GAIN_DISTANCE, 1),
    pan: (PAN_WIDTH * toTheRight) / Math.max(distance, 1),
    muffle: solid / 2,
  };
}
