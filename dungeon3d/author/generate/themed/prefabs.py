"""Set pieces: painted in prefabs.toml, and stamped on a grid of plots."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....grid import Array, Bytes
from ....grid.grouping import distinct_rows, group_by
from ..kit import FLOOR, GRASS, Axis, Random

ROLES = "start key exit clearing courtyard pit ledge pool hall chamber".split()  # noqa: SIM905
NO_ROLE = -1
_CLEAR = ord("-")
_PLOT = 11  # cells a side, on average
_LEAST_SHARE = 0.62  # of the area of the largest piece that fits; smaller ones are passed over


class Prefab(NamedTuple):
    cells: Bytes
    ways_in: int  # a bit for each side of COMPASS


class Plots(NamedTuple):
    x: Axis
    y: Axis

    @classmethod
    def of(cls, width: int, height: int, rng: Random) -> "Plots":
        """At least two each way."""
        return cls(_axis(width, rng), _axis(height, rng))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.y.hubs), len(self.x.hubs)

    @property
    def hubs(self) -> Array:
        """(2, down, across): the column and row of each plot's middle."""
        return np.stack(np.meshgrid(self.x.hubs, self.y.hubs))

    @property
    def reach(self) -> Array:
        """(2, down, across): how far a piece may reach from there."""
        return np.stack(np.meshgrid(*((axis.lasts - axis.firsts) // 2 for axis in self)))


def _axis(length: int, rng: Random) -> Axis:
    count = max(round((length - 1) / _PLOT), 2)
    edges = np.arange(count + 1) * (length - 1) // count
    plots = np.minimum(np.searchsorted(edges, np.arange(length), "right") - 1, count - 1)
    firsts, lasts = edges[:-1] + 1, edges[1:] - 1
    return Axis(plots, (firsts + lasts + rng.integers(0, 2, count)) // 2, firsts, lasts)


@cache
def prefabs(sheet: str, role: str) -> list[list[Prefab]]:
    """Each piece of a role, in all the ways that it may lie."""
    document = tomllib.loads(Path(__file__).with_name("prefabs.toml").read_text("utf-8"))
    lines = document[sheet][role].splitlines()
    found = []
    for top in re.finditer(r"\S+", lines[0]):
        rows = filter(None, (line[top.start() : top.end()].strip() for line in lines))
        cells = np.array([list(row.encode()) for row in rows], np.uint8)
        turns = range(4 if sheet == "rooms" else 1)
        poses = [np.rot90(each, turn) for each in (cells, cells[:, ::-1]) for turn in turns]
        found.append([Prefab(pose, _ways_in(pose)) for pose in poses])
    return found


def _ways_in(cells: Bytes) -> int:
    row, col = np.array(cells.shape) // 2
    middles = cells[0, col], cells[row, -1], cells[-1, col], cells[row, 0]
    return sum(1 << side for side, cell in enumerate(middles) if cell in (FLOOR, GRASS))


def stamp(
    cells: Bytes, sheet: str, plots: Plots, roles: Array, ways_in: Array, rng: Random
) -> Array:
    """Gives each plot a piece of its role that fits it and has the ways in that it needs.

    Returns (2, down, across): how far each piece reaches from its hub, along x and y.
    """
    (cols, rows), reach = plots.hubs.reshape(2, -1), plots.reach.reshape(2, -1)
    needs = roles.ravel() - NO_ROLE, ways_in.ravel(), *reach
    reached = np.zeros_like(reach)
    # Pieces are taken in turn, so that a small level has no two alike.
    turns = rng.integers(0, 1000, len(ROLES))
    for _, alike in group_by(distinct_rows(*needs)[1]):
        role, ways, across, down = (int(each[alike[0]]) for each in needs)
        if (role := role + NO_ROLE) == NO_ROLE:
            continue
        choices = _fitting(prefabs(sheet, ROLES[role]), ways, 2 * across + 1, 2 * down + 1)
        dealt = (turns[role] + rng.permutation(len(alike))) % len(choices)
        turns[role] += len(alike)
        posed = rng.integers(0, np.array([len(poses) for poses in choices])[dealt])
        for _, which in group_by(distinct_rows(dealt, posed)[1]):
            piece, chosen = choices[dealt[which[0]]][posed[which[0]]].cells, alike[which]
            y, x = np.nonzero(piece != _CLEAR)
            half_y, half_x = np.array(piece.shape) // 2
            cells[rows[chosen, None] + y - half_y, cols[chosen, None] + x - half_x] = piece[y, x]
            reached[:, chosen] = [[half_x], [half_y]]
    return reached.reshape(2, *plots.shape)


def _fitting(choices: list[list[Prefab]], ways: int, width: int, height: int) -> list[list[Prefab]]:
    def fits(piece: Prefab) -> bool:
        down, across = piece.cells.shape
        return across <= width and down <= height and not ways & ~piece.ways_in

    fitting = [poses for each in choices if (poses := list(filter(fits, each)))]
    largest = max(poses[0].cells.size for poses in fitting)
    return [poses for poses in fitting if poses[0].cells.size >= _LEAST_SHARE * largest]


def covered(plots: Plots, reach: Array, margin: int = 0) -> Array:
    """(H, W) bool: the cells within `margin` of the piece on their own plot."""
    x, y = (np.abs(np.arange(len(a.plots)) - a.hubs[a.plots]).astype(np.int8) for a in plots)
    across, down = (
        each[plots.y.plots][:, plots.x.plots]
        for each in np.where(reach > 0, reach + margin, -1).astype(np.int8)
    )
    return np.asarray((x <= across) & (y[:, None] <= down))


def island_roles(plots: Plots, share: float, rng: Random) -> Array:
    """The start at the bottom and the exit at the top, with the key far from both."""
    roles = np.where(rng.random(plots.shape) < share, ROLES.index("clearing"), NO_ROLE)
    near, far = rng.permutation([0, -1])
    key = (0, near) if rng.random() < 0.5 else (-1, far)
    roles[-1, near], roles[key], roles[0, far] = map(ROLES.index, ("start", "key", "exit"))
    return roles
