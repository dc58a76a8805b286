"""Arches round doors, windows and the mouths of passages."""

from itertools import pairwise

import numpy as np

from ...grid import Array
from ...level.decor.lattice import fractal_noise
from ...level.doorways import doorways_in
from ...level.tiles import Decor
from .context import TrimContext
from .quads import Quads, join_quads, make_quads, points_3d, ribbon

QUARTER_CIRCLE = np.exp(1j * np.linspace(np.pi, np.pi / 2, 4))  # from its left end to its top
_ROUGH_QUARTER = QUARTER_CIRCLE[[0, 2, 3]]
_ARCH_INSET = 0.05  # world units by which an arch stands into its opening
_SILL = 0.6  # the breadth of a sill, as a fraction of its arch's
_RAGGED = 0.25  # world units by which a rough one may stand further in; twice that in a window


def arches(context: TrimContext, decor: Decor) -> Quads:
    """Build a frame with rounded top corners round each door, window and passage mouth.

    A window's frame has a sill.
    """
    found, feet, heads = context.openings
    found, feet, heads = found.take(own := found.is_own), feet[own], heads[own]
    behind = context.tiles_at(found.starts - found.normals * (0.5 + 0.5j))
    has_sill = context.level.settings.of_kind("window")[behind]
    widths = np.abs(found.ends - found.starts) * context.level.cell_size
    radii = np.minimum(decor.curve, np.minimum(widths / 2 - _ARCH_INSET, 0.45 * (heads - feet)))
    # Outlines are complex, in world units: distance along the opening + i × y.
    centres = (_ARCH_INSET + radii + 1j * (heads - _ARCH_INSET - radii))[:, None]
    outlines, quarter = [], _ROUGH_QUARTER if decor.rough else QUARTER_CIRCLE
    for breadth in 0, decor.height:
        corner = centres + (radii + breadth)[:, None] * quarter
        bottoms = feet + has_sill * (_ARCH_INSET - _SILL * breadth)
        left = np.hstack([corner[:, :1].real + 1j * bottoms[:, None], corner])
        right = widths[:, None] - left[:, ::-1].conj()
        last = np.where(has_sill, left[:, 0], right[:, -1])  # a repeated point makes no quad
        outlines.append(np.hstack([left, right, last[:, None]]))
    depths = decor.depth, decor.depth
    if decor.rough:  # its rim is ragged, and its outer edge sinks into the wall
        squares = found.starts[:, None] / context.level.square_cells + outlines[0]
        inwards = (outlines[0] - outlines[1]) / decor.height
        inwards *= 1 + has_sill[:, None]
        outlines[0] = outlines[0] + inwards * decor.rough * _RAGGED * fractal_noise(squares, 48)
        depths = decor.depth, decor.depth * (1 - decor.rough)
    # Under the sky it reaches back to the door, or the sky would show between them.
    is_gateway = context.level.is_gate[behind] & np.isinf(context.sectors.ceiling[found.back])
    reaches = np.maximum(2 * decor.depth, is_gateway * context.level.cell_size / 2)[:, None]
    (inner, inner_back), (outer, outer_back) = (
        extrude(context, found.starts, found.normals, each, ahead, reaches)
        for each, ahead in zip(outlines, depths, strict=True)
    )
    paths = [inner, outer, outer_back, inner_back, inner]
    if decor.rough == 1:  # a ridge, whose sides both sink into the wall
        paths = [outer_back, inner, outer]
    sides = np.stack([ribbon(*pair) for pair in pairwise(paths)], axis=1)
    return join_quads([make_quads(sides, found.normals), _jambs(context, decor)])


def _jambs(context: TrimContext, decor: Decor) -> Quads:
    """Build a jamb from sill to lintel in each end of a window that has no wall."""
    level = context.level
    found = doorways_in(level, level.settings.of_kind("window"), context.box)
    is_floor = level.settings.of_kind("floor", "stairs") & level.is_free
    which, ends = np.nonzero(is_floor[found.jambs])
    found = found.take(which)
    outwards, breadth = (2 * ends - 1) * found.axes, decor.height / level.cell_size
    middles = found.middles + outwards * (found.widths - breadth) / 2
    plans = found._replace(middles=middles, widths=np.full(len(which), breadth)).corners()
    spans = context.real_map.roofed().at(found.cols, found.rows).span
    sills, lintels = (points_3d(plans[:, [0, 1, 2, 3, 0]], ys[:, None]) for ys in spans)
    return make_quads(ribbon(sills, lintels), np.zeros(len(which), complex))


def extrude(
    context: TrimContext,
    starts: Array,
    normals: Array,
    outlines: Array,
    ahead: float,
    behind: Array | float,
) -> tuple[Array, Array]:
    """Extrude (n, k) upright complex outlines; return the front and back paths, (n, k, 3) each.

    `ahead` and `behind` are distances along `normals`, in world units.
    """
    front, back = (
        points_3d(
            starts[:, None]
            + normals[:, None] * (by - 1j * outlines.real) / context.level.cell_size,
            outlines.imag,
        )
        for by in (ahead, -behind)
    )
    return front, back
