"""What is heard of a world: a sound for each event, and the hums round the player.

There is no device here. `web/audio/soundscape.js` is its twin.
"""

import math
import random
from typing import NamedTuple, TypeVar

import numpy as np

from ..grid import Array, concat_rows
from ..level import Level
from ..level.body import Player
from ..level.sounds import Sound, Sounds, Takes
from ..world.state import State
from ..world.world import World
from .constants import (
    FAINTEST_EVENT,
    HUM_RANGE,
    HUM_SOURCES,
    MUFFLED_GAIN,
    REPEAT_STEPS,
    STEP_DETUNE,
)
from .listener import Heard, hear
from .sources import sources_near

# These are heard from where they happen. The rest happen to the player, who may then be elsewhere.
PLACED_EVENTS = "open", "locked", "give", "strike", "defeat"

Gain = TypeVar("Gain", float, Array)


class Placement(NamedTuple):
    """How a sound is mixed."""

    gain: float = 1.0
    pan: float = 0.0  # from -1 on the left to 1 on the right
    muffle: float = 0.0  # the fraction that goes through the low-pass filter


class Cue(NamedTuple):
    """A sound to be played once."""

    sound: Sound
    placement: Placement
    speed: float


def sounds_in_use(level: Level) -> Sounds:
    """Return the level's sounds without those of tiles that are not painted in it."""
    painted = np.flatnonzero(level.stack_counts).tolist()
    decor = range(len(level.tiles), len(level.settings.tiles_and_decor))
    # Plain floor lies under things that have no other beside them.
    return level.settings.sounds.only({"floor", *level.tile_counts}, {*painted, *decor})


class Soundscape:
    """Turns events into cues. It remembers what was played last, so as not to repeat itself."""

    def __init__(self) -> None:
        self._random = random.Random(0)
        self._steps = 0
        self._last_steps: dict[Takes, int] = {}
        self._last_takes: dict[Takes, Sound] = {}

    def cues(self, world: World) -> list[Cue]:
        """Return the sounds that the world's last step sets off. Call it after every step."""
        self._steps += 1
        player, sounds, cues = world.player, world.level.settings.sounds, []
        ear = complex(player.col, player.row)
        for event in sorted(world.events, key=lambda it: abs(complex(it.col, it.row) - ear)):
            if not (takes := sounds.events.get(event.tile, {}).get(event.kind)):
                continue
            last, self._last_steps[takes] = self._last_steps.get(takes, -math.inf), self._steps
            if self._steps - last <= REPEAT_STEPS:
                continue
            placement = Placement()
            if event.kind in PLACED_EVENTS:
                point = np.array([complex(event.col, event.row)])
                heard = hear(world.states[event.storey], player, point)
                _, gain, pan, muffle = (float(each[0]) for each in heard)
                placement = Placement(max(gain, FAINTEST_EVENT) * _wall_gain(muffle), pan, muffle)
            detune = STEP_DETUNE * self._random.uniform(-1, 1) * (event.kind == "step")
            cues.append(Cue(self._next_take(takes), placement, 1 + detune))
        return cues

    def _next_take(self, takes: Takes) -> Sound:
        """Choose at random, but not the same twice running."""
        others = [take for take in takes if take != self._last_takes.get(takes)]
        self._last_takes[takes] = self._random.choice(others or takes)
        return self._last_takes[takes]


def hums_around(world: World) -> dict[Sound, Placement]:
    """Return each hum that the player can hear.

    A hum is one voice however many sources it has: as loud as the loudest, from their mean side.
    """
    level, hums = world.base, world.base.settings.sounds.hums
    if not hums:
        return {}
    sounds = list(dict.fromkeys(hums.values()))
    numbers = np.zeros(len(level.settings.tiles_and_decor), np.intp)
    numbers[list(hums)] = [sounds.index(sound) for sound in hums.values()]
    found = [
        each for state in world.states if (each := _nearest_hums(state, world.player, numbers))
    ]
    if not found:
        return {}
    heard = concat_rows([each for each, _ in found])
    owners = np.concatenate([each for _, each in found])
    gains = heard.gains * np.maximum(1 - heard.distances / HUM_RANGE, 0) * _wall_gain(heard.muffles)
    placements = {}
    for number in set(owners[gains > 0].tolist()):
        powers = np.square(gains * (owners == number))
        pan, muffle = (float(powers @ each / powers.sum()) for each in (heard.pans, heard.muffles))
        placements[sounds[number]] = Placement(math.sqrt(powers.max()), pan, muffle)
    return placements


def _nearest_hums(state: State, player: Player, numbers: Array) -> tuple[Heard, Array] | None:
    """Return how each hum's nearest sources in a storey are heard, and their hums' numbers.

    `numbers` has that of each tile's hum.
    """
    tiles, points = sources_near(state, player)
    distances = np.abs(points - complex(player.col, player.row)) / state.level.square_cells
    if not len(near := np.flatnonzero(distances < HUM_RANGE)):
        return None
    order = near[np.lexsort([points[near].real, points[near].imag, distances[near].round(6)])]
    owners = numbers[tiles]
    by_hum = [order[owners[order] == n][:HUM_SOURCES] for n in range(numbers.max() + 1)]
    nearest = np.concatenate(by_hum)
    return hear(state, player, points[nearest]), owners[nearest]


def _wall_gain(muffle: Gain) -> Gain:
    """Return the gain behind a wall, for a muffle from 0 to 1."""
    return 1 - (1 - MUFFLED_GAIN) * muffle
