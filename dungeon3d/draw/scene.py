"""The pieces of one level: which to draw, building them as they come near, and dropping them."""

import math
from collections import OrderedDict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import moderngl
import numpy as np

from ..grids import Array, Box
from ..level import CELL, Level
from ..mesh.data import DOWN, UP, Faces, Material, MeshBuilder, quad_indices
from ..plan import map_picture, material_colors
from ..world.things import Things
from .camera import Camera
from .gpu import upload
from .piece import Piece, Surfaces
from .visibility import (
    PIECE,
    Sight,
    all_pieces,
    by_distance,
    in_frustum,
    in_sight,
    piece_box,
    walls_hide,
)

_BLOCK = 8  # far pieces are built and drawn together, this many a side
_FULL_BLOCK = 16  # if more than this many of them are seen
_BLOCK_DISTANCE = 256.0  # world units
_SPARE_PIECES = 96  # kept although out of sight
_MOST_TRIANGLES = 1_500_000  # in a frame; a flat map stands in for what lies beyond them
_MOST_PIECES = 1100  # seen from above
_SMALLEST_CELL = 1.0  # pixels; seen from above, smaller ones are left to the flat map
_WORTHWHILE_CELL = 2.5  # and all are, unless the nearest is this large
_MAP_SIDE = 2048


class View(NamedTuple):
    pieces: list[tuple[Piece, float]]  # with their distances, nearest first
    is_whole: bool  # or else the flat map has to stand in for the rest


class Scene:
    def __init__(self, ctx: moderngl.Context, level: Level, mode: str) -> None:
        self._ctx, self.level, self._mode = ctx, level, mode
        self._pieces: OrderedDict[Box, Piece] = OrderedDict()
        self._built = 0
        self._overhang = max(tile.width * tile.is_billboard for tile in level.tiles) > CELL

    def view(self, camera: Camera, things: Things, everything: bool = False) -> View:
        self._built = 0
        level, is_whole = self.level, True
        if everything:
            sight = by_distance(level, camera, all_pieces(level))
        elif walls_hide(level, camera):
            seen = in_sight(level, camera, lambda col, row: self.piece(col, row).walls)
            sight = by_distance(level, camera, self._with_overhang(seen, things))
        else:
            sight, is_whole = _large_enough(
                by_distance(level, camera, in_frustum(level, camera)), camera
            )

        pieces, triangles = [], 0
        for piece, distance in self._grouped(sight, camera):
            piece.follow(things)
            pieces.append((piece, distance))
            triangles += piece.surfaces.triangle_count
            if triangles > _MOST_TRIANGLES and not everything:
                is_whole = False
                break
        while len(self._pieces) > len(pieces) + _SPARE_PIECES:
            self._pieces.popitem(last=False)
        return View(pieces, is_whole)

    def piece(self, col: int, row: int, side: int = PIECE) -> Piece:
        box = piece_box(self.level, col, row, side)
        if box not in self._pieces:
            # So far away, no mesh mode can be told from another.
            mode = self._mode if side == PIECE else "merged"
            self._pieces[box] = Piece(self._ctx, self.level, box, mode)
            self._built += 1
        self._pieces.move_to_end(box)
        return self._pieces[box]

    def prepare(self, camera: Camera, things: Things, lit: bool) -> None:
        """In a frame that had nothing to build, do one job for a piece that may be seen soon."""
        if self._built or camera.is_survey:
            return
        eye = np.array(self.level.to_grid(camera.position[0], camera.position[2]))
        around = np.indices((3, 3)).reshape(2, -1).T - 1 + (eye // PIECE).astype(int)
        for col, row in by_distance(self.level, camera, self._inside(around)).places.tolist():
            piece = self.piece(col, row)
            if self._built:
                return
            if lit and not piece.is_lit:
                piece.follow(things)
                piece.light()
                return

    @cached_property
    def flat_map(self) -> tuple[Surfaces, moderngl.Texture]:
        """The whole level as one textured quad, and another for its ceiling."""
        level = self.level
        texture = upload(
            self._ctx, np.asarray(map_picture(level, material_colors(level), _MAP_SIDE))
        )
        texture.build_mipmaps()
        uvs = np.array([(0, 1), (1, 1), (1, 0), (0, 0)], np.float32)
        x, z = level.to_world(uvs[:, 0] * level.width, uvs[:, 1] * level.height)
        floor = np.stack([x, 0 * x, z], axis=1)
        quads = [Faces(floor, uvs, UP, quad_indices(1))]
        if level.settings.ceiling:
            ceiling = np.add(floor, (0, level.settings.wall_height, 0))
            quads.append(Faces(ceiling, uvs, DOWN, quad_indices(1)[:, ::-1]))
        mesh = MeshBuilder.of("floors", [(Material(0), quad) for quad in quads])
        return Surfaces(self._ctx, mesh, mesh.uvs), texture

    def _inside(self, places: Array) -> Array:
        size = self.level.width, self.level.height
        return np.asarray(places[((places >= 0) & (places * PIECE < size)).all(axis=1)])

    def _with_overhang(self, seen: Array, things: Things) -> Array:
        """Wide sprites and sliding secrets can reach out of a hidden piece into a seen one."""
        if self._overhang:
            widest = max(tile.width for tile in self.level.tiles)
            reach = math.ceil(widest / 2 / CELL / PIECE)
            around = np.indices((2 * reach + 1,) * 2).reshape(2, -1).T - reach
            seen = self._inside((seen[:, None] + around).reshape(-1, 2))
        elif things.moving:
            seen = np.concatenate([seen, np.array(list(things.moving)) // PIECE])
        else:
            return seen
        return np.unique(seen, axis=0)

    def _grouped(self, sight: Sight, camera: Camera) -> Iterator[tuple[Piece, float]]:
        """The pieces, with whole blocks in place of many far ones."""
        places, distances = sight
        sides = np.full(len(places), PIECE)
        if len(places) > _FULL_BLOCK and not camera.is_survey:
            blocks = places // _BLOCK
            _, firsts, members, counts = np.unique(
                blocks[:, 0] << 24 | blocks[:, 1],
                return_index=True,
                return_inverse=True,
                return_counts=True,
            )
            whole = ((counts > _FULL_BLOCK) & (distances[firsts] > _BLOCK_DISTANCE))[members]
            kept = ~whole | (firsts[members] == np.arange(len(places)))
            places, distances = np.where(whole[:, None], blocks, places)[kept], distances[kept]
            sides = np.where(whole, PIECE * _BLOCK, PIECE)[kept]
        for (col, row), side, distance in zip(
            places.tolist(), sides.tolist(), distances.tolist(), strict=True
        ):
            yield self.piece(col, row, side), distance


def _large_enough(sight: Sight, camera: Camera) -> tuple[Sight, bool]:
    """The pieces whose cells are large enough to show any detail, and whether that is all."""
    depths = np.ones_like(sight.distances) if camera.is_orthographic else sight.distances
    pixels = CELL * camera.focal / np.maximum(depths, 1e-3)
    count = int(np.count_nonzero(pixels >= _SMALLEST_CELL))
    if camera.is_survey:
        count = min(count, _MOST_PIECES) if (pixels >= _WORTHWHILE_CELL).any() else 0
    return Sight(sight.places[:count], sight.distances[:count]), count == len(pixels)
