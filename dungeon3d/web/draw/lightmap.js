// A chunk's baked lightmap, and the baked changes to it from write/web/light.py.

import { OPEN } from "../world/constants.js";
import { clamp } from "../world/space.js";
import { Texture } from "./texture.js";

/** @import { LightData, QuantisedLight } from "../data.js" */
/** @import { State } from "../world/state.js" */

const BLEND_LEVELS = 16; // blend levels between a change's absence and its full effect

/** A lightmap texture that changes as gates open and lamps are taken. */
export class Lightmap {
  /** @type {{squares: Int32Array, texels: Uint8ClampedArray} | undefined} */
  #blended;
  #data;
  #base;
  #blendLevels;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {LightData} data
   */
  constructor(gl, data) {
    this.#data = data;
    this.#blendLevels = data.changes.map(() => 0);
    this.#base = toRgba(data.texels);
    this.texture = new Texture(gl, data, this.#base);
  }

  /**
   * Blend in each change as far as its gates are open or its lamps gone, and upload the result.
   * @param {State} state
   */
  sync({ storeyStates }) {
    const before = this.#blendLevels;
    this.#blendLevels = this.#data.changes.map(({ storey, cells }) => {
      const { doors, things } = storeyStates[storey];
      const progress = cells.reduce(
        (sum, cell) =>
          sum + (things.byAnchor.get(cell)?.isHome === false ? OPEN : doors.openness[cell]),
        0,
      );
      return Math.round((BLEND_LEVELS * progress) / (OPEN * cells.length));
    });
    const gains = this.#blendLevels.map((level, n) => level - before[n]);
    if (!gains.some(Boolean)) return;

    // A texel holds the square root of the light, so changes are summed as squares.
    const base = this.#base;
    this.#blended ??= {
      squares: new Int32Array(base.length),
      texels: new Uint8ClampedArray(base),
    };
    const { squares, texels } = this.#blended;
    this.#data.changes.forEach((change, number) => {
      if (!gains[number]) return;
      const changed = toRgba(change.texels);
      for (let n = 0; n < changed.length; n++) {
        const at = 4 * change.places[n >> 2] + (n & 3);
        squares[at] += gains[number] * (changed[n] ** 2 - base[at] ** 2);
        texels[at] = Math.sqrt(Math.max(base[at] ** 2 + squares[at] / BLEND_LEVELS, 0));
      }
    });
    this.texture.write(new Uint8Array(texels.buffer));
  }

  /**
   * Return the lightmap UV that lights a sprite at a column and row.
   * @type {(...position: number[]) => number[]}
   */
  uvAt(...position) {
    const [first, last] = this.#data.probes;
    return position.map((at, n) => {
      const fraction = clamp((at - first[n]) / (last[n] - first[n]), 0, 1);
      return first[n + 2] + fraction * (last[n + 2] - first[n + 2]);
    });
  }
}

/** @type {(light: QuantisedLight) => Uint8Array} */
function toRgba({ steps: [brightnessStep, hueStep, occlusionStep], brightness, hues, occlusion }) {
  const [signed, texels] = [new Int8Array(hues), new Uint8ClampedArray(4 * brightness.length)];
  for (let n = 0; n < brightness.length; n++) {
    const brightest = brightness[n] * brightnessStep;
    const redder = signed[2 * n] * hueStep * brightest;
    const bluer = signed[2 * n + 1] * hueStep * brightest;
    const green = brightest - Math.max(redder, bluer, 0);
    texels[4 * n] = green + redder;
    texels[4 * n + 1] = green;
    texels[4 * n + 2] = green + bluer;
    texels[4 * n + 3] = occlusion[n] * occlusionStep;
  }
  return new Uint8Array(texels.buffer);
}
