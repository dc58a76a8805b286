"""The `dungeon3d` command: it parses, calls and prints."""

import io
import logging
import os
import sys
from collections.abc import Sequence

from ..errors import DungeonError
from . import commands
from .parser import build_parser


def main(argv: Sequence[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    args = build_parser().parse_args(argv)
    notes = logging.StreamHandler()
    notes.setFormatter(logging.Formatter("note: %(message)s"))
    commands.log.addHandler(notes)
    try:
        status: int = getattr(commands, args.command)(args) or 0
        sys.stdout.flush()
    except DungeonError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("there is not enough memory for this; try a smaller level")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        commands.log.removeHandler(notes)
    return status


def _fail(message: str) -> int:
    printable = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message)
    print(f"dungeon3d: {printable}", file=sys.stderr)
    return 1
