"""Solids that several themes have, each in its own materials."""

import numpy as np
from art.brushes import ramp
from art.palettes import BRASS, FIRE, IRON, IVORY, MOSS, ROPE

from .model import Model, at, scramble

BARK = ramp("1E1618", "46342A", "73583C", "A08458", steps=12)


def candle(m, x, y, z, tall=3, flame=FIRE):
    """Stand a burning candle on a model."""
    m.add(at[x, y, z : z + tall], IVORY, 0.8)
    m.add(at[x, y, z + tall], flame, 0.6, glows=True)


def mossy(m, below, palette=MOSS):
    """Let moss creep up a model in patches, to about a height."""
    reach = below * (0.3 + 0.6 * m.noise(3, 3, 64, seed=3) + 0.25 * m.noise(1, 1, 64))
    m.paint(m.z < reach, palette, 0.45 + 0.15 * m.noise())


def stones(palette, shape, boxes):
    """Loose blocks, each of its own tone."""
    m = Model(*shape)
    for number, box in enumerate(boxes):
        m.add(box, palette, m.mottled(0.5 + 0.1 * scramble(number), 2) + 0.08 * m.noise())
    return m


def rubble(palette):
    """Fallen masonry."""
    boxes = (
        at[2:10, :5, :4],
        at[10:15, 1:7, :3],
        at[6:12, :4, 4:7],
        at[:3, 6:9, :2],
        at[6:8, 8:, :1],
    )
    return stones(palette, (15, 10, 7), boxes)


def chips(palette):
    """A few small stones."""
    boxes = at[:5, :4, :2], at[1:4, :3, 2], at[8:, 3:6, :2], at[3:5, 8:, :1]
    return stones(palette, (12, 10, 3), boxes)


def well(stone, wood, water):
    """A round well with a windlass and a bucket."""
    m = Model(26, 26, 21)
    m.add(m.drum(13, 13, 12, 0, 11), stone, m.masonry(6, 3))
    m.paint(at[:, :, 9:11], stone, m.mottled(0.7))
    m.cut(m.drum(13, 13, 8, 5, 11))
    m.paint(m.drum(13, 13, 8, 4, 5), water, 0.3 + 0.1 * m.noise(3, 1))
    mossy(m, 5)
    m.add(m.mask(at[2:4, 12:14, 11:], at[22:24, 12:14, 11:]), wood, 0.35)
    m.add(at[4:22, 12:14, 17:19], wood, 0.5)
    m.paint(at[9:16, :, 17:19], ROPE, 0.45 + 0.25 * (m.x % 2))
    m.add(at[12, 13, 12:17], ROPE, 0.5)
    m.add(at[11:15, 11:15, 8:12], wood, 0.55)
    m.paint(at[11:15, 11:15, 10], IRON, 0.5)
    m.add(m.mask(at[24, 12, 14:18], at[25, 12, 14]), IRON, 0.6)
    return m


def altar(stone, cloth, emblem, flame=FIRE):
    """A draped altar on a step, with two candles."""
    m = Model(28, 16, 30)
    m.add(at[:, :, :2], stone, m.mottled(0.45))
    m.add(at[4:24, :10, 2:13], stone, m.mottled(0.55))
    m.shade(m.mask(at[5:9, :, 4:11], at[19:23, :, 4:11]), -0.16)
    m.add(at[2:26, :11, 13:15], stone, m.mottled(0.7))
    m.add(at[10:18, 10, 5:13], cloth, 0.5)
    runner = m.mask(at[10:18, :, 13:15], at[10:18, 10, 5:13])
    m.paint(runner, cloth, 0.5 + 0.07 * (m.x % 2))
    m.paint(runner & ((m.x == 10) | (m.x == 17) | (m.z == 5)), BRASS, 0.7)
    m.paint(m.stencil(".##. #### .##.", 12, 8) & runner, BRASS, 0.8)
    m.put(emblem, 14 - emblem.shape[0] // 2, 1, 15)
    for x in 5, 22:
        m.add(at[x, 4, 15:18], BRASS, 0.6)
        candle(m, x, 4, 18, 4, flame)
    return m


def stair_gate(stone, light, ornament):
    """An exit: a porch whose steps climb through an arch to a bright doorway.

    The doorway shines through its back too, and a window through each side and the roof.
    """
    m = Model(30, 28, 44)
    off_middle = np.abs(m.x - 14.5)
    m.add(m.mask(at[1:29, :24, :38], at[:, 22:, :40]), stone, m.masonry())
    m.add(at[:, :, 38:41], stone, m.mottled(0.68))
    m.add(at[8:22, 24:, 41:], stone, m.mottled(0.6))
    in_front = m.y >= 22
    ring = _arched(m, off_middle, 15, 38) & in_front
    voussoirs = np.where(m.z > 26, np.arctan2(m.z - 26, off_middle) * 3.2, m.z / 5).astype(int)
    m.paint(ring, stone, m.mottled(0.62) + 0.12 * (voussoirs % 2))
    m.cut(_arched(m, off_middle, 11, 34) & (m.y >= 2))

    # The light of the doorway is painted on the stair and the walls round it.
    glow = np.clip(1 - m.y / 27, 0, 1)
    lining = _arched(m, off_middle, 12, 35) & (m.y < 23)
    m.paint(lining, light, 0.45 * glow + m.masonry(tone=0.1) * 0.6, glows=True)
    treads = (22 - m.y) // 4 * 2 + 2
    steps = (off_middle < 11) & (m.y >= 2) & (m.y < 23) & (m.z < np.minimum(treads, 10))
    m.add(steps, light, 0.04 + 0.4 * glow + 0.26 * (m.z % 2), glows=True)
    door = _arched(m, off_middle, 8, 33) & (m.z >= 10) & (m.y < 2)
    m.paint(door, light, 1.05 - 0.045 * np.hypot(off_middle, (m.z - 18) / 2), glows=True)
    window = _arched(m, np.abs(m.y - 11.5), 3, 30) & (m.z > 17) & (off_middle > 12)
    m.paint(window, light, 0.75, glows=True)
    m.paint(at[10:20, 6:18, 40], light, 0.75 - 0.5 * (m.y % 4 == 1), glows=True)
    ornament(m)
    return m


def _arched(m, off_middle, half, top):
    """The mask of an opening whose head is rounded in three steps."""
    steps = (half, top - 0.7 * half), (0.8 * half, top - 0.3 * half), (0.45 * half, top)
    return np.any([(off_middle < wide) & (m.z < int(high)) for wide, high in steps], axis=0)


def foliage(m, where, palette, tone=0.5):
    """Fill a box or mask with clumps of leaves, each lit from above."""
    mask = m.mask(where)
    low, high = m.z[mask].min(), m.z[mask].max()
    row = (m.z + (m.x + m.y) // 3) // 2
    clumps = 0.16 * scramble((m.x + row) // 2, (m.y + row) // 2, row) + 0.1 * m.noise()
    m.add(mask, palette, tone + clumps + 0.3 * ((m.z - low) / max(high - low, 1) - 0.5))


def trunk(m, x, y, tall):
    """Plant a trunk, three voxels wide round this column, in a bed of earth."""
    m.add(m.drum(x + 0.5, y + 0.5, 6, 0, 1), BARK, 0.62 + 0.14 * m.noise())
    butt = at[x - 2 : x + 3, y - 2 : y + 3, :4]
    m.add(
        m.mask(at[x - 1 : x + 2, y - 1 : y + 2, :tall], butt), BARK, 0.5 + 0.16 * m.noise(1, 1, 3)
    )


def tree(leaves, blossom=None):
    """A broad tree, at 8 voxels to a unit. Its boughs begin well above a hedge."""
    m, whole = Model(33, 33, 48), Model(33, 33, 56)
    boughs = at[11:15, 15:18, 22:26], at[18:23, 15:18, 23:26]
    m.add(m.mask(*boughs), BARK, 0.45 + 0.16 * m.noise(1, 1, 5))
    clumps = (
        (at[6:26, 6:26, 29:41], 0.45),
        (at[:13, 9:22, 25:34], 0.42),
        (at[20:, 12:25, 25:36], 0.5),
        (at[9:21, 20:, 27:37], 0.46),
        (at[12:24, :12, 26:35], 0.4),
        (at[9:22, 10:23, 39:], 0.62),
        (at[3:11, 14:24, 35:43], 0.58),
        (at[19:29, 4:15, 36:43], 0.56),
        (at[3:10, 3:11, 28:34], 0.55),
    )
    for box, tone in clumps:
        foliage(m, box, leaves, tone)
    if blossom is not None:
        m.paint((m.materials == 2) & (m.noise(seed=5) > 0.9), blossom, 0.65)
    whole.put(m, 0, 0, 8)
    trunk(whole, 16, 16, 38)
    return whole
