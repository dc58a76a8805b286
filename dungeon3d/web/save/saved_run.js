// Keeps the run in the browser's storage, under the page's own path.

import { Campaign, NO_SCORE } from "../campaign.js";
import { Level } from "../world/level.js";
import { integer, number, record, text } from "./shape.js";
import { restore, snapshotOf } from "./snapshot.js";

/** @import { Game } from "../campaign.js" */

const VERSION = 1;
const INTERVAL = 1; // seconds of play between saves
const RUN = record({
  version: integer(VERSION, VERSION),
  stamp: text,
  level: record({ index: integer(0), name: text }),
  earlier: record(Object.fromEntries(Object.keys(NO_SCORE).map((key) => [key, number(0)]))),
});

/** The one saved run of this page. Where the browser stores nothing, its methods do nothing. */
export class SavedRun {
  #key = `dungeon3d:${location.pathname.replace(/\/index\.html$/, "/")}`;
  #savedAt = 0; // the campaign's time
  #game;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
  }

  /**
   * Return the run that was saved, or null if there is none that this page can read.
   * @returns {Promise<Campaign | null>}
   */
  async load() {
    const [game, run] = [this.#game, this.#read()];
    if (!RUN(run)) return null;
    // A changed game may have its levels in another order.
    const { index, name } = run.level;
    const isMoved = game.names[index] !== name && game.names.includes(name);
    const reached = isMoved ? game.names.indexOf(name) : index;
    if (reached >= game.levels.length) return null;
    const data = await game.levels[reached]();
    const campaign = new Campaign(game, reached, data, run.earlier);
    if (run.stamp !== game.stamp || run.world === null) return campaign;
    const restored = restore(new Level(data.rules), run.world);
    if (restored) campaign.resume(restored.world, restored.explored);
    return restored && campaign;
  }

  /** @param {Campaign} campaign is saved if it is some time since the last save */
  saveIfDue(campaign) {
    if (Math.abs(campaign.time - this.#savedAt) >= INTERVAL) this.save(campaign);
  }

  /** @param {Campaign} campaign is saved, or forgotten once it is finished */
  save({ time, finished, levelIndex: index, earlier, world, explored }) {
    if (world.finished && !finished) return; // the next level is still loading
    this.#savedAt = time;
    const run = {
      version: VERSION,
      stamp: this.#game.stamp,
      level: { index, name: this.#game.names[index] },
      earlier,
      world: world.seconds ? snapshotOf(world, explored) : null,
    };
    try {
      if (finished) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, JSON.stringify(run));
    } catch {
      // Storage is forbidden or full.
    }
  }

  #read() {
    try {
      return JSON.parse(localStorage.getItem(this.#key) ?? "null");
    } catch {
      return null; // storage is forbidden, or the text is damaged
    }
  }
}
