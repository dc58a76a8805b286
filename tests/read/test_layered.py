"""Paint programs' own files: OpenRaster, Krita, Aseprite and Photoshop."""

import io
import struct
import tracemalloc
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kit import EVERY_TILE, paint, picture, read, words
from PIL import Image

import dungeon3d
from dungeon3d import DungeonError
from dungeon3d.read.image import open_image, require_area
from dungeon3d.viewer.watch import Watcher

RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)
HIDDEN, BACKGROUND, REFERENCE = 0, 1 | 8, 1 | 64  # a layer's flags
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def chunk(kind, data):
    return struct.pack("<IH", len(data) + 6, kind) + data


def layer(flags=1, kind=0, depth=0, mode=0, opacity=255):
    head = struct.pack("<3H4xHB3xH", flags, kind, depth, mode, opacity, 3)
    return chunk(0x2004, head + b"ink" + bytes(4 * (kind == 2)))


def cel(index, pixels, x=0, y=0, opacity=255, z=0, kind=2, size=None):
    pixels = np.array(pixels, np.uint8)
    head = struct.pack("<HhhBHh5xHH", index, x, y, opacity, kind, z, *size or pixels.shape[1::-1])
    return chunk(0x2005, head + (zlib.compress(pixels.tobytes()) if kind else pixels.tobytes()))


def tilemap(tiles, numbers, tileset_flags=2 | 4):
    """The chunks of a tileset, a layer and its cel."""
    tiles, numbers = np.array(tiles, np.uint8), np.array(numbers, "<u4")
    packed = zlib.compress(tiles.tobytes())
    tileset = struct.pack("<3I2H16xH", 0, tileset_flags, len(tiles), *tiles.shape[2:0:-1], 0)
    head = struct.pack("<HhhBHh5xHH", 0, 0, 0, 255, 3, 0, *numbers.shape[::-1])
    masks = struct.pack("<H4I10x", 32, FLIP_DIAGONAL - 1, FLIP_X, FLIP_Y, FLIP_DIAGONAL)
    return [
        chunk(0x2023, tileset + struct.pack("<I", len(packed)) + packed),
        layer(kind=2),
        chunk(0x2005, head + masks + zlib.compress(numbers.tobytes())),
    ]


def palette(*colors):
    entries = b"".join(struct.pack("<H4BH", 1, *color, 2) + b"ab" for color in colors)
    return chunk(0x2019, struct.pack("<3I8x", len(colors), 0, len(colors) - 1) + entries)


def aseprite(size, *frames, bits=32, flags=1, transparent=0):
    body = b""
    for chunks in frames:
        data = b"".join(chunks)
        body += struct.pack("<IHH4xI", len(data) + 16, 0xF1FA, len(chunks), 0) + data
    fields = 128 + len(body), 0xA5E0, len(frames), *size, bits, flags, transparent
    return struct.pack("<I5HI10xB99x", *fields) + body


def png(image):
    image.save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def archive(mimetype, merged, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as file:
        file.writestr(zipfile.ZipInfo("mimetype"), mimetype)
        file.writestr(zipfile.ZipInfo("preview.png"), png(Image.new("RGB", (2, 2))))
        if merged:
            file.writestr(zipfile.ZipInfo("mergedimage.png"), merged, compression)
    return data.getvalue()


def psd(image, spare_channels=0, bits=8, resources=b""):
    """A run-length encoded file, with channels beyond the picture's own."""
    planes = [*map(np.array, image.split())] + [np.zeros(image.size[::-1], "u1")] * spare_channels
    rows = [bytes([len(row) - 1]) + row.tobytes() for plane in planes for row in plane]
    mode = 1 if image.mode == "L" else 3
    head = struct.pack(">4sH6xHIIHH", b"8BPS", 1, len(planes), *image.size[::-1], bits, mode)
    sections = struct.pack(">II", 0, len(resources)) + resources + struct.pack(">IH", 0, 1)
    return head + sections + np.array([*map(len, rows)], ">u2").tobytes() + b"".join(rows)


WRITERS = {
    "a.ora": lambda image: archive("image/openraster", png(image)),
    "a.kra": lambda image: archive("application/x-krita", png(image)),
    "a.ase": lambda image: aseprite(image.size, [layer(), cel(0, image.convert("RGBA"))]),
    "a.psd": psd,
}
KINDS = {"a.ora": "OpenRaster", "a.kra": "Krita", "a.ase": "Aseprite", "a.psd": "Photoshop"}


def saved(data, name="a.aseprite"):
    Path(name).write_bytes(data)
    return Path(name)


def shown(data, name="a.aseprite"):
    """The pixels of a file, as rows of RGBA tuples."""
    pixels = np.array(open_image(saved(data, name), require_area).convert("RGBA"))
    return [[tuple(pixel) for pixel in row] for row in (pixels * (pixels[..., 3:] > 0)).tolist()]


@pytest.mark.parametrize("name", WRITERS)
def test_a_level_whatever_the_suffix(name):
    data = WRITERS[name](picture(EVERY_TILE))
    assert read(saved(data, name)) == read(saved(data, "a.png")) == EVERY_TILE
    assert read(paint(EVERY_TILE, "b.png").replace(name)) == EVERY_TILE


@pytest.mark.parametrize("name", WRITERS)
def test_every_use_of_a_picture(name, run):
    greys = np.array([[0, 255, 0, 255]] * 2, np.uint8)
    saved(WRITERS[name](Image.fromarray(greys).convert("RGB")), name)
    Path("b.toml").write_text(f'tiles.wall.texture = "{name}"\ntiles.lamp.texture = "{name}"')
    level = dungeon3d.load(paint("@.L# ...#", "b.png"), heights=name, sky=name, floor_picture=name)
    arts = [level.tiles[level.settings.index(tile)].art for tile in ("wall", "lamp")]
    for art in *arts, level.settings.sky, level.floor_picture:
        assert (art.still[..., 0] == greys).all()
    assert level.heightmap.ys[level.heightmap.steps].tolist() == [[0, 8, 0, 8]] * 2

    saved(WRITERS[name](picture("##### #@.X# #####", 8)), name)
    run("check", name, "--cell", "8", "--picture", "marked.png")
    assert Path("marked.png").exists()


@pytest.mark.parametrize("name", WRITERS)
def test_a_save_is_followed_and_a_half_written_one_is_retried(name):
    watcher = Watcher(dungeon3d.load(saved(WRITERS[name](picture("#@.#")), name)))
    data = WRITERS[name](picture("#@L#"))
    for length in range(len(data)):
        saved(data[:length], name)
        with pytest.raises(DungeonError, match=KINDS[name] if length else "empty"):
            watcher.poll(length)
    saved(data, name)
    assert words(watcher.poll(len(data))) == "#@L#"


def test_layers_are_stacked_placed_and_clipped_in_the_first_frame():
    first = [layer(), layer(), layer(HIDDEN), layer(REFERENCE), layer()]
    first += [cel(1, [[RED, RED], [RED, GREEN]], -1, -1), cel(0, [[BLUE] * 2], kind=0)]
    first += [cel(2, [[RED] * 3]), cel(3, [[RED] * 3]), cel(4, [[RED]], 5, -9)]
    linked = chunk(0x2005, struct.pack("<HhhBH7xH", 0, 0, 0, 255, 1, 0))
    assert shown(aseprite((3, 1), first, [linked, cel(4, [[RED] * 3])])) == [[GREEN, BLUE, CLEAR]]


def test_a_hidden_group_hides_all_within_it():
    layers = [layer(HIDDEN, 1), layer(kind=1, depth=1), layer(depth=2), layer(depth=1)]
    layers += [layer(kind=1, opacity=0), layer(depth=1)]  # as older versions write a group
    cels = [cel(2, [[RED]]), cel(3, [[RED]], 1), cel(5, [[GREEN]], 2)]
    assert shown(aseprite((3, 1), layers + cels)) == [[CLEAR, CLEAR, GREEN]]


def test_an_isolated_group_has_one_opacity():
    chunks = [layer(), layer(kind=1, opacity=51), layer(depth=1), layer(depth=1)]
    chunks += [cel(0, [[BLUE]]), cel(2, [[RED]]), cel(3, [[GREEN]])]
    assert shown(aseprite((1, 1), chunks, flags=3)) == [[(0, 51, 204, 255)]]


@pytest.mark.parametrize(("flags", "alpha"), [(1, 17), (0, 85)])
def test_opacities_multiply(flags, alpha):
    chunks = [layer(opacity=51), cel(0, [[RED]], opacity=85)]
    assert shown(aseprite((1, 1), chunks, flags=flags)) == [[(255, 0, 0, alpha)]]


@pytest.mark.parametrize(
    ("zs", "top"), [((0, 0, 0), BLUE), ((1, 0, 0), BLUE), ((2, 0, 0), RED), ((0, 0, -1), GREEN)]
)
def test_z_index(zs, top):
    cels = [cel(n, [[color]], z=zs[n]) for n, color in enumerate([RED, GREEN, BLUE])]
    assert shown(aseprite((1, 1), [layer()] * 3 + cels)) == [[top]]


def test_grey():
    chunks = [layer(), cel(0, [[(90, 255), (40, 0)]])]
    assert shown(aseprite((2, 1), chunks, bits=16)) == [[(90, 90, 90, 255), CLEAR]]


@pytest.mark.parametrize(
    "colors",
    [
        palette(RED, GREEN, BLUE),
        chunk(0x0004, bytes([1, 0, 0, 3, *RED[:3], *GREEN[:3], *BLUE[:3]])),
        chunk(0x0011, bytes([2, 0, 0, 1, 63, 0, 0, 0, 2, 0, 63, 0, 0, 0, 63])),
    ],
    ids=["new", "old", "six bits"],
)
@pytest.mark.parametrize(("flags", "middle"), [(1, CLEAR), (BACKGROUND, GREEN)])
def test_the_transparent_index_shows_only_on_a_background(colors, flags, middle):
    chunks = [colors, layer(flags), cel(0, [[0, 1, 2]])]
    assert shown(aseprite((3, 1), chunks, bits=8, transparent=1)) == [[RED, middle, BLUE]]


def test_a_tilemap_with_flips():
    tiles = [[[RED] * 2] * 2, [[RED, GREEN], [BLUE, CLEAR]]]
    numbers = [[1, 1 | FLIP_X, 0], [1 | FLIP_Y, 1 | FLIP_DIAGONAL | FLIP_X, 7]]
    assert shown(aseprite((6, 4), tilemap(tiles, numbers))) == [
        [RED, GREEN, GREEN, RED, CLEAR, CLEAR],
        [BLUE, CLEAR, CLEAR, BLUE, CLEAR, CLEAR],
        [BLUE, CLEAR, BLUE, RED, CLEAR, CLEAR],
        [RED, GREEN, CLEAR, GREEN, CLEAR, CLEAR],
    ]


BLENDED = [  # (51, 102, 204) over (204, 102, 51), in each mode
    (51, 102, 204), (41, 41, 41), (214, 163, 214), (173, 82, 82), (51, 102, 51), (204, 102, 204),
    (255, 170, 255), (0, 0, 0), (82, 82, 173), (180, 90, 89), (153, 0, 153), (173, 122, 173),
    (80, 131, 233), (204, 102, 51), (80, 131, 233), (175, 73, 22), (255, 204, 255), (153, 0, 0),
    (255, 255, 64),
]  # fmt: skip


@pytest.mark.parametrize("mode", range(len(BLENDED)))
def test_blend_modes_act_only_over_paint(mode):
    above = 51, 102, 204, 255
    chunks = [layer(), layer(mode=mode), cel(0, [[(204, 102, 51, 255)]]), cel(1, [[above] * 2])]
    assert shown(aseprite((2, 1), chunks)) == [[(*BLENDED[mode], 255), above]]


NO_MERGED_DATA = b"8BIM" + struct.pack(">HHIIBx", 1057, 0, 5, 1, 0)
TINY = picture("#.")
REFUSED = {
    "'ink' has an unknown blend mode": aseprite((1, 1), [layer(mode=40), cel(0, [[RED]])]),
    "'ink' is of an unknown kind": aseprite((1, 1), [layer(kind=9), cel(0, [[RED]])]),
    "tiles in another file": aseprite((1, 1), tilemap([[[RED]]], [[1]], tileset_flags=1)),
    "oblong tiles": aseprite((1, 1), tilemap([[[RED, RED]]] * 2, [[1 | FLIP_DIAGONAL]])),
    "nothing is painted": aseprite((1, 1), [layer(HIDDEN), cel(0, [[RED]])]),
    "limit of 32 deep": aseprite((1, 1), [layer(kind=1, depth=depth) for depth in range(40)]),
    "holds no merged picture; save it again": archive("application/x-krita", None),
    "stored in an unusual way": archive("image/openraster", png(TINY), zipfile.ZIP_BZIP2),
    "Maximize Compatibility": psd(TINY, resources=NO_MERGED_DATA),
    "16 bits to a channel": psd(TINY, bits=16),
    "GIMP.*PNG.*Export As": b"gimp xcf v011\0" + bytes(99),
    "Paint.NET.*PNG.*Save As": b"PDN3" + bytes(99),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_is_not_read_gets_advice(message):
    with pytest.raises(DungeonError, match=message):
        shown(REFUSED[message], "a.png")


def test_bombs_are_refused_before_they_are_unpacked():
    zeros = np.zeros((3000, 3000, 4), np.uint8)
    huge = png(TINY)[:16] + struct.pack(">II", 9000, 9000)
    bombs = {
        "wrong number of pixels": aseprite((1, 1), [layer(), cel(0, zeros, size=(1, 1))]),
        "pixels in all": aseprite((1, 1), [layer(), cel(0, [[RED]], size=(60000, 60000))]),
        "60000×60000 is over": aseprite((60000, 60000), [layer(), cel(0, [[RED]])]),
        "too many for 2×1": archive("image/openraster", png(TINY) + zeros.tobytes()),
        "9000×9000 is over": archive("image/openraster", huge + zeros.tobytes()),
    }
    tracemalloc.start()
    try:
        for message, data in bombs.items():
            with pytest.raises(DungeonError, match=message):
                shown(data)
        assert tracemalloc.get_traced_memory()[1] < zeros.nbytes / 4
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("mode", "spare"), [("RGB", 2), ("L", 1)])
def test_photoshop_channels_beyond_the_colours_are_skipped(mode, spare):
    image = picture(EVERY_TILE).convert(mode)
    assert shown(psd(image, spare), "a.psd") == shown(png(image), "a.png")


INDEXED = [palette(RED, GREEN), *tilemap([[[0]], [[1]]], [[1, 1 | FLIP_X]]), layer(kind=1)]
INDEXED += [layer(depth=1, mode=12), cel(2, [[1, 0]], kind=0)]
SAMPLES = [(name, write(TINY)) for name, write in WRITERS.items()]
SAMPLES += [("a.ase", aseprite((2, 1), INDEXED, bits=8, flags=3))] * 3


@settings(max_examples=500)
@given(st.sampled_from(SAMPLES), st.integers(0, 1 << 32).map(Random))
def test_any_damage_gives_a_picture_or_one_line(sample, random):
    name, data = sample[0], bytearray(sample[1])
    for _ in range(random.randint(1, 4)):
        data[random.randrange(len(data))] = random.choice([0, 1, 2, 3, 128, 255])
    with suppress(DungeonError):
        assert open_image(saved(data, name), require_small).width


def require_small(width, height):
    if width * height > 100_000:
        raise DungeonError("too large for a quick test")
