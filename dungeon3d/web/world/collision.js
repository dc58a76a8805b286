// Collide and slide: a circle among one-sided walls and other circles, as in world/collision.py.

import { DEPENETRATION, SOLVER_ITERATIONS, SUBSTEPS } from "./constants.js";

/** @import { Point } from "./space.js" */
/** @typedef {[fromX: number, fromY: number, toX: number, toY: number, clearance: number]} Wall */
/** @typedef {[col: number, row: number, radius: number]} Circle */
/** @typedef {{walls: Wall[], circles: Circle[]}} Obstacles */
/** @typedef {{length: number, x: number, y: number}} Contact */

const EPSILON = 1e-6;

/**
 * The outward-facing sides of a polygon that is counter-clockwise as seen from above.
 * @type {(corners: Point[], clearance: number) => Wall[]}
 */
export function outlineWalls(corners, clearance) {
  return corners.map((to, n) => [...(corners.at(n - 1) ?? to), ...to, clearance]);
}

/**
 * Where the circle ends up if it tries to move `by` so many columns and rows.
 * @type {(col: number, row: number, by: Point, radius: number, near: (...at: Point) => Obstacles) => Point}
 */
export function slide(col, row, by, radius, near) {
  const substeps = Math.max(Math.ceil(Math.hypot(...by) / (radius / SUBSTEPS)), 1);
  for (let substep = 0; substep < substeps; substep++) {
    const found = near(col, row);
    const walls = found.walls.filter((wall) => faces(wall, col, row));
    const circles = found.circles.filter(
      (it) => fromCircle(col, row, it).length > radius - 2 * EPSILON,
    );
    /** @type {(push: number) => Point | null} */
    const attempt = (push) => {
      const clearances = walls.map((wall) =>
        Math.min(wall[4], fromWall(col, row, wall).length + push),
      );
      return resolve(col + by[0] / substeps, row + by[1] / substeps, { walls, circles }, [
        ...clearances,
        ...circles.map(() => radius),
      ]);
    };
    [col, row] = attempt(DEPENETRATION * radius) ?? attempt(0) ?? [col, row];
  }
  return [col, row];
}

/**
 * The nearest place that touches no wall, if there is one close by.
 * @type {(col: number, row: number, walls: Wall[]) => Point | null}
 */
export function pushedClear(col, row, walls) {
  const facing = walls.filter((wall) => faces(wall, col, row));
  const clearances = facing.map((wall) => wall[4]);
  const at = resolve(col, row, { walls: facing, circles: [] }, clearances);
  return at && walls.every((it) => Math.abs(fromWall(...at, it).length) > it[4] - EPSILON)
    ? at
    : null;
}

/**
 * Whether a line crosses a wall from its front, or a circle that is at neither end.
 * @type {(start: Point, end: Point, near: (...at: Point) => Obstacles) => boolean}
 */
export function isBlocked(start, end, near) {
  const line = /** @type {Wall} */ ([...start, ...end, 0]);
  const [across, down] = [end[0] - start[0], end[1] - start[1]];
  /** @type {(wall: Wall) => boolean} */
  const crossesWall = (wall) =>
    side(line, wall[0], wall[1]) * side(line, wall[2], wall[3]) < EPSILON ** 2 &&
    faces(wall, ...start) &&
    !faces(wall, ...end);
  /** @type {(circle: Circle) => boolean} */
  const crossesCircle = (circle) =>
    [start, end].every((point) => fromCircle(...point, circle).length > 0) &&
    Math.abs(fromWall(circle[0], circle[1], line).length) < circle[2];
  const samples = Math.ceil(2 * Math.hypot(across, down));
  for (let sample = 0; sample < samples; sample++) {
    const along = (sample + 0.5) / samples;
    const { walls, circles } = near(start[0] + along * across, start[1] + along * down);
    if (walls.some(crossesWall) || circles.some(crossesCircle)) return true;
  }
  return false;
}

/**
 * Pushes a point out to the clearance of each wall and circle; null if that does not converge.
 * @type {(x: number, y: number, obstacles: Obstacles, clearances: number[]) => Point | null} */
function resolve(x, y, { walls, circles }, clearances) {
  for (let attempt = 0; attempt < SOLVER_ITERATIONS; attempt++) {
    const gaps = [
      ...walls.map((it) => fromWall(x, y, it)),
      ...circles.map((it) => fromCircle(x, y, it)),
    ];
    const [deepest] = gaps
      .map((gap, n) => ({ ...gap, depth: clearances[n] - gap.length }))
      .sort((a, b) => b.depth - a.depth || b.length - a.length || b.x - a.x || b.y - a.y);
    if (!deepest || deepest.depth < EPSILON) return [x, y];
    x += deepest.x * deepest.depth;
    y += deepest.y * deepest.depth;
  }
  return null;
}

/** @type {(wall: Wall, x: number, y: number) => boolean} */
function faces(wall, x, y) {
  return side(wall, x, y) > -EPSILON;
}

/** @type {(wall: Wall, x: number, y: number) => number} the distance in front, times its length */
function side([fromX, fromY, toX, toY], x, y) {
  return (toX - fromX) * (y - fromY) - (toY - fromY) * (x - fromX);
}

/** @type {(x: number, y: number, wall: Wall) => Contact} */
function fromWall(x, y, [fromX, fromY, toX, toY]) {
  const length = Math.hypot(toX - fromX, toY - fromY);
  const [alongX, alongY] = [(toX - fromX) / length, (toY - fromY) / length];
  const along = (x - fromX) * alongX + (y - fromY) * alongY;
  if (along < 0) return fromCircle(x, y, [fromX, fromY, 0]);
  if (along > length) return fromCircle(x, y, [toX, toY, 0]);
  return { length: (y - fromY) * alongX - (x - fromX) * alongY, x: -alongY, y: alongX };
}

/** @type {(x: number, y: number, circle: Circle) => Contact} */
function fromCircle(x, y, [col, row, radius]) {
  const distance = Math.hypot(x - col, y - row) || EPSILON;
  return { length: distance - radius, x: (x - col) / distance, y: (y - row) / distance };
}
