"""Hot reloading: polling a level's files for changes."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

from ..errors import FileError
from ..level import Level
from ..level.hiding import without_tiles
from ..read import load

_FIRST_RETRY = 0.1  # seconds before a failed load is tried again; doubles with each failure


class Watcher:
    """Polls the files that a level was read from, and reloads it when one changes.

    Files are looked up by path each time, so an editor that saves by renaming is noticed too.
    """

    def __init__(self, level: Level) -> None:
        self._level = level
        self._stamps = _stamps(level.inputs if level.path else ())
        self._retry_delay, self._retry_at = _FIRST_RETRY, math.inf
        self.changed_at = -math.inf  # the `time` of the last poll that found a change

    def poll(self, time: float) -> Level | None:
        """Return the reloaded level if a file changed, else None; raise DungeonError if broken.

        A failed load is retried with exponential backoff, by `time` in seconds: on Windows a file
        is locked until the paint program closes it, which need not change its stamp.
        """
        # Stamped before reading: a save that is still going on then counts as another change.
        stamps = _stamps(self._stamps)
        is_changed = stamps != self._stamps
        if self._level.path is None or not (is_changed or time >= self._retry_at):
            return None
        self.changed_at = time if is_changed else self.changed_at
        self._retry_delay = _FIRST_RETRY if is_changed else 2 * self._retry_delay
        self._stamps, self._retry_at = stamps, time + self._retry_delay
        try:
            self._level = reloaded(self._level)
        except FileError as error:
            self._stamps = _stamps([error.path]) | stamps  # watch a missing texture, say, too
            raise
        self._retry_at = math.inf
        now = _stamps(self._level.inputs)
        self._stamps = {path: stamps.get(path, stamp) for path, stamp in now.items()}
        return self._level


def reloaded(level: Level, **changes: object) -> Level:
    """Read a level's file again, with `changes` to its options, and hide the same tiles in it."""
    assert level.path is not None
    options = {**level.source.options} | changes
    return without_tiles(load(level.path, **cast(Any, options)), level.source.hidden)


def _stamps(paths: Iterable[Path]) -> dict[Path, object]:
    """For each path, a stamp that changes on a save (inode, size, times); None if missing."""
    stamps: dict[Path, object] = {}
    for path in paths:
        try:
            status = path.stat()
            stamps[path] = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        except OSError:
            stamps[path] = None
    return stamps
