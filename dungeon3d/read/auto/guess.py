"""The result of every `--auto` reader, and the note that describes it to the user."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from ...errors import count_with_noun
from ...grid import Bytes, CellGrid, lookup, upsample
from ...level import require_size
from ...level.settings import Settings
from ...level.tiles import DRAWING_PREFIX
from ...options import READING_FLAGS
from ..reading import Reading
from .morphology import label_regions

# For `Guess.remedy`, where no one flag is known to give the other reading.
NAME_COLORS = "say what its colours mean with --color TILE=COLOR"
NAME_PIXEL = "name a pixel to make open with --floor-at X,Y, or solid with --rock-at X,Y"
SHARPEN = f"use a sharper copy, or {NAME_PIXEL}"


class Guess(NamedTuple):
    """One interpretation of a picture as a tile grid."""

    kind: str  # such as "a maze of thin lines"
    grid: Bytes  # (rows, cols) tile indices
    cells: CellGrid  # where the cells lie on the picture
    findings: Sequence[str] = ()  # phrases for the note
    unsure: Sequence[str] = ()  # phrases that follow "unsure" in the note
    suggested_settings: Mapping[str, object] = {}
    floor_coverage: Bytes | None = None  # as in Reading
    squares: CellGrid | None = None  # as in Reading
    painted_reading: Reading | None = None  # set if `read_painting` made the grid
    remedy: str = ""  # what to do if the first doubt proves right, such as "add --rock-at 3,5"
    floor_picture: Image.Image | None = None  # the picture, retouched for `--floor-picture own`

    def with_remarks(self, findings: Sequence[str], unsure: Sequence[str] = ()) -> "Guess":
        """Return a copy with more findings and uncertainties for the note."""
        return self._replace(findings=[*self.findings, *findings], unsure=[*self.unsure, *unsure])

    def subdivided(self, settings: Settings) -> "Guess":
        """Split each cell, which is a whole square, into the `square_cells` that the user gave."""
        if (side := settings.square_cells) == 1 or settings.fixed_cell:
            return self
        require_size(side * self.grid.shape[1], side * self.grid.shape[0])
        xs, ys = (
            np.linspace(lines[0], lines[-1], side * (len(lines) - 1) + 1)
            for lines in (self.cells.xs, self.cells.ys)
        )
        grid = upsample(self.grid, side)
        return self._replace(grid=grid, cells=replace(self.cells, xs=xs, ys=ys))

    def note(self, applied: Mapping[str, object]) -> str:
        """Describe the guess to the user in one line, with the `applied` settings as flags."""
        rows, cols = self.grid.shape
        size = "one pixel" if self.cells.cell == 1 else f"{self.cells.cell:.4g} pixels"
        corner = "{:z.0f},{:z.0f}".format(*self.cells.offset)
        where = f", starting at pixel {corner}" * (corner != "0,0")
        parts = [f"read as {self.kind}", *self.findings, f"{cols}×{rows} cells of {size}{where}"]
        if self.cells.turn:
            parts.append(f"straightened by {abs(self.cells.turn):.1f}°")
        flags = [
            f"--{key.replace('_', '-')}" + f" {value}" * (value is not True)
            for key, value in applied.items()
            if key in READING_FLAGS
        ]
        parts += [f"already set for you: {' '.join(flags)}"] * bool(flags)
        if self.unsure:
            parts.append(
                f"unsure {', and '.join(self.unsure)}: the check command shows the reading with "
                f"--picture seen.png, and if it is wrong, {self.remedy}"
            )
        return "; ".join(parts)


def count_doors(grid: Bytes, settings: Settings) -> int:
    """Count the patches of door cells."""
    return int(label_regions(lookup(settings.of_kind("door"), grid), diagonal=True).max())


def drawing_count_phrase(grid: Bytes, settings: Settings) -> str:
    """Format the number of a painting's drawings that stand in a grid, for a guess's note."""
    is_drawing = np.array([tile.name.startswith(DRAWING_PREFIX) for tile in settings.tiles])
    count = int(np.count_nonzero(lookup(is_drawing, grid)))
    return f"{count_with_noun(count, 'drawing')} stood up"


def door_count_phrase(count: int) -> str:
    """Format the number of doors for a guess's note."""
    return count_with_noun(count, "door") if count else "no door symbol found"
