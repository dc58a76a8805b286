// What the address asks for after its #: at=COL,ROW, yaw=DEGREES and hud=0.

import { COMPASS } from "./world/space.js";

/** @import { Start, Tile } from "./data.js" */
/** @import { Level } from "./world/level.js" */

/**
 * What cannot be followed is left out, and named in `complaint`.
 * @type {(hash: string, level: Level) => {start: Start, hasTitle: boolean, hasHud: boolean, complaint: string}}
 */
export function readAddress(hash, level) {
  const asked = new URLSearchParams(hash.slice(1));
  const [at, yaw, hasHud] = [asked.get("at"), asked.get("yaw"), asked.get("hud") !== "0"];
  let [start, complaint] = [level.rules.start, ""];
  if (at !== null) {
    const [col, row] = at.split(",").map(Number);
    if (/^ *\d+ *, *\d+ *$/.test(at) && level.tileAt(col, row).isOpen) {
      start = { col, row, yaw: longestLine(level, col, row) };
    } else complaint = `at=${at} is not the column and row of a cell with a floor`;
  }
  if (yaw?.trim() && Number.isFinite(Number(yaw))) start = { ...start, yaw: Number(yaw) };
  else if (yaw !== null) complaint = `yaw=${yaw} is not a number`;
  return { start, hasTitle: at === null && yaw === null && hasHud, hasHud, complaint };
}

/** @type {(level: Level, col: number, row: number) => number} its yaw, as in level/navigation/start.py */
function longestLine(level, col, row) {
  const lengths = COMPASS.map(([x, y], side) => {
    /** @type {(steps: number) => number} */
    const cell = (steps) => level.numberOf(col + x * steps, row + y * steps);
    /** @type {(tile: Tile) => boolean} */
    const isFree = (tile) => tile.isPassable && !tile.isGate;
    let [clear, open] = [0, 0];
    while ((level.rules.ways[cell(clear)] >> side) & 1 && isFree(level.tileOf(cell(clear + 1))))
      clear++;
    while (level.tileOf(cell(open + 1)).isOpen) open++;
    return clear + open / level.rules.grid.length; // in a closet, face the door
  });
  return 90 * lengths.indexOf(Math.max(...lengths));
}
