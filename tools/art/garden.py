"""The garden: hedges, gravel, lawn, pale marble and flowers."""

import numpy as np

from .brushes import (
    X,
    Y,
    attach,
    autocrop,
    composite,
    courses,
    cut_out,
    emboss,
    flame,
    noise,
    over,
    paint,
    ramp,
    sprite_sheet,
)
from .fittings import add_lock, add_roses, chest, creeper, key, ring_pull
from .palettes import BRASS, FIRE, GOLD, LEAF, SCARLET, TURF
from .sculpt import (
    ball,
    box,
    carve,
    lathe,
    limb,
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
    boards,
    bond,
    crags,
    flowers,
    fluted_stone,
    foliage,
    moulding,
    pebbles,
    set_brightness,
    shingles,
    stain,
    timber,
    turf,
    variant_noise,
    variants,
    water,
    worn_stone,
)

HEDGE = ramp("142C30", "2E543C", "547E40", "88A850", "C8D878", steps=16)
MARBLE = ramp("403C58", "847C88", "BCB2A8", "E4DCC4", "FFFCEC", steps=20)
GRAVEL = ramp("40343C", "7C6C60", "B09C7C", "D6C69C", "F4ECCC", steps=20)
TERRACOTTA = ramp("402430", "844838", "BC7650", "DCA474", "F4D4A4", steps=20)
SOIL = ramp("281C24", "564036", "84664A", "AC8E64", steps=16)
PAINTED = ramp("142840", "28586C", "489098", "84C4BC", "D0F0DC", steps=18)
ROSE = ramp("50103C", "A82458", "E8588C", "FFA4BC", "FFE8E8", steps=8)
IRIS = ramp("281C60", "5448B0", "8C80E4", "D0C4FF", steps=7)
SKIN = ramp("5C2C34", "B46854", "ECA880", "FFDCB4", steps=8)
POND = ramp("0C242C", "18484C", "30786C", "7CBCA4", "E4F8E0", steps=18)


def hedge(variant):
    """A clipped hedge, with flowers in two of the variants."""
    picture = paint(foliage(111, variant), HEDGE)
    return flowers(
        picture, 112, variant, (0, 0, 0.12, 0.25)[variant], (MARBLE, ROSE)[variant % 2], GOLD
    )


def brick(variant):
    """Mossy terracotta bricks, with a creeper in one variant."""
    tone, joints, _ = ashlar(
        bond(113, variant, (8,) * 8, 16), 113, variant, 0.22, 1.6, 1.4, 0.1, wear=0.6
    )
    picture = over(paint(tone, TERRACOTTA), paint(tone + 0.22, GRAVEL), joints)
    picture = add_moss(picture, tone, stain(114, variant) + 1.3 * joints > 3 - 0.3 * variant, TURF)
    return (
        attach(picture, creeper(TILE, 5, [((30, 54), (22, 14)), ((30, 50), (44, 24))], LEAF))
        if variant == 3
        else picture
    )


def paving(variant):
    """Round-cornered flags, bedded in gravel and moss."""
    rects = bond(115, variant, (22, 20, 22), 21)
    tone, joints, _ = ashlar(rects, 115, variant, 0.7, 5.5, 1.8, 0.06, wear=0.6)
    grit = paint(0.38 + 0.07 * noise(116, 1.8), GRAVEL)
    picture = over(paint(0.1 + 0.85 * tone, GRAVEL), grit, joints)
    moss = joints & (variant_noise(117, variant, 18) + 0.4 * noise(118, 2) > 0.1)
    return over(picture, paint(0.34 + 0.07 * noise(122, 2), TURF), moss)


def marble(seed, variant=0):
    """Tones of veined marble."""
    veins = np.abs(variant_noise(seed, variant, 26) + 0.16 * noise(seed + 1, 6))
    return 0.64 + 0.018 * noise(seed + 2, 10) - 0.07 * (veins < 0.08) - 0.03 * (veins < 0.25)


def terrace(variant):
    """Marble slabs with grass in their joints."""
    tone, joints, _ = ashlar(
        courses(*[(32, 0, (32, 32))] * 2), 119, variant, 0.1, 2, 1.4, 0.05, wear=0.3
    )
    picture = paint(tone + marble(120, variant) - 0.56, MARBLE)
    return add_moss(picture, tone, joints & (variant_noise(121, variant, 12) > 0.5), TURF)


def pergola(variant):
    """The ceiling: wooden slats under flowering leaves."""
    slats = (np.abs(X % 32 - 15.5) < 2.5), (np.abs(Y % 32 - 15.5) < 2.5)
    roof = attach(
        paint(foliage(123, variant), HEDGE),
        emboss(slats[0], GRAVEL, timber(124).T),
        emboss(slats[1], GRAVEL, timber(125)),
    )
    return flowers(roof, 126, variant, 0.3, IRIS, MARBLE)


def door():
    """A painted gate with a round window."""
    picture = paint(0.2 + 0.65 * boards(127, 0, 8).T, PAINTED)
    window = np.hypot(X - 31.5, Y - 19)
    frame = (
        (INSET < 5)
        | (np.abs(Y - 37.5) < 3)
        | (np.abs(np.abs(X - 31.5) - np.abs(Y - 49.5) * 2.8) < 5) & (Y > 40)
    )
    spokes = (window < 11.5) & ((window > 9) | (np.abs(X - 31.5) < 1) | (np.abs(Y - 18.5) < 1))
    leaves = cut_out(paint(foliage(128, 0) - 0.2, HEDGE), window < 10)
    return attach(
        picture,
        emboss(frame, PAINTED, 0.36 + timber(129) / 2),
        leaves,
        emboss(spokes, MARBLE, 0.75),
        ring_pull(53.5, 30.5, BRASS),
    )


def trellis():
    """A window's lattice, with climbing roses."""
    laths = [emboss((X + sign * Y) % 16 < 2, MARBLE, 0.72) for sign in (1, -1)]
    vine = creeper(TILE, 7, [((7, 60), (9, 8)), ((9, 7), (30, 5)), ((56, 60), (55, 38))], LEAF)
    return add_roses(
        attach(*laths, emboss(INSET < 2, MARBLE, 0.7), vine),
        ROSE,
        (8, 16),
        (9, 42),
        (22, 6),
        (55, 46),
    )


def surfaces():
    """The theme's textures, by file name."""
    flutes = fluted_stone(139) + marble(140) - 0.56
    return {
        "wall": variants(hedge, 111),
        "brick": variants(brick, 120),
        "floor": variants(paving, 130),
        "ceiling": variants(pergola, 122),
        "roof": variants(lambda v: paint(shingles(143, v, 8, 3) - 0.08, TERRACOTTA), 112),
        "grass": variants(
            lambda v: flowers(turf(131, v), 132, v, 0.1 * v, (MARBLE, GOLD)[v == 2], GOLD), 118
        ),
        "ledge": variants(terrace, 150),
        "pit": variants(
            lambda v: pebbles(
                paint(0.06 + crags(133, v, 8, 8, 0.5, 2)[0], SOIL), 134, v, 4, 2.4, GRAVEL, 0.3, 0.5
            ),
            111,
        ),
        "water": water(135, POND),
        "stairs": set_brightness(paint(worn_stone(136) + 0.08, MARBLE), 152),
        "side": set_brightness(
            paint(ashlar(bond(137, 0, (11, 10, 11, 11, 10, 11), 21), 137, 0, 0.6, 3.4)[0], GRAVEL),
            130,
        ),
        "trim": set_brightness(paint(marble(138) + moulding(138) - 0.56, MARBLE), 152),
        "pillar": set_brightness(paint(flutes, MARBLE), 152),
        "door": door(),
        "lock": add_lock(door()),
        "bars": trellis(),
        "chest": chest(PAINTED, BRASS, ROSE),
    }


def lantern(size, foot, stand):
    """The sprite sheet of a glazed lantern, `foot` pixels up, on the parts `stand`."""
    y, x = np.mgrid[: size[1], : size[0]]
    up, aside = size[1] - y - foot, np.abs(x + 0.5 - size[0] / 2)
    glass = (up > 0) & (up < 12) & (aside < 4 + up / 5)
    leading = emboss(glass & (aside > 3 + up / 5), PAINTED, 0.15)
    roof = lathe((foot + 11, 7.6), (foot + 14, 3), (foot + 16, 1), (foot + 18, 1.4))
    metal = ray_march(
        size, [(union(roof, lathe((foot - 3, 1.5), (foot, 5))), PAINTED, 0.28), *stand]
    )

    def draw(frame):
        halo = 0.66 - np.hypot(aside, up - 5) / 22 + 0.04 * np.sin(frame * np.pi / 2)
        fire = flame(size, size[1] - foot - 2, 8, 2.8, frame, FIRE[3:])
        return composite(cut_out(paint(halo, FIRE), glass), fire, leading, metal)

    return sprite_sheet(draw)


def flower_bed(seed, palette, spikes):
    """A clump of tulips or, with `spikes`, of lupins."""
    rng = np.random.default_rng(seed)
    parts = [
        (limb((x / 3, 0, 2), (x, rng.uniform(6, 10), 3), 1.4, 0.5), LEAF, 0.6)
        for x in range(-12, 13, 4)
    ]
    for x, tall in (-9, 11), (-4, 17), (1, 12), (5, 18), (10, 12):
        parts.append((limb((x / 2, 0, 0), (x, tall, 0), 0.7), LEAF, 0.5))
        if spikes:
            parts.append(
                (
                    limb((x, tall - 1, 0), (x * 1.2, tall + 7, 0), 2.2, 0.9),
                    palette,
                    lambda x, y, z: 0.6 + 0.2 * np.sin(3 * y + 2 * x),
                )
            )
        else:
            parts.append(
                (
                    carve(
                        ball((x, tall + 1, 0), 2.6, 3.2, 2.6),
                        box((x, tall + 4.4, 0), (0.7, 1.6, 4)),
                    ),
                    GOLD if x == 1 else palette,
                    0.66,
                )
            )
    return prop(parts, 0)


def sun_mask():
    """A picture of a brass sun with a face."""

    def face(x, y, z):
        eyes = np.hypot(np.abs(x) - 3.5, y - 18) < 1.2
        smile = (np.abs(np.hypot(x, y - 17) - 5) < 0.6) & (y < 14)
        return 0.66 - 0.45 * (eyes | smile)

    parts = [(union(ball((0, 16, 0), 9, 9, 4), ball((0, 15.5, 4), 1.5)), BRASS, face)]
    for n in range(12):
        parts += transform(
            [(limb((0, 9, 0), (0, 15 - n % 2 * 2, 0), 2.2, 0.5), BRASS, 0.7)],
            (0, 16, 0),
            lean=n * np.pi / 6,
        )
    return prop(parts, 0)


def sprites():
    """The theme's sprites, by file name."""
    post = [
        (
            lathe((0, 5), (3, 4.4), (5, 2.4), (12, 2.2), (13, 3), (15, 1.4), (32, 1.2)),
            PAINTED,
            0.28,
        ),
        (box((0, 28, 0), (5, 0.9, 1)), BRASS, 0.65),
    ]
    fan = [((23, 60), end) for end in ((8, 26), (16, 8), (27, 5), (39, 20), (39, 42), (8, 46))]
    petals = union(
        *(
            ball((3 * np.sin(a), 15 + 3 * np.cos(a), 0), 2.1, 2.1, 1.3)
            for a in np.arange(5) * 0.4 * np.pi
        )
    )
    return {
        "lamp": lantern((18, 52), 34, post),
        "torch": lantern((16, 26), 8, [(limb((0, 1, 0), (0, 6, 0), 0.8, 1.4), BRASS, 0.6)]),
        "key": key([(petals, GOLD, 0.7), (ball((0, 15, 0), 1.9), ROSE, 0.6)]),
        "poppies": flower_bed(1, SCARLET, spikes=False),
        "lavender": flower_bed(2, IRIS, spikes=True),
        "roses": autocrop(
            add_roses(
                creeper((48, 64), 11, fan, LEAF),
                ROSE,
                (10, 28),
                (17, 12),
                (28, 9),
                (37, 23),
                (24, 29),
                (36, 44),
                (13, 46),
            )
        ),
        "wisteria": wisteria(),
        "sundial": sun_mask(),
    }


def wisteria():
    size = 48, 44
    y, x = np.mgrid[:44, :48]
    petals = 0.16 * noise(12, 2.2, shape=y.shape)
    picture = creeper(size, 13, [((6, 7), (42, 5)), ((42, 9), (6, 10))], LEAF)
    for col, tall in (8, 20), (24, 24), (40, 18), (16, 32), (32, 28):
        down = (y - 10) / tall
        tassel = (np.abs(x - col) < 3.9 * (1 - down**2) + 3 * petals) & (down > 0) & (down < 1)
        picture = attach(
            picture, cut_out(paint(0.78 - 0.3 * down + petals - (x - col) / 22, IRIS), tassel)
        )
    return autocrop(attach(picture, creeper(size, 14, [((6, 8), (42, 8))], LEAF)))
