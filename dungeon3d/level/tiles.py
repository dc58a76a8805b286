"""What a tile is and how a level is set up. No pixels of the level, no geometry."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from ..grid import Array, Bytes, Mask
from ..values import Color, Paint

KINDS = ("wall", "floor", "stairs", "sprite", "door", "secret", "start", "exit", "window")
TRIM = ("skirting", "cornice", "pillar", "arch", "beam", "bars")  # kinds of decor along edges
SCATTER = ("prop", "litter", "pendant", "banner", "sconce", "tree")  # and here and there
NOTHING = 0  # the index of the tile that has no geometry
BURIED = 0.6  # of a wall's height holds the foot of a tree
CHEST_WIDTH = 1.5  # times its height
GAMMA = 2.2
MAX_KEYS = 8  # kinds


def hex_color(color: Color | Array) -> str:
    return "#{:02X}{:02X}{:02X}".format(*color[:3])


def linear_color(color: Color | Array) -> Array:
    return (np.asarray(color, np.float32) / 255) ** GAMMA


@dataclass(frozen=True, eq=False)
class Art:
    """A texture or sprite sheet, decoded when it is first looked at."""

    decode: Callable[[], Bytes] = field(repr=False)
    size: tuple[int, int]  # of one frame, as the file's header has it
    pictures: int = 1
    path: Path | None = None
    cells: int = 1  # along each of its sides; more than one in a mosaic of variants

    @cached_property
    def pixels(self) -> Bytes:
        """(directions, frames, height, width, RGBA)"""
        return self.decode()

    @property
    def is_decoded(self) -> bool:
        return "pixels" in vars(self)

    @property
    def still(self) -> Array:
        """The first frame, seen from the front."""
        first: Array = self.pixels[0, 0]
        return first

    @property
    def aspect(self) -> float:
        # A photograph may turn out to lie on its side.
        width, height = self.still.shape[1::-1] if self.is_decoded else self.size
        return float(width / height)

    @cached_property
    def mean_color(self) -> Array:
        pixels = self.still.reshape(-1, 4)[:: 1 + self.still.size // 65536]
        return np.asarray(np.average(pixels[:, :3], axis=0, weights=pixels[:, 3] + 1e-3))

    @cached_property
    def glow_level(self) -> float:
        """Where the picture is brightest, from 0 at its foot to 1 at its top."""
        pixels = self.still[:, :: 1 + self.still.shape[1] // 256] / 255
        weights = (pixels[..., :3].mean(axis=2) ** 8 * pixels[..., 3]).sum(axis=1) + 1e-12
        return 1 - float(np.average(np.arange(len(weights)) + 0.5, weights=weights)) / len(weights)


@dataclass(frozen=True)
class Light:
    color: Color
    radius: float  # in cells


@dataclass(frozen=True)
class Tile:
    name: str
    kind: str  # one of KINDS or "nothing"; the look of a decor may also be "trim" or "decal"
    colors: tuple[Color, ...] = ()  # the first is the one to paint with
    symbol: str = ""
    art: Art | None = None
    ceiling_art: Art | None = None
    side_art: Art | None = None
    shape: str = "billboard"
    lift: float = 0.0  # of its foot above the floor
    hangs: bool = False  # from the ceiling
    fps: float = 6.0
    sprite_height: float = 2.0
    blocks: bool = False
    pickup: bool = False
    ripples: bool = False
    light: Light | None = None
    floor_height: float = 0.0  # above the ground
    headroom: float | None = None
    ceiling: bool | Literal["around", "between"] | None = None  # None leaves it to the settings
    wall_top: float | None = None  # above the ground
    needs: str = ""  # the name of its key
    hurts: bool = False
    chases: float = 0.0  # cells a second
    says: str = ""

    @property
    def color(self) -> Color:
        return self.colors[0] if self.colors else (120, 120, 120)

    @property
    def is_billboard(self) -> bool:
        return self.kind in ("sprite", "exit")

    @property
    def arts(self) -> list[Art]:
        return [art for art in (self.art, self.ceiling_art, self.side_art) if art]

    @property
    def is_cut_out(self) -> bool:
        """Parts of its picture are transparent."""
        return self.kind == "decal" or (self.is_billboard and self.shape == "billboard")

    @property
    def is_barred(self) -> bool:
        """Is open to sight, but no one can enter its cell."""
        return self.blocks and not self.is_billboard

    @property
    def glows(self) -> bool:
        """Is a sprite that needs no light on it."""
        return self.kind == "exit" or (self.is_billboard and self.light is not None)

    @property
    def sprite_width(self) -> float:
        if self.shape == "chest":
            return self.sprite_height * CHEST_WIDTH
        return self.sprite_height * (self.art.aspect if self.art else 1)

    @property
    def light_y(self) -> float:
        """How far above the floor its light would hang, if the ceiling allowed."""
        return math.inf if self.hangs else self.lift + self.glow_y

    @property
    def glow_y(self) -> float:
        """How far above its foot it is brightest."""
        return self.sprite_height * self.art.glow_level if self.is_billboard and self.art else 1.0


class Decor(NamedTuple):
    """Something that no one paints: it is put wherever it suits, and is never in the way."""

    kind: str  # one of TRIM or SCATTER
    tile: Tile  # its name, art and light
    height: float
    depth: float  # how far it stands out
    curve: float  # the radius of its corners
    spacing: int  # cells
    on: tuple[str, ...]  # the tiles that it suits; empty for all


class Hall(NamedTuple):
    """Wherever a square of `width` cells fits, the ceiling is higher by `rise`."""

    width: int
    rise: float


@dataclass(frozen=True)
class Settings:
    tiles: tuple[Tile, ...]
    chosen_colors: dict[Paint, int]  # the user's own, which win over the built-in shades
    chosen_symbols: dict[str, int]  # likewise, for reading text maps
    given: frozenset[str]  # the keys that the level's own file or an option sets
    auto: bool
    cell: float | Literal["auto"]
    wall_height: float
    ceiling: bool
    seal: bool
    background: Color
    ambient: float
    offset: tuple[float, float] | None = None
    heights: Path | None = None
    height_range: tuple[float, float] = (0, 8)
    sky: Art | None = None  # a panorama
    walls: str = "square"
    theme_files: tuple[Path, ...] = ()
    halls: tuple[Hall, ...] = ()  # narrowest first
    decor: tuple[Decor, ...] = ()
    ambient_color: Color | None = None
    fog: Color | None = None
    fog_distance: float = 32  # at which half of what is seen is fog
    shadows: bool = False
    accent: Color = (255, 217, 160)
    square_cells: int = 1  # cells along the side of a square, which is a corridor's width
    # While a level that names no theme is read: these settings as they would be with one.
    with_theme: "Callable[[str], Settings] | None" = None

    @cached_property
    def tiles_and_decor(self) -> tuple[Tile, ...]:
        """All that can be drawn: the tiles, and after them the decor."""
        return *self.tiles, *(decor.tile for decor in self.decor)

    @property
    def files(self) -> list[Path]:
        """The theme files and pictures that these settings name."""
        arts = [art for tile in self.tiles_and_decor for art in tile.arts]
        arts += [self.sky] if self.sky else []
        paths = [self.heights, *self.theme_files, *(art.path for art in arts)]
        return [path for path in paths if path]

    @property
    def fixed_cell(self) -> float | None:
        """The pixels to a cell's side, unless they are to be worked out."""
        is_open = self.auto and "cell" not in self.given
        return None if self.cell == "auto" or is_open else self.cell

    def index(self, name: str) -> int:
        return [tile.name for tile in self.tiles].index(name)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The pickups that some tile needs."""
        needed = {tile.needs for tile in self.tiles}
        return tuple(tile.name for tile in self.tiles if tile.name in needed)

    @property
    def is_open(self) -> Mask:
        """For each tile, whether it has a floor and a ceiling."""
        return ~self.of_kind("wall", "nothing")

    def of_kind(self, *kinds: str) -> Mask:
        """A bool for each tile."""
        return np.array([tile.kind in kinds for tile in self.tiles])
