"""The command's version and help, closed streams and interrupts, and the commands it suggests."""

import re
import shlex
import signal
import subprocess
import sys
from importlib import metadata

import pytest
from kit import paint
from PIL import Image

from dungeon3d.cli.parser import build_parser
from dungeon3d.options import READING_FLAGS, VIEW_FLAGS, options_to_flags


def test_the_version_is_that_of_the_installed_package(run):
    assert run("--version") == (f"dungeon3d {metadata.version('dungeon3d')}\n", "")


def test_a_copy_that_is_not_installed_has_no_version(run, monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda name: metadata.distribution(f"no-{name}"))
    assert "pip" in run("--version", status=1).err


@pytest.mark.parametrize("command", ["view", "render", "check", "info", "export"])
def test_help_has_the_options_in_short_groups(run, command):
    parts = re.split(r"^(\S.*):\n", run(command, "--help").out, flags=re.MULTILINE)
    flags = [re.findall(r"^  (-[-\w]+)", part, re.MULTILINE) for part in parts[2::2]]
    groups = dict(zip(parts[1::2], flags, strict=True))
    assert groups["options"] == ["-h"] and max(map(len, flags)) <= 8
    assert "--storey" in groups["heights and storeys"] and "--auto" in groups["reading the file"]


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("info a.bmp >/dev/full", 1, "dungeon3d: cannot print: No space left on device\n"),
        ("--help >/dev/full", 1, "dungeon3d: cannot print: No space left on device\n"),
        ("info a.bmp >&-", 0, ""),
        ("info gone.bmp 2>&-", 1, ""),
        ("info gone.bmp 2>/dev/full", 1, ""),
    ],
)
def test_nowhere_to_print(need, monkeypatch, line, status, said):
    need(lacking=None if sys.platform == "linux" else "/dev/full")
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    paint("#@#")
    command = f"{shlex.quote(sys.executable)} -m dungeon3d {line}"
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (status, "", said)


def test_an_interrupt_while_numpy_loads_is_quiet():
    program = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupt(event, details):
    if event == "import" and details[0] == "numpy":
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(interrupt)
runpy.run_module("dungeon3d", run_name="__main__")
"""
    done = subprocess.run([sys.executable, "-c", program, "palette"], capture_output=True)
    assert (done.returncode, done.stderr) == (-signal.SIGINT, b"")


def test_options_become_the_flags_that_gave_them():
    flags = (
        "--color wall=black,#102030 --color 'my tile=red' --cell 3 --seal --no-ceiling "
        "--wall-height 2.5 --config 'a b.toml' --shading flat --mesh cubes --at 3,7 --yaw=-20"
    )
    args = build_parser().parse_args(["view", "a.bmp", *shlex.split(flags)])
    again = options_to_flags({key: getattr(args, key) for key in READING_FLAGS | VIEW_FLAGS})
    assert build_parser().parse_args(["view", "a.bmp", *again]) == args
    assert options_to_flags({"seal": False, "ceiling": True, "cell": None}) == []


def test_a_suggested_command_keeps_the_flags_already_given(run):
    picture = Image.new("RGB", (12, 4), "white")
    picture.paste("black", (0, 0, 4, 4))
    picture.save("my map.png")
    said = run("info", "my map.png", "--cell", 4, "--seal", status=1).err
    _, _, *words = shlex.split(said[said.index("dungeon3d info") :])
    assert "3×1 cells" in run("info", *words).out and "--seal" in words
