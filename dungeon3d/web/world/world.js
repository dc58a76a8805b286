// One level being played, a fixed step at a time, as in world/world.py.

import { EYE_HEIGHT, HIGHEST_STEP, PUSH_REACH, STEP } from "./constants.js";
import { chase, dangerTouched, signText, thingsMet } from "./rules.js";
import { ahead, bearing } from "./space.js";
import { State } from "./state.js";
import { Walker } from "./walker.js";

/** @import { Start, Tile } from "../data.js" */
/** @import { WorldEvent } from "./events.js" */
/** @import { Level } from "./level.js" */
/** @import { Point } from "./space.js" */
/** @import { Input } from "./walker.js" */

export class World {
  finished = false;
  /** @type {Set<string>} */
  keys = new Set();
  /** @type {WorldEvent[]} since the last step began */
  events = [];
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
    const anchor = level.anchorAt(start.col, start.row);
    if (level.tileOf(anchor).isGate) this.state.doors.openAtOnce(anchor);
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

  /** @type {(tile: Tile) => boolean} whether it needs a key that the player does not hold */
  isLocked({ needs }) {
    return Boolean(needs) && !this.keys.has(needs);
  }

  /** @param {Input} controls */
  step(controls) {
    const { radius, reach } = this.level.body;
    this.events = [];
    this.score.seconds += STEP;
    this.walker.step(controls);
    if (controls.use) this.#use(reach, ["door", "secret"]);
    else if (controls.forward > 0) this.#use(PUSH_REACH * radius, ["secret"]);
    const { col, row } = this.player;
    const touched = this.level
      .find((tile) => tile.isGate, [col - radius, row - radius], [col + radius, row + radius])
      .map((cell) => this.level.anchorOf(cell));
    this.state.doors.step(STEP, touched);
    chase(this.state, this.player, STEP);
    this.#meetThings();
    const hurt = !this.finished && dangerTouched(this.state, this.player);
    if (hurt) this.#hurt(hurt);
  }

  /** @type {(reach?: number) => Point | null} a cell of the shut gate that the player could open */
  gateAhead(reach = this.level.body.reach) {
    const { state, player } = this;
    const samples = Math.max(10, Math.ceil(7 * reach)); // so that none skips a thin wall
    for (let sample = 0; sample <= samples; sample++) {
      const point = ahead(player.col, player.row, player.yaw, (reach * sample) / samples);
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
    const [anchor, tile, { doors }] = [
      this.level.anchorAt(...gate),
      this.level.tileAt(...gate),
      this.state,
    ];
    if (!kinds.includes(tile.kind)) return;
    const [col, row] = [gate[0] + 0.5, gate[1] + 0.5];
    if (this.isLocked(tile)) {
      this.events.push({ kind: "locked", tile, col, row });
      return;
    }
    const isNew = !doors.moving.has(anchor) && !doors.openness[anchor];
    if (isNew) {
      this.score.secrets += Number(tile.kind === "secret");
      const [x, y] = this.level.cellOf(anchor);
      this.events.push({ kind: "open", tile, col: x + 0.5, row: y + 0.5 });
    }
    const way = bearing(col - this.player.col, row - this.player.row);
    if (isNew || tile.kind === "door") doors.open(anchor, Math.round(way / 90) % 4);
  }

  /** Take the pickups that the player is on, and then any exit. */
  #meetThings() {
    const { state } = this;
    const met = thingsMet(state, this.player);
    const pickups = met.filter(({ tile }) => tile.pickup);
    for (const { tile, col, row, home } of pickups) {
      state.take(home);
      state.chasers = state.chasers.filter((chaser) => chaser.home !== home);
      this.events.push({ kind: "take", tile, col, row });
      if (tile.isKey) this.keys.add(tile.name);
      else this.score.treasure++;
    }
    const exits = met.filter(({ tile }) => tile.kind === "exit");
    this.#tryExits(exits.map(({ tile, col, row }) => ({ kind: "exit", tile, col, row })));
    const harmful = this.events.find(({ kind, tile }) => kind === "take" && tile.hurts);
    if (harmful && !this.finished) this.#hurt({ ...harmful, kind: "hurt" });
  }

  /** @param {WorldEvent[]} exits the level is finished at the first that is not locked */
  #tryExits(exits) {
    const unlocked = exits.find(({ tile }) => !this.isLocked(tile));
    if (!unlocked) for (const exit of exits) this.events.push({ ...exit, kind: "locked" });
    else if (this.#mayExit) {
      this.finished = true;
      this.events.push(unlocked);
    }
    this.#mayExit = !unlocked;
  }

  /** @param {WorldEvent} event */
  #hurt(event) {
    this.events.push(event);
    this.score.hurts++;
    this.walker.put(this.#home);
    this.state.sendChasersHome();
  }
}
