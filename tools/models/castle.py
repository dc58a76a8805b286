"""The castle's furniture."""

import numpy as np
from art.castle import DAYLIGHT, MOAT, OAK, PAVING, REDWOOD, SANDSTONE
from art.palettes import BRASS, FIRE, GOLD, INK, IRON, IVORY, LEAF, ROPE, SCARLET, STEEL, WATER

from .common import altar, candle, chips, rubble, stair_gate, tree, well
from .model import Model, at, scramble


def barrel():
    m = Model(12, 12, 15)
    staves = m.planks(m.x + m.y, m.z, 3, 0.52)
    m.add(m.drum(6, 6, 5, 0, 15) | m.drum(6, 6, 6, 3, 12), OAK, staves)
    m.paint(np.isin(m.z, (1, 4, 10, 13)), IRON, 0.5)
    m.paint(m.drum(6, 6, 4, 14, 15), OAK, m.planks(m.x, m.y, 3, 0.4))
    m.paint(at[5, 11, 7], OAK, 0.12)
    return m


def crate(side=12, tone=0.6):
    m = Model(side, side, side)
    m.add(at[:], OAK, m.planks(np.where(m.z == side - 1, m.y, m.z), m.x + m.y, 3, tone - 0.1))
    x, y, z = (np.minimum(axis, side - 1 - axis) for axis in (m.x, m.y, m.z))
    on_rim = 1 * (x < 2) + (y < 2) + (z < 2)
    brace = (np.abs(np.where(y == 0, m.x, m.y) - m.z) < 2) & (z > 0)
    m.paint((on_rim > 1) | brace, OAK, tone + 0.1 + 0.04 * m.noise(3, 3, 3))
    m.paint(on_rim == 3, IRON, 0.55)
    return m


def sack():
    m = Model(8, 8, 11)
    weave = 0.55 + 0.05 * ((m.x + m.y + m.z) % 2) + 0.08 * m.noise(1, 1, 4)
    m.add(m.mask(at[:, 1:7, :6], at[1:7, :, :7], at[2:6, 2:6, 7], at[2:6, 3:5, 9:]), ROPE, weave)
    m.add(at[3:5, 3:5, 8], OAK, 0.2)
    m.paint(at[3:5, 7, 3:5], REDWOOD, 0.6)
    return m


def sacks():
    m = Model(18, 10, 11)
    m.put(sack(), 0, 0, 0)
    m.add(m.mask(at[9:17, 1:, :3], at[10:16, :9, 3:6]), ROPE, 0.5 + 0.1 * m.noise(4, 1, 3))
    m.paint(at[12:14], REDWOOD, 0.55)
    return m


def stores():
    """Crates and a barrel, stacked for a corner."""
    m = Model(26, 13, 23)
    m.put(crate(13, 0.52), 0, 0, 0)
    m.put(crate(10, 0.66), 1, 1, 13)
    m.put(barrel(), 14, 0, 0)
    return m


def cask():
    """A great cask that lies on a cradle, with its tap to the room."""
    m = Model(18, 17, 21)
    across, up = np.abs(m.x - 8.5), np.abs(m.z - 11.5)
    far, near = np.maximum(across, up), np.minimum(across, up)
    body = (((far < 9) & (near < 4)) | (far < 7)) & (m.y < 15)
    m.add(at[2:16, 2:13, :5], OAK, 0.25)
    m.add(body, OAK, m.planks(m.x + m.z, m.y, 3, 0.48))
    m.paint(body & np.isin(m.y, (1, 5, 9, 13)), IRON, 0.5)
    head = body & (m.y == 14) & (np.hypot(across, up) < 7.4)
    m.paint(head, OAK, m.planks(m.x, m.z, 3, 0.66))
    m.paint(head & m.stencil("#..# .##. .##. #..#", 7, 12), OAK, 0.15)
    m.add(at[8, 15:17, 7:9], BRASS, 0.7)
    return m


def table():
    """A laid trestle table between two benches."""
    m = Model(30, 28, 17)
    boards = m.planks(m.y, m.x, 4, 0.58)
    m.add(at[:, 8:20, 10:12], OAK, boards)
    m.add(m.mask(at[3:5, 11:17, :10], at[25:27, 11:17, :10]), OAK, 0.32)
    for y in 1, 23:
        m.add(at[1:29, y : y + 4, 5:7], OAK, boards - 0.06)
        m.add(m.mask(at[3:5, y : y + 4, :5], at[25:27, y : y + 4, :5]), OAK, 0.3)
    m.paint(at[:, 12:16, 10:12], SCARLET, 0.42 + 0.06 * (m.x % 2))
    for x, y in (4, 8), (19, 9), (9, 16), (23, 16):
        m.paint(at[x : x + 3, y : y + 3, 11], STEEL, 0.62)
        m.paint(at[x + 1, y + 1, 11], BRASS, 0.45)
    m.add(at[18:23, 13:15, 12:14], BRASS, 0.55 + 0.15 * (m.x % 2))
    candle(m, 14, 13, 12, 4)
    return m


def desk():
    """A reading table with an open book, and a stool."""
    m = Model(24, 22, 17)
    m.add(at[:, 8:, 10:12], OAK, m.planks(m.y, m.x, 5, 0.45))
    legs = np.isin(m.x, (1, 2, 21, 22)) & np.isin(m.y, (9, 10, 19, 20)) & (m.z < 10)
    m.add(legs | m.mask(at[10:14, 1:5, :5]), OAK, 0.3)
    m.add(at[9:15, :6, 5:7], REDWOOD, 0.6)
    m.add(at[7:16, 10:16, 12], IVORY, 0.85 - 0.3 * (m.x == 11) - 0.25 * (m.y % 2) * (m.x % 4 != 3))
    m.add(at[1:6, 15:21, 12:14], WATER, 0.3)
    m.add(at[2:6, 15:20, 14:16], SCARLET, 0.35)
    m.paint(m.mask(at[2:5, 15, 12], at[3:5, 15, 14]), IVORY, 0.7)
    candle(m, 20, 17, 12, 4)
    return m


def bed():
    m = Model(16, 29, 15)
    m.add(at[:, :2, :13], OAK, m.planks(m.x, m.z, 4, 0.45))
    m.add(m.mask(at[:2, :2, :], at[14:, :2, :], at[:2, 27:, :10], at[14:, 27:, :10]), OAK, 0.33)
    m.add(m.mask(at[:, 2:27, 2:5], at[2:14, 27:, 2:9]), OAK, m.planks(m.z, m.x + m.y, 3, 0.45))
    m.add(at[1:15, 2:27, 5:7], IVORY, 0.66)
    quilt = 0.36 + 0.1 * ((m.x // 2 + m.y // 2) % 2)
    m.add(at[:, 10:27, 4:8], SCARLET, quilt)
    m.paint(at[:, 10:13, 4:8], IVORY, 0.8)
    m.paint(at[:, 23, 4:8], BRASS, 0.7)
    m.add(at[3:13, 3:8, 7:9], IVORY, 0.85)
    return m


def shelf():
    """A bookcase."""
    m = Model(24, 6, 36)
    m.add(at[:], OAK, m.planks(m.x + m.y, m.z, 4, 0.38))
    m.paint(m.mask(at[:, :, 34:], at[:, :, :2]), OAK, 0.5)
    for z in 3, 11, 19, 27:
        m.cut(at[2:22, 5:, z : z + 6])
        m.paint(at[2:22, 4, z : z + 6], INK)
        x = 2
        while x < 22:
            wide, tall, hue = (scramble(x, z, n) / 2 + 0.5 for n in range(3))
            stop, top = min(x + 1 + int(wide * 2), 22), z + 4 + int(tall * 2.9)
            if hue > 0.1:
                cover = (SCARLET, WATER, LEAF, ROPE, REDWOOD)[int(hue * 97) % 5]
                m.paint(at[x:stop, 4, z:top], cover, 0.35 + 0.3 * tall)
                m.paint(at[x:stop, 4, top - 2], BRASS, 0.4 + 0.5 * wide)
            x = stop
    return m


def rack():
    """A rack of spears and swords, and a shield."""
    m = Model(24, 6, 31)
    frame = at[:2, :4, :22], at[22:, :4, :22], at[2:22, :2, 17:20], at[2:22, :5, :3]
    m.add(m.mask(*frame), OAK, m.planks(m.y, m.x + m.z, 9, 0.45))
    for x in 4, 8:
        m.add(at[x, 2, 3:25], OAK, 0.7)
        m.add(m.stencil(".#. .#. ### ### ### .#.", x - 1, 25) & (m.y == 2), STEEL, 0.7)
    m.add(at[12, 2, 3:19], STEEL, 0.75)
    m.add(m.mask(at[10:15, 2, 19], at[12, 2, 20:24]), BRASS, 0.65)
    shield = m.mask(at[15:22, 5, 8:16], at[17:20, 5, 5:8], at[16:21, 5, 6:8], at[17:20, 2:5, 14])
    m.add(shield, SCARLET, 0.45)
    m.paint(shield & ((m.x == 18) | (m.z == 12)), GOLD, 0.6)
    return m


def pew():
    m = Model(28, 9, 14)
    m.add(m.mask(at[:, :1, 7:13], at[:, :8, 5:7]), OAK, m.planks(m.y + m.z, m.x, 3, 0.5))
    for x in 0, 26:
        m.add(m.mask(at[x : x + 2, :, :10], at[x : x + 2, :3, :]), OAK, m.planks(m.y, m.z, 3, 0.36))
    m.paint(at[3:25, 2:7, 6], SCARLET, 0.35)
    return m


def hearth():
    """A hooded fireplace with a fire in it."""
    m = Model(30, 11, 43)
    m.add(m.mask(at[1:29, :6, :22], at[4:26, :5, :32], at[7:23, :4, :]), SANDSTONE, m.masonry())
    m.add(at[:, :, :1], PAVING, m.mottled(0.5))
    m.add(at[:, :7, 18:21], OAK, m.planks(m.z, m.x, 9, 0.42))
    m.cut(at[6:24, 3:, 1:17])
    m.paint(at[5:25, 2:5, :18], FIRE, 0)
    m.paint(m.mask(at[5:25, 2:5, :18]) & (m.z + 2 * m.noise(2, 2, 64) > 6), IRON, 0.12)
    m.add(m.mask(at[9:21, 6:8, 1:3]), OAK, 0.15 + 0.1 * m.noise(2))
    rows = "....#..... ....##.... .#..##..#. .#.####.#. .########. ########## ########## ##########"
    flames = m.stencil(rows, 10, 3) & (m.y == 5) | m.mask(at[10:20, 5, 1:3])
    m.add(flames, FIRE, 1.05 - 0.07 * m.z - 0.08 * np.abs(m.x - 14.5), glows=True)
    arms = m.stencil("###### ###### ###### ###### .####. ..##..", 12, 24) & (m.y == 4)
    m.paint(arms, SCARLET, 0.45)
    m.paint(arms & (m.z == 27), GOLD, 0.6)
    return m


def sunburst():
    m = Model(10, 2, 15)
    rows = "....##.... " * 2 + "...####... ########## ########## ...####... " + "....##.... " * 7
    m.add(m.stencil(rows + "..######.. ..######..", 0, 0), GOLD, 0.5)
    m.paint(at[4:6, :, 10:12], SCARLET, 0.5)
    return m


def crest(m):
    """Put a shield over the gate's arch."""
    m.add(m.mask(at[12:18, 27, 37:43], at[13:17, 27, 35:37]), SCARLET, 0.45)
    m.paint(m.stencil("..##.. .####. ##..## #....#", 12, 38) & (m.y == 27), GOLD, 0.7)


def models():
    """The theme's solids, by file name."""
    simple = barrel, crate, sacks, stores, cask, table, desk, bed, shelf, rack, pew, hearth
    return {each.__name__: each() for each in simple} | {
        "rubble": rubble(SANDSTONE),
        "chips": chips(SANDSTONE),
        "altar": altar(SANDSTONE, SCARLET, sunburst()),
        "well": well(PAVING, OAK, MOAT),
        "tree": tree(LEAF),
        "exit": stair_gate(SANDSTONE, DAYLIGHT, crest),
    }
