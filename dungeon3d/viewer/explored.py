"""The cells that the player has seen, which are all that their map may show."""

import numpy as np

from ..grid import Box, Mask, adjacent_to, crop, lookup, max_filter, true_cells
from ..level.body import EYE_HEIGHT
from ..level.sector_map import build_sector_map
from ..world.line_of_sight import in_sight
from ..world.world import World


class Explored:
    def __init__(self, world: World) -> None:
        self.world = world
        self._sighted = np.zeros(world.level.grid.shape, bool)  # open cells only
        self._looked_from: object = None

    def update(self) -> None:
        """Add what is in sight now, in any direction."""
        world, level, player = self.world, self.world.level, self.world.player
        box = Box.around(*world.cell, int(level.body.sight)).clipped(level.box)
        gates = world.state.doors.shut_in(box)
        if (stand := (player.col // 0.5, player.row // 0.5, len(gates[0]))) == self._looked_from:
            return
        self._looked_from = stand
        sighted, sector_map = self._sighted[box.slices], build_sector_map(level, box)
        untried = lookup(level.is_open, level.grid[box.slices]) & ~sighted
        self._sighted[world.cell[::-1]] = True
        # Only cells by the rim of the known are tried: most of the rest lie behind walls.
        while (rim := untried & max_filter(max_filter(sighted))).any():
            untried &= ~rim
            cols, rows = true_cells(rim)
            cols, rows = cols + box.left, rows + box.top
            under = sector_map.at(cols, rows)
            ys = under.floor + np.minimum(EYE_HEIGHT, (under.ceiling - under.floor) / 2)
            sighted[rim] |= in_sight(world.state, player, cols + 0.5, rows + 0.5, ys)

    def known(self, box: Box) -> Mask:
        """What has been in sight, with the walls and doors round it."""
        level, around = self.world.level, box.grown(1)
        sighted, grid = crop(self._sighted, around), crop(level.grid, around)
        walls = lookup(level.settings.of_kind("wall", "secret", "window"), grid) & max_filter(
            sighted
        )
        doors = lookup(level.settings.of_kind("door"), grid) & adjacent_to(sighted)
        return np.asarray((sighted | walls | doors)[1:-1, 1:-1])
