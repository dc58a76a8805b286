"""The sounds of events, dry. Each is a function of a random generator and a `Place`."""

import numpy as np

from .synth import (
    BAR,
    PLATE,
    band,
    bubble,
    contour,
    decay,
    grains,
    mix,
    modes,
    noise,
    oscillator,
    stick_slip,
    sweep,
    swell,
    thud,
)


def _knock(rng, hertz, seconds):
    """Something hard meets wood or stone."""
    contact = noise(rng, decay(0.025), 2 * hertz, min(14 * hertz, 6000))
    return mix((0, 1, modes(rng, hertz, PLATE, seconds, 0.6, scatter=0.06)), (0, 0.5, contact))


def _clink(rng, hertz, seconds):
    """A small piece of metal is struck."""
    return modes(rng, hertz, (1, 1.47, 2.09, 2.756, 3.4), seconds, 1.2, scatter=0.04)


def _jingle(rng, count, seconds, low, high, ring):
    """Pieces of metal fall against each other, ever more faintly."""
    starts = np.sort(rng.uniform(0, 1, count) ** 1.4)
    return mix(
        *(
            (at * seconds, rng.uniform(0.5, 1) * (1 - 0.7 * at), _clink(rng, pitch, ring))
            for at, pitch in zip(starts - starts[0], rng.uniform(low, high, count), strict=True)
        )
    )


def _notes(rng, place, degrees, interval, octave=1.0, length=1.0):
    """Play notes of the place's chord one after another, on its instrument."""
    ratios, seconds, rolloff, attack = place.instrument
    pitches = [octave * place.tonic * 2 ** (place.chord[degree] / 12) for degree in degrees]
    return mix(
        *(
            (n * interval, 1, modes(rng, pitch, ratios, seconds * length, rolloff, attack, 0))
            for n, pitch in enumerate(pitches)
        )
    )


def step(rng, place):
    """A boot on the theme's own floor: the heel, then the sole and its scuff."""
    heel, sole = place.heel * rng.uniform(0.9, 1.1), rng.uniform(0.055, 0.085)
    return mix(
        (0, 0.3, thud(heel / 3, 0.08)),
        (0, 1 - 0.5 * place.grit, _knock(rng, heel, 0.055)),
        (sole, rng.uniform(0.25, 0.4), _knock(rng, 1.4 * heel, 0.04)),
        (sole - 0.02, 0.13, noise(rng, swell(0.11, 0.25), 700, 3500)),
        (0.004, 0.6 * place.grit, grains(rng, swell(0.17, 0.15), 900, 700, 5000)),
    )


def step_grass(rng, _place):
    """A dull tread, and blades that brush the boot."""
    return mix(
        (0.01, 0.45, thud(rng.uniform(75, 95), 0.12)),
        (0, 0.35, noise(rng, decay(0.14, 0.015), 150, 700)),
        (0, 0.5, grains(rng, swell(0.2, 0.2), 3500, 1200, 6000)),
        (rng.uniform(0.07, 0.1), 0.25, grains(rng, swell(0.17, 0.3), 2500, 1600, 6500)),
    )


def step_gravel(rng, _place):
    """Loose stones give way under the heel and then the sole."""
    return mix(
        (0, 0.3, thud(rng.uniform(85, 105), 0.1)),
        (0, 1, grains(rng, swell(0.14, 0.15), 1500, 450, 4200)),
        (rng.uniform(0.07, 0.1), 0.65, grains(rng, swell(0.18, 0.2), 800, 600, 4800)),
    )


def step_water(rng, _place):
    """A foot plunges in, water closes over it, and drops fall back."""
    drops = zip(rng.uniform(0.03, 0.3, 26), np.geomspace(450, 2800, 26), strict=True)
    return mix(
        (0, 0.55, noise(rng, decay(0.22, 0.012), 500, 4000)),
        (0.02, 0.7, bubble(rng.uniform(190, 260), 1)),
        (0.04, 0.4, sweep(rng, swell(0.26, 0.3), contour(0.26, 450, 1100), 0.5)),
        *((at, rng.uniform(0.15, 0.5) * (1 - 2.4 * at), bubble(pitch)) for at, pitch in drops),
    )


def door(rng, place):
    """The latch lifts, the hinges creak, and the door comes to rest."""
    body = mix(
        (0, 1, modes(rng, 2.6 * place.door, PLATE, place.door_ring, 0.3, scatter=0.05)),
        (0, 0.4, modes(rng, 1300, BAR, 0.03)),
    )
    creak = stick_slip(rng, swell(0.58, 0.45) ** 0.6, contour(0.58, *place.hinge), body)
    return mix(
        (0, 0.5, _clink(rng, 1150, 0.07)),
        (0.045, 0.8, _knock(rng, 1.5 * place.door, 0.12)),
        (0.07, 0.7, band(creak, 150, 3800)),
        (0.07, 0.12, noise(rng, swell(0.6), 70, 400)),
        (0.62, 0.6, _knock(rng, place.door, 0.14 + place.door_ring)),
    )


def locked(rng, place):
    """The door is tried twice, and its chains rattle."""
    return mix(
        *((at, gain, _knock(rng, place.door, 0.16)) for at, gain in ((0, 1), (0.16, 0.8))),
        *((at, 0.4, _jingle(rng, 6, 0.13, 900, 1900, 0.08)) for at in (0.01, 0.17)),
    )


def secret(rng, _place):
    """A block of stone comes loose, and grinds over the floor."""
    envelope = swell(1.7, 0.3) ** 0.5
    judder = stick_slip(rng, envelope, contour(1.7, 22, 38, 34, 20), _knock(rng, 85, 0.09), 0.3)
    return mix(
        (0, 0.9, _knock(rng, 95, 0.2)),
        (0.05, 0.7, judder),
        (0.05, 0.4, noise(rng, envelope, 55, 260)),
        (0.05, 0.4, grains(rng, envelope, 900, 300, 2400)),
        (1.68, 0.9, thud(70, 0.25)),
    )


def portcullis(rng, _place):
    """A winch hauls up an iron grate, link by link."""
    links = np.arange(0.06, 0.66, 0.062)
    return mix(
        (0, 0.8, modes(rng, 135, PLATE, 0.45, 0.5)),
        *(
            (at + rng.normal(0, 0.004), 0.45, _clink(rng, rng.uniform(620, 800), 0.09))
            for at in links
        ),
        (0.04, 0.25, _jingle(rng, 18, 0.62, 1200, 2200, 0.06)),
        (0.03, 0.3, noise(rng, swell(0.7), 70, 500)),
        (0.7, 1, modes(rng, 118, PLATE, 0.55, 0.5)),
    )


def lever(rng, _place):
    """A pawl clicks over a ratchet, and the lever drops home."""
    return mix(
        *((0.045 * n, 0.4, _clink(rng, 950 - 60 * n, 0.04)) for n in range(4)),
        (0.2, 1, _knock(rng, 150, 0.16)),
        (0.2, 0.4, _clink(rng, 520, 0.25)),
    )


def take(rng, place):
    """Coins, and two quick notes."""
    return mix(
        (0, 0.5, _jingle(rng, 8, 0.2, 2100, 3200, 0.16)),
        (0.02, 1, _notes(rng, place, (2, 3), 0.075, length=0.55)),
    )


def key(rng, place):
    """Keys on a ring, and three notes."""
    return mix(
        (0, 0.6, _jingle(rng, 7, 0.22, 1400, 2500, 0.12)),
        (0.05, 1, _notes(rng, place, (1, 2, 4), 0.08, length=0.6)),
    )


def potion(rng, place):
    """A cork, three gulps and a note."""
    return mix(
        (0, 0.8, mix((0, 1, bubble(620, -0.2)), (0, 0.3, noise(rng, decay(0.02), 800, 3000)))),
        *((0.13 + 0.12 * n, 0.9, bubble(210 + 45 * n, 1.3)) for n in range(3)),
        (0.48, 0.45, _notes(rng, place, (3,), 0, length=0.5)),
    )


def sword(rng, _place):
    """A blade slides from its sheath, and rings."""
    return mix(
        (0, 0.4, sweep(rng, swell(0.24, 0.8), contour(0.24, 1300, 3000), 0.3)),
        (0.19, 1, modes(rng, 740, (1, 1.008, 1.83, *BAR[1:], 3.9), 0.7, 0.9, 0.004, 0.002)),
    )


def give(rng, place):
    return _notes(rng, place, (0, 1, 2), 0.085, length=0.65)


def checkpoint(rng, place):
    """A flame catches, under two calm notes."""
    return mix(
        (0, 0.35, noise(rng, swell(0.4, 0.25), 120, 900)),
        (0.05, 1, _notes(rng, place, (0, 3), 0.2, length=0.85)),
    )


def exit_(rng, place):
    """The whole chord, over its bass."""
    return mix(
        (0, 1, _notes(rng, place, range(5), 0.1)),
        (0.4, 0.55, _notes(rng, place, (0, 2), 0.012, octave=0.5, length=1.15)),
    )


def teleport(rng, place):
    """A rush of air that rises into a shimmer."""
    rising = contour(0.5, place.tonic / 3, place.tonic, 3 * place.tonic)
    return mix(
        (0, 0.7, sweep(rng, swell(0.5, 0.35), 1.5 * rising, 0.2)),
        (0, 0.35, oscillator(rising * (1 + 0.04 * oscillator(0 * rising + 22))) * swell(0.5, 0.4)),
        (0.2, 0.5, _notes(rng, place, range(5), 0.035, octave=2, length=0.4)),
    )


def strike(rng, _place):
    """A swing, and a blow that lands."""
    return mix(
        (0, 0.3, sweep(rng, swell(0.09, 0.75), contour(0.09, 600, 1700), 0.5)),
        (0.07, 0.9, thud(rng.uniform(115, 140), 0.16)),
        (0.07, 1, _knock(rng, rng.uniform(230, 290), 0.1)),
        (0.07, 0.45, noise(rng, decay(0.1), 700, 3500)),
    )


def hurt(rng, _place):
    """A heavy blow, and a sour tone that sinks."""
    falling = contour(0.55, 250, 190, 130)
    tones = (oscillator(n * detune * falling) / n for n in range(1, 7) for detune in (1, 1.06))
    return mix(
        (0, 1, thud(85, 0.3)),
        (0, 0.7, noise(rng, decay(0.13), 250, 2200)),
        (0.01, 0.8, sum(tones) * decay(0.55, 0.02) ** 0.6 * swell(0.55, 0.05)),
    )


def defeat(rng, place):
    """A body falls and scatters, under sinking notes."""
    return mix(
        (0, 0.6, _notes(rng, place, (3, 2, 0), 0.09, octave=0.5, length=0.55)),
        (0.2, 1, thud(72, 0.3)),
        (0.2, 0.4, grains(rng, decay(0.7, 0.01), 400, 400, 3000)),
        *((0.2 + at, 0.5 - at, _knock(rng, 180 + 900 * at, 0.07)) for at in (0, 0.12, 0.21, 0.27)),
    )


# Each file's name: its function, its number of takes, and its loudness in dB.
EFFECTS = {
    "step": (step, 4, -30),
    "step-grass": (step_grass, 3, -33),
    "step-gravel": (step_gravel, 3, -31),
    "step-water": (step_water, 3, -28),
    "open": (door, 1, -21),
    "locked": (locked, 1, -22),
    "take": (take, 1, -21),
    "give": (give, 1, -22),
    "hurt": (hurt, 1, -18),
    "strike": (strike, 2, -21),
    "defeat": (defeat, 1, -20),
    "teleport": (teleport, 1, -21),
    "checkpoint": (checkpoint, 1, -22),
    "exit": (exit_, 1, -19),
    "secret": (secret, 1, -21),
    "portcullis": (portcullis, 1, -20),
    "lever": (lever, 1, -22),
    "key": (key, 1, -21),
    "potion": (potion, 1, -22),
    "sword": (sword, 1, -22),
}
