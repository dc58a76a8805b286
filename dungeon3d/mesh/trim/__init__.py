"""Trim: decor that follows a level's edges. Collision, occlusion and `build_mesh` ignore it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...grid import Array, Box, Mask, concat_rows
from ...grid.jobs import Job
from ...level import Level
from ...level.decor.shells import Shell
from ...level.tiles import Decor
from ..buffers import Faces, MaterialId, quad_indices
from .arches import arches
from .beams import beams
from .context import TrimContext
from .decals import banners, bars
from .fences import fences
from .pillars import pillars
from .quads import NO_SECRET, Quads, quad_faces
from .shells import hidden_faces, shell_quads, slope_uvs
from .strips import cornice, skirting

__all__ = ["NO_SECRET", "Trim", "bend_normals", "fence_trim", "hidden_faces", "trim_in"]

_BUILDERS: dict[str, Callable[[TrimContext, Decor], Quads]] = {
    "skirting": skirting,
    "cornice": cornice,
    "pillar": pillars,
    "arch": arches,
    "beam": beams,
    "vault": shell_quads,
    "roof": shell_quads,
    "bars": bars,
    "banner": banners,
}
_LIGHT_OFFSET = 0.25  # world units from a vertex to the point where its light is sampled
_BELOW_VAULT = np.array([0, 0.5, 0], np.float32)  # how far under it its light is sampled
_NORMAL_BEND = 0.7  # weight of the direction to that point in a bent normal


class Trim(NamedTuple):
    """The quads of one decor, with the points at which to sample their light."""

    material: MaterialId
    faces: Faces
    light_points: Array  # (n, 3) each vertex, moved clear of the wall that it is half sunk in
    secrets: Array  # (quads,) the secret that each moves with; see Quads
    shell: Shell | None = None  # the shape of a vault or a roof that was built for one box

    def take(self, quads: Mask) -> "Trim":
        """Select quads by mask."""
        kept = np.flatnonzero(quads.repeat(4))
        positions, normals, uvs, light_points = (
            rows.take(kept, axis=0) for rows in (*self.faces[:3], self.light_points)
        )
        own = Faces(positions, normals, uvs, quad_indices(len(kept) // 4))
        return Trim(self.material, own, light_points, self.secrets[quads])


def trim_in(level: Level, boxes: Sequence[Box]) -> Job[list[Trim]]:
    """Build the trim of some boxes as a job, with one Trim for each fence and decor in them."""
    numbered = enumerate(level.settings.decor, len(level.tiles))
    wanted = {tile: decor for tile, decor in numbered if decor.kind in _BUILDERS}
    built: dict[int, list[Quads]] = {tile: [] for tile in wanted}
    shells: dict[str, Shell | None] = {}
    for box in boxes if wanted else ():
        context = TrimContext(level, box)
        for tile, decor in wanted.items():
            yield
            built[tile].append(_BUILDERS[decor.kind](context, decor))
        shells = {"vault": context.vault, "roof": context.roof}
    joined = {tile: concat_rows(batches) for tile, batches in built.items()}
    found = fence_trim(level, boxes)
    for tile, each in joined.items():
        if len(each.corners):
            trim = _to_trim(level, MaterialId(tile), each)
            if (kind := wanted[tile].kind) in shells:
                faces = trim.faces._replace(uvs=slope_uvs(level, trim.material, trim.faces))
                trim = trim._replace(faces=faces, shell=shells[kind] if len(boxes) == 1 else None)
            if kind == "vault":  # or a facet that turns away is a blot
                trim = trim._replace(light_points=trim.light_points - _BELOW_VAULT)
            found.append(trim)
    return found


def fence_trim(level: Level, boxes: Sequence[Box]) -> list[Trim]:
    """Build the fences of some boxes, with one Trim for each tile that occurs."""
    built, found = [fences(level, box) for box in boxes], []
    for tile in sorted(set().union(*built)):
        quads, uvs = zip(*(each[tile] for each in built if tile in each), strict=True)
        trim = _to_trim(level, MaterialId(tile), concat_rows(quads))
        faces = trim.faces._replace(uvs=np.concatenate(uvs).reshape(-1, 2))
        found.append(trim._replace(faces=faces))
    return found


def bend_normals(normals: Array, shifts: Array) -> Array:
    """Bend (n, 3) normals towards their light samples, `shifts` away, so that edges look round."""
    leaning = normals + shifts * np.float32(_NORMAL_BEND / _LIGHT_OFFSET)
    return np.asarray(leaning / np.sqrt(leaning**2 @ np.ones((3, 1), np.float32) + 1e-9))


def _to_trim(level: Level, material: MaterialId, found: Quads) -> Trim:
    """Convert one decor's quads to world-space faces, with their light sample points."""
    squares = None if material.tile_in(level).is_cut_out else material.art(level).squares
    own = quad_faces(level, found, squares)
    shifts = np.stack(
        [found.clearance.real, np.zeros(len(found.clearance)), found.clearance.imag], axis=1
    )
    light_points = own.positions + (_LIGHT_OFFSET * shifts).astype(np.float32).repeat(4, axis=0)
    return Trim(material, own, light_points, found.secrets)
