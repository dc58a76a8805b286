"""Frames of the real viewer: world, level, HUD and the swap to the window."""

import time
from dataclasses import replace

import numpy as np
from PIL import Image

import dungeon3d
from dungeon3d.audio.speaker import Speaker
from dungeon3d.draw.chunk_cache import ChunkStage
from dungeon3d.level.navigation.start import require_start
from dungeon3d.viewer.app import Viewer
from dungeon3d.viewer.campaign import Campaign
from dungeon3d.visibility.culling import CHUNK
from dungeon3d.world.reach import gate_ahead


class ScriptedViewer:
    """A viewer whose player is put in place for each frame, and opens the doors ahead.

    `shift` is added to every column and row, to walk a level that is embedded in a larger one.
    It is silent unless it is given a `speaker`.
    """

    def __init__(self, window, path, shading="lit", shift=0, speaker=None):
        self.path, self._shift, self._is_loaded = path, shift, False
        level = dungeon3d.load(path)
        self.campaign = Campaign([level], require_start(level, self._middle(level)))
        speaker = speaker or Speaker(is_muted=True)
        self._viewer = Viewer(window, self.campaign, speaker, shading, "merged")

    @staticmethod
    def _middle(level):
        """The level's middle cell if it is open, else None."""
        middle = level.width // 2, level.height // 2
        return middle if level.is_open[level.grid[middle[::-1]]] else None

    def frame(self, col, row, yaw):
        """Draw one frame from a pose that is given in squares, and return its seconds."""
        world = self.campaign.world
        side = world.level.square_cells
        place = {"col": (col + self._shift) * side, "row": (row + self._shift) * side}
        world.walker.player = self.campaign._previous_player = replace(
            world.player, yaw=yaw, **place
        )
        if gate := gate_ahead(world.state, world.player, 3 * side):
            world.state.doors.open(int(gate.cause.col), int(gate.cause.row))
        started = time.perf_counter()
        if not self._is_loaded:
            self._viewer.load()
            self._is_loaded = True
        self._viewer.frame()
        return time.perf_counter() - started

    def finish_chunk(self, col, row, yaw):
        """Draw without the focus until the player's chunk is complete; return the seconds."""
        window, seconds = self._viewer._window, 0
        streamer = self._viewer._renderer._streamers[False][0]
        box = streamer.level.box.chunk(int(col) // CHUNK, int(row) // CHUNK, CHUNK)
        window.has_focus = False
        while streamer._cache.stage_of(box, self.campaign.world.state) < ChunkStage.DIRTY:
            seconds += self.frame(col, row, yaw)
        window.has_focus = True
        return seconds

    def build_along(self, poses):
        """Take a walk without the focus, which leaves time to build all the chunks round it."""
        self._viewer._window.has_focus = False
        for pose in poses:
            self.frame(*pose)
        self._viewer._window.has_focus = True

    def cpu_frame(self, col, row, yaw):
        """Draw a frame that advances the game by 1/30 s, and return its processor seconds."""
        self._viewer._clock, started = time.perf_counter() - 1 / 30, time.process_time()
        self.frame(col, row, yaw)
        return time.process_time() - started


def median_frame_times(viewers, poses):
    """Each viewer's median seconds a frame. They take turns, so a busy machine slows all alike."""
    return np.median([[viewer.frame(*pose) for viewer in viewers] for pose in poses], axis=0)


def reload_times(viewer, pose, runs=9):
    """Median seconds from a save to the frame that shows it, and for Pillow to decode the file."""
    reloads, decodes = [], []
    median_frame_times([viewer], [pose] * 10)
    for _ in range(runs):
        started = time.perf_counter()
        with Image.open(viewer.path) as picture:
            picture.load()
        decodes.append(time.perf_counter() - started)
        before = viewer.campaign.world
        _repaint_a_wall(picture, before.level, *map(int, pose[:2]))
        picture.save(viewer.path)
        # At worst, the save lands just after the viewer has polled: one more frame passes.
        reloads.append(viewer.frame(*pose) + viewer.frame(*pose))
        assert viewer.campaign.world is not before
    return np.median(reloads), np.median(decodes)


def _repaint_a_wall(picture, level, col, row):
    """Change the nearest wall in the player's chunk, which must then be rebuilt and relit."""
    cols, rows = level.find(level.is_wall, level.box.chunk(col // CHUNK, row // CHUNK, CHUNK))
    nearest = np.hypot(cols - col, rows - row).argmin()
    cell = int(cols[nearest]), int(rows[nearest])
    other = "brick" if level.tile_at(*cell).name == "wall" else "wall"
    picture.putpixel(cell, level.tiles[level.settings.index(other)].color)
