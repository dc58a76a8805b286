"""Read a Universal VTT battlemap: its art underfoot, thin walls on its lines, doors and lights."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ...errors import count_with_noun
from ...grid import Array, Bytes, CellGrid, Ints, Mask, read_cells
from ...level import require_size
from ...level.doorways import cells_at
from ...level.settings import Settings
from ..reading import Reading
from .document import Battlemap, read_battlemap_file
from .raster import Raster, directions, rasterize
from .rooms import choose_start, floor_parts, needed_gaps, portal_sides
from .tiles import light_tiles, wall_tiles

_SQUARE_CELLS = 4
_WALL_HEIGHT, _DOOR_HEIGHT = 3.0, 2.2  # world units; a theme has halls instead
_AMBIENT_WITH_LIGHTS, _AMBIENT = 0.4, 0.85


def read_battlemap(path: Path, settings: Settings) -> Reading:
    """Read a level from a .dd2vtt, .uvtt or .df2vtt file."""
    assert settings.with_suggested
    battlemap = read_battlemap_file(path)
    side = settings.square_cells if "square_cells" in settings.given else _SQUARE_CELLS
    require_size(round(battlemap.size.real * side), round(battlemap.size.imag * side))
    raster, portals = rasterize(battlemap, side), battlemap.portals * side
    height, width = raster.parts.shape
    art = battlemap.picture and _shrunk(battlemap.picture, (2 * width, 2 * height))

    sides = portal_sides(raster, portals)
    is_floor = floor_parts(raster, sides, art, side)[raster.parts]
    leads_out = raster.outdoor_parts()[sides].any(axis=1)
    costs = leads_out + 1 / (1 + np.abs(portals[:, 1] - portals[:, 0]))
    is_gap = needed_gaps(sides, battlemap.is_closed, costs)

    # Each cell gets a name, as the tiles' indices depend on all that the map adds to them.
    cells = _Names(raster.parts.shape, "wall")
    tiles: dict[str, Any] = {}
    if battlemap.picture and not settings.theme_files:
        tiles, by_segment = wall_tiles(battlemap, battlemap.picture)
        cells.put_each(..., list(tiles), np.pad(by_segment, 1)[raster.walls])
    cells.put(is_floor, "floor")
    cells.put(is_floor & raster.is_outdoors, "outdoors")
    kinds = np.select(
        [~battlemap.is_closed & ~is_gap, is_gap, _second_doors(raster, portals, sides)], [1, 2, 3]
    )
    at_portals = raster.portals > 0
    cells.put_each(
        at_portals,
        ["door", "window", "floor", "corner_door"],
        kinds[raster.portals[at_portals] - 1],
    )

    cols, rows, is_placed = _nearest_floor(is_floor, battlemap.lights * side, side)
    lamps, numbers = light_tiles(
        battlemap, is_placed, raster.is_outdoors[rows, cols], is_floor.sum() / side**2
    )
    cells.put_each((rows[is_placed], cols[is_placed]), list(lamps), numbers)
    is_floor[rows[is_placed], cols[is_placed]] = False
    ways = np.where(battlemap.is_closed | is_gap, portals.mean(axis=1), np.nan)
    if start := choose_start(raster, is_floor, sides, ways, side):
        cells.put((start[1], start[0]), "start")

    suggested = _suggested_settings(battlemap, settings, cells.used(), tiles | lamps)
    suggested["square_cells"] = side
    xs, ys = (np.arange(count + 1) / side for count in (width, height))
    return Reading(
        cells.grid(settings.with_suggested(suggested)),
        _notes(battlemap, is_placed),
        suggested_settings=suggested,
        squares=CellGrid.over((width, height), side),
        painting=battlemap.picture,
        coordinates=CellGrid(xs + battlemap.origin.real, ys + battlemap.origin.imag),
        start_yaw=start and start[2],
    )


class _Names:
    """A grid of tile names, which are held as indices into a list."""

    def __init__(self, shape: tuple[int, ...], name: str) -> None:
        self._names, self._cells = [name], np.zeros(shape, np.uint8)

    def put(self, where: Any, name: str) -> None:
        """Give some cells one name."""
        self.put_each(where, [name], 0)

    def put_each(self, where: Any, names: list[str], which: Array | int) -> None:
        """Give each of some cells the name that `which` picks for it."""
        self._cells[where] = len(self._names) + which
        self._names += names

    def used(self) -> set[str]:
        """Return the names that some cell has."""
        return {self._names[number] for number in np.unique(self._cells)}

    def grid(self, settings: Settings) -> Bytes:
        """Return the grid of tile indices."""
        used = self.used()
        indices = [settings.index(name) if name in used else 0 for name in self._names]
        return np.array(indices, np.uint8)[self._cells]


def _shrunk(picture: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Return a picture as RGBA of this size, each pixel the mean of those that it covers."""
    plain = picture.convert("RGB") if picture.mode == "P" else picture
    return plain.resize(size, Image.Resampling.BOX, reducing_gap=1).convert("RGBA")


def _second_doors(raster: Raster, portals: Array, sides: Ints) -> Mask:
    """Return which portals need another tile, or they would merge with one that they touch.

    Only a double door may merge: its portals lie in line, between the same two parts.
    """
    found, along = np.zeros(len(portals), bool), directions(portals)
    rows, cols = np.nonzero(raster.portals)
    down, across = np.array([(0, -1), (-1, -1), (-1, 0), (-1, 1)]).T[:, None]
    before = read_cells(raster.portals, cols[:, None] + across, rows[:, None] + down) - 1
    own, rooms = (raster.portals[rows, cols, None] - 1).repeat(4, axis=1), np.sort(sides)
    is_turned = abs((along[own] * along[before].conj()).imag) > 0.4
    is_other = (before >= 0) & (is_turned | (rooms[own] != rooms[before]).any(axis=2))
    for first, second in zip(before[is_other], own[is_other], strict=True):
        found[second] = not found[first]
    return found


def _nearest_floor(is_floor: Mask, points: Array, side: int) -> tuple[Ints, Ints, Mask]:
    """Return the floor cell nearest to each point, and whether one is within half a square."""
    down, across = np.indices((side + 1 | 1,) * 2).reshape(2, 1, -1) - (side + 1 | 1) // 2
    cols, rows = cells_at(points[:, None] + across + 1j * down)
    gaps = np.abs(cols + 0.5 + 1j * (rows + 0.5) - points[:, None])
    gaps[~read_cells(is_floor, cols, rows)] = np.inf
    nearest = np.arange(len(points)), gaps.argmin(axis=1)
    is_placed = np.isfinite(gaps[nearest])
    return cols[nearest] * is_placed, rows[nearest] * is_placed, is_placed


def _suggested_settings(
    battlemap: Battlemap, settings: Settings, used: set[str], tiles: dict[str, Any]
) -> dict[str, Any]:
    """Return the settings that suit a map, given the names in its cells and its own tiles."""
    door = {} if settings.theme_files else {"headroom": _DOOR_HEIGHT}
    others = {
        "door": door,
        "corner_door": {"like": "door"} | door,
        "outdoors": {"like": "floor", "ceiling": False},
        "window": {"kind": "window"},
    }
    is_lit = any("light" in tile for tile in tiles.values()) and not battlemap.is_prelit
    suggested: dict[str, Any] = {
        "tiles": tiles | {name: table for name, table in others.items() if name in used and table},
        "ambient": _AMBIENT_WITH_LIGHTS if is_lit else _AMBIENT,
        "ambient_color": "#FFF8F0",  # the usual blue would spoil the art's colours
    }
    suggested |= {} if settings.theme_files else {"wall_height": _WALL_HEIGHT}
    suggested |= {"sky": "day"} if "outdoors" in used else {}
    return suggested | ({"floor_picture": "own"} if battlemap.picture else {})


def _notes(battlemap: Battlemap, is_placed: Mask) -> list[str]:
    """Say what a map lacks, and which of the lights on it are left out."""
    notes = []
    if not len(battlemap.walls):
        notes.append("this map has no lines of sight, and so no walls; export it with its walls")
    if not battlemap.picture:
        notes.append("this map has no picture in it; --floor-picture FILE lays one on its floors")
    x, y, size = battlemap.lights.real, battlemap.lights.imag, battlemap.size
    if lost := int((~is_placed & (x > 0) & (y > 0) & (x < size.real) & (y < size.imag)).sum()):
        notes.append(f"left out {count_with_noun(lost, 'light')} with no floor near by")
    return notes
