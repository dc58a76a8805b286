"""The ready tiles of each theme: lever, portcullis, potion, sword, checkpoint and fence."""

import numpy as np

from .brushes import (
    FRAMES,
    X,
    Y,
    attach,
    composite,
    cut_out,
    emboss,
    flame,
    noise,
    paint,
    place,
    ramp,
    sprite_sheet,
)
from .castle import OAK, PAVING, SANDSTONE
from .cave import AMETHYST, CRYSTAL, DRIFTWOOD, GLOW, ROCK, VIOLET, crystal
from .crypt import ASH, SHROUD, SPIRIT, VERDIGRIS
from .fittings import add_roses, add_sparkles, bone, creeper, skull
from .garden import MARBLE, PAINTED, ROSE, SOIL, TERRACOTTA
from .palettes import BRASS, GOLD, INK, IRON, IVORY, LEAF, ROPE, SCARLET, STEEL
from .sculpt import ball, box, carve, hoop, lathe, limb, mirror_x, ray_march, transform, union
from .surfaces import INSET, TILE, timber

GLASS = ramp("28384C", "6C94AC", "B8DCE4", "F8FFFF", steps=7)
ELIXIR = ramp("50081C", "B81430", "F8404C", "FFA090", "FFF0E0", steps=9)  # red in every theme
FENCE = 64, 32
SHRINE = 36, 52  # the size of a checkpoint
_X, _Y = X[:32], Y[:32]  # of each pixel of a fence


def phase(frame):
    """The angle of a frame in a looping animation."""
    return 2 * np.pi * frame / FRAMES


def lever(base, handle, lights=(SCARLET, LEAF)):
    """A lever before and after its gem turns green. `handle` is at the origin."""
    pictures = {}
    for name, lean, light in zip(("lever", "lever-used"), (-0.62, 0.62), lights, strict=True):
        parts = [*base, *transform(handle, (0, 14, 0), lean=lean)]
        parts.append((ball((0, 7.5, 7), 2.7, 2.7, 2), light, 0.72))
        pictures[name] = ray_march((44, 42), parts, tilt=0.15, ground=2)
    return pictures


def cog(metal, radius=7.0):
    """The parts of a toothed wheel round a lever's pivot."""
    teeth = [
        ball((radius * np.sin(a), 14 + radius * np.cos(a), 2), 1.6) for a in np.arange(-3, 4) * 0.56
    ]
    wheel = union(ball((0, 14, 2), radius, radius, 1.6), *teeth)
    return [(wheel, metal, 0.55), (ball((0, 16.5, 3.6), 1.8), metal, 0.85)]


def potion(profile, fill, extras, sides=None):
    """The sprite sheet of a bubbling bottle, whose `profile` is filled up to the height `fill`."""
    bottle = lathe(*profile, sides=sides)

    def draw(frame):
        def bubbles(x, y, z):
            rise = (frame / FRAMES + np.array([[0], [0.5]])) % 1 * fill
            near = np.hypot(x - np.array([[2], [-0.5]]), y - rise).min(axis=0)
            glint = np.hypot(x + 3, (y - 0.65 * fill) / 1.8) < 1
            return 0.46 + 0.3 * (near < 0.9) + 0.16 * (y > fill - 1) + 0.5 * glint

        liquid = carve(bottle, box((0, fill + 20, 0), (20, 20, 20)))
        glass = carve(bottle, box((0, fill - 20, 0), (20, 20, 20)))
        parts = [(liquid, ELIXIR, bubbles), (glass, GLASS, 0.62), *extras]
        return add_sparkles(ray_march((20, 24), parts), frame, (4, 7))

    return sprite_sheet(draw)


def sword(metal, hilt, profile=((9, 2.6), (28, 2.4), (35, 0.2))):
    """The sprite sheet of a sword that floats point up, while a gleam runs along its blade."""
    heights, widths = np.transpose(profile)

    def blade(p):
        across = np.abs(p[0]) + 2 * np.abs(p[2]) - np.interp(p[1], heights, widths)
        return np.maximum(across / 2.2, np.maximum(heights[0] - p[1], p[1] - heights[-1]))

    def draw(frame):
        def gleam(x, y, z):
            return 0.62 + 0.35 * (np.abs(y + x - 6 * frame - 6) < 2.2)

        lift = 1 + round(np.sin(phase(frame)))
        parts = transform([(blade, metal, gleam), *hilt], (-7, lift + 2, 0), lean=0.42)
        return add_sparkles(ray_march((30, 38), parts), frame, (22, 5), (8, 19))

    return sprite_sheet(draw)


def checkpoint(draw):
    """The sprite sheets of a checkpoint, from `draw(frame, is_lit)`."""
    unlit = draw(0, False)
    return {
        "checkpoint": sprite_sheet(lambda frame: add_sparkles(unlit, frame, (13, 26))),
        "checkpoint-used": sprite_sheet(lambda frame: draw(frame, True)),
    }


def rods(across, period, radius, palette, tone=0.6):
    """Round bars, one to each `period` of the coordinate `across`."""
    aside = across % period - (period - 1) / 2
    return cut_out(paint(tone - 0.17 * aside / radius, palette), np.abs(aside) < radius)


def spearheads(x, y, period, tip, palette, length=7):
    """A row of spearheads whose points are on the row `tip`; a negative `length` points down."""
    aside, along = x % period - (period - 1) / 2, (y - tip) / length
    half = np.interp(along, (0, 0.7, 1), (0.6, 3, 0.6), left=0, right=0)
    return cut_out(paint(0.72 - 0.2 * np.sign(aside), palette), np.abs(aside) < half)


def lashings(x, y, period, rows):
    """Crosses of rope where upright poles meet the rails on these rows."""
    aside = np.abs(x % period - (period - 1) / 2)
    above = np.min([np.abs(y - row) for row in rows], axis=0)
    return emboss((np.abs(aside - above) < 1.1) & (above < 3.2), ROPE, 0.7)


def flag(frame, is_lit):
    """A flagpole. Its flag hangs grey at the foot until it is raised."""
    pole = [
        (lathe((0, 7), (2.5, 7), (3, 5), (6, 4.4), x=-9, sides=6), SANDSTONE, 0.6),
        (limb((-9, 5, 0), (-9, 47, 0), 1.2), OAK, 0.58),
        (union(ball((-9, 48.5, 0), 2.3), hoop((-9, 7, 0), 1.8, 1, axis=1)), GOLD, 0.7),
    ]
    y, x = np.indices(SHRINE[::-1])
    out = x - 10
    if is_lit:
        wave = phase(frame) - out / 3.2
        down = np.abs(y - 15 - np.sin(wave) * out / 11)
        shape = (out >= 0) & (down < 8 - out / 12) & (out < 18 + 1.3 * down)
        tone = 0.56 + 0.14 * np.cos(wave)
        device = (np.abs(out - 8) + down < 4.6) | (down > 6.7 - out / 12)
        cloth = [cut_out(paint(tone, SCARLET), shape), cut_out(paint(tone, GOLD), shape & device)]
    else:
        shape = (out >= 0) & (y > 20 + 1.1 * out) & (y < 37 + 0.7 * out) & (out < 10)
        tone = 0.5 + 0.14 * np.sin(out * 1.5 - y / 5)
        cloth = [cut_out(paint(tone, PAVING), shape), emboss(shape & (y > 35 + 0.7 * out), BRASS)]
    return composite(*cloth, ray_march(SHRINE, pole, tilt=0.15, ground=1))


def castle():
    """Iron, oak and brass."""
    plinth = [
        (union(box((0, 1.5, 0), (12, 1.5, 8)), box((0, 12, 0), (11, 1.4, 7.4))), SANDSTONE, 0.62),
        (box((0, 7, 0), (9.5, 5, 6)), SANDSTONE, 0.5),
        (hoop((0, 7.5, 6.4), 3.4, 0.9), BRASS, 0.7),
    ]
    handle = [
        (limb((0, 0, 0), (0, 24, 0), 1.4), STEEL, 0.55),
        (ball((0, 25, 0), 3.6), SCARLET, 0.6),
    ]
    cork = [(lathe((18, 2), (22, 2.6)), OAK, 0.68), (hoop((0, 17.5, 0), 2.6, 1, 1), GOLD, 0.65)]
    flask = (0, 3), (2, 6), (5, 7.4), (8, 7.4), (11, 5.8), (13.5, 2.6), (18, 2.4)
    hilt = [
        (union(box((0, 8.5, 0), (6, 1.1, 1.4)), mirror_x(ball((6, 9, 0), 1.7))), GOLD, 0.66),
        (limb((0, 2, 0), (0, 7, 0), 1.3), SCARLET, 0.45),
        (ball((0, 1, 0), 2.1), GOLD, 0.7),
    ]
    rivets = (X % 16 // 2 == 3) & np.isin(Y % 16, (5, 6)) & (Y < 56)
    rails = emboss((np.abs(Y % 16 - 5.5) < 2) & (Y < 56), IRON, 0.6 + 0.03 * noise(5, 3))
    railings = emboss(np.isin(_Y, (10, 11, 26, 27)), IRON, 0.62)
    return {
        **lever(plinth + cog(BRASS), handle),
        "potion": potion(flask, 10, cork),
        "sword": sword(STEEL, hilt),
        **checkpoint(flag),
        "portcullis": attach(
            cut_out(rods(X + 1, 16, 2, IRON, 0.72), Y < 58),
            spearheads(X + 1, Y, 16, 63, STEEL, -9),
            rails,
            emboss(rivets, BRASS, 0.8),
        ),
        "fence": attach(
            cut_out(rods(_X, 8, 1, IRON, 0.66), _Y > 5),
            railings,
            spearheads(_X, _Y, 8, 0, BRASS),
        ),
    }


def cairn(frame, is_lit):
    """A heap of stones, over which a dull crystal lights up and floats."""
    stones = [
        (ball((x, y, 0), wide, tall, wide), ROCK, 0.5 + y / 120)
        for x, y, wide, tall in ((0, 4, 11, 4.6), (1, 11, 8, 3.8), (-1, 17, 6, 3))
    ]
    gem = lathe((0, 0.4), (8, 5.4), (20, 0.2), sides=4)
    if not is_lit:
        return ray_march(SHRINE, stones + transform([(gem, VIOLET, 0.5)], (0, 16, 0), lean=0.2))
    at = 0, 26 + 1.4 * np.sin(phase(frame)), 0
    parts = stones + transform([(gem, GLOW, 0.72)], at, turn=phase(frame) / 4)
    return add_sparkles(ray_march(SHRINE, parts), frame, (8, 12), (28, 20), (25, 6))


def cave():
    """Driftwood, rope and crystal."""
    boulder = [(lathe((0, 9), (7, 8.4), (13, 5), sides=5), ROCK, 0.56)]
    boulder += crystal((-9, 0, 4), 10, -0.5, CRYSTAL) + crystal((9, 0, 4), 7, 0.6, CRYSTAL)
    boulder.append((mirror_x(limb((3, 11, 3), (3, 18, 3), 1.8)), DRIFTWOOD, 0.45))
    handle = [
        (limb((0, 0, 0), (0, 20, 0), 1.8, 1.4), DRIFTWOOD, 0.66),
        (union(*(hoop((0, y, 0), 1.7, 0.9, axis=1) for y in (17, 19))), ROPE, 0.7),
        *crystal((0, 19, 0), 11, 0, AMETHYST, 3.2),
    ]
    stopper = [*crystal((0, 16, 0), 7, 0, CRYSTAL, 2.4), (hoop((0, 15, 0), 2.8, 1, 1), ROPE, 0.6)]
    gourd = (0, 4), (2, 6.6), (5, 7), (8, 4.6), (9.5, 4), (12, 4.8), (14.5, 3), (16.5, 2.4)
    hilt = [
        (mirror_x(limb((0, 8, 0), (5.5, 10.5, 0), 1.8, 0.9)), IVORY, 0.7),
        (limb((0, 2, 0), (0, 7, 0), 1.5), ROPE, lambda x, y, z: 0.6 - 0.3 * (y % 2 < 1)),
        (ball((0, 1, 0), 2.1), AMETHYST, 0.6),
    ]
    crooked = np.round(X + 0.6 * noise(31, 16))
    grain = timber(33) + 0.1
    stakes = 2 * np.abs(_X % 16 - 7.5) + _X // 16 % 2 * 3 - 1 < _Y
    sag = np.abs(_Y - 11 - 2.5 * np.abs(np.sin((_X - 7.5) * np.pi / 16))) < 1
    return {
        **lever(boulder, handle),
        "potion": potion(gourd, 11, stopper),
        "sword": sword(CRYSTAL, hilt, ((9, 2), (17, 3.6), (19, 2.6), (26, 3.4), (35, 0.2))),
        **checkpoint(cairn),
        "portcullis": attach(
            cut_out(rods(crooked, 16, 2.6, DRIFTWOOD, grain.T), Y < 57),
            spearheads(X, Y, 16, 63, CRYSTAL, -10),
            emboss(np.abs(Y % 20 - 6) < 2.5, DRIFTWOOD, grain) * (Y < 56)[..., None],
            lashings(X, Y, 16, (6, 26, 46)),
        ),
        "fence": attach(
            emboss(sag, ROPE, 0.55 + 0.2 * (_X % 3 == 0)),
            cut_out(rods(_X, 16, 2.6, DRIFTWOOD, grain.T[:32]), stakes),
            emboss(np.abs(_Y - 22) < 2, DRIFTWOOD, grain[:32]),
            lashings(_X, _Y, 16, (22,)),
        ),
    }


def soul_lamp(frame, is_lit):
    """A skull under a bowl, in which a green fire is kindled."""
    parts = [
        (lathe((0, 8), (3, 8), (4, 5), (12, 3.6), (14, 6), sides=6), ASH, 0.55),
        *transform(skull(SPIRIT if is_lit else INK), (0, 20, 0)),
        (union(lathe((25, 3), (29, 8)), hoop((0, 29, 0), 8, 1.2, axis=1)), VERDIGRIS, 0.6),
    ]
    stand = ray_march(SHRINE, parts)
    return composite(flame(SHRINE, 22, 22, 8, frame, SPIRIT), stand) if is_lit else stand


def crypt():
    """Bone and green bronze."""
    tomb = [
        (union(box((0, 1.5, 0), (12, 1.5, 8)), box((0, 12, 0), (11, 1.4, 7.4))), ASH, 0.6),
        (box((0, 7, 0), (9.5, 5, 6)), ASH, lambda x, y, z: 0.5 - 0.14 * (np.abs(x) % 3 < 1)),
        (hoop((0, 7.5, 6.4), 3.4, 0.9), VERDIGRIS, 0.7),
    ]
    handle = [bone((0, 0, 0), (0, 20, 0), 1.4), *transform(skull(), (0, 25, 0), scale=0.72)]
    phial = (0, 4.4), (1.5, 2), (3, 2.6), (10, 7), (13, 5), (15, 2.2), (17, 2.2)
    hilt = [
        (
            mirror_x(union(limb((0, 9, 0), (5, 9, 0), 1.2), limb((5, 9, 0), (7, 13, 0), 1.2, 0.4))),
            VERDIGRIS,
            0.7,
        ),
        (limb((0, 2, 0), (0, 7, 0), 1.3), SHROUD, 0.6),
        (ball((0, 1, 0), 2), IVORY, 0.7),
        *transform(skull(SPIRIT), (0, 9.5, 1), scale=0.5),
    ]
    bay = np.abs(X % 16 - 15.5 * (X % 16 > 7))
    arches = (np.abs(np.hypot(16 - np.abs(X % 16 - 7.5), Y - 20) - 16) < 1.2) & (Y < 21)
    rings = np.abs(np.hypot(bay, Y - 48.5) - 5) < 1
    death = ray_march((20, 20), transform(skull(SPIRIT), (0, 10, 0), scale=1.25))
    hoops = np.abs(np.hypot(bay[:32], _Y - 16.5) - 4.5) < 0.9
    return {
        **lever(tomb + cog(VERDIGRIS), handle, (SCARLET, SPIRIT)),
        "potion": potion(phial, 11, transform(skull(), (0, 20, 0), scale=0.55), sides=6),
        "sword": sword(
            STEEL, hilt, ((9, 2), (14, 3), (18, 2), (22, 3), (26, 2), (30, 2.6), (35, 0.2))
        ),
        **checkpoint(soul_lamp),
        "portcullis": attach(
            emboss(arches | rings, VERDIGRIS, 0.5),
            cut_out(rods(X, 16, 1.6, VERDIGRIS), Y < 58),
            spearheads(X, Y, 16, 63, IVORY, -8),
            emboss((Y < 3) | np.isin(Y, (26, 27, 41, 42, 54, 55)), VERDIGRIS, 0.5),
            place(TILE, death, 22, 15),
        ),
        "fence": attach(
            emboss(hoops, VERDIGRIS, 0.5),
            cut_out(rods(_X, 16, 1.6, VERDIGRIS), _Y > 5),
            emboss(np.isin(_Y, (10, 11, 22, 23, 29, 30)), VERDIGRIS, 0.5),
            spearheads(_X, _Y, 16, 0, IVORY, 8),
        ),
    }


def sunflower(frame, is_lit):
    """A drooping bud in a pot, which opens into a sunflower."""
    parts = [
        (union(lathe((0, 5), (10, 7.4)), hoop((0, 10, 0), 7.2, 1.5, axis=1)), TERRACOTTA, 0.58),
        (limb((0, 10, 0), (0, 28, 0), 1.2), LEAF, 0.5),
    ]
    for side, y in (-1, 17), (1, 21):
        blade = [(ball((5 * side, 0, 0), 5, 2.2, 1.4), LEAF, 0.62)]
        parts += transform(blade, (0, y, 0), lean=side * (-0.5 if is_lit else 0.6))
    if not is_lit:
        neck = union(limb((0, 28, 0), (3, 33, 0), 1.2), limb((3, 33, 0), (7, 32, 0), 1.2))
        bud = [
            (union(neck, ball((8, 29, 0), 3.6)), LEAF, 0.55),
            (ball((8.6, 26, 0), 2.4, 3, 2.4), GOLD, 0.6),
        ]
        return ray_march(SHRINE, parts + bud)
    head = [(ball((0, 0, 1), 5, 5, 3), SOIL, lambda x, y, z: 0.42 + 0.2 * ((x // 1 + y // 1) % 2))]
    for n in range(12):
        head += transform([(ball((0, 8, n % 2), 2.2, 4, 1), GOLD, 0.66)], lean=n * np.pi / 6)
    sway = np.sin(phase(frame))
    parts += transform(head, (sway, 38, 1), lean=0.1 * sway)
    return add_sparkles(ray_march(SHRINE, parts), frame, (4, 6), (31, 24))


def garden():
    """Marble, painted wood and roses."""
    pedestal = [
        (lathe((0, 11), (2.5, 11), (4, 7.4), (10, 7), (12, 10), (13.5, 10)), MARBLE, 0.6),
        (hoop((0, 7.5, 7), 3.4, 0.9), BRASS, 0.7),
    ]
    petals = [ball((3 * np.sin(a), 25 + 3 * np.cos(a), 0), 2.2) for a in np.arange(5) * 0.4 * np.pi]
    handle = [
        (limb((0, 0, 0), (0, 22, 0), 1.4), PAINTED, 0.55),
        (union(*petals), ROSE, 0.6),
        (ball((0, 25, 1.6), 1.9), GOLD, 0.75),
    ]
    jar = (0, 5.4), (1.5, 6.6), (11, 6.6), (13, 5), (16, 5)
    gingham = lathe((14, 7), (16, 5.4), (18.5, 5.6), (19.5, 3))
    lid = [
        (gingham, MARBLE, lambda x, y, z: 0.8 - 0.3 * ((x // 2 + y // 2) % 2)),
        (hoop((0, 16, 0), 5.2, 0.8, axis=1), LEAF, 0.55),
    ]
    hilt = [
        (mirror_x(ball((4, 9, 0), 3.8, 1.7, 1.2)), LEAF, 0.65),
        (union(limb((0, 2, 0), (0, 7, 0), 1.2), ball((0, 1, 0), 1.9)), BRASS, 0.7),
        (ball((0, 9, 1), 2.4), ROSE, 0.6),
    ]
    lattice = np.minimum((X + Y) % 16, (X - Y - 1) % 16) < 2
    frame = emboss((INSET < 3) | (np.abs(Y - 40.5) < 2), PAINTED, timber(35) + 0.05)
    vines = creeper(TILE, 17, [((5, 60), (6, 14)), ((6, 12), (30, 4)), ((58, 60), (57, 36))], LEAF)
    gate = attach(emboss(lattice, MARBLE, 0.7), frame, vines)
    pickets = 1.4 * np.abs(_X % 8 - 3.5) + 3 * np.abs(np.sin((_X // 8 + 0.5) * np.pi / 8)) - 1 < _Y
    ivy = creeper(FENCE, 19, [((10, 31), (20, 14)), ((46, 31), (42, 22))], LEAF, 2.6)
    return {
        **lever(pedestal + cog(BRASS, 6), handle),
        "potion": potion(jar, 11, lid),
        "sword": sword(STEEL, hilt, ((9, 1.8), (24, 3.2), (35, 0.2))),
        **checkpoint(sunflower),
        "portcullis": add_roses(gate, ROSE, (6, 44), (7, 20), (22, 6), (57, 46)),
        "fence": attach(
            emboss(np.isin(_Y, (11, 12, 13, 24, 25, 26)), MARBLE, 0.5),
            cut_out(rods(_X, 8, 2, MARBLE, timber(37).T[:32] + 0.25), pickets),
            ivy,
        ),
    }


THEMES = {"castle": castle, "crypt": crypt, "cave": cave, "garden": garden}
