// How the player moves: walking, sliding, stepping and falling, as in world/walker.py.

import { eyeY } from "./body.js";
import { pushedClear, slide } from "./collision.js";
import {
  ACCELERATION,
  EYE_EASING,
  EYE_MARGIN,
  GRAVITY,
  HIGHEST_STEP,
  MAX_PITCH,
  REST_SPEED,
  STEP,
  TURN_SPEED,
} from "./constants.js";
import { ahead, clamp, distance, wrapped } from "./space.js";

/** @import { Player } from "./body.js" */
/** @import { Place } from "./space.js" */
/** @import { State } from "./state.js" */
/** @typedef {{forward: number, right: number, turn: number, run: boolean, use: boolean}} Input */

export class Walker {
  /** @type {Player} */
  player = { col: 0, row: 0, yaw: 0, pitch: 0, height: 0 };
  #velocity = [0, 0];
  #fall = 0;
  #walked = 0; // cells since the last footfall
  #state;

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
  }

  /** @param {Place} place the player stands at rest, as near to it as there is room */
  put({ col: x, row: y }) {
    const state = this.#state;
    const clear = pushedClear(x, y, state.obstacles(x, y).walls);
    const hasRoom = clear && !state.isSolid(...state.collisionMap.cellAt(...clear));
    const [col, row] = hasRoom
      ? clear
      : state.collisionMap.cellAt(x, y).map((whole) => whole + 0.5);
    const height = eyeY(state.collisionMap.footing(col, row));
    this.player = { ...this.player, col, row, height };
    [this.#velocity, this.#fall] = [[0, 0], 0];
  }

  /** @type {(right: number, up: number) => void} in degrees */
  look(right, up) {
    const pitch = clamp(this.player.pitch + up, -MAX_PITCH, MAX_PITCH);
    this.player = { ...this.player, yaw: wrapped(this.player.yaw + right), pitch };
  }

  /** @type {(controls: Input) => boolean} turn and move for a step; whether a foot came down */
  step(controls) {
    this.look(controls.turn * TURN_SPEED * STEP, 0);
    const [before, { stride }] = [this.player, this.#state.level.body];
    this.#move(controls);
    this.#followFloor();
    this.#walked += distance(this.player, before);
    if (this.#walked < stride || this.#fall) return false;
    this.#walked %= stride;
    return true;
  }

  /** @param {Input} controls */
  #move(controls) {
    const { player } = this;
    const { body } = this.#state.level;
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
    if (Math.hypot(across, down) < REST_SPEED * body.radius && !this.#fall) return;
    const [col, row] = slide(
      player.col,
      player.row,
      [across * STEP, down * STEP],
      body.radius,
      this.#state.obstacles,
    );
    this.player = { ...player, col, row };
  }

  #followFloor() {
    const { col, row, height } = this.player;
    const { floor, ceiling } = this.#state.collisionMap.footing(col, row);
    const gap = eyeY({ floor, ceiling }) - height;
    const isFalling = gap < -HIGHEST_STEP - EYE_EASING || (this.#fall && gap < 0);
    this.#fall = isFalling ? this.#fall + GRAVITY * STEP : 0;
    const most = isFalling ? this.#fall * STEP : Math.max(EYE_EASING, Math.abs(gap) / 6);
    const margin = Math.min(EYE_MARGIN, (ceiling - floor) / 10);
    this.player = {
      ...this.player,
      height: clamp(height + clamp(gap, -most, most), floor + margin, ceiling - margin),
    };
  }
}
