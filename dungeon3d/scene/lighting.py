"""The light of one box of a level as a picture, kept up with its doors and lamps."""

from abc import ABC, abstractmethod
from copy import copy
from typing import NamedTuple

import numpy as np

from ..grid import Array, Box, Bytes, crop, take_rows, true_cells
from ..grid.jobs import Job, run_to_end
from ..level import Level
from ..level.gates import OPEN
from ..light.atlas import Atlas, Charts, charts_of, vertex_shares
from ..light.planar.lightmap import LAYERS, Changes, light_map, light_reach, map_points
from ..light.shading import SAMPLES
from ..light.traced.tracer import ON_THE_FLOOR, LightTracer, solid_reach
from ..mesh.buffers import UP, Mesh, facing
from ..world.state import State

_PROBES = 2  # along a cell's side, to light sprites


class Grain(NamedTuple):
    """How finely a mesh is lit, as `charts_of` takes it."""

    density: float
    thinnest: float = 0


class Lighting(ABC):
    _STEP = 32  # of OPEN; a moving gate changes the light this many times less often than itself

    def __init__(self, level: Level, box: Box, reach: int) -> None:
        self._level, self._box, self.reach = level, box, reach  # cells that have a say
        self.mesh_uvs: list[Array] = []  # (n, 2) for each mesh: where its vertices find their light
        self._texels: Bytes = np.zeros(0, np.uint8)
        self._changes: Changes | None = None
        self._version: tuple[State, object] | None = None

    @abstractmethod
    def sprite_uvs(self, feet: Array) -> Array: ...

    @abstractmethod
    def _relight(self, box: Box, changes: Changes) -> Job[None]: ...

    @property
    @abstractmethod
    def _size(self) -> tuple[int, int]: ...

    def texels(self, state: State) -> Bytes:
        """(height, width, RGBA). The same array is brought up to date by the next call."""
        run_to_end(self.catching_up(state))
        return self._texels

    def foreseen(self, state: State) -> Bytes:
        """What `texels` would give, but this light stays as it is."""
        twin = copy(self)
        twin._texels = self._texels.copy()
        return twin.texels(state)

    def is_behind(self, state: State) -> bool:
        return self._version != _version(state)

    def catching_up(self, state: State) -> Job[Bytes | None]:
        """Gives the texels if they have changed. Only its first step reads `state`."""
        if not self.is_behind(state):
            return None
        before, self._changes = self._changes, self._changes_round(state, self._box)
        self._version = _version(state)
        if before is None:
            self._texels = np.zeros((*self._size[::-1], 4), np.uint8)
        if box := self._box if before is None else self._changed_box(before, self._changes):
            yield from self._relight(box, self._changes_round(state, box))
        return self._texels if box else None

    def _changed_box(self, before: Changes, now: Changes) -> Box | None:
        """The cells within reach of the gates and lights that have changed."""
        cols, rows = true_cells((before.openness != now.openness) | (before.lamps != now.lamps))
        if not len(cols):
            return None
        cols, rows = cols + self._box.left - self.reach, rows + self._box.top - self.reach
        changed = Box(int(cols.min()), int(rows.min()), int(cols.max()) + 1, int(rows.max()) + 1)
        return changed.grown(self.reach).clipped(self._box)

    def _changes_round(self, state: State, box: Box) -> Changes:
        around = box.grown(self.reach)
        openness = crop(state.doors.openness, around)
        return Changes(
            np.where(openness == OPEN, openness, openness // self._STEP * self._STEP),
            state.lamps(around),
        )


def _version(state: State) -> tuple[State, object]:
    return state, state.light_revision


class MapLighting(Lighting):
    """For a flat, square level."""

    def __init__(self, level: Level, box: Box, meshes: list[Mesh]) -> None:
        super().__init__(level, box, light_reach(level))
        self.mesh_uvs = [self._uvs(mesh.positions, mesh.normals) for mesh in meshes]

    def sprite_uvs(self, feet: Array) -> Array:
        return self._uvs(feet, facing(UP, len(feet)))

    @property
    def _size(self) -> tuple[int, int]:
        return self._box.width * SAMPLES + 2, (self._box.height * SAMPLES + 2) * LAYERS

    def _uvs(self, positions: Array, normals: Array) -> Array:
        points = map_points(self._level, self._box, positions, normals)
        return points / np.array(self._size, np.float32)

    def _relight(self, box: Box, changes: Changes) -> Job[None]:
        left, top, right, bottom = (SAMPLES * side for side in box.relative_to(self._box))
        layers = self._texels.reshape(LAYERS, -1, *self._texels.shape[1:])
        light = light_map(self._level, box, changes)
        layers[:, top : bottom + 2, left : right + 2] = light
        yield


class AtlasLighting(Lighting):
    """For any other. After the meshes' charts comes one over the whole box, for sprites."""

    _STEP = 96

    def __init__(self, level: Level, box: Box, meshes: list[Mesh], grains: list[Grain]) -> None:
        """There is a grain for each mesh."""
        super().__init__(level, box, solid_reach(level))
        inset = 0.5 / _PROBES
        cols, rows = np.array(
            [(box.left + inset, box.right - inset), (box.top + inset, box.bottom - inset)]
        )
        x, z = level.to_world(cols[[0, 1, 1, 0]], rows[[0, 0, 1, 1]])
        self._corners = np.stack([x, np.full(4, ON_THE_FLOOR), z], axis=1).astype(np.float32)
        sizes = np.array([[box.width, box.height]], np.int32) * _PROBES
        charts = [
            charts_of(mesh.positions, mesh.normals, mesh.sides, *grain)
            for mesh, grain in zip(meshes, grains, strict=True)
        ]
        self._atlas = Atlas([*charts, Charts(self._corners[None], facing(UP, 2)[None], sizes)])
        plans = np.ascontiguousarray(self._atlas.charts.corners[..., ::2].swapaxes(0, 1))
        self._bounds = plans.min(axis=0), plans.max(axis=0)  # (faces, 2) x and z
        self.mesh_uvs = [
            self._atlas.uvs(number, *vertex_shares(mesh.positions, mesh.sides))
            for number, mesh in enumerate(meshes)
        ]

    def sprite_uvs(self, feet: Array) -> Array:
        first, last = self._corners[::2, ::2]
        shares = np.clip((feet[:, ::2] - first) / (last - first), 0, 1)
        return self._atlas.uvs(len(self.mesh_uvs), np.zeros(len(feet), np.intp), shares)

    @property
    def _size(self) -> tuple[int, int]:
        return self._atlas.size

    def _relight(self, box: Box, changes: Changes) -> Job[None]:
        (low, high), (lows, highs) = self._extent(box), self._bounds
        faces = np.flatnonzero(((highs >= low) & (lows <= high)).all(axis=1))
        samples = self._atlas.charts.take(faces).samples()
        if box != self._box:
            x, _, z = samples.places.T
            is_inside = (x >= low[0]) & (x <= high[0]) & (z >= low[1]) & (z <= high[1])
            samples = take_rows(samples, is_inside)
        yield
        solid = LightTracer(self._level, box, changes)
        yield
        light = yield from solid.at(*samples[3:])
        left, top = self._atlas.origins[faces].take(samples.faces, axis=0).T
        places = (top + samples.up) * self._atlas.size[0] + left + samples.across
        self._texels.view(np.uint32).put(places, light.view(np.uint32))

    def _extent(self, box: Box) -> Array:
        """The lowest x and z of what is lit with a box, and the highest.

        Smooth walls stand up to half a cell outside it, and an arch may reach out of the piece.
        """
        margins = np.where(np.equal(box, self._box), np.inf, 0.5) * (-1, -1, 1, 1)
        return np.stack(self._level.to_world(*(box + margins).reshape(2, 2).T), axis=1)
