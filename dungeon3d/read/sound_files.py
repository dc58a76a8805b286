"""Check a sound file and measure its length, by walking its container. Nothing is decoded.

So loading and exporting need no sound library, and what passes here plays in browsers too.
"""

import os
import re
import struct
import zlib
from functools import lru_cache
from pathlib import Path

from ..errors import DungeonError, FileError
from ..level.sounds import MAX_SECONDS, Sound, SoundFormat
from .reading import file_errors, require_file

MAX_MEGABYTES = 250  # ten minutes of 32-bit stereo at 48 kHz fit
_PADDING = 0.25  # seconds that an encoder may add
_RATES = 3000, 384_000  # hertz that browsers and the window both take
_MAX_CHANNELS = 8

_WAV_CODECS = {1: (8, 16, 24, 32), 3: (32,), 6: (8,), 7: (8,)}  # PCM, float, A-law, mu-law: bits
_WAV_EXTENSIBLE = 0xFFFE
_WAV_STREAMED = 0x7FFF0000  # a program that cannot seek back states at least this size
_BITS_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_MP3_HEADER = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb][\x10-\xef].", re.DOTALL)  # layer III
_MPEG1_KILOBITS = 0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320
_MPEG2_KILOBITS = 0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160


class _DamagedError(Exception):
    """The file breaks its own format."""


def load_sound(path: Path) -> Sound:
    """Return a checked sound, or raise `FileError`. A file is read again only if it has changed."""
    status = require_file(path)
    if status.st_size > MAX_MEGABYTES * 10**6:
        raise FileError(path, f"the file is over the limit of {MAX_MEGABYTES} MB for a sound")
    return _checked(path, status.st_ino, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=1024)
def _checked(path: Path, _inode: int, size: int, changed: int) -> Sound:
    with file_errors(path):
        form, seconds = _measure(path.read_bytes())
    return Sound(path, (os.path.realpath(path), size, changed), form, seconds)


def _measure(data: bytes) -> tuple[SoundFormat, float]:
    """Return a file's format, by its content, and its length in seconds."""
    start = _after_id3_tags(data)
    form: SoundFormat
    if data.startswith(b"RIFF") and b"WAVE".startswith(data[8:12]):
        form, walk = "WAV", _walk_wav
    elif data.startswith(b"OggS"):
        form, walk = "OGG", _walk_ogg
    elif data.startswith(b"fLaC", start):
        form, walk = "FLAC", _walk_flac
    elif start or _MP3_HEADER.match(data):
        form, walk = "MP3", _walk_mp3
    else:
        raise DungeonError("not a WAV, OGG, MP3 or FLAC file" if data else "the file is empty")
    try:
        frames, rate, channels = walk(data[start:])
    except (_DamagedError, struct.error, IndexError, ZeroDivisionError):
        raise DungeonError(f"the {form} file is damaged or cut short") from None
    if not _RATES[0] <= rate <= _RATES[1] or not 1 <= channels <= _MAX_CHANNELS:
        raise DungeonError(
            f"{channels} channels at {rate:,} Hz cannot be played; save it as mono or stereo, "
            "at 44,100 Hz"
        )
    if frames <= 0:
        raise DungeonError(f"the {form} file holds no sound")
    if frames / rate > MAX_SECONDS + _PADDING * (form == "MP3"):
        minutes, seconds = divmod(-(-frames // rate), 60)
        raise DungeonError(
            f"{minutes}:{seconds:02} is over the limit of {MAX_SECONDS // 60} minutes for a sound"
        )
    return form, frames / rate


def _after_id3_tags(data: bytes) -> int:
    """Return the offset of what follows any ID3v2 tags and their padding."""
    tag, at = re.compile(rb"ID3..(.)([\0-\x7f]{4})", re.DOTALL), 0
    while found := tag.match(data, at):
        size = sum(byte << 7 * place for place, byte in enumerate(reversed(found[2])))
        at = found.end() + size + (10 if found[1][0] & 0x10 else 0)  # with a footer
        at += len(re.split(rb"[^\0]", data[at : at + 65536], maxsplit=1)[0])
    return at


# Each of these returns the number of sample frames, their rate in hertz, and the channels.


def _walk_wav(data: bytes) -> tuple[int, int, int]:
    chunks, at = dict[bytes, tuple[int, int]](), 12
    while b"data" not in chunks:
        name, size = struct.unpack_from("<4sI", data, at)
        if not name.isascii() or not name.decode().isprintable():
            raise _DamagedError
        chunks[name], at = (at + 8, size), at + 8 + size + size % 2
    if b"fmt " not in chunks:
        raise _DamagedError
    (header, _), (start, size) = chunks[b"fmt "], chunks[b"data"]
    codec, channels, rate, _, frame_bytes, bits = struct.unpack_from("<HHIIHH", data, header)
    if codec == _WAV_EXTENSIBLE:
        (codec,) = struct.unpack_from("<H", data, header + 24)
    if bits not in _WAV_CODECS.get(codec, ()):
        raise DungeonError("browsers do not play this kind of WAV; save it as 16-bit PCM")
    present = min(size, len(data) - start)
    # Some generators of sound effects count their header in the size.
    if frame_bytes != channels * bits // 8 or present + 64 < size < _WAV_STREAMED:
        raise _DamagedError
    return present // frame_bytes, rate, channels


def _walk_ogg(data: bytes) -> tuple[int, int, int]:
    packet = 27 + data[26]
    if len(data) > packet + 30 and not data.startswith(b"\x01vorbis", packet):
        codec = "Opus" if data.startswith(b"OpusHead", packet) else "something else"
        raise DungeonError(f"an OGG must hold Vorbis, and this holds {codec}; save it as MP3")
    channels, rate = struct.unpack_from("<BI", data, packet + 11)
    at = frames = flags = 0
    while not flags & 4 and at < len(data):  # to the end of the first stream
        magic, flags, position, checksum, count = struct.unpack_from("<4sxBq8x4sB", data, at)
        end = at + 27 + count + sum(data[at + 27 : at + 27 + count])
        if magic != b"OggS" or checksum != _ogg_checksum(data[at:end]):
            raise _DamagedError
        at, frames = end, max(frames, position)
    return frames, rate, channels


def _ogg_checksum(page: bytes) -> bytes:
    """Return a page's CRC. It is zlib's, but with the bits in the other order and not inverted."""
    blanked = (page[:22] + bytes(4) + page[26:]).translate(_BITS_REVERSED)
    return (zlib.crc32(blanked, 0xFFFFFFFF) ^ 0xFFFFFFFF).to_bytes(4).translate(_BITS_REVERSED)


def _walk_flac(data: bytes) -> tuple[int, int, int]:
    least_block, most_block, packed = struct.unpack_from(">HH6xQ", data, 8)
    frames, rate, channels = packed & (1 << 36) - 1, packed >> 44, (packed >> 41 & 7) + 1
    at, is_last = 4, False
    while not is_last:
        at, is_last = at + 4 + int.from_bytes(data[at + 1 : at + 4]), data[at] >= 0x80
    if not frames:
        raise DungeonError("the FLAC file does not state its length; save it again")
    # The header of the last block must be there. Blocks are numbered in UTF-8's code.
    last = min((frames - 1) // most_block, 0x10FFFF)
    header = rb"(?s)\xff\xf8.." + re.escape(chr(last).encode(errors="surrogatepass"))
    tail = data[max(at, len(data) - 4 * channels * most_block - 4096) :]
    is_whole = least_block != most_block or re.search(header, tail)
    if not is_whole or not data.startswith((b"\xff\xf8", b"\xff\xf9"), at):
        raise _DamagedError
    return frames, rate, channels


def _walk_mp3(data: bytes) -> tuple[int, int, int]:
    data = data.partition(b"APETAGEX")[0]  # a tag at the end, whose cover may outweigh the sound
    if not (first := _MP3_HEADER.search(data, 0, 4096)):
        raise _DamagedError
    version, channels = first[0][1] >> 3 & 3, 1 if first[0][3] >> 6 == 3 else 2
    rate = (44100, 48000, 32000)[first[0][2] >> 2 & 3] >> {3: 0, 2: 1, 0: 2}[version]
    kilobits, block = (_MPEG1_KILOBITS, 1152) if version == 3 else (_MPEG2_KILOBITS, 576)
    at = blocks = covered = 0
    while header := _MP3_HEADER.search(data, at):  # decoders also skip what lies between blocks
        size = 125 * block * kilobits[header[0][2] >> 4] // rate + (header[0][2] >> 1 & 1)
        at, blocks = header.start() + size, blocks + 1
        covered += size * bool(_MP3_HEADER.match(data, at))
    xing = re.search(rb"(?s)(?:Xing|Info)\0\0\0[\1\3\5\7\x09\x0b\x0d\x0f](....)", data[:64])
    stated = int.from_bytes(xing[1]) if xing else 0
    if 2 * covered < len(data) or stated > 1.01 * blocks:
        raise _DamagedError
    if 0 < stated < 0.9 * blocks - 2:  # some decoders stop there
        raise DungeonError("the MP3 file states a wrong length, as joined files do; save it again")
    return blocks * block, rate, channels
