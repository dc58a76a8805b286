"""Gates, which are doors and secret walls: their shape, texture, motion and effect on light."""

from typing import NamedTuple

import numpy as np

from ..grid import COMPASS, Array, Box, Bytes, Floats, Mask, lookup, read_cells, take_rows
from ..grid.grouping import distinct_rows, expand_groups, group_by
from .cache import cached_per_level
from .doorways import Doorways, door_heights, doorways_in, nearest_walls
from .level import SQUARE, Level
from .sector_map import SectorMap

DOOR_THICKNESS = 0.5  # world units; two lightmap samples, so that its sides are lit separately
DOOR_SECONDS = 0.7  # for a door to open
SECRET_SECONDS = 1.8  # for a secret to open
OPEN = 255  # the openness of a gate that is wide open; 0 is shut
SLIDE_FRACTION = 0.55  # fraction of its opening time that a secret slides back, before it sinks
_DOOR_TRAVEL = 0.94  # fraction of its width that a door slides; the rest stays visible
_MOST_OF_WALL = 0.4  # fraction of a thin wall's thickness that the door in it may have
_WIDEST_LEAF = 1.5  # squares; a wider door has two leaves
_HIDDEN_Y = -1e6  # world units; moves a gate that has sunk far out of sight


class Gates(NamedTuple):
    """A table of secrets and door leaves, (n,) each. The first fields are those of Doorways."""

    cols: Array  # of the anchor cell, which the two leaves of a door share
    rows: Array
    middles: Array
    axes: Array
    widths: Array
    depths: Array
    jambs: Bytes
    leaves: Array  # 0 for a single leaf; −1 and 1 for the first and second of a pair
    is_door: Mask
    texture_tiles: Bytes  # the tile whose texture it shows
    floor: Floats  # world y of its bottom
    top: Floats  # world y of its top
    has_top_face: Mask  # it has no ceiling, so its top face is visible

    def take(self, which: Array) -> "Gates":
        """Select gates by index or by mask."""
        return take_rows(self, which)

    def opaque(self, level: Level) -> "Gates":
        """Select those that stop sight and light when they are shut."""
        return self.take(~see_through(level)[self.texture_tiles])

    @property
    def boxes(self) -> Doorways:
        """The rectangle that each covers when it is shut."""
        return Doorways._make(self[: len(Doorways._fields)])

    def feet(self, level: Level) -> Floats:
        """Return (n, 3): the world position of the middle of each one's bottom."""
        x, z = level.to_world(self.middles.real, self.middles.imag)
        return np.stack([x, self.floor, z], axis=1).astype(np.float32)

    def hinges(self, level: Level) -> Array:
        """Return the end of its axis at which each leaf of a pair is hung, −1 or 1; 0 if single.

        In a theme, two door cells between walls are a pair too.
        """
        is_wall, is_door = level.is_wall[self.jambs], level.settings.of_kind("door")[self.jambs]
        before, after = (is_wall & is_door[:, ::-1] & bool(level.settings.theme_files)).T
        return np.where(self.leaves, self.leaves, 1 * after - before)

    def by_shape(self, level: Level) -> list[Array]:
        """Group the indices of gates that look identical, and so can share one mesh."""
        mosaics = np.array([tile.art.squares if tile.art else 1 for tile in level.tiles])
        period = mosaics[self.texture_tiles] * level.square_cells  # cells
        is_placed = ~self.is_door | (period > level.square_cells)  # its UVs follow its position
        place = np.where(
            is_placed, self.middles.imag % period * period + self.middles.real % period, 0
        )
        axes = np.where(~self.is_door & (level.square_cells == 1), 1j, self.axes)
        look = self.texture_tiles, self.is_door, axes.real, self.has_top_face, place
        extent = self.top - self.floor, self.floor * ~self.is_door  # a secret's V depends on y
        plan = axes.imag, self.widths, self.depths, self.hinges(level)
        return [which for _, which in group_by(distinct_rows(*look, *extent, *plan)[1])]


def find_gates(sector_map: SectorMap, box: Box | None = None) -> Gates:
    """Find the secrets and door leaves whose anchors lie in `box`, or in the whole sector map."""
    level = sector_map.level
    found = doorways_in(level, level.is_gate, box or sector_map.box)
    cols, rows = found[:2]
    if not len(cols):
        return Gates(*found, cols, cols > 0, cols, cols / 1, cols / 1, cols > 0)
    is_door = level.settings.of_kind("door")[level.grid[rows, cols]]
    own = sector_map.roofed().at(cols, rows)
    has_top_face = np.isinf(sector_map.at(cols, rows).ceiling)
    # Under the sky a door has its usual height, and a secret that of its wall.
    (left, upper, right, lower), (near_cols, near_rows) = sector_map.box, found.beside()
    beside = sector_map.at(
        near_cols.clip(left - 1, right).ravel(), near_rows.clip(upper - 1, lower).ravel()
    )
    wall_top = np.where(beside.is_wall, beside.floor, -np.inf).reshape(4, -1).max(axis=0)
    usual = own.floor + door_heights(level)[level.grid[rows, cols]]
    in_the_open = np.where(is_door | (wall_top <= own.floor), usual, wall_top)
    top = np.where(np.isfinite(own.ceiling), own.ceiling, in_the_open).astype(np.float32)
    textures, single = gate_textures(level, cols, rows), np.zeros(len(cols), np.int8)
    gates = Gates(
        *shut_boxes(level, found), single, is_door, textures, own.floor, top, has_top_face
    )
    return _split_wide_doors(gates, _WIDEST_LEAF * level.square_cells)


def shut_boxes(level: Level, doorways: Doorways) -> Doorways:
    """Return what gates block when they are shut: a secret all its doorway, a door a thin slab."""
    is_door = level.settings.of_kind("door")[level.grid[doorways.rows, doorways.cols]]
    thickness = np.minimum(DOOR_THICKNESS / level.cell_size, _MOST_OF_WALL * doorways.depths)
    return doorways._replace(depths=np.where(is_door, thickness, doorways.depths))


def slide_room(level: Level, doorways: Doorways) -> Mask:
    """Return (4, n): whether a secret has room to slide towards each COMPASS side."""
    return np.asarray(
        level.is_open[read_cells(level.grid, *doorways.beside())] & ~doorways.is_slanted
    )


@cached_per_level
def see_through(level: Level) -> Mask:
    """Return the painted door tiles that are cut-outs. They stop neither sight nor light."""
    doors = level.settings.of_kind("door") & (level.cell_counts > 0)
    return np.array(
        [door and tile.is_cut_out for door, tile in zip(doors, level.tiles, strict=True)]
    )


def gate_textures(level: Level, cols: Array, rows: Array) -> Bytes:
    """Return the tile whose texture each gate shows: its own, or else the nearest wall's."""
    has_art = np.array([tile.art is not None for tile in level.tiles])
    tiles = level.grid[rows, cols]
    untextured = np.flatnonzero(~has_art[tiles])
    tiles[untextured] = nearest_walls(level, cols[untextured], rows[untextured])
    return np.asarray(tiles)


def door_axes(level: Level, box: Box) -> Bytes:
    """Return (H, W): 1 at an opaque door that runs west to east, 2 north to south, else 0."""
    axes = np.zeros((box.height, box.width), np.uint8)
    doors = doorways_in(level, level.settings.of_kind("door") & ~see_through(level), box)
    axes[doors.rows - box.top, doors.cols - box.left] = 2 - doors.spans_x
    return axes


def transmittance(level: Level, grid: Bytes, openness: Bytes) -> Bytes:
    """Return how much light each cell of `grid` lets through, from 0 to OPEN."""
    fixed = ~lookup(level.is_wall, grid) * np.uint8(OPEN)
    return np.where(lookup(level.is_gate & ~see_through(level), grid), openness, fixed)


def door_travel(level: Level, gates: Gates) -> Floats:
    """Return (n, 3): each leaf's world offset when open. With no wall to slide into, it sinks.

    A portcullis, which is a cut-out that opens by itself, rises if no storey is in its way.
    """
    before, after = level.is_wall[gates.jambs].T
    before, after = before & (gates.leaves <= 0), after & (gates.leaves >= 0)
    slide = (
        gates.axes * np.where(before, -1, after) * (gates.widths * level.cell_size) * _DOOR_TRAVEL
    )
    travel = np.stack(
        [slide.real + 0, ~(before | after) * sink_depths(gates), slide.imag + 0], axis=1
    )
    is_portcullis = see_through(level) & [tile.automatic for tile in level.tiles]
    rises = is_portcullis[gates.texture_tiles] & ~gates.has_top_face & (level.above is None)
    travel[rises] = (gates.top - gates.floor)[rises, None] * (0, _DOOR_TRAVEL, 0)
    return travel


def gate_offsets(level: Level, gates: Gates, openness: Floats, pushes: Bytes) -> Floats:
    """Return (n, 3): each gate's world offset from its shut position.

    `openness` runs from 0 to 1. `pushes` is 1 + the index into COMPASS along which a secret slides
    before it sinks, or 0 if it has no room to slide.
    """
    slid = np.minimum(openness / SLIDE_FRACTION, 1) * SQUARE / 2
    sinking = np.maximum(openness - SLIDE_FRACTION, 0) / (1 - SLIDE_FRACTION)
    x, z = np.array([(0, 0), *COMPASS])[pushes].T * slid
    secrets = np.stack([x, sinking * sink_depths(gates), z], axis=1)
    doors = door_travel(level, gates) * (openness**2 * (3 - 2 * openness))[:, None]
    offsets = np.where(gates.is_door[:, None], doors, secrets)
    # A sunken gate might otherwise show in a pit beside it.
    offsets[(openness == 1) & (offsets[:, 1] < 0), 1] = _HIDDEN_Y
    return offsets


def sink_depths(gates: Gates) -> Floats:
    """Return the negative y offset that puts each gate just below its floor."""
    return np.asarray(gates.floor - gates.top - 0.01, float)


def _split_wide_doors(gates: Gates, widest: float) -> Gates:
    """Replace each door that is over `widest` cells wide with two leaves of half its width."""
    is_double = gates.is_door & (gates.widths > widest + 0.5 * gates.boxes.is_slanted)
    if not is_double.any():
        return gates
    owners, numbers = expand_groups(1 + is_double)
    gates, leaves = gates.take(owners), (2 * numbers - 1) * is_double[owners]
    widths = gates.widths / (1 + is_double[owners])
    middles = gates.middles + gates.axes * leaves * widths / 2
    return gates._replace(middles=middles, widths=widths, leaves=leaves)
