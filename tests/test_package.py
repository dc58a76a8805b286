"""The command, the public names and the layers."""

import ast
import graphlib
import json
import re
import subprocess
import sys
import tomllib
from collections import defaultdict

import pytest
from kit import ROOT, level_of, paint
from packaging.requirements import Requirement

import dungeon3d

SHARED = {"errors", "options", "progress", "values"}  # any module may import these
OUTSIDE = {
    "moderngl": "draw",
    "pyrr": "visibility",
    "moderngl_window": "viewer",
    "pyglet": "viewer",
}
OUTSIDE |= {"manifold3d": "write", "miniaudio": "audio"}


def imports(path):
    """Yield the top-level name of each module that a file imports, and whether it is ours."""
    folders = path.relative_to(ROOT / "dungeon3d").parts[:-1]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from ((alias.name.split(".")[0], False) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not 0 < node.level <= len(folders):
            yield (node.module or node.names[0].name).split(".")[0], node.level > 0


def diagram():
    """Read the architecture page's diagram as a map from each package to those it imports."""
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    rows = re.findall(r"^(\w+) +─▶ +(.+)$", text, re.MULTILINE)
    return {part: set(below.split()) for part, below in rows}


def test_the_imports_are_exactly_those_of_the_diagram():
    found = defaultdict(set)
    for path in (ROOT / "dungeon3d").rglob("*.py"):
        own = path.relative_to(ROOT / "dungeon3d").parts[0].removesuffix(".py")
        for name, is_ours in imports(path):
            assert is_ours or OUTSIDE.get(name, own) == own, path
            if is_ours and name not in SHARED and not own.startswith("__"):
                found[own].add(name)
    assert found == diagram()
    graphlib.TopologicalSorter(found).prepare()  # raises on a circle


@pytest.mark.parametrize(
    "args",
    [
        "--help",
        "info a.bmp",
        "check a.bmp",
        "palette",
        "new b.bmp",
        "export a.bmp -o a.glb",
        "export a.bmp -o a.html",
    ],
)
def test_these_import_no_opengl(args):
    paint("#@L")
    command = sys.executable, "-X", "importtime", "-m", "dungeon3d", *args.split()
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numpy" in imported and "moderngl" not in imported and "pyglet" not in imported
    assert "scipy" not in imported and "manifold3d" not in imported and "miniaudio" not in imported


def test_the_public_names():
    names = "DungeonError Game Level Mesh Sprite build_mesh export load play render view"
    assert dungeon3d.__all__ == names.split()


@pytest.mark.parametrize(
    ("system", "machine", "version"),
    [
        ("darwin", "x86_64", "5.12.0"),
        ("darwin", "arm64", "5.13.0"),
        ("linux", "x86_64", "5.13.0"),
        ("win32", "AMD64", "5.13.0"),
    ],
)
def test_each_system_gets_a_moderngl_that_has_a_wheel_for_it(system, machine, version):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    where = {"sys_platform": system, "platform_machine": machine}
    listed = (each for each in map(Requirement, project["dependencies"]) if each.name == "moderngl")
    (chosen,) = (each for each in listed if each.marker.evaluate(where))
    assert list(chosen.specifier.filter(["5.12.0", "5.13.0"])) == [version]


def test_info(run):
    facts = json.loads(run("info", paint("### #.# #L# #.#"), "--json", "--mesh", "cubes").out)
    assert facts == {
        "width": 3,
        "storeys": 1,
        "height": 4,
        "tiles": {"wall": 9, "floor": 2, "lamp": 1},
        "start": {"col": 1, "row": 3, "yaw": 0, "storey": 0},
        "mesh": {"mode": "cubes", "vertices": 168, "triangles": 84},
        "reading": {"cell": 1, "offset": [0, 0], "square_cells": 1, "sure": True},
        "notes": [],
    }
    assert json.loads(run("info", paint("##"), "--json").out)["start"] is None


def test_lochy_is_entered_at_column_8_of_the_bottom_row(run):
    assert "column 8, row 15, yaw 0" in run("info", ROOT / "examples" / "lochy.bmp").out


@pytest.mark.parametrize(
    "args",
    [
        "",
        "info",
        "info a.bmp --cell 0",
        "info a.bmp --cell x",
        "info a.bmp --wall-height nan",
        "info a.bmp --color wall",
        "info a.bmp --color wall=blak",
        "render a.bmp --size 12",
        "render a.bmp --pitch 91",
        "export a.bmp --scale 0",
    ],
)
def test_wrong_usage_is_status_2(run, args):
    assert "--help" in run(*args.split(), status=2).err


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda level: dungeon3d.load(3), "a level must be the path of a file, not 3"),
        (
            lambda level: dungeon3d.build_mesh("a.bmp"),
            "takes the level that dungeon3d.load returns",
        ),
        (
            lambda level: dungeon3d.export(level, "a.glb", lights="sun"),
            "unknown kind of lights 'sun'",
        ),
        (lambda level: dungeon3d.export(level, "a.obj", scale=-1), "scale must be a number from"),
        (lambda level: dungeon3d.export(level, "a\0.obj"), "path must be the path of a file"),
        (lambda level: dungeon3d.load("a\0.bmp"), "a level must be the path of a file"),
        (lambda level: dungeon3d.render(level, (0, 5)), "from 1 to 8192, not 0"),
        (lambda level: dungeon3d.render(level, (99999, 5)), "from 1 to 8192, not 99999"),
        (lambda level: dungeon3d.render(level, camera="side"), "unknown camera 'side'"),
        (lambda level: dungeon3d.render(level, at=(0, 0)), "column 0, row 0 is wall"),
        (lambda level: dungeon3d.view(level, at=(9, 9)), "column 9, row 9 is outside the level"),
        (
            lambda level: dungeon3d.load(paint("."), config={"seal": True}),
            "config must be the path of a file",
        ),
        (
            lambda level: dungeon3d.load(paint("."), config="a\0"),
            "config must be the path of a file",
        ),
        (lambda level: dungeon3d.load(paint("."), colors={1: "red"}), "unknown tile 1;"),
        (
            lambda level: dungeon3d.load(paint("."), cell=10**5000),
            "not a number of thousands of digits",
        ),
        (lambda level: dungeon3d.load("\ud800.bmp"), "a level must be the path of a file"),
        (lambda level: dungeon3d.export(level, None), "path must be the path of a file, not None"),
        (lambda level: dungeon3d.export([level], "a.obj"), "only a web page takes several"),
        (lambda level: dungeon3d.build_mesh(level, level.grid), "unknown mesh mode"),
        (
            lambda level: dungeon3d.render(level, at=(float("nan"), 0)),
            "at must be a column and a row",
        ),
        (lambda level: dungeon3d.play(level, at=(1, (0, 0))), "at must be a column and a row"),
        (lambda level: dungeon3d.play(level, yaw="north"), "yaw must be a number"),
        (lambda level: dungeon3d.view(level, on_step="patrol"), "on_step must be a function"),
    ],
)
def test_wrong_arguments_raise_dungeon_error(call, message):
    with pytest.raises(dungeon3d.DungeonError, match=re.escape(message)):
        call(level_of("#."))
