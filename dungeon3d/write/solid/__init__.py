"""A level as a solid to print, in STL or 3MF."""

import logging
import math
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...errors import count_with_noun
from ...grid import Bytes, first_true_cell, lookup, max_filter
from ...grid.regions import find_regions
from ...level import Level
from ..files import DescribedFiles
from ..pictures import encode
from ..squares import square_grid
from .layout import layout_picture
from .parts import Part, cut_into_parts
from .plan import build_plan
from .rock import binary_open
from .ruled import with_whole_squares

if TYPE_CHECKING:
    from .body import SolidMesh

_COMMON_BED = 220  # mm a side: the bed that notes suggest
_LARGE_BED = 256  # mm a side: a larger print gets a note
_MINIATURE = 25  # mm across the usual base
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

    level = with_whole_squares(level)
    plan, footprint = build_plan(level)
    if level.storey and not len(plan.tops):
        log.warning(f"storey {level.storey} has nothing to print")
        return DescribedFiles("")
    whole = plan.bounds()
    parts = cut_into_parts(whole, square, bed) if bed else [Part(whole)]
    is_cut = len(parts) > 1
    bodies = {part: body for part in parts if (body := build_body(plan, part.box, square, is_cut))}

    height = max(float(body.points[:, 2].max()) for body in bodies.values())
    width, depth = np.ptp(plan.outlines.reshape(-1, 2), axis=0) * square
    volume = sum(body.volume for body in bodies.values()) / 1000
    files = DescribedFiles(f"{width:,.1f}×{depth:,.1f}×{height:,.1f} mm, {volume:,.1f} cm³")
    if path.suffix.lower() == ".3mf":
        models = {path: threemf(level, bodies, square)}
        if len(bodies) > 1:
            log.warning(
                "a 3MF holds all the parts side by side; for a slicer with one plate, export "
                f"{path.stem}.stl, which has a file for each"
            )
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
    _note_narrow_passages(level, footprint, square)
    if is_cut:
        _note_strips(bodies, square)
    else:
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


def _note_narrow_passages(level: Level, footprint: Bytes, square: float) -> None:
    """Warn if a miniature fits a square of `square` mm, but not some passage that can be walked."""
    side, is_open = level.square_cells, lookup(level.is_open, footprint)
    if 1 < (cells := math.ceil(_MINIATURE * side / square)) <= side:
        is_roomy = max_filter(binary_open(is_open, cells), side // 2)
        if cell := first_true_cell(binary_open(is_open, side // 2 + 1) & ~is_roomy):
            log.warning(
                f"a miniature's base of {_MINIATURE} mm may not fit some passages, as at "
                f"{level.place_name(*cell)}; a larger --square makes room"
            )


def _note_strips(bodies: Mapping[Part, "SolidMesh"], square: float) -> None:
    """Warn of the parts that are under half a square wide."""
    widths = {part.name: np.ptp(body.points[:, :2], axis=0).min() for part, body in bodies.items()}
    if strips := [name for name, width in widths.items() if width < square / 2]:
        log.warning(f"only a thin strip is in {_listed(strips)}; glue it to the part beside it")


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
        log.warning(f"left from before, and no part of this print: {_listed(old)}")


def _listed(names: list[str]) -> str:
    """List the first five names, and count the rest."""
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
