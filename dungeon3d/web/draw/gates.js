// Where doors and secrets stand as they open, as in level/gates.py.

import { CELL, OPEN, SLIDE_SHARE } from "../world/constants.js";
import { COMPASS } from "../world/space.js";

/** @import { GatesData } from "../data.js" */
/** @import { State } from "../world/state.js" */

export const GONE = -1e6; // a y at which nothing shows

/** @type {(gates: GatesData, state: State) => Float32Array} of their mesh's vertices */
export function gatePositions({ mesh, owners, cells, travels, depths }, { level, doors }) {
  const offsets = [...cells].map((cell, n) => {
    const open = doors.openness[cell] / OPEN;
    const [x, y, z] =
      level.tileOf(cell).kind === "door"
        ? travels.slice(3 * n, 3 * n + 3).map((way) => way * open ** 2 * (3 - 2 * open))
        : secretOffset(open, COMPASS[doors.pushes[cell] - 1] ?? [0, 0], depths[n]);
    return [x, open === 1 && y < 0 ? GONE : y, z];
  });
  return mesh.columns.in_position.values.map(
    (shut, n) => shut + offsets[owners[Math.floor(n / 3)]][n % 3],
  );
}

/** @type {(open: number, push: number[], depth: number) => number[]} */
function secretOffset(open, [x, z], depth) {
  const slid = (Math.min(open / SLIDE_SHARE, 1) * CELL) / 2;
  return [x * slid, (depth * Math.max(open - SLIDE_SHARE, 0)) / (1 - SLIDE_SHARE), z * slid];
}
