"""What `check` reports."""

from collections.abc import Callable
from typing import NamedTuple

from ..grid import Array, true_cells
from ..grid.regions import find_regions

Cell = tuple[int, int]


class Finding(NamedTuple):
    """One mistake, with the cell that it is reported at."""

    severity: str
    code: str
    col: int
    row: int
    message: str
    key: tuple[int, ...] | None = None  # where what a lock needs lies, with any storey above 0
    storey: int = 0


class FindingGroup(NamedTuple):
    """All findings of one code, with one cell of the unfolded level for each."""

    code: str
    cols: Array
    rows: Array
    message: str | Callable[[int], str]  # one for all, or a function of a finding's number
    key_of: Callable[[int], Cell | None] = lambda _: None


def first_cells(mask: Array) -> tuple[Array, Array]:
    """Return the column and row of the first cell of each 8-connected region of a mask."""
    return find_regions(mask, corners=True).firsts if mask.any() else true_cells(mask)
