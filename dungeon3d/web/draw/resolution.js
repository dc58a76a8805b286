// Dynamic resolution: the canvas has the screen's pixels, or fewer while frames are slow.

const MAX_DENSITY = 2; // canvas pixels per CSS pixel; more would not be visible on a phone
const MIN_SIDE = 270; // pixels; the canvas's shorter side is not reduced below this
const SLOW_FRAME = 1 / 28; // seconds; lower the resolution above this, which spares 30 Hz screens
const FAST_FRAME = 1 / 55; // seconds; frames shorter than this may raise the resolution
const REDUCTION = 0.8; // scales each side once per reduction
const MEASUREMENT = 0.5; // seconds of frames in each measurement

/** Chooses the canvas's size from recent frame times. */
export class Resolution {
  #reductions = 0;
  /** @type {number[]} */
  #frameTimes = [];
  #fastMeasurements = 0;
  #neededToRaise = 4; // fast measurements in a row; doubles each time, to stop oscillation

  /**
   * Return the canvas's width and height in pixels, given its size in CSS pixels.
   * @type {(width: number, height: number, density: number) => number[]}
   */
  canvasSize(width, height, density) {
    const maxScale = Math.min(density, MAX_DENSITY);
    const minScale = Math.min(MIN_SIDE / Math.min(width, height), maxScale);
    while (this.#reductions && maxScale * REDUCTION ** (this.#reductions - 1) <= minScale)
      this.#reductions--;
    const scale = Math.max(maxScale * REDUCTION ** this.#reductions, minScale);
    return [width, height].map((side) => Math.max(Math.round(side * scale), 1));
  }

  /**
   * Record one frame's duration, and lower or raise the resolution by the recent median.
   * @param {number} seconds
   */
  recordFrame(seconds) {
    const frames = this.#frameTimes;
    frames.push(seconds);
    if (frames.length < 3 || frames.reduce((a, b) => a + b) < MEASUREMENT) return;
    this.#frameTimes = [];
    const median = frames.sort((a, b) => a - b)[frames.length >> 1];
    this.#fastMeasurements = median < FAST_FRAME ? this.#fastMeasurements + 1 : 0;
    if (median > SLOW_FRAME) this.#reductions += median > 2 * SLOW_FRAME ? 2 : 1;
    else if (this.#reductions && this.#fastMeasurements >= this.#neededToRaise) {
      this.#reductions--;
      this.#fastMeasurements = 0;
      this.#neededToRaise *= 2;
    }
  }
}
