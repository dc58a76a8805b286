// The screens shown instead of play: title, story cards, pause, end, and notices.

import { EXIT_NEEDS } from "../world/constants.js";
import { format } from "../world/messages.js";
import { create, element, setText } from "./dom.js";
import { heldItems } from "./held.js";

/** @import { Campaign, Card } from "../campaign.js" */
/** @typedef {"title" | "card" | "pause" | "end" | "notice" | "play"} Screen */

/** @returns {Screen} */
export const currentScreen = () => /** @type {Screen} */ (document.body.dataset.screen);

/**
 * Switch to a screen, with its texts and its buttons' labels. style.css shows and hides the parts.
 * @type {(screen: Screen, card?: Card, go?: string, restart?: string) => void}
 */
export function showScreen(
  screen,
  { lead = "", heading = "", story = "" } = {},
  go = "",
  restart = "",
) {
  document.body.dataset.screen = screen;
  for (const [id, text] of Object.entries({ lead, heading, story, go, restart })) setText(id, text);
  element("screens").scrollTop = 0;
  // A key that is still held would press a focused button.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

/**
 * Show a heading and a text with no button, so that the player cannot dismiss it.
 * @type {(heading: string, text: string) => void}
 */
export function showNotice(heading, text) {
  showScreen("notice", { heading });
  setText("notice", text);
}

/** @type {(intro: string, cover: string | null, canContinue: boolean) => void} */
export function showTitle(intro, cover, canContinue) {
  const buttons = canContinue ? ["Continue", "New game"] : ["Play"];
  showScreen("title", { heading: document.title, story: intro }, ...buttons);
  if (cover) element("screens").style.setProperty("--cover", `url("${cover}")`);
  element("screens").classList.toggle("covered", Boolean(cover));
}

/** @param {Campaign} campaign has its goal shown, as in scene/hud_content.py, and what is held */
export function showPause({ world: { level, quest }, data: { hud }, levelIndex }) {
  const missing = hud.exits.map((tile) => quest.inventory.missing(level.rules.tiles[tile]));
  const lock =
    missing.length && missing.every(Boolean) ? `\n${format(EXIT_NEEDS, missing[0])}` : "";
  element("all-held").replaceChildren(...heldItems(quest.inventory, hud.holdables));
  showScreen(
    "pause",
    { lead: hud.story.chapter, heading: "Paused", story: hud.aim + lock },
    "Go on",
    levelIndex ? "Restart level" : "Restart",
  );
}

/** @param {Campaign} campaign has its ending shown, and the figures that its levels have */
export function showEnd({ score, exitText, data }) {
  const { seconds, treasure, allTreasure, secrets, allSecrets, hurts, dangers } = score;
  const rows = [
    ["Time", `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`],
  ];
  if (allTreasure) rows.push(["Treasure", `${treasure} of ${allTreasure}`]);
  if (allSecrets) rows.push(["Secrets", `${secrets} of ${allSecrets}`]);
  if (dangers || hurts)
    rows.push(["Hurt", hurts ? `${hurts} time${hurts > 1 ? "s" : ""}` : "never"]);
  const cells = rows.flatMap((row) =>
    row.map((textContent, n) => create(n ? "dd" : "dt", { textContent })),
  );
  element("score").replaceChildren(...cells);
  const story = data.hud.story.ending;
  showScreen(
    "end",
    { lead: exitText, heading: story ? "The end" : "You found the way out", story },
    "Play again",
  );
}

/** @type {(pixels: number) => boolean} scroll the screen down; whether it is tall enough to scroll */
export function scrollScreen(pixels) {
  const screens = element("screens");
  screens.scrollBy(0, pixels);
  return screens.scrollHeight > screens.clientHeight;
}

/**
 * Return the focused button, or else the main one, after moving the focus by `steps` buttons.
 * @type {(steps: number) => HTMLElement}
 */
export function chooseButton(steps) {
  const buttons = ["go", "restart"].map(element).filter(({ textContent }) => textContent);
  const focused = buttons.findIndex((button) => button === document.activeElement);
  const chosen = buttons.at((Math.max(focused, 0) + steps) % buttons.length) ?? element("go");
  if (steps) chosen.focus();
  return chosen;
}
