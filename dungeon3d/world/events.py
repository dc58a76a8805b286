"""What the world reports after each step. The HUD, sound and scripts all read these."""

from typing import Literal, NamedTuple, TypeAlias

from ..level.body import Place
from ..level.tiles import Tile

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
    storey: int = 0


class Cause(NamedTuple):
    """The thing, gate or floor that sets something off."""

    tile: Tile
    col: float
    row: float
    storey: int

    @property
    def place(self) -> Place:
        """The column, row and storey."""
        return Place(*self[1:])
