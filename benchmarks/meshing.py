"""Suites for the mesh, and for what heights and curves add to all costs."""

import time
from functools import partial

import dungeon3d
from dungeon3d.options import THEME_NAMES
from dungeon3d.viewer.window import Window

from .frames import ScriptedViewer, median_frame_times
from .levels import (
    EMBED_OFFSET,
    building,
    height_variants,
    route,
    themed_game,
    with_settings,
)
from .peer import raylib_times
from .processes import best_of, command_seconds, in_subprocess
from .rows import against_baseline, ratio_row, speedup_row
from .viewing import WALK, viewer_peak_bytes


def mesh(folder):
    """Measure `build_mesh` against raylib."""
    for style in "rooms", "caves", "furnished":
        path = folder / f"{style}-1024.png"
        theirs, _ = in_subprocess(raylib_times, path, [], 3)
        ours = best_of(3, dungeon3d.build_mesh, dungeon3d.load(path))
        yield speedup_row(f"`build_mesh` / raylib, {style} 1024²", ours, theirs)


def heights(folder):
    """Measure what heights add to meshing, rendering, memory and frames."""
    for style in "rooms", "caves", "furnished":
        flat = folder / f"{style}-1024.png"
        paths = dict(height_variants(flat))
        for name, seconds, base in against_baseline(_mesh_seconds, flat, paths):
            more, few = (
                dungeon3d.build_mesh(dungeon3d.load(each)).triangle_count
                for each in (paths[name], flat)
            )
            what = f"`build_mesh`, {style} 1024², {name} ({more / few:.1f}× the triangles) / flat"
            yield ratio_row(what, seconds, base)
    flat = folder / "rooms-4096.png"
    paths = dict(height_variants(flat))
    for name, *seconds in against_baseline(render_seconds, flat, paths):
        yield ratio_row(f"`render`, whole process, 4096², {name} / flat", *seconds)
        peak = in_subprocess(viewer_peak_bytes, paths[name])
        yield f"peak memory, view, 4096², {name}", "", f"{peak / 1e9:.2f} GB"

    window, small = Window("benchmark"), folder / "rooms-32.png"
    tall = [
        with_settings(path, "tall", "tiles.floor.headroom = 4")
        for path in (small, folder / "embedded.png")
    ]
    viewers = (
        ScriptedViewer(window, small),
        ScriptedViewer(window, tall[0]),
        ScriptedViewer(window, tall[1], shift=EMBED_OFFSET),
    )
    plain, few, many = median_frame_times(viewers, route(dungeon3d.load(small), 200, WALK))
    yield ratio_row("frame, tall rooms / flat, 32²", few, plain)
    yield ratio_row("frame, tall rooms, 4096² / 32², the same walk", many, few)
    window.close()


def curves(folder):
    """Measure what smooth and organic walls add to meshing and rendering."""
    for what, measure, square in (
        ("`build_mesh`, caves 1024²", _mesh_seconds, folder / "caves-1024.png"),
        ("`render`, whole process, 4096²", render_seconds, folder / "rooms-4096.png"),
    ):
        paths = {
            each: with_settings(square, each, f'walls = "{each}"') for each in ("smooth", "organic")
        }
        for name, *seconds in against_baseline(measure, square, paths):
            yield ratio_row(f"{what}, {name} / square", *seconds)


def stacks(folder):
    """Measure meshing a building of 8 storeys against meshing each as a level, in CPU time."""
    for name, side, settings in (
        ("rooms", 48, ""),
        ("rooms", 512, ""),
        ("rooms", 1024, ""),
        ("castle", 48, 'theme = "castle"'),
        ("castle", 256, 'theme = "castle"'),
    ):
        whole, singles = building(side, folder, settings)
        triangles = [
            dungeon3d.build_mesh(dungeon3d.load(each)).triangle_count for each in (whole, *singles)
        ]
        level = f"{name} {side}² ({triangles[0] / sum(triangles[1:]):.1f}× the triangles)"
        # Loading fits the storeys together to see that there is room, and meshing reuses that.
        for what, measure in ("`build_mesh`", _mesh_seconds), ("with `load`", _total_seconds):
            results = against_baseline(measure, whole, dict(enumerate(singles)), runs=3)
            apart = sum(seconds for _, seconds, _ in results)
            yield ratio_row(f"{what}, 8 storeys / their sum, {level}", results[0][2], apart)


def counting(folder):
    """Measure `info` on the largest themed levels, against one with no theme."""
    paths = {theme: themed_game(theme, 4096, folder) for theme in THEME_NAMES}
    plain = folder / "furnished-4096.png"
    for theme, *seconds in against_baseline(partial(command_seconds, "info"), plain, paths, runs=2):
        yield ratio_row(f"`info`, whole process, 4096², {theme} / no theme", *seconds)


def _total_seconds(path):
    """The CPU seconds of `load` and `build_mesh`."""
    started = time.process_time()
    dungeon3d.build_mesh(dungeon3d.load(path))
    return time.process_time() - started


def _mesh_seconds(path):
    """The CPU seconds of `build_mesh`."""
    level, started = dungeon3d.load(path), time.process_time()  # anew: a level caches its curves
    dungeon3d.build_mesh(level)
    return time.process_time() - started


def render_seconds(path):
    """The wall-clock seconds of the whole command `render`."""
    return command_seconds("render", path, "-o", path.with_name("shot.png"))
