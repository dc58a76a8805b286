"""Assemble the page from its markup, its style, each level's data and the script."""

import html
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import Template

from ...level import Level
from ...level.source import title_of
from .hud import game_data, hud_data
from .library import Library
from .packing import pack
from .rules import rules_data
from .scene import scene_data
from .script import bundle
from .sounds import SoundLibrary

_SOURCES = Path(__file__).parents[2] / "web"


def page_text(levels: Sequence[Level], name: str) -> Iterator[str]:
    """Yield the HTML in parts, building one level at a time. `name` is the output file's stem."""
    head, foot = map(Template, (_SOURCES / "index.html").read_text("utf-8").split("$data"))
    style = (_SOURCES / "style.css").read_text("utf-8")
    title, story = map(html.escape, (_title(levels, name), levels[0].settings.story.intro))
    yield head.substitute(title=title, story=story, style=style)
    library, sounds = Library(), SoundLibrary()
    for number, level in enumerate(levels):
        scene, contents = scene_data(level, library)
        parts = {"rules": rules_data(level), "scene": scene}
        parts |= {"hud": hud_data(level), "sounds": sounds.describe(level)}
        yield _data_element("level", parts)
        for content in contents:
            yield _data_element(f"chunk-{number}", content)
    for picture in library.pictures():
        yield _data_element("picture", picture)
    yield _data_element("library", library.data() | {"sounds": sounds.data()})
    yield _data_element("game", game_data(levels))
    yield foot.substitute(script=bundle(_SOURCES / "main.js"))


def _data_element(role: str, data: object) -> str:
    """Return an inert `<script>` of class `role` that holds the packed data."""
    return f'<script type="text/plain" class="{role}">{pack(data)}</script>\n'


def _title(levels: Sequence[Level], name: str) -> str:
    """Return the page's title: the first level's if it has its own or `name` is generic."""
    is_generic = name.lower() in ("game", "index")
    return levels[0].settings.story.title or (levels[0].title if is_generic else title_of(name))
