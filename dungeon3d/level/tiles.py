"""The types of cell, and of decor."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..values import Color
from .art import Art
from .needs import Line, Needs
from .voxels import SLAB_DEPTH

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
DRAWING_PREFIX = "drawing_"  # of the tile of each sprite that is cut from a painting
TREE_DEPTH = 0.6  # how far a tree's foot lies below its wall's top, as a fraction of `wall_height`
CHEST_WIDTH = 1.5  # a chest's width over its height
WRAPPED = "chest", "spikes"  # shapes that wear their texture, rather than take its outline
_DEPTHS = {"chest": 1 / CHEST_WIDTH, "slab": SLAB_DEPTH, "spikes": 0.6}  # over their widths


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
