"""Record a walk in Python, and replay it by the web page's rules in Node."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from kit import joined, ruled

from dungeon3d.level.navigation.start import require_start
from dungeon3d.level.things import painted_things
from dungeon3d.viewer.explored import Explored
from dungeon3d.world.events import latest_message
from dungeon3d.world.walker import Input
from dungeon3d.world.world import World
from dungeon3d.write.web.packing import pack
from dungeon3d.write.web.rules import rules_data
from dungeon3d.write.web.script import bundle

MORE = """
tiles.pane = { kind = "window", symbol = "I" }
tiles.dog = { kind = "sprite", symbol = "C", chases = 3, blocks = true, says = "Woof" }
tiles.fairy = { kind = "sprite", symbol = "Y", chases = 1, pickup = true, says = "Got me" }
tiles.thorn = { kind = "sprite", symbol = "N", pickup = true, hurts = true }
tiles.hedge = { kind = "floor", symbol = "U", blocks = true, says = "Prickly" }
"""


@pytest.fixture(scope="module")
def replay(need, tmp_path_factory):
    need("node")
    script = tmp_path_factory.mktemp("node") / "replay.cjs"
    script.write_text(bundle(Path(__file__).with_name("replay.js")), "utf-8")

    def replay(level, inputs, at=None, yaw=None):
        """Fails at the first step on which the two differ. Returns the world after the last.

        `replay.known` is left as the mask of the cells on the page's map.
        """
        world = World(level, require_start(level, at, yaw))
        inputs, steps, known = recorded(world, inputs)
        address = (
            "#" + (f"at={at[0]},{at[1]}" if at else "") + ("" if yaw is None else f"&yaw={yaw}")
        )
        walk = pack({"rules": rules_data(level), "address": address, "inputs": inputs})
        done = subprocess.run(["node", script], input=walk, capture_output=True, text=True)
        assert not done.returncode, done.stderr
        page = json.loads(done.stdout)
        for number, ((places, facts), theirs) in enumerate(zip(steps, page["steps"], strict=True)):
            assert theirs["places"] == pytest.approx(places, abs=1e-4), f"step {number}"
            assert theirs["facts"] == facts, f"step {number}"
        if level.square_cells == 1:
            assert page["known"] == known
        else:  # the two test different points of each square, so their shadows' edges differ
            theirs, ours = set(page["known"]), set(known)
            assert len(theirs & ours) > 0.5 * len(theirs | ours)
        replay.known = np.isin(np.arange(level.grid.size), page["known"]).reshape(level.grid.shape)
        return world

    return replay


def recorded(world, inputs):
    level, explored, played, steps = world.level, Explored(world), [], []
    homes = painted_things(level, level.chases, level.box)["home"].tolist()
    for number, controls in enumerate(inputs):
        world.step(controls)
        if number % 20 == 0:
            explored.update()
        player, score, gate = world.player, world.score, world.gate_ahead()
        woken = {tuple(each["home"]): each for each in world.state.things.movable}
        places = [player.col, player.row, player.height, player.yaw]
        for home in homes:
            chaser = woken.get(tuple(home))
            places += (
                home if chaser is None else [chaser["col"], chaser["row"]] * int(chaser["visible"])
            )
        places += [each for event in world.events for each in event[2:]]
        facts = {
            "score": [score.treasure, score.secrets, score.hurts],
            "keys": sorted(world.keys),
            "finished": world.finished,
            "events": [[event.kind, event.tile.name] for event in world.events],
            "message": latest_message(level, world.events),
            "sign": world.sign,
            "gate": gate and list(gate),
            "moving": len(world.state.doors.moving),
        }
        played.append(controls._asdict())
        steps.append((places, facts))
        if world.finished:
            break
    return played, steps, np.flatnonzero(explored.known(level.box)).tolist()


def enlarged(rows, n, toml=""):
    """Return `ruled(rows)` with each cell, and the wall round them, made n × n."""
    cells = np.pad(np.array([list(row) for row in rows.split()]), 1, constant_values="#")
    cells = cells.repeat(n, axis=0).repeat(n, axis=1)[1:-1, 1:-1]
    return ruled(joined(cells), toml, square_cells=n)


def onwards(seconds):
    return [Input(forward=1, use=step % 20 == 0) for step in range(60 * seconds)]


def wandering(seed, steps):
    rng, inputs = np.random.default_rng(seed), []
    while len(inputs) < steps:
        amounts = rng.choice([1, 1, 1, 0.6, 0, -1]), rng.choice([0, 0, 0, 1, -0.7])
        controls = Input(
            *amounts, rng.uniform(-1, 1) * (rng.random() < 0.5), bool(rng.random() < 0.5)
        )
        inputs += [controls._replace(use=True), *[controls] * rng.integers(5, 50)]
    return inputs[:steps]
