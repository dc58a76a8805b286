// Finds the data that write/web/document.py puts in the page, and unpacks each part when asked.

import { decodeImage, unpack } from "./unpack.js";

/** @import { GameData, LevelData, PictureData } from "./data.js" */
/** @import { Library } from "./draw/renderer.js" */

/** @type {() => Promise<GameData>} */
export const loadGame = () => loaders("game")[0]();

/** @type {() => Promise<Library>} */
export async function loadLibrary() {
  const pictures = loaders("picture").map((load) => async () => {
    /** @type {PictureData} */
    const picture = await load();
    return {
      ...picture,
      texels: picture.isJpeg ? await decodeImage(picture.bytes) : picture.bytes,
    };
  });
  return { ...(await loaders("library")[0]()), pictures };
}

/**
 * Return a function for each level, which unpacks all of it but the content of its chunks.
 * @type {() => (() => Promise<LevelData>)[]}
 */
export function levelLoaders() {
  return loaders("level").map((load, number) => async () => {
    /** @type {LevelData} */
    const level = await load();
    loaders(`chunk-${number}`).forEach((each, n) => (level.scene.chunks[n].unpack = each));
    return level;
  });
}

/**
 * Return a function for each `<script>` of this class, which unpacks its data.
 * @type {(role: string) => (() => Promise<any>)[]}
 */
function loaders(role) {
  return [...document.querySelectorAll(`script.${role}`)].map((it) => () => unpack(it.textContent));
}
