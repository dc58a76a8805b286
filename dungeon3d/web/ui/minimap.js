// The map of what the player has seen.

import { decodeImage } from "../unpack.js";
import { GROUND_STOREY, OPEN, STOREY } from "../world/constants.js";
import { format } from "../world/messages.js";
import { ahead, clamp } from "../world/space.js";
import { canvas } from "./dom.js";

/** @import { Player } from "../world/body.js" */
/** @import { HudData, Tile } from "../data.js" */
/** @import { ExploredStorey } from "../world/explored.js" */
/** @import { Level } from "../world/level.js" */
/** @import { State } from "../world/state.js" */

const SMALL_RADIUS = 10; // squares from the player to the small map's edge
const LARGE_RADIUS = 80; // most squares from the large map's centre to its edge
const CAPTION_SIZE = 13; // CSS pixels
const CAPTION_HEIGHT = 20; // CSS pixels of the strip under the plan
// The player's arrow as polar points: degrees from its heading, and a fraction of its size.
const ARROW = [
  [0, 0.48],
  [140, 0.46],
  [180, 0.15],
  [220, 0.46],
];

/** Draws one storey's explored cells and the player's arrow on the map canvas. */
export class Minimap {
  /** @type {ImageBitmap[]} */
  #plans = [];
  /** @type {Map<number, number>} for each revealed cell, the plan that it was copied from */
  #copied = new Map();
  /** @type {number[]} the revealed cells that can come to be shown as bare floor */
  #changeable = [];
  #revealed = document.createElement("canvas");
  #revision = -1;
  #state;
  #zoom;
  #explored;
  #fringes;

  /**
   * @param {State} state
   * @param {ExploredStorey} explored
   * @param {HudData} data
   */
  constructor(state, explored, { plans, zoom }) {
    this.#state = state;
    this.#zoom = zoom;
    this.#explored = explored;
    const { level } = state;
    this.#fringes = fringesOf(level);
    Object.assign(this.#revealed, {
      width: level.width * zoom,
      height: level.height * zoom,
    });
    Promise.all(plans[level.storey].map(decodeImage)).then((decoded) => (this.#plans = decoded));
  }

  /**
   * Draw the small or the large map.
   * @param {Player} player
   * @param {boolean} isLarge
   */
  draw(player, isLarge) {
    this.#revealExplored();
    const [map, { level }] = [canvas("map"), this.#state];
    const [width, height] = [map.clientWidth, map.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (map.width !== width || map.height !== height) Object.assign(map, { width, height });
    const span = (2 * (isLarge ? LARGE_RADIUS : SMALL_RADIUS) + 1) * level.squareCells;
    const across = isLarge ? Math.min(span, level.width) : span;
    const down = isLarge ? Math.min(span, level.height) : span;
    const room = height - (level.isStacked ? CAPTION_HEIGHT * devicePixelRatio : 0);
    const scale = Math.min(width / across, room / down);
    // The large map stops scrolling at the level's edges, so that none of the panel is wasted.
    const centre = isLarge
      ? {
          col: clamp(player.col, across / 2, level.width - across / 2),
          row: clamp(player.row, down / 2, level.height - down / 2),
        }
      : player;
    const [left, top] = [width / 2 - centre.col * scale, room / 2 - centre.row * scale];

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
    if (!level.isStacked) return;
    drawCaption(map, level.storey ? format(STOREY, String(level.storey)) : GROUND_STOREY);
  }

  /** Copy newly explored or changed cells from the level's plans to the offscreen canvas. */
  #revealExplored() {
    const [state, { known }, zoom] = [this.#state, this.#explored, this.#zoom];
    const { level } = state;
    if (!this.#plans.length) return;
    if (known.size === this.#copied.size && state.revision === this.#revision) return;
    const fresh = [...known].slice(this.#copied.size);
    for (const cell of fresh) {
      if (canVanish(level.tileOf(cell)) || this.#fringes.has(cell)) this.#changeable.push(cell);
    }
    const stale = state.revision === this.#revision ? fresh : [...fresh, ...this.#changeable];
    this.#revision = state.revision;

    /** @type {number[][]} */
    const byPlan = [[], []];
    for (const cell of stale) {
      const anchor = this.#fringes.get(cell) ?? level.anchorOf(cell);
      const thing = state.things.byAnchor.get(anchor);
      const plan = Number(
        thing ? !thing.visible && !thing.hasRemains : state.doors.openness[anchor] === OPEN,
      );
      if (this.#copied.get(cell) !== plan) byPlan[plan].push(cell);
      this.#copied.set(cell, plan);
    }
    const context = context2d(this.#revealed);
    byPlan.forEach((cells, plan) => {
      for (const { first, length } of runsOf(cells, level.width)) {
        const [x, y, width] = [...level.cellOf(first), length].map((count) => count * zoom);
        context.clearRect(x, y, width, zoom);
        context.drawImage(this.#plans[plan], x, y, width, zoom, x, y, width, zoom);
      }
    });
  }
}

/** @type {(map: HTMLCanvasElement, text: string) => void} write in the bottom left corner */
function drawCaption(map, text) {
  const [context, { color, fontFamily }] = [context2d(map), getComputedStyle(map)];
  const size = CAPTION_SIZE * devicePixelRatio;
  Object.assign(context, {
    font: `${size}px ${fontFamily}`,
    fillStyle: color,
    textAlign: "center",
  });
  context.clearRect(0, map.height, map.width, -CAPTION_HEIGHT * devicePixelRatio);
  context.fillText(text, map.width / 2, map.height - size / 2);
}

/** @type {(tile: Tile) => boolean} whether only the first plan shows it */
function canVanish(tile) {
  return tile.isGate || tile.pickup || tile.health > 0 || tile.until !== null;
}

/**
 * Return the cells into which a smoothed gate or a vanishing thing's dot may reach, each with its anchor.
 * @type {(level: Level) => Map<number, number>}
 */
function fringesOf(level) {
  /** @type {(tile: Tile) => boolean} */
  const stays = (tile) => !canVanish(tile);
  const fringes = new Map();
  for (const cell of level.find((tile) => tile.isGate, [0, 0], [level.width, level.height])) {
    for (const near of level.findAround(stays, ...level.cellOf(cell), 1)) {
      fringes.set(near, level.anchorOf(cell));
    }
  }
  for (const thing of level.things.values()) {
    if (stays(thing.tile)) continue;
    const [left, top] = level.squareCorner(thing);
    const [right, bottom] = [left, top].map((at) => at + level.squareCells - 1);
    for (const near of level.find(stays, [left, top], [right, bottom]))
      fringes.set(near, thing.anchor);
  }
  return fringes;
}

/**
 * Sort cells, and join them into runs along the rows of a level that is `width` cells wide.
 * @type {(cells: number[], width: number) => {first: number, length: number}[]}
 */
function runsOf(cells, width) {
  /** @type {{first: number, length: number}[]} */
  const runs = [];
  for (const cell of cells.sort((a, b) => a - b)) {
    const last = runs.at(-1);
    if (last && cell === last.first + last.length && cell % width) last.length++;
    else runs.push({ first: cell, length: 1 });
  }
  return runs;
}

/** @type {(surface: HTMLCanvasElement) => CanvasRenderingContext2D} */
function context2d(surface) {
  return /** @type {CanvasRenderingContext2D} */ (surface.getContext("2d"));
}
