// The numbers of the rules. write/web/constants.py generates this module from the Python ones.

// level/body.py, level/gates.py and level/things.py
export const EYE_HEIGHT: number;
export const HIGHEST_STEP: number;
export const STOOP: number;
export const SQUARE: number;
export const OPEN: number;
export const DOOR_SECONDS: number;
export const SECRET_SECONDS: number;
export const SLIDE_FRACTION: number;
export const DEFAULT_YAW: number;

// world/constants.py
export const STEP: number;
export const LONGEST_FRAME: number;
export const MESSAGE_SECONDS: number;
export const STUN_SECONDS: number;
export const TURN_SPEED: number;
export const MAX_PITCH: number;
export const GRAVITY: number;
export const EYE_EASING: number;
export const EYE_MARGIN: number;
export const ACCELERATION: number;
export const REST_SPEED: number;
export const PUSH_REACH: number;
export const DOOR_WAIT: number;
export const DOOR_PASSABLE: number;
export const MOST_CHASERS: number;
export const SUBSTEPS: number;
export const DEPENETRATION: number;
export const SOLVER_ITERATIONS: number;
export const LEDGE_MARGIN: number;
