"""Every ordinary way to save a picture gives the same level."""

import struct
from pathlib import Path

import numpy as np
import pytest
from kit import EVERY_TILE, paint, picture, read, words
from PIL import Image, ImageOps

from dungeon3d import DungeonError, load

PLAIN = picture(EVERY_TILE)
INDEXED = PLAIN.quantize(16)
PIXELS = np.asarray(PLAIN)


def bmp(rows, width, bits, palette=(), header=40, compression=0, masks=(), top_down=False):
    """Build a BMP file from rows of bytes, the top one first."""
    height = len(rows)
    padded = rows if compression in (1, 2) else [row + bytes(-len(row) % 4) for row in rows]
    data = b"".join(padded if top_down else padded[::-1])
    if header == 12:
        palette = [*palette, *[(0, 0, 0)] * (2**bits - len(palette))] if palette else ()
        info = struct.pack("<IHHHH", 12, width, height, 1, bits)
    else:
        height *= -1 if top_down else 1
        fields = header, width, height, 1, bits, compression, len(data), 0, 0, len(palette), 0
        info = struct.pack(f"<IiiHHIIiiII{len(masks)}I", *fields, *masks).ljust(header, b"\0")
    info += b"".join(bytes(color[::-1]) + bytes(header > 12) for color in palette)
    start = 14 + len(info)
    return struct.pack("<2sI4xI", b"BM", start + len(data), start) + info + data


def pack_rows(indices, bits):
    """Pack palette indices into rows of bytes, at `bits` per pixel."""
    lowest = np.unpackbits(np.asarray(indices, np.uint8)[..., None], axis=2)[..., -bits:]
    return [np.packbits(row).tobytes() for row in lowest]


def indexed_bmp(bits, **options):
    """Encode the test picture as a paletted BMP."""
    palette = np.reshape(INDEXED.getpalette(), (-1, 3)).tolist()
    rows = pack_rows(INDEXED, bits)
    if options.get("compression"):
        repeat = 0x11 if bits == 4 else 1
        runs = [bytes(x for i in row for x in (1, i * repeat)) for row in np.asarray(INDEXED)]
        rows = [run + bytes([0, number == 0]) for number, run in enumerate(runs)]
    return bmp(rows, PLAIN.width, bits, palette, **options)


def direct_bmp(bits, masks, declared=True, **options):
    """Encode the test picture as a BMP with these channel masks, which the header may declare."""
    channels = np.dstack([PIXELS, np.full(PIXELS.shape[:2], 255)])
    value = sum(
        np.round(channels[..., i] / 255 * (mask // (mask & -mask))).astype(int) * (mask & -mask)
        for i, mask in enumerate(masks)
    )
    rows = [row.astype("<u4").view("u1").reshape(-1, 4)[:, : bits // 8].tobytes() for row in value]
    if declared:
        options |= {"compression": 3, "masks": masks}
    return bmp(rows, PLAIN.width, bits, **options)


def psd():
    """Encode the test picture as a Photoshop file."""
    head = struct.pack(">4sH6xHIIHH", b"8BPS", 1, 3, PLAIN.height, PLAIN.width, 8, 3)
    return head + bytes(14) + PIXELS.transpose(2, 0, 1).tobytes()


def deep_png():
    """Encode the test picture as a PNG with 16 bits per channel."""
    from zlib import compress, crc32

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", crc32(body))

    rows = b"".join(b"\0" + row.repeat(2).tobytes() for row in PIXELS)
    head = struct.pack(">4sIIBB3x", b"IHDR", *PLAIN.size, 16, 2)
    return b"\x89PNG\r\n\x1a\n" + chunk(head) + chunk(b"IDAT" + compress(rows)) + chunk(b"IEND")


RGB = 0xFF0000, 0xFF00, 0xFF
HAND_MADE = {
    "bmp 4": indexed_bmp(4),
    "bmp 8": indexed_bmp(8),
    "bmp rle4": indexed_bmp(4, compression=2),
    "bmp rle8": indexed_bmp(8, compression=1),
    "bmp os/2": indexed_bmp(8, header=12),
    "bmp v4": indexed_bmp(8, header=108),
    "bmp top-down": direct_bmp(24, RGB, declared=False, top_down=True),
    "bmp 555": direct_bmp(16, (0x7C00, 0x3E0, 0x1F), declared=False),
    "bmp 565": direct_bmp(16, (0xF800, 0x7E0, 0x1F)),
    "bmp 32": direct_bmp(32, RGB, declared=False),
    "bmp v5 alpha": direct_bmp(32, (*RGB, 0xFF000000), header=124),
    "psd": psd(),
    "png 16": deep_png(),
}


@pytest.mark.parametrize("kind", HAND_MADE)
def test_formats_that_pillow_does_not_write(kind):
    Path("a.img").write_bytes(HAND_MADE[kind])
    assert read("a.img") == EVERY_TILE


@pytest.mark.parametrize("image", [PLAIN, INDEXED], ids=["rgb", "indexed"])
@pytest.mark.parametrize(
    ("format", "options"),
    [
        *[(format, {}) for format in ("BMP", "PNG", "GIF", "TGA", "TIFF", "PCX")],
        ("TGA", {"compression": "tga_rle", "orientation": 1}),
        ("TIFF", {"compression": "tiff_lzw"}),
        ("WEBP", {"lossless": True}),
    ],
)
def test_formats_whatever_the_suffix(image, format, options):
    image.save("a.jpg", format, **options)
    level = load("a.jpg")
    assert (words(level), level.notes) == (EVERY_TILE, ())


@pytest.mark.parametrize("bits", [1, 4, 8])
@pytest.mark.parametrize("header", [12, 40])
@pytest.mark.parametrize("flipped", [False, True])
def test_a_palette_of_black_and_white(bits, header, flipped):
    palette = [(0, 0, 0), (255, 255, 255)][:: -1 if flipped else 1]
    rows = pack_rows(np.array([[0, 1, 1, 0, 1], [1, 0, 0, 0, 0]]) ^ flipped, bits)
    Path("a.bmp").write_bytes(bmp(rows, 5, bits, palette, header))
    assert read("a.bmp", colors={"wall": "black", "floor": "white"}) == "#..#. .####"


@pytest.mark.parametrize("name", ["a.tga", "a.png", "a.tif"])
def test_alpha_that_is_zero_everywhere_is_opaque(name):
    Image.fromarray(np.dstack([PIXELS, 0 * PIXELS[..., 0]])).save(name)
    assert read(name) == EVERY_TILE


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.tga", "a.tif"])
def test_transparent_pixels_are_nothing_whatever_their_colour(name):
    image = picture("#..#")
    image.putalpha(Image.fromarray(np.array([[255, 0, 255, 255]], np.uint8)))
    image.save(name)
    assert read(name) == "#-.#"


def test_alpha_below_half_is_transparent():
    image = picture("...")
    image.putalpha(Image.fromarray(np.array([[127, 128, 255]], np.uint8)))
    assert read(image) == "-.."


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(name, orientation):
    stored = PLAIN.copy()
    stored.getexif()[274] = {6: 8, 8: 6}.get(orientation, orientation)
    exif = Image.Exif()
    exif[274] = orientation
    ImageOps.exif_transpose(stored).save(name, exif=exif, lossless=True)
    assert read(name) == EVERY_TILE
    with Image.open(name) as opened:
        assert read(opened) == EVERY_TILE


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_sixteen_bit_grey(name):
    Image.fromarray(np.array([[0x7878, 0xFFFF, 0]], np.uint16)).save(name)
    assert read(name, colors={"floor": "white"}) == "#.-"


def test_a_sixteen_colour_save_keeps_what_it_can_and_says_what_it_cannot():
    codes = "000000 800000 008000 808000 000080 800080 008080 808080 "
    codes += "C0C0C0 FF0000 00FF00 FFFF00 0000FF FF00FF 00FFFF FFFFFF"
    palette = [tuple(bytes.fromhex(code)) for code in codes.split()]
    Path("a.bmp").write_bytes(bmp(pack_rows([[7, 6, 11, 9, 1, 7]], 4), 6, 4, palette))
    level = load("a.bmp")
    assert words(level) == "#.L@B#"
    assert "16-colour" in level.notes[0] and "24-bit" in level.notes[0]


@pytest.mark.parametrize("name", ["a.jpg", "a.webp"])
def test_lossy_saves(name):
    assert "--cell 16" in load(paint(EVERY_TILE, name)).notes[0]
    level = load(paint(EVERY_TILE, name, zoom=16), cell=16)
    assert (words(level), level.notes) == (EVERY_TILE, ())


@pytest.mark.parametrize("lossless", [False, True])
@pytest.mark.parametrize("frames", [[], [PLAIN.rotate(180)]], ids=["still", "animated"])
def test_a_webp_is_known_as_lossy_by_its_picture_and_not_by_its_profile(lossless, frames):
    profile = b"VP8 " * lossless + bytes(9001)
    PLAIN.save("a.webp", lossless=lossless, icc_profile=profile, append_images=frames)
    assert any("lossy WebP" in note for note in load("a.webp").notes) != lossless


def test_a_save_in_a_fixed_palette_of_256_colours():
    PLAIN.convert("P", dither=Image.Dither.NONE).save("plain.gif")
    PLAIN.convert("P").save("dithered.gif")
    picture(EVERY_TILE, 8).convert("P").save("large.gif")
    assert read("plain.gif") == read("large.gif", cell=8) == EVERY_TILE
    assert not load("plain.gif").notes and "dithering" in load("dithered.gif").notes[0]


@pytest.mark.parametrize("name", ["a.bmp", "a.png", "a.gif", "a.tga", "a.tif", "a.pcx", "a.webp"])
def test_a_file_that_is_cut_off_is_never_misread(name):
    picture(EVERY_TILE, 3).save(name, lossless=True)
    whole, right = Path(name).read_bytes(), read(name)
    refused = 0
    for length in range(0, len(whole), len(whole) // 40):
        Path(name).write_bytes(whole[:length])
        try:
            assert read(name) == right
        except DungeonError as error:
            refused += str(error).startswith(f"{name}: ")
    assert refused > 30


def test_bad_files_get_one_line_with_their_name(run):
    Path("empty.bmp").touch()
    Path("folder.bmp").mkdir()
    Path("letter.png").write_text("Dear reader")
    causes = {"gone.bmp": "no such file", "empty.bmp": "empty", "letter.png": "not a picture"}
    for name, cause in (causes | {"folder.bmp": "directory"}).items():
        error = run("info", name, status=1).err
        assert name in error and cause in error


@pytest.mark.parametrize(
    ("side", "flags", "limit"),
    [(4097, [], "4096×4096"), (8193, ["--cell", 8], "8192×8192"), (60_000, [], "8192×8192")],
)
def test_sizes_over_the_limit_are_refused_before_decoding(run, side, flags, limit):
    Path("a.bmp").write_bytes(bmp([b""] * side, side, 24))  # a header, and no pixels
    assert limit in run("info", "a.bmp", *flags, status=1).err


@pytest.mark.parametrize(
    "stored", [b"P1 3 1 1 0 1", b"P2 3 1 9 0 9 0", b"P5 3 1 65535 \0\0\xff\xff\0\0"]
)
def test_portable_bitmaps(stored):
    Path("a.pgm").write_bytes(stored)
    assert read("a.pgm", colors={"wall": "black", "floor": "white"}) == "#.#"
