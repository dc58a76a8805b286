"""Cycling a level through the themes, for the T key."""

from pathlib import Path

from ..errors import DungeonError, FileError
from ..level import Level
from ..options import THEME_NAMES, THEMES
from .watch import reloaded


def theme_of(level: Level) -> str | Path:
    """The level's theme as `load` takes it: a built-in name, a path or "none"."""
    if not level.settings.theme_files:
        return "none"
    file = level.settings.theme_files[-1]
    return file.parent.name if file.is_relative_to(THEMES) else file


def load_in_next_theme(level: Level, own: str | Path) -> tuple[Level, str]:
    """Reload the level in the next theme that can read it; return it and a message for the HUD.

    The cycle is no theme, the built-in themes, and `own`, the one that the level was opened with.
    """
    if level.path is None:
        raise DungeonError("This level has no file to read again in another theme")
    themes = list(dict.fromkeys(("none", *THEME_NAMES, own, theme_of(level))))
    current, causes = themes.index(theme_of(level)), []
    for theme in themes[current + 1 :] + themes[:current]:
        try:
            themed = reloaded(level, theme=theme)
        except DungeonError as error:
            causes.append((theme, error.cause if isinstance(error, FileError) else str(error)))
            continue
        if _unknown_cell_count(themed) > _unknown_cell_count(level):
            causes.append((theme, "some of its colours would be holes"))
            continue
        skipped = "".join(f"\nSkipped {Path(each).name}: {cause}" for each, cause in causes[:1])
        return themed, f"Theme: {Path(theme).name}{skipped}"
    raise DungeonError(f"This level cannot be read in another theme: {causes[-1][1]}")


def _unknown_cell_count(level: Level) -> int:
    return len(level.source.unknown_colors.colors) if level.source.unknown_colors else 0
