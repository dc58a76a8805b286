// Keyboard input. Keys go by position, so W A S D are the same four keys on every layout.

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

/**
 * Return whether a key press is meant for the browser or the desktop.
 * @type {(event: KeyboardEvent) => boolean}
 */
function isShortcut({ ctrlKey, metaKey, altKey, key }) {
  return ctrlKey || metaKey || altKey || /^(Tab|F\d+)$/.test(key);
}

/**
 * Return whether a key press shows that someone is playing: a character, an arrow, Enter or Esc.
 * Modifiers, locks, volume and media keys do not.
 * @type {(event: KeyboardEvent) => boolean}
 */
export function isPlayersKey(event) {
  const isTyped = event.key.length === 1 || /^(Key|Arrow)/.test(event.code);
  return !isShortcut(event) && (isTyped || /^(Enter|Escape)$/.test(event.key));
}

/**
 * Return whether a key is a capital `letter`'s: by what it types or, with no Latin letters, by place.
 * @type {(event: KeyboardEvent, letter: string) => boolean}
 */
export function isLetterKey({ key, code }, letter) {
  return key.toUpperCase() === letter || (code === `Key${letter}` && !/^[!-~]$/.test(key));
}

/** Tracks which of the game's keys are held, and which were pressed since the last poll. */
export class Keyboard {
  /** @type {Set<string>} */
  #held = new Set();
  /** @type {Set<string>} */
  #pressed = new Set();

  constructor() {
    addEventListener("keydown", (event) => {
      if (event.key === "Meta") this.#releaseAllButShift();
      if (isShortcut(event) || !Object.values(KEYS).flat().includes(event.code)) return;
      // Stop an embedding page from scrolling.
      if (!(event.target instanceof HTMLButtonElement)) event.preventDefault();
      this.#held.add(event.code);
      if (!event.repeat) this.#pressed.add(event.code);
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
  }

  /**
   * Return the input for a frame. A key pressed and released since the last poll counts too.
   * @returns {Input}
   */
  poll() {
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

  /** Treat keys as released, since macOS sends no keyup under Cmd except for modifiers. */
  #releaseAllButShift() {
    for (const code of this.#held) if (!KEYS.run.includes(code)) this.#held.delete(code);
  }
}
