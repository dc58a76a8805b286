"""Storeys are drawn where they can be seen, and only there."""

import math
from dataclasses import replace

import numpy as np
import pytest
from kit import changed, random_rows, stack

from dungeon3d.draw import offscreen
from dungeon3d.draw.offscreen import framebuffer, read_picture
from dungeon3d.draw.renderer import Renderer
from dungeon3d.level.body import Player
from dungeon3d.level.level import Heightmap, stacked
from dungeon3d.level.sector_map import build_sector_map
from dungeon3d.level.storeys import cut_grid
from dungeon3d.visibility.camera import eye_camera, top_camera
from dungeon3d.world.state import State

SIZE = 160, 90
MAGENTA = 'background = "magenta"\n'


class View:
    """Draws from any cell of any storey, with one renderer."""

    def __init__(self, ctx, shading="unlit", is_live=False):
        self.target = framebuffer(ctx, SIZE)
        self.renderer = Renderer(ctx, shading, is_live=is_live)

    def picture(self, state, camera, everything=False):
        self.renderer.draw(self.target, state, camera, 0, everything)
        return np.asarray(read_picture(self.target, SIZE)).astype(int)

    def look(self, state, col, row, yaw=90, pitch=0, everything=False):
        floor = build_sector_map(state.level).at(np.array([col]), np.array([row])).floor[0]
        player = Player(col + 0.47, row + 0.56, yaw, pitch, height=floor + 1.5)
        return self.picture(state, eye_camera(state.level, player, SIZE), everything)


@pytest.fixture
def ctx(opengl):
    with offscreen.offscreen_context() as ctx:
        yield ctx


def random_stack(width, height, *symbols, toml=""):
    rows = (random_rows(width, height, each, seed) for seed, each in enumerate(symbols))
    return stack(*rows, toml=MAGENTA + toml)


def on_hills(level):
    steps = (np.indices(level.grid.shape).sum(axis=0) // 6).astype(np.uint8)
    heightmap = Heightmap(steps, 0.5 * np.arange(steps.max() + 1, dtype=np.float32))
    return stacked([replace(each, heightmap=heightmap) for each in level.stack])


ROOMS, HOLES = "###DL......H", "###DL.......O"
STACKS = {
    "closed": lambda: random_stack(70, 40, ROOMS, HOLES, HOLES),
    "few holes": lambda: random_stack(70, 40, ROOMS, *["#" * 30 + "." * 70 + "DO"] * 3),
    "sealed": lambda: random_stack(70, 9, ROOMS, HOLES + "--", toml="seal = true\n"),
    "open air": lambda: random_stack(70, 40, "##GGGGHP.", "#-----.GO", "#------G"),
    "halls": lambda: random_stack(70, 9, "###..HH", "-----#.", toml="storey_height = 3.5\n"),
    "stair tower": lambda: stack(".====# ..L...", *[".====. L....."] * 3, toml=MAGENTA),
    "hills": lambda: on_hills(
        random_stack(70, 9, "##....G", "##....O-", toml="storey_height = 5\n")
    ),
    "castle": lambda: random_stack(36, 8, ROOMS + "G", HOLES + "-", toml='theme = "castle"\n'),
}


@pytest.mark.parametrize("name", STACKS)
def test_the_picture_is_that_of_drawing_everything(name, ctx):
    view, rng = View(ctx), np.random.default_rng(0)
    for state in State(STACKS[name]()).storey_states:
        rows, cols = np.nonzero(state.level.is_free[cut_grid(state.level)])
        for cell in rng.choice(len(cols), 10):
            pose = cols[cell], rows[cell], rng.uniform(0, 360), rng.choice([0, 0, 40, -60])
            culled, whole = view.look(state, *pose), view.look(state, *pose, everything=True)
            assert changed(culled, whole, by=3).sum() <= 2, (state.level.storey, pose)
            if name in ("closed", "few holes", "stair tower"):
                assert not (culled == (255, 0, 255)).all(axis=2).any()


def test_only_the_storeys_that_show_are_drawn(ctx):
    view = View(ctx)
    states = State(stack(".....#.", "....O#.", ".....#.", ".....#.")).storey_states
    for storey, col, pitch, drawn in [
        (0, 4, 40, [0, 1]), (0, 1, 0, [0]), (1, 3, -30, [1, 0]), (1, 3, 60, [1]), (2, 1, 0, [2]),
    ]:  # fmt: skip
        view.look(states[storey], col, 1, 90, pitch)
        assert view.renderer.drawn_storeys == drawn


def test_a_pit_shows_its_storey_only_where_it_hangs_down(ctx):
    view, state = View(ctx), State(stack("HHHH#HHHH", "........V", toml="storey_height = 5\n"))
    view.look(state, 1, 1, 90, 30)
    assert view.renderer.drawn_storeys == [0]
    culled = view.look(state, 6, 1, 90, 30)
    assert view.renderer.drawn_storeys == [0, 1]
    assert not changed(culled, view.look(state, 6, 1, 90, 30, everything=True)).any()


def test_each_storey_has_its_own_doors(ctx):
    view, (ground, first) = View(ctx), State(stack("..D.B", "..D.B")).storey_states
    shut = view.look(ground, 1, 1), view.look(first, 1, 1)
    first.doors.open(3, 1, at_once=True)
    assert not changed(view.look(ground, 1, 1), shut[0]).any()
    assert changed(view.look(first, 1, 1), shut[1]).mean() > 0.02


def test_a_view_from_above_leaves_out_the_higher_storeys(ctx):
    view, level = View(ctx, "flat"), stack("~~~", "..O", "B--")
    camera = top_camera(level, SIZE)

    def middles(top_storey):
        picture = view.picture(State(level), replace(camera, top_storey=top_storey))
        colors = picture[45, [80 + round(2 * camera.focal * step) for step in (-1, 0, 1)]]
        return "".join("B.~"[each] for each in colors.argmax(axis=1)), colors[2].max()

    (ground, bright), (first, darker), (whole, darkest) = map(middles, (0, 1, None))
    assert (ground, first, whole) == ("~~~", "..~", "B.~") and middles(2) == middles(None)
    assert darkest < darker < 0.8 * bright


def test_a_window_ends_with_the_same_picture_and_follows_a_save_of_any_storey(ctx):
    live, finished, pictures = View(ctx, "lit", is_live=True), View(ctx, "lit"), []
    for above in "OOO..", "OOOBL":
        state = State(stack(".....", above))
        camera = eye_camera(state.level, Player(1.5, 1.5, 90, 35, height=1.5), SIZE)
        for _ in range(6):
            picture = live.picture(state, camera)
            live.renderer.prepare(state, camera, math.inf)
        assert np.array_equal(picture, finished.picture(state, camera))
        pictures.append(picture)
    assert changed(*pictures).mean() > 0.03


def test_each_storey_has_a_far_map_of_its_own(ctx):
    small = stack("~~", "B-", walled=False, toml=MAGENTA)
    wide = [replace(each, grid=each.grid.repeat(200, 0).repeat(200, 1)) for each in small.stack]
    level, view = stacked(wide), View(ctx, "flat")
    picture = view.picture(State(level), top_camera(level, SIZE))
    (red, _, little_blue), (little_red, _, blue) = picture[45, 40], picture[45, 120]
    assert red > little_blue and blue > little_red and (blue, little_red) != (255, 255)
