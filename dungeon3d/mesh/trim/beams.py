"""Beams under flat ceilings, and the ribs that they become under a vault."""

import numpy as np

from ...grid import Array
from ...grid.grouping import expand_groups
from ...level.body import EYE_HEIGHT, HEAD_CLEARANCE
from ...level.decor.shells import Shell
from ...level.tiles import Decor
from .arches import QUARTER_CIRCLE, extrude
from .bays import BayLines
from .context import TrimContext
from .quads import Quads, join_quads, make_quads, points_3d, ribbon

# Beams from north to south are shallower, or the undersides would z-fight where they cross.
_SCALES = 1, 0.8


def beams(context: TrimContext, decor: Decor) -> Quads:
    """Build a beam along each line between bays."""
    batches = []
    for lines, scale in zip(context.bay_lines(decor.spacing), _SCALES, strict=True):
        own = lines.clipped(context.box)
        if context.vault:
            batches += _ribs(context.vault, own, decor.height * scale, decor.depth)
        else:
            batches += _flat_beams(context, decor, own, decor.height * scale)
    return join_quads(batches)


def _flat_beams(context: TrimContext, decor: Decor, lines: BayLines, height: float) -> list[Quads]:
    """Build straight beams, with curved brackets where they meet walls."""
    size, sector_map = context.level.cell_size, context.sector_map
    lines = lines.take(lines.ceiling - lines.floor > EYE_HEIGHT + HEAD_CLEARANCE + height)
    ends = lines.ends
    if sector_map.corners:
        corners = np.stack([ends.real, ends.imag], axis=2).astype(int) - sector_map.box[:2]
        ends = (sector_map.corners.moved_positions(corners, False) + sector_map.box[:2]) @ (1, 1j)
    spans, heads = ends[:, 1] - ends[:, 0], lines.ceiling - height
    widths = np.abs(spans) * size
    room = np.minimum(heads - lines.floor - EYE_HEIGHT - HEAD_CLEARANCE, widths / 2)
    radii = np.minimum(room, decor.curve) * lines.is_walled.T
    first, last = ((r + 1j * (heads - r))[:, None] + r[:, None] * QUARTER_CIRCLE for r in radii)
    outline = np.hstack([first, widths[:, None] - last[:, ::-1].conj()])
    (inner, inner_back), (outer, outer_back) = (
        extrude(context, ends[:, 0], 1j * spans / np.abs(spans), each, decor.depth, decor.depth)
        for each in (outline, outline.real + 1j * lines.ceiling[:, None])
    )
    return _boxed(inner, outer, inner_back, outer_back, radii.T == 0)


def _ribs(vault: Shell, lines: BayLines, height: float, depth: float) -> list[Quads]:
    """Build ribs that follow the vault, in a piece for each of its straight stretches."""
    lattice = vault.lattice
    firsts, lasts = ((lines.ends - complex(*lattice.box[:2])) * lattice.per_cell).T
    owners, steps = expand_groups(np.abs(lasts - firsts).astype(int))
    ways = ((lasts - firsts) / np.abs(lasts - firsts))[owners]
    vertices = (firsts[owners] + steps * ways)[:, None] + ways[:, None] * (0, 1)
    cols, rows = vertices.real.astype(int), vertices.imag.astype(int)
    plans = lattice.points[rows, cols]
    ys = vault.ys[rows[:, :1], cols[:, :1], np.where(ways.real[:, None] > 0, (0, 1), (0, 3))]
    slopes = (ys[:, 1] - ys[:, 0]) / np.abs(plans[:, 1] - plans[:, 0])
    is_broken = (steps == 0) | (np.abs(ys[:, 0] - np.roll(ys[:, 1], 1)) > 1e-3)
    begins = is_broken | (np.abs(slopes - np.roll(slopes, 1)) > 1e-2)
    stops = np.roll(begins, -1)
    is_capped = np.stack([is_broken[begins], np.roll(is_broken, -1)[stops]], axis=1)
    is_in_wall = lines.is_walled[owners] & (vertices == np.stack([firsts, lasts], axis=1)[owners])
    is_in_wall = np.stack([is_in_wall[begins, 0], is_in_wall[stops, 1]], axis=1)
    plans, ys = (np.stack([each[begins, 0], each[stops, 1]], axis=1) for each in (plans, ys))
    # It hangs further where the vault is steep, so that it looks as deep all along.
    slopes, ways = np.abs(slopes[begins]), ways[begins]
    steepest = np.stack([np.roll(slopes, 1), np.roll(slopes, -1)], axis=1) * ~is_capped
    steepest = np.maximum(steepest, slopes[:, None]).clip(max=1.5)
    lowest = ys - height * np.hypot(1, steepest)
    highest = np.minimum(ys + depth, vault.backing[rows[begins, :1], cols[begins, :1]])
    aside = 1j * ways[:, None] * depth / lattice.level.cell_size
    inner, outer, inner_back, outer_back = (
        points_3d(plans + side, y) for side in (aside, -aside) for y in (lowest, highest)
    )
    return _boxed(inner, outer, inner_back, outer_back, is_capped & ~is_in_wall)


def _boxed(
    inner: Array, outer: Array, inner_back: Array, outer_back: Array, is_capped: Array
) -> list[Quads]:
    """Build the sides and undersides between four (n, k, 3) paths, and (n, 2) of their ends."""
    back = np.roll(ribbon(outer_back, inner_back), 2, axis=2)  # it is lit at its first side
    sides = ribbon(inner, outer), ribbon(inner_back, inner), back
    caps = np.stack([inner_back, inner, outer, outer_back], axis=2)
    none = np.zeros(len(inner), complex)
    return [
        make_quads(np.stack(sides, axis=1), none),
        make_quads(caps[:, 0], none).take(is_capped[:, 0]),
        make_quads(caps[:, -1, ::-1], none).take(is_capped[:, 1]),
    ]
