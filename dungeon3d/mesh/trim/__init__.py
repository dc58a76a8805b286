"""Decor that follows a level's edges. Collision, occlusion and `build_mesh` know nothing of it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...grid import Array, Box, Mask, concat_rows
from ...grid.jobs import Job
from ...level import Level
from ...level.tiles import Decor
from ..buffers import Faces, MaterialId, quad_indices
from .arches import arches, beams
from .decals import banners, bars
from .pillars import pillars
from .quads import STILL, Quads, faces
from .site import Site
from .strips import cornice, skirting

__all__ = ["STILL", "Trim", "bent", "trim_in"]

_BUILDERS: dict[str, Callable[[Site, Decor], Quads]] = {
    "skirting": skirting,
    "cornice": cornice,
    "pillar": pillars,
    "arch": arches,
    "beam": beams,
    "bars": bars,
    "banner": banners,
}
_CLEARANCE = 0.25  # world units
_LEAN = 0.7


class Trim(NamedTuple):
    material: MaterialId
    faces: Faces
    lit_at: Array  # (n, 3): each vertex, moved clear of the wall that it is half sunk in
    secrets: Array  # for each quad, as in Quads

    def take(self, quads: Mask) -> "Trim":
        kept = np.flatnonzero(quads.repeat(4))
        positions, normals, uvs, lit_at = (
            rows.take(kept, axis=0) for rows in (*self.faces[:3], self.lit_at)
        )
        own = Faces(positions, normals, uvs, quad_indices(len(kept) // 4))
        return Trim(self.material, own, lit_at, self.secrets[quads])


def trim_in(level: Level, boxes: Sequence[Box]) -> Job[list[Trim]]:
    """One for each decor that occurs in the boxes."""
    numbered = enumerate(level.settings.decor, len(level.tiles))
    wanted = {look: decor for look, decor in numbered if decor.kind in _BUILDERS}
    built: dict[int, list[Quads]] = {look: [] for look in wanted}
    for box in boxes if wanted else ():
        site = Site(level, box)
        for look, decor in wanted.items():
            yield
            built[look].append(_BUILDERS[decor.kind](site, decor))
    joined = {look: concat_rows(batches) for look, batches in built.items()}
    return [
        _trim(level, MaterialId(look), each) for look, each in joined.items() if len(each.corners)
    ]


def bent(normals: Array, shifts: Array) -> Array:
    """Normals that lean the way their vertices are moved to be lit, as if the edges were round."""
    leaning = normals + shifts * np.float32(_LEAN / _CLEARANCE)
    return np.asarray(leaning / np.sqrt(leaning**2 @ np.ones((3, 1), np.float32) + 1e-9))


def _trim(level: Level, material: MaterialId, found: Quads) -> Trim:
    cells = None if material.tile_in(level).is_cut_out else material.art(level).cells
    own = faces(level, found, cells)
    shifts = np.stack(
        [found.clearance.real, np.zeros(len(found.clearance)), found.clearance.imag], axis=1
    )
    lit_at = own.positions + (_CLEARANCE * shifts).astype(np.float32).repeat(4, axis=0)
    return Trim(material, own, lit_at, found.secrets)
