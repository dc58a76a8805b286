// A level in play as plain data, and back. docs/web.md describes the format.

import { eyeY } from "../world/body.js";
import { DOOR_WAIT, IMMUNE_STEPS, MAX_PITCH, OPEN } from "../world/constants.js";
import { Explored } from "../world/explored.js";
import { NO_PATCH } from "../world/level.js";
import { World } from "../world/world.js";
import { flag, integer, list, number, orNull, record } from "./shape.js";

/** @import { Level } from "../world/level.js" */
/** @import { Shape } from "./shape.js" */
/** @typedef {ReturnType<typeof snapshotOf>} Snapshot */

/**
 * Return all that has changed in a level. Velocities and animations are left out.
 * @param {World} world
 * @param {Explored} explored
 */
export function snapshotOf(world, explored) {
  const {
    level,
    quest,
    state: { doors, things },
  } = world;
  const { col, row, yaw, pitch } = world.player;
  return {
    player: { col, row, yaw, pitch },
    hasArrived: world.arrival !== NO_PATCH,
    health: world.health,
    immuneSteps: world.immuneSteps,
    checkpoint: world.checkpoint,
    seconds: world.seconds,
    hurts: world.hurts,
    secrets: quest.secrets,
    held: [...quest.inventory.held].map(([name, times]) => ({ name, times })),
    spent: [...quest.spent],
    gates: [...level.gates.keys()]
      .filter((cell) => doors.openness[cell] || doors.moving.has(cell))
      .map((cell) => ({
        cell,
        openness: doors.moving.get(cell)?.openness ?? doors.openness[cell] / OPEN,
        wait: doors.moving.get(cell)?.wait ?? null,
        push: doors.pushes[cell],
      })),
    gone: [...things.byAnchor.values()].filter((it) => !it.visible).map((it) => it.home.anchor),
    things: things.movable.map((it) => ({
      cell: it.home.anchor,
      col: it.col,
      row: it.row,
      yaw: it.yaw,
      blows: it.blows,
      isUsed: it.isUsed,
      hasRemains: it.hasRemains,
    })),
    seen: explored.seen,
  };
}

/**
 * Return the world and the map that a snapshot describes, or null if it does not fit the level.
 * @type {(level: Level, saved: Snapshot) => {world: World, explored: Explored} | null}
 */
export function restore(level, saved) {
  const world = new World(level);
  if (!shapeIn(world)(saved)) return null;
  const {
    quest,
    state: { doors, things, collisionMap },
  } = world;
  const { col, row, yaw, pitch } = saved.player;
  world.walker.player = { col, row, yaw, pitch, height: eyeY(collisionMap.footing(col, row)) };
  world.arrival = saved.hasArrived ? world.patch : NO_PATCH;
  const { health, immuneSteps, checkpoint, seconds, hurts } = saved;
  Object.assign(world, { health, immuneSteps, checkpoint, seconds, hurts });

  doors.moving.clear();
  for (const { cell, openness, wait, push } of saved.gates) {
    doors.setOpenness(cell, openness);
    doors.pushes[cell] = push;
    if (wait !== null) doors.moving.set(cell, { openness, wait });
  }
  for (const it of saved.things) {
    const { blows, isUsed, hasRemains } = it;
    things.update(things.at(it.cell), {
      col: it.col,
      row: it.row,
      yaw: it.yaw,
      blows,
      isUsed,
      hasRemains,
    });
  }
  for (const cell of saved.gone) things.remove(things.at(cell));
  quest.secrets = saved.secrets;
  quest.spent = new Set(saved.spent);
  quest.inventory.held = new Map(saved.held.map(({ name, times }) => [name, times]));
  quest.gain([]);
  quest.clearReports();

  const explored = new Explored(world);
  for (const cell of saved.seen) explored.reveal(cell);
  return { world, explored };
}

/** @type {(world: World) => Shape} the shape of a snapshot of this world's level */
function shapeIn({ level, state }) {
  const { rules } = level;
  const names = rules.tiles.flatMap((tile) =>
    tile.pickup ? [tile.name, ...tile.gives] : tile.gives,
  );
  const cell = integer(0, rules.grid.length - 1);
  /** @type {(found: Map<number, unknown>) => Shape} */
  const anchorIn = (found) => (value) => found.has(value);
  const pose = { col: number(0, level.width), row: number(0, level.height), yaw: number(0, 360) };
  /** @type {(fields: Record<string, Shape>) => Shape} a pose on a floor, with more fields */
  const standing = (fields) => (value) =>
    record({ ...pose, ...fields })(value) &&
    level.tileAt(...state.collisionMap.cellAt(value.col, value.row)).isOpen;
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
        cell: anchorIn(level.gates),
        openness: number(0, 1),
        wait: orNull(number(-1, DOOR_WAIT)),
        push: integer(0, 4),
      }),
    ),
    gone: list(anchorIn(level.things)),
    things: list(
      record({
        ...pose,
        cell: anchorIn(level.things),
        blows: integer(0),
        isUsed: flag,
        hasRemains: flag,
      }),
    ),
    seen: list(cell),
  });
}
