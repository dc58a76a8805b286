"""The player's dimensions, speeds and pose.

Heights are in world units, and are the same in every level. Lengths along the floor are fields of
`Body`, which each level holds in its own cells.
"""

from dataclasses import dataclass
from typing import NamedTuple

EYE_HEIGHT = 1.5  # above the floor
HEAD_CLEARANCE = 0.2  # is left free between the eye and any decor above it
HIGHEST_STEP = 0.5
LOWEST_OPENING = 1.2  # that the player can pass; or `wall_height`, if that is less
STOOP = 0.9  # under a low ceiling, the eye is this fraction of the way up to it
FIELD_OF_VIEW = 62.0  # degrees, across the picture's shorter side


class Body(NamedTuple):
    """Lengths and speeds along the floor. The defaults are in squares: corridor widths."""

    radius: float = 0.25  # of the player's collision circle, and of a chaser's
    sprite_radius: float = 0.28  # of a sprite that blocks; with the player's, it fills a corridor
    foot: float = 0.05  # half the side of the square that feels the floor; longer than a step
    walk_speed: float = 2.2  # in a second
    run_speed: float = 4.4
    reach: float = 1.4  # to open a door
    use_reach: float = 1.2  # to the middle of a sprite, to use or strike it
    knockback: float = 0.5  # by which a blow moves a chaser
    stride: float = 1.1  # from one footfall to the next
    touch: float = 0.55  # between the centres of the player and a sprite that they touch
    follow_distance: float = 0.8  # at which a harmless chaser stops
    attack_distance: float = 0.5  # at which one that hurts stops: touching, but still in view
    earshot: float = 5  # past which a gate that opens is said to be far off
    sight: float = 16  # of chasers, and of the player's map

    def in_cells(self, square_cells: int) -> "Body":
        """Convert from squares to cells, given the number of cells along a square's side."""
        body = Body(*(length * square_cells for length in self))
        # A hair wider where a gap can be just half a square, which must be no way through.
        return body._replace(radius=1.001 * body.radius) if square_cells > 1 else body


class Place(NamedTuple):
    """A point in the grid space of one storey."""

    col: float
    row: float
    storey: int = 0


@dataclass(frozen=True)
class Player:
    """A pose. (3.5, 7.5) is the middle of the cell at column 3, row 7. Angles are in degrees."""

    col: float
    row: float
    yaw: float  # clockwise from the top of the picture
    pitch: float = 0.0  # upwards
    height: float = EYE_HEIGHT  # the y of the eye
    storey: int = 0

    @property
    def place(self) -> Place:
        """The column, row and storey."""
        return Place(self.col, self.row, self.storey)


def eye_y(floor: float, ceiling: float) -> float:
    """Return the y of the eye between a floor and a ceiling, stooping if the ceiling is low."""
    return floor + min(EYE_HEIGHT, STOOP * (ceiling - floor))
