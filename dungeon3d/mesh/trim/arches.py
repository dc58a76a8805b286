"""Trim that spans from wall to wall: arches round openings, and beams under ceilings."""

from itertools import pairwise

import numpy as np

from ...grid import Array, crop, lookup
from ...grid.rectangles import runs_along_rows
from ...level.body import EYE_HEIGHT, HEAD_CLEARANCE
from ...level.tiles import Decor
from .context import TrimContext
from .quads import Quads, join_quads, make_quads, points_3d, ribbon

_QUARTER_CIRCLE = np.exp(1j * np.linspace(np.pi, np.pi / 2, 4))  # from its left end to its top
_ARCH_INSET = 0.05  # world units by which an arch stands into its opening


def arches(context: TrimContext, decor: Decor) -> Quads:
    """Build a frame with rounded top corners round each door, window and passage mouth."""
    found, feet, heads = context.openings
    found, feet, heads = found.take(own := found.is_own), feet[own], heads[own]
    widths = np.abs(found.ends - found.starts) * context.level.cell_size
    radii = np.minimum(decor.curve, np.minimum(widths / 2 - _ARCH_INSET, 0.45 * (heads - feet)))
    # Outlines are complex, in world units: distance along the opening + i × y.
    centres = (_ARCH_INSET + radii + 1j * (heads - _ARCH_INSET - radii))[:, None]
    outlines = []
    for radius in radii, radii + decor.height:
        corner = centres + radius[:, None] * _QUARTER_CIRCLE
        left = np.hstack([corner[:, :1].real + 1j * feet[:, None], corner])
        outlines.append(np.hstack([left, widths[:, None] - left[:, ::-1].conj()]))
    (inner, inner_back), (outer, outer_back) = (
        _extrude(context, found.starts, found.normals, each, decor.depth, 2 * decor.depth)
        for each in outlines
    )
    paths = inner, outer, outer_back, inner_back, inner
    sides = np.stack([ribbon(*pair) for pair in pairwise(paths)], axis=1)
    return join_quads([make_quads(sides, found.normals)])


def beams(context: TrimContext, decor: Decor) -> Quads:
    """Build a grid of ceiling beams, with curved brackets where they meet walls."""
    # Beams from north to south are shallower, or the undersides would z-fight where they cross.
    ys = _even_ceilings(context, decor)
    return join_quads(
        [
            *_parallel_beams(context, decor, ys, False, 1),
            *_parallel_beams(context, decor, ys, True, 0.8),
        ]
    )


def _parallel_beams(
    context: TrimContext, decor: Decor, even: Array, is_turned: bool, scale: float
) -> list[Quads]:
    """Build beams on every `spacing`th line between squares, west to east unless `is_turned`.

    `even` is the result of `_even_ceilings`, and `scale` multiplies the beams' height.
    """
    sector_map, sectors, area = context.sector_map, context.sectors, context.box.grown(1)
    near, grid = area.relative_to(sector_map.box).slices, crop(context.level.grid, area)
    cells, ceilings = (
        sector_map.cells[near],
        np.where(lookup(context.is_framed, grid), np.nan, even[near]),
    )
    if is_turned:
        cells, ceilings, grid = cells.T, ceilings.T, grid.T
    first_line = area.left if is_turned else area.top
    is_under = ceilings[:-2, 1:-1] == ceilings[1:-1, 1:-1]
    is_under[
        (np.arange(len(is_under)) + first_line + 1) % (decor.spacing * context.level.square_cells)
        != 0
    ] = False
    ys = np.pad(
        np.where(is_under, ceilings[1:-1, 1:-1], np.nan), ((0, 0), (1, 1)), constant_values=np.nan
    )
    left, right, lines = runs_along_rows(is_under, ys[:, 1:] != ys[:, :-1])
    tops = ys[lines, left + 1]
    heads = tops - decor.height * scale

    ends, radii = [], []
    is_solid, floors = lookup(context.level.looks_solid, grid), sectors.floor[cells]
    for along, inside, beyond in (left, left + 1, left), (right, right, right + 1):
        room = heads - np.maximum(floors[lines, inside], floors[lines + 1, inside]) - EYE_HEIGHT
        radius = np.clip(
            np.minimum(room - HEAD_CLEARANCE, (right - left) * context.level.cell_size / 2),
            0,
            decor.curve,
        )
        radii.append(radius * (is_solid[lines, beyond] & is_solid[lines + 1, beyond]))
        corners = np.stack([along, lines][:: -1 if is_turned else 1], axis=1) + context.box[:2]
        if sector_map.corners:
            corners = (
                sector_map.corners.moved_positions(corners - sector_map.box[:2], False)
                + sector_map.box[:2]
            )
        ends.append(corners @ (1, 1j))
    widths, normals = np.abs(ends[1] - ends[0]), 1j * (ends[1] - ends[0])
    first, last = ((r + 1j * (heads - r))[:, None] + r[:, None] * _QUARTER_CIRCLE for r in radii)
    outline = np.hstack([first, widths[:, None] * context.level.cell_size - last[:, ::-1].conj()])
    (inner, inner_back), (outer, outer_back) = (
        _extrude(context, ends[0], normals / widths, each, decor.depth, decor.depth)
        for each in (outline, outline.real + 1j * tops[:, None])
    )
    sides = ribbon(inner, outer), ribbon(inner_back, inner), ribbon(outer_back, inner_back)
    caps = np.stack([inner_back, inner, outer, outer_back], axis=2)
    none = np.zeros(len(tops), complex)
    return [
        make_quads(np.stack(sides, axis=1), none),
        make_quads(caps[:, 0], none).take(radii[0] == 0),
        make_quads(caps[:, -1, ::-1], none).take(radii[1] == 0),
    ]


def _even_ceilings(context: TrimContext, decor: Decor) -> Array:
    """Return the y of each cell's ceiling; NaN where it slopes, or has no room for a beam."""
    sector_map, sectors = context.sector_map, context.sectors
    has_room = sectors.ceiling - sectors.floor > EYE_HEIGHT + decor.height + HEAD_CLEARANCE
    is_roofed = (sectors.is_open | sectors.is_hole) & (sectors.ceiling_tile > 0)
    ys = np.where(is_roofed & has_room, sectors.ceiling, np.nan).take(sector_map.padded)
    climbing = sector_map.stairs.take(sector_map.stairs.ceiling[:, 1] != 0)
    ys[climbing.rows - sector_map.box.top + 1, climbing.cols - sector_map.box.left + 1] = np.nan
    return np.asarray(ys[1:-1, 1:-1])


def _extrude(
    context: TrimContext,
    starts: Array,
    normals: Array,
    outlines: Array,
    ahead: float,
    behind: float,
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
