"""Decoding and mixing, and the levels of the themes' own sounds."""

from pathlib import Path

import numpy as np
import pytest
from tones import amplitudes, tone

from dungeon3d import DungeonError
from dungeon3d.audio.constants import MOST_EFFECTS
from dungeon3d.audio.device import decode
from dungeon3d.audio.mixer import RATE, Mixer, seamless
from dungeon3d.audio.soundscape import Placement
from dungeon3d.options import THEME_NAMES, THEMES
from dungeon3d.read.sound_files import load_sound

LOOPS = "ambience", "fire", "water", "crystal"


def sine(hertz, seconds=1.0):
    return np.int16(16384 * np.sin(2 * np.pi * hertz * np.arange(seconds * RATE) / RATE))[None]


def recorded(mixer, seconds):
    """Render in blocks of a size that divides nothing."""
    return np.concatenate([mixer.render(881) for _ in range(round(seconds * 50))])


@pytest.fixture
def mixer():
    mixer = Mixer()
    assert not recorded(mixer, 1).any()
    return mixer


def decibels(samples):
    return 10 * np.log10(np.mean(np.square(samples / 32768)) + 1e-20)


@pytest.mark.parametrize("suffix", ["wav", "ogg", "mp3", "flac"])
def test_each_format_is_decoded_at_its_pitch_and_length(suffix):
    samples = decode(load_sound(tone(f"a.{suffix}", rate=32000)), 2)
    assert samples.shape == pytest.approx((2, RATE), rel=0.001)
    assert amplitudes(samples.T / 32768, 440) == pytest.approx([0.5, 0.5], abs=0.02)


def test_a_file_that_is_spoilt_after_loading_is_named():
    sound = load_sound(tone("a.ogg"))
    Path("a.ogg").write_text("OggS")
    with pytest.raises(DungeonError, match=r"a\.ogg: the OGG file is damaged"):
        decode(sound, 1)


def test_an_effect_is_panned_at_equal_power_and_ends(mixer):
    mixer.play(sine(500, 0.5), Placement(0.5, -1 / 3), speed=1.1)
    assert amplitudes(recorded(mixer, 0.5), 550) == pytest.approx([0.2165, 0.125], abs=0.002)
    assert not recorded(mixer, 0.1).any()


def test_muffling_takes_the_treble(mixer):
    for hertz in 100, 600, 3000:
        mixer.play(sine(hertz), Placement(0.4, -1, 1))
    heard = recorded(mixer, 1)
    left = [amplitudes(heard, hertz)[0] for hertz in (100, 600, 3000)]
    assert left == pytest.approx([0.2, 0.14, 0], abs=0.01)


def test_nothing_clicks_as_a_loop_starts_wraps_moves_pauses_and_stops(mixer):
    loop, parts = sine(100, 0.13), []
    for pan, is_audible in (-1, True), (1, True), (1, False), (1, True), (None, True):
        mixer.set_loops({} if pan is None else {"key": (loop, Placement(1, pan))})
        mixer.is_audible = is_audible
        parts.append(recorded(mixer, 0.7))
    assert (
        np.abs(np.diff(np.concatenate(parts), axis=0)).max() < 1.05 * 0.5 * 2 * np.pi * 100 / RATE
    )
    peaks = np.array([np.abs(part[-2000:]).max(axis=0) for part in parts])
    assert peaks == pytest.approx(np.array([(1, 0), (0, 1), (0, 0), (0, 1), (0, 0)]) / 2, abs=1e-3)


def test_a_crowd_of_effects_is_limited_and_does_not_clip(mixer):
    for _ in range(3 * MOST_EFFECTS):
        mixer.play(sine(100), Placement(0.02, -1))
    assert recorded(mixer, 0.5)[1000:].max() == pytest.approx(0.01 * MOST_EFFECTS, rel=0.01)
    for _ in range(4):
        mixer.play(sine(100), Placement(1, -1))
    assert 0.95 < recorded(mixer, 0.1).max() <= 1


def test_an_mp3_with_unmarked_padding_loops_without_a_gap():
    data = tone("a.mp3").read_bytes()
    Path("a.mp3").write_bytes(data.replace(b"Xing", bytes(4)).replace(b"Info", bytes(4)))
    padded = decode(load_sound(Path("a.mp3")), 1)
    twice = np.tile(seamless(padded)[0], 2) / 32768
    assert decibels(padded[:, :1000]) < -60
    assert np.abs(twice[: len(twice) // 200 * 200]).reshape(-1, 200).max(axis=1).min() > 0.1
    assert np.abs(np.diff(twice)).max() < 1.6 * 0.5 * 2 * np.pi * 440 / RATE


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_a_themes_sounds_are_clean_and_balanced(theme):
    for path in (THEMES / theme / "sounds").iterdir():
        samples = decode(load_sound(path), 1)
        power = np.abs(np.fft.rfft(samples[0])) ** 2
        treble = power[len(power) * 5000 // (RATE // 2) :].sum() / power.sum()
        assert np.abs(samples).max() < 0.75 * 32768 and abs(samples.mean()) < 30, path
        assert treble < 0.1, path
        if path.stem in LOOPS:
            (loop,) = seamless(samples).astype(float)
            seam, steps = np.r_[loop[-900:], loop[:900]], np.abs(np.diff(loop))
            assert -42 < decibels(loop) < -28 and abs(decibels(seam) - decibels(loop)) < 8, path
            assert abs(loop[0] - loop[-1]) < np.percentile(steps, 99), path
        else:
            starts = range(0, samples.size - 2205, 2205)
            loudest = max(decibels(samples[:, at : at + RATE // 5]) for at in starts)
            assert np.abs(samples[0, [0, -1]]).max() < 100, path
            low, high = (-35, -22) if path.stem.startswith("step") else (-26, -12)
            assert low < loudest < high, path
