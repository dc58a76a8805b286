"""Read pictures in the tiles' own colours: an ordinary level, or an enlarged one."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL import Image

from ...grid import Bytes, CellGrid, adjacent_to, histogram, lookup
from ...level.settings import Settings
from ...level.tiles import NOTHING
from ..image import index_colors, thumbnail
from ..picture.colors import UNKNOWN_COLOR, classify_colors
from ..picture.enlargement import sample_cells
from ..picture.misreads import is_painted_large
from ..picture.painting import SAFE_LOSSY_CELL, read_painting
from ..reading import Reading, tile_count_warning
from .guess import NAME_COLORS, SHARPEN, Guess
from .morphology import binary_open, border_values, label_regions, label_sizes, largest_region
from .preprocess import PreparedImage, is_vivid

_MIN_FLAT_FRACTION = 0.7  # of a large picture that its dominant colours cover
_SMALL_SIDE = 160  # pixels; a picture no larger need not be in flat colours
_WORKING_SIDE = 1600  # pixels; larger pictures are downsampled
_MAX_SHARP_BLUR = 0.15  # edge width, in cells
_MAX_MIXED_CELLS = 0.4  # cells crossed by an edge, per cell at a colour boundary
_MAX_ASTRAY = 0.2  # fraction of large dabs that lies in cells which they do not fill
_MIN_DAB_CELL = 6  # pixels; smaller cells are too smeared to tell from dabs
_MIN_TINT = 150  # of 255 in every channel, for tinted paper
_MAX_BLACK = 72  # of 255 in every channel
_MAX_ODD, _FEW_CELLS = 0.4, 20  # gates and cells of unknown colour: to a floor cell, and in all
_ALL_ROUND = 0.9  # fraction of the border
_MIN_PATHS, _MIN_JOINED = 0.5, 0.8  # of walls that may be paths: to a floor cell, and in one piece
_CERTAIN_DISTANCE = 8  # ΔE within which a special floor, such as water, is recognized


@dataclass(frozen=True, eq=False)
class Painting:
    """A picture that was found to use the tiles' own colours."""

    prepared: PreparedImage
    level_name: str  # stands for the file in the commands that messages suggest
    color_tiles: Bytes  # the tile of each dominant colour
    is_bare: bool  # nearly all of it is floor or blank

    @cached_property
    def step(self) -> int:
        """The downsampling factor from the picture to `tiles`."""
        return 1 + max(self.prepared.image.size) // _WORKING_SIDE

    @cached_property
    def thumbnail(self) -> Image.Image:
        """The picture, downsampled by `step`."""
        return thumbnail(self.prepared.image, _WORKING_SIDE)[0]

    @cached_property
    def tiles(self) -> Bytes:
        """The tile of each downsampled pixel by its colour alone, with black read as wall."""
        settings = self.prepared.settings
        picture = index_colors(self.thumbnail)
        tiles = classify_colors(picture.colors, settings).tiles
        is_blank = np.isin(tiles, (NOTHING, UNKNOWN_COLOR))
        if settings.chosen_colors.get((0, 0, 0)) != NOTHING:
            tiles[is_blank & (picture.colors.max(axis=1) < _MAX_BLACK)] = settings.index("wall")
        if self.prepared.backdrop:
            is_transparent = (picture.colors == self.prepared.backdrop).all(axis=1)
            tiles[is_transparent] = settings.chosen_colors.get("transparent", NOTHING)
        return lookup(tiles, picture.pixels)

    def is_large(self, thinnest: int) -> bool:
        """Return whether it has several pixels per cell; see `is_painted_large`."""
        prepared, settings = self.prepared, self.prepared.settings
        if settings.fixed_cell:
            return settings.fixed_cell > 1
        if prepared.dominant.is_exact:
            return is_painted_large(lookup(self.color_tiles, prepared.labels), settings, thinnest)
        return is_painted_large(self.tiles, settings, thinnest, blurred=True)

    def read(self, cells: CellGrid) -> Reading:
        """Read it as an ordinary level on this cell grid."""
        prepared = self.prepared
        lossy = "reduction" if prepared.is_reduced else prepared.lossy  # so skip unmixing
        return read_painting(prepared.original, lossy, cells, prepared.settings, self.level_name)


def find_painting(prepared: PreparedImage, level_name: str) -> Painting | None:
    """Return the picture as a Painting if it uses the tiles' colours, or else None.

    Its floor must be in a floor's colour, and it must be more than a two-colour drawing.
    """
    prepared = _ignore_tinted_paper(prepared)
    settings, (colors, fractions, is_exact) = prepared.settings, prepared.dominant
    tiles, distances = classify_colors(colors, settings)
    tiles[prepared.is_transparent] = settings.chosen_colors.get("transparent", NOTHING)
    if (
        not is_exact
        and fractions.sum() < _MIN_FLAT_FRACTION
        and max(prepared.image.size) > _SMALL_SIDE
    ):
        return None

    def fraction_of(*kinds: str) -> float:
        return float(fractions @ lookup(settings.of_kind(*kinds), tiles))

    is_meant = (distances < _CERTAIN_DISTANCE) & (
        is_vivid(colors) | (prepared.chosen_tiles != UNKNOWN_COLOR)
    )
    is_floor = (tiles == settings.index("floor")) | is_meant
    is_floor &= lookup(settings.of_kind("floor"), tiles)
    has_own_floor = (is_floor & (prepared.chosen_tiles == UNKNOWN_COLOR)).any()
    if (
        not has_own_floor
        and np.count_nonzero(fractions > 0.002) <= 3
        and not fraction_of("door", "sprite")
    ):
        return None  # a drawing whose colours the user assigned

    is_white = (tiles == NOTHING) & (colors.max(axis=1) >= _MAX_BLACK)
    white, black = fractions @ is_white, fractions @ ((tiles == NOTHING) & ~is_white)
    floor, unknown, painted = (
        fractions @ each for each in (is_floor, tiles == UNKNOWN_COLOR, tiles != NOTHING)
    )
    if not floor or floor < 0.08 * painted or floor < 0.25 * min(white, black):
        return None  # a few marks on a drawing
    if unknown > 0.6 * painted:
        return None
    if fraction_of("wall") > floor / 25 or fraction_of("sprite", "exit", "door") > floor / 999:
        return Painting(prepared, level_name, tiles, is_bare=False)
    # Without walls it is a floor on blank paper, or else a drawing in two colours.
    is_level = (
        fraction_of("wall") or floor > 0.99 or is_white[border_values(prepared.labels)].mean() > 0.9
    )
    is_level = settings.seal or (is_level and unknown < floor / 20)
    return Painting(prepared, level_name, tiles, is_bare=True) if is_level else None


def _ignore_tinted_paper(prepared: PreparedImage) -> PreparedImage:
    """Make a pale background colour that surrounds the walls mean nothing, as white does."""
    settings, (colors, fractions, _) = prepared.settings, prepared.dominant
    tiles = classify_colors(colors, settings).tiles
    paper = np.abs(colors - np.median(border_values(prepared.pixels), axis=0)).max(axis=1).argmin()
    is_tint = (
        tiles[paper] == UNKNOWN_COLOR
        and colors[paper].min() > _MIN_TINT
        and not prepared.is_transparent[paper]
    )
    has_walls = fractions @ (tiles == settings.index("wall")) > 0.005
    if not is_tint or not has_walls or prepared.chosen_tiles[paper] != UNKNOWN_COLOR:
        return prepared
    chosen = settings.chosen_colors | {tuple(colors[paper].tolist()): NOTHING}
    return replace(
        prepared, settings=replace(settings, chosen_colors=chosen), known_dominant=prepared.dominant
    )


def read_level(painting: Painting) -> Guess:
    """Read a painting unchanged, at one pixel per cell unless the user gave a cell size."""
    prepared = painting.prepared
    cells = prepared.place_cells(CellGrid.over(prepared.image.size, 1))
    reading = painting.read(cells)
    unsure = [f"whether it is a level, as {reading.misread_warning}"] * bool(
        reading.misread_warning
    )
    guess = Guess("a level, as it is", reading.grid, cells, (), unsure, painted_reading=reading)
    return guess._replace(remedy=f"{NAME_COLORS}, or how many pixels make a cell with --cell N")


def is_implausible(level: Guess, settings: Settings) -> bool:
    """Return whether a picture that was read in the tiles' colours is unlike any painted level."""
    counts = histogram(level.grid, 256)
    gates = counts[: len(settings.tiles)] @ settings.of_kind("door", "secret")
    unknown = level.painted_reading and level.painted_reading.unknown_colors
    odd = gates + (len(unknown.colors) if unknown else 0)
    floors = counts[: len(settings.tiles)] @ settings.of_kind("floor")
    return bool(odd > max(_MAX_ODD * floors, _FEW_CELLS) or tile_count_warning(counts, settings))


def doubt_if_inside_out(level: Guess, prepared: PreparedImage) -> Guess:
    """Add a doubt to a level whose floor looks like hedges round paths in the wall's colour.

    An outdoor level has floor all round too, but little wall, or things that stand on its floor.
    """
    settings = prepared.settings
    wall, floor = settings.index("wall"), settings.index("floor")
    if settings.chosen_colors or (border_values(level.grid) == floor).mean() < _ALL_ROUND:
        return level
    is_wall, is_floor = level.grid == wall, level.grid == floor
    by_things = adjacent_to(~is_wall & ~is_floor)
    walls = np.count_nonzero(is_wall)
    if (
        walls < _MIN_PATHS * np.count_nonzero(is_floor)
        or np.count_nonzero(largest_region(is_wall)) < _MIN_JOINED * walls
        or np.count_nonzero(by_things & is_floor) > np.count_nonzero(by_things & is_wall)
    ):
        return level
    tiles = classify_colors(prepared.dominant.colors, settings).tiles
    green, grey = (prepared.color_name(int(np.argmax(tiles == tile))) for tile in (floor, wall))
    return level._replace(
        unsure=["which colour is wall, as floor goes all round it"],
        remedy=f'add --color "wall={green}" --color "floor={grey}"',
    )


def read_enlarged_level(
    prepared: PreparedImage, painting: Painting | None, level_name: str
) -> Guess | None:
    """Read an upscaled level; None if the picture is not one.

    `painting` may be None: a smooth enlargement is mostly blends, and shows the tiles' colours only
    after downsampling.
    """
    if not painting and (prepared.dominant.is_exact or not _has_floor_color(prepared)):
        return None
    if not (found := prepared.enlargement):
        return None
    is_sharp = found.blur < _MAX_SHARP_BLUR
    if not prepared.settings.fixed_cell and (
        (painting and _has_dabs_off_grid(painting, found.cells))
        or (
            found.blur < 2 * _MAX_SHARP_BLUR
            and _mixed_cell_ratio(prepared, found.cells) > _MAX_MIXED_CELLS
        )
    ):
        return None  # freehand, and near a grid by chance
    small = find_painting(prepared.downsample(found), level_name)
    is_unsmeared = not prepared.lossy or found.cells.cell >= SAFE_LOSSY_CELL
    if painting and (prepared.dominant.is_exact or (is_sharp and is_unsmeared)):
        reading = painting.read(found.cells)  # this finds spots smaller than a cell too
    elif small:
        reading = small.read(CellGrid.over(small.prepared.image.size, 1))
    else:
        return None
    plain = reading._replace(notes=[])  # its advice assumes one pixel per cell
    unsure = prepared.blur_warnings(found)
    return Guess(
        "an enlarged level",
        plain.grid,
        found.cells,
        (),
        unsure,
        painted_reading=plain,
        remedy=SHARPEN,
    )


def _has_dabs_off_grid(painting: Painting, cells: CellGrid) -> bool:
    """Return whether things that are larger than a cell ignore the cells, as round dabs do."""
    cells = cells.scaled(1 / painting.step)
    if cells.cell < _MIN_DAB_CELL:
        return False
    is_thing = painting.prepared.settings.stands_on_floor
    dabs = label_regions(binary_open(lookup(is_thing, painting.tiles), cells.cell / 2))
    covered = cells.sums((label_sizes(dabs) > 1.2 * cells.cell**2)[dabs]) / cells.cell**2
    return bool(covered[covered < 0.6].sum() > _MAX_ASTRAY * covered.sum())


def _mixed_cell_ratio(prepared: PreparedImage, cells: CellGrid) -> float:
    """Return the number of cells that an edge runs through, per cell at a colour boundary."""
    labels = sample_cells(prepared.labels, cells, 5, 0.75)
    middles = labels[..., 2:3, 2:3]
    is_mixed = (labels != middles).mean(axis=(2, 3)) > 0.15
    is_on_a_border = np.diff(middles[..., 0, 0], axis=0, prepend=0) != 0
    is_on_a_border |= np.diff(middles[..., 0, 0], axis=1, prepend=0) != 0
    return float(is_mixed.sum() / max(is_on_a_border.sum(), 1))


def _has_floor_color(prepared: PreparedImage) -> bool:
    return (
        prepared.settings.index("floor")
        in classify_colors(prepared.dominant.colors, prepared.settings).tiles
    )
