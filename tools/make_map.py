"""Ink a tabletop map, and show what --auto makes of it. Run: python tools/make_map.py"""

import numpy as np
from make_pictures import EXAMPLES, IMAGES, in_a_row, render_antialiased
from PIL import Image, ImageDraw
from scipy import ndimage

import dungeon3d
from dungeon3d.author.marked import marked_picture
from dungeon3d.write.lettering import font

SUPERSAMPLE = 2  # the map is drawn this much larger, for soft edges
SQUARE = 44 * SUPERSAMPLE  # pixels a side of the map's grid
SIZE = 24 * SQUARE, 18 * SQUARE
PAPER, INK, GRID, SHADOW = "#F7F1E1", "#26211C", "#A79F8E", "#E2DAC6"

# In squares: boxes are (left, top, right, bottom), and doors (x, y, direction as a complex number).
ROOMS = (2, 3, 7, 7), (2, 11, 10, 16), (11, 4, 14, 7), (12, 9, 15, 11)
PASSAGES = (7, 5, 17, 6), (4, 7, 5, 11), (10, 14, 17, 15), (13, 7, 14, 9)
DOORS = (7.5, 5.5, 1j), (14.5, 5.5, 1j), (4.5, 10.5, 1), (10.5, 14.5, 1j), (13.5, 7.5, 1)
PILLARS = [(x, y) for x in (4, 6, 8) for y in (12.5, 14.5)]
NUMBERS = (4.5, 4.5), (12.5, 4.5), (19.5, 5.5), (2.6, 13.5), (12.5, 10.5), (19.5, 14.5)


def to_pixels(*squares):
    """Convert coordinates in squares to pixels."""
    return [each * SQUARE for each in squares]


def floor_mask():
    """The mask of the pixels inside rooms, passages and the cave."""
    floor = Image.new("1", SIZE)
    draw = ImageDraw.Draw(floor)
    for box in ROOMS + PASSAGES:
        draw.rectangle(to_pixels(*box), 1)
    draw.circle(to_pixels(19.5, 5.5), 3 * SQUARE, 1)
    turns = np.linspace(0, 2 * np.pi, 80)
    cave = (
        19.2 + 14j + (2.5 + 0.3 * np.sin(5 * turns) + 0.2 * np.sin(3 * turns)) * np.exp(1j * turns)
    )
    draw.polygon([tuple(to_pixels(each.real, each.imag)) for each in cave], 1)
    draw.line(to_pixels(19.5, 8, 20.3, 10, 19.6, 12), 1, round(1.1 * SQUARE), "curve")
    draw.line(to_pixels(8.5, 11.6, 12.5, 9.6), 1, round(1.1 * SQUARE))
    return np.array(floor)


def hatching():
    """A page of cross-hatching: tufts of three strokes, each at its own angle."""
    image, rng, step = Image.new("RGB", SIZE, PAPER), np.random.default_rng(4), SQUARE / 3
    draw = ImageDraw.Draw(image)
    for y, x in np.ndindex(54, 72):
        turn = step * np.exp(1j * rng.uniform(0, np.pi))
        for side in -0.3, 0, 0.3:
            a, b = (complex(x, y) * step + turn * complex(end, side) for end in (-0.5, 0.5))
            draw.line((a.real, a.imag, b.real, b.imag), INK, SUPERSAMPLE + 1)
    return image


def grid_paper(floor):
    """A page ruled into squares, with the walls' shadow along the edges of `floor`."""
    image = Image.new("RGB", SIZE, PAPER)
    image.paste(SHADOW, mask=Image.fromarray(~np.roll(floor, SQUARE // 7, (0, 1))))
    draw = ImageDraw.Draw(image)
    for place in range(0, SIZE[0], SQUARE):
        draw.line((place, 0, place, SIZE[1]), GRID, SUPERSAMPLE)
        draw.line((0, place, SIZE[0], place), GRID, SUPERSAMPLE)
    return image


def draw_symbols(draw):
    """Draw the doors, pillars, stairs, room numbers and title."""
    for x, y, heading in DOORS:
        for size, fill in (0.5 + 0.04j, INK), (0.3 + 0.14j, PAPER):
            w, h = abs((size * heading).real), abs((size * heading).imag)
            draw.rectangle(to_pixels(x - w, y - h, x + w, y + h), fill, INK, 2 * SUPERSAMPLE)
    for place in PILLARS:
        draw.circle(to_pixels(*place), 0.24 * SQUARE, INK)
    for step in range(6):
        x, half = 11.6 + step / 4, 0.45 - step / 25
        draw.line(to_pixels(x, 14.5 - half, x, 14.5 + half), INK, SUPERSAMPLE + 1)
    for number, place in enumerate(NUMBERS, 1):
        draw.text(to_pixels(*place), str(number), INK, font(SQUARE * 6 // 10), anchor="mm")
    draw.text(to_pixels(1.6, 0.7), "The Barrow of Orn", INK, font(SQUARE))


def draw_map():
    """Draw the whole map, at its final size."""
    floor = floor_mask()
    away = ndimage.distance_transform_edt(~floor) / SQUARE
    image = Image.new("RGB", SIZE, PAPER)
    image.paste(hatching(), mask=Image.fromarray(away < 0.5))
    image.paste(INK, mask=Image.fromarray(away < 0.11))
    image.paste(grid_paper(floor), mask=Image.fromarray(floor))
    draw_symbols(ImageDraw.Draw(image))
    return image.reduce(SUPERSAMPLE)


def main():
    path, size = EXAMPLES / "barrow.png", (400, 300)
    draw_map().quantize(32).save(path, optimize=True)
    level, original = dungeon3d.load(path, auto=True), Image.open(path).convert("RGB")
    print(*level.notes)
    themed = dungeon3d.load(path, auto=True, theme="crypt")
    inked = dungeon3d.load(path, auto=True, theme="crypt", floor_picture="own")
    pictures = {
        "barrow.png": original.resize(size, Image.Resampling.LANCZOS),
        "--auto --theme crypt": render_antialiased(themed, size, at=(11, 19), yaw=66, pitch=-4),
        "and --floor-picture own": render_antialiased(inked, size, at=(56, 21), yaw=30, pitch=-12),
    }
    sheet = in_a_row(*pictures.values(), captions=list(pictures))
    sheet.save(IMAGES / "auto.jpg", quality=90, subsampling=0)
    marked = marked_picture(level, [], original).convert("RGB")
    marked.thumbnail((720, 720), Image.Resampling.LANCZOS)
    marked.save(IMAGES / "auto-check.jpg", quality=88)


if __name__ == "__main__":
    main()
