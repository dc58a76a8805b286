// One level being played, a fixed step at a time, as in world/world.py.

import {
  BACK_TO_CHECKPOINT,
  BACK_TO_START,
  CHECKPOINT,
  IMMUNE_STEPS,
  PUSH_REACH,
  STEP,
  STRIKE_STEPS,
  TO_OPEN,
  TO_STRIKE,
  TO_USE,
} from "./constants.js";
import { NO_PATCH } from "./level.js";
import { Quest } from "./quest.js";
import { gateAhead, nearestTarget } from "./reach.js";
import { chase, dangerTouched, recover, sendChasersHome, signText, thingsMet } from "./rules.js";
import { ahead, bearing, wrapped } from "./space.js";
import { State } from "./state.js";
import { Walker } from "./walker.js";

/** @import { Start } from "../data.js" */
/** @import { Cause } from "./events.js" */
/** @import { Level } from "./level.js" */
/** @import { GateTarget } from "./reach.js" */
/** @import { Place } from "./space.js" */
/** @import { Thing } from "./things.js" */
/** @import { Input } from "./walker.js" */

/** Applies the rules to a player and a level's state, and reports what happens as events. */
export class World {
  finished = false;
  wasSentBack = false; // by a hurt in the last step
  seconds = 0;
  hurts = 0;
  /** @type {Place & {yaw: number, owner: number} | null} `owner` is a cell of its patch or thing */
  checkpoint = null;
  immuneSteps = 0; // until a sprite can hurt
  arrival = NO_PATCH; // the patch that the player was put on, which is idle until they leave it
  #restSteps = 0; // until the next blow
  #mayExit = false; // not before the player has stood somewhere else
  #ownStart;

  /**
   * @param {Level} level
   * @param {Start} start
   */
  constructor(level, start = level.rules.start) {
    const { rules } = level;
    this.level = level;
    this.state = new State(level);
    this.walker = new Walker(this.state);
    this.walker.put(poseOf(start));
    this.walker.look(start.yaw, 0);
    this.quest = new Quest(this.state, this.walker);
    this.health = rules.health;
    const isOwn = start.col === rules.start.col && start.row === rules.start.row;
    this.#ownStart = poseOf(isOwn ? start : rules.start);
    if (level.tileAt(...this.cell).landing) this.arrival = this.patch;
    const anchor = level.anchorAt(start.col, start.row);
    if (level.tileOf(anchor).isGate) this.state.doors.openAtOnce(anchor);
    this.quest.gain(rules.startGifts);
    this.state.doors.finishOpening();
    this.quest.clearReports();
  }

  get player() {
    return this.walker.player;
  }

  get cell() {
    return this.state.collisionMap.cellAt(this.player.col, this.player.row);
  }

  /** The patch of floor that the player is on. */
  get patch() {
    return this.level.patchAt(...this.cell);
  }

  /** What has happened since the last step began. */
  get events() {
    return this.quest.events;
  }

  /** The figures of this level so far. */
  get score() {
    const { seconds, hurts, quest, level } = this;
    const { secrets, inventory } = quest;
    return { seconds, treasure: inventory.treasure, secrets, hurts, ...level.rules.totals };
  }

  /** The text of the sign that the player stands at, or "". */
  get sign() {
    return signText(this.state, this.player, this.quest.inventory);
  }

  /** The verb for what `use` would do, or else what it still needs. Secrets get neither. */
  get prompt() {
    const { player, state } = this;
    const target = nearestTarget(state, player);
    if (!target || target.tile.kind === "secret") return ["", ""];
    if ("gate" in target) {
      const [x, y] = ahead(0, 0, player.yaw, 1);
      const isBehind = x * (target.col - player.col) + y * (target.row - player.row) < 0;
      if (isBehind || state.doors.moving.has(target.gate.anchor)) return ["", ""];
    }
    const refusal = this.quest.inventory.refusal(target.tile);
    if (refusal) return ["", refusal];
    return ["gate" in target ? TO_OPEN : target.tile.health ? TO_STRIKE : TO_USE, ""];
  }

  /** @param {Input} controls */
  step(controls) {
    const { level, state, quest } = this;
    const { radius } = level.body;
    quest.clearReports();
    this.wasSentBack = false;
    this.seconds += STEP;
    this.immuneSteps = Math.max(this.immuneSteps - 1, 0);
    this.#restSteps = Math.max(this.#restSteps - 1, 0);
    if (this.walker.step(controls))
      quest.report("step", { ...this.player, tile: level.floorAt(...this.cell) });
    if (controls.use) this.#use(nearestTarget(state, this.player));
    else if (controls.forward > 0) {
      const gate = gateAhead(state, this.player, PUSH_REACH * radius);
      if (gate?.tile.kind === "secret") this.#use(gate);
    }
    const { col, row } = this.player;
    const touched = level
      .find((tile) => tile.isGate, [col - radius, row - radius], [col + radius, row + radius])
      .map((cell) => level.anchorOf(cell));
    state.doors.step(STEP, touched);
    recover(state);
    chase(state, this.player, STEP);
    this.#touch();
  }

  /** @param {GateTarget | Thing} [target] opens, takes a blow or gives, if its needs are met */
  #use(target) {
    const { quest, player } = this;
    if (!target || !quest.isUnlocked(target)) return;
    if ("gate" in target) {
      const way = bearing(target.col - player.col, target.row - player.row);
      quest.open(target.gate, Math.round(way / 90) % 4);
    } else if (!target.tile.health) quest.use(target);
    else if (!this.#restSteps) {
      this.#restSteps = STRIKE_STEPS;
      quest.strike(target);
    }
  }

  /** Set off what the player is on: things, then exits, dangers, and the floor. */
  #touch() {
    if (this.arrival !== this.patch) this.arrival = NO_PATCH;
    const idle = this.arrival === NO_PATCH ? null : this.level.tileAt(...this.cell);
    const [exits, dangers] = /** @type {Cause[][]} */ ([[], []]);
    for (const thing of thingsMet(this.state, this.player)) {
      const { tile } = thing;
      if (tile === idle) this.#mayExit &&= tile.kind !== "exit";
      else if (this.#meet(thing) && tile.hurts) dangers.push(thing);
      else if (tile.kind === "exit") exits.push(thing);
    }
    this.#tryExits(exits);
    if (this.finished) return;
    for (const danger of [...dangers, dangerTouched(this.state, this.player)]) {
      if (danger && danger.tile !== idle && !this.wasSentBack) this.#hurt(danger);
    }
    if (!this.wasSentBack && !idle) this.#tread();
  }

  /** @type {(thing: Thing) => boolean} set off a thing that is touched; whether it was picked up */
  #meet(thing) {
    const [{ quest }, { tile }] = [this, thing];
    if (tile.checkpoint)
      this.#setCheckpoint(thing.home.anchor, tile.blocks ? this.player : thing, thing);
    if (tile.pickup) {
      const isWanted = !tile.heals || this.health < this.level.rules.health;
      if (!isWanted || !quest.isUnlocked(thing)) return false;
      this.health += Number(tile.heals);
      quest.take(thing);
      return true;
    }
    const isDue = (tile.gives.length || tile.checkpoint) && !tile.isUsable && !thing.isUsed;
    if (isDue && quest.inventory.meets(tile.needs)) quest.use(thing);
    return false;
  }

  /** Set off the floor under the player's middle. */
  #tread() {
    const [{ quest, patch }, [col, row]] = [this, this.cell];
    const tile = this.level.tileAt(col, row);
    if (!tile.actsUnderfoot) return;
    const cause = { tile, col: col + 0.5, row: row + 0.5 };
    if (tile.checkpoint) this.#setCheckpoint(patch, cause, cause);
    if (!quest.inventory.meets(tile.needs)) return;
    quest.giveOnce(patch, cause);
    if (!tile.landing) return;
    quest.report("teleport", cause);
    this.#put(tile.landing);
  }

  /** @param {Cause[]} exits the level is finished at the first that is not locked */
  #tryExits(exits) {
    const { quest } = this;
    const unlocked = exits.find(({ tile }) => quest.inventory.meets(tile.needs));
    if (!unlocked) for (const exit of exits) quest.isUnlocked(exit);
    else if (this.#mayExit) {
      this.finished = true;
      quest.report("exit", unlocked, quest.inventory.textOf(unlocked.tile));
    }
    this.#mayExit = !unlocked;
  }

  /**
   * Make hurts lead to a place, unless they lead to this patch or thing already.
   * @type {(owner: number, place: Place, cause: Cause) => void}
   */
  #setCheckpoint(owner, { col, row }, cause) {
    if (this.checkpoint?.owner === owner) return;
    this.checkpoint = { owner, col, row, yaw: this.player.yaw };
    this.quest.report("checkpoint", cause, CHECKPOINT);
  }

  /** @param {Cause} cause takes one health, or all if a floor; at none, the player is sent back */
  #hurt(cause) {
    const [{ quest }, { tile }] = [this, cause];
    if (tile.isBillboard && this.immuneSteps) return;
    this.hurts++;
    this.health = tile.isBillboard ? this.health - 1 : 0;
    if (this.health) {
      this.immuneSteps = IMMUNE_STEPS;
      quest.report("hurt", cause);
      return;
    }
    const news = this.checkpoint ? BACK_TO_CHECKPOINT : BACK_TO_START;
    quest.report("hurt", cause, tile.pickup && quest.inventory.textOf(tile) ? "" : news);
    [this.health, this.immuneSteps, this.wasSentBack] = [this.level.rules.health, 0, true];
    const back = this.checkpoint ?? this.#ownStart;
    this.#put(back);
    this.walker.player = { ...this.player, yaw: wrapped(back.yaw), pitch: 0 };
    sendChasersHome(this.state);
  }

  /** @param {Place} place the player moves there at once, and its patch is idle until they leave */
  #put(place) {
    this.walker.put(place);
    this.arrival = this.patch;
  }
}

/** @type {(start: Start) => Place & {yaw: number}} */
function poseOf({ col, row, within, yaw }) {
  return { col: col + within[0], row: row + within[1], yaw };
}
