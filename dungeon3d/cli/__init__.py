"""The `dungeon3d` command: it parses, calls and prints."""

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
    with _abrupt_interrupt(), _lasting_objects() if argv is None else nullcontext():
        import logging

        from ..errors import DungeonError
        from . import commands
        from .parser import build_parser

    notes = logging.StreamHandler()
    notes.setFormatter(logging.Formatter("note: %(message)s"))
    try:
        commands.log.addHandler(notes)
        with _printing():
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
def _abrupt_interrupt() -> Iterator[None]:
    """Ctrl+C ends the process outright: an import would turn it into some other exception."""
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
def _lasting_objects() -> Iterator[None]:
    """What imports make is never garbage. Searching it would take a tenth of a short command."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def _printing() -> Iterator[None]:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        yield
    finally:
        if sys.stdout:  # None where it is closed
            sys.stdout.flush()


def _flush_or_discard(stream: TextIO | None) -> None:
    """Otherwise Python tries once more as it ends, and prints the exception."""
    if stream:
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def fail(message: str) -> int:
    printable = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message)
    if sys.stderr:
        with suppress(OSError):
            print(f"dungeon3d: {printable}", file=sys.stderr)
    return 1
