"""Commands work as pasted into PowerShell 5.1, cmd and zsh, and print in any code page."""

import json
import os
import re
import subprocess
import sys

import pytest
from kit import paint
from manual import PAGES, commands

from dungeon3d.errors import shell_command


def pasted(text):
    """List the lines of a page's shell blocks, and its code spans that run one of our programs."""
    return commands(text) + re.findall(r"`((?:dungeon3d|pip|python3?|pytest) [^`]+)`", text)


def is_portable(command):
    """Return whether a command is free of all that one of the three shells treats differently."""
    unquoted = re.sub(r'"[^"$%`!]*"', "", command)
    return not re.search(r"""[&|;#'"`$%^!~\\()\[\]{}]|^\w+=""", unquoted)


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_documented_commands_can_be_pasted_into_any_shell(page):
    assert [each for each in pasted(page.read_text("utf-8")) if not is_portable(each)] == []


def test_the_scan_finds_what_a_shell_would_trip_on():
    bad = ["pip install . && pytest", "pytest  # all", "pip install .[test]", "A=1 pytest", "a 'b'"]
    text = "\n".join(["```sh", *bad, 'pip install ".[test]"', "```", "Run `pip -V; pytest`."])
    assert [each for each in pasted(text) if not is_portable(each)] == [*bad, "pip -V; pytest"]


def test_wildcards_are_expanded_on_windows_only(run, monkeypatch):
    for name in "b.bmp", "a.bmp", "[a].png":
        paint("##### #@.X# #####", name)
    monkeypatch.setattr(sys, "platform", "linux")
    run("check", "*.bmp", status=1)
    monkeypatch.setattr(sys, "platform", "win32")
    lines = run("check", "*.bmp", os.path.realpath("[a].p?g"), "--json").out.splitlines()
    expected = ["a.bmp", "b.bmp", os.path.realpath("[a].png")]
    assert [json.loads(line)["level"] for line in lines] == expected
    assert "5×3" in run("info", "a.*").out
    assert "matches 2 files" in run("info", "*.bmp", status=2).err
    assert "*.gif" in run("check", "*.gif", status=1).err


@pytest.mark.parametrize(
    ("name", "quoted"),
    [
        (r"C:\maps\a.bmp", r"C:\maps\a.bmp"),
        ("a(1).bmp", '"a(1).bmp"'),
        ("D&D.png", '"D&D.png"'),
        ("my maps\\", r'"my maps\\"'),
        ('a"b', r'"a\"b"'),
    ],
)
def test_suggested_commands_are_quoted_for_windows(monkeypatch, name, quoted):
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell_command("view", name) == f"dungeon3d view {quoted}"


@pytest.mark.parametrize(("encoding", "times"), [("cp1252", "×"), ("cp437", "x"), ("cp932", "×")])
def test_a_pipe_in_a_windows_code_page_gets_everything(encoding, times):
    program = r"""
from dungeon3d.cli import main
name = "\u0142\u0436\u8ff7\U0001f3f0"
for line in "new N.bmp", "info N.bmp", "check N.bmp", "export N.bmp -o N.stl", "info N.png":
    assert main(line.replace("N", name).split()) == line.endswith("png")
main(["info", "--help"])
"""
    env = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, env=env)
    out, err = done.stdout.decode(encoding), done.stderr.decode(encoding)
    assert done.returncode == 0 and "Traceback" not in err, err
    assert f"48{times}32 cells" in out and f"N{times}N" in out
    assert r"\U0001f3f0.stl" in out and r"\U0001f3f0.png: no such file" in err
