"""Decoding and the sound device: the only user of miniaudio."""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice

import miniaudio
import numpy as np

from ..errors import DungeonError, FileError
from ..grid import Array, Floats
from ..level.sounds import MAX_SECONDS, Sound
from .mixer import RATE

_PERIOD, _PERIODS = 20, 3  # milliseconds in a block, and blocks in the device's buffer
_DECODED_BLOCK = 16384  # frames
# The null back end would hide that there is no device, and JACK has no default one.
_UNWANTED = miniaudio.Backend.NULL, miniaudio.Backend.CUSTOM, miniaudio.Backend.JACK


def decode(sound: Sound, channels: int) -> Array:
    """Return a sound as (channels, frames) int16 samples at RATE, or raise `FileError`."""
    samples = b""
    with suppress(miniaudio.MiniaudioError):
        form = miniaudio.SampleFormat.SIGNED16
        blocks = miniaudio.stream_memory(sound.read(), form, channels, RATE, _DECODED_BLOCK)
        # The file may hold more than its headers say.
        samples = b"".join(islice(blocks, (MAX_SECONDS + 1) * RATE // _DECODED_BLOCK))
    if not samples:
        raise FileError(sound.path, f"the {sound.format} file is damaged, and is not played")
    return np.ascontiguousarray(np.frombuffer(samples, np.int16).reshape(-1, channels).T)


def open_device(render: Callable[[int], Floats]) -> Callable[[], None]:
    """Play what `render` returns on the default device, and return a function that closes it.

    Raises DungeonError if there is no device.
    """

    def blocks() -> Generator[bytes, int, None]:
        frames = yield b""
        while True:
            frames = yield render(frames).tobytes()

    enabled = miniaudio.get_enabled_backends()
    source = blocks()
    next(source)
    try:
        with _stderr_discarded():
            device = miniaudio.PlaybackDevice(
                miniaudio.SampleFormat.FLOAT32,
                nchannels=2,
                sample_rate=RATE,
                buffersize_msec=_PERIOD,
                callback_periods=_PERIODS,
                backends=[it for it in miniaudio.Backend if it in enabled and it not in _UNWANTED],
                app_name="dungeon3d",
            )
            device.start(source)
    except miniaudio.MiniaudioError:
        raise DungeonError("no sound device could be opened, so the game is silent") from None
    close: Callable[[], None] = device.close
    return close


@contextmanager
def _stderr_discarded() -> Iterator[None]:
    """Discard what C libraries print: ALSA reports each device that it tries in vain."""
    with ExitStack() as stack:
        with suppress(OSError):  # there is no stderr
            original = os.dup(2)
            stack.callback(os.close, original)
            stack.callback(os.dup2, original, 2)
            nowhere = os.open(os.devnull, os.O_WRONLY)
            stack.callback(os.close, nowhere)
            os.dup2(nowhere, 2)
        yield
