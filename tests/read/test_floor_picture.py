"""The floor picture: where it lies, how it is filtered, and what is refused."""

from pathlib import Path

import numpy as np
import pytest
from kit import changed, level_of, paint, picture, shot
from PIL import Image, ImageOps

from dungeon3d import DungeonError, load
from dungeon3d.viewer.watch import Watcher

ROOM = "###### #@..~# #...~# ######"
RED, BLUE = (220, 30, 30), (30, 40, 220)


def halves(name="floor.png", size=(60, 20), left=RED):
    image = Image.new("RGB", size, BLUE)
    image.paste(left, (0, 0, size[0] // 2, size[1]))
    image.save(name)
    return name


def test_it_is_stretched_over_every_floor_and_no_wall(opengl):
    plain, laid = (
        shot(level_of(ROOM, floor_picture=each), camera="top", shading="unlit")
        for each in ("none", halves())
    )
    rows, cols = np.nonzero(changed(plain, laid))
    assert np.ptp(cols) / np.ptp(rows) == pytest.approx(2, abs=0.1)
    assert laid[90, cols.min() + 5] == pytest.approx(RED, abs=25)
    assert laid[90, cols.max() - 5] == pytest.approx(BLUE, abs=25)


def test_one_as_large_as_the_painting_lies_as_the_painting_does():
    painting = ImageOps.expand(picture(ROOM, 10), (30, 20, 3, 2), "#787878")
    level = load(painting, cell=10, offset=(30, 20), floor_picture="own")
    assert np.array_equal(level.floor_picture.still[..., :3], picture(ROOM, 10))
    stretched = load(painting, cell=10, offset=(30, 20), floor_picture=halves(size=(93, 61)))
    assert stretched.floor_picture.size == (93, 61)


def test_it_is_filtered_as_a_photograph(opengl):
    Image.fromarray(np.uint8([[0, 255, 0, 255]])).save("coarse.png")
    Image.fromarray(np.tile(np.uint8([[0, 255], [255, 0]]), (600, 900))).save("fine.png")
    coarse, fine = (
        shot(level_of(ROOM, floor_picture=name), camera="top", shading="unlit")[90, 110:210, 0]
        for name in ("coarse.png", "fine.png")
    )
    assert len(np.unique(coarse)) > 40 and np.ptp(fine) < 10


def test_transparent_parts_are_white_paper():
    image = Image.new("RGBA", (8, 8))
    image.putpixel((0, 0), (*RED, 255))
    image.save("ink.png")
    pixels = level_of(ROOM, floor_picture="ink.png").floor_picture.still
    assert pixels[0, :2].tolist() == [[*RED, 255], [255] * 4]


def test_a_save_of_it_is_followed_and_a_damaged_one_is_reported():
    Path("art").mkdir()
    path = paint(ROOM, "art/a.png")
    halves("art/floor.png")
    Path("art/a.toml").write_text('floor_picture = "floor.png"')
    watcher = Watcher(first := load(path))
    paint(ROOM.replace("~", "."), "art/a.png")
    assert watcher.poll(1).floor_picture is first.floor_picture
    Path("art/floor.png").write_text("words")
    with pytest.raises(DungeonError, match=r"floor\.png: not a picture"):
        watcher.poll(2)
    halves("art/floor.png", left=(0, 0, 0))
    assert watcher.poll(3).floor_picture.still[0, 0].tolist() == [0, 0, 0, 255]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("missing.png", r"missing\.png: "),
        ("huge.png", "8200×8200 is over the limit of 8192×8192"),
        ("own", 'a text map has no "own" floor picture'),
        (3, "floor_picture must be a picture's file"),
        ("", "floor_picture must be a picture's file"),
    ],
)
def test_a_bad_one_is_refused(value, message):
    Path("a.txt").write_text(ROOM.replace(" ", "\n"))
    if value == "huge.png":
        Image.new("1", (8200, 8200)).save(value)
    with pytest.raises(DungeonError, match=message):
        load("a.txt", floor_picture=value)


def test_one_of_another_shape_gets_a_note():
    assert level_of(ROOM, floor_picture=halves(size=(62, 38))).notes == ()
    (note,) = level_of(ROOM, floor_picture=halves(size=(40, 60))).notes
    assert note == "floor.png is 40×60, and is stretched out of shape over 6×4 cells"
