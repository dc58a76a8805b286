"""Record a walk in Python, and replay it by the web page's rules in Node."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from kit import joined, ruled
from PIL import Image

from dungeon3d.level.navigation.start import require_start
from dungeon3d.viewer.explored import Explored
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
QUEST = """
health = 3
tiles.start.gives = "map"
tiles.plate = { kind = "floor", symbol = "1", gives = "power" }
tiles.handle = { kind = "sprite", symbol = "2", blocks = true, gives = ["power", "gem"] }
tiles.bars = { kind = "door", symbol = "3", needs = { power = 2 }, automatic = true, gives = "map" }
tiles.rat = { kind = "sprite", symbol = "4", chases = 1, hurts = true, health = 2, gives = "tail" }
tiles.pad = { kind = "floor", symbol = "5", leads_to = "pad_b", needs = "power" }
tiles.pad_b = { kind = "floor", symbol = "6", leads_to = "pad", gives = "map" }
tiles.tonic = { kind = "sprite", symbol = "7", pickup = true, heals = true }
tiles.rug = { kind = "floor", symbol = "8", checkpoint = true }
tiles.flag = { kind = "sprite", symbol = "9", checkpoint = true, used_texture = "used.png" }
tiles.slab = { kind = "secret", symbol = "0", needs = "tail", automatic = true }
tiles.hoard = { kind = "door", symbol = "Z", needs = { treasure = "all", tail = 2, gem = 1 } }
tiles.mist = { kind = "sprite", symbol = "Q", hurts = true, until = { power = 3 } }
tiles.urn = { kind = "sprite", symbol = "R", blocks = true, health = 1, used_texture = "used.png" }
tiles.troll.kind = "sprite"
tiles.troll.symbol = "A"
tiles.troll.blocks = true
tiles.troll.needs = "power"
tiles.troll.gives = "thanks"
tiles.troll.until = "thanks"
tiles.troll.says = [{ text = "No power." }, { needs = "power", text = "For me?" }]
"""


def quest_settings():
    """Write the picture that QUEST names, and return QUEST."""
    Image.new("RGB", (8, 8), "lime").save("used.png")
    return QUEST


@pytest.fixture(scope="module")
def replay(need, tmp_path_factory):
    need("node")
    script = tmp_path_factory.mktemp("node") / "replay.cjs"
    script.write_text(bundle(Path(__file__).with_name("replay.js")), "utf-8")

    def replay(level, inputs, at=None, yaw=None):
        """Fails at the first step on which the two differ. Returns the world after the last.

        `replay.known` is left as the mask of the cells on the page's map, `replay.kinds` as the
        kinds of event that came up, and `replay.storeys` as the storeys that the player was in.
        """
        world = World(level, require_start(level, at, yaw))
        inputs, steps, known = recorded(world, inputs)
        address = (
            "#"
            + (f"at={','.join(map(str, at))}" if at else "")
            + ("" if yaw is None else f"&yaw={yaw}")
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
            assert len(theirs & ours) >= 0.5 * len(theirs | ours)
        replay.known = np.isin(np.arange(level.grid.size), page["known"]).reshape(level.grid.shape)
        replay.kinds = {kind for _, facts in steps for kind, _ in facts["events"]}
        replay.storeys = {places[4] for places, _ in steps}
        return world

    return replay


def recorded(world, inputs):
    level, explored, played, steps = world.level, Explored(world), [], []
    for number, controls in enumerate(inputs):
        world.step(controls)
        if number % 20 == 0:
            explored.update()
        player, score, quest, states = world.player, world.score, world.quest, world.states
        things = np.concatenate([state.things.shown() for state in states])
        places = [player.col, player.row, player.height, player.yaw, player.storey]
        places += np.ravel(things[["col", "row", "storey", "drop"]].tolist()).tolist()
        fields = things[["tile", "visible", "is_used", "blows", "flinch", "fall"]].tolist()
        places += [each for event in world.events for each in event[2:]]
        facts = {
            "score": [score.treasure, score.secrets, score.hurts],
            "keys": sorted(quest.inventory.keys),
            "held": [list(each) for each in quest.inventory.held.items()],
            "health": world.health,
            "things": [[level.tiles[tile].name, *rest] for tile, *rest in fields],
            "left": sum(len(it.things.in_box(level.box, level.is_billboard)) for it in states),
            "openness": [int(state.doors.openness.sum()) for state in states],
            "wasSentBack": world.vitals.was_sent_back,
            "finished": world.finished,
            "events": [[event.kind, event.tile] for event in world.events],
            "news": quest.news or "",
            "sign": world.sign,
            "prompt": list(world.prompt),
            "moving": [len(state.doors.moving) for state in states],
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
