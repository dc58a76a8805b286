"""Skirting and cornices: a profile swept along the walls, and mitred at their corners."""

from collections.abc import Callable

import numpy as np

from ...grid import Array, Mask
from ...grid.grouping import expand_groups
from ...level.decor.lattice import fractal_noise
from ...level.tiles import Decor
from .context import TrimContext, TrimEdges
from .quads import NO_SECRET, Quads, join_quads, make_quads, points_3d, ribbon

# Profiles: distance from the wall and height, as fractions of the decor's depth and height.
_SKIRTING = np.array([(0, 0), (1, 0), (0.8, 0.75), (0, 1)])
_SCREE = np.array([(0, 0), (1, 0), (0, 1), (0, 1)])  # rough skirting: a slope with no ledge
_CORNICE = np.array([(0, -1), (0.35, -0.4), (1, 0), (0, 0)])
# A cornice is scaled within these bounds to cover the whole of a low step in the ceiling.
_MIN_SCALE, _MAX_SCALE = 0.4, 1.7
# Rock against a step in the floor, from its foot to its lip: how far it stands out, as a fraction
# of the depth; its height, as a fraction of the step's; and whether it drops below that.
_BANK = np.array([(0, 0, 0), (1.3, 0, 0), (1, 1, 1), (0, 1, 0)])
_SHOULDER = 0.3  # world units by which it may drop
_SHORE = 1.5  # the size of a bank in water, which shelves like a beach; a dry one's is at most 1
_LOWEST_BANK = 0.15  # world units; a lower step stays bare
# Rock on an outer corner, from its foot up: how far it stands out, as a fraction of the depth; and
# its least height and the most that chance adds to that, as fractions of the corner's.
_OUTCROP = np.array([(1.3, 0, 0), (0.15, 0.1, 0.2), (0.95, 0.35, 0.35), (0, 1, 0)])
# Its quads. Points 4 and 5 are on the wall to its left, and 6 and 7 on that to its right.
_OUTCROP_QUADS = np.array([(4, 0, 1, 5), (5, 1, 2, 3), (0, 6, 7, 1), (2, 1, 7, 3)])
_SHARP = 0.7  # radians by which a wall must turn to get one
_WING, _TALLEST = 0.9, 4.5  # world units that it reaches along the walls, and up them


def skirting(context: TrimContext, decor: Decor) -> Quads:
    """Build skirting boards along the foot of walls, except in water, on stairs and in doorways.

    Rough skirting that suits the plain wall also covers the steps in the floor.
    """
    edges, sectors = context.edges, context.sectors
    walls = edges.take(edges.is_closed & context.suits(decor, edges))
    edges = walls.take(walls.is_plain & ~_is_wet(context, walls))
    if decor.rough:
        edges = _subdivided(edges, context.level.square_cells)
    ys = sectors.floor[edges.front]
    is_seen = np.broadcast_to([False, True, True], (len(ys), 3))
    profile = _SCREE if decor.rough else _SKIRTING
    boards = _sweep_profile(context, decor, edges, profile, ys, np.ones(len(ys)), is_seen)
    if not decor.rough:
        return boards
    banks = [_banks(context, decor)] if not decor.on or "wall" in decor.on else []
    return join_quads([boards, _outcrops(context, decor, walls), *banks])


def _outcrops(context: TrimContext, decor: Decor, walls: TrimEdges) -> Quads:
    """Build a crooked ridge of rock up each sharp outer corner that has no arch."""
    level, sectors = context.level, context.sectors
    lengths = np.abs(walls.ends - walls.starts) * level.cell_size
    before = walls.predecessors()
    turns = np.angle(walls.normals * walls.normals[before].conj())
    is_kept = (before >= 0) & (turns < -_SHARP) & (np.minimum(lengths, lengths[before]) > _WING / 2)
    is_kept &= ~np.isin(walls.starts, context.openings[0][:2]) & walls.is_own
    pairs = np.stack([before, np.arange(len(before))])[:, is_kept]
    right = walls.take(is_kept)
    outwards = right.normals * np.exp(-0.5j * turns[is_kept])
    feet = sectors.floor[walls.front[pairs]].min(axis=0)[:, None]
    tops = np.minimum(context.tops(walls)[pairs].min(axis=0)[:, None], feet + _TALLEST)

    squares = 3 * right.starts[:, None] / level.square_cells + np.arange(len(_OUTCROP))
    outs = _OUTCROP[:, 0] * decor.rough * decor.depth * (1 - fractal_noise(squares, 56) / 2)
    ys = feet + (tops - feet) * (_OUTCROP[:, 1] + _OUTCROP[:, 2] * fractal_noise(squares, 64))
    ridge = points_3d(right.starts[:, None] + outwards[:, None] * outs / level.cell_size, ys)
    wings = walls.normals[pairs] * np.minimum(lengths[pairs], _WING) * [[1j], [-1j]]
    on_walls = points_3d((right.starts + wings / level.cell_size)[..., None], ys[:, :2])
    sides = np.concatenate([ridge, *on_walls], axis=1)[:, _OUTCROP_QUADS]
    return make_quads(sides, outwards, context.secrets_behind(right, feet[:, 0]))


def _banks(context: TrimContext, decor: Decor) -> Quads:
    """Build uneven rock over the sides of ledges, pits and pools, and over the risers of stairs."""
    edges, sectors, square = context.edges, context.sectors, context.level.square_cells
    is_step = sectors.is_open[edges.back]
    is_step &= sectors.floor[edges.back] > sectors.floor[edges.front] + _LOWEST_BANK
    is_step &= sectors.floor[edges.back] < sectors.ceiling[edges.front]
    is_short = np.abs(edges.ends - edges.starts) <= square / 2
    is_step &= ~(is_short & context.sector_map.is_tread[edges.back])  # the end of a tread
    for side in -1, 1:
        beside = (edges.starts + edges.ends) / 2 + side * edges.normals / 4
        is_step &= ~context.is_framed[context.tiles_at(beside)]
    edges = _subdivided(edges.take(is_step), square / 2)
    feet, lips = sectors.floor[edges.front], sectors.floor[edges.back]
    steps = (lips - feet)[:, None]
    is_wet = _is_wet(context, edges)[:, None] & ~context.sector_map.is_tread[edges.back, None]
    sizes = decor.rough * decor.depth * np.where(is_wet, _SHORE, np.minimum(steps, 1))

    def shape(corners: Array) -> tuple[Array, Array]:
        squares = np.where(is_wet, 1, 3) * corners[:, None] / square
        outs = _BANK[:, 0] * sizes * (1.1 - fractal_noise(squares, 32))
        drops = _BANK[:, 2] * np.minimum(steps, _SHOULDER) * fractal_noise(squares, 40)
        ys = feet[:, None] + _BANK[:, 1] * steps - drops
        for each in outs, ys:  # a shore has no shoulder
            each[is_wet[:, 0], 2] = each[is_wet[:, 0], 3]
        return outs, ys

    secrets = np.full(len(feet), NO_SECRET)
    is_seen = np.broadcast_to([False, True, True], (len(feet), 3))
    return _sweep(context, edges, [feet, lips], shape, secrets, is_seen, is_rough=True)


def _is_wet(context: TrimContext, edges: TrimEdges) -> Mask:
    """Return whether water lies in front of each edge."""
    ripples = np.array([tile.ripples for tile in context.level.tiles])
    return np.asarray(ripples[context.sectors.floor_tile[edges.front]])


def cornice(context: TrimContext, decor: Decor) -> Quads:
    """Build cornices along the top of walls, and along steps in the ceiling, but under no vault."""
    edges, sectors = context.edges, context.sectors
    ys = context.tops(edges)
    feet = np.where(edges.is_closed, sectors.floor[edges.front], sectors.ceiling[edges.back])
    with np.errstate(invalid="ignore"):  # under open sky this is inf − inf
        scales = (ys - feet) / decor.height
        scales[scales > np.where(edges.is_closed, 1, _MAX_SCALE)] = 1
    kept = np.isfinite(ys) & (scales > _MIN_SCALE) & edges.is_plain & context.suits(decor, edges)
    kept &= np.isinf(context.vault_ys((edges.starts + edges.ends) / 2 + edges.normals / 4))
    is_seen = (ys < sectors.ceiling[edges.front])[:, None] | [True, True, False]
    return _sweep_profile(
        context, decor, edges.take(kept), _CORNICE, ys[kept], scales[kept], is_seen[kept]
    )


def _subdivided(edges: TrimEdges, length: float) -> TrimEdges:
    """Cut edges into equal pieces of about `length` cells."""
    counts = np.rint(np.abs(edges.ends - edges.starts) / length).astype(int).clip(1)
    owners, numbers = expand_groups(counts)
    steps, edges = ((edges.ends - edges.starts) / counts)[owners], edges.take(owners)
    starts = edges.starts + numbers * steps
    return edges._replace(starts=starts, ends=starts + steps)


def _sweep_profile(
    context: TrimContext,
    decor: Decor,
    edges: TrimEdges,
    profile: Array,
    ys: Array,
    scales: Array,
    is_seen: Array,
) -> Quads:
    """Sweep a profile along edges at heights `ys`.

    `scales` is (n,), and `is_seen` is (n, 3): which of the profile's three sides to build.
    """
    outs = profile[:, 0] * scales[:, None] * decor.depth
    rises = profile[:, 1] * scales[:, None] * decor.height
    secrets = context.secrets_behind(edges, ys + rises.min(axis=1))

    def shape(corners: Array) -> tuple[Array, Array]:
        # A section shrinks as a whole, or it could become a fin or an overhang.
        squares = 2 * corners[:, None] / context.level.square_cells
        sizes = 1 - decor.rough * fractal_noise(squares, 32) if decor.rough else 1
        return outs * sizes, ys[:, None] + rises * sizes

    return _sweep(context, edges, [ys, scales], shape, secrets, is_seen, bool(decor.rough))


def _sweep(
    context: TrimContext,
    edges: TrimEdges,
    keys: list[Array],
    shape: Callable[[Array], tuple[Array, Array]],
    secrets: Array,
    is_seen: Array,
    is_rough: bool,
) -> Quads:
    """Sweep a section along edges, mitred where they meet with equal `keys`, and else capped.

    `shape` gives the section at one end of each edge: (n, 4) distances from it, and (n, 4) y.
    Rough rock has no sharp mitre and no cut end: it tapers into the wall.
    """
    before, after = edges.predecessors(*keys), edges.successors(*keys)

    def section(corners: Array, others: Array) -> Array:
        own, other = edges.normals, np.where(others < 0, edges.normals, edges.normals[others])
        mitres = (own + other) / np.maximum(1 + (own * other.conj()).real, 0.7)
        if is_rough:
            mitres = (own + other) / 2 * (others >= 0)
        outs, ys = shape(corners)
        return points_3d(corners[:, None] + mitres[:, None] * outs / context.level.cell_size, ys)

    left, right = section(edges.starts, before), section(edges.ends, after)
    sides = make_quads(np.roll(ribbon(right, left), 1, axis=2), edges.normals, secrets)
    is_built = edges.is_own & ((before >= 0) | (after >= 0) | (not is_rough))
    batches = [sides.take((is_seen & is_built[:, None]).ravel())]
    for cap, others in (left, before), (right[:, ::-1], after):
        is_open = (others < 0) | (secrets[others] != secrets)
        batches.append(make_quads(cap, edges.normals, secrets).take(is_open & edges.is_own))
    return join_quads(batches)
