"""Fog of war: the cells that the player has seen, which are all that their map may show."""

import numpy as np

from ..grid import Box, Mask, adjacent_to, crop, lookup, max_filter, true_cells
from ..level import Level
from ..level.body import EYE_HEIGHT
from ..level.patches import is_doorway
from ..level.sector_map import build_sector_map
from ..level.storeys import cut_grid
from ..world.line_of_sight import in_sight
from ..world.world import World


class Explored:
    """Records which cells of each storey of one world have been in the player's line of sight."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._seen = np.zeros((len(world.states), *world.level.grid.shape), bool)  # no walls
        self._last_viewpoint: object = None
        self._stride = max(world.level.square_cells // 2, 1)  # cells between those that are tested

    def update(self) -> None:
        """Mark the cells of the player's storey that they could see, in any direction, as seen.

        Does nothing until the player enters another half square, or a gate nearby opens or shuts.
        """
        world, level, player = self.world, self.world.level, self.world.player
        box = Box.around(*world.cell, int(level.body.sight)).clipped(level.box)
        gates = world.state.doors.shut_in(box)
        half = level.square_cells / 2
        viewpoint = player.col // half, player.row // half, player.storey, len(gates.cols)
        if viewpoint == self._last_viewpoint:
            return
        self._last_viewpoint = viewpoint
        seen, sector_map = self._seen[level.storey, *box.slices], build_sector_map(level, box)
        untried = lookup(_is_air(level), cut_grid(level)[box.slices]) & ~seen
        rows, cols = np.ogrid[box.slices]
        untried &= (rows % self._stride == 0) & (cols % self._stride == 0)
        own = level.storey, *world.cell[::-1]
        self._seen[own] = _is_air(level)[cut_grid(level)[own[1:]]]
        # Test only within two squares of a seen cell, and repeat: most others lie behind walls.
        while (frontier := untried & max_filter(seen, 2 * level.square_cells)).any():
            untried &= ~frontier
            cols, rows = true_cells(frontier)
            cols, rows = cols + box.left, rows + box.top
            sectors = sector_map.at(cols, rows)
            ys = sectors.floor + np.minimum(EYE_HEIGHT, (sectors.ceiling - sectors.floor) / 2)
            seen[frontier] |= in_sight(world.state, player, cols + 0.5, rows + 0.5, ys)

    def known(self, box: Box) -> Mask:
        """(height, width) mask of `box` in the player's storey: what was seen, with its walls."""
        level, side = self.world.level, self.world.level.square_cells
        around = box.grown(2 * side)
        seen, grid = crop(self._seen[level.storey], around), crop(cut_grid(level), around)
        seen = _spread(
            seen, lookup(_is_air(level) & ~is_doorway(level), grid), 2 * self._stride - 2
        )
        is_wall = lookup(level.settings.of_kind("wall", "secret", "window"), grid)
        with_doors = _spread(seen, lookup(level.settings.of_kind("door"), grid), side)
        for _ in range(side):
            seen = seen | (is_wall & max_filter(seen))
        return np.asarray((seen | with_doors)[box.relative_to(around).slices])


def _is_air(level: Level) -> Mask:
    """Return the tiles that are seen themselves: those with a floor, and holes."""
    return np.asarray(level.is_open | level.settings.of_kind("hole"))


def _spread(mask: Mask, through: Mask, steps: int) -> Mask:
    """Dilate a mask by so many steps across sides, but only into the cells of `through`."""
    for _ in range(steps):
        mask = mask | (adjacent_to(mask) & through)
    return mask
