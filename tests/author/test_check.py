"""The start, and the mistakes that `check` finds."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit import CASTLE, EVERY_TILE, EXAMPLES, level_of, paint, random_rows, rows_of
from PIL import Image
from scipy import ndimage

from dungeon3d.author.check import check_level
from dungeon3d.grid.regions import find_regions
from dungeon3d.level.navigation.start import find_start


@pytest.mark.parametrize(
    ("rows", "start"),
    [
        ("###### #.@..# ######", (2, 1, 90)),
        ("#.# #.# #.#", (1, 2, 0)),
        ("#.# #.# ###", (1, 0, 180)),
        ("### ..# ###", (0, 1, 90)),
        ("### #.. ###", (2, 1, 270)),
        ("####### #.#...# #######", (4, 1, 90)),
        ("#### #X.# #L## ####", (2, 1, 270)),
        ("### #@# #D# #.# ###", (1, 1, 180)),
        ("###", None),
    ],
)
def test_the_start(rows, start):
    found = find_start(level_of(rows))
    assert (found and found[:3]) == start


@given(rows_of("###.", side=14), st.booleans())
def test_regions_agree_with_scipy(rows, corners):
    mask = np.array([list(row) for row in rows.split()]) == "."
    labels, _ = ndimage.label(mask, np.ones((3, 3)) if corners else None)
    rows, cols = np.indices(mask.shape).reshape(2, -1)
    assert find_regions(mask, corners).label_at(cols, rows).tolist() == labels.ravel().tolist()


@pytest.mark.parametrize(
    ("rows", "findings"),
    [
        (EVERY_TILE, []),
        ("-##", [("no-floor", 1, 0)]),
        ("@#X", [("unreachable-exit", 2, 0)]),
        ("@LX", [("unreachable-exit", 2, 0)]),
        ("@# #X", [("unreachable-exit", 1, 1)]),
        ("@L LX", []),
        ("@S$X", []),
        ("@#..#.", [("unreachable-area", 2, 0), ("unreachable-area", 5, 0)]),
        ("#### @... #--#", [("leak", 1, 1)]),
        ("@#TT#T", [("unknown-color", 2, 0), ("unknown-color", 5, 0)]),
        ("@.@", [("many-starts", 2, 0)]),
        ("@.. .D. ...", [("loose-door", 1, 1)]),
        ("@... #DD# ....", []),
    ],
)
def test_findings(rows, findings):
    report = check_level(level_of(rows), 10)
    assert [(f.code, f.col, f.row) for f in report.findings] == findings


def test_a_leak_offers_seal_and_seal_mends_it():
    assert "--seal" in level_of("@.-").notes[0]
    sealed = level_of("@.-", seal=True)
    assert not sealed.notes and not check_level(sealed, 10).findings


@pytest.mark.parametrize("example", [*EXAMPLES, *CASTLE], ids=lambda path: path.stem)
def test_the_examples_are_clean(run, example):
    done = run("check", example)
    assert "no mistakes" in done.out and not done.err


def test_only_errors_fail_the_command(run):
    run("check", paint("@#."))
    (finding,) = json.loads(run("check", paint("@#X"), "--json", status=1).out)["findings"]
    assert finding.items() >= {"severity": "error", "col": 2, "row": 0}.items()


def test_a_large_painting_is_pointed_at_in_pixels(run):
    assert "column 2, row 0 (pixel 16, 0)" in run("check", paint("@#.", zoom=8), "--cell", 8).out


def test_long_lists_are_cut_short_with_a_count(run):
    assert "and 45 more [unreachable-area]" in run("check", paint("@" + "#." * 50)).out
    noise = paint(random_rows(99, 99, "#.-@DT"))
    assert len(run("check", noise).out.splitlines()) <= 31


def test_the_picture_rings_each_finding(run):
    run("check", paint("@#####X"), "--picture", "marked.png", status=1)
    pixels = np.asarray(Image.open("marked.png"))
    _, across = np.nonzero((pixels == (0xD0, 0, 0)).all(axis=2))
    assert len(across) > 200 and across.min() > 0.7 * pixels.shape[1]
