"""What sound adds to a frame, and to a web page."""

import time
from unittest import mock

import numpy as np

import dungeon3d
from dungeon3d.audio import device
from dungeon3d.audio.mixer import RATE
from dungeon3d.audio.speaker import Speaker
from dungeon3d.options import THEME_NAMES
from dungeon3d.viewer.window import Window

from .frames import ScriptedViewer
from .levels import route, themed_game, with_settings
from .rows import ratio_row
from .viewing import WALK

FRAME = 1 / 30  # seconds of play, and of sound, in a frame
SILENT = "music = false\nsounds = false\n"


def sound(folder):
    """Measure frames and pages with each theme's sounds and without them."""
    window = Window("benchmark")
    for theme in THEME_NAMES:
        loud = themed_game(theme, 48, folder)
        silent = with_settings(loud, "silent", SILENT + loud.with_suffix(".toml").read_text())
        yield ratio_row(f"frame, with sound / without, {theme} 48²", *_frames(window, loud, silent))
        sizes = [_page_bytes(path) / 1000 for path in (loud, silent)]
        figures = "{:,.0f} / {:,.0f} KB".format(*sizes)
        yield (
            f"web page, with sound / without, {theme} 48²",
            figures,
            f"+{sizes[0] - sizes[1]:.0f} KB",
        )
    window.close()


def _frames(window, loud, silent):
    """The mean processor seconds of a frame of each level, the better of two at each pose.

    No device is used. The mixer's work is counted in full, though it has a thread of its own.
    """
    speaker, window.held = Speaker(), {"W"}  # which makes footfalls
    viewers = ScriptedViewer(window, loud, speaker=speaker), ScriptedViewer(window, silent)
    for campaign in (viewer.campaign for viewer in viewers):
        campaign.advance = lambda _, controls, advance=campaign.advance: advance(FRAME, controls)
    poses = route(dungeon3d.load(loud), 60, WALK)
    with mock.patch.object(device, "open_device") as open_device:
        viewers[0].frame(*poses[0])
    (render,) = open_device.call_args.args

    def both(pose):
        started = time.process_time()
        viewers[0].frame(*pose)
        render(round(FRAME * RATE))
        between = time.process_time()
        viewers[1].frame(*pose)
        return between - started, time.process_time() - between

    seconds = np.min([[both(pose) for pose in poses] for _ in range(2)], axis=0).mean(axis=0)
    assert render(1024).any()
    speaker.close()
    return seconds


def _page_bytes(path):
    return dungeon3d.export(path, path.with_suffix(".html"))[0].stat().st_size
