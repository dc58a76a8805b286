"""The pieces of one level: which to draw, building them as they come near, and dropping them."""

import math
from collections import OrderedDict
from functools import cached_property
from typing import NamedTuple

import moderngl
import numpy as np

from ..grids import Array, Box, lookup
from ..level import CELL, Level
from ..light.model import LAMP_RANGE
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
    square,
    walls_hide,
)

_BLOCKS = (512, 128)  # cells a side: far pieces are built and drawn together
_FULL_BLOCK = 0.25  # if more than this share of them is seen,
_PLAIN_BLOCK = 0.01  # or if fewer than this share of their cells are sprites or unlike a neighbour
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
        self._prepared_at: list[int] = []
        self._plain: dict[Box, bool] = {}
        self._built = 0
        self._overhang = max(tile.width * tile.is_billboard for tile in level.tiles) > CELL

    def view(self, camera: Camera, things: Things, everything: bool = False) -> View:
        self._built = 0
        level, is_whole = self.level, True
        if everything:
            sight = by_distance(level, camera, all_pieces(level))
        elif walls_hide(level, camera):
            seen = in_sight(level, camera, self._walls)
            sight = by_distance(level, camera, self._with_overhang(seen, things))
        else:
            sight, is_whole = _large_enough(
                by_distance(level, camera, in_frustum(level, camera)), camera
            )

        pieces, triangles = [], 0
        for distance, *place in self._grouped(sight, camera):
            piece = self.piece(*place)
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
        eye = np.array(self.level.to_grid(camera.position[0], camera.position[2]))
        own = (eye // PIECE).astype(int).tolist()
        if self._built or camera.is_survey or own == self._prepared_at:
            return
        around = self._inside(square(3) - 1 + own)
        for col, row in by_distance(self.level, camera, around).places.tolist():
            piece = self.piece(col, row)
            if self._built:
                return
            if lit and not piece.is_lit:
                piece.follow(things)
                piece.light()
                return
        self._prepared_at = own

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
            around = square(2 * reach + 1) - reach
            seen = self._inside((seen[:, None] + around).reshape(-1, 2))
        elif things.moving:
            seen = np.concatenate([seen, np.array(list(things.moving)) // PIECE])
        else:
            return seen
        return np.asarray(np.unique(seen, axis=0))

    def _walls(self, col: int, row: int) -> Array:
        box = piece_box(self.level, col, row)
        # A plain piece hides little, and may then never have to be built by itself.
        if box not in self._pieces and self._is_plain(box):
            return np.zeros((0, 2, 2), np.int32)
        return self.piece(col, row).walls

    def _is_plain(self, box: Box) -> bool:
        if box not in self._plain:
            grid = self.level.grid[box.slices]
            changes = np.count_nonzero(grid[1:] != grid[:-1])
            changes += np.count_nonzero(grid[:, 1:] != grid[:, :-1])
            changes += np.count_nonzero(lookup(self.level.is_billboard, grid))
            self._plain[box] = bool(changes < _PLAIN_BLOCK * grid.size)
        return self._plain[box]

    def _grouped(self, sight: Sight, camera: Camera) -> list[tuple[float, int, int, int]]:
        """Distance, column, row and side of each piece, with blocks in place of far ones."""
        (places, distances), boxes = sight, []
        for side in _BLOCKS:
            if camera.is_survey or not (distances > LAMP_RANGE).any():
                continue
            blocks = places // (side // PIECE)
            _, firsts, members, counts = np.unique(
                blocks[:, 0] << 24 | blocks[:, 1],
                return_index=True,
                return_inverse=True,
                return_counts=True,
            )
            # What is seen of a block must lie beyond the reach of the light maps.
            whole = distances[firsts] > LAMP_RANGE
            is_full = (counts > _FULL_BLOCK * (side // PIECE) ** 2) & (
                distances[firsts] > side * CELL
            )
            for block in np.flatnonzero(whole):
                col, row = blocks[firsts[block]].tolist()
                whole[block] = is_full[block] or self._is_plain(
                    piece_box(self.level, col, row, side)
                )
                if whole[block]:
                    boxes.append((float(distances[firsts[block]]), col, row, side))
            places, distances = places[~whole[members]], distances[~whole[members]]
        singles = zip(distances.tolist(), places.tolist(), strict=True)
        return sorted(boxes + [(distance, col, row, PIECE) for distance, (col, row) in singles])


def _large_enough(sight: Sight, camera: Camera) -> tuple[Sight, bool]:
    """The pieces whose cells are large enough to show any detail, and whether that is all."""
    depths = np.ones_like(sight.distances) if camera.is_orthographic else sight.distances
    pixels = CELL * camera.focal / np.maximum(depths, 1e-3)
    count = int(np.count_nonzero(pixels >= _SMALLEST_CELL))
    if camera.is_survey:
        count = min(count, _MOST_PIECES) if (pixels >= _WORTHWHILE_CELL).any() else 0
    return Sight(sight.places[:count], sight.distances[:count]), count == len(pixels)
