"""What the page's copy of the rules needs to know of a level."""

from typing import get_args

import numpy as np

from ...grid import Array, true_cells
from ...level import Level
from ...level.body import LOWEST_OPENING
from ...level.gates import door_axes
from ...level.heights.stairs import CORNERS, find_stairs
from ...level.navigation.reachability import crossings
from ...level.navigation.start import require_start
from ...level.sector_map import SectorMap, build_sector_map
from ...world.collision_map import BLOCK, CollisionMap
from ...world.events import EventKind, message_for
from ...world.world import World


def rules_data(level: Level) -> dict[str, object]:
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
        "collisionMap": _ground_data(level),
    }


def cell_numbers(level: Level, cols: Array, rows: Array) -> Array:
    return np.asarray(rows * level.width + cols, np.uint32)


def _tile_data(level: Level, index: int) -> dict[str, object]:
    tile = level.tiles[index]
    fields = "name", "kind", "blocks", "pickup", "needs", "hurts", "chases", "says"
    return {field: getattr(tile, field) for field in fields} | {
        "isOpen": level.is_open[index],
        "isGate": level.is_gate[index],
        "isPassable": level.is_passable[index],
        "isBillboard": tile.is_billboard,
        "isBarred": tile.is_barred,
        "isKey": tile.name in level.settings.keys,
        "messages": {kind: message_for(level, kind, tile) for kind in get_args(EventKind)},
    }


def _camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(map(str.title, others))


def _ground_data(level: Level) -> dict[str, object]:
    sector_map, ground, stairs = (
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
        "cornerOffsets": _bends(sector_map),
        "blockSide": BLOCK,
        "blocks": [_barriers(ground, col, row) for row, col in np.ndindex(down, across)],
    }


def _barriers(ground: CollisionMap, col: int, row: int) -> Array:
    lines, behind = ground.block(col, row)
    return np.column_stack([*behind.span, behind.is_open, lines]).astype(float)


def _bends(sector_map: SectorMap) -> Array:
    """(cells with their rim, 8): how far each corner has moved, counter-clockwise from above."""
    bends = np.zeros((*sector_map.padded.shape, 4, 2), np.float32)
    if sector_map.corners:
        cols, rows = true_cells(sector_map.corners.is_loose)
        cells = np.stack([cols, rows], axis=1) - 1
        bends[rows, cols] = sector_map.corners.outlines(cells) - (cells[:, None] + CORNERS[::-1])
    return bends.reshape(-1, 8)
