"""Trying one theme after another on a level."""

from pathlib import Path
from typing import Any, cast

from ..errors import DungeonError, FileError
from ..level import Level
from ..options import THEME_NAMES, THEMES
from ..read import load


def theme_of(level: Level) -> str | Path:
    """As `load` takes it."""
    if not level.settings.theme_files:
        return "none"
    file = level.settings.theme_files[-1]
    return file.parent.name if file.is_relative_to(THEMES) else file


def in_next_theme(level: Level, own: str | Path) -> tuple[Level, str]:
    """The level in the next theme that it can be read in, and a few words that say so."""
    if level.path is None:
        raise DungeonError("This level has no file to read again in another theme")
    themes = list(dict.fromkeys(("none", *THEME_NAMES, own, theme_of(level))))
    at, causes = themes.index(theme_of(level)), []
    for theme in themes[at + 1 :] + themes[:at]:
        try:
            themed = load(level.path, **cast(Any, {**level.source.options} | {"theme": theme}))
        except DungeonError as error:
            causes.append((theme, error.cause if isinstance(error, FileError) else str(error)))
            continue
        if _holes(themed) > _holes(level):
            causes.append((theme, "some of its colours would be holes"))
            continue
        skipped = "".join(f"\nSkipped {Path(each).name}: {cause}" for each, cause in causes[:1])
        return themed, f"Theme: {Path(theme).name}{skipped}"
    raise DungeonError(f"This level cannot be read in another theme: {causes[-1][1]}")


def _holes(level: Level) -> int:
    return len(level.source.unknown_colors.colors) if level.source.unknown_colors else 0
