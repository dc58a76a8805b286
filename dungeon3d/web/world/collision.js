// A circle that slides along one-sided walls and other circles, as in world/collision.py.

import { RADIUS } from "./body.js";

/** @import { Point } from "./space.js" */
/** @typedef {[fromX: number, fromY: number, toX: number, toY: number, kept: number]} Wall */
/** @typedef {[col: number, row: number, radius: number]} Circle */
/** @typedef {{walls: Wall[], circles: Circle[]}} Obstacles */
/** @typedef {{length: number, x: number, y: number}} Gap */

const STRIDE = RADIUS / 3;
const EASE = 0.02;
const SLACK = 1e-6;
const TRIES = 4;

/** @type {(left: number, top: number, right: number, bottom: number) => Wall[]} */
export function boxWalls(left, top, right, bottom) {
  return [
    [right, top, left, top, RADIUS],
    [left, top, left, bottom, RADIUS],
    [left, bottom, right, bottom, RADIUS],
    [right, bottom, right, top, RADIUS],
  ];
}

/**
 * Where the circle ends up if it tries to move `by` so many columns and rows.
 * @type {(col: number, row: number, by: Point, near: (...at: Point) => Obstacles) => Point}
 */
export function slide(col, row, by, near) {
  const strides = Math.max(Math.ceil(Math.hypot(...by) / STRIDE), 1);
  for (let stride = 0; stride < strides; stride++) {
    const found = near(col, row);
    const walls = found.walls.filter((wall) => faces(wall, col, row));
    const circles = found.circles.filter(
      (it) => fromCircle(col, row, it).length > RADIUS - 2 * SLACK,
    );
    /** @type {(ease: number) => Point | null} */
    const attempt = (ease) => {
      const kept = walls.map((wall) => Math.min(wall[4], fromWall(col, row, wall).length + ease));
      return cleared(col + by[0] / strides, row + by[1] / strides, { walls, circles }, kept);
    };
    [col, row] = attempt(EASE) ?? attempt(0) ?? [col, row];
  }
  return [col, row];
}

/**
 * The nearest place that touches no wall, if there is one close by.
 * @type {(col: number, row: number, walls: Wall[]) => Point | null}
 */
export function pushedClear(col, row, walls) {
  const facing = walls.filter((wall) => faces(wall, col, row));
  const kept = facing.map((wall) => wall[4]);
  const at = cleared(col, row, { walls: facing, circles: [] }, kept);
  return at && walls.every((it) => Math.abs(fromWall(...at, it).length) > it[4] - SLACK)
    ? at
    : null;
}

/** @type {(x: number, y: number, obstacles: Obstacles, kept: number[]) => Point | null} */
function cleared(x, y, { walls, circles }, kept) {
  for (let attempt = 0; attempt < TRIES; attempt++) {
    const gaps = [
      ...walls.map((it) => fromWall(x, y, it)),
      ...circles.map((it) => fromCircle(x, y, it)),
    ];
    const [deepest] = gaps
      .map((gap, n) => ({ ...gap, depth: (kept[n] ?? RADIUS) - gap.length }))
      .sort((a, b) => b.depth - a.depth || b.length - a.length || b.x - a.x || b.y - a.y);
    if (!deepest || deepest.depth < SLACK) return [x, y];
    x += deepest.x * deepest.depth;
    y += deepest.y * deepest.depth;
  }
  return null;
}

/** @type {(wall: Wall, x: number, y: number) => boolean} */
function faces([fromX, fromY, toX, toY], x, y) {
  return (toX - fromX) * (y - fromY) - (toY - fromY) * (x - fromX) > -SLACK;
}

/** @type {(x: number, y: number, wall: Wall) => Gap} */
function fromWall(x, y, [fromX, fromY, toX, toY]) {
  const length = Math.hypot(toX - fromX, toY - fromY);
  const [alongX, alongY] = [(toX - fromX) / length, (toY - fromY) / length];
  const along = (x - fromX) * alongX + (y - fromY) * alongY;
  if (along < 0) return fromCircle(x, y, [fromX, fromY, 0]);
  if (along > length) return fromCircle(x, y, [toX, toY, 0]);
  return { length: (y - fromY) * alongX - (x - fromX) * alongY, x: -alongY, y: alongX };
}

/** @type {(x: number, y: number, circle: Circle) => Gap} */
function fromCircle(x, y, [col, row, radius]) {
  const distance = Math.hypot(x - col, y - row) || SLACK;
  return { length: distance - radius, x: (x - col) / distance, y: (y - row) / distance };
}
