"""One HTML file that plays levels, with nothing beside it. `page/data.d.ts` describes its data."""

from collections.abc import Sequence
from pathlib import Path

from ...errors import DungeonError
from ...level import Level
from ...level.navigation.start import require_start
from ..files import Chunks

MAX_SIDE = 256  # of a square with the largest area allowed


def html_files(levels: Sequence[Level], path: Path) -> dict[Path, Chunks]:
    from .document import document  # late, so that other exports start fast

    for level in levels:
        if level.grid.size > MAX_SIDE**2:
            raise DungeonError(
                f"{level.label}: {level.width}×{level.height} cells is over a web page's limit of "
                f"{MAX_SIDE}×{MAX_SIDE} in area; split it into several levels"
            )
        require_start(level)
    return {path: (text.encode(errors="replace") for text in document(levels, path.stem))}
