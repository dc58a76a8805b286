"""Suggest `--floor-at` and `--rock-at`, and obey them by repairing the area round each pixel."""

import cmath
import math
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from ...errors import DungeonError, count_with_noun
from ...grid import Bytes, CellGrid, Mask, lookup
from ...grid.regions import connected_to_border
from ...level.settings import Settings
from ...level.tiles import NOTHING
from .guess import NAME_PIXEL, Guess, count_doors, door_count_phrase, drawing_count_phrase
from .morphology import (
    binary_open,
    border_values,
    dilate,
    label_regions,
    label_sizes,
    largest_region,
    region_at,
)

_WORKING_SIDE = 1600  # pixels; larger pictures are downsampled
_SAME_COLOR = 8  # of 255 per channel, at one pixel to a cell
_SAME_TONE, _SAME_HUE = 110, 40  # of 255 elsewhere; shadows and faint grid lines part no area
_HAIRLINE = 1 / 14  # squares; a thinner line is ruling, and no wall
_CLEAR = 0.97  # fraction of a cell that an area covers if no wall runs through it


class Hint(NamedTuple):
    """A pixel of the original picture that the user declares open or solid."""

    x: int
    y: int
    is_floor: bool

    def __str__(self) -> str:
        return f"--{'floor' if self.is_floor else 'rock'}-at {self.x},{self.y}"

    def position(self, cells: CellGrid) -> tuple[float, float]:
        """Return the (row, col) of the pixel's middle in cells, with fractions."""
        pivot = complex(*cells.pivot)
        from_pivot = complex(self.x + 0.5, self.y + 0.5) - pivot
        upright = pivot + from_pivot * cmath.rect(1, -math.radians(cells.turn))
        height = cells.ys[1] - cells.ys[0]
        return (upright.imag - cells.ys[0]) / height, (upright.real - cells.xs[0]) / cells.cell

    def cell(self, cells: CellGrid, shape: tuple[int, ...]) -> tuple[int, int] | None:
        """Return the (row, col) that holds the pixel; None if it is beyond a grid of `shape`."""
        row, col = map(math.floor, self.position(cells))
        return (row, col) if 0 <= row < shape[0] and 0 <= col < shape[1] else None

    def holds(self, is_open: Mask, cells: CellGrid) -> bool:
        """Return whether a (rows, cols) mask of open cells agrees with the hint."""
        cell = self.cell(cells, is_open.shape)
        return bool(cell and is_open[cell]) == self.is_floor


def given_hints(settings: Settings) -> list[Hint]:
    """Return the user's hints, those for floor first."""
    floors = [Hint(x, y, True) for x, y in settings.floor_at]
    return floors + [Hint(x, y, False) for x, y in settings.rock_at]


def hint_for(area: Mask, cells: CellGrid, is_floor: bool) -> str:
    """Return a `Guess.remedy` for the middle of a (rows, cols) area's largest part, or ""."""
    if not area.any():
        return ""
    area, size = np.pad(largest_region(area), 1), 3
    while (core := ~dilate(~area, size)).any():
        area, size = core, 2 * size - 1
    row, col = np.argwhere(area)[np.count_nonzero(area) // 2].tolist()
    return f"add {Hint(*cells.corner_of(col - 0.5, row - 0.5), is_floor)}"


def is_hinted(area: Mask, cells: CellGrid, settings: Settings) -> bool:
    """Return whether one of the user's hints lies in a (rows, cols) area."""
    places = (hint.cell(cells, area.shape) for hint in given_hints(settings))
    return any(area[place] for place in places if place)


def suggest_remedy(guess: Guess, settings: Settings) -> str:
    """Return a guess's own remedy, unless the user has tried it, or else the likeliest hint.

    That opens the thinnest wall before a cut-off floor, or a room that was taken for rock, or
    fills a cut-off floor. It never names an area that the user has settled.
    """
    if guess.remedy not in ["", *(f"add {hint}" for hint in given_hints(settings))]:
        return guess.remedy
    cells, side = guess.cells, settings.square_cells
    is_open = lookup(settings.is_open, guess.grid)
    main = largest_region(is_open)
    apart = largest_region(is_open & ~main)
    between = np.zeros_like(is_open)
    if apart.any() and max(is_open.shape) <= _WORKING_SIDE:
        gaps = ndimage.distance_transform_edt(~main) + ndimage.distance_transform_edt(~apart)
        gaps[is_open] = np.inf
        between = gaps < min(gaps.min() + 0.5, side + 2)
    enclosed = binary_open(~is_open & ~connected_to_border(~is_open), side + 2)
    for area, is_floor in (between, True), (enclosed, True), (apart, False):
        if area.any() and not is_hinted(dilate(area, side + 2), cells, settings):
            return hint_for(area, cells, is_floor)
    return NAME_PIXEL


def require_hints_fit(settings: Settings, width: int, height: int) -> None:
    """Raise if a hint lies outside the picture, or one pixel is both floor and rock."""
    for hint in given_hints(settings):
        if hint.x >= width or hint.y >= height:
            raise DungeonError(
                f"{hint} lies outside its {width}×{height} pixels; 0,0 is at the top left"
            )
        if hint.is_floor and hint[:2] in settings.rock_at:
            raise _contradiction(hint, hint._replace(is_floor=False))


def apply_hints(guess: Guess, image: Image.Image, settings: Settings) -> Guess:
    """Open or fill the area round each hint that a guess of this RGB picture disobeys."""
    hints, cells, grid = given_hints(settings), guess.cells, guess.grid.copy()
    findings, coverage = [], guess.floor_coverage
    for hint in hints:
        is_open = lookup(settings.is_open, grid)
        is_gate = lookup(settings.of_kind("door", "secret"), grid)
        cell = hint.cell(cells, grid.shape)
        if hint.is_floor and cell and is_gate[cell]:
            gates = label_regions(is_gate, diagonal=True)
            grid[gates == gates[cell]] = settings.index("floor")
            findings.append(f"{hint} removes a door")
        if hint.holds(is_open, cells):
            continue
        if not cell:
            raise DungeonError(f"{hint} lies beside the map that it is read as: {guess.kind}")
        wrong = (is_open != hint.is_floor) & ~lookup(settings.of_kind("door"), grid)
        area = _cells_of_area(hint, image, cells, settings.square_cells) & wrong
        area[cell] = True
        area = region_at(area, cell)
        for other in hints:
            place = other.cell(cells, grid.shape)
            if other.is_floor != hint.is_floor and place and area[place]:
                raise _contradiction(hint, other)
        grid[area] = settings.index("floor" if hint.is_floor else "wall")
        if hint.is_floor:
            grid[dilate(area, 3) & (grid == NOTHING)] = settings.index("wall")
        if coverage is not None:
            coverage = np.where(area, np.uint8(255 * hint.is_floor), coverage)
        count = count_with_noun(int(area.sum()), "cell")
        findings.append(f"{hint} {'opens' if hint.is_floor else 'fills'} {count}")
    if not findings:
        return guess
    before, after = (count_doors(each, settings) for each in (guess.grid, grid))
    recounted = {door_count_phrase(before): count_with_noun(after, "door")} if before else {}
    recounted[drawing_count_phrase(guess.grid, settings)] = drawing_count_phrase(grid, settings)
    findings += [recounted.get(each, each) for each in guess.findings]
    painted = guess.painted_reading and guess.painted_reading._replace(grid=grid)
    return guess._replace(
        grid=grid, findings=findings, floor_coverage=coverage, painted_reading=painted
    )


def _contradiction(hint: Hint, other: Hint) -> DungeonError:
    return DungeonError(f"{hint} and {other} contradict each other in one area; leave one out")


def _cells_of_area(hint: Hint, image: Image.Image, cells: CellGrid, square_cells: int) -> Mask:
    """Mask the cells that a flood fill of the picture from the hint's pixel covers."""
    rows, cols = cells.shape
    side = max(1, min(round(cells.cell), _WORKING_SIDE // max(rows, cols)))  # pixels to a cell
    pixels = np.asarray(cells.cut_out(image, (cols * side, rows * side), "white"))
    row, col = hint.position(cells)
    seed, square = (int(row * side), int(col * side)), side * square_cells
    area = _flood(pixels, seed, cells.is_pixels, _HAIRLINE * square * (square_cells > 1))
    if square_cells > 1:
        holes = label_regions(~area)
        area |= (label_sizes(holes) < square**2)[holes]  # numbers and furniture
        if binary_open(area, square / 2).sum() < area.sum() / 2:
            # A stroke runs on round the whole map, but only this stretch of it is meant.
            near = np.zeros((rows, cols), bool)
            near[int(row), int(col)] = True
            return dilate(near, square_cells)
    covered = area.reshape(rows, side, cols, side).mean(axis=(1, 3), dtype=np.float32)
    return np.asarray(covered > (_CLEAR if hint.is_floor else 0.5))


def _flood(pixels: Bytes, seed: tuple[int, int], is_exact: bool, hairline: float) -> Mask:
    """Flood fill (H, W, 3) pixels, across lines under `hairline` pixels unless it then leaks."""
    red, green, blue = (pixels[..., n].astype(np.int16) - pixels[seed][n] for n in range(3))
    high, low = np.maximum(np.maximum(red, green), blue), np.minimum(np.minimum(red, green), blue)
    tone = np.maximum(high, -low)
    differs = tone > _SAME_COLOR if is_exact else (tone > _SAME_TONE) | (high - low > _SAME_HUE)
    area = region_at(~differs, seed)
    if not hairline:
        return area
    wider = region_at(~binary_open(differs, max(hairline, 2)), seed)
    return area if border_values(wider).any() and not border_values(area).any() else wider
