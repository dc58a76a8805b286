"""Preprocess a picture for `--auto`, and cache the measurements that its readers share."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL import Image, ImageChops, ImageFilter

from ....errors import DungeonError
from ....grid import Array, Bytes, CellGrid, Mask
from ....level.colors import hex_color
from ....level.settings import Settings
from ...picture.colors import UNKNOWN_COLOR, classify_colors
from ...picture.enlargement import Enlargement, cell_colors, fit_enlargement
from ...picture.painting import is_dithered
from .dominant_colors import DominantColors, find_dominant_colors, label_pixels
from .scans import correct_lighting, estimate_skew, rotate_image
from .screenshots import remove_caption, remove_toolbars, remove_window

# Colours to put behind transparent pixels; the first that is rare is used.
_ALL_EDGES = 0.93  # fraction of edges; an enlargement that keeps more has no grid or hatching
_BACKDROPS = (255, 255, 255), (190, 190, 250), (250, 0, 250)
_MAX_SHARP_BLUR = 0.3  # edge width, in cells
_MIN_VIVID_CHROMA = 90  # of 255, between the highest and lowest channel
_MIN_REDNESS = 80  # of 255, above both green and blue


@dataclass(frozen=True, eq=False)
class PreparedImage:
    """An opaque RGB version of the input picture, with lazily computed measurements."""

    original: Image.Image  # mode P, RGB or RGBA
    image: Image.Image  # RGB
    lossy: str  # the name of the lossy format that it was saved in, or ""
    settings: Settings
    backdrop: tuple[int, int, int] | None  # the colour put behind transparent pixels
    turn: float = 0.0  # degrees by which `image` was deskewed
    is_reduced: bool = False  # downsampled from an enlargement, to one pixel per cell
    known_dominant: DominantColors | None = None  # saves computing `dominant` again

    @cached_property
    def pixels(self) -> Bytes:
        """The image as (H, W, 3) uint8."""
        return np.asarray(self.image)

    @cached_property
    def dominant(self) -> DominantColors:
        """The dominant colours of the image."""
        return self.known_dominant or find_dominant_colors(self.image, self.pixels, self.is_reduced)

    @cached_property
    def enlargement(self) -> Enlargement | None:
        """The detected cell grid if the image is upscaled, or None."""
        cell = self.settings.fixed_cell
        found = None if cell == 1 else fit_enlargement(self.pixels, cell)
        return found and found._replace(cells=self.place_cells(found.cells))

    def blur_warnings(self, found: Enlargement) -> list[str]:
        """Return a warning for the note if blur or compression leaves few clean pixels."""
        clear = found.cells.cell * max(1 - found.blur, 0.5)
        is_smeared = clear < (8 if self.lossy else 3 * (found.blur > _MAX_SHARP_BLUR))
        return ["about some cells, as their colours are smeared"] * bool(is_smeared)

    def downsample(self, found: Enlargement) -> "PreparedImage":
        """Downsample an enlargement to one pixel per cell."""
        image = Image.fromarray(cell_colors(self.pixels, found))
        # Cells under a title or symbol get mixed colours, so keep those found at full size.
        dominant = self.dominant if found.blur < _MAX_SHARP_BLUR else None
        return PreparedImage(image, image, "", self.settings, self.backdrop, 0, True, dominant)

    @cached_property
    def labels(self) -> Bytes:
        """The (H, W) index of each pixel's nearest dominant colour."""
        return label_pixels(self.image, self.dominant)

    @cached_property
    def red(self) -> Mask | None:
        """The (H, W) mask of red marks; None if there are none, or red is a main colour."""
        colors, fractions, _ = self.dominant
        if fractions @ is_red(colors) > (0.1 if len(colors) > 2 else 0):
            return None
        red, green, blue = self.image.split()
        redness = np.asarray(ImageChops.subtract(red, ImageChops.lighter(green, blue)))
        if redness.max() <= _MIN_REDNESS:
            return None
        found = redness > _MIN_REDNESS
        found[found] = is_red(self.pixels[found])
        return found if found.any() else None

    @property
    def is_clearly_enlarged(self) -> bool:
        """Whether cells of over two pixels account for nearly all of its edges."""
        found = self.enlargement
        return bool(found and found.kept > _ALL_EDGES and found.cells.cell > 2)

    @cached_property
    def chosen_tiles(self) -> Bytes:
        """The tile that the user assigned to each dominant colour, or UNKNOWN_COLOR."""
        if self.dominant.is_numbers:  # the nearest colour is no match
            chosen, colors = self.settings.chosen_colors, self.dominant.colors.tolist()
            other = chosen.get("other", UNKNOWN_COLOR)
            return np.array([chosen.get(tuple(each), other) for each in colors], np.uint8)
        unknown = replace(
            self.settings, tiles=tuple(replace(t, colors=()) for t in self.settings.tiles)
        )
        tiles = classify_colors(self.dominant.colors, unknown).tiles
        tiles[~np.isin(tiles, list(self.settings.chosen_colors.values()))] = UNKNOWN_COLOR
        tiles[self.is_transparent] = self.settings.chosen_colors.get("transparent", UNKNOWN_COLOR)
        return tiles

    @property
    def is_transparent(self) -> Mask:
        """Whether each dominant colour stands for transparent pixels."""
        gaps = np.abs(self.dominant.colors - np.array(self.backdrop or -99)).max(axis=1)
        return np.asarray(gaps < 8)

    def color_name(self, index: int) -> str:
        """Name a dominant colour for a message: its hex code, or "transparent"."""
        return (
            "transparent" if self.is_transparent[index] else hex_color(self.dominant.colors[index])
        )

    def clean_up(self) -> "PreparedImage":
        """Remove a screenshot's toolbars, window and caption, and a scan's uneven lighting.

        Returns `self` if nothing changes.
        """
        if self.dominant.is_exact:
            image = remove_window(self.image, self.dominant)
        else:
            image = correct_lighting(
                remove_caption(remove_window(remove_toolbars(self.image), self.dominant))
            )
        return self if image is self.image else replace(self, original=image, image=image)

    def deskew(self) -> "PreparedImage":
        """Rotate a crooked scan upright, unless the user gave a cell size or offset."""
        is_placed = self.settings.fixed_cell or self.settings.offset
        if is_placed or not (turn := estimate_skew(self.image)):
            return self
        dominant = self.dominant._replace(is_exact=False)
        return replace(
            self, image=rotate_image(self.image, turn), turn=turn, known_dominant=dominant
        )

    def place_cells(self, found: CellGrid) -> CellGrid:
        """Apply the user's cell size and offset to a detected grid, and record the deskew angle."""
        cells, cell, offset = found, self.settings.fixed_cell, self.settings.offset
        if offset or (cell and abs(cell / found.cell - 1) >= 0.002):
            offset = offset or (found.offset if cell != 1 else (0, 0))
            cells = CellGrid.over(self.image.size, cell or found.cell, offset)
        return replace(cells, turn=self.turn, pivot=(self.image.width / 2, self.image.height / 2))


def prepare_image(image: Image.Image, lossy: str, settings: Settings) -> PreparedImage:
    """Flatten a `normalize_mode` picture's transparency, blur away any dithering, and wrap it."""
    opaque, backdrop = image.convert("RGB") if image.mode != "RGB" else image, None
    if image.mode == "RGBA":
        small = np.asarray(image.resize((256, 256), Image.Resampling.NEAREST))
        used = small[small[..., 3] >= 128, :3].astype(int)
        backdrop = min(
            _BACKDROPS, key=lambda c: (np.abs(used - c).max(axis=1) < 48).sum() * 50 > len(used)
        )
        opaque = Image.new("RGB", image.size, backdrop)
        opaque.paste(image, mask=image)
    elif is_dithered(image) and min(image.size) > 200:
        opaque = opaque.filter(ImageFilter.BoxBlur(1))
    prepared = PreparedImage(image, opaque, lossy, settings, backdrop)
    if prepared.dominant.is_exact and len(prepared.dominant.colors) == 1 and backdrop:
        raise DungeonError("no tile found: the whole picture is transparent")
    return prepared


def is_vivid(colors: Array) -> Mask:
    """Mark which (n, 3) colours are saturated. Greys and tints are usually paper or shading."""
    return np.asarray(np.ptp(colors, axis=1) > _MIN_VIVID_CHROMA)


def is_red(colors: Array) -> Mask:
    """Mark which (n, 3) colours are clearly red: not orange, brown, pink or brick red."""
    red, green, blue = colors.T.astype(np.int16)
    is_pure = (np.maximum(green, blue) < 0.45 * red) & (np.abs(green - blue) < 0.25 * red)
    return np.asarray(is_pure & (red > 160))
