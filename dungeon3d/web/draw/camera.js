// The first-person camera, as in visibility/camera.py.

import { radians } from "../world/space.js";

/** @import { Scene } from "../data.js" */
/** @import { Player } from "../world/body.js" */
/** @import { Level } from "../world/level.js" */

/** A perspective camera at the player's eye. Positions are in world units. */
export class Camera {
  /**
   * @param {Level} level
   * @param {Scene["lens"]} lens
   * @param {Player} player
   * @param {number[]} size width and height in pixels
   */
  constructor(level, { fov, near, far }, player, size) {
    const [x, z] = level.toWorld(player.col, player.row);
    const [sinYaw, cosYaw] = [Math.sin(radians(player.yaw)), Math.cos(radians(player.yaw))];
    const [sin, cos] = [Math.sin(radians(player.pitch)), Math.cos(radians(player.pitch))];
    const up = [-sinYaw * sin, cos, cosYaw * sin];
    const back = [-sinYaw * cos, -sin, cosYaw * cos];
    this.position = [x, player.height, z];
    this.right = [cosYaw, 0, sinYaw];
    /** The focal length in pixels. */
    this.focal = Math.min(...size) / 2 / Math.tan(radians(fov) / 2);
    const [scaleX, scaleY] = size.map((pixels) => (2 * this.focal) / pixels);
    const ahead = cos - Math.abs(sin) / scaleY;
    /** Half the field of view as projected onto the floor, in radians. */
    this.halfFov = ahead > 0 ? Math.atan2(1 / scaleX, ahead) : Math.PI;
    const depth = (far + near) / (near - far);
    /** The view-projection matrix, column-major, for positions relative to the eye. */
    this.matrix = [
      ...[0, 1, 2].flatMap((n) => [
        scaleX * this.right[n],
        scaleY * up[n],
        depth * back[n],
        -back[n],
      ]),
      ...[0, 0, (2 * far * near) / (near - far), 0],
    ];
  }

  /**
   * Return the distance to the nearest point of an axis-aligned box.
   * @type {(low: number[], high: number[]) => number}
   */
  distanceTo(low, high) {
    return Math.hypot(...this.position.map((at, n) => Math.max(low[n] - at, 0, at - high[n])));
  }

  /**
   * Frustum culling: return false if an axis-aligned box lies wholly outside a side plane.
   * @type {(low: number[], high: number[]) => boolean}
   */
  maySee(low, high) {
    const { matrix, position } = this;
    /** @type {(axis: number, sign: number) => number} above 0 if the box is inside a side plane */
    const reach = (axis, sign) =>
      position.reduce((sum, at, n) => {
        const inwards = matrix[4 * n + 3] + sign * matrix[4 * n + axis];
        return sum + inwards * ((inwards > 0 ? high : low)[n] - at);
      }, 0);
    return Math.min(reach(0, 1), reach(0, -1), reach(1, 1), reach(1, -1)) > 0;
  }
}
