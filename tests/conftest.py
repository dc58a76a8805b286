"""Fixtures and settings for all tests. Each test runs in an empty folder of its own."""

import gc
import importlib
import os
import pkgutil
import shlex
import shutil
import subprocess
import sys
from collections import namedtuple
from contextlib import ExitStack, contextmanager

import pytest
from hypothesis import settings

import dungeon3d
from dungeon3d.cli import main

# Before numpy loads. Its threads would only spin, on cores that other tests need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

Done = namedtuple("Done", "out err")

collect_ignore = ["viewer/fake_pad.py"]  # it cannot be imported without a display


def pytest_addoption(parser):
    parser.addoption("--renew-references", action="store_true", help="redraw tests/draw/references")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """Run named files in this process, which starts sooner. None leaves the count to xdist."""
    return 0 if config.args_source is config.ArgsSource.ARGS else None


def pytest_collection_finish():
    # Hypothesis mixes in the constants of whichever modules are loaded. With all of them loaded,
    # a test gets the same examples whatever ran before it.
    for module in pkgutil.walk_packages(dungeon3d.__path__, "dungeon3d."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    gc.freeze()  # or every full collection would walk all that was loaded


@pytest.fixture(scope="session")
def need():
    """A function that skips a test for a missing program, or fails it under DUNGEON3D_NO_SKIP."""

    def need(*programs, lacking=None):
        if lacking := lacking or ", ".join(name for name in programs if not shutil.which(name)):
            stop = pytest.fail if os.environ.get("DUNGEON3D_NO_SKIP") else pytest.skip
            stop(f"needs {lacking}")

    return need


@pytest.fixture(scope="session")
def opengl(need):
    """Require OpenGL, and yield the renderer's name.

    All offscreen pictures then share one context, as llvmpipe compiles its shaders anew for each.
    """
    from dungeon3d.draw import offscreen

    @contextmanager
    def shared_context():
        with ctx:
            yield ctx
            ctx.gc()

    with ExitStack() as stack:
        try:
            ctx = stack.enter_context(offscreen.offscreen_context())
        except dungeon3d.DungeonError as error:
            need(lacking=f"OpenGL ({error})")
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setattr(offscreen, "offscreen_context", shared_context)
        yield ctx.info["GL_RENDERER"]


@pytest.fixture
def display(need, opengl):
    """Start Xvfb, and yield its value for DISPLAY."""
    need("Xvfb", "xdotool")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1400x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield ":" + server.stdout.readline().decode().strip()
        server.terminate()


@pytest.fixture(scope="session", autouse=True)
def _compiled_once(tmp_path_factory):
    """If Python may not write bytecode beside the code, give subprocesses a cache elsewhere."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.dont_write_bytecode:
            folder = tmp_path_factory.getbasetemp()
            shared = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
            patch.setenv("PYTHONPYCACHEPREFIX", str(shared / "bytecode"))
            patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_loudspeakers(tmp_path_factory):
    """Hide the machine's sound devices from the windows and browsers that tests start."""
    folder = tmp_path_factory.mktemp("sound")
    (folder / "alsa.conf").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ALSA_CONFIG_PATH", str(folder / "alsa.conf"))
        patch.setenv("PULSE_SERVER", f"unix:{folder / 'none'}")
        yield


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    """A function that runs the command in this process, and returns its `out` and `err`.

    It checks the exit status, and that a failure prints one line.
    """

    def run(*args, status=0):
        try:
            code = main([str(arg) for arg in args])
        except SystemExit as stop:
            code = stop.code
        done = Done(*capsys.readouterr())
        assert status in (code, None), done
        if status and not done.out:
            assert len([s for s in done.err.splitlines() if not s.startswith("note: ")]) == 1
        return done

    return run


@pytest.fixture
def run_documented(run, request, monkeypatch):
    """A function that runs a command of the manual, and checks that it has nothing to complain of.

    `view` starts the game with no window, and `render` draws a small picture.
    """
    monkeypatch.setattr("dungeon3d.api.view", lambda level, at, **_: dungeon3d.play(level, at=at))

    def run_documented(command):
        program, *words = shlex.split(command)
        if words[0] == "render":
            request.getfixturevalue("opengl")
            words += ["--size", "64x36"]
        done = run(*words)
        assert program == "dungeon3d" and not done.err
        assert words[0] != "check" or "no mistakes found" in done.out

    return run_documented
