// Keys by their position, so that W A S D is the same four keys on every layout.

/** @import { Input } from "../world/walker.js" */

const KEYS = {
  forward: ["KeyW", "ArrowUp"],
  back: ["KeyS", "ArrowDown"],
  left: ["KeyA"],
  right: ["KeyD"],
  turnLeft: ["ArrowLeft"],
  turnRight: ["ArrowRight"],
  run: ["ShiftLeft", "ShiftRight"],
  use: ["KeyE", "Space"],
};

/** @type {(event: KeyboardEvent) => boolean} whether it is meant for the browser or the desktop */
export function isShortcut({ ctrlKey, metaKey, altKey, key }) {
  return ctrlKey || metaKey || altKey || /^(Tab|F\d+)$/.test(key);
}

export class Keyboard {
  /** @type {Set<string>} */
  #held = new Set();
  /** @type {Set<string>} */
  #pressed = new Set();

  constructor() {
    addEventListener("keydown", (event) => {
      if (isShortcut(event) || !Object.values(KEYS).flat().includes(event.code)) return;
      if (!(event.target instanceof HTMLButtonElement)) event.preventDefault(); // or a page round it scrolls
      this.#held.add(event.code);
      if (!event.repeat) this.#pressed.add(event.code);
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
  }

  /** @returns {Input} since the last call; a tap that began and ended in between counts too */
  take() {
    const pressed = this.#pressed;
    this.#pressed = new Set();
    /** @type {(codes: string[]) => number} */
    const down = (codes) => Number(codes.some((code) => this.#held.has(code) || pressed.has(code)));
    return {
      forward: down(KEYS.forward) - down(KEYS.back),
      right: down(KEYS.right) - down(KEYS.left),
      turn: down(KEYS.turnRight) - down(KEYS.turnLeft),
      run: down(KEYS.run) > 0,
      use: KEYS.use.some((code) => pressed.has(code)),
    };
  }
}
