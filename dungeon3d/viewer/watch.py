"""Noticing that a level's files have been saved."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

from ..errors import FileError
from ..level import Level
from ..read import load


class Watcher:
    """Looks the files up by name each time, so a save by renaming is like any other."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self._stamps = _stamps(level.inputs if level.path else ())

    def poll(self) -> Level | None:
        """The level read anew, if a file has changed. Raises DungeonError if it is now broken."""
        # Stamped before reading: a save that is still going on then counts as another change.
        stamps = _stamps(self._stamps)
        if stamps == self._stamps or self._level.path is None:
            return None
        self._stamps = stamps
        try:
            self._level = load(self._level.path, **cast(Any, self._level.options))
        except FileError as error:
            self._stamps = _stamps([error.path]) | stamps  # such as a texture that is yet to come
            raise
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
