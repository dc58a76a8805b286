"""Reading other people's maps: `--auto` on large pictures, and how each reader's cost grows."""

import time
import tracemalloc

import numpy as np
from PIL import Image, ImageOps

import dungeon3d
from tests import maps

from .processes import command_cpu_seconds, in_subprocess

_LARGE = 4000, 3000


def _pictures(scale):
    """A picture of each kind of map, by name. Its number of cells grows as `scale` squared."""
    rooms = maps.rooms(2 * scale, 2 * scale)
    maze = maps.maze(25 * scale, 18 * scale)
    painting = np.tile(np.asarray(maps.freehand(12, soft=True)), (scale, scale, 1))
    return {
        "plain colours": maps.two_colours(np.tile(maze, (8, 8))),
        "enlarged": maps.two_colours(maze).resize(np.multiply(maze.shape[::-1], 13), 0),
        "maze": maps.line_maze(maze, 24, 3),
        "blocks": maps.block_map(rooms, maps.Style(30)),
        "outlines": maps.outline_map(rooms, maps.Style(24))[0],
        "freehand": Image.fromarray(painting),
    }


def _texts(side):
    """A text map of side × side cells in each format, by name."""
    digits = np.where(np.resize(maps.maze(20, 20), (side, side)) == "#", "1", "0")
    digits[[0, -1]] = digits[:, [0, -1]] = "1"
    plain = "\n".join(map("".join, digits))
    header = f"type octile\nheight {side}\nwidth {side}\nmap\n"
    return {
        "CSV": "\n".join(map(",".join, digits)),
        "spaces": "\n".join(map(" ".join, digits)),
        "array": "int map[] = {\n"
        + "".join("{" + ", ".join(row) + "},\n" for row in digits)
        + "};",
        "Moving AI": header + plain.translate(str.maketrans("10", "@.")),
        "other symbols": plain.translate(str.maketrans("10", "*o")),
    }


def _cost(path):
    """CPU seconds, peak bytes, and the size of the input: a picture's pixels or a text's cells."""
    times = []
    for _ in range(5):
        started = time.process_time()
        level = dungeon3d.load(path, auto=True)
        times.append(time.process_time() - started)
    tracemalloc.start()
    dungeon3d.load(path, auto=True)
    size = np.prod(Image.open(path).size) if path.suffix == ".png" else level.grid.size
    return min(times), tracemalloc.get_traced_memory()[1], size


def readers(folder):
    """Measure what ten times the cells cost each reader in time and memory."""
    paths = {}
    for name, scale, side in ("large", 3, 2048), ("small", 1, 648):
        for kind, image in _pictures(scale).items():
            paths.setdefault(kind, []).append(path := folder / f"{kind}-{name}.png")
            image.save(path)
        for kind, text in _texts(side).items():
            paths.setdefault(kind, []).append(path := folder / f"{kind}-{name}.txt")
            path.write_text(text)
    for kind, (large, small) in paths.items():
        seconds, memory, size = np.divide(in_subprocess(_cost, large), in_subprocess(_cost, small))
        figures = f"{seconds:.1f}× and {memory:.1f}× for {size:.1f}× the size"
        tenfold = " and ".join(f"{10 * each / size:.1f}×" for each in (seconds, memory))
        yield f"10× the cells, reading {kind}: time and memory", figures, tenfold


def auto(folder):
    """Measure `info --auto` on each kind of large picture, against a tiny one."""
    ink = maps.outline_map(maps.rooms(4, 4), maps.Style(46))[0]
    themed = np.array(maps.freehand(90, soft=True))
    themed[(themed == (0xFF, 0x7F, 0x27)).all(axis=2)] = 0xFF, 0xC9, 0x0E
    drawn = {
        "enlarged.png": maps.two_colours(maps.maze(120, 90)).resize((3976, 2986), 0),
        "maze.png": maps.line_maze(maps.maze(120, 90), 32, 4),
        "blocks.png": maps.block_map(maps.rooms(6, 4), maps.Style(80)),
        "freehand.png": maps.freehand(90, soft=True),
        "freehand with a theme.png": Image.fromarray(themed),
        "outlines.png": ink,
        "outlines with no grid.png": maps.outline_map(
            maps.rooms(4, 4), maps.Style(46, grid="none")
        )[0],
        "scanned outlines.jpg": maps.scanned(ImageOps.contain(ink, _LARGE), 1.2),
    }
    maps.two_colours(maps.maze(9, 6)).save(tiny := folder / "tiny.png")
    for name, image in drawn.items():
        path = folder / name
        ImageOps.pad(image, _LARGE, color=image.getpixel((0, 0))).save(path)
        runs = [command_cpu_seconds("info", each, "--auto") for each in (path, tiny) * 3]
        large, small = min(runs[::2]), min(runs[1::2])
        what = f"`info --auto`, 4000×3000 / 19×13, {path.stem}"
        yield what, f"{large:.1f} / {small:.1f} s", f"{large / small:.1f}×"
