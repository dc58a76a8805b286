"""The art that the castle example adds to its themes: walls, floors, a sign and the cover."""

import numpy as np

from . import cast, castle, crypt, forge, garden, rig
from .brushes import (
    X,
    Y,
    attach,
    composite,
    cut_out,
    emboss,
    mask,
    noise,
    over,
    paint,
    place,
    ramp,
    slope_light,
)
from .palettes import BRASS, FIRE, GOLD, MAGIC, SCARLET
from .sculpt import ray_march, transform
from .surfaces import INSET, ashlar, boards, bond, variants, worn_stone


def cobbles(variant):
    tone = ashlar(bond(71, variant, (8,) * 8, 11), 71, variant, 0.5, 3.4, 2.6, 0.09)[0]
    return paint(tone, castle.PAVING)


def carpet():
    """A runner that goes up the picture, with a gold braid at either side."""
    across, along = np.abs(X - 31.5), np.abs(Y % 32 - 15.5)
    weave = 0.03 * noise(72, 2) + 0.03 * noise(73, 14)
    lozenge = across + along
    is_gold = (np.abs(across - 27) < 1) | (np.abs(lozenge - 10.5) < 1) | (lozenge < 3)
    cloth = paint(0.4 + weave - 0.14 * ((across > 27) | (lozenge < 10)), SCARLET)
    return over(cloth, paint(0.36 + 2 * weave, GOLD), is_gold)


def magic_circle(glow):
    """A slab with two rings and a spiral, inlaid in the palette `glow`."""
    x, y = X - 31.5, Y - 31.5
    reach = np.hypot(x, y)
    spiral = np.sin(3 * np.arctan2(x, y) + reach / 2.6) > 0.7
    runes = (np.abs(reach - 25.5) < 1.6) & (np.arctan2(x, y) % (np.pi / 9) < 0.13)
    inlay = (
        (spiral & (reach < 22)) | (np.abs(np.abs(reach - 25.5) - 3.4) < 0.9) | runes | (reach < 4)
    )
    slab = paint(worn_stone(75) - 0.25 * (INSET < 1), crypt.ASH)
    return over(
        over(slab, paint(0.3 - reach / 200, glow), reach < 29), paint(0.85 + 0 * x, glow), inlay
    )


def plate():
    """A brass pressure plate with a sun on it."""
    x, y = X - 31.5, Y - 31.5
    rays = np.hypot(x, y) < 13 + 4 * np.cos(8 * np.arctan2(x, y))
    raised = paint(0.6 + 0.02 * noise(76, 4) + 0.25 * slope_light(1.0 * (INSET > 8)), BRASS)
    return attach(
        paint(worn_stone(77), crypt.ASH), cut_out(raised, INSET > 6), emboss(rays, GOLD, 0.75)
    )


def cold_fire():
    """A floor that burns green."""
    veins = np.exp(-2.5 * np.abs(noise(78, 13)))
    return paint(0.25 + 0.65 * veins + 0.06 * noise(79, 20), crypt.SPIRIT)


def cover():
    """The castle against a dusk in which the dead king looms; 320 × 180, enlarged three times."""
    size = 320, 180
    y, x = np.indices(size[::-1])
    dither = ((x + 2 * y) % 4 - 1.5) / 110
    clouds = noise(80, 9, stretch=9, shape=y.shape)
    glow = 0.25 * np.exp(-(((x - 215) / 110) ** 2)) * y / 150
    dusk = ramp("120E2C", "2C1C54", "6C3068", "C85860", "FCB060", steps=22)
    sky = paint(y / 200 + glow + dither + 0.07 * np.clip(clouds - 0.5, 0, 1) * y / 70, dusk)
    stars = emboss((noise(81, 0.5, shape=y.shape) > 2.8) & (y < 70), garden.MARBLE, 0.7)

    king = ray_march((126, 150), transform(cast.king(rig.STRIKING[1]), scale=1.65), turn=-0.3)
    king = place(size, king, 186, 4)
    haze = np.clip(0.8 - y / 150, 0, 1)[..., None] * (king[..., 3:] > 0)
    sky = composite(sky, stars)
    sky = (sky + np.round(haze * 12) / 12 * (king - 1.0 * sky)).astype(np.uint8)

    # Left, right and top of each part of the castle.
    parts = (150, 306, 122), (196, 260, 100), (144, 164, 104), (290, 312, 98), (216, 240, 84)
    walls = np.zeros(y.shape, bool)
    for left, right, top in parts:
        walls |= (x >= left) & (x < right) & (y >= top + 3 * ((x - left) % 8 > 3))
    spots = (226, 94), (205, 110), (247, 110), (152, 114), (299, 108), (178, 131), (275, 131)
    windows = mask(size, *(("ellipse", (col, row, col + 3, row + 7)) for col, row in spots))
    gate = mask(size, ("ellipse", (219, 124, 237, 170))) & (x % 4 > 0) & (y % 5 > 0)
    night = ramp("0A0814", "1C162C", "40304C", "8C5860", steps=14)
    courses = 0.05 * ((y % 4 == 0) | ((x + y // 4 * 4) % 8 == 0))
    far = y > 138 + 7 * np.sin(x / 31) + 3 * np.sin(x / 11)
    hill = y > 164 - 18 * np.exp(-(((x - 228) / 110) ** 2)) + noise(82, 5, shape=(1, 320))
    road = hill & (np.abs(x - 228 + (y - 146) ** 2 / 11) < 7 + (y - 146) * 0.8)
    scene = composite(
        sky,
        cut_out(paint(0.3 + dither, dusk), far),
        emboss(walls, night, 0.42 - courses - (y - 84) / 400),
        emboss(windows, FIRE, 0.5),
        emboss(gate, crypt.SPIRIT, 0.55),
        emboss(hill, night, 0.2 + 0.03 * noise(83, 3, 3, y.shape)),
        cut_out(paint(0.3 - (y - 146) / 190 + 0.03 * noise(84, 2, 2, y.shape), crypt.SPIRIT), road),
        place(size, cast.porter()[:, :44], 28, 119),
        place(size, ray_march((30, 26), cast.cat()), 68, 151),
    )
    return scene.repeat(3, axis=0).repeat(3, axis=1)


def pictures():
    """The example's pictures, by file name."""
    return {
        "stone": variants(castle.wall, 142),
        "hedge": variants(garden.hedge, 111),
        "cobbles": variants(cobbles, 132),
        "boards": variants(lambda variant: paint(boards(74, variant), castle.OAK), 112),
        "carpet": carpet(),
        "standard": castle.sprites()["banner"],
        "sign": forge.sign(),
        "circle": magic_circle(MAGIC),
        "landing": magic_circle(crypt.VERDIGRIS),
        "plate": plate(),
        "cold-fire": cold_fire(),
        "cover": cover(),
        **cast.pictures(),
    }
