"""The crypt: cold green-grey slate, bone and pale ghost fire."""

import numpy as np

from .brushes import (
    FRAMES,
    X,
    Y,
    attach,
    autocrop,
    composite,
    courses,
    cut_out,
    darken,
    dilate,
    emboss,
    erode,
    flame,
    glyph,
    mask,
    noise,
    paint,
    place,
    ramp,
    slope_light,
    sprite_sheet,
)
from .fittings import (
    add_lock,
    banner,
    bone,
    chandelier,
    chest,
    cobweb,
    key,
    ring_pull,
    skull,
)
from .palettes import BRASS, FIRE, GOLD, IVORY
from .sculpt import (
    box,
    carve,
    hoop,
    lathe,
    limb,
    mirror_x,
    prop,
    ray_march,
    transform,
    union,
)
from .surfaces import (
    INSET,
    TILE,
    add_moss,
    ashlar,
    bond,
    crack,
    fluted_stone,
    moulding,
    pebbles,
    set_brightness,
    shingles,
    stain,
    turf,
    variant_noise,
    variants,
    water,
    worn_stone,
)

TOMB = ramp("1A1E30", "3C4A54", "6A7C7A", "9CAAA0", "D4DCC8", steps=22)
ASH = ramp("1E1E2E", "444A58", "727E84", "A2AEAC", "D4DCD0", steps=22)
LICHEN = ramp("20302E", "425C46", "6C8860", "A4B488", steps=10)
VERDIGRIS = ramp("10222A", "24524E", "4A8C78", "9CD0AC", steps=10)
SPIRIT = ramp("0C3440", "1C8478", "54DCAC", "B8FCD8", "F4FFF4", steps=9)
SHROUD = ramp("161028", "362A54", "5E4C84", "9080AC", steps=9)
MIRE = ramp("08181E", "143636", "285C50", "64A484", "C8F0CC", steps=18)
DEATHS_HEAD = """..########.. .##########. ############ ############ #...####...# #...####...#
#####..##### .##########. ...######... ...#.##.#... ............ ##........## ..###..###..
.....##..... ..###..###.. ##........##"""


def head(scale=1.0, turn=0.0):
    """A picture of a skull."""
    return autocrop(ray_march((24, 24), transform(skull(), (0, 12, 0), turn, scale=scale)))


def recess(picture, hole):
    """Sink the mask `hole` into a wall, with its roof in shadow and its sill lit."""
    depth = 0.1 + 0.12 * np.roll(hole, 5, 0) * np.roll(hole, 3, 1) + 0.02 * noise(3, 4)
    surround = emboss(dilate(hole, 3) & ~hole, TOMB, worn_stone(5) + 0.04)
    return composite(attach(picture, surround), cut_out(paint(depth, TOMB), hole))


def wall(variant):
    """Slate blocks. A few of the sixteen variants have a crack or lichen."""
    tone, joints, _ = ashlar(
        bond(41, variant, (16,) * 4, 30), 41, variant, 0.45, 2.8, 2.4, 0.09, wear=1.2
    )
    picture = paint(tone + (variant % 5 == 1) * crack(6 + variant), TOMB)
    is_mossy = (stain(42, variant) + 1.5 * joints > 1.5) & (variant % 4 == 2)
    return add_moss(picture, tone, is_mossy, LICHEN)


def ossuary(variant):
    """Rubble masonry with graves in it: some sealed, some empty, and a few that show their dead.

    Only the variants that lie below 2 units have one, or the vault would cut through it.
    """
    rects = bond(43, variant, (9, 7, 9, 7, 8, 8, 9, 7), 16)
    tone, _, _ = ashlar(rects, 43, variant, 0.5, 2.6, 1.6, 0.11, wear=1.1)
    picture, rng = paint(tone - 0.04, ASH), np.random.default_rng((44, variant))
    x, sill = rng.integers(27, 37), rng.integers(45, 57)
    shelf = (np.abs(X - x) < 21) & (sill > Y) & (sill - 15 < Y)
    niche = (np.hypot(np.abs(X - x) + 4, np.minimum(Y - sill + 13, 0)) < 14) & (sill > Y)
    bones = prop([bone((-12, 2, 2), (3, 2, 2)), bone((-2, 2, -1), (13, 4, 0))], 0)
    graves = {
        0: (shelf, [(bones, 5), (head(0.75, -0.7), -13)]),
        12: (niche, [(prop(transform(urn(), scale=0.6), 0), 0)]),
        2: (shelf, []),
        7: (shelf, [(bones, -3)]),
        15: (niche, [(head(0.8, 0.5), 1)]),
    }
    if variant in (5, 10):
        script = np.isin(sill - Y, (6, 9)) & (np.abs(X - x) < 14) & (noise(variant, 1.5) > -0.5)
        slab = worn_stone(variant) - 0.2 * script + (variant == 5) * crack(2, (x, 20), (x + 6, 60))
        return attach(picture, emboss(shelf, TOMB, slab))
    hole, things = graves.get(variant, (None, []))
    picture = picture if hole is None else recess(picture, hole)
    for thing, aside in things:
        height, width = thing.shape[:2]
        at = x + aside - width // 2, sill - height
        picture = composite(picture, place(TILE, darken(thing, by=0.66), *at))
    return picture


def floor(variant):
    """Grey slabs with lichen; one variant has a tombstone."""
    rects = courses((32, 0, (32, 32)), (32, 0, (32, 32)))
    if variant == 3:
        rects = [*rects[::2], (32, 0, 32, 64)]
    tone, joints, _ = ashlar(rects, 45, variant, 0.3, 3, 1.8, 0.08, wear=1.1)
    if variant == 3:
        cross = mask(TILE, ("rectangle", (46, 10, 49, 36)), ("rectangle", (40, 17, 55, 20)))
        cross |= np.isin(Y, (44, 48, 52)) & (np.abs(X - 47.5) < 9) & (noise(4, 1.5) > -0.7)
        tone += -0.12 * cross - 0.08 * slope_light(1.0 * cross)
    picture = paint(0.02 + 0.96 * tone + (variant == 1) * 0.6 * crack(9, (12, 6), (22, 56)), ASH)
    return add_moss(picture, tone, stain(46, variant, 18) + 2.4 * joints > 2.9, LICHEN)


def vault(variant):
    """The ceiling: small blocks of slate."""
    tone, _, _ = ashlar(bond(47, variant, (11, 10, 11, 11, 10, 11), 21), 47, variant, variety=0.05)
    return paint(0.12 + 0.75 * tone + (variant == 2) * 0.7 * crack(3), TOMB)


def dais(variant):
    """Smooth slabs with violet inlays."""
    tone, _, _ = ashlar(
        courses(*[(32, 0, (32, 32))] * 2), 49, variant, 0.1, 1.5, 1.4, 0.03, wear=0.4
    )
    inlay = np.abs((X + 16) % 32 - 15.5) + np.abs((Y + 16) % 32 - 15.5) < 7
    return attach(paint(tone + 0.08 + (variant == 2) * crack(1), TOMB), emboss(inlay, SHROUD, 0.5))


def pit(variant):
    """Ash, strewn with bones."""
    picture = pebbles(
        paint(0.45 + 0.03 * variant_noise(51, variant, 8), ASH), 51, variant, 7, 2.6, ASH, 0.5, 0.55
    )
    rng = np.random.default_rng(variant)
    for x, y in rng.integers(2, 40, (4, 2)):
        shape = ray_march(
            (22, 22), transform([bone((-6, 0, 0), (6, 0, 0))], (0, 11, 0), lean=rng.uniform(0, 3))
        )
        picture = attach(picture, place(TILE, shape, x, y))
    return attach(picture, place(TILE, head(0.85, 0.4), 30, 24)) if variant == 2 else picture


def door():
    """A bronze door with a skull and a pointed arch. The eyes and runes round the arch shine."""
    lancet = (np.hypot(np.abs(X - 31.5) + 8, np.minimum(Y - 33, 0)) < 30) & (Y < 58)
    plates = worn_stone(53, 0.4) - 0.1 * lancet - 0.2 * (X == 31) + 0.08 * (X == 32)
    ribs = (lancet & ~erode(lancet, 3)) | (INSET < 3) | lancet & (np.abs(Y - 38) < 1.5)
    studs = (INSET == 5) & ((X + Y) % 6 == 0) & ~lancet
    picture = set_brightness(
        attach(
            paint(plates + 0.3 * studs, VERDIGRIS),
            emboss(ribs, ASH, worn_stone(54)),
            place(TILE, head(1.35), 24, 16),
            ring_pull(22.5, 44.5, IVORY),
            ring_pull(40.5, 44.5, IVORY),
        ),
        112,
    )
    eyes = np.hypot(np.abs(X - 31.5) - 3.5, Y - 25.5) < 1.7
    runes = erode(lancet, 4) & ~erode(lancet, 6) & (Y < 36) & ((Y + np.abs(X - 31.5)) % 7 < 5)
    picture[runes], picture[eyes] = (64, 168, 136, 254), (140, 250, 200, 254)
    return picture


def bars():
    """A window's bronze tracery."""
    bay = np.abs(X % 32 - 15.5)
    lancets = np.abs(np.hypot(bay + 14, np.minimum(Y - 30, 0)) - 29) < 1.3
    rings = np.abs(np.hypot(bay, Y - 24) - 6) < 1
    posts = (bay < 1) & (Y > 29) | (np.abs(Y - 46.5) < 1)
    return emboss(lancets | rings | posts | (INSET < 2), VERDIGRIS, 0.45)


def surfaces():
    """The theme's textures, by file name."""
    dead_grass = ramp("26302E", "4C5E48", "7C8C64", "ACB488", steps=16)
    return {
        "wall": variants(wall, 124, 16),
        "brick": variants(ossuary, 112, 16),
        "floor": variants(floor, 118),
        "ceiling": variants(vault, 112),
        "roof": variants(lambda v: paint(shingles(69, v, 16), TOMB), 111),
        "grass": variants(lambda v: pebbles(turf(55, v, dead_grass), 56, v, 4, 2, ASH, 0.2), 114),
        "ledge": variants(dais, 134),
        "pit": variants(pit, 111),
        "water": water(57, MIRE),
        "stairs": set_brightness(paint(worn_stone(59), ASH), 134),
        "side": set_brightness(paint(ashlar(bond(61, 0, (16,) * 4, 21), 61, 0)[0], ASH), 114),
        "trim": set_brightness(paint(moulding(63), ASH), 144),
        "pillar": set_brightness(paint(fluted_stone(65), ASH), 140),
        "beam": set_brightness(paint(moulding(67), TOMB), 130),
        "door": door(),
        "lock": add_lock(door()),
        "bars": bars(),
        "chest": chest(SHROUD, IVORY, SPIRIT),
    }


def add_flames(size, picture, frame, *wicks):
    """Draw a ghost flame on each wick, given as (x, height)."""
    for n, (x, y) in enumerate(wicks):
        fire = flame((8, 11), 10, 10, 3.1, (frame + 3 * n) % FRAMES, SPIRIT)
        picture = composite(picture, place(size, fire, size[0] // 2 + x - 4, size[1] - y - 11))
    return picture


def candle(x, foot, top, z=0):
    """One part: a candle with a drip of wax."""
    return (
        union(
            lathe((foot, 2), (top, 2), x=x, z=z),
            limb((x - 1.6, top - 1, z + 1), (x - 1.6, top - 4, z + 1), 0.9),
        ),
        IVORY,
        0.78,
    )


def candelabra():
    """The sprite sheet of three candles on a stand."""
    size, wicks = (30, 52), ((-10, 37), (0, 41), (10, 37))
    arms = carve(hoop((0, 30, 0), 10, 1.2), box((0, 40, 0), (14, 10, 4)))
    cups = [lathe((y - 9, 1), (y - 7, 3.6), x=x) for x, y in wicks]
    stem = lathe((0, 7.5), (2, 7), (5, 2), (9, 1.4), (11, 3), (13, 1.4), (33, 1.4))
    parts = [(union(arms, stem, *cups), VERDIGRIS, 0.58), *(candle(x, y - 7, y) for x, y in wicks)]
    stand = ray_march(size, parts + transform(skull(SPIRIT), (0, 21, 1), scale=0.75))
    return sprite_sheet(lambda frame: add_flames(size, stand, frame, *wicks))


def torch():
    """The sprite sheet of a burning skull on a wall."""
    size = 14, 26
    sconce = ray_march(
        size,
        [
            (limb((0, 1, 0), (0, 6, 0), 0.8, 2), VERDIGRIS, 0.5),
            *transform(skull(FIRE), (0, 9.5, 0), scale=0.8),
        ],
    )
    return sprite_sheet(lambda frame: composite(flame(size, 13, 13, 5.4, frame, FIRE), sconce))


def urn():
    def bands(x, y, z):
        fret = (np.abs(y - 13) < 1.6) & (np.arctan2(x, z) % 0.6 < 0.3)
        return 0.6 - 0.22 * (fret | (np.abs(np.abs(y - 13) - 3) < 0.5))

    pot = lathe(
        (0, 5), (2, 3), (8, 7), (14, 8.2), (18, 6), (20, 3.8), (22, 5.6), (24, 2), (26, 1.4)
    )
    return [(pot, VERDIGRIS, bands), (mirror_x(hoop((7.5, 17, 0), 2.8, 0.9)), BRASS, 0.5)]


def plaque():
    """A memorial tablet with a cross and lines of lettering."""
    size = 32, 30
    y, x = np.mgrid[:30, :32]
    slab = np.hypot(np.abs(x - 15.5) / 2, np.minimum(y - 8, 0)) < 8.2
    words = (
        np.isin(y, (18, 21, 24))
        & (np.abs(x - 15.5) < 19 - y / 2.2)
        & (noise(6, 1.4, shape=y.shape) > -0.8)
    )
    words |= glyph(size, 13, 6, "..##.. ..##.. ###### ###### ..##.. ..##.. ..##.. ..##.. ..##..")
    face = paint(worn_stone(7)[:30, :32] + 0.08 - 0.36 * words + 0.1 * np.roll(words, 1, 0), ASH)
    return attach(
        emboss(slab, ASH, 0.34), emboss(erode(slab), ASH, 0.66), cut_out(face, erode(slab, 3))
    )


def sprites():
    """The theme's sprites, by file name."""
    crossed = [bone((-12, 4, -2), (12, 22, -2), 1.4), bone((12, 4, -3), (-12, 22, -3), 1.4)]
    return {
        "lamp": candelabra(),
        "torch": torch(),
        "chandelier": chandelier(VERDIGRIS, SPIRIT),
        "key": key(
            [
                (shape, GOLD if palette is IVORY else palette, tone)
                for shape, palette, tone in transform(skull(), (0, 15, 0), scale=0.72)
            ]
        ),
        "cobweb": cobweb(ASH),
        "banner": banner(SHROUD, IVORY, DEATHS_HEAD, ragged=5),
        "skull": prop(crossed + transform(skull(), (0, 15, 2), scale=1.2), 0),
        "plaque": plaque(),
    }
