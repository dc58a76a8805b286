"""Behaviour that all exports share: determinism, atomic writes and backups."""

import errno
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from kit import EVERY_TILE, level_of, paint, random_rows
from PIL import Image

from dungeon3d import DungeonError, export
from dungeon3d.write.files import write_files
from dungeon3d.write.formats import WRITERS


def contents(folder="."):
    """Snapshot a folder as a map from each path to its bytes, or False for a folder."""
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def test_the_same_bytes_in_every_process_and_one_line():
    program = """
import sys
from dungeon3d.cli import main
for name in sys.argv[2:]:
    assert main(["export", sys.argv[1], "-o", name]) == 0
"""
    names, results = [f"b{suffix}" for suffix in WRITERS], []
    for seed in "12":
        command = sys.executable, "-c", program, paint(EVERY_TILE), *names
        said = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed})
        for name, line in zip(names, said.splitlines(), strict=True):
            assert line.startswith(f"wrote {name}".encode())
        results.append(contents())
    assert results[0] == results[1]


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_full_disk_leaves_the_old_files_whole(suffix):
    resource = pytest.importorskip("resource")
    export(level_of("#."), f"a{suffix}")
    before, level = (
        contents(),
        level_of(
            random_rows(400, 4, "#B.L")
            if suffix not in (".txt", ".png", ".bmp")
            else random_rows(300, 300, "#B.L")
        ),
    )
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(DungeonError, match=os.strerror(errno.EFBIG)):
            export(level, f"a{suffix}")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents() == before


def test_an_interruption_leaves_the_old_files_whole():
    def interrupted():
        yield b"half"
        raise KeyboardInterrupt

    Path("a").write_text("old")
    before = contents()
    with pytest.raises(KeyboardInterrupt):
        write_files({Path("a"): [b"new"], Path("folder/b"): interrupted()})
    assert contents() == before


def test_no_export_overwrites_its_inputs(run):
    Path("a.txt").write_text("#.")
    Path("a_textures").mkdir()
    Image.new("RGB", (2, 2)).save("a_textures/wall.png")
    Path("a.toml").write_text('[tiles.wall]\ntexture = "a_textures/wall.png"')
    before = contents()
    for output in "./a.txt", "a.obj":
        assert "read from this file" in run("export", "a.txt", "-o", output, status=1).err
    assert contents() == before


def test_the_default_is_an_obj_beside_the_level(run):
    Path("maps").mkdir()
    run("export", paint("#.", "maps/a.bmp"))
    assert Path("maps/a.obj").exists()


def test_an_unknown_suffix_lists_the_known_ones(run):
    assert " ".join(WRITERS) in run("export", paint("#."), "-o", "a.fbx", status=1).err


@pytest.mark.parametrize("name", ["a.mtl", "a_textures/wall.png"])
def test_what_the_user_retouched_is_kept_each_time(run, name):
    run("export", paint("#."))
    for backup in f"{name}.bak", f"{name}.2.bak":
        Path(name).write_text(backup)
        assert Path(backup).name in run("export", "a.bmp").err
    assert [file.read_text() for file in sorted(Path().rglob("*.bak"))] == [backup, f"{name}.bak"]


def test_a_library_that_no_export_wrote_is_kept(run):
    Path("a.mtl").write_text("mine")
    assert "a.mtl.bak" in run("export", paint("#.")).err
    assert Path("a.mtl.bak").read_text() == "mine"


def test_an_untouched_export_is_replaced_quietly(run):
    run("export", paint("#."))
    Image.new("RGB", (2, 2)).save("mine.png")
    Path("a.toml").write_text('tiles.wall.texture = "mine.png"')
    assert not run("export", paint("#.LB")).err
    Path("a.obj").unlink()
    assert not run("export", "a.bmp").err and not list(Path().rglob("*.bak"))


@pytest.mark.parametrize("refusals", [2, 99])
def test_a_file_that_is_held_open_is_tried_again_and_then_named(run, monkeypatch, refusals):
    run("export", paint("#."))
    Path("a_textures/wall.png").write_text("retouched")
    paint("#.LB")
    before, replace, tries = contents(), Path.replace, iter(range(refusals))

    def held(source, target):
        if target.name == "a.obj" and next(tries, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(time, "sleep", lambda _: None)
    said = run("export", "a.bmp", status=int(refusals > 2)).err
    if refusals > 2:
        assert "a.obj: cannot write" in said and "close it" in said and contents() == before
    else:
        assert "brick" in Path("a.obj").read_text() and not list(Path().rglob("*.part"))


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_stopped_export_leaves_nothing(need, name):
    need(lacking=name * (os.name == "nt"))
    program = f"""
import pathlib, signal
from dungeon3d.write.files import write_files
signal.signal(signal.{name}, signal.SIG_DFL)
write_files({{pathlib.Path("new/a"): map(signal.raise_signal, [signal.{name}])}})
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (done.returncode, done.stderr, contents()) == (-getattr(signal, name), b"", {})


def test_art_from_outside_the_levels_folder_is_named(run):
    Path("level/art").mkdir(parents=True)
    for name in "private.png", "linked.png", "unused.png", "level/art/own.png":
        Image.new("RGB", (2, 2)).save(name)
    Path("level/link.png").symlink_to("../linked.png")
    Path("level/a.toml").write_text(
        'tiles.wall.texture = "../private.png"\ntiles.floor.ceiling_texture = "link.png"\n'
        'tiles.floor.texture = "art/own.png"\ntiles.brick.texture = "../unused.png"'
    )
    for suffix in WRITERS:
        said = run("export", paint("#.L", "level/a.bmp"), "-o", f"a{suffix}").err
        named = ["linked.png", "private.png"] * WRITERS[suffix].has_art
        assert re.findall(r"\w+\.png", said) == named


@pytest.mark.parametrize("suffix", [".obj", ".glb", ".dd2vtt", ".txt", ".png"])
def test_hidden_sprites_leave_the_floor_that_they_stood_on(run, suffix):
    run(
        "export",
        paint("@$.~$~#LX"),
        "-o",
        f"a{suffix}",
        "--hide",
        "treasure, exit",
        "--hide",
        "lamp",
    )
    hidden = Path(f"a{suffix}").read_bytes()
    run("export", paint("@..~~~#.."), "-o", f"a{suffix}")
    assert Path(f"a{suffix}").read_bytes() == hidden


@pytest.mark.parametrize(
    ("name", "words"), [("tresure", "'treasure'?"), ("door", "only sprites and secrets")]
)
def test_only_sprites_and_secrets_can_be_hidden(run, name, words):
    assert words in run("export", paint("#."), "--hide", name, status=1).err
