// Gamepad input, in the browser's standard mapping: the sticks walk and look, and buttons act.

const DEAD_ZONE = 0.2; // fraction of a stick's travel within which it does nothing
const LOOK_SPEED = [180, 110]; // degrees a second at full tilt, across and up
const BUTTONS = { use: [0], map: [3, 8], start: [9], previous: [12, 14], next: [13, 15] };
const RUN_BUTTONS = [4, 6, 10];

/** @typedef {ReturnType<Gamepads["poll"]>} PadInput */

/** Reads all connected gamepads as one. It must be polled on every frame, to see each press. */
export class Gamepads {
  /** @type {Set<number>} */
  #held = new Set();

  /** Return the sticks, and which buttons went down since the last poll. `look` is in degrees a second. */
  poll() {
    const [pads, before] = [connectedPads(), this.#held];
    this.#held = new Set(
      pads.flatMap(({ buttons }) => buttons.flatMap(({ pressed }, n) => (pressed ? [n] : []))),
    );
    /** @type {(buttons: number[]) => boolean} */
    const wentDown = (buttons) => buttons.some((n) => this.#held.has(n) && !before.has(n));
    const [right, back] = tilt(pads, 0);
    // In another mapping the third axis may be a trigger, which rests at one end.
    const [across, down] = tilt(
      pads.filter(({ mapping }) => mapping === "standard"),
      2,
    );
    return {
      isUsed: [right, back, across, down].some(Boolean) || wentDown([...this.#held]),
      forward: -back,
      right,
      look: [across * LOOK_SPEED[0], -down * LOOK_SPEED[1]],
      run: RUN_BUTTONS.some((n) => this.#held.has(n)),
      use: wentDown(BUTTONS.use),
      map: wentDown(BUTTONS.map),
      start: wentDown(BUTTONS.start),
      choice: Number(wentDown(BUTTONS.next)) - Number(wentDown(BUTTONS.previous)),
    };
  }
}

/** @type {() => Gamepad[]} */
function connectedPads() {
  try {
    return [...navigator.getGamepads()].flatMap((pad) => (pad?.connected ? [pad] : []));
  } catch {
    return []; // an embedding page may forbid them
  }
}

/**
 * Return the first tilted stick's deflection, right and down, rising from 0 at the dead zone's edge.
 * @type {(pads: Gamepad[], firstAxis: number) => number[]}
 */
function tilt(pads, firstAxis) {
  for (const { axes } of pads) {
    const [x = 0, y = 0] = axes.slice(firstAxis);
    const length = Math.hypot(x, y);
    const scale = (Math.min(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length;
    if (length > DEAD_ZONE) return [x * scale, y * scale];
  }
  return [0, 0];
}
