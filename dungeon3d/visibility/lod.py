"""Which boxes of a level to draw: far pieces in blocks, and none that are too small to see."""

import math
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ..grid import Array, Box, lookup
from ..level import CELL, Level
from ..level.sector_map import build_sector_map, y_range
from ..light.shading import LAMP_RANGE
from .camera import Camera
from .culling import (
    CHUNK,
    SortedChunks,
    chunks_in_frustum,
    sort_by_distance,
    square,
    unoccluded_chunks,
)
from .occlusion import OcclusionHorizon

_BLOCKS = (512, 128)  # cells a side: far pieces are built and drawn together
_FULL_BLOCK = 0.25  # if more than this share of them is seen,
_PLAIN_BLOCK = 0.01  # or if fewer than this share of their cells are sprites or unlike a neighbour
_TRIANGLES = 4  # for each of those, roughly
_OUTDOOR_REACH = 320.0  # world units of open country that are drawn in full
_MOST_SPRITES, _COUNTED = 6000, 40  # in so many of the nearest pieces; then the rest fade out
_MOST_CHUNKS = 1100  # seen from above
_SMALLEST_CELL = 1.0  # pixels; seen from above, smaller ones are left to the far map
_WORTHWHILE_CELL = 2.5  # and all are, unless the nearest is this large
_THINNEST_LEVEL = 2.0  # pixels; from within, it is drawn until its whole height is no more,
_LEAST_REACH = 600.0  # and however small the picture is, for so many world units


class Selection(NamedTuple):
    boxes: list[tuple[float, Box]]  # with their distances, nearest first
    reach: float  # from this distance on, the far map has to stand in
    horizon: OcclusionHorizon | None = None  # if walls hide anything
    sprite_reach: float = math.inf  # past this distance there would be too many


class LodSelector:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._details, self._sprites = cache(self._count_details), cache(self._count_sprites)
        self._air = lru_cache(maxsize=4)(self._cell_air)
        self.widest = max(
            look.sprite_width * look.is_billboard for look in level.settings.tiles_and_decor
        )

    def everything(self, camera: Camera) -> Selection:
        sight = sort_by_distance(self._level, camera, self._level.box.chunks(CHUNK))
        return Selection(self._grouped(sight, camera, math.inf), math.inf)

    def seen(
        self, camera: Camera, walls_of: Callable[[Box], Array], moving: Iterable[tuple[int, int]]
    ) -> Selection:
        """`walls_of` gives what hides things in a piece; `moving` are the cells of moving gates."""
        level, reach = self._level, math.inf
        if level.has_skyline and not camera.is_survey:
            reach = _OUTDOOR_REACH
        if horizon := self._horizon(camera):
            lowest, highest = y_range(level)
            thin_from = (highest - lowest) * camera.focal / _THINNEST_LEVEL
            reach = min(reach, max(thin_from, _LEAST_REACH))
            seen = unoccluded_chunks(level, camera, horizon, walls_of, reach)
            sight = sort_by_distance(level, camera, self._with_overhang(seen, list(moving)))
        else:
            sight = sort_by_distance(level, camera, chunks_in_frustum(level, camera))
            reach = min(reach + sight.distances.min(initial=math.inf), _detail_reach(sight, camera))
        count = int(np.searchsorted(sight.distances, reach))
        near = SortedChunks(sight.chunks[:count], sight.distances[:count])
        reach = reach if count < len(sight.chunks) else math.inf
        sprite_reach = math.inf if camera.is_survey else self._sprite_reach(near)
        return Selection(self._grouped(near, camera, sprite_reach), reach, horizon, sprite_reach)

    def around(self, camera: Camera) -> list[Box]:
        """The camera's piece and the eight round it, nearest first."""
        eye = np.array(self._level.to_grid(camera.position[0], camera.position[2]))
        chunks = self._inside(square(3) - 1 + (eye // CHUNK).astype(int))
        ordered = sort_by_distance(self._level, camera, chunks).chunks.tolist()
        return [self._level.box.chunk(col, row, CHUNK) for col, row in ordered]

    def is_plain(self, box: Box, with_sprites: bool = True) -> bool:
        return self.weight(box, with_sprites) < _PLAIN_BLOCK * _TRIANGLES * box.width * box.height

    def weight(self, box: Box, with_sprites: bool = True) -> int:
        """About how many triangles are in a box."""
        return _TRIANGLES * (self._details(box) + (self._sprites(box) if with_sprites else 0))

    def _count_details(self, box: Box) -> int:
        level, grid = self._level, self._level.grid[box.slices]
        details = 2 * np.count_nonzero(lookup(level.is_gate, grid))
        for layer in [grid, *([level.heightmap.steps[box.slices]] if level.heightmap else [])]:
            details += np.count_nonzero(layer[1:] != layer[:-1])
            details += np.count_nonzero(layer[:, 1:] != layer[:, :-1])
        return int(details)

    def _count_sprites(self, box: Box) -> int:
        return int(np.count_nonzero(lookup(self._level.is_billboard, self._level.grid[box.slices])))

    def _sprite_reach(self, sight: SortedChunks) -> float:
        level, count = self._level, 0
        if level.cell_counts[level.is_billboard].sum() > _MOST_SPRITES:
            for (col, row), distance in zip(
                *(each[:_COUNTED].tolist() for each in sight), strict=True
            ):
                count += self._sprites(level.box.chunk(col, row, CHUNK))
                if count > _MOST_SPRITES:
                    return max(float(distance), LAMP_RANGE)
        return math.inf

    def _horizon(self, camera: Camera) -> OcclusionHorizon | None:
        """An empty one, if the eye is among the walls and not outside them or above them all."""
        level, (x, y, z) = self._level, camera.position
        eye = np.array(level.to_grid(x, z))
        col, row = map(math.floor, eye)
        if camera.is_survey or not level.box.holds(col, row):
            return None
        floor, ceiling, has_roof = self._air(col, row)
        lowest, highest = y_range(level)
        if not (lowest < y < highest if level.has_outside else floor < y < ceiling):
            return None
        is_indoors = not level.has_outside or (has_roof and floor < y < ceiling)
        return OcclusionHorizon(
            eye, y, math.radians(camera.yaw), camera.half_sweep(), highest, is_indoors
        )

    def _cell_air(self, col: int, row: int) -> tuple[float, float, bool]:
        """The lowest floor and the highest ceiling round a cell, and whether all is roofed."""
        level = self._level
        sector_map = build_sector_map(level, Box.around(col, row, 1), square=True)
        near = sector_map.sectors.take(sector_map.cells.ravel())
        has_roof = near.is_open[4] and np.isfinite(near.ceiling[~near.is_wall]).all()
        near = near.take(near.is_open)
        return near.floor.min(initial=math.inf), near.ceiling.max(initial=-math.inf), bool(has_roof)

    def _inside(self, chunks: Array) -> Array:
        counts = self._level.box.chunk_counts(CHUNK)
        return np.asarray(chunks[((chunks >= 0) & (chunks < counts)).all(axis=1)])

    def _with_overhang(self, seen: Array, moving: list[tuple[int, int]]) -> Array:
        """Wide sprites and sliding secrets can reach out of a hidden piece into a seen one."""
        if self.widest > CELL:
            reach = math.ceil(self.widest / 2 / CELL / CHUNK)
            around = square(2 * reach + 1) - reach
            seen = self._inside((seen[:, None] + around).reshape(-1, 2))
        elif moving:
            seen = np.concatenate([seen, np.array(moving) // CHUNK])
        else:
            return seen
        return np.asarray(np.unique(seen, axis=0))

    def _grouped(
        self, sight: SortedChunks, camera: Camera, sprite_reach: float
    ) -> list[tuple[float, Box]]:
        """The pieces, with blocks in place of far ones."""
        (chunks, distances), boxes, whole_box = sight, [], self._level.box
        for side in _BLOCKS:
            if camera.is_survey or not (distances > LAMP_RANGE).any():
                continue
            blocks = chunks // (side // CHUNK)
            _, firsts, members, counts = np.unique(
                blocks[:, 0] << 24 | blocks[:, 1],
                return_index=True,
                return_inverse=True,
                return_counts=True,
            )
            # What is seen of a block must lie beyond the reach of the light maps.
            nearest = distances[firsts]
            whole = nearest > LAMP_RANGE
            is_full = (counts > _FULL_BLOCK * (side // CHUNK) ** 2) & (nearest > side * CELL)
            for block in np.flatnonzero(whole):
                col, row = blocks[firsts[block]].tolist()
                box = whole_box.chunk(col, row, side)
                whole[block] = is_full[block] or self.is_plain(box, nearest[block] < sprite_reach)
                if whole[block]:
                    boxes.append((float(nearest[block]), box))
            chunks, distances = chunks[~whole[members]], distances[~whole[members]]
        singles = (whole_box.chunk(col, row, CHUNK) for col, row in chunks.tolist())
        return sorted([*boxes, *zip(distances.tolist(), singles, strict=True)])


def _detail_reach(sight: SortedChunks, camera: Camera) -> float:
    """The distance from which on cells are too small to show any detail."""
    depths = np.ones_like(sight.distances) if camera.is_orthographic else sight.distances
    pixels = CELL * camera.focal / np.maximum(depths, 1e-3)
    count = int(np.count_nonzero(pixels >= _SMALLEST_CELL))
    if camera.is_survey:
        count = min(count, _MOST_CHUNKS) if (pixels >= _WORTHWHILE_CELL).any() else 0
    return float(sight.distances[count]) if count < len(pixels) else math.inf
