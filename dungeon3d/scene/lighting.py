"""A chunk's light: texels that follow the gates and lamps round it, and daylight by vertex."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from ..grid import Array, Box, Bytes, crop
from ..grid.jobs import Job
from ..level.gates import OPEN
from ..level.sector_map import SectorMap
from ..light.interface import LightInputs, Lightmap, LightModel, StoreyInputs, dirty_box
from ..light.sky import sky_of
from ..world.state import State
from .shaders import Attributes


class ChunkLighting:
    """Relights only the part of a chunk that is within reach of what has changed."""

    def __init__(self, model: LightModel, box: Box, lightmap: Lightmap) -> None:
        self.model, self._box, self.lightmap = model, box, lightmap
        self._texels: Bytes = np.zeros(0, np.uint8)
        self._inputs: StoreyInputs | None = None
        self._version: tuple[State, object] | None = None

    def variants(self, state: State, others: Iterable[State]) -> Iterator[Bytes]:
        """Yield the texels for a state, and then for others with gates opened or lamps gone.

        This chunk's own light is left as it is.
        """
        inputs = [self._inputs_around(each, self._box) for each in others]
        return self.lightmap.render_variants(self._inputs_around(state, self._box), inputs)

    @cached_property
    def storeys(self) -> range:
        """The storeys whose gates and lamps can affect this chunk."""
        return self.model.storeys_lighting(self._box)

    def is_current(self, state: State) -> bool:
        """Return whether no gate or lamp in those storeys has changed since the last update."""
        return self._version == self._version_of(state)

    def update(self, state: State) -> Job[Bytes | None]:
        """Relight, and return the texels if any changed. Only the first slice reads `state`."""
        if self.is_current(state):
            return None
        before, self._inputs = self._inputs, self._inputs_around(state, self._box)
        self._version = self._version_of(state)
        box: Box | None = self._box
        if before is None:
            self._texels = np.zeros((*self.lightmap.size[::-1], 4), np.uint8)
        else:
            box = dirty_box(self._box, self.model.reach, before, self._inputs)
        if box:
            yield from self.lightmap.render(self._texels, box, self._inputs_around(state, box))
        return self._texels if box else None

    def _version_of(self, state: State) -> tuple[State, object]:
        return state, [state.storey_states[number].light_revision for number in self.storeys]

    def _inputs_around(self, state: State, box: Box) -> StoreyInputs:
        """Return what lights a box, with the openness of gates rounded to the model's step."""
        around, step, inputs = box.grown(self.model.reach), self.model.gate_step, {}
        for number in self.storeys:
            own = state.storey_states[number]
            openness = crop(own.doors.openness, around)
            rounded = np.where(openness == OPEN, openness, openness // step * step)
            inputs[number] = LightInputs(rounded, own.lamps(around))
        return inputs


def daylight_attribute(sector_map: SectorMap, positions: Array, normals: Array) -> Attributes:
    """Return the `in_daylight` attribute, which lights what has no lightmap; none with no sky."""
    if not (sky := sky_of(sector_map.level)):
        return {}
    x, y, z = (positions + normals / 4).T
    cols, rows = sector_map.level.to_grid(x, z)
    is_from_above, sector_map = bool(sector_map.level.roofed_original), sector_map.roofed()
    over = sector_map.locate(cols - sector_map.box.left, rows - sector_map.box.top)
    floor, ceiling, top = (ys.take(over) for ys in sector_map.sectors[:3])
    is_in_air = (y >= floor) | (sector_map.sectors.bottom.take(over) >= floor)
    is_outdoors = (np.isinf(ceiling) & is_in_air) | (y >= top)
    if is_from_above:  # dark walls make a plan readable
        is_outdoors &= ~sector_map.sectors.is_wall.take(over)
    return {"in_daylight": sky.unshadowed(normals) * is_outdoors[:, None]}
