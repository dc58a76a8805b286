"""Draw examples/inn.dd2vtt, and the README's picture of it. Run: python tools/make_battlemap.py"""

import base64
import json
from io import BytesIO
from itertools import pairwise

import numpy as np
from make_pictures import EXAMPLES, IMAGES, in_a_row, render_antialiased
from PIL import Image, ImageDraw, ImageFilter

SIZE, PIXELS, SUPERSAMPLE = (16, 9), 80, 2  # squares, and pixels to one
SQUARE = PIXELS * SUPERSAMPLE
INK = "#2A1E18"
# Points are complex: x + iy, in squares.
TOWER = 12.4 + 3.4j + 2.4 * np.exp(1j * np.radians(np.linspace(-138, 138, 24)))
WALLS = [
    [5 + 7j, 3 + 7j, 1 + 5j],
    [1 + 5j, 1 + 4j],
    [1 + 3j, 1 + 1j, 10 + 1j, *TOWER, 10 + 7j, 9 + 7j],
    [8 + 7j, 7 + 7j],
    [10 + 1j, 10 + 3j],
    [10 + 4j, 10 + 7j],
]
DOORS = [(5 + 7j, 7 + 7j), (10 + 3j, 10 + 4j)]
WINDOWS = [(1 + 3j, 1 + 4j), (8 + 7j, 9 + 7j)]
HALL = [1 + 1j, 10 + 1j, 10 + 7j, 3 + 7j, 1 + 5j]
TABLES = [3 + 3.2j, 4.2 + 5.4j, 8.4 + 5.3j]
# Where, how far, and in what colour.
LIGHTS = [(5.5 + 1.9j, 6, "ffff9a40"), (8.4 + 5.3j, 4, "ffffd9a0"), (12.4 + 3.4j, 5, "ff60b0ff")]
RANDOM = np.random.default_rng(4)


def pixels(*points):
    """Convert complex points to a list of pixel positions."""
    return [(point.real * SQUARE, point.imag * SQUARE) for point in points]


def shade(color, spread=10):
    """A colour, made a little lighter or darker at random."""
    return tuple(np.add(color, RANDOM.integers(-spread, spread + 1)).tolist())


def canvas(color):
    """A picture of the whole map in one colour, and a pen for it."""
    image = Image.new("RGB", (SIZE[0] * SQUARE, SIZE[1] * SQUARE), color)
    return image, ImageDraw.Draw(image)


def meadow():
    """Grass with tufts and flowers, and a path of stepping stones to the door."""
    image, pen = canvas((104, 140, 72))
    for point in RANDOM.random((500, 2)) * SIZE @ (1, 1j):
        pen.circle(*pixels(point), SQUARE * 0.4, shade((104, 140, 72)))
    image = image.filter(ImageFilter.GaussianBlur(SQUARE / 8))
    pen = ImageDraw.Draw(image)
    for number, point in enumerate(RANDOM.random((700, 2)) * SIZE @ (1, 1j)):
        for lean in -0.06, 0, 0.07:
            pen.line(pixels(point, point + lean - 0.13j), (62, 100, 48), 3)
        if number % 9 == 0:
            pen.circle(*pixels(point - 0.14j), 7, "#F4E8A8")
    for step, side in np.ndindex(4, 3):
        point = 5.4 + 0.6 * side + 0.12 * step + (7.4 + 0.48 * step) * 1j
        pen.regular_polygon(
            (*pixels(point)[0], SQUARE * 0.27),
            6,
            17 * step + 40 * side,
            shade((150, 144, 132)),
            INK,
            3,
        )
    return image


def planks():
    """Floorboards of uneven lengths."""
    image, pen = canvas(INK)
    for row in range(3 * SIZE[1]):
        ends = np.cumsum(RANDOM.uniform(1.2, 2.6, 14)) - 2 + row / 3 * 1j
        for left, right in pairwise(ends):
            pen.rectangle(pixels(left + 0.02, right + 0.31j), shade((158, 114, 72), 14))
    return image


def mosaic():
    """The tower's rings of flagstones, round a blue star."""
    image, pen = canvas((96, 100, 110))
    ((x, y),) = pixels(12.4 + 3.4j)
    for ring in range(6, 0, -1):
        radius, count = ring * SQUARE / 2, 7 * ring
        for stone in range(count):
            box, turn = (x - radius, y - radius, x + radius, y + radius), 360 / count
            pen.pieslice(box, stone * turn, (stone + 1) * turn, shade((132, 136, 146)), INK, 3)
    star = np.exp(1j * np.pi * np.arange(16) / 8) * np.tile([0.95, 0.4], 8)
    pen.polygon(pixels(*(12.4 + 3.4j + star)), "#3C78C8", "#E8E0B0", 6)
    return image


def furnish(pen):
    """Draw the rug, the hearth, and the tables with their stools."""
    for inset, color in (0, "#6A1C1C"), (0.1, "#D8A848"), (0.18, "#922A26"), (0.55, "#6A1C1C"):
        pen.rectangle(pixels(5 + 3j + inset * (1 + 1j), 7.4 + 6.4j - inset * (1 + 1j)), color)
    pen.rectangle(pixels(4.5 + 1j, 6.5 + 2.1j), (112, 108, 104), INK, 4)
    for radius, color in (0.42, "#30221C"), (0.3, "#D84818"), (0.17, "#FFC848"):
        pen.circle(*pixels(5.5 + 1.6j), radius * SQUARE, color)
    for table in TABLES:
        for stool in 0.8 * np.exp(1j * (RANDOM.random() + np.arange(4) * np.pi / 2)):
            pen.circle(*pixels(table + stool), 0.18 * SQUARE, (110, 72, 42), INK, 4)
        pen.circle(*pixels(table), 0.55 * SQUARE, (188, 142, 88), INK, 5)
        for plate in -0.25, 0.2 + 0.2j:
            pen.circle(*pixels(table + plate), 0.11 * SQUARE, "#E8E4D8", INK, 2)


def draw_map():
    """The whole picture, at its final size."""
    image = meadow()
    for outline, floor in ([10 + 1j, *TOWER, 10 + 7j], mosaic()), (HALL, planks()):
        mask = Image.new("1", image.size)
        ImageDraw.Draw(mask).polygon(pixels(*outline), 1)
        image.paste(floor, mask=mask)
    pen = ImageDraw.Draw(image)
    furnish(pen)
    for lines, color, width in (
        (DOORS, "#7A4C28", 0.14),
        (WINDOWS, "#B8D8E8", 0.1),
        (WALLS, INK, 0.26),
        (WALLS, "#C4AC88", 0.19),
    ):
        for line in lines:
            pen.line(pixels(*line), color, round(width * SQUARE), "curve")
    return image.reduce(SUPERSAMPLE)


def document(picture):
    """The Universal VTT file, as JSON."""

    def point(at):
        return {"x": round(at.real, 3), "y": round(at.imag, 3)}

    picture.save(stream := BytesIO(), "WEBP", quality=80)
    size = {"map_origin": point(0), "map_size": dict(zip("xy", SIZE, strict=True))}
    portals = [
        {
            "position": point((first + last) / 2),
            "bounds": [point(first), point(last)],
            "rotation": round(np.angle(last - first), 4),
            "closed": (first, last) in DOORS,
            "freestanding": False,
        }
        for first, last in DOORS + WINDOWS
    ]
    lights = [
        {"position": point(at), "range": reach, "intensity": 1, "color": color, "shadows": True}
        for at, reach, color in LIGHTS
    ]
    return {
        "format": 0.3,
        "resolution": size | {"pixels_per_grid": PIXELS},
        "line_of_sight": [[*map(point, line)] for line in WALLS],
        "portals": portals,
        "environment": {"baked_lighting": False, "ambient_light": "ffffffff"},
        "lights": lights,
        "image": base64.b64encode(stream.getvalue()).decode(),
    }


def main():
    path, picture, size = EXAMPLES / "inn.dd2vtt", draw_map(), (400, 225)
    path.write_text(json.dumps(document(picture)) + "\n")
    views = {"at": (37, 12), "yaw": 250, "pitch": -10}, {"camera": "overview"}
    shots = [render_antialiased(path, size, **view) for view in views]
    sheet = in_a_row(picture.resize(size, Image.Resampling.LANCZOS), *shots)
    sheet.save(IMAGES / "battlemap.jpg", quality=90, subsampling=0)


if __name__ == "__main__":
    main()
