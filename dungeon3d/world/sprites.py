"""The handles through which a script moves things."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from .. import values
from ..level.level import require_storey
from .space import ahead
from .things import Things

Value = TypeVar("Value", float, bool)


class _Field(Generic[Value]):
    """A descriptor that reads and writes the field of the same name in a sprite's record."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, sprite: "Sprite", owner: type) -> Value:
        things, slot = sprite._row
        value: Value = things.movable[self._name][slot].item()
        return value

    def __set__(self, sprite: "Sprite", value: Value) -> None:
        number = values.finite(f"a sprite's {self._name}", value)
        things, slot = sprite._row
        things.update(slot, **{self._name: number})


class Sprite:
    """A sprite under a script's control. Set its attributes to move, turn or hide it.

    `col` and `row` count cells: (3.5, 7.5) is the middle of the cell at column 3, row 7.
    `yaw` is in degrees, clockwise from the top of the picture. `lift` is the height of its foot
    above the floor, where a wall is 2 high.
    """

    col = _Field[float]()
    row = _Field[float]()
    yaw = _Field[float]()
    lift = _Field[float]()
    visible = _Field[bool]()

    def __init__(self, storeys: Sequence[Things], home: int, slot: int) -> None:
        self._storeys, self._home, self._slot = storeys, storeys[home], slot

    @property
    def storey(self) -> int:
        """The storey that it is in, which changes as a chaser climbs or falls."""
        return self._storeys.index(self._row[0])

    @storey.setter
    def storey(self, value: int) -> None:
        things, slot = self._row
        things.send(slot, self._storeys[require_storey(value, len(self._storeys))])

    @property
    def _row(self) -> tuple[Things, int]:
        return self._home.whereabouts(self._slot)

    def ahead(self, distance: float) -> tuple[float, float]:
        """Return the column and row that lie `distance` cells in front of it."""
        return ahead(self.col, self.row, self.yaw, distance)
