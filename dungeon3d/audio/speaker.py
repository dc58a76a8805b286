"""The window's sound: it follows a world, and keeps the mixer fed."""

import logging
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Literal, TypeAlias

from ..errors import DungeonError
from ..grid import Array
from ..level import Level
from ..level.sounds import Sound
from ..world.world import World
from .constants import HUM_INTERVAL, MUSIC_GAIN
from .mixer import Mixer, seamless
from .soundscape import Cue, Placement, Soundscape, hums_around, sounds_in_use

log = logging.getLogger("dungeon3d")

_Role: TypeAlias = Literal["effect", "hum", "music"]
_Decoded: TypeAlias = Future[Array | None]  # None if the file cannot be decoded


class Speaker:
    """Plays a world's sounds. The device is opened when there first is something to play."""

    def __init__(self, is_muted: bool = False) -> None:
        self.is_muted = is_muted
        self._mixer, self._soundscape = Mixer(), Soundscape()
        self._decoder = ThreadPoolExecutor(2, "sound")  # long music holds up no frame or effect
        self._decoded: dict[tuple[Sound, _Role], _Decoded] = {}
        self._close_device: Callable[[], None] | None = None
        self._has_failed = False
        self._level: Level | None = None  # whose sounds are decoded
        self._hums: dict[Sound, Placement] = {}
        self._steps = HUM_INTERVAL  # since the hums were placed

    def hear_step(self, world: World) -> None:
        """Play the events of the world's last step. Call it after every step."""
        self._steps += 1
        for cue in self._soundscape.cues(world):
            if not self.is_muted and self._open():
                self._samples(cue.sound, "effect").add_done_callback(partial(self._play, cue))

    def update(self, world: World, is_playing: bool) -> None:
        """Follow the level's music and hums, or fall silent. Call it once a frame."""
        sounds = world.level.settings.sounds
        self._mixer.is_audible = is_playing and not self.is_muted
        has_work = self._close_device or sounds.music or sounds.events or sounds.hums
        if not (self._mixer.is_audible and has_work and self._open()):
            return
        if world.base is not self._level:
            self._enter(world.base)
        if world.finished:
            self._hums = {}
        elif self._steps >= HUM_INTERVAL:
            self._hums, self._steps = hums_around(world), 0
        wanted: dict[tuple[Sound, _Role], Placement] = {
            (hum, "hum"): placement for hum, placement in self._hums.items()
        }
        if sounds.music:
            wanted[sounds.music, "music"] = Placement(MUSIC_GAIN)
        loops: dict[Hashable, tuple[Array, Placement]] = {}
        for key, placement in wanted.items():
            decoded = self._samples(*key)
            if decoded.done() and (samples := decoded.result()) is not None:
                loops[key] = samples, placement
        self._mixer.set_loops(loops)

    def close(self) -> None:
        """Stop all sound, and free the device."""
        if self._close_device:
            self._close_device()
        self._decoder.shutdown(wait=False, cancel_futures=True)

    def _open(self) -> bool:
        """Open the device unless that has been tried, and return whether it is open."""
        if not self._close_device and not self._has_failed:
            from .device import open_device  # late, so that a silent level never loads it

            try:
                self._close_device = open_device(self._mixer.render)
            except DungeonError as error:
                self._has_failed = True
                log.warning("%s", error)
        return not self._has_failed

    def _enter(self, level: Level) -> None:
        """Free the samples that a new level lacks, and start to decode its effects."""
        self._level, self._steps, own = level, HUM_INTERVAL, level.settings.sounds.all()
        self._decoded = {key: each for key, each in self._decoded.items() if key[0] in own}
        for by_kind in sounds_in_use(level).events.values():
            for sound in {take for takes in by_kind.values() for take in takes}:
                self._samples(sound, "effect")

    def _samples(self, sound: Sound, role: _Role) -> _Decoded:
        if (sound, role) not in self._decoded:
            self._decoded[sound, role] = self._decoder.submit(_decode, sound, role)
        return self._decoded[sound, role]

    def _play(self, cue: Cue, decoded: _Decoded) -> None:
        if not decoded.cancelled() and (samples := decoded.result()) is not None:
            self._mixer.play(samples, cue.placement, cue.speed)


def _decode(sound: Sound, role: _Role) -> Array | None:
    """Return a sound's samples, in stereo only for music; or warn and return None."""
    from .device import decode

    try:
        samples = decode(sound, 2 if role == "music" else 1)
    except DungeonError as error:
        log.warning("%s", error)
        return None
    return seamless(samples) if sound.format == "MP3" and role != "effect" else samples
