"""Prefabs: small ready-made rooms, drawn in prefabs.toml and stamped into a grid of slots."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....grid import Array, Bytes
from ....grid.grouping import distinct_rows, group_by
from ..common import FLOOR, GRASS, Axis, Random

ROLES = "start key exit clearing courtyard pit ledge pool hall chamber".split()  # noqa: SIM905
NO_ROLE = -1  # in an array of indices into ROLES: a slot without a prefab
_TRANSPARENT = ord("-")  # in a prefab, leaves the level's cell as it is
_SLOT_SIZE = 11  # cells a side, on average
_MIN_AREA_FRACTION = 0.62  # of the largest prefab that fits a slot; smaller ones are skipped


class Prefab(NamedTuple):
    """One prefab in one orientation."""

    cells: Bytes  # (rows, cols) symbols; both sides are odd
    entrances: int  # a bit for each side, in the order of COMPASS, that can be entered


class Slots(NamedTuple):
    """A level divided into a grid of slots, each of which can hold one prefab."""

    x: Axis
    y: Axis

    @classmethod
    def of(cls, width: int, height: int, rng: Random) -> "Slots":
        """Divide a level of this size into slots, at least two each way."""
        return cls(_split_axis(width, rng), _split_axis(height, rng))

    @property
    def shape(self) -> tuple[int, int]:
        """The number of slots down and across."""
        return len(self.y.hubs), len(self.x.hubs)

    @property
    def hubs(self) -> Array:
        """(2, down, across): the column and row of each slot's middle."""
        return np.stack(np.meshgrid(self.x.hubs, self.y.hubs))

    @property
    def radii(self) -> Array:
        """(2, down, across): how many cells a prefab may extend from the hub, along x and y."""
        return np.stack(np.meshgrid(*((axis.lasts - axis.firsts) // 2 for axis in self)))


def _split_axis(length: int, rng: Random) -> Axis:
    """Divide `length` cells into at least two slots, each with its hub in the middle."""
    count = max(round((length - 1) / _SLOT_SIZE), 2)
    edges = np.arange(count + 1) * (length - 1) // count
    slots = np.minimum(np.searchsorted(edges, np.arange(length), "right") - 1, count - 1)
    firsts, lasts = edges[:-1] + 1, edges[1:] - 1
    return Axis(slots, (firsts + lasts + rng.integers(0, 2, count)) // 2, firsts, lasts)


@cache
def prefabs(group: str, role: str) -> list[list[Prefab]]:
    """Load the prefabs of a role, each as a list of its orientations.

    `group` is "rooms", which are turned and mirrored, or "islands", which are only mirrored.
    """
    document = tomllib.loads(Path(__file__).with_name("prefabs.toml").read_text("utf-8"))
    lines = document[group][role].splitlines()
    found = []
    for top in re.finditer(r"\S+", lines[0]):
        rows = filter(None, (line[top.start() : top.end()].strip() for line in lines))
        cells = np.array([list(row.encode()) for row in rows], np.uint8)
        turns = range(4 if group == "rooms" else 1)
        orientations = [np.rot90(each, turn) for each in (cells, cells[:, ::-1]) for turn in turns]
        found.append([Prefab(orientation, _entrances(orientation)) for orientation in orientations])
    return found


def _entrances(cells: Bytes) -> int:
    """A bit for each side whose middle cell is floor or grass."""
    row, col = np.array(cells.shape) // 2
    middles = cells[0, col], cells[row, -1], cells[-1, col], cells[row, 0]
    return sum(1 << side for side, cell in enumerate(middles) if cell in (FLOOR, GRASS))


def stamp(
    cells: Bytes, group: str, slots: Slots, roles: Array, entrances: Array, rng: Random
) -> Array:
    """Stamp into `cells`, for each slot, a prefab of its role that fits and has its entrances.

    `roles` and `entrances` are (down, across). Returns (2, down, across): how many cells each
    prefab extends from its hub along x and y, or 0 where there is none.
    """
    (cols, rows), radii = slots.hubs.reshape(2, -1), slots.radii.reshape(2, -1)
    needs = roles.ravel() - NO_ROLE, entrances.ravel(), *radii
    used_radii = np.zeros_like(radii)
    # Prefabs are taken in turn, so that a small level has no two alike.
    next_pick = rng.integers(0, 1000, len(ROLES))
    for _, alike in group_by(distinct_rows(*needs)[1]):
        role, needed, radius_x, radius_y = (int(each[alike[0]]) for each in needs)
        if (role := role + NO_ROLE) == NO_ROLE:
            continue
        size = 2 * radius_x + 1, 2 * radius_y + 1
        choices = _fitting_prefabs(prefabs(group, ROLES[role]), needed, *size)
        picks = (next_pick[role] + rng.permutation(len(alike))) % len(choices)
        next_pick[role] += len(alike)
        oriented = rng.integers(0, np.array([len(orientations) for orientations in choices])[picks])
        for _, which in group_by(distinct_rows(picks, oriented)[1]):
            prefab, chosen = choices[picks[which[0]]][oriented[which[0]]].cells, alike[which]
            y, x = np.nonzero(prefab != _TRANSPARENT)
            half_y, half_x = np.array(prefab.shape) // 2
            cells[rows[chosen, None] + y - half_y, cols[chosen, None] + x - half_x] = prefab[y, x]
            used_radii[:, chosen] = [[half_x], [half_y]]
    return used_radii.reshape(2, *slots.shape)


def _fitting_prefabs(
    choices: list[list[Prefab]], entrances: int, width: int, height: int
) -> list[list[Prefab]]:
    """Keep the orientations that fit and have the entrances, of the larger prefabs only."""

    def fits(prefab: Prefab) -> bool:
        down, across = prefab.cells.shape
        return across <= width and down <= height and not entrances & ~prefab.entrances

    fitting = [orientations for each in choices if (orientations := list(filter(fits, each)))]
    largest = max(each[0].cells.size for each in fitting)
    return [each for each in fitting if each[0].cells.size >= _MIN_AREA_FRACTION * largest]


def prefab_mask(slots: Slots, radii: Array, margin: int = 0) -> Array:
    """(height, width) mask of the cells within `margin` of the prefab in their own slot."""
    x, y = (np.abs(np.arange(len(a.slots)) - a.hubs[a.slots]).astype(np.int8) for a in slots)
    across, down = (
        each[slots.y.slots][:, slots.x.slots]
        for each in np.where(radii > 0, radii + margin, -1).astype(np.int8)
    )
    return np.asarray((x <= across) & (y[:, None] <= down))


def island_roles(slots: Slots, fraction: float, rng: Random) -> Array:
    """Assign the start, key and exit to corner slots, and clearings to `fraction` of the rest.

    The start is at the bottom, and the exit diagonally opposite. Returns (down, across) indices
    into ROLES, or NO_ROLE.
    """
    roles = np.where(rng.random(slots.shape) < fraction, ROLES.index("clearing"), NO_ROLE)
    near, far = rng.permutation([0, -1])
    key = (0, near) if rng.random() < 0.5 else (-1, far)
    roles[-1, near], roles[key], roles[0, far] = map(ROLES.index, ("start", "key", "exit"))
    return roles
