// The numbers and words of the rules. write/web/constants.py generates this module from the Python ones.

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
export const READING_SPEED: number;
export const STUN_SECONDS: number;
export const FLASH_SECONDS: number;
export const SWING_SECONDS: number;
export const TURN_SPEED: number;
export const MAX_PITCH: number;
export const GRAVITY: number;
export const EYE_EASING: number;
export const EYE_MARGIN: number;
export const ACCELERATION: number;
export const REST_SPEED: number;
export const PUSH_REACH: number;
export const KNEE_HEIGHT: number;
export const VERTICAL_REACH: number;
export const SMOOTH_RISE: number;
export const DOOR_WAIT: number;
export const DOOR_PASSABLE: number;
export const MOST_CHASERS: number;
export const MOST_OPENING: number;
export const USE_ANGLE: number;
export const STRIKE_STEPS: number;
export const IMMUNE_STEPS: number;
export const FLINCH_STEPS: number;
export const FALL_STEPS: number;
export const SUBSTEPS: number;
export const DEPENETRATION: number;
export const SOLVER_ITERATIONS: number;
export const LEDGE_MARGIN: number;

// world/messages.py
export const SECRET_FOUND: string;
export const OPENS: string;
export const OPENS_FAR_OFF: string;
export const WALL_MOVES: string;
export const LOCKED: string;
export const NEEDS: string;
export const FOUND: string;
export const RECEIVED: string;
export const CHECKPOINT: string;
export const BACK_TO_START: string;
export const BACK_TO_CHECKPOINT: string;
export const GROUND_STOREY: string;
export const STOREY: string;
export const EXIT_NEEDS: string;
export const MISSING_ONE: string;
export const MISSING_ALL: string;
export const MISSING_MORE: string;
export const TO_OPEN: string;
export const TO_USE: string;
export const TO_STRIKE: string;

// audio/constants.py
export const FULL_GAIN_DISTANCE: number;
export const HUM_RANGE: number;
export const HUM_SOURCES: number;
export const HUM_INTERVAL: number;
export const FAINTEST_EVENT: number;
export const PAN_WIDTH: number;
export const OWN_RADIUS: number;
export const MUFFLED_GAIN: number;
export const MUFFLED_HERTZ: number;
export const REPEAT_STEPS: number;
export const STEP_DETUNE: number;
export const MOST_EFFECTS: number;
export const MUSIC_GAIN: number;
export const FADE_SECONDS: number;
export const CLIP_KNEE: number;
export const MP3_PADDING: number;
export const MP3_SILENCE: number;
export const MP3_CROSSFADE: number;
