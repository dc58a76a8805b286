"""The game's own words. The web page imports the same ones; see `write/web/constants.py`.

Each `{}` takes one value, in order.
"""

SECRET_FOUND = "You found a secret"
OPENS = "The {} opens"
OPENS_FAR_OFF = "Somewhere, the {} opens"
WALL_MOVES = "Somewhere, a wall moves"
LOCKED = "Locked: it needs {}"
NEEDS = "It needs {}"
FOUND = "You found the {}"
RECEIVED = "You got the {}"
CHECKPOINT = "Checkpoint"
BACK_TO_START = "Ouch! Back to the start"
BACK_TO_CHECKPOINT = "Ouch! Back to the checkpoint"

# The player's storey, on the map.
GROUND_STOREY = "Ground floor"
STOREY = "Floor {}"

# The goal, on the pause card.
FIND_EXIT = "Find the way out."
EXPLORE = "Look around."
EXIT_NEEDS = "The way out needs {}."

MISSING_ONE = "the {}"  # of a pickup; any other name stands alone
MISSING_ALL = "{} {}"
MISSING_MORE = "{} more {}"

# What `use` would do, for the prompt.
TO_OPEN = "open"
TO_USE = "use"
TO_STRIKE = "strike"


def spoken(name: str) -> str:
    """Return a name as players read it."""
    return name.replace("_", " ")
