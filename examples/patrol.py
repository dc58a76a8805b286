"""Guards that patrol the crypt, and stop to stare at you. Run: python examples/patrol.py"""

import math
from pathlib import Path

import dungeon3d

SPEED = 0.9  # cells a second
SIGHT = 2.0  # cells; a guard stops when the player is nearer than this


def patrol(game: dungeon3d.Game) -> None:
    """Move each guard by one step; the viewer calls this 60 times a second."""
    player = game.player
    for guard in game.sprites("guard"):
        east, south = player.col - guard.col, player.row - guard.row
        if math.hypot(east, south) < SIGHT:
            guard.yaw = math.degrees(math.atan2(east, -south))
            continue
        guard.yaw = 90 * round(guard.yaw / 90)  # after staring, face along a corridor again
        if game.is_solid(*guard.ahead(0.5)):
            guard.yaw -= 90
        else:
            guard.col, guard.row = guard.ahead(SPEED * game.dt)


if __name__ == "__main__":
    level = dungeon3d.load(Path(__file__).parent / "crypt" / "crypt.png")
    dungeon3d.view(level, at=(7, 11), yaw=290, on_step=patrol)
