"""Guess how to read a map that was not painted for dungeon3d (`--auto`).

Each kind of map has a module here. Its reader returns a `Guess`, or None if the picture does not
fit that kind. They share `preprocess/` (cleanup and dominant colours), `ink/` (analysis of line
drawings), `cells/` (choosing cells and tiles) and `morphology` (operations on binary masks).
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from PIL import Image

from ...errors import DungeonError
from ...grid import Bytes, adjacent_to, lookup
from ...level import require_size
from ...level.settings import Settings
from ...level.tiles import NOTHING
from ..picture.painting import read_painting
from ..reading import Reading
from .blocks import read_blocks
from .freehand import read_freehand
from .guess import NAME_COLORS, Guess
from .hints import apply_hints, given_hints, require_hints_fit, suggest_remedy
from .ink.drawing import candidate_drawings
from .ink.grid_lines import find_drawn_grid
from .maze import read_maze
from .outlines import read_gridless_outlines, read_outlines
from .palette import (
    Painting,
    doubt_if_inside_out,
    find_painting,
    is_implausible,
    read_enlarged_level,
    read_level,
)
from .plain import is_too_fine_for_ink, read_enlarged_plain, read_plain
from .preprocess import PreparedImage, prepare_image
from .sketch import read_sketch
from .themed import suggest_theme

_WIDER_THAN_A_PEN = 12  # pixels; cells this large are not mistaken pen strokes


def guess_picture(image: Image.Image, lossy: str, settings: Settings, level_name: str) -> Reading:
    """Read a `normalize_mode` picture as the first kind of map that fits it.

    Without `settings.auto`, only the cell size and the offset are guessed.
    """
    require_hints_fit(settings, *image.size)
    prepared = prepare_image(image, lossy, settings)
    painting = find_painting(prepared, level_name)
    may_be_a_level = painting and not painting.is_large(thinnest=2)
    sketch = read_sketch(prepared, has_tile_colors=bool(painting))
    if not sketch and not may_be_a_level and (tidy := prepared.clean_up()) is not prepared:
        prepared, painting = tidy, find_painting(tidy, level_name)

    painted = (
        sketch
        or _read_themed(prepared, painting, level_name)
        or _read_painted(prepared, painting, level_name)
    )
    if painted and painted.painted_reading and settings.auto and is_implausible(painted, settings):
        painted = _read_by_shape(prepared, painted)
    if painted and painted.painted_reading and settings.auto and not painted.unsure:
        painted = doubt_if_inside_out(painted, prepared)
    guess = painted or _read_drawn(prepared.deskew())
    require_size(*guess.grid.shape[::-1])
    if not settings.auto and not painted and not settings.chosen_colors:
        return read_painting(image, lossy, guess.cells, settings, level_name)
    if not guess.grid.any():
        raise DungeonError(f"no tile found in cells of {guess.cells.cell:.4g} pixels; try smaller")

    if given_hints(settings) or guess.unsure:
        suggest = settings.with_suggested
        final = suggest(guess.suggested_settings) if suggest else settings
        guess = apply_hints(guess, prepared.image, final)
        if guess.unsure:
            guess = guess._replace(remedy=suggest_remedy(guess, final))
    suggested = _suggest_settings(guess, settings) if settings.auto else {}
    reading = guess.painted_reading or Reading(
        guess.grid, [], floor_coverage=guess.floor_coverage, squares=guess.squares
    )
    return reading._replace(
        cells=guess.cells,
        painting=guess.floor_picture,
        misread_warning="",
        guess_note=guess.note(suggested),
        is_sure=not guess.unsure,
        suggested_settings=suggested,
    )


def _read_themed(
    prepared: PreparedImage, painting: Painting | None, level_name: str
) -> Guess | None:
    """Read a freehand painting under the theme that its colours suggest; None if there is none."""
    settings = prepared.settings
    if not settings.auto or "theme" in settings.given or not settings.with_suggested:
        return None
    if not (theme := suggest_theme(prepared, painting)):
        return None
    themed = settings.with_suggested({"theme": theme})
    prepared = replace(prepared, settings=themed, known_dominant=prepared.dominant)
    guess = _read_painted(prepared, find_painting(prepared, level_name), level_name)
    if not guess or guess.painted_reading:  # a level of whole cells stays as it is
        return None
    return guess._replace(suggested_settings={**guess.suggested_settings, "theme": theme})


def _read_painted(
    prepared: PreparedImage, painting: Painting | None, level_name: str
) -> Guess | None:
    """Try the kinds of map that use the tiles' own colours."""
    if not painting:
        return read_enlarged_level(prepared, None, level_name)
    if painting.is_bare and any(map(read_maze, candidate_drawings(prepared))):
        return None  # a maze in green ink, not a floor
    if prepared.dominant.is_exact and not painting.is_large(thinnest=2):
        return read_level(painting)
    enlarged = read_enlarged_level(prepared, painting, level_name)
    return enlarged or read_freehand(painting) or read_level(painting)


def _read_by_shape(prepared: PreparedImage, level: Guess) -> Guess:
    """Return a sure reading of the picture as plain colours, or else `level` with a doubt.

    Another program's level may have colours that are like the tiles' by chance.
    """
    with suppress(DungeonError):
        guess = read_plain(prepared) if level.cells.is_pixels else read_enlarged_plain(prepared, [])
        if guess and guess.grid.shape == level.grid.shape and not guess.unsure:
            return guess
    doubt = "whether its colours mean the tiles, as those make an odd level"
    return level if level.unsure else level._replace(unsure=[doubt], remedy=NAME_COLORS)


def _read_drawn(prepared: PreparedImage) -> Guess:
    """Try the kinds of map that may use any colours, and raise if none fits."""
    if guess := next(filter(None, _attempts(prepared)), None):
        return guess
    if given_hints(prepared.settings):  # they may have chosen colours that make no map
        unhinted = replace(prepared.settings, floor_at=(), rock_at=())
        return _read_drawn(replace(prepared, settings=unhinted, known_dominant=prepared.dominant))
    raise DungeonError(
        "--auto finds no plain colours, lines or grid in it, as in a photograph or painted "
        "artwork; trace its walls in grey and its floors in green on a layer of their own"
    )


def _attempts(prepared: PreparedImage) -> Iterator[Guess | None]:
    """Yield each reader's result lazily, strictest first, as those seldom fit by chance."""
    drawings = candidate_drawings(prepared)
    yield from map(read_maze, drawings)
    if is_too_fine_for_ink(prepared):
        drawings = []
    drawn_grids = [find_drawn_grid(drawing) for drawing in drawings]
    for drawing, drawn_grid in zip(drawings, drawn_grids, strict=True):
        if drawn_grid:
            yield read_blocks(drawing, drawn_grid)

    # Even pen strokes can pass for an enlargement, so a weaker fit is tried later.
    found = prepared.enlargement
    enlarged = cache(partial(read_enlarged_plain, prepared, drawings))
    if prepared.is_clearly_enlarged:
        yield enlarged()
    yield from map(read_outlines, drawings, drawn_grids)
    if found and found.cells.cell >= _WIDER_THAN_A_PEN:
        yield enlarged()
    yield from map(read_gridless_outlines, drawings, drawn_grids)
    yield enlarged()
    yield read_plain(prepared)


def _suggest_settings(guess: Guess, settings: Settings) -> dict[str, object]:
    """Return the settings that suit a guess, except those that the user gave."""
    suggested = dict(guess.suggested_settings)
    if not guess.painted_reading and "theme" not in suggested and _leaks(guess.grid, settings):
        suggested["seal"] = True
    taken = settings.given - {"tiles"}  # those are merged
    return {key: value for key, value in suggested.items() if key not in taken}


def _leaks(grid: Bytes, settings: Settings) -> bool:
    """Return whether any open cell borders on empty space."""
    return bool((lookup(settings.is_open, grid) & adjacent_to(grid == NOTHING)).any())
