"""A way from the start to an exit, by the keys that it takes, and its drawing."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from PIL import ImageDraw

from ..grid import Array, Mask
from ..grid.graphs import UNREACHED, Graph
from ..level import Level
from ..level.navigation.reachability import moves
from ..level.navigation.start import find_start
from .check import Finding
from .search import searched

MOST_CELLS = 512 * 512  # beyond this, the line could not be followed and is slow to find
WAY_INK, KEY_INK = "#0050FF", "#B06000"

Cell = tuple[int, int]
Middle = Callable[[int, int], tuple[float, float]]  # the pixel at the middle of a cell


def way_out(level: Level) -> list[Cell]:
    """The cells in turn, or none if the level cannot be won. After a danger comes the start."""
    start = find_start(level)
    if start is None or level.grid.size > MOST_CELLS or not searched(level).can_be_won:
        return []
    search, width = searched(level), level.width
    rows, cols = np.indices(level.grid.shape).reshape(2, -1)
    labels = search.ways.regions.label_at(cols, rows)
    is_exit = level.settings.of_kind("exit")[level.grid.ravel()]
    links, way = moves(level).links(), [start.row * width + start.col]
    sources, targets = links[1::2] * width + links[::2]
    is_painful = search.hurts[labels[sources]]
    targets[is_painful] = way[0]

    held = int(search.gives[labels[way[0]]])
    while not (is_exit & search.opens(held)[labels])[way[-1]]:
        good_keys = np.zeros(len(search.gives), bool)
        for more, winning in search.winning.items():
            good_keys |= winning & (search.gives | held == more) & (more != held)
        is_open = search.bars[labels[targets]] & ~held == 0
        # No key is fetched once an exit will do, and no hurt is taken where a walk will do.
        legs = (
            _shortest(len(labels), sources[usable], targets[usable], way[-1], goals)
            for usable in (is_open & ~is_painful, is_open)
            for goals in (is_exit & search.opens(held)[labels], good_keys[labels])
        )
        way += next(filter(None, legs))
        held |= int(search.gives[labels[way[-1]]])
    return [(cell % width, cell // width) for cell in way]


def draw_keys(
    draw: ImageDraw.ImageDraw, findings: Sequence[Finding], middle: Middle, radius: float
) -> None:
    """Ring the key of each lock that is found at fault, and tie the two together."""
    for finding in findings:
        if finding.key:
            key, lock = np.array(middle(*finding.key)), np.array(middle(finding.col, finding.row))
            rim = (lock - key) * radius / np.hypot(*(lock - key))
            for ink, spread in ("white", 2), (KEY_INK, 0):
                draw.line([*key + rim, *lock - rim], ink, 2 + spread)
                draw.circle(key.tolist(), radius + spread, outline=ink, width=4 + 2 * spread)


def draw_way(draw: ImageDraw.ImageDraw, level: Level, middle: Middle) -> None:
    steps = [
        (middle(*here), middle(*there))
        for here, there in pairwise(way_out(level))
        if max(abs(here[0] - there[0]), abs(here[1] - there[1])) == 1
    ]
    cell = middle(1, 0)[0] - middle(0, 0)[0]
    for ink, width in ("white", cell / 3.5), (WAY_INK, cell / 7):
        for step in steps:
            draw.line(step, ink, max(1, round(width)))
            draw.circle(step[1], max(width / 2 - 0.5, 0), ink)


def _shortest(count: int, sources: Array, targets: Array, start: int, goals: Mask) -> list[int]:
    """The nodes after `start` on a shortest way to a goal; none if there is no way."""
    left = Graph(count, targets, sources).distances(np.flatnonzero(goals))
    if left[start] == UNREACHED:
        return []
    onward, closer = np.full(count, count), left[targets] == left[sources] - 1
    np.minimum.at(onward, sources[closer], targets[closer])
    way = [start]
    for _ in range(left[start]):
        way.append(int(onward[way[-1]]))
    return way[1:]
