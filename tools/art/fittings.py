"""What every theme has in its own materials: locks, chests, keys, portals and common props."""

import numpy as np

from .brushes import (
    FRAMES,
    X,
    Y,
    attach,
    autocrop,
    composite,
    cut_out,
    dilate,
    emboss,
    erode,
    flame,
    glyph,
    lines,
    mask,
    mirror,
    noise,
    over,
    paint,
    place,
    sprite_sheet,
)
from .palettes import BRASS, GOLD, INK, IRON, IVORY, STEEL
from .sculpt import ball, box, carve, hoop, lathe, limb, mirror_x, ray_march, transform, union
from .surfaces import TILE, leaf, set_brightness, timber

KEYHOLE = ".####. ###### ###### ###### .####. ..##.. ..##.. .####. .####. ######"


def add_lock(door):
    """Draw chains across a door, held by a big gold plate."""
    chains = []
    for slope in -0.55, 0.55:
        along = ((X - 31.5) + slope * (Y - 33)) / np.hypot(1, slope)
        aside = ((Y - 33) - slope * (X - 31.5)) / np.hypot(1, slope)
        link = np.abs(np.hypot(((along % 10) - 5) / 1.45, aside) - 2.1) < 0.95
        chains.append(
            emboss(link | (np.abs((along + 5) % 10 - 5) < 3) & (np.abs(aside) < 1), STEEL, 0.5)
        )
    plate = mirror(
        mask(TILE, ("polygon", [(31, 19), (23, 19), (20, 22), (20, 39), (25, 45), (31, 48)]))
    )
    rivets = mirror(glyph(TILE, 24, 23, "## ##") | glyph(TILE, 24, 37, "## ##"))
    face = 0.6 + 0.16 * (np.abs(X + Y - 56) < 3) - (Y - 30) / 110
    return attach(
        door,
        *chains,
        emboss(dilate(plate), BRASS, 0.12),
        emboss(plate, GOLD, 0.5),
        cut_out(paint(face, GOLD), erode(plate, 2)),
        emboss(rivets, GOLD, 0.85),
        emboss(glyph(TILE, 29, 27, KEYHOLE), INK),
    )


def ring_pull(x, y, metal):
    """A door's ring handle, hanging from pixel x, y."""
    ring = np.abs(np.hypot(X - x, Y - y - 4) - 3.8) < 0.95
    return emboss(ring | (np.hypot(X - x, Y - y) < 2.4), metal, 0.66)


def chest(wood, metal, gem):
    """A chest's texture: the front, the side and the top of the lid, side by side."""
    y, x = np.mgrid[:32, :32]
    size, edge = (32, 32), np.abs(x - 15.5)
    staves = timber(5)[:32, :32] - 0.2 * (y % 6 == 0) + 0.07 * (y % 6 == 1)
    rims = np.isin(y, (10, 11, 13, 14, 30, 31)) | (edge > 14)
    straps = np.abs(edge - 9) < 1.2

    def panel(bands, *parts):
        studs = bands & (np.abs(edge - 9.5) < 0.1) & (y % 6 == 3)
        return attach(paint(staves, wood), emboss(bands, metal, 0.58 + 0.3 * studs), *parts)

    gap = emboss(y == 12, INK)
    hasp = mask(size, ("polygon", [(12, 8), (19, 8), (19, 18), (16, 21), (15, 21), (12, 18)]))
    hole = emboss(glyph(size, 15, 14, "## ## ## ##"), INK)
    handle = (np.abs(np.hypot(x - 15.5, y - 19) - 4.6) < 0.9) & (y > 17)
    jewel = edge + np.abs(y - 15.5)
    return set_brightness(
        np.hstack(
            [
                panel(rims | straps, gap, emboss(hasp, GOLD, 0.62), hole),
                panel(rims, gap, emboss(handle, metal, 0.7)),
                panel(
                    straps | (edge > 14) | (np.abs(y - 15.5) > 14),
                    emboss(jewel < 5.5, metal, 0.6),
                    emboss(jewel < 3.5, gem, 0.6),
                ),
            ]
        ),
        112,
    )


def add_sparkles(picture, frame, *places):
    """Draw one frame of a twinkling star at each (col, row)."""
    y, x = np.indices(picture.shape[:2])
    picture = picture.copy()
    for delay, (col, row) in enumerate(places):
        arm = (0, 1, 2, 1, -1, -1, -1, -1)[(frame - 3 * delay) % FRAMES]
        picture[((x == col) | (y == row)) & (np.abs(x - col) + np.abs(y - row) <= arm)] = (
            255,
            253,
            232,
            255,
        )
    return picture


def key(bow):
    """The sprite sheet of a turning gold key; `bow` is the parts of its head, round (0, 15, 0)."""
    bit = union(box((2.5, 1.5, 0), (2.5, 1, 1)), box((2.5, 5, 0), (2.5, 1, 1)))
    parts = [
        (union(limb((0, 1, 0), (0, 10, 0), 1.2), bit, ball((0, 9, 0), 2.4, 1.1, 2.4)), GOLD, 0.7),
        *bow,
    ]
    turns = 0, 0.5, 1.0, 2.2, np.pi, 3.7, 4.2, 5.5
    return sprite_sheet(
        lambda frame: add_sparkles(ray_march((16, 20), parts, turns[frame]), frame, (4, 3))
    )


def rubble(stone, rounding=1.2):
    """The parts of a heap of stones."""
    stones = (-8, 3, 2, 5, 3.4, 0.2), (5, 4, -1, 6.5, 4.4, -0.1), (-1, 9, -2, 5, 3, 0.45)
    stones += (13, 1.6, 4, 2.6, 1.8, 0.3), (0, 1.6, 7, 2.8, 2, -0.4), (-15, 1.2, 4, 1.8, 1.5, 0)
    parts = []
    for n, (x, y, z, wide, tall, lean) in enumerate(stones):
        block = box((0, 0, 0), (wide, tall, wide * 0.7), min(rounding, tall))
        parts += transform([(block, stone, 0.52 + n % 3 / 16)], (x, y, z), 0.5 + n, lean)
    return parts


def skull(eyes=INK):
    """The parts of a skull, about 12 pixels wide, round the origin."""
    head = union(ball((0, 1, 0), 6.2, 5.6, 5.8), box((0, -4, 2), (3.6, 2.8, 3), 1.4))

    def marks(x, y, z):
        sockets = np.hypot(np.abs(x) - 2.7, y) < 2.1
        nose = (np.abs(x) < 0.9) & (np.abs(y + 2.6) < 0.7)
        teeth = (y < -4.2) & (np.abs(np.abs(x) - 1.5) < 0.45)
        return 0.74 - (z > 1.5) * (0.9 * (sockets | nose) + 0.4 * teeth)

    hollow = carve(head, mirror_x(ball((2.7, 0, 5.6), 1.9)))
    return [(hollow, IVORY, marks), (mirror_x(ball((2.6, 0, 3.6), 1)), eyes, 0.75)]


def bone(start, end, radius=1.1):
    """One part: a long bone with knobs at both ends."""
    knobs = [
        ball(np.add(at, (0, y * radius, 0)), radius * 1.35)
        for at in (start, end)
        for y in (-0.8, 0.8)
    ]
    return union(limb(start, end, radius), *knobs), IVORY, 0.7


def chain(x, top, links):
    """The parts of a chain that hangs from x, `top`."""
    parts = []
    for n in range(links):
        at = x, top - 4 * n, 0
        parts.append((hoop(at, 2.1, 0.75) if n % 2 == 0 else ball(at, 1, 3, 1.6), IRON, 0.72))
    return parts


def ceiling_boss(top):
    """The part from which a chain hangs: a cone that widens to the height `top`."""
    return lathe((top - 12, 1.4), (top - 8, 3), (top - 6, 7), (top, 8)), IRON, 0.6


def chandelier(metal, fire):
    """The sprite sheet of a wheel of candles on three chains."""
    size, angles = (56, 72), np.arange(7) * 2 * np.pi / 7 + 0.22
    wicks = [(23 * np.sin(a), 23 * np.cos(a)) for a in angles]
    stays = [limb((21 * np.sin(a), 9, 21 * np.cos(a)), (0, 38, 0), 0.7) for a in (1.3, -1.3, 3.1)]
    wheel = union(hoop((0, 8, 0), 23, 1.7, axis=1), ball((0, 38, 0), 2.4), *stays)
    candles = union(*(lathe((9, 1.7), (17, 1.7), x=x, z=z) for x, z in wicks))
    parts = [(wheel, metal, 0.6), (candles, IVORY, 0.82), *chain(0, 65, 7), ceiling_boss(75)]
    body = ray_march(size, parts, tilt=-0.2)

    def draw(frame):
        flames = [
            place(
                size,
                flame((8, 10), 9, 8, 2.4, frame + 3 * n, fire),
                round(24 + x),
                round(46 - z / 5),
            )
            for n, (x, z) in enumerate(wicks)
        ]
        return composite(body, *flames)

    return sprite_sheet(draw)


def creeper(size, seed, stems, palette, leaf_size=3.2, spacing=3):
    """A picture of leaves along wandering stems, each given as (start, end)."""
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[: size[1], : size[0]]
    picture, spots = np.zeros((*y.shape, 4), np.uint8), []
    for start, end in stems:
        count = int(np.hypot(*np.subtract(end, start)) / spacing)
        path = np.linspace(start, end, count)
        path[:, 0] += 2 * np.sin(np.arange(count) * 0.7 + rng.uniform(0, 6))
        picture = over(picture, paint(0 * x + 0.2, palette), lines(size, path))
        spots += [(*point, (-1) ** n, 1.1 - 0.35 * n / count) for n, point in enumerate(path)]
    for col, row, side, scale in rng.permutation(spots):
        shape, fold = leaf(
            x - col - 2.4 * side, y - row, side * rng.uniform(0.3, 1.2), leaf_size * scale
        )
        picture = attach(picture, cut_out(paint(rng.uniform(0.38, 0.72) + fold, palette), shape))
    return picture


def add_roses(picture, palette, *places):
    """Draw a rose at each (x, y)."""
    y, x = np.mgrid[:7, :7] - 3
    reach = np.hypot(x, y)
    curl = np.sin(np.arctan2(y, x) + 2.6 * reach) > 0.55
    rose = cut_out(paint(0.7 - 0.05 * (x + y) - 0.3 * curl, palette), reach < 3.2)
    return attach(picture, *(place(picture.shape[1::-1], rose, x - 3, y - 3) for x, y in places))


def cobweb(palette):
    """A picture of half a web, which hangs from the ceiling."""
    size, hub = (44, 30), np.array((21.5, 0))
    angles = np.linspace(0, np.pi, 7)
    spokes = np.stack([np.cos(angles), 1.25 * np.sin(angles)], axis=1)
    threads = [(hub, hub + 22 * spoke) for spoke in spokes]
    sags = (spokes[1:] + spokes[:-1]) * 0.45
    for reach in 9, 17:
        threads += [
            hub + reach * np.array(trio) for trio in zip(spokes, sags, spokes[1:], strict=False)
        ]
    return autocrop(
        cut_out(paint(0.52 + 0.08 * noise(2, 5, shape=size[::-1]), palette), lines(size, *threads))
    )


def banner(cloth, border, emblem, ragged=0.0):
    """A picture of a hanging banner; `emblem` is in the rows of `glyph`."""
    size = 28, 56
    y, x = np.mgrid[:56, :28]
    edge = np.abs(x - 13.5)
    hem = 46 + 0.8 * edge - ragged * np.abs(noise(4, 3, shape=(1, 28)))
    flag = (edge < 11) & (y > 0) & (y < hem)
    folds = 0.07 * np.sin(x * 0.8 + y / 22) * (0.4 + y / 50)
    device = glyph(size, 14 - len(emblem.split()[0]) // 2, 17, emblem)
    braid = (erode(flag) & ~erode(flag, 2) & (y > 6)) | (flag & np.isin(y, (7, 9)))
    rod = (np.abs(y - 2.5) < 1) | (edge > 12) & (y < 5) & (y > 0)
    field = over(paint(0.5 + folds - 0.15 * ~erode(flag), cloth), paint(0.6 + folds, border), braid)
    return autocrop(
        attach(
            composite(emboss(rod, BRASS), cut_out(field, flag)),
            emboss(device, border, 0.64 + folds),
        )
    )
