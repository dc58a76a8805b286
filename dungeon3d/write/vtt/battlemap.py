"""A level as a textured picture from above, drawn without OpenGL."""

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter

from ...grid import Array, lookup, true_cells
from ...level import SQUARE, Level
from ...level.doorways import doorways_at
from ...level.gates import DOOR_THICKNESS, find_gates
from ...level.sector_map import SectorMap
from ...level.tiles import Art, Tile
from ...level.top_view import height_shading

_WALL_TOP = 0.78  # brightness of a wall's top, as a fraction of its texture's
_DETAIL = 16  # pixels to a cell in which shadows are drawn, at most
_FINEST_SIDE = 4096  # most samples along the map's longer side for curves and heights
_GLASS = 170, 220, 240, 200  # RGBA of a window pane
_SPRITE_SIZE = 0.86  # the largest side of a sprite, in cells


def battlemap(sector_map: SectorMap, pixels: int) -> Image.Image:
    """Draw the level from above at `pixels` to a cell. Secrets are drawn as plain walls."""
    level, gates = sector_map.level, find_gates(sector_map)
    texture_tiles = level.grid.copy()
    texture_tiles[gates.rows, gates.cols] = gates.texture_tiles
    is_wall = lookup(level.settings.of_kind("wall", "secret"), level.grid)
    # A cell's picture depends on its tile, on the floor under that, and on which way it runs.
    floors = lookup(sector_map.sectors.floor_tile, sector_map.cells) * ~is_wall
    keys = texture_tiles.astype(np.int32) << 9 | floors.astype(np.int32) << 1
    cols, rows = level.find(level.settings.of_kind("door", "window"))
    keys[rows, cols] |= ~doorways_at(level, cols, rows).spans_x
    # Textures with variants are mosaics, so it also depends on its place in those.
    side = max(tile.art.squares for tile in level.tiles if tile.art)
    places = np.add.outer(np.arange(level.height) % side * side, np.arange(level.width) % side)
    kinds, which = np.unique(keys * side**2 + places, return_inverse=True)
    images = np.array(
        [
            _cell_image(level, key >> 9, key >> 1 & 255, key & 1, pixels, divmod(place, side))
            for key, place in zip(*divmod(kinds, side**2), strict=True)
        ]
    )
    detail = min(pixels, 2 ** int(np.log2(_FINEST_SIDE / max(level.grid.shape))))
    picture = Image.fromarray(
        _assemble_cells(sector_map, images, which.reshape(level.grid.shape), detail)
    )
    if level.has_heights:
        picture = _shade_heights(
            picture, sector_map, min(detail, 2 * _DETAIL, 2048 // max(level.grid.shape))
        )
    return ImageChops.multiply(
        picture, _shadows(sector_map, is_wall, pixels, detail).convert("RGB")
    )


def _assemble_cells(sector_map: SectorMap, images: Array, which: Array, detail: int) -> Array:
    """Assemble an (h, w, 3) picture from cell images, following smoothed wall outlines.

    `images` is (n, pixels, pixels, 3), and `which` is each cell's index into it. Outlines are
    sampled at `detail` points to a cell's side.
    """
    (height, width), pixels = which.shape, images.shape[1]
    lines = np.arange(pixels)[:, None]
    picture = images[which[:, None], lines].reshape(height * pixels, width * pixels, 3)
    if sector_map.corners:
        fine = sector_map.upsample(which.astype(np.int32), detail)
        cols, rows = true_cells(fine != which.repeat(detail, axis=0).repeat(detail, axis=1))
        # Where a cell's pixels do not divide evenly among its points, the blocks overlap.
        block = -(-pixels // detail)
        for down, across in np.ndindex(block, block):
            x, y = cols * pixels // detail + across, rows * pixels // detail + down
            picture[y, x] = images[fine[rows, cols], y % pixels, x % pixels]
    return np.asarray(picture)


def _shade_heights(picture: Image.Image, sector_map: SectorMap, detail: int) -> Image.Image:
    """Multiply the picture by the shading of its floor heights, at `detail` points to a cell."""
    halves = Image.fromarray(
        np.minimum(128 * height_shading(sector_map, detail), 255).astype(np.uint8)
    )
    shaded = ImageChops.multiply(picture, halves.resize(picture.size, Image.Resampling.NEAREST))
    return ImageChops.add(shaded, shaded)


def _cell_image(
    level: Level, index: int, floor: int, turned: int, pixels: int, place: tuple[int, int]
) -> Array:
    """Draw one cell as (pixels, pixels, 3): the tile `index` on the tile `floor` (0 for none).

    `turned` rotates a door or window by 90°, and `place` picks the texture's variant.
    """
    tile = level.tiles[index]
    if tile.kind == "nothing":
        return np.full((pixels, pixels, 3), level.settings.background, np.uint8)
    if not floor:
        top = _variant(tile.art, place, pixels).convert("RGB")
        return np.asarray(ImageEnhance.Brightness(top).enhance(_WALL_TOP))
    image = _variant(level.tiles[floor].art, place, pixels)
    if tile.kind in ("door", "window"):
        leaf = _leaf(tile, pixels)
        image.alpha_composite(leaf.rotate(90) if turned else leaf)
    elif tile.is_billboard:
        image.alpha_composite(_sprite(tile, pixels))
    return np.asarray(image.convert("RGB"))


def _variant(art: Art | None, place: tuple[int, int], pixels: int) -> Image.Image:
    """Cut the variant at (row, col) out of a texture's mosaic, resized to `pixels` a side."""
    assert art is not None
    row, col = (number % art.squares for number in place)
    return _resized(
        np.hsplit(np.vsplit(art.still, art.squares)[row], art.squares)[col], (pixels, pixels)
    )


def _resized(texels: Array, size: tuple[int, int]) -> Image.Image:
    """Resize texels: nearest-neighbour when enlarging, and a box filter when shrinking."""
    picture = Image.fromarray(texels)
    crisp = size[0] >= picture.width
    return picture.resize(size, Image.Resampling.NEAREST if crisp else Image.Resampling.BOX)


def _leaf(tile: Tile, pixels: int) -> Image.Image:
    """Draw a door leaf or window pane from above, running left to right on a clear cell."""
    half = round(pixels * DOOR_THICKNESS / SQUARE / 2)
    box = 0, pixels // 2 - half, pixels, pixels // 2 + half
    layer = Image.new("RGBA", (pixels, pixels))
    is_door = tile.kind == "door"
    layer.paste(_variant(tile.art, (0, 0), pixels).rotate(90).crop(box) if is_door else _GLASS, box)
    ImageDraw.Draw(layer).rectangle(
        (0, box[1], pixels - 1, box[3] - 1), outline=(24, 18, 16), width=max(1, pixels // 32)
    )
    return layer


def _sprite(tile: Tile, pixels: int) -> Image.Image:
    """Draw a sprite with a drop shadow in the middle of a clear cell."""
    assert tile.art is not None
    texels, width, height = tile.art.still, tile.sprite_width, tile.sprite_height
    if tile.shape == "chest":  # the last of its three panels is the lid
        texels = np.array_split(texels, 3, axis=1)[-1]
    scale = pixels * min(_SPRITE_SIZE / max(width, height), 1.25 / SQUARE)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    sprite = Image.new("RGBA", (pixels, pixels))
    sprite.paste(_resized(texels, size), ((pixels - size[0]) // 2, (pixels - size[1]) // 2))
    shadow = Image.new("RGBA", sprite.size)
    shadow.putalpha(sprite.getchannel("A").filter(ImageFilter.GaussianBlur(pixels / 20)))
    return Image.alpha_composite(shadow, sprite)


def _shadows(
    sector_map: SectorMap, is_wall: Array, pixels: int, outline_detail: int
) -> Image.Image:
    """Draw a greyscale layer to multiply by, which darkens floors near walls and walls' middles."""
    height, width = is_wall.shape
    detail = min(_DETAIL, pixels // 4)
    mask = sector_map.upsample(is_wall, outline_detail if sector_map.corners else 1)
    walls, size = Image.fromarray(mask).convert("L"), (width * pixels, height * pixels)
    small = walls.resize((width * detail, height * detail), Image.Resampling.BOX)
    blurred = small.filter(ImageFilter.GaussianBlur(0.2 * detail))
    cover = blurred.resize(size, Image.Resampling.BILINEAR)
    on_floors, on_walls = (
        cover.point(np.interp(range(256), covers, shades).astype(int).tolist())
        for covers, shades in (((0, 90, 128, 190), (255, 170, 70, 45)), ((150, 255), (255, 135)))
    )
    return Image.composite(on_walls, on_floors, walls.resize(size, Image.Resampling.NEAREST))
