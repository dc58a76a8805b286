"""Pillars: at the corners of walls, and evenly spaced along the walls of halls and courtyards."""

from typing import NamedTuple

import numpy as np

from ...grid import Array, Mask, concat_rows, take_rows
from ...grid.grouping import expand_groups
from ...grid.regions import union_find
from ...level.tiles import Decor
from .context import TrimContext, TrimEdges
from .quads import Quads, join_quads, make_quads, points_3d, ribbon

# A pillar's six rings, from the bottom up: their half-widths as multiples of the decor's depth, and
# their heights in world units, three from the floor and three from the top.
_RADII = np.array([1.3, 1.3, 1, 1, 1.45, 0])
_FROM_FOOT, _FROM_TOP = np.array([0, 0.45, 0.6]), np.array([-0.4, 0, 0.2])
_SQUARE = np.array([-1 + 1j, 1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j])  # a ring's closed outline
_FACINGS = np.array([1j, 1, -1j, -1])  # the normal of each side of a ring
_CORNER_COS = 0.5  # a wall that turns by more than this cosine gets a pillar
_CORBEL = 0.55  # world units that a corbel reaches down the wall
_INTO_VAULT = 0.05  # world units by which a capital reaches past it
_HALL_RISE = 0.5  # world units above `wall_height` from which a room counts as a hall


class _Spots(NamedTuple):
    """Candidate positions for pillars, (n,) each. Points are complex: column + i × row."""

    places: Array
    outwards: Array  # the direction away from the wall
    floor: Array
    top: Array
    is_roofed: Mask
    is_convex: Mask
    is_corbel: Mask  # only a capital, under the end of a rib


def pillars(context: TrimContext, decor: Decor) -> Quads:
    """Build square pillars with a base and a capital, leaving out the sides inside walls."""
    walls = context.edges
    walls = walls.take(walls.is_closed & walls.is_plain & context.suits(decor, walls))
    spots = _pillar_spots(context, walls, decor.spacing)
    kept = context.owns(spots.places) & (spots.top - spots.floor > 1.5) & np.isfinite(spots.top)
    if any(each.kind == "arch" for each in context.level.settings.decor):
        arches = context.openings[0]
        kept &= ~np.isin(spots.places, [arches.starts, arches.ends])
    spots = take_rows(spots, kept)
    radii = np.tile(_RADII * decor.depth / context.level.cell_size, (len(spots.places), 1))
    radii[spots.is_corbel, :4] = 0
    plans = spots.places[:, None, None] + radii[..., None] * _SQUARE
    springs = context.vault_ys(spots.places + _SQUARE[:4, None] / 100).min(axis=0)
    tops = np.minimum(spots.top, springs)
    ys = np.hstack([spots.floor[:, None] + _FROM_FOOT, tops[:, None] + _FROM_TOP])
    is_under_eaves = np.zeros(len(ys), bool)
    if context.roof:
        is_under_eaves |= np.isfinite(context.roof.ys_at(plans[:, -2, :4])).any(axis=1)
    ys[~spots.is_roofed & ~is_under_eaves, 3:] += 0.1  # clear of the wall's top
    ys[spots.is_corbel, 3] = tops[spots.is_corbel] - _CORBEL
    # A capital flares on up until it meets the vault.
    overhead = context.vault_ys(plans[:, -2, :4].T)
    overhead = np.where(np.isfinite(overhead), overhead, -np.inf).max(axis=0) + _INTO_VAULT
    rises = np.maximum(np.minimum(overhead, spots.top) - tops, 0) * spots.is_roofed
    ys[:, -2:] += rises[:, None]
    rings = points_3d(plans, ys[..., None])
    sides = ribbon(*(each.reshape(-1, 5, 3) for each in (rings[:, :-1], rings[:, 1:])))
    is_seen = (spots.outwards[:, None] * _FACINGS.conj()).real > -0.5
    by_secret = context.level.settings.of_kind("secret")[
        context.tiles_at(spots.places + _SQUARE[:4, None] / 2)
    ]
    is_free = spots.is_convex | ~spots.is_roofed | by_secret.any(axis=0)  # may be seen all round
    is_seen = (is_seen | is_free[:, None])[:, None].repeat(5, axis=1)
    is_seen[spots.is_roofed, -1] = context.level.storeys > 1  # or it is hidden
    sides, is_flat = sides.reshape(-1, 20, 4, 3), is_under_eaves & ~spots.is_roofed
    sides[is_flat, -1] = rings[is_flat, -2, :4]  # a pointed cap would pierce the roof
    is_seen[is_flat, -1, :-1] = False
    return join_quads([make_quads(sides, spots.outwards).take(is_seen.ravel())])


def _pillar_spots(context: TrimContext, walls: TrimEdges, spacing: int) -> _Spots:
    """Return the corners of walls, and spots `spacing` squares apart along tall or open ones.

    Where a rib ends on a wall with no pillar, the spot is a corbel's.
    """
    floor, tops = context.sectors.floor[walls.front], context.tops(walls)
    is_roofed = context.sectors.ceiling_tile[walls.front] > 0
    before = walls.predecessors()
    turns = walls.normals * walls.normals[before].conj()
    corners = _Spots(
        walls.starts,
        (walls.normals + walls.normals[before]) / np.sqrt(2),
        np.minimum(floor, floor[before]),
        np.maximum(tops, tops[before]),
        is_roofed & is_roofed[before],
        turns.imag < 0,
        np.zeros(len(before), bool),
    )

    is_hall = ~is_roofed | (tops - floor > context.level.settings.wall_height + _HALL_RISE)
    is_square = (walls.starts == np.round(walls.starts)) & (walls.ends == np.round(walls.ends))
    ribs = context.level.settings.last_decor("beam") if context.vault else None
    lengths = np.abs(walls.ends - walls.starts).astype(np.intp) * (
        (is_hall | bool(ribs)) & is_square
    )
    owners, steps = expand_groups(lengths * (lengths >= context.level.square_cells))
    directions = -1j * walls.normals[owners]
    places = walls.starts[owners] + steps * directions
    carries_on = (steps > 0) | ((before >= 0) & (turns.real > 0.99))[owners]
    square = context.level.square_cells
    is_even = np.rint((places * directions.conj()).real) % (spacing * square) == 0
    if is_roofed[owners].any():  # indoors, they stand between bays
        is_even = np.where(is_roofed[owners], _ends_a_line(context, places, spacing), is_even)
    is_pillar, never = is_even & is_hall[owners], np.zeros(len(owners), bool)
    is_corbel = ~is_pillar & _ends_a_line(context, places, ribs.spacing) if ribs else never
    along = _Spots(
        places, 1j * directions, floor[owners], tops[owners], is_roofed[owners], never, is_corbel
    )
    along = take_rows(along, carries_on & (is_pillar | is_corbel))
    if square > 1:
        return concat_rows([_true_corners(corners, walls, before, square), along])
    return concat_rows([take_rows(corners, (before >= 0) & (turns.real < _CORNER_COS)), along])


def _ends_a_line(context: TrimContext, places: Array, spacing: int) -> Mask:
    """Return whether a line between bays ends at each complex point."""
    return np.isin(places, np.concatenate([lines.ends for lines in context.bay_lines(spacing)]))


def _true_corners(joints: _Spots, walls: TrimEdges, before: Array, square: int) -> _Spots:
    """Return one spot wherever walls of fine cells turn sharply, judged over a square's length.

    `joints` has a spot at the start of each wall. The steps of a slanted wall are no corners, and
    the two corners at the end of a thin wall are one.
    """
    after = walls.successors()
    arriving = _chords(walls, before, before, square)
    leaving = _chords(walls, np.arange(len(before)), after, square)
    turns = leaving * arriving.conj()
    is_sharp = (before >= 0) & (turns.real < _CORNER_COS * np.abs(turns))
    is_short = np.abs(walls.ends - walls.starts) < 0.75 * square
    linked = np.flatnonzero(is_sharp & is_short & (after >= 0) & is_sharp[after])
    groups = union_find(len(before), linked, after[linked])

    # Each group stands at the mean of its joints, weighted by how far the wall turns at each.
    weights = is_sharp * (
        np.abs(np.angle(walls.normals * walls.normals[before].conj())) ** 2 + 1e-6
    )
    totals = np.zeros((3, len(before)), complex)
    for total, values in zip(totals, (1, joints.places, joints.outwards), strict=True):
        np.add.at(total, groups, weights * values)
    firsts = np.flatnonzero(totals[0].real > 0)
    weight, places, outwards = totals[:, firsts]
    is_merged = np.bincount(groups, minlength=len(before))[firsts] > 1
    spots = take_rows(joints, firsts)
    return spots._replace(
        places=np.round(places / weight, 4),
        outwards=outwards / np.maximum(np.abs(outwards), 1e-9),
        is_convex=spots.is_convex | is_merged,
    )


def _chords(walls: TrimEdges, firsts: Array, links: Array, length: int) -> Array:
    """Add up `length` cells of wall, from each of `firsts` on along `links`, which end at −1."""
    sides = np.append(walls.ends - walls.starts, 0)
    links, chords = np.append(links, -1), np.zeros(len(firsts), complex)
    left = np.full(len(firsts), float(length))
    for _ in range(2 * length):
        used = np.minimum(np.abs(sides[firsts]), left)
        chords += sides[firsts] * used / np.maximum(np.abs(sides[firsts]), 1e-9)
        firsts, left = links[firsts], left - used
    return chords
