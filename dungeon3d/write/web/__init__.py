"""Export levels as one self-contained HTML file. `web/data.d.ts` describes the embedded data."""

from collections.abc import Sequence
from pathlib import Path

from ...errors import DungeonError
from ...level import Level
from ...level.navigation.start import require_start
from ..files import ByteStream

MAX_SIDE = 256  # squares; a level's area may be at most this squared


def html_files(levels: Sequence[Level], path: Path) -> dict[Path, ByteStream]:
    """Check that each level fits a page and has a start, and return the page's bytes lazily."""
    from .document import page_text  # late, so that other exports start fast

    for level in levels:
        side = level.square_cells
        if level.grid.size > (MAX_SIDE * side) ** 2:
            unit = "cells" if side == 1 else "squares"
            raise DungeonError(
                f"{level.label}: {level.width / side:g}×{level.height / side:g} {unit} is over "
                "a web page's limit of "
                f"{MAX_SIDE}×{MAX_SIDE} in area; split it into several levels"
            )
        require_start(level)
    return {path: (text.encode(errors="replace") for text in page_text(levels, path.stem))}
