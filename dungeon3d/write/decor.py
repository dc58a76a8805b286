"""Collecting a whole level's decor and lights for the OBJ and GLB exporters."""

from typing import NamedTuple

import numpy as np

from ..errors import DungeonError
from ..grid import Array
from ..grid.grouping import group_by
from ..grid.jobs import run_to_end
from ..level import Level
from ..level.decor.scatter import Scatter, scatter_in, scattered_sprites
from ..level.things import home_cells, things_of
from ..mesh.trim import Trim, trim_in

MAX_SIDE = 1024  # cells; a level with decor may have this side squared in area
_BATCH_SIDE = 256  # cells a side whose trim is built at a time


class WholeDecor(NamedTuple):
    """The trim meshes and scattered sprites of a whole level."""

    trim: list[Trim]
    sprites: dict[int, Scatter]  # by look

    @property
    def triangle_count(self) -> int:
        """The number of triangles in all trim and sprites; a sprite is two crossed quads."""
        sprites = sum(len(each.tiles) for each in self.sprites.values())
        return 4 * sprites + sum(len(each.faces.indices) for each in self.trim)


def require_decor_within_limit(level: Level) -> None:
    """Raise `DungeonError` if the level has decor and is too large to export with it."""
    if level.settings.decor and level.grid.size > MAX_SIDE**2:
        raise DungeonError(
            f"{level.label}: {level.width}×{level.height} cells is over the limit of "
            f"{MAX_SIDE}×{MAX_SIDE} in area for an export with decor; "
            "crop it, or put decor = false in its settings file"
        )


def whole_decor(level: Level) -> WholeDecor:
    """Build the trim and place the scattered sprites of the whole level."""
    found = scattered_sprites(level, level.box)
    sprites = {index: found.take(own) for index, own in group_by(found.tiles)}
    return WholeDecor(run_to_end(trim_in(level, level.box.split(_BATCH_SIDE))), sprites)


def light_cells(level: Level) -> dict[int, tuple[Array, Array]]:
    """Map each tile index that emits light, painted or scattered, to its columns and rows."""
    found = scatter_in(level, level.box)
    painted = {
        index: home_cells(things_of(level, index))
        for index in np.flatnonzero(level.is_light & (level.cell_counts > 0)).tolist()
    }
    return painted | {
        index: (found.cols[own], found.rows[own])
        for index, own in group_by(found.tiles)
        if level.settings.tiles_and_decor[index].light
    }
