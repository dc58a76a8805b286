"""Suites for the viewer: frames, opening and memory."""

import time
from functools import partial

import numpy as np

import dungeon3d
from dungeon3d.level.body import Body
from dungeon3d.options import THEME_NAMES
from dungeon3d.viewer.window import Window

from .frames import Puppet, in_turns, reload_times
from .levels import (
    HARD,
    STAMP,
    haunted,
    route,
    stamped_game,
    themed_game,
    with_settings,
)
from .peer import raylib_times
from .processes import apart, peak_bytes
from .rows import against_plain, faster, ratio, times

WALK, RUN = Body().walk_speed / 30, Body().run_speed / 30  # cells a frame


def frames(folder):
    window = Window("benchmark")
    small = folder / "rooms-32.png"
    walk = route(dungeon3d.load(small), 200, WALK)
    puppets = [Puppet(window, small), Puppet(window, small, "unlit")]
    lit, unlit, large = in_turns(
        [*puppets, Puppet(window, folder / "stamped.png", shift=STAMP)], walk
    )
    yield ratio("frame, 4096² / 32², the same walk", large, lit)
    yield ratio("frame, lit / unlit", lit, unlit)
    yield "frames a second, lit, 32²", times(lit), f"{1 / lit:.1f}"

    for style in "rooms", "furnished":
        puppet = Puppet(window, folder / f"{style}-4096.png")
        run = [puppet.frame(*pose) for pose in route(puppet.campaign.world.level, 1500, RUN)]
        slowest = np.sort(run[1:])[-len(run) // 100 :].mean()
        yield ratio(f"slowest 1% of frames / median, {style} 4096²", slowest, np.median(run))

    for side in 256, 1024:
        puppet = Puppet(window, folder / f"rooms-{side}.png")
        poses = route(puppet.campaign.world.level, 200, WALK)
        rounds = [
            (
                apart(raylib_times, puppet.path, poses[first::10], 1)[1],
                *in_turns([puppet], poses[first::2]),
            )
            for first in range(3)
        ]
        theirs, ours = np.median(rounds, axis=0)
        yield faster(f"frame, ours lit / raylib, {side}²", ours, theirs)
    reload, decode = reload_times(puppet, poses[-1])
    yield ratio(
        "save to new frame / (5 decodes + 10 frames), 1024²", reload, 5 * decode + 10 * ours
    )
    window.close()


def chasers(folder):
    window = Window("benchmark")
    level = dungeon3d.load(folder / "rooms-1024.png")
    walk = route(level, 200, WALK)
    paths = haunted(level, walk, 10_000, folder)
    many, few, none = in_turns([Puppet(window, path) for path in paths], walk)
    yield ratio("frame, 10,000 chasers / only those near by, 1024²", many, few)
    yield ratio("frame, 10,000 chasers / none, 1024²", many, none)
    window.close()


def themes(folder):
    window = Window("benchmark")
    classic = folder / "furnished-48.png"
    paths = [with_settings(classic, each, f'theme = "{each}"') for each in THEME_NAMES]
    walk = route(dungeon3d.load(classic), 200, WALK)
    plain, *themed = in_turns([Puppet(window, path) for path in (classic, *paths)], walk)
    for theme, seconds in zip(THEME_NAMES, themed, strict=True):
        yield ratio(f"frame, {theme} / no theme, furnished 48²", seconds, plain)

    small, large = stamped_game("castle", 2048, folder)
    puppets = Puppet(window, small), Puppet(window, large, shift=1000)
    few, many = in_turns(puppets, route(dungeon3d.load(small), 200, WALK))
    yield ratio("frame, castle, 2048² / 48², the same walk", many, few)

    for theme in THEME_NAMES:
        puppet = Puppet(window, themed_game(theme, 256, folder))
        poses = route(puppet.campaign.world.level, 600, RUN)
        run = [puppet.frame(*pose) for pose in poses]
        slowest, median = np.sort(run[1:])[-len(run) // 100 :].mean(), np.median(run)
        yield ratio(f"slowest 1% of frames / median, {theme} 256²", slowest, median)
        reloads = [reload_times(puppet, pose, 1)[0] for pose in poses[::100]]
        yield ratio(f"save to new frame / frame, {theme} 256²", np.median(reloads), median)
    window.close()


def openings(folder):
    for theme in THEME_NAMES:
        small, large = (themed_game(theme, side, folder) for side in (48, 4096))
        ((_, *seconds),) = against_plain(partial(apart, _first_frame), small, {"": large}, 3)
        yield ratio(f"opening to the first frame, {theme}, 4096² / 48²", *seconds)
        yield (
            f"peak memory, view, {theme} 4096²",
            "",
            f"{apart(peak_of_viewing, large) / 1e9:.2f} GB",
        )


def hard(folder):
    for name in HARD:
        first, turns, peak = apart(_turning, folder / f"{name}.png", folder / "rooms-32.png")
        yield f"first frame and peak memory, {name} 4096²", times(first), f"{peak / 1e9:.2f} GB"
        for turn, seconds in zip(("first", "second"), turns, strict=True):
            yield ratio(f"frame, {turn} turn, {name} 4096² / rooms 32²", *seconds)


def _first_frame(path):
    started = time.perf_counter()
    puppet = Puppet(Window("benchmark"), path)
    player = puppet.campaign.world.player
    puppet.frame(player.col, player.row, player.yaw)
    return time.perf_counter() - started


def _turning(*paths):
    """The first frame, each level's median one in either of two turns, and peak memory."""
    window = Window("benchmark")
    puppets = [Puppet(window, path) for path in paths]
    players = [each.campaign.world.player for each in puppets]
    seconds = [
        [each.frame(at.col, at.row, yaw) for each, at in zip(puppets, players, strict=True)]
        for yaw in range(0, 720, 6)
    ]
    return seconds[0][0], np.median(np.split(np.array(seconds), 2), axis=1), peak_bytes()


def peak_of_viewing(path):
    puppet = Puppet(Window("benchmark"), path)
    for pose in route(puppet.campaign.world.level, 300, 2):
        puppet.frame(*pose)
    return peak_bytes()
