// Animates the vertices of doors and secrets as they open, as in level/gates.py.

import { SQUARE, OPEN, SLIDE_FRACTION } from "../world/constants.js";
import { COMPASS } from "../world/space.js";

/** @import { GatesData } from "../data.js" */
/** @import { State } from "../world/state.js" */

const HIDDEN_Y = -1e6; // world units; geometry moved down this far is out of sight

/**
 * Return the gate mesh's positions (x, y, z per vertex), with each gate moved as far as it is open.
 * @type {(gates: GatesData, state: State) => Float32Array}
 */
export function gatePositions({ mesh, owners, cells, travels, depths }, { level, doors }) {
  const offsets = [...cells].map((cell, n) => {
    const open = doors.openness[cell] / OPEN;
    const [x, y, z] =
      level.tileOf(cell).kind === "door"
        ? travels.slice(3 * n, 3 * n + 3).map((travel) => travel * open ** 2 * (3 - 2 * open))
        : secretOffset(open, COMPASS[doors.pushes[cell] - 1] ?? [0, 0], depths[n]);
    return [x, open === 1 && y < 0 ? HIDDEN_Y : y, z];
  });
  return mesh.columns.in_position.values.map(
    (shut, n) => shut + offsets[owners[Math.floor(n / 3)]][n % 3],
  );
}

/**
 * Return a secret's offset in world units: as `open` goes from 0 to 1, it slides back, then sinks.
 * @type {(open: number, push: number[], depth: number) => number[]}
 */
function secretOffset(open, [x, z], depth) {
  const slid = (Math.min(open / SLIDE_FRACTION, 1) * SQUARE) / 2;
  return [x * slid, (depth * Math.max(open - SLIDE_FRACTION, 0)) / (1 - SLIDE_FRACTION), z * slid];
}
