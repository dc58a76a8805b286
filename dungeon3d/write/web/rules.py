"""What the page's copy of `world/` needs to know of a level."""

from typing import get_args

import numpy as np

from ...grid import Array, true_cells
from ...level import Level
from ...level.body import LOWEST_OPENING
from ...level.gates import door_axes
from ...level.heights.stairs import CORNERS, find_stairs
from ...level.navigation.moves import crossings
from ...level.navigation.start import require_start
from ...level.sector_map import SectorMap, build_sector_map
from ...world.collision_map import BLOCK, CollisionMap
from ...world.events import EventKind, message_for
from ...world.world import World


def rules_data(level: Level) -> dict[str, object]:
    """Return a level's `Rules` of data.d.ts."""
    start = require_start(level)
    score = World(level, start).score
    return {
        "width": level.width,
        "height": level.height,
        "grid": level.grid.tobytes(),
        "doorAxes": door_axes(level, level.box).tobytes(),
        "ways": np.packbits(crossings(level, level.box), axis=0, bitorder="little").tobytes(),
        "tiles": [_tile_data(level, index) for index in range(len(level.tiles))],
        "body": {_camel_case(name): length for name, length in level.body._asdict().items()},
        "start": start._asdict(),
        "totals": {
            "allTreasure": score.all_treasure,
            "allSecrets": score.all_secrets,
            "dangers": score.dangers,
        },
        "collisionMap": _collision_data(level),
    }


def cell_numbers(level: Level, cols: Array, rows: Array) -> Array:
    """Return the index of each cell in reading order, by which the page knows it."""
    return np.asarray(rows * level.width + cols, np.uint32)


def _tile_data(level: Level, index: int) -> dict[str, object]:
    tile = level.tiles[index]
    fields = "name", "kind", "blocks", "pickup", "needs", "hurts", "chases", "says"
    return {field: getattr(tile, field) for field in fields} | {
        "isOpen": level.is_open[index],
        "isGate": level.is_gate[index],
        "isPassable": level.is_passable[index],
        "isBillboard": tile.is_billboard,
        "blocksCell": tile.blocks_cell,
        "isKey": tile.name in level.settings.keys,
        "messages": {kind: message_for(level, kind, tile) for kind in get_args(EventKind)},
    }


def _camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(map(str.title, others))


def _collision_data(level: Level) -> dict[str, object]:
    """Return the `CollisionData`: each cell's heights, the stairs, and barriers by block."""
    sector_map, collision_map, stairs = (
        build_sector_map(level),
        CollisionMap(level),
        find_stairs(level, level.box),
    )
    floors, ceilings = (y.take(sector_map.padded.ravel()) for y in sector_map.sectors.span)
    across, down = level.box.chunk_counts(BLOCK)
    return {
        "floors": floors,
        "ceilings": ceilings,
        "lowestOpening": min(LOWEST_OPENING, level.settings.wall_height),
        "stairCells": cell_numbers(level, stairs.cols, stairs.rows),
        "stairs": np.hstack([stairs.corners, stairs.floor, stairs.ceiling], dtype=float),
        "cornerOffsets": _corner_offsets(sector_map),
        "blockSide": BLOCK,
        "blocks": [_barriers(collision_map, col, row) for row, col in np.ndindex(down, across)],
    }


def _barriers(collision_map: CollisionMap, col: int, row: int) -> Array:
    """Return (n, 7): floor, ceiling and openness behind each barrier of a block, and its line."""
    lines, behind = collision_map.block(col, row)
    return np.column_stack([*behind.span, behind.is_open, lines]).astype(float)


def _corner_offsets(sector_map: SectorMap) -> Array:
    """Return (cells and border, 8): how far each corner has moved, counter-clockwise from above."""
    offsets = np.zeros((*sector_map.padded.shape, 4, 2), np.float32)
    if sector_map.corners:
        cols, rows = true_cells(sector_map.corners.is_deformed)
        cells = np.stack([cols, rows], axis=1) - 1
        offsets[rows, cols] = sector_map.corners.outlines(cells) - (cells[:, None] + CORNERS[::-1])
    return offsets.reshape(-1, 8)
