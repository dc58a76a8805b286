"""Choose the reader for a level file."""

from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from ..errors import FileError
from ..level.settings import Settings
from . import projects
from .reading import Reading


class Reader(NamedTuple):
    """A function that reads one file format, and the suffixes that it is tried on."""

    function: str  # "module:name" in this package; imported on first use, to start fast
    suffixes: tuple[str, ...] | None  # None: try it on every file

    def read(self, path: Path, settings: Settings) -> Reading:
        """Call the function. It raises FileError for a file in another format."""
        reading: Reading = resolve_name(f"{__package__}.{self.function}")(path, settings)
        return reading


READERS = (
    Reader("picture:read_picture_file", None),
    Reader("text:read_text_map", (".txt", ".map", ".csv", ".tsv", ".text", ".xsb", ".sok", "")),
    Reader("battlemap:read_battlemap", (".dd2vtt", ".uvtt", ".df2vtt")),
    Reader("text.cub3d:read_cub", (".cub",)),
    Reader("plans:read_json_file", (".json",)),
    Reader("projects:refuse_project", projects.SUFFIXES),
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
