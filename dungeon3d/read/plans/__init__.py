"""Read `.json` files: the plans of dungeon generators, and arrays that are text maps."""

import json
import re
from collections.abc import Callable, Set
from pathlib import Path
from typing import NamedTuple

from ...errors import DungeonError
from ...level.settings import Settings
from .. import projects
from ..reading import Reading, file_errors
from ..text import read_text_map
from . import donjon, one_page
from .fields import DamagedError, Record
from .layout import lay_out
from .plan import Plan

MAX_BYTES = 16 << 20
_OBJECT_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
_KEY = re.compile(r'"(\w{1,20})"\s*:')


class Generator(NamedTuple):
    """A program that saves plans as JSON."""

    name: str
    is_its_plan: Callable[[Set[str]], bool]  # from the keys of a file, which may be damaged
    parse: Callable[[Record], Plan]


GENERATORS = (
    Generator("donjon", donjon.is_its_plan, donjon.parse),
    Generator("One Page Dungeon", one_page.is_its_plan, one_page.parse),
)


def read_json_file(path: Path, settings: Settings) -> Reading:
    """Read a generator's plan, which is known by its keys; any other file is a text map."""
    with file_errors(path), path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if not _OBJECT_START.match(data):
        return read_text_map(path, settings)
    text, document, fault = data.decode("utf-8-sig", "replace"), None, ""
    if len(data) <= MAX_BYTES:
        document, fault = _decode(text)
    keys = {*_KEY.findall(text)} if document is None else document.keys()
    projects.refuse_project_text(text)
    generator = next((each for each in GENERATORS if each.is_its_plan(keys)), None)
    if not generator:
        return read_text_map(path, settings)
    try:
        if len(data) > MAX_BYTES:
            raise DungeonError(f"the file is over the limit of {MAX_BYTES >> 20} MB")
        if document is None:
            raise DamagedError(fault)
        plan = generator.parse(document)
    except DamagedError as error:
        raise DungeonError(f"a damaged {generator.name} plan: {error}") from None
    except DungeonError as error:
        raise DungeonError(f"too large a {generator.name} plan: {error}") from None
    return lay_out(plan, settings)


def _decode(text: str) -> tuple[Record | None, str]:
    """Return the JSON object in a text, or None and what is wrong with it."""
    try:
        return json.loads(text, strict=False), ""
    except json.JSONDecodeError as error:
        if text.count("{") > text.count("}"):
            return None, "it is cut off"
        return None, f"it is not JSON at line {error.lineno}, column {error.colno}"
    except (ValueError, RecursionError):
        return None, "its numbers are too long or its lists too deep"
