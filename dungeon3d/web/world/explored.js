// Fog of war: the cells that the player has seen. Unlike the rules, it is the exact twin of
// viewer/explored.py only with one cell to a square.
//
// Sight is tested once for each area: the open cells of one square that are joined within it. So a
// place costs the same at any number of cells to a square, and nothing shows through a thin wall.

import { EYE_HEIGHT } from "./constants.js";
import { sightOf } from "./line_of_sight.js";
import { COMPASS, cellsAround } from "./space.js";

/** @import { Player } from "./body.js" */
/** @import { Point } from "./space.js" */
/** @import { State } from "./state.js" */
/** @import { World } from "./world.js" */
/** @typedef {{cells: number[], probe: Point, isSeen: boolean}} Area `probe` is the point tested */

const SURROUNDS = ["wall", "secret", "window"];
const NEIGHBOURS = cellsAround(0, 0, 1);

/** What has been seen of each storey of one world. */
export class Explored {
  #world;

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
    this.storeys = world.states.map((state) => new ExploredStorey(state));
  }

  /** Add what is in sight in the player's storey. */
  update() {
    this.storeys[this.#world.player.storey].update(this.#world.player);
  }
}

export class ExploredStorey {
  /** @type {Set<number>} what has been in sight, with the walls and doors round it */
  known = new Set();
  /** @type {number[]} a cell of each area that has been seen */
  seen = [];
  /** @type {Map<number, Area[]>} by the top left cell of their square */
  #areas = new Map();
  #lookedFrom = "";
  #state;

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
  }

  /** @param {Player} player adds what they see, if in another half square or a gate has opened or shut */
  update(player) {
    const [state, { level }] = [this.#state, this.#state];
    const cell = state.collisionMap.cellAt(player.col, player.row);
    const side = level.squareCells;
    const shut = state.doors.shutAround(...cell, level.body.sight).length;
    const halves = [player.col, player.row].map((at) => Math.floor((2 * at) / side));
    const stand = String([...halves, shut]);
    if (stand === this.#lookedFrom) return;
    this.#lookedFrom = stand;

    const sees = sightOf(state, player);
    const [col, row, reach] = [cell[0] / side, cell[1] / side, level.body.sight / side];
    const squares = cellsAround(col, row, reach);
    const untried = new Set(
      squares.flatMap((square) => this.#areasIn(...square)).filter(({ isSeen }) => !isSeen),
    );
    this.reveal(level.numberOf(...cell));
    // Only squares near those already seen are tried: most of the rest lie behind walls.
    const seen = squares.filter((square) => this.#areasIn(...square).some(({ isSeen }) => isSeen));
    for (const from of seen) {
      for (const square of cellsAround(...from, 2)) {
        for (const area of this.#areasIn(...square)) {
          if (!untried.delete(area)) continue;
          const [x, y] = area.probe;
          const { floor, ceiling } = state.collisionMap.cellSpan(Math.floor(x), Math.floor(y));
          if (!sees(x, y, floor + Math.min(EYE_HEIGHT, (ceiling - floor) / 2))) continue;
          this.#add(area);
          seen.push(square);
        }
      }
    }
  }

  /** @param {number} cell has its area marked as seen */
  reveal(cell) {
    const { level } = this.#state;
    const [col, row] = level.cellOf(cell).map((at) => Math.floor(at / level.squareCells));
    for (const area of this.#areasIn(col, row)) if (area.cells.includes(cell)) this.#add(area);
  }

  /** @type {(col: number, row: number) => Area[]} `col` and `row` count squares */
  #areasIn(col, row) {
    const { level } = this.#state;
    const side = level.squareCells;
    const [left, top] = [col * side, row * side];
    const corner = level.numberOf(left, top);
    if (corner < 0) return [];
    let areas = this.#areas.get(corner);
    if (areas) return areas;
    this.#areas.set(corner, (areas = []));
    const last = /** @type {Point} */ ([left + side - 1, top + side - 1]);
    const rest = new Set(
      level.find((tile) => tile.isOpen || tile.kind === "hole", [left, top], last),
    );
    for (const first of rest) {
      const { isGate } = level.tileOf(first);
      rest.delete(first);
      const cells = [first];
      for (const cell of cells) {
        for (const next of this.#beside(cell, COMPASS)) {
          if (level.tileOf(next).isGate === isGate && rest.delete(next)) cells.push(next);
        }
      }
      areas.push({ cells, probe: this.#middleOf(cells), isSeen: false });
    }
    return areas;
  }

  /** @type {(cells: number[]) => Point} their centroid or, if that is outside them, a cell's middle */
  #middleOf(cells) {
    const { level } = this.#state;
    const points = cells.map((cell) => level.cellOf(cell));
    const [x, y] = [0, 1].map((n) => points.reduce((sum, at) => sum + at[n], 0) / cells.length);
    const isInside = cells.includes(level.numberOf(Math.round(x), Math.round(y)));
    const [col, row] = isInside ? [x, y] : points[points.length >> 1];
    return [col + 0.5, row + 0.5];
  }

  /**
   * Mark an area as seen. The walls and doors beside it become known, to the depth of a square.
   * @param {Area} area
   */
  #add(area) {
    if (area.isSeen) return;
    area.isSeen = true;
    this.seen.push(area.cells[0]);
    this.#spread(area.cells, NEIGHBOURS, SURROUNDS);
    this.#spread(area.cells, COMPASS, ["door"]);
  }

  /**
   * Make cells known, and those that a square's length of `steps` through some kinds leads to.
   * @type {(cells: number[], steps: Point[], kinds: string[]) => void}
   */
  #spread(cells, steps, kinds) {
    const { level } = this.#state;
    const reached = new Set(cells);
    for (let depth = 0, front = cells; depth < level.squareCells; depth++) {
      const from = front;
      front = [];
      for (const cell of from) {
        for (const next of this.#beside(cell, steps)) {
          if (reached.has(next) || !kinds.includes(level.tileOf(next).kind)) continue;
          reached.add(next);
          front.push(next);
        }
      }
    }
    for (const cell of reached) this.known.add(cell);
  }

  /** @type {(cell: number, steps: Point[]) => number[]} */
  #beside(cell, steps) {
    const { level } = this.#state;
    const [col, row] = level.cellOf(cell);
    return steps.map((step) => level.numberOf(col + step[0], row + step[1]));
  }
}
