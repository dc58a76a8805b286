// Portal culling of storeys: sight passes a floor only through its openings.

/** @import { Scene } from "../data.js" */
/** @import { Camera } from "./camera.js" */
/** @typedef {number[]} Rect west, north, east and south */
/** @typedef {{storey: number, y: number, openings: Rect[]}} Plane a side of a storey's floor */

const EVERYWHERE = [-Infinity, -Infinity, Infinity, Infinity];
const MARGIN = 0.01; // world units; a storey begins in the plane of the ceiling that hides it

/**
 * Return the numbers of the storeys that a camera may see.
 * @type {(scene: Scene, camera: Camera) => number[]}
 */
export function visibleStoreys({ storeys }, camera) {
  const eye = camera.position[1];
  /** @type {(side: number) => Plane[]} the undersides of the floors, or their upper sides */
  const planes = (side) =>
    storeys.flatMap(({ slab }, storey) =>
      slab ? [{ storey, y: slab.ys[side], openings: slab.openings }] : [],
    );
  const above = planes(0).filter(({ y }) => y > eye);
  const below = planes(1).filter(({ y }) => y < eye);
  const top = firstClosed(above, camera) ?? { storey: storeys.length, y: Infinity };
  const bottom = firstClosed(below.reverse(), camera) ?? { storey: 0, y: -Infinity };
  return [...storeys.keys()].filter((storey) => {
    const [low, high] = storeys[storey].yRange;
    const reachesIn = low + MARGIN < top.y && high - MARGIN > bottom.y; // as a tall tree may
    return reachesIn || (storey >= bottom.storey && storey < top.storey);
  });
}

/**
 * Return the first of some planes, nearest first, that no line of sight passes.
 * @type {(planes: Plane[], camera: Camera) => Plane | undefined}
 */
function firstClosed(planes, camera) {
  const [x, eye, z] = camera.position;
  // In units of its distance above or below the eye, a line of sight is one point in all planes.
  let portal = EVERYWHERE;
  for (const plane of planes) {
    const { y, openings } = plane;
    const [scale, origin] = [Math.abs(y - eye), [x, z, x, z]];
    const passed = openings
      .map((rect) => rect.map((side, n) => (side - origin[n]) / scale))
      .map((rect) => rect.map((side, n) => (n < 2 ? Math.max : Math.min)(side, portal[n])))
      .filter((rect) => {
        const [west, north, east, south] = rect.map((side, n) => origin[n] + side * scale);
        return west < east && north < south && camera.maySee([west, y, north], [east, y, south]);
      });
    if (!passed.length) return plane;
    portal = portal.map((_, n) => (n < 2 ? Math.min : Math.max)(...passed.map((rect) => rect[n])));
  }
  return undefined;
}
