"""Read maps in flat colours: one pixel per cell, enlarged, or as free shapes."""

from dataclasses import replace

import numpy as np

from ...grid import Bytes, CellGrid, Mask
from ..picture.enlargement import sample_cells
from ..picture.misreads import run_lengths
from .blocks import mark_doors
from .cells.fitting import Scale, fit_cells, passage_width
from .cells.margins import find_framed_picture
from .cells.marks import mark_start
from .cells.roles import assign_tiles
from .guess import SHARPEN, Guess, door_count_phrase
from .ink.drawing import Drawing
from .morphology import binary_open, border_values, dilate, label_regions, label_sizes
from .preprocess import PreparedImage
from .preprocess.dominant_colors import DominantColors

_MIN_FLAT_FRACTION = 0.85  # of the picture that its five commonest colours cover
_MIN_DOOR_CELL = 12  # pixels per cell from which door symbols can be detected
_PIXEL_ART_SIDE = 160  # pixels; a picture no larger is read at one pixel per cell
_LEVEL_SIDE, _MAX_COLORS = 512, 250  # pixels and colours, of a level whose every colour is meant
_NEAR_SHADE, _MAX_NEAR_SHADES = 8, 24  # of 255 per channel, and how many colours may lie so close
_MAX_EDGES = 0.6  # fraction of such a level's pixels that differ from the next
_MAX_BLENDS = 0.1  # fraction of those that lie between their neighbours' colours
_OPEN_BORDER = 0.8  # fraction of the border in floor, from which soft shapes are no map
_MIN_BLANK, _MIN_BLANK_SIDE = 0.02, 4  # fraction of an ink map in flat boxes of this many pixels
_MAX_SHORT_RUNS = 0.25  # fraction of a small enlargement's runs that are under half a cell long
_FAINT_LINE = 26  # of 255 in brightness; more than noise
_MIN_CELLS = 64  # along the longer side, for free shapes
_WORKING_SIDE = 1400  # pixels; larger pictures are downsampled


def read_enlarged_plain(prepared: PreparedImage, drawings: list[Drawing]) -> Guess | None:
    """Read an upscaled flat-colour map, with door symbols if its cells are large enough."""
    if not (found := prepared.enlargement):
        return None
    small, cells = prepared.downsample(found), found.cells
    is_striped = any((each == each[0]).all() for each in (small.labels, small.labels.T))
    if not _is_plain(small) or (is_striped and not prepared.settings.fixed_cell):
        return None  # stripes fit cells of any size
    if not prepared.settings.fixed_cell and _is_finer_pixel_art(prepared, cells):
        return None  # the cells fit a margin's strong edges, but not the level within
    roles = assign_tiles(small.labels, small, cells)
    grid, findings = roles.tiles, list[str]()
    kind, is_squares = "plain colours, enlarged", cells.cell == prepared.settings.square_cells
    is_floor = grid == prepared.settings.index("floor")
    if not is_floor.any():
        return None
    for drawing in drawings if cells.cell >= _MIN_DOOR_CELL else ():
        is_on_paper = sample_cells(drawing.darkness, cells, 3)[is_floor].mean() < 128
        if is_on_paper and (doors := mark_doors(grid, cells, drawing, drawing.density)):
            kind, findings = "a tabletop map of solid blocks", [*findings, door_count_phrase(doors)]
            is_squares = True
    findings += mark_start(grid, cells, prepared)
    unsure = prepared.blur_warnings(found)
    guess = roles.add_remarks_to(Guess(kind, grid, cells, findings, unsure, remedy=SHARPEN))
    return guess.subdivided(prepared.settings) if is_squares else guess


def read_plain(prepared: PreparedImage) -> Guess | None:
    """Read a flat-colour map at one pixel per cell if it is pixel art, or else as free shapes."""
    prepared = _with_every_color(prepared)
    if not _is_plain(prepared):
        return None
    cells = prepared.place_cells(CellGrid.over(prepared.image.size, 1))
    if not cells.is_pixels or not (prepared.settings.fixed_cell or _is_pixel_art(prepared)):
        return _read_shapes(prepared)
    roles = assign_tiles(_with_whole_lines(prepared), prepared, cells)
    findings = mark_start(roles.tiles, cells, prepared)
    return roles.add_remarks_to(Guess("plain colours", roles.tiles, cells, findings))


def is_too_fine_for_ink(prepared: PreparedImage) -> bool:
    """Return whether flat colours change every few pixels, leaving no room for a drawn floor."""
    if not prepared.dominant.is_exact or min(prepared.image.size) < 2:
        return False
    labels = prepared.labels
    is_flat = (labels[1:, 1:] == labels[:-1, 1:]) & (labels[1:, 1:] == labels[1:, :-1])
    return bool(binary_open(is_flat, _MIN_BLANK_SIDE).mean() < _MIN_BLANK)


def _read_shapes(prepared: PreparedImage) -> Guess | None:
    """Read flat-colour shapes that follow no grid, with about three cells across a passage."""
    step = 1 + max(prepared.image.size) // _WORKING_SIDE
    samples = replace(
        CellGrid.over(prepared.image.size, step),
        turn=prepared.turn,
        pivot=(prepared.image.width / 2, prepared.image.height / 2),
    )
    labels = _with_whole_lines(prepared, step)
    tiles = (roles := assign_tiles(labels, prepared, samples, is_shapes=True)).tiles
    is_open = tiles == prepared.settings.index("floor")
    if not prepared.dominant.is_exact and border_values(is_open).mean() > _OPEN_BORDER:
        return None  # specks or a figure on a plain ground
    passage = passage_width(tiles, prepared.settings)
    scale = Scale(min(passage / 3, max(tiles.shape) / _MIN_CELLS), passage, is_rough=True)
    guess = fit_cells("shapes in plain colours", tiles, step, prepared, scale)
    floors = label_sizes(label_regions(guess.grid == prepared.settings.index("floor")))
    area = guess.grid.size * labels[find_framed_picture(labels) or ...].size / labels.size
    if not prepared.dominant.is_exact and floors.max() < max(floors.sum(), area / 5) / 5:
        return None  # specks, such as stars or lettering
    return roles.add_remarks_to(guess.with_remarks(mark_start(guess.grid, guess.cells, prepared)))


def _is_finer_pixel_art(prepared: PreparedImage, cells: CellGrid) -> bool:
    """Return whether a small, sharp picture has much detail that these cells would lose."""
    if not prepared.dominant.is_exact or max(prepared.image.size) > _PIXEL_ART_SIDE:
        return False
    lengths, _ = run_lengths(prepared.labels)
    return bool(np.count_nonzero(lengths < cells.cell / 2) > _MAX_SHORT_RUNS * len(lengths))


def _with_whole_lines(prepared: PreparedImage, step: int = 1) -> Bytes:
    """Return every `step`th colour index, with the gaps in blurred thin lines closed.

    A black line between grey and white looks grey where it fades, and along its white side.
    """
    sampled = np.s_[step // 2 :: step, step // 2 :: step]
    labels, (colors, _, is_exact) = prepared.labels[sampled].copy(), prepared.dominant
    if is_exact or len(colors) < 3:
        return labels
    for sign in 1, -1:  # dark lines, then light ones
        tones = sign * colors.mean(axis=1)
        line, ground = np.argsort(tones)[:2]
        is_line, is_ground = labels == line, labels == ground
        if _is_thin(is_line) and not _is_thin(is_ground):
            shades = sign * prepared.pixels[sampled].mean(axis=2, dtype=np.float32)
            labels[is_ground & (shades < tones[ground] - _FAINT_LINE)] = line
            is_ground = labels == ground
            labels[is_ground & ~binary_open(is_ground, 2) & dilate(labels == line, 3)] = line
    return labels


def _is_thin(mask: Mask) -> bool:
    return bool(2 * np.count_nonzero(binary_open(mask, 3)) < np.count_nonzero(mask))


def _is_plain(prepared: PreparedImage) -> bool:
    """Return whether a few flat colours, and at least two, make up most of the picture."""
    colors, fractions, is_exact = prepared.dominant
    return len(colors) > 1 and bool(is_exact or fractions[:5].sum() >= _MIN_FLAT_FRACTION)


def _with_every_color(prepared: PreparedImage) -> PreparedImage:
    """Make each colour of a small level count, however many it has, unless some are blends."""
    if prepared.dominant.is_exact or prepared.lossy or prepared.turn:
        return prepared
    listed = max(prepared.image.size) <= _LEVEL_SIDE and prepared.image.getcolors(_MAX_COLORS)
    if not listed:
        return prepared
    counts, colors = (np.array(each) for each in zip(*sorted(listed, reverse=True), strict=True))
    is_near = np.abs(colors[:, None] - colors).max(axis=2) <= _NEAR_SHADE
    if np.count_nonzero(is_near.sum(axis=1) > 2) > _MAX_NEAR_SHADES:
        return prepared  # a ramp of tones
    pixels = prepared.pixels.astype(np.int16)
    steps = np.diff(pixels, axis=1)
    is_edge = np.asarray(steps.any(axis=2))
    # A blend lies between its neighbours in every channel, so the two steps go the same way.
    is_blend = is_edge[:, 1:] & (np.sign(steps[:, 1:]) == np.sign(steps[:, :-1])).all(axis=2)
    if is_edge.mean() > _MAX_EDGES or is_blend.sum() > _MAX_BLENDS * is_edge.sum():
        return prepared
    exact = DominantColors(colors.astype(np.uint8), counts / counts.sum(), True)
    return replace(prepared, known_dominant=exact)


def _is_pixel_art(prepared: PreparedImage) -> bool:
    """Return whether the picture is small, or has many 1 or 2 pixel details that are not blends."""
    lengths, _ = run_lengths(prepared.labels)
    if max(prepared.image.size) <= _PIXEL_ART_SIDE or not len(lengths):
        return True
    has_details = (lengths <= 2).mean() > 0.1
    return bool(has_details and (prepared.dominant.is_exact or np.count_nonzero(lengths > 2) < 10))
