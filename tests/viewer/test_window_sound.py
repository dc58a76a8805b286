"""What the window really plays. ALSA's file plugin stands in for a sound card."""

import os
import select
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from kit import ruled
from test_window import TIMEOUT, Desktop
from tones import GATE_AND_TONES, GATE_ON_THE_LEFT, amplitudes, tone, write_tones

RATE = 44100
# A pipe takes only so much, so the window's sound advances only as the test reads it.
ALSA = 'pcm.!default {{ type file; slave.pcm {{ type null }}; file "{}"; format "raw" }}'


class Recorder:
    """Reads what the viewer writes to its sound device."""

    def __init__(self, stack):
        os.mkfifo("card")
        Path("alsa.conf").write_text(ALSA.format(Path("card").resolve()))
        self._pipe = stack.enter_context(Path("card").open("r+b", buffering=0))  # noqa: SIM115

    def has_samples(self, seconds):
        """Return whether anything is played within some seconds."""
        return bool(select.select([self._pipe], [], [], seconds)[0])

    def record(self, seconds):
        """Return the next (frames, 2) samples."""
        data, size = b"", 8 * round(seconds * RATE)
        while len(data) < size:
            assert self.has_samples(TIMEOUT), "the window plays nothing"
            data += self._pipe.read(size - len(data))
        return np.frombuffer(data, np.float32).reshape(-1, 2)

    def settled(self):
        """Return a moment of sound, after what was buffered and any fade."""
        return self.record(1.5)[-RATE // 5 :]


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def desktop(display, stack, monkeypatch):
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(Path("alsa.conf").resolve()))
    write_tones()
    ruled(GATE_ON_THE_LEFT, GATE_AND_TONES)
    return Desktop(display, stack)


def test_sides_music_switching_and_a_save(desktop, stack):
    card = Recorder(stack)
    desktop.view("relief.txt", "--yaw", "0")
    desktop.wait_for(lambda: all(amplitudes(card.settled(), it).min() > 0.01 for it in (300, 700)))
    heard = card.settled()
    assert amplitudes(heard, 300) == pytest.approx([0.3, 0.3], abs=0.01)
    left, right = amplitudes(heard, 700)
    assert right > 2 * left > 0.05 and amplitudes(heard, 1000).max() < 0.001

    desktop.xdo("keydown", "w")
    desktop.frames(25)
    desktop.do("keyup", "w")
    left, right = amplitudes(card.record(1.5), 1000)
    assert left > 2 * right > 0.05

    desktop.do("key", "n")
    assert not card.settled().any()
    desktop.do("key", "n")
    tone("300.wav", hertz=400)
    desktop.wait_for(lambda: amplitudes(card.settled(), 400).min() > 0.29)
    assert amplitudes(card.settled(), 300).max() < 0.001


def test_mute_starts_silent_and_a_pause_is_silent(desktop, stack):
    card = Recorder(stack)
    desktop.view("relief.txt", "--play", "--mute")
    assert not card.has_samples(0.2)
    desktop.do("key", "n")
    desktop.wait_for(lambda: amplitudes(card.settled(), 300).min() > 0.29)
    desktop.do("key", "Escape")
    assert not card.settled().any()


def test_without_a_device_it_says_so_once(desktop, capfd):
    Path("alsa.conf").touch()
    viewer = desktop.view("relief.txt")
    for key in "n", "n", "Escape":
        desktop.do("key", key)
    assert viewer.wait(TIMEOUT) == 0
    assert (
        capfd.readouterr().err == "note: no sound device could be opened, so the game is silent\n"
    )
