// The player's eye, as in visibility/camera.py.

import { radians } from "../world/space.js";

/** @import { Scene } from "../data.js" */
/** @import { Player } from "../world/body.js" */
/** @import { Level } from "../world/level.js" */

export class Camera {
  /**
   * @param {Level} level
   * @param {Scene["lens"]} lens
   * @param {Player} player
   * @param {number[]} size in pixels
   */
  constructor(level, { field, near, far }, player, size) {
    const [x, z] = level.toWorld(player.col, player.row);
    const [sinYaw, cosYaw] = [Math.sin(radians(player.yaw)), Math.cos(radians(player.yaw))];
    const [sin, cos] = [Math.sin(radians(player.pitch)), Math.cos(radians(player.pitch))];
    const up = [-sinYaw * sin, cos, cosYaw * sin];
    const back = [-sinYaw * cos, -sin, cosYaw * cos];
    this.position = [x, player.height, z];
    this.right = [cosYaw, 0, sinYaw];
    this.focal = Math.min(...size) / 2 / Math.tan(radians(field) / 2);
    const [across, down] = size.map((pixels) => (2 * this.focal) / pixels);
    const depth = (far + near) / (near - far);
    /** From places relative to the eye to clip space, column by column. */
    this.matrix = [
      ...[0, 1, 2].flatMap((n) => [
        across * this.right[n],
        down * up[n],
        depth * back[n],
        -back[n],
      ]),
      ...[0, 0, (2 * far * near) / (near - far), 0],
    ];
  }

  /** @type {(low: number[], high: number[]) => number} to a box's nearest point */
  distanceTo(low, high) {
    return Math.hypot(...this.position.map((at, n) => Math.max(low[n] - at, 0, at - high[n])));
  }

  /** @type {(low: number[], high: number[]) => boolean} false if a box is outside the frame */
  maySee(low, high) {
    const { matrix, position } = this;
    /** @type {(axis: number, sign: number) => number} how far the box reaches into one side */
    const reach = (axis, sign) =>
      position.reduce((sum, at, n) => {
        const inwards = matrix[4 * n + 3] + sign * matrix[4 * n + axis];
        return sum + inwards * ((inwards > 0 ? high : low)[n] - at);
      }, 0);
    return Math.min(reach(0, 1), reach(0, -1), reach(1, 1), reach(1, -1)) > 0;
  }
}
