"""Frames of the real viewer: world, level, HUD and the swap to the window."""

import time
from dataclasses import replace

import numpy as np
from PIL import Image

import dungeon3d
from dungeon3d.level.navigation.start import require_start
from dungeon3d.viewer.app import Viewer
from dungeon3d.viewer.campaign import Campaign
from dungeon3d.visibility.culling import CHUNK


class Puppet:
    """A viewer whose player is put in place for each frame, and opens the doors ahead."""

    def __init__(self, window, path, shading="lit", shift=0):
        self.path, self._shift = path, shift
        level = dungeon3d.load(path)
        self.campaign = Campaign([level], require_start(level, self._middle(level)))
        self._viewer = Viewer(window, self.campaign, shading, "merged")

    @staticmethod
    def _middle(level):
        middle = level.width // 2, level.height // 2
        return middle if level.is_open[level.grid[middle[::-1]]] else None

    def frame(self, col, row, yaw):
        world = self.campaign.world
        place = {"col": col + self._shift, "row": row + self._shift}
        world.walker.player = self.campaign._previous_player = replace(
            world.player, yaw=yaw, **place
        )
        if gate := world.gate_ahead(3):
            world.state.doors.open(*gate)
        started = time.perf_counter()
        self._viewer.frame()
        return time.perf_counter() - started


def in_turns(puppets, poses):
    """Median frame times. The viewers take turns, so that a busy machine slows them alike."""
    return np.median([[puppet.frame(*pose) for puppet in puppets] for pose in poses], axis=0)


def reload_times(puppet, pose, runs=9):
    """Median seconds from a save to the frame that shows it, and for Pillow to decode the file."""
    reloads, decodes = [], []
    in_turns([puppet], [pose] * 10)
    for _ in range(runs):
        started = time.perf_counter()
        with Image.open(puppet.path) as picture:
            picture.load()
        decodes.append(time.perf_counter() - started)
        before = puppet.campaign.world
        _repaint_a_wall(picture, before.level, *map(int, pose[:2]))
        picture.save(puppet.path)
        # At worst, the save lands just after the viewer has looked: one more frame passes.
        reloads.append(puppet.frame(*pose) + puppet.frame(*pose))
        assert puppet.campaign.world is not before
    return np.median(reloads), np.median(decodes)


def _repaint_a_wall(picture, level, col, row):
    """The nearest in the player's own piece, which then has to be built and lit anew."""
    cols, rows = level.find(level.is_wall, level.box.chunk(col // CHUNK, row // CHUNK, CHUNK))
    nearest = np.hypot(cols - col, rows - row).argmin()
    cell = int(cols[nearest]), int(rows[nearest])
    other = "brick" if level.tile_at(*cell).name == "wall" else "wall"
    picture.putpixel(cell, level.tiles[level.settings.index(other)].color)
