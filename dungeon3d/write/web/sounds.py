"""The sounds of a page. Levels refer to them by number, so each is stored once."""

import logging

import numpy as np

from ...audio.soundscape import PLACED_EVENTS, sounds_in_use
from ...audio.sources import fixed_sources
from ...level import Level
from ...level.sounds import Sound

_LARGE = 5 * 10**6  # bytes of an uncompressed sound that are worth a note

log = logging.getLogger("dungeon3d")


class SoundLibrary:
    """Numbers the distinct sound files that a page's levels use."""

    def __init__(self) -> None:
        self._numbers: dict[Sound, int] = {}
        self.files: dict[bytes, Sound] = {}  # by content, in the order of their numbers

    def describe(self, level: Level) -> dict[str, object]:
        """Return a level's `SoundData` of data.d.ts, adding any files that are new."""
        sounds = sounds_in_use(level)
        sources = [fixed_sources(each, level.box) for each in level.all_storeys]
        tiles = np.concatenate([tiles for tiles, _ in sources])
        hums = [it for it in sounds.hums.items() if it[0] < len(level.tiles) or it[0] in tiles]
        return {
            "music": sounds.music and self._number(sounds.music),
            "events": [
                [name, kind, kind in PLACED_EVENTS, list(map(self._number, takes))]
                for name, by_kind in sounds.events.items()
                for kind, takes in by_kind.items()
            ],
            "hums": [[tile, self._number(sound)] for tile, sound in hums],
            "sources": [np.column_stack([own, at.real, at.imag]) for own, at in sources],
        }

    def data(self) -> list[dict[str, object]]:
        """Return each `SoundFile` of data.d.ts, and warn of those that suit a page badly."""
        files = self.files.items()
        if oggs := [str(sound.path) for _, sound in files if sound.format == "OGG"]:
            log.warning(f"older iPhones and iPads play no OGG, but do play MP3: {', '.join(oggs)}")
        for content, sound in files:
            if sound.format in ("WAV", "FLAC") and len(content) > _LARGE:
                megabytes = len(content) / 10**6
                log.warning(f"{sound.path} is {megabytes:.0f} MB; as an MP3 it would load sooner")
        return [{"bytes": content, "isMp3": sound.format == "MP3"} for content, sound in files]

    def _number(self, sound: Sound) -> int:
        if sound not in self._numbers:
            self.files.setdefault(content := sound.read(), sound)
            self._numbers[sound] = list(self.files).index(content)
        return self._numbers[sound]
