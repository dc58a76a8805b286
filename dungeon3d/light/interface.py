"""What every light model provides. `models.py` chooses the model for a level."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from ..grid import Array, Box, Bytes, Floats, Mask, true_cells
from ..grid.jobs import Job
from ..level import Level
from ..level.things import home_cells, painted_things
from ..mesh.buffers import Mesh

# From (n, 3) world positions, the same moved in from their faces' outlines, and normals, to the
# (RGBA, n) values of a lightmap at those positions.
Sampler: TypeAlias = Callable[[Floats, Floats, Floats], Array]


class LightInputs(NamedTuple):
    """The part of a game's state that affects light, as two (H, W) grids."""

    openness: Bytes  # of the gate in each cell, from 0 to OPEN
    lamps: Bytes  # the tile whose light shines in each cell, or 0


StoreyInputs: TypeAlias = dict[int, LightInputs]  # by storey, from the lowest


class Density(NamedTuple):
    """How finely a mesh is to be lit."""

    samples: float  # along a square's side
    thinnest: float = 0  # world units; a face that is narrower gets one sample across


class Lightmap(ABC):
    """The layout of one box's light in a texture, and the means to fill that texture.

    RGB holds the light as `shading.encode_light` packs it, and alpha the ambient occlusion.
    """

    size: tuple[int, int]  # width and height, in texels
    mesh_uvs: list[Array]  # (vertices, 2) for each mesh

    @abstractmethod
    def sprite_uvs(self, feet: Array) -> Array:
        """Return the (n, 2) lightmap coordinates of sprites that stand at (n, 3) world points."""

    @abstractmethod
    def nearest_uvs(self, mesh: Mesh) -> Array:
        """Return (vertices, 2) coordinates of roughly right light for a mesh that came later."""

    @abstractmethod
    def render(self, texels: Bytes, box: Box, inputs: StoreyInputs) -> Job[None]:
        """Write the light of the cells in `box` into (height, width, RGBA) `texels`.

        `inputs` covers the box grown by the model's `reach`, in each of its `storeys_lighting`.
        """

    @abstractmethod
    def render_variants(self, inputs: StoreyInputs, others: list[StoreyInputs]) -> Iterator[Bytes]:
        """Yield all the texels for `inputs`, and then for each of `others`.

        Those may only open gates and put out lamps. This is much quicker than rendering each.
        """


class LightModel(ABC):
    """A way to compute a level's light, as lightmaps for drawing or as samples for baking."""

    is_slow: bool  # too slow for a window to wait for
    varies_with_height: bool  # if not, whoever draws a wall adds the shade at its top and foot
    gate_step: int  # a moving gate relights its surroundings after each such change of openness

    def __init__(self, level: Level, reach: int) -> None:
        self.level = level
        self.reach = reach  # cells beyond a box that can affect its light

    def storeys_lighting(self, box: Box) -> range:
        """Return the storeys whose lamps and gates can affect a box."""
        return range(self.level.storey, self.level.storey + 1)

    @abstractmethod
    def lightmap(self, box: Box, meshes: list[Mesh], densities: list[Density]) -> Lightmap:
        """Lay out a lightmap for the meshes of a box, with one density for each mesh."""

    @abstractmethod
    def sampler(self, box: Box) -> Sampler:
        """Return a function that gives the light at points in a box, with all gates shut."""


def lamp_reach(level: Level) -> int:
    """Return from how many cells beyond a box a lamp can affect its light."""
    lights = (tile.light for tile in level.settings.tiles_and_decor if tile.light)
    return (2 + max((math.ceil(light.radius) for light in lights), default=0)) * level.square_cells


def changed_cells(before: StoreyInputs, now: StoreyInputs) -> Mask:
    """Return (H, W): the cells whose gate or lamp has changed in any storey."""
    return np.asarray(np.not_equal(list(before.values()), list(now.values())).any(axis=(0, 1)))


def dirty_box(box: Box, reach: int, before: StoreyInputs, now: StoreyInputs) -> Box | None:
    """Return the cells of a box within reach of a changed gate or lamp; None if none changed."""
    cols, rows = true_cells(changed_cells(before, now))
    if not len(cols):
        return None
    cols, rows = cols + box.left - reach, rows + box.top - reach
    changed = Box(int(cols.min()), int(rows.min()), int(cols.max()) + 1, int(rows.max()) + 1)
    return changed.grown(reach).clipped(box)


def initial_inputs(level: Level, box: Box) -> LightInputs:
    """Return the light inputs of a box before play: gates shut, and lamps as painted."""
    lamps = np.zeros((box.height, box.width), np.uint8)
    things = painted_things(level, level.is_light, box)
    cols, rows = home_cells(things)
    lamps[rows - box.top, cols - box.left] = things["tile"]
    return LightInputs(np.zeros_like(lamps), lamps)
