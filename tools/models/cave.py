"""The cave's rock, crystals and mushrooms."""

import numpy as np
from art.castle import DAYLIGHT
from art.cave import AMETHYST, CAVE_MOSS, CRYSTAL, GLOW, ROCK, ROOF
from art.palettes import IVORY

from .common import chips, mossy
from .model import Model, at, scramble


def spike(m, x, y, widths, tall, seed=0):
    """The mask of a tapering spike. Each step keeps two sides flush, which halves its faces."""
    mask, low = m.mask(), 0
    for number, width in enumerate(widths, 1):
        high = round(tall * (number / len(widths)) ** 1.15)
        mask[x : x + width, y : y + width, low:high] = True
        inset = width - widths[min(number, len(widths) - 1)]
        x, y, low = x + inset * ((number + seed) % 2), y + inset * ((number + seed // 2) % 2), high
    return mask


def dripstone(shape, spikes, palette, hangs=False):
    """Spikes of streaked rock that pale towards their tips."""
    m = Model(*shape)
    for seed, (x, y, widths, tall) in enumerate(spikes):
        streaks = 0.1 * m.noise(1, 1, 6) + 0.05 * scramble(m.z // 2, seed)
        m.add(spike(m, x, y, widths, tall, seed), palette, 0.5 + streaks + 0.45 * m.z / tall)
    if hangs:
        m.materials, m.tones = m.materials[..., ::-1], m.tones[..., ::-1]
    return m


def strata(m, tone=0.5):
    """The tones of bedded rock."""
    beds = (m.z + (m.x + m.y) // 6) // 2
    return m.mottled(tone) + 0.07 * scramble(beds)


def boulder():
    """A lopsided rock, rounded in steps of two voxels."""
    m = Model(22, 14, 12)
    x, y, z = (axis // 2 for axis in (m.x, m.y, m.z))
    rock = ((x - 4.8 + 0.35 * z) / 5.7) ** 2 + ((y - 3.2 + 0.1 * z) / 3.7) ** 2 + (z / 5.6) ** 2 < 1
    m.add(rock, ROCK, m.mottled(0.45) + 0.03 * m.z + 0.04 * m.noise())
    return m


def crystals(palette):
    m = Model(12, 9, 13)
    m.add(at[1:11, 1:8, :2], ROCK, strata(m, 0.4))
    for x, y, wide, tall in (4, 2, 3, 13), (1, 4, 2, 7), (8, 4, 3, 9), (5, 7, 2, 5):
        shaft = m.mask(at[x : x + wide, y : y + wide, : tall - 2], at[x + 1, y + 1, :tall])
        m.add(shaft, palette, 0.2 + 0.55 * m.z / tall + 0.14 * (m.x == x), glows=True)
    return m


def mushrooms():
    m = Model(14, 11, 10)
    for x, y, half, tall in (4, 4, 4, 10), (11, 7, 3, 6), (4, 9, 1, 3):
        m.add(at[x - 1 : x + (half > 2), y - 1 : y + (half > 2), : tall - 1], IVORY, 0.6)
        cap = m.mask(at[x - half : x + half, y - half : y + half, tall - 3 + (half < 2) : tall - 1])
        cap[x - half + 1 : x + half - 1, y - half + 1 : y + half - 1, tall - 1] = True
        m.add(cap, GLOW, 0.5 + 0.1 * (m.z - tall + 2) + 0.4 * (m.noise() > 0.7), glows=True)
    return m


def cave_mouth():
    """An exit: ledges that climb through a cleft towards daylight."""
    m = Model(31, 28, 44)
    lumps = (
        at[2:29, 1:22, :38], at[:9, 14:, :17], at[1:10, 12:26, :30], at[22:, 12:27, :22],
        at[21:30, 10:25, :34], at[6:25, 8:27, 31:41], at[9:20, 4:23, :], at[:, 3:12, :26],
        at[6:25, :4, :33],
    )  # fmt: skip
    for number, lump in enumerate(lumps):
        m.add(lump, ROCK, strata(m, 0.5 + 0.07 * scramble(number)))
    mossy(m, 8, CAVE_MOSS)
    cleft = m.mask(at[6:25, :, :16], at[7:23, :, :26], at[10:21, :, :31], at[13:18, :, :34])
    near = cleft | np.roll(cleft, 1, 0) | np.roll(cleft, -1, 0) | np.roll(cleft, 1, 2)
    glow = np.clip(1 - m.y / 26, 0, 1)
    m.paint(near & (m.y > 1) & (m.y < 21), DAYLIGHT, 0.45 * glow + strata(m, 0.03), glows=True)
    m.cut(cleft & (m.y > 1))
    ledges = (22 - m.y + 2 * (m.x > 13)) // 5 * 2 + 2
    steps = cleft & (m.y > 1) & (m.z < np.minimum(ledges, 10))
    m.add(steps, DAYLIGHT, strata(m, 0.02) + 0.4 * glow + 0.24 * (m.z % 2), glows=True)
    sky = 1.05 - 0.04 * np.hypot(m.x - 15, (m.z - 18) / 2)
    m.paint(cleft & (m.y < 2) & (m.z >= 10), DAYLIGHT, sky, glows=True)
    m.paint(
        (np.abs(m.x - 14 - m.y // 4 % 2) < 2) & (np.abs(m.y - 13) < 6) & (m.z > 41),
        DAYLIGHT,
        0.65,
        glows=True,
    )
    crack = (np.abs(m.y - 13 - (m.z // 4) % 2) < 1 + (np.abs(m.z - 19) < 5)) & (
        np.abs(m.z - 19) < 9
    )
    m.paint(crack & (np.abs(m.x - 15) > 10), DAYLIGHT, 0.65, glows=True)
    return m


def models():
    """The theme's solids, by file name."""
    tall = (3, 0, (9, 7, 5, 3, 2, 1), 26), (11, 5, (5, 3, 2, 1), 13), (0, 7, (4, 2, 1), 8)
    long = (3, 2, (10, 8, 6, 4, 3, 2, 1), 38), (12, 8, (5, 3, 2, 1), 19)
    short = (0, 2, (6, 4, 2, 1), 18), (9, 0, (4, 2, 1), 11), (7, 9, (4, 2, 1), 14)
    return {
        "stalagmite": dripstone((16, 11, 26), tall, ROCK),
        "stumps": dripstone((10, 8, 9), [(0, 0, (5, 3, 1), 9), (7, 5, (3, 1), 5)], ROCK),
        "dripstone": dripstone((17, 13, 38), long, ROOF, hangs=True),
        "stalactites": dripstone((13, 13, 18), short, ROOF, hangs=True),
        "boulder": boulder(),
        "stones": chips(ROCK),
        "crystals": crystals(AMETHYST),
        "shards": crystals(CRYSTAL),
        "mushrooms": mushrooms(),
        "exit": cave_mouth(),
    }
