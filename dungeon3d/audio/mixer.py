"""Mixing voices into blocks of stereo samples, with numpy alone.

Each voice is panned onto two stereo buses, a clear one and a muffled one, so that one filter
serves all. `render` runs on the device's thread; the other methods may be called from any.
"""

import math
from collections import deque
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np

from ..grid import Array, Floats
from .constants import (
    CLIP_KNEE,
    FADE_SECONDS,
    MOST_EFFECTS,
    MP3_CROSSFADE,
    MP3_PADDING,
    MP3_SILENCE,
    MUFFLED_HERTZ,
)
from .soundscape import Placement

RATE = 44100  # sample frames a second
_FULL_SCALE = 32768  # of a voice's int16 samples
_INAUDIBLE = 1e-4  # a gain
_LONGEST_DETUNED = 2 * RATE  # frames; resampling more would stall a frame
_WINDOW = np.hanning(round(0.72 * RATE / MUFFLED_HERTZ))  # as a filter, it is 3 dB down there
_LOW_PASS = (_WINDOW / _WINDOW.sum()).astype(np.float32)


@dataclass
class _Voice:
    samples: Array  # (channels, frames) int16
    gains: Floats  # (4, channels): onto clear left and right, and muffled left and right
    position: int = 0


class Mixer:
    """Plays effects once and loops for as long as they are wanted. Gains never jump."""

    def __init__(self) -> None:
        self.is_audible = True  # when false, all fades out; effects end, and loops wait
        self._master = 0.0
        self._started: deque[_Voice] = deque()
        self._effects: list[_Voice] = []
        self._loops: dict[Hashable, _Voice] = {}
        self._wanted: dict[Hashable, _Voice] = {}
        self._muffled = np.zeros((2, len(_LOW_PASS) - 1), np.float32)  # the filter's memory

    def play(self, samples: Array, placement: Placement, speed: float = 1.0) -> None:
        """Start an effect of (1, frames) int16 samples."""
        if speed != 1 and (count := samples.shape[1]) <= _LONGEST_DETUNED:
            samples = np.interp(np.arange(0, count, speed), np.arange(count), samples[0])[None]
        self._started.append(_Voice(samples, _bus_gains(placement, 1)))

    def set_loops(self, loops: Mapping[Hashable, tuple[Array, Placement]]) -> None:
        """Play these mono or stereo loops, and fade out the rest. A known key plays on."""
        self._wanted = {
            key: _Voice(samples, _bus_gains(placement, len(samples)))
            for key, (samples, placement) in loops.items()
        }

    def render(self, frames: int) -> Floats:
        """Return the next (frames, 2) samples, from -1 to 1."""
        kept, before = math.exp(-frames / RATE / FADE_SECONDS), self._master
        self._master = self.is_audible + kept * (before - self.is_audible)
        while self._started:
            self._effects.append(self._started.popleft())
        if max(before, self._master) < _INAUDIBLE:
            self._effects.clear()
            return np.zeros((frames, 2), np.float32)

        rows, starts, ends = self._advance(frames, kept)
        ramp = np.arange(frames, dtype=np.float32) / frames
        first, last = before * starts @ rows, self._master * ends @ rows
        buses = first + ramp * (last - first)
        muffled = np.concatenate([self._muffled, buses[2:]], axis=1)
        self._muffled = muffled[:, frames:]
        mixed = buses[:2] + [np.convolve(each, _LOW_PASS, "valid") for each in muffled]
        return np.ascontiguousarray(_soft_clip(mixed).T, np.float32)

    def _advance(self, frames: int, kept: float) -> tuple[Floats, Floats, Floats]:
        """Return all voices' next (rows, frames) samples, and their first and last (4, rows) gains.

        `kept` is the fraction of a gain's way to its target that is still left afterwards.
        """
        wanted = self._wanted
        for key in wanted.keys() - self._loops.keys():
            self._loops[key] = _Voice(wanted[key].samples, 0 * wanted[key].gains)
        channels = sum(len(voice.samples) for voice in self._loops.values()) + len(self._effects)
        rows = np.zeros((channels, frames), np.float32)
        starts, ends = np.zeros((2, 4, channels), np.float32)

        for row, voice in enumerate(self._effects):
            block = voice.samples[0, voice.position : voice.position + frames]
            rows[row, : len(block)], voice.position = block, voice.position + frames
            starts[:, row] = voice.gains[:, 0]
            ends[:, row] = starts[:, row] * (row >= len(self._effects) - MOST_EFFECTS)
        row, steps = len(self._effects), np.arange(frames)
        self._effects = [
            voice for voice in self._effects[-MOST_EFFECTS:] if voice.position < voice.samples.size
        ]
        for key, voice in list(self._loops.items()):
            own = slice(row, row := row + len(voice.samples))
            rows[own] = voice.samples.take(voice.position + steps, axis=1, mode="wrap")
            voice.position = (voice.position + frames) % voice.samples.shape[1]
            target = wanted[key].gains if key in wanted else 0
            starts[:, own] = voice.gains
            ends[:, own] = voice.gains = target + kept * (voice.gains - target)
            if key not in wanted and voice.gains.max() < _INAUDIBLE:
                del self._loops[key]
        return rows, starts / _FULL_SCALE, ends / _FULL_SCALE


def seamless(samples: Array) -> Array:
    """Return an MP3's (channels, frames) samples as a loop without a gap or a click.

    Not every file marks its encoder's padding, and the samples beside that are inexact. So silence
    is trimmed from both ends, and the end is faded into the start.
    """
    edge, fade = round(MP3_PADDING * RATE), round(MP3_CROSSFADE * RATE)
    if samples.shape[1] < 2 * (edge + fade):
        return samples
    ends = samples[:, :edge], samples[:, : -edge - 1 : -1]
    levels = (np.abs(end, dtype=float).max(axis=0) for end in ends)
    head, tail = (int(np.argmax(each >= MP3_SILENCE * each.max())) for each in levels)
    start, stop = head + fade, samples.shape[1] - tail
    angles, loop = (np.arange(fade) + 1) / fade * np.pi / 2, samples[:, start:stop].copy()
    faded = loop[:, -fade:] * np.cos(angles) + samples[:, head:start] * np.sin(angles)
    loop[:, -fade:] = faded.clip(-_FULL_SCALE, _FULL_SCALE - 1)
    return loop


def _bus_gains(placement: Placement, channels: int) -> Floats:
    """Return a voice's (4, channels) gains. Mono is panned at equal power; stereo is not panned."""
    gain, pan, muffle = placement
    angle = (pan + 1) * math.pi / 4
    sides = np.array([[math.cos(angle)], [math.sin(angle)]]) if channels == 1 else np.eye(2)
    return np.concatenate([gain * (1 - muffle) * sides, gain * muffle * sides], dtype=np.float32)


def _soft_clip(samples: Array) -> Array:
    """Round off whatever lies beyond CLIP_KNEE, so that nothing passes 1."""
    linear, headroom = samples.clip(-CLIP_KNEE, CLIP_KNEE), 1 - CLIP_KNEE
    return np.asarray(linear + headroom * np.tanh((samples - linear) / headroom))
