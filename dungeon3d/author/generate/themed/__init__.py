"""The generators used under a theme. Each level has a key, for the lock before its exit."""

from .blank import blank
from .caves import caves
from .maze import maze
from .rooms import rooms

STYLES = {"rooms": rooms, "caves": caves, "maze": maze, "blank": blank}
SMALLEST = 13  # cells a side: two of the smallest prefabs, with their walls
