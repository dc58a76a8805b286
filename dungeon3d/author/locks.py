"""Finding the needs that can never be met, and saying why."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ..grid import Array, Mask, concat_rows, take_rows
from ..level.navigation.clearance import acting_cells
from ..level.navigation.roles import is_blocker, is_danger
from ..level.rules import name_totals
from .findings import Cell, FindingGroup
from .proof import Proof
from .puzzle import ALWAYS, NEVER, Sites


class _Locks(NamedTuple):
    """Painted `needs` or `until` that are never met. All are (n,)."""

    cols: Array
    rows: Array
    tiles: Array
    conditions: Array
    is_until: Mask


def locked_out(proof: Proof) -> FindingGroup:
    """Find what never opens, gives or goes, unless the only fault is that no one gets to it."""
    locks = concat_rows([_unmet_in_regions(proof), *_unmet_at_sprites(proof)])
    if not len(locks.cols):
        return FindingGroup("locked-out", locks.cols, locks.rows, "")
    reasons = _Reasons(proof)

    @cache
    def explain(number: int) -> tuple[str, Cell | None]:
        col, row, tile, condition, is_until = (int(each[number]) for each in locks)
        name = proof.level.tiles[tile].name
        reason, key = reasons.why(condition, (col, row), tile)
        return f"this {name} {'stays until the player has' if is_until else 'needs'} {reason}", key

    return FindingGroup(
        "locked-out", locks.cols, locks.rows, lambda n: explain(n)[0], lambda n: explain(n)[1]
    )


def _unmet_in_regions(proof: Proof) -> _Locks:
    """Return the gates, exits and floors whose needs are never met."""
    level, layout = proof.level, proof.layout
    is_lock = (layout.needs != ALWAYS) & ~level.settings.of_kind("sprite")
    labels = np.flatnonzero(is_lock[layout.tiles])
    tiles, numbers = layout.tiles[labels], np.full(len(layout.regions), -1)
    numbers[labels] = np.arange(len(labels))
    # A gate's needs count in the nodes from which it is entered.
    sources, targets = (each % len(layout.regions) for each in proof.puzzle.links[:2])
    before = np.flatnonzero(
        (numbers[targets] >= 0) & level.is_gate[layout.tiles[layout.regions]][targets]
    )
    nodes = np.append(labels, sources[before])
    sites = Sites(numbers[np.append(labels, targets[before])], nodes, nodes < 0)
    cols, rows = acting_cells(level, *(each[labels - 1] for each in proof.graph.regions.firsts))
    locks = _Locks(cols, rows, tiles, layout.needs[tiles], labels < 0)
    acts_afar = np.array([tile.automatic and bool(tile.gives) for tile in level.tiles])
    return _unmet(proof, locks, sites, acts_afar[tiles])


def _unmet_at_sprites(proof: Proof) -> list[_Locks]:
    """Return the sprites whose `needs` are never met, and those whose `until` is not."""
    level, layout, found = proof.level, proof.layout, []
    is_in_the_way = is_blocker(level) | is_danger(level)
    for conditions, none in (layout.needs, ALWAYS), (layout.until, NEVER):
        tiles, cols, rows, sites = layout.placed(
            level.settings.of_kind("sprite") & (conditions != none)
        )
        locks = _Locks(cols, rows, tiles, conditions[tiles], np.full(len(tiles), none == NEVER))
        found.append(_unmet(proof, locks, sites, locks.is_until & ~is_in_the_way[tiles]))
    return found


def _unmet(proof: Proof, locks: _Locks, sites: Sites, acts_afar: Mask) -> _Locks:
    """Return the locks that are never met at all, or are reached but never met there."""
    if not len(locks.cols):
        return locks
    is_visited = _set_off(proof, sites, np.full(len(locks.cols), ALWAYS))
    is_too_late = is_visited & ~acts_afar & ~_set_off(proof, sites, locks.conditions)
    return take_rows(locks, is_too_late | ~proof.search.ever_met[locks.conditions])


def _set_off(proof: Proof, sites: Sites, conditions: Array) -> Mask:
    """Return, for each owner, whether one of its sites is reached while its condition is met."""
    nodes = proof.layout.copies(sites.nodes)
    owners = np.broadcast_to(sites.owners, nodes.shape).ravel()
    is_met = proof.search.met_at(conditions[owners], nodes.ravel())
    return np.bincount(owners[is_met], minlength=len(conditions)) > 0


class _Reasons:
    """Says which name of a condition is at fault, and why."""

    def __init__(self, proof: Proof) -> None:
        self._proof, self._givers, gifts = proof, proof.layout.givers, proof.puzzle.gifts
        self._most = np.max([holding.held for holding in proof.search.layers], axis=0)  # at once
        self._is_visited = _set_off(proof, self._givers.sites, np.full(len(gifts.kinds), ALWAYS))
        self._is_visited |= gifts.is_automatic
        self._is_taken = _set_off(proof, self._givers.sites, gifts.opens)
        self._is_taken |= gifts.is_automatic & proof.search.ever_met[gifts.opens]
        self._behind = cache(self._givers_behind)

    def why(self, condition: int, cell: Cell, lock: int) -> tuple[str, Cell | None]:
        """Return what a lock of some tile needs and why it is never met, and the giver's cell."""
        proof, givers, level = self._proof, self._givers, self._proof.level
        needs = proof.puzzle.needs[condition]
        short = np.flatnonzero(needs > self._most)
        column = int(short[0] if len(short) else self._never_brought(needs, cell))
        name, count = proof.layout.names[column], int(needs[column])
        one = f"the {name}" if any(tile.name == name for tile in level.tiles) else name
        wanted, total = one if count == 1 else f"{count} of {name}", name_totals(level)[name]
        if total < count:
            is_pickup = any(tile.pickup and tile.name == name for tile in level.tiles)
            return f"{wanted}, and {_too_few(total, count, is_pickup)}", None

        own = np.flatnonzero(proof.puzzle.amounts[givers.tiles, column])
        if not len(own):
            return f"{wanted}, and what gives it cannot be stood on or used", None
        gaps = np.hypot(givers.cols[own] - cell[0], givers.rows[own] - cell[1])
        # Blame the nearest giver that is never taken if too few are, or else the nearest that is.
        giver = own[np.lexsort((gaps, self._is_taken[own] == bool(len(short))))[0]]
        key, tile = (int(givers.cols[giver]), int(givers.rows[giver])), givers.tiles[giver]
        place, source = level.place_name(*key), level.tiles[tile].name
        fault = self._fault(giver, condition, lock, bool(len(short)))
        if count == 1:
            origin = "" if source == name else f" from the {source}"
            return f"{wanted}{origin} at {place}, which {fault}", key
        had = f", and only {self._most[column]} of {count} can be reached" * bool(len(short))
        return f"{wanted}{had}: the {source} at {place} {fault}", key

    def _never_brought(self, needs: Array, cell: Cell) -> int:
        """Return a needed name of which too few are held near a cell, or else the first."""
        proof, side = self._proof, self._proof.level.square_cells
        cols, rows = np.indices((2 * side + 1,) * 2).reshape(2, -1) - side
        labels = proof.graph.regions.label_at(cols + cell[0], rows + cell[1])
        nodes, most = proof.layout.copies(labels[labels > 0]), np.zeros_like(needs)
        for holding, layer in proof.search.layers.items():
            most = np.maximum(most, holding.held * layer.reached[nodes].any())
        return int(np.lexsort((needs == 0, needs <= most))[0])

    def _fault(self, giver: int, condition: int, lock: int, is_short: bool) -> str:
        """Say why a gift does not help, and what to do."""
        level = self._proof.level
        if not is_short:
            return "cannot be brought here; paint a way back from it"
        if self._is_taken[giver]:
            return "cannot be had along with all the others; look for an until or a one-way move"
        tile = level.tiles[self._givers.tiles[giver]]
        if self._is_visited[giver] and tile.heals and not tile.needs:
            return "heals, and no health is ever missing; set heals = false"
        if self._is_visited[giver]:
            return "never gives, as its own needs are not met there"
        if self._behind(condition)[giver]:
            name = level.tiles[lock].name
            is_only = np.count_nonzero(self._proof.layout.tiles == lock) == 1
            gate = f"this very {name}" if is_only else f"a {name}, or the like"
            return f"cannot be reached: it lies behind {gate}; move it in front"
        return "cannot be reached; move it, or paint a way to it"

    def _givers_behind(self, condition: int) -> Mask:
        """Return the gifts to which there are ways, all of which need this condition."""
        puzzle, start = self._proof.puzzle, np.array([self._proof.puzzle.start])
        with_it, without = (
            np.bincount(puzzle.sites.owners, nodes[puzzle.sites.nodes], len(puzzle.gifts.kinds)) > 0
            for nodes in (puzzle.flood(start), puzzle.flood(start, puzzle.links.opens != condition))
        )
        return np.asarray(with_it & ~without)


def _too_few(total: int, count: int, is_pickup: bool) -> str:
    """Say that a level has only `total` of a name of which `count` are needed, and what to do."""
    there = {0: "none is", 1: "only 1 is"}.get(total, f"only {total} are")
    more = ("one" if count - total == 1 else f"{count - total}") + " more" * bool(total)
    if is_pickup:
        return f"{there} painted; paint {more}"
    return f"{there} given; paint {more} that {'gives' if count - total == 1 else 'give'} it"
