// Plays the levels in order with a fixed timestep, as world/run.py and viewer/campaign.py do.

import { LONGEST_FRAME, MESSAGE_SECONDS, STEP, STUN_SECONDS } from "./world/constants.js";
import { Level } from "./world/level.js";
import { World } from "./world/world.js";

/** @import { LevelData, Start } from "./data.js" */
/** @import { Player } from "./world/body.js" */
/** @import { Input } from "./world/walker.js" */

/** One play-through: the current level's world, the total score and the message on screen. */
export class Campaign {
  time = 0; // seconds of play
  levelIndex = 0;
  onStep = () => {}; // is called while the step's events are in `world`
  /** @type {World["score"][]} */
  #earlierScores = [];
  #message = { text: "", until: 0 };
  #stunnedUntil = 0;
  #accumulator = 0; // seconds not yet simulated
  #wantsUse = false;
  #levels;
  #previousPlayer; // the player before the last step

  /**
   * @param {(() => Promise<LevelData>)[]} levels a loader for each level, called when it is entered
   * @param {LevelData} first
   * @param {Start} start
   */
  constructor(levels, first, start) {
    this.#levels = levels;
    this.data = first;
    this.world = new World(new Level(first.rules), start);
    this.#previousPlayer = this.world.player;
  }

  /** Whether the last level's exit has been reached. */
  get finished() {
    return this.world.finished && this.levelIndex === this.#levels.length - 1;
  }

  /** The score summed over all levels played so far. */
  get score() {
    const total = { ...this.world.score };
    for (const key of /** @type {(keyof typeof total)[]} */ (Object.keys(total))) {
      for (const score of this.#earlierScores) total[key] += score[key];
    }
    return total;
  }

  /** The message to show, or "" once it has expired. */
  get message() {
    return this.time < this.#message.until ? this.#message.text : "";
  }

  /** The fraction of a stun that remains: 1 on being hurt, falling to 0 when play resumes. */
  get stun() {
    return Math.max(this.#stunnedUntil - this.time, 0) / STUN_SECONDS;
  }

  /**
   * The player to draw, interpolated between the last two steps.
   * @returns {Player}
   */
  get player() {
    const [now, lag] = [this.world.player, 1 - this.#accumulator / STEP];
    /** @type {(key: keyof Player) => number} */
    const interpolate = (key) => now[key] + lag * (this.#previousPlayer[key] - now[key]);
    return {
      ...now,
      col: interpolate("col"),
      row: interpolate("row"),
      height: interpolate("height"),
    };
  }

  /**
   * Show a message for a time.
   * @type {(text: string, seconds?: number) => void}
   */
  announce(text, seconds = MESSAGE_SECONDS) {
    this.#message = { text, until: this.time + seconds };
  }

  /**
   * Run as many fixed steps as fit in `seconds`, and enter the next level after an exit.
   * @type {(seconds: number, controls: Input) => Promise<void>}
   */
  async advance(seconds, controls) {
    this.time += seconds;
    if (this.world.finished || this.stun) return;
    this.#accumulator += Math.min(seconds, LONGEST_FRAME);
    this.#wantsUse ||= controls.use; // a frame may be too short for a step
    for (; this.#accumulator >= STEP; this.#accumulator -= STEP) {
      if (!this.world.finished && !this.stun) this.#step({ ...controls, use: this.#wantsUse });
      this.#wantsUse = false;
    }
    if (this.world.finished && !this.finished) await this.#enterNextLevel();
  }

  /**
   * Step the world once, and turn its events into a stun and a message.
   * @param {Input} controls
   */
  #step(controls) {
    const { world } = this;
    this.#previousPlayer = world.player;
    world.step(controls);
    this.onStep();
    if (world.wasSentBack) this.#stunnedUntil = this.time + STUN_SECONDS;
    if (world.wasSentBack || world.events.some(({ kind }) => kind === "teleport"))
      this.#previousPlayer = world.player;
    if (world.quest.news) this.announce(world.quest.news);
  }

  async #enterNextLevel() {
    this.data = await this.#levels[this.levelIndex + 1]();
    this.#earlierScores.push(this.world.score);
    this.levelIndex++;
    this.world = new World(new Level(this.data.rules));
    this.#previousPlayer = this.world.player;
    this.announce(this.data.hud.title);
  }
}
