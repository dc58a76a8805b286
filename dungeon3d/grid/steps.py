"""Long work as a generator that yields wherever it may be put aside, so that frames can go on."""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

Result = TypeVar("Result")
Steps: TypeAlias = Generator[None, None, Result]


def finished(steps: Steps[Result]) -> Result:
    """Takes all the steps that are left.

    >>> def answer():
    ...     yield
    ...     return 7
    >>> finished(answer())
    7
    """
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: Result = end.value
        return result
