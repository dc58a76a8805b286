// One level being played, a fixed step at a time, as in world/world.py.

import { EYE_HEIGHT, HIGHEST_STEP, RADIUS } from "./body.js";
import { TOUCH, chase, signText, touchesDanger } from "./rules.js";
import { ahead, bearing } from "./space.js";
import { State } from "./state.js";
import { STEP, Walker } from "./walker.js";

/** @import { Start, Tile } from "../data.js" */
/** @import { Level } from "./level.js" */
/** @import { Point } from "./space.js" */
/** @import { Input } from "./walker.js" */

const ARM = 1.4; // cells

/** @type {(name: string) => string} */
export const spaced = (name) => name.replaceAll("_", " ");

export class World {
  finished = false;
  /** @type {Set<string>} */
  keys = new Set();
  /** @type {string[]} for the player; whoever shows them takes them out */
  messages = [];
  #mayExit = false; // not before the player has stood somewhere else
  #home;

  /**
   * @param {Level} level
   * @param {Start} start
   */
  constructor(level, start = level.rules.start) {
    this.level = level;
    this.state = new State(level);
    this.walker = new Walker(this.state);
    this.walker.put(start);
    this.score = { seconds: 0, treasure: 0, secrets: 0, hurts: 0, ...level.rules.totals };
    const own = level.rules.start;
    this.#home = start.col === own.col && start.row === own.row ? start : own;
    const cell = level.numberOf(start.col, start.row);
    if (level.tileOf(cell).isGate) this.state.doors.openAtOnce(cell);
  }

  get player() {
    return this.walker.player;
  }

  get cell() {
    return this.state.collisionMap.cellAt(this.player.col, this.player.row);
  }

  get sign() {
    return signText(this.state, this.player);
  }

  /** @type {(tile: Tile) => string} what a lock says while its key is not held */
  refusal({ needs }) {
    return needs && !this.keys.has(needs) ? `Locked: it needs the ${spaced(needs)}` : "";
  }

  /** @param {Input} controls */
  step(controls) {
    this.score.seconds += STEP;
    this.walker.step(controls);
    if (controls.use) this.#use(ARM, ["door", "secret"]);
    else if (controls.forward > 0) this.#use(1.15 * RADIUS, ["secret"]);
    const { col, row } = this.player;
    const rim = [-RADIUS, RADIUS];
    const touched = rim.flatMap((x) =>
      rim.map((y) => this.level.numberOf(Math.floor(col + x), Math.floor(row + y))),
    );
    this.state.doors.step(STEP, touched);
    chase(this.state, this.player, STEP);
    this.#collect();
    if (!this.finished && touchesDanger(this.state, this.player)) this.#hurt();
  }

  /** @type {(reach?: number) => Point | null} the shut door or secret that the player could open */
  gateAhead(reach = ARM) {
    const { state, player } = this;
    for (let tenths = 0; tenths <= 10; tenths++) {
      const point = ahead(player.col, player.row, player.yaw, (reach * tenths) / 10);
      const cell = state.collisionMap.cellAt(...point);
      if (!state.isSolid(...cell)) continue;
      const { floor, ceiling } = state.collisionMap.footing(...point);
      const isLevel = floor < player.height + HIGHEST_STEP && ceiling > player.height - EYE_HEIGHT;
      return state.isShut(...cell) && isLevel ? cell : null;
    }
    return null;
  }

  /** @type {(reach: number, kinds: string[]) => void} */
  #use(reach, kinds) {
    const gate = this.gateAhead(reach);
    if (!gate) return;
    const [cell, tile, { doors }] = [
      this.level.numberOf(...gate),
      this.level.tileAt(...gate),
      this.state,
    ];
    if (!kinds.includes(tile.kind) || !this.#unlocks(tile)) return;
    if (tile.kind === "secret") {
      if (doors.moving.has(cell) || doors.openness[cell]) return;
      this.score.secrets++;
      this.messages.push("You found a secret");
    }
    const way = bearing(gate[0] + 0.5 - this.player.col, gate[1] + 0.5 - this.player.row);
    doors.open(cell, Math.round(way / 90) % 4);
  }

  /** @param {Tile} tile */
  #unlocks(tile) {
    const refusal = this.refusal(tile);
    if (refusal) this.messages = [refusal];
    return !refusal;
  }

  /** A painted pickup or exit is met in its cell, and one that can move at a touch. */
  #collect() {
    const { state, level, player } = this;
    const cell = level.numberOf(...this.cell);
    const painted = { tile: level.tileOf(cell), home: cell };
    const met = [
      ...(painted.tile.chases || state.taken.has(cell) ? [] : [painted]),
      ...state.chasersNear(player.col, player.row, TOUCH),
    ];
    const pickups = met.filter(({ tile }) => tile.pickup);
    for (const { tile, home } of pickups) {
      state.take(home);
      state.chasers = state.chasers.filter((chaser) => chaser.home !== home);
      this.#pickUp(tile);
    }
    const isOnExit = met.some(({ tile }) => tile.kind === "exit" && this.#unlocks(tile));
    this.finished ||= isOnExit && this.#mayExit;
    this.#mayExit = !isOnExit;
    if (!this.finished && pickups.some(({ tile }) => tile.hurts)) this.#hurt();
  }

  /** @param {Tile} tile */
  #pickUp({ name, isKey, says }) {
    if (isKey) this.keys.add(name);
    else this.score.treasure++;
    if (says || isKey) this.messages.push(says || `You found the ${spaced(name)}`);
  }

  #hurt() {
    this.score.hurts++;
    this.walker.put(this.#home);
    this.state.sendChasersHome();
  }
}
