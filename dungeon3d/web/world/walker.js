// How the player moves: walking, sliding, stepping and falling, as in world/walker.py.

import { eyeY } from "./body.js";
import { pushedClear } from "./collision.js";
import {
  ACCELERATION,
  EYE_EASING,
  EYE_MARGIN,
  GRAVITY,
  HIGHEST_STEP,
  MAX_PITCH,
  REST_SPEED,
  SMOOTH_RISE,
  STEP,
  TURN_SPEED,
  VERTICAL_REACH,
} from "./constants.js";
import { COMPASS, ahead, clamp, distance, wrapped } from "./space.js";
import { Mover } from "./state.js";

/** @import { Player } from "./body.js" */
/** @import { Place, Point } from "./space.js" */
/** @import { State } from "./state.js" */
/** @typedef {{forward: number, right: number, turn: number, run: boolean, use: boolean}} Input */

export class Walker {
  /** @type {Player} */
  player = { col: 0, row: 0, yaw: 0, pitch: 0, height: 0, storey: 0 };
  #velocity = [0, 0];
  #fall = 0;
  #walked = 0; // cells since the last footfall
  #states;

  /** @param {State[]} states of all storeys */
  constructor(states) {
    this.#states = states;
  }

  /** The state of the player's storey. */
  get state() {
    return this.#states[this.player.storey];
  }

  /** The state of the storey whose floor is under the player: a lower one, as they fall. */
  get ground() {
    return this.state.groundAt(this.player.col, this.player.row);
  }

  /** Whether the player is falling through a storey, and so can touch nothing. */
  get isAloft() {
    return this.ground !== this.state;
  }

  get cell() {
    return this.state.collisionMap.cellAt(this.player.col, this.player.row);
  }

  /** @param {Place} place the player stands at rest, as near to it as there is room */
  put({ col: x, row: y, storey }) {
    const state = this.#states[storey].groundAt(x, y);
    const clear = pushedClear(x, y, state.obstacles(x, y).walls);
    const hasRoom = clear && !state.isSolid(...state.collisionMap.cellAt(...clear));
    const [col, row] = hasRoom
      ? clear
      : state.collisionMap.cellAt(x, y).map((whole) => whole + 0.5);
    const height = eyeY(state.collisionMap.footing(col, row));
    this.player = { ...this.player, col, row, height, storey: state.level.storey };
    [this.#velocity, this.#fall] = [[0, 0], 0];
  }

  /** @type {(controls: Input) => Input} stop moving sideways; the controls without their push */
  halt(controls) {
    this.#velocity = [0, 0];
    return { ...controls, forward: 0, right: 0 };
  }

  /** @type {(right: number, up: number) => void} in degrees */
  look(right, up) {
    const pitch = clamp(this.player.pitch + up, -MAX_PITCH, MAX_PITCH);
    this.player = { ...this.player, yaw: wrapped(this.player.yaw + right), pitch };
  }

  /** @type {(controls: Input) => boolean} turn and move for a step; whether a foot came down */
  step(controls) {
    this.look(controls.turn * TURN_SPEED * STEP, 0);
    const [before, { stride }] = [this.player, this.state.level.body];
    this.#followFloor(this.#walk(this.#accelerate(controls)));
    this.#walked += distance(this.player, before);
    if (this.#walked < stride || this.#fall) return false;
    this.#walked %= stride;
    return true;
  }

  /** @type {(controls: Input) => Point} the cells that the player tries to move in this step */
  #accelerate(controls) {
    const { player } = this;
    const { body } = this.state.level;
    const wanted = ahead(
      ...ahead(0, 0, player.yaw, controls.forward),
      player.yaw + 90,
      controls.right,
    );
    const speed =
      (controls.run ? body.runSpeed : body.walkSpeed) / Math.max(1, Math.hypot(...wanted));
    this.#velocity = this.#velocity.map(
      (now, axis) => now + ACCELERATION * (wanted[axis] * speed - now),
    );
    const [across, down] = this.#velocity;
    const isAtRest = Math.hypot(across, down) < REST_SPEED * body.radius && !this.#fall;
    return isAtRest ? [0, 0] : [across * STEP, down * STEP];
  }

  /** @type {(by: Point) => State} slide; the storey whose floor is then under the player */
  #walk(by) {
    const { player, ground } = this;
    if (!by.some(Boolean) && !this.#fall) return ground;
    const head = this.#fall ? player.height + EYE_MARGIN : -Infinity;
    const mover = new Mover(ground, player.col, player.row, head).slide(by);
    // Flights are too steep for easing alone.
    const follows = ground.level.isStacked && !this.#fall;
    const rise = follows ? mover.floor - ground.floorAt(player.col, player.row) : 0;
    const height = player.height + (Math.abs(rise) < SMOOTH_RISE ? rise : 0);
    this.player = { ...player, col: mover.col, row: mover.row, height };
    return mover.state;
  }

  /** @param {State} ground has its floor followed by the eye, which eases or falls */
  #followFloor(ground) {
    const [{ col, row, height }, { collisionMap, level }] = [this.player, ground];
    const footing = collisionMap.footing(col, row);
    if (level.isStacked) footing.ceiling = Math.min(footing.ceiling, this.#ceilingBeside(ground));
    const gap = eyeY(footing) - height;
    // A body may fall past the floor that it still overhangs.
    const { floor, ceiling } = (level.isStacked && collisionMap.span(col, row)) || footing;
    const isOverDrop = eyeY({ floor, ceiling }) - height < -HIGHEST_STEP - EYE_EASING;
    const isFalling = isOverDrop || (this.#fall && gap < 0);
    this.#fall = isFalling ? this.#fall + GRAVITY * STEP : 0;
    const most = isFalling ? this.#fall * STEP : Math.max(EYE_EASING, Math.abs(gap) / 6);
    const margin = Math.min(EYE_MARGIN, (ceiling - floor) / 10);
    const y = clamp(height + clamp(gap, -most, most), floor + margin, ceiling - margin);
    this.player = { ...this.player, height: y, storey: this.#storeyOver(ground, y) };
  }

  /** @type {(ground: State) => number} the lowest of another storey that the body's rim has passed under */
  #ceilingBeside(ground) {
    const [{ player }, { radius }] = [this, ground.level.body];
    const floor = ground.floorAt(player.col, player.row);
    const ceilings = COMPASS.map(([across, down]) => {
      const [x, y] = [player.col + radius * across, player.row + radius * down];
      const other = ground.beside(player, x, y);
      const span = other === ground ? undefined : other?.collisionMap.span(x, y);
      return span && span.ceiling > floor + VERTICAL_REACH ? span.ceiling : Infinity;
    });
    return Math.min(...ceilings);
  }

  /** @type {(ground: State, y: number) => number} the ground's, or that of the hole which an eye still falls in */
  #storeyOver(ground, y) {
    const { col, row, storey } = this.player;
    const holes = this.#states
      .slice(ground.level.storey + 1, this.#fall ? storey + 1 : 0)
      .filter((state) => state.groundAt(col, row) === ground && state.floorAt(col, row) < y);
    return (holes.at(-1) ?? ground).level.storey;
  }
}
