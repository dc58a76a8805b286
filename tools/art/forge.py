"""The art of the forge example: two keys and their doors, lava, a sign and a knight."""

import numpy as np

from . import castle, classic
from .brushes import composite, cut_out, mask, noise, paint, ramp, slope_light
from .fittings import add_lock, key
from .palettes import GOLD, INK, SCARLET, WOOD
from .sculpt import ball, hoop, walk_sheet

LAVA = ramp("3A0C08", "8C1C08", "E0480C", "FF9A20", "FFE890", steps=16)


def lava():
    veins = np.exp(-3 * np.abs(noise(61, 14)))
    return paint(0.28 + 0.62 * veins + 0.08 * noise(62, 20) + 0.03 * noise(63, 3), LAVA)


def sign():
    """A wooden signpost with lines of lettering."""
    size = 32, 44
    post, board = (mask(size, ("rectangle", box)) for box in ((14, 0, 17, 43), (1, 3, 30, 20)))
    grain = 0.05 * noise(64, 2, stretch=5, shape=size[::-1])
    y, x = np.indices(size[::-1])
    words = (y % 4 == 0) & (y > 6) & (y < 18) & (x > 4) & (x < 27) & ((x * 3 + y) % 7 != 0)
    return composite(
        cut_out(paint(0.42 + grain, WOOD), post),
        cut_out(paint(0.72 + grain + 0.2 * slope_light(1.0 * board), WOOD), board),
        cut_out(paint(grain, INK), words),
    )


def gold_to_silver(picture):
    """A copy of the picture in which every gold pixel is a bluish silver."""
    is_gold = (picture[..., None, :3] == GOLD.astype(np.uint8)).all(axis=-1)
    silver = ramp("1C3050", "5A86B8", "B4D8F4", "FFFFFF", steps=len(GOLD))
    changed = picture.copy()
    changed[is_gold.any(axis=-1), :3] = silver[is_gold.argmax(axis=-1)][is_gold.any(axis=-1)]
    return changed


def pictures():
    """The example's pictures, by file name."""
    bow = [(hoop((0, 15, 0), 3.6, 1.3), GOLD, 0.7)]
    lock = add_lock(classic.door())
    return {
        "gold_key": key([*bow, (ball((0, 15, 0), 2), SCARLET, 0.6)]),
        "silver_key": gold_to_silver(key(bow)),
        "gold_lock": lock,
        "silver_lock": gold_to_silver(lock),
        "lava": lava(),
        "sign": sign(),
        "knight": walk_sheet(castle.knight),
    }
