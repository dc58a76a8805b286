"""A chunk's lightmap texels, kept up to date with the gates and lamps round it."""

from copy import copy
from functools import cached_property

import numpy as np

from ..grid import Box, Bytes, crop, true_cells
from ..grid.jobs import Job, run_to_end
from ..level.gates import OPEN
from ..light.interface import LightInputs, Lightmap, LightModel, StoreyInputs
from ..world.state import State


class ChunkLighting:
    """Relights only the part of a chunk that is within reach of what has changed."""

    def __init__(self, model: LightModel, box: Box, lightmap: Lightmap) -> None:
        self.model, self._box, self.lightmap = model, box, lightmap
        self._texels: Bytes = np.zeros(0, np.uint8)
        self._inputs: StoreyInputs | None = None
        self._version: tuple[State, object] | None = None

    def texels(self, state: State) -> Bytes:
        """Update the light and return (height, width, RGBA). Later calls reuse the array."""
        run_to_end(self.update(state))
        return self._texels

    def preview(self, state: State) -> Bytes:
        """Return the texels for another state, and leave this chunk's own light as it is."""
        twin = copy(self)
        twin._texels = self._texels.copy()
        return twin.texels(state)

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
        if before is None:
            self._texels = np.zeros((*self.lightmap.size[::-1], 4), np.uint8)
        if box := self._box if before is None else self._dirty_box(before, self._inputs):
            yield from self.lightmap.render(self._texels, box, self._inputs_around(state, box))
        return self._texels if box else None

    def _version_of(self, state: State) -> tuple[State, object]:
        return state, [state.storey_states[number].light_revision for number in self.storeys]

    def _dirty_box(self, before: StoreyInputs, now: StoreyInputs) -> Box | None:
        """Return the cells within reach of a changed gate or lamp; None if none changed."""
        changes = np.not_equal(list(before.values()), list(now.values()))
        cols, rows = true_cells(np.asarray(changes.any(axis=(0, 1))))
        if not len(cols):
            return None
        reach = self.model.reach
        cols, rows = cols + self._box.left - reach, rows + self._box.top - reach
        changed = Box(int(cols.min()), int(rows.min()), int(cols.max()) + 1, int(rows.max()) + 1)
        return changed.grown(reach).clipped(self._box)

    def _inputs_around(self, state: State, box: Box) -> StoreyInputs:
        """Return what lights a box, with the openness of gates rounded to the model's step."""
        around, step, inputs = box.grown(self.model.reach), self.model.gate_step, {}
        for number in self.storeys:
            own = state.storey_states[number]
            openness = crop(own.doors.openness, around)
            rounded = np.where(openness == OPEN, openness, openness // step * step)
            inputs[number] = LightInputs(rounded, own.lamps(around))
        return inputs
