// One level being played, a fixed step at a time, as in world/world.py.

import { EYE_HEIGHT, HIGHEST_STEP, PUSH_REACH, STEP } from "./constants.js";
import { chase, dangerTouched, signText } from "./rules.js";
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
    const rim = [-radius, radius];
    const touched = rim.flatMap((x) =>
      rim.map((y) => this.level.numberOf(Math.floor(col + x), Math.floor(row + y))),
    );
    this.state.doors.step(STEP, touched);
    chase(this.state, this.player, STEP);
    this.#meetThings();
    const hurt = !this.finished && dangerTouched(this.state, this.player);
    if (hurt) this.#hurt(hurt);
  }

  /** @type {(reach?: number) => Point | null} the shut door or secret that the player could open */
  gateAhead(reach = this.level.body.reach) {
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
    if (!kinds.includes(tile.kind)) return;
    const [col, row] = [gate[0] + 0.5, gate[1] + 0.5];
    if (this.isLocked(tile)) {
      this.events.push({ kind: "locked", tile, col, row });
      return;
    }
    const isNew = !doors.moving.has(cell) && !doors.openness[cell];
    if (isNew) {
      this.score.secrets += Number(tile.kind === "secret");
      this.events.push({ kind: "open", tile, col, row });
    }
    const way = bearing(col - this.player.col, row - this.player.row);
    if (isNew || tile.kind === "door") doors.open(cell, Math.round(way / 90) % 4);
  }

  /** Take the pickups that the player is on, and then any exit. */
  #meetThings() {
    const { state, level, player } = this;
    const [left, top] = this.cell;
    const cell = level.numberOf(left, top);
    const painted = { tile: level.tileOf(cell), col: left + 0.5, row: top + 0.5, home: cell };
    const met = [
      ...(painted.tile.chases || state.taken.has(cell) ? [] : [painted]),
      ...state.chasersNear(player.col, player.row, level.body.touch),
    ];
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
