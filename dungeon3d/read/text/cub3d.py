"""Read the `.cub` scenes of the cub3D raycaster: a header of textures and colours, then a map."""

import re
from pathlib import Path

import numpy as np

from ...errors import DungeonError, FileError
from ...grid import Array, Bytes, adjacent_to, histogram, lookup, neighbours, rim
from ...level import MAX_SIDE, require_size
from ...level.settings import Settings
from ...level.tiles import NOTHING
from ..reading import Reading, read_text_file
from . import symbol_tiles
from .delimited import Line, parse_delimited
from .plain import BLANK, SymbolGrid, parse_plain

_MAX_BYTES = 2 * MAX_SIDE**2
_MAX_LINES = 4 * MAX_SIDE
_MAX_SYMBOLS = 64
_TAB_WIDTH = 4  # as in the editors of the school that sets the project
_YAWS = {"N": 0.0, "E": 90.0, "S": 180.0, "W": 270.0}
_TILES = {"0": "floor", "1": "wall", "D": "door"}
_DECIMALS = re.compile(r"\d\.\d\S{0,12} +-?\d+\.\d")  # as in chemists' files of the same suffix
# Bonus versions invent their own identifiers, so a line of the header is told by its shape.
_HEADER_LINE = re.compile(
    r"""\s*+(?: [A-Z_]++\d?[\s:=]++\S   # an identifier and its value
              | [#;].*[A-Z] | MAP:?\s*$ # a comment or a heading
              | .*(?:[/\\,]|\.[A-Z]{3}) # a path or a colour
            )""",
    re.VERBOSE | re.IGNORECASE,
)


def read_cub(path: Path, settings: Settings) -> Reading:
    """Read the map of a `.cub` file, and the way that its start faces."""
    try:
        text = read_text_file(path, _MAX_BYTES, f"{MAX_SIDE}×{MAX_SIDE} cells in area")
        parsed = _parse_map(text.replace("\N{NO-BREAK SPACE}", BLANK))
    except DungeonError as error:
        cause = error.cause if isinstance(error, FileError) else error
        raise FileError(path, f"cannot be read as a cub3D map: {cause}") from None

    cells = parsed.cells.astype(np.uint8)
    counts = dict(zip(parsed.symbols, histogram(cells, len(parsed.symbols)), strict=True))
    names = {symbol: name for symbol, name in _TILES.items() if symbol in counts}
    # Bonus maps also use these letters for enemies and the like, of which there are more.
    letters = [each for each in _YAWS if each in counts and each not in settings.chosen_symbols]
    if letters:
        names[min(letters, key=counts.__getitem__)] = "start"
    guessed = _guess_bonus_tiles(parsed, cells, names, settings)
    if re.search(r"^[ \t]*S[ \t]", text, re.MULTILINE) and "2" in guessed:
        guessed["2"] = "treasure"  # the header names the texture of this sprite

    known = {symbol: settings.index(name) for symbol, name in (names | guessed).items()}
    tiles = symbol_tiles(parsed, known | {BLANK: NOTHING}, settings)
    is_start = dict(zip(parsed.symbols, tiles == settings.index("start"), strict=True))
    notes = []
    if guessed and "other" not in settings.chosen_symbols:
        listed = ", ".join(f"{symbol} as {name}" for symbol, name in guessed.items())
        notes.append(
            f"cub3D has no rule for some symbols, so they are guessed: {listed}; "
            f'correct one with --symbol "TILE={next(iter(guessed))}"'
        )
    yaw = next((yaw for letter, yaw in _YAWS.items() if is_start.get(letter)), None)
    return Reading(lookup(tiles, cells), notes, start_yaw=yaw)


def _parse_map(text: str) -> SymbolGrid:
    """Parse the lines that are neither blank nor part of the header."""
    if "\0" in text:
        raise DungeonError("it is not UTF-8 text")
    if text.count("\n") > _MAX_LINES:
        raise DungeonError(f"it is over the limit of {_MAX_LINES:,} lines")
    lines = [Line(*each) for each in enumerate(text.split("\n"), 1) if each[1].strip()]
    places = [place for place, line in enumerate(lines) if not _HEADER_LINE.match(line.text)]
    if not places:
        raise DungeonError("no rows of 1 for wall and 0 for floor follow the header")
    rows = lines[places[0] : places[-1] + 1]
    if len(rows) > len(places):
        stray = next(row for row in rows if _HEADER_LINE.match(row.text))
        raise DungeonError(f"line {stray.number} is not a row like those round it")
    require_size(max(len(row.text.rstrip()) for row in rows) // 2, len(rows))
    body = "\n".join(row.text.expandtabs(_TAB_WIDTH) for row in rows)
    # Early versions of the format put a space between cells.
    spaced = None if re.search(r"\S\S", body) else parse_delimited(body, set())
    parsed = spaced or parse_plain(body)
    if (
        "1" not in parsed.symbols
        or len(parsed.symbols) > _MAX_SYMBOLS
        or not "".join(parsed.symbols).isprintable()
        or body.count("0") + body.count("1") < np.count_nonzero(parsed.cells) / 3
        or _DECIMALS.search(body)
    ):
        raise DungeonError(f"line {rows[0].number} starts no map of 1 for wall and 0 for floor")
    return parsed


def _guess_bonus_tiles(
    parsed: SymbolGrid, cells: Bytes, names: dict[str, str], settings: Settings
) -> dict[str, str]:
    """Name a tile for each symbol that has none, by where it stands.

    One on the map's outline is a wall, one that is always between two walls a door, and any
    other a treasure, which blocks nothing.
    """
    settled = {BLANK, *names, *settings.chosen_symbols}
    unknown = {each: index for index, each in enumerate(parsed.symbols) if each not in settled}
    if not unknown:
        return {}

    def occurs(where: Array) -> Array:
        return np.bincount(cells[where], minlength=len(parsed.symbols)) > 0

    is_wall = occurs(adjacent_to(cells == 0) | rim(cells))
    is_wall[[index for index, each in enumerate(parsed.symbols) if each in names]] = False
    is_wall[parsed.symbols.index("1")] = True
    north, east, south, west = neighbours(np.pad(is_wall[cells], 1, constant_values=True))
    is_loose = occurs(~((north & south & ~west & ~east) | (west & east & ~north & ~south)))
    return {
        symbol: "wall" if is_wall[index] else "treasure" if is_loose[index] else "door"
        for symbol, index in unknown.items()
    }
