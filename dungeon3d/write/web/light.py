"""A chunk's lightmap for the page, with the change that each gate or removable lamp makes to it.

The page computes no light: it blends these changes in, as far as each has happened.
"""

import numpy as np

from ...grid import Array
from ...grid.grouping import distinct_rows, group_by
from ...level import Level
from ...level.gates import OPEN
from ...level.patches import anchor_cells
from ...light.traced.model import probe_inset
from ...scene.geometry import ChunkGeometry
from ...visibility.culling import chunk_side
from ...world.state import State
from .rules import cell_numbers, may_vanish

_CHANGES = 512  # light changes stored for a storey, shared evenly among its chunks
_MOST_CHANGES = 48  # for one chunk
_UNSEEN = 2  # of 255; a texel that changes by no more is left as it is
_BRIGHTNESS_STEP, _OCCLUSION_STEP = 3, 5  # of 255
_HUES = 32  # steps of a difference between two channels, up to the brightest channel


def light_data(geometry: ChunkGeometry) -> dict[str, object]:
    """Return a chunk's `LightData` of data.d.ts."""
    level, lighting = geometry.level, geometry.lighting
    storeys = [level.all_storeys[number] for number in lighting.storeys]
    groups = [(each, cells) for each in storeys for cells in _changing_cells(geometry, each)]
    variants = lighting.variants(State(level), (_changed(each, *cells) for each, cells in groups))
    painted, changes = next(variants), []
    for (storey, (cols, rows)), texels in zip(groups, variants, strict=True):
        before, after = painted.reshape(-1, 4), texels.reshape(-1, 4)
        places = np.flatnonzero(before.view(np.uint32) != after.view(np.uint32))
        places = places[np.abs(after[places] - before[places].astype(int)).max(axis=1) > _UNSEEN]
        if len(places):
            cells, places = cell_numbers(level, cols, rows), places.astype(np.uint32)
            change = {"storey": storey.storey, "cells": cells, "places": places}
            changes.append(change | {"texels": _quantised(after[places])})

    inset = probe_inset(level, geometry.box)
    corners = np.reshape(geometry.box, (2, 2)) + np.array([[inset], [-inset]])
    x, z = level.to_world(corners[:, 0], corners[:, 1])
    uvs = lighting.lightmap.sprite_uvs(np.stack([x, 0 * x, z], axis=1))
    return {
        "shape": painted.shape[:2],
        "texels": _quantised(painted),
        "changes": changes,
        "probes": np.hstack([corners, uvs]).tolist(),
    }


def _changed(storey: Level, cols: Array, rows: Array) -> State:
    """Return a state in which the gates at some anchors are open, and the things there gone."""
    state, is_gate = State(storey), storey.is_gate[storey.grid[rows, cols]]
    state.doors.openness[rows, cols], state.things.gone[rows, cols] = is_gate * OPEN, ~is_gate
    return state


def _quantised(texels: Array) -> dict[str, object]:
    """Return RGBA texels as `QuantisedLight`. Hue is kept apart, as it seldom changes."""
    red, green, blue, alpha = texels.reshape(-1, 4).T.astype(np.float32, order="C")
    brightest = np.maximum(np.maximum(red, green), blue)
    hues = np.stack([red - green, blue - green], axis=1) / np.maximum(brightest, 1)[:, None]
    return {
        "steps": (_BRIGHTNESS_STEP, 1 / _HUES, _OCCLUSION_STEP),
        "brightness": np.rint(brightest / _BRIGHTNESS_STEP).astype(np.uint8).tobytes(),
        "hues": np.rint(hues * _HUES).astype(np.int8).tobytes(),
        "occlusion": np.rint(alpha / _OCCLUSION_STEP).astype(np.uint8).tobytes(),
    }


def _changing_cells(geometry: ChunkGeometry, level: Level) -> list[tuple[Array, Array]]:
    """Return groups of a storey's gates and removable lamps that affect a chunk, by anchor.

    Each is a group of its own, unless there are too many; then neighbours of one kind share.
    """
    changes = level.is_gate | (level.is_light & (level.chases | may_vanish(level)))
    cols, rows = level.find(changes, geometry.box.grown(geometry.lighting.model.reach))
    if not len(cols):
        return []
    anchors = np.unique(cell_numbers(level, *anchor_cells(level, cols, rows)))
    rows, cols = np.divmod(anchors.astype(np.intp), level.width)
    most = min(_CHANGES // len(level.box.chunks(chunk_side(level))), _MOST_CHANGES)
    if level is not geometry.level:
        most //= 2 * (len(geometry.lighting.storeys) - 1)
    is_gate, side = level.is_gate[level.grid[rows, cols]], 1
    across, down = cols - cols.min(), rows - rows.min()
    while (groups := distinct_rows(across // side, down // side, is_gate)[1]).max() >= max(most, 2):
        side += level.square_cells
    return [(cols[own], rows[own]) for _, own in group_by(groups)]
