"""Running cleanup code when the process gets a termination signal."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_TERMINATING = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]


@contextmanager
def cleanup_on_signals() -> Iterator[None]:
    """Raise SIGTERM, SIGHUP or SIGBREAK as `SystemExit` in the block, then re-raise the signal.

    That lets `finally` clauses run before the process ends. A signal that the program already
    handles or ignores is left alone.
    """
    is_main = threading.current_thread() is threading.main_thread()
    taken = [each for each in _TERMINATING if is_main and signal.getsignal(each) == signal.SIG_DFL]
    caught: list[int] = []

    def unwind(number: int, _frame: object) -> None:
        caught.append(number)
        if len(caught) == 1:  # a second signal must not interrupt the cleanup
            raise SystemExit(128 + number)

    try:
        for each in taken:
            signal.signal(each, unwind)
        yield
    finally:
        for each in taken:
            signal.signal(each, signal.SIG_DFL)
        if caught:
            signal.raise_signal(caught[0])
