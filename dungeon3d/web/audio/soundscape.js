// What is heard of a world, as in audio/soundscape.py. A sound is its index in the page's files.

import {
  FAINTEST_EVENT,
  HUM_RANGE,
  HUM_SOURCES,
  MUFFLED_GAIN,
  REPEAT_STEPS,
  STEP_DETUNE,
} from "../world/constants.js";
import { hear } from "./listener.js";

/** @import { SoundData } from "../data.js" */
/** @import { Player } from "../world/body.js" */
/** @import { Place } from "../world/space.js" */
/** @import { State } from "../world/state.js" */
/** @import { World } from "../world/world.js" */
/** @typedef {{gain: number, pan: number, muffle: number}} Placement */
/** @typedef {{sound: number, placement: Placement, speed: number}} Cue */

const AT_THE_EAR = { gain: 1, pan: 0, muffle: 0 };

/** Turns events into cues. It remembers what was played last, so as not to repeat itself. */
export class Soundscape {
  #steps = 0;
  /** @type {Map<string, {step: number, take: number}>} by the takes that were chosen from */
  #last = new Map();

  /**
   * Return the sounds that the world's last step sets off. Call it after every step.
   * @type {(world: World, sounds: SoundData) => Cue[]}
   */
  cues({ states, player, events }, sounds) {
    const now = ++this.#steps;
    return nearestFirst(player, events).flatMap((event) => {
      const entry = sounds.events.find(
        ([tile, kind]) => tile === event.tile.name && kind === event.kind,
      );
      if (!entry) return [];
      const [, kind, isPlaced, takes] = entry;
      const last = this.#last.get(String(takes)) ?? { step: -Infinity, take: -1 };
      const isRepeat = now - last.step <= REPEAT_STEPS;
      const sound = isRepeat ? last.take : anyOther(takes, last.take);
      this.#last.set(String(takes), { step: now, take: sound });
      if (isRepeat) return [];
      const { gain, pan, muffle } = isPlaced ? hear(states, player, event) : AT_THE_EAR;
      const placement = { gain: Math.max(gain, FAINTEST_EVENT) * through(muffle), pan, muffle };
      const detune = kind === "step" ? STEP_DETUNE * (2 * Math.random() - 1) : 0;
      return [{ sound, placement, speed: 1 + detune }];
    });
  }
}

/**
 * Return each hum that the player can hear. A hum is one voice however many sources it has: as
 * loud as the loudest, from their mean side.
 * @type {(world: World, sounds: SoundData) => Map<number, Placement>}
 */
export function humsAround(world, sounds) {
  const { states, player } = world;
  const byStorey = (sounds.hums.length ? states : []).map((state) =>
    nearestFirst(player, sourcesNear(state, player, sounds)),
  );
  const placements = new Map();
  for (const sound of new Set(byStorey.flat().map((it) => it.sound))) {
    const heard = byStorey
      .flatMap((sources) => sources.filter((it) => it.sound === sound).slice(0, HUM_SOURCES))
      .map((it) => hear(states, player, it))
      .filter(({ distance }) => distance < HUM_RANGE);
    if (!heard.length) continue;
    const powers = heard.map(
      ({ gain, distance, muffle }) => (gain * (1 - distance / HUM_RANGE) * through(muffle)) ** 2,
    );
    /** @type {(key: "pan" | "muffle") => number} */
    const mean = (key) => sum(heard.map((it, n) => it[key] * powers[n])) / sum(powers);
    const gain = Math.sqrt(Math.max(...powers));
    placements.set(sound, { gain, pan: mean("pan"), muffle: mean("muffle") });
  }
  return placements;
}

/**
 * Return all in a storey that hums within range of the player, in reading order.
 * @type {(state: State, player: Player, sounds: SoundData) => (Place & {sound: number})[]}
 */
function sourcesNear(state, player, sounds) {
  const { rules, squareCells, storey } = state.level;
  const [range, soundOf] = [HUM_RANGE * squareCells, new Map(sounds.hums)];
  const sources = sounds.sources[storey];
  /** @type {(Place & {sound: number})[]} */
  const found = [];
  /** @type {(tile: number, col: number, row: number) => void} */
  const add = (tile, col, row) => {
    const isNear = (col - player.col) ** 2 + (row - player.row) ** 2 < range ** 2;
    const sound = isNear ? soundOf.get(tile) : undefined;
    if (sound !== undefined) found.push({ sound, col, row, storey });
  };
  for (let at = 0; at < sources.length; at += 3) add(sources[at], sources[at + 1], sources[at + 2]);
  for (const { tile, col, row } of state.things.around(player.col, player.row, range))
    add(rules.tiles.indexOf(tile), col, row);
  return found.sort((a, b) => a.row - b.row || a.col - b.col);
}

/** @type {<T extends Place>(to: Place, places: T[]) => T[]} */
function nearestFirst(to, places) {
  /** @type {(place: Place) => number} rounded, so that ties fall as they do in Python */
  const gap = ({ col, row }) => Math.round(1e6 * Math.hypot(col - to.col, row - to.row));
  return [...places].sort((a, b) => gap(a) - gap(b));
}

/** @type {(takes: number[], last: number) => number} at random, but not the same twice running */
function anyOther(takes, last) {
  const others = takes.filter((take) => take !== last);
  return others[Math.floor(Math.random() * others.length)] ?? last;
}

/** @type {(muffle: number) => number} the gain that is left after a muffling */
const through = (muffle) => 1 - (1 - MUFFLED_GAIN) * muffle;

/** @type {(numbers: number[]) => number} */
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
