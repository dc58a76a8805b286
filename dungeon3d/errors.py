"""The exception that users see, and helpers for wording its messages."""

import difflib
import re
import reprlib
import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_MIN_SIMILARITY = 0.75  # of a suggested word, as difflib's ratio: one wrong letter in four
_command = ContextVar("command", default="view")
_given_flags: ContextVar[Sequence[str]] = ContextVar("given_flags", default=())


class DungeonError(Exception):
    """A failure that the user can fix. Its text is one line that names the cause."""


class UnknownKeyError(DungeonError):
    """A key that a table cannot have. `table` is its dotted name, or empty at the top."""

    def __init__(self, message: str, table: str = "", key: object = "") -> None:
        super().__init__(message)
        self.table, self.key = table, key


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
        return f"{shorten(str(self.path), 400)}: {self.cause}"


def shorten(text: str, most: int = 60) -> str:
    """Shorten text to at most `most` characters by replacing its middle with "..."."""
    return text if len(text) <= most else f"{text[: most // 2]}...{text[3 - most // 2 :]}"


def short_repr(value: object) -> str:
    """Format any value, however large or deeply nested, as a short repr for a message."""
    if isinstance(value, bool):
        return str(value).lower()
    try:
        text = repr(value) if isinstance(value, str) else " ".join(reprlib.repr(value).split())
    except ValueError:  # Python refuses to print them
        return "a number of thousands of digits"
    return shorten(text)


def near_miss(word: object, known: Iterable[str]) -> str:
    """Return "did you mean ...?" with the known word closest to `word`, or "" if none is close."""
    typed, known = word.lower() if isinstance(word, str) else "", list(known)
    alike = (each for each in known if len(each) <= 1.5 * len(typed))  # not floor for foo
    near = difflib.get_close_matches(typed, alike, n=1, cutoff=_MIN_SIMILARITY)
    near = near or [each for each in known if sorted(each) == sorted(typed)]  # as kye for key
    return f"did you mean {near[0]!r}?" if near else ""


def suggest(word: object, known: Iterable[str]) -> str:
    """Return advice for an unknown word: the closest known word, or else a list of them all."""
    known = list(known)
    return near_miss(word, known) or f"choose from {', '.join(known)}"


def require_choice(what: str, value: object, known: Iterable[str]) -> None:
    """Raise `DungeonError` unless `value` is one of `known`. `what` names it in the message."""
    known = list(known)
    if not isinstance(value, str) or value not in known:
        raise DungeonError(f"unknown {what} {short_repr(value)}; {suggest(value, known)}")


def count_with_noun(count: int, noun: str) -> str:
    """Format a count with its noun in the singular or plural: "1 error", "2 errors"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def repeating_flags(flags: Sequence[str]) -> Iterator[None]:
    """Make every `shell_command` within the block include `flags`, which the user has given."""
    token = _given_flags.set(flags)
    try:
        yield
    finally:
        _given_flags.reset(token)


def shell_command(command: str, level: Path | str, *flags: object) -> str:
    """Format a dungeon3d command for a message, quoted for this system's shell.

    `flags` follow those of `repeating_flags`, and so override them.
    """
    name = f"./{level}" if str(level).startswith("-") else str(level)
    quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(map(quote, ["dungeon3d", command, name, *_given_flags.get(), *map(str, flags)]))


@contextmanager
def retrying_with(command: str) -> Iterator[None]:
    """Make every `retry_command` within the block name `command`, in place of `view`."""
    token = _command.set(command)
    try:
        yield
    finally:
        _command.reset(token)


def retry_command(level: Path | str, *flags: object) -> str:
    """Format the command that reads a level again, with more `flags`."""
    return shell_command(_command.get(), level, *flags)


def _quote_for_windows(word: str) -> str:
    """Quote a word unless both cmd and PowerShell take it as it is; they act on & ( ; and more."""
    if re.fullmatch(r"[\w.:=/\\-]+", word):
        return word
    # Backslashes are doubled only before a quotation mark, including the closing one.
    return '"' + re.sub(r'(\\*)("|$)', lambda m: 2 * m[1] + m[2].replace('"', '\\"'), word) + '"'
