"""The suite for `check` under the rules."""

import os
import subprocess
import sys
import time

import numpy as np

import dungeon3d
from dungeon3d.author.check import check_level
from dungeon3d.level.needs import MAX_NAMES

from .rows import against_baseline, ratio_row


def names(folder):
    """Measure `check` in CPU time on a level with 64 names, against the same level with none."""
    plain, locked = (_quest(folder, has_names) for has_names in (False, True))
    for what, measure in ("whole process", _process_seconds), ("load and check", _call_seconds):
        ((_, *seconds),) = against_baseline(measure, plain, {what: locked})
        yield ratio_row(f"`check`, 256², {MAX_NAMES} names / none, {what}", *seconds)


def _quest(folder, has_names):
    """Write 8×8 rooms in one winding line, each with the key or the handle for its own far door."""
    cells, lines = np.full((256, 256), "#"), []
    for number in range(MAX_NAMES):
        row, along = divmod(number, 8)
        top, left = 1 + 31 * row, 1 + 31 * (7 - along if row % 2 else along)
        giver, gate = chr(0x4E00 + number), chr(0x4F00 + number)
        cells[top : top + 30, left : left + 30] = "."
        cells[top + 3 : top + 30 : 8, left + 3 : left + 30 : 8] = "L"
        cells[top + 9, left + 9] = giver
        onward = (30, 15) if along == 7 else (15, -1 if row % 2 else 30)
        cells[top + onward[0], left + onward[1]] = gate
        gives, needs = (f', {key} = "name{number}"' * has_names for key in ("gives", "needs"))
        how = "blocks" if number % 2 else "pickup"
        lines += [
            f'tiles.giver{number} = {{ kind = "sprite", symbol = "{giver}", {how} = true{gives} }}',
            f'tiles.gate{number} = {{ kind = "door", symbol = "{gate}"{needs} }}',
        ]
    cells[2, 2], cells[top + 31, left + 15] = "@", "X"
    path = folder / f"quest-{has_names}.txt"
    path.write_text("\n".join(map("".join, cells)), "utf-8")
    path.with_suffix(".toml").write_text("\n".join(lines), "utf-8")
    return path


def _process_seconds(path):
    before = os.times()
    command = sys.executable, "-m", "dungeon3d", "check", path
    subprocess.run(command, check=True, capture_output=True)
    return sum(os.times()[2:4]) - sum(before[2:4])


def _call_seconds(path):
    before = time.process_time()
    assert not check_level(dungeon3d.load(path), 100).findings
    return time.process_time() - before
