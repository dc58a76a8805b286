// How the sprites that chase move, as in world/chasers.py.

import { eyeY } from "./body.js";
import { DEFAULT_YAW, GRAVITY, HIGHEST_STEP, MOST_CHASERS, STEP } from "./constants.js";
import { sightOf } from "./line_of_sight.js";
import { bearing, distance, nearestFirst } from "./space.js";
import { Mover } from "./state.js";

/** @import { Player } from "./body.js" */
/** @import { State } from "./state.js" */
/** @import { Thing } from "./things.js" */

const EPSILON = 1e-6;

/**
 * Each chaser that sees the player walks a step straight at them. All move at once.
 * @type {(states: State[], player: Player) => void}
 */
export function chase(states, player) {
  const { sight } = states[0].level.body;
  for (const { things } of states) things.wakeChasers(player.col, player.row, Math.ceil(sight));
  /** @type {(thing: Thing) => number} */
  const storeysAway = ({ storey }) => Math.abs(storey - player.storey);
  /** @type {(a: Thing, b: Thing) => number} */
  const byGap = nearestFirst(({ col, row }) => (col - player.col) ** 2 + (row - player.row) ** 2);
  const nearest = movableIn(states)
    .filter((it) => it.tile.chases && it.visible && !it.flinch && !it.drop)
    .filter((it) => distance(it, player) < sight)
    .sort((a, b) => storeysAway(a) - storeysAway(b) || byGap(a, b))
    .slice(0, MOST_CHASERS);
  if (!nearest.length) return;
  const sees = sightOf(states[player.storey], player);
  const seeing = nearest.filter(({ col, row, storey }) =>
    sees(col, row, eyeY(states[storey].collisionMap.footing(col, row))),
  );
  const movers = seeing.map((chaser) => stepTowards(states[chaser.storey], chaser, player));
  seeing.forEach((chaser, n) => {
    chaser.yaw = bearing(player.col - chaser.col, player.row - chaser.row);
    arrive(states[chaser.storey], chaser, movers[n]);
  });
}

/** @param {State[]} states have their foes that reel or fall, and chasers that drop, advanced by a step */
export function recover(states) {
  for (const thing of movableIn(states).filter((it) => it.flinch || it.fall || it.drop)) {
    const [state, { knock, flinch, fall, drop }] = [states[thing.storey], thing];
    const speed = thing.dropSpeed + GRAVITY * STEP;
    const left = Math.max(drop - speed * STEP, 0);
    state.things.update(thing, {
      flinch: Math.max(flinch - 1, 0),
      fall: Math.max(fall - 1, 0),
      drop: left,
      dropSpeed: left && speed,
    });
    if (flinch && knock.some(Boolean) && !drop)
      arrive(state, thing, new Mover(state, thing.col, thing.row).slide(knock));
  }
}

/** @param {State[]} states have each chaser that is still in play put back where it was painted */
export function sendChasersHome(states) {
  for (const thing of movableIn(states).filter(({ tile, visible }) => tile.chases && visible)) {
    const { col, row, storey } = thing.home;
    states[thing.storey].things.send(thing, states[storey].things);
    const rest = { yaw: DEFAULT_YAW, flinch: 0, drop: 0, dropSpeed: 0 };
    states[storey].things.update(thing, { col, row, ...rest });
  }
}

/** @type {(states: State[]) => Thing[]} */
function movableIn(states) {
  return states.flatMap(({ things }) => things.movable);
}

/** @type {(state: State, chaser: Thing, player: Player) => Mover} where it is after a step */
function stepTowards(state, { tile, col, row }, player) {
  const [{ body, squareCells }, mover] = [state.level, new Mover(state, col, row)];
  const [across, down] = [player.col - col, player.row - row];
  const gap = Math.hypot(across, down);
  const stopAt = tile.pickup ? 0 : tile.hurts ? body.attackDistance : body.followDistance;
  const stride = Math.min(tile.chases * squareCells * STEP, gap - stopAt);
  return stride > EPSILON ? mover.slide([(across * stride) / gap, (down * stride) / gap]) : mover;
}

/**
 * Move a thing to where its mover is. If that is far below in another storey, it drops.
 * @type {(state: State, thing: Thing, mover: Mover) => void}
 */
function arrive(state, thing, mover) {
  if (mover.state !== state) {
    const drop = state.floorAt(thing.col, thing.row) - mover.floor;
    if (drop > HIGHEST_STEP) thing.drop = drop;
  }
  state.things.update(thing, { col: mover.col, row: mover.row });
  state.things.send(thing, mover.state.things);
}
