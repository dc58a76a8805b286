"""Hums and ambiences. All filtering is circular, so each is periodic and has no seam."""

import numpy as np

from .synth import RATE, bubble, contour, decay, noise, oscillator, rms, swell, times, unit

AMBIENCE = 17  # seconds


def _shaped(rng, seconds, gain_at):
    """Return periodic noise of unit RMS, whose spectrum is a function of hertz."""
    count = len(times(seconds))
    hertz = np.maximum(np.fft.rfftfreq(count, 1 / RATE), 1e-6)
    sound = np.fft.irfft(np.fft.rfft(rng.normal(size=count)) * gain_at(hertz), count)
    return sound / rms(sound)


def _hiss(rng, seconds, hertz, octaves):
    """Return noise in a bell-shaped band round a frequency."""
    return _shaped(rng, seconds, lambda at: np.exp(-((np.log2(at / hertz) / octaves) ** 2)))


def _gusts(rng, seconds, hertz, depth):
    """Return a gain that wanders round 1, about `hertz` times a second."""
    return np.exp(depth * _hiss(rng, seconds, hertz, 1.2))


def _wind(rng, pitches, octaves, depth):
    """Return bands of noise that each swell in their own time."""
    bands = (
        _hiss(rng, AMBIENCE, hertz, octaves) * _gusts(rng, AMBIENCE, 0.15, depth) / (1 + n)
        for n, hertz in enumerate(pitches)
    )
    return sum(bands)


def _scattered(seconds, parts):
    """Add up (start, gain, sound) parts round a loop."""
    total = np.zeros(len(times(seconds)))
    for start, gain, sound in parts:
        total[(round(start * RATE) + np.arange(len(sound))) % len(total)] += gain * unit(sound)
    return total


def _reverberation(rng, room, sound):
    count = len(sound)
    return np.fft.irfft(np.fft.rfft(sound) * np.fft.rfft(room.response(rng), count), count)


def _stereo(rng, place, bed, details, distance=2.0):
    """Return (n, 2): a bed that differs a little between the ears, and details from all sides.

    `bed` makes one take of it. `distance` multiplies the reverberation of the details.
    """
    middle, side = bed(), 0.45 * bed()
    angles = rng.permutation(np.linspace(0.15, 0.85, len(details))) * np.pi / 2
    channels = []
    for sign, gains in (1, np.cos(angles)), (-1, np.sin(angles)):
        panned = [(at, gain * g, it) for (at, gain, it), g in zip(details, gains, strict=True)]
        dry = _scattered(AMBIENCE, panned)
        wet = distance * place.room.wet * _reverberation(rng, place.room, dry)
        channels.append(middle + sign * side + dry + wet)
    return np.stack(channels, axis=1)


def _drips(rng, count, gain):
    starts = (np.arange(count) + rng.uniform(0.15, 0.85, count)) * AMBIENCE / count
    return [
        (at, gain * rng.uniform(0.35, 1), bubble(rng.uniform(750, 1900), rng.uniform(0.4, 1)))
        for at in starts
    ]


def _song(start, gain, syllables, gap):
    """Return the parts of a bird's song, from the (seconds, *pitches) of its syllables."""
    parts = []
    for seconds, *pitches in syllables:
        parts.append((start, gain, oscillator(contour(seconds, *pitches)) * swell(seconds, 0.35)))
        start += seconds + gap
    return parts


def fire(rng, _place):
    """A flame's flutter and hiss, and the crackle of its fuel."""
    seconds = 3.7
    crackles = [
        (at, min(rng.lognormal(0.5, 0.7), 5), noise(rng, decay(0.02), pitch, 2.2 * pitch))
        for at, pitch in zip(rng.uniform(0.05, 3.6, 42), rng.uniform(700, 2400, 42), strict=True)
    ]
    flutter = _hiss(rng, seconds, 150, 1.3) * _gusts(rng, seconds, 5, 0.3)
    hiss = _hiss(rng, seconds, 1200, 1.5) * _gusts(rng, seconds, 8, 0.4)
    return 0.5 * flutter + 0.06 * hiss + _scattered(seconds, crackles)


def water(rng, place):
    """Ripples that lap at a bank, and a trickle of bubbles."""
    seconds = 4.3
    pitches = np.exp(rng.uniform(np.log(320), np.log(1900), 210))
    bubbles = _scattered(
        seconds,
        [
            (rng.uniform(0, seconds), rng.uniform(0.1, 1) ** 2 * (500 / p) ** 0.5, bubble(p))
            for p in pitches
        ],
    )
    lapping = _hiss(rng, seconds, 520, 1.3) * _gusts(rng, seconds, 0.9, 0.4)
    return 0.09 * lapping + bubbles + place.room.wet * _reverberation(rng, place.room, bubbles)


def crystal(rng, place):
    """Glass that sings by itself: narrow bands on the notes of the place's chord."""
    pitches = (place.tonic / 2 * 2 ** (semitones / 12) for semitones in (0, 7, 12, 19, 26))
    return sum(_hiss(rng, 4.1, pitch, 0.008) / (1 + n) for n, pitch in enumerate(pitches))


def castle(rng, place):
    """Wind round the towers and through the arrow slits, and banners that stir in it."""

    def bed():
        return _wind(rng, (130, 330, 700), 0.8, 0.42) + 0.4 * _wind(rng, (392, 587), 0.05, 0.6)

    flaps = [
        (start + 0.17 * n + rng.normal(0, 0.02), gain, noise(rng, decay(0.16, 0.02), 150, 900))
        for start in (4.2, 11.9)
        for n, gain in enumerate((2, 3.6, 2.6, 1.3))
    ]
    return _stereo(rng, place, bed, flaps)


def crypt(rng, place):
    """A hollow drone in a minor key, breaths of cold air, and a rare drip."""

    def bed():
        drone = _wind(rng, (110, 164.8, 220, 261.6, 329.6), 0.018, 0.35)
        return drone + 0.45 * _wind(rng, (90, 260), 0.9, 0.2)

    breaths = [(at, 0.6, noise(rng, swell(3.2), 550, 1100)) for at in (2.5, 10.8)]
    return _stereo(rng, place, bed, breaths + _drips(rng, 3, 2.5))


def cave(rng, place):
    """The rumble of a great hollow, and water that drips all round."""

    def bed():
        return _wind(rng, (85, 210, 520), 0.8, 0.2) + 0.2 * _wind(rng, (196, 294), 0.06, 0.5)

    return _stereo(rng, place, bed, _drips(rng, 13, 7))


def garden(rng, place):
    """A breeze in the leaves, and three kinds of bird."""

    def bed():
        return 0.4 * _wind(rng, (240, 600), 1, 0.35) + 0.05 * _wind(rng, (1900,), 0.7, 0.6)

    def warble(count):
        return [(rng.uniform(0.07, 0.19), *rng.uniform(1700, 3000, 3)) for _ in range(count)]

    tit = [(0.09, 3900, 3700), (0.13, 2900, 2950, 2800)]
    trill = [(0.04, 4000 - 70 * n, 2900 - 50 * n) for n in range(10)]
    songs = _song(1.1, 2.2, warble(6), 0.04) + _song(5.3, 1.1, tit * 3, 0.07)
    songs += _song(8.9, 0.9, trill, 0.03) + _song(11.6, 1.5, warble(5), 0.05)
    songs += _song(14.7, 0.6, tit * 2, 0.07)
    return _stereo(rng, place, bed, songs, distance=4)


def loops_of(theme):
    """Return each file's name for a theme: its function, and its mean level in dB."""
    ambience = {"castle": castle, "crypt": crypt, "cave": cave, "garden": garden}[theme]
    loops = {"ambience": (ambience, -37), "fire": (fire, -34), "water": (water, -32)}
    return loops | ({"crystal": (crystal, -35)} if theme == "cave" else {})
