"""Propose which flat colours are floor, wall and nothing, and judge each proposal by its shape.

In a dungeon the floor is joined up, has walls all round it, and holds the things. Each *layout*
starts from a choice for the outer colour and one other; the rest follow from where they lie.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from ....grid import Array, Bytes, Floats, Ints, Mask, adjacent_to, histogram, lookup, rim
from ....grid.regions import connected_to_border
from ..morphology import binary_open, bounding_box, dilate, label_regions, label_sizes
from .margins import find_framed_picture, find_margin

VOID, WALL, FLOOR, UNDECIDED = range(4)  # the roles of a colour
CLEAR_LEAD = 0.25  # in cost: a layout that beats another by less could well be wrong

_MAX_RARE_AREA = 0.04  # fraction of the second commonest colour's area
_MIN_FRAMED_FLOOR = 25  # squares of a room's least width; less is a fountain or a vault in a hall
_BLOB = 0.6  # fraction of its bounding box that a pool fills, and that rooms and passages do not
_SEEDS = 3  # colours that are tried as the floor, besides the outer one
_ALL_ROUND = 0.9  # fraction of the picture's border that a background colour covers
_OUTER_WALL = 0.15  # fraction of a colour's perimeter that faces the outside
_INNER_WALL = 0.35  # fraction of a thin colour's perimeter that faces the floor
_THIN = 0.6  # fraction of a room's least width, up to which a colour runs in lines
_EMBEDDED = 0.7  # fraction of a rare colour's perimeter that lies against walls
_MAIN_FLOOR = 0.2  # fraction of the floor that its main colour covers
_SCATTERED = 3  # mean cells to a patch, up to which a colour marks things
# The cost of each fault at its worst. They are weighed against a floor with no walls, which is 1.
_APART, _NARROW, _BURIED, _BULKY, _DOUBLED, _DARK, _ERASED = 0.9, 0.4, 0.3, 1.0, 0.5, 0.1, 0.85
_WIDE_FRAME, _LIKE_A_HALL = 0.4, 0.15  # of a frame as a wall, and of one as nothing


class Layout(NamedTuple):
    """One way to read flat colours."""

    roles: Bytes  # (n,) of each colour
    grid: Bytes  # (H, W) the role of each cell
    cost: float  # 0 for a faultless dungeon
    has_margin: bool  # the outer colour is floor within the walls, and nothing beyond them
    doubtful: list[int]  # the colours that could as well have the other role
    is_rare: Mask  # (n,) as in ColorMap, but a frame that is nothing does not count


class ColorMap(NamedTuple):
    """A picture of n flat colours, and what is known of each."""

    labels: Bytes  # (H, W) colour indices
    fixed: Bytes  # (n,) roles, or UNDECIDED
    is_rare: Mask  # (n,)
    brightness: Floats  # (n,) from 0 to 1
    is_erased: Mask  # (n,)
    width: int  # cells; a floor that is narrower is a passage, and no room


def rank_layouts(colors: ColorMap) -> list[Layout]:
    """Return the plausible layouts, best first. There must be two colours that are not rare."""
    return sorted(_Proposer(colors).layouts(), key=lambda layout: layout.cost)


def rank_with_frame(colors: ColorMap) -> list[Layout]:
    """Like `rank_layouts`, but also try the picture within a plain frame, as if it had none."""
    layouts, labels = rank_layouts(colors), colors.labels
    if not (box := find_framed_picture(labels)) or colors.fixed[labels[0, 0]] != UNDECIDED:
        return layouts
    areas = histogram(labels[box], len(colors.fixed))
    is_free = (colors.fixed == UNDECIDED) & (areas > 0)
    if np.count_nonzero(is_free) < 2:
        return layouts
    is_rare = colors.is_rare & find_rare(areas, is_free, 2)
    inner = _Proposer(colors._replace(labels=labels[box], is_rare=is_rare))
    frame, ground = labels[0, 0], inner.outer
    is_dark = colors.brightness[frame] < colors.brightness[ground]

    def is_fixture(layout: Layout) -> bool:
        """Return whether a floor in rock is rather a pool or a block in a hall."""
        if layout.roles[ground] != WALL:
            return False
        if layout.cost > CLEAR_LEAD or (is_dark and layout.roles[frame] == FLOOR):
            return True
        floor = layout.grid == FLOOR
        return _mean(floor[bounding_box(floor)]) > _BLOB

    best = min(filterfalse(is_fixture, inner.layouts()), key=lambda layout: layout.cost)
    is_hall = best.roles[ground] == FLOOR and (best.cost < 0 or not best.has_margin)
    if is_hall or np.count_nonzero(best.grid == FLOOR) < _MIN_FRAMED_FLOOR * colors.width**2:
        return layouts
    widths = [(side.start, size - side.stop) for side, size in zip(box, labels.shape, strict=True)]
    is_wide = np.max(widths) >= colors.width or colors.is_erased[frame]
    layouts = [
        each._replace(cost=each.cost + _WIDE_FRAME * is_wide * (each.roles[ground] == FLOOR))
        for each in layouts
    ]
    cost = best.cost + _LIKE_A_HALL * (best.roles[ground] == WALL or not is_wide)
    layouts.append(best._replace(grid=np.pad(best.grid, widths), cost=cost, has_margin=True))
    return sorted(layouts, key=lambda layout: layout.cost)


def find_rare(areas: Ints, is_free: Mask, needed: int) -> Mask:
    """Mark the (n,) colours that are mere marks, but never the `needed` commonest free ones."""
    is_rare = areas <= max(_MAX_RARE_AREA * np.sort(areas[areas > 0])[-2:].min(), 2)
    ranked = np.argsort(-areas, kind="stable")
    is_rare[ranked[is_free[ranked]][:needed]] = False
    return np.asarray(is_rare)


class _Proposer:
    """Holds the measurements that all layouts of one picture share."""

    def __init__(self, colors: ColorMap) -> None:
        self.colors, self.labels, self.count = colors, colors.labels, len(colors.fixed)
        self.areas = histogram(self.labels, self.count)
        is_main = (self.areas > 0) & ~colors.is_rare & (colors.fixed == UNDECIDED)
        main = [n for n in np.argsort(-self.areas, kind="stable").tolist() if is_main[n]]
        self.void = lookup(colors.fixed == VOID, self.labels)
        border = histogram(self.labels[outline(self.void)], self.count)
        self.outer = max(main, key=lambda n: border[n])
        self.is_all_round = border[self.outer] >= _ALL_ROUND * border.sum()
        self.inner = [n for n in main if n != self.outer]

    def layouts(self) -> Iterator[Layout]:
        """Yield the layouts with the outer colour as rock, as nothing, and as floor."""
        outer, is_outer = self.outer, self.labels == self.outer
        for floor in self.inner[:_SEEDS]:
            yield self._layout({outer: WALL, floor: FLOOR})
            if self.is_all_round and len(self.inner) > 1:
                yield self._layout({outer: VOID, floor: FLOOR})
        open_air = self._layout({outer: FLOOR, self.inner[0]: WALL})
        yield open_air

        is_paper = self.colors.brightness[outer] > self.colors.brightness[self.inner[0]]
        margin = find_margin(is_outer, open_air.grid == WALL, bool(is_paper))
        if margin is not None:
            yield self._layout({outer: FLOOR, self.inner[0]: WALL}, margin)._replace(cost=-1)
        elif (is_outer & ~(beyond := connected_to_border(is_outer | self.void))).any():
            walled_in = self._layout({outer: FLOOR}, beyond)
            # Otherwise another colour is the floor, and these are the hollows of its pillars.
            if _mean(is_outer[walled_in.grid == FLOOR]) > _MAIN_FLOOR:
                yield walled_in

    def _layout(self, seeds: dict[int, int], margin: Mask | None = None) -> Layout:
        """Complete a layout from the roles of a few colours; `margin` is nothing regardless."""
        roles = self.colors.fixed.copy()
        roles[list(seeds)] = list(seeds.values())
        doubtful = self._place_others(roles, margin)
        grid = lookup(roles, self.labels)
        if margin is not None:
            grid = grid * ~margin
        cost = self._cost(roles, grid, margin)
        return Layout(roles, grid, cost, margin is not None, doubtful, self.colors.is_rare)

    def _place_others(self, roles: Bytes, margin: Mask | None) -> list[int]:
        """Decide the UNDECIDED roles in place, from where each colour lies; return the doubtful."""
        is_free = (roles == UNDECIDED) & (self.areas > 0)
        roles[self.areas == 0] = VOID
        if not is_free.any():
            return []
        contacts = self._contacts if margin is None else self._count_contacts(margin)

        def facing(role: int) -> Floats:
            sides = contacts @ np.append(roles == role, role == VOID)
            return np.asarray(sides / np.maximum(contacts.sum(axis=1), 1))

        is_outside = facing(VOID) > _OUTER_WALL
        is_inner = (facing(FLOOR) > _INNER_WALL) & ~is_outside
        is_thing = is_free & self._is_scattered & ~is_outside
        is_wall = is_outside | (is_inner & (self._breadths <= _THIN * self.colors.width))
        roles[is_free & ~is_thing] = np.where(is_wall, WALL, FLOOR)[is_free & ~is_thing]
        roles[is_thing] = np.where(facing(WALL) + facing(VOID) > _EMBEDDED, WALL, FLOOR)[is_thing]
        return [
            int(n) for n in np.flatnonzero(is_free & is_inner & ~is_thing & ~self.colors.is_rare)
        ]

    def _cost(self, roles: Bytes, grid: Bytes, margin: Mask | None) -> float:
        """Sum the faults of a layout."""
        colors, floor, wall = self.colors, grid == FLOOR, grid == WALL
        floors, walls = np.count_nonzero(floor), np.count_nonzero(wall)
        if not floors or not walls:
            return np.inf
        cost = _mean(floor[outline(grid == VOID)])
        cost += _APART * (1 - label_sizes(label_regions(floor)).max() / floors)
        cost += _NARROW * (1 - np.count_nonzero(binary_open(floor, colors.width)) / floors)
        near_floor = dilate(floor & ~lookup(colors.is_rare, self.labels), 2 * colors.width - 1)
        if colors.is_rare[self.areas > 0].any():
            cost += _BURIED * _mean(~near_floor[lookup(colors.is_rare, self.labels)])
        if roles[self.outer] == WALL:
            cost += _ERASED * colors.is_erased[self.outer]
            if self.is_all_round and len(self.inner) > 1:
                # Rock needs no lining: if the floor seldom touches it, it is rather the outside.
                bulk = self.areas * self._breadths * (roles == FLOOR)
                sides = self._contacts[bulk.argmax()]
                cost += _DOUBLED * max(0, 1 - 2 * sides[self.outer] / max(sides.sum(), 1))
        elif margin is not None or roles[self.outer] == VOID:
            # Walls that stand in the open are a skin round the floor, and no mass.
            cost += _BULKY * _mean(~near_floor[wall]) * min(1, walls / floors) + _DARK
            cost += _NARROW * max(0, 1 - floors / walls)
        lightness = (
            _mean(colors.brightness[self.labels[::3, ::3][each[::3, ::3]]])
            for each in (floor, wall)
        )
        return float(cost + _DARK * (next(lightness) < next(lightness)))

    @cached_property
    def _contacts(self) -> Ints:
        return self._count_contacts(self.void)

    def _count_contacts(self, outside: Mask) -> Ints:
        """Count the cell sides between colours, as (n, n + 1); the last is against the outside."""
        size = self.count + 1
        labels = np.where(outside, np.int32(self.count), self.labels)
        labels = np.pad(labels, 1, constant_values=self.count)
        counts = np.zeros(size * size, int)
        for a, b in (labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1]):
            counts += np.bincount((a * size + b)[a != b], minlength=size * size)
        table = counts.reshape(size, size)
        return np.asarray((table + table.T)[:-1])

    @cached_property
    def _breadths(self) -> Floats:
        """The mean breadth of each colour's patches in cells: about 1 for lines."""
        return np.asarray(2 * self.areas / np.maximum(self._contacts.sum(axis=1), 1))

    @cached_property
    def _is_scattered(self) -> Mask:
        """Whether each colour comes in single cells or pairs, as things and doors do."""
        # A line of n cells has 2n + 2 sides.
        return np.asarray(self._contacts.sum(axis=1) > (2 + 2 / _SCATTERED) * self.areas)


def outline(void: Mask) -> Mask:
    """Mask the cells that border on the void or on the picture's edge."""
    return (adjacent_to(void) | rim(void)) & ~void


def _mean(values: Array) -> float:
    return float(values.mean()) if values.size else 0
