"""Working out how to read someone else's map.

Each kind of map has a file here. Its reader measures the picture, reads it, and returns a `Guess`,
or None if that leaves too much unexplained. They share `sheet/` (the picture made ready), `ink/`
(the parts of a drawing), `cells/` (choosing cells and tiles) and `blobs` (shapes in masks).
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import starmap

from PIL import Image

from ...errors import DungeonError
from ...grid import Bytes, adjacent_to, lookup
from ...level import require_size
from ...level.tiles import NOTHING, Settings
from ..picture.painting import read_painting
from ..reading import Reading
from .blocks import read_blocks
from .freehand import read_freehand
from .guess import Guess
from .ink.drawing import drawings_on
from .ink.ruling import find_ruling
from .maze import read_maze
from .outlines import read_outlines, read_unruled_outlines
from .palette import Painting, find_painting, read_enlarged_level, read_level
from .plain import read_enlarged_plain, read_plain
from .sheet import Sheet, sheet_of
from .themed import theme_for

_ALL_EDGES = 0.93  # an enlargement that keeps these has no grid lines or hatching
_WIDER_THAN_A_PEN = 12  # pixels


def guess_picture(image: Image.Image, lossy: str, settings: Settings, label: str) -> Reading:
    """Takes a normalized picture. Without `auto`, only the cell and the offset are guessed."""
    sheet = sheet_of(image, lossy, settings)
    painting = find_painting(sheet, label)
    may_be_a_level = painting and not painting.is_large(thinnest=2)
    if not may_be_a_level and (tidy := sheet.tidied()) is not sheet:
        sheet, painting = tidy, find_painting(tidy, label)

    painted = _read_themed(sheet, painting, label) or _read_painted(sheet, painting, label)
    guess = painted or _read_drawn(sheet.straight())
    require_size(*guess.grid.shape[::-1])
    if not settings.auto and not painted and not settings.chosen_colors:
        return read_painting(image, lossy, guess.cells, settings, label)

    wanted = _wanted(guess, settings) if settings.auto else {}
    reading = guess.by_palette or Reading(
        guess.grid, [], floor_shares=guess.floor_shares, squares=guess.squares
    )
    return reading._replace(cells=guess.cells, doubt="", decided=guess.note(wanted), wanted=wanted)


def _read_themed(sheet: Sheet, painting: Painting | None, label: str) -> Guess | None:
    with_theme = sheet.settings.with_theme if sheet.settings.auto else None
    if not with_theme or not (theme := theme_for(sheet, painting)):
        return None
    sheet = replace(sheet, settings=with_theme(theme), known_paints=sheet.paints)
    guess = _read_painted(sheet, find_painting(sheet, label), label)
    if not guess or guess.by_palette:  # a level of whole cells stays as it is
        return None
    return guess._replace(wanted={**guess.wanted, "theme": theme})


def _read_painted(sheet: Sheet, painting: Painting | None, label: str) -> Guess | None:
    """The kinds that are in the tiles' own colours."""
    if not painting:
        return read_enlarged_level(sheet, None, label)
    if painting.is_bare and any(map(read_maze, drawings_on(sheet))):
        return None  # in green ink
    if sheet.paints.is_crisp and not painting.is_large(thinnest=2):
        return read_level(painting)
    enlarged = read_enlarged_level(sheet, painting, label)
    return enlarged or read_freehand(painting) or read_level(painting)


def _read_drawn(sheet: Sheet) -> Guess:
    """The kinds that are in any colours."""
    if guess := next(filter(None, _attempts(sheet)), None):
        return guess
    raise DungeonError(
        "--auto finds no plain colours, lines or grid in it, as in a photograph or painted "
        "artwork; trace its walls in grey and its floors in green on a layer of their own"
    )


def _attempts(sheet: Sheet) -> Iterator[Guess | None]:
    """Those with the most to check come first, as they are the least likely to fit by chance."""
    drawings = drawings_on(sheet)
    yield from map(read_maze, drawings)
    rulings = [find_ruling(drawing) for drawing in drawings]
    ruled = [(drawing, ruling) for drawing, ruling in zip(drawings, rulings, strict=True) if ruling]
    yield from starmap(read_blocks, ruled)

    # Ink of even width looks like an enlargement too. The surer that is, the sooner it is tried.
    found = sheet.enlargement
    enlarged = cache(partial(read_enlarged_plain, sheet, drawings))
    if found and found.kept > _ALL_EDGES and found.cells.cell > 2:
        yield enlarged()
    yield from starmap(read_outlines, ruled)
    if found and found.cells.cell >= _WIDER_THAN_A_PEN:
        yield enlarged()
    yield from map(read_unruled_outlines, drawings, rulings)
    yield enlarged()
    yield read_plain(sheet)


def _wanted(guess: Guess, settings: Settings) -> dict[str, object]:
    """The settings that suit a guess, less those that the user gave."""
    wanted = dict(guess.wanted)
    if not guess.by_palette and "theme" not in wanted and _leaks(guess.grid, settings):
        wanted["seal"] = True
    return {key: value for key, value in wanted.items() if key not in settings.given}


def _leaks(grid: Bytes, settings: Settings) -> bool:
    return bool((lookup(settings.is_open, grid) & adjacent_to(grid == NOTHING)).any())
