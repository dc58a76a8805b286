"""The last pass over a themed level, which places its monsters and secrets."""

import numpy as np

from ....grid import COMPASS, Bytes, first_true_cell, true_cells
from ..common import FLOOR, MONSTER, SECRET, START, TREASURE, Random, stratified_sample, wall_mask

_SAFE_DISTANCE = 17  # cells from the start to the nearest monster; a chaser sees 16
_MONSTER_SPACING = 20  # cells; a bucket of this side gets at most one monster
_SECRET_SPACING = 24  # cells; a bucket of this side gets at most one secret


def add_monsters_and_secrets(cells: Bytes, rng: Random) -> Bytes:
    """Thin out the monster spots and add secret closets, in place; return `cells`."""
    _thin_out_monsters(cells, rng)
    _hide_closets(cells, rng)
    return cells


def _thin_out_monsters(cells: Bytes, rng: Random) -> None:
    """Keep a few monsters, far from the start; give other spots their commonest adjacent floor."""
    places = cells == MONSTER
    cols, rows = true_cells(places)
    around = np.stack([cells[rows + y, cols + x] for x, y in COMPASS])
    floors = np.frombuffer(b"V~.G^", np.uint8)  # a tie goes to the lowest, as under a monster
    cells[rows, cols] = floors[(around == floors[:, None, None]).sum(axis=1).argmax(axis=0)]
    col, row = first_true_cell(cells == START) or (0, 0)
    places[rows, cols] = np.hypot(cols - col, rows - row) >= _SAFE_DISTANCE
    cells[stratified_sample(places, _MONSTER_SPACING, rng)] = MONSTER


def _hide_closets(cells: Bytes, rng: Random) -> None:
    """Put treasure behind a secret, here and there in thick walls and dead ends."""
    is_wall, is_floor = wall_mask(cells), cells == FLOOR
    is_plain = is_wall | is_floor
    turns = np.zeros(cells.shape, np.uint8)  # 1 + the quarter turns that bring its mouth on top
    for turn in range(4):
        wall, floor, plain, marks = (
            np.rot90(a, turn) for a in (is_wall, is_floor, is_plain, turns)
        )
        flanked = wall[:, :-2] & wall[:, 2:]
        shaft, back = flanked & plain[:, 1:-1], flanked & wall[:, 1:-1]
        marks[2:-1, 1:-1][floor[:-3, 1:-1] & shaft[1:-2] & shaft[2:-1] & back[3:]] = turn + 1
    for lines in turns, turns.T:  # closets in adjacent buckets must not join into a passage
        lines[np.arange(len(lines)) % _SECRET_SPACING >= _SECRET_SPACING - 3] = 0
    rows, cols = stratified_sample(turns > 0, _SECRET_SPACING, rng)
    x, y = np.array(COMPASS)[turns[rows, cols] - 1].T
    cells[rows, cols], cells[rows + y, cols + x] = TREASURE, SECRET
