"""The form in which every picture format is opened, so that its size can be checked first."""

from collections.abc import Callable
from typing import NamedTuple

from PIL import Image


class UnreadPicture(NamedTuple):
    """A picture of which only the header has been read."""

    size: tuple[int, int]  # pixels
    decode: Callable[[], Image.Image]  # needs the file to be open still
