"""The crypt: cold green-grey slate, bone and pale ghost fire."""

import numpy as np

from .brushes import (
    FRAMES,
    X,
    Y,
    courses,
    cut,
    embossed,
    fixed,
    flame,
    glyph,
    grown,
    layered,
    mask,
    noise,
    paint,
    placed,
    ramp,
    relief,
    shaded,
    sheet,
    shrunk,
    trimmed,
)
from .fittings import (
    arch,
    banner,
    bone,
    chain,
    chandelier,
    chest,
    cobweb,
    gateway,
    key,
    locked,
    ring_pull,
    skull,
)
from .palettes import BRASS, FIRE, GOLD, IRON, IVORY
from .sculpt import (
    ball,
    box,
    carved,
    hoop,
    lathe,
    legs,
    limb,
    moved,
    paired,
    prop,
    traced,
    union,
    walker,
)
from .surfaces import (
    INSET,
    TILE,
    bond,
    crack,
    dressed,
    exposed,
    fluted,
    moulding,
    overgrown,
    pebbles,
    stain,
    turf,
    variants,
    varied,
    water,
    worn,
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
    return trimmed(traced((24, 24), moved(skull(), (0, 12, 0), turn, scale=scale)))


def recess(picture, hole):
    """With a hole sunk in it, whose roof is in shadow and whose sill is lit."""
    depth = 0.1 + 0.12 * np.roll(hole, 5, 0) * np.roll(hole, 3, 1) + 0.02 * noise(3, 4)
    surround = embossed(grown(hole, 3) & ~hole, TOMB, worn(5) + 0.04)
    return layered(fixed(picture, surround), cut(paint(depth, TOMB), hole))


def wall(variant):
    tone, joints, _ = dressed(
        bond(41, variant, (16,) * 4, 30), 41, variant, 0.45, 2.8, 2.4, 0.09, wear=1.2
    )
    picture = paint(tone + (variant == 1) * crack(6), TOMB)
    if variant == 2:
        picture = overgrown(picture, tone, stain(42, variant) + 1.5 * joints > 1.5, LICHEN)
    if variant == 3:
        picture = recess(
            picture, (np.hypot(np.abs(X - 31.5) + 5, np.minimum(Y - 32, 0)) < 15) & (Y < 45)
        )
        picture = layered(picture, placed(TILE, shaded(head(0.9, 0.3), by=0.72), 26, 34))
    return picture


def ossuary(variant):
    """Arched niches of skulls, bones and urns."""
    rng = np.random.default_rng(variant)
    picture = paint(0.16 + 0.1 * (Y % 32 > 18) + 0.02 * noise(43, 4), TOMB)
    bones = prop(
        [
            bone((-8, 2, 2), (8, 2, 2)),
            bone((-7, 11, -1), (6, 3, 0)),
            bone((-3, 3, -3), (7, 13, -3)),
        ],
        0,
    )
    jar = prop(moved(urn(), scale=0.72), 0)
    for row, col in np.ndindex(2, 2):
        left, right = (head(turn=turn) for turn in rng.uniform(-0.5, 0.5, 2))
        # Each thing is (picture, its middle across the niche, its height above the sill).
        pair = [(left, 10, 0), (right, 22, 0)]
        choices = [*pair, (head(), 16, 9)], [(bones, 16, 0)], pair, [(jar, 16, 0)], [(left, 15, 0)]
        for thing, x, y in choices[(3 * variant + 2 * row + col) % 5]:
            height, width = thing.shape[:2]
            picture = fixed(
                picture, placed(TILE, thing, 32 * col + x - width // 2, 32 * row + 30 - y - height)
            )
    bay = np.abs(X % 32 - 15.5)
    stone = (np.hypot(bay / 1.25, np.minimum(Y % 32 - 14, 0)) > 10.5) | (Y % 32 > 29)
    tone = worn(44) - 0.22 * (Y % 32 == 0) - 0.2 * ((X % 32 == 15) | (Y % 32 == 15) & (bay > 12))
    return fixed(shaded(picture, by=0.82), embossed(stone, TOMB, tone))


def floor(variant):
    rects = courses((32, 0, (32, 32)), (32, 0, (32, 32)))
    if variant == 3:
        rects = [*rects[::2], (32, 0, 32, 64)]
    tone, joints, _ = dressed(rects, 45, variant, 0.3, 3, 1.8, 0.08, wear=1.1)
    if variant == 3:
        cross = mask(TILE, ("rectangle", (46, 10, 49, 36)), ("rectangle", (40, 17, 55, 20)))
        cross |= np.isin(Y, (44, 48, 52)) & (np.abs(X - 47.5) < 9) & (noise(4, 1.5) > -0.7)
        tone += -0.12 * cross - 0.08 * relief(1.0 * cross)
    picture = paint(0.02 + 0.96 * tone + (variant == 1) * 0.6 * crack(9, (12, 6), (22, 56)), ASH)
    return overgrown(picture, tone, stain(46, variant, 18) + 2.4 * joints > 2.9, LICHEN)


def vault(variant):
    tone, _, _ = dressed(bond(47, variant, (11, 10, 11, 11, 10, 11), 21), 47, variant, variety=0.05)
    return paint(0.12 + 0.75 * tone + (variant == 2) * 0.7 * crack(3), TOMB)


def dais(variant):
    tone, _, _ = dressed(
        courses(*[(32, 0, (32, 32))] * 2), 49, variant, 0.1, 1.5, 1.4, 0.03, wear=0.4
    )
    inlay = np.abs((X + 16) % 32 - 15.5) + np.abs((Y + 16) % 32 - 15.5) < 7
    return fixed(paint(tone + 0.08 + (variant == 2) * crack(1), TOMB), embossed(inlay, SHROUD, 0.5))


def pit(variant):
    picture = pebbles(
        paint(0.45 + 0.03 * varied(51, variant, 8), ASH), 51, variant, 7, 2.6, ASH, 0.5, 0.55
    )
    rng = np.random.default_rng(variant)
    for x, y in rng.integers(2, 40, (4, 2)):
        shape = traced(
            (22, 22), moved([bone((-6, 0, 0), (6, 0, 0))], (0, 11, 0), lean=rng.uniform(0, 3))
        )
        picture = fixed(picture, placed(TILE, shape, x, y))
    return fixed(picture, placed(TILE, head(0.85, 0.4), 30, 24)) if variant == 2 else picture


def door():
    lancet = (np.hypot(np.abs(X - 31.5) + 8, np.minimum(Y - 33, 0)) < 30) & (Y < 58)
    plates = worn(53, 0.4) - 0.1 * lancet - 0.2 * (X == 31) + 0.08 * (X == 32)
    ribs = (lancet & ~shrunk(lancet, 3)) | (INSET < 3) | lancet & (np.abs(Y - 38) < 1.5)
    studs = (INSET == 5) & ((X + Y) % 6 == 0) & ~lancet
    return exposed(
        fixed(
            paint(plates + 0.3 * studs, VERDIGRIS),
            embossed(ribs, ASH, worn(54)),
            placed(TILE, head(1.35), 24, 16),
            ring_pull(22.5, 44.5, IVORY),
            ring_pull(40.5, 44.5, IVORY),
        ),
        112,
    )


def bars():
    bay = np.abs(X % 32 - 15.5)
    lancets = np.abs(np.hypot(bay + 14, np.minimum(Y - 30, 0)) - 29) < 1.3
    rings = np.abs(np.hypot(bay, Y - 24) - 6) < 1
    posts = (bay < 1) & (Y > 29) | (np.abs(Y - 46.5) < 1)
    return embossed(lancets | rings | posts | (INSET < 2), VERDIGRIS, 0.45)


def surfaces():
    dead_grass = ramp("26302E", "4C5E48", "7C8C64", "ACB488", steps=16)
    return {
        "wall": variants(wall, 124),
        "brick": variants(ossuary, 112),
        "floor": variants(floor, 118),
        "ceiling": variants(vault, 112),
        "grass": variants(lambda v: pebbles(turf(55, v, dead_grass), 56, v, 4, 2, ASH, 0.2), 114),
        "ledge": variants(dais, 134),
        "pit": variants(pit, 111),
        "water": water(57, MIRE),
        "stairs": exposed(paint(worn(59), ASH), 134),
        "side": exposed(paint(dressed(bond(61, 0, (16,) * 4, 21), 61, 0)[0], ASH), 114),
        "trim": exposed(paint(moulding(63), ASH), 144),
        "pillar": exposed(paint(fluted(65), ASH), 140),
        "beam": exposed(paint(moulding(67), TOMB), 130),
        "door": door(),
        "lock": locked(door()),
        "bars": bars(),
        "chest": chest(SHROUD, IVORY, SPIRIT),
    }


def lit(size, picture, frame, *wicks):
    """With a ghost flame on each wick, given as (x, height)."""
    for n, (x, y) in enumerate(wicks):
        fire = flame((8, 11), 10, 10, 3.1, (frame + 3 * n) % FRAMES, SPIRIT)
        picture = layered(picture, placed(size, fire, size[0] // 2 + x - 4, size[1] - y - 11))
    return picture


def candle(x, foot, top, z=0):
    return (
        union(
            lathe((foot, 2), (top, 2), x=x, z=z),
            limb((x - 1.6, top - 1, z + 1), (x - 1.6, top - 4, z + 1), 0.9),
        ),
        IVORY,
        0.78,
    )


def candelabra():
    size, wicks = (30, 52), ((-10, 37), (0, 41), (10, 37))
    arms = carved(hoop((0, 30, 0), 10, 1.2), box((0, 40, 0), (14, 10, 4)))
    cups = [lathe((y - 9, 1), (y - 7, 3.6), x=x) for x, y in wicks]
    stem = lathe((0, 7.5), (2, 7), (5, 2), (9, 1.4), (11, 3), (13, 1.4), (33, 1.4))
    parts = [(union(arms, stem, *cups), VERDIGRIS, 0.58), *(candle(x, y - 7, y) for x, y in wicks)]
    stand = traced(size, parts + moved(skull(SPIRIT), (0, 21, 1), scale=0.75))
    return sheet(lambda frame: lit(size, stand, frame, *wicks))


def torch():
    size = 14, 26
    sconce = traced(
        size,
        [
            (limb((0, 1, 0), (0, 6, 0), 0.8, 2), VERDIGRIS, 0.5),
            *moved(skull(FIRE), (0, 9.5, 0), scale=0.8),
        ],
    )
    return sheet(lambda frame: layered(flame(size, 13, 13, 5.4, frame, FIRE), sconce))


def skeleton(stride, bob):
    """A big-headed skeleton in a short cape, with a lantern."""
    swing = 3 * stride
    ribs = [hoop((0, y, 0.5), r, 0.9, axis=1) for y, r in ((21, 3.6), (24, 4.8), (27, 4.8))]
    arms = (
        limb((6, 28, 0), (9, 22, -swing / 2), 1.2),
        limb((9, 22, -swing / 2), (10, 17, 2 - swing), 1.1),
    )
    arms += (
        limb((-6, 28, 0), (-10, 23, 2), 1.2),
        limb((-10, 23, 2), (-13, 26, 7), 1.1),
        ball((10, 16, 2 - swing), 2),
    )
    cape = carved(lathe((12, 9.5), (27, 7), (31, 4.5), z=-1), box((0, 18, 9), (12, 11, 10)))
    lantern = -13, 19, 7 + stride
    body = [
        (
            union(*ribs, *arms, limb((0, 15, -1), (0, 32, -1), 1.3), ball((0, 16, 0), 4.8, 2.2, 3)),
            IVORY,
            0.74,
        ),
        (cape, SHROUD, lambda x, y, z: 0.58 + 0.12 * np.sin(7 * np.arctan2(x, z))),
        (ball(lantern, 2.8, 3.4, 2.8), SPIRIT, 0.8),
        (
            union(
                lathe((21.5, 3.6), (25, 0.8), x=-13, z=lantern[2]),
                lathe((15, 3), (16.5, 3), x=-13, z=lantern[2]),
            ),
            IRON,
            0.55,
        ),
        *moved(skull(SPIRIT), (0, 41, 0.5), lean=0.08 * stride, scale=1.4),
    ]
    return moved(body, (0, bob, 0)) + legs(stride, bob, 15, 1.3, IVORY, IVORY, 3.2)


def urn():
    def bands(x, y, z):
        fret = (np.abs(y - 13) < 1.6) & (np.arctan2(x, z) % 0.6 < 0.3)
        return 0.6 - 0.22 * (fret | (np.abs(np.abs(y - 13) - 3) < 0.5))

    pot = lathe(
        (0, 5), (2, 3), (8, 7), (14, 8.2), (18, 6), (20, 3.8), (22, 5.6), (24, 2), (26, 1.4)
    )
    return [(pot, VERDIGRIS, bands), (paired(hoop((7.5, 17, 0), 2.8, 0.9)), BRASS, 0.5)]


def headstone():
    def cross(x, y, z):
        return 0.62 - 0.3 * (
            (np.abs(x) < 1.1) & (np.abs(y - 14) < 6) | (np.abs(x) < 4) & (np.abs(y - 16) < 1)
        )

    slab = carved(
        union(box((0, 8, 0), (8, 9, 2)), ball((0, 17, 0), 8, 7.5, 2.4)), ball((8, 22, 0), 3.6)
    )
    return [
        *moved([(slab, ASH, cross)], turn=0.3, lean=-0.1),
        (union(ball((-4, 0.5, 2), 7, 2.6, 4), ball((5, 0, 3), 6, 2, 4)), LICHEN, 0.45),
    ]


def cage():
    ribs = [
        limb((7 * np.sin(a), 2, 7 * np.cos(a)), (7 * np.sin(a), 15, 7 * np.cos(a)), 0.7)
        for a in (-1.5, -0.6, 0.6, 1.5)
    ]
    frame = union(*ribs, lathe((0, 7.5), (2, 7.5)), lathe((15, 7.6), (18, 5.5), (20, 1)))
    return [(frame, IRON, 0.62), *moved(skull(SPIRIT), (0, 7.5, 0), scale=0.8), *chain(0, 30, 3)]


def plaque():
    size = 32, 30
    y, x = np.mgrid[:30, :32]
    slab = np.hypot(np.abs(x - 15.5) / 2, np.minimum(y - 8, 0)) < 8.2
    words = (
        np.isin(y, (18, 21, 24))
        & (np.abs(x - 15.5) < 19 - y / 2.2)
        & (noise(6, 1.4, shape=y.shape) > -0.8)
    )
    words |= glyph(size, 13, 6, "..##.. ..##.. ###### ###### ..##.. ..##.. ..##.. ..##.. ..##..")
    face = paint(worn(7)[:30, :32] + 0.08 - 0.36 * words + 0.1 * np.roll(words, 1, 0), ASH)
    return fixed(
        embossed(slab, ASH, 0.34), embossed(shrunk(slab), ASH, 0.66), cut(face, shrunk(slab, 3))
    )


def sprites():
    crossed = [bone((-12, 4, -2), (12, 22, -2), 1.4), bone((12, 4, -3), (-12, 22, -3), 1.4)]
    heap = [
        bone((-13, 1.5, 4), (0, 2, 7)),
        bone((4, 2, 5), (14, 4, 0)),
        bone((-11, 6, -3), (2, 2, 0)),
    ]
    stubs = (-6, 8, 1), (0, 13, -1), (5, 5, 3)
    wax = [candle(x, 0, top, z) for x, top, z in stubs] + [
        (ball((0, 0, 1), 10, 1.6, 5), IVORY, 0.6)
    ]
    wax += [(limb((x, top + 2, z), (x, top + 5, z), 1.4, 0.4), FIRE, 0.85) for x, top, z in stubs]
    gate = arch(ASH, ASH) + moved(skull(SPIRIT), (0, 54, 6))
    return {
        "lamp": candelabra(),
        "torch": torch(),
        "chandelier": chandelier(VERDIGRIS, SPIRIT),
        "exit": gateway(traced((56, 61), gate), SPIRIT, 17),
        "key": key(
            [
                (shape, GOLD if palette is IVORY else palette, tone)
                for shape, palette, tone in moved(skull(), (0, 15, 0), scale=0.72)
            ]
        ),
        "monster": walker(skeleton),
        "bones": prop(heap + moved(skull(), (1, 7, 0), -0.3, 0.15, 0.9)),
        "urn": prop(urn()),
        "gravestone": prop(headstone()),
        "candles": prop(wax),
        "cobweb": cobweb(ASH),
        "cage": prop(cage(), 0),
        "banner": banner(SHROUD, IVORY, DEATHS_HEAD, ragged=5),
        "skull": prop(crossed + moved(skull(), (0, 15, 2), scale=1.2), 0),
        "plaque": plaque(),
    }
