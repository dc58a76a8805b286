// What a camera may see of a level: all that is in its frustum and not behind walls or shut gates.

import { SQUARE } from "../world/constants.js";
import { Horizon } from "./horizon.js";

/** @import { Scene } from "../data.js" */
/** @import { State } from "../world/state.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Occluder } from "./horizon.js" */

const OCCLUDER_RANGE = 32; // squares; walls that are further off seldom hide more
const MARGIN = 0.01; // world units, for rounding: a wall must not hide itself

/** Tests boxes and sprites against one frame's frustum and occlusion horizon. */
export class View {
  #horizon;

  /**
   * @param {Scene} scene
   * @param {Camera} camera
   * @param {State} state of the storey that the eye is in
   */
  constructor(scene, camera, state) {
    const [{ level, collisionMap }, [x, y, z]] = [state, camera.position];
    const [west, north] = level.toWorld(0, 0);
    const [col, row] = [x - west, z - north].map((at) => (at * level.squareCells) / SQUARE);
    const cell = /** @type {const} */ ([Math.floor(col), Math.floor(row)]);
    const { floor, ceiling } = collisionMap.cellSpan(...cell);
    const isRoofed = scene.storeys[level.storey].isRoofed[level.numberOf(...cell)];
    const roofedTo = isRoofed && floor < y && y < ceiling ? OCCLUDER_RANGE * SQUARE : 0;
    this.camera = camera;
    this.#horizon = new Horizon(
      camera,
      occludersNear(scene, state, col, row),
      scene.yRange,
      roofedTo,
    );
  }

  /** Whether any of the sky may show. */
  get maySeeSky() {
    return !this.#horizon.hidesSky();
  }

  /** @type {(low: number[], high: number[]) => boolean} of an axis-aligned box of the world */
  maySee(low, high) {
    return (
      !this.#horizon.hides(low[0] - MARGIN, low[2] - MARGIN, high[0] + MARGIN, high[2] + MARGIN) &&
      this.camera.maySee(low, high)
    );
  }

  /** @type {(x: number, y: number, z: number, radius: number, farthest: number) => boolean} by its foot */
  maySeeSprite(x, y, z, radius, farthest) {
    const eye = this.camera.position;
    if (Math.hypot(x - eye[0], y - eye[1], z - eye[2]) >= farthest) return false;
    return !this.#horizon.hides(x - radius, z - radius, x + radius, z + radius);
  }
}

/**
 * Return a storey's walls, eaves and shut gates within `OCCLUDER_RANGE` of a point of its grid.
 * @type {(scene: Scene, state: State, col: number, row: number) => Occluder[]}
 */
function occludersNear({ chunks }, { level, doors }, col, row) {
  const [range, cellSize] = [OCCLUDER_RANGE * level.squareCells, SQUARE / level.squareCells];
  const [west, north] = level.toWorld(0, 0);
  /** @type {(a: number, b: number, at: number, margin?: number) => boolean} along one axis */
  const isNear = (a, b, at, margin = 0) =>
    Math.min(a, b) < at + range + margin && Math.max(a, b) > at - range - margin;
  /** @type {Occluder[]} */
  const found = [];
  /** @type {(rows: Float32Array, at: number) => void} */
  const add = (rows, at) => {
    if (!isNear(rows[at], rows[at + 2], col) || !isNear(rows[at + 1], rows[at + 3], row)) return;
    found.push({
      x0: west + rows[at] * cellSize,
      z0: north + rows[at + 1] * cellSize,
      x1: west + rows[at + 2] * cellSize,
      z1: north + rows[at + 3] * cellSize,
      foot: rows[at + 4],
      top: rows[at + 5],
      kind: rows[at + 6],
    });
  };
  for (const { storey, box, overhang, occluders } of chunks) {
    const isInRange =
      isNear(box[0], box[2], col, overhang) && isNear(box[1], box[3], row, overhang);
    if (storey !== level.storey || !isInRange) continue;
    for (let at = 0; at < occluders.fixed.length; at += 7) add(occluders.fixed, at);
    occluders.anchors.forEach((anchor, n) => doors.openness[anchor] || add(occluders.gates, 7 * n));
  }
  return found;
}
