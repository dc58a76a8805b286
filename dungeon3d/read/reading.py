"""The result type, sanity checks and file access that all readers share."""

import math
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from ..errors import DungeonError, FileError
from ..grid import Bytes, CellGrid, Ints
from ..level import UnknownColors
from ..level.settings import Settings

_MAX_STARTS_OR_EXITS = 8  # squares of either kind; more suggest a misreading
_MIN_CHECKED_SQUARES = 25  # a smaller level is a trial, and may lack floor or walls


class Reading(NamedTuple):
    """The tile grid that a reader found in a file, with its notes for the user."""

    grid: Bytes  # (H, W) index into the tiles
    notes: list[str]
    cells: CellGrid | None = None  # where the cells lie on the picture; None for a text map
    unknown_colors: UnknownColors | None = None
    misread_warning: str = ""  # why the result looks like a misread map from elsewhere
    guess_note: str = ""  # tells the user what `--auto` guessed
    is_sure: bool = True  # false if that guess could well be wrong
    # As in a settings file, "story" and "tiles" too, whose `texture` may be an Art. The user's own
    # win; see `Settings.with_suggested`.
    suggested_settings: Mapping[str, object] = {}
    floor_coverage: Bytes | None = None  # (H, W) open fraction of each cell, 0 to 255
    squares: CellGrid | None = None  # in cells: the grid that is drawn on a tabletop map
    painting: Image.Image | None = None  # its "own" floor picture; None for a text map
    coordinates: CellGrid | None = None  # as in Source
    start_yaw: float | None = None  # degrees


def tile_count_warning(tile_counts: Ints, settings: Settings) -> str:
    """Say why these cell counts per tile are implausible for a level, or return ""."""

    def cells(*kinds: str) -> int:
        return int(tile_counts[: len(settings.tiles)] @ settings.of_kind(*kinds))

    floors, walls = cells("floor"), cells("wall")
    floors += cells("stairs") if settings.storeys else 0  # a storey may be only a stairwell
    square = settings.square_cells**2  # in cells
    for kind in "start", "exit":
        if cells(kind) > max(_MAX_STARTS_OR_EXITS * square, floors / 20 if kind == "exit" else 0):
            return f"it has {math.ceil(cells(kind) / square):,} {kind}s"
    if tile_counts.sum() < _MIN_CHECKED_SQUARES * square:
        return ""
    if floors < tile_counts[1:].sum() / 50 and cells("sprite") < walls:
        return "it has next to no floor" if floors else "it has no floor"
    # A map in blue ink is read as nearly all water.
    is_flooded = tile_counts[settings.index("floor")] + walls < floors / 50
    if (
        (not walls or is_flooded)
        and not settings.seal
        and tile_counts.sum() > floors + walls + cells("start")
    ):
        return "it has next to no walls" if walls else "it has no walls"
    return ""


def warns_of_too_few(warning: str) -> bool:
    """Return whether a `tile_count_warning` says that floors or walls are missing."""
    return warning.startswith(("it has no ", "it has next to no "))


def is_same_file(first: Path | None, second: Path | None) -> bool:
    """Return whether two paths lead to one file that exists."""
    try:
        return bool(first and second and first.samefile(second))
    except (OSError, ValueError):
        return False


@contextmanager
def file_errors(path: Path | str) -> Iterator[None]:
    """Turn an OSError or a DungeonError in the block into a FileError, unless it is one."""
    try:
        yield
    except FileError:
        raise
    except (OSError, DungeonError) as error:
        raise FileError(path, error if isinstance(error, OSError) else str(error)) from None


def require_file(path: Path) -> os.stat_result:
    """Return the file's status; raise unless it is a regular file, as a pipe may never end."""
    with file_errors(path):
        status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise FileError(path, "is a directory")
    if not stat.S_ISREG(status.st_mode):
        raise FileError(path, "is a pipe or a device, not a file")
    return status


def read_text_file(path: Path, max_bytes: int, limit: str) -> str:
    """Read a UTF-8 file of at most `max_bytes`. `limit` words that size for the error."""
    if require_file(path).st_size > max_bytes:
        raise FileError(path, f"the file is over the limit of {limit}")
    try:
        with file_errors(path):
            return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise FileError(path, "not UTF-8 text; save it again with the encoding UTF-8") from None
