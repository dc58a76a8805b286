// A level in play as plain data, and back. docs/web.md describes the format.
// Cells are numbered among all storeys', and a place with no storey is in the lowest.

import { eyeY } from "../world/body.js";
import { DOOR_WAIT, IMMUNE_STEPS, MAX_PITCH, OPEN } from "../world/constants.js";
import { Explored } from "../world/explored.js";
import { NO_PATCH } from "../world/level.js";
import { World } from "../world/world.js";
import { flag, integer, list, number, optional, orNull, record } from "./shape.js";

/** @import { Level } from "../world/level.js" */
/** @import { State } from "../world/state.js" */
/** @import { Shape } from "./shape.js" */
/** @typedef {ReturnType<typeof snapshotOf>} Snapshot */

/**
 * Return all that has changed in a level. Velocities and animations are left out.
 * @param {World} world
 * @param {Explored} explored
 */
export function snapshotOf(world, explored) {
  const { states, walker, quest, vitals, triggers } = world;
  const { col, row, yaw, pitch } = world.player;
  return {
    player: { col, row, storey: walker.ground.level.storey, yaw, pitch },
    hasArrived: triggers.arrival !== NO_PATCH,
    health: vitals.health,
    immuneSteps: vitals.immuneSteps,
    checkpoint: vitals.checkpoint,
    seconds: world.seconds,
    hurts: vitals.hurts,
    secrets: quest.secrets,
    held: [...quest.inventory.held].map(([name, times]) => ({ name, times })),
    spent: [...quest.spent],
    gates: states.flatMap(({ level, doors }) =>
      [...level.gates.keys()]
        .filter((cell) => doors.openness[cell] || doors.moving.has(cell))
        .map((cell) => ({
          cell: level.firstCell + cell,
          openness: doors.moving.get(cell)?.openness ?? doors.openness[cell] / OPEN,
          wait: doors.moving.get(cell)?.wait ?? null,
          push: doors.pushes[cell],
        })),
    ),
    gone: states.flatMap(({ level, things }) =>
      [...things.byAnchor].filter(([, it]) => !it.visible).map(([cell]) => level.firstCell + cell),
    ),
    things: states
      .flatMap(({ things }) => things.movable)
      .map((it) => ({
        cell: states[it.home.storey].level.firstCell + it.home.anchor,
        col: it.col,
        row: it.row,
        storey: it.storey,
        yaw: it.yaw,
        blows: it.blows,
        isUsed: it.isUsed,
        hasRemains: it.hasRemains,
      })),
    seen: states.flatMap(({ level }) =>
      explored.storeys[level.storey].seen.map((cell) => level.firstCell + cell),
    ),
  };
}

/**
 * Return the world and the map that a snapshot describes, or null if it does not fit the level.
 * @type {(level: Level, saved: Snapshot) => {world: World, explored: Explored} | null}
 */
export function restore(level, saved) {
  const world = new World(level);
  if (!shapeIn(world)(saved)) return null;
  const { states, walker, quest, vitals, triggers } = world;
  const { col, row, storey = 0, yaw, pitch } = saved.player;
  const height = eyeY(states[storey].collisionMap.footing(col, row));
  walker.player = { col, row, storey, yaw, pitch, height };
  triggers.arrival = saved.hasArrived ? triggers.patch : NO_PATCH;
  const { health, immuneSteps, checkpoint, hurts } = saved;
  Object.assign(vitals, { health, immuneSteps, hurts });
  vitals.checkpoint = checkpoint && { ...checkpoint, storey: checkpoint.storey ?? 0 };
  world.seconds = saved.seconds;
  restoreStoreys(world, saved);
  quest.secrets = saved.secrets;
  quest.spent = new Set(saved.spent);
  quest.inventory.held = new Map(saved.held.map(({ name, times }) => [name, times]));
  quest.gain([]);
  quest.clearReports();

  const explored = new Explored(world);
  for (const [state, cell] of saved.seen.map((each) => locate(world, each)))
    explored.storeys[state.level.storey].reveal(cell);
  return { world, explored };
}

/** @type {(world: World, saved: Snapshot) => void} put back the gates and the things */
function restoreStoreys(world, saved) {
  for (const { doors } of world.states) doors.moving.clear();
  for (const { cell, openness, wait, push } of saved.gates) {
    const [{ doors }, anchor] = locate(world, cell);
    doors.setOpenness(anchor, openness);
    doors.pushes[anchor] = push;
    if (wait !== null) doors.moving.set(anchor, { openness, wait });
  }
  for (const { cell, col, row, storey = 0, yaw, blows, isUsed, hasRemains } of saved.things) {
    const [home, anchor] = locate(world, cell);
    const thing = home.things.at(anchor);
    const { things } = world.states[thing.storey];
    things.update(thing, { col, row, yaw, blows, isUsed, hasRemains });
    things.send(thing, world.states[storey].things);
  }
  for (const [{ things }, anchor] of saved.gone.map((each) => locate(world, each)))
    things.remove(things.at(anchor));
}

/** @type {(world: World, cell: number) => [State, number]} a cell's storey, and its number there */
function locate({ states, level }, cell) {
  const { length } = level.rules.grid;
  return [states[Math.floor(cell / length)], cell % length];
}

/** @type {(world: World) => Shape} the shape of a snapshot of this world's level */
function shapeIn(world) {
  const [{ states }, { rules }] = [world, world.level];
  const names = rules.tiles.flatMap((tile) =>
    tile.pickup ? [tile.name, ...tile.gives] : tile.gives,
  );
  const cell = integer(0, states.length * rules.grid.length - 1);
  /** @type {(table: "gates" | "things") => Shape} */
  const anchorIn = (table) => (value) => {
    const [state, anchor] = cell(value) ? locate(world, value) : [];
    return Boolean(state?.level[table].has(anchor ?? -1));
  };
  const pose = {
    col: number(0, rules.width),
    row: number(0, rules.height),
    storey: optional(integer(0, states.length - 1)),
    yaw: number(0, 360),
  };
  /** @type {(fields: Record<string, Shape>) => Shape} a pose on a floor, with more fields */
  const standing = (fields) => (value) =>
    record({ ...pose, ...fields })(value) &&
    Boolean(states[value.storey ?? 0].collisionMap.span(value.col, value.row));
  return record({
    player: standing({ pitch: number(-MAX_PITCH, MAX_PITCH) }),
    hasArrived: flag,
    health: integer(1, rules.health),
    immuneSteps: integer(0, IMMUNE_STEPS),
    checkpoint: orNull(standing({ owner: cell })),
    seconds: number(0),
    hurts: integer(0),
    secrets: integer(0, rules.totals.allSecrets),
    held: list(record({ name: (value) => names.includes(value), times: integer(1) })),
    spent: list(cell),
    gates: list(
      record({
        cell: anchorIn("gates"),
        openness: number(0, 1),
        wait: orNull(number(-1, DOOR_WAIT)),
        push: integer(0, 4),
      }),
    ),
    gone: list(anchorIn("things")),
    things: list(
      record({
        ...pose,
        cell: anchorIn("things"),
        blows: integer(0),
        isUsed: flag,
        hasRemains: flag,
      }),
    ),
    seen: list(cell),
  });
}
