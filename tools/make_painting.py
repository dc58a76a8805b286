"""Paint examples/garden.jpg, and the manual's picture of it. Run: python tools/make_painting.py"""

import numpy as np
from make_pictures import EXAMPLES, IMAGES, in_a_row, render_antialiased
from PIL import Image, ImageChops, ImageDraw, ImageFilter

import dungeon3d

SIZE = 1200, 800
INK = "#201C24"
RANDOM = np.random.default_rng(7)


def stroke(image, points, color, width, grain=0.0, wobble=1.6):
    """Draw through complex points with an unsteady hand. `grain` is what a crayon skips."""
    along = np.append(0, np.abs(np.diff(points)).cumsum())
    path = np.interp(np.linspace(0, along[-1], 2 + int(along[-1] / 22)), along, points)
    path = path + wobble * (RANDOM.normal(size=(len(path), 2)) @ [1, 1j])
    mask = Image.new("L", SIZE)
    pen = ImageDraw.Draw(mask)
    pen.line([(point.real, point.imag) for point in path], 255, width)
    for point in path:
        pen.circle((point.real, point.imag), width / 2, 255)
    if grain:
        kept = RANDOM.random((SIZE[1] // 2, SIZE[0] // 2)) > grain
        mask = ImageChops.multiply(mask, Image.fromarray(kept * np.uint8(255)).resize(SIZE))
    image.paste(color, mask=mask.filter(ImageFilter.GaussianBlur(0.8)))


def oval(middle, across, down, turns=1.0):
    """The points round an ellipse."""
    angles = np.linspace(0, 2 * np.pi * turns, int(28 * turns) + 2)
    return middle + across * np.cos(angles) + 1j * down * np.sin(angles)


def blob(image, middle, across, down, color, outline=0):
    """Fill an ellipse, and go round it in ink of the width `outline`."""
    points = oval(middle, across, down)
    ImageDraw.Draw(image).polygon([(point.real, point.imag) for point in points], color)
    if outline:
        stroke(image, points, INK, outline, wobble=0.8)


def scribble(image, corner, size, color, width, grain):
    """Fill a box roughly, with one stroke to and fro."""
    downs = np.arange(0, size.imag, width * 0.55)
    ends = size.real * (np.arange(len(downs)) % 2) + RANDOM.normal(0, 9, len(downs))
    stroke(image, corner + ends + 1j * downs, color, width, grain, wobble=2.5)


def monster(image, at, color, eyes):
    """Draw a round creature with horns, legs and teeth."""
    for side in -1, 1:
        stroke(image, at + np.array([12 * side + 30j, 17 * side + 54j, 29 * side + 54j]), INK, 5)
        stroke(image, at + np.array([26 * side + 4j, 48 * side - 14j]), INK, 5)
        stroke(image, at + np.array([14 * side - 26j, 24 * side - 48j]), color, 10)
    blob(image, at, 31, 35, color, outline=4)
    for across in eyes:
        blob(image, at + across - 11j, 9, 10, "white")
        blob(image, at + across - 9j, 4, 4, INK)
    stroke(image, at + np.array([-16 + 11j, -7 + 20j, 7 + 20j, 16 + 11j]), INK, 4, wobble=0.5)


def tree(image, at):
    """Draw an apple tree."""
    stroke(image, [at, at + 85j], "#8A5426", 18)
    for place in oval(at - 8j, 26, 20)[::4]:
        blob(image, place, 27, 27, "#1E8A3C")
    blob(image, at - 8j, 25, 25, "#1E8A3C")
    for place in -24 - 14j, 16 - 28j, 22 + 8j, -6 + 10j:
        blob(image, at + place, 7, 7, "#F03030")


def paint():
    """A lawn in crayon, with a path, a pond, a house of two rooms, trees and monsters."""
    image = Image.new("RGB", SIZE, "white")
    scribble(image, 40 + 40j, 1120 + 740j, "#84D854", 34, grain=0.1)
    path = [560 + 790j, 590 + 640j, 720 + 520j, 830 + 450j, 845 + 360j]
    stroke(image, path, "#DDB070", 66, grain=0.06)
    for size in 0.1, 0.4, 0.7, 1:
        stroke(image, oval(250 + 520j, 125 * size, 72 * size), "#40B0F8", 46, grain=0.05)
    ImageDraw.Draw(image).rectangle((680, 90, 1100, 360), "white")
    scribble(image, 705 + 108j, 215 + 245j, "#FFE08A", 26, grain=0.1)
    scribble(image, 975 + 108j, 105 + 245j, "#FFB4C8", 26, grain=0.1)
    stroke(image, [795 + 362j, 680 + 360j, 676 + 90j, 1102 + 84j], INK, 11)
    stroke(image, [1104 + 102j, 1106 + 364j, 895 + 360j], INK, 11)
    stroke(image, [950 + 90j, 952 + 245j], INK, 11)
    for place in 150 + 170j, 400 + 130j, 1060 + 560j:
        tree(image, place)
    monster(image, 560 + 400j, "#9858F8", (-12, 12))
    monster(image, 880 + 620j, "#FF6058", (0,))
    monster(image, 770 + 200j, "#30C8C0", (-12, 12))
    blob(image, 885 + 145j, 15, 15, "#FF7F27")
    blob(image, 1035 + 150j, 17, 17, "#A349A4")
    blob(image, 585 + 715j, 15, 15, "#ED1C24")
    return image


def main():
    path, size = EXAMPLES / "garden.jpg", (400, 267)
    paint().save(path, quality=85)
    level = dungeon3d.load(path, auto=True)
    views = {"at": (68, 88), "yaw": 14, "pitch": -4}, {"camera": "overview"}
    shots = [render_antialiased(level, size, **view) for view in views]
    sheet = in_a_row(Image.open(path).resize(size, Image.Resampling.LANCZOS), *shots)
    sheet.save(IMAGES / "garden.jpg", quality=90, subsampling=0)


if __name__ == "__main__":
    main()
