"""The levels that are measured."""

import base64
import json
import shutil
from collections import deque
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

import dungeon3d
from dungeon3d.author.generate import generate
from dungeon3d.grid import COMPASS
from dungeon3d.level.navigation.start import find_start
from dungeon3d.level.top_view import paint_colors
from dungeon3d.read.settings import load_settings

SETTINGS = load_settings(None, {}, {})
WALL, FLOOR, LAMP, START, EXIT = map(SETTINGS.index, ("wall", "floor", "lamp", "start", "exit"))
ORDINARY = ("rooms-32", "rooms-256", "rooms-1024", "rooms-4096", "caves-1024")
HARD = ("checkerboard", "open-floor", "maze", "all-lamps")
EMBED_OFFSET = 2030  # the small level's column and row in the large one: across four chunks
_ROOM_SPACING = 17  # cells from one room to the next


def make_all(folder, given=None):
    """Write every level into `folder`. ORDINARY ones come from the folder `given`, if any."""
    for name in ORDINARY:
        if given:
            shutil.copyfile(given / f"{name}.png", folder / f"{name}.png")
        else:
            style, side = name.split("-")
            save({"rooms": rooms, "caves": caves}[style](int(side)), folder / f"{name}.png")
    for side in 48, 1024, 4096:
        save(furnished("rooms", side), folder / f"furnished-{side}.png")
    small, large = (dungeon3d.load(folder / f"rooms-{side}.png").grid for side in (32, 4096))
    embedded = np.where(large == START, FLOOR, large).astype(np.uint8)
    embedded[EMBED_OFFSET : EMBED_OFFSET + 32, EMBED_OFFSET : EMBED_OFFSET + 32] = small
    save(embedded, folder / "embedded.png")
    for side in 648, 2048:  # ten times the cells
        save(large[:side, :side].copy(), folder / f"part-{side}.png")

    odd = np.add.outer(*[np.arange(4096, dtype=np.uint16)] * 2) % 2 == 1
    plain = {"checkerboard": np.where(odd, WALL, FLOOR), "open-floor": FLOOR, "all-lamps": LAMP}
    for name in HARD:
        grid = np.full(odd.shape, plain[name], np.uint8) if name in plain else furnished(name, 4096)
        save(grid, folder / f"{name}.png")


def rooms(side, seed=1):
    """Bare rooms with a lamp each, joined by corridors. 4096² has some 58,000."""
    count, rng = max(2, round(side / _ROOM_SPACING)), np.random.default_rng(seed)
    edges = np.arange(count + 1) * (side - 1) // count
    corners = np.stack(np.meshgrid(edges[:-1], edges[:-1]), axis=-1)
    firsts = corners + rng.integers(1, 7, corners.shape)
    stops = corners + rng.integers(10, 16, corners.shape)
    hubs = (firsts + stops) // 2
    grid = np.full((side, side), WALL, np.uint8)
    for row, col in np.ndindex(count, count):
        (left, top), (right, bottom), (x, y) = firsts[row, col], stops[row, col], hubs[row, col]
        grid[top:bottom, left:right] = FLOOR
        for to_x, to_y in (*hubs[row, col + 1 : col + 2], *hubs[row + 1 : row + 2, col]):
            grid[y, min(x, to_x) : max(x, to_x) + 1] = FLOOR
            grid[min(y, to_y) : max(y, to_y) + 1, to_x] = FLOOR
    grid[firsts[..., 1], firsts[..., 0]] = LAMP
    grid[tuple(hubs[count // 2, count // 2, ::-1])] = START
    return grid


def caves(side):
    """The caves of `dungeon3d new`, as bare rock and floor."""
    is_rock = np.isin(generate("caves", side, side, 1, SETTINGS), (WALL, LAMP))
    return np.where(is_rock, WALL, FLOOR).astype(np.uint8)


def furnished(style, side, settings=SETTINGS):
    """What `dungeon3d new` makes, with the start in the middle and no exit to end the run."""
    grid = generate(style, side, side, 1, settings)
    grid[(grid == START) | (grid == EXIT)] = FLOOR
    middle = grid[side // 2 - 8 : side // 2 + 8, side // 2 - 8 : side // 2 + 8]
    floors = np.argwhere(middle == FLOOR)
    middle[tuple(floors[len(floors) // 2])] = START
    return grid


def noise(side):
    """A grid with one of four tiles, at random, in each cell."""
    tiles = np.uint8([WALL, FLOOR, SETTINGS.index("brick"), SETTINGS.index("water")])
    return np.random.default_rng(1).choice(tiles, (side, side))


def lit_noise(side, fraction):
    """A grid of random walls and floors, with a lamp in `fraction` of the cells."""
    odds = (1 - fraction) / 2, (1 - fraction) / 2, fraction
    return np.random.default_rng(1).choice(np.uint8([WALL, FLOOR, LAMP]), (side, side), p=odds)


def themed_game(theme, side, folder, grid=None):
    """Write what `new --theme` makes, with harmless monsters, and return its path."""
    settings, path = load_settings(None, {"theme": theme}, {}), folder / f"{theme}-{side}.png"
    style = "caves" if theme == "cave" else "rooms"
    save(furnished(style, side, settings) if grid is None else grid, path, settings)
    path.with_suffix(".toml").write_text(f'theme = "{theme}"\ntiles.monster.hurts = false')
    return path


def embedded_game(theme, side, folder):
    """Write a themed level of 48², and a large one that holds it at cell 1000, 1000."""
    paths = [themed_game(theme, each, folder) for each in (48, side)]
    small, large = (dungeon3d.load(path).grid.copy() for path in paths)
    large[large == START] = FLOOR
    large[1000:1048, 1000:1048] = small
    return paths[0], themed_game(theme, side, folder, large)


def tower(path, walk, name, settings=""):
    """Write a level alone, and as the lowest of 8 like storeys; return both paths.

    Shafts of 2×2 holes go through all the upper floors, over the ends of a walk.
    """
    level = dungeon3d.load(path)
    with Image.open(path) as picture:
        pixels = np.array(picture.convert("RGB"))
    is_floor = level.grid == FLOOR
    fits = is_floor[:-1, :-1] & is_floor[1:, :-1] & is_floor[:-1, 1:] & is_floor[1:, 1:]
    rows, cols = np.nonzero(fits)
    for col, row, _ in walk[0], walk[len(walk) // 2]:
        nearest = np.hypot(cols - col, rows - row).argmin()
        pixels[rows[nearest] : rows[nearest] + 2, cols[nearest] : cols[nearest] + 2] = 0
    Image.fromarray(pixels).save(upper := path.with_stem(f"{path.stem}-{name}-upper"))
    return (
        with_settings(path, f"{name}-alone", settings),
        with_settings(path, f"{name}-tower", f"storeys = {[upper.name] * 7}\n{settings}"),
    )


def building(side, folder, settings=""):
    """Write a building of 8 storeys, and each storey as a level; return its path, and theirs.

    The storeys share their outer wall and their stair towers, and have rooms of their own. One room
    in four has a hole in its middle, if it lies over a room.
    """
    settings += '\ntiles.steps = { kind = "stairs", colors = ["#EFE4B0"] }'
    grids = np.array([rooms(side, seed) for seed in range(8)])
    grids[grids == START] = FLOOR
    pixels = paint_colors(SETTINGS)[grids, :3]
    for storey, grid in enumerate(grids[1:], 1):
        for row, col in np.argwhere(grid == LAMP)[storey % 4 :: 4] + 2:
            cells = np.s_[row : row + 2, col : col + 2]
            if (grids[storey - 1 : storey + 1, *cells] == FLOOR).all():
                pixels[storey, *cells] = 0
    holes = pixels.max(axis=3) == 0
    for row, col in np.ndindex(2 * (-(-side // 128),)):
        tower = np.s_[:, 128 * row + 7 : 128 * row + 9, 128 * col + 7 : 128 * col + 13]
        pixels[tower], holes[tower] = SETTINGS.tiles[FLOOR].color, False
        pixels[tower][:, 0, 1:-1] = 0xEF, 0xE4, 0xB0
        pixels[tower][0, :, -1] = pixels[tower][0, 1, 1:] = SETTINGS.tiles[WALL].color
    paths = [folder / f"building-{side}-{storey}.png" for storey in range(8)]
    singles = [path.with_stem(f"{path.stem}-alone") for path in paths]
    for path, single, own, is_hole in zip(paths, singles, pixels, holes, strict=True):
        Image.fromarray(own).save(path)
        own[is_hole] = SETTINGS.tiles[FLOOR].color
        Image.fromarray(own).save(single)
        single.with_suffix(".toml").write_text(settings)
    names = [path.name for path in paths[1:]]
    paths[0].with_suffix(".toml").write_text(f"storeys = {names}\n{settings}")
    return paths[0], singles


def enlarged(path, times):
    """Write the same place with `times` cells to a square, and return its path."""
    settings = f"square_cells = {times}\n{path.with_suffix('.toml').read_text()}"
    copy = with_settings(path, f"times-{times}", settings)
    with Image.open(path) as picture:
        size = picture.width * times, picture.height * times
        picture.resize(size, Image.Resampling.NEAREST).save(copy)
    return copy


def large_battlemap(folder, kind):
    """Write the example inn 3×3 times, as 48×27 squares of 128 pixels, with a picture of a kind.

    Returns its path and the picture's bytes.
    """
    file = json.loads((Path(__file__).parents[1] / "examples" / "inn.dd2vtt").read_text())
    art = Image.open(BytesIO(base64.b64decode(file["image"]))).resize((16 * 128, 9 * 128))
    Image.fromarray(np.tile(art, (3, 3, 1))).save(stream := BytesIO(), kind)

    def moved(value, x, y):
        if isinstance(value, list):
            return [moved(each, x, y) for each in value]
        if isinstance(value, dict) and "x" in value:
            return {"x": value["x"] + 16 * x, "y": value["y"] + 9 * y}
        if isinstance(value, dict):
            return {key: moved(each, x, y) for key, each in value.items()}
        return value

    for key in "line_of_sight", "portals", "lights":
        file[key] = [each for x, y in np.ndindex(3, 3) for each in moved(file[key], x, y)]
    file["resolution"] |= {"map_size": {"x": 48, "y": 27}, "pixels_per_grid": 128}
    file["image"] = base64.b64encode(stream.getvalue()).decode()
    (path := folder / f"{kind}.dd2vtt").write_text(json.dumps(file))
    return path, stream.getvalue()


def chaser_levels(level, walk, count, folder):
    """Yield the paths of a level with `count` chasers, with those near a walk, and with none."""
    floors = np.argwhere(level.grid == FLOOR)
    cells = np.random.default_rng(1).choice(floors, count, replace=False)
    gaps = np.linalg.norm(cells[:, None] - np.array(walk)[:, 1::-1], axis=2).min(axis=1)
    for name, chosen in ("many", cells), ("few", cells[gaps < 32]), ("none", cells[:0]):
        grid, path = level.grid.copy(), folder / f"chasers-{name}.png"
        grid[*chosen.T] = SETTINGS.index("treasure")
        save(grid, path)
        path.with_suffix(".toml").write_text("tiles.treasure = { pickup = false, chases = 1.5 }")
        yield path


def height_variants(path):
    """Yield (name, path) for the level on terraces a room wide, and on rolling hills."""
    grid = dungeon3d.load(path).grid
    rows, cols = np.ogrid[: grid.shape[0], : grid.shape[1]]
    terraces = np.random.default_rng(1).choice(
        np.uint8([0, 128, 255]), np.array(grid.shape) // _ROOM_SPACING + 1, p=[0.2, 0.6, 0.2]
    )
    waves = np.sin(cols / 37, dtype=np.float32) * np.cos(rows / 29, dtype=np.float32)
    heightmaps = {
        "terraces": (terraces[rows // _ROOM_SPACING, cols // _ROOM_SPACING], [-0.5, 0.5]),
        "hills": ((128 + 127 * waves).astype(np.uint8), [0, 8]),
    }
    for name, (greys, span) in heightmaps.items():
        picture = path.with_stem(f"{path.stem}-{name}-heights")
        Image.fromarray(greys).save(picture, compress_level=1)
        yield name, with_settings(path, name, f'heights = "{picture.name}"\nheight_range = {span}')


def with_settings(path, name, text):
    """Copy a level under a new name, with `text` as its settings file; return the copy."""
    copy = shutil.copyfile(path, path.with_stem(f"{path.stem}-{name}"))
    copy.with_suffix(".toml").write_text(text)
    return copy


def save(grid, path, settings=SETTINGS):
    """Write a grid of tile indices as a paletted picture."""
    picture = Image.fromarray(grid)
    picture.putpalette(paint_colors(settings)[:, :3].tobytes())
    picture.save(path)


def route(level, frames, stride):
    """Return (col, row, yaw) for each frame of a walk to a far cell and back.

    The walk follows the shortest path from the start, at `stride` cells a frame.
    """
    start = find_start(level)[:2]
    came_from, queue = {start: None}, deque([(start, 0)])
    while queue:
        cell, steps = queue.popleft()
        if steps > frames * stride:
            break
        for x, y in COMPASS:
            beside = cell[0] + x, cell[1] + y
            tile = level.tile_at(*beside)
            if beside not in came_from and tile.kind not in ("wall", "nothing") and not tile.blocks:
                came_from[beside] = cell
                queue.append((beside, steps + 1))
    path = [cell]
    while came_from[path[-1]]:
        path.append(came_from[path[-1]])
    path = np.array(path[::-1] + path[1:]) + 0.5

    def place(steps):
        return [np.interp(steps % (len(path) - 1), range(len(path)), axis) for axis in path.T]

    steps = np.arange(frames) * stride
    (cols, rows), (next_cols, next_rows) = place(steps), place(steps + 1.5)
    yaws = np.degrees(np.arctan2(next_cols - cols, rows - next_rows))
    return np.stack([cols, rows, yaws], axis=1).tolist()
