"""The crypt's tombs and bones."""

import numpy as np
from art.crypt import ASH, LICHEN, SHROUD, SPIRIT, TOMB, VERDIGRIS
from art.palettes import CLAY, FIRE, INK, IRON, IVORY, WOOD

from .common import altar, candle, mossy, stair_gate
from .model import Model, at


def skull():
    """A skull for the models that have 16 voxels to a unit."""
    m = Model(5, 3, 5)
    m.add(m.mask(at[:, :, 2:4], at[1:4]), IVORY, 0.5 + 0.03 * m.z)
    m.paint(m.stencil(".#.#. ..#.. .....", 0, 0) & (m.y == 2), INK)
    return m


def fine_skull():
    """A skull for the models that have 40 voxels to a unit: a round dome over a narrow jaw."""
    m = Model(9, 10, 11)
    dome = at[:, 2:8, 5:9], at[1:8, 1:, 4:10], at[2:7, 2:8, 4:], at[2:7, :, 5:9]
    m.add(m.mask(*dome, at[2:7, 5:, :4]), IVORY, m.mottled(0.36, 2) + 0.025 * m.z)
    face = ".##.##. .##.##. ...#... ...#... ....... ..#.#.. ......."
    m.paint(m.stencil(face, 1, 1) & (m.y > 7), INK)
    return m


def bone(m, x, y, long):
    """Lay a long bone along x, with a knob at each end."""
    knobs = (at[end : end + 2, y - 1 : y + 2, :2] for end in (x, x + long - 2))
    m.add(m.mask(at[x : x + long, y, 0], *knobs), IVORY, m.mottled(0.62, 2))


def bones():
    """A skeleton that has slumped against a wall, with a rag round its hips."""
    m = Model(28, 32, 30)
    tone = m.mottled(0.55, 2)
    ribs = m.mask(at[9:19, :6, 11:18], at[10:18, :5, 8:11])
    gaps = ((m.z + np.abs(m.x - 13.5) // 2) % 2 == 0) & (np.abs(m.x - 13.5) > 1)
    m.add(ribs, IVORY, tone - 0.5 * gaps)
    arms = at[6:22, 2, 17], at[6, 2, 1:17], at[21, 2, 1:17], at[21, 2:13, 0], at[:7, 2, 0]
    legs = at[10, 8:30, :2], at[17, 8:, :2], at[9:12, 29, :5], at[16:19, 31, :5]
    m.add(m.mask(at[13:15, 1:3, 3:21], *arms, *legs), IVORY, tone + 0.08)
    m.add(at[8:20, :11, :4], SHROUD, 0.25 + 0.12 * m.noise(1, 4, 4))
    m.put(fine_skull(), 11, 0, 19)
    return m


def remains():
    m = Model(34, 26, 11)
    m.put(fine_skull(), 2, 0, 0)
    bone(m, 12, 16, 20)
    bone(m, 4, 23, 14)
    return m


def urn(palette=CLAY):
    m = Model(10, 10, 14)
    body = m.drum(5, 5, 5, 3, 10) | m.mask(at[3:7, 3:7, :12], at[2:8, 2:8, 12:], at[2:8, 2:8, 0])
    m.add(body, palette, m.mottled(0.45, 2))
    m.shade(m.mask(at[:, :, 8], at[:, :, 4]) | ((m.z == 6) & ((m.x + m.y) % 2 == 0)), -0.22)
    m.paint(at[3:7, 3:7, 13], INK)
    return m


def urns():
    """Urns on a ledge and before it, for a corner."""
    m = Model(22, 21, 21)
    m.add(at[:12, :11, :7], TOMB, m.masonry(6, 3, 0.5))
    m.put(urn(VERDIGRIS), 1, 0, 7)
    m.put(urn(), 12, 4, 0)
    m.put(skull(), 4, 14, 0)
    return m


def gravestone():
    m = Model(12, 5, 16)
    m.add(m.mask(at[:, :, :2], at[1:11, 1:4, :13], at[3:9, 1:4, :]), ASH, m.mottled(0.55))
    m.shade(m.stencil("..##.. ###### ..##.. ..##.. ...... ##.### ...... ###.##", 3, 5), -0.3)
    mossy(m, 7, LICHEN)
    return m


def grave():
    """A mound with a headstone."""
    m = Model(12, 26, 16)
    m.add(m.mask(at[1:11, 5:, :1], at[2:10, 5:24, :2]), WOOD, 0.36 + 0.1 * m.noise())
    m.put(gravestone(), 0, 0, 0)
    return m


def candles():
    m = Model(11, 7, 9)
    m.add(m.mask(at[1:10, 1:6, 0]), IVORY, 0.62)
    for x, y, tall in (1, 2, 4), (5, 1, 6), (8, 4, 3):
        m.add(at[x : x + 2, y : y + 2, 1 : 1 + tall], IVORY, 0.62 + 0.04 * m.z, glows=True)
        m.add(at[x, y, 1 + tall : 3 + tall], FIRE, 0.8 - 0.3 * (m.z - tall - 1), glows=True)
    return m


def tomb():
    """A panelled sarcophagus, with a knight carved on its lid."""
    m = Model(16, 30, 16)
    m.add(at[:, :, :2], TOMB, m.mottled(0.42))
    m.add(at[1:15, 1:29, 2:10], TOMB, m.mottled(0.56))
    bays = np.where((m.x == 1) | (m.x == 14), m.y - 1, m.x - 1) % 7
    m.shade((bays > 1) & (bays < 6) & (m.z > 2) & (m.z < 9 - (bays % 3 == 2)), -0.22)
    m.add(at[:, :, 10:12], ASH, m.mottled(0.58))
    figure = at[6:10, 3:7, 12:], at[4:12, 7:15, 12:15], at[5:11, 15:27, 12:14], at[5:11, 25:27, 14]
    m.add(m.mask(*figure), ASH, m.mottled(0.76, 2))
    m.paint(m.mask(at[7:9, 10:24, 13:15], at[5:11, 12, 14]), VERDIGRIS, 0.6)
    m.shade(m.mask(at[6:10, 5, 15], at[7:9, 24:27, 13:15]), -0.35)
    mossy(m, 5, LICHEN)
    return m


def coffin():
    """A coffin that stands against a wall, with its lid off."""
    m = Model(23, 6, 30)
    case = m.mask(at[3:11, :6, :], at[2:12, :6, 8:28], at[:14, :6, 17:25])
    m.add(case, WOOD, m.planks(m.x + m.y, m.z, 3, 0.42))
    inside = m.mask(at[4:10, :, 1:29], at[3:11, :, 9:27], at[1:13, :, 18:24])
    m.cut(inside & (m.y > 2))
    m.paint(inside, SHROUD, 0.25)
    m.put(skull(), 4, 2, 22)
    ribs = "..##.. ###### ..##.. ###### ..##.. .####. ..##.. ..##.. .####. .####. "
    m.paint(m.stencil(ribs + ".#..#. " * 10 + "##..##", 4, 1) & (m.y == 2), IVORY, 0.85)
    m.add(m.mask(at[16:22, :2, :28], at[15:, :2, 16:24]), WOOD, m.planks(m.x, m.z, 3, 0.5))
    m.paint(m.mask(at[18:20, 1, 12:25], at[16:22, 1, 20:22]), IRON, 0.7)
    return m


def ossuary():
    """Stone shelves of skulls, stacked bones and a shrouded body."""
    m = Model(24, 6, 30)
    m.add(at[:], TOMB, m.masonry(8, 9, 0.55))
    for z in 3, 12, 21:
        m.cut(at[2:22, 3:, z : z + 6])
        m.paint(at[2:22, 2, z : z + 6], TOMB, 0.12)
    for x, z in (3, 21), (10, 21), (16, 3):
        m.put(skull(), x, 3, z)
    m.add(at[2:14, 3:, 3:7], IVORY, 0.75 - 0.55 * ((m.x + m.z) % 2))
    body = m.mask(at[3:21, 3:, 12:15], at[3:7, 3:, 15])
    m.add(body, IVORY, 0.5 - 0.18 * ((m.x + m.z) % 4 == 0))
    candle(m, 19, 4, 21, 3, SPIRIT)
    return m


def font():
    """A basin of glowing water on a pedestal."""
    m = Model(18, 18, 14)
    m.add(m.mask(at[3:15, 3:15, :2], at[6:12, 6:12, :9]), TOMB, m.mottled(0.5))
    m.add(m.drum(9, 9, 9, 9, 14), ASH, m.mottled(0.6) - 0.2 * (m.z == 11) * ((m.x + m.y) % 2))
    m.cut(m.drum(9, 9, 6, 13, 14))
    m.paint(m.drum(9, 9, 6, 12, 13), SPIRIT, 0.45 + 0.15 * m.noise(3, 1), glows=True)
    return m


def cage():
    """A gibbet on a chain."""
    m = Model(13, 13, 56)
    posts = (m.x % 6 == 0) & (m.y % 6 == 0) & ((m.x != 6) | (m.y != 6)) & (m.z < 22)
    m.add(posts | m.mask(at[:, :, 0], at[:, :, 22], at[3:10, 3:10, 23:25]), IRON, m.mottled(0.7))
    links = m.mask(at[5:8, 6, 25:], at[6, 5:8, 25:])
    is_gap = (m.z + 3 * (m.x == 6)) % 6 < 2
    m.add(links, IRON, 0.9 - 0.6 * is_gap)
    m.add(at[3:10, 3:10, 49:], IRON, 0.7)
    m.put(fine_skull(), 2, 1, 1)
    return m


def idol():
    """A stele with a skull whose eyes burn."""
    m = Model(10, 3, 15)
    m.add(m.mask(at[:, :, :12], at[2:8, :, :]), TOMB, m.mottled(0.35))
    deaths_head(m, 1, 4, m.y == 2)
    return m


def deaths_head(m, x, z, where):
    """Paint a skull, 8 voxels square."""
    rows = ".######. ######## ######## ######## ###..### .######. .#.##.#. ..####.."
    m.paint(m.stencil(rows, x, z) & where, IVORY, 0.75)
    m.paint(m.stencil("##..## ##..##", x + 1, z + 4) & where, SPIRIT, 0.6, glows=True)


def models():
    """The theme's solids, by file name."""
    simple = (
        bones,
        remains,
        urn,
        urns,
        gravestone,
        grave,
        candles,
        tomb,
        coffin,
        ossuary,
        font,
        cage,
    )
    return {each.__name__: each() for each in simple} | {
        "altar": altar(TOMB, SHROUD, idol(), SPIRIT),
        "exit": stair_gate(ASH, SPIRIT, lambda m: deaths_head(m, 11, 35, m.y == 27)),
    }
