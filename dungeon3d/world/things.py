"""The things of a level in play: which are left, and where they are now."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..grid import Array, Box, Mask
from ..level import Level
from ..level.things import (
    IN_GRID,
    NO_THINGS,
    THING,
    home_cells,
    new_things,
    painted_things,
    painted_yaws,
)


@dataclass
class _Journey:
    """Where a thing is that has left its own storey, or has come back to it."""

    slots: dict["Things", int]  # its row in each storey that it has been in, its own first
    now: "Things"


class Things:
    """Answers queries about one storey with THING records.

    A thing is read from the grid until it moves or changes, and only then gets a row in `movable`.
    So a level with millions of sprites costs nothing for those that are far away.
    """

    def __init__(self, level: Level) -> None:
        self._level, self._is_painted = level, level.cell_counts > 0
        self.movable: Array = NO_THINGS.copy()
        self.gone = np.zeros(level.grid.shape, bool)  # cells whose thing was taken or has moved
        self.scripted = np.zeros(len(level.tiles), bool)  # tiles whose things are all movable
        self.grid_revision = 0  # counts changes of `gone` and `scripted`
        self.movable_revision = 0  # counts changes of `movable`
        self._has_chasers = bool(self._is_painted[level.chases].any())
        self._woken: Box | None = None
        self._journeys: dict[int, _Journey] = {}  # by slot

    def in_box(self, box: Box, tiles: Mask) -> Array:
        """Return the visible things in a box whose tile is true in `tiles`, movable ones last."""
        fixed, movable = self.in_grid(box, tiles), self.movable
        if not len(movable):
            return fixed
        movable = movable[box.contains_each(movable["col"], movable["row"])]
        movable = movable[movable["visible"] & tiles[movable["tile"]]]
        return joined([fixed, movable])

    def in_grid(self, box: Box, tiles: Mask) -> Array:
        """Return only those of `in_box` that still stand as they were painted."""
        tiles = tiles & self._is_painted & ~self.scripted
        if not tiles.any() or not len(things := painted_things(self._level, tiles, box)):
            return NO_THINGS
        cols, rows = home_cells(things)
        things = things[~self.gone[rows, cols]]
        things["storey"] = self._level.storey
        return np.asarray(things)

    def of_tile(self, tile: int) -> Array:
        """Return all visible things of one tile, also those that a script has moved outside."""
        own = self.movable[self.movable["visible"] & (self.movable["tile"] == tile)]
        return np.concatenate([self._all_in_grid(tile), own])

    def shown(self) -> Array:
        """Return the movable things that are drawn: also those that fall, and their remains."""
        movable = self.movable
        return np.asarray(
            movable[movable["visible"] | movable["has_remains"] | (movable["fall"] > 0)]
        )

    def make_movable(self, things: Array) -> Array:
        """Return the slots of things, after giving one to each that is still read from the grid."""
        slots, is_fixed = things["slot"].copy(), things["slot"] == IN_GRID
        if is_fixed.any():
            slots[is_fixed] = len(self.movable) + np.arange(is_fixed.sum())
            self._append_painted(fixed := things[is_fixed])
            self._clear_cells(fixed)
        return slots

    def remove(self, things: Array) -> None:
        """Take things out of the level, and off its map."""
        if not len(things):
            return
        self.update(things["slot"][things["slot"] != IN_GRID], visible=False)
        self._clear_cells(things[things["is_painted"]])

    def update(self, slots: Array | int, **fields: Any) -> None:
        """Set fields of movable things."""
        for name, value in fields.items():
            self.movable[name][slots] = value
        self.movable_revision += 1

    def add(self, tile: int, col: float, row: float) -> int:
        """Put a new thing at a point in grid space, and return its slot."""
        self._append(new_things(tile, np.array([col]), np.array([row]), is_painted=False))
        self.update(-1, storey=self._level.storey)
        return len(self.movable) - 1

    def send(self, slot: int, other: "Things") -> None:
        """Move a thing to another storey. Its row here stays hidden until it comes back."""
        if other is self:
            return
        journey, thing = self._journeys.get(slot), self.movable[slot : slot + 1].copy()
        journey = self._journeys[slot] = journey or _Journey({self: slot}, self)
        if other not in journey.slots:
            journey.slots[other] = len(other.movable)
            other._append(new_things(0, np.zeros(1), np.zeros(1), is_painted=False))
        there, journey.now = journey.slots[other], other
        other._journeys[there] = journey
        kept = "slot", "is_painted", "storey"
        fields = {name: thing[name][0] for name in THING.names or () if name not in kept}
        other.update(there, **fields, storey=other._level.storey)
        self.update(slot, visible=False, has_remains=False, flinch=0, fall=0, drop=0)

    def send_home(self, slots: Array) -> None:
        """Send those of some things that have come from other storeys back to their own."""
        for slot in sorted(self._journeys.keys() & slots.tolist()):
            if (journey := self._journeys[slot]).now is self:
                self.send(slot, next(iter(journey.slots)))

    def whereabouts(self, slot: int) -> tuple["Things", int]:
        """Return the storey's things that a thing is now among, and its slot there."""
        journey = self._journeys.get(slot)
        return (journey.now, journey.slots[journey.now]) if journey else (self, slot)

    def natives(self, tile: int) -> list[int]:
        """Return the slots of a tile's movable things that began here, by their first places."""
        own = self.movable[self.movable["tile"] == tile]
        visitors = [
            slot for slot, each in self._journeys.items() if next(iter(each.slots)) is not self
        ]
        own = own[~np.isin(own["slot"], visitors)]
        return list(own["slot"][np.lexsort(own["home"].T)].tolist())

    @property
    def may_chase(self) -> bool:
        """Whether any chaser is painted in this storey, or may have been added or come to it."""
        return self._has_chasers or bool(
            len(self.movable) and self._level.chases[self.movable["tile"]].any()
        )

    def wake_chasers(self, box: Box) -> None:
        """Make the chasers that are painted in a box movable."""
        if box != self._woken:
            self.make_movable(self.in_grid(box, self._level.chases))
        self._woken = box

    def take_over(self, tile: int) -> None:
        """Make all things of a tile movable, for a script to control."""
        if not self.scripted[tile]:
            self._append_painted(self._all_in_grid(tile))
            self.scripted[tile] = True
            self.grid_revision += 1

    def _all_in_grid(self, tile: int) -> Array:
        return self.in_grid(self._level.box, np.arange(len(self.scripted)) == tile)

    def _append_painted(self, things: Array) -> None:
        """Append things that were read from the grid, facing as they were drawn there."""
        things["yaw"] = painted_yaws(self._level, *home_cells(things))
        self._append(things)

    def _append(self, things: Array) -> None:
        self.movable = np.concatenate([self.movable, things])
        self.update(np.arange(len(self.movable)), slot=np.arange(len(self.movable)))

    def _clear_cells(self, things: Array) -> None:
        cols, rows = home_cells(things)
        self.gone[rows, cols] = True
        self.grid_revision += 1


def joined(tables: Iterable[Array]) -> Array:
    """Concatenate tables of things. That is slow for records, so the empty ones are left out."""
    first, *others = [each for each in tables if len(each)] or [NO_THINGS]
    return np.concatenate([first, *others]) if others else first
