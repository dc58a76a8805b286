"""Jobs: generators that yield between slices of work, so that frames can be drawn in between."""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

Result = TypeVar("Result")
Job: TypeAlias = Generator[None, None, Result]


def run_to_end(job: Job[Result]) -> Result:
    """Run the rest of a job without pausing, and return its result.

    >>> def answer():
    ...     yield
    ...     return 7
    >>> run_to_end(answer())
    7
    """
    try:
        while True:
            next(job)
    except StopIteration as end:
        result: Result = end.value
        return result
