"""Tile types, their art, decor types and a level's settings: all of a level but its grid."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from ..grid import Array, Bytes, Mask
from ..values import Color, Paint
from .needs import Line, Needs
from .sounds import Sounds
from .voxels import SLAB_DEPTH, Voxels

KINDS = (
    "wall",
    "floor",
    "stairs",
    "sprite",
    "door",
    "secret",
    "start",
    "exit",
    "window",
    "fence",
    "hole",
)
TRIM = ("skirting", "cornice", "pillar", "arch", "beam", "bars", "vault", "roof")  # built to fit
SCATTER = ("prop", "litter", "pendant", "banner", "sconce", "tree")  # decor placed singly
SHAPES = ("billboard", "chest", "round", "slab", "box", "spikes")  # of a sprite that has a picture
ARRANGEMENTS = ("end", "corner", "middle", "wall", "rows")  # of furniture; earlier ones win
MOTES = "motes"  # decor that drifts in the air
NOTHING = 0  # the index of the tile that has no geometry
TREE_DEPTH = 0.6  # how far a tree's foot lies below its wall's top, as a fraction of `wall_height`
CHEST_WIDTH = 1.5  # a chest's width over its height
WRAPPED = "chest", "spikes"  # shapes that wear their texture, rather than take its outline
_DEPTHS = {"chest": 1 / CHEST_WIDTH, "slab": SLAB_DEPTH, "spikes": 0.6}  # over their widths
HOLE_ALPHA = 128  # of 255; a texel with less is a hole in its picture
GLOW_ALPHA = 254  # marks the texels that shine, in a picture that has no other partial alpha
GAMMA = 2.2  # the exponent that converts sRGB to linear light
MAX_STOREYS = 8  # in one level, with its own


def hex_color(color: Color | Array) -> str:
    """Format a colour as #RRGGBB."""
    return "#{:02X}{:02X}{:02X}".format(*color[:3])


def linear_color(color: Color | Array) -> Array:
    """Convert an sRGB colour, 0 to 255, to linear light, 0 to 1."""
    return (np.asarray(color, np.float32) / 255) ** GAMMA


class Frames(NamedTuple):
    """The pictures across a sprite sheet, in this order. The last two kinds are in its top row."""

    walk: int = 1  # the loop that it usually shows
    strike: int = 0
    fall: int = 0


@dataclass(frozen=True, eq=False)
class Art:
    """A texture or sprite sheet, decoded when its pixels are first needed."""

    decode: Callable[[], Bytes] = field(repr=False)
    size: tuple[int, int]  # width and height of one frame in pixels, from the file's header
    pictures: int = 1  # frames × directions
    path: Path | None = None
    frames: Frames = field(default_factory=Frames)
    squares: int = 1  # squares that it covers along each side; more than 1 for a mosaic of variants
    voxels: Voxels | None = field(default=None, repr=False)  # of a model; the picture is its front

    @cached_property
    def pixels(self) -> Bytes:
        """The decoded image: (directions, frames, height, width, RGBA)."""
        return self.decode()

    @property
    def is_decoded(self) -> bool:
        """Whether `pixels` has been read yet."""
        return "pixels" in vars(self)

    @property
    def still(self) -> Array:
        """(height, width, RGBA): the first frame, seen from the front."""
        first: Array = self.pixels[0, 0]
        return first

    @property
    def aspect(self) -> float:
        """A frame's width over its height."""
        # Decoding a photograph may rotate it, so the header's size is only a fallback.
        width, height = self.still.shape[1::-1] if self.is_decoded else self.size
        return float(width / height)

    @cached_property
    def has_holes(self) -> bool:
        """Whether part of the first frame is transparent."""
        return bool(self.still[..., 3].min() < HOLE_ALPHA)

    @cached_property
    def has_glow(self) -> bool:
        """Whether some of its texels shine; see GLOW_ALPHA."""
        alphas = self.pixels[..., 3]
        partial = alphas[(alphas > 0) & (alphas < 255)]
        return bool(len(partial) and (partial == GLOW_ALPHA).all())

    @cached_property
    def mean_color(self) -> Array:
        """The mean RGB of the first frame, 0 to 255, weighted by opacity."""
        pixels = self.still.reshape(-1, 4)[:: 1 + self.still.size // 65536]
        return np.asarray(np.average(pixels[:, :3], axis=0, weights=pixels[:, 3] + 1e-3))

    @cached_property
    def brightest_height(self) -> float:
        """The height of the picture's brightest part, from 0 at its foot to 1 at its top."""
        pixels = self.still[:, :: 1 + self.still.shape[1] // 256] / 255
        weights = (pixels[..., :3].mean(axis=2) ** 8 * pixels[..., 3]).sum(axis=1) + 1e-12
        return 1 - float(np.average(np.arange(len(weights)) + 0.5, weights=weights)) / len(weights)


@dataclass(frozen=True)
class Light:
    """A point light that a tile, a decor or the lantern gives off."""

    color: Color
    radius: float  # in squares


@dataclass(frozen=True)
class Tile:
    """A type of cell, or the appearance of a decor. Heights are in world units."""

    name: str
    kind: str  # one of KINDS or "nothing"; a decor's tile may also be "trim" or "decal"
    colors: tuple[Color, ...] = ()  # the first is the one to paint with
    symbol: str = ""  # its character in text maps
    art: Art | None = None
    ceiling_art: Art | None = None
    side_art: Art | None = None  # for the vertical faces below a floor
    shape: str = "billboard"  # one of SHAPES
    lift: float = 0.0  # height of a sprite's foot above the floor
    hangs: bool = False  # from the ceiling
    fps: float = 6.0  # animation frames a second
    sprite_height: float = 2.0  # also of a fence
    blocks: bool = False  # the player cannot walk through it
    pickup: bool = False  # the player collects it by touching it
    ripples: bool = False  # its texture is animated like water
    opacity: float = 1.0  # of a floor with ripples; under 1, its bed shows through
    light: Light | None = None
    floor_height: float = 0.0  # above the ground
    headroom: float | None = None  # from its floor to its ceiling; None for the default
    # Whether it has a ceiling. None follows the settings; the two rules are in heights/open_sky.py.
    ceiling: bool | Literal["around", "between"] | None = None
    wall_top: float | None = None  # above the ground
    needs: Needs = ()  # until they are met it does not open, give, teleport or take blows
    gives: tuple[str, ...] = ()  # names, once for each thing or patch
    until: Needs = ()  # it vanishes once they are met
    automatic: bool = False  # a gate that opens by itself when its needs are met
    leads_to: str = ""  # the name of the tile that it teleports the player to
    checkpoint: bool = False
    health: int = 0  # the blows that fell it; 0 if it cannot be struck
    heals: bool = False
    used_art: Art | None = None  # its picture once it has given
    hurts: bool = False
    chases: float = 0.0  # its speed towards the player, in squares a second
    says: tuple[Line, ...] = ()  # the last whose needs are met is shown

    @property
    def color(self) -> Color:
        """The colour to paint this tile with, or else grey; black for a hole."""
        return self.colors[0] if self.colors else (0, 0, 0) if self.kind == "hole" else (120,) * 3

    @property
    def is_billboard(self) -> bool:
        """Whether it is a sprite or an exit, of any `shape`."""
        return self.kind in ("sprite", "exit")

    @property
    def has_voxels(self) -> bool:
        """Whether it is a solid that is made of voxels, from a model or from its picture."""
        return bool(self.art and self.art.voxels) or self.shape not in ("billboard", *WRAPPED)

    @property
    def is_solid(self) -> bool:
        """Whether it is a sprite that is drawn as a mesh, and not turned to the eye."""
        return self.shape in WRAPPED or self.has_voxels

    @property
    def arts(self) -> list[Art]:
        """All of its textures."""
        return [art for art in (self.art, self.ceiling_art, self.side_art, self.used_art) if art]

    @property
    def names_gained(self) -> tuple[str, ...]:
        """The names that the player gains from each one: a pickup's own, and its gifts."""
        return (self.name, *self.gives) if self.pickup and not self.heals else self.gives

    @property
    def conditions(self) -> list[tuple[str, Needs]]:
        """All of its needs, each with the key that they are written under."""
        lines = [("says", line.needs) for line in self.says]
        return [("needs", self.needs), ("until", self.until), *lines]

    @property
    def names_needed(self) -> set[str]:
        """The names that its conditions ask for."""
        return {need.name for _, needs in self.conditions for need in needs}

    @property
    def is_usable(self) -> bool:
        """Whether it is a sprite that `use` acts on: a foe, or an obstacle that gives."""
        is_obstacle = self.kind == "sprite" and self.blocks and not self.pickup
        return bool(self.health or (is_obstacle and self.gives))

    @property
    def is_cut_out(self) -> bool:
        """Whether it is alpha-tested: a decal, a fence, a flat sprite or a door with holes."""
        if self.kind == "door":
            return bool(self.art and self.art.has_holes)
        return self.kind in ("decal", "fence") or (self.is_billboard and not self.is_solid)

    @property
    def blocks_cell(self) -> bool:
        """Whether it blocks movement through its whole cell, though not sight."""
        return self.blocks and not self.is_billboard

    @property
    def glows(self) -> bool:
        """Whether it is a sprite that is drawn at full brightness: an exit or a lamp."""
        return self.kind == "exit" or (self.is_billboard and self.light is not None)

    @property
    def sprite_width(self) -> float:
        """The width of its sprite, in world units."""
        if self.shape == "chest" and not self.has_voxels:
            return self.sprite_height * CHEST_WIDTH
        return self.sprite_height * (self.art.aspect if self.art else 1)

    @property
    def sprite_depth(self) -> float:
        """The depth of its sprite from front to back, in world units."""
        if self.art and self.art.voxels:
            high, deep, _ = self.art.voxels.kinds.shape
            return float(self.sprite_height * deep / high)
        return self.sprite_width * _DEPTHS.get(self.shape, 1)

    @property
    def sprite_span(self) -> float:
        """The most that its sprite can measure across, however it is turned."""
        return math.hypot(self.sprite_width, self.sprite_depth * self.is_solid)

    @property
    def light_y(self) -> float:
        """The height of its light above the floor; infinite if it hangs from the ceiling."""
        return math.inf if self.hangs else self.lift + self.glow_y

    @property
    def glow_y(self) -> float:
        """The height of its brightest part above its foot."""
        return (
            self.sprite_height * self.art.brightest_height
            if self.is_billboard and self.art
            else 1.0
        )


class Decor(NamedTuple):
    """A type of trim or scatter. It is placed automatically, and never blocks the player."""

    kind: str  # one of TRIM or SCATTER, or MOTES
    tile: Tile  # its name, art and light
    height: float  # world units
    depth: float  # world units by which it stands out
    curve: float  # the radius of its corners, in world units
    spacing: int  # squares from one to the next
    on: tuple[str, ...]  # the names of the tiles that it may be placed on; empty for all
    rooms: tuple[tuple[str, str], ...] = ()  # of furniture: purposes, each with its arrangement
    speed: float = 0  # of motes, in world units a second upwards
    rough: float = 0  # from 0 for dressed stone to 1 for broken rock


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

    def of_kind(self, *kinds: str) -> Mask:
        """Return, for each tile, whether it is of one of these kinds."""
        return np.array([tile.kind in kinds for tile in self.tiles])
