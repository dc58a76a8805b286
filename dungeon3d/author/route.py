"""A winning route from the start to an exit, by way of the keys, and its drawing."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from PIL import ImageDraw

from ..grid import Array, Mask
from ..grid.graphs import UNREACHED, Graph
from ..level import Level
from ..level.navigation.clearance import acting_tiles
from ..level.navigation.moves import find_moves
from ..level.navigation.squeezes import squeezes
from ..level.navigation.start import find_start
from .check import Finding
from .search import search_of

MOST_CELLS = 512 * 512  # beyond this, the line could not be followed and is slow to find
ROUTE_INK, KEY_INK = "#0050FF", "#B06000"

Cell = tuple[int, int]
Middle = Callable[[int, int], tuple[float, float]]  # the pixel at the middle of a cell


def winning_route(level: Level) -> list[Cell]:
    """Return the cells of a winning route in order; none if there is none.

    A cell that hurts is followed by the start.
    """
    if find_start(level) is None or level.grid.size > MOST_CELLS or not search_of(level).can_be_won:
        return []
    search, width = search_of(level), level.width
    rows, cols = np.indices(level.grid.shape).reshape(2, -1)
    labels = search.graph.regions.label_at(cols, rows)
    is_exit = level.settings.of_kind("exit")[acting_tiles(level).ravel()]
    moves, way = find_moves(level), [search.first_cell[1] * width + search.first_cell[0]]
    steps = moves.links()
    links = np.hstack([steps, squeezes(level, moves)])
    is_step = np.arange(links.shape[1]) < steps.shape[1]
    sources, targets = links[1::2] * width + links[::2]
    is_painful = search.hurts[labels[sources]]
    targets[is_painful] = way[0]

    held = int(search.gives[labels[way[0]]])
    while not (is_exit & search.opens(held)[labels])[way[-1]]:
        good_keys = np.zeros(len(search.gives), bool)
        for more, winning in search.winning.items():
            good_keys |= winning & (search.gives | held == more) & (more != held)
        is_open = search.bars[labels[targets]] & ~held == 0
        # No key is fetched once an exit will do, and no squeeze or hurt where a walk will do.
        legs = (
            _shortest(len(labels), sources[usable], targets[usable], way[-1], goals)
            for usable in (is_open & is_step & ~is_painful, is_open & is_step, is_open)
            for goals in (is_exit & search.opens(held)[labels], good_keys[labels])
        )
        way += next(filter(None, legs))
        held |= int(search.gives[labels[way[-1]]])
    return [(cell % width, cell // width) for cell in way]


def draw_keys(
    draw: ImageDraw.ImageDraw, findings: Sequence[Finding], middle: Middle, radius: float
) -> None:
    """Ring the key of each lock among the findings, and draw a line from it to the lock."""
    for finding in findings:
        if finding.key:
            key, lock = np.array(middle(*finding.key)), np.array(middle(finding.col, finding.row))
            rim = (lock - key) * radius / np.hypot(*(lock - key))
            for ink, spread in ("white", 2), (KEY_INK, 0):
                draw.line([*key + rim, *lock - rim], ink, 2 + spread)
                draw.circle(key.tolist(), radius + spread, outline=ink, width=4 + 2 * spread)


def draw_route(draw: ImageDraw.ImageDraw, level: Level, middle: Middle) -> None:
    """Draw a winning route as a line through the middles of its cells."""
    hurts = level.hurts[acting_tiles(level)]
    steps = [
        (middle(*here), middle(*there))
        for here, there in pairwise(winning_route(level))
        if not hurts[here[::-1]] or max(map(abs, np.subtract(here, there))) == 1
    ]
    cell = middle(level.square_cells, 0)[0] - middle(0, 0)[0]
    for ink, width in ("white", cell / 3.5), (ROUTE_INK, cell / 7):
        for step in steps:
            draw.line(step, ink, max(1, round(width)))
            draw.circle(step[1], max(width / 2 - 0.5, 0), ink)


def _shortest(count: int, sources: Array, targets: Array, start: int, goals: Mask) -> list[int]:
    """Return the nodes after `start` on a shortest path to a goal; none if there is no path."""
    left = Graph(count, targets, sources).distances(np.flatnonzero(goals))
    if left[start] == UNREACHED:
        return []
    onward, closer = np.full(count, count), left[targets] == left[sources] - 1
    np.minimum.at(onward, sources[closer], targets[closer])
    way = [start]
    for _ in range(left[start]):
        way.append(int(onward[way[-1]]))
    return way[1:]
