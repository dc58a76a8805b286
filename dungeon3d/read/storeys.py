"""Reading the upper storeys of a level, and giving all storeys one table of tiles."""

import itertools
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import DungeonError, FileError, count_with_noun
from ..grid import Bytes, first_true_cell, lookup, max_filter, rim
from ..grid.regions import connected_to_border
from ..level import Level
from ..level.settings import Settings
from ..level.storeys import cut_grid
from ..level.tiles import NOTHING
from .reading import Reading, require_file

_DARKEST = 40  # of 255: a pixel with no brighter channel is black, as after a lossy save
_MOST_INK = 0.1  # the fraction of black cells that `auto` may read as tiles, if black is a hole
_STRUCTURE_KINDS = "nothing", "hole", "floor", "stairs", "wall", "door", "secret", "window"

ReadFile = Callable[[Path, Settings], Reading]


def ground_settings(settings: Settings) -> Settings:
    """Return the settings with which to read storey 0, where no symbol means a hole."""
    tiles = (replace(tile, symbol="") if tile.kind == "hole" else tile for tile in settings.tiles)
    return replace(settings, tiles=tuple(tiles))


def read_storeys(ground: Reading, settings: Settings, read: ReadFile) -> list[Reading]:
    """Return the readings of all storeys, with grids and suggested settings that they share."""
    assert settings.with_suggested
    suggest, readings = settings.with_suggested, [ground]
    shared: dict[str, Any] = {**ground.suggested_settings}
    tiles = shared.pop("tiles", {})

    def with_suggested(suggested: Mapping[str, Any]) -> Settings:
        return suggest({**shared, "tiles": suggested.get("tiles", {})})

    like_ground = replace(
        with_suggested({}),
        with_suggested=with_suggested,
        given=settings.given | {"theme", *shared},
        floor_at=(),
        rock_at=(),
    )
    names = [[tile.name for tile in with_suggested(ground.suggested_settings).tiles]]
    for number, path in enumerate(settings.storeys, 1):
        reading = _read_aligned(path, number, ground, like_ground, read)
        own = with_suggested(reading.suggested_settings)
        readings.append(_with_holes(_without_surroundings(reading, own), own))
        tiles, renamed = _merge_tiles(tiles, reading.suggested_settings.get("tiles", {}), settings)
        names.append([renamed.get(tile.name, tile.name) for tile in own.tiles])
    if any(each.suggested_settings.get("seal") for each in readings):
        shared["seal"] = True
    shared |= {"tiles": tiles} if tiles else {}
    final = suggest(shared)
    return [
        each._replace(
            grid=lookup(np.array(list(map(final.index, own)), np.uint8), each.grid),
            suggested_settings=shared,
        )
        for each, own in zip(readings, names, strict=True)
    ]


def _read_aligned(
    path: Path, number: int, ground: Reading, settings: Settings, read: ReadFile
) -> Reading:
    """Read an upper storey, and again with the cells of storey 0 if its guessed ones differ."""
    require_file(path)
    attempts, cells = [settings], ground.cells
    if cells and not settings.fixed_cell:
        given = settings.given | {"cell", "offset"}
        x, y = (float(each % cells.cell if each < 0 else each) for each in cells.offset)
        attempts.append(replace(settings, cell=cells.cell, offset=(x, y), given=given))
    readings, errors = [], []
    for attempt in attempts:
        try:
            readings.append(reading := read(path, attempt))
        except DungeonError as error:
            errors.append(error)
            continue
        is_last = attempt is attempts[-1]
        if reading.grid.shape == ground.grid.shape and (
            is_last or not _is_shifted(reading, ground)
        ):
            return reading
    if not readings:
        raise errors[0]
    size, wanted = ("{1}×{0}".format(*each.grid.shape) for each in (readings[0], ground))
    raise FileError(
        path, f"storey {number} is {size} cells, but storey 0 is {wanted}; make them as large"
    )


def _is_shifted(reading: Reading, ground: Reading) -> bool:
    """Return whether the cells of two pictures of one size lie over half a cell apart."""
    if not (reading.cells and reading.painting and ground.cells and ground.painting):
        return False
    shift = np.abs(np.subtract(reading.cells.offset, ground.cells.offset)).max()
    return reading.painting.size == ground.painting.size and shift > ground.cells.cell / 2


def _merge_tiles(
    known: Mapping[str, Any], own: Any, settings: Settings
) -> tuple[dict[str, Any], dict[str, str]]:
    """Add a reader's tiles to those of lower storeys; return them, and any new names of its own.

    A numbered tile, such as a light or a note, gets a free number. Any other is the lowest's.
    """
    tiles, renamed = dict(known), {}
    taken = {*known, *own, *(tile.name for tile in settings.tiles)}
    for name, table in own.items():
        if tiles.setdefault(name, table) != table and (stem := re.fullmatch(r"(.*?)\d+", name)):
            names = (f"{stem[1]}{number}" for number in itertools.count(2))
            renamed[name] = next(each for each in names if each not in taken)
            tiles[renamed[name]] = table
            taken.add(renamed[name])
    return tiles, renamed


def _without_surroundings(reading: Reading, settings: Settings) -> Reading:
    """Return a battlemap's or plan's reading without its outdoors, outer rock and start."""
    if not reading.coordinates:
        return reading
    is_outdoors = np.array([tile.ceiling is False for tile in settings.tiles])
    tiles = np.arange(len(settings.tiles), dtype=np.uint8) * ~is_outdoors
    tiles[settings.of_kind("start")] = settings.index("floor")
    grid = lookup(tiles, reading.grid)
    is_room = lookup(settings.is_open & ~settings.of_kind("door", "secret", "window"), grid)
    outside = ~max_filter(is_room, max(settings.square_cells // 2, 1))
    outside &= lookup(settings.of_kind("wall", "nothing"), grid)
    return reading._replace(grid=grid * ~connected_to_border(outside), start_yaw=None)


def _with_holes(reading: Reading, settings: Settings) -> Reading:
    """Return a picture's reading with its empty black cells as holes, except a black background."""
    if not (reading.cells and reading.painting) or settings.chosen_colors.get((0, 0, 0)) == NOTHING:
        return reading
    x, y = reading.cells.middles(reading.painting.size[::-1])
    pixels = np.asarray(reading.painting.convert("RGBA")).take(y, axis=0).take(x, axis=1)
    red, green, blue, alpha = np.moveaxis(pixels, 2, 0)
    is_black = (np.maximum(np.maximum(red, green), blue) <= _DARKEST) & (alpha > 127)
    if settings.auto and reading.grid[is_black].astype(bool).sum() > _MOST_INK * is_black.sum():
        return reading  # black is the ink that this map is drawn in
    is_black &= reading.grid == NOTHING
    if reading.unknown_colors:
        is_black &= ~reading.unknown_colors.cells
    notes = reading.notes
    if is_black[rim(is_black)].mean() > 0.5:
        is_black &= ~connected_to_border(is_black)
        notes = [*notes, "the black round its rim is taken for nothing, and not for a hole"]
    hole = np.uint8(settings.of_kind("hole").argmax())
    return reading._replace(grid=np.where(is_black, hole, reading.grid), notes=notes)


def without_ground_holes(grid: Bytes, settings: Settings) -> Bytes:
    """Return storey 0's grid with nothing in place of holes, as there is no storey below."""
    is_hole = settings.of_kind("hole")
    return grid * ~lookup(is_hole, grid) if is_hole.any() else grid


def without_floating_things(level: Level) -> tuple[Level, list[str]]:
    """Remove the things of a storey that stand over a flight of stairs; return it, and a note."""
    is_lost = ~lookup(level.settings.of_kind(*_STRUCTURE_KINDS), level.grid)
    is_lost &= cut_grid(level) != level.grid
    if not (first := first_true_cell(is_lost)):
        return level, []
    grid = np.where(is_lost, np.uint8(level.settings.index("floor")), level.grid)
    grid.flags.writeable = False
    return replace(level, grid=grid), [
        f"left out {count_with_noun(int(is_lost.sum()), 'cell')} where the floor is cut away over "
        f"stairs; the first is the {level.tile_at(*first).name} at {level.place_name(*first)}"
    ]
