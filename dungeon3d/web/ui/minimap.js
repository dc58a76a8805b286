// The map of what the player has seen.

import { decodeImage } from "../unpack.js";
import { OPEN } from "../world/constants.js";
import { Explored } from "../world/explored.js";
import { ahead } from "../world/space.js";
import { canvas } from "./dom.js";

/** @import { HudData } from "../data.js" */
/** @import { World } from "../world/world.js" */

const SMALL_RADIUS = 10; // cells from the player to the small map's edge
const LARGE_RADIUS = 80; // most cells from the large map's centre to its edge
// The player's arrow as polar points: degrees from its heading, and a fraction of its size.
const ARROW = [
  [0, 0.48],
  [140, 0.46],
  [180, 0.15],
  [220, 0.46],
];

/** Draws one level's explored cells and the player's arrow on the map canvas. */
export class Minimap {
  /** @type {ImageBitmap[]} */
  #plans = [];
  /** @type {Map<number, number>} for each revealed cell, the plan that it was copied from */
  #copied = new Map();
  #revealed = document.createElement("canvas");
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
    Object.assign(this.#revealed, {
      width: world.level.width * zoom,
      height: world.level.height * zoom,
    });
    Promise.all(plans.map(decodeImage)).then((decoded) => (this.#plans = decoded));
  }

  /**
   * Update the explored cells, and draw the small or the large map.
   * @param {boolean} isLarge
   */
  draw(isLarge) {
    this.#explored.update();
    this.#revealExplored();
    const [map, { level, player }] = [canvas("map"), this.#world];
    const [width, height] = [map.clientWidth, map.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (map.width !== width || map.height !== height) Object.assign(map, { width, height });
    const span = 2 * (isLarge ? LARGE_RADIUS : SMALL_RADIUS) + 1;
    const across = isLarge ? Math.min(span, level.width) : span;
    const down = isLarge ? Math.min(span, level.height) : span;
    const scale = Math.min(width / across, height / down);
    // The large map stops scrolling at the level's edges, so that none of the panel is wasted.
    const centre = isLarge
      ? {
          col: Math.min(Math.max(player.col, across / 2), level.width - across / 2),
          row: Math.min(Math.max(player.row, down / 2), level.height - down / 2),
        }
      : player;
    const [left, top] = [width / 2 - centre.col * scale, height / 2 - centre.row * scale];

    const context = context2d(map);
    context.clearRect(0, 0, width, height);
    context.imageSmoothingEnabled = scale < this.#zoom;
    context.drawImage(this.#revealed, left, top, level.width * scale, level.height * scale);
    const size = (isLarge ? 22 : 16) * devicePixelRatio;
    context.beginPath();
    for (const [turn, radius] of ARROW) {
      context.lineTo(
        ...ahead(
          left + player.col * scale,
          top + player.row * scale,
          player.yaw + turn,
          radius * size,
        ),
      );
    }
    context.closePath();
    Object.assign(context, { fillStyle: "#FF3B30", strokeStyle: "white", lineWidth: size / 14 });
    context.fill();
    context.stroke();
  }

  /** Copy newly explored or changed cells from the level's plans to the offscreen canvas. */
  #revealExplored() {
    const [{ level, state }, { known }, zoom] = [this.#world, this.#explored, this.#zoom];
    const version = String([known.size, state.revision]);
    if (!this.#plans.length || version === this.#version) return;
    this.#version = version;
    const context = context2d(this.#revealed);
    for (const cell of known) {
      const plan = Number(state.doors.openness[cell] === OPEN || state.taken.has(cell));
      if (this.#copied.get(cell) === plan) continue;
      this.#copied.set(cell, plan);
      const [x, y] = level.cellOf(cell).map((index) => index * zoom);
      context.clearRect(x, y, zoom, zoom);
      context.drawImage(this.#plans[plan], x, y, zoom, zoom, x, y, zoom, zoom);
    }
  }
}

/** @type {(surface: HTMLCanvasElement) => CanvasRenderingContext2D} */
function context2d(surface) {
  return /** @type {CanvasRenderingContext2D} */ (surface.getContext("2d"));
}
