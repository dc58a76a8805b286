"""What the player has gained in a level, and all that follows from it.

There is one mechanism. Things, gates and floors give names, once each; names are never lost; and
what needs them opens, vanishes or lets itself be taken. So `check` can prove a level winnable.
"""

import math
from collections.abc import Iterable

import numpy as np

from ..grid import Array, concat_rows
from ..level.doorways import doorways_in
from ..level.patches import anchor_of
from ..level.tiles import Tile
from . import messages
from .constants import FALL_STEPS, FLINCH_STEPS, MOST_OPENING
from .events import Cause, Event, EventKind
from .inventory import Inventory
from .state import State
from .things import Things
from .touch import sign_text
from .walker import Walker


class Quest:
    """Hands out names and applies their effects, reporting each as an event."""

    def __init__(self, state: State, walker: Walker) -> None:
        self._level, self._states, self._walker = state.level, state.storey_states, walker
        self.inventory = Inventory(state.level)
        self.secrets = 0  # that have been opened
        self.events: list[Event] = []  # since the last step began
        self.news: str | None = None  # the last message since then; "" takes back an older one
        self._spent: set[object] = set()  # the gates' anchors and the patches that have given
        self._opened: set[str] = set()  # the automatic tiles whose needs have been met

    def report(self, kind: EventKind, cause: Cause, news: str = "") -> None:
        """Record an event, and any message that goes with it."""
        self.events.append(Event(kind, cause.tile.name, *cause.place))
        self.news = news or self.news

    def is_unlocked(self, cause: Cause) -> bool:
        """Return whether a tile's needs are met. If not, report what is missing."""
        if not (is_met := self.inventory.meets(cause.tile.needs)):
            self.report("locked", cause, self.refusal(cause.tile))
        return is_met

    def refusal(self, tile: Tile) -> str:
        """Return the message on what a tile still needs; empty for a sprite whose text shows."""
        text = tile.kind == "sprite" and self.inventory.text_of(tile)
        if text and text == sign_text(self._walker.state, self._walker.player, self.inventory):
            return ""
        return self.inventory.refusal(tile)

    def gain(self, names: Iterable[str]) -> None:
        """Hold these names once more each, and apply every `until` and `automatic` that is met."""
        inventory = self.inventory
        inventory.held.update(names)
        for index, tile in enumerate(self._level.tiles):
            if tile.until and inventory.meets(tile.until):
                for state in self._states:
                    state.things.remove(state.things.of_tile(index))
            if tile.automatic and tile.name not in self._opened and inventory.meets(tile.needs):
                self._opened.add(tile.name)
                self._open_all(index)

    def give(self, cause: Cause) -> None:
        """Hand over a tile's gifts, if it has any."""
        if (tile := cause.tile).gives:
            pickups = {each.name for each in self._level.tiles if each.pickup}
            item = next((name for name in tile.gives if name in pickups), "")
            self.report("give", cause, item and messages.RECEIVED.format(messages.spoken(item)))
            self.gain(tile.gives)

    def give_once(self, giver: object, cause: Cause) -> None:
        """Hand over the gifts of a gate or a patch of floor, which `giver` identifies."""
        if giver not in self._spent:
            self._spent.add(giver)
            self.give(cause)

    def use(self, thing: Array) -> None:
        """Make a (1,) sprite or exit give. If it then vanishes, its text is a message."""
        things, cause = self._things_with(thing), self.describe(thing)
        slot = things.make_movable(thing)
        things.update(slot, is_used=True)
        self.give(cause)
        if not things.movable["visible"][slot[0]]:
            self.news = self.inventory.text_of(cause.tile) or self.news

    def take(self, thing: Array) -> None:
        """Pick up a (1,) thing."""
        tile = (cause := self.describe(thing)).tile
        self._retire(thing)
        found = messages.FOUND.format(messages.spoken(tile.name))
        news = self.inventory.text_of(tile) or found * (tile.name in self._level.settings.keys)
        self.report("take", cause, news)
        if not tile.heals:
            self.gain([tile.name])
        self.give(cause)

    def strike(self, thing: Array) -> None:
        """Deal a blow to a (1,) foe. A chaser is knocked back, and the last blow fells it."""
        things, player = self._things_with(thing), self._walker.player
        tile, col, row, _ = cause = self.describe(thing)
        slot, blows = things.make_movable(thing), int(thing["blows"][0]) + 1
        self.report("strike", cause)
        if blows < tile.health:
            away = np.array([col - player.col, row - player.row])
            stride = self._level.body.knockback / FLINCH_STEPS * bool(tile.chases)
            knock = away * stride / (math.hypot(*away) or 1)
            things.update(slot, blows=blows, flinch=FLINCH_STEPS, knock=knock)
        else:
            things.update(slot, blows=blows, flinch=0, fall=FALL_STEPS)
            self._retire(things.movable[slot])
            self.report("defeat", cause)
            self.give(cause)

    def open(
        self, col: int, row: int, storey: int, side: int | None = None, news: str = ""
    ) -> None:
        """Open a gate, locked or not. A secret slides towards the COMPASS `side`."""
        doors, level = self._states[storey].doors, self._states[storey].level
        tile = level.tile_at(col, row)
        col, row = anchor = anchor_of(level, col, row)
        is_new = anchor not in doors.moving and not doors.openness[row, col]
        if is_new or (tile.kind == "door" and not tile.automatic):
            doors.open(col, row, side)
        if is_new:
            self.secrets += tile.kind == "secret"
            news = news or messages.SECRET_FOUND * (tile.kind == "secret")
            self.report("open", cause := Cause(tile, col + 0.5, row + 0.5, storey), news)
            self.give_once((*anchor, storey), cause)

    def finish_opening(self) -> None:
        """Put the automatic gates that are in motion wide open."""
        for state in self._states:
            state.doors.finish_opening()

    def describe(self, thing: Array) -> Cause:
        """Return the tile and the place of a (1,) thing."""
        index, col, row, storey = thing[["tile", "col", "row", "storey"]].item()
        return Cause(self._level.tiles[index], col, row, storey)

    def _things_with(self, thing: Array) -> Things:
        """Return the things of a (1,) thing's storey."""
        return self._states[int(thing["storey"][0])].things

    def _retire(self, thing: Array) -> None:
        """Take a (1,) thing out of play, leaving its `used_texture` if it has one."""
        things = self._things_with(thing)
        if self.describe(thing).tile.used_art:
            slot = things.make_movable(thing)
            things.update(slot, is_used=True, has_remains=True)
            thing = things.movable[slot]
        things.remove(thing)

    def _open_all(self, index: int) -> None:
        """Open every shut gate of an automatic tile: the nearest in motion, the rest at once."""
        level, player, found = self._level, self._walker.player, []
        tile, is_own = level.tiles[index], np.arange(len(level.tiles)) == index
        for state in self._states:
            gates = doorways_in(state.level, is_own, level.box)
            found.append(gates.take(state.doors.openness[gates.rows, gates.cols] == 0))
        gates = concat_rows(found)
        storeys = np.arange(len(found)).repeat([len(each.cols) for each in found])
        rises = (storeys - player.storey) * level.storey_height / level.cell_size
        gaps = np.hypot(np.abs(gates.middles - complex(player.col, player.row)), rises).round(6)
        order = np.argsort(gaps, kind="stable")
        far = order[MOST_OPENING:]
        for storey, state in enumerate(self._states):
            state.doors.open_at_once(*gates.take(far[storeys[far] == storey])[:2])
        is_secret = tile.kind == "secret"
        self.secrets += len(far) * is_secret
        for near in order[:MOST_OPENING][::-1].tolist():  # the nearest's message is the one kept
            opens = messages.OPENS_FAR_OFF if gaps[near] > level.body.earshot else messages.OPENS
            news = messages.WALL_MOVES if is_secret else opens.format(messages.spoken(tile.name))
            self.open(int(gates.cols[near]), int(gates.rows[near]), int(storeys[near]), news=news)
        if tile.gives and len(far):
            self.gain(tile.gives * len(far))
