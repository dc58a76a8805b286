"""The one-line settings file that `new --theme` writes beside a level."""

import json
import os
from contextlib import suppress
from pathlib import Path

from ..errors import DungeonError, FileError
from ..options import THEME_NAMES
from ..read.settings.document import read_document
from ..read.settings.keys import parse_settings
from ..write.files import ByteStream
from ..write.saved_settings import relative_name


def theme_settings_file(
    level: Path, theme: Path, force: bool
) -> tuple[dict[Path, ByteStream], list[Path]]:
    """Prepare the level's settings file, unless the existing one already names `theme`.

    Returns the files to write, and those of them whose old content needs no backup.
    """
    path = level.with_suffix(".toml")
    if not os.path.lexists(path):
        return {path: [_settings_text(_theme_reference(path.parent, theme))]}, []
    named = path
    with suppress(DungeonError):
        named = parse_settings(read_document(path), path.parent).get("theme") or path
    if os.path.realpath(theme) in map(os.path.realpath, (path, named)):
        return {}, []
    if not force:
        advice = "choose another name, or use --force, which keeps a copy"
        raise FileError(path, f"already exists, and does not name this theme; {advice}")
    is_ours = False
    with suppress(OSError):
        is_ours = path.is_file() and path.read_bytes() in map(_settings_text, THEME_NAMES)
    return {path: [_settings_text(_theme_reference(path.parent, theme))]}, [path] * is_ours


def _theme_reference(folder: Path, theme: Path) -> str:
    """Return the built-in name or relative path by which settings in `folder` refer to a theme."""
    for name in THEME_NAMES:
        if parse_settings({"theme": name}, folder)["theme"] == theme:
            return name
    return relative_name(theme, folder)


def _settings_text(name: str) -> bytes:
    """Return the text of a settings file that sets only the theme."""
    return f"theme = {json.dumps(name, ensure_ascii=False)}\n".encode()
