"""Whole processes: their time and their peak memory."""

import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path


def apart(function, *args):
    """Call a function in a fresh process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def peak_bytes():
    """Of this process. Unlike getrusage, this does not count what its parent once held."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def python_seconds(*args):
    started = time.perf_counter()
    subprocess.run([sys.executable, *args], check=True, capture_output=True)
    return time.perf_counter() - started


def command_seconds(*args):
    return python_seconds("-m", "dungeon3d", *args)


def command_cpu_seconds(*args):
    before = sum(os.times()[2:4])
    command_seconds(*args)
    return sum(os.times()[2:4]) - before


def best_of(runs, function, *args):
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        function(*args)
        times.append(time.perf_counter() - started)
    return min(times)


@contextmanager
def virtual_screen():
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1400x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        os.environ["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
        try:
            yield
        finally:
            del os.environ["DISPLAY"]
            server.terminate()
