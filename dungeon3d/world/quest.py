"""What the player has gained in a level, and all that follows from it.

There is one mechanism. Things, gates and floors give names, once each; names are never lost; and
what needs them opens, vanishes or lets itself be taken. So `check` can prove a level winnable.
"""

import math
from collections.abc import Iterable

import numpy as np

from ..grid import Array
from ..level.doorways import doorways_in
from ..level.patches import anchor_of
from ..level.tiles import Tile
from . import messages
from .constants import FALL_STEPS, FLINCH_STEPS, MOST_OPENING
from .events import Event, EventKind
from .inventory import Inventory
from .state import State
from .walker import Walker


class Quest:
    """Hands out names and applies their effects, reporting each as an event."""

    def __init__(self, state: State, walker: Walker) -> None:
        self._level, self._state, self._walker = state.level, state, walker
        self.inventory = Inventory(state.level)
        self.secrets = 0  # that have been opened
        self.events: list[Event] = []  # since the last step began
        self.news: str | None = None  # the last message since then; "" takes back an older one
        self._spent: set[object] = set()  # the gates' anchors and the patches that have given
        self._opened: set[str] = set()  # the automatic tiles whose needs have been met

    def report(self, kind: EventKind, tile: Tile, col: float, row: float, news: str = "") -> None:
        """Record an event, and any message that goes with it."""
        self.events.append(Event(kind, tile.name, col, row))
        self.news = news or self.news

    def is_unlocked(self, tile: Tile, col: float, row: float) -> bool:
        """Return whether a tile's needs are met. If not, report what is missing."""
        if refusal := self.inventory.refusal(tile):
            self.report("locked", tile, col, row, refusal)
        return not refusal

    def gain(self, names: Iterable[str]) -> None:
        """Hold these names once more each, and apply every `until` and `automatic` that is met."""
        inventory, things = self.inventory, self._state.things
        inventory.held.update(names)
        for index, tile in enumerate(self._level.tiles):
            if tile.until and inventory.meets(tile.until):
                things.remove(things.of_tile(index))
            if tile.automatic and tile.name not in self._opened and inventory.meets(tile.needs):
                self._opened.add(tile.name)
                self._open_all(index)

    def give(self, tile: Tile, col: float, row: float) -> None:
        """Hand over a tile's gifts, if it has any."""
        if tile.gives:
            pickups = {each.name for each in self._level.tiles if each.pickup}
            item = next((name for name in tile.gives if name in pickups), "")
            self.report(
                "give", tile, col, row, item and messages.RECEIVED.format(messages.spoken(item))
            )
            self.gain(tile.gives)

    def give_once(self, giver: object, tile: Tile, col: float, row: float) -> None:
        """Hand over the gifts of a gate or a patch of floor, which `giver` identifies."""
        if giver not in self._spent:
            self._spent.add(giver)
            self.give(tile, col, row)

    def use(self, thing: Array) -> None:
        """Make a (1,) sprite or exit give. One that then vanishes leaves its last words."""
        things, (tile, col, row) = self._state.things, self.describe(thing)
        slot = things.make_movable(thing)
        things.update(slot, is_used=True)
        self.give(tile, col, row)
        if not things.movable["visible"][slot[0]]:
            self.news = self.inventory.text_of(tile) or self.news

    def take(self, thing: Array) -> None:
        """Pick up a (1,) thing."""
        tile, col, row = self.describe(thing)
        self._retire(thing)
        found = messages.FOUND.format(messages.spoken(tile.name))
        news = self.inventory.text_of(tile) or found * (tile.name in self._level.settings.keys)
        self.report("take", tile, col, row, news)
        if not tile.heals:
            self.gain([tile.name])
        self.give(tile, col, row)

    def strike(self, thing: Array) -> None:
        """Deal a blow to a (1,) foe. A chaser is knocked back, and the last blow fells it."""
        things, player, (tile, col, row) = (
            self._state.things,
            self._walker.player,
            self.describe(thing),
        )
        slot, blows = things.make_movable(thing), int(thing["blows"][0]) + 1
        self.report("strike", tile, col, row)
        if blows < tile.health:
            away = np.array([col - player.col, row - player.row])
            stride = self._level.body.knockback / FLINCH_STEPS * bool(tile.chases)
            knock = away * stride / (math.hypot(*away) or 1)
            things.update(slot, blows=blows, flinch=FLINCH_STEPS, knock=knock)
        else:
            things.update(slot, blows=blows, flinch=0, fall=FALL_STEPS)
            self._retire(things.movable[slot])
            self.report("defeat", tile, col, row)
            self.give(tile, col, row)

    def open(self, col: int, row: int, side: int | None = None, news: str = "") -> None:
        """Open a gate, locked or not. A secret slides towards the COMPASS `side`."""
        doors, tile = self._state.doors, self._level.tile_at(col, row)
        col, row = anchor = anchor_of(self._level, col, row)
        is_new = anchor not in doors.moving and not doors.openness[row, col]
        if is_new or (tile.kind == "door" and not tile.automatic):
            doors.open(col, row, side)
        if is_new:
            self.secrets += tile.kind == "secret"
            news = news or messages.SECRET_FOUND * (tile.kind == "secret")
            self.report("open", tile, col + 0.5, row + 0.5, news)
            self.give_once(anchor, tile, col + 0.5, row + 0.5)

    def describe(self, thing: Array) -> tuple[Tile, float, float]:
        """Return the tile, column and row of a (1,) thing."""
        index, col, row = thing[["tile", "col", "row"]].item()
        return self._level.tiles[index], col, row

    def _retire(self, thing: Array) -> None:
        """Take a (1,) thing out of play, leaving its `used_texture` if it has one."""
        things = self._state.things
        if self.describe(thing)[0].used_art:
            slot = things.make_movable(thing)
            things.update(slot, is_used=True, has_remains=True)
            thing = things.movable[slot]
        things.remove(thing)

    def _open_all(self, index: int) -> None:
        """Open every shut gate of an automatic tile: the nearest in motion, the rest at once."""
        level, doors, player = self._level, self._state.doors, self._walker.player
        tile = level.tiles[index]
        gates = doorways_in(level, np.arange(len(level.tiles)) == index, level.box)
        gates = gates.take(doors.openness[gates.rows, gates.cols] == 0)
        gaps = np.abs(gates.middles - complex(player.col, player.row)).round(6)
        order = np.argsort(gaps, kind="stable")
        far = gates.take(order[MOST_OPENING:])
        doors.open_at_once(far.cols, far.rows)
        self.secrets += len(far.cols) * (tile.kind == "secret")
        for near in order[:MOST_OPENING][::-1].tolist():  # the nearest has the last word
            is_far = gaps[near] > level.body.earshot
            news = (messages.OPENS_FAR_OFF if is_far else messages.OPENS).format(
                messages.spoken(tile.name)
            )
            news = messages.WALL_MOVES if tile.kind == "secret" else news
            self.open(int(gates.cols[near]), int(gates.rows[near]), news=news)
        if tile.gives and len(far.cols):
            self.gain(tile.gives * len(far.cols))
