"""What was stored with a release, or written against it, gives the same results today.

A record is made once, by the release itself: `python tests/test_releases.py tests/releases/N`.
A theme's look may change, so a themed level has no record of its exports or its light.
"""

import contextlib
import hashlib
import io
import json
import os
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import trimesh

import dungeon3d
from dungeon3d.cli import main
from dungeon3d.light.planar.lightmap import light_layers

RELEASES = sorted(Path(__file__).with_name("releases").iterdir())
OPTIONS = [{}, {"seal": True, "ceiling": False, "wall_height": 3.3}]


def digest(*corner_values):
    """Of triangles, whatever their order and whichever corner each begins at."""
    corners = np.round(np.concatenate(corner_values, axis=2).astype(float), 4) + 0.0
    triangles = sorted(min(each[n:] + each[:n] for n in range(3)) for each in corners.tolist())
    return f"{len(triangles)} {hashlib.sha256(json.dumps(triangles).encode()).hexdigest()[:12]}"


def imported(level, path, **options):
    """Each node of an export, as trimesh reads it."""
    scene = trimesh.load_scene(dungeon3d.export(level, path, **options)[0], process=False)
    placed = {name: scene.graph[name] for name in scene.graph.nodes_geometry}
    return [(scene.geometry[name], matrix) for matrix, name in placed.values()]


def surfaces(nodes):
    by_material = {}
    for shape, matrix in nodes:
        places = trimesh.transform_points(shape.vertices, matrix)
        values = np.hstack([places, shape.vertex_normals, shape.visual.uv])[shape.faces]
        by_material.setdefault(shape.visual.material.name, []).append(values)
    return {name: digest(np.concatenate(values)) for name, values in by_material.items()}


def shape_results(level, folder):
    meshes = {mode: dungeon3d.build_mesh(level, mode) for mode in ("merged", "culled", "cubes")}
    return {
        "grid": dungeon3d.export(level, folder / "a.txt")[0].read_text().replace("\n", " "),
        **{
            mode: digest(*(each[mesh.indices] for each in (mesh.positions, mesh.normals, mesh.uvs)))
            for mode, mesh in meshes.items()
        },
    }


def export_results(level, folder):
    glb = dungeon3d.export(level, folder / "a.glb", engine="godot")[0].read_bytes()
    gltf = json.loads(glb[20 : 20 + int.from_bytes(glb[12:16], "little")])
    nodes = sorted([node["name"], node.get("translation")] for node in gltf["nodes"])
    tabletop = json.loads(dungeon3d.export(level, folder / "a.dd2vtt")[0].read_text())
    corners = [[(point["x"], point["y"]) for point in line] for line in tabletop["line_of_sight"]]
    walls = sorted(sorted(pair) for line in corners for pair in pairwise(line))
    lines = [walls, tabletop["portals"], tabletop["lights"]]
    return {
        "obj": surfaces(imported(level, folder / "a.obj")),
        "glb": surfaces(imported(level, folder / "a.glb")),
        "godot": hashlib.sha256(json.dumps(nodes).encode()).hexdigest()[:12],
        "tabletop": hashlib.sha256(json.dumps(lines).encode()).hexdigest()[:12],
    }


def light_results(level, folder):
    """Sums under seeded weights: they notice light that moves, and forgive rounding."""
    baked = imported(level, folder / "a.glb", lights="baked")
    colored = [shape for shape, _ in baked if "color" in shape.visual.vertex_attributes]
    places = np.concatenate([shape.vertices for shape in colored])
    colors = np.concatenate([shape.visual.vertex_attributes["color"] for shape in colored])
    waves = 1 + np.sin(places @ np.random.RandomState(0).normal(size=(3, 3)))
    layers = light_layers(level, level.box).reshape(4, -1, 4) / 255
    weights = np.random.RandomState(0).exponential(size=layers.shape[1]) ** 4
    sums = np.average(layers, axis=1, weights=weights), waves.T @ colors / len(colors)
    return np.concatenate(sums, axis=None).round(5).tolist()


def walk_results(level):
    """Where a player is each half second: past the key, by the foe, on the stairs, at the exit."""
    places = []
    for at, yaw in ((1, 1), 90), ((2, 1), 180), ((6, 2), 90), ((10, 4), 180):
        game = dungeon3d.play(level, at=at, yaw=yaw)
        for step in range(1, 121):
            game.step(forward=1, turn=0.1, use=True)
            if step % 30 == 0:
                player = game.player
                places += player.col, player.row, player.height, len(game.keys), game.finished
    return np.round(places, 4).tolist()


def check_results(path):
    with contextlib.redirect_stdout(io.StringIO()) as said:
        main(["check", str(path), "--json"])
    return [[it["code"], it["col"], it["row"]] for it in json.loads(said.getvalue())["findings"]]


def results(path, options, folder):
    level = dungeon3d.load(path, **options)
    found = shape_results(level, folder)
    if not level.settings.theme_files:
        found |= export_results(level, folder) | {"light": light_results(level, folder)}
    if path.parent.name != "1":  # it had no `play`
        found |= {"walk": walk_results(level), "check": check_results(path)}
    return found


def cases(release):
    levels = [path for path in release.iterdir() if path.suffix in (".bmp", ".txt")]
    levels += [path for path in release.glob("*.png") if path.with_suffix(".toml").exists()]
    for path in sorted(levels):
        for options in OPTIONS:
            yield " ".join([path.name, *options]), path, options


@pytest.mark.parametrize(
    ("name", "path", "options"),
    [pytest.param(*case, id=case[0]) for release in RELEASES for case in cases(release)],
)
def test_a_stored_level_gives_the_recorded_results(name, path, options, tmp_path):
    recorded = json.loads(path.with_name("record.json").read_text())[name]
    found = results(path, options, tmp_path)
    for key in {"light", "walk"} & recorded.keys():
        assert found.pop(key) == pytest.approx(recorded.pop(key), abs=2e-4), key
    assert found == recorded


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_its_program_still_runs(release, display):
    command = sys.executable, release / "program.py"
    said = subprocess.check_output(command, env=os.environ | {"DISPLAY": display}, timeout=120)
    assert said.split() == [b"refused", b"played"]


def record(release, folder):
    for name, path, options in cases(release):
        yield name, results(path, options, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        records = record(Path(sys.argv[1]), Path(scratch))
        lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(each)}" for name, each in records)
    Path(sys.argv[1], "record.json").write_text(f"{{\n{lines}\n}}\n")
