"""Synthesise the themes' sounds, and print their levels. Run: python tools/make_sounds.py

They are MP3 files, which every browser decodes. Writing those needs `pip install soundfile`.
"""

import zlib
from pathlib import Path

import numpy as np
import soundfile
from sounds.effects import EFFECTS
from sounds.loops import loops_of
from sounds.places import PLACES
from sounds.synth import RATE, band, loudness

THEMES = Path(__file__).resolve().parents[1] / "dungeon3d" / "themes"
HIGHEST_PEAK = 10 ** (-4 / 20)  # leaves room for the encoder's overshoot
TAIL = 10 ** (-40 / 20)  # of the peak; a reverberation is faded out as it falls to this
COMPRESSION = 0.75  # from 0 to 1; as low as the size of a web page allows


def generator(*names):
    """Return a random generator of a file's own, so that changing one sound changes no other."""
    return np.random.default_rng(zlib.crc32("/".join(names).encode()))


def finished(sound, decibels):
    """Return an effect without DC or an inaudible tail, faded at both ends and at a loudness."""
    sound = band(sound, 45, 8500)
    sound = sound[: np.flatnonzero(np.abs(sound) > TAIL * np.abs(sound).max())[-1]]
    at = np.arange(len(sound))
    sound = sound * np.interp(at, (0, 16, 0.8 * len(sound), len(sound) - 1), (0, 1, 1, 0))
    sound = np.pad(sound, 96)  # the encoder smears a sharp attack over the samples before it
    return sound * min(
        10 ** ((decibels - loudness(sound)) / 20), HIGHEST_PEAK / np.abs(sound).max()
    )


def theme_sounds(theme):
    """Yield the name and samples of each of a theme's sounds."""
    place = PLACES[theme]
    for name, (make, takes, decibels) in EFFECTS.items():
        for take in [f"{name}-{n + 1}" for n in range(takes)] if takes > 1 else [name]:
            rng = generator(theme, take)
            yield take, finished(place.room.around(rng, make(rng, place)), decibels)
    for name, (make, decibels) in loops_of(theme).items():
        loop = make(generator(theme, name), place)
        loop -= loop.mean(axis=0)
        yield name, loop * 10 ** ((decibels - loudness(loop, len(loop) / RATE)) / 20)


def main():
    for theme in PLACES:
        folder = THEMES / theme / "sounds"
        folder.mkdir(exist_ok=True)
        for name, sound in theme_sounds(theme):
            path = folder / f"{name}.mp3"
            soundfile.write(
                path, sound, RATE, compression_level=COMPRESSION, bitrate_mode="VARIABLE"
            )
            heard = soundfile.read(path)[0]
            peak = 20 * np.log10(np.abs(heard).max())
            print(
                f"{theme:7}{name:14}{len(heard) / RATE:5.2f} s {path.stat().st_size:7,} bytes  "
                f"loudness {loudness(heard):.0f} dB, peak {peak:.0f} dB"
            )


if __name__ == "__main__":
    main()
