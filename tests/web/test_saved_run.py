"""The page's saved run, in Node: version 1 is still read, and nothing else breaks the page."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from kit import ruled, themed
from parity_kit import quest_settings

from dungeon3d.write.web.hud import hud_data
from dungeon3d.write.web.packing import pack
from dungeon3d.write.web.rules import rules_data
from dungeon3d.write.web.script import bundle
from dungeon3d.write.web.stamp import game_stamp

HERE = Path(__file__).parent
# Written by the first release that saved. Never rewrite it: add a file for a new version.
VERSION_1 = (HERE / "saved_run_v1.json").read_text("utf-8")
ROWS = "@$X", "@1$1.3.8*R.A.D.S.E..X"
BOSS = 'tiles.boss = { kind = "sprite", symbol = "E", blocks = true, health = 50 }'
ODD_VALUES = None, True, -1, 0.5, 1e300, 2**31, "", "__proto__", [], {}, [[]], [None], {"cell": 3}


@pytest.fixture
def continued(need, tmp_path):
    """Return a function that loads stored texts, and plays some frames on from each."""
    need("node")
    script = tmp_path / "continuing.cjs"
    script.write_text(bundle(HERE / "continuing.js"), "utf-8")
    levels = [ruled(rows, f'story.intro = "Go"\n{BOSS}\n{quest_settings()}') for rows in ROWS]
    levels = [{"rules": rules_data(level), "hud": hud_data(level)} for level in levels]

    def continued(*texts, frames=2, stamp="0123456789abcdef", names=("hall", "cellar")):
        given = {"levels": levels, "names": names, "stamp": stamp, "frames": frames}
        done = subprocess.run(
            ["node", script], input=pack(given | {"texts": texts}), capture_output=True, text=True
        )
        assert not done.returncode, done.stderr
        return json.loads(done.stdout)

    return continued


def test_a_run_comes_back_as_it_was_saved(continued):
    (first,) = continued(None, frames=130)
    (second,) = continued(first["stored"])
    assert first["loaded"] is None and first["played"]["level"] == 1
    assert second["loaded"] == first["played"] | {"cards": 0}


def test_version_1_is_read(continued):
    loaded = continued(VERSION_1)[0]["loaded"]
    assert (loaded["level"], loaded["health"], loaded["cards"]) == (1, 2, 0)
    assert loaded["place"] == pytest.approx([17.97, 1.5, 90], abs=0.01)
    assert loaded["held"] == {"map": 2, "power": 2, "treasure": 1, "thanks": 1}
    assert [name for name, _ in loaded["left"]] == ["spikes", "boss", "exit"]
    assert dict(loaded["left"])["boss"] > 0 and loaded["open"] == 2 and loaded["known"] > 50
    assert loaded["checkpoint"]["col"] == 8.5
    assert [loaded["score"][key] for key in ("treasure", "secrets", "hurts")] == [2, 1, 1]


@pytest.mark.parametrize(
    ("names", "level"), [(["hall", "cellar"], 1), (["cellar", "attic"], 0), (["a", "b"], 1)]
)
def test_a_changed_game_continues_from_the_start_of_the_level(continued, names, level):
    loaded = continued(VERSION_1, stamp="another", names=names)[0]["loaded"]
    assert (loaded["level"], loaded["place"][0], loaded["held"]) == (level, 1.5, {"map": 1})
    assert loaded["cards"] == level  # its intro, which for the first level is on the title


def test_what_is_foreign_or_from_the_future_is_ignored(continued):
    run = json.loads(VERSION_1)
    walled_in = run["world"] | {"player": run["world"]["player"] | {"row": 0.5}}
    changes = {"version": 2}, {"level": {"index": 2, "name": "moon"}}, {"world": walled_in}
    texts = [json.dumps(run | change) for change in changes]
    texts += ["", "{", "null", "7", '"text"', "[]", '{"version": 1}', "[" * 100_000]
    assert [each["loaded"] for each in continued(*texts)] == [None] * len(texts)


def mutations(value):
    """Yield copies of a JSON value with one part left out, or replaced by each odd value."""
    yield from ODD_VALUES
    if isinstance(value, dict):
        for key in value:
            yield {other: value[other] for other in value if other != key}
            yield from (value | {key: each} for each in mutations(value[key]))
    elif isinstance(value, list) and value:
        yield value * 2
        yield from ([*value[:-1], each] for each in mutations(value[-1]))


def test_no_damage_stops_the_game(continued):
    rng, texts = np.random.default_rng(1), [*map(json.dumps, mutations(json.loads(VERSION_1)))]
    for at in rng.integers(len(VERSION_1), size=200).tolist():
        texts += [VERSION_1[:at], VERSION_1[:at] + rng.choice([*'019-e"]']) + VERSION_1[at + 1 :]]
    results = continued(*texts)
    for text, each in zip(texts, results, strict=True):
        col, row, _ = each["played"]["place"]
        assert 1 <= col < 22 and 1 <= row < 2 and 1 <= each["played"]["health"] <= 3, text
        assert None not in each["played"]["score"].values(), text  # JSON's form of NaN
    assert 20 < sum(bool(each["loaded"]) for each in results) < len(texts) / 2


def test_the_stamp_changes_with_the_game_and_never_with_a_release():
    stamp = game_stamp([themed("@.K L.X")])
    assert stamp == "c2020e695986c136"
    assert game_stamp([themed("@K. L.X")]) != stamp
    assert game_stamp([themed("@.K L.X", toml="health = 2")]) != stamp
    assert game_stamp([themed("@.K L.X", walls="smooth")]) != stamp
