"""The controls of the camera that orbits above the level."""

from dataclasses import replace

from ..visibility.camera import Orbit
from ..world.space import ahead
from ..world.walker import Input
from ..world.world import World

_ZOOM_STEP = 0.88  # factor on the orbit's distance for one notch of the wheel
_CLOSE_ORBIT = 260.0  # world units from the player, in a level too large to orbit as a whole


def initial_orbit(world: World, size: tuple[int, int]) -> Orbit:
    """Return an orbit that shows the whole level or, in a large one, the area round the player."""
    orbit = Orbit().fitted(world.level, size)
    if orbit.distance <= 2 * _CLOSE_ORBIT:
        return orbit
    x, z = world.level.to_world(world.player.col, world.player.row)
    return replace(orbit, x=x, y=0, z=z, distance=_CLOSE_ORBIT)


def moved(orbit: Orbit, controls: Input, turn: tuple[float, float], seconds: float) -> Orbit:
    """Return an orbit after a frame of panning and turning. `turn` is the mouse's, in degrees."""
    pan = 0.5 * orbit.distance * seconds * (1 + controls.run)
    x, z = ahead(orbit.x, orbit.z, orbit.yaw, pan * controls.forward)
    x, z = ahead(x, z, orbit.yaw + 90, pan * controls.right)
    yaw = orbit.yaw + 2 * turn[0] + 90 * seconds * controls.turn
    return replace(orbit, x=x, z=z, yaw=yaw, pitch=min(max(orbit.pitch + 2 * turn[1], -90), -15))


def zoomed(orbit: Orbit, notches: float, furthest: float) -> Orbit:
    """Return an orbit that is closer by some notches of the wheel, and at most `furthest` away."""
    distance = min(max(orbit.distance * _ZOOM_STEP**notches, 12), furthest)
    y = orbit.y * _ZOOM_STEP ** max(notches, 0)  # it comes up to the floor on the way in
    return replace(orbit, distance=distance, y=y)
