"""The art of a level without a theme, and that of the examples."""

import numpy as np

from .brushes import (
    FRAMES,
    SIZE,
    X,
    Y,
    composite,
    courses,
    flame,
    mask,
    masonry,
    noise,
    over,
    paint,
    planks,
    ramp,
    shade_round,
    slope_light,
    sprite_sheet,
)
from .palettes import (
    BONE,
    BRASS,
    CLAY,
    CLOTH,
    FIRE,
    GHOST_FIRE,
    GOLD,
    IRON,
    MAGIC,
    MOSS,
    SAND,
    SLATE,
    STONE,
    WATER,
    WOOD,
)


def stone():
    """A wall of grey blocks, mossy at its foot."""
    rows = (14, 3, (24, 17, 23)), (11, 14, (21, 27, 16)), (14, -6, (28, 15, 21))
    rows += (12, 9, (19, 25, 20)), (13, -2, (22, 18, 24))
    tone, joints, _ = masonry(courses(*rows), seed=11)
    damp = noise(3, 14) + 0.7 * noise(4, 3) + (Y - 58) / 9 + 0.9 * joints
    return over(paint(tone, STONE), paint(tone * 0.9 + 0.1, MOSS), damp > 1.25)


def brick():
    rows = [(8, 8 * (row % 2) + row % 3 - 1, (16,) * 4) for row in range(8)]
    tone, joints, _ = masonry(courses(*rows), 23, 0.22, 1.6, bevel=1.6, rough=0.7, variety=0.11)
    return over(paint(tone - 0.02, CLAY), paint(0.27 + 0.04 * noise(5, 3), SAND), joints)


def flagstones():
    rects = [(2, 1, 26, 22), (28, 1, 18, 22), (46, -9, 20, 32), (-8, 23, 24, 20)]
    rects += [(16, 23, 22, 20), (38, 23, 18, 20), (2, 43, 20, 22), (22, 43, 24, 22)]
    rects += [(46, 43, 20, 12)]
    tone, _, _ = masonry(rects, 37, wobble=0.55, bevel=1.8, rough=0.6, variety=0.06)
    return paint(0.1 + 0.82 * tone, SAND)


def ceiling():
    """Planks under a pegged beam."""
    tone = planks(8, (11, 10, 11, 11, 10, 11)) - 0.08
    from_beam = np.abs(Y - 31.5)
    tone -= 0.2 * np.clip(1 - (from_beam - 6) / 6, 0, 1)
    beam = 0.52 + 0.045 * noise(9, 2.4, stretch=14) - 0.17 * (from_beam > 5)
    picture = paint(np.where(from_beam < 6, beam, tone), WOOD)
    pegs = (X % 32 // 2 == 7) & (from_beam < 1)
    return over(picture, paint(0.35 + 0.2 * (X % 2), IRON), pegs)


def water():
    """Ripples, along the borders of Voronoi cells."""
    points = np.random.default_rng(6).uniform(0, SIZE, (16, 2, 1, 1))
    offsets = np.stack([X + 1.6 * noise(1, 14), Y + 1.6 * noise(2, 14)]) - points
    distances = np.sort(np.hypot(*((offsets + 32) % SIZE - 32).swapaxes(0, 1)), axis=0)
    crests = np.exp(-(distances[1] - distances[0]) / 1.6) * (0.75 + 0.25 * noise(7, 18))
    return paint(0.4 + 0.3 * crests + 0.03 * noise(3, 12) + 0.008 * distances[0], WATER)


def door():
    """Planks with iron straps and a brass ring."""
    picture = paint(planks(14, (13, 13, 12, 13, 13)) + 0.06, WOOD)
    straps = (np.abs(Y - 13.5) < 3) | (np.abs(Y - 50.5) < 3)
    straps |= (np.abs(X - 31.5) > 29) | (np.abs(Y - 31.5) > 30)
    studs = (X % 8 // 2 == 2) & ((np.abs(Y - 13.5) < 1) | (np.abs(Y - 50.5) < 1))
    radius = np.hypot(X - 31.5, Y - 33.5)
    ring = (np.abs(radius - 5) < 1.1) | (np.hypot(X - 31.5, Y - 28) < 2.6)
    shadow = np.roll(straps | ring, 1, 0)
    picture = over(picture, (picture * (0.55, 0.55, 0.55, 1)).astype(np.uint8), shadow)
    iron = 0.46 + 0.2 * slope_light(straps + 1.3 * studs) + 0.2 * studs + 0.04 * noise(15, 3)
    picture = over(picture, paint(iron, IRON), straps)
    return over(picture, paint(0.68 + 0.2 * slope_light(1.0 * ring), BRASS), ring)


def lamp(frame):
    """One frame of a brazier."""
    size = 24, 52
    feet = [("polygon", [(11, 41), (12, 41), (21, 51), (18, 51), (12, 45), (5, 51), (2, 51)])]
    stem = ("rectangle", (10, 24, 13, 50))
    knots = ("ellipse", (8, 31, 15, 35)), ("rectangle", (9, 41, 14, 43))
    bowl = ("polygon", [(2, 20), (21, 20), (19, 24), (14, 27), (9, 27), (4, 24)])
    rim = [("rectangle", (1, 19, 22, 20))]
    rim += [("rectangle", (col, 16, col, 19)) for col in (1, 22)]
    return composite(
        shade_round(mask(size, *feet), IRON, 0.42, 0.15),
        shade_round(mask(size, stem), IRON, 0.5),
        shade_round(mask(size, *knots), BRASS, 0.42),
        flame(size, 19, 17, 9.5, frame, FIRE),
        shade_round(mask(size, bowl), BRASS, 0.36),
        shade_round(mask(size, *rim), BRASS, 0.62, 0.2),
    )


def treasure(frame):
    """One frame of an open chest of glinting coins."""
    size = 34, 29
    y, x = np.mgrid[: size[1], : size[0]]
    lid = mask(size, ("ellipse", (5, 2, 28, 12)), ("rectangle", (5, 7, 28, 16)))
    lining = mask(size, ("ellipse", (7, 4, 26, 12)), ("rectangle", (7, 8, 26, 16)))
    body = mask(size, ("rectangle", (4, 16, 29, 27)))
    bands = body & (np.isin(x, (4, 5, 28, 29, 10, 23)) | np.isin(y, (16, 17, 27)))
    hoard = mask(size, ("ellipse", (5, 10, 28, 22)))
    spill = mask(size, ("ellipse", (0, 25, 10, 31)), ("ellipse", (24, 26, 33, 31)))
    gleam = 0.3 * np.exp(-(((x + y - 7 * frame - 4) / 3.5) ** 2))
    coins = paint(0.6 + 0.17 * noise(4, 2, stretch=1.8, shape=y.shape) + gleam, GOLD)
    picture = composite(
        shade_round(lid, BRASS, 0.5, 0.15),
        shade_round(lining, CLOTH, 0.25, 0.15),
        coins * hoard[..., None],
        shade_round(mask(size, ("rectangle", (12, 12, 13, 13))), CLOTH, 0.9),
        shade_round(mask(size, ("rectangle", (21, 13, 22, 14))), WATER, 0.7),
        paint(0.55 - 0.2 * (y % 4 == 0) + 0.04 * noise(2, 2, 6, y.shape), WOOD) * body[..., None],
        shade_round(bands | mask(size, ("rectangle", (15, 17, 18, 22))), BRASS, 0.62, 0.15),
        shade_round(mask(size, ("rectangle", (16, 19, 17, 20))), IRON, 0.0),
        coins * spill[..., None],
    )
    for delay, (col, row) in enumerate([(10, 11), (24, 9), (17, 8), (4, 23)]):
        arm = (0, 1, 3, 1, -1, -1, -1, -1)[(frame - 2 * delay) % FRAMES]
        star = ((x == col) | (y == row)) & (np.abs(x - col) + np.abs(y - row) <= arm)
        picture[star] = 255, 252, 225, 255
    return picture


def exit_arch(frame):
    """One frame of a stone arch round a swirl of light."""
    size = 50, 61
    y, x = np.mgrid[: size[1], : size[0]]
    dx, dy = x - 24.5, np.minimum(y - 24.5, 0)
    radius = np.hypot(dx, dy)
    along = np.where(y < 25, np.arctan2(-dy, np.abs(dx)) * 21, 24.5 - y)
    joint = (along + 1) % 9.6 < 1.2
    tone = 0.42 - 0.25 * joint + 0.04 * noise(3, 3, shape=y.shape) - 0.14 * (radius > 23.8)
    arch = over(paint(tone, STONE), paint(tone + 0.2, MAGIC), radius < 19.3)
    turn, reach = np.arctan2(y - 33, dx * 1.4), np.hypot(y - 33, dx * 1.4)
    swirl = np.sin(3 * turn + reach / 2.6 + 2 * np.pi * frame / FRAMES)
    glow = 0.36 + 0.15 * swirl + 0.66 * np.exp(-((reach / 12) ** 2)) + 0.25 * (radius > 16.8)
    step = shade_round(mask(size, ("rectangle", (0, 58, 49, 60))), STONE, 0.36, 0.05)
    return composite(over(arch, paint(glow, MAGIC), radius < 18) * (radius < 25)[..., None], step)


def guard(frame, direction):
    """One frame of a suit of armour, made of balls so it can turn. Direction 0 is its front."""
    size = 36, 56
    swing = 4 * np.sin(2 * np.pi * frame / 4)

    def limb(start, end, radius, palette):
        return [(*point, radius, palette) for point in np.linspace(start, end, 14)]

    # x to its right, y up, z ahead
    balls = limb((0, 22, 0), (0, 34, 0), 6.2, CLOTH) + limb((0, 45, 0), (0, 44, 0), 5, IRON)
    balls += limb((0, 51, 1), (0, 48, -6), 1.9, CLOTH) + limb((0, 35, 1.5), (0, 33, 1.5), 5.6, IRON)
    balls += limb((-2.6, 45, 4), (2.6, 45, 4), 1.1, FIRE)
    for side in -1, 1:
        foot = np.array((3 * side, 2.4, swing * side))
        balls += limb((3 * side, 20, 0), foot, 2.5, IRON) + limb(
            foot, np.add(foot, (0, 0, 3)), 2.3, IRON
        )
        balls += limb((7.5 * side, 36, 0), (9 * side, 26, 3), 2.2, IRON)
        balls.append((7 * side, 37, 0, 3.6, BRASS))
    balls += limb((10.5, 2, 5), (10.5, 25, 5), 1.1, WOOD) + limb(
        (10.5, 25, 5), (10.5, 48, 5), 1.1, WOOD
    )
    balls += limb((10.5, 49, 5), (10.5, 54, 5), 1.3, BONE)

    # With each row the viewer has walked further clockwise round it.
    angle = 2 * np.pi * direction / 8
    y, x = np.mgrid[: size[1], : size[0]]
    picture, nearest = np.zeros((*y.shape, 4), np.uint8), np.full(y.shape, -99.0)
    for right, up, ahead, radius, palette in balls:
        across = ahead * np.sin(angle) - right * np.cos(angle)
        toward = ahead * np.cos(angle) + right * np.sin(angle)
        dx, dy = (x - 17.5 - across) / radius, (55.5 - y - up) / radius
        dz = np.sqrt(np.maximum(1 - dx**2 - dy**2, 0))
        shows = (dz > 0) & (toward + dz * radius > nearest)
        picture = over(picture, paint(0.36 + 0.38 * dz - 0.2 * dx + 0.15 * dy, palette), shows)
        nearest = np.where(shows, toward + dz * radius, nearest)
    return picture


def crypt_wall():
    """Slate blocks round a niche with a skull."""
    rows = (16, 0, (32, 32)), (32, 8, (48, 16)), (16, 16, (32, 32))
    tone, _, _ = masonry(courses(*rows), seed=51, wobble=0.3)
    niche = mask((SIZE, SIZE), ("ellipse", (18, 19, 45, 40)), ("rectangle", (18, 30, 45, 44)))
    skull = mask((SIZE, SIZE), ("ellipse", (25, 29, 38, 40)), ("rectangle", (28, 39, 35, 44)))
    holes = [("rectangle", box) for box in [(27, 34, 30, 36), (33, 34, 36, 36), (31, 38, 32, 39)]]
    holes += [("rectangle", (col, 42, col, 44)) for col in (30, 33)]
    wall = paint(np.where(niche, (Y - 16) / 130, tone - 0.2 * slope_light(1.0 * niche)), SLATE)
    return composite(wall, shade_round(skull & ~mask((SIZE, SIZE), *holes), BONE, 0.58))


def crypt_floor():
    tone, _, block = masonry(courses((32, 0, (32, 32)), (32, 0, (32, 32))), 61, 0.2, rough=0.4)
    return over(paint(tone - 0.1, SLATE), paint(tone + 0.05, STONE), np.isin(block, (0, 3)))


def candle(frame):
    """One frame of a candle with a blue flame."""
    size = 16, 40
    wax = mask(size, ("rectangle", (5, 13, 10, 26)), ("rectangle", (4, 14, 4, 18)))
    stand = (
        ("rectangle", (7, 28, 8, 38)),
        ("rectangle", (2, 26, 13, 27)),
        ("ellipse", (2, 36, 13, 43)),
    )
    return composite(
        shade_round(wax, BONE, 0.68),
        shade_round(mask(size, *stand), IRON),
        flame(size, 12, 12, 3.6, frame, GHOST_FIRE),
    )


def grass():
    blades = noise(41, 1.6, stretch=0.35)
    tone = 0.5 + 0.05 * noise(40, 16) + 0.07 * blades + 0.05 * slope_light(blades)
    return paint(tone, ramp("1C3018", "38602A", "5C8A38", "8CB052"))


def paving():
    rects = courses((32, 0, (32, 32)), (32, 16, (32, 32)))
    tone, _, _ = masonry(rects, 43, wobble=0.3, rounding=2, bevel=1.6, rough=0.5, variety=0.04)
    return paint(0.12 + 0.8 * tone, STONE)


def folders():
    """The pictures by file name, for each folder that they go in."""
    guards = np.vstack([np.hstack([guard(f, turn) for f in range(4)]) for turn in range(8)])
    return {
        "dungeon3d/themes/art": {
            "stone": stone(),
            "brick": brick(),
            "flagstones": flagstones(),
            "ceiling": ceiling(),
            "water": water(),
            "door": door(),
            "lamp": sprite_sheet(lamp),
            "treasure": sprite_sheet(treasure),
            "exit": sprite_sheet(exit_arch),
        },
        "examples/keep": {"grass": grass(), "paving": paving()},
        "examples/crypt": {
            "niches": crypt_wall(),
            "slabs": crypt_floor(),
            "candle": sprite_sheet(candle),
            "guard": guards,
        },
    }
