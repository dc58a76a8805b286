// One level being played, a fixed step at a time, as in world/world.py.

import { chase, recover } from "./chasers.js";
import { PUSH_REACH, STEP, STRIKE_STEPS, TO_OPEN, TO_STRIKE, TO_USE } from "./constants.js";
import { Quest } from "./quest.js";
import { gateAhead, nearestTarget } from "./reach.js";
import { ahead, bearing, poseOf } from "./space.js";
import { State } from "./state.js";
import { signText } from "./touch.js";
import { Triggers } from "./triggers.js";
import { Vitals } from "./vitals.js";
import { Walker } from "./walker.js";

/** @import { Start } from "../data.js" */
/** @import { Level } from "./level.js" */
/** @import { GateTarget } from "./reach.js" */
/** @import { Thing } from "./things.js" */
/** @import { Input } from "./walker.js" */

/** Applies the rules to a player and a level's storeys, and reports what happens as events. */
export class World {
  seconds = 0;
  #restSteps = 0; // until the next blow

  /**
   * @param {Level} level
   * @param {Start} start
   */
  constructor(level, start = level.rules.start) {
    this.states = State.ofStoreys(level);
    const state = this.states[start.storey];
    this.walker = new Walker(this.states);
    this.walker.put(poseOf(start));
    this.walker.look(start.yaw, 0);
    this.quest = new Quest(state, this.walker);
    this.vitals = new Vitals(start, this.walker, this.quest);
    this.triggers = new Triggers(this.walker, this.quest, this.vitals);
    const anchor = state.level.anchorAt(start.col, start.row);
    if (state.level.tileOf(anchor).isGate) state.doors.openAtOnce(anchor);
    this.quest.gain(level.rules.startGifts);
    this.quest.finishOpening();
    this.quest.clearReports();
  }

  get player() {
    return this.walker.player;
  }

  /** The state of the player's storey. */
  get state() {
    return this.walker.state;
  }

  /** The player's storey. */
  get level() {
    return this.walker.state.level;
  }

  get health() {
    return this.vitals.health;
  }

  /** Whether the player has taken an exit. */
  get finished() {
    return this.triggers.hasExited;
  }

  /** What has happened since the last step began. */
  get events() {
    return this.quest.events;
  }

  /** The figures of this level so far. */
  get score() {
    const { seconds, vitals, quest, level } = this;
    const [{ secrets, inventory }, { hurts }] = [quest, vitals];
    return { seconds, treasure: inventory.treasure, secrets, hurts, ...level.rules.totals };
  }

  /** The text of the sign that the player stands at, or "". */
  get sign() {
    return this.walker.isAloft ? "" : signText(this.state, this.player, this.quest.inventory);
  }

  /** The verb for what `use` would do, or else what it still needs. Secrets get neither. */
  get prompt() {
    const [{ player, states }, target] = [this, this.#target];
    if (!target || target.tile.kind === "secret") return ["", ""];
    if ("gate" in target) {
      const [x, y] = ahead(0, 0, player.yaw, 1);
      const isBehind = x * (target.col - player.col) + y * (target.row - player.row) < 0;
      if (isBehind || states[target.storey].doors.moving.has(target.gate.anchor)) return ["", ""];
    }
    if (!this.quest.inventory.meets(target.tile.needs))
      return ["", this.quest.refusal(target.tile)];
    return ["gate" in target ? TO_OPEN : target.tile.health ? TO_STRIKE : TO_USE, ""];
  }

  /** @param {Input} controls */
  step(controls) {
    const { states, walker, quest, triggers } = this;
    const { radius } = this.level.body;
    quest.clearReports();
    this.seconds += STEP;
    this.vitals.step();
    this.#restSteps = Math.max(this.#restSteps - 1, 0);
    // A fall is no leap over a trigger.
    if (walker.isAloft && triggers.isOverTrigger) controls = walker.halt(controls);
    if (walker.step(controls))
      quest.report("step", { ...this.player, tile: this.level.floorAt(...walker.cell) });
    const [{ level, state, player }, { isAloft }] = [this, walker];
    if (controls.use) this.#use(this.#target);
    else if (controls.forward > 0 && !isAloft) {
      const gate = gateAhead(state, player, PUSH_REACH * radius);
      if (gate?.tile.kind === "secret") this.#use(gate);
    }
    const { col, row } = player;
    const touched = level
      .find((tile) => tile.isGate, [col - radius, row - radius], [col + radius, row + radius])
      .map((cell) => level.anchorOf(cell));
    for (const each of states) each.doors.step(STEP, each === state ? touched : []);
    recover(states);
    chase(states, player);
    if (!isAloft) triggers.step();
  }

  /** What `use` would act on. */
  get #target() {
    return this.walker.isAloft ? undefined : nearestTarget(this.state, this.player);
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
}
