"""A themed frame against the same frame of an earlier version: python -m benchmarks.earlier FOLDER

FOLDER is a checkout of that version. Each version draws in a process of its own, with its own
themes, and the two take turns frame by frame.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np

import dungeon3d
from dungeon3d.options import THEME_NAMES

from .levels import route, themed_game
from .processes import virtual_screen
from .rows import ratio_row
from .viewing import WALK

POSES = 60
# This runs in either version. It answers each pose with the processor seconds of its frame.
WORKER = """
import json, sys, time
from benchmarks.frames import ScriptedViewer
from dungeon3d.viewer.window import Window

viewer = ScriptedViewer(Window("benchmark"), sys.argv[1])
for line in sys.stdin:
    viewer._viewer._clock, started = time.perf_counter() - 1 / 30, time.process_time()
    viewer.frame(*json.loads(line))
    print(time.process_time() - started, flush=True)
"""


def mean_frames(checkouts, path):
    """The mean processor seconds of a frame in each checkout, the best of three at each pose."""
    with ExitStack() as stack:
        workers = [stack.enter_context(_start_worker(each, path)) for each in checkouts]
        poses = route(dungeon3d.load(path), POSES, WALK)
        laps = [[[_frame(each, pose) for each in workers] for pose in poses] for _ in range(3)]
    return np.min(laps, axis=0).mean(axis=0)


def _start_worker(checkout, path):
    return subprocess.Popen(
        [sys.executable, "-c", WORKER, path],
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": str(checkout)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def _frame(worker, pose):
    print(json.dumps(list(map(float, pose))), file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a checkout of the earlier version")
    checkouts = Path(__file__).parents[1], parser.parse_args().folder.resolve()
    with tempfile.TemporaryDirectory() as folder, virtual_screen():
        for theme in THEME_NAMES:
            seconds = mean_frames(checkouts, themed_game(theme, 48, Path(folder)))
            print("|", " | ".join(ratio_row(f"frame, {theme} 48²", *seconds)), "|", flush=True)


if __name__ == "__main__":
    main()
