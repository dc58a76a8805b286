"""Decide which of a few flat colours is wall, which floor and which nothing."""

import numpy as np

from ....errors import DungeonError
from ....grid import Bytes, Ints, Mask, adjacent_to, lookup
from ....level.tiles import NOTHING
from ...picture.colors import UNKNOWN_COLOR, classify_colors
from ..morphology import border_values, connected_to_border
from ..preprocess import PreparedImage, is_red, is_vivid
from .margins import find_margin

_MAX_MARK_AREA = 0.04  # fraction of the second commonest colour's area
_ALL_ROUND = 0.9  # fraction of the picture's border that a background colour covers
_CLEAR_MAJORITY = 0.6  # fraction of the map's outline that makes a colour surely wall


def assign_tiles(labels: Bytes, prepared: PreparedImage) -> tuple[Bytes, list[str], list[str]]:
    """Convert (H, W) dominant colour indices to tiles; the colour on the outline is usually wall.

    Returns the tiles, and the findings and uncertainties for the note.
    """
    wall, floor = prepared.settings.index("wall"), prepared.settings.index("floor")
    counts = np.bincount(labels.ravel(), minlength=len(prepared.dominant.colors))
    tiles = prepared.chosen_tiles.copy()
    given = set(tiles[counts > 0].tolist()) & {wall, floor}
    if prepared.red is not None:
        tiles[is_red(prepared.dominant.colors) & (tiles == UNKNOWN_COLOR)] = floor
    ranked = [
        int(n)
        for n in np.argsort(-counts, kind="stable")
        if counts[n] and tiles[n] == UNKNOWN_COLOR
    ]
    is_mark = counts <= max(_MAX_MARK_AREA * np.sort(counts[counts > 0])[-2:].min(), 2)
    is_mark[ranked[: 2 - len(given)]] = False

    margin, unsure = None, []
    if len(given) == 1:
        tiles[[n for n in ranked if not is_mark[n]]] = floor if wall in given else wall
    elif not given:
        _require_two_or_three_colors([n for n in ranked if not is_mark[n]], prepared)
        if (around := _background_color(labels, ranked, is_mark, prepared)) is not None:
            tiles[around] = NOTHING
            ranked.remove(around)
        outer, inner, fraction = _rank_by_outline(
            labels, lookup(tiles == NOTHING, labels), *ranked[:2]
        )
        is_paper = bool(
            prepared.dominant.colors[outer].sum() > prepared.dominant.colors[inner].sum()
        )
        margin = find_margin(labels == outer, labels == inner, is_paper)
        tiles[[outer, inner]] = (floor, wall) if margin else (wall, floor)
        is_sure = margin.is_sure if margin else fraction >= _CLEAR_MAJORITY
        if not is_sure or (prepared.is_transparent[outer] and not margin):
            unsure.append("which colour is wall")
    for color in np.flatnonzero(tiles == UNKNOWN_COLOR).tolist():
        tiles[color] = _extra_tile(color, tiles, bool(is_mark[color]), prepared)
        unsure += [f"what {prepared.color_name(color)} means"] * (not is_mark[color])

    grid = lookup(tiles, labels) * (~margin.cells if margin else True)
    if prepared.red is not None and prepared.red.shape == grid.shape:
        grid[prepared.red & (grid == wall) & (wall not in given)] = floor
    findings = [_describe_roles(tiles, counts * (~is_mark | (tiles == wall)), prepared)]
    return grid, findings + ["the margin is nothing"] * bool(margin), unsure


def _describe_roles(tiles: Bytes, counts: Ints, prepared: PreparedImage) -> str:
    """Format the tiles of the three commonest colours for the note."""
    commonest = [color for color in np.argsort(-counts)[:3] if counts[color]]
    return ", ".join(
        f"{prepared.color_name(n)} is {prepared.settings.tiles[tiles[n]].name}" for n in commonest
    )


def _background_color(
    labels: Bytes, ranked: list[int], is_mark: Mask, prepared: PreparedImage
) -> int | None:
    """Return the index of a third colour that surrounds the map, or None."""
    border = np.bincount(border_values(labels))
    around = int(border.argmax())
    if len(ranked) < 3 or around not in ranked or border[around] < _ALL_ROUND * border.sum():
        return None
    # It may instead be the wall round a floor, with a mark or a pool as the third colour.
    smaller = [color for color in ranked if color != around][1]
    lining = labels[adjacent_to(labels == around) & (labels != around)]
    is_feature = is_mark[smaller] or _feature_tile(smaller, False, prepared) is not None
    return None if is_feature and (lining == smaller).mean() < 0.25 else around


def _rank_by_outline(labels: Bytes, nothing: Mask, a: int, b: int) -> tuple[int, int, float]:
    """Order two colours by how much of the map's outline each has; add the first's fraction."""
    outside = np.pad(
        connected_to_border(nothing) if nothing.any() else nothing, 1, constant_values=True
    )
    outline = labels[adjacent_to(outside)[1:-1, 1:-1] & ~nothing]
    of_a, of_b = int((outline == a).sum()), int((outline == b).sum())
    fraction = max(of_a, of_b) / max(of_a + of_b, 1)
    return (a, b, fraction) if of_a >= of_b else (b, a, fraction)


def _feature_tile(color: int, is_mark: bool, prepared: PreparedImage) -> int | None:
    """Return a vivid colour's usual tile if it is a door, special floor or, for a mark, a thing."""
    tile = int(classify_colors(prepared.dominant.colors[[color]], prepared.settings).tiles[0])
    kinds = ("floor", "door", *("sprite", "start", "exit") * is_mark)
    if (
        tile == UNKNOWN_COLOR
        or not is_vivid(prepared.dominant.colors)[color]
        or prepared.settings.tiles[tile].kind not in kinds
    ):
        return None
    return None if tile == prepared.settings.index("floor") else tile


def _extra_tile(color: int, tiles: Bytes, is_mark: bool, prepared: PreparedImage) -> int:
    """Choose a leftover colour's tile: its usual one, or wall or floor by the nearest colour."""
    wall, floor = prepared.settings.index("wall"), prepared.settings.index("floor")
    if prepared.is_transparent[color]:
        return NOTHING
    if (tile := _feature_tile(color, is_mark, prepared)) is not None:
        return tile
    colors = prepared.dominant.colors.astype(int)
    if is_mark and np.ptp(colors[color]) > 40:
        return floor
    gaps = np.where(np.isin(tiles, (wall, floor)), np.abs(colors - colors[color]).sum(axis=1), 999)
    return int(tiles[gaps.argmin()])


def _require_two_or_three_colors(main: list[int], prepared: PreparedImage) -> None:
    if len(main) < 2:
        raise DungeonError("--auto finds only one colour in it, and so no walls")
    if len(main) > 3:
        raise DungeonError(
            f"--auto cannot tell what its {len(main)} colours mean "
            f"({', '.join(map(prepared.color_name, main[:6]))}); name those of the floor, and the "
            f'others will be walls, as in --color "floor={prepared.color_name(main[0])}"'
        )
