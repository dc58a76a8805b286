"""Long work as a generator that yields wherever it may be put aside, so that frames can go on."""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

Result = TypeVar("Result")
Job: TypeAlias = Generator[None, None, Result]


def run_to_end(steps: Job[Result]) -> Result:
    """Takes all the steps that are left.

    >>> def answer():
    ...     yield
    ...     return 7
    >>> run_to_end(answer())
    7
    """
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: Result = end.value
        return result
