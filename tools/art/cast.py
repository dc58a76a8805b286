"""The people, foes and things of the castle example."""

import numpy as np

from . import castle, crypt, foes
from .brushes import composite, flame, ramp, sprite_sheet
from .fittings import add_sparkles
from .garden import IRIS, MARBLE, PAINTED, ROSE, SKIN, SOIL
from .palettes import BRASS, FIRE, GOLD, INK, IRON, LEAF, SCARLET, STEEL
from .ready import phase
from .rig import Figure, foe_sheet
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

GINGER = ramp("48180C", "A04C18", "E88C30", "FFC878", steps=9)
PERSON = 44, 58  # the size of a picture


def folds(tone, count=9):
    """The tone of cloth that hangs in folds round the y axis."""
    return lambda x, y, z: tone + 0.09 * np.sin(count * np.arctan2(x, z))


def head(skin=SKIN, smile=1.0):
    """The parts of a bare head at height 37. A negative `smile` is a frown."""

    def mouth(x, y, z):
        line = np.abs(y - 32.7 - smile * (x * x - 3) / 7) < 0.6
        return 0.76 - 0.6 * (line & (np.abs(x) < 3) & (z > 3))

    return [
        (
            union(ball((0, 37, 0), 7, 6.8, 6.4), mirror_x(ball((7.2, 37, 0), 1.4, 2, 1.2))),
            skin,
            mouth,
        ),
        (ball((0, 36.2, 5.8), 1.3), skin, 0.72),
        (mirror_x(ball((3, 38.5, 5.4), 1, 1.4, 1)), INK, 0.3),
    ]


def arms(cloth, right, left, skin=SKIN):
    """The parts of two sleeves, with the hands at these places."""
    sleeves = limb((-7, 27, 0), right, 2.9, 2.2), limb((7, 27, 0), left, 2.9, 2.2)
    hands = (ball(np.add(hand, (0, 0, 1.5)), 2.4) for hand in (right, left))
    return [(union(*sleeves), cloth, 0.5), (union(*hands), skin, 0.72)]


def breathing(body, feet=(), size=PERSON):
    """A sheet of two frames, in which `body` rises by a pixel."""
    return np.hstack([ray_march(size, [*transform(body, (0, bob, 0)), *feet]) for bob in (0, 1)])


def lantern(x, y, z, fire):
    """The parts of a lantern round a point."""
    caps = union(lathe((2.5, 3.8), (6, 0.8)), lathe((-4.5, 3), (-3, 3.2)))
    return transform([(ball((0, 0, 0), 2.9, 3.4, 2.9), fire, 0.75), (caps, IRON, 0.6)], (x, y, z))


def porter():
    """An old man in a kettle hat, with a lantern."""
    whiskers = union(
        mirror_x(limb((1, 34.4, 6.4), (6, 32.5, 5), 1.7, 0.9)),
        mirror_x(ball((6, 37, 1), 2, 3.4, 3)),
    )
    body = [
        *head(),
        (whiskers, MARBLE, 0.85),
        (lathe((41, 11.5), (43, 7), (47, 5.6), (49.5, 1.5)), STEEL, 0.58),
        (lathe((9, 9), (18, 9.4), (25, 8.4), (31, 4.5)), PAINTED, folds(0.42)),
        (hoop((0, 17, 0), 8.8, 1.3, axis=1), SOIL, 0.35),
        (union(box((0, 17, 9.4), (2, 1.8, 1)), hoop((6, 13, 8), 2.2, 0.7)), GOLD, 0.7),
        *arms(PAINTED, (-14, 27, 5), (11, 17, 3)),
        *lantern(-15, 19, 7, FIRE),
    ]
    return breathing(body, legs(0, 0, 10, 2.5, SOIL, SOIL, 4))


def ladle():
    """The parts of a brass ladle, with its bowl uppermost."""
    bowl = carve(ball((0, 21, 0), 4.6), ball((0, 21, 3), 3.8))
    return [(union(limb((0, 2, 0), (0, 17, 0), 1), hoop((0, 1, 0), 1.6, 0.7), bowl), BRASS, 0.8)]


def cat(flick=0.0):
    """The parts of a ginger cat that sits; `flick` moves its tail."""
    ears = mirror_x(limb((3.4, 19, 1), (4.8, 23.5, 1), 2, 0.5))
    tail = union(limb((4, 2, -2), (10, 4, 0), 1.5), limb((10, 4, 0), (10 + flick, 12, 0), 1.5))
    fur = union(ball((0, 6.5, 0), 6.4, 7, 5.4), ball((0, 16, 1.5), 5.8, 4.8, 4.6), ears, tail)
    white = union(ball((0, 8, 3.6), 3, 4, 2.6), ball((0, 14, 5), 2.6, 1.6, 1.6))
    return [
        (fur, GINGER, lambda x, y, z: 0.68 - 0.22 * (y % 3.5 < 1) * (np.abs(x) > 3.6)),
        (union(white, mirror_x(ball((2.4, 1.4, 5), 2, 1.5, 2))), MARBLE, 0.88),
        (mirror_x(ball((2.6, 17, 5.2), 1.1, 1.2, 0.9)), LEAF, 0.25),
        (ball((0, 15.4, 6.3), 0.9), ROSE, 0.55),
    ]


def cook(is_content):
    """The cook: with her hands on her hips, or with her cat and her ladle."""
    hat = union(
        lathe((41.5, 6.6), (47, 6.2)), *(ball((x, 50 - abs(x) / 4, 0), 4.8) for x in (-5, 0, 5))
    )
    apron = union(ball((0, 12, 5), 8, 10.5, 6.6), box((0, 24, 6.4), (4, 4, 2.4), 1.5))
    body = [
        *head(smile=1 if is_content else -1),
        (mirror_x(ball((6, 40, -1), 2.8, 3.4, 4)), GINGER, 0.35),
        (union(hat, apron), MARBLE, folds(0.82, 11)),
        (lathe((2, 11.5), (14, 11), (20, 9), (26, 8.6), (31, 4.5)), SCARLET, folds(0.48)),
    ]
    if is_content:
        body += arms(SCARLET, (-15, 25, 4), (7, 16, 12)) + transform(
            ladle(), (-15, 20, 6), lean=-0.1
        )
        body += transform(cat(), (8, 17, 11), scale=0.72)
    else:
        elbows = union(limb((7, 27, 0), (15, 22, 0), 2.8), limb((15, 22, 0), (11, 17, 4), 2.4))
        body += [
            (mirror_x(elbows), SCARLET, 0.52),
            (mirror_x(ball((10, 16.5, 6), 2.4)), SKIN, 0.72),
        ]
    return breathing(body, [(mirror_x(ball((4, 1.6, 7), 3.2, 2, 4)), SOIL, 0.4)])


def crown():
    """The parts of a crown that stands on the origin."""
    angles = np.arange(8) * np.pi / 4
    spikes = (
        limb((5 * np.sin(a), 1, 5 * np.cos(a)), (6.4 * np.sin(a), 6.5, 6.4 * np.cos(a)), 1.5, 0.6)
        for a in angles
    )
    band = union(hoop((0, 1, 0), 5.2, 1.5, axis=1), *spikes)
    return [(band, GOLD, 0.66), (ball((0, 1.4, 6.4), 1.4), SCARLET, 0.6)]


def queen():
    """The Queen, in a blue gown."""
    hair = union(ball((0, 39, -2), 8.2, 7, 6.6), mirror_x(limb((7, 36, 0), (7.5, 24, 5), 2.4, 1.5)))
    body = [
        *head(),
        (hair, SOIL, folds(0.3, 14)),
        *transform(crown(), (0, 44, 0)),
        (lathe((0, 13), (10, 10), (20, 5.4), (26, 6.6), (31, 3)), IRIS, folds(0.42)),
        (union(hoop((0, 29, 0), 5, 2, axis=1), hoop((0, 1.6, 0), 12, 1.8, axis=1)), MARBLE, 0.85),
        (union(hoop((0, 19.5, 0), 5.4, 1, 1), limb((0, 19, 6), (0, 4, 11.6), 1)), GOLD, 0.7),
        *arms(IRIS, (-11, 19, 4), (13, 26, 5)),
    ]
    return breathing(body)


def sexton():
    """A hooded ghost with a spade."""
    hood = carve(
        union(ball((0, 38, -1), 9.4), limb((0, 44, -2), (3, 51, -5), 5, 1)), ball((0, 36, 7), 7.4)
    )
    tail = union(limb((0, 24, 0), (-1, 13, 0), 8, 5.6), limb((-1, 13, 0), (6, 4, 0), 5.6, 1))
    body = [
        *head(crypt.SPIRIT),
        (union(hood, tail), crypt.SPIRIT, folds(0.42)),
        *arms(crypt.SPIRIT, (-14, 26, 4), (11, 21, 5), crypt.SPIRIT),
        (union(limb((-15, 12, 5), (-15, 38, 5), 1), hoop((-15, 40, 5), 2.2, 0.8)), castle.OAK, 0.6),
        (ball((-15, 9, 5), 4.2, 6, 1), STEEL, 0.6),
    ]
    return breathing(body)


def recoloured(parts, old, new):
    """Parts with one palette in place of another."""
    return [(shape, new if palette is old else palette, tone) for shape, palette, tone in parts]


def captain(pose):
    """A knight in blue, who has the cook's ladle where his sword should be."""
    parts = recoloured(foes.black_knight(pose)[:-2], foes.BLOOD, IRIS * 0.7)
    return parts + Figure(foes.KNIGHT, pose).weapon(*transform(ladle(), (0, -5, 0), scale=1.3))


def king(pose):
    """The dead king: a crowned skeleton in a royal cloak, with the morning in his ribs."""
    figure, parts = Figure(foes.SKELETON, pose), foes.skeleton(pose)
    for old, new in (foes.MOULD, foes.BLOOD), (foes.BALEFIRE, foes.AMBER), (foes.RUST, foes.EDGE):
        parts = recoloured(parts, old, new)
    ermine = mirror_x(ball((8.5, 24, -0.5), 6, 3.8, 5.4))
    return [
        *parts,
        *figure.head(*transform(crown(), (0, 4.6, 0), lean=0.1)),
        *figure.torso(
            (ermine, MARBLE, lambda x, y, z: 0.6 - 0.6 * (np.abs(x) % 4 < 0.9) * (y % 3 < 1.4)),
            (ball((0, 16, 1.5), 3.8), foes.AMBER, 0.6),
        ),
    ]


def barricade(is_broken):
    """Barrels and a crate behind crossed planks, or their splinters."""
    boards = (
        ((-13, 2, 8, 0.12), (12, 2, 6, -0.2))
        if is_broken
        else ((0, 19, 14, 0.4), (0, 19, 16, -0.35))
    )
    plank = [
        (
            box((0, 0, 0), (13 if is_broken else 29, 2.6, 1)),
            castle.OAK,
            lambda x, y, z: 0.74 - 0.1 * (y % 2 < 0.6),
        )
    ]
    parts = [part for x, y, z, lean in boards for part in transform(plank, (x, y, z), lean=lean)]
    if is_broken:
        parts += transform(castle.sacks(), (-20, 0, -2), scale=0.7)
        parts.append((hoop((20, 2, 0), 9, 1, axis=1), IRON, 0.66))
    else:
        parts += transform(castle.barrel(), (-20, 0, 0)) + transform(castle.barrel(), (20, 0, 0))
        parts += transform(castle.crate(), (0, 0, -2)) + transform(castle.sacks(), (0, 18, -2))
    return ray_march((64, 44), parts, tilt=0.1, ground=2)


def ward(frame):
    """A wall of green fire."""
    tongues = [
        np.roll(flame((64, 56), 55, tall, 13, frame + x // 4, crypt.SPIRIT), x, axis=1)
        for x, tall in ((-18, 40), (18, 42), (0, 54))
    ]
    return composite(*tongues)


def sun():
    """A small sun with eight rays."""
    ray = [(limb((0, 7, 0), (0, 10.5, 0), 1.5, 0.5), GOLD, 0.7)]
    rays = [part for n in range(8) for part in transform(ray, lean=n * np.pi / 4)]
    return prop(transform([(ball((0, 0, 0), 5.4), FIRE, 0.62), *rays], (0, 12, 0)), 0)


def pictures():
    """The sprites, by file name."""
    return {
        "porter": porter(),
        "cook": cook(False),
        "cook-content": cook(True),
        "queen": queen(),
        "sexton": sexton(),
        "cat": sprite_sheet(lambda frame: ray_march((30, 26), cat(2 * np.sin(phase(frame))))),
        "ladle": prop(transform(ladle(), (0, 1, 0), lean=0.3), 0),
        "crown": add_sparkles(prop(transform(crown(), scale=1.5)), 2, (3, 3)),
        "morning": sun(),
        "captain": foe_sheet(captain, foes.EMBER),
        "king": foe_sheet(king, foes.AMBER),
        "barricade": barricade(False),
        "splinters": barricade(True),
        "ward": sprite_sheet(ward),
    }
