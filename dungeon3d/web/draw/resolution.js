// The canvas's size in pixels: that of the screen, or less while frames come slowly.

const MOST_DENSITY = 2; // pixels to a CSS pixel; a phone's third shows nothing more
const LEAST_SIDE = 270; // pixels
const SLOW = 1 / 28; // seconds; a screen that is held to 30 frames a second is not slow
const QUICK = 1 / 55;
const FACTOR = 0.8; // of each side, for each level of coarseness
const WATCH = 0.5; // seconds from one verdict to the next

export class Resolution {
  #coarseness = 0;
  /** @type {number[]} */
  #frames = [];
  #quickVerdicts = 0;
  #patience = 4; // quick verdicts before it tries for more; doubles with each try

  /** @type {(width: number, height: number, density: number) => number[]} from CSS pixels */
  size(width, height, density) {
    const whole = Math.min(density, MOST_DENSITY);
    const least = Math.min(LEAST_SIDE / Math.min(width, height), whole);
    while (this.#coarseness && whole * FACTOR ** (this.#coarseness - 1) <= least)
      this.#coarseness--;
    const scale = Math.max(whole * FACTOR ** this.#coarseness, least);
    return [width, height].map((side) => Math.max(Math.round(side * scale), 1));
  }

  /** @param {number} seconds that the last frame took */
  count(seconds) {
    const frames = this.#frames;
    frames.push(seconds);
    if (frames.length < 3 || frames.reduce((a, b) => a + b) < WATCH) return;
    this.#frames = [];
    const usual = frames.sort((a, b) => a - b)[frames.length >> 1];
    this.#quickVerdicts = usual < QUICK ? this.#quickVerdicts + 1 : 0;
    if (usual > SLOW) this.#coarseness += usual > 2 * SLOW ? 2 : 1;
    else if (this.#coarseness && this.#quickVerdicts >= this.#patience) {
      this.#coarseness--;
      this.#quickVerdicts = 0;
      this.#patience *= 2;
    }
  }
}
