"""A level's settings: all of a level but its grid."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from ..grid import Array, Mask
from ..values import Color, Paint
from .art import Art
from .sounds import Sounds
from .tiles import Decor, Light, Tile

MAX_STOREYS = 8  # in one level, with its own


class Hall(NamedTuple):
    """A rule that raises the ceiling of rooms that are large enough."""

    width: int  # squares along the side of an area of floor that must fit
    rise: float  # world units that are added to the ceiling


class Story(NamedTuple):
    """The texts round a level. Each is empty if it is not given."""

    title: str = ""  # of the game, if this is its first level
    chapter: str = ""  # of the level
    intro: str = ""  # a card before it
    ending: str = ""  # a card after its exit
    cover: Art | None = None  # behind the title


@dataclass(frozen=True)
class Settings:
    """A level's settings, after defaults, themes, its own file and options are merged."""

    tiles: tuple[Tile, ...]
    chosen_colors: dict[Paint, int]  # the user's colours to tile indices; these beat the built-in
    chosen_symbols: dict[str, int]  # the user's text map symbols to tile indices
    given: frozenset[str]  # the keys that the level's own file or an option sets
    auto: bool  # guess how to read the picture
    cell: float | Literal["auto"]  # pixels along a cell's side
    wall_height: float  # world units
    ceiling: bool
    seal: bool  # close the gaps between floor and "nothing" with walls
    background: Color
    ambient: float  # the brightness of unlit surfaces
    offset: tuple[float, float] | None = None  # pixels from the picture's corner to the first cell
    floor_at: tuple[tuple[int, int], ...] = ()  # (x, y) pixels that `auto` must read as open
    rock_at: tuple[tuple[int, int], ...] = ()  # and as solid
    heights: Path | None = None  # a greyscale heightmap
    height_range: tuple[float, float] = (0, 8)  # world units, for its black and its white
    sky: Art | None = None  # a panorama
    walls: str = "square"  # "square", "smooth" or "organic"
    theme_files: tuple[Path, ...] = ()
    ready: tuple[str, ...] = ()  # the names of the ready tiles that are not in use
    halls: tuple[Hall, ...] = ()  # narrowest first
    decor: tuple[Decor, ...] = ()
    ambient_color: Color | None = None
    lantern: Light | None = None  # that the player carries
    fog: Color | None = None
    fog_distance: float = 32  # at which half of what is seen is fog
    shadows: bool = False  # draw shadows under sprites
    accent: Color = (255, 217, 160)  # the HUD's highlight colour
    square_cells: int = 1  # cells along the side of a square, which is a corridor's width
    floor_picture: Path | Literal["own"] | None = None
    health: int = 1  # of the player
    story: Story = field(default_factory=Story)
    sounds: Sounds = field(default_factory=Sounds, compare=False)  # a new sound rebuilds no chunk
    storeys: tuple[Path, ...] = ()  # the files of the storeys above the level's own
    storey_height: float | None = None  # world units from floor to floor; see Level
    # Returns these settings with a reader's `suggested_settings`. Set only while a level is read.
    with_suggested: "Callable[[Mapping[str, Any]], Settings] | None" = None

    @cached_property
    def tiles_and_decor(self) -> tuple[Tile, ...]:
        """Everything that can be drawn: the tiles, each decor's tile, and the used sprites."""
        used = [
            replace(tile, name=f"{tile.name}_used", art=tile.used_art, used_art=None)
            for tile in self.tiles
            if tile.used_art
        ]
        return *self.tiles, *(decor.tile for decor in self.decor), *used

    @cached_property
    def used_tiles(self) -> Array:
        """For each tile, the index into `tiles_and_decor` that draws it once it has given."""
        has_art = np.array([tile.used_art is not None for tile in self.tiles])
        twins = len(self.tiles) + len(self.decor) + np.cumsum(has_art) - 1
        return np.where(has_art, twins, np.arange(len(self.tiles)))

    @property
    def files(self) -> list[Path]:
        """The storeys, theme files, pictures and sounds that these settings refer to."""
        arts = [art for tile in self.tiles_and_decor for art in tile.arts]
        arts += filter(None, (self.sky, self.story.cover))
        picture = self.floor_picture if isinstance(self.floor_picture, Path) else None
        paths = [self.heights, picture, *self.storeys, *self.theme_files]
        paths += [art.path for art in arts] + [sound.path for sound in self.sounds.all()]
        return [path for path in paths if path]

    @property
    def fixed_cell(self) -> float | None:
        """The pixels along a cell's side, or None if that is to be detected."""
        is_guessed = self.auto and "cell" not in self.given
        return None if self.cell == "auto" or is_guessed else self.cell

    def last_decor(self, kind: str) -> Decor | None:
        """Return the last decor of a kind. Of vaults, and of roofs, only that one is built."""
        return next((each for each in reversed(self.decor) if each.kind == kind), None)

    def index(self, name: str) -> int:
        """Return the index of the tile with this name."""
        return [tile.name for tile in self.tiles].index(name)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The names of the pickups that some tile needs with no count."""
        needs = [need for tile in self.tiles for _, each in tile.conditions for need in each]
        needed = {need.name for need in needs if need.times is None}
        return tuple(tile.name for tile in self.tiles if tile.pickup and tile.name in needed)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Every name that can be held or is needed, in the order of the tiles."""
        gained = [name for tile in self.tiles for name in tile.names_gained]
        needed = [name for tile in self.tiles for name in sorted(tile.names_needed)]
        return tuple(dict.fromkeys(gained + needed))

    @property
    def is_open(self) -> Mask:
        """For each tile, whether it has a floor: all but walls, holes and "nothing"."""
        return ~self.of_kind("wall", "hole", "nothing")

    @property
    def stands_on_floor(self) -> Mask:
        """For each tile, whether it is a thing or the start, and so takes the floor round it."""
        return self.of_kind("sprite", "start", "exit")

    def of_kind(self, *kinds: str) -> Mask:
        """Return, for each tile, whether it is of one of these kinds."""
        return np.array([tile.kind in kinds for tile in self.tiles])
