"""What the readers of all formats share."""

import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..errors import FileError
from ..grid import Bytes, CellGrid, Ints
from ..level import UnknownColors
from ..level.tiles import Settings

_FEW = 8  # starts or exits
_SMALLEST = 25  # cells; a smaller level is a trial, and may lack anything


class Reading(NamedTuple):
    """What a reader makes of a file."""

    grid: Bytes  # (H, W) index into the tiles
    notes: list[str]
    cells: CellGrid | None = None
    strays: UnknownColors | None = None
    doubt: str = ""  # why this looks like someone else's map, misread
    decided: str = ""  # what was guessed
    wanted: Mapping[str, object] = {}  # settings that suit the guess; none is among those given
    floor_shares: Bytes | None = None  # as in Level
    squares: CellGrid | None = None  # likewise


def tile_doubt(census: Ints, settings: Settings) -> str:
    """What no level has that was made for these tiles. `census` counts the cells of each."""

    def cells(*kinds: str) -> int:
        return int(census[: len(settings.tiles)] @ settings.of_kind(*kinds))

    floors, walls = cells("floor"), cells("wall")
    for kind in "start", "exit":
        if cells(kind) > max(_FEW, floors / 20 if kind == "exit" else 0):
            return f"it has {cells(kind):,} {kind}s"
    if census.sum() < _SMALLEST:
        return ""
    if floors < census[1:].sum() / 50 and cells("sprite") < walls:
        return "it has next to no floor" if floors else "it has no floor"
    is_flooded = census[settings.index("floor")] + walls < floors / 50  # as a map in blue ink is
    if (
        (not walls or is_flooded)
        and not settings.seal
        and census.sum() > floors + walls + cells("start")
    ):
        return "it has next to no walls" if walls else "it has no walls"
    return ""


def require_file(path: Path) -> os.stat_result:
    """Refuse all but a plain file: to read a pipe or a device may never end."""
    try:
        status = path.stat()
    except OSError as error:
        raise FileError(path, error) from None
    if stat.S_ISDIR(status.st_mode):
        raise FileError(path, "is a directory")
    if not stat.S_ISREG(status.st_mode):
        raise FileError(path, "is a pipe or a device, not a file")
    return status


def read_text_file(path: Path, most_bytes: int, limit: str) -> str:
    if require_file(path).st_size > most_bytes:
        raise FileError(path, f"the file is over the limit of {limit}")
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise FileError(path, error) from None
    except UnicodeDecodeError:
        raise FileError(path, "not UTF-8 text; save it again with the encoding UTF-8") from None
