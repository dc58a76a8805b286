"""Array work on several cores: numpy lets go of the interpreter's lock while it computes."""

import os
from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_SMALLEST = 1 << 16  # job for which threads repay their start
_MOST_THREADS = 4  # more would only queue for the lock


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item], size: int) -> list[Result]:
    """The result for each item, in order. `size` counts the cells or points of the whole job.

    >>> parallel_map(abs, [-1, 2], size=1_000_000)
    [1, 2]
    """
    if size < _SMALLEST:
        return list(map(work, items))
    from concurrent.futures import ThreadPoolExecutor  # late, for the sake of small levels

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return list(pool.map(work, items))
