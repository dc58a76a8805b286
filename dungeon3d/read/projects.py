"""Refuse the working files of level editors and tabletops, and say which export can be read."""

import re
from pathlib import Path
from typing import NamedTuple, NoReturn

from ..errors import DungeonError
from ..level.settings import Settings


class _Project(NamedTuple):
    """A kind of file that is not read."""

    suffixes: tuple[str, ...]
    pattern: str  # matches its text, whatever the file is called
    advice: str


_CSV = "a project of {} is not read, but its CSV export is: {}"
_VTT = "a map of {} is not read, but its export as Universal VTT (.dd2vtt) is"
_PROJECTS = (
    _Project(
        (".tmx", ".tmj", ".tiled-project"),
        r'<map\s|"tiledversion"',
        _CSV.format("Tiled", "choose File, Export As, CSV"),
    ),
    _Project(
        (".ldtk", ".ldtkl"),
        r'"app"\s*:\s*"LDtk"|"layerInstances"',
        _CSV.format("LDtk", 'turn on "Super simple export"'),
    ),
    _Project((".dungeondraft_map",), '"creation_build"', _VTT.format("Dungeondraft")),
    _Project((".dam",), "", _VTT.format("Dungeon Alchemist")),
    _Project(
        (),
        r'"walls"\s*:\s*\[\s*\{[^{}]{0,400}"c"\s*:',
        "a scene of Foundry is not read; export the map as Universal VTT (.dd2vtt) instead",
    ),
    _Project((), '"line_of_sight"', "this is a Universal VTT file; rename it to end in .dd2vtt"),
)
SUFFIXES = tuple(suffix for project in _PROJECTS for suffix in project.suffixes)


def refuse_project(path: Path, settings: Settings) -> NoReturn:
    """Raise the advice for a file with one of `SUFFIXES`."""
    raise DungeonError(
        next(each.advice for each in _PROJECTS if path.suffix.lower() in each.suffixes)
    )


def refuse_project_text(text: str) -> None:
    """Raise the advice for a text that is a project."""
    if text.lstrip().startswith(("{", "<")):
        for project in _PROJECTS:
            if project.pattern and re.search(project.pattern, text):
                raise DungeonError(project.advice)
