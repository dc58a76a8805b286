"""Helpers for the tests. A level is written as `rows`: a string of symbols, one word to a row."""

from pathlib import Path

import numpy as np
from hypothesis import strategies as st
from PIL import Image

import dungeon3d

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = [
    *sorted(ROOT.glob("examples/*.bmp")),
    *(ROOT / "examples" / name / f"{name}.png" for name in ("crypt", "forge", "keep")),
]
CASTLE = sorted(ROOT.glob("examples/castle/*.bmp"))
# Written out, not read from the package: pictures in these colours must open in every release.
COLORS = {
    "#": "787878", ".": "22B14C", "L": "FFF200", "@": "ED1C24", "B": "880015", "~": "00A2E8",
    "D": "B97A57", "S": "3F48CC", "$": "FF7F27", "X": "A349A4", "-": "FFFFFF", "T": "FFAEC9",
}  # fmt: skip
EVERY_TILE = "#########-- #@..L.~~#-- #..$..~~#-- ###D###S#BB B.......X.B BBBBBBBBBBB"


def rgb(symbol):
    """The paint colour of a symbol."""
    return tuple(bytes.fromhex(COLORS[symbol]))


def picture(rows, zoom=1):
    """Paint rows as an image, with `zoom` pixels to a cell."""
    pixels = np.array([[rgb(symbol) for symbol in row] for row in rows.split()], np.uint8)
    return Image.fromarray(pixels.repeat(zoom, axis=0).repeat(zoom, axis=1))


def paint(rows, name="a.bmp", zoom=1):
    """Save rows as a picture file, and return its path."""
    picture(rows, zoom).save(name)
    return Path(name)


def level_of(rows, toml=None, **options):
    """Load rows as a level, with `toml` as its settings file."""
    if toml is not None:
        Path("settings.toml").write_text(toml, "utf-8")
        options["config"] = "settings.toml"
    return dungeon3d.load(picture(rows), **options)


# Settings for tiles with heights.
RELIEF = """
tiles.ledge = { kind = "floor", symbol = "^", floor_height = 1.5 }
tiles.kerb = { kind = "floor", symbol = "K", floor_height = 0.5 }
tiles.pit = { kind = "floor", symbol = "V", floor_height = -2 }
tiles.hall = { kind = "floor", symbol = "H", headroom = 5 }
tiles.slit = { kind = "floor", symbol = "W", floor_height = 0.25, headroom = 1 }
tiles.lawn = { kind = "floor", symbol = "G", ceiling = false }
tiles.terrace = { kind = "floor", symbol = "T", floor_height = 3, ceiling = false }
tiles.steps = { kind = "stairs", symbol = "=" }
tiles.parapet = { kind = "wall", symbol = "P", height = 1 }
"""


def relief(rows, toml="", **options):
    """Load rows with the RELIEF tiles and a wall all round, so the first cell is at 1, 1."""
    cells = np.pad(np.array([list(row) for row in rows.split()]), 1, constant_values="#")
    Path("relief.txt").write_text(joined(cells).replace(" ", "\n"), "utf-8")
    Path("relief.toml").write_text(f"{toml}\n{RELIEF}", "utf-8")
    return dungeon3d.load("relief.txt", **options)


# Settings for keys, locks, dangers and signs.
RULES = """
tiles.key = { kind = "sprite", symbol = "F", pickup = true }
tiles.gem = { kind = "sprite", symbol = "J", pickup = true }
tiles.lock = { kind = "door", symbol = "+", needs = "key" }
tiles.vault = { kind = "door", symbol = "&", needs = "gem" }
tiles.panel = { kind = "secret", symbol = "%", needs = "gem" }
tiles.portal = { kind = "exit", symbol = "O", needs = "key" }
tiles.lava = { kind = "floor", symbol = "!", hurts = true }
tiles.spikes = { kind = "sprite", symbol = "*", hurts = true }
tiles.ghost = { kind = "sprite", symbol = "M", hurts = true, chases = 1.5 }
tiles.sign = { kind = "sprite", symbol = "?", blocks = true, says = "Keep out" }
"""


def ruled(rows, toml="", **options):
    """Load rows with the RELIEF and RULES tiles and a wall all round; the first cell is at 1, 1."""
    return relief(rows, f"{toml}\n{RULES}", **options)


def enlarged(rows, times):
    """Rows with `times` × `times` cells in place of each."""
    cells = np.array([list(row) for row in rows.split()])
    return joined(cells.repeat(times, axis=0).repeat(times, axis=1))


def scaled(rows, cells, toml="", **options):
    """`ruled`, but enlarged with its wall and read with so many cells to a square."""
    walled = np.pad(np.array([list(row) for row in rows.split()]), 1, constant_values="#")
    return fine(enlarged(joined(walled), cells), cells, toml, **options)


def fine(rows, cells, toml="", **options):
    """Load rows as they are, with the RELIEF and RULES tiles and so many cells to a square."""
    Path("fine.txt").write_text(rows.replace(" ", "\n"), "utf-8")
    Path("fine.toml").write_text(f"square_cells = {cells}\n{toml}\n{RULES}\n{RELIEF}", "utf-8")
    return dungeon3d.load("fine.txt", **options)


def themed(rows, theme="castle", toml="", **options):
    """Load rows under a theme, with a wall all round, so the first cell is at 1, 1."""
    cells = np.pad(np.array([list(row) for row in rows.split()]), 1, constant_values="#")
    Path("themed.txt").write_text(joined(cells).replace(" ", "\n"), "utf-8")
    Path("themed.toml").write_text(f'theme = "{theme}"\n{toml}', "utf-8")
    return dungeon3d.load("themed.txt", **options)


def stack(*storeys, toml="", walled=True, **options):
    """Load text maps as storeys with the RELIEF tiles, from the ground up; rows part at spaces."""
    names = [f"storey{number}.txt" for number in range(len(storeys))]
    for name, rows in zip(names, storeys, strict=True):
        cells = np.pad([list(row) for row in rows.split()], int(walled), constant_values="#")
        Path(name).write_text("\n".join(map("".join, cells)) + "\n")
    Path("storey0.toml").write_text(f"storeys = {names[1:]}\n{toml}{RELIEF}")
    return dungeon3d.load(names[0], **options)


def words(level):
    """Convert a level back into rows."""
    symbols = np.array([tile.symbol for tile in level.tiles])
    return joined(symbols[level.grid])


def joined(cells):
    """Convert a 2D array of symbols into rows."""
    return " ".join("".join(row) for row in cells)


def read(source, **options):
    """Load a level, and return it as rows."""
    return words(dungeon3d.load(source, **options))


def room(width, height):
    """A walled room as an array of symbols."""
    return np.pad(np.full((height - 2, width - 2), "."), 1, constant_values="#")


def random_rows(width, height, symbols, seed=0):
    """Rows with a random one of the symbols in each cell."""
    return joined(np.random.default_rng(seed).choice(list(symbols), (height, width)))


@st.composite
def rows_of(draw, symbols, side=9):
    """A Hypothesis strategy for rows of random rectangles and specks; the first cell is floor."""
    width, height = draw(st.integers(1, side)), draw(st.integers(1, side))
    rng = np.random.default_rng(draw(st.integers(0, 1 << 20)))
    cells = np.full((height, width), ".")
    for _ in range(draw(st.integers(0, 25))):
        row, col = rng.integers((height, width))
        down, across = rng.choice([1, 1, 1, 2, 4], 2)
        cells[row : row + down, col : col + across] = rng.choice(list(symbols))
    cells[0, 0] = "."
    return joined(cells)


def walk(game, seconds, **controls):
    """Play for `seconds`, forwards by default; return (steps, 3) column, row and eye height."""
    trail = []
    for _ in range(round(60 * seconds)):
        game.step(**{"forward": 1} | controls)
        trail.append((game.player.col, game.player.row, game.player.height))
    return np.array(trail)


def shot(level, size=(320, 180), **options):
    """Render a level as (height, width, 3) integers."""
    return np.asarray(dungeon3d.render(level, size, **options)).astype(int)


def changed(a, b, by=12):
    """The mask of pixels at which two pictures differ by more than `by` in any channel."""
    return np.abs(a - b).max(axis=2) > by


def triangle_set(corners):
    """Triangles in a form that ignores their order and first corner, but not their winding."""
    rounded = np.round(1000 * np.asarray(corners, float)).astype(np.int32, order="C")
    turns = (np.roll(rounded, first, axis=1).reshape(-1, 9).view("V36") for first in range(3))
    return sorted(map(min, *(turn.ravel().tolist() for turn in turns)))


# Settings for the rules in a stack, beside RELIEF. The exit that needs a key has another letter.
STACK_RULES = RULES.replace('"O"', '"Q"') + (
    'tiles.rail = { kind = "fence", symbol = "|" }\n'
    'tiles.barrel = { kind = "sprite", symbol = "Y", blocks = true }\n'
    'tiles.pet = { kind = "sprite", symbol = "Z", chases = 2.5 }\n'
)


def random_stack(seed, symbols="", toml="", cells=1):
    """Load a walled stack of random rooms, holes, open air and flights, with `symbols` strewn."""
    rng = np.random.default_rng(seed)
    grids = np.full((rng.integers(2, 5), 7, 9), ".")
    for storey, grid in enumerate(grids):
        for _ in range(7):
            (row, col), (down, across) = rng.integers(grid.shape), rng.integers(1, 4, 2)
            grid[row : row + down, col : col + across] = rng.choice(
                list("#OOOGG-" if storey else "#HGGK")
            )
        if symbols:
            grid[*rng.integers(grid.shape, size=(8, 2)).T] = rng.choice(list(symbols), 8)
    for storey, row in enumerate(rng.permutation(7)[: len(grids) - 1]):
        length, way = rng.integers(2, 5), rng.choice([1, -1])
        lower, upper = grids[storey : storey + 2, row, ::way]
        lower[1 : length + 2], upper[length + 1 : length + 3] = [".", *"=" * length], ["=", "."]
    walled = np.pad(grids, ((0, 0), (1, 1), (1, 1)), constant_values="#")
    storeys = [enlarged(joined(grid), cells) for grid in walled]
    return stack(*storeys, toml=f"square_cells = {cells}\n{toml}\n{STACK_RULES}", walled=False)
