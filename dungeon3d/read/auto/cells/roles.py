"""Which of a few plain colours is wall, which floor and which nothing."""

import numpy as np

from ....errors import DungeonError
from ....grid import Bytes, Ints, Mask, adjacent_to, lookup
from ....level.tiles import NOTHING
from ...picture.colors import STRAY, classify
from ..blobs import reaching_rim, rim_of
from ..sheet import Sheet, is_red, is_vivid
from .margins import find_margin

_MARK = 0.04  # of the second commonest colour's area, at most
_ALL_ROUND = 0.9  # of the picture's rim
_CLEAR_MAJORITY = 0.6  # of the outline


def tiles_of(labels: Bytes, sheet: Sheet) -> tuple[Bytes, list[str], list[str]]:
    """The tile of each of these paints, what was decided, and what is unsure."""
    wall, floor = sheet.settings.index("wall"), sheet.settings.index("floor")
    counts = np.bincount(labels.ravel(), minlength=len(sheet.paints.colors))
    tiles = sheet.chosen_tiles.copy()
    given = set(tiles[counts > 0].tolist()) & {wall, floor}
    if sheet.red is not None:
        tiles[is_red(sheet.paints.colors) & (tiles == STRAY)] = floor
    ranked = [int(n) for n in np.argsort(-counts, kind="stable") if counts[n] and tiles[n] == STRAY]
    is_mark = counts <= max(_MARK * np.sort(counts[counts > 0])[-2:].min(), 2)
    is_mark[ranked[: 2 - len(given)]] = False

    margin, unsure = None, []
    if len(given) == 1:
        tiles[[n for n in ranked if not is_mark[n]]] = floor if wall in given else wall
    elif not given:
        _require_two_or_three([n for n in ranked if not is_mark[n]], sheet)
        if (around := _third_all_round(labels, ranked, is_mark, sheet)) is not None:
            tiles[around] = NOTHING
            ranked.remove(around)
        outer, inner, share = _on_the_outline(labels, lookup(tiles == NOTHING, labels), *ranked[:2])
        is_paper = bool(sheet.paints.colors[outer].sum() > sheet.paints.colors[inner].sum())
        margin = find_margin(labels == outer, labels == inner, is_paper)
        tiles[[outer, inner]] = (floor, wall) if margin else (wall, floor)
        is_sure = margin.is_sure if margin else share >= _CLEAR_MAJORITY
        if not is_sure or (sheet.is_erased[outer] and not margin):
            unsure.append("which colour is wall")
    for paint in np.flatnonzero(tiles == STRAY).tolist():
        tiles[paint] = _extra_tile(paint, tiles, bool(is_mark[paint]), sheet)
        unsure += [f"what {sheet.name_of(paint)} means"] * (not is_mark[paint])

    grid = lookup(tiles, labels) * (~margin.cells if margin else True)
    if sheet.red is not None and sheet.red.shape == grid.shape:
        grid[sheet.red & (grid == wall) & (wall not in given)] = floor
    findings = [_meanings(tiles, counts * (~is_mark | (tiles == wall)), sheet)]
    return grid, findings + ["the margin is nothing"] * bool(margin), unsure


def _meanings(tiles: Bytes, counts: Ints, sheet: Sheet) -> str:
    told = [paint for paint in np.argsort(-counts)[:3] if counts[paint]]
    return ", ".join(f"{sheet.name_of(n)} is {sheet.settings.tiles[tiles[n]].name}" for n in told)


def _third_all_round(labels: Bytes, ranked: list[int], is_mark: Mask, sheet: Sheet) -> int | None:
    rim = np.bincount(rim_of(labels))
    around = int(rim.argmax())
    if len(ranked) < 3 or around not in ranked or rim[around] < _ALL_ROUND * rim.sum():
        return None
    # Or else it is the wall of a floor that has a mark or a pool on it.
    smaller = [paint for paint in ranked if paint != around][1]
    lining = labels[adjacent_to(labels == around) & (labels != around)]
    is_furniture = is_mark[smaller] or _furniture(smaller, False, sheet) is not None
    return None if is_furniture and (lining == smaller).mean() < 0.25 else around


def _on_the_outline(labels: Bytes, nothing: Mask, a: int, b: int) -> tuple[int, int, float]:
    """The paint that has more of the outline, the other, and the share of the first."""
    outside = np.pad(reaching_rim(nothing) if nothing.any() else nothing, 1, constant_values=True)
    outline = labels[adjacent_to(outside)[1:-1, 1:-1] & ~nothing]
    of_a, of_b = int((outline == a).sum()), int((outline == b).sum())
    share = max(of_a, of_b) / max(of_a + of_b, 1)
    return (a, b, share) if of_a >= of_b else (b, a, share)


def _furniture(paint: int, is_mark: bool, sheet: Sheet) -> int | None:
    """The paint's own tile, if it is a door, water or, for a mark, a thing."""
    tile = int(classify(sheet.paints.colors[[paint]], sheet.settings).tiles[0])
    kinds = ("floor", "door", *("sprite", "start", "exit") * is_mark)
    if (
        tile == STRAY
        or not is_vivid(sheet.paints.colors)[paint]
        or sheet.settings.tiles[tile].kind not in kinds
    ):
        return None
    return None if tile == sheet.settings.index("floor") else tile


def _extra_tile(paint: int, tiles: Bytes, is_mark: bool, sheet: Sheet) -> int:
    wall, floor = sheet.settings.index("wall"), sheet.settings.index("floor")
    if sheet.is_erased[paint]:
        return NOTHING
    if (tile := _furniture(paint, is_mark, sheet)) is not None:
        return tile
    colors = sheet.paints.colors.astype(int)
    if is_mark and np.ptp(colors[paint]) > 40:
        return floor
    gaps = np.where(np.isin(tiles, (wall, floor)), np.abs(colors - colors[paint]).sum(axis=1), 999)
    return int(tiles[gaps.argmin()])


def _require_two_or_three(main: list[int], sheet: Sheet) -> None:
    if len(main) < 2:
        raise DungeonError("--auto finds only one colour in it, and so no walls")
    if len(main) > 3:
        raise DungeonError(
            f"--auto cannot tell what its {len(main)} colours mean "
            f"({', '.join(map(sheet.name_of, main[:6]))}); name those of the floor, and the "
            f'others will be walls, as in --color "floor={sheet.name_of(main[0])}"'
        )
