// The lists of what the player holds, on the HUD and on the pause card.

import { create } from "./dom.js";

/** @import { HudData } from "../data.js" */
/** @import { Inventory } from "../world/inventory.js" */

/**
 * Return a list item for each name that is held, with its icon, its label and any count over one.
 * @type {(inventory: Inventory, holdables: HudData["holdables"]) => HTMLElement[]}
 */
export function heldItems({ held }, holdables) {
  return [...held].flatMap(([name, times]) => {
    const holdable = holdables.find((each) => each.name === name);
    if (!holdable) return [];
    const [item, { icon, label }] = [create("li"), holdable];
    if (icon) item.append(create("img", { src: icon, alt: label }));
    item.append(create("span", { textContent: label, dir: "auto" }));
    if (times > 1) item.append(create("b", { textContent: `×${times}` }));
    return [item];
  });
}
