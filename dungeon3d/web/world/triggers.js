// What the player sets off by being on it, as in world/triggers.py.

import { NO_PATCH } from "./level.js";
import { dangerTouched, thingsMet } from "./touch.js";

/** @import { Cause } from "./events.js" */
/** @import { Quest } from "./quest.js" */
/** @import { Thing } from "./things.js" */
/** @import { Vitals } from "./vitals.js" */
/** @import { Walker } from "./walker.js" */

/** Applies the rules of all that the player touches, once in each step. */
export class Triggers {
  hasExited = false;
  arrival = NO_PATCH; // the patch that the player was put on, which is idle until they leave it
  #mayExit = false; // not before the player has stood somewhere else
  #walker;
  #quest;
  #vitals;

  /**
   * @param {Walker} walker
   * @param {Quest} quest
   * @param {Vitals} vitals
   */
  constructor(walker, quest, vitals) {
    this.#walker = walker;
    this.#quest = quest;
    this.#vitals = vitals;
    if (walker.state.level.tileAt(...walker.cell).landing) this.arrival = this.patch;
  }

  /** The patch of floor that the player is on. */
  get patch() {
    return this.#walker.state.level.patchAt(...this.#walker.cell);
  }

  /** Whether a falling player is over something that would hurt them or lead them away. */
  get isOverTrigger() {
    const { ground, player, cell } = this.#walker;
    const tile = ground.level.tileAt(...cell);
    return Boolean(tile.landing || tile.kind === "exit" || dangerTouched(ground, player));
  }

  /** Set off what the player is on: things, then exits, dangers, and the floor. */
  step() {
    const [{ state, player, cell }, vitals] = [this.#walker, this.#vitals];
    if (this.arrival !== this.patch) this.arrival = NO_PATCH;
    const idle = this.arrival === NO_PATCH ? null : state.level.tileAt(...cell);
    const [exits, dangers] = /** @type {Cause[][]} */ ([[], []]);
    for (const thing of thingsMet(state, player)) {
      const { tile } = thing;
      if (!thing.visible) continue; // a thing before it in this loop has made it vanish
      if (tile === idle) this.#mayExit &&= tile.kind !== "exit";
      else if (this.#meet(thing) && tile.hurts) dangers.push(thing);
      else if (tile.kind === "exit") exits.push(thing);
    }
    this.#tryExits(exits);
    if (this.hasExited) return;
    for (const danger of [...dangers, dangerTouched(state, player)]) {
      if (danger && danger.tile !== idle && !vitals.wasSentBack) vitals.hurt(danger);
    }
    if (vitals.wasSentBack) this.arrival = this.patch;
    else if (!idle) this.#tread();
  }

  /** @type {(thing: Thing) => boolean} set off a thing that is touched; whether it was picked up */
  #meet(thing) {
    const [{ state, player }, quest, vitals] = [this.#walker, this.#quest, this.#vitals];
    const { tile, home } = thing;
    if (tile.checkpoint) {
      const owner = state.storeyStates[thing.storey].level.firstCell + home.anchor;
      vitals.setCheckpoint(owner, tile.blocks ? player : thing, thing);
    }
    if (tile.pickup) {
      if ((tile.heals && vitals.isFull) || !quest.isUnlocked(thing)) return false;
      vitals.health += Number(tile.heals);
      quest.take(thing);
      return true;
    }
    const isDue = (tile.gives.length || tile.checkpoint) && !tile.isUsable && !thing.isUsed;
    if (isDue && quest.inventory.meets(tile.needs)) quest.use(thing);
    return false;
  }

  /** Set off the floor under the player's middle. */
  #tread() {
    const [walker, quest, { patch }] = [this.#walker, this.#quest, this];
    const [{ level }, [col, row]] = [walker.state, walker.cell];
    const tile = level.tileAt(col, row);
    if (!tile.actsUnderfoot) return;
    const cause = { tile, col: col + 0.5, row: row + 0.5, storey: level.storey };
    if (tile.checkpoint) this.#vitals.setCheckpoint(patch, cause, cause);
    if (!quest.inventory.meets(tile.needs)) return;
    quest.giveOnce(patch, cause);
    if (!tile.landing) return;
    quest.report("teleport", cause);
    walker.put(tile.landing);
    this.arrival = this.patch;
  }

  /** @param {Cause[]} exits the level is finished at the first that is not locked */
  #tryExits(exits) {
    const quest = this.#quest;
    const unlocked = exits.find(({ tile }) => quest.inventory.meets(tile.needs));
    if (!unlocked) for (const exit of exits) quest.isUnlocked(exit);
    else if (this.#mayExit) {
      this.hasExited = true;
      quest.report("exit", unlocked, quest.inventory.textOf(unlocked.tile));
    }
    this.#mayExit = !unlocked;
  }
}
