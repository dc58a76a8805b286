// What is written over the picture during play.

import { ahead } from "../world/space.js";
import { element, isTouch, say } from "./dom.js";
import { Minimap } from "./minimap.js";

/** @import { Campaign } from "../campaign.js" */
/** @import { World } from "../world/world.js" */

export class Hud {
  /** @type {{world: World, minimap: Minimap} | undefined} */
  #shown;

  toggleMap() {
    element("map").classList.toggle("large");
  }

  /** @param {Campaign} campaign */
  show({ world, data, message, stun }) {
    if (this.#shown?.world !== world) {
      this.#shown = { world, minimap: new Minimap(world, data.hud) };
      element("keys").replaceChildren();
      for (const [name, value] of Object.entries(data.hud.style)) {
        document.documentElement.style.setProperty(name, value);
      }
    }
    if (!element("hud").offsetWidth) return; // a screen covers it, or the address has hidden it
    const { treasure, allTreasure } = world.score;
    const prompt = promptOf(world);
    say("treasure", allTreasure ? `Treasure ${treasure} / ${allTreasure}` : "");
    say("sign", world.sign);
    say("prompt", prompt === message ? "" : prompt);
    say("news", message);
    element("veil").style.opacity = String(stun);
    for (const name of [...world.keys].slice(element("keys").childElementCount)) {
      element("keys").append(badge(name, data.hud.keys[name]));
    }
    this.#shown.minimap.draw(element("map").classList.contains("large"));
  }
}

/** @type {(world: World) => string} for the door ahead; a secret gives no sign of itself */
function promptOf(world) {
  const gate = world.gateAhead();
  if (!gate || world.state.doors.moving.has(world.level.numberOf(...gate))) return "";
  const { col, row, yaw } = world.player;
  const [x, y] = ahead(0, 0, yaw, 1);
  const isBehind = x * (gate[0] + 0.5 - col) + y * (gate[1] + 0.5 - row) < 0; // in the doorway
  const tile = world.level.tileAt(...gate);
  if (isBehind || tile.kind !== "door") return "";
  if (world.isLocked(tile)) return tile.messages.locked;
  return isTouch() ? "Tap to open" : "E  open";
}

/** @type {(name: string, picture: Uint8Array<ArrayBuffer>) => HTMLImageElement} */
function badge(name, picture) {
  const src = URL.createObjectURL(new Blob([picture], { type: "image/png" }));
  return Object.assign(new Image(), {
    src,
    alt: name.replaceAll("_", " "),
    onload: () => URL.revokeObjectURL(src),
  });
}
