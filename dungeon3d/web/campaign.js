// A play through the levels, against the clock, as in world/run.py and viewer/campaign.py.

import { LONGEST_FRAME, MESSAGE_SECONDS, STEP, STUN_SECONDS } from "./world/constants.js";
import { latestMessage } from "./world/events.js";
import { Level } from "./world/level.js";
import { World } from "./world/world.js";

/** @import { LevelData, Start } from "./data.js" */
/** @import { Player } from "./world/body.js" */
/** @import { Input } from "./world/walker.js" */

export class Campaign {
  time = 0;
  number = 0; // of the level being played
  /** @type {World["score"][]} */
  #earlier = [];
  #message = { text: "", until: 0 };
  #stunnedUntil = 0;
  #accumulator = 0;
  #wantsUse = false;
  #levels;
  #before;

  /**
   * @param {(() => Promise<LevelData>)[]} levels each is unpacked as it is entered
   * @param {LevelData} first
   * @param {Start} start
   */
  constructor(levels, first, start) {
    this.#levels = levels;
    this.data = first;
    this.world = new World(new Level(first.rules), start);
    this.#before = this.world.player;
  }

  get finished() {
    return this.world.finished && this.number === this.#levels.length - 1;
  }

  /** Of all levels so far. */
  get score() {
    const total = { ...this.world.score };
    for (const key of /** @type {(keyof typeof total)[]} */ (Object.keys(total))) {
      for (const score of this.#earlier) total[key] += score[key];
    }
    return total;
  }

  get message() {
    return this.time < this.#message.until ? this.#message.text : "";
  }

  /** Falls from 1, at the moment of a hurt, to 0, when play goes on. */
  get stun() {
    return Math.max(this.#stunnedUntil - this.time, 0) / STUN_SECONDS;
  }

  /** @returns {Player} between the last two steps, for frames that fall between them */
  get player() {
    const [now, lag] = [this.world.player, 1 - this.#accumulator / STEP];
    /** @type {(key: keyof Player) => number} */
    const between = (key) => now[key] + lag * (this.#before[key] - now[key]);
    return { ...now, col: between("col"), row: between("row"), height: between("height") };
  }

  /** @type {(text: string, seconds?: number) => void} */
  announce(text, seconds = MESSAGE_SECONDS) {
    this.#message = { text, until: this.time + seconds };
  }

  /** @type {(seconds: number, controls: Input) => Promise<void>} */
  async advance(seconds, controls) {
    this.time += seconds;
    if (this.world.finished || this.stun) return;
    this.#accumulator += Math.min(seconds, LONGEST_FRAME);
    this.#wantsUse ||= controls.use; // a frame may be too short for a step
    for (; this.#accumulator >= STEP; this.#accumulator -= STEP) {
      if (!this.world.finished && !this.stun) this.#step({ ...controls, use: this.#wantsUse });
      this.#wantsUse = false;
    }
    if (this.world.finished && !this.finished) await this.#moveOn();
  }

  /** @param {Input} controls */
  #step(controls) {
    const { world } = this;
    this.#before = world.player;
    world.step(controls);
    if (world.events.some(({ kind }) => kind === "hurt")) {
      this.#before = world.player;
      this.#stunnedUntil = this.time + STUN_SECONDS;
    }
    const message = latestMessage(world.events);
    if (message) this.announce(message);
  }

  async #moveOn() {
    this.data = await this.#levels[this.number + 1]();
    this.#earlier.push(this.world.score);
    this.number++;
    this.world = new World(new Level(this.data.rules));
    this.#before = this.world.player;
    this.announce(this.data.hud.title);
  }
}
