"""The manual's links, commands and reference tables, held to the files and the code."""

import re
import shlex
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from kit import ROOT, level_of, paint
from manual import DOCS, PAGES, blocks, commands, page, sections, tables

from dungeon3d import values
from dungeon3d.cli.parser import build_parser
from dungeon3d.level.tiles import KINDS, MOTES, SCATTER, TRIM
from dungeon3d.read.settings.keys import DECOR_KEY_KINDS, TILE_KEY_KINDS, parse_settings

each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)


def anchors(path):
    """List the anchors that GitHub gives a page's headings."""
    titles = re.findall(r"^#+ (.+)", path.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@each_page
def test_links_lead_somewhere(path):
    links = re.findall(r'(?:\]\(|<img src=")(?!https:)([^)"#]*)#?([^)"]*)', path.read_text("utf-8"))
    for file, anchor in links:
        target = path.parent / file if file else path
        assert target.exists() and (not anchor or anchor in anchors(target)), (file, anchor)


def test_the_readme_lists_every_page():
    (_, *rows), *_ = tables(sections(PAGES[0].read_text("utf-8"))["Manual"])
    assert {ROOT / re.search(r"\((.+)\)", link)[1] for link, _ in rows} == {*DOCS.glob("*.md")}


@each_page
def test_commands_and_settings_parse(path):
    text = path.read_text("utf-8")
    for program, *words in map(shlex.split, commands(text)):
        assert all(any(ROOT.glob(word)) for word in words if word.startswith("examples/"))
        if program == "dungeon3d" and not {"--help", "--version"} & {*words}:
            build_parser().parse_args(words)
    for settings in blocks(text, "toml"):
        parse_settings(tomllib.loads(settings), Path())


def test_the_page_of_commands_has_every_flag_and_no_other(run):
    names = re.findall(r"^    (\w+) ", run("--help").out, re.MULTILINE)
    helps = run("--help").out + "".join(run(name, "--help").out for name in names)
    flag = re.compile(r"--[a-z][-a-z]+")
    assert {*flag.findall(page("commands"))} == {*flag.findall(helps)} - {"--output"}


def reference():
    """Map each table of the settings file to its keys, and each key to its row of the page."""
    found = {}
    for title, text in sections(page("settings"), depth=3).items():
        ((header, *rows),) = tables(text)
        rows = [dict(zip(header, row, strict=True)) for row in rows]
        keys = [(key, row) for row in rows for key in re.findall(r"`(\w+)`", row["key"])]
        assert len(dict(keys)) == len(keys), title
        found["" if title == "The level" else title.strip("`[]")] = dict(keys)
    return found


def test_the_reference_has_every_key_and_no_other(monkeypatch):
    accepted = {}

    def record(name, table, checks, validate=values.table):
        accepted[name] = set(checks)
        return validate(name, table, checks)

    monkeypatch.setattr(values, "table", record)
    empty = {"story": {}, "sounds": {}, "tiles": {"NAME": {}}, "decor": {"NAME": {}}}
    parse_settings(empty, Path())
    accepted[""] -= empty.keys()
    assert {name: set(keys) for name, keys in reference().items()} == accepted


def kinds_of(row, every):
    """List the kinds that a row of the reference is for."""
    named = row["for the kinds"].replace("scatter", ", ".join(SCATTER))
    if named.startswith("all"):
        return [kind for kind in every if kind not in named.removeprefix("all but ").split(", ")]
    return named.split(", ")


@pytest.mark.parametrize(
    ("table", "every", "limited"),
    [
        ("tiles.NAME", KINDS, TILE_KEY_KINDS),
        ("decor.NAME", (*TRIM, *SCATTER, MOTES), DECOR_KEY_KINDS),
    ],
    ids=["tiles", "decor"],
)
def test_the_reference_says_which_kinds_take_a_key(table, every, limited):
    listed = {key: set(kinds_of(row, every)) for key, row in reference()[table].items()}
    assert listed == {key: set(limited.get(key, every)) for key in listed}


def without_art(settings):
    """Return settings that compare by value, as pictures do not."""
    tiles = [replace(tile, art=None, ceiling_art=None) for tile in settings.tiles]
    decor = [each._replace(tile=replace(each.tile, art=None)) for each in settings.decor]
    return replace(settings, tiles=tiles, decor=decor, given=None)


@pytest.mark.parametrize("table", ["", "tiles.NAME", "decor.NAME"], ids=["level", "tiles", "decor"])
def test_writing_out_a_default_changes_nothing(table):
    paint("#", "art.png")
    rows = reference()[table]
    literal = {key: row for key, row in rows.items() if re.fullmatch(r"`.+`", row["default"])}
    assert len(literal) > 5
    for key, row in literal.items():
        base = ""
        if table:
            kind = kinds_of(row, KINDS if table == "tiles.NAME" else TRIM)[0]
            base = f'[{table}]\nkind = "{kind}"\ntexture = "art.png"\n'
        written = level_of("#@#", f"{base}{key} = {row['default'].strip('`')}")
        assert without_art(written.settings) == without_art(level_of("#@#", base).settings), key
