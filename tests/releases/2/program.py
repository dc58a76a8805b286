"""A program written against release 2. It uses the names that are new in it, and no window."""

from pathlib import Path

import dungeon3d

HERE = Path(__file__).parent

try:
    dungeon3d.load(HERE / "terrace.txt", theme="swamp")
except dungeon3d.DungeonError:
    print("refused")
level = dungeon3d.load(
    HERE / "castle.txt", theme="castle", walls="square", sky="night", symbols={"wall": "%"}
)
game = dungeon3d.play(level, HERE / "cave.txt", at=(3, 1), yaw=90)
for _ in range(40):
    game.step(forward=1, right=0, turn=0, run=False, use=False)
assert game.keys == {"key"} and game.treasure == 0 and game.level.name == "castle"
game.say("The lock gives.")
game.open(5, 2)
game.teleport(10.5, 4.5, yaw=180)
assert game.player.height > 0
for _ in range(60):
    if game.level.name == "castle":
        game.step(forward=1)
assert game.level.name == "cave" and not game.finished
written = dungeon3d.export(level, "a.dd2vtt", hide=["treasure"], square_pixels=16)
assert written == [Path("a.dd2vtt")]
print("played")
