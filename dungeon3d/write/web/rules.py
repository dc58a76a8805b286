"""What the page's copy of `world/` needs to know of a level."""

import numpy as np

from ...grid import Array, Mask, true_cells
from ...level import Level
from ...level.body import LOWEST_OPENING
from ...level.doorways import doorways_in
from ...level.gates import shut_boxes, slide_room
from ...level.heights.sectors import floor_tiles
from ...level.heights.stairs import CORNERS
from ...level.navigation.moves import crossings
from ...level.navigation.start import require_start
from ...level.needs import Needs
from ...level.patches import anchor_cells, patch_middles
from ...level.rules import (
    acts_underfoot,
    floor_patches,
    has_acting_floors,
    landings,
    required,
    start_tile,
)
from ...level.sector_map import SectorMap, build_sector_map
from ...level.storeys import cut_storey, falls_through
from ...level.things import painted_things
from ...world.collision_map import BLOCK, CollisionMap
from ...world.state import State
from ...world.world import World


def rules_data(level: Level) -> dict[str, object]:
    """Return a level's `Rules` of data.d.ts."""
    start = require_start(level)
    world, side = World(level, start), BLOCK * level.square_cells
    score, blocks = world.score, list(np.ndindex(level.box.chunk_counts(side)[::-1]))
    stacked = [world.state.stack_map.block(col, row) for row, col in blocks if level.stack]
    return {
        "width": level.width,
        "height": level.height,
        "squareCells": level.square_cells,
        "wallHeight": level.settings.wall_height,
        "storeyHeight": level.storey_height,
        "storeys": [_storey_data(state, [] if level.stack else blocks) for state in world.states],
        "blockSide": side,
        "stackBlocks": [np.column_stack(each).astype(float) for each in stacked],
        "tiles": [_tile_data(level, index) for index in range(len(level.tiles))],
        "body": {_camel_case(name): length for name, length in level.body._asdict().items()},
        "start": start._asdict(),
        "startGifts": level.tiles[start_tile(level) or 0].gives,
        "health": level.settings.health,
        "totals": {
            "allTreasure": score.all_treasure,
            "allSecrets": score.all_secrets,
            "dangers": score.dangers,
        },
    }


def cell_numbers(level: Level, cols: Array, rows: Array) -> Array:
    """Return the index of each cell in reading order, by which the page knows it."""
    return np.asarray(rows * level.width + cols, np.uint32)


def may_vanish(level: Level) -> Mask:
    """Return the tiles whose things can go out of play: taken, felled, or by their `until`."""
    return np.array([bool(tile.pickup or tile.health or tile.until) for tile in level.tiles])


def _storey_data(state: State, blocks: list[tuple[int, ...]]) -> dict[str, object]:
    """Return the `StoreyRules`, with the storey's own barriers in `blocks`: rows and columns."""
    level, cut = state.level, cut_storey(state.level)
    barriers = [_barriers(state.collision_map, col, row) for row, col in blocks]
    return {
        "grid": cut.grid.tobytes(),
        "floors": floor_tiles(level, level.box).tobytes(),
        "floorPatches": _floor_patch_data(level),
        "patches": _patch_data(cut),
        "things": painted_things(cut, level.is_billboard, level.box)["home"],
        "gates": _gate_data(level),
        "ways": np.packbits(crossings(level, level.box), axis=0, bitorder="little").tobytes(),
        "collisionMap": _shape_data(level) | {"blocks": barriers},
    }


def _patch_data(level: Level) -> dict[str, object]:
    """Return the cells of gates and things that are not anchors, and the anchor of each."""
    cols, rows = level.find(level.is_gate | level.is_billboard, level.box)
    cells = cell_numbers(level, cols, rows)
    anchors = cell_numbers(level, *anchor_cells(level, cols, rows))
    return {"cells": cells[cells != anchors], "anchors": anchors[cells != anchors]}


def _floor_patch_data(level: Level) -> Array:
    """Return (cells,): 1 + the number of the first cell of each cell's patch of floor, or 0."""
    if not has_acting_floors(level):
        return np.zeros(0, np.uint32)
    patches = floor_patches(level)
    return np.insert(cell_numbers(level, *patches.firsts) + 1, 0, 0)[patches.labels().ravel()]


def _gate_data(level: Level) -> dict[str, object]:
    """Return the `GateTable`: each gate's anchor, its two rectangles and its room to slide."""
    doorways = doorways_in(level, level.is_gate, level.box)
    return {
        "anchors": cell_numbers(level, doorways.cols, doorways.rows),
        "middles": patch_middles(level, doorways.cols, doorways.rows).view(float),
        "doorways": doorways.corners().view(float),
        "boxes": shut_boxes(level, doorways).corners().view(float),
        "slideRoom": np.packbits(slide_room(level, doorways), axis=0, bitorder="little").tobytes(),
    }


def _tile_data(level: Level, index: int) -> dict[str, object]:
    tile = level.tiles[index]
    fields = ["name", "kind", "blocks", "pickup", "heals", "hurts", "chases", "health"]
    fields += ["gives", "automatic", "checkpoint"]
    landing = landings(level).get(tile.leads_to)

    def counted(needs: Needs) -> list[tuple[str, int]]:
        return list(required(level, needs).items())

    return {field: getattr(tile, field) for field in fields} | {
        "isOpen": level.is_open[index],
        "isGate": level.is_gate[index],
        "isPassable": level.is_passable[index],
        "isBillboard": tile.is_billboard,
        "blocksCell": tile.blocks_cell,
        "isKey": tile.name in level.settings.keys,
        "isTreasure": level.is_treasure[index],
        "isUsable": tile.is_usable,
        "actsUnderfoot": acts_underfoot(level)[index],
        "needs": counted(tile.needs),
        "until": counted(tile.until) if tile.until else None,
        "says": [{"text": line.text, "needs": counted(line.needs)} for line in tile.says],
        "landing": landing and landing._asdict(),
        "usedSprite": tile.used_art and level.settings.used_tiles[index],
    }


def _camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(map(str.title, others))


def _shape_data(level: Level) -> dict[str, object]:
    """Return the `CollisionData` but for its barriers: each cell's heights, and the stairs."""
    sector_map, is_stacked = build_sector_map(level), level.storeys > 1
    sectors, cells, stairs = sector_map.sectors, sector_map.padded.ravel(), sector_map.stairs
    return {
        "floors": sectors.floor.take(cells),
        "ceilings": sectors.ceiling.take(cells),
        "bottoms": sectors.bottom.take(cells if is_stacked else cells[:0]),
        "tops": sectors.top.take(cells if is_stacked else cells[:0]),
        "isOpenBelow": falls_through(level).tobytes() if level.storey else b"",
        "lowestOpening": min(LOWEST_OPENING, level.settings.wall_height),
        "stairCells": cell_numbers(level, stairs.cols, stairs.rows),
        "stairs": np.hstack([stairs.corners, stairs.floor, stairs.ceiling], dtype=float),
        **_deformed_cells(sector_map),
    }


def _barriers(collision_map: CollisionMap, col: int, row: int) -> Array:
    """Return (n, 7): floor, ceiling and openness behind each barrier of a block, and its line."""
    lines, behind = collision_map.block(col, row)
    return np.column_stack([*behind.span, behind.is_open, lines]).astype(float)


def _deformed_cells(sector_map: SectorMap) -> dict[str, Array]:
    """Return the padded cells whose corners smoothing has moved, and (n, 8): by how much."""
    if not sector_map.corners:
        return {"deformedCells": np.zeros(0, np.uint32), "cornerOffsets": np.zeros(0, np.float32)}
    cols, rows = true_cells(sector_map.corners.is_deformed)
    cells = np.stack([cols, rows], axis=1) - 1
    offsets = sector_map.corners.outlines(cells) - (cells[:, None] + CORNERS[::-1])
    return {
        "deformedCells": (rows * sector_map.padded.shape[1] + cols).astype(np.uint32),
        "cornerOffsets": offsets.reshape(-1, 8).astype(np.float32),
    }
