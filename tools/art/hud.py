"""The HUD's pictures: the hearts, and the arc of a blow."""

import numpy as np

HEART = """
..###...###..
.#ooo#.#ooo#.
#o**oo#ooooo#
#o*ooooooooo#
#ooooooooo-o#
#ooooooooo-o#
.#ooooooo-o#.
..#ooooo-o#..
...#ooo-o#...
....#o-o#....
.....#o#.....
......#......
"""


def heart(outline, body, shine, shade):
    """Return a heart in these RGBA colours."""
    inks = {".": (0, 0, 0, 0), "#": outline, "o": body, "*": shine, "-": shade}
    return np.array([[inks[letter] for letter in row] for row in HEART.split()])


def slash(side=96):
    """Return a crescent that is brightest at its outer edge and fades towards its tail."""
    down, across = (np.indices((side, side)) + 0.5) / side
    from_corner = 1 - across + 1j * (1 - down)
    along = np.angle(from_corner) / (np.pi / 2)  # 0 at its head, on the left; 1 at its tail
    thickness = 0.02 + 0.17 * np.sin(np.pi * along**0.6)
    depth = (0.96 - np.abs(from_corner)) / thickness
    opacity = np.where(depth > 0, np.clip(1.25 - 1.25 * depth, 0, 1), 0) * (1 - along**2)
    pixels = np.full((side, side, 4), 255.0)
    pixels[..., :2] -= np.clip(depth, 0, 1)[..., None] * (70, 35)
    pixels[..., 3] = np.round(opacity * 5) * 51
    return pixels * (pixels[..., 3:] > 0)


def pictures():
    """Return the pictures by name."""
    dark = 30, 22, 28, 170
    return {
        "heart": heart((48, 8, 16, 255), (226, 40, 52, 255), (255,) * 4, (164, 20, 44, 255)),
        "heart_empty": heart((150, 132, 136, 255), dark, dark, dark),
        "slash": slash(),
    }
