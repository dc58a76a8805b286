// Plays the levels in order with a fixed timestep, as world/run.py and viewer/campaign.py do.

import {
  FLASH_SECONDS,
  LONGEST_FRAME,
  MESSAGE_SECONDS,
  READING_SPEED,
  STEP,
  STUN_SECONDS,
  SWING_SECONDS,
} from "./world/constants.js";
import { Explored } from "./world/explored.js";
import { Level } from "./world/level.js";
import { World } from "./world/world.js";

/** @import { GameData, LevelData, Start } from "./data.js" */
/** @import { Player } from "./world/body.js" */
/** @import { Input } from "./world/walker.js" */
/** @typedef {GameData & {levels: (() => Promise<LevelData>)[], first: LevelData, start: Start}} Game */
/** @typedef {{lead?: string, heading?: string, story?: string}} Card the texts of a screen */

export const NO_SCORE = {
  seconds: 0,
  treasure: 0,
  allTreasure: 0,
  secrets: 0,
  allSecrets: 0,
  hurts: 0,
  dangers: 0,
};

/** One play-through: the current level's world, the total score, and what is to be shown. */
export class Campaign {
  time = 0; // seconds of play
  /** @type {Card[]} of the story, to be shown before play goes on */
  cards = [];
  onStep = () => {}; // is called while the step's events are in `world`
  #message = "";
  #until = { message: 0, chapter: 0, stun: 0, flash: 0, swing: 0 }; // the time at which each ends
  #accumulator = 0; // seconds not yet simulated
  #wantsUse = false;
  #game;
  #previousPlayer; // the player before the last step

  /**
   * Begin at the start of a level.
   * @param {Game} game
   * @param {number} levelIndex
   * @param {LevelData} data of that level
   * @param {typeof NO_SCORE} earlier the score of the levels before it
   */
  constructor(game, levelIndex = 0, data = game.first, earlier = NO_SCORE) {
    this.#game = game;
    this.levelIndex = levelIndex;
    this.data = data;
    this.earlier = earlier;
    this.world = new World(new Level(data.rules), levelIndex ? undefined : game.start);
    this.explored = new Explored(this.world);
    this.#previousPlayer = this.world.player;
    this.#introduce();
  }

  /** Whether the last level's exit has been reached. */
  get finished() {
    return this.world.finished && this.levelIndex === this.#game.levels.length - 1;
  }

  /** The score summed over all levels played so far. */
  get score() {
    const total = this.world.score;
    for (const key of /** @type {(keyof typeof total)[]} */ (Object.keys(total)))
      total[key] += this.earlier[key];
    return total;
  }

  /** The message to show, or "" once it has expired. */
  get message() {
    return this.time < this.#until.message ? this.#message : "";
  }

  /** The level's title as it begins, or "". */
  get chapter() {
    return this.time < this.#until.chapter ? this.data.hud.title : "";
  }

  /** What the exit that has just been taken says, or "". */
  get exitText() {
    const exit = this.world.events.find(({ kind }) => kind === "exit");
    return exit ? this.world.quest.inventory.textOf(exit.tile) : "";
  }

  /** The fraction of the freeze that remains: 1 on being sent back, and 0 when play resumes. */
  get stun() {
    return this.#left("stun", STUN_SECONDS);
  }

  /** The strength of the red flash after a hurt, from 0 to 1. */
  get flash() {
    return Math.max(this.stun, 0.7 * this.#left("flash", FLASH_SECONDS));
  }

  /** The fraction of a blow's swing that remains. */
  get swing() {
    return this.#left("swing", SWING_SECONDS);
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
  announce(text, seconds = Math.max(MESSAGE_SECONDS, text.length / READING_SPEED)) {
    [this.#message, this.#until.message] = [text, this.time + seconds];
  }

  /** @type {(world: World, explored: Explored) => void} go on from the middle of this level */
  resume(world, explored) {
    Object.assign(this, { world, explored, cards: [] });
    this.#previousPlayer = world.player;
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
   * Step the world once, and turn its events into effects and a message.
   * @param {Input} controls
   */
  #step(controls) {
    const { world } = this;
    this.#previousPlayer = world.player;
    world.step(controls);
    this.onStep();
    const kinds = world.events.map(({ kind }) => kind);
    if (world.vitals.wasSentBack) this.#until.stun = this.time + STUN_SECONDS;
    if (kinds.includes("hurt")) this.#until.flash = this.time + FLASH_SECONDS;
    if (kinds.includes("strike")) this.#until.swing = this.time + SWING_SECONDS;
    if (world.vitals.wasSentBack || kinds.includes("teleport")) this.#previousPlayer = world.player;
    if (world.quest.news) this.announce(world.quest.news);
  }

  async #enterNextLevel() {
    const [{ exitText, score }, { ending }] = [this, this.data.hud.story];
    this.data = await this.#game.levels[this.levelIndex + 1]();
    this.earlier = score;
    this.levelIndex++;
    const world = new World(new Level(this.data.rules));
    this.resume(world, new Explored(world));
    if (ending) this.cards.push({ story: ending });
    this.#introduce();
    // The exit's text goes on the first card, or else stays as a message.
    if (this.cards.length) this.cards[0].lead = exitText;
    this.announce(this.cards.length ? "" : exitText);
  }

  /** Queue the level's intro, unless the title has it, and show its name as play begins. */
  #introduce() {
    const { chapter, intro } = this.data.hud.story;
    if (intro && this.levelIndex) this.cards.push({ heading: chapter, story: intro });
    if (chapter || this.levelIndex) this.#until.chapter = this.time + MESSAGE_SECONDS;
  }

  /** @type {(effect: "stun" | "flash" | "swing", seconds: number) => number} from 1 down to 0 */
  #left(effect, seconds) {
    return Math.max(this.#until[effect] - this.time, 0) / seconds;
  }
}
