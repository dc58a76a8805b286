"""The trim, the scatter and the lights of a whole level, for the formats that hold them."""

from typing import NamedTuple

import numpy as np

from ..errors import DungeonError
from ..grid import Array
from ..grid.grouping import group_by
from ..grid.jobs import run_to_end
from ..level import Level
from ..level.decor.scatter import Scatter, scatter_in, scattered_sprites
from ..mesh.trim import Trim, trim_in

MAX_SIDE = 1024  # of a square with the largest area allowed
_BATCH_SIDE = 256


class WholeDecor(NamedTuple):
    trim: list[Trim]
    sprites: dict[int, Scatter]  # by look

    @property
    def triangle_count(self) -> int:
        sprites = sum(len(each.tiles) for each in self.sprites.values())
        return 4 * sprites + sum(len(each.faces.indices) for each in self.trim)


def require_decor(level: Level) -> None:
    if level.settings.decor and level.grid.size > MAX_SIDE**2:
        raise DungeonError(
            f"{level.label}: {level.width}×{level.height} cells is over the limit of "
            f"{MAX_SIDE}×{MAX_SIDE} in area for an export with decor; "
            "crop it, or put decor = false in its settings file"
        )


def whole_decor(level: Level) -> WholeDecor:
    found = scattered_sprites(level, level.box)
    sprites = {look: found.take(own) for look, own in group_by(found.tiles)}
    return WholeDecor(run_to_end(trim_in(level, level.box.split(_BATCH_SIDE))), sprites)


def light_cells(level: Level) -> dict[int, tuple[Array, Array]]:
    """The columns and rows of each look that shines, painted or scattered."""
    found = scatter_in(level, level.box)
    painted = {
        index: level.cells_of(index)
        for index in np.flatnonzero(level.is_light & (level.cell_counts > 0)).tolist()
    }
    return painted | {
        look: (found.cols[own], found.rows[own])
        for look, own in group_by(found.tiles)
        if level.settings.tiles_and_decor[look].light
    }
