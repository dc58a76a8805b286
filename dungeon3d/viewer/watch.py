"""Noticing that a level's files have been saved."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

from ..errors import FileError
from ..level import Level
from ..read import load

_FIRST_RETRY = 0.1  # seconds; each later one waits twice as long


class Watcher:
    """Looks the files up by name each time, so a save by renaming is like any other."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self._stamps = _stamps(level.inputs if level.path else ())
        self._pause, self._retry_at = _FIRST_RETRY, math.inf

    def poll(self, time: float) -> Level | None:
        """The level read anew, if a file has changed. Raises DungeonError if it is now broken.

        A failed read is repeated: on Windows a file is locked until the paint program closes it,
        which need not change its stamp.
        """
        # Stamped before reading: a save that is still going on then counts as another change.
        stamps = _stamps(self._stamps)
        is_changed = stamps != self._stamps
        if self._level.path is None or not (is_changed or time >= self._retry_at):
            return None
        self._pause = _FIRST_RETRY if is_changed else 2 * self._pause
        self._stamps, self._retry_at = stamps, time + self._pause
        try:
            self._level = load(self._level.path, **cast(Any, self._level.source.options))
        except FileError as error:
            self._stamps = _stamps([error.path]) | stamps  # such as a texture that is yet to come
            raise
        self._retry_at = math.inf
        now = _stamps(self._level.inputs)
        self._stamps = {path: stamps.get(path, stamp) for path, stamp in now.items()}
        return self._level


def _stamps(paths: Iterable[Path]) -> dict[Path, object]:
    stamps: dict[Path, object] = {}
    for path in paths:
        try:
            status = path.stat()
            stamps[path] = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        except OSError:
            stamps[path] = None
    return stamps
