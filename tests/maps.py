"""Generate maps in other people's styles, each with a known correct reading."""

from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps
from scipy import ndimage

SUPERSAMPLING = 2  # drawings are made this much larger and then downsampled, to antialias them


def maze(width, height, seed=0, loops=0, entrances=True):
    """Generate a maze of 2n+1 by 2m+1 symbols with randomized Kruskal's algorithm."""
    rng = np.random.default_rng(seed)
    cells = np.full((2 * height + 1, 2 * width + 1), "#")
    cells[1::2, 1::2] = "."
    sets = np.arange(cells.size).reshape(cells.shape)
    gaps = np.argwhere(np.indices(cells.shape).sum(axis=0)[1:-1, 1:-1] % 2) + 1
    for row, col in rng.permutation(gaps):
        a, b = (sets[row + side * (1 - row % 2), col + side * (1 - col % 2)] for side in (-1, 1))
        if a != b or rng.random() < loops:
            cells[row, col], sets[sets == a] = ".", b
    if entrances:
        cells[1 + 2 * rng.integers(height), 0] = cells[-1, 1 + 2 * rng.integers(width)] = "."
    return cells


def rooms(across, down, seed=0):
    """Generate rooms joined by passages. D is a door in a vertical wall, d in a horizontal one."""
    rng = np.random.default_rng(seed)
    links, pitch = maze(across, down, seed, loops=0.4, entrances=False), 8
    cells = np.full((pitch * down + 1, pitch * across + 1), "#")
    for row, col in np.ndindex(down, across):
        top, left, bottom, right = rng.integers(1, 3, 4)
        y, x = pitch * row + 4, pitch * col + 4
        cells[y - top : y + bottom + 1, x - left : x + right + 1] = "."
        cells[y - 1, x + 1] = str(rng.integers(10))
        if links[2 * row + 1, 2 * col] == ".":
            cells[y, x - pitch : x] = "."
            cells[y, x - left - 1] = "D" if rng.random() < 0.7 else "."
        if links[2 * row, 2 * col + 1] == ".":
            cells[y - pitch : y, x] = "."
            cells[y - top - 1, x] = "d" if rng.random() < 0.7 else "."
    return cells


def expected_symbols(cells):
    """Return the symbols that a map from `rooms` should be read as."""
    return np.select([cells == "#", np.isin(cells, ["D", "d"])], ["#", "D"], ".")


def two_colours(cells, wall="black", floor="white"):
    """Draw cells at one pixel each, in a wall colour and a floor colour."""
    image = Image.new("RGBA", cells.shape[::-1], floor)
    image.paste(wall, mask=Image.fromarray(cells == "#"))
    return image if image.getextrema()[3][0] < 255 else image.convert("RGB")


def line_maze(cells, pitch, line, ink="black", paper="white", margin=0):
    """Draw a maze with lines `line` pixels thick and `pitch` pixels apart."""
    size = [
        round(SUPERSAMPLING * (side // 2 * pitch + line + 2 * margin)) for side in cells.shape[::-1]
    ]
    image = Image.new("RGB", size, paper)
    for row, col in np.argwhere(cells == "#"):
        corners = np.array([col // 2, row // 2, (col + 1) // 2, (row + 1) // 2]) * pitch + margin
        box = (SUPERSAMPLING * (corners + np.array([0, 0, line, line]))).round().astype(int)
        image.paste(ink, box.tolist())
    return image.reduce(SUPERSAMPLING)


class Style(NamedTuple):
    """How a tabletop map is drawn."""

    square: float = 40  # pixels
    paper: str = "white"
    ink: str = "black"
    grid: str = "solid"  # or dashed, dotted, everywhere, none
    grid_ink: str = "#A0A0A0"
    grid_width: float = 1
    sign: str = "box"  # the door symbol; or wide, double, square, barred, filled, wood
    pen: float = 0.1  # wall thickness, in squares
    hatching: str = "tufts"  # or slant, cross, stipple, shade, solid, none


def _grid_paper(size, style):
    """Draw blank paper with the style's grid lines."""
    square = style.square * SUPERSAMPLING
    image = Image.new("RGB", size, style.paper)
    places = [(np.arange(side) + SUPERSAMPLING * style.grid_width / 2) % square for side in size]
    across, down = (each < SUPERSAMPLING * style.grid_width for each in places)
    dashes = [each // (square / 8) % 2 == 0 for each in places]
    near = [np.minimum(each, square - each + 1) < square / 14 for each in places]
    lines = {
        "dashed": (across & dashes[1][:, None]) | (down[:, None] & dashes[0]),
        "dotted": (across & near[1][:, None]) | (down[:, None] & near[0]),
        "none": across & down[:, None] & False,
    }.get(style.grid, across | down[:, None])
    image.paste(style.grid_ink, mask=Image.fromarray(lines))
    return image


def _draw_doors_and_numbers(image, cells, style):
    """Draw the door symbols and room numbers onto the image."""
    draw, square = ImageDraw.Draw(image), style.square * SUPERSAMPLING
    thin = max(SUPERSAMPLING, round(square / 24))
    for row, col in np.argwhere(~np.isin(cells, ["#", "."])):
        x, y, symbol = (col + 0.5) * square, (row + 0.5) * square, cells[row, col]

        def box(along, across, x=x, y=y, symbol=symbol):
            w, h = np.array((across, along) if symbol == "D" else (along, across)) * square
            return x - w, y - h, x + w, y + h

        if symbol.isdigit():
            draw.text((x, y), symbol, style.ink, ImageFont.load_default(0.6 * square), "mm")
        elif style.sign == "double":
            draw.rectangle(box(0.48, 0.12), style.paper, style.ink, thin)
            draw.rectangle(box(0.04, 0.12), style.ink)
        elif style.sign == "square":
            draw.rectangle(box(0.5, 0.06), style.ink)
            draw.rectangle(box(0.34, 0.07), style.paper)
            draw.rectangle(box(0.28, 0.25), style.paper, style.ink, SUPERSAMPLING)
        elif style.sign == "wide":
            draw.rectangle(box(0.48, 0.11), style.paper, style.ink, thin)
        else:
            draw.rectangle(box(0.5, 0.05), style.ink)
            fill = {"filled": style.ink, "wood": "#96602C"}.get(style.sign, style.paper)
            draw.rectangle(box(0.33, 0.16), fill, style.ink, thin)
            if style.sign == "barred":
                draw.rectangle(box(0.015, 0.16), style.ink)


def _upscale_mask(chosen, square):
    """Upscale a mask of cells to `square` pixels per cell."""
    size = [round(side * square) for side in chosen.shape[::-1]]
    return Image.fromarray(chosen).resize(size, Image.Resampling.NEAREST)


def block_map(cells, style):
    """Draw a tabletop map whose walls are solid squares."""
    walls = _upscale_mask(cells == "#", style.square * SUPERSAMPLING)
    image = _grid_paper(walls.size, style)
    image.paste(style.ink, mask=walls)
    _draw_doors_and_numbers(image, cells, style)
    return image.reduce(SUPERSAMPLING)


def _hatching(size, style, rng):
    """Draw a whole page of the style's hatching."""
    square = style.square * SUPERSAMPLING
    image = Image.new(
        "RGB", size, {"shade": "#C8C8C8", "solid": style.ink}.get(style.hatching, style.paper)
    )
    draw, thin = ImageDraw.Draw(image), max(SUPERSAMPLING, round(square / 36))
    if style.hatching == "tufts":
        step = square / 3
        for y, x in np.ndindex(int(size[1] / step) + 1, int(size[0] / step) + 1):
            turn = step * np.exp(1j * rng.uniform(0, np.pi))
            for ends in complex(x, y) * step + turn * (
                np.array([-0.55, 0.55]) + 0.3j * np.c_[-1:2]
            ):
                draw.line([(end.real, end.imag) for end in ends], style.ink, thin)
    for slope in {"slant": [1], "cross": [1, -1]}.get(style.hatching, []):
        for x in np.arange(-size[1], sum(size), square / 4.3):
            draw.line((x, 0, x + slope * size[1], size[1]), style.ink, thin)
    if style.hatching == "stipple":
        for x, y in rng.random((int(40 * size[0] * size[1] / square**2), 2)) * size:
            draw.circle((x, y), 0.7 * thin, style.ink)
    return image


@lru_cache(maxsize=3)
def _distances_to(size, bits):
    """Return the distance transform of a packed mask: pixels to the nearest set bit."""
    return ndimage.distance_transform_edt(~np.array(Image.frombytes("1", size, bits)))


def outline_map(cells, style, seed=0, entrance=False):
    """Draw an ink outline map, and return it with its floor mask.

    It adds a round room, a slanting passage and a thin wall inside the first room.
    """
    square = style.square * SUPERSAMPLING
    cells = np.pad(cells, ((2, 2), (2, 9)), constant_values="#")
    floor = _upscale_mask(cells != "#", square)
    draw, last = ImageDraw.Draw(floor), cells.shape[1] - 14
    draw.circle(((last + 9) * square, 11.5 * square), 2.6 * square, 1)
    draw.line(np.multiply([last + 1.5, 7, last + 8.5, 11], square).tolist(), 1, round(1.1 * square))
    mouth = np.multiply([1, 6, 6, 7], square).round().astype(int).tolist()
    if entrance:
        floor.paste(1, mouth)
    away = _distances_to(floor.size, floor.tobytes()) / square

    image = _grid_paper(
        floor.size, style._replace(grid="solid" if style.grid == "everywhere" else "none")
    )
    if style.hatching != "none":
        band = Image.fromarray(away < (99 if style.hatching == "solid" else 0.5))
        image.paste(_hatching(floor.size, style, np.random.default_rng(seed)), mask=band)
    image.paste(style.ink, mask=Image.fromarray(away <= style.pen))
    if entrance and style.hatching != "solid":
        image.paste(style.paper, (0, mouth[1], mouth[0], mouth[3]))
    image.paste(_grid_paper(floor.size, style), mask=floor)
    _draw_doors_and_numbers(image, cells, style)
    top = (cells[:, 5] != "#").argmax()
    inner_wall = np.multiply([6, top, 6, 6], square).tolist()
    if 6 - top > 1:
        ImageDraw.Draw(image).line(inner_wall, style.ink, round(style.pen * square))
    return image.reduce(SUPERSAMPLING), np.array(floor)[::SUPERSAMPLING, ::SUPERSAMPLING]


def freehand(brush, seed=0, wall="#7F7F7F", soft=False):
    """Paint two caves joined by a winding passage with a door, and one spot of each thing."""
    rng, unit = np.random.default_rng(seed), brush * SUPERSAMPLING
    image = Image.new("RGB", (round(44 * unit), round(28 * unit)), "white")
    draw, turns = ImageDraw.Draw(image), np.linspace(0, 2 * np.pi, 90)

    def points(places):
        return [(at.real, at.imag) for at in np.asarray(places) * unit]

    wobbles = [1 + 0.1 * np.sin(rng.integers(3, 7) * turns + rng.uniform(0, 6)) for _ in "ab"]
    way = np.linspace(12, 32, 60)
    way = way + 1j * (14 + 2 * np.sin(way / 2.5 + rng.uniform(0, 6)))
    for color, extra in (wall, 1), ("#22B14C", 0):
        for middle, wobble in zip((10 + 14j, 34 + 14j), wobbles, strict=True):
            draw.polygon(points(middle + (7 * wobble + extra) * np.exp(1j * turns)), color)
        for place in points(way):
            draw.circle(place, (1.1 + extra) * unit, color)
    across = 1.5j * (way[31] - way[29]) / abs(way[31] - way[29])
    draw.line(points([way[30] - across, way[30] + across]), "#B97A57", round(unit))
    dabs = {8 + 15j: "#ED1C24", 10 + 10j: "#FFF200", 33 + 18j: "#FF7F27", 36 + 11j: "#A349A4"}
    for place, color in zip(points(list(dabs)), dabs.values(), strict=True):
        draw.circle(place, rng.uniform(0.5, 1.2) * unit, color)
    size = image.width // SUPERSAMPLING, image.height // SUPERSAMPLING
    return image.resize(size, Image.Resampling.BICUBIC if soft else Image.Resampling.NEAREST)


def jpeg(image, quality=75):
    """Round-trip an image through JPEG."""
    stream = BytesIO()
    image.save(stream, "JPEG", quality=quality)
    return Image.open(stream)


def add_title(image, margin, paper="white", ink="black"):
    """Add a margin with a title above the image."""
    page = ImageOps.expand(image, (margin, 2 * margin, margin, margin), paper)
    font = ImageFont.load_default(0.8 * margin)
    ImageDraw.Draw(page).text((margin, 0.4 * margin), "The Halls of Orn", ink, font)
    return page


def screenshot(image, zoom):
    """Zoom an image and put it in a dark window."""
    shown = image.resize([round(zoom * side) for side in image.size], Image.Resampling.BICUBIC)
    return ImageOps.expand(shown, (41, 87, 53, 29), "#3A3D45")


def in_a_browser(image, background):
    """Put an image in a browser window with a toolbar."""
    window = ImageOps.expand(image, (150, 130, 110, 60), background)
    window.paste("#DEE1E6", (0, 0, window.width, 80))
    ImageDraw.Draw(window).text((120, 40), "level.png", "#333333", font_size=18)
    return window


def scanned(image, turn, seed=0):
    """Simulate a scan: skewed by `turn` degrees, blurred, noisy, yellowed and unevenly lit."""
    page = image.rotate(-turn, Image.Resampling.BICUBIC, fillcolor=image.getpixel((0, 0)))
    pixels = np.asarray(page.filter(ImageFilter.GaussianBlur(0.6)), np.float32)
    light = np.linspace(1, 0.8, page.width)[:, None] * (0.9, 0.87, 0.78)
    grain = np.random.default_rng(seed).normal(0, 4, (*pixels.shape[:2], 1))
    return Image.fromarray((16 + pixels * light + grain).clip(0, 255).astype(np.uint8))
