"""The progress line."""

import os
import sys
import time
from io import StringIO

import pytest
from kit import joined, paint, room

from dungeon3d import progress
from dungeon3d.cli import main


@pytest.fixture
def stderr(monkeypatch):
    """A function that replaces stderr. Tests call it, as pytest sets its own after fixtures."""

    def replace(is_terminal):
        stream = StringIO()
        stream.isatty = lambda: is_terminal
        monkeypatch.setattr(sys, "stderr", stream)
        return stream

    monkeypatch.setattr(progress, "_DELAY", 0)
    monkeypatch.setattr(progress, "_TICK", 0.002)
    return replace


def wait_for(words, stream):
    """Block until `words` have been written to the stream."""
    deadline = time.monotonic() + 20
    while words not in stream.getvalue():
        assert time.monotonic() < deadline, stream.getvalue()
        time.sleep(0.005)


def test_it_names_the_task_and_how_far_that_has_come(stderr):
    terminal = stderr(is_terminal=True)
    with progress.progress_line("exporting \x1b[2Ja.obj"):
        for number in progress.with_progress([1, 2], "piece"):
            wait_for(f" s, piece {number} of 2", terminal)
    *_, last, rest = terminal.getvalue().split("\r")
    assert "exporting [2Ja.obj: " in terminal.getvalue() and "\x1b" not in terminal.getvalue()
    assert last.isspace() and not rest, "it is wiped at the end"


def test_it_makes_way_for_a_note(stderr):
    terminal = stderr(is_terminal=True)
    with progress.progress_line("reading a.png"):
        wait_for("reading a.png", terminal)
        before = len(terminal.getvalue())
        progress.log.warning("a note")
        assert "\r    " in terminal.getvalue()[before:]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs pseudo-terminals")
def test_a_terminal_of_unknown_size_gets_it_too(stderr):
    near, far = os.openpty()
    with os.fdopen(near), os.fdopen(far) as unsized:
        terminal = stderr(is_terminal=True)
        terminal.fileno = unsized.fileno
        with progress.progress_line("reading a.png"):
            wait_for("reading a.png: ", terminal)


def test_a_log_file_gets_none(stderr):
    log = stderr(is_terminal=False)
    with progress.progress_line("reading a.png"):
        progress.report("half")
        time.sleep(0.05)
    assert log.getvalue() == ""


@pytest.mark.parametrize(
    ("command", "task"),
    [
        ("info a.bmp", "measuring a.bmp"),
        ("check a.bmp", "checking a.bmp"),
        ("export a.bmp -o a.glb", "exporting a.glb"),
        ("export a.bmp", "reading a.bmp"),
        ("new b.png", "painting b.png"),
    ],
)
def test_each_command_tells_of_its_work(stderr, monkeypatch, command, task):
    lines = []
    monkeypatch.setattr(progress._Line, "run", lambda line: lines.append(line._task))
    stderr(is_terminal=True)
    paint(joined(room(4, 4)))
    main(command.split())
    assert task in lines
