"""The numbers that tune sound. The web page imports the same ones; see `write/web/constants.py`."""

FULL_GAIN_DISTANCE = 1.5  # squares; beyond this, gain falls in inverse proportion
HUM_RANGE = 8.0  # squares, at which a hum has faded out
HUM_SOURCES = 6  # only this many of a hum's sources in a storey count, the nearest
HUM_INTERVAL = 4  # steps of the world after which hums are placed anew
FAINTEST_EVENT = 0.2  # the least gain by distance, so that a gate is heard to open from anywhere
PAN_WIDTH = 0.8  # of a source straight to the side; 1 would leave nothing for the other ear
OWN_RADIUS = 0.75  # squares round a source within which its own tile does not muffle it
MUFFLED_GAIN = 0.45  # behind a wall
MUFFLED_HERTZ = 600.0  # the cutoff of the low-pass filter behind a wall

REPEAT_STEPS = 6  # an event that recurs within this many steps is one and the same sound
STEP_DETUNE = 0.06  # a footfall's speed varies by this fraction either way
MOST_EFFECTS = 24  # that sound at once; another ends the oldest

MUSIC_GAIN = 0.6
FADE_SECONDS = 0.05  # the time constant of every change of gain
CLIP_KNEE = 0.75  # the mix is linear up to this level, and then saturates towards 1
MP3_PADDING = 0.15  # seconds at each end of an MP3 that may be its encoder's silence
MP3_SILENCE = 0.1  # the level of that silence, as a fraction of the peak in those seconds
MP3_CROSSFADE = 0.01  # seconds over which the end of an MP3 loop fades into its start
