"""A level as a solid to print, in STL or 3MF."""

import logging
import math
import re
from collections.abc import Collection
from pathlib import Path

import numpy as np

from ...errors import count_with_noun
from ...grid import Bytes, lookup, max_filter
from ...grid.regions import find_regions
from ...level import Level
from ..files import DescribedFiles, encode
from ..squares import square_grid
from .layout import layout_picture
from .parts import Part, cut_into_parts
from .plan import build_plan
from .rock import binary_open

_COMMON_BED = 220  # mm a side: the bed that notes suggest
_LARGE_BED = 256  # mm a side: a larger print gets a note
_THINNEST_WALL = 0.8  # mm: two lines from the usual nozzle

log = logging.getLogger("dungeon3d")


def solid_files(
    level: Level, path: Path, square: float, bed: tuple[float, float] | None
) -> DescribedFiles:
    """Export the level as a printable solid, with squares `square` millimetres wide.

    With a `bed` (width and depth in mm), it is cut into parts and gets a picture of their layout.
    """
    # manifold3d is imported here, to keep the other exports quick to start.
    from .body import build_body
    from .stl import stl
    from .threemf import threemf

    plan, footprint = build_plan(level)
    whole = plan.bounds()
    parts = cut_into_parts(whole, square, bed) if bed else [Part(whole)]
    bodies = {part: body for part in parts if (body := build_body(plan, part.box, square))}

    height = max(float(body.points[:, 2].max()) for body in bodies.values())
    width, depth = np.ptp(plan.outlines.reshape(-1, 2), axis=0) * square
    volume = sum(body.volume for body in bodies.values()) / 1000
    files = DescribedFiles(f"{width:,.1f}×{depth:,.1f}×{height:,.1f} mm, {volume:,.1f} cm³")
    if path.suffix.lower() == ".3mf":
        models = {path: threemf(level, bodies, square)}
    elif bed:
        models = {path.with_stem(f"{path.stem}-{p.name}"): stl(body) for p, body in bodies.items()}
        _note_old_parts(path, models)
    else:
        models = {path: stl(bodies[parts[0]])}

    if bed:
        picture = encode(layout_picture(level, footprint, whole, list(bodies)))
        files[path.with_name(f"{path.stem}-parts.png")] = [picture]
        files.summary += f", in {count_with_noun(len(bodies), 'part')}"
    else:
        _note_size(max(width, depth), square)
    _note_thin_walls(level, footprint, square)
    _note_islands(level, footprint)
    files.update({file: [data] for file, data in reversed(models.items())})
    return files


def _note_size(longest: float, square: float) -> None:
    """Warn if the print's longest side, in mm, fits no common printer."""
    if longest > _LARGE_BED:
        fitting = math.floor(10 * square * _COMMON_BED / longest) / 10
        log.warning(
            f"{longest:,.0f} mm fits no common printer; cut it into parts with "
            f"--bed {_COMMON_BED}x{_COMMON_BED}, or shrink it with --square {max(fitting, 1):g}"
        )


def _note_thin_walls(level: Level, footprint: Bytes, square: float) -> None:
    """Warn if some wall comes out too thin for a common printer, at `square` mm to a square."""
    square_cells = square_grid(level).cell
    if (cells := math.ceil(_THINNEST_WALL * square_cells / square - 1e-9)) > 1:
        is_wall = lookup(level.settings.of_kind("wall"), footprint)
        # The tips of a thick wall's corners and curves do not count.
        if (is_wall & ~max_filter(binary_open(is_wall, cells), cells)).any():
            log.warning(
                f"some walls are under {_THINNEST_WALL} mm thick, and a slicer may leave them out; "
                f"--square {math.ceil(10 * _THINNEST_WALL * square_cells - 1e-9) / 10:g} or more "
                "keeps them"
            )


def _note_islands(level: Level, footprint: Bytes) -> None:
    """Warn if the print falls into several unconnected bodies."""
    islands = find_regions(footprint > 0)
    if len(islands) > 1:
        col, row = (int(axis[islands.sizes.argmin()]) for axis in islands.firsts)
        log.warning(
            f"this print is {len(islands):,} islands, which will come out loose; the smallest is "
            f"at {level.place_name(col, row)}; join them with wall or floor"
        )


def _note_old_parts(path: Path, new: Collection[Path]) -> None:
    """Warn of part files from an earlier export that this one does not replace."""
    is_part = re.compile(f"{re.escape(path.stem)}-[A-Z]+[0-9]+").fullmatch
    others = (file for file in path.parent.glob(f"*{path.suffix}") if file not in new)
    if old := sorted(file.name for file in others if is_part(file.stem)):
        listed = ", ".join(old[:5]) + (f" and {len(old) - 5} more" if len(old) > 5 else "")
        log.warning(f"left from before, and no part of this print: {listed}")
