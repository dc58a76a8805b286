"""Whole processes: their time and their peak memory."""

import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path


def in_subprocess(function, *args):
    """Call a function in a fresh process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def peak_bytes():
    """This process's peak resident memory. Unlike getrusage, it leaves out the parent's."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def python_seconds(*args):
    """The wall-clock seconds of running Python with these arguments."""
    started = time.perf_counter()
    subprocess.run([sys.executable, *args], check=True, capture_output=True)
    return time.perf_counter() - started


def command_seconds(*args):
    """The wall-clock seconds of a dungeon3d command."""
    return python_seconds("-m", "dungeon3d", *args)


def command_cpu_seconds(*args):
    """The CPU seconds of a dungeon3d command."""
    before = sum(os.times()[2:4])
    command_seconds(*args)
    return sum(os.times()[2:4]) - before


def best_of(runs, function, *args):
    """The least wall-clock seconds of `runs` calls."""
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        function(*args)
        times.append(time.perf_counter() - started)
    return min(times)


@contextmanager
def virtual_screen():
    """Start Xvfb, and point DISPLAY at it until the block ends."""
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1400x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        os.environ["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
        try:
            yield
        finally:
            del os.environ["DISPLAY"]
            server.terminate()
