"""Run the suites and print their rows as a Markdown table.

A suite is a generator that takes the folder of levels and yields (what, figures, result) rows.
"""

import argparse
import tempfile
from pathlib import Path

from . import checking, exporting, meshing, pages, reading, sound, viewing
from .levels import ORDINARY, make_all
from .processes import virtual_screen

SUITES = {
    each.__name__: each
    for each in (
        *(meshing.mesh, meshing.heights, meshing.curves, meshing.stacks, meshing.counting),
        *(viewing.frames, viewing.chasers, viewing.themes, viewing.openings),
        *(viewing.scale, viewing.storeys, viewing.battlemaps, viewing.hard, sound.sound),
        *(exporting.commands, exporting.memory, exporting.scaling, exporting.baking),
        *(exporting.solids, pages.web, pages.three, reading.auto, reading.readers),
        checking.names,
    )
}


def main():
    parser = argparse.ArgumentParser(
        description="Measure speed and memory; see docs/performance.md."
    )
    parser.add_argument("suites", nargs="*", help=f"some of: {' '.join(SUITES)}; default: all")
    parser.add_argument(
        "--levels", type=Path, help=f"a folder with your own {'.png, '.join(ORDINARY)}.png"
    )
    args = parser.parse_args()
    if unknown := set(args.suites) - set(SUITES):
        parser.error(f"no such suite: {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder, virtual_screen():
        make_all(Path(folder), args.levels)
        print("| what | figures | result |\n|---|---|---|")
        for name in args.suites or SUITES:
            for cells in SUITES[name](Path(folder)):
                print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
