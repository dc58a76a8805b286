// The player's health, and the checkpoint to which a hurt sends them back, as in world/vitals.py.

import { sendChasersHome } from "./chasers.js";
import { BACK_TO_CHECKPOINT, BACK_TO_START, CHECKPOINT, IMMUNE_STEPS } from "./constants.js";
import { poseOf, wrapped } from "./space.js";

/** @import { Start } from "../data.js" */
/** @import { Cause } from "./events.js" */
/** @import { Quest } from "./quest.js" */
/** @import { Place } from "./space.js" */
/** @import { Walker } from "./walker.js" */

/** Takes and restores health, and sends the player back when none is left. */
export class Vitals {
  hurts = 0;
  wasSentBack = false; // by a hurt in the last step
  /** @type {Place & {yaw: number, owner: number} | null} `owner` is a cell of its patch or thing */
  checkpoint = null;
  immuneSteps = 0; // until a sprite can hurt
  #fullHealth;
  #ownStart; // the level's, even if play began elsewhere
  #walker;
  #quest;

  /**
   * @param {Start} start
   * @param {Walker} walker
   * @param {Quest} quest
   */
  constructor(start, walker, quest) {
    const { health, start: own } = walker.state.level.rules;
    const isOwn = start.col === own.col && start.row === own.row && start.storey === own.storey;
    this.health = this.#fullHealth = health;
    this.#ownStart = poseOf(isOwn ? start : own);
    this.#walker = walker;
    this.#quest = quest;
  }

  /** Whether no health is missing. */
  get isFull() {
    return this.health === this.#fullHealth;
  }

  /** Begin a step of the world. */
  step() {
    [this.wasSentBack, this.immuneSteps] = [false, Math.max(this.immuneSteps - 1, 0)];
  }

  /**
   * Make hurts lead to a place, unless they lead to this patch or thing already.
   * @type {(owner: number, place: Place, cause: Cause) => void}
   */
  setCheckpoint(owner, { col, row, storey }, cause) {
    if (this.checkpoint?.owner === owner) return;
    this.checkpoint = { owner, col, row, storey, yaw: this.#walker.player.yaw };
    this.#quest.report("checkpoint", cause, CHECKPOINT);
  }

  /** @param {Cause} cause takes one health, or all if a floor; at none, the player is sent back */
  hurt(cause) {
    const [walker, quest, { tile }] = [this.#walker, this.#quest, cause];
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
    [this.health, this.immuneSteps, this.wasSentBack] = [this.#fullHealth, 0, true];
    const back = this.checkpoint ?? this.#ownStart;
    walker.put(back);
    walker.player = { ...walker.player, yaw: wrapped(back.yaw), pitch: 0 };
    sendChasersHome(walker.state.storeyStates);
  }
}
