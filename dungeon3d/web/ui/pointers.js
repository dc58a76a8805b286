// Mouse and touch input: a locked mouse or a drag looks, a stick on the left walks, a tap uses.

import { device, element } from "./dom.js";

/** @typedef {{x: number, y: number, fromX: number, fromY: number, since: number, hasMoved: boolean}} Drag */

const MOUSE_DEGREES = 0.12; // of turn per pixel that a locked mouse moves
const DRAG_DEGREES = 0.3; // of turn per CSS pixel dragged
const STICK_AREA = 0.45; // fraction of the width, from the left, in which a touch is the stick
const STICK_REACH = 48; // CSS pixels of stick travel for full walking speed
const STICK_DEAD_ZONE = 0.15; // fraction of STICK_REACH within which the stick does nothing
const STICK_RUN = 1.6; // multiple of STICK_REACH beyond which the player runs
const TAP_PIXELS = 10; // CSS pixels that a tap may move
const STICK_TAP = 400; // milliseconds; a thumb that rests longer on the stick has not tapped
const LOCK_RETRY = 1.3; // seconds; Chrome refuses the lock for 1.25 after Esc

/** Tracks the mouse and each finger on the 3D view, and draws the virtual stick. */
export class Pointers {
  /** @type {Map<number, Drag>} */
  #drags = new Map();
  /** @type {Drag | undefined} */
  #stick;
  #look = [0, 0];
  #tapped = false;
  #hasDragged = false; // since the game was last paused
  #untilRetry = Infinity; // seconds until the lock is asked for again
  #surface;

  /** @param {HTMLElement} surface */
  constructor(surface) {
    this.#surface = surface;
    surface.addEventListener("pointerdown", (event) => this.#onDown(event));
    element("use").addEventListener("pointerdown", () => (this.#tapped = true));
    addEventListener("pointermove", (event) => this.#onMove(event));
    addEventListener("pointerup", (event) => this.#onUp(event));
    addEventListener("pointercancel", (event) => this.#onUp(event));
  }

  /** Whether the view holds the pointer lock. */
  get isLocked() {
    return document.pointerLockElement === this.#surface;
  }

  /** Whether moving the mouse does nothing, and the player has not yet found out how to drag. */
  get isMouseIdle() {
    return !this.isLocked && !this.#hasDragged;
  }

  /** Ask for the pointer lock. If it is refused, `retryLock` asks once more. */
  lock() {
    this.#untilRetry = LOCK_RETRY;
    this.#requestLock();
  }

  /**
   * Count seconds of play, and repeat the request for the lock once the browser may grant it.
   * @param {number} seconds
   */
  retryLock(seconds) {
    this.#untilRetry -= seconds;
    if (this.#untilRetry > 0) return;
    this.#untilRetry = Infinity;
    if (device() === "keys") this.#requestLock();
  }

  async #requestLock() {
    try {
      if (!this.isLocked) await this.#surface.requestPointerLock();
    } catch {
      // A sandboxed frame or the browser may refuse; the player can still drag to look.
    }
  }

  /** Give up the pointer lock, and forget all drags. */
  release() {
    if (this.isLocked) document.exitPointerLock();
    this.#drags.clear();
    this.#hasDragged = false;
    this.#stick = undefined;
    this.#showStick();
  }

  /** Return the input since the last poll. `look` is in degrees, right and up. */
  poll() {
    const [x, y] = this.#tilt();
    const tilt = Math.hypot(x, y);
    const scale = tilt > STICK_DEAD_ZONE ? 1 / Math.max(tilt, 1) : 0;
    const input = { look: this.#look, use: this.#tapped, run: tilt > STICK_RUN };
    [this.#look, this.#tapped] = [[0, 0], false];
    return { ...input, forward: -y * scale, right: x * scale };
  }

  /** @param {PointerEvent} event */
  #onDown({ pointerId, pointerType, clientX: x, clientY: y, timeStamp }) {
    if (this.isLocked && pointerType === "mouse") {
      this.#tapped = true; // it cannot become a drag, so there is no need to wait for the release
      return;
    }
    const drag = { x, y, fromX: x, fromY: y, since: timeStamp, hasMoved: false };
    this.#drags.set(pointerId, drag);
    try {
      this.#surface.setPointerCapture(pointerId); // to hear of a release outside the frame
    } catch {
      // Capture is refused while the mouse is locked.
    }
    if (pointerType === "mouse") this.lock();
    else if (x < STICK_AREA * innerWidth) this.#stick ??= drag;
    this.#showStick();
  }

  /** @param {PointerEvent} event */
  #onMove({ pointerId, pointerType, buttons, clientX: x, clientY: y, movementX, movementY }) {
    if (this.isLocked) return this.#turn(movementX, movementY, MOUSE_DEGREES);
    if (pointerType === "mouse" && !buttons) this.#drags.delete(pointerId); // a missed release
    const drag = this.#drags.get(pointerId);
    if (!drag) return;
    if (drag !== this.#stick) this.#turn(x - drag.x, y - drag.y, DRAG_DEGREES);
    [drag.x, drag.y] = [x, y];
    drag.hasMoved ||= Math.hypot(x - drag.fromX, y - drag.fromY) > TAP_PIXELS;
    this.#hasDragged ||= drag.hasMoved;
    this.#showStick();
  }

  /** @param {PointerEvent} event */
  #onUp({ pointerId, type, timeStamp }) {
    const drag = this.#drags.get(pointerId);
    if (!drag) return;
    this.#drags.delete(pointerId);
    const hasRested = drag === this.#stick && timeStamp - drag.since > STICK_TAP;
    this.#tapped ||= type === "pointerup" && !drag.hasMoved && !hasRested;
    if (drag === this.#stick) this.#stick = undefined;
    this.#showStick();
  }

  /**
   * Add a movement in pixels to the pending look, at `degrees` per pixel.
   * @type {(across: number, down: number, degrees: number) => void}
   */
  #turn(across, down, degrees) {
    this.#look = [this.#look[0] + across * degrees, this.#look[1] - down * degrees];
  }

  /** Return the stick's deflection, right and down, in units of STICK_REACH. */
  #tilt() {
    const { x = 0, y = 0, fromX = 0, fromY = 0 } = this.#stick ?? {};
    return [(x - fromX) / STICK_REACH, (y - fromY) / STICK_REACH];
  }

  /** Move the stick's ring to where the thumb landed, and its knob towards the thumb. */
  #showStick() {
    const [stick, [x, y]] = [this.#stick, this.#tilt()];
    const scale = STICK_REACH / Math.max(Math.hypot(x, y) / STICK_RUN, 1);
    element("stick").style.inset = stick ? `${stick.fromY}px auto auto ${stick.fromX}px` : "";
    element("knob").style.translate = `${x * scale}px ${y * scale}px`;
  }
}
