"""Helpers for the tests of sound: files of pure tones, and their levels in a recording."""

from pathlib import Path

import numpy as np
import soundfile

# A key that opens a gate on the player's left as they walk up the picture, and a lamp on the right.
GATE_ON_THE_LEFT = "..F.. ..... A...L ..... ..@.."
GATE_AND_TONES = """
tiles.gate = { kind = "door", symbol = "A", needs = "key", automatic = true }
tiles.lamp.hum = "700.wav"
sounds.open = "1000.wav"
music = "300.wav"
"""


def tone(name, seconds=1.0, hertz=440, rate=22050, channels=1, **options):
    """Write a sine of amplitude 0.5, in the format that the name's suffix says."""
    samples = 0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)
    soundfile.write(name, np.tile(samples[:, None], channels), rate, **options)
    return Path(name)


def write_tones():
    """Write the files that GATE_AND_TONES names."""
    for hertz in 300, 700, 1000:
        tone(f"{hertz}.wav", 2, hertz)


def amplitudes(recording, hertz, rate=44100):
    """Return each channel's greatest amplitude at a frequency, over tenths of a second."""
    size = rate // 10
    blocks = recording[: len(recording) // size * size].reshape(-1, size, recording.shape[1])
    probe = np.hanning(size) * np.exp(2j * np.pi * hertz * np.arange(size) / rate)
    return np.abs(np.einsum("bnc,n->bc", blocks, probe)).max(axis=0) * 4 / size
