// What the world reports after each step, as in world/events.py.

import { Tile } from "../data.js";

export type EventKind =
  | "step"
  | "open"
  | "locked"
  | "take"
  | "give"
  | "hurt"
  | "strike"
  | "defeat"
  | "teleport"
  | "checkpoint"
  | "exit";

// A gate, a thing or a cell of floor that sets something off, and its place in grid space.
export interface Cause {
  tile: Tile;
  col: number;
  row: number;
  storey: number;
}

export interface WorldEvent extends Cause {
  kind: EventKind;
}
