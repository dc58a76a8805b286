// What the world reports after each step, as in world/events.py.

/** @import { Tile } from "../data.js" */
/** @typedef {"open" | "locked" | "take" | "hurt" | "exit"} EventKind */
/** @typedef {{kind: EventKind, tile: Tile, col: number, row: number}} WorldEvent */

/** @type {(events: WorldEvent[]) => string} the message of the last event that has one, or "" */
export function latestMessage(events) {
  const messages = events.map(({ kind, tile }) => tile.messages[kind]);
  return messages.filter(Boolean).at(-1) ?? "";
}
