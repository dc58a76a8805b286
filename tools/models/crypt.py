"""The crypt's tombs and bones."""

from itertools import pairwise

import numpy as np
from art import fittings, foes
from art.brushes import darken, ramp
from art.crypt import ASH, LICHEN, SHROUD, SPIRIT, TOMB, VERDIGRIS
from art.palettes import CLAY, FIRE, INK, IRON, IVORY, WOOD
from art.sculpt import ball, hoop, limb, mirror_x, prop, transform, union

from .common import altar, mossy, stair_gate
from .model import Model, at, scramble

BONE = ramp("0C0C14", "3C3A38", "747464", "A0A08C", "C4C8B4", steps=16)


def skull(scale=0.8, turn=0.0, lean=0.0):
    """A picture of a skull, to paint on a model."""
    return prop(transform(foes.skull(foes.VOID, 0), (0, 20, 0), turn, lean, scale), 0)


def skeleton():
    """A picture of a skeleton with its arms crossed, 54 pixels tall."""
    ribs = (
        hoop((0, y, 0), r, 0.6, axis=1) for y, r in ((31, 3.6), (34, 4.8), (37, 5.2), (40, 4.8))
    )
    joints = (
        [(0, 42, 2), (7, 42, 1), (8, 32, 3), (-3, 39, 7)],
        [(1, 23, 1), (4.5, 26, 0), (3.5, 22, 1), (3, 12, 1), (2, 2, 0), (3.5, 0, 2)],
    )
    limbs = [limb(*ends, 0.8) for path in joints for ends in pairwise(path)]
    limbs += [ball(each, 1.3) for path in joints for each in path[1:]]
    body = union(*ribs, limb((0, 23, -1), (0, 46, -1), 1), mirror_x(union(*limbs)))
    head = transform(foes.skull(foes.VOID, 0.5), (0.5, 48.5, 1), 0.2, 0.18, 0.72)
    return prop([(body, foes.OLD_BONE, 0.62), *head], 0.25)


def fine_skull():
    """A skull for the models that have 40 voxels to a unit: a round dome over a narrow jaw."""
    m = Model(9, 10, 11)
    dome = at[:, 2:8, 5:9], at[1:8, 1:, 4:10], at[2:7, 2:8, 4:]
    m.add(m.mask(*dome, at[2:7, 5:, :4]), BONE, m.mottled(0.4, 1) + 0.03 * m.z)
    face = ".##.##. .##.##. ...#... ...#... ....... ..#.#.. ......."
    m.paint(m.stencil(face, 1, 1) & (m.y > 7), INK)
    return m


def bone(m, x, y, long):
    """Lay a long bone along x, with a knob at each end."""
    knobs = (at[end : end + 2, y - 1 : y + 2, :2] for end in (x, x + long - 2))
    m.add(m.mask(at[x : x + long, y, 0], *knobs), BONE, m.mottled(0.68, 2))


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
    m = Model(22, 14, 21)
    m.add(at[:12, :11, :7], TOMB, m.masonry(6, 3, 0.5))
    m.put(urn(VERDIGRIS), 1, 0, 7)
    m.put(urn(), 12, 4, 0)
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
    mossy(m, 5, LICHEN)
    m = m.doubled()
    aside, is_figure = np.abs(m.x - 15.5), m.z >= 24
    m.shade(~is_figure, 0.04 * m.noise(seed=4))
    m.shade(at[:, :, 21], -0.14 * ((m.x + m.y) % 4 < 2))  # a dentil round the lid
    folds = np.where(m.y > 29, (aside + m.z) % 3 < 1, (m.x + m.y + m.z) % 2)  # a surcoat, or mail
    m.shade(is_figure, -0.1 - 0.16 * folds * (m.y > 13))
    m.shade(is_figure & np.isin(m.y, (9, 14, 29, 30)), -0.3)  # his visor, neck and belt
    m.paint(is_figure & (np.abs(m.y - 25 + 0.5 * (7 - aside)) < 1.5), ASH, 0.72)  # folded arms
    sword = (aside < 1) & (m.y > 18) & (m.y < 50) | (aside < 4) & (m.y == 26)
    m.paint(is_figure & sword, VERDIGRIS, 0.6)
    return m


def coffin():
    """A coffin that stands against a wall, with its lid off."""
    m = Model(23, 6, 30)
    m.add(m.mask(at[2:12, :6], at[:14, :6, 15:25]), WOOD, m.planks(m.x + m.y, m.z, 3, 0.26))
    inside = m.mask(at[3:11, :, 1:29], at[1:13, :, 16:24])
    m.cut(inside & (m.y > 3))
    m.paint(inside & (m.y == 3), SHROUD, 0.1)
    m.add(m.mask(at[16:22, :2, :28], at[15:, :2, 16:24]), WOOD, m.planks(m.x, m.z, 3, 0.3))
    m.paint(m.mask(at[18:20, 1, 12:25], at[16:22, 1, 20:22]), IRON, 0.7)
    m, dead = m.doubled(), skeleton()
    m.decal(dead, 14 - dead.shape[1] // 2, 2, m.y == 7, BONE)
    return m


def ossuary():
    """Stone shelves that are packed with skulls and long bones."""
    m = Model(48, 12, 60)
    m.add(at[:], TOMB, m.masonry(16, 18, 0.5) + 0.03 * m.noise(2, 2, 2))
    long = prop([fittings.bone((-9, 4, 0), (9, 5, 0), 0.9)], 0)
    for z, skulls in (5, (4, 34)), (23, (4, 14, 24, 34)), (41, (13, 25)):
        m.cut(at[4:44, 9:, z : z + 14])
        back = m.mask(at[4:44, 8, z : z + 14])
        m.paint(back, TOMB, 0.06)
        for row in range(3):
            aside = round(13 + 10 * scramble(z, row))
            m.decal(darken(long, by=0.55), aside, z + 3 * row, back, BONE)
        for x in skulls:
            m.decal(skull(0.85, 0.6 * scramble(x, z), 0.2 * scramble(z, x)), x, z, back, BONE)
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


def shrine():
    """An altar with a stele, in whose niche lies a skull."""
    stele = Model(10, 3, 15)
    stele.add(stele.mask(at[:, :, :12], at[2:8]), TOMB, stele.mottled(0.3))
    m, relic = altar(TOMB[:-6], SHROUD, stele, SPIRIT).doubled(), skull(1.1)
    niche = m.mask(at[20:36, 7, 33:51], at[23:33, 7, 51:55])
    m.paint(niche, TOMB, 0.04)
    m.decal(relic, 28 - relic.shape[1] // 2, 34, niche, BONE)
    return m


def deaths_head(m, x, z, where):
    """Paint a skull, 8 voxels square."""
    rows = ".######. ######## ######## ######## ###..### .######. .#.##.#. ..####.."
    m.paint(m.stencil(rows, x, z) & where, IVORY, 0.75)
    m.paint(m.stencil("##..## ##..##", x + 1, z + 4) & where, SPIRIT, 0.6, glows=True)


def models():
    """The theme's solids, by file name."""
    simple = (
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
        "altar": shrine(),
        "exit": stair_gate(ASH, SPIRIT, lambda m: deaths_head(m, 11, 35, m.y == 27)),
    }
