"""A level's sound files, and which of them each tile plays."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias

from ..errors import FileError

SoundFormat: TypeAlias = Literal["WAV", "OGG", "MP3", "FLAC"]
MAX_SECONDS = 600  # of a sound


@dataclass(frozen=True)
class Sound:
    """A sound file that has been checked. Two are equal if they are one save of one file."""

    path: Path = field(compare=False)
    identity: tuple[str, int, int]  # its real path, size in bytes and time of change
    format: SoundFormat
    seconds: float

    def read(self) -> bytes:
        """Return the file's bytes, or raise `FileError`."""
        try:
            return self.path.read_bytes()
        except OSError as error:
            raise FileError(self.path, error) from None


Takes: TypeAlias = tuple[Sound, ...]  # alternatives, of which one is played each time


@dataclass(frozen=True)
class Sounds:
    """All that a level can play. Whatever is silent is left out."""

    music: Sound | None = None
    events: Mapping[str, Mapping[str, Takes]] = field(default_factory=dict)  # by tile, then kind
    hums: Mapping[int, Sound] = field(default_factory=dict)  # by index into `tiles_and_decor`

    def all(self) -> list[Sound]:
        """Return each sound once, with the music last."""
        takes = [take for own in self.events.values() for each in own.values() for take in each]
        return list(dict.fromkeys(filter(None, [*takes, *self.hums.values(), self.music])))

    def only(self, names: Collection[str], indices: Collection[int]) -> "Sounds":
        """Return the music, the events of the tiles with `names`, and the hums at `indices`."""
        return Sounds(
            self.music,
            {name: own for name, own in self.events.items() if name in names},
            {index: hum for index, hum in self.hums.items() if index in indices},
        )
