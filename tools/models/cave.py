"""The cave's rock, crystals and mushrooms."""

import numpy as np
from art.castle import DAYLIGHT
from art.cave import AMETHYST, CAP, CAVE_MOSS, CRYSTAL, DRIFTWOOD, GLOW, ROCK
from art.palettes import IVORY, ROPE
from art.surfaces import crags

from .common import chips, mossy
from .crypt import bone, fine_skull
from .model import Model, at, scramble


def cracked(m, across, down):
    """The tones of rock that is split into so many faces to 64 voxels, like the cave's walls."""
    return crags(72, 0, across, down, 0.9, 3)[0][(m.y // 2 - m.z) % 64, (m.x + m.y) % 64]


def strata(m, tone=0.5):
    """The tones of bedded rock."""
    beds = (m.z + (m.x + m.y) // 6) // 2
    return m.mottled(tone) + 0.07 * scramble(beds)


def roots():
    """Roots that thin and kink as they hang, and glow at their tips."""
    m = Model(20, 18, 40)
    bark = 0.4 + 0.14 * m.noise(1, 1, 4)
    for x, y, tip, bend in (9, 8, 0, 3), (2, 3, 13, -1), (15, 13, 8, -1), (4, 13, 20, 3):
        knee = (tip + 40) // 2
        strand = at[x : x + 3, y : y + 3, knee:], at[x + bend, y + 1, tip : knee + 3]
        m.add(m.mask(*strand), DRIFTWOOD, bark)
        m.paint(at[x + bend, y + 1, tip : tip + 4], GLOW, 0.8, glows=True)
    return m


def crystal_bed(palette):
    """A spread of large crystals."""
    m = Model(44, 22, 32)
    m.add(at[4:40, :18, :3], ROCK, cracked(m, 6, 6) - 0.1)
    for seed, (x, y, wide, tall) in enumerate(
        [(15, 2, 7, 32), (24, 6, 6, 22), (6, 4, 5, 18), (35, 2, 5, 14), (13, 16, 4, 10)]
    ):
        point = at[x + 1 : x + wide - 1, y + 1 : y + wide - 1, : tall - 2], at[x + 2, y + 2, :tall]
        shaft = m.mask(at[x : x + wide, y : y + wide, : tall - 5], *point)
        facets = 0.16 * ((m.x - x + m.y - y + m.z // 5 + seed) % wide < 2)
        m.add(shaft, palette, 0.12 + 0.55 * m.z / tall + facets, glows=True)
    return m


def toadstools():
    """Big red mushrooms with pale spots."""
    m = Model(44, 24, 32)
    for x, y, half, tall in (13, 12, 12, 32), (35, 9, 8, 19), (27, 20, 4, 9):
        stalk = 1 + half // 6
        m.add(at[x - stalk : x + stalk, y - stalk : y + stalk, : tall - 1], IVORY, m.mottled(0.5))
        brim = tall - half // 2 - 1
        cap = m.drum(x, y, half, brim, tall - half // 4)
        cap |= m.drum(x, y, 0.58 * half, brim, tall)
        m.add(cap, CAP, m.mottled(0.45) + 0.04 * (m.z - brim))
        m.paint(cap & (m.noise(2, 2, 2) > 0.78), GLOW, 0.9)
    return m


def nest():
    """A ring of trampled straw round a skull and gnawed bones."""
    m = Model(64, 64, 12)
    straw = 0.36 + 0.14 * m.noise(6, 1, 1) + 0.12 * m.noise(1, 5, 1, seed=2)
    m.add(m.drum(32, 32, 32, 0, 5), ROPE, straw)
    m.cut(m.drum(32, 32, 23, 1, 5))
    m.shade(m.drum(32, 32, 23, 0, 1), -0.12)
    m.put(fine_skull(), 20, 22, 1)
    m.add(m.mask(at[30:48, 38, 1:3], at[38, 18:32, 1:3]), IVORY, 0.7)
    return m


def carcass():
    """The ribs of a large animal, and a skull."""
    m = Model(60, 30, 26)
    tone = m.mottled(0.6, 2)
    m.add(at[2:42, 11:13, :2], IVORY, tone - 0.2 * (m.x % 3 == 0))
    for x, tall in (8, 16), (15, 24), (22, 26), (29, 20):
        ribs = at[x, 2:22, :2], at[x, :2, 1 : tall - 2], at[x, 22:24, 1 : tall - 5]
        m.add(m.mask(*ribs, at[x, 1:7, tall - 2 : tall]), IVORY, tone)
    m.put(fine_skull(), 48, 8, 0)
    bone(m, 34, 27, 20)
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
    return {
        "roots": roots(),
        "amethyst": crystal_bed(AMETHYST),
        "quartz": crystal_bed(CRYSTAL),
        "toadstools": toadstools(),
        "nest": nest(),
        "carcass": carcass(),
        "stones": chips(ROCK),
        "crystals": crystals(AMETHYST),
        "shards": crystals(CRYSTAL),
        "mushrooms": mushrooms(),
        "exit": cave_mouth(),
    }
