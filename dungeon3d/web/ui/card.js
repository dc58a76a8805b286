// The screens between play: the title, a pause, the end, and what has gone wrong.

import { element, say } from "./dom.js";

/** @import { Campaign } from "../campaign.js" */
/** @typedef {"title" | "pause" | "end" | "trouble" | "play"} Screen the style shows its parts */

/** @returns {Screen} */
export const currentScreen = () => /** @type {Screen} */ (document.body.dataset.screen);

/** @type {(screen: Screen, heading?: string, button?: string) => void} */
export function showScreen(screen, heading = "", button = "") {
  document.body.dataset.screen = screen;
  say("heading", heading);
  say("go", button);
}

/** @type {(heading: string, text: string) => void} */
export function showTrouble(heading, text) {
  showScreen("trouble", heading);
  say("trouble", text);
}

/** @param {Campaign["score"]} score */
export function showEnd({ seconds, treasure, allTreasure, secrets, allSecrets, hurts, dangers }) {
  const rows = [
    ["Time", `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`],
    ["Treasure", `${treasure} of ${allTreasure}`],
    ["Secrets", `${secrets} of ${allSecrets}`],
  ];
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
