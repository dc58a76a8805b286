// Unpacks the page's data and starts the game, or says why it cannot.

import { readAddress } from "./address.js";
import { App } from "./app.js";
import { Campaign } from "./campaign.js";
import { showScreen, showTrouble } from "./ui/card.js";
import { canvas, setTouch } from "./ui/dom.js";
import { decodePicture, unpack } from "./unpack.js";
import { Level } from "./world/level.js";

/** @import { LevelData, LibraryData } from "./data.js" */

/** @type {(role: string) => (() => Promise<any>)[]} */
function stored(role) {
  return [...document.querySelectorAll(`script.${role}`)].map((it) => () => unpack(it.textContent));
}

/** @type {() => Promise<number>} */
const nextFrame = () => new Promise(requestAnimationFrame);

/** @param {WebGL2RenderingContext} gl */
async function play(gl) {
  const levels = stored("level");
  /** @type {[LibraryData, LevelData]} */
  const [library, first] = await Promise.all([stored("library")[0](), levels[0]()]);
  const texels = await Promise.all(
    library.pictures.map((it) => (it.isJpeg ? decodePicture(it.bytes) : it.bytes)),
  );
  const { start, hasTitle, hasHud, complaint } = readAddress(location.hash, new Level(first.rules));
  const app = new App(gl, { ...library, texels }, () => new Campaign(levels, first, start));
  app.campaign.announce(complaint, 10);
  document.body.classList.toggle("bare", !hasHud);
  showScreen(hasTitle ? "title" : "play", document.title, "Play");
  addEventListener("hashchange", () => location.reload());

  await app.frame(0);
  Object.assign(window, { dungeon3d: { state: () => publicState(app.campaign) } });
  for (;;) await app.frame(await nextFrame());
}

/** @param {Campaign} campaign */
function publicState({ number: level, world, finished }) {
  const { col, row, yaw, height } = world.player;
  return {
    level,
    col,
    row,
    yaw,
    height,
    treasure: world.score.treasure,
    keys: [...world.keys],
    finished,
  };
}

setTouch(matchMedia("(pointer: coarse)").matches);
const gl = canvas("view").getContext("webgl2", { alpha: false, antialias: false });
if (!gl) {
  showTrouble(
    "This game needs WebGL2",
    "This browser has none, or it is switched off. Try another browser, or turn on its graphics acceleration.",
  );
} else if (!window.DecompressionStream) {
  showTrouble("This browser is too old", "The game needs one from 2023 or later.");
} else {
  play(gl).catch((error) => {
    showTrouble("The game cannot go on", error.message);
    throw error;
  });
}
