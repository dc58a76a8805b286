"""The numbers that tune play. The web page imports the same ones; see `write/web/constants.py`.

Lengths along the floor depend on a level's scale, and are in `level/body.py`.
"""

STEP = 1 / 60  # seconds: the fixed timestep
LONGEST_FRAME = 0.5  # seconds; after a longer stall the world does not try to catch up
MESSAGE_SECONDS = 3.0  # for which a message shows
READING_SPEED = 18  # characters a second; a long message shows until it can have been read
STUN_SECONDS = 0.7  # for which the game freezes when a hurt sends the player back
FLASH_SECONDS = 0.4  # for which the view is red after any other hurt
SWING_SECONDS = 0.28  # for which a blow shows

TURN_SPEED = 130.0  # degrees a second, with the keys
MAX_PITCH = 89.0  # degrees
GRAVITY = 20.0  # world units a second squared
EYE_EASING = 0.07  # the least that the eye moves towards its height in a step, in world units
EYE_MARGIN = 0.12  # world units that the eye keeps from floors and ceilings
ACCELERATION = 0.25  # fraction of the way to the wanted velocity that is gained in a step
REST_SPEED = 0.04  # body radii a second, below which the player stands still
PUSH_REACH = 1.15  # body radii within which walking into a secret opens it

KNEE_HEIGHT = 0.75  # world units above the floor, at which a body's storey is looked up
VERTICAL_REACH = 1.201  # world units by which a floor may differ, for its things to be touched
SMOOTH_RISE = 0.24  # world units in a step, up to which the eye moves with the floor of a stack

DOOR_WAIT = 5.0  # seconds for which a door stays open
DOOR_PASSABLE = 0.8  # how far a door must be open to be walked through
MOST_CHASERS = 24  # only this many, the nearest, look for the player
MOST_OPENING = 64  # automatic gates of one tile that open in motion, the nearest; the rest at once

USE_ANGLE = 45.0  # degrees from straight ahead within which a sprite can be used
STRIKE_STEPS = 30  # from one blow to the next
IMMUNE_STEPS = 60  # after a hurt, for which no sprite can hurt again
FLINCH_STEPS = 12  # for which a foe reels from a blow
FALL_STEPS = 36  # that a foe takes to fall

SUBSTEPS = 3  # collision substeps to a body radius, so that no corner is tunnelled through
DEPENETRATION = 0.08  # body radii that a wall which is too close pushes in a substep
SOLVER_ITERATIONS = 4
LEDGE_MARGIN = 0.001  # cells that a centre keeps from a side which the body may overhang
