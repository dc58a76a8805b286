"""The instance attributes with which the shaders place and light sprites, solids and motes."""

import numpy as np

from ..grid import Array, Box
from ..grid.grouping import group_by
from ..level.decor.motes import motes_in
from ..level.decor.scatter import scattered_sprites
from ..level.sector_map import SectorMap
from ..light.interface import Lightmap
from ..mesh.buffers import UP, repeat_normal
from ..world.constants import FALL_STEPS, FLINCH_STEPS
from .lighting import daylight_attribute
from .shaders import Attributes

_LIGHT_PROBE = np.array([0.7, 0, 0.7])  # world units from a solid's foot to the light of its sides
_MOST_SUBMERGED = 0.35  # world units of a thing that stands in water


class InstanceBuilder:
    """Builds the instances of one chunk, which stand on its floors and read its lightmap."""

    def __init__(self, sector_map: SectorMap, box: Box, lightmap: Lightmap) -> None:
        self._level, self._sector_map = sector_map.level, sector_map
        self._box, self._lightmap = box, lightmap

    def things(self, things: Array) -> dict[int, Attributes]:
        """Return the instance attributes of things in or near this chunk, by tile.

        While any reels or falls, all get `in_struck`: the fractions that are left of each.
        """
        level, box, cols, rows = self._level, self._sector_map.box, things["col"], things["row"]
        x, z = level.to_world(cols, rows)
        feet = np.stack([x, things["lift"], z], axis=1, dtype=np.float32)
        if level.has_heights:  # without, one that a script moves into a wall does not climb on it
            feet[:, 1] += self._sector_map.footing(cols - box.left, rows - box.top)[0]
        feet[:, 1] -= _submerged(self._sector_map, things)
        is_changed = things["is_used"] & (things["fall"] == 0)
        tiles = np.where(is_changed, level.settings.used_tiles[things["tile"]], things["tile"])
        struck = None
        if things["flinch"].any() or things["fall"].any():
            struck = np.stack([things["flinch"] / FLINCH_STEPS, things["fall"] / FALL_STEPS], 1)
        return self._by_tile(tiles, feet, things["yaw"], things["lift"], struck)

    def decor(self) -> dict[int, Attributes]:
        """Return the instance attributes of the chunk's scatter and motes, by tile."""
        found = scattered_sprites(self._level, self._box)
        sprites = self._by_tile(found.tiles, found.feet, found.yaws)
        for tile, feet, heights in motes_in(self._sector_map, self._box):
            sprites |= self._by_tile(np.full(len(feet), tile), feet, np.zeros(len(feet)))
            sprites[tile]["in_height"] = heights[:, None]
        return sprites

    def _by_tile(
        self,
        tiles: Array,
        feet: Array,
        yaws: Array,
        lifts: Array | None = None,
        struck: Array | None = None,
    ) -> dict[int, Attributes]:
        """Return the instance attributes of sprites, by tile.

        `feet` are (n, 3) world points, `yaws` are in degrees, and `lifts` are heights above the
        floor.
        """
        attributes = {"in_foot": feet, "in_yaw": np.radians(yaws)[:, None]}
        if self._level.settings.shadows:
            attributes["in_lift"] = (0 * yaws if lifts is None else lifts)[:, None]
        if struck is not None:
            attributes["in_struck"] = struck
        attributes["in_light_uv"] = self._lightmap.sprite_uvs(feet)
        attributes |= daylight_attribute(self._sector_map, feet, repeat_normal(UP, len(feet)))
        by_tile = {
            tile: {name: rows[own] for name, rows in attributes.items()}
            for tile, own in group_by(tiles)
        }
        for tile, own in by_tile.items():
            if self._level.settings.tiles_and_decor[tile].is_solid:
                own["in_light_span"] = self._light_span(own["in_foot"], own["in_light_uv"])
        return by_tile

    def _light_span(self, feet: Array, uvs: Array) -> Array:
        """Return (n, 4): the lightmap offsets to where a solid's sides are lit, lowest first."""
        (west, north), (east, south) = (self._level.to_world(*self._box[n : n + 2]) for n in (0, 2))
        low, high = (west, -np.inf, north), (east, np.inf, south)
        probes = (np.clip(feet + sign * _LIGHT_PROBE, low, high) for sign in (-1, 1))
        return np.hstack([self._lightmap.sprite_uvs(each) - uvs for each in probes])


def _submerged(sector_map: SectorMap, things: Array) -> Array | float:
    """Return how many world units of each thing lie under water whose bed shows; 0 for a chaser."""
    tiles, (left, top) = sector_map.level.tiles, sector_map.box[:2]
    has_bed = np.array([tile.ripples and tile.opacity < 1 for tile in tiles])
    depths = np.array(
        [min(_MOST_SUBMERGED, it.sprite_height / 3) * (not it.chases) for it in tiles]
    )
    if not (has_bed.any() and (depths := depths[things["tile"]]).any()):
        return 0
    under = sector_map.locate(things["col"] - left, things["row"] - top)
    return np.asarray(depths * has_bed[sector_map.sectors.floor_tile[under]])
