"""Collecting a whole level's decor and lights for the OBJ and GLB exporters."""

import logging
from typing import NamedTuple

import numpy as np

from ..errors import DungeonError
from ..grid import Array
from ..grid.grouping import group_by
from ..grid.jobs import run_to_end
from ..level import Level
from ..level.decor.scatter import Scatter, scatter_in, scattered_sprites
from ..level.things import things_of
from ..mesh.shapes import shape_triangles, sprite_shape
from ..mesh.surface import MAX_TRIANGLES, require_triangles
from ..mesh.trim import Trim, trim_in

MAX_SIDE = 1024  # squares; a level with decor may have this side squared in area
_BATCH_SIDE = 256  # squares a side whose trim is built at a time

log = logging.getLogger("dungeon3d")


class WholeDecor(NamedTuple):
    """The trim meshes and scattered sprites of a whole storey."""

    trim: list[Trim]
    sprites: dict[int, Scatter]  # by index into `tiles_and_decor`

    def triangle_count(self, level: Level, shares_meshes: bool = False) -> int:
        """Return the triangles in all trim and sprites. A shared solid counts as crossed quads."""
        tiles = level.settings.tiles_and_decor
        sprites = sum(
            len(each.tiles) * (4 if shares_meshes else len(sprite_shape(tiles[index]).indices))
            for index, each in self.sprites.items()
        )
        return sprites + sum(len(each.faces.indices) for each in self.trim)


def require_decor_within_limit(level: Level) -> None:
    """Raise `DungeonError` if the level has decor and is too large to export with it."""
    side = MAX_SIDE * level.square_cells
    if level.settings.decor and level.grid.size > side**2:
        raise DungeonError(
            f"{level.label}: {level.width}×{level.height} cells is over the limit of "
            f"{side}×{side} in area for an export with decor; "
            "crop it, or put decor = false in its settings file"
        )


def whole_decor(level: Level) -> WholeDecor:
    """Build the trim and place the scattered sprites of one whole storey."""
    found = scattered_sprites(level, level.box)
    sprites = {index: found.take(own) for index, own in group_by(found.tiles)}
    boxes = level.box.split(_BATCH_SIDE * level.square_cells)
    return WholeDecor(run_to_end(trim_in(level, boxes)), sprites)


def decor_within_limit(level: Level, surfaces: int, shares_meshes: bool) -> list[WholeDecor]:
    """Return each storey's decor, or raise if its triangles, with all others, are too many.

    Where each solid needs a mesh of its own, solid scatter is first left out, with a note.
    """
    decor, tiles = list(map(whole_decor, level.all_storeys)), level.settings.tiles_and_decor
    others = surfaces + sum(map(shape_triangles, level.all_storeys))
    require_triangles(
        level, others + sum(each.triangle_count(level, shares_meshes=True) for each in decor)
    )
    if shares_meshes or others + sum(each.triangle_count(level) for each in decor) <= MAX_TRIANGLES:
        return decor
    log.warning(f"{level.label}: its solid decor is too much for this format; a .glb holds it")
    return [
        WholeDecor(
            trim, {index: each for index, each in found.items() if not tiles[index].is_solid}
        )
        for trim, found in decor
    ]


def light_points(level: Level) -> dict[int, Array]:
    """Map each tile index that emits light, painted or scattered, to (n, 2) grid points."""
    found = scatter_in(level, level.box)
    painted = {
        index: things_of(level, index)["home"]
        for index in np.flatnonzero(level.is_light & (level.cell_counts > 0)).tolist()
    }
    return painted | {
        index: np.stack([found.cols[own], found.rows[own]], axis=1) + 0.5
        for index, own in group_by(found.tiles)
        if level.settings.tiles_and_decor[index].light
    }
