"""Building blocks of synthesis. A signal is a float array at RATE; times are in seconds."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import signal

RATE = 22050
# The frequency ratios of a body's modes of vibration.
BAR = (1, 2.756, 5.404, 8.933)  # free at both ends
PLATE = (1, 1.59, 2.14, 2.3, 2.65, 2.92, 3.5, 4.06, 4.7, 5.4, 6.3, 7.4)


def times(seconds):
    """Return the time of each sample."""
    return np.arange(round(seconds * RATE)) / RATE


def rms(sound):
    return np.sqrt(np.mean(np.square(sound)))


def unit(sound):
    """Scale to a peak of 1."""
    return sound / np.abs(sound).max()


def mix(*parts):
    """Add up (start, gain, sound) parts, each scaled to a peak of `gain`."""
    starts = [round(start * RATE) for start, _, _ in parts]
    total = np.zeros(max(at + len(part[2]) for at, part in zip(starts, parts, strict=True)))
    for at, (_, gain, sound) in zip(starts, parts, strict=True):
        total[at : at + len(sound)] += gain * unit(sound)
    return total


def band(sound, low, high, order=2):
    """Filter with a Butterworth band-pass."""
    return signal.sosfilt(signal.butter(order, (low, high), "band", fs=RATE, output="sos"), sound)


def decay(seconds, attack=0.001):
    """Return an envelope that rises over `attack` and falls by 60 dB in `seconds`."""
    t = times(seconds)
    return np.sin(np.minimum(t / attack, 1) * np.pi / 2) ** 2 * 1000 ** (-t / seconds)


def swell(seconds, peak=0.5):
    """Return a smooth envelope from silence to silence, at its top after the fraction `peak`."""
    t = times(seconds) / seconds
    return np.sin(np.interp(t, (0, peak, 1), (0, 0.5, 1)) * np.pi) ** 2


def contour(seconds, *values):
    """Return a curve through evenly spaced positive values, such as pitches."""
    t = times(seconds)
    return np.exp(np.interp(t, np.linspace(0, seconds, len(values)), np.log(values)))


def oscillator(hertz):
    """Return a sine whose frequency is given for each sample."""
    return np.sin(2 * np.pi * np.cumsum(hertz) / RATE)


def noise(rng, envelope, low, high):
    """Return band-limited noise under an envelope."""
    return band(rng.normal(size=len(envelope)), low, high) * envelope


def sweep(rng, envelope, hertz, width=0.15):
    """Return noise in a band that follows `hertz`, and is `width` times its mean wide."""
    slow = noise(rng, np.ones(len(envelope)), 1, width * hertz.mean())
    return slow * oscillator(hertz) * envelope


def modes(rng, hertz, ratios, seconds, rolloff=1.0, attack=0.0005, scatter=0.03):
    """Return a struck body's ring. Higher modes are fainter by `rolloff`, and die sooner."""
    sound = np.zeros(len(times(seconds)))
    for ratio in ratios:
        pitch = hertz * ratio * (1 + scatter * rng.normal())
        if pitch < 0.42 * RATE:
            envelope = decay(seconds / max(ratio, 1) ** 0.6, attack)
            gain = rng.uniform(0.6, 1) / max(ratio, 1 / ratio) ** rolloff
            sound[: len(envelope)] += gain * envelope * oscillator(np.full(len(envelope), pitch))
    return sound


def thud(hertz, seconds):
    """Return a soft, heavy impact: a low tone whose pitch sags."""
    return oscillator(contour(seconds, 1.6 * hertz, hertz, 0.85 * hertz, 0.8 * hertz)) * decay(
        seconds, 0.003
    )


def bubble(hertz, rise=0.5):
    """Return the ring of a bubble, which rises in pitch as it nears the surface."""
    seconds = 0.02 + 55 / hertz
    return oscillator(contour(seconds, hertz, hertz * (1 + rise))) * decay(seconds, 0.0015)


def grains(rng, envelope, rate, low, high):
    """Return a crunch: `rate` tiny impacts a second, of very unequal strength."""
    total = np.zeros(len(envelope))
    edges = np.geomspace(low, high, 6)
    for lower, upper in pairwise(edges):
        hits = rng.random(len(envelope)) < rate / 5 / RATE
        strengths = np.minimum(rng.lognormal(0, 0.7, len(envelope)), 4)
        total += band(hits * strengths * envelope, lower, upper, 1) * (low / lower) ** 0.6
    return band(total, low / 2, high)


def stick_slip(rng, envelope, hertz, body, jitter=0.06):
    """Return a creak: friction lets go `hertz` times a second, and each slip rings a body."""
    wobble = noise(rng, np.ones(len(envelope)), 2, 40)
    cycles = np.cumsum(hertz * (1 + jitter * wobble / rms(wobble))) / RATE
    slips = np.diff(np.floor(cycles), prepend=0) * rng.uniform(0.6, 1, len(envelope))
    return signal.fftconvolve(slips * envelope, body)


class Room(NamedTuple):
    """The acoustics of a place."""

    seconds: float  # in which its reverberation falls by 60 dB
    wet: float  # the level of the reverberation against the direct sound
    echoes: tuple[float, ...]  # the delays of its early reflections

    def response(self, rng):
        """Return an impulse response of unit energy, without the direct sound."""
        tail = np.zeros(len(times(self.seconds)))
        # Air and stone absorb high frequencies first.
        for low, high, life in (90, 600, 1), (600, 2000, 0.8), (2000, 6500, 0.45):
            part = noise(rng, decay(self.seconds * life, 0.025), low, high)
            tail[: len(part)] += part
        reflections = np.zeros(len(tail))
        for number, delay in enumerate(self.echoes):
            reflections[round(delay * RATE)] = 0.6 * 0.7**number
        tail = tail / np.linalg.norm(tail) + band(reflections, 150, 3500, 1)
        return tail / np.linalg.norm(tail)

    def around(self, rng, sound):
        """Return a sound as it is heard in this room."""
        heard = self.wet * signal.fftconvolve(sound, self.response(rng))
        heard[: len(sound)] += sound
        return heard


def loudness(sound, window=0.2):
    """Return the level in dB of the loudest `window`, weighted roughly as the ear weights it."""
    weighted = signal.sosfilt(signal.butter(1, 200, "high", fs=RATE, output="sos"), sound, axis=0)
    power = np.square(weighted).reshape(len(sound), -1).mean(axis=1)
    return 10 * np.log10(
        signal.fftconvolve(power, np.ones(round(window * RATE))).max() / window / RATE
    )
