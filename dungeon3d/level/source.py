"""Where a level came from and how it was read. No geometry depends on any of this."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..grid import Bytes, CellGrid, Mask


class UnknownColors(NamedTuple):
    """The cells that are painted in a colour that matches no tile."""

    cells: Mask  # (H, W)
    colors: Bytes  # (n, 3) RGB, one for each true cell, in reading order


@dataclass(frozen=True, eq=False)
class Source:
    """What messages, live reload and exports need to know about the file behind a level."""

    path: Path | None = None  # None for a level that was read from a PIL image
    settings_path: Path | None = None  # the file may not exist yet
    options: Mapping[str, object] = field(default_factory=dict)  # the keywords given to `load`
    guessed: Mapping[str, object] = field(
        default_factory=dict
    )  # the settings that its reader chose
    cells: CellGrid | None = None  # where the cells lie on the picture; None for a text map
    squares: CellGrid | None = None  # in cells: the grid that is ruled on a tabletop map
    coordinates: CellGrid | None = None  # where the cells lie in the squares of a battlemap or plan
    hidden: tuple[str, ...] = ()  # the names given to `hide`
    unknown_colors: UnknownColors | None = None
    notes: tuple[str, ...] = ()  # all warnings for the user
    file_notes: tuple[str, ...] = ()  # those of `notes` that `check` has no finding for
    verdict: str = ""  # the first note, if it says that the reading is guessed or looks wrong
    is_sure: bool = True  # false if the reading could well be wrong, as `verdict` then says

    def pixel_of(self, col: int, row: int) -> tuple[int, int]:
        """Return the top left pixel of a cell, in the picture as it was painted."""
        return self.cells.corner_of(col, row) if self.cells else (col, row)

    def place_name(self, col: int, row: int) -> str:
        """Describe a cell for a message, with its pixel or square in the file if that differs."""
        if self.coordinates:
            x, y = (
                self.coordinates.cell * np.array([col + 0.5, row + 0.5]) + self.coordinates.offset
            )
            return f"column {col}, row {row} (square {x:.1f}, {y:.1f})"
        pixel = " (pixel {}, {})".format(*self.pixel_of(col, row))
        return f"column {col}, row {row}{pixel if self.cells and not self.cells.is_pixels else ''}"


def title_of(name: str) -> str:
    """Turn a file's stem into a title for players: "2-great-hall" becomes "Great hall"."""
    words = re.sub(r"[-_]+", " ", re.sub(r"^\d{1,2}[-_]+(?=\D)", "", name))
    return words[:1].upper() + words[1:]
