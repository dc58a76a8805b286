"""What the world reports after each step. The HUD, sound and scripts all read these."""

from typing import Literal, NamedTuple, TypeAlias

EventKind: TypeAlias = Literal[
    "step",
    "open",
    "locked",
    "take",
    "give",
    "hurt",
    "strike",
    "defeat",
    "teleport",
    "checkpoint",
    "exit",
]


class Event(NamedTuple):
    """Something that happened, with the tile's name and the grid-space position of its cause."""

    kind: EventKind
    tile: str
    col: float
    row: float
