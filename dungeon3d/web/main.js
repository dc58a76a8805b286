// Unpacks the page's data and starts the game, or says why it cannot.

import { readAddress } from "./address.js";
import { App } from "./app.js";
import { Campaign } from "./campaign.js";
import { levelLoaders, loadGame, loadLibrary } from "./embedded.js";
import { SavedRun } from "./save/saved_run.js";
import { showNotice, showScreen, showTitle } from "./ui/screens.js";
import { canvas, setDevice } from "./ui/dom.js";
import { Level } from "./world/level.js";

/** @type {() => Promise<number>} */
const nextFrame = () => new Promise(requestAnimationFrame);

/**
 * Load the library and the first level, then run the game loop for ever.
 * @param {WebGL2RenderingContext} gl
 */
async function play(gl) {
  const levels = levelLoaders();
  const [library, whole, first] = await Promise.all([loadLibrary(), loadGame(), levels[0]()]);
  const { start, hasTitle, isPlain, hasHud, warning } = readAddress(
    location.hash,
    new Level(first.rules),
  );
  const game = { ...whole, levels, first, start };
  const savedRun = isPlain ? new SavedRun(game) : undefined;
  const saved = await savedRun?.load();
  const app = new App(gl, library, game, saved ?? new Campaign(game), savedRun);
  app.campaign.announce(warning, 10);
  document.body.classList.toggle("no-hud", !hasHud);
  if (hasTitle) showTitle(first.hud.story.intro, game.cover, Boolean(saved));
  else showScreen("play");
  addEventListener("hashchange", () => location.reload());

  await app.frame(0);
  Object.assign(window, { dungeon3d: { state: () => publicState(app.campaign) } });
  for (;;) await app.frame(await nextFrame());
}

/**
 * Return what `dungeon3d.state()` reports; docs/web.md describes it.
 * @param {Campaign} campaign
 */
function publicState({ levelIndex: level, world, finished }) {
  const { col, row, storey, yaw, height } = world.player;
  return {
    level,
    col,
    row,
    storey,
    yaw,
    height,
    treasure: world.score.treasure,
    keys: world.quest.inventory.keys,
    held: Object.fromEntries(world.quest.inventory.held),
    health: world.health,
    finished,
  };
}

setDevice(matchMedia("(pointer: coarse)").matches ? "touch" : "keys");
const gl = canvas("view").getContext("webgl2", { alpha: false, antialias: false });
if (!gl) {
  showNotice(
    "This game needs WebGL2",
    "This browser has none, or it is switched off. Try another browser, or turn on its graphics acceleration.",
  );
} else if (!window.DecompressionStream) {
  showNotice("This browser is too old", "The game needs one from 2023 or later.");
} else {
  play(gl).catch((error) => {
    showNotice("The game cannot go on", error.message);
    throw error;
  });
}
