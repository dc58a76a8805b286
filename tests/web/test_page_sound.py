"""What the page really plays, which files it holds, and that it hears as the window does."""

import base64
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from kit import STACK_RULES, ruled, scaled, stack
from page_kit import STEPPED, advance, browser, opened, until, wait_for  # noqa: F401
from tones import GATE_AND_TONES, GATE_ON_THE_LEFT, amplitudes, tone, write_tones

from dungeon3d.audio.soundscape import Soundscape, hums_around
from dungeon3d.level.navigation.start import require_start
from dungeon3d.options import THEME_NAMES
from dungeon3d.world.walker import Input
from dungeon3d.world.world import World
from dungeon3d.write.web.packing import pack
from dungeon3d.write.web.rules import rules_data
from dungeon3d.write.web.script import bundle
from dungeon3d.write.web.sounds import SoundLibrary

# Copies whatever reaches the loudspeakers into `blocks`, and lists the loops that are started.
RECORDING = """{
    Object.assign(window, { blocks: [], loops: [] });
    const { connect } = AudioNode.prototype, { start } = AudioBufferSourceNode.prototype;
    AudioNode.prototype.connect = function (to) {
        if (to instanceof AudioDestinationNode) {
            window.audio = this.context;
            const tap = (window.tap = audio.createScriptProcessor(16384, 2, 2));
            tap.onaudioprocess = ({ inputBuffer }) =>
                blocks.push([0, 1].map((n) => inputBuffer.getChannelData(n).slice()));
            connect.call(connect.call(this, tap), to);
        }
        return connect.call(this, to);
    };
    AudioBufferSourceNode.prototype.start = function () {
        if (this.loop) loops.push(this.buffer);
        start.call(this);
    };
    window.encoded = (samples) => btoa(Array.from(
        new Uint8Array(samples.buffer), (byte) => String.fromCharCode(byte)).join(""));
}"""


def samples_of(page, expression):
    """Return a JavaScript list of Float32Arrays as one array."""
    texts = page.evaluate(f"{expression}.map(encoded)")
    return np.frombuffer(b"".join(map(base64.b64decode, texts)), np.float32)


def heard(page, *hertz, blocks=3):
    """Return the left and right amplitudes of each tone in the next blocks of the recording."""
    wait_for(page, f"blocks.length >= {blocks}")
    sides = [samples_of(page, f"blocks.slice(0, {blocks}).map((it) => it[{n}])") for n in (0, 1)]
    rate = page.evaluate("blocks.length = 0, audio.sampleRate")
    return [amplitudes(np.stack(sides, axis=1), each, rate) for each in hertz]


def playing(page, loops):
    """Begin with a key, and draw frames until so many loops have started."""
    page.keyboard.press("q")
    while page.evaluate("loops.length") < loops:
        advance(page)
    wait_for(page, "audio.state == 'running'")
    page.evaluate("blocks.length = 0")
    return page


def test_sides_and_levels_are_those_of_the_window(opened):  # noqa: F811
    write_tones()
    level = ruled(GATE_ON_THE_LEFT, GATE_AND_TONES)
    page = playing(opened(level, "yaw=0", STEPPED + RECORDING), loops=2)
    music, hum, gate = heard(page, 300, 700, 1000, blocks=4)
    ((gain, pan, _),) = hums_around(World(level, require_start(level, None, 0))).values()
    angle = (pan + 1) * np.pi / 4
    assert music == pytest.approx([0.3, 0.3], abs=0.01) and gate.max() < 0.02
    assert hum == pytest.approx(0.5 * gain * np.array([np.cos(angle), np.sin(angle)]), abs=0.005)

    page.keyboard.down("w")
    page.evaluate("async () => { while (!dungeon3d.state().keys.length) await step() }")
    page.evaluate("blocks = blocks.slice(-2)")
    ((left, right),) = heard(page, 1000, blocks=6)
    assert left > 2 * right > 0.05


def test_a_wall_takes_the_treble(opened):  # noqa: F811
    tone("low.wav", hertz=100), tone("high.wav", hertz=3000)
    level = ruled("~#@#L", 'tiles.water.hum = "low.wav"\ntiles.lamp.hum = "high.wav"')
    page = playing(opened(level, "yaw=90", STEPPED + RECORDING), loops=2)
    low, high = heard(page, 100, 3000, blocks=4)
    assert low == pytest.approx([0.09, 0.09], abs=0.005) and high.max() < 0.006


def test_the_key_the_button_a_pause_and_hiding_all_silence_it(opened):  # noqa: F811
    def expect(is_loud):
        advance(page)
        wait_for(page, f"audio.state == '{'running' if is_loud else 'suspended'}'")
        page.evaluate("blocks.length = 0")
        assert not is_loud or heard(page, 440)[0].min() > 0.25

    page = opened(ruled("@..", f'music = "{tone("a.flac")}"'), "", STEPPED + RECORDING)
    playing(page, loops=1)
    for key, is_loud in ("n", False), ("n", True), ("Escape", False):
        page.keyboard.press(key)
        expect(is_loud)
    page.get_by_role("button", name="Sound: on").click()
    assert page.get_by_role("button", name="Sound: off").is_visible()
    for key, is_loud in ("Enter", False), ("n", True):
        page.keyboard.press(key)
        expect(is_loud)
    page.evaluate("""Object.defineProperty(document, "hidden", { value: true });
        document.dispatchEvent(new Event("visibilitychange"))""")
    wait_for(page, "audio.state == 'suspended'")
    assert page.evaluate("loops.length") == 1


def test_a_themes_ambience_loops_without_a_gap_into_the_next_level(opened):  # noqa: F811
    levels = [ruled("@X", "sounds = false", theme="castle")] * 2
    page = playing(opened(levels, "yaw=90", STEPPED + RECORDING), loops=1)
    page.keyboard.down("w")
    until(page, "s.level == 1")
    advance(page, 3)
    assert page.evaluate("loops.map((it) => Math.round(it.duration))") == [17]
    ends = "[[-4000], [0, 4000]].map((it) => loops[0].getChannelData(0).slice(...it))"
    seam = samples_of(page, ends)
    levels = seam.reshape(-1, 400).std(axis=1)
    assert levels.min() > 0.3 * np.median(levels) > 0
    assert abs(seam[4000] - seam[3999]) < np.percentile(np.abs(np.diff(seam)), 99.5)


def test_a_silent_game_has_no_button(opened):  # noqa: F811
    page = opened(ruled("@.."), "", STEPPED + RECORDING)
    assert "sound" not in page.inner_text("body").lower() and page.evaluate("!window.audio")


def test_a_page_holds_only_the_sounds_of_its_levels_and_each_once():
    library = SoundLibrary()
    for rows in "@D", "@D~":
        library.describe(ruled(rows, "decor = false", theme="crypt"))
    steps = {f"step-{n}" for n in (1, 2, 3, 4, "water-1", "water-2", "water-3")}
    stems = sorted(sound.path.stem for sound in library.files.values())
    assert stems == sorted({"ambience", "open", "water", *steps})


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_all_of_a_themes_sounds_fit_in_250_kb(theme):
    folder = ruled("@", theme=theme).settings.sounds.music.path.parent
    assert len(pack([path.read_bytes() for path in folder.iterdir()])) < 245_000


def test_notes_on_an_ogg_a_large_wav_and_a_sound_from_elsewhere(run):
    Path("level").mkdir()
    Path("level/a.txt").write_text("#####\n#@D.#\n#####")
    tone("level/a.ogg"), tone("b.wav", 120)
    Path("level/a.toml").write_text('music = "a.ogg"\nsounds.open = "../b.wav"')
    ogg, large, outside = run("export", "level/a.txt", "-o", "a.html").err.splitlines()
    assert "iPhone" in ogg and "a.ogg" in ogg and "b.wav is 5 MB" in large
    assert "outside" in outside and "b.wav" in outside and "a.ogg" not in outside
    assert not run("export", "level/a.txt", "-o", "a.glb").err


GALLERY = "L.OO#..OO. .OOOD.OOL. ~.OO#.#... ....A..... LL..#..OO."


@pytest.mark.parametrize(("cells", "above"), [(1, None), (3, None), (1, GALLERY)])
def test_the_page_hears_what_python_hears(need, cells, above):
    need("node")
    rows = "@.F.#~~... ....D~~.L. .L$.#.#... ....+..A.. ~~..#....."
    toml = 'tiles.gate = { kind = "door", symbol = "A", needs = "key", automatic = true }\n'
    toml += f'tiles.door.hum = "{tone("a.wav")}"\n'
    toml += 'tiles.treasure.hum = "a.wav"'
    level, library = scaled(rows, cells, toml, theme="cave"), SoundLibrary()
    if above:
        level = stack(rows, above, toml=f"{toml}\n{STACK_RULES}", theme="cave")
    data = {"rules": rules_data(level), "sounds": library.describe(level)}
    numbers = list(library.files.values())
    turns = np.random.default_rng(1).choice([-1, 0, 0, 1], 30).repeat(20).tolist()
    inputs = [
        Input(forward=1, turn=turn, use=not n % 15) for n, turn in enumerate([0] * 90 + turns)
    ]
    Path("replay.cjs").write_text(bundle(Path(__file__).with_name("replay_sound.js")), "utf-8")
    walk = pack(data | {"inputs": [each._asdict() for each in inputs]})
    steps = json.loads(subprocess.check_output(["node", "replay.cjs"], input=walk, text=True))

    world, soundscape = World(level, require_start(level)), Soundscape()
    for number, (controls, theirs) in enumerate(zip(inputs, steps, strict=True)):
        world.step(controls)
        cues, hums = [cue.placement for cue in soundscape.cues(world)], hums_around(world)
        for ours, page in zip(
            (cues, [hums[it] for it in numbers if it in hums]), theirs, strict=True
        ):
            assert page == pytest.approx(np.ravel(ours), abs=1e-4), f"step {number}"
    assert sum(len(cues) for cues, _ in steps) > 30 and world.quest.inventory.held["key"]
