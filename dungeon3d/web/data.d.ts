// The data that write/web/ embeds in a page. Each section names the file that writes it.

export interface LevelData {
  rules: Rules;
  scene: Scene;
  hud: HudData;
  sounds: SoundData;
}

// rules.py. A cell's number is row * width + col.

export interface Rules {
  width: number;
  height: number;
  squareCells: number; // cells along a square's side
  wallHeight: number; // world units
  storeyHeight: number;
  storeys: StoreyRules[]; // from the ground up
  blockSide: number; // cells along the side of a block of barriers
  // With several storeys, the barriers of all, in place of their own. A row per edge: its two ends;
  // the floor and ceiling in front; the y under which a head passes; each storey's floor behind it,
  // then each one's ceiling.
  stackBlocks: Float64Array[];
  tiles: Tile[];
  body: Body;
  start: Start;
  startGifts: string[];
  health: number; // of the player, when full
  totals: { allTreasure: number; allSecrets: number; dangers: number };
}

export interface StoreyRules {
  grid: Uint8Array; // index into `tiles`; a hole where stairs from below cut the floor away
  floors: Uint8Array; // likewise, with each thing and gate replaced by the floor under it
  // Per cell, 1 + the first cell of its patch of floor, or 0. Empty if no floor acts underfoot.
  floorPatches: Uint32Array;
  // A gate's or thing's state is kept at its anchor cell. These are its other cells.
  patches: { cells: Uint32Array; anchors: Uint32Array };
  things: Float64Array; // per sprite or exit, its column and row, which lie in its anchor
  gates: GateTable;
  ways: Uint8Array; // per cell, a bit for each compass direction in which the heights allow a step
  collisionMap: CollisionData;
}

// A rectangle is the column and row of each corner, counter-clockwise as seen from above.
export interface GateTable {
  anchors: Uint32Array;
  middles: Float64Array; // per gate, the column and row of the middle of its cells
  doorways: Float64Array; // per gate, the rectangle of its opening
  boxes: Float64Array; // per gate, the rectangle that it blocks when shut
  slideRoom: Uint8Array; // per gate, a bit for each compass direction in which a secret can slide
}

// The player's sizes in cells, and speeds in cells a second; see level/body.py.
export interface Body {
  radius: number;
  spriteRadius: number;
  foot: number;
  walkSpeed: number;
  runSpeed: number;
  reach: number;
  useReach: number;
  knockback: number;
  stride: number;
  touch: number;
  followDistance: number;
  attackDistance: number;
  earshot: number;
  sight: number;
}

export interface Start {
  col: number;
  row: number;
  storey: number;
  yaw: number;
  within: [across: number, down: number]; // where in the cell, from 0 to 1
}

// How many times each name must be held, with "all" counted out.
export type Needs = [name: string, times: number][];

export interface Tile {
  name: string;
  kind: string;
  blocks: boolean;
  pickup: boolean;
  heals: boolean;
  needs: Needs;
  gives: string[];
  until: Needs | null;
  automatic: boolean;
  landing: { col: number; row: number; storey: number } | null; // where it teleports the player to
  checkpoint: boolean;
  health: number;
  usedSprite: number | null; // index into the scene's sprites, of its `used_texture`
  hurts: boolean;
  chases: number; // squares a second
  says: { text: string; needs: Needs }[];
  isOpen: boolean;
  isGate: boolean;
  isPassable: boolean;
  isBillboard: boolean;
  blocksCell: boolean;
  isKey: boolean;
  isTreasure: boolean;
  isUsable: boolean;
  actsUnderfoot: boolean;
}

export interface CollisionData {
  floors: Float32Array; // y in world units per cell, with one cell of padding round the level
  ceilings: Float32Array;
  bottoms: Float32Array; // of the solid under each floor; empty with one storey, as are the next two
  tops: Float32Array; // of the solid over each ceiling
  isOpenBelow: Uint8Array; // per cell, with no padding
  deformedCells: Uint32Array; // indices of the padded cells whose corners smoothing has moved
  cornerOffsets: Float32Array; // per deformed cell, the x and y offsets in cells of its four corners
  lowestOpening: number;
  stairCells: Uint32Array;
  stairs: Float64Array; // per cell: treads below its 4 corners; floor and rise; ceiling and rise
  blocks: Float64Array[]; // a row per edge: the floor, ceiling and isOpen behind it; its two ends
}

// scene.py

export interface Scene {
  chunks: ChunkData[];
  materials: Material[];
  sprites: Record<number, SpriteKind>; // by tile
  sky: Material | null;
  background: [red: number, green: number, blue: number];
  uniforms: Uniforms;
  flicker: Float32Array; // factors of the player's light and of lamps: a loop of 60 pairs a second
  lampRange: number; // world units within which halos and shadows are drawn
  lens: { fov: number; near: number; far: number }; // degrees, and world units
  storeys: StoreyView[];
  yRange: number[]; // the lowest and highest y of anything in any storey
}

export interface StoreyView {
  yRange: number[]; // the lowest and highest y of anything that it draws
  // Its floor's lowest and highest y, and world rectangles round the gaps in it; null in storey 0.
  slab: { ys: number[]; openings: number[][] } | null;
  isRoofed: Uint8Array; // per cell, whether it and the cells round it are walls or have a roof
}

export type Uniforms = Record<string, boolean | number | number[]>;

export interface Material {
  program: number; // index into the library's programs
  picture: number | null; // index into the library's pictures
  bed: number | null; // likewise, of what shows through water
  uniforms: Uniforms;
  blend: ["ONE", "ONE"] | null; // source and destination factors, by any of WebGL's names
  mesh: number | null; // index into the library's meshes; without one, a sprite is a quad
}

export interface SpriteKind {
  materials: Material[];
  fps: number;
  frames: number;
  range: number; // times the focal length in pixels, the distance at which it is too small to draw
  farthest: number; // world units past which it is not drawn at any size
  radius: number; // world units from its foot that it, its shadow or its halo may reach
}

// Vertex or instance attributes by name, with `width` floats to a row.
export type Columns = Record<string, { width: number; values: Float32Array }>;

export interface MeshData {
  columns: Columns;
  indices: Uint32Array;
  parts: [material: number, firstTriangle: number, stop: number][];
}

export interface GatesData {
  mesh: MeshData; // with every gate shut
  owners: Uint32Array; // per vertex, the index of its gate
  cells: Uint32Array; // per gate, its anchor's number; the two leaves of a door share one
  travels: Float32Array; // per gate, the x, y and z by which a door moves to open
  depths: Float32Array; // per gate, the y by which a secret sinks
}

export interface SpritesData {
  tile: number;
  cells: Uint32Array; // per sprite, its anchor's number; empty for decor
  columns: Columns;
}

export interface ChunkData {
  storey: number;
  box: [left: number, top: number, right: number, bottom: number];
  overhang: number; // cells by which what it draws may stand out of `box`
  occluders: Occluders;
  sprites: SpritesData[];
  unpack: () => Promise<ChunkContent>; // added by embedded.js
}

// The bulk of a chunk, which is packed alone so that it can be unpacked when it is needed.
export interface ChunkContent {
  meshes: MeshData[];
  gates: GatesData | null;
  light: LightData;
}

// occlusion.py

// A row is a line's two ends in grid space, the y of its foot and top, and its kind; see
// visibility/occlusion.py.
export interface Occluders {
  fixed: Float32Array;
  gates: Float32Array; // which hide only while they are shut
  anchors: Uint32Array; // per row of `gates`
}

// light.py

export interface LightData {
  shape: number[]; // height and width
  texels: QuantisedLight; // with every gate shut and every lamp in place
  // New `texels` for the texel indices in `places`, once the `cells`' gates are open or lamps gone.
  changes: { storey: number; cells: Uint32Array; places: Uint32Array; texels: QuantisedLight }[];
  // Two opposite corners of the chunk, with their UVs in the lightmap's area for sprites.
  probes: [col: number, row: number, u: number, v: number][];
}

// Each is a whole number of its step: one for each texel, or two for `hues`.
export interface QuantisedLight {
  steps: [brightness: number, hue: number, occlusion: number];
  brightness: Uint8Array; // the brightest of red, green and blue
  hues: Uint8Array; // signed: red less green, and blue less green, as fractions of the brightness
  occlusion: Uint8Array; // alpha
}

// library.py

export interface LibraryData {
  programs: [vertex: string, fragment: string][];
  meshes: { columns: Columns; indices: Uint32Array }[]; // of solids
  sounds: SoundFile[];
}

// Each of the library's pictures is packed alone, to be unpacked when it is needed.
export interface PictureData {
  shape: number[]; // layers if it has any, height and width
  repeats: boolean[]; // whether u and v wrap
  isPixelArt: boolean; // nearest filtering, rather than linear
  hasMipmaps: boolean;
  isJpeg: boolean; // whether `bytes` is a JPEG file, rather than raw RGBA
  bytes: Uint8Array<ArrayBuffer>;
}

// sounds.py. A sound is an index into the library's sounds.

export interface SoundData {
  music: number | null;
  // An event that is not placed is heard at the player.
  events: [tile: string, kind: string, isPlaced: boolean, takes: number[]][];
  hums: [tile: number, sound: number][]; // the tiles of decor follow those of `Rules`
  sources: Float64Array[]; // per storey, the tile, column and row of each hum that is no thing's
}

export interface SoundFile {
  bytes: Uint8Array<ArrayBuffer>;
  isMp3: boolean;
}

// hud.py

export interface HudData {
  title: string;
  style: Record<string, string>; // CSS variables
  plans: Uint8Array<ArrayBuffer>[][]; // per storey, PNGs: as painted, and without what can vanish
  zoom: number; // pixels per cell in the plans
  story: { chapter: string; intro: string; ending: string };
  aim: string; // the part of the goal that never changes
  exits: number[]; // the painted exits, as indices into the rules' tiles
  // Pictures are data URLs.
  holdables: { name: string; label: string; icon: string | null; isTreasure: boolean }[];
  weapons: { name: string; icon: string }[]; // the first that is held is swung
}

export interface GameData {
  stamp: string; // a hash of all the levels, by which a saved run knows its game
  names: string[]; // of the levels
  cover: string | null;
  pictures: { heart: string; emptyHeart: string; slash: string };
}
