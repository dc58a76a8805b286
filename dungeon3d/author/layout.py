"""Turning a level into a puzzle, and the puzzle's nodes back into cells.

Node n is the region with label n. A region that acts on whoever enters it, such as a teleporter,
has a second node, its twin, in which it is idle: the player was put there, or its needs are unmet.

The level is an unfolded one, here and wherever a layout is used, so a row tells its storey too.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..grid import Array, Mask, concat_rows, lookup, stamp, take_rows, true_cells
from ..grid.graphs import Graph
from ..grid.grouping import distinct_rows
from ..level import Level
from ..level.navigation import roles
from ..level.navigation.clearance import acting_cells, acting_tiles, arrival_cell
from ..level.navigation.reachability import RegionGraph
from ..level.navigation.start import unfolded_start
from ..level.navigation.within_reach import cells_within_reach
from ..level.needs import Needs
from ..level.rules import acts_underfoot, floor_patches, landings, required, start_tile
from ..level.things import home_cells, painted_things
from .puzzle import ALWAYS, NEVER, TOO_MANY, Gifts, Links, Puzzle, Sites, links_between

# The costs of links. A step costs 2 or 3, and a route knows a jump and a hurt by theirs.
JUMP, LAST_RESORT, HURT = 4, 1 << 20, 1 << 22
_CHASER_LINKS = 4  # that a chaser is taken to follow, to get to the player


class Placed(NamedTuple):
    """Things, gates or patches of floor: the tile and a cell of each, and where it is set off."""

    tiles: Array
    cols: Array
    rows: Array
    sites: Sites


class Layout:
    """A level's puzzle, and where its nodes and gifts lie."""

    def __init__(self, level: Level, graph: RegionGraph, costs: Array | int = 1) -> None:
        """Build the puzzle on a graph of the level's regions, whose links have these costs."""
        self.level, self.graph, regions = level, graph, graph.regions
        start = unfolded_start(level)
        assert start is not None
        self.first_cell = arrival_cell(level, regions.mask, *start)
        self.tiles = np.append(0, acting_tiles(level)[regions.firsts[::-1]])  # by region
        self.names = list(roles.most_needed(level))
        self._rows = {(): ALWAYS, (("", TOO_MANY),): NEVER}  # the conditions, as (name, count)
        self.needs, self.until = np.full(len(level.tiles), ALWAYS), np.full(len(level.tiles), NEVER)
        for index in np.flatnonzero(level.cell_counts).tolist():
            self.needs[index] = self._condition(level.tiles[index].needs, ALWAYS)
            self.until[index] = self._condition(level.tiles[index].until, NEVER)

        targets = landings(level)
        is_landing = np.array([tile.name in targets for tile in level.tiles])
        self._is_danger = roles.is_danger(level) & ~roles.is_removable(level)
        self._displaces = self._is_danger | roles.is_teleporter(level)  # by tile
        has_twin = self._displaces | is_landing & roles.affects_winning(level)
        twins = np.flatnonzero(has_twin[self.tiles])
        self.regions = np.append(np.arange(len(self.tiles)), twins)  # by node
        self._idle = np.arange(len(self.tiles))  # by region: the node in which it does nothing
        self._idle[twins] = len(self.tiles) + np.arange(len(twins))

        self.givers = self.placed(roles.is_giver(level))
        self.checkpoints = self._checkpoints()
        plain = self._puzzle(costs)
        whole = plain.with_hurts(self._hurts(plain.start), self.checkpoints)
        self.is_exact = whole is not None  # if not, hurts lead nowhere
        self.puzzle = whole or plain

    def by_region(self, nodes: Mask) -> Mask:
        """Return, for each label from 0, whether any of its nodes is true in a puzzle's mask."""
        in_any_copy = nodes.reshape(-1, len(self.regions)).any(axis=0)
        return np.bincount(self.regions[in_any_copy], minlength=len(self.tiles)) > 0

    def copies(self, nodes: Array) -> Array:
        """Return (copies, n): the puzzle's nodes that stand for these nodes of `regions`."""
        return np.asarray(np.arange(0, self.puzzle.count, len(self.regions))[:, None] + nodes)

    @cached_property
    def exit_cells(self) -> tuple[Array, Array]:
        """The columns and rows of the cells in which an exit acts."""
        return true_cells(lookup(self.level.settings.of_kind("exit"), acting_tiles(self.level)))

    def placed(self, tiles: Mask) -> Placed:
        """Return the things, gates and patches of floor that are painted with some tiles."""
        level = self.level
        tiles = tiles & (level.cell_counts > 0)
        underfoot, things = self._floors(tiles & acts_underfoot(level)), self._things(tiles)
        sites = things.sites._replace(owners=things.sites.owners + len(underfoot.tiles))
        columns = (np.append(*pair) for pair in zip(underfoot[:3], things[:3], strict=True))
        own, cols, rows = columns
        return Placed(own, cols, rows, concat_rows([underfoot.sites, sites]))

    def _condition(self, needs: Needs, default: int) -> int:
        if not needs:
            return default
        counts = tuple(sorted(required(self.level, needs).items()))
        return self._rows.setdefault(counts, len(self._rows))

    def _puzzle(self, costs: Array | int) -> Puzzle:
        level, givers, (cols, rows) = self.level, self.givers, self.exit_cells
        columns = {name: number for number, name in enumerate([*self.names, ""])}
        needs = np.zeros((len(self._rows), len(columns)), np.int64)
        for counts, condition in self._rows.items():
            for name, count in counts:
                needs[condition, columns[name]] = count
        amounts = np.zeros((len(level.tiles), len(columns)), np.int64)
        for index, tile in enumerate(level.tiles):
            for name in filter(columns.__contains__, tile.names_gained):
                amounts[index, columns[name]] += 1

        # A potion is picked up only once some health is missing.
        can_heal = level.settings.health > 1 and level.cell_counts[level.hurts].any()
        opens = np.where([tile.heals and not can_heal for tile in level.tiles], NEVER, self.needs)
        # Nothing is lost with a giver that vanishes only once there is enough of all that it gives.
        enough = np.delete(needs, NEVER, axis=0).max(axis=0)
        closes = np.where((amounts * (needs[self.until] < enough)).any(axis=1), self.until, NEVER)
        is_automatic = np.array([tile.automatic for tile in level.tiles])
        gifts = Gifts(givers.tiles, *(each[givers.tiles] for each in (opens, closes, is_automatic)))

        labels, tiles = self.graph.regions.label_at(cols, rows), acting_tiles(level)[rows, cols]
        exits = Sites(self.needs[tiles], labels, labels > 0)
        start = self._idle[self.graph.regions.label_at(*np.array(self.first_cell)[:, None])[0]]
        puzzle = Puzzle(
            len(self.regions),
            int(start),
            concat_rows([*self._walks(costs), *self._passes()]),
            needs,
            amounts,
            amounts[start_tile(level) or 0],
            gifts,
            givers.sites,
            take_rows(exits, labels > 0),
        )
        self._open_avoidable_teleporters(puzzle)
        return puzzle

    def _walks(self, costs: Array | int) -> list[Links]:
        """Return the links between regions. A gate or a blocker governs those that lead into it."""
        level, tiles, idle, (_, sources, targets) = self.level, self.tiles, self._idle, self.graph
        # A patch stays idle until it is left.
        stays_idle = np.where(tiles[sources] == tiles[targets], idle[targets], targets)
        links = links_between(sources, targets, costs=costs)
        from_idle = links._replace(sources=idle[sources], targets=stays_idle)
        can_walk, has_twin = ~self._displaces[tiles[sources]], idle[sources] != sources
        walks = concat_rows([take_rows(links, can_walk), take_rows(from_idle, has_twin)])
        is_removable, entered = roles.is_removable(level), tiles[self.regions[walks.targets]]
        by_needs = np.select([level.is_gate, is_removable], [self.needs, self._when_beaten], ALWAYS)
        by_until = np.where(is_removable, self.until, NEVER)
        return [
            links_between(*walks._replace(opens=each[entered])) for each in (by_needs, by_until)
        ]

    @property
    def _when_beaten(self) -> Array:
        """For each tile, the condition on which it can be felled."""
        return np.where([tile.health > 0 for tile in self.level.tiles], self.needs, NEVER)

    def _passes(self) -> list[Links]:
        """Return the links by which teleporters jump, and by which they and dangers are passed."""
        level, idle, needs = self.level, self._idle, self.needs[self.tiles]
        places = landings(level)
        cells = [arrival_cell(level, self.graph.regions.mask, *at[:2]) for at in places.values()]
        labels = self.graph.regions.label_at(*np.array(cells, int).reshape(-1, 2).T)
        arrivals = dict(zip(places, idle[labels].tolist(), strict=True))
        leads_to = np.array([arrivals.get(tile.leads_to, 0) for tile in level.tiles])
        pads = np.flatnonzero(roles.is_teleporter(level)[self.tiles])
        sprites = np.flatnonzero((self._is_danger & level.is_billboard)[self.tiles])
        tiles, survives = self.tiles[sprites], level.settings.health > 1
        return [
            links_between(pads, leads_to[self.tiles[pads]], needs[pads], costs=JUMP),
            links_between(pads, idle[pads], closes=needs[pads]),
            links_between(sprites, idle[sprites], self.until[tiles]),
            links_between(sprites, idle[sprites], self._when_beaten[tiles]),
            links_between(sprites, idle[sprites], ALWAYS if survives else NEVER, costs=LAST_RESORT),
        ]

    def _hurts(self, start: int) -> Links:
        dangers = np.flatnonzero(self._is_danger[self.tiles])
        return links_between(dangers, start, closes=self.until[self.tiles[dangers]], costs=HURT)

    def _open_avoidable_teleporters(self, puzzle: Puzzle) -> None:
        """Keep open, in place, the way across each teleporter that can be walked round anyway.

        That changes no result, and spares the search a branch for each name that they need.
        """
        links, is_pad = puzzle.links, roles.is_teleporter(self.level)[self.tiles]
        if not len(closing := np.flatnonzero(links.closes != NEVER)):
            return
        components, pads = puzzle.components(puzzle.is_free), self.graph.areas(is_pad)
        lowest, highest = np.full(len(pads), puzzle.count), np.zeros(len(pads), int)
        for own, other in self.graph[1:], self.graph[:0:-1]:
            is_rim = is_pad[own] & (self.tiles[own] != self.tiles[other])
            np.minimum.at(lowest, pads[own[is_rim]], components[other[is_rim]])
            np.maximum.at(highest, pads[own[is_rim]], components[other[is_rim]])
        needless = closing[(lowest == highest)[pads[links.sources[closing]]]]
        links.closes[needless], links.costs[needless] = NEVER, 16 * LAST_RESORT

    def _checkpoints(self) -> Sites:
        """Return the sites of checkpoints, whose owners are the nodes that hurts then lead to."""
        level = self.level
        tiles = np.array([tile.checkpoint for tile in level.tiles]) & (level.cell_counts > 0)
        floors = self._floors(tiles & acts_underfoot(level)).sites
        _, nodes, is_forced = concat_rows([floors, self._things(tiles, by_touch=True).sites])
        return Sites(self._idle[self.regions[nodes]], nodes, is_forced)

    def _floors(self, tiles: Mask) -> Placed:
        """Return the patches of some floors, each with the regions that it consists of."""
        labels = np.flatnonzero((tiles & ~self.level.hurts)[self.tiles])
        cols, rows = (each[labels - 1] for each in self.graph.regions.firsts)
        patches = floor_patches(self.level).label_at(cols, rows) if len(labels) else labels
        firsts, owners = distinct_rows(patches)
        sites = Sites(owners, labels, np.ones(len(labels), bool))
        return Placed(self.tiles[labels[firsts]], cols[firsts], rows[firsts], sites)

    def _things(self, tiles: Mask, by_touch: bool = False) -> Placed:
        """Return the things and gates of some tiles, with the nodes at which each is set off.

        That is by use if it can be used, unless `by_touch`.
        """
        level, body, none = self.level, self.level.body, np.zeros(0, int)
        if not (tiles := tiles & (level.is_billboard | level.is_gate)).any():
            return Placed(none, none, none, Sites(none, none, none > 0))
        things = painted_things(level, tiles, level.box)
        own, homes = things["tile"].astype(int), home_cells(things)
        is_used = level.is_usable & (not by_touch)
        is_far = is_used | roles.is_blocker(level) | self._is_danger
        far = np.flatnonzero(is_far[own])
        reach = np.where(is_used, body.use_reach, body.touch)[own[far]]
        rows, cols, owners = cells_within_reach(level, things[far], reach)
        near = np.flatnonzero(~is_far[own])
        middles = things["col"][near] + 1j * things["row"][near]
        squares = stamp(level.grid, middles, level.square_cells / 2, is_round=False)
        rows, cols = np.append(rows, squares[0]), np.append(cols, squares[1])
        owners = np.append(far[owners], near[squares[2]])

        labels, anchors = self.graph.regions.label_at(cols, rows), acting_cells(level, cols, rows)
        is_own = self.tiles[labels] == own[owners]
        is_own &= (anchors[0] == homes[0][owners]) & (anchors[1] == homes[1][owners])
        # A thing is set off in its own zone, unless it may be elsewhere or may be let alone.
        may_wait = level.chases | np.array([tile.heals for tile in level.tiles])
        may_wait |= (is_used & ~roles.is_removable(level)) | self._is_danger
        is_forced = is_own & ~may_wait[own[owners]]
        is_site = (labels > 0) & (is_own | ~level.is_gate[own[owners]])
        sites = take_rows(Sites(owners, labels, is_forced), is_site)
        return Placed(own, *homes, self._at_nodes(sites, own))

    def _at_nodes(self, sites: Sites, tiles: Array) -> Sites:
        """Turn sites in regions into distinct sites at nodes. `tiles` are those of their owners."""
        level, sites = self.level, take_rows(sites, distinct_rows(*sites)[0])
        if (chases := level.chases[tiles[sites.owners]]).any():
            sites = concat_rows([sites, self._chased_to(take_rows(sites, chases))])
        here, is_own = self.tiles[sites.nodes], self.tiles[sites.nodes] == tiles[sites.owners]
        has_twin = self._idle[sites.nodes] != sites.nodes
        at_twin = has_twin & ~(is_own & ~self._is_danger[here] & ~level.is_usable[here])
        twins = Sites(sites.owners, self._idle[sites.nodes], np.zeros_like(has_twin))
        sites = take_rows(sites, ~self._displaces[here] | is_own)
        return concat_rows([sites, take_rows(twins, at_twin)])

    def _chased_to(self, sites: Sites) -> Sites:
        """Return the regions that chasers can come to over what hurts, teleports or drops."""
        count, (_, sources, targets) = len(self.tiles), self.graph
        is_barred = (self.level.is_gate | roles.is_removable(self.level))[self.tiles]
        displaces = self._displaces[self.tiles]
        is_drop = ~np.isin(sources * np.int64(count) + targets, targets * np.int64(count) + sources)
        is_way = (is_drop | displaces[sources] | displaces[targets]) & ~is_barred[targets]
        owners, labels = (each[~is_barred[sites.nodes]] for each in sites[:2])
        ways = Graph(count, sources[is_way], targets[is_way])
        for _ in range(_CHASER_LINKS):
            which, beyond = ways.follow(labels)
            owners, labels = np.append(owners, owners[which]), np.append(labels, beyond)
            firsts = distinct_rows(owners, labels)[0]
            owners, labels = owners[firsts], labels[firsts]
        return Sites(owners, labels, np.zeros(len(labels), bool))
