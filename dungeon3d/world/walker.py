"""The character controller: how the player walks, slides along walls, steps, falls and flies."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..level.body import HIGHEST_STEP, Player, eye_y
from ..level.sector_map import y_range
from .collision import pushed_clear, slide
from .constants import ACCELERATION, EYE_EASING, GRAVITY, MAX_PITCH, REST_SPEED, STEP, TURN_SPEED
from .sprites import ahead
from .state import State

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
        self._state, self.player = state, player
        self.flying = False
        self._velocity = np.zeros(3)  # cells a second: across, down and up
        self._fall_speed = 0.0  # world units a second
        self._walked = 0.0  # cells since the last footfall

    def put(self, col: float, row: float) -> None:
        """Stand the player at rest in a cell that is not solid, as near to this point as fits."""
        state, collision_map = self._state, self._state.collision_map
        clear = pushed_clear(col, row, state.obstacles(col, row).walls)
        if not clear or state.is_solid(*collision_map.cell_at(*clear)):
            cell = collision_map.cell_at(col, row)
            clear = cell[0] + 0.5, cell[1] + 0.5
        height = eye_y(*collision_map.footing(*clear))
        self.player = replace(self.player, col=clear[0], row=clear[1], height=height)
        self._velocity[:] = self._fall_speed = 0

    def look(self, right: float, up: float) -> None:
        """Turn the view by so many degrees."""
        pitch = min(max(self.player.pitch + up, -MAX_PITCH), MAX_PITCH)
        self.player = replace(self.player, yaw=(self.player.yaw + right) % 360, pitch=pitch)

    def step(self, controls: Input) -> bool:
        """Turn and move for STEP seconds, and return whether a foot came down."""
        if controls.turn:
            self.look(controls.turn * TURN_SPEED * STEP, 0)
        before, stride = self.player, self._state.level.body.stride
        self._move(controls)
        if self.flying:
            return False
        self._follow_floor()
        self._walked += math.hypot(self.player.col - before.col, self.player.row - before.row)
        if self._walked < stride or self._fall_speed:
            return False
        self._walked %= stride
        return True

    def _move(self, controls: Input) -> None:
        player, body = self.player, self._state.level.body
        pitch = math.radians(player.pitch) if self.flying else 0
        forward = ahead(0, 0, player.yaw, controls.forward * math.cos(pitch))
        right = ahead(0, 0, player.yaw + 90, controls.right)
        wanted = np.array([*np.add(forward, right), controls.forward * math.sin(pitch)])
        speed = body.run_speed if controls.run else body.walk_speed
        wanted *= speed / max(1, math.hypot(*wanted))
        self._velocity += ACCELERATION * (wanted - self._velocity)
        if math.hypot(*self._velocity) < REST_SPEED * body.radius and not self._fall_speed:
            return
        across, down, up = (self._velocity * STEP).tolist()
        if self.flying:
            self._fly(across, down, up)
        else:
            by = across, down
            col, row = slide(player.col, player.row, by, body.radius, self._state.obstacles)
            self.player = replace(player, col=col, row=row)

    def _fly(self, across: float, down: float, up: float) -> None:
        """Move by so many cells with no collision, and faster the higher the player is."""
        player, lowest = self.player, y_range(self._state.level)[0]
        boost = _FLY_BOOST * max(1, (player.height - lowest) / 10)
        col, row = player.col + boost * across, player.row + boost * down
        rise = boost * up * self._state.level.cell_size
        height = min(max(player.height + rise, lowest + 0.2), _HIGHEST_FLIGHT)
        self.player = replace(player, col=col, row=row, height=height)

    def _follow_floor(self) -> None:
        """Ease the eye up and down steps and under low ceilings, or let it fall down a drop."""
        footing = self._state.collision_map.footing(self.player.col, self.player.row)
        gap = eye_y(*footing) - self.player.height
        if gap < -HIGHEST_STEP - EYE_EASING or (self._fall_speed and gap < 0):
            self._fall_speed += GRAVITY * STEP
            change = max(gap, -self._fall_speed * STEP)
        else:
            self._fall_speed, most = 0, max(EYE_EASING, abs(gap) / 6)
            change = min(max(gap, -most), most)
        if gap:
            self.player = replace(self.player, height=footing.clamped(self.player.height + change))
