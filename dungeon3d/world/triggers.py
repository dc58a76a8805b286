"""What the player sets off by being on it: pickups, exits, dangers, checkpoints and teleporters."""

import numpy as np

from ..grid import Array
from ..level.rules import acts_underfoot, floor_patches, has_acting_floors, landings
from .events import Cause
from .quest import Quest
from .touch import danger_touched, things_met
from .vitals import Vitals
from .walker import Walker

_Patch = tuple[int, int]  # a storey, and a label in its `floor_patches`


class Triggers:
    """Applies the rules of all that the player touches, once in each step."""

    def __init__(self, walker: Walker, quest: Quest, vitals: Vitals) -> None:
        self._walker, self._quest, self._vitals = walker, quest, vitals
        self.has_exited = False
        self._may_exit = False  # not before the player has stood somewhere else
        # The patch that the player was put on, which sets nothing off until they leave it.
        self._arrival = self._patch if walker.state.tile_at(*walker.cell).leads_to else None

    @property
    def is_over_trigger(self) -> bool:
        """Whether a falling player is over something that would hurt them or lead them away."""
        ground, player = self._walker.ground, self._walker.player
        tile = ground.tile_at(*self._walker.cell)
        return bool(tile.leads_to or tile.kind == "exit" or danger_touched(ground, player))

    def step(self) -> None:
        """Set off what the player is on: things, then exits, dangers, and the floor."""
        state, player, vitals = self._walker.state, self._walker.player, self._vitals
        if self._arrival and self._arrival != self._patch:
            self._arrival = None
        idle = state.tile_at(*self._walker.cell) if self._arrival else None
        things = things_met(state, player)
        exits, dangers = [], []
        for number in range(len(things)):
            tile = (met := self._quest.describe(thing := things[number : number + 1])).tile
            if tile.until and self._quest.inventory.meets(tile.until):
                continue  # a thing before it in this loop has made it vanish
            if tile is idle:
                self._may_exit &= tile.kind != "exit"
            elif self._meet(thing) and tile.hurts:
                dangers.append(met)
            elif tile.kind == "exit":
                exits.append(met)
        self._try_exits(exits)
        if self.has_exited:
            return
        dangers += filter(None, [danger_touched(state, player)])
        for danger in dangers:
            if danger.tile is not idle and not vitals.was_sent_back:
                vitals.hurt(danger)
        if vitals.was_sent_back:
            self._arrival = self._patch
        elif not idle:
            self._tread()

    def _meet(self, thing: Array) -> bool:
        """Set off a (1,) thing that the player touches, and return whether it was picked up."""
        quest, vitals, cause = self._quest, self._vitals, self._quest.describe(thing)
        if (tile := cause.tile).checkpoint:
            place = self._walker.player.place if tile.blocks else cause.place
            owner = tile.name, *thing["home"][0].tolist(), cause.storey
            vitals.set_checkpoint(owner, place, cause)
        if tile.pickup:
            if (tile.heals and vitals.is_full) or not quest.is_unlocked(cause):
                return False
            vitals.health += tile.heals
            quest.take(thing)
            return True
        is_due = (tile.gives or tile.checkpoint) and not tile.is_usable and not thing["is_used"][0]
        if is_due and quest.inventory.meets(tile.needs):
            quest.use(thing)
        return False

    def _tread(self) -> None:
        """Set off the floor under the player's middle."""
        quest, level, (col, row) = self._quest, self._walker.state.level, self._walker.cell
        if not level.box.contains(col, row) or not acts_underfoot(level)[level.grid[row, col]]:
            return
        cause = Cause(tile := level.tile_at(col, row), col + 0.5, row + 0.5, level.storey)
        if tile.checkpoint:
            self._vitals.set_checkpoint(self._patch, cause.place, cause)
        if quest.inventory.meets(tile.needs):
            quest.give_once(self._patch, cause)
            if landing := landings(level).get(tile.leads_to):
                quest.report("teleport", cause)
                self._walker.put(*landing)
                self._arrival = self._patch

    def _try_exits(self, exits: list[Cause]) -> None:
        """Finish the level at the first exit that is not locked."""
        quest = self._quest
        unlocked = [each for each in exits if quest.inventory.meets(each.tile.needs)]
        if not unlocked:
            for each in exits:
                quest.is_unlocked(each)
        elif self._may_exit:
            self.has_exited = True
            quest.report("exit", unlocked[0], quest.inventory.text_of(unlocked[0].tile))
        self._may_exit = not unlocked

    @property
    def _patch(self) -> _Patch | None:
        """The patch of floor that the player is on, if any."""
        level = self._walker.state.level
        if not has_acting_floors(level):
            return None
        label = int(floor_patches(level).label_at(*np.array([self._walker.cell]).T)[0])
        return (level.storey, label) if label else None
