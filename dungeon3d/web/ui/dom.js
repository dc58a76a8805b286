// The page's elements. Text only ever goes in as text.

/** @type {(id: string) => HTMLElement} */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => HTMLCanvasElement} */
export const canvas = (id) => /** @type {HTMLCanvasElement} */ (element(id));

/** @type {(id: string, text: string) => void} */
export function say(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** Whether a finger, rather than a mouse or keyboard, was used last. */
export const isTouch = () => document.body.classList.contains("touch");

/** @type {(isUsed: boolean) => void} */
export function setTouch(isUsed) {
  document.body.classList.toggle("touch", isUsed);
}
