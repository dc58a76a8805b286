"""Text maps: one character for each cell, or cells that are parted by something."""

import re
from pathlib import Path

import numpy as np

from ...errors import DungeonError, FileError, shell_command, shown
from ...grid import Bytes, first_true_cell, histogram, lookup
from ...level import MAX_SIDE
from ...level.tiles import NOTHING, Settings
from ..reading import Reading, read_text_file, require_file, tile_doubt
from .arrays import array_page, string_page
from .delimited import parted_page
from .plain import BLANK, UNKNOWN, Page, plain_page

_ALIASES = {"0": "floor", "1": "wall", "2": "lamp"}
_MOST_BYTES = 5 * MAX_SIDE**2
_MOVING_AI = re.compile(r"\s*type +\w+\s+(?:(?:height|width) +\d+\s+){2}map *\n", re.IGNORECASE)
_TERRAINS = dict.fromkeys(".GS", "floor") | dict.fromkeys("@OT", "wall") | {"W": "water"}
_PROJECTS = {
    "Tiled": (r'<map\s|"tiledversion"', "choose File, Export As, CSV"),
    "LDtk": (r'"app"\s*:\s*"LDtk"|"layerInstances"', 'turn on "Super simple export"'),
}


def read_text_map(path: Path, settings: Settings) -> Reading:
    text = read_text_file(path, _MOST_BYTES, f"{MAX_SIDE}×{MAX_SIDE} cells in area")
    if "\0" in text:
        raise DungeonError("not UTF-8 text; save it again with the encoding UTF-8")
    _refuse_projects(text)
    text = text.replace("\N{NO-BREAK SPACE}", BLANK)
    known = _built_in_symbols(settings)
    if header := _MOVING_AI.match(text):
        known = {symbol: settings.index(name) for symbol, name in _TERRAINS.items()}
        known[BLANK] = NOTHING
        page = plain_page(text[header.end() :], header[0].count("\n"))
    else:
        in_use = known.keys() - {BLANK} | settings.chosen_symbols.keys()
        pasted = string_page(text, in_use) or array_page(text, in_use)
        page = pasted or parted_page(text, in_use) or plain_page(text)
    meanings = _meanings(page, known, settings)

    grid, decided = lookup(meanings, page.cells), ""
    if settings.auto:
        from ..auto.symbols import guess_symbols

        grid, decided = guess_symbols(page, meanings, settings)
    if unknown := first_true_cell(grid == UNKNOWN):
        raise DungeonError(_unknown_message(page, *unknown, path, settings))
    if not grid.any():
        raise DungeonError("no tile found; write # for a wall and . for a floor")
    doubt = "" if settings.auto else tile_doubt(histogram(grid, 256), settings)
    return Reading(grid, [*page.notes, *_unused_notes(settings)], doubt=doubt, decided=decided)


def refuse_project(path: Path, settings: Settings) -> Reading:
    """The reader for the suffixes of level editors."""
    require_file(path)
    editor = "LDtk" if path.suffix.lower().startswith(".ldtk") else "Tiled"
    raise FileError(path, _project_message(editor))


def _refuse_projects(text: str) -> None:
    if text.lstrip().startswith(("{", "<")):
        for editor, (sign, _) in _PROJECTS.items():
            if re.search(sign, text):
                raise DungeonError(_project_message(editor))


def _project_message(editor: str) -> str:
    return f"a project of {editor} is not read, but its CSV export is: {_PROJECTS[editor][1]}"


def _built_in_symbols(settings: Settings) -> dict[str, int]:
    known = {BLANK: NOTHING} | {alias: settings.index(name) for alias, name in _ALIASES.items()}
    for index, tile in enumerate(settings.tiles):
        cases = tile.symbol, tile.symbol.lower(), tile.symbol.upper()
        known |= {symbol: index for symbol in cases if len(symbol) == 1}
    return known


def _meanings(page: Page, known: dict[str, int], settings: Settings) -> Bytes:
    """The tile of each of the page's symbols."""
    chosen = settings.chosen_symbols
    if "other" in chosen:  # blanks are no symbols, and stay nothing
        known = dict.fromkeys(page.symbols, chosen["other"]) | {BLANK: NOTHING}
    known = known | {symbol.swapcase(): tile for symbol, tile in chosen.items()} | chosen
    return np.array([known.get(symbol, UNKNOWN) for symbol in page.symbols], np.uint8)


def _unknown_message(page: Page, col: int, row: int, path: Path, settings: Settings) -> str:
    symbol = page.symbols[page.cells[row, col]]
    start = f"line {page.lines[row]}, {page.unit} {col + 1}: {shown(symbol)} is no tile"
    if symbol == "\t":
        return f"{start}; tabs must part all the cells of every row, or be left out"
    advice = f'say what it means with --symbol "TILE={symbol}"'
    if not symbol.lstrip("-").isdigit():
        advice = f"the symbols are {' '.join(tile.symbol for tile in settings.tiles)}; {advice}"
    if len(symbol) > 1 and not symbol.lstrip("-").isdigit():
        advice = "a cell holds one character or one whole number"
    elif not settings.auto:
        advice += f", or have it worked out: {shell_command('view', path, '--auto')}"
    return f"{start}; {advice}"


def _unused_notes(settings: Settings) -> list[str]:
    unused = {"--cell": settings.cell != 1, "--offset": settings.offset}
    return [f"{flag} does nothing for a text map" for flag, is_given in unused.items() if is_given]
