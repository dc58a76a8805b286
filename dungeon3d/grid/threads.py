"""Array work on several cores, which pays because numpy releases the GIL while it computes."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MIN_PARALLEL_SIZE = 1 << 16  # cells or points; less work does not repay starting threads
_MAX_THREADS = 4  # more would only queue for the GIL


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item], size: int) -> list[Result]:
    """Map `work` over `items` in order, on threads if `size`, in cells or points, is large.

    >>> parallel_map(abs, [-1, 2], size=1_000_000)
    [1, 2]
    """
    return list(parallel_stream(work, items, size))


def parallel_stream(
    work: Callable[[Item], Result], items: Iterable[Item], size: int
) -> Iterator[Result]:
    """Yield the results of `parallel_map` as they come. Closing it cancels the work that waits."""
    if size < _MIN_PARALLEL_SIZE:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor  # late, so that small levels start faster

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
        yield from pool.map(work, items)
