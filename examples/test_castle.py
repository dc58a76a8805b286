"""Proof that the castle can be finished, past its monsters. Run: pytest examples/test_castle.py"""

from pathlib import Path

from test_showcase import walk_to

import dungeon3d

LEVELS = sorted(Path(__file__).with_name("castle").glob("*.bmp"))
WAYS = [  # for each level, the cells to run through: to the key, and on to the exit
    ("16,12 9,10 9,5 3,5 2,4", "3,5 9,5 9,10 16,7 16,1"),
    (
        "16,23 8,23 8,22 4,22 4,20 2,19 2,7",
        "2,19 4,20 4,22 8,22 8,23 16,23 16,12 11,12 11,8 16,8 16,1",
    ),
    ("16,15 5,15 5,7", "4,8 4,11 5,11 5,15 16,15 16,2"),
]


def follow(game: dungeon3d.Game, way: str) -> None:
    """Walk through the middle of each "col,row" cell in turn."""
    for cell in way.split():
        walk_to(game, *(int(number) + 0.5 for number in cell.split(",")))


def test_the_three_levels_make_one_game() -> None:
    game = dungeon3d.play(*LEVELS)
    for path, (to_key, to_exit) in zip(LEVELS, WAYS, strict=True):
        assert game.level.path == path and not game.keys
        follow(game, to_key)
        assert game.keys == {"key"}
        follow(game, to_exit)
    assert game.finished
