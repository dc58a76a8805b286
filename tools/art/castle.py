"""The castle: warm sandstone, oak, red and gold cloth."""

import numpy as np

from .brushes import (
    X,
    Y,
    attach,
    autocrop,
    composite,
    cut_out,
    emboss,
    erode,
    flame,
    lines,
    mask,
    mirror,
    noise,
    over,
    paint,
    ramp,
    sprite_sheet,
)
from .fittings import (
    add_lock,
    banner,
    ceiling_boss,
    chain,
    chandelier,
    chest,
    cobweb,
    key,
    ring_pull,
)
from .palettes import BRASS, FIRE, GOLD, INK, IRON, IVORY, LEAF, ROPE, SCARLET, STEEL, WATER
from .sculpt import (
    ball,
    box,
    carve,
    hoop,
    lathe,
    legs,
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
    ashlar,
    boards,
    bond,
    crack,
    flowers,
    fluted_stone,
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

SANDSTONE = ramp("34262C", "6C5246", "A48462", "CCB080", "F0E0B4", steps=22)
PAVING = ramp("2A2632", "5A5254", "8A7E74", "B4A890", "E0D4B8", steps=22)
OAK = ramp("281820", "573626", "8A5E38", "B88A52", "E0BC7C", steps=20)
REDBRICK = ramp("34222C", "6C4038", "9C664C", "C29068", "E6C094", steps=20)
REDWOOD = ramp("240C18", "501820", "84302C", "B45A3C", steps=14)
SLATES = ramp("1C1C2C", "3C4058", "646C84", "949CAC", steps=16)
MOAT = ramp("0C1C2C", "183C4C", "2C6468", "68A49C", "D4ECD8", steps=18)
DAYLIGHT = ramp("6A2414", "CC6A1C", "FCB83C", "FFEC9C", "FFFFF0", steps=10)
CROWN = """......##...... ##...####...## ##....##....## .#...####...#. .##..####..##. .###.####.###.
.############. .############. .##.##..##.##. .############. .............. .############."""


def wall(variant):
    """Sandstone blocks, some weathered grey."""
    tone, _, rand = ashlar(bond(3, variant, (16, 16, 16, 16), 23), 3, variant, 0.3, 2.4, 2.2, 0.085)
    tone += (variant == 2) * 0.8 * crack(4, (30, 14), (38, 44))
    sandy, grey = paint(tone, SANDSTONE), paint(tone + 0.03, PAVING)
    weathered = (rand * 7 % 1 * 0.7 * (tone > 0.36))[..., None]
    return (sandy + np.round(weathered * 4) / 4 * (grey - 1.0 * sandy)).astype(np.uint8)


def ceiling(variant):
    """Limewash between oak joists."""
    aside = np.abs(Y % 32 - 15.5)
    plaster = (
        0.66
        + 0.018 * variant_noise(9, variant, 12)
        + 0.012 * noise(10, 3)
        - 0.12 * np.clip(1 - (aside - 4) / 4, 0, 1)
    )
    plaster += (variant == 1) * 0.5 * crack(7) - 0.05 * (variant == 3) * (stain(11, variant) > 0.6)
    joists = timber(9) - 0.1 - 0.14 * (aside > 3) - 0.2 * (aside < 1) * (X % 32 // 2 == 7)
    return over(paint(plaster, SANDSTONE), paint(joists, OAK), aside < 4)


def vault(variant):
    """Narrow courses of pale stone, with thin joints."""
    rects = bond(33, variant, (11, 10, 11, 11, 10, 11), 21)
    tone, _, _ = ashlar(rects, 33, variant, 0.15, 1.4, 1.2, 0.08, wear=0.4)
    return paint(0.26 + 0.66 * tone + 0.015 * variant_noise(34, variant, 16), SANDSTONE)


def brick(variant):
    """Red bricks in pale mortar."""
    rects = bond(7, variant, (8,) * 8, 16)
    tone, joints, rand = ashlar(rects, 7, variant, 0.18, 1.4, 1.4, 0.1, wear=0.5)
    lost = (rand > 0.93) & (variant == 3) & (INSET > 6)
    tone = np.where(lost, 0.3 + 0.14 * np.roll(lost, 3, 0), tone)
    return over(paint(tone, REDBRICK), paint(tone + 0.1, SANDSTONE), joints)


def floor(variant):
    """Grey flagstones, laid differently in each variant."""
    rim = [(-10, 0, 22, 22), (-14, 22, 22, 20), (-8, 42, 24, 22)]
    layouts = (
        [(12, 0, 20, 22), (32, 0, 22, 22), (8, 22, 42, 20), (16, 42, 20, 22), (36, 42, 20, 22)],
        [(12, 0, 42, 22), (8, 22, 20, 20), (28, 22, 22, 20), (16, 42, 20, 22), (36, 42, 20, 22)],
        [(12, 0, 20, 22), (32, 0, 22, 22), (8, 22, 16, 20), (24, 22, 26, 20), (16, 42, 40, 22)],
        [
            (12, 0, 20, 22),
            (32, 0, 22, 22),
            (8, 22, 27, 20),
            (35, 22, 15, 20),
            (16, 42, 20, 22),
            (36, 42, 20, 22),
        ],
    )
    tone, _, _ = ashlar(rim + layouts[variant], 12, variant, 0.45, 3, 1.6, 0.06, wear=0.7)
    return paint(0.03 + 0.97 * tone + (variant == 1) * 0.7 * crack(2, (30, 4), (38, 38)), PAVING)


def dais(variant):
    """Red and cream tiles, laid corner to corner."""
    u, v = (X + Y + 1) % 32, (X - Y) % 32
    red = ((X + Y + 1) // 32 + (X - Y) // 32) % 2 == 0
    tone = worn_stone(15) + 0.015 * variant_noise(15, variant, 9) - 0.22 * ((u == 0) | (v == 0))
    tone += 0.08 * ((u == 1) | (v == 31)) + (variant == 3) * 0.6 * crack(8)
    return over(paint(tone + 0.08, SANDSTONE), paint(tone - 0.1, REDBRICK), red)


def pit(variant):
    """Earth covered with pebbles."""
    earth = paint(0.42 + 0.03 * variant_noise(17, variant, 7), PAVING)
    return pebbles(earth, 17, variant, 7, 4.4, PAVING, 0.85, 0.54)


def door():
    """Oak boards with iron hinges."""
    hinges = np.zeros(TILE, bool)
    for y in 13, 50:
        hinges |= (np.abs(Y - y) < 2.5) & (X < 48) | (np.abs(X - 50) / 1.6 + np.abs(Y - y) < 4.5)
        hinges |= (np.abs(np.hypot(X - 17, Y - y) - 8) < 1.3) & (X < 20)
    studs = (X % 8 // 2 == 2) & np.isin(Y, (12, 13, 49, 50)) & (X < 54)
    wood = set_brightness(paint(boards(21, 0, 8).T, OAK), 122)
    frame = emboss(INSET < 2, IRON, 0.55)
    return attach(
        wood,
        frame,
        emboss(hinges, IRON, 0.56),
        emboss(studs, STEEL, 0.65),
        ring_pull(50.5, 29.5, BRASS),
    )


def bars():
    """A window's iron grille."""
    rails = np.isin(Y, (14, 15, 16, 47, 48, 49)) | (INSET < 2)
    posts = paint(0.8 - 0.2 * ((X + 2) % 13), IRON)
    rivets = ((X + 2) % 13 == 1) & np.isin(Y, (15, 48))
    return attach(
        cut_out(posts, (X + 2) % 13 < 3), emboss(rails, IRON, 0.55), emboss(rivets, BRASS, 0.8)
    )


def surfaces():
    """The theme's textures, by file name."""
    return {
        "wall": variants(wall, 142),
        "brick": variants(brick, 118),
        "floor": variants(floor, 124),
        "ceiling": variants(ceiling, 124),
        "vault": variants(vault, 150),
        "roof": variants(lambda v: paint(shingles(35, v), SLATES), 112),
        "grass": variants(lambda v: flowers(turf(13, v), 14, v, 0.08 * v, IVORY, GOLD), 120),
        "ledge": variants(dais, 132),
        "pit": variants(pit, 112),
        "water": water(19, MOAT),
        "stairs": set_brightness(paint(worn_stone(23), PAVING), 140),
        "side": set_brightness(paint(ashlar(bond(25, 0, (16,) * 4, 32), 25, 0)[0], PAVING), 120),
        "trim": set_brightness(paint(moulding(27) + 0.08, SANDSTONE), 150),
        "pillar": set_brightness(paint(fluted_stone(29) + 0.05, SANDSTONE), 148),
        "beam": set_brightness(paint(timber(31) - 0.06, OAK), 110),
        "door": door(),
        "lock": add_lock(door()),
        "bars": bars(),
        "chest": chest(REDWOOD, BRASS, WATER),
    }


def brazier():
    """The sprite sheet of a fire in a brass bowl on a stand."""
    size = 28, 52
    feet = mirror_x(
        union(
            limb((1, 12, 0), (7, 6, 2), 1.3),
            limb((7, 6, 2), (8, 1, 2), 1.3),
            ball((9, 1.4, 2), 2.4, 1.6, 2),
        )
    )
    prongs = [
        limb((9.5 * np.sin(a), 30, 9.5 * np.cos(a)), (12 * np.sin(a), 37, 12 * np.cos(a)), 1.1, 0.7)
        for a in (-1.5, -0.5, 0.5, 1.5)
    ]
    stand = ray_march(
        size,
        [
            (union(feet, limb((0, 4, 0), (0, 25, 0), 1.8), *prongs), IRON, 0.62),
            (union(ball((0, 13, 0), 3.6, 2.2, 3.6), ball((0, 21, 0), 3, 1.5, 3)), BRASS, 0.62),
            (lathe((24, 3), (26, 7), (31, 10)), BRASS, 0.72),
            (hoop((0, 31, 0), 9.6, 1.3, axis=1), BRASS, 0.75),
        ],
    )
    return sprite_sheet(lambda frame: composite(flame(size, 20, 19, 10, frame, FIRE), stand))


def torch():
    """The sprite sheet of a wall torch."""
    size = 14, 26
    stick = ray_march(
        size,
        [
            (limb((0, 1, 0), (0, 11, 0), 1, 1.8), OAK, 0.55),
            (union(lathe((10, 2), (14, 4.2)), box((0, 5.5, 0), (3, 1, 2.4))), IRON, 0.66),
        ],
    )
    return sprite_sheet(lambda frame: composite(flame(size, 12, 12, 5, frame, FIRE), stick))


def knight(stride, bob):
    """A stout suit of armour with nobody in it."""

    def visor(x, y, z):
        slit = (np.abs(y - 36) < 1.7) & (z > 2)
        return 0.62 - 0.9 * slit - 0.4 * ((z > 5) & (np.abs(y - 31.5) < 1.4) & (np.abs(x) % 3 > 2))

    def tabard(x, y, z):
        return 0.55 + 0.07 * np.sin(x * 1.3) * (y < 16)

    swing = 2.5 * stride
    plume = union(
        limb((0, 45, 1), (0, 48, -3), 1.8, 2.8), limb((0, 48, -3), (0, 42, -11), 2.8, 1.4)
    )
    body = [
        (lathe((29, 7.4), (39, 7.8), (42, 6), (44.5, 1.5)), STEEL, visor),
        (hoop((0, 39, 0), 7.4, 1, axis=1), BRASS, 0.75),
        (mirror_x(ball((3, 36, 6.8), 1.4, 1.1, 1.1)), FIRE, 0.8),
        (plume, SCARLET, 0.62),
        (lathe((10, 8), (16, 6.6), (23, 7.6), (29, 5)), SCARLET, tabard),
        (hoop((0, 16, 0), 6.3, 1.2, axis=1), OAK, 0.3),
        (union(box((0, 16, 7), (1.8, 1.8, 1)), ball((0, 23, 7), 2, 2.8, 1)), GOLD, 0.7),
        (mirror_x(ball((8.5, 26, 0), 4.4, 3.4, 4.4)), STEEL, 0.62),
        (
            union(
                limb((-10, 24, 0), (-13, 18, 4 + swing), 2.3),
                limb((10, 24, 0), (11, 18, 3 - swing), 2.3),
            ),
            STEEL,
            0.45,
        ),
        (lathe((21, 1.9), (38, 1.9), (43, 0.2), x=-14, z=6 + swing, sides=4), STEEL, 0.8),
        (union(box((-14, 21, 6 + swing), (4, 1, 1.4)), ball((-14, 15, 6 + swing), 1.5)), GOLD, 0.6),
    ]
    buckler = [
        (ball((0, 0, 0), 6, 6, 1.6), SCARLET, 0.55),
        (union(hoop((0, 0, 0), 6, 1), ball((0, 0, 1.2), 2)), GOLD, 0.62),
    ]
    body += transform(buckler, (12, 18, 6 - swing), turn=0.6)
    return transform(body, (0, bob, 0)) + legs(stride, bob, 11, 2.4, STEEL, STEEL)


def barrel():
    def staves(x, y, z):
        return np.where(
            y > 25.4,
            0.6 - 0.25 * (np.hypot(x, z) < 6.6),
            0.56 - 0.2 * (np.arctan2(x, z) % 0.55 < 0.13),
        )

    hoops = [lathe((y - 1, r), (y + 1, r)) for y, r in ((3, 9.4), (9, 10.8), (17, 10.8), (23, 9.4))]
    return [
        (lathe((0, 8), (7, 10), (13, 10.5), (19, 10), (26, 8)), OAK, staves),
        (union(*hoops), IRON, 0.62),
    ]


def crate():
    def battens(x, y, z):
        edges = (np.abs(x) > 6.5) * 1 + (np.abs(y - 9) > 6.5) + (np.abs(z) > 6.5)
        brace = np.abs(y - 9 - np.where(np.abs(z) > np.abs(x), x, z)) < 1.8
        return np.where((edges > 1) | brace, 0.72, 0.5 - 0.16 * (y % 4 < 1))

    return transform([(box((0, 9, 0), (9, 9, 9)), OAK, battens)], turn=0.5)


def sacks():
    sack = [
        (
            union(ball((0, 7, 0), 7.5, 8, 6.5), lathe((13, 3), (16, 1.8), (19.5, 3.8))),
            ROPE,
            lambda x, y, z: 0.6 - 0.14 * (y > 10) * (np.arctan2(x, z) % 0.8 < 0.25),
        ),
        (hoop((0, 15.5, 0), 2.3, 0.9, axis=1), SCARLET, 0.45),
    ]
    return transform(sack, (-4, 0, -2), lean=-0.1) + transform(
        sack, (6, 0, 4), lean=0.3, scale=0.75
    )


def shield():
    """A shield over two crossed swords."""
    size = 40, 40
    y, x = np.mgrid[:40, :40]
    blade = emboss(
        (np.abs(x - y) < 2) & (x < 34) & (np.minimum(x, y) > 0), STEEL, 0.66 + 0.1 * (x - y)
    )
    hilt = emboss(lines(size, [(28, 35), (35, 28)], [(33, 33), (38, 38)], width=2), BRASS, 0.68)
    sword = composite(blade, hilt)
    face = (y > 6) & (np.hypot(np.abs(x - 19.5) + 9, np.maximum(y - 17, 0)) < 20.5)
    chevron = np.abs(y - 18 - np.abs(x - 19.5)) < 3.2
    tone = 0.58 - 0.12 * (x > 19) - (y - 16) / 150
    field = over(paint(tone, SCARLET), paint(tone + 0.08, GOLD), chevron)
    return autocrop(
        attach(sword, sword[:, ::-1], emboss(face, STEEL), cut_out(field, erode(face, 2)))
    )


def tapestry():
    """A tower under a gold sun, woven on blue."""
    size = 44, 44
    y, x = np.mgrid[:44, :44]
    cloth = (np.abs(x - 21.5) < 20) & (y > 1) & (y < 40)
    folds = 0.05 * np.sin(x * 0.6)
    tower = mirror(
        mask(
            size,
            ("rectangle", (17, 17, 21, 34)),
            ("rectangle", (15, 14, 21, 17)),
            ("rectangle", (15, 12, 16, 14)),
            ("rectangle", (20, 12, 21, 14)),
        )
    )
    gate = mirror(mask(size, ("rectangle", (20, 29, 21, 34)), ("rectangle", (21, 20, 21, 23))))
    scene = composite(
        paint(0.2 + y / 130 + folds, WATER),
        emboss(np.hypot(x - 32, y - 12) < 3.3, GOLD, 0.65),
        emboss(y > 30 + 2 * np.cos(x / 5), LEAF, 0.45 + folds),
        emboss(tower, SANDSTONE, 0.72 + folds),
        emboss(gate, INK),
    )
    border = over(
        paint(0.45 + folds, SCARLET),
        paint(0.55 + folds, GOLD),
        ~erode(cloth, 3) & erode(cloth) & ((x + y) % 4 == 0),
    )
    fringe = emboss((y >= 40) & (y < 43) & (x % 2 == 0) & cloth[10], GOLD, 0.45)
    return autocrop(
        composite(
            fringe, cut_out(over(border, scene, erode(cloth, 4)), cloth), emboss(y < 2, OAK, 0.4)
        )
    )


def sprites():
    """The theme's sprites, by file name."""
    hook = carve(hoop((0, 5, 0), 3.6, 1.1), box((-4, 8, 0), (3, 2.5, 3)))
    return {
        "lamp": brazier(),
        "torch": torch(),
        "chandelier": chandelier(IRON, FIRE),
        "key": key([(hoop((0, 15, 0), 3.6, 1.3), GOLD, 0.7), (ball((0, 15, 0), 2), SCARLET, 0.6)]),
        "chain": prop([*chain(0, 39, 8), (hook, IRON, 0.7), ceiling_boss(50)], 0),
        "cobweb": cobweb(IVORY),
        "banner": banner(SCARLET, GOLD, CROWN),
        "shield": shield(),
        "tapestry": tapestry(),
    }
