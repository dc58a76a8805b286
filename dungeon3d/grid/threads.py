"""Array work on several cores, which pays because numpy releases the GIL while it computes."""

import os
from collections.abc import Callable, Iterable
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
    if size < _MIN_PARALLEL_SIZE:
        return list(map(work, items))
    from concurrent.futures import ThreadPoolExecutor  # late, so that small levels start faster

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
        return list(pool.map(work, items))
