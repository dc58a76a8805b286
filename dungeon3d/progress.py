"""A progress line on the terminal during long work, erased when the work is done."""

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

_DELAY = 1.0  # seconds before the line appears, so that short work shows nothing
_TICK = 0.25  # seconds between redraws

log = logging.getLogger("dungeon3d")


class _Line(threading.Thread):
    """The thread that draws the progress line, so that its clock runs while numpy computes."""

    def __init__(self, task: str) -> None:
        super().__init__(daemon=True)
        self._task = "".join(filter(str.isprintable, task))
        self._began = time.monotonic()
        self._wipe: Callable[[], None] = lambda: None
        self.detail, self.done = "", threading.Event()

    def run(self) -> None:
        """Wait out the delay, then redraw the line every tick until `done` is set."""
        if self.done.wait(_DELAY):
            return
        from tqdm import tqdm  # imported here, so that short work does not pay for it

        columns, lines = shutil.get_terminal_size()  # tqdm would take an unknown size for 0
        with tqdm(bar_format="{desc}", leave=False, ncols=columns - 1, nrows=lines) as bar:
            self._wipe = bar.clear
            while not self.done.is_set():
                seconds = time.monotonic() - self._began
                bar.set_description_str(f"{self._task}: {seconds:.0f} s{self.detail}")
                self.done.wait(_TICK)

    def filter(self, _note: logging.LogRecord) -> bool:
        """Erase the line before a log record is printed. As a logging filter, it passes all."""
        self._wipe()
        return True


_line: ContextVar[_Line | None] = ContextVar("line", default=None)


@contextmanager
def progress_line(task: str) -> Iterator[None]:
    """Show `task` and the elapsed seconds while the block runs, if stderr is a terminal."""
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
    """Show `detail` at the end of the progress line, if there is one."""
    if line := _line.get():
        line.detail = detail and f", {detail}"


def with_progress(items: Collection[Item], stage: str) -> Iterator[Item]:
    """Yield the items, showing "STAGE 2 of 5" on the progress line for each."""
    for number, item in enumerate(items, 1):
        if len(items) > 1:
            report(f"{stage} {number} of {len(items)}")
        yield item
    report("")
