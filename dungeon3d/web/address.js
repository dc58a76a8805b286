// Parses the options in the URL's fragment: at=COL,ROW[,STOREY], yaw=DEGREES and hud=0.

import { Level } from "./world/level.js";
import { COMPASS } from "./world/space.js";

/** @import { Rules, Start, Tile } from "./data.js" */

/**
 * Return the start and display options. An invalid option is ignored, and named in `warning`.
 * `isPlain` is whether there are no options, so that the run is loaded and saved.
 * @type {(hash: string, level: Level) => {start: Start, hasTitle: boolean, isPlain: boolean, hasHud: boolean, warning: string}}
 */
export function readAddress(hash, level) {
  const options = new URLSearchParams(hash.slice(1));
  const [at, yaw, hasHud] = [options.get("at"), options.get("yaw"), options.get("hud") !== "0"];
  let [start, warning] = [level.rules.start, ""];
  if (at !== null) {
    const found = startAt(level.rules, at);
    if (typeof found === "string") warning = found;
    else start = found;
  }
  if (yaw?.trim() && Number.isFinite(Number(yaw))) start = { ...start, yaw: Number(yaw) };
  else if (yaw !== null) warning = `yaw=${yaw} is not a number`;
  const hasTitle = at === null && yaw === null && hasHud;
  return { start, hasTitle, isPlain: hasTitle && !options.has("hud"), hasHud, warning };
}

/** @type {(rules: Rules, at: string) => Start | string} the start in a cell, or what is wrong with it */
function startAt(rules, at) {
  const [col, row, storey = 0] = at.split(",").map(Number);
  const noFloor = `at=${at} is not the column and row of a cell with a floor`;
  if (!/^ *\d+ *(, *\d+ *){1,2}$/.test(at)) return noFloor;
  if (storey >= rules.storeys.length) return `at=${at}: there is no storey ${storey}`;
  const [level, below] = [storey, Math.max(storey - 1, 0)].map((each) => new Level(rules, each));
  const tile = level.tileAt(col, row);
  const isStairwell = tile.kind === "hole" && below.tileAt(col, row).kind === "stairs";
  if (!tile.isOpen && !isStairwell) return noFloor;
  return { col, row, storey, yaw: yawOfLongestView(level, col, row), within: [0.5, 0.5] };
}

/**
 * Return the compass yaw, in degrees, with the longest straight walk; as level/navigation/start.py.
 * @type {(level: Level, col: number, row: number) => number}
 */
function yawOfLongestView(level, col, row) {
  const lengths = COMPASS.map(([x, y], side) => {
    /** @type {(steps: number) => number} */
    const cell = (steps) => level.numberOf(col + x * steps, row + y * steps);
    /** @type {(tile: Tile) => boolean} */
    const isFree = (tile) => tile.isPassable && !tile.isGate;
    let [clear, open] = [0, 0];
    while ((level.rules.ways[cell(clear)] >> side) & 1 && isFree(level.tileOf(cell(clear + 1))))
      clear++;
    while (level.tileOf(cell(open + 1)).isOpen) open++;
    [clear, open] = [clear, open].map((cells) => Math.floor(cells / level.squareCells));
    return clear + open / level.rules.grid.length; // the fraction breaks ties: face a door
  });
  return 90 * lengths.indexOf(Math.max(...lengths));
}
