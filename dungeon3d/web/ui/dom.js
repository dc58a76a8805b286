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

/** Whether a finger, rather than a mouse or keyboard, was used last. */
export const isTouch = () => document.body.classList.contains("touch");

/**
 * Switch between the touch controls and those for keyboard and mouse.
 * @type {(isUsed: boolean) => void}
 */
export function setTouch(isUsed) {
  document.body.classList.toggle("touch", isUsed);
}
