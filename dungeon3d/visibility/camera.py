"""Cameras: the player's eye, the view from straight above, and the orbiting overview."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from pyrr import matrix44

from ..grid import Array
from ..level import Level
from ..level.body import FIELD_OF_VIEW, Player
from ..level.sector_map import y_range

_OVERVIEW_FOV = 35.0  # degrees
_MARGIN = 1.04  # times the size of a level that is framed from above


@dataclass(frozen=True)
class Camera:
    """A perspective or orthographic camera. Angles are in degrees, lengths in world units."""

    position: tuple[float, float, float]
    yaw: float
    pitch: float
    size: tuple[int, int]  # pixels
    focal: float  # the focal length in pixels; if orthographic, pixels to a world unit
    near: float
    far: float
    is_overhead: bool = False  # looks at the level from outside, with its ceiling off
    is_orthographic: bool = False
    top_storey: int | None = None  # those above it are left out

    @cached_property
    def axes(self) -> Array:
        """(3, 3): the camera's right, up and back vectors in world space, as rows."""
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        sin_yaw, cos_yaw, sin, cos = math.sin(yaw), math.cos(yaw), math.sin(pitch), math.cos(pitch)
        right = cos_yaw, 0, sin_yaw
        up = -sin_yaw * sin, cos, cos_yaw * sin
        back = -sin_yaw * cos, -sin, cos_yaw * cos
        return np.array([right, up, back])

    @cached_property
    def matrix(self) -> Array:
        """The view-projection matrix for row vectors that are relative to the camera's position.

        The shaders subtract the position first: far from the origin, a matrix that included it
        would make near walls jitter.
        """
        x, y = (pixels / 2 / self.focal for pixels in self.size)
        if self.is_orthographic:
            projection = matrix44.create_orthogonal_projection(-x, x, -y, y, self.near, self.far)
        else:
            fov = 2 * math.degrees(math.atan(y))
            projection = matrix44.create_perspective_projection(fov, x / y, self.near, self.far)
        return np.asarray(matrix44.create_from_matrix33(self.axes.T) @ projection)

    def half_fov(self) -> float:
        """Return half the field of view as projected onto the floor, in radians."""
        x, y = (pixels / 2 / self.focal for pixels in self.size)
        pitch = abs(math.radians(self.pitch))
        ahead = math.cos(pitch) - y * math.sin(pitch)
        return math.atan2(x, ahead) if ahead > 0 else math.pi


def eye_camera(level: Level, player: Player, size: tuple[int, int]) -> Camera:
    """Return the first-person camera of a player, for a picture of `size` pixels."""
    x, z = level.to_world(player.col, player.row)
    far = 2 * (math.hypot(x, z, player.height) + _radius(level))
    near = max(0.08, (player.height - y_range(level)[1]) / 20)
    focal = _focal(FIELD_OF_VIEW, size)
    return Camera((x, player.height, z), player.yaw, player.pitch, size, focal, near, far)


def top_camera(level: Level, size: tuple[int, int]) -> Camera:
    """Return the orthographic camera that shows the whole level from straight above."""
    focal = min(size[0] / level.width, size[1] / level.height) / level.cell_size / _MARGIN
    lowest, highest = y_range(level)
    return Camera((0, highest + 2, 0), 0, -90, size, focal, 1, highest - lowest + 3, True, True)


@dataclass(frozen=True)
class Orbit:
    """A camera rig that looks down at the world point (x, y, z) from some distance."""

    x: float = 0.0
    z: float = 0.0
    yaw: float = 20.0
    pitch: float = -55.0
    distance: float = 1.0
    y: float = 0.0

    def fitted(self, level: Level, size: tuple[int, int]) -> "Orbit":
        """Return this orbit, recentred and as close as it can be with the whole level in view."""
        camera = self.camera(level, size)
        x, z = level.width * level.cell_size / 2, level.height * level.cell_size / 2
        corners = np.array(
            np.meshgrid(
                (-x, x),
                y_range(level) if level.has_heights else (0, level.settings.wall_height),
                (-z, z),
            )
        )
        seen = camera.axes @ corners.reshape(3, -1)
        sideways, back = seen[:2], seen[2]
        # Each side of the frustum is moved in until it touches a corner.
        slopes = np.array(size) / (2 * _MARGIN * camera.focal)
        high, low = ((sign * sideways + slopes[:, None] * back).max(axis=1) for sign in (1, -1))
        x, y, z = ((high - low) / 2 @ camera.axes[:2]).tolist()
        return replace(self, x=x, y=y, z=z, distance=float(((high + low) / 2 / slopes).max()))

    def camera(self, level: Level, size: tuple[int, int]) -> Camera:
        """Return the camera at this orbit's position, for a picture of `size` pixels."""
        far = 2 * (self.distance + math.hypot(self.x, self.z) + _radius(level))
        focal = _focal(_OVERVIEW_FOV, size)
        aimed = Camera((0, 0, 0), self.yaw, self.pitch, size, focal, self.distance / 20, far, True)
        x, y, z = aimed.axes[2] * self.distance
        return replace(aimed, position=(x + self.x, y + self.y, z + self.z))


def _focal(fov: float, size: tuple[int, int]) -> float:
    """Return the focal length in pixels, for a field of view across the shorter side."""
    return min(size) / 2 / math.tan(math.radians(fov) / 2)


def _radius(level: Level) -> float:
    """Return the radius of a sphere round the level, in world units."""
    return math.hypot(
        level.width * level.cell_size / 2,
        level.height * level.cell_size / 2,
        np.ptp(y_range(level)),
    )
