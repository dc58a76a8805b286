"""The notes on a level's files and options that `load` adds to those of the readers."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from ..errors import retry_command
from ..grid import first_true_cell
from ..level import Level
from ..level.settings import Settings
from ..level.storeys import leaks
from ..options import options_to_flags
from .reading import Reading, warns_of_too_few


def misread_note(
    warning: str, path: Path | None, settings: Settings, options: Mapping[str, object]
) -> str:
    """Turn a misread warning into a note with the `--auto` command to try; "" if there is none."""
    if not warning:
        return ""
    # An explicit cell or offset may be the fault, and `--auto` would keep it, so leave both out.
    kept = {key: value for key, value in options.items() if key not in ("auto", "cell", "offset")}
    flags = ["--auto"] + ["--cell", "auto"] * ("cell" in settings.given and "cell" not in options)
    command = retry_command(path or "LEVEL", *options_to_flags(kept), *flags)
    return (
        f"this may be misread: {warning}. The reading is unsure; to have it worked out: {command}"
    )


def in_brief(note: str) -> str:
    """Cut a note on how a file was read to one plain line for the window; others stay whole."""
    found = re.match(r"(storey \d.*?: )?(?:read as ([^;]*)|this may be misread)", note)
    if not found:
        return note
    storey, kind = found.groups("")
    if not kind:
        return f"{storey}This may be misread; the terminal says how --auto can help"
    return f"{storey}Read as {kind}" + ", but unsure; see the terminal" * ("; unsure" in note)


def upper_storey_notes(reading: Reading) -> list[str]:
    """Return the notes on an upper storey's file. It may well lack floors or walls."""
    warning = reading.misread_warning
    is_odd = warning and not warns_of_too_few(warning)
    doubts = [reading.guess_note] if not reading.is_sure else []
    return [f"this may be misread: {warning}"] * bool(is_odd) + doubts + reading.notes


def picture_option_notes(settings: Settings) -> list[str]:
    """Warn of given options that a text map, a battlemap or a plan has no use for."""
    options: dict[str, object] = {"--cell": settings.cell != 1, "--offset": settings.offset}
    options |= {"--floor-at": settings.floor_at, "--rock-at": settings.rock_at}
    return [
        f"{flag} does nothing for a map that is no picture"
        for flag, is_given in options.items()
        if is_given
    ]


def misnamed_settings_notes(path: Path) -> list[str]:
    """Warn of settings files with a wrong name, such as `level.toml.txt`.

    Notepad and TextEdit add a suffix of their own, and the file manager then hides it.
    """
    right = f"{path.stem}.toml"
    wrong = f"{right}.txt", f"{right}.rtf", f"{right}.toml", f"{path.name}.toml"
    return [
        f"{name} is not read; to be this level's settings, it must be called {right}"
        for name in wrong
        if name != right and os.path.lexists(path.with_name(name))
    ]


def leak_notes(level: Level) -> list[str]:
    """Warn of the first floor cell that borders on empty space with no wall between."""
    leak = (found := leaks(level)) is not None and first_true_cell(found)
    if not leak:
        return []
    return [
        f"the floor meets nothing, first at {level.source.place_name(*leak)}; "
        "paint a wall there, or use --seal to close every such gap"
    ]
