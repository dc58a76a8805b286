"""The top-down lightmap of a box of cells.

It has SAMPLES×SAMPLES texels to a cell and a border of one texel, in four layers: for walls that
face east or west, walls that face north or south, floors and ceilings. A wall is lit by the row of
texels in front of it. RGB is the encoded lamplight, and alpha the ambient occlusion.
"""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageFilter

from ...grid import Array, Box, Bytes, crop, lookup, true_cells
from ...grid.grouping import conflict_free_batches
from ...level import SQUARE, Level
from ...level.colors import linear_color
from ...level.gates import door_axes, transmittance
from ...level.tiles import Tile
from ..interface import LightInputs, initial_inputs, lamp_reach
from ..shading import SAMPLES, encode_light, falloff, wrap_lighting
from .shadows import IN_FULL, Stencil, stencil, visibility

LAYERS = 4
FLOOR_LAYER = 2
_LEAST_GAP = 0.6  # world units from a light to the floor or ceiling, to avoid a burnt spot
_BATCH_SAMPLES = 1 << 20
_OCCLUSION_BLUR = 1.5  # samples
# What is left of the light, by how much of its surroundings is solid. The samples that light a
# wall always have that wall beside them; those inside walls light the walls' tops.
_SOLID = np.linspace(0, 1, 256)
_ON_WALLS = np.interp(_SOLID, (0.36, 0.66), (255, 120)).astype(np.uint8)
_ON_FLATS = np.interp(_SOLID, (0, 0.5, 0.8), (255, 130, 95)).astype(np.uint8)


def light_layers(level: Level, box: Box, inputs: LightInputs | None = None) -> Bytes:
    """Return the (LAYERS, rows, cols, RGBA) lightmap of a box.

    `inputs` covers the box grown by `lamp_reach`, and by default is the level as painted.
    """
    target = box.grown(1)
    around = box.grown(lamp_reach(level))
    grid = crop(level.grid, around)
    openness, shining = inputs or initial_inputs(level, around)
    clear = transmittance(level, grid, openness)
    inner = target.relative_to(around)
    rim = np.s_[SAMPLES - 1 : 1 - SAMPLES]
    result = np.zeros((LAYERS, box.height * SAMPLES + 2, box.width * SAMPLES + 2, 4), np.uint8)

    if shining.any():
        doors = door_axes(level, around)
        dark = _diagonal_joins(clear[inner.slices] == 0)
        lamplight = np.zeros((3, *result.shape[:3]), np.float32)
        for index in np.flatnonzero(np.bincount(shining[shining > 0])):
            tile = level.tiles[index]
            assert tile.light is not None
            lamps = true_cells(shining == index)
            brightness = _brightness(level, tile, lamps, clear, doors, inner)
            brightness[:, dark] = 0
            color = linear_color(tile.light.color).astype(np.float32)
            for total, share in zip(lamplight, color, strict=True):
                total += share * brightness[:, rim, rim]
        for layer in range(LAYERS):  # one at a time fits the processor's cache
            for channel, values in enumerate(encode_light(lamplight[:, layer])):
                result[layer, ..., channel] = values

    is_door = lookup(level.settings.of_kind("door"), grid)
    solid = Image.fromarray((~clear * ~is_door)[inner.grown(1).slices])
    solid = solid.resize((solid.width * SAMPLES, solid.height * SAMPLES), Image.Resampling.NEAREST)
    blurred = np.asarray(solid.filter(ImageFilter.GaussianBlur(_OCCLUSION_BLUR)))
    blurred = blurred[SAMPLES:-SAMPLES, SAMPLES:-SAMPLES][rim, rim]
    result[:FLOOR_LAYER, ..., 3] = lookup(_ON_WALLS, blurred)
    result[FLOOR_LAYER:, ..., 3] = lookup(_ON_FLATS, blurred)
    return result


def texel_coordinates(level: Level, box: Box, positions: Array, normals: Array) -> Array:
    """Return (n, 2): where surface points lie in the lightmap, with its layers stacked."""
    cols, rows = level.to_grid(positions[:, 0], positions[:, 2])
    east, up, south = normals.T
    layers = np.where(up == 0, south != 0, FLOOR_LAYER + (up < 0)).astype(rows.dtype)
    x = (cols - box.left) * SAMPLES + 1 + east / 2
    y = (rows - box.top) * SAMPLES + 1 + south / 2 + layers * (box.height * SAMPLES + 2)
    return np.stack([x, y], axis=1)


def _diagonal_joins(opaque: Array) -> Array:
    """Return a mask of the texels round corners at which two walls touch diagonally.

    They are kept dark, or filtering would leak light through the join.
    """
    a, b, c, d = opaque[:-1, :-1], opaque[:-1, 1:], opaque[1:, :-1], opaque[1:, 1:]
    cols, rows = true_cells((a & d & ~(b & c)) | (b & c & ~(a & d)))
    samples = np.zeros(np.multiply(opaque.shape, SAMPLES), bool)
    for down, across in np.ndindex(2, 2):
        samples[(rows + 1) * SAMPLES - down, (cols + 1) * SAMPLES - across] = True
    return samples


def _brightness(
    level: Level, tile: Tile, lamps: tuple[Array, Array], clear: Array, doors: Array, target: Box
) -> Array:
    """Return (LAYERS, rows, cols): the light of all lamps of one tile on the box `target`."""
    assert tile.light is not None
    rays = stencil(tile.light.radius)
    weights = _weights(tile.light.radius, tile.glow_y, level.settings.wall_height)
    total = np.zeros((target.height * target.width, LAYERS, SAMPLES**2), np.float32)
    batch = max(1, _BATCH_SAMPLES // rays.x.size)
    for first in range(0, len(lamps[0]), batch):
        cols, rows = (axis[first : first + batch] for axis in lamps)
        offsets, sources, seen = _lit_pairs(rays, cols, rows, clear, doors)
        to_cols = rays.cols.take(offsets) + cols.take(sources) - target.left
        to_rows = rays.rows.take(offsets) + rows.take(sources) - target.top
        inside = np.flatnonzero(
            Box(0, 0, target.width, target.height).contains_each(to_cols, to_rows)
        )
        cells = (to_rows * target.width + to_cols).take(inside)
        for some in conflict_free_batches(cells):
            pairs = inside.take(some)
            total[cells[some]] += seen[pairs, None] * weights[offsets[pairs]]
    by_cell = total.reshape(target.height, target.width, LAYERS, SAMPLES, SAMPLES)
    return by_cell.transpose(2, 0, 3, 1, 4).reshape(LAYERS, target.height * SAMPLES, -1)


def _lit_pairs(
    rays: Stencil, cols: Array, rows: Array, clear: Array, doors: Array
) -> tuple[Array, Array, Array]:
    """Return the lit pairs of a stencil cell and a lamp, and their (pairs, SAMPLES²) light."""
    span = np.arange(-rays.reach, rays.reach + 1)
    # A lamp by the rim of these grids is too far away for the cells beyond it to matter.
    square_rows = np.clip(span[:, None, None] + rows, 0, clear.shape[0] - 1)
    square_cols = np.clip(span[None, :, None] + cols, 0, clear.shape[1] - 1)
    squares = (square_rows * clear.shape[1] + square_cols).reshape(-1, len(cols))
    seen, cells = visibility(rays, clear.take(squares)), squares[rays.squares]
    is_lit = seen.any(axis=1) & ((clear.take(cells) | doors.take(cells)) != 0)
    offsets, sources = np.nonzero(is_lit)
    cells = cells[offsets, sources]
    own = clear.take(cells)[:, None] * np.float32(1 / 255)
    # A shut door stands in the middle of its cell: the half on the lamp's side is lit.
    if (axes := doors.take(cells)[:, None]).any():
        near_y = np.abs(rays.y) < np.abs(rays.rows[:, None])
        near_x = np.abs(rays.x) < np.abs(rays.cols[:, None])
        own = np.where((axes == 1) & near_y[offsets] | (axes == 2) & near_x[offsets], 1, own)
    return offsets, sources, seen[offsets, :, sources] * (own / np.float32(IN_FULL))


@lru_cache(maxsize=16)
def _weights(radius: float, lamp_y: float, wall_height: float) -> Array:
    """Return (cells, LAYERS, SAMPLES²): an unshadowed lamp's light on its stencil."""
    rays = stencil(radius)
    x, z = rays.x * SQUARE, rays.y * SQUARE
    across = np.hypot(x, z)
    below, above = max(lamp_y, _LEAST_GAP), max(wall_height - lamp_y, _LEAST_GAP)
    layers = []
    for gap, straight_on in (_LEAST_GAP, x), (_LEAST_GAP, z), (below, below), (above, above):
        distance = np.hypot(across, gap)
        cosine = np.abs(straight_on) / distance
        layers.append(falloff(across, distance, radius * SQUARE) * wrap_lighting(cosine))
    return np.stack(layers, axis=1).astype(np.float32)
