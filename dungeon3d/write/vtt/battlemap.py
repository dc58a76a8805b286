"""A level as a textured picture from above, drawn without OpenGL."""

import math
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter

from ...grid import Array, lookup, true_cells, upsample
from ...grid.grouping import distinct_rows, group_by
from ...level import SQUARE, Level
from ...level.art import Art
from ...level.doorways import doorways_in
from ...level.fences import fence_panels
from ...level.gates import DOOR_THICKNESS, find_gates, gate_textures
from ...level.sector_map import SectorMap
from ...level.things import painted_things
from ...level.tiles import Tile
from ...level.top_view import height_shading
from .canvas import PIXELS_PER_BATCH, Canvas, blit

_WALL_TOP = 0.78  # brightness of a wall's top, as a fraction of its texture's
_DETAIL = 16  # pixels to a square in which shadows are drawn, at most
_FINEST_SIDE = 4096  # most samples along the map's longer side for curves and heights
_GLASS = 170, 220, 240, 200  # RGBA of a window pane
_SPRITE_SIZE = 0.86  # the largest side of a sprite, in squares


def battlemap(sector_map: SectorMap, canvas: Canvas) -> Image.Image:
    """Return the level's floor picture or else draw it from above, with secrets as plain walls."""
    level = sector_map.level
    if level.floor_picture:
        return _fitted_picture(level.floor_picture, canvas)
    longest = max(level.grid.shape)
    finest = 2 ** int(np.log2(max(_FINEST_SIDE / longest, 1)))
    detail = min(math.ceil(canvas.cell_pixels), finest)  # samples to a cell's side
    is_wall = lookup(level.settings.of_kind("wall", "secret"), level.grid)
    outlined = sector_map.upsample(is_wall, detail if sector_map.corners else 1)
    walls = Image.fromarray(outlined).convert("L")
    wall_pixels = walls.resize(canvas.size, Image.Resampling.NEAREST)

    pixels = _assemble_cells(
        sector_map, canvas, *_ground_images(sector_map, canvas, is_wall), detail
    )
    is_covered = np.asarray(wall_pixels) > 0
    for image, middles in (
        *_leaves(sector_map, canvas),
        *_fences(level, canvas),
        *_sprites(level, canvas),
    ):
        blit(pixels, image, middles * canvas.cell_pixels, is_covered)
    picture = Image.fromarray(pixels)
    del pixels, is_covered  # at the size limit, they hold 400 MB
    if level.has_heights:
        most = math.ceil(2 * _DETAIL / level.square_cells), max(2048 // longest, 1)
        picture = _shade_heights(picture, sector_map, min(detail, *most))
    picture = ImageChops.multiply(picture, _shadows(walls, wall_pixels, canvas).convert("RGB"))
    return canvas.framed(picture, level.settings.background)


def _fitted_picture(art: Art, canvas: Canvas) -> Image.Image:
    """Stretch a floor picture over the level, and extend it in the median colour of its rim."""
    texels = art.still
    rim = np.concatenate([texels[0], texels[-1], texels[:, 0], texels[:, -1]])[:, :3]
    picture = Image.fromarray(texels).convert("RGB").resize(canvas.size, Image.Resampling.BICUBIC)
    return canvas.framed(picture, tuple(np.median(rim, axis=0).astype(int).tolist()))


def _ground_images(sector_map: SectorMap, canvas: Canvas, is_wall: Array) -> tuple[Array, Array]:
    """Return (n, pixels, pixels, 3) squares of floor or wall, and (H, W): each cell's square."""
    level, squares = sector_map.level, canvas.squares
    floors = lookup(sector_map.sectors.floor_tile, sector_map.cells)
    tiles = np.where(is_wall, level.grid, floors * lookup(level.is_open, level.grid))
    tiles = np.where(lookup(level.settings.of_kind("stairs"), level.grid), level.grid, tiles)
    cols, rows = level.find(level.settings.of_kind("secret"))
    tiles[rows, cols] = gate_textures(level, cols, rows)
    # Textures with variants are mosaics, so a square's image also depends on its place in those.
    side = max(tile.art.squares for tile in level.tiles if tile.art)
    across, down = squares.cells_at(np.arange(level.width) + 0.5, np.arange(level.height) + 0.5)
    places = np.add.outer(down % side * side, across % side).astype(np.int32)
    keys = (tiles.astype(np.int32) << 1 | is_wall) * side**2 + places
    kinds = np.flatnonzero(is_used := np.bincount(keys.ravel()) > 0)
    images = [
        _square_image(level, key >> 1, bool(key & 1), canvas.pixels, divmod(place, side))
        for key, place in (divmod(kind, side**2) for kind in kinds.tolist())
    ]
    return np.array(images), (is_used.cumsum(dtype=np.int32) - 1)[keys]


def _assemble_cells(
    sector_map: SectorMap, canvas: Canvas, images: Array, which: Array, detail: int
) -> Array:
    """Assemble the level's (h, w, 3) picture from images of squares, following smoothed walls.

    `images` is (n, pixels, pixels, 3), and `which` is each cell's index into it. Outlines are
    sampled at `detail` points to a cell's side.
    """
    (width, height), pixels = canvas.size, canvas.pixels
    cols, rows = (
        (2 * np.arange(length) + 1) * cells // (2 * length)
        for length, cells in zip(canvas.size, which.shape[::-1], strict=True)
    )
    u, v = ((np.arange(n) + at) % pixels for n, at in zip(canvas.size, canvas.corner, strict=True))
    picture, texels = np.empty((height, width, 3), np.uint8), images.reshape(-1, 3)
    for top in range(0, height, step := max(1, PIXELS_PER_BATCH // width)):
        band = slice(top, top + step)
        lines = (which[rows[band]].astype(np.intp) * pixels + v[band, None]) * pixels
        picture[band] = texels.take(lines.take(cols, axis=1) + u, axis=0)
    if sector_map.corners:
        fine = sector_map.upsample(which, detail)
        cols, rows = true_cells(fine != upsample(which, detail))
        lefts = cols.astype(np.intp) * width // fine.shape[1]
        tops = rows.astype(np.intp) * height // fine.shape[0]
        # Where a cell's pixels do not divide evenly among its points, the blocks overlap.
        for down, across in np.ndindex(-(-height // fine.shape[0]), -(-width // fine.shape[1])):
            x, y = lefts + across, tops + down
            picture[y, x] = images[fine[rows, cols], v[y], u[x]]
    return picture


def _shade_heights(picture: Image.Image, sector_map: SectorMap, detail: int) -> Image.Image:
    """Multiply the picture by the shading of its floor heights, at `detail` points to a cell."""
    halves = Image.fromarray(
        np.minimum(128 * height_shading(sector_map, detail), 255).astype(np.uint8)
    )
    shaded = ImageChops.multiply(picture, halves.resize(picture.size, Image.Resampling.NEAREST))
    return ImageChops.add(shaded, shaded)


def _square_image(
    level: Level, index: int, is_wall: bool, pixels: int, place: tuple[int, int]
) -> Array:
    """Draw a square of the tile `index` as (pixels, pixels, 3); `place` picks its variant."""
    tile = level.tiles[index]
    if tile.kind == "nothing":
        return np.full((pixels, pixels, 3), level.settings.background, np.uint8)
    image = _variant(tile.art, place, pixels).convert("RGB")
    return np.asarray(ImageEnhance.Brightness(image).enhance(_WALL_TOP) if is_wall else image)


def _leaves(sector_map: SectorMap, canvas: Canvas) -> Iterator[tuple[Image.Image, Array]]:
    """Yield each distinct door leaf and window pane, and its middles in grid space."""
    level, gates = sector_map.level, find_gates(sector_map)
    windows = doorways_in(level, level.settings.of_kind("window"), level.box)
    for found in gates.take(gates.is_door).boxes, windows:
        tiles, degrees = level.grid[found.rows, found.cols], np.angle(found.axes, deg=True).round()
        lengths = np.ceil(found.widths * canvas.cell_pixels - 1e-6).astype(int)
        for _, same in group_by(distinct_rows(tiles, lengths, degrees)[1]):
            first = same[0]
            leaf = _leaf(level.tiles[tiles[first]], int(lengths[first]), canvas.pixels)
            turned = leaf.rotate(-degrees[first] % 180, Image.Resampling.BICUBIC, expand=True)
            yield turned, found.middles[same]


def _fences(level: Level, canvas: Canvas) -> Iterator[tuple[Image.Image, Array]]:
    """Yield a stroke for each tile and heading of fence, and its panels' middles in grid space."""
    panels = fence_panels(level, level.box)
    along = (panels.ends - panels.starts) * canvas.cell_pixels
    width, middle = max(1, canvas.pixels // 12), (1 + 1j) * (canvas.pixels // 2)
    for _, same in group_by(distinct_rows(panels.tiles, along.real, along.imag)[1]):
        art = level.tiles[panels.tiles[same[0]]].art
        stroke = Image.new("RGBA", (canvas.pixels,) * 2)
        assert art is not None
        ends = [(end.real, end.imag) for end in middle + along[same[0]] * np.array([-0.5, 0.5])]
        ImageDraw.Draw(stroke).line(ends, tuple(art.mean_color.astype(int).tolist()), width)
        yield stroke, panels.middles[same]


def _sprites(level: Level, canvas: Canvas) -> Iterator[tuple[Image.Image, Array]]:
    """Yield each tile's sprite, and the middles of its things in grid space."""
    things = painted_things(level, level.is_billboard, level.box)
    for tile, same in group_by(things["tile"]):
        middles = things["col"][same] + 1j * things["row"][same]
        yield _sprite(level.tiles[tile], canvas.pixels), middles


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


def _leaf(tile: Tile, length: int, pixels: int) -> Image.Image:
    """Draw a door leaf or window pane from above, `length` pixels long, on a clear strip.

    The strip runs from left to right, and is a square of `pixels` high.
    """
    half = round(pixels * DOOR_THICKNESS / SQUARE / 2)
    top, bottom = pixels // 2 - half, pixels // 2 + half
    layer, box = Image.new("RGBA", (length, pixels)), (0, top, length, bottom)
    if tile.kind == "door":
        face = _variant(tile.art, (0, 0), pixels).rotate(90)
        layer.paste(face.resize(layer.size, Image.Resampling.NEAREST).crop(box), box)
    else:
        layer.paste(_GLASS, box)
    ImageDraw.Draw(layer).rectangle(
        (0, top, length - 1, bottom - 1), outline=(24, 18, 16), width=max(1, pixels // 32)
    )
    return layer


def _sprite(tile: Tile, pixels: int) -> Image.Image:
    """Draw a sprite with a drop shadow in the middle of a clear square."""
    assert tile.art is not None
    texels, width, height = tile.art.still, tile.sprite_width, tile.sprite_height
    if tile.art.voxels:
        texels, height = tile.art.voxels.top_view(), tile.sprite_depth
    elif tile.shape == "chest":  # the last of its three panels is the lid
        texels = np.array_split(texels, 3, axis=1)[-1]
    elif tile.shape == "spikes":  # a round patch of its texture
        down, across = np.ogrid[-1 : 1 : 1j * len(texels), -1 : 1 : 1j * texels.shape[1]]
        texels, height = texels * (np.hypot(down, across) < 1)[..., None], tile.sprite_depth
    scale = pixels * min(_SPRITE_SIZE / max(width, height), 1.25 / SQUARE)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    sprite = Image.new("RGBA", (pixels, pixels))
    sprite.paste(_resized(texels, size), ((pixels - size[0]) // 2, (pixels - size[1]) // 2))
    shadow = Image.new("RGBA", sprite.size)
    shadow.putalpha(sprite.getchannel("A").filter(ImageFilter.GaussianBlur(pixels / 20)))
    return Image.alpha_composite(shadow, sprite)


def _shadows(walls: Image.Image, wall_pixels: Image.Image, canvas: Canvas) -> Image.Image:
    """Draw a greyscale layer to multiply by, which darkens floors near walls and walls' middles.

    `walls` is a mask of the level's walls at any size, and `wall_pixels` is that at the canvas's.
    """
    detail = min(_DETAIL, canvas.pixels // 4)
    width, height = (math.ceil(side * detail / canvas.pixels) for side in canvas.size)
    small = walls.resize((width, height), Image.Resampling.BOX)
    blurred = small.filter(ImageFilter.GaussianBlur(0.2 * detail))
    cover = blurred.resize(canvas.size, Image.Resampling.BILINEAR)
    on_floors, on_walls = (
        cover.point(np.interp(range(256), covers, shades).astype(int).tolist())
        for covers, shades in (((0, 90, 128, 190), (255, 170, 70, 45)), ((150, 255), (255, 135)))
    )
    return Image.composite(on_walls, on_floors, wall_pixels)
