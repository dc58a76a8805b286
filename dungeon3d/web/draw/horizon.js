// Occlusion culling with an angular horizon, as in visibility/occlusion.py.

/** @import { Camera } from "./camera.js" */
/** @typedef {{x0: number, z0: number, x1: number, z1: number, foot: number, top: number, kind: number}} Occluder in world units */
/** @typedef {{occluder: Occluder, from: number, to: number}} Span the angles that an occluder covers */

const [WALL, EAVES] = [1, 2];
const EDGE_ON = 1e-6; // twice the area of a wall's triangle with the eye; less is edge-on
const NEAR_MARGIN = 0.5; // world units that the eye's near plane may reach into a box

/** The view's reach in each of the wedges that the ends of walls cut it into. */
export class Horizon {
  #eye;
  #right;
  #halfFov;
  #cuts; // the angles between the wedges, clockwise from ahead
  #reaches;
  #isAllRoofed;

  /**
   * @param {Camera} camera
   * @param {Occluder[]} occluders
   * @param {number[]} yRange of all that is to be culled
   * @param {number} roofedTo the distance up to which only eaves among the occluders end the roof
   */
  constructor({ position, right, halfFov }, occluders, [lowest, highest], roofedTo) {
    this.#eye = position;
    this.#right = right;
    this.#halfFov = halfFov;
    const spans = occluders.flatMap((occluder) => this.#spans(occluder));
    const cuts = new Set([-halfFov, halfFov, ...spans.flatMap(({ from, to }) => [from, to])]);
    this.#cuts = Float64Array.from(cuts).sort();
    const rays = [this.#cuts.map(Math.sin), this.#cuts.map(Math.cos)];

    const roofed = new Float64Array(cuts.size - 1).fill(roofedTo);
    for (const span of spans) {
      if (span.occluder.kind !== EAVES) continue;
      this.#eachWedge(span, rays, (wedge, first, last) => {
        const nearest = Math.min(first, last) * Math.cos(this.#widthOf(wedge) / 2);
        roofed[wedge] = Math.min(roofed[wedge], nearest);
      });
    }

    const [y, reaches] = [position[1], new Float64Array(roofed.length).fill(Infinity)];
    for (const span of spans) {
      const { foot, top, kind } = span.occluder;
      if (kind === EAVES) continue;
      // With no roof, a wall ends the view only where nothing could show over or under it.
      const ratio = Math.max((highest - y) / (top - y), (y - lowest) / (y - foot), 1);
      const beyond = foot < y && y < top ? ratio : Infinity;
      this.#eachWedge(span, rays, (wedge, first, last) => {
        const furthest = Math.max(first, last);
        const isRoofed = kind === WALL && furthest <= roofed[wedge];
        reaches[wedge] = Math.min(reaches[wedge], isRoofed ? furthest : furthest * beyond);
      });
    }
    this.#reaches = reaches;
    this.#isAllRoofed = reaches.every((reach, wedge) => reach <= roofed[wedge]);
  }

  /** Return whether every line of sight ends at a wall before it leaves the roof. */
  hidesSky() {
    return this.#isAllRoofed;
  }

  /**
   * Return whether everything over a rectangle of the world is behind walls, or beside the view.
   * @type {(west: number, north: number, east: number, south: number) => boolean}
   */
  hides(west, north, east, south) {
    const [x, , z] = this.#eye;
    const nearest = Math.hypot(Math.max(west - x, 0, x - east), Math.max(north - z, 0, z - south));
    if (nearest <= NEAR_MARGIN) return false;
    // The corners that the eye sees furthest to the left and to the right.
    const nearX = x < west ? west : east;
    const nearZ = z < north ? north : south;
    const from = this.#angleTo(
      z > south ? west : z < north ? east : nearX,
      x < west ? north : x > east ? south : nearZ,
    );
    const to = this.#angleTo(
      z > south ? east : z < north ? west : nearX,
      x < west ? south : x > east ? north : nearZ,
    );
    if (from <= to) return this.#endsBefore(from, to, nearest);
    return this.#endsBefore(from, Math.PI, nearest) && this.#endsBefore(-Math.PI, to, nearest);
  }

  /** @type {(from: number, to: number, distance: number) => boolean} of the view between two angles */
  #endsBefore(from, to, distance) {
    if (from > this.#halfFov || to < -this.#halfFov) return true;
    for (let wedge = this.#wedgeAt(from); this.#cuts[wedge] <= to; wedge++) {
      if (this.#reaches[wedge] >= distance) return false;
    }
    return true;
  }

  /** @type {(occluder: Occluder) => Span[]} its parts in view; two if it passes behind the eye */
  #spans(occluder) {
    const [{ x0, z0, x1, z1 }, [x, , z], half] = [occluder, this.#eye, this.#halfFov];
    if ((x0 - x) * (z1 - z) - (z0 - z) * (x1 - x) <= EDGE_ON) return [];
    const [from, to] = [this.#angleTo(x0, z0), this.#angleTo(x1, z1)];
    const whole = { occluder, from: Math.max(from, -half), to: Math.min(to, half) };
    const isBehind = to < from - Math.PI / 2;
    const spans = isBehind
      ? [
          { ...whole, to: half },
          { ...whole, from: -half },
        ]
      : [whole];
    return spans.filter((span) => span.from < span.to);
  }

  /**
   * Visit each wedge of a span, with the distances to the occluder along its two sides.
   * `rays` are the sines and the cosines of the cuts.
   * @type {(span: Span, rays: Float64Array[], visit: (wedge: number, first: number, last: number) => void) => void}
   */
  #eachWedge({ occluder: { x0, z0, x1, z1 }, from, to }, [sines, cosines], visit) {
    const [[x, , z], [rightX, , rightZ]] = [this.#eye, this.#right];
    const area = (x0 - x) * (z1 - z) - (z0 - z) * (x1 - x);
    const across = (x1 - x0) * rightX + (z1 - z0) * rightZ;
    const ahead = (x1 - x0) * rightZ - (z1 - z0) * rightX;
    /** @type {(cut: number) => number} */
    const distance = (cut) => area / Math.max(across * cosines[cut] - ahead * sines[cut], 1e-12);
    for (let wedge = this.#wedgeAt(from); this.#cuts[wedge] < to; wedge++) {
      visit(wedge, distance(wedge), distance(wedge + 1));
    }
  }

  /** @type {(x: number, z: number) => number} in radians, clockwise from ahead */
  #angleTo(x, z) {
    const east = x - this.#eye[0];
    const south = z - this.#eye[2];
    const right = this.#right;
    return Math.atan2(east * right[0] + south * right[2], east * right[2] - south * right[0]);
  }

  /** @type {(angle: number) => number} the wedge that holds an angle, or else the nearest */
  #wedgeAt(angle) {
    let low = 0;
    for (let high = this.#cuts.length - 2; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (this.#cuts[middle] <= angle) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** @type {(wedge: number) => number} in radians */
  #widthOf(wedge) {
    return this.#cuts[wedge + 1] - this.#cuts[wedge];
  }
}
