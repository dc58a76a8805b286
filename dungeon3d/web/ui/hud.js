// The HUD: hearts, treasure, what is held, signs, prompts, messages, the swing and the map.

import { create, device, element, setText } from "./dom.js";
import { heldItems } from "./held.js";
import { Minimap } from "./minimap.js";

/** @import { Campaign } from "../campaign.js" */
/** @import { GameData, HudData } from "../data.js" */
/** @import { World } from "../world/world.js" */

const MOST_HELD = 8; // names on the HUD, the latest; the pause card has all

/** Keeps the elements over the 3D view in step with the game. */
export class Hud {
  /** @type {{world: World, minimaps: Minimap[], possessions: string} | undefined} */
  #current;
  #pictures;

  /** @param {GameData["pictures"]} pictures */
  constructor(pictures) {
    this.#pictures = pictures;
  }

  /** Switch between the small and the large map. */
  toggleMap() {
    element("map").classList.toggle("large");
  }

  /** Go back to the small map. */
  shrinkMap() {
    element("map").classList.remove("large");
  }

  /**
   * Refresh the HUD for a frame. A new level also resets the map and the colours.
   * @param {Campaign} campaign
   * @param {boolean} isMouseIdle whether to say how to look with the mouse
   */
  update({ world, explored, data, message, chapter, flash, swing }, isMouseIdle) {
    if (this.#current?.world !== world) {
      this.#current = { world, minimaps: [], possessions: "" };
      for (const [name, value] of Object.entries(data.hud.style)) {
        document.documentElement.style.setProperty(name, value);
      }
    }
    if (!element("hud").offsetWidth) return; // hidden by a screen, or by hud=0
    const possessions = JSON.stringify([world.health, ...world.quest.inventory.held]);
    if (possessions !== this.#current.possessions) this.#showPossessions(world, data.hud);
    this.#current.possessions = possessions;

    const [verb, refusal] = world.prompt;
    const key = { keys: "E", pad: "A", touch: "" }[device()];
    setText("use", verb && `Tap to ${verb}`);
    setText("prompt", verb ? key && `${key}  ${verb}` : refusal === message ? "" : refusal);
    setText("chapter", chapter);
    setText("sign", world.sign);
    setText("message", message);
    element("mouse-hint").hidden = !isMouseIdle;
    element("hurt-flash").style.opacity = String(flash);
    element("swing").hidden = !swing;
    element("swing").style.setProperty("--swung", String(1 - swing ** 2));
    const [{ player, state }, { minimaps }] = [world, this.#current];
    explored.update();
    minimaps[player.storey] ??= new Minimap(state, explored.storeys[player.storey], data.hud);
    minimaps[player.storey].draw(player, element("map").classList.contains("large"));
  }

  /** @type {(world: World, data: HudData) => void} the hearts, treasure, names and weapon */
  #showPossessions({ level, health, score, quest: { inventory } }, { holdables, weapons }) {
    const [{ heart, emptyHeart, slash }, most] = [this.#pictures, level.rules.health];
    const hearts = Array.from({ length: most > 1 ? most : 0 }, (_, n) =>
      create("img", { src: n < health ? heart : emptyHeart, alt: "" }),
    );
    element("hearts").replaceChildren(...hearts);
    element("hearts").setAttribute("aria-label", `Health ${health} of ${most}`);

    const { treasure, allTreasure } = score;
    setText("treasure", allTreasure ? `Treasure ${treasure} / ${allTreasure}` : "");
    const listed = holdables.filter(({ isTreasure }) => !isTreasure);
    element("held").replaceChildren(...heldItems(inventory, listed).slice(-MOST_HELD));

    const weapon = weapons.find(({ name }) => inventory.count(name));
    element("swing").setAttribute("src", weapon?.icon ?? slash);
    element("swing").classList.toggle("weapon", Boolean(weapon));
  }
}
