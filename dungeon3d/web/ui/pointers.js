// The mouse and fingers: a locked mouse or a drag looks, a thumb on the left walks, a tap uses.

import { element } from "./dom.js";

/** @typedef {{x: number, y: number, fromX: number, fromY: number, since: number, hasMoved: boolean}} Drag */

const MOUSE_DEGREES = 0.12; // for a pixel
const DRAG_DEGREES = 0.3;
const STICK_SHARE = 0.45; // of the width, from the left
const STICK_REACH = 48; // pixels to walk at full speed
const STICK_SLACK = 0.15; // of that reach do nothing,
const STICK_RUN = 1.6; // and so many of them run
const TAP_PIXELS = 10;
const TAP_MILLISECONDS = 400;

export class Pointers {
  /** @type {Map<number, Drag>} */
  #drags = new Map();
  /** @type {Drag | undefined} */
  #stick;
  #look = [0, 0];
  #tapped = false;
  #surface;

  /** @param {HTMLElement} surface */
  constructor(surface) {
    this.#surface = surface;
    surface.addEventListener("pointerdown", (event) => this.#press(event));
    surface.addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("pointermove", (event) => this.#move(event));
    addEventListener("pointerup", (event) => this.#lift(event));
    addEventListener("pointercancel", (event) => this.#lift(event));
  }

  get isLocked() {
    return document.pointerLockElement === this.#surface;
  }

  async lock() {
    try {
      if (!this.isLocked) await this.#surface.requestPointerLock();
    } catch {
      // A frame or a browser may refuse. Dragging looks round then.
    }
  }

  release() {
    if (this.isLocked) document.exitPointerLock();
    this.#drags.clear();
    this.#stick = undefined;
    this.#showStick();
  }

  /** What has been asked for since the last call. `look` is in degrees, right and up. */
  take() {
    const [x, y] = this.#tilt();
    const tilt = Math.hypot(x, y);
    const scale = tilt > STICK_SLACK ? 1 / Math.max(tilt, 1) : 0;
    const asked = { look: this.#look, use: this.#tapped, run: tilt > STICK_RUN };
    [this.#look, this.#tapped] = [[0, 0], false];
    return { ...asked, forward: -y * scale, right: x * scale };
  }

  /** @param {PointerEvent} event */
  #press({ pointerId, pointerType, clientX: x, clientY: y, timeStamp }) {
    const drag = { x, y, fromX: x, fromY: y, since: timeStamp, hasMoved: false };
    this.#drags.set(pointerId, drag);
    if (pointerType === "mouse") this.lock();
    else if (x < STICK_SHARE * innerWidth) this.#stick ??= drag;
    this.#showStick();
  }

  /** @param {PointerEvent} event */
  #move({ pointerId, clientX: x, clientY: y, movementX, movementY }) {
    if (this.isLocked) return this.#turn(movementX, movementY, MOUSE_DEGREES);
    const drag = this.#drags.get(pointerId);
    if (!drag) return;
    if (drag !== this.#stick) this.#turn(x - drag.x, y - drag.y, DRAG_DEGREES);
    [drag.x, drag.y] = [x, y];
    drag.hasMoved ||= Math.hypot(x - drag.fromX, y - drag.fromY) > TAP_PIXELS;
    this.#showStick();
  }

  /** @param {PointerEvent} event */
  #lift({ pointerId, type, timeStamp }) {
    const drag = this.#drags.get(pointerId);
    if (!drag) return;
    this.#drags.delete(pointerId);
    this.#tapped ||=
      type === "pointerup" && !drag.hasMoved && timeStamp - drag.since < TAP_MILLISECONDS;
    if (drag === this.#stick) this.#stick = undefined;
    this.#showStick();
  }

  /** @type {(across: number, down: number, degrees: number) => void} */
  #turn(across, down, degrees) {
    this.#look = [this.#look[0] + across * degrees, this.#look[1] - down * degrees];
  }

  #tilt() {
    const { x = 0, y = 0, fromX = 0, fromY = 0 } = this.#stick ?? {};
    return [(x - fromX) / STICK_REACH, (y - fromY) / STICK_REACH];
  }

  #showStick() {
    const [stick, [x, y]] = [this.#stick, this.#tilt()];
    const scale = STICK_REACH / Math.max(Math.hypot(x, y) / STICK_RUN, 1);
    element("stick").style.inset = stick ? `${stick.fromY}px auto auto ${stick.fromX}px` : "";
    element("knob").style.translate = `${x * scale}px ${y * scale}px`;
  }
}
