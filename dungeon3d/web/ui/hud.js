// The HUD: treasure, keys, signs, prompts, messages and the map.

import { element, isTouch, setText } from "./dom.js";
import { Minimap } from "./minimap.js";

/** @import { Campaign } from "../campaign.js" */
/** @import { World } from "../world/world.js" */

/** Keeps the elements over the 3D view in step with the game. */
export class Hud {
  /** @type {{world: World, minimap: Minimap} | undefined} */
  #current;

  /** Switch between the small and the large map. */
  toggleMap() {
    element("map").classList.toggle("large");
  }

  /** Go back to the small map. */
  shrinkMap() {
    element("map").classList.remove("large");
  }

  /**
   * Refresh the HUD for a frame. A new level also resets the map, the keys and the colours.
   * @param {Campaign} campaign
   * @param {boolean} isMouseIdle whether to say how to look with the mouse
   */
  update({ world, data, message, stun }, isMouseIdle) {
    if (this.#current?.world !== world) {
      this.#current = { world, minimap: new Minimap(world, data.hud) };
      element("keys").replaceChildren();
      for (const [name, value] of Object.entries(data.hud.style)) {
        document.documentElement.style.setProperty(name, value);
      }
    }
    if (!element("hud").offsetWidth) return; // hidden by a screen, or by hud=0
    const { treasure, allTreasure } = world.score;
    const isMapLarge = element("map").classList.contains("large");
    const prompt = doorPrompt(world, isMapLarge);
    setText("treasure", allTreasure ? `Treasure ${treasure} / ${allTreasure}` : "");
    setText("sign", world.sign);
    setText("prompt", prompt === message ? "" : prompt);
    setText("message", message);
    element("mouse-hint").hidden = !isMouseIdle;
    element("hurt-flash").style.opacity = String(stun);
    for (const name of world.quest.inventory.keys.slice(element("keys").childElementCount)) {
      element("keys").append(keyIcon(name, data.hud.keys[name]));
    }
    this.#current.minimap.draw(isMapLarge);
  }
}

/**
 * Return the prompt for the door ahead, or "". Secrets get none, so that they stay hidden.
 * @type {(world: World, isMapLarge: boolean) => string}
 */
function doorPrompt(world, isMapLarge) {
  const [verb, refusal] = world.prompt;
  if (!verb) return refusal;
  if (!isTouch()) return `E  ${verb}`;
  return isMapLarge ? "" : `Tap to ${verb}`; // a tap would only shut the map
}

/**
 * Create the image element for a key that the player holds.
 * @type {(name: string, png: Uint8Array<ArrayBuffer>) => HTMLImageElement}
 */
function keyIcon(name, png) {
  const src = URL.createObjectURL(new Blob([png], { type: "image/png" }));
  return Object.assign(new Image(), {
    src,
    alt: name.replaceAll("_", " "),
    onload: () => URL.revokeObjectURL(src),
  });
}
