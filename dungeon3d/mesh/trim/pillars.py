"""Pillars: at the corners of walls, and at even steps along those of halls and courtyards."""

from typing import NamedTuple

import numpy as np

from ...grid import Array, Mask, concat_rows, take_rows
from ...grid.grouping import expand_groups
from ...level import CELL
from ...level.tiles import Decor
from .quads import Quads, points, quads, ribbon, together
from .site import Borders, Site, followers

# From the foot up: the radius as a share of the depth, and the y from the foot or from the top.
_RADII = np.array([1.3, 1.3, 1, 1, 1.45, 0])
_FROM_FOOT, _FROM_TOP = np.array([0, 0.45, 0.6]), np.array([-0.4, 0, 0.2])
_SQUARE = np.array([-1 + 1j, 1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j])
_FACINGS = np.array([1j, 1, -1j, -1])
_CORNER = 0.5  # the cosine of the least turn
_HALL = 0.5  # higher than a passage


class _Spots(NamedTuple):
    places: Array  # complex
    outwards: Array
    floor: Array
    top: Array
    is_roofed: Mask
    is_convex: Mask


def pillars(site: Site, decor: Decor) -> Quads:
    walls = site.borders
    walls = walls.take(walls.is_closed & walls.is_plain & site.suits(decor, walls))
    spots = _spots(site, walls, decor.spacing)
    kept = site.owns(spots.places) & (spots.top - spots.floor > 1.5) & np.isfinite(spots.top)
    if any(each.kind == "arch" for each in site.level.settings.decor):
        arches = site.openings[0]
        kept &= ~np.isin(spots.places, [arches.starts, arches.ends])
    spots = take_rows(spots, kept)

    ys = np.hstack([spots.floor[:, None] + _FROM_FOOT, spots.top[:, None] + _FROM_TOP])
    ys[~spots.is_roofed, 3:] += 0.1  # clear of the wall's top
    plans = spots.places[:, None, None] + _RADII[:, None] * _SQUARE * decor.depth / CELL
    rings = points(plans, ys[..., None])
    sides = ribbon(*(each.reshape(-1, 5, 3) for each in (rings[:, :-1], rings[:, 1:])))
    is_seen = (spots.outwards[:, None] * _FACINGS.conj()).real > -0.5
    by_secret = site.level.settings.of_kind("secret")[
        site.tiles_at(spots.places + _SQUARE[:4, None] / 2)
    ]
    is_free = spots.is_convex | ~spots.is_roofed | by_secret.any(axis=0)  # now, or once it opens
    is_seen = (is_seen | is_free[:, None])[:, None].repeat(5, axis=1)
    is_seen[spots.is_roofed, -1] = False
    return together([quads(sides.reshape(-1, 20, 4, 3), spots.outwards).take(is_seen.ravel())])


def _spots(site: Site, walls: Borders, spacing: int) -> _Spots:
    floor, tops = site.sectors.floor[walls.front], site.tops(walls)
    is_roofed = np.isfinite(site.sectors.ceiling[walls.front])
    before = followers(*([end.real, end.imag] for end in (walls.starts, walls.ends)))
    turns = walls.normals * walls.normals[before].conj()
    corners = _Spots(
        walls.starts,
        (walls.normals + walls.normals[before]) / np.sqrt(2),
        np.minimum(floor, floor[before]),
        np.maximum(tops, tops[before]),
        is_roofed & is_roofed[before],
        turns.imag < 0,
    )

    is_hall = ~is_roofed | (tops - floor > site.level.settings.wall_height + _HALL)
    is_square = (walls.starts == np.round(walls.starts)) & (walls.ends == np.round(walls.ends))
    lengths = np.abs(walls.ends - walls.starts).astype(np.intp) * (is_hall & is_square)
    owners, steps = expand_groups(lengths)
    ways = -1j * walls.normals[owners]
    places = walls.starts[owners] + steps * ways
    carries_on = (steps > 0) | ((before >= 0) & (turns.real > 0.99))[owners]
    is_even = np.rint((places * ways.conj()).real) % spacing == 0
    never = np.zeros(len(owners), bool)
    along = _Spots(places, 1j * ways, floor[owners], tops[owners], is_roofed[owners], never)
    is_corner = (before >= 0) & (turns.real < _CORNER)
    return concat_rows([take_rows(corners, is_corner), take_rows(along, carries_on & is_even)])
