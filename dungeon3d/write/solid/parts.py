"""Cutting a print along grid lines into parts that fit a printer's bed."""

from string import ascii_uppercase
from typing import NamedTuple

from ...errors import DungeonError
from ...grid import Box

MAX_PARTS = 2000


class Part(NamedTuple):
    """A box of squares that is printed separately, and its position in the grid of parts."""

    box: Box
    col: int = 0  # in the grid of parts
    row: int = 0

    @property
    def name(self) -> str:
        """The part's spreadsheet-style name: A1 is at the top left, and B1 to its right."""
        letters, number = "", self.col + 1
        while number:
            number, letter = divmod(number - 1, len(ascii_uppercase))
            letters = ascii_uppercase[letter] + letters
        return f"{letters}{self.row + 1}"


def cut_into_parts(box: Box, square: float, bed: tuple[float, float]) -> list[Part]:
    """Cut `box` into the fewest near-equal parts that fit the bed. `square` and `bed` are in mm."""
    most = [int(side / square + 1e-9) for side in bed]
    if not all(most):
        raise DungeonError(
            f"a square of {square:g} mm does not fit a bed of {bed[0]:g}×{bed[1]:g} mm; "
            "--bed and --square are both in millimetres"
        )
    across, down = -(-box.width // most[0]), -(-box.height // most[1])
    if across * down > MAX_PARTS:
        raise DungeonError(
            f"{across * down:,} parts are over the limit of {MAX_PARTS:,}; "
            "use a smaller --square or a larger --bed"
        )
    boxes = enumerate(box.divide(across, down))
    return [Part(each, number % across, number // across) for number, each in boxes]
