"""The tiles that a battlemap adds: walls in the colours of its art, and its lights."""

from typing import Any

import numpy as np
from PIL import Image

from ...grid import Array, Box, Ints, Mask, read_cells
from ...level.colors import GAMMA, hex_color, linear_color
from ...level.doorways import cells_at
from .document import Battlemap
from .raster import line_points

_SAMPLES = 12  # of the picture, along a square's side
_SHORTEST_TINTED = 2  # squares; a shorter line says too little, and gets the commonest colour
_MAX_WALL_COLORS = 4
_MAX_LIGHT_TILES = 100
_MOST_LIGHT = 0.6  # on average over the floor; a light adds about its range squared in all
_MAX_RANGE = 64  # squares, as for any light
_WALL_BRIGHTNESS = 110, 150  # of 255: the range of a wall's brightest channel
_WALL_GREY = 30  # of 255, added to each channel; ink outlines have little hue to go by


def wall_tiles(battlemap: Battlemap, picture: Image.Image) -> tuple[dict[str, Any], Ints]:
    """Return tables for a few tinted walls, the commonest first, and the one for each segment.

    A whole polyline takes the mean colour of the art under it, so that no wall is patchy.
    """
    size = battlemap.size * _SAMPLES
    box = Box(0, 0, round(size.real), round(size.imag))
    points, owners = line_points(battlemap.walls * _SAMPLES, box)
    art = np.asarray(picture.resize(box[2:], Image.Resampling.NEAREST).convert("RGBA"))
    cols, rows = cells_at(points)
    is_seen = read_cells(art[..., 3], cols, rows) > 0
    lines, pixels = battlemap.wall_lines[owners[is_seen]], art[rows[is_seen], cols[is_seen], :3]
    is_long = np.bincount(lines)[lines] >= _SHORTEST_TINTED * _SAMPLES
    if 2 * is_long.sum() > len(lines):
        lines, pixels = lines[is_long], pixels[is_long]
    else:  # some programs write each side of a square as a line of its own
        lines[:] = 0
    if not len(lines):
        return {"wall": {}}, np.zeros_like(battlemap.wall_lines)
    sums = np.array([np.bincount(lines, channel) for channel in pixels.T]).T
    means = sums[lines] / np.bincount(lines)[lines, None] + _WALL_GREY
    brightest = means.max(axis=1, keepdims=True)
    colors = (means * brightest.clip(*_WALL_BRIGHTNESS) / brightest).astype(np.uint8)
    few = Image.fromarray(colors[None]).quantize(_MAX_WALL_COLORS, Image.Quantize.MAXCOVERAGE)
    palette, numbers = np.reshape(few.getpalette() or (), (-1, 3)), np.asarray(few)[0]
    counts = np.bincount(numbers)
    order = np.argsort(-counts, kind="stable")
    by_line = np.zeros(battlemap.wall_lines.max() + 1, int)
    by_line[lines] = np.argsort(order)[numbers]
    first, *others = (
        {"tint": hex_color(color)} for color in palette[order[: np.count_nonzero(counts)]]
    )
    more = {f"wall_{number}": {"like": "wall"} | tint for number, tint in enumerate(others, 2)}
    return {"wall": first} | more, by_line[battlemap.wall_lines]


def light_tiles(
    battlemap: Battlemap, chosen: Mask, is_outdoors: Mask, area: float
) -> tuple[dict[str, Any], Array]:
    """Return tables for floors that give light, and the number of the one for each chosen light.

    All are dimmed if they would flood the floor, which is `area` squares. Colours and ranges are
    rounded more and more coarsely until there are few enough kinds.
    """
    ranges = battlemap.light_ranges[chosen].clip(0, _MAX_RANGE)
    light = linear_color(battlemap.light_colors[chosen])
    light *= battlemap.light_intensities[chosen, None].clip(0, 1)
    mean = light.mean(axis=1) @ np.minimum(ranges**2, area) / max(area, 1)
    dimmed = 255 * (light * _MOST_LIGHT / max(mean, _MOST_LIGHT)) ** (1 / GAMMA)
    for step in 1, 4, 16, 32, 64, 128, 256:
        colors = np.minimum(np.rint(dimmed / step) * step, 255)
        radii = np.ceil(ranges * 10 / step) * step / 10
        table = np.column_stack([colors, radii.clip(0, _MAX_RANGE), is_outdoors[chosen]])
        kinds, numbers = np.unique(table, axis=0, return_inverse=True)
        if len(kinds) <= _MAX_LIGHT_TILES:
            break
    tiles = {
        f"light_{number}": {
            "like": "floor",
            "light": {"color": hex_color(kind[:3].astype(int)), "radius": float(kind[3])},
        }
        | ({"ceiling": False} if kind[4] else {})
        for number, kind in enumerate(kinds, 1)
    }
    return tiles, numbers.ravel()
