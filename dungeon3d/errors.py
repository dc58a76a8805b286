"""The one exception that users meet, and the wording that messages share."""

import difflib
import os
import shlex
import subprocess
from collections.abc import Iterable
from pathlib import Path


class DungeonError(Exception):
    """A failure that the user can mend. Its text is one line that names the cause."""


class FileError(DungeonError):
    """A failure caused by one file."""

    def __init__(self, path: Path | str, cause: str | OSError) -> None:
        if isinstance(cause, FileNotFoundError):
            cause = "no such file"
        elif isinstance(cause, OSError):
            cause = str(cause.strerror or cause).lower()
        super().__init__(path, cause)
        self.path, self.cause = Path(path), cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: its near miss, or else all known words."""
    known = list(known)
    near = difflib.get_close_matches(word.lower(), known, n=1)
    return f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(known)}"


def require_choice(what: str, value: object, known: Iterable[str]) -> None:
    known = list(known)
    if value not in known:
        raise DungeonError(f"unknown {what} {value!r}; {suggest(str(value), known)}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shell_command(*words: object) -> str:
    """A command that can be pasted into this system's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["dungeon3d", *map(str, words)])
