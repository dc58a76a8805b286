"""No command loses a file that it did not write, and each replaces its own output quietly."""

import zipfile
from pathlib import Path

import pytest
from kit import paint, picture
from PIL import Image

from dungeon3d import export
from dungeon3d.write.formats import WRITERS
from dungeon3d.write.pictures import write_picture

PICTURES = [".png", ".bmp", ".gif", ".jpg", ".jpeg", ".tga", ".tif", ".tiff", ".webp"]
# In each, {} stands for a flag that changes the output, and the file's name comes last.
COMMANDS = [
    *(f"export a.bmp {{}} -o b{suffix}" for suffix in WRITERS),
    "check a.bmp {} --picture b.png",
    "render a.bmp {} --size 32x18 -o b.JPG",
    "palette {} -o b.png",
    "palette {} -o b.gpl",
    "new {} --seed 1 --size 13x13 --force b.bmp",
    "new {} --seed 1 --size 13x13 --force b.txt",
]


def backups():
    return sorted(file.read_bytes() for file in Path().rglob("*.bak"))


@pytest.mark.parametrize("command", COMMANDS)
def test_only_the_users_files_are_backed_up(run, request, command):
    if command.startswith("render"):
        request.getfixturevalue("opengl")
    output, plain = Path(command.split()[-1]), command.format("").split()
    paint("#### #@.# ####")
    output.write_bytes(b"mine")
    assert f"{output}.bak" in run(*plain).err and backups() == [b"mine"]

    first = output.read_bytes()
    assert ".bak" not in run(*plain).err
    paint("##### #@.X# #####")
    said = run(*command.format("" if "a.bmp" in command else "--theme cave").split()).err
    assert output.read_bytes() != first
    if output.suffix == ".txt":  # a text map has no room for a signature
        assert backups() == sorted([b"mine", first])
        return
    assert ".bak" not in said and backups() == [b"mine"]

    ours = output.read_bytes()
    middle = len(ours) // 2
    for edited in ours + b"\n", ours[:middle] + bytes([ours[middle] ^ 1]) + ours[middle + 1 :]:
        output.write_bytes(edited)
        assert ".bak" in run(*plain).err and edited in backups()


@pytest.mark.parametrize("suffix", PICTURES)
def test_a_signed_picture_opens_and_is_ours_until_it_is_saved_again(suffix):
    path = Path(f"a{suffix}")
    for rows in "..", "##":
        write_picture(picture(rows), path)
    with Image.open(path) as back:
        image = back.convert("RGB")
    assert image.tobytes() == picture("##").tobytes() and not backups()
    image.save(path)
    saved = path.read_bytes()
    write_picture(picture(".."), path)
    assert backups() == [saved]


def test_sizes_in_headers_include_the_signature():
    bmp, webp, archive = Path("b.bmp"), Path("b.webp"), export(paint("#."), "b.3mf")[0]
    for path in bmp, webp:
        write_picture(picture("#."), path)
    assert int.from_bytes(bmp.read_bytes()[2:6], "little") == bmp.stat().st_size
    assert int.from_bytes(webp.read_bytes()[4:8], "little") == webp.stat().st_size - 8
    with zipfile.ZipFile(archive) as opened:
        assert len(opened.comment) == 26 and archive.read_bytes().endswith(opened.comment)


def test_the_function_keeps_a_copy_too_but_not_of_an_empty_file():
    Path("empty.glb").touch()
    Path("mine.glb").write_bytes(b"mine")
    for name in "empty.glb", "mine.glb":
        assert export(paint("#."), name) == [Path(name)]
    assert backups() == [b"mine"]
