"""Suites for the viewer: frames, opening and memory."""

import time
import timeit
from functools import partial
from io import BytesIO

import numpy as np
from PIL import Image

import dungeon3d
from dungeon3d.level.body import Body
from dungeon3d.options import THEME_NAMES
from dungeon3d.viewer.window import Window

from .frames import ScriptedViewer, median_frame_times, reload_times
from .levels import (
    EMBED_OFFSET,
    HARD,
    chaser_levels,
    embedded_game,
    enlarged,
    large_battlemap,
    route,
    themed_game,
    tower,
    with_settings,
)
from .peer import raylib_times
from .processes import in_subprocess, peak_bytes
from .rows import against_baseline, ratio_row, speedup_row, times

WALK, RUN = Body().walk_speed / 30, Body().run_speed / 30  # cells a frame


def frames(folder):
    """Measure frame times by level size, by shading and against raylib, and a reload."""
    window = Window("benchmark")
    small = folder / "rooms-32.png"
    walk = route(dungeon3d.load(small), 200, WALK)
    viewers = [ScriptedViewer(window, small), ScriptedViewer(window, small, "unlit")]
    lit, unlit, large = median_frame_times(
        [*viewers, ScriptedViewer(window, folder / "embedded.png", shift=EMBED_OFFSET)], walk
    )
    yield ratio_row("frame, 4096² / 32², the same walk", large, lit)
    yield ratio_row("frame, lit / unlit", lit, unlit)
    yield "frames a second, lit, 32²", times(lit), f"{1 / lit:.1f}"

    for style in "rooms", "furnished":
        viewer = ScriptedViewer(window, folder / f"{style}-4096.png")
        run = [viewer.frame(*pose) for pose in route(viewer.campaign.world.level, 1500, RUN)]
        slowest = np.sort(run[1:])[-len(run) // 100 :].mean()
        yield ratio_row(f"slowest 1% of frames / median, {style} 4096²", slowest, np.median(run))

    for side in 256, 1024:
        viewer = ScriptedViewer(window, folder / f"rooms-{side}.png")
        poses = route(viewer.campaign.world.level, 200, WALK)
        rounds = [
            (
                in_subprocess(raylib_times, viewer.path, poses[first::10], 1)[1],
                *median_frame_times([viewer], poses[first::2]),
            )
            for first in range(3)
        ]
        theirs, ours = np.median(rounds, axis=0)
        yield speedup_row(f"frame, ours lit / raylib, {side}²", ours, theirs)
    reload, decode = reload_times(viewer, poses[-1])
    yield ratio_row(
        "save to new frame / (5 decodes + 10 frames), 1024²", reload, 5 * decode + 10 * ours
    )
    window.close()


def chasers(folder):
    """Measure what 10,000 chasers add to a frame."""
    window = Window("benchmark")
    level = dungeon3d.load(folder / "rooms-1024.png")
    walk = route(level, 200, WALK)
    paths = chaser_levels(level, walk, 10_000, folder)
    many, few, none = median_frame_times([ScriptedViewer(window, path) for path in paths], walk)
    yield ratio_row("frame, 10,000 chasers / only those near by, 1024²", many, few)
    yield ratio_row("frame, 10,000 chasers / none, 1024²", many, none)
    window.close()


def themes(folder):
    """Measure frames and reloads in each theme."""
    window = Window("benchmark")
    classic = folder / "furnished-48.png"
    paths = [with_settings(classic, each, f'theme = "{each}"') for each in THEME_NAMES]
    walk = route(dungeon3d.load(classic), 200, WALK)
    bare, *themed = median_frame_times(
        [ScriptedViewer(window, path) for path in (classic, *paths)], walk
    )
    for theme, seconds in zip(THEME_NAMES, themed, strict=True):
        yield ratio_row(f"frame, {theme} / no theme, furnished 48²", seconds, bare)

    small, large = embedded_game("castle", 2048, folder)
    viewers = ScriptedViewer(window, small), ScriptedViewer(window, large, shift=1000)
    walk = route(dungeon3d.load(small), 200, WALK)
    for when in "while chunks are built", "once they are built":
        few, many = median_frame_times(viewers, walk)
        yield ratio_row(f"frame, castle, 2048² / 48², the same walk, {when}", many, few)

    plain = ScriptedViewer(window, folder / "rooms-32.png")
    plain_walk = route(plain.campaign.world.level, 200, WALK)
    for theme in THEME_NAMES:
        viewer = ScriptedViewer(window, themed_game(theme, 256, folder))
        poses = route(viewer.campaign.world.level, 600, RUN)
        run = [viewer.frame(*pose) for pose in poses]
        slowest, median = np.sort(run[1:])[-len(run) // 100 :].mean(), np.median(run)
        yield ratio_row(f"slowest 1% of frames / median, {theme} 256²", slowest, median)
        pairs = [
            (viewer.frame(*own), plain.frame(*other))
            for own, other in zip(poses[::3], plain_walk, strict=True)
        ]
        yield ratio_row(f"frame, {theme} 256² / plain rooms 32²", *np.median(pairs, axis=0))
        shown, finished = np.median([_save_times(viewer, pose) for pose in poses[::100]], axis=0)
        yield ratio_row(f"save to new frame / frame, {theme} 256²", shown, median)
        yield ratio_row(f"save to its decor and light / frame, {theme} 256²", finished, median)
    window.close()


def _save_times(viewer, pose):
    """The seconds from a save to its new walls, and to their decor and light.

    The window has lost the focus by then, as it has while its user paints.
    """
    shown = reload_times(viewer, pose, 1)[0]
    return shown, shown + viewer.finish_chunk(*pose)


def storeys(folder):
    """Measure a walk through a tower's ground storey against that storey alone, in CPU time."""
    window = Window("benchmark")
    for name, path, settings in (
        ("rooms 32²", folder / "rooms-32.png", ""),
        ("castle 48²", folder / "furnished-48.png", 'theme = "castle"'),
    ):
        walk = route(dungeon3d.load(path), 200, WALK)
        viewers = [ScriptedViewer(window, each) for each in tower(path, walk, "8", settings)]
        for each in viewers:
            each.build_along(walk)
        seconds = [[each.cpu_frame(*pose) for each in viewers] for pose in walk]
        for what, average in ("median", np.median), ("mean", np.mean):
            alone, stacked = average(seconds, axis=0)
            yield ratio_row(f"{what} frame, 8 storeys / the lowest alone, {name}", stacked, alone)
    window.close()


def openings(folder):
    """Measure the time to the first frame, and peak memory, in large themed levels."""
    for theme in THEME_NAMES:
        small, large = (themed_game(theme, side, folder) for side in (48, 4096))
        ((_, *seconds),) = against_baseline(
            partial(in_subprocess, _first_frame), small, {"": large}, 3
        )
        yield ratio_row(f"opening to the first frame, {theme}, 4096² / 48²", *seconds)
        yield (
            f"peak memory, view, {theme} 4096²",
            "",
            f"{in_subprocess(viewer_peak_bytes, large) / 1e9:.2f} GB",
        )


def scale(folder):
    """Measure themed levels that are enlarged 4 times and read with 4 cells to a square."""
    for theme in THEME_NAMES:
        small = themed_game(theme, 48, folder)
        large, what = enlarged(small, 4), f"{theme} 48², 4 cells to a square / 1"
        yield ratio_row(f"frame, {what}", *in_subprocess(_same_walk, small, large)[::-1])
        ((_, *seconds),) = against_baseline(
            partial(in_subprocess, _first_frame), small, {"": large}, 3
        )
        yield ratio_row(f"opening to the first frame, {what}", *seconds)
        pages = [dungeon3d.export(each, folder / f"{each.stem}.html")[0] for each in (large, small)]
        sizes = [page.stat().st_size / 1e6 for page in pages]
        yield (
            f"page size, {what}",
            "{:.2f} / {:.2f} MB".format(*sizes),
            f"{sizes[0] / sizes[1]:.2f}×",
        )


def battlemaps(folder):
    """Measure the opening of a 48×27 battlemap against that of a small level, plus its decoding."""
    for kind in "PNG", "JPEG", "WEBP":
        path, encoded = large_battlemap(folder, kind)
        ((_, large, small),) = against_baseline(
            partial(in_subprocess, _first_frame), folder / "rooms-32.png", {"": path}, 3
        )
        decode = min(
            timeit.repeat(lambda data=encoded: Image.open(BytesIO(data)).load(), number=1, repeat=3)
        )
        what = f"opening a 48×27 battlemap, {kind} / (decoding its picture + opening 32²)"
        yield ratio_row(what, large, decode + small)


def _same_walk(*paths):
    """Each level's median seconds a frame, on a walk through the first."""
    window = Window("benchmark")
    walk = route(dungeon3d.load(paths[0]), 200, WALK)
    return median_frame_times([ScriptedViewer(window, path) for path in paths], walk)


def hard(folder):
    """Measure frames in the worst-case levels, such as a checkerboard."""
    for name in HARD:
        first, turns, peak = in_subprocess(
            _spin_twice, folder / f"{name}.png", folder / "rooms-32.png"
        )
        yield f"first frame and peak memory, {name} 4096²", times(first), f"{peak / 1e9:.2f} GB"
        for turn, seconds in zip(("first", "second"), turns, strict=True):
            yield ratio_row(f"frame, {turn} turn, {name} 4096² / rooms 32²", *seconds)


def _first_frame(path):
    """The seconds to open a window, load a level and draw its first frame."""
    started = time.perf_counter()
    viewer = ScriptedViewer(Window("benchmark"), path)
    player, side = viewer.campaign.world.player, viewer.campaign.world.level.square_cells
    viewer.frame(player.col / side, player.row / side, player.yaw)
    return time.perf_counter() - started


def _spin_twice(*paths):
    """Turn the player round twice in each level.

    Returns the first frame's seconds, the (2 turns, levels) median seconds a frame, and the peak
    bytes.
    """
    window = Window("benchmark")
    viewers = [ScriptedViewer(window, path) for path in paths]
    players = [each.campaign.world.player for each in viewers]
    seconds = [
        [each.frame(at.col, at.row, yaw) for each, at in zip(viewers, players, strict=True)]
        for yaw in range(0, 720, 6)
    ]
    return seconds[0][0], np.median(np.split(np.array(seconds), 2), axis=1), peak_bytes()


def viewer_peak_bytes(path):
    """This process's peak memory after a fast walk of 300 frames through a level."""
    viewer = ScriptedViewer(Window("benchmark"), path)
    for pose in route(viewer.campaign.world.level, 300, 2):
        viewer.frame(*pose)
    return peak_bytes()
