"""Suites for the commands and exports, and how they grow with the level."""

import time
import tracemalloc
from functools import partial

import numpy as np
import trimesh
from PIL import Image

import dungeon3d
from dungeon3d.author.check import check_level
from dungeon3d.read.settings import load_settings
from tests import kit

from .levels import (
    caves,
    furnished,
    height_variants,
    lit_noise,
    noise,
    save,
    themed_game,
    with_settings,
)
from .meshing import render_seconds
from .processes import best_of, in_subprocess, peak_bytes, python_seconds
from .rows import against_baseline, ratio_row, speedup_row, times
from .viewing import viewer_peak_bytes


def commands(folder):
    """Measure starting and `render` as whole processes, and writing an OBJ against trimesh."""
    starts = {
        "`import dungeon3d`": ("-c", "import dungeon3d"),
        "`info`, 32²": ("-m", "dungeon3d", "info", folder / "rooms-32.png"),
    }
    peer = "-c", "import numpy, PIL.Image"
    for what, *seconds in against_baseline(lambda args: python_seconds(*args), peer, starts, 15):
        yield ratio_row(f"{what} / importing numpy and Pillow", *seconds)

    larger = {side: folder / f"rooms-{side}.png" for side in (1024, 4096)}
    for side, *seconds in against_baseline(render_seconds, folder / "rooms-32.png", larger):
        yield ratio_row(f"`render`, whole process, {side}² / 32²", *seconds)

    level = dungeon3d.load(folder / "rooms-1024.png")
    ours = best_of(3, dungeon3d.export, level, folder / "ours.obj")
    built = dungeon3d.build_mesh(level)
    visual = trimesh.visual.TextureVisuals(built.uvs)
    same = trimesh.Trimesh(
        built.positions, built.indices, None, built.normals, visual=visual, process=False
    )
    theirs = best_of(3, partial(same.export, folder / "theirs.obj", include_normals=True))
    yield speedup_row("writing OBJ / trimesh, rooms 1024²", ours, theirs)


def memory(folder):
    """Measure the peak memory of viewing and exporting a level of 4096²."""
    path = folder / "rooms-4096.png"
    peaks = {"view": in_subprocess(viewer_peak_bytes, path)}
    peaks |= {
        f"export {each}": in_subprocess(_export_peak_bytes, path, each) for each in (".obj", ".glb")
    }
    for what, peak in peaks.items():
        yield f"peak memory, {what}, 4096²", "", f"{peak / 1e9:.2f} GB"


def scaling(folder):
    """Measure what ten times the cells cost in time and memory, from loading to each export."""
    plain = [folder / f"part-{side}.png" for side in (2048, 648)]
    rooms = np.tile(furnished("rooms", 41, load_settings(None, {"theme": "castle"}, {})), (4, 4))
    castle = [themed_game("castle", side, folder, rooms[:side, :side]) for side in (130, 41)]
    export = dungeon3d.export
    jobs = [
        ("load", plain, dungeon3d.load),
        ("mesh", plain, dungeon3d.build_mesh),
        ("check", plain, partial(check_level, most_per_code=100)),
        *((f"export {each}", plain, export, each) for each in (".obj", ".glb", ".png", ".txt")),
        *((f"export {each}, castle", castle, export, each) for each in (".obj", ".glb")),
        ("export .glb, castle, baked", castle, export, ".glb", {"lights": "baked"}),
        ("export .dd2vtt, castle", castle, export, ".dd2vtt", {"square_pixels": 20}),
        ("export .html, castle", castle, export, ".html"),
    ]
    for what, paths, job, *more in jobs:
        large, small = (in_subprocess(_cost, job, path, *more) for path in paths)
        yield ratio_row(f"10× the cells, {what}: time", large[0], small[0])
        figures = f"{large[1] / 1e6:.0f} / {small[1] / 1e6:.1f} MB"
        yield ratio_row(f"10× the cells, {what}: memory", large[1], small[1], figures)


def baking(folder):
    """Measure a GLB export with baked light against one without lights."""
    path, output = folder / "lit-noise.png", folder / "baked.glb"
    for fraction in 0.02, 0.1:
        save(lit_noise(256, fraction), path)
        export = partial(dungeon3d.export, dungeon3d.load(path), output)
        baked, unlit = (best_of(5, partial(export, lights=each)) for each in ("baked", "none"))
        yield ratio_row(
            f"export GLB, baked / no lights, 256² noise, {fraction:.0%} lamps", baked, unlit
        )


def solids(folder):
    """Measure STL and 3MF exports, and how they grow with the level."""

    def cost(path, suffix):
        return np.min([in_subprocess(_solid_cost, path, suffix) for _ in range(3)], axis=0)

    paths = {name: folder / f"print-{name}.png" for name in ("furnished", "caves", "noise")}
    save(furnished("rooms", 128), paths["furnished"])
    save(caves(128), paths["caves"])
    save(noise(128), paths["noise"])
    paths["caves, organic"] = with_settings(paths.pop("caves"), "organic", 'walls = "organic"')
    paths["furnished, castle"] = with_settings(paths["furnished"], "castle", 'theme = "castle"')
    paths["furnished, on hills"] = dict(height_variants(paths["furnished"]))["hills"]
    paths["noise with stairs, organic"] = stairs = folder / "print-stairs.txt"
    stairs.write_text(kit.random_rows(128, 128, "##B...~DL^V=-").replace(" ", "\n"))
    stairs.with_suffix(".toml").write_text(f'walls = "organic"\n{kit.RELIEF}')
    for name, path in paths.items():
        seconds = [cost(path, suffix)[0] for suffix in (".stl", ".3mf")]
        yield f"export STL / 3MF, 128², {name}", times(*seconds), f"{max(seconds):.1f} s"

    sizes = {side: folder / f"print-{side}.png" for side in (256, 81)}
    for side, path in sizes.items():
        save(np.tile(furnished("rooms", 81), (4, 4))[:side, :side], path)
    for suffix in ".stl", ".3mf":
        large, small = (cost(path, suffix) for path in sizes.values())
        yield ratio_row(f"10× the cells, export {suffix}: time", large[0], small[0])
        figures = f"{large[1] / 1e6:.0f} / {small[1] / 1e6:.0f} MB"
        yield ratio_row(f"10× the cells, export {suffix}: memory", large[1], small[1], figures)


def _export_peak_bytes(path, suffix):
    dungeon3d.export(path, path.with_suffix(suffix))
    path.with_suffix(suffix).unlink()
    return peak_bytes()


def _cost(job, path, suffix=None, options=None):
    """Return a job's best seconds of three, and its peak bytes by tracemalloc.

    Each run loads the level anew, as a level caches its results.
    """

    def work():
        if job is dungeon3d.load:
            return partial(job, path)
        output = [path.with_name(f"scaled{suffix}")] if suffix else []
        return partial(job, dungeon3d.load(path), *output, **options or {})

    seconds, last = min(best_of(1, work()) for _ in range(3)), work()
    tracemalloc.start()
    last()
    return seconds, tracemalloc.get_traced_memory()[1]


def _solid_cost(path, suffix):
    """Return a solid export's CPU seconds, and the peak bytes that it adds after a warm-up."""
    level = dungeon3d.load(path)
    dungeon3d.export(dungeon3d.load(Image.new("RGB", (2, 1), "grey")), path.with_suffix(suffix))
    before, started = peak_bytes(), time.process_time()
    dungeon3d.export(level, path.with_suffix(suffix))
    return time.process_time() - started, peak_bytes() - before
