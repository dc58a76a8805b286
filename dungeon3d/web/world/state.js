// All that can change in a storey, apart from the player, as in world/state.py.

import { outlineWalls, slide } from "./collision.js";
import { CollisionMap } from "./collision_map.js";
import { VERTICAL_REACH } from "./constants.js";
import { Doors } from "./doors.js";
import { Level } from "./level.js";
import { StackMap, sharesAir } from "./stack_map.js";
import { Things } from "./things.js";

/** @import { Circle, Obstacles } from "./collision.js" */
/** @import { Point, Spot } from "./space.js" */
/** @import { Thing } from "./things.js" */

export class State {
  /** @type {StackMap | undefined} */
  #stackMap;

  /**
   * @param {Level} level
   * @param {State[]} storeyStates of all storeys, from the ground up
   */
  constructor(level, storeyStates) {
    this.level = level;
    this.storeyStates = storeyStates;
    this.collisionMap = new CollisionMap(level);
    this.doors = new Doors(level);
    this.things = new Things(level);
  }

  /** @type {(level: Level) => State[]} the state of each of a level's storeys as play begins */
  static ofStoreys(level) {
    /** @type {State[]} */
    const states = [];
    for (const storey of level.rules.storeys.keys())
      states.push(
        new State(storey === level.storey ? level : new Level(level.rules, storey), states),
      );
    return states;
  }

  /** The shape of all storeys together, which they share. Only for a level of several. */
  get stackMap() {
    const [states, [lowest]] = [this.storeyStates, this.storeyStates];
    return (lowest.#stackMap ??= new StackMap(
      lowest.level,
      states.map(({ collisionMap }) => collisionMap),
    ));
  }

  /** Changes whenever a gate moves, or a painted thing leaves its place or returns to it. */
  get revision() {
    return this.things.revision + this.doors.revision;
  }

  /** @type {(col: number, row: number) => boolean} */
  isShut(col, row) {
    return this.doors.isShut(this.level.anchorAt(col, row));
  }

  /** @type {(col: number, row: number) => boolean} */
  isSolid(col, row) {
    const tile = this.level.tileAt(col, row);
    return !tile.isOpen || tile.blocksCell || this.isShut(col, row);
  }

  /** @type {(col: number, row: number) => number} a floor's y; where there is none, its cell's sector's */
  floorAt(col, row) {
    const map = this.collisionMap;
    return (map.span(col, row) ?? map.cellSpan(...map.cellAt(col, row))).floor;
  }

  /** @type {(col: number, row: number) => State} where a body at this point comes to rest */
  groundAt(col, row) {
    const { level, collisionMap } = this;
    const falls = level.storey && collisionMap.isOpenBelow(...collisionMap.cellAt(col, row));
    return falls ? this.storeyStates[level.storey - 1].groundAt(col, row) : this;
  }

  /**
   * The storey that a body at `origin` meets at a point near by. That is another one across the
   * head of stairs, and none where a floor lies between.
   * @type {(origin: Spot, col: number, row: number) => State | undefined}
   */
  beside(origin, col, row) {
    if (!this.level.isStacked) return this;
    const floor = this.floorAt(origin.col, origin.row);
    const found = this.#neighbours
      .reverse()
      .find((it) => it.collisionMap.span(col, row) && this.#meets(floor, it, col, row));
    return found ?? (this.collisionMap.span(col, row) ? undefined : this);
  }

  /**
   * `Things.around` a point, of whichever storeys a body at `origin` could touch.
   * @type {(origin: Spot, col: number, row: number, reach: number) => Thing[]}
   */
  thingsBeside(origin, col, row, reach) {
    if (!this.level.isStacked) return this.things.around(col, row, reach);
    const floor = this.floorAt(origin.col, origin.row);
    return this.#neighbours.flatMap((state) =>
      state.things
        .around(col, row, reach)
        .filter((it) => it.drop < VERTICAL_REACH && this.#meets(floor, state, it.col, it.row)),
    );
  }

  /** @type {(col: number, row: number, head?: number) => Obstacles} what a body here could touch; see `Mover` */
  obstacles(col, row, head = -Infinity) {
    const { level, collisionMap } = this;
    const here = level.isStacked && collisionMap.footing(col, row);
    const outlines = this.#neighbours.flatMap((state) =>
      state
        .#boxesAround(col, row)
        .filter(({ cell: [x, y] }) => !here || this.#meets(here.floor, state, x + 0.5, y + 0.5)),
    );
    return {
      walls: [
        ...(here ? this.stackMap.walls(col, row, here, head) : collisionMap.walls(col, row)),
        ...outlines.flatMap(({ outline }) => outlineWalls(outline, level.body.radius)),
      ],
      circles: this.thingsBeside({ col, row }, col, row, level.squareCells)
        .filter(({ tile }) => !tile.isPassable)
        .map((it) => /** @type {Circle} */ ([it.col, it.row, level.body.spriteRadius])),
    };
  }

  /** This storey, and those just below and above it. */
  get #neighbours() {
    return this.storeyStates.slice(Math.max(this.level.storey - 1, 0), this.level.storey + 2);
  }

  /**
   * Whether a body on this storey's floor at a y can touch a point of any storey.
   * @type {(floor: number, other: State, col: number, row: number) => boolean}
   */
  #meets(floor, other, col, row) {
    const span = other.collisionMap.span(col, row);
    if (!span) return other === this;
    return sharesAir(floor, span) && (other === this || floor - span.floor < VERTICAL_REACH);
  }

  /** @type {(col: number, row: number) => {cell: Point, outline: Point[]}[]} shut gates and blocking cells */
  #boxesAround(col, row) {
    const { level } = this;
    const reach = Math.floor(level.squareCells / 2) + 1;
    const cells = level.findAround((tile) => tile.isGate || tile.blocksCell, col, row, reach);
    const gates = level
      .gatesOf(cells)
      .map(({ anchor, box }) => ({ cell: level.cellOf(anchor), outline: box }))
      .filter(({ cell }) => this.isSolid(...cell));
    const blocking = cells
      .filter((cell) => level.tileOf(cell).blocksCell)
      .map((cell) => ({ cell: level.cellOf(cell), outline: cellOutline(...level.cellOf(cell)) }));
    return [...gates, ...blocking];
  }
}

/** A body on the move, which is followed from storey to storey. */
export class Mover {
  #head;

  /**
   * @param {State} state
   * @param {number} col
   * @param {number} row
   * @param {number} head the y of the top of a body that falls, which lintels then stop
   */
  constructor(state, col, row, head = -Infinity) {
    this.state = state;
    this.col = col;
    this.row = row;
    this.#head = head;
  }

  /** The y of the floor under it. */
  get floor() {
    return this.state.floorAt(this.col, this.row);
  }

  /** @type {(by: Point) => Mover} try to move by so many columns and rows */
  slide(by) {
    this.#go(...slide(this.col, this.row, by, this.state.level.body.radius, this.obstacles));
    return this;
  }

  /** @type {(col: number, row: number) => Obstacles} go to a point near by; what could be touched there */
  obstacles = (col, row) => {
    this.#go(col, row);
    return this.state.obstacles(col, row, this.#head);
  };

  /** @type {(col: number, row: number) => void} */
  #go(col, row) {
    const { state } = this;
    const storey = state.level.isStacked ? state.stackMap.storeyAt(col, row, this.floor) : 0;
    this.state = state.storeyStates[storey ?? state.level.storey];
    [this.col, this.row] = [col, row];
  }
}

/** @type {(col: number, row: number) => Point[]} counter-clockwise as seen from above */
function cellOutline(col, row) {
  return [
    [col, row],
    [col, row + 1],
    [col + 1, row + 1],
    [col + 1, row],
  ];
}
