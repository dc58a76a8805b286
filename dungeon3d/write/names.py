"""Names in exports: users' own, made safe for other programs, and those of places."""

import hashlib
import re
import unicodedata
from pathlib import Path

import numpy as np

from ..grid import Array
from ..level import Level
from .columns import join_columns
from .files import numbered

_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # Windows opens these, whatever the suffix


def safe_name(text: str) -> str:
    """Reduce text to ASCII letters, digits, _ and -; a changed name gets a hash to stay unique."""
    if re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,63}", text):
        return text
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    digest = hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
    return "_".join([*re.findall("[A-Za-z0-9]+", letters[:48]), digest[:6]])


def place_names(level: Level, cols: Array, rows: Array, leaves: Array | int = 0) -> Array:
    """Return a column of COL_ROW[_STOREY], then _a or _b for each of a door's two `leaves`."""
    endings = [storey_name(level, "").encode() + leaf for leaf in (b"", b"_b", b"_a")]
    return join_columns(cols, b"_", rows, np.array(endings).take(leaves))


def storey_name(level: Level, name: str) -> str:
    """Return a name with _STOREY after it, if `level` is a storey above the lowest."""
    return f"{name}_{level.storey}" if level.storey else name


def storey_path(level: Level, path: Path) -> Path:
    """Return OUT-STOREY.SUFFIX, the file of one storey in a format that holds no more."""
    return path.with_stem(f"{path.stem}-{level.storey}")


class UniqueNames:
    """Hands out safe names that differ even where case is ignored, as on Windows and macOS."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def unique(self, text: str) -> str:
        """Return the safe name of `text`, numbered if it is taken or is a Windows device name."""
        for name in numbered(safe_name(text)):
            if name.lower() not in self._taken and not _DEVICES.fullmatch(name.lower()):
                break
        self._taken.add(name.lower())
        return name
