"""The character controller: how the player walks, slides along walls, steps, falls and flies."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..grid import COMPASS
from ..level.body import HIGHEST_STEP, Player, eye_y
from ..level.sector_map import y_range
from .collision import pushed_clear
from .constants import (
    ACCELERATION,
    EYE_EASING,
    EYE_MARGIN,
    GRAVITY,
    MAX_PITCH,
    REST_SPEED,
    SMOOTH_RISE,
    STEP,
    TURN_SPEED,
    VERTICAL_REACH,
)
from .space import ahead
from .state import Mover, State

_FLY_BOOST = 2.0  # times the walking speed, near the ground
_HIGHEST_FLIGHT = 4000.0  # world units


class Input(NamedTuple):
    """The player's controls during one step. Amounts run from −1 to 1."""

    forward: float = 0
    right: float = 0
    turn: float = 0
    run: bool = False
    use: bool = False


class Walker:
    """Holds the player's pose and velocity, and moves them by one fixed step at a time."""

    def __init__(self, state: State, player: Player) -> None:
        self._states, self.player = state.storey_states, player
        self.flying = False
        self._velocity = np.zeros(3)  # cells a second: across, down and up
        self._fall_speed = 0.0  # world units a second
        self._walked = 0.0  # cells since the last footfall

    @property
    def state(self) -> State:
        """The state of the player's storey."""
        return self._states[self.player.storey]

    @property
    def ground(self) -> State:
        """The state of the storey whose floor is under the player: a lower one, as they fall."""
        return self.state.ground_at(self.player.col, self.player.row)

    @property
    def is_aloft(self) -> bool:
        """Whether the player is falling through a storey, and so can touch nothing."""
        return not self.flying and self.ground is not self.state

    @property
    def cell(self) -> tuple[int, int]:
        """The column and row of the cell that the player is in."""
        return self.state.collision_map.cell_at(self.player.col, self.player.row)

    def put(self, col: float, row: float, storey: int) -> None:
        """Stand the player at rest in a cell that is not solid, as near to this point as fits."""
        state = self._states[storey].ground_at(col, row)
        collision_map = state.collision_map
        clear = pushed_clear(col, row, state.obstacles(col, row).walls)
        if not clear or state.is_solid(*collision_map.cell_at(*clear)):
            cell = collision_map.cell_at(col, row)
            clear = cell[0] + 0.5, cell[1] + 0.5
        height = eye_y(*collision_map.footing(*clear))
        (col, row), storey = clear, state.level.storey
        self.player = replace(self.player, col=col, row=row, height=height, storey=storey)
        self._velocity[:] = self._fall_speed = 0

    def halt(self, controls: Input) -> Input:
        """Stop moving sideways, and return the controls without their push."""
        self._velocity[:] = 0
        return controls._replace(forward=0, right=0)

    def look(self, right: float, up: float) -> None:
        """Turn the view by so many degrees."""
        pitch = min(max(self.player.pitch + up, -MAX_PITCH), MAX_PITCH)
        self.player = replace(self.player, yaw=(self.player.yaw + right) % 360, pitch=pitch)

    def step(self, controls: Input) -> bool:
        """Turn and move for STEP seconds, and return whether a foot came down."""
        if controls.turn:
            self.look(controls.turn * TURN_SPEED * STEP, 0)
        before, stride = self.player, self.state.level.body.stride
        across, down, up = self._accelerate(controls)
        if self.flying:
            if across or down or up:
                self._fly(across, down, up)
            return False
        self._follow_floor(self._walk(across, down))
        self._walked += math.hypot(self.player.col - before.col, self.player.row - before.row)
        if self._walked < stride or self._fall_speed:
            return False
        self._walked %= stride
        return True

    def _accelerate(self, controls: Input) -> list[float]:
        """Return the cells across, down and up that the player tries to move in this step."""
        player, body = self.player, self.state.level.body
        pitch = math.radians(player.pitch) if self.flying else 0
        forward = ahead(0, 0, player.yaw, controls.forward * math.cos(pitch))
        right = ahead(0, 0, player.yaw + 90, controls.right)
        wanted = np.array([*np.add(forward, right), controls.forward * math.sin(pitch)])
        speed = body.run_speed if controls.run else body.walk_speed
        wanted *= speed / max(1, math.hypot(*wanted))
        self._velocity += ACCELERATION * (wanted - self._velocity)
        if math.hypot(*self._velocity) < REST_SPEED * body.radius and not self._fall_speed:
            return [0, 0, 0]
        return list((self._velocity * STEP).tolist())

    def _walk(self, across: float, down: float) -> State:
        """Slide by so many cells, and return the storey whose floor is then under the player."""
        player, ground = self.player, self.ground
        if not (across or down or self._fall_speed):
            return ground
        head = player.height + EYE_MARGIN if self._fall_speed else -math.inf
        mover, height = Mover(ground, player.col, player.row, head), player.height
        mover.slide((across, down))
        if ground.level.stack and not self._fall_speed:  # flights are too steep for easing alone
            rise = mover.floor - ground.floor_at(player.col, player.row)
            height += rise * (abs(rise) < SMOOTH_RISE)
        self.player = replace(player, col=mover.col, row=mover.row, height=height)
        return mover.state

    def _fly(self, across: float, down: float, up: float) -> None:
        """Move by so many cells with no collision, and faster the higher the player is."""
        player, lowest = self.player, y_range(self.state.level)[0]
        boost = _FLY_BOOST * max(1, (player.height - lowest) / 10)
        col, row = player.col + boost * across, player.row + boost * down
        rise = boost * up * self.state.level.cell_size
        height = min(max(player.height + rise, lowest + 0.2), _HIGHEST_FLIGHT)
        storey = self._storey_in_flight(col, row, height)
        self.player = replace(player, col=col, row=row, height=height, storey=storey)

    def _storey_in_flight(self, col: float, row: float, y: float) -> int:
        """Return the player's own storey while its air holds a point, or else the one at that y."""
        level = self.state.level
        if not level.stack:
            return 0
        if (span := self.state.collision_map.span(col, row)) and span.floor < y < span.ceiling:
            return level.storey
        if level.heightmap and level.box.contains(math.floor(col), math.floor(row)):
            y -= float(level.heightmap.ys[level.heightmap.steps[int(row), int(col)]])
        return min(max(math.floor(y / level.storey_height), 0), level.storeys - 1)

    def _follow_floor(self, ground: State) -> None:
        """Ease the eye up and down steps and under low ceilings, or let it fall down a drop."""
        player = self.player
        footing = limits = ground.collision_map.footing(player.col, player.row)
        if ground.level.stack:  # a body may fall past the floor that it still overhangs
            limits = ground.collision_map.span(player.col, player.row) or footing
            footing = footing._replace(ceiling=min(footing.ceiling, self._ceiling_beside(ground)))
        gap = eye_y(*footing) - player.height
        is_over_drop = eye_y(*limits) - player.height < -HIGHEST_STEP - EYE_EASING
        if is_over_drop or (self._fall_speed and gap < 0):
            self._fall_speed += GRAVITY * STEP
            change = max(gap, -self._fall_speed * STEP)
        else:
            self._fall_speed, most = 0, max(EYE_EASING, abs(gap) / 6)
            change = min(max(gap, -most), most)
        if gap or player.storey != ground.level.storey:
            height = limits.clamped(player.height + change)
            self.player = replace(player, height=height, storey=self._storey_over(ground, height))

    def _ceiling_beside(self, ground: State) -> float:
        """Return the lowest ceiling of another storey that the body's rim has passed under."""
        here, radius = (self.player.col, self.player.row), ground.level.body.radius
        floor, lowest = ground.floor_at(*here), math.inf
        for x, y in COMPASS:
            rim = here[0] + radius * x, here[1] + radius * y
            other = ground.beside(here, *rim)
            span = other.collision_map.span(*rim) if other and other is not ground else None
            if span and span.ceiling > floor + VERTICAL_REACH:
                lowest = min(lowest, span.ceiling)
        return lowest

    def _storey_over(self, ground: State, y: float) -> int:
        """Return the ground's storey, or that of the hole which an eye at this y still falls in."""
        col, row, storey = self.player.col, self.player.row, ground.level.storey
        for state in self._states[storey + 1 : self.player.storey + 1] if self._fall_speed else ():
            if state.ground_at(col, row) is ground and state.floor_at(col, row) < y:
                storey = state.level.storey
        return storey
