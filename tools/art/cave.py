"""The cave: raw brown and violet rock, with glowing crystals and mushrooms."""

import numpy as np

from .brushes import (
    FRAMES,
    X,
    Y,
    attach,
    autocrop,
    composite,
    cut_out,
    darken,
    dilate,
    emboss,
    lines,
    noise,
    over,
    paint,
    place,
    ramp,
    shade_round,
    slope_light,
    sprite_sheet,
)
from .fittings import add_lock, add_sparkles, chest, key, ring_pull, rubble
from .palettes import FIRE, GOLD, IRON, IVORY, ROPE
from .sculpt import (
    ball,
    hoop,
    lathe,
    prop,
    ray_march,
    transform,
)
from .surfaces import (
    INSET,
    TILE,
    add_moss,
    bedrock,
    boards,
    crags,
    flowers,
    pebbles,
    set_brightness,
    timber,
    turf,
    variant_noise,
    variants,
    water,
    worn_stone,
)

ROCK = ramp("221830", "503C4C", "866854", "B4946C", "E4CCA0", steps=22)
VIOLET = ramp("201830", "483A58", "786684", "A896AC", "D8CCD4", steps=22)
EARTH = ramp("281C2C", "564242", "82664E", "AA8E68", "D8C498", steps=22)
ROOF = ramp("201830", "4A3A50", "7C6668", "A89088", "D8C4B0", steps=22)
CRYSTAL = ramp("1C2068", "2464B8", "38B8E8", "9CF0F8", "F8FFFF", steps=9)
AMETHYST = ramp("2C1458", "6C30B0", "B060E8", "E8ACFF", "FFF4FF", steps=9)
GLOW = ramp("103848", "1C8484", "48D4B4", "B4FCDC", steps=8)
CAP = ramp("38103C", "80205C", "C8446C", "F48880", "FFCCA8", steps=10)
CAVE_MOSS = ramp("1E2C3A", "385654", "5E8464", "94B47C", "D0E4A0", steps=16)
LICHEN = ramp("303038", "585C44", "848854", "B4B87C", steps=10)
POOL = ramp("2C4C60", "487888", "68A0B0", "A0D8E0", "DCF8F8", steps=18)
DRIFTWOOD = ramp("241A22", "524036", "84684C", "B0946C", "D8C49C", steps=18)
BLEACHED = ramp("241A22", "786450", "C8B48C", "E4D4AC", "F8F0D0", steps=18)
OCHRE = ramp("301018", "602420", "88402C", "B0643C", "D89860", steps=14)


def crystal(at, tall, lean, palette, radius=None):
    """The parts of one crystal: a pointed prism, standing at `at`."""
    radius = radius or 1.2 + tall / 9
    prism = lathe((0, radius * 0.7), (tall - 1.7 * radius, radius), (tall, 0), sides=5)
    return transform(
        [(prism, palette, lambda x, y, z: 0.42 + 0.36 * y / tall - 0.03 * x)], at, lean=lean
    )


def wall(variant):
    """Slabs of brown rock, with lichen in one variant."""
    tone, height = bedrock(71, variant)
    sills = (height > np.roll(height, 3, 0) + 0.8) & (noise(70, 3) > -0.8)
    moss = (variant == 3) & (np.hypot(X - 32, Y - 30) < 20) & sills
    return add_moss(paint(tone, ROCK), tone - 0.15, moss, LICHEN)


def seam(variant):
    """The wall's rock with violet seams and crystals, so that it runs on into the vault."""
    tone, height = bedrock(71, variant)
    picture = over(paint(tone, ROCK), paint(tone, VIOLET), height < 4)
    for x, y in ([], [(22, 30)], [], [(34, 12), (14, 38)])[variant]:
        shards = crystal((0, 0, 0), 12, 0.2, AMETHYST) + crystal((-2, 0, 2), 8, -0.6, AMETHYST)
        picture = attach(picture, place(TILE, prop(shards, 0), x, y))
    return picture


def floor(variant):
    """Trodden earth, through which flat rock shows."""
    tone, height, rand = crags(77, variant, 5, 5, 0.7, 2)
    dirt = 0.5 + 0.025 * variant_noise(76, variant, 12) + 0.02 * variant_noise(77, variant, 2.4)
    bare = (height > 1.2) & (rand > 0.58)
    slabs = paint(tone + 0.04 + 0.09 * slope_light(1.0 * bare), EARTH)
    ground = over(darken(paint(dirt, EARTH), dilate(bare), 0.78), slabs, bare)
    return pebbles(ground, 79, variant, 6, 2.2, ROOF, 0.2, 0.56)


def door():
    """Bleached boards, lashed to rails that are daubed red, so that it stands out from dim rock."""
    picture = paint(boards(81, 1, 16).T + 0.07 * np.cos((X % 16 - 6) / 2.6), BLEACHED)
    grain = timber(82) + 0.08
    brace = emboss(lines(TILE, [(6, 49), (57, 14)], width=7), OCHRE, grain - 0.05)
    rails = emboss((np.abs(np.abs(Y - 31.5 + X / 40) - 19) < 4) & (INSET > 1), OCHRE, grain)
    knots = (np.abs(np.abs(X % 16 - 7.5) - np.abs(np.abs(Y - 31) - 19)) < 1.1) & (
        np.abs(np.abs(Y - 31) - 19) < 5
    )
    return set_brightness(
        attach(picture, brace, rails, emboss(knots, ROPE, 0.7), ring_pull(52.5, 30.5, IRON)), 178
    )


def bars():
    """Dripstones that have grown together."""
    picture = np.zeros((*TILE, 4), np.uint8)
    for x, waist, girth in (1, 44, 7), (23, 22, 0.6), (33, 42, 2.2), (62, 16, 6):
        shape = np.abs(X - x + 1.2 * noise(x, 9)) < girth + (np.abs(Y - waist) / 13) ** 2
        picture = composite(picture, shade_round(shape, ROCK, 0.5 + 0.04 * noise(x, 3, 4)))
    return picture


def dripstone(seed, width):
    """Rock that water has streaked and ringed, and that pales towards its tip, at the top."""
    rings = np.sin(Y / 1.3 + 1.6 * noise(seed, 9))
    streaks = 0.06 * noise(seed + 1, 2, 7).T + 0.05 * rings * (noise(seed + 2, 8) > -0.3)
    up = 1 - Y / 64
    tone = crags(seed, 0, 7, 7, 0.9, 2.4)[0] * (1 - 0.6 * up) + 0.5 * up + streaks + 0.1
    return paint(tone, ROCK)[:, :width]


def surfaces():
    """The theme's textures, by file name."""
    return {
        "wall": variants(wall, 126),
        "brick": variants(seam, 122),
        "floor": variants(floor, 114),
        "ceiling": variants(lambda v: paint(0.1 + 0.8 * bedrock(83, v, -0.5)[0], ROOF), 111),
        "grass": variants(
            lambda v: flowers(turf(85, v, CAVE_MOSS), 86, v, 0.1 * v, GLOW, IVORY), 118
        ),
        "ledge": variants(lambda v: paint(crags(87, v, 3, 3, 0.8, 2)[0], ROOF), 130),
        "pit": variants(
            lambda v: pebbles(
                paint(crags(89, v, 6, 6, 0.6, 2)[0], VIOLET), 90, v, 5, 2.4, VIOLET, 0.4
            ),
            111,
        ),
        "water": water(91, POOL),
        "stairs": set_brightness(paint(crags(93, 0, 4, 4, 0.8, 2)[0], ROCK), 126),
        "side": set_brightness(paint(crags(95, 0, 3, 8, 0.9, 2.6)[0], ROCK), 114),
        "trim": set_brightness(paint(worn_stone(97, 3) + 0.03 * noise(98, 4, 5), ROCK), 126),
        "beam": set_brightness(paint(timber(103), DRIFTWOOD), 112),
        "stalagmite": dripstone(104, 44),
        "stumps": dripstone(105, 64),
        "door": door(),
        "lock": add_lock(door()),
        "bars": bars(),
        "chest": chest(DRIFTWOOD, IRON, CRYSTAL),
    }


def glow_sheet(size, parts, *sparks):
    """Render a sprite sheet in which a band of light climbs the model's crystals."""

    def draw(frame):
        def pulse(tone):
            return lambda x, y, z: (
                tone(x, y, z) + 0.1 + 0.09 * np.sin(y / 6 - 2 * np.pi * frame / FRAMES)
            )

        lit = [(s, p, pulse(t) if p is CRYSTAL or p is AMETHYST else t) for s, p, t in parts]
        return add_sparkles(ray_march(size, lit), frame, *sparks)

    return sprite_sheet(draw)


def lamp():
    """The sprite sheet of tall glowing crystals."""
    spikes = (0, -1, 46, 0.04), (-3, 1, 30, -0.3), (4, 1, 25, 0.38), (-1, 6, 15, -0.12)
    parts = [
        part for x, z, tall, lean in spikes for part in crystal((x, 5, z), tall, lean, CRYSTAL)
    ]
    return glow_sheet(
        (36, 52),
        parts + transform(rubble(VIOLET, 2), (0, 0, 4), scale=0.9),
        (17, 8),
        (7, 22),
        (28, 26),
    )


def torch():
    """The sprite sheet of fiery crystals on a wall."""
    parts = (
        crystal((0, 4, 0), 21, 0, FIRE, 3)
        + crystal((-1, 4, 2), 13, -0.42, FIRE)
        + crystal((1, 4, 2), 11, 0.5, FIRE)
    )
    return glow_sheet(
        (18, 26), [*parts, (lathe((0, 1), (4, 5), (7, 5.6), z=1, sides=5), VIOLET, 0.5)], (8, 5)
    )


def lichen():
    """A stain of lichen that frays into specks, so that it has no outline."""
    y, x = np.mgrid[:44, :56]
    grain = noise(6, 1.6, shape=y.shape)
    cover = 1 - np.hypot((x - 27.5) / 24, (y - 21.5) / 19) + 0.2 * noise(5, 7, shape=y.shape)
    patches = (np.minimum(cover, 0.45) + 0.25 * grain > 0.35) & (cover > 0)
    return cut_out(paint(0.3 + 0.25 * cover + 0.06 * grain, LICHEN), patches)


def vein():
    """Nuggets of gold in an outcrop of dark rock."""
    y, x = np.mgrid[:32, :44]
    along, aside = x - 21.5, y - 15.5 + 0.4 * (x - 21.5)
    outcrop = np.hypot(along / 19, aside / 8) + 0.09 * noise(3, 7, shape=y.shape) < 1
    rock = emboss(outcrop, VIOLET, crags(74, 0, 7, 7)[0][:32, :44] - 0.16)
    nuggets = (8, 21, 2), (14, 16, 3), (19, 20, 2), (23, 13, 4), (30, 15, 2), (34, 9, 3)
    lumps = [np.abs(x - a - 0.5) + np.abs(y - b - 0.5) <= r for a, b, r in nuggets]
    return autocrop(attach(rock, *(emboss(lump, GOLD, 0.62) for lump in lumps)))


def brackets():
    """A picture of bracket fungi."""
    shelves = (-5, 26, 8), (7, 18, 6.5), (-6, 11, 5.5), (4, 4, 4)
    parts = []
    for x, y, r in shelves:
        parts.append(
            (ball((x, y, 0), r, r / 2.4, r), GLOW, lambda a, b, c, y=y: 0.55 + 0.35 * (b < y))
        )
        parts.append(
            (
                lathe((y - r * 0.7, 0.6), (y, r * 0.85), x=x),
                GLOW,
                lambda a, b, c: 0.4 + 0.12 * np.sin(2.4 * a),
            )
        )
    return prop(parts, 0.12)


def sprites():
    """The theme's sprites, by file name."""
    return {
        "lamp": lamp(),
        "torch": torch(),
        "key": key(
            [
                (hoop((0, 15, 0), 3.8, 1.1), GOLD, 0.7),
                (lathe((11, 0), (15, 2.6), (19, 0), sides=4), CRYSTAL, 0.7),
            ]
        ),
        "ore": vein(),
        "fungus": brackets(),
        "moss": lichen(),
    }
