"""The garden's trees and ornaments."""

import numpy as np
from art.brushes import ramp
from art.castle import DAYLIGHT
from art.garden import HEDGE, IRIS, PAINTED, POND, ROSE, SOIL, TERRACOTTA
from art.palettes import BRASS, GOLD, LEAF, WOOD

from .common import BARK, foliage, mossy, stair_gate, tree, trunk, well
from .model import Model, at

BLOSSOM = ramp("7C3858", "C8688C", "F0A0B8", "FFD4DC", "FFF4F0", steps=10)
# Darker than the marble of the textures, since the sun would bleach a pale solid.
STONE = ramp("282638", "54505C", "7C7870", "9C9684", "B8B09C", steps=20)


def cypress():
    """A slender tree, at 8 voxels to a unit."""
    m = Model(13, 13, 64)
    trunk(m, 6, 6, 28)
    tiers = at[:, 2:11, 30:44], at[2:11, :, 28:41], at[2:11, 2:11, 41:53], at[4:9, 4:9, 53:60]
    for number, box in enumerate((*tiers, at[5:7, 5:7, 60:])):
        foliage(m, box, HEDGE, 0.32 + 0.05 * number)
    return m


def topiary():
    m = Model(10, 10, 24)
    m.add(m.mask(at[2:8, 2:8, :5], at[1:9, 1:9, 5:7]), TERRACOTTA, m.mottled(0.55))
    m.paint(at[2:8, 2:8, 6], SOIL, 0.3)
    m.add(at[4:6, 4:6, 7:20], BARK, 0.5)
    foliage(m, m.mask(at[:, 1:9, 10:16], at[1:9, :, 10:16], at[1:9, 1:9, 9:17]), HEDGE, 0.55)
    foliage(m, at[2:8, 2:8, 19:], HEDGE, 0.62)
    return m


def birdbath():
    m = Model(12, 12, 16)
    m.add(m.mask(at[2:10, 2:10, :2], at[4:8, 4:8, :10]), STONE, m.mottled(0.6) - 0.1 * (m.x % 2))
    m.add(m.drum(6, 6, 6, 10, 13), STONE, m.mottled(0.68))
    m.paint(m.drum(6, 6, 5, 12, 13), POND, 0.65 + 0.1 * m.noise(2))
    m.add(m.mask(at[2:5, 10, 13:15], at[4, 10, 15]), IRIS, 0.4)
    m.paint(at[4, 10, 13:15], TERRACOTTA, 0.55)
    mossy(m, 4)
    return m


def bench():
    m = Model(26, 9, 15)
    slats = m.mask(at[:, 1:, 6], at[:, 0, 9:11], at[:, 0, 12:])
    m.add(slats, PAINTED, m.planks(m.y, m.x, 3, 0.66))
    for x in 0, 24:
        ends = at[x : x + 2, 0, :], at[x : x + 2, 7:, :10], at[x : x + 2, :, 10]
        m.add(m.mask(*ends), PAINTED, 0.36)
    return m


def flowerbed():
    """A kerbed bed of roses round a clipped shrub."""
    m = Model(26, 26, 11)
    m.add(at[:, :, :2], STONE, m.masonry(5, 9, 0.6))
    m.paint(at[2:24, 2:24, 1], SOIL, m.mottled(0.35, 1))
    for x, y, tall, petals in (
        (3, 3, 6, ROSE),
        (14, 3, 5, IRIS),
        (3, 14, 5, GOLD),
        (14, 14, 7, ROSE),
    ):
        box = m.mask(at[x : x + 9, y : y + 9, 2:tall])
        foliage(m, box, LEAF, 0.45)
        m.paint(box & (m.z > 2) & (m.noise(seed=x) > 0.35), petals, 0.6 + 0.2 * m.noise())
    foliage(m, at[10:16, 10:16, 2:], HEDGE, 0.5)
    return m


def fountain():
    m = Model(30, 30, 19)
    m.add(m.drum(15, 15, 15, 0, 6), STONE, m.masonry(6, 5, 0.55))
    m.cut(m.drum(15, 15, 12.5, 4, 6))
    ripples = 0.58 + 0.12 * np.sin(1.7 * np.hypot(m.x - 14.5, m.y - 14.5))
    m.paint(m.drum(15, 15, 12.5, 3, 4), POND, ripples)
    m.add(m.mask(at[13:17, 13:17, :11]) | m.drum(15, 15, 6, 11, 13), STONE, m.mottled(0.55))
    m.paint(m.drum(15, 15, 5, 12, 13), POND, ripples + 0.1)
    falls = at[14:16, 14:16, 13:], at[8, 14:16, 4:13], at[21, 14:16, 4:13]
    m.add(
        m.mask(*falls, at[14:16, 8, 4:13], at[14:16, 21, 4:13]),
        POND,
        0.62 + 0.12 * m.noise(1, 1, 2),
    )
    mossy(m, 3)
    return m


def statue():
    """A stone knight who leans on his sword, on a plinth."""
    m = Model(14, 12, 40)
    m.add(m.mask(at[:, :, :2], at[1:13, 1:11, :9], at[:, :, 9:11]), STONE, m.mottled(0.4))
    m.paint(at[4:10, 10, 4:7], BRASS, 0.6 - 0.2 * (m.z % 2))
    m.add(at[3:11, 2, 12:33], STONE, 0.3 + 0.08 * m.noise(1, 1, 30))
    legs = at[4:6, 3:7, 11:22], at[8:10, 3:7, 11:22]
    arms = at[1:4, 3:7, 30:34], at[10:13, 3:7, 30:34], at[2:4, 4:9, 26:30], at[10:12, 4:9, 26:30]
    m.add(m.mask(*legs, *arms, at[4:10, 3:7, 21:33], at[5:9, 3:8, 34:]), STONE, m.mottled(0.55, 2))
    m.add(m.mask(at[6:8, 4:6, 33], at[4:10, 8, 26:28]), STONE, 0.45)
    m.shade(m.mask(at[5:9, 7, 37], at[6:8, 7, 35:37], at[4:10, :, 23]), -0.4)
    m.add(at[6:8, 8, 11:26], STONE, 0.85)
    m.add(at[4:10, 8, 24], BRASS, 0.6)
    for each in m.materials, m.tones:  # he stands far back, where the eye cannot enter him
        each[..., 11:] = np.roll(each[..., 11:], -2, axis=1)
    mossy(m, 7)
    return m


def roses(m):
    """Grow a climbing rose over the gate."""
    for box in at[:6, 24:, 24:42], at[:13, 20:, 38:43], at[25:, 25:, :14], at[22:, 22:, 36:42]:
        foliage(m, box, LEAF, 0.45)
        m.paint(m.mask(box) & (m.noise() > 0.7), ROSE, 0.6)


def models():
    """The theme's solids, by file name."""
    simple = cypress, topiary, birdbath, bench, flowerbed, fountain, statue
    return {each.__name__: each() for each in simple} | {
        "tree": tree(LEAF),
        "cherry": tree(BLOSSOM, blossom=LEAF),
        "well": well(STONE, WOOD, POND),
        "exit": stair_gate(STONE, DAYLIGHT, roses),
    }
