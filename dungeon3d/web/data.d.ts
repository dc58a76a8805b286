// What the Python files in write/web/ write into a page.

export interface LevelData {
  rules: Rules;
  scene: Scene;
  hud: HudData;
}

// rules.py. A cell's number counts in reading order.

export interface Rules {
  width: number;
  height: number;
  grid: Uint8Array; // index into `tiles`
  doorAxes: Uint8Array; // 1 for a door that runs west to east, 2 for north to south
  ways: Uint8Array; // a bit for each compass direction in which the heights let one go on
  tiles: Tile[];
  body: Body;
  start: Start;
  totals: { allTreasure: number; allSecrets: number; dangers: number };
  collisionMap: CollisionData;
}

// In cells; see level/body.py.
export interface Body {
  radius: number;
  spriteRadius: number;
  foot: number;
  walkSpeed: number;
  runSpeed: number;
  reach: number;
  touch: number;
  followDistance: number;
  sight: number;
}

export interface Start {
  col: number;
  row: number;
  yaw: number;
}

export interface Tile {
  name: string;
  kind: string;
  blocks: boolean;
  pickup: boolean;
  needs: string;
  hurts: boolean;
  chases: number;
  says: string;
  isOpen: boolean;
  isGate: boolean;
  isPassable: boolean;
  isBillboard: boolean;
  isBarred: boolean;
  isKey: boolean;
  messages: Record<string, string>; // by the kind of event
}

export interface CollisionData {
  floors: Float32Array; // for each cell, with a rim of one round the level
  ceilings: Float32Array;
  cornerOffsets: Float32Array; // likewise: how far each of its four corners has moved
  lowestOpening: number;
  stairCells: Uint32Array;
  stairs: Float64Array; // treads below four corners; floor and its rise; ceiling and its rise
  blockSide: number;
  blocks: Float64Array[]; // barriers: floor, ceiling and openness behind; from and to
}

// scene.py

export interface Scene {
  chunks: ChunkData[];
  materials: Material[];
  sprites: Record<number, SpriteKind>; // by tile
  sky: Material | null;
  background: [red: number, green: number, blue: number];
  uniforms: Uniforms;
  flicker: Float32Array; // the lamps' brightness, 60 times a second
  lampRange: number;
  lens: { field: number; near: number; far: number };
  yRange: number[];
}

export type Uniforms = Record<string, boolean | number | number[]>;

export interface Material {
  program: number; // in the library
  picture: number | null;
  uniforms: Uniforms;
  blend: ["ONE", "ONE"] | null; // the names of any two blend factors
  vertices: number; // of the strip for each sprite
}

export interface SpriteKind {
  materials: Material[];
  fps: number;
  frames: number;
  range: number; // times the focal length: where it has become too small to see
}

export type Columns = Record<string, { width: number; values: Float32Array }>;

export interface MeshData {
  columns: Columns;
  indices: Uint32Array;
  parts: [material: number, firstTriangle: number, stop: number][];
}

export interface GatesData {
  mesh: MeshData; // shut
  owners: Uint32Array; // each vertex's gate
  cells: Uint32Array;
  travels: Float32Array; // x, y and z by which a door opens
  depths: Float32Array; // y by which a secret sinks
}

export interface SpritesData {
  tile: number;
  cells: Uint32Array; // empty for decor
  columns: Columns;
}

export interface ChunkData {
  box: [left: number, top: number, right: number, bottom: number];
  meshes: MeshData[];
  gates: GatesData | null;
  sprites: SpritesData[];
  light: LightData;
}

// light.py

export interface LightData {
  shape: number[];
  texels: Uint8Array;
  // The texels at these places, once the gates in these cells are open or their lamps gone.
  changes: { cells: Uint32Array; places: Uint32Array; texels: Uint8Array }[];
  probes: [col: number, row: number, u: number, v: number][]; // two corners of the sprites' light
}

// library.py

export interface LibraryData {
  programs: [vertex: string, fragment: string][];
  pictures: PictureData[];
}

export interface PictureData {
  shape: number[]; // layers if it has any, height and width
  repeats: boolean[];
  isCrisp: boolean;
  isJpeg: boolean;
  bytes: Uint8Array<ArrayBuffer>;
}

// hud.py

export interface HudData {
  title: string;
  style: Record<string, string>; // CSS variables
  plans: Uint8Array<ArrayBuffer>[]; // PNGs of the map: as painted, and with all gone that can go
  zoom: number; // its pixels to a cell
  keys: Record<string, Uint8Array<ArrayBuffer>>; // PNGs
}
