"""The art that the castle example adds to its themes: walls, floors, a sign and so on."""

import numpy as np

from . import castle, forge, garden
from .brushes import X, Y, noise, over, paint
from .palettes import GOLD, SCARLET
from .surfaces import ashlar, boards, bond, variants


def cobbles(variant):
    tone = ashlar(bond(71, variant, (8,) * 8, 11), 71, variant, 0.5, 3.4, 2.6, 0.09)[0]
    return paint(tone, castle.PAVING)


def carpet():
    """A runner that goes up the picture, with a gold braid at either side."""
    across, along = np.abs(X - 31.5), np.abs(Y % 32 - 15.5)
    weave = 0.03 * noise(72, 2) + 0.03 * noise(73, 14)
    lozenge = across + along
    is_gold = (np.abs(across - 27) < 1) | (np.abs(lozenge - 10.5) < 1) | (lozenge < 3)
    cloth = paint(0.4 + weave - 0.14 * ((across > 27) | (lozenge < 10)), SCARLET)
    return over(cloth, paint(0.36 + 2 * weave, GOLD), is_gold)


def pictures():
    """The example's pictures, by file name."""
    return {
        "stone": variants(castle.wall, 142),
        "hedge": variants(garden.hedge, 111),
        "cobbles": variants(cobbles, 132),
        "boards": variants(lambda variant: paint(boards(74, variant), castle.OAK), 112),
        "carpet": carpet(),
        "standard": castle.sprites()["banner"],
        "tree": garden.sprites()["tree"],
        "sign": forge.sign(),
    }
