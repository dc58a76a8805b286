"""A bot that wins the castle, fights included. Run: pytest examples/test_castle.py"""

import math
from pathlib import Path

import dungeon3d

LEVELS = sorted(Path(__file__).with_name("castle").glob("*.bmp"))
FOES = "monster", "captain", "king"
# For each level, the "col,row" cells to run to. After a colon is the event that ends that leg.
WAYS = [
    """16,25 19,25 19,24:give 19,25 16,25 16,18 12,18 11,17:take 12,18 16,18 16,17:defeat 16,12
    23,10 31,10:give 23,10 16,7 12,9 9,10 9,5 4,5 2,4 2,3:give 4,5 7,6 16,7 16,1:exit""",
    """16,23 8,23 8,22 4,22 4,20 2,19 2,8 6,8 6,6 5,5:teleport 16,23 24,23 24,22 28,22
    28,20 25,19 25,14 29,13 29,11 28,11 28,7 27,6:give 28,7 28,11 29,11 29,13 28,14 28,16
    27,17:take 28,16 28,14 25,14 24,16 17,16:give 20,16 21,12 21,8 16,8 16,1:exit""",
    """16,18 4,18 4,25:take 4,18 5,18 5,14 2,13 2,12:take 2,13 4,13 5,11 5,9:teleport
    12,13:take 16,15 16,18 25,18 25,19 27,19 27,21 29,21 29,23 26,23 26,25 30,25:take 26,25 26,23
    29,23 29,21 27,21 27,9:take 27,17 25,17 25,18 16,18 16,8 16,5 16,1:exit""",
]


def steer(game: dungeon3d.Game, col: float, row: float, forward: float = 1) -> None:
    """Play one step towards a place, with E held down."""
    east, south = col - game.player.col, row - game.player.row
    turn = (math.degrees(math.atan2(east, -south)) - game.player.yaw + 180) % 360 - 180
    game.step(forward=forward * (abs(turn) < 30), turn=turn / 3, run=True, use=True)


def gap(game: dungeon3d.Game, col: float, row: float) -> float:
    """Return the player's distance from a place."""
    return math.hypot(col - game.player.col, row - game.player.row)


def go(game: dungeon3d.Game, foes: list[dungeon3d.Sprite], leg: str) -> list[str]:
    """Run one leg, and fight whatever comes near; return the kinds of the events on the way."""
    cell, _, last = leg.partition(":")
    col, row = (int(number) + 0.5 for number in cell.split(","))
    kinds: list[str] = []
    for _ in range(60 * 30):
        if last in kinds or (not last and gap(game, col, row) < 0.25):
            return kinds
        near = [foe for foe in foes if foe.visible and gap(game, foe.col, foe.row) < 1.4]
        if near and "sword" in game.held:
            foe = min(near, key=lambda foe: gap(game, foe.col, foe.row))
            steer(game, foe.col, foe.row, 3 * (gap(game, foe.col, foe.row) - 1.1))
        else:
            steer(game, col, row)
        kinds += [event.kind for event in game.events]
    raise AssertionError(f"stuck at {game.player} on the way to {leg}")


def test_the_three_levels_make_one_game() -> None:
    game, kinds = dungeon3d.play(*LEVELS), []
    for path, way in zip(LEVELS, WAYS, strict=True):
        assert game.level.path == path
        foes = [
            foe for name in FOES if name in game.level.tile_counts for foe in game.sprites(name)
        ]
        for leg in way.split():
            kinds += go(game, foes, leg)
    assert game.finished and game.held["morning"] == 1 and game.treasure == 5
    assert kinds.count("teleport") == 2 and kinds.count("checkpoint") >= 5


def test_the_king_beats_a_player_who_stands_still() -> None:
    game = dungeon3d.play(LEVELS[2], at=(16, 13))
    go(game, [], "16,12:checkpoint")
    game.teleport(16.5, 9.5, yaw=0)
    (king,), kinds = game.sprites("king"), []
    while game.player.row < 10 and king.visible:
        steer(game, king.col, king.row, forward=0)
        kinds += [event.kind for event in game.events]
    assert king.visible and kinds.count("hurt") == 5
    assert (game.player.row, game.health) == (12.5, 5)
