// The screens shown instead of play: title, pause, end, and notices of loading or errors.

import { element, setText } from "./dom.js";

/** @import { Campaign } from "../campaign.js" */
/** @typedef {"title" | "pause" | "end" | "notice" | "play"} Screen */

/** @returns {Screen} */
export const currentScreen = () => /** @type {Screen} */ (document.body.dataset.screen);

/**
 * Switch to a screen, with its heading and its button's label. style.css shows and hides the parts.
 * @type {(screen: Screen, heading?: string, button?: string) => void}
 */
export function showScreen(screen, heading = "", button = "") {
  document.body.dataset.screen = screen;
  setText("heading", heading);
  setText("go", button);
}

/**
 * Show a heading and a text with no button, so that the player cannot dismiss it.
 * @type {(heading: string, text: string) => void}
 */
export function showNotice(heading, text) {
  showScreen("notice", heading);
  setText("notice", text);
}

/**
 * Show the end screen with the final score, leaving out what the levels do not have.
 * @param {Campaign["score"]} score
 */
export function showEnd({ seconds, treasure, allTreasure, secrets, allSecrets, hurts, dangers }) {
  const rows = [
    ["Time", `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`],
  ];
  if (allTreasure) rows.push(["Treasure", `${treasure} of ${allTreasure}`]);
  if (allSecrets) rows.push(["Secrets", `${secrets} of ${allSecrets}`]);
  if (dangers || hurts)
    rows.push(["Hurt", hurts ? `${hurts} time${hurts > 1 ? "s" : ""}` : "never"]);
  const cells = rows.flatMap((row) =>
    row.map((textContent, n) =>
      Object.assign(document.createElement(n ? "dd" : "dt"), { textContent }),
    ),
  );
  element("score").replaceChildren(...cells);
  showScreen("end", "You found the way out", "Play again");
}
