"""The page's text: its markup and style, each level's data, and the script."""

import html
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import Template

from ...level import Level
from ...level.source import title_of
from .hud import hud_data
from .library import Library
from .packing import packed
from .rules import rules_data
from .scene import scene_data
from .script import linked

_PAGE = Path(__file__).parents[2] / "web"


def document(levels: Sequence[Level], name: str) -> Iterator[str]:
    head, foot = map(Template, (_PAGE / "index.html").read_text("utf-8").split("$data"))
    style = (_PAGE / "style.css").read_text("utf-8")
    yield head.substitute(title=html.escape(_title(levels, name)), style=style)
    library = Library()
    for level in levels:
        parts = {"rules": rules_data(level), "scene": scene_data(level, library)}
        yield _element("level", parts | {"hud": hud_data(level)})
    yield _element("library", library.data())
    yield foot.substitute(script=linked(_PAGE / "main.js"))


def _element(role: str, data: object) -> str:
    return f'<script type="text/plain" class="{role}">{packed(data)}</script>\n'


def _title(levels: Sequence[Level], name: str) -> str:
    """A game of several levels is called after its file, unless that has a stock name."""
    is_named = len(levels) > 1 and name.lower() not in ("game", "index")
    return title_of(name) if is_named else levels[0].title
