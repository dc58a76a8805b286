"""Turn flat colours into tiles: choose a layout, and say how sure that choice is."""

from typing import NamedTuple

import numpy as np

from ....errors import DungeonError
from ....grid import Bytes, CellGrid, Ints, Mask, lookup, neighbours
from ....level.tiles import NOTHING
from ...picture.colors import UNKNOWN_COLOR, classify_colors
from ..guess import Guess
from ..hints import Hint, given_hints, hint_for
from ..morphology import label_regions, largest_region, region_at
from ..preprocess import PreparedImage, is_red, is_vivid
from .layouts import (
    CLEAR_LEAD,
    FLOOR,
    UNDECIDED,
    VOID,
    WALL,
    ColorMap,
    Layout,
    find_rare,
    rank_with_frame,
)

_OTHER_FLOOR = 0.5  # fraction of two layouts' floor that they share, below which they differ
_MAX_COST = 0.75  # of a layout that looks like a map
_MIN_JOINED = 0.8  # fraction of the floor in its largest piece, for a reading to be sure
_MAX_SHAPE_COLORS = 3  # in free shapes; more make a painting
_MAIN_REGION = 0.75  # fraction of the floor or wall; a hint in such a region is about colours
_NAMED_COLORS = 3  # of each tile, in the note
_ROOM_WIDTH = 1 / 50  # of the longer side of free shapes


class Roles(NamedTuple):
    """The tiles of a picture in flat colours, with remarks as in `Guess`."""

    tiles: Bytes  # (H, W)
    findings: list[str]
    unsure: list[str]
    remedy: str

    def add_remarks_to(self, guess: Guess) -> Guess:
        """Return a guess with these remarks in front of its own."""
        return guess._replace(
            findings=[*self.findings, *guess.findings],
            unsure=[*self.unsure, *guess.unsure],
            remedy=self.remedy if self.unsure else guess.remedy,
        )


def assign_tiles(
    labels: Bytes, prepared: PreparedImage, cells: CellGrid, is_shapes: bool = False
) -> Roles:
    """Convert (H, W) dominant colour indices, which lie on the picture as `cells`, to tiles.

    `is_shapes` says that they are the pixels of free shapes, and no cells of a level.
    """
    wall, floor = prepared.settings.index("wall"), prepared.settings.index("floor")
    counts = np.bincount(labels.ravel(), minlength=len(prepared.dominant.colors))
    tiles = prepared.chosen_tiles.copy()
    given = set(tiles[counts > 0].tolist()) & {wall, floor}
    if prepared.red is not None:
        tiles[is_red(prepared.dominant.colors) & (tiles == UNKNOWN_COLOR)] = floor
    is_free = (tiles == UNKNOWN_COLOR) & (counts > 0)
    ranked = [int(n) for n in np.argsort(-counts, kind="stable") if is_free[n]]
    is_mark = find_rare(counts, is_free, 2 - len(given))
    main = [n for n in ranked if not is_mark[n]]

    layout, findings, unsure, other = None, list[str](), list[str](), ""
    if len(given) == 2:
        unsure = [f"what {prepared.color_name(n)} means" for n in main[:1]]
        other = "".join(f'add --color "wall={prepared.color_name(n)}"' for n in main[:1])
    elif given:
        tiles[main] = floor if wall in given else wall
    else:
        _require_colors(main, prepared, is_shapes)
        width = max(2, round(_ROOM_WIDTH * max(labels.shape) * is_shapes))
        colors = _color_map(labels, tiles, is_mark, prepared, width)
        ranked_layouts, hints = rank_with_frame(colors), given_hints(prepared.settings)
        layout, unsure, other = _choose_layout(ranked_layouts, colors, cells, prepared)
        is_mark = layout.is_rare
        findings = [
            f"{hint} chooses the other reading of its colours"
            for hint in hints
            if hint.holds(layout.grid == FLOOR, cells)
            and not hint.holds(ranked_layouts[0].grid == FLOOR, cells)
        ][:1]
        is_placed = is_free & (
            ~is_mark | prepared.dominant.is_exact | is_vivid(prepared.dominant.colors)
        )
        tiles[is_placed] = np.array([NOTHING, wall, floor])[layout.roles[is_placed]]
        is_extra = is_placed & (layout.roles == FLOOR)
        is_extra[next((n for n in main if is_extra[n]), [])] = False
        _find_features(tiles, labels, is_extra, is_mark, prepared)
    for color in np.flatnonzero(tiles == UNKNOWN_COLOR).tolist():
        tiles[color] = _leftover_tile(color, tiles, bool(is_mark[color]), prepared)
    if given:
        is_extra = is_free & (is_mark | (len(given) == 2)) & (tiles == floor)
        _find_features(tiles, labels, is_extra, is_mark, prepared)

    grid = lookup(tiles, labels) * (layout.grid != VOID if layout else True)
    if prepared.red is not None and prepared.red.shape == grid.shape:
        grid[prepared.red & (grid == wall) & (wall not in given)] = floor
    findings += [_describe_roles(tiles, counts * (is_free | ~is_mark), is_mark, prepared)]
    findings += ["the margin is nothing"] * bool(layout and layout.has_margin)
    return Roles(grid, findings, unsure, other)


def _color_map(
    labels: Bytes, tiles: Bytes, is_mark: Mask, prepared: PreparedImage, width: int
) -> ColorMap:
    """Gather what is known of each colour; `tiles` are those that are settled already."""
    is_open = np.pad(prepared.settings.is_open, (0, 256))[tiles]
    fixed = np.select(
        [tiles == UNKNOWN_COLOR, tiles == NOTHING, is_open], [UNDECIDED, VOID, FLOOR], WALL
    ).astype(np.uint8)
    fixed[(fixed == UNDECIDED) & is_mark & prepared.is_transparent] = VOID
    brightness = prepared.dominant.colors.mean(axis=1) / 255
    return ColorMap(labels, fixed, is_mark, brightness, prepared.is_transparent, width)


def _choose_layout(
    ranked: list[Layout], colors: ColorMap, cells: CellGrid, prepared: PreparedImage
) -> tuple[Layout, list[str], str]:
    """Return the best layout that the hints allow, any doubts, and a `Guess.remedy` for them."""
    hints = given_hints(prepared.settings)
    # Other hints are about one area, which `apply_hints` repairs, and not about the colours.
    binding = [hint for hint in hints if _is_about_colors(hint, ranked[0], colors, cells)]
    obeying = [
        each for each in ranked if all(hint.holds(each.grid == FLOOR, cells) for hint in binding)
    ]
    ranked = allowed = obeying or ranked
    if ranked[0].cost <= _MAX_COST:
        ranked = [each for each in ranked if each.cost < ranked[0].cost + CLEAR_LEAD]
    misses = [sum(not hint.holds(each.grid == FLOOR, cells) for hint in hints) for each in ranked]
    costs = [each.cost + missed * _MAX_COST for each, missed in zip(ranked, misses, strict=True)]
    best = ranked[int(np.argmin(costs))]
    floor = best.grid == FLOOR
    for rival, cost in zip(ranked, costs, strict=True):
        other = rival.grid == FLOOR
        if (
            cost < min(costs) + CLEAR_LEAD
            and (floor & other).sum() < _OTHER_FLOOR * (floor | other).sum()
        ):
            flags = hint_for(other & ~floor, cells, True) or hint_for(floor & ~other, cells, False)
            return best, ["which colour is wall, as its shapes fit either way"], flags
    if best.cost > _MAX_COST and not hints:
        flags = hint_for(best.grid == WALL, cells, True)
        return best, ["whether it is a map, as its floor lies open or in pieces"], flags
    if largest_region(floor).sum() < _MIN_JOINED * floor.sum() and not hints:
        others = (hint_for((each.grid == FLOOR) & ~floor, cells, True) for each in allowed)
        flags = next(filter(None, others), "")
        return best, ["which colour is wall, as its floor lies in pieces"], flags
    if _is_shaded(colors._replace(is_rare=best.is_rare), floor):
        return best, ["whether it is a map, as its colours mingle as in artwork"], ""
    for color in best.doubtful if not hints else ():
        is_wall = bool(best.roles[color] == WALL)
        flags = hint_for(colors.labels == color, cells, is_wall)
        return best, [f"whether {prepared.color_name(color)} is wall or floor"], flags
    return best, [], ""


def _is_about_colors(hint: Hint, layout: Layout, colors: ColorMap, cells: CellGrid) -> bool:
    """Return whether a hint contradicts a one-colour region that is most of the floor or wall."""
    cell = hint.cell(cells, layout.grid.shape)
    if not cell or hint.holds(layout.grid == FLOOR, cells):
        return False
    has_role = layout.grid == layout.grid[cell]
    area = region_at(has_role & (colors.labels == colors.labels[cell]), cell)
    return bool(np.count_nonzero(area) > _MAIN_REGION * np.count_nonzero(has_role))


def _is_shaded(colors: ColorMap, floor: Mask) -> bool:
    """Return whether the floor has more edges between its main colours than against walls."""
    main, inside, outline = floor & ~lookup(colors.is_rare, colors.labels), 0, 0
    for labels, is_main, is_floor in (
        (colors.labels, main, floor),
        (colors.labels.T, main.T, floor.T),
    ):
        inside += int(((labels[1:] != labels[:-1]) & is_main[1:] & is_main[:-1]).sum())
        outline += int((is_floor[1:] != is_floor[:-1]).sum())
    return inside > outline / 2


def _describe_roles(tiles: Bytes, counts: Ints, is_mark: Mask, prepared: PreparedImage) -> str:
    """Name the commonest colours of each tile for the note, and count the others."""
    used = [n for n in np.argsort(-counts, kind="stable") if counts[n]]
    used = [n for n in used if prepared.dominant.is_exact or not is_mark[n]]
    told = []
    for tile in dict.fromkeys(tiles[used].tolist()):
        names = [prepared.color_name(n) for n in used if tiles[n] == tile]
        if len(names) > _NAMED_COLORS:
            names[_NAMED_COLORS:] = [f"{len(names) - _NAMED_COLORS} rarer"]
        subject = f"{', '.join(names[:-1])} and {names[-1]} are" if names[1:] else f"{names[0]} is"
        told.append(f"{subject} {prepared.settings.tiles[tile].name}")
    return ", ".join(told)


def _find_features(
    tiles: Bytes, labels: Bytes, is_extra: Mask, is_mark: Mask, prepared: PreparedImage
) -> None:
    """Give extra floor colours their usual tiles, in place, but only where those could stand."""
    settings, colors = prepared.settings, prepared.dominant.colors
    usual = classify_colors(colors, settings).tiles
    is_extra = is_extra & is_vivid(colors) & (usual != UNKNOWN_COLOR)
    if not is_extra.any():
        return
    is_wall = np.pad(lookup(tiles == settings.index("wall"), labels), 1, constant_values=True)
    north, east, south, west = neighbours(is_wall)
    is_passage = (north & south) | (east & west)
    for color in np.flatnonzero(is_extra).tolist():
        kind, in_passage = settings.tiles[usual[color]].kind, is_passage[labels == color]
        fits = {
            "floor": True,
            "door": in_passage.all(),
            "sprite": is_mark[color] and not in_passage.any(),
            "exit": is_mark[color] and label_regions(labels == color).max() == 1,
        }
        if fits.get(kind):
            tiles[color] = usual[color]


def _leftover_tile(color: int, tiles: Bytes, is_mark: bool, prepared: PreparedImage) -> int:
    """Choose the tile of a colour with no layout: floor if it is a mark, or else the nearest."""
    wall, floor = prepared.settings.index("wall"), prepared.settings.index("floor")
    if prepared.is_transparent[color]:
        return NOTHING
    colors = prepared.dominant.colors.astype(int)
    if is_mark and np.ptp(colors[color]) > 40:
        return floor
    gaps = np.where(np.isin(tiles, (wall, floor)), np.abs(colors - colors[color]).sum(axis=1), 999)
    return int(tiles[gaps.argmin()])


def _require_colors(main: list[int], prepared: PreparedImage, is_shapes: bool) -> None:
    if len(main) < 2:
        raise DungeonError("--auto finds only one colour in it, and so no walls")
    if is_shapes and len(main) > _MAX_SHAPE_COLORS:
        raise DungeonError(
            f"--auto cannot tell what its {len(main)} colours mean "
            f"({', '.join(map(prepared.color_name, main[:6]))}); name those of the floor, and the "
            f'others will be walls, as in --color "floor={prepared.color_name(main[0])}"'
        )
