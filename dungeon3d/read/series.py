"""Sorting out the files that are given as a series of levels."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from ..errors import DungeonError
from ..level import Level
from .reading import is_same_file
from .settings import listed_storeys

_Given = TypeVar("_Given")

log = logging.getLogger("dungeon3d")


def without_storeys(
    levels: Sequence[_Given], config: Path | None = None, storeys: Sequence[Path] | None = None
) -> list[_Given]:
    """Leave out, with a note, each level or path that is an upper storey of another.

    A wildcard matches those too. `config` and `storeys` are the options that paths are read with.
    """
    if len(levels) < 2:
        return list(levels)
    kept = {number: _files(each, config, storeys) for number, each in enumerate(levels)}
    for number, (path, _) in list(kept.items()):
        for ground, upper in kept.values():
            if any(is_same_file(path, each) for each in upper) and not is_same_file(path, ground):
                log.warning(f"{path} is a storey of {ground or 'another'}, so not a level itself")
                del kept[number]
                break
    return [levels[number] for number in kept]


def _files(
    level: object, config: Path | None, storeys: Sequence[Path] | None
) -> tuple[Path | None, Sequence[Path]]:
    """Return a level's own file, and those of its upper storeys. Faults are left to `load`."""
    if isinstance(level, Level):
        return level.path, level.settings.storeys
    if not isinstance(level, str | os.PathLike):
        return None, ()
    with suppress(DungeonError, ValueError):
        return Path(level), storeys or listed_storeys(config or Path(level).with_suffix(".toml"))
    return Path(level), ()
