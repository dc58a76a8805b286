"""The `dungeon3d` command: its entry point, exit statuses and error reporting."""

import codecs
import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import TextIO


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, by default that of the process, and return its exit status."""
    with _default_sigint(), _gc_frozen_after() if argv is None else nullcontext():
        import logging

        from ..errors import DungeonError
        from . import commands
        from .parser import build_parser

    notes = logging.StreamHandler()
    notes.setFormatter(logging.Formatter("note: %(message)s"))
    try:
        commands.log.addHandler(notes)
        with _guarded_output():
            args = build_parser().parse_args(argv)
            status: int = getattr(commands, args.command)(args) or 0
    except DungeonError as error:
        return fail(str(error))
    except MemoryError:
        return fail("there is not enough memory for this; try a smaller level")
    except BrokenPipeError:
        return 1
    except OSError as error:
        return fail(f"{error.filename or 'cannot print'}: {error.strerror or error}")
    except KeyboardInterrupt:
        return 130
    finally:
        commands.log.removeHandler(notes)
        for stream in sys.stdout, sys.stderr:
            _flush_or_discard(stream)
    return status


@contextmanager
def _default_sigint() -> Iterator[None]:
    """Let Ctrl+C kill the process within the block; an import would turn it into a traceback."""
    is_ours = threading.current_thread() is threading.main_thread()
    if not is_ours or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@contextmanager
def _gc_frozen_after() -> Iterator[None]:
    """Pause the garbage collector in the block, then exempt all objects so far from collection.

    Imports make no garbage, and scanning their objects would take a tenth of a short command.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def _guarded_output() -> Iterator[None]:
    """Escape what the output's encoding lacks, and flush at the end to catch write errors."""
    codecs.register_error("dungeon3d", _escape)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="dungeon3d")
    try:
        yield
    finally:
        if sys.stdout:  # None where it is closed
            sys.stdout.flush()


def _escape(error: UnicodeError) -> tuple[str, int]:
    """Replace characters that an encoding lacks: × by x, and others by backslash escapes."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end].replace("×", "x")
    return lacking.encode("ascii", "backslashreplace").decode(), error.end


def _flush_or_discard(stream: TextIO | None) -> None:
    """Flush a stream; if that fails, point it at the null device to silence Python's exit flush."""
    if stream:
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def fail(message: str) -> int:
    """Print a one-line error to stderr, with control characters escaped; return exit status 1."""
    printable = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message)
    if sys.stderr:
        with suppress(OSError):
            print(f"dungeon3d: {printable}", file=sys.stderr)
    return 1
