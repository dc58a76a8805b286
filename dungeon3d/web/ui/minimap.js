// The map of what the player has seen.

import { decodePicture } from "../unpack.js";
import { OPEN } from "../world/constants.js";
import { Explored } from "../world/explored.js";
import { ahead } from "../world/space.js";
import { canvas } from "./dom.js";

/** @import { HudData } from "../data.js" */
/** @import { World } from "../world/world.js" */

const NEAR = 10; // cells each way on the small map
const FAR = 80; // and on the large one, if the level does not fit
const ARROW = [
  [0, 0.48],
  [140, 0.46],
  [180, 0.15],
  [220, 0.46],
]; // degrees from its tip, and shares of its size

export class Minimap {
  /** @type {ImageBitmap[]} */
  #plans = [];
  /** @type {Map<number, number>} the plan from which each cell of the sheet was copied */
  #copied = new Map();
  #sheet = document.createElement("canvas");
  #version = "";
  #world;
  #zoom;
  #explored;

  /**
   * @param {World} world
   * @param {HudData} data
   */
  constructor(world, { plans, zoom }) {
    this.#world = world;
    this.#zoom = zoom;
    this.#explored = new Explored(world);
    Object.assign(this.#sheet, {
      width: world.level.width * zoom,
      height: world.level.height * zoom,
    });
    Promise.all(plans.map(decodePicture)).then((decoded) => (this.#plans = decoded));
  }

  /** @param {boolean} isLarge */
  draw(isLarge) {
    this.#explored.update();
    this.#copyKnown();
    const [map, { level, player }] = [canvas("map"), this.#world];
    const [width, height] = [map.clientWidth, map.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (map.width !== width || map.height !== height) Object.assign(map, { width, height });
    const span = 2 * (isLarge ? FAR : NEAR) + 1;
    const across = isLarge ? Math.min(span, level.width) : span;
    const down = isLarge ? Math.min(span, level.height) : span;
    const scale = Math.min(width / across, height / down);
    // The large one stops at the level's edges, so that none of the panel is wasted.
    const middle = isLarge
      ? {
          col: Math.min(Math.max(player.col, across / 2), level.width - across / 2),
          row: Math.min(Math.max(player.row, down / 2), level.height - down / 2),
        }
      : player;
    const [left, top] = [width / 2 - middle.col * scale, height / 2 - middle.row * scale];

    const pen = penOf(map);
    pen.clearRect(0, 0, width, height);
    pen.imageSmoothingEnabled = scale < this.#zoom;
    pen.drawImage(this.#sheet, left, top, level.width * scale, level.height * scale);
    const size = (isLarge ? 22 : 16) * devicePixelRatio;
    pen.beginPath();
    for (const [turn, reach] of ARROW) {
      pen.lineTo(
        ...ahead(
          left + player.col * scale,
          top + player.row * scale,
          player.yaw + turn,
          reach * size,
        ),
      );
    }
    pen.closePath();
    Object.assign(pen, { fillStyle: "#FF3B30", strokeStyle: "white", lineWidth: size / 14 });
    pen.fill();
    pen.stroke();
  }

  #copyKnown() {
    const [{ level, state }, { known }, zoom] = [this.#world, this.#explored, this.#zoom];
    const version = String([known.size, state.revision]);
    if (!this.#plans.length || version === this.#version) return;
    this.#version = version;
    const pen = penOf(this.#sheet);
    for (const cell of known) {
      const plan = Number(state.doors.openness[cell] === OPEN || state.taken.has(cell));
      if (this.#copied.get(cell) === plan) continue;
      this.#copied.set(cell, plan);
      const [x, y] = level.cellOf(cell).map((whole) => whole * zoom);
      pen.clearRect(x, y, zoom, zoom);
      pen.drawImage(this.#plans[plan], x, y, zoom, zoom, x, y, zoom, zoom);
    }
  }
}

/** @type {(sheet: HTMLCanvasElement) => CanvasRenderingContext2D} */
function penOf(sheet) {
  return /** @type {CanvasRenderingContext2D} */ (sheet.getContext("2d"));
}
