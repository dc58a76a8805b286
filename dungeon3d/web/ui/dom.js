// Helpers for the page's elements.

/** @type {(id: string) => HTMLElement} */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => HTMLCanvasElement} */
export const canvas = (id) => /** @type {HTMLCanvasElement} */ (element(id));

/**
 * Set an element's text, which is never parsed as HTML. Unchanged text causes no layout.
 * @type {(id: string, text: string) => void}
 */
export function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/**
 * Return a new element with some of its properties set.
 * @type {(tag: string, properties?: Record<string, string>) => HTMLElement}
 */
export const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @typedef {"keys" | "touch" | "pad"} Device */

/** What was used last: the keyboard or mouse, a finger, or a gamepad. */
export const device = () => /** @type {Device} */ (document.body.dataset.device);

/**
 * Show the controls and hints for a device.
 * @param {Device} used
 */
export function setDevice(used) {
  if (used !== device()) document.body.dataset.device = used;
}
