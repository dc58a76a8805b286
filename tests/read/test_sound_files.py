"""Sound files, and the settings that name them."""

import shutil
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit import ruled
from tones import tone

import dungeon3d
from dungeon3d import DungeonError
from dungeon3d.options import THEME_NAMES, THEMES
from dungeon3d.read.settings.sounds import EVENT_CAUSES
from dungeon3d.read.sound_files import _measure, load_sound
from dungeon3d.viewer.watch import Watcher
from dungeon3d.world.events import EventKind

FORMATS = "wav", "ogg", "mp3", "flac"


def stems(level, tile, kind):
    return [take.path.stem for take in level.settings.sounds.events.get(tile, {}).get(kind, ())]


def humming(level):
    return {level.settings.tiles_and_decor[index].name for index in level.settings.sounds.hums}


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (24000, 2), (44100, 2)])
def test_a_file_is_known_by_its_content_and_measured(suffix, rate, channels):
    sound = load_sound(tone(f"a.{suffix}", 2.5, rate=rate, channels=channels).rename("a.dat"))
    assert sound.format == suffix.upper()
    assert sound.seconds == pytest.approx(2.5, abs=0.3 if suffix == "mp3" else 1e-6)


@pytest.mark.parametrize("form", ["WAV", "WAVEX"])
@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_24", "FLOAT", "ULAW"])
def test_kinds_of_wav(form, subtype):
    assert load_sound(tone("a.wav", format=form, subtype=subtype)).seconds == 1


@pytest.mark.parametrize("suffix", ["mp3", "flac"])
def test_tags_before_and_after_are_skipped(suffix):
    path = tone(f"a.{suffix}")
    seconds = load_sound(path).seconds
    cover = b"ID3\3\0\0\0\2\0\0" + b"\xff\xfb\x90\x00" * 8192
    path.write_bytes(cover + bytes(9) + path.read_bytes() + b"TAG" + bytes(125))
    assert load_sound(path).seconds == seconds


def test_a_large_cover_after_an_mp3_is_skipped():
    seconds = load_sound(path := tone("a.mp3")).seconds
    path.write_bytes(path.read_bytes() + b"APETAGEX" + bytes(100_000) + b"APETAGEX" + bytes(24))
    assert load_sound(path).seconds == seconds


def test_joined_mp3s_are_refused_as_players_disagree_on_their_length():
    Path("c.mp3").write_bytes(tone("a.mp3").read_bytes() + tone("b.mp3", 3).read_bytes())
    with pytest.raises(DungeonError, match="states a wrong length"):
        load_sound(Path("c.mp3"))


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("kept", [0.002, 0.05, 0.5, 0.9])
def test_a_file_that_is_cut_short_is_refused(suffix, kept):
    data = tone(f"a.{suffix}", 5).read_bytes()
    Path("cut").write_bytes(data[: round(kept * len(data))])
    with pytest.raises(DungeonError, match=f"^cut: the {suffix.upper()} file is damaged"):
        load_sound(Path("cut"))


def test_one_wrong_bit_in_an_ogg_is_found():
    data = bytearray(tone("a.ogg").read_bytes())
    data[-200] ^= 1
    with pytest.raises(DungeonError, match="damaged"):
        _measure(bytes(data))


@pytest.mark.parametrize("suffix", FORMATS)
def test_no_damage_to_a_header_gives_a_traceback(suffix):
    whole = tone(f"a.{suffix}", 0.2).read_bytes()

    @given(st.dictionaries(st.integers(0, 70), st.sampled_from([0, 1, 0x7F, 0xFF]), max_size=9))
    def damage(changes):
        try:
            assert 0 < _measure(bytes(changes.get(*each) for each in enumerate(whole)))[1] < 601
        except DungeonError as error:
            assert "\n" not in str(error)

    damage()


@pytest.mark.parametrize(
    ("make", "line"),
    [
        (lambda: Path("a.wav"), "no such file"),
        (lambda: Path("a.mp3").touch() or Path("a.mp3"), "the file is empty"),
        (lambda: Path(shutil.copy(__file__, "a.ogg")), "not a WAV, OGG, MP3 or FLAC file"),
        (lambda: tone("a.wav", 0), "holds no sound"),
        (lambda: tone("a.wav", subtype="IMA_ADPCM"), "save it as 16-bit PCM"),
        (lambda: tone("a.ogg", rate=48000, subtype="OPUS"), "this holds Opus"),
        (lambda: tone("a.wav", rate=1000), "1,000 Hz cannot be played"),
        (lambda: tone("a.flac", 601, 0, 4000), "10:01 is over the limit of 10 minutes"),
    ],
)
def test_a_bad_file_is_named_with_its_settings(make, line):
    name = make()
    with pytest.raises(DungeonError, match=rf"^{name}: .*{line}.*a sound named in relief.toml"):
        ruled("@", f'tiles.wall.hum = "{name}"')


def test_all_sounds_together_have_a_limit():
    names = [str(shutil.copy(tone("a.flac", 600, 0, 3000), f"{n}.flac")) for n in range(7)]
    ruled("@", f"sounds.step = {names[:6]}")
    with pytest.raises(DungeonError, match="over the limit of 60 minutes"):
        ruled("@", f"sounds.step = {names}")


@pytest.mark.parametrize(
    ("toml", "line"),
    [
        ('sounds.opne = "a.wav"', "did you mean 'open'"),
        ('sounds = "a.wav"', "a table such as"),
        ("sounds.open = true", "a file such as"),
        ("music = true", "a file in quotes"),
        ('sounds.music = "a.wav"', "move it above"),
        ('tiles.door.music = "a.wav"', "move it above"),
        ('tiles.door.sounds = "a.wav"', "did you mean 'sound'"),
    ],
)
def test_mistakes_in_the_keys(toml, line):
    with pytest.raises(DungeonError, match=line):
        ruled("@", toml)


def test_every_kind_of_event_has_a_key():
    assert tuple(EVENT_CAUSES) == get_args(EventKind)


def test_a_level_with_no_theme_is_silent():
    assert ruled("@LD$X").settings.sounds.all() == []


def test_a_tile_wins_over_the_level_and_the_level_over_the_theme():
    tone("a.wav"), tone("b.wav")
    level = ruled("@", 'theme = "cave"\nsounds.open = "a.wav"\ntiles.door.sound = "b.wav"')
    assert [stems(level, tile, "open") for tile in ("door", "lock")] == [["b"], ["a"]]
    assert stems(level, "lock", "locked") == ["locked"]


def test_a_themes_floor_that_is_made_to_hurt_keeps_its_footfall_for_steps():
    level = ruled("@", 'theme = "cave"\ntiles.water.hurts = true')
    assert stems(level, "water", "hurt") == ["hurt"]
    assert stems(level, "water", "step") == ["step-water-1", "step-water-2", "step-water-3"]


def test_false_silences():
    tone("a.wav")
    own = 'theme = "castle"\ntiles.grass.sound = "a.wav"\n'
    level = ruled("@", own + "sounds.step = false\ntiles.door.sound = false")
    assert [stems(level, tile, "step") for tile in ("floor", "water", "grass")] == [[], [], ["a"]]
    assert [stems(level, tile, "open") for tile in ("door", "lock")] == [[], ["open"]]
    assert humming(level) >= {"lamp", "water", "torch"}
    level = ruled("@", own + 'sounds = false\ntiles.lamp.hum = "a.wav"')
    assert [sound.path.stem for sound in level.settings.sounds.all()] == ["ambience"]
    level = ruled("@", own + "music = false\ntiles.water.hum = false")
    assert not level.settings.sounds.music and humming(level) == {"lamp"}


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_a_theme_names_each_of_its_files_and_has_a_sound_for_each_event(theme):
    text = (THEMES / theme / "theme.toml").read_text("utf-8")
    assert all(f"\n{kind} = " in text for kind in EVENT_CAUSES)
    assert [it for it in (THEMES / theme / "sounds").iterdir() if f'/{it.name}"' not in text] == []


def test_a_save_of_a_sound_is_followed():
    tone("a.wav", 1)
    watcher = Watcher(ruled("@", 'music = "a.wav"'))
    assert watcher.poll(0) is None
    tone("a.wav", 2)
    assert watcher.poll(1).settings.sounds.music.seconds == 2


def test_an_exported_painting_finds_the_sounds_from_its_own_folder():
    tone("a.wav"), tone("b.wav"), Path("out").mkdir()
    toml = 'square_cells = 2\nmusic = "a.wav"\nsounds = { step = ["a.wav", "b.wav"], exit = false }'
    level = ruled("@. ..", toml + '\ntiles.door = { sound.open = "b.wav", hum = "a.wav" }')
    again = dungeon3d.load(dungeon3d.export(level, "out/b.txt")[0])
    assert again.settings.sounds == level.settings.sounds and len(again.settings.sounds.all()) == 2
