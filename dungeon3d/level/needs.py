"""The conditions of the rules: names that must be held, and texts that depend on them."""

from typing import Literal, NamedTuple, TypeAlias

MAX_NAMES = 64  # that the tiles of one level need or give


class Need(NamedTuple):
    """A name that must be held."""

    name: str
    # "all" is every one in the level. None is a name written with no count: once, and as a key.
    times: int | Literal["all"] | None = None


Needs: TypeAlias = tuple[Need, ...]


class Line(NamedTuple):
    """One entry of a tile's `says`."""

    text: str
    needs: Needs = ()
