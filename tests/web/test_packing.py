"""What Python packs, the page's JavaScript unpacks."""

import json
import subprocess
from pathlib import Path

import numpy as np

from dungeon3d.write.web.packing import FixedPoint, pack
from dungeon3d.write.web.script import bundle


def unpacked(need, values):
    need("node")
    Path("a.cjs").write_text(bundle(Path(__file__).with_name("unpacking.js")), "utf-8")
    text = "\n".join(map(pack, values))
    assert text.isascii() and "<" not in text
    return json.loads(subprocess.check_output(["node", "a.cjs"], input=text, text=True))


def test_bytes_of_every_length_come_back(need):
    contents = [np.random.default_rng(n).bytes(n) for n in (*range(40), 5000)]
    assert unpacked(need, contents) == list(map(list, contents))


def test_fixed_point_numbers_come_back_to_within_half_a_step(need):
    rng, steps = np.random.default_rng(0), np.array([1, 1024, 300])
    rows = rng.normal(size=(500, 3)) * 10.0 ** rng.integers(-3, 4, (500, 1))
    rows[7, 0] = 2**29  # five bytes long
    found, empty = unpacked(need, [FixedPoint(rows, steps), FixedPoint(rows[:0], 8)])
    assert (np.abs(np.reshape(found, rows.shape) - rows) <= 0.5 / steps + 1e-7 * abs(rows)).all()
    assert empty == []
