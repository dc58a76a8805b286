// What the player has gained in a level, and all that follows from it, as in world/quest.py.

import {
  FALL_STEPS,
  FLINCH_STEPS,
  FOUND,
  MOST_OPENING,
  OPENS,
  OPENS_FAR_OFF,
  RECEIVED,
  SECRET_FOUND,
  SQUARE,
  WALL_MOVES,
} from "./constants.js";
import { Inventory } from "./inventory.js";
import { format, spoken } from "./messages.js";
import { distance, nearestFirst } from "./space.js";
import { signText } from "./touch.js";

/** @import { Tile } from "../data.js" */
/** @import { Cause, EventKind, WorldEvent } from "./events.js" */
/** @import { Gate } from "./level.js" */
/** @import { State } from "./state.js" */
/** @import { Thing } from "./things.js" */
/** @import { Walker } from "./walker.js" */

/** Hands out names and applies their effects, reporting each as an event. */
export class Quest {
  secrets = 0; // that have been opened
  /** @type {WorldEvent[]} since the last step began */
  events = [];
  news = ""; // the last message since then
  /** @type {Set<number>} the gates and the patches of floor that have given, each by a cell among all storeys' */
  spent = new Set();
  /** @type {Set<Tile>} those whose `until` or `automatic` has been applied */
  #applied = new Set();
  #level;
  #states;
  #walker;

  /**
   * @param {State} state
   * @param {Walker} walker
   */
  constructor(state, walker) {
    this.#level = state.level;
    this.#states = state.storeyStates;
    this.#walker = walker;
    this.inventory = new Inventory(state.level.rules.tiles);
  }

  /** @type {(kind: EventKind, cause: Cause, news?: string) => void} record an event */
  report(kind, { tile, col, row, storey }, news = "") {
    this.events.push({ kind, tile, col, row, storey });
    this.news = news || this.news;
  }

  /** Forget the events and the news. */
  clearReports() {
    [this.events, this.news] = [[], ""];
  }

  /** @type {(cause: Cause) => boolean} whether its needs are met; if not, report what is missing */
  isUnlocked(cause) {
    const isMet = this.inventory.meets(cause.tile.needs);
    if (!isMet) this.report("locked", cause, this.refusal(cause.tile));
    return isMet;
  }

  /** @type {(tile: Tile) => string} the message on what it still needs; "" if its own text shows */
  refusal(tile) {
    const [{ inventory }, { state, player }] = [this, this.#walker];
    const text = tile.kind === "sprite" && inventory.textOf(tile);
    return text && text === signText(state, player, inventory) ? "" : inventory.refusal(tile);
  }

  /**
   * Hold these names once more each, and apply every `until` and `automatic` that is met.
   * @param {string[]} names
   */
  gain(names) {
    const { inventory } = this;
    for (const name of names) inventory.held.set(name, inventory.count(name) + 1);
    for (const tile of this.#level.rules.tiles) {
      const needs = tile.automatic ? tile.needs : tile.until;
      if (!needs || this.#applied.has(tile) || !inventory.meets(needs)) continue;
      this.#applied.add(tile);
      if (tile.automatic) this.#openAll(tile);
      else this.#removeAll(tile);
    }
  }

  /** @param {Cause} cause hands over its gifts, if it has any */
  give(cause) {
    const [{ gives }, { tiles }] = [cause.tile, this.#level.rules];
    if (!gives.length) return;
    const item = gives.find((name) => tiles.some((tile) => tile.pickup && tile.name === name));
    this.report("give", cause, item && format(RECEIVED, spoken(item)));
    this.gain(gives);
  }

  /** @type {(giver: number, cause: Cause) => void} for a gate or a patch of floor, known by a cell */
  giveOnce(giver, cause) {
    if (this.spent.has(giver)) return;
    this.spent.add(giver);
    this.give(cause);
  }

  /** @param {Thing} thing gives; one that then vanishes leaves its last words */
  use(thing) {
    this.#states[thing.storey].things.update(thing, { isUsed: true });
    this.give(thing);
    if (!thing.visible) this.news = this.inventory.textOf(thing.tile) || this.news;
  }

  /** @param {Thing} thing is picked up */
  take(thing) {
    const { tile } = thing;
    this.#retire(thing);
    const found = tile.isKey ? format(FOUND, spoken(tile.name)) : "";
    this.report("take", thing, this.inventory.textOf(tile) || found);
    if (!tile.heals) this.gain([tile.name]);
    this.give(thing);
  }

  /** @param {Thing} thing takes a blow; a chaser is knocked back, and the last blow fells it */
  strike(thing) {
    const [{ things }, { player }] = [this.#states[thing.storey], this.#walker];
    const blows = thing.blows + 1;
    this.report("strike", thing);
    if (blows < thing.tile.health) {
      const stride = thing.tile.chases ? this.#level.body.knockback / FLINCH_STEPS : 0;
      const [across, down] = [thing.col - player.col, thing.row - player.row].map((away) =>
        Math.fround((away * stride) / (distance(thing, player) || 1)),
      );
      things.update(thing, { blows, flinch: FLINCH_STEPS, knock: [across, down] });
    } else {
      things.update(thing, { blows, flinch: 0, fall: FALL_STEPS });
      this.#retire(thing);
      this.report("defeat", thing);
      this.give(thing);
    }
  }

  /**
   * Open a gate, locked or not. A secret slides towards the COMPASS `side`.
   * @type {(gate: Gate, side?: number, news?: string) => void}
   */
  open({ anchor, tile, storey }, side, news = "") {
    const { doors, level } = this.#states[storey];
    const isNew = !doors.moving.has(anchor) && !doors.openness[anchor];
    if (isNew || (tile.kind === "door" && !tile.automatic)) doors.open(anchor, side);
    if (!isNew) return;
    const [[col, row], isSecret] = [this.#level.cellOf(anchor), tile.kind === "secret"];
    const cause = { tile, col: col + 0.5, row: row + 0.5, storey };
    this.secrets += Number(isSecret);
    this.report("open", cause, news || (isSecret ? SECRET_FOUND : ""));
    this.giveOnce(level.firstCell + anchor, cause);
  }

  /** Put the automatic gates that are in motion wide open. */
  finishOpening() {
    for (const { doors } of this.#states) doors.finishOpening();
  }

  /** @param {Thing} thing goes out of play, leaving its `used_texture` if it has one */
  #retire(thing) {
    const { things } = this.#states[thing.storey];
    if (thing.tile.usedSprite !== null) things.update(thing, { isUsed: true, hasRemains: true });
    things.remove(thing);
  }

  /** @param {Tile} tile */
  #removeAll(tile) {
    for (const { things } of this.#states)
      for (const thing of things.byAnchor.values()) if (thing.tile === tile) things.remove(thing);
  }

  /** @param {Tile} tile has all its shut gates opened: the nearest in motion, the rest at once */
  #openAll(tile) {
    const [{ player }, isSecret] = [this.#walker, tile.kind === "secret"];
    const storeyCells = (this.#level.rules.storeyHeight * this.#level.squareCells) / SQUARE;
    /** @type {(gate: Gate) => number} to the middle of its doorway */
    const gap = ({ doorway: [first, , opposite], storey }) =>
      Math.hypot(
        (first[0] + opposite[0]) / 2 - player.col,
        (first[1] + opposite[1]) / 2 - player.row,
        (storey - player.storey) * storeyCells,
      );
    const gates = this.#states
      .flatMap(({ level, doors }) =>
        [...level.gates.values()].filter((it) => it.tile === tile && !doors.openness[it.anchor]),
      )
      .sort(nearestFirst(gap, (a, b) => a.storey - b.storey || a.anchor - b.anchor));
    const far = gates.splice(MOST_OPENING);
    for (const { anchor, storey } of far) this.#states[storey].doors.setOpenness(anchor, 1);
    this.secrets += isSecret ? far.length : 0;
    // The nearest has the last word.
    for (const gate of gates.reverse()) {
      const news = gap(gate) > this.#level.body.earshot ? OPENS_FAR_OFF : OPENS;
      this.open(gate, undefined, isSecret ? WALL_MOVES : format(news, spoken(tile.name)));
    }
    if (tile.gives.length && far.length) this.gain(far.flatMap(() => tile.gives));
  }
}
