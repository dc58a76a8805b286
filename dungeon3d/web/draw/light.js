// A chunk's light, with the changes that light.py worked out mixed in as they happen.

import { OPEN } from "../world/constants.js";
import { clamp } from "../world/space.js";
import { Texture } from "./texture.js";

/** @import { LightData } from "../data.js" */
/** @import { State } from "../world/state.js" */

const STEPS = 16; // in which a change comes about

export class Light {
  /** @type {{squares: Int32Array, texels: Uint8ClampedArray} | undefined} */
  #mix;
  #data;
  #steps;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {LightData} data
   */
  constructor(gl, data) {
    this.#data = data;
    this.#steps = data.changes.map(() => 0);
    this.texture = new Texture(gl, data, data.texels);
  }

  /** @param {State} state */
  follow({ doors, taken }) {
    const before = this.#steps;
    this.#steps = this.#data.changes.map(({ cells }) => {
      const done = cells.reduce(
        (sum, cell) => sum + (taken.has(cell) ? OPEN : doors.openness[cell]),
        0,
      );
      return Math.round((STEPS * done) / (OPEN * cells.length));
    });
    const gains = this.#steps.map((steps, n) => steps - before[n]);
    if (!gains.some(Boolean)) return;

    // A texel holds the root of the light, so it is squares that add up.
    const painted = this.#data.texels;
    this.#mix ??= {
      squares: new Int32Array(painted.length),
      texels: new Uint8ClampedArray(painted),
    };
    const { squares, texels } = this.#mix;
    this.#data.changes.forEach((change, number) => {
      for (let n = 0; gains[number] && n < change.texels.length; n++) {
        const at = 4 * change.places[n >> 2] + (n & 3);
        squares[at] += gains[number] * (change.texels[n] ** 2 - painted[at] ** 2);
        texels[at] = Math.sqrt(Math.max(painted[at] ** 2 + squares[at] / STEPS, 0));
      }
    });
    this.texture.write(new Uint8Array(texels.buffer));
  }

  /** @type {(...place: number[]) => number[]} where a sprite at a column and row finds its light */
  uvAt(...place) {
    const [first, last] = this.#data.probes;
    return place.map((at, n) => {
      const share = clamp((at - first[n]) / (last[n] - first[n]), 0, 1);
      return first[n + 2] + share * (last[n + 2] - first[n + 2]);
    });
  }
}
