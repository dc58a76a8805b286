"""A level as the search sees it: a directed graph, with tables of what is needed and given.

There are no cells here. A node is a place to be in, and a condition is a row of `Puzzle.needs`.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..grid import Array, Mask, concat_rows, take_rows
from ..grid.graphs import reachable, strong_components
from ..grid.grouping import distinct, distinct_keys

ALWAYS, NEVER = 0, 1  # the first two conditions
TOO_MANY = 1 << 40  # a count that cannot be held
_MOST_LINKS = 4_000_000  # once there is a copy of the graph for each checkpoint


class Links(NamedTuple):
    """Moves from one node to another. All are (n,)."""

    sources: Array
    targets: Array
    opens: Array  # the condition that must be met
    closes: Array  # the condition that must not be
    costs: Array  # how much a route avoids it


class Gifts(NamedTuple):
    """Whatever gives names, once. All are (n,)."""

    kinds: Array  # rows of `Puzzle.amounts`
    opens: Array
    closes: Array
    is_automatic: Mask  # it gives from any distance, as soon as it can


class Sites(NamedTuple):
    """The nodes at which each of several things can be set off. All are (n,)."""

    owners: Array
    nodes: Array
    is_forced: Mask  # to be there sets it off


def links_between(
    sources: Array,
    targets: Array | int,
    opens: Array | int = ALWAYS,
    closes: Array | int = NEVER,
    costs: Array | int = 1,
) -> Links:
    """Return links from columns that are broadcast, without those that can never be taken."""
    columns = (np.asarray(each, np.int32) for each in (sources, targets, opens, closes, costs))
    links = Links(*np.broadcast_arrays(*columns))
    return take_rows(links, (links.opens != NEVER) & (links.closes != ALWAYS))


@dataclass(frozen=True, eq=False)
class Puzzle:
    """All that decides whether a level can be won."""

    count: int  # of nodes
    start: int
    links: Links
    needs: Array  # (conditions, names): the counts that meet each
    amounts: Array  # (kinds, names): the counts that a gift of each kind adds
    held: Array  # (names,) at the start
    gifts: Gifts
    sites: Sites  # of the gifts
    exits: Sites  # whose owners are the conditions that they need

    @cached_property
    def enough(self) -> Array:
        """(names,): the count past which more of a name makes no difference."""
        return np.asarray(self.needs[self.needs.max(axis=1) < TOO_MANY].max(axis=0))

    @property
    def is_free(self) -> Mask:
        """The links that no condition governs."""
        return np.asarray((self.links.opens == ALWAYS) & (self.links.closes == NEVER))

    @property
    def is_monotone(self) -> bool:
        """Whether no link or gift ever closes, so that to hold more is never worse."""
        return bool((self.links.closes == NEVER).all() and (self.gifts.closes == NEVER).all())

    def meets(self, held: Array) -> Mask:
        """Return which conditions are met by (names,) counts."""
        return np.asarray((self.needs <= held).all(axis=1))

    def open_links(self, met: Mask) -> Mask:
        """Return the links that can be taken while these conditions are met."""
        return np.asarray(met[self.links.opens] & ~met[self.links.closes])

    def flood(self, starts: Array, usable: Mask | None = None, backwards: bool = False) -> Mask:
        """Return the nodes that the usable links, by default all, lead to from `starts`."""
        ends = self.links[:2] if usable is None else [each[usable] for each in self.links[:2]]
        return reachable(self.count, ends[backwards], ends[not backwards], starts)

    def components(self, usable: Mask) -> Array:
        """Return the strongly connected component of each node, given the usable links."""
        return strong_components(self.count, self.links.sources[usable], self.links.targets[usable])

    def with_hurts(self, hurts: Links, checkpoints: Sites) -> "Puzzle | None":
        """Return the puzzle with links from `hurts.sources` to the last checkpoint touched.

        The owner of a checkpoint is the node that it leads to. The graph is copied for each one, so
        that node `copy × count + n` is node n. Checkpoints that one can walk between freely share
        a copy. Returns None if that would be too large.
        """
        if not len(hurts.sources) or not len(checkpoints.nodes):
            return replace(self, links=concat_rows([self.links, hurts]))
        homes = np.append(self.start, checkpoints.owners)
        firsts, copies = distinct_keys(self.components(self.is_free)[homes])
        size = self.count + len(self.links.sources) + len(self.sites.nodes) + len(homes)
        if len(firsts) * size > _MOST_LINKS:
            return None
        offsets = np.arange(len(firsts))[:, None] * self.count
        touched = copies[1:] * self.count + checkpoints.nodes

        def copied(links: Links, targets: Array) -> Links:
            columns = np.broadcast_arrays(offsets + links.sources, targets, *links[2:])
            return Links(*(each.ravel() for each in columns))

        def everywhere(sites: Sites) -> Sites:
            columns = np.broadcast_arrays(sites.owners, offsets + sites.nodes, sites.is_forced)
            return Sites(*(each.ravel() for each in columns))

        entered, is_forced = offsets + np.arange(self.count), checkpoints.is_forced
        entered[:, checkpoints.nodes[is_forced]] = touched[is_forced]
        links = [
            copied(self.links, entered[:, self.links.targets]),
            copied(hurts, offsets + homes[firsts, None]),
            copied(links_between(checkpoints.nodes[~is_forced], 0), touched[~is_forced]),
        ]
        return replace(
            self,
            count=entered.size,
            start=int(copies[0]) * self.count + self.start,
            links=concat_rows(links),
            sites=everywhere(self.sites),
            exits=everywhere(self.exits),
        )

    def names_in(self, conditions: Array) -> Mask:
        """Return the names that any of these conditions asks for, if it can be met."""
        needs = self.needs[distinct(conditions)]
        return np.asarray(needs[needs.max(axis=1) < TOO_MANY].any(axis=0))
