"""What each theme is made of: its room, its ground, its doors and the voice of its chimes."""

from typing import NamedTuple

from .synth import Room


class Instrument(NamedTuple):
    """A struck or plucked instrument, as the arguments of `modes`."""

    ratios: tuple[float, ...]
    seconds: float
    rolloff: float
    attack: float


HARP = Instrument((1, 2, 3, 4.01, 5.02, 6.03, 7.05), 1.1, 1.4, 0.002)
BELL = Instrument((0.5, 1, 1.19, 1.5, 2, 2.51, 2.99, 4.07), 1.3, 1.3, 0.002)
GLASS = Instrument((1, 1.004, 2.32, 4.25), 1.1, 2, 0.006)
MARIMBA = Instrument((1, 3.99, 9.8), 0.7, 1.3, 0.0015)


class Place(NamedTuple):
    room: Room
    heel: float  # hertz: the knock of a heel on its floor
    grit: float  # how much loose dirt lies on that, from 0 to 1
    door: float  # hertz: the lowest mode of a door
    door_ring: float  # seconds for which a door rings
    hinge: tuple[float, ...]  # the slips a second of a hinge, through its swing
    instrument: Instrument
    tonic: float  # hertz
    chord: tuple[int, ...]  # semitones above the tonic, rising


PLACES = {
    "castle": Place(
        Room(0.75, 0.4, (0.017, 0.029, 0.043)),
        *(330, 0.2, 125, 0.09, (38, 75, 130, 105, 160, 60)),
        *(HARP, 392, (0, 4, 7, 12, 16)),
    ),
    "crypt": Place(
        Room(1.25, 0.55, (0.023, 0.041, 0.067)),
        *(270, 0.35, 96, 0.35, (30, 52, 71, 64, 44, 28)),
        *(BELL, 440, (0, 3, 7, 12, 15)),
    ),
    "cave": Place(
        Room(1.0, 0.5, (0.052, 0.113, 0.171)),
        *(210, 0.9, 150, 0.06, (20, 34, 27, 55, 40, 18)),
        *(GLASS, 523.25, (0, 5, 7, 12, 14)),
    ),
    "garden": Place(
        Room(0.2, 0.12, (0.008,)),
        *(400, 0.45, 210, 0.06, (150, 330, 430, 390, 470, 260)),
        *(MARIMBA, 523.25, (0, 4, 7, 9, 12)),
    ),
}
