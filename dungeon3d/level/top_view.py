"""Top-down pictures of a level: a colour for each cell, and shading that shows heights."""

import numpy as np
from PIL import Image

from ..grid import Array, Box, Floats, Mask, crop, max_filter, stamp
from . import Level
from .body import HIGHEST_STEP
from .doorways import nearest_walls
from .sector_map import SectorMap, build_sector_map, y_range
from .settings import Settings
from .storeys import cut_grid, cut_storey
from .things import home_cells, painted_things
from .tiles import Tile

PAPER = 14, 12, 18, 200  # RGBA of the empty parts of the player's map
# The colours of the built-in tiles on the player's map.
_PLAN_COLORS = {"floor": (62, 56, 54), "water": (30, 96, 132)}
_PLAN_COLORS |= {"wall": (150, 148, 152), "brick": (168, 92, 72)}
_FLOOR_PAINT_FRACTION = 0.3  # on the player's map; low, so that walls and dangers stand out
_HOLE_COLOR = 22, 30, 52  # on the player's map
_THEMED_DOOR_COLOR = 176, 92, 24  # on the player's map, if it needs no key
_THEMED_WALL_BRIGHTNESS = 160  # on the player's map: the brightest channel, out of 255
_WALL_TOP_SHADE = 0.62  # factor on a wall's colour from above; dark walls make a map readable
_DOT_RADIUS = 0.37  # squares, of a thing on the player's map
_STRIP_ROWS = 32  # output rows that are downscaled at a time
_DAYLIGHT_TINT = 1.12, 1.2, 1.3  # RGB factors for floors under open sky


def paint_colors(settings: Settings) -> Array:
    """Return (tiles, RGBA): the colour that each tile is painted in."""
    return np.array([(255,) * 4, *((*tile.color, 255) for tile in settings.tiles[1:])], np.uint8)


def material_colors(level: Level) -> Array:
    """Return (tiles, RGBA): each tile's mean texture colour. A secret takes the wall's."""
    colors = np.zeros((len(level.tiles), 4), np.uint8)
    for index, tile in enumerate(level.tiles[1:], 1):
        stand_in = level.tiles[level.settings.index("wall" if tile.kind == "secret" else "floor")]
        art = (tile.art if level.cell_counts[index] else None) or stand_in.art
        assert art is not None
        shade = _WALL_TOP_SHADE if tile.kind in ("wall", "secret") else 1
        colors[index] = *(art.mean_color * shade), 255
    return colors


def grid_picture(grid: Array, colors: Array) -> Image.Image:
    """Return a palette image with one pixel for each cell, given (tiles, RGBA) colours."""
    picture = Image.fromarray(grid)
    picture.putpalette(colors.tobytes(), "RGBA")
    return picture


def map_picture(level: Level, colors: Array, longest_side: int) -> Image.Image:
    """Draw the whole level as RGBA, downscaled to at most `longest_side` pixels."""
    factors = -(-level.width // longest_side), -(-level.height // longest_side)
    # In strips, which fit the processor's cache.
    strips = np.split(level.grid, range(0, level.height, _STRIP_ROWS * factors[1])[1:])
    shrunk = [grid_picture(each, colors).convert("RGBA").reduce(factors) for each in strips]
    return Image.fromarray(np.concatenate([np.asarray(each) for each in shrunk]))


def minimap_picture(level: Level, cells: Box, gone: Mask, zoom: int) -> Image.Image:
    """Draw the player's map of a box, at `zoom` pixels to a cell.

    `gone` is an (H, W) mask of the cells to draw as bare floor, as their things are gone.
    """
    grid = crop(cut_grid(level), cells)
    if level.below:  # a stairwell shows its stairs
        below = crop(level.below.grid, cells)
        grid = np.where(
            level.settings.of_kind("hole")[grid] & level.settings.of_kind("stairs")[below],
            below,
            grid,
        )
    # Draw each secret as its wall, until it has been found.
    cols, rows = level.find(level.settings.of_kind("secret"), cells)
    grid[rows - cells.top, cols - cells.left] = nearest_walls(level, cols, rows)
    sector_map = build_sector_map(level, cells)
    gone = gone | (grid == level.settings.index("start"))
    bare = (gone | _is_dot(level)[grid]) & sector_map.sectors.is_open[sector_map.cells]
    grid[bare] = sector_map.sectors.floor_tile[sector_map.cells[bare]]
    colors = [PAPER, *((*_plan_color(level, tile), 235) for tile in level.tiles[1:])]
    tiles = sector_map.upsample(grid, zoom)
    things = painted_things(cut_storey(level), _is_dot(level), cells)
    cols, rows = home_cells(things)
    things = things[~gone[rows - cells.top, cols - cells.left]]
    middles = (things["col"] + 1j * things["row"] - complex(*cells[:2])) * zoom
    rows, cols, owners = stamp(tiles, middles, _DOT_RADIUS * zoom * level.square_cells)
    tiles[rows, cols] = things["tile"][owners]
    picture = grid_picture(tiles, np.array(colors, np.uint8)).convert("RGBA")
    if level.has_heights:
        pixels = np.array(picture)
        is_wall = level.is_wall[tiles][..., None]  # a secret has a floor, which must not show
        shaded = pixels[..., :3] * np.where(is_wall, 1, height_shading(sector_map, zoom))
        pixels[..., :3] = np.minimum(shaded, 255)
        picture = Image.fromarray(pixels)
    return picture


def _is_dot(level: Level) -> Mask:
    """Return which tiles are drawn as a dot on their floor: a theme's sprites, except keys."""
    is_key = np.array([tile.name in level.settings.keys for tile in level.tiles])
    return np.asarray(level.settings.of_kind("sprite") & ~is_key & bool(level.settings.theme_files))


def _plan_color(level: Level, tile: Tile) -> Array:
    """Return a tile's RGB on the player's map. A themed lock has the colour of its key."""
    if level.settings.theme_files and tile.kind == "door":
        needed = {need.name for need in tile.needs}.intersection(level.settings.keys)
        colors = (each.color for each in level.tiles if each.name in needed)
        return np.array(next(colors, _THEMED_DOOR_COLOR))
    if tile.kind == "hole":
        return np.array(_HOLE_COLOR)
    is_themed_wall = level.settings.theme_files and tile.kind == "wall"
    if is_themed_wall and tile.art and tile.name in ("wall", *level.tile_counts):
        pale = tile.art.mean_color + 150
        return np.asarray(pale * _THEMED_WALL_BRIGHTNESS / pale.max())
    is_ground = tile.kind in ("floor", "stairs") and not (tile.hurts or tile.blocks)
    own = _FLOOR_PAINT_FRACTION if is_ground else 1
    mixed = own * np.array(tile.color) + (1 - own) * np.array(_PLAN_COLORS["floor"])
    return np.array(_PLAN_COLORS.get(tile.name, mixed))


def height_tint(level: Level) -> tuple[float, float]:
    """Return how height brightens floors from above: the neutral y, and the gain per world unit."""
    lowest, highest = y_range(level)
    highest -= level.settings.wall_height
    middle = (lowest + highest) / 2 if level.heightmap else level.y
    return middle, min(0.1, 0.8 / max(highest - lowest, 1))


def height_shading(sector_map: SectorMap, pixels: int) -> Floats:
    """Return (H × pixels, W × pixels, RGB): colour factors that show heights, steps and sky."""
    sectors, raster = sector_map.sectors, sector_map.rasterize(pixels)
    middle, slope = height_tint(sector_map.level)
    tints = np.clip(1 + slope * (sectors.floor - middle), 0.5, 1.3)[:, None].repeat(3, axis=1)
    if sector_map.level.settings.ceiling:
        tints[np.isinf(sectors.ceiling)] *= _DAYLIGHT_TINT
    tints[~sectors.is_open] = 1
    # Draw a shadow line along the lower side of each step, and a wider one below each drop.
    floors = np.where(sectors.is_open, sectors.floor, -1e4).astype(np.float32).take(raster)
    lines = np.ones_like(floors)
    highest = floors
    for width in range(max(1, pixels * sector_map.level.square_cells // 8)):
        highest = max_filter(highest)
        rise = (highest - floors) * sectors.is_open.take(raster)
        lines[rise > (HIGHEST_STEP if width else 0)] *= 0.68
        lines[(rise > HIGHEST_STEP) & (width == 0)] *= 0.6
    return np.asarray(tints.astype(np.float32).take(raster, axis=0) * lines[..., None])
