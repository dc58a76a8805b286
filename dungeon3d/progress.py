"""One line on a terminal that tells of long work, and is wiped when that is done."""

import logging
import shutil
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

_DELAY, _TICK = 1.0, 0.25  # seconds; short work shows nothing

log = logging.getLogger("dungeon3d")


class _Line(threading.Thread):
    """A thread of its own keeps the clock going while numpy computes."""

    def __init__(self, task: str) -> None:
        super().__init__(daemon=True)
        self._task = "".join(filter(str.isprintable, task))
        self._began = time.monotonic()
        self._wipe: Callable[[], None] = lambda: None
        self.detail, self.done = "", threading.Event()

    def run(self) -> None:
        if self.done.wait(_DELAY):
            return
        from tqdm import tqdm  # late, for the sake of short work

        columns, lines = shutil.get_terminal_size()  # tqdm would take an unknown size for 0
        with tqdm(bar_format="{desc}", leave=False, ncols=columns - 1, nrows=lines) as bar:
            self._wipe = bar.clear
            while not self.done.is_set():
                seconds = time.monotonic() - self._began
                bar.set_description_str(f"{self._task}: {seconds:.0f} s{self.detail}")
                self.done.wait(_TICK)

    def filter(self, _note: logging.LogRecord) -> bool:
        """Make way for a note."""
        self._wipe()
        return True


_line: ContextVar[_Line | None] = ContextVar("line", default=None)


@contextmanager
def working(task: str) -> Iterator[None]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    token = _line.set(line := _Line(task))
    log.addFilter(line)
    line.start()
    try:
        yield
    finally:
        line.done.set()
        line.join()
        log.removeFilter(line)
        _line.reset(token)


def report(detail: str) -> None:
    """Say how far the work has come, if anyone is watching."""
    if line := _line.get():
        line.detail = detail and f", {detail}"


def tallied(items: Collection[Item], stage: str) -> Iterator[Item]:
    """The items, reported as they are taken."""
    for number, item in enumerate(items, 1):
        if len(items) > 1:
            report(f"{stage} {number} of {len(items)}")
        yield item
    report("")
