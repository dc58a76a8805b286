"""Pages that draw a level from any pose; see posing.js."""

from pathlib import Path

import numpy as np

from dungeon3d.write.web.script import bundle


def posing_page(exported, path):
    """Write an exported page's data to `path`, with posing.js in place of its script and style."""
    lines = exported.read_text("utf-8").splitlines()
    data = "".join(line for line in lines if '<script type="text/plain"' in line)
    script = bundle(Path(__file__).with_name("posing.js"))
    path.write_text(f'<!doctype html><canvas id="view"></canvas>{data}<script>{script}</script>')
    return path


def random_poses(level, count, most_pitch=0, seed=0):
    """Return poses in the floor cells of all storeys, off their middles and facing any way."""
    rng = np.random.default_rng(seed)
    is_free = level.is_open & ~level.is_gate & ~level.is_billboard
    cells = np.argwhere([is_free[each.grid] for each in level.all_storeys])
    return [
        {
            "storey": storey,
            "col": col + rng.uniform(0.25, 0.75),
            "row": row + rng.uniform(0.25, 0.75),
            "yaw": rng.uniform(0, 360),
            "pitch": rng.uniform(-most_pitch, most_pitch),
        }
        for storey, row, col in rng.choice(cells, count).tolist()
    ]
