"""The web page's rules against Python's, with several cells to a square."""
# ruff: noqa: F401, F811 - pytest finds the imported fixtures by name

import numpy as np
import pytest
from kit import joined, ruled
from parity_kit import MORE, enlarged, onwards, replay, wandering

from dungeon3d.level.gates import find_gates
from dungeon3d.level.sector_map import build_sector_map
from dungeon3d.world.walker import Input

every_scale = pytest.mark.parametrize("n", [2, 3, 4])


@every_scale
def test_a_level_is_won(replay, n):
    world = replay(enlarged("@$F+JS.==^^O", n), onwards(9), yaw=90)
    assert world.finished and world.quest.inventory.keys == {"key", "gem"}
    assert (world.score.treasure, world.score.secrets) == (1, 1)


@every_scale
@pytest.mark.parametrize("rows", ["@..!.", "@..*.", "@....M", "@Y.N."])
def test_a_danger_sends_the_player_back(replay, rows, n):
    assert replay(enlarged(rows, n, MORE), onwards(2), yaw=90).score.hurts >= 1


@every_scale
def test_a_sign_is_read_and_a_lock_holds(replay, n):
    assert replay(enlarged("@..?", n), onwards(2), yaw=90).sign == "Keep out"
    assert replay(enlarged("@.+.F", n), onwards(2), yaw=90).player.col < 3.2 * n


@every_scale
def test_a_door_stays_open_on_a_player_in_any_of_its_cells(replay, n):
    world = replay(enlarged("@D.", n), [Input()] * 330, at=(2 * n, n))
    assert list(world.state.doors.moving) == [(int(2.5 * n), int(1.5 * n))]


@every_scale
@pytest.mark.parametrize(
    ("yaw", "gate", "width"), [(135, "D", 1.1), (120, "D", 3), (110, "S", 1.5)]
)
def test_a_slanted_gate_is_opened_and_passed(replay, n, yaw, gate, width):
    ahead, (rows, cols) = np.exp(1j * np.radians(yaw - 90)), np.indices((10 * n, 10 * n))
    place = ((cols + 0.5 + 1j * (rows + 0.5)) / n - (5 + 5j)) / ahead
    cells = np.where((abs(place.imag) < width / 2) & (abs(place.real) < 3.5), ".", "#")
    cells[(cells == ".") & (abs(place.real) < 0.8 / n)] = gate
    level = ruled(joined(cells), 'walls = "smooth"', square_cells=n)
    gates = find_gates(build_sector_map(level))
    assert len(gates.cols) == 1 + (width == 3) and gates.boxes.is_slanted.all()
    start = n * (5 + 5j - 2 * ahead) + 1 + 1j
    world = replay(level, onwards(4), (int(start.real), int(start.imag)), yaw)
    assert ((complex(world.player.col, world.player.row) - start) / ahead).real > 4 * n


@pytest.mark.parametrize("seed", range(9))
def test_a_wander_among_thin_walls_and_uneven_patches(replay, seed):
    n, walls = 2 + seed % 3, ["square", "smooth", "organic"][(seed + seed // 3) % 3]
    symbols = ["#-D+&S%F$J?!*UMCYNO", "#^KVHWGTP==DS$IMC?", "^=K=VS$?"][seed // 3]
    rng, cells = np.random.default_rng(seed), np.full((20 * n, 20 * n), ".")
    for _ in range(70):
        (row, col), symbol = rng.integers(9 * n, 20 * n, 2), rng.choice(list(symbols))
        down, across = rng.integers(1, (n if symbol in "MCY" else 2 * n) + 1, 2)
        cells[row : row + down, col : col + across] = symbol
    for _ in range(5):  # walls of one cell, each with a gate
        (row, col), view = rng.integers(10 * n, 17 * n, 2), cells.T if rng.random() < 0.5 else cells
        view[row, col : col + 4 * n] = "#"
        view[row, col + n : col + rng.integers(2 * n, 3 * n + 1)] = rng.choice(list("DDS"))
    cells[15 * n : 16 * n, 15 * n : 16 * n] = "."  # by where four blocks of barriers meet
    level = ruled(joined(cells), f'walls = "{walls}"\n{MORE}', square_cells=n)
    replay(level, wandering(seed, 300), at=(int(15.5 * n) + 1,) * 2)


@every_scale
def test_an_enlarged_level_has_the_same_fog_of_war(replay, n):
    rows, maps = "..#...#.. @.D...S.. ..#.#.#.. ###...#..", []
    for side in 1, n:
        replay(enlarged(rows, side), [*onwards(1), *[Input()] * 60], yaw=90)
        maps.append(replay.known)
    assert maps[0][2, 5] and not maps[0][:, 8:].any()
    assert (maps[0].repeat(n, axis=0).repeat(n, axis=1) != maps[1]).mean() < 0.03


@pytest.mark.parametrize("wall", [8, 9, 10, 11])
def test_nothing_shows_through_a_thin_wall_or_a_shut_door(replay, wall):
    cells = np.full((12, 20), ".")
    cells[:, wall], cells[4:8, wall] = "#", "D"
    replay(ruled(joined(cells), square_cells=4), [Input()], at=(4, 6))
    assert replay.known[1:-1, : wall + 2].all()
    assert not replay.known[1:-1, wall + 2 : -1].any()
