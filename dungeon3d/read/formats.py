"""Choose the reader for a level file."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..errors import FileError
from ..level.tiles import Settings
from . import projects
from .battlemap import read_battlemap
from .picture import read_picture_file
from .plans import read_json_file
from .reading import Reading
from .text import read_text_map
from .text.cub3d import read_cub


class Reader(NamedTuple):
    """A function that reads one file format, and the suffixes that it is tried on."""

    read: Callable[[Path, Settings], Reading]  # raises FileError for a file in another format
    suffixes: tuple[str, ...] | None  # None: try it on every file


READERS = (
    Reader(read_picture_file, None),
    Reader(read_text_map, (".txt", ".map", ".csv", ".tsv", ".text", "")),
    Reader(read_battlemap, (".dd2vtt", ".uvtt", ".df2vtt")),
    Reader(read_cub, (".cub",)),
    Reader(read_json_file, (".json",)),
    Reader(projects.refuse_project, projects.SUFFIXES),
)


def read_file(path: Path, settings: Settings) -> Reading:
    """Try each reader that suits the suffix in turn; if all fail, raise the last one's error."""
    suffix = path.suffix.lower()
    *earlier, last = (each for each in READERS if not each.suffixes or suffix in each.suffixes)
    for reader in earlier:
        try:
            return reader.read(path, settings)
        except FileError:
            continue
    return last.read(path, settings)
