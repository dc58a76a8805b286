"""One level being played, a fixed step at a time."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..grid import Box
from ..level import Level
from ..level.body import EYE_HEIGHT, HIGHEST_STEP, RADIUS, Player, eye_y
from ..level.navigation.start import Start, nearest_free_cell, require_start
from ..level.sector_map import y_range
from ..level.tiles import Tile
from .collision import pushed_clear, slide
from .rules import TOUCH, chase, send_chasers_home, sign_text, touches_danger
from .sprites import ahead
from .state import State

STEP = 1 / 60  # seconds
WALK_SPEED = 2.2  # cells a second
RUN_SPEED = 4.4
MAX_PITCH = 89.0
_FLY_BOOST = 2.0
_TURN_SPEED = 130.0  # degrees a second, by keys
_GRAVITY = 20.0  # world units a second, each second
_SPRING = 0.07  # world units that the legs or the back straighten in a step, at least
_GRIP = 0.25  # of the way from the present velocity to the wanted one, each step
_ARM = 1.4  # cells


class Input(NamedTuple):
    """What the player wants during one step. Amounts run from −1 to 1."""

    forward: float = 0
    right: float = 0
    turn: float = 0
    run: bool = False
    use: bool = False


@dataclass
class Score:
    seconds: float = 0.0
    treasure: int = 0
    all_treasure: int = 0
    secrets: int = 0
    all_secrets: int = 0
    hurts: int = 0
    dangers: int = 0  # cells that hurt

    def __add__(self, other: "Score") -> "Score":
        return Score(**{key: value + getattr(other, key) for key, value in vars(self).items()})


class World:
    def __init__(self, level: Level, start: Start, pitch: float = 0.0) -> None:
        self.level, self.state = level, State(level)
        self._velocity = np.zeros(3)  # col, row, up
        self._fall = 0.0  # world units a second
        self.player = Player(start.col + 0.5, start.row + 0.5, start.yaw)
        self.put(self.player.col, self.player.row)
        self.look(0, pitch)
        self.flying = False
        self.finished = False
        self.keys: frozenset[str] = frozenset()
        self.messages: list[str] = []  # for the player; whoever shows them takes them out
        self.score = Score(
            all_treasure=int(level.cell_counts[level.is_treasure].sum()),
            all_secrets=int(level.cell_counts[level.settings.of_kind("secret")].sum()),
            dangers=int(level.cell_counts[level.hurts].sum()),
        )
        self._start = start
        self._may_exit = False  # not before the player has stood somewhere else
        if level.is_gate[level.grid[start.row, start.col]]:
            self.state.doors.open(start.col, start.row, at_once=True)

    @property
    def cell(self) -> tuple[int, int]:
        return self.state.collision_map.cell_at(self.player.col, self.player.row)

    @property
    def sign(self) -> str:
        return sign_text(self.state, self.player)

    def refusal(self, tile: Tile) -> str:
        """What a lock says while its key is not held; nothing for any other tile."""
        is_locked = tile.needs and tile.needs not in self.keys
        return f"Locked: it needs the {tile.needs.replace('_', ' ')}" if is_locked else ""

    def moved_to(self, level: Level) -> "World":
        """The world of a changed level, with the player where they stood or near by."""
        col, row = self.cell
        has_floor = level.tile_at(col, row).kind not in ("wall", "nothing", "secret")
        world = World(
            level, Start(col, row, self.player.yaw) if has_floor else require_start(level)
        )
        world.player, world.flying = self.player, self.flying
        world.score.seconds, world.score.hurts = self.score.seconds, self.score.hurts
        world.keys = self.keys.intersection(level.settings.keys)
        if not self.flying:
            world._land()
        return world

    def look(self, right: float, up: float) -> None:
        pitch = min(max(self.player.pitch + up, -MAX_PITCH), MAX_PITCH)
        self.player = replace(self.player, yaw=(self.player.yaw + right) % 360, pitch=pitch)

    def toggle_flight(self) -> None:
        self.flying = not self.flying
        if not self.flying:
            self._land()

    def step(self, controls: Input) -> None:
        self.score.seconds += STEP
        if controls.turn:
            self.look(controls.turn * _TURN_SPEED * STEP, 0)
        self._move(controls)
        if not self.flying and not self.level.is_flat:
            self._follow_floor()
        if controls.use:
            self._use(_ARM, ("door", "secret"))
        elif controls.forward > 0 and not self.flying:
            self._use(1.15 * RADIUS, ("secret",))
        col, row = self.player.col, self.player.row
        left, top = math.floor(col - RADIUS), math.floor(row - RADIUS)
        touched = Box(left, top, math.floor(col + RADIUS) + 1, math.floor(row + RADIUS) + 1)
        self.state.doors.step(STEP, touched)
        if not self.flying:
            chase(self.state, self.player, STEP)
            self._collect()
            if not self.finished and touches_danger(self.state, self.player):
                self._hurt()

    def gate_ahead(self, reach: float = _ARM) -> tuple[int, int] | None:
        """The shut door or secret that the player could open."""
        col, row = math.floor(self.player.col), math.floor(self.player.row)
        near = Box.around(col, row, math.ceil(reach) + 1)  # smooth walls shift a cell by under one
        if not len(self.state.doors.shut_in(near)[0]):
            return None
        for tenths in range(11):
            point = ahead(self.player.col, self.player.row, self.player.yaw, reach * tenths / 10)
            cell = self.state.collision_map.cell_at(*point)
            if self.state.is_solid(*cell):
                return cell if self.state.doors.is_shut(*cell) and self._faces(*point) else None
        return None

    def open(self, col: int, row: int, side: int | None = None) -> None:
        """Open a door, or push a secret towards the compass `side`."""
        doors = self.state.doors
        if self.level.tile_at(col, row).kind == "secret":
            if (col, row) in doors.moving or doors.openness[row, col]:
                return
            self.score.secrets += 1
            self.messages.append("You found a secret")
        doors.open(col, row, side)

    def put(self, col: float, row: float) -> None:
        """Stand the player in a cell that is not solid, as near to this place as there is room."""
        cell = self.state.collision_map.cell_at(col, row)
        clear = pushed_clear(col, row, self.state.obstacles(col, row).walls)
        if not clear or self.state.is_solid(*self.state.collision_map.cell_at(*clear)):
            clear = cell[0] + 0.5, cell[1] + 0.5
        self._stand(*clear)

    def _faces(self, col: float, row: float) -> bool:
        """Whether what stands here is neither over the player's head nor under their feet."""
        floor, ceiling = self.state.collision_map.footing(col, row)
        return (
            floor < self.player.height + HIGHEST_STEP and ceiling > self.player.height - EYE_HEIGHT
        )

    def _stand(self, col: float, row: float) -> None:
        footing = self.state.collision_map.footing(col, row)
        self.player = replace(self.player, col=col, row=row, height=eye_y(*footing))
        self._velocity[:] = self._fall = 0

    def _follow_floor(self) -> None:
        """The eye eases up and down steps and under low ceilings, and falls down drops."""
        footing = self.state.collision_map.footing(self.player.col, self.player.row)
        gap = eye_y(*footing) - self.player.height
        if gap < -HIGHEST_STEP - _SPRING or (self._fall and gap < 0):
            self._fall += _GRAVITY * STEP
            change = max(gap, -self._fall * STEP)
        else:
            self._fall, most = 0, max(_SPRING, abs(gap) / 6)
            change = min(max(gap, -most), most)
        if gap:
            self.player = replace(self.player, height=footing.clamped(self.player.height + change))

    def _move(self, controls: Input) -> None:
        player = self.player
        pitch = math.radians(player.pitch) if self.flying else 0
        forward = ahead(0, 0, player.yaw, controls.forward * math.cos(pitch))
        right = ahead(0, 0, player.yaw + 90, controls.right)
        wanted = np.array([*np.add(forward, right), controls.forward * math.sin(pitch)])
        wanted *= (RUN_SPEED if controls.run else WALK_SPEED) / max(1, math.hypot(*wanted))
        self._velocity += _GRIP * (wanted - self._velocity)
        if math.hypot(*self._velocity) < 0.01 and not self._fall:
            return
        across, down, up = (self._velocity * STEP).tolist()
        if self.flying:
            lowest = y_range(self.level)[0]
            boost = _FLY_BOOST * max(1, (player.height - lowest) / 10)
            col, row = player.col + boost * across, player.row + boost * down
            height = min(max(player.height + 2 * boost * up, lowest + 0.2), 4000)
            self.player = replace(player, col=col, row=row, height=height)
        else:
            col, row = slide(player.col, player.row, (across, down), self.state.obstacles)
            self.player = replace(player, col=col, row=row)

    def _use(self, reach: float, kinds: tuple[str, ...]) -> None:
        gate = self.gate_ahead(reach)
        if gate and (tile := self.level.tile_at(*gate)).kind in kinds and self._unlocks(tile):
            across, down = gate[0] + 0.5 - self.player.col, gate[1] + 0.5 - self.player.row
            self.open(*gate, side=round(math.degrees(math.atan2(across, -down)) / 90) % 4)

    def _unlocks(self, tile: Tile) -> bool:
        if refusal := self.refusal(tile):
            self.messages[:] = [refusal]
        return not refusal

    def _collect(self) -> None:
        """A painted pickup or exit is met in its cell, and one that can move at a touch."""
        (col, row), state, tiles = self.cell, self.state, self.level.tiles
        met, index = [], self.level.grid[row, col]
        if not state.scripted[index] and not state.taken[row, col]:
            met.append(tiles[index])
            if tiles[index].pickup:
                state.take(col, row)
        for near in state.sprites.near(self.player.col, self.player.row, TOUCH):
            sprite = state.sprites.records[near]
            met.append(tiles[sprite["tile"]])
            if met[-1].pickup:
                state.sprites.set(near, visible=False)
                if sprite["is_painted"]:
                    state.take(*sprite["home"].astype(int))  # takes it off the map
        pickups = [tile for tile in met if tile.pickup]
        for tile in pickups:
            self._pick_up(tile)
        on_exit = any(tile.kind == "exit" and self._unlocks(tile) for tile in met)
        self.finished |= on_exit and self._may_exit
        self._may_exit = not on_exit
        if not self.finished and any(tile.hurts for tile in pickups):
            self._hurt()

    def _pick_up(self, tile: Tile) -> None:
        if tile.name in self.level.settings.keys:
            self.keys |= {tile.name}
            self.messages.append(tile.says or f"You found the {tile.name.replace('_', ' ')}")
        else:
            self.score.treasure += 1
            self.messages += [tile.says] if tile.says else []

    def _hurt(self) -> None:
        self.score.hurts += 1
        self.put(self._home.col + 0.5, self._home.row + 0.5)
        self.player = replace(self.player, yaw=self._home.yaw % 360, pitch=0.0)
        send_chasers_home(self.state)

    @cached_property
    def _home(self) -> Start:
        """The level's own start, even if play began elsewhere."""
        own = require_start(self.level)
        return self._start if self._start[:2] == own[:2] else own

    def _land(self) -> None:
        col, row = self.player.col, self.player.row
        tile = self.level.tile_at(*self.cell)
        if self.state.is_solid(*self.cell) or (tile.blocks and not tile.pickup):
            found = nearest_free_cell(self.level, *self.cell) or self._start[:2]
            col, row = found[0] + 0.5, found[1] + 0.5
        self.put(col, row)
