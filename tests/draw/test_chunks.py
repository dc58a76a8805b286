"""Drawing only what can be seen changes nothing in the picture."""

import math
from dataclasses import replace

import numpy as np
import pytest
from kit import changed, joined, level_of, random_rows, relief, room, themed

from dungeon3d import Game, Level
from dungeon3d.author.generate import generate
from dungeon3d.draw import offscreen
from dungeon3d.draw.chunk import Chunk
from dungeon3d.draw.offscreen import framebuffer, read_picture
from dungeon3d.draw.renderer import Renderer
from dungeon3d.draw.streaming import ChunkStreamer
from dungeon3d.grid import Box
from dungeon3d.grid.jobs import run_to_end
from dungeon3d.level.navigation.start import Start, require_start
from dungeon3d.level.things import painted_things
from dungeon3d.read.settings import load_settings
from dungeon3d.scene.geometry import build_geometry
from dungeon3d.visibility.camera import eye_camera
from dungeon3d.world.run import Run
from dungeon3d.world.state import State
from dungeon3d.world.walker import Input
from dungeon3d.world.world import World

SIZE = 240, 135


@pytest.fixture
def ctx(opengl):
    with offscreen.offscreen_context() as ctx:
        yield ctx


@pytest.fixture
def draw(ctx):
    target, renderer = framebuffer(ctx, SIZE), Renderer(ctx)

    def draw(world, everything=False):
        camera = eye_camera(world.level, world.player, SIZE)
        renderer.draw(target, world.state, camera, 0, everything)
        return np.asarray(read_picture(target, SIZE)).astype(int)

    return draw


def generated(style, side, **options):
    settings = load_settings(None, options, {})
    return Level(generate(style, side, side, 3, settings), settings)


LEVELS = {
    "rooms": lambda: generated("rooms", 150),
    "caves": lambda: generated("caves", 150),
    "maze, no ceiling": lambda: generated("maze", 150, ceiling=False),
    "low walls": lambda: generated("rooms", 150, ceiling=False, wall_height=1),
    "pillars": lambda: level_of(random_rows(330, 130, "#L-" + "." * 150)),
    "sealed": lambda: level_of(random_rows(130, 130, "-L" + "." * 30), seal=True),
    "heights": lambda: relief(random_rows(94, 62, "#^KVHHW=LD" + "." * 25)),
    "open sky": lambda: relief(random_rows(94, 62, "##PT^L=." + "G" * 9), sky="day"),
    "organic": lambda: generated("caves", 150, walls="organic"),
    "cave": lambda: generated("caves", 80, theme="cave"),
    "castle": lambda: generated("rooms", 80, theme="castle"),
    "garden": lambda: generated("rooms", 80, theme="garden"),
    "towers": lambda: relief(
        random_rows(150, 100, "#" * 300 + "G" * 500 + "B"), "tiles.brick.height = 25"
    ),
    "checkerboard": lambda: level_of(joined(np.array([*".#"])[np.indices((70, 70)).sum(0) % 2])),
}


@pytest.mark.parametrize("name", LEVELS)
def test_the_picture_is_that_of_drawing_everything(name, draw):
    level, rng = LEVELS[name](), np.random.default_rng(0)
    cols, rows = level.find(level.is_free)
    on_a_seam = np.flatnonzero((cols % 32 == 0) | (rows % 32 == 31))
    for cell in *rng.choice(len(cols), 6), *rng.choice(on_a_seam, 10):
        start = Start(int(cols[cell]), int(rows[cell]), rng.uniform(0, 360))
        world = World(level, start, rng.choice([0, 0, 0, 40, -75]))
        assert changed(draw(world), draw(world, everything=True), by=3).sum() <= 2, start


@pytest.mark.parametrize("yaw", [0, 31, 45, 200])
def test_no_crack_shows_the_background(yaw, draw):
    cells = room(200, 200)
    cells[3:-3:7, 3:-3:5], cells[5:-3:11, 4:-3:3] = "~", "B"
    level = level_of(joined(cells), 'background = "magenta"')
    assert not (draw(World(level, Start(96, 96, yaw))) == (255, 0, 255)).all(axis=2).any()


def test_the_far_end_of_a_long_hall_is_there(draw):
    cells = room(61, 700)
    cells[0] = "B"
    world = World(level_of(joined(cells), wall_height=60), Start(30, 698, 0))
    red, green, _ = draw(world)[65, 120]
    assert red > 1.3 * green


def test_a_vast_hall_is_drawn_near_by_and_closed_by_the_far_map(ctx):
    small = level_of("@.", 'background = "magenta"')
    level = Level(np.pad(small.grid, 1500, constant_values=small.grid[0, 1]), small.settings)
    world, size = World(level, Start(1500, 1500, 20)), (720, 720)
    camera, target = eye_camera(level, world.player, size), framebuffer(ctx, size)
    view = ChunkStreamer(ctx, level, "merged").draw_list(camera, world.state)
    assert sum(chunk.triangle_count for chunk, _ in view.chunks) < 2000
    Renderer(ctx).draw(target, world.state, camera, 0)
    assert not (np.asarray(read_picture(target, size)) == (255, 0, 255)).all(axis=2).any()


def test_few_chunks_of_a_large_level_are_built(ctx):
    level = generated("rooms", 1024)
    world, scene = World(level, require_start(level)), ChunkStreamer(ctx, level, "merged")
    assert len(scene.draw_list(eye_camera(level, world.player, SIZE), world.state).chunks) <= 4


@pytest.mark.parametrize("tile", "DS")
def test_gates_count_towards_the_budget_of_a_frame(ctx, tile):
    level = level_of(f"@{tile}")
    grid = np.pad(level.grid, 1500, constant_values=level.grid[0, 1])
    level = Level(grid, level.settings)
    world = World(level, Start(1500, 1500, 45))
    world.state.doors.openness[:] = 1  # ajar, or they would hide each other
    view = ChunkStreamer(ctx, level, "merged").draw_list(
        eye_camera(level, world.player, SIZE), world.state
    )
    assert (
        sum(chunk.triangle_count for chunk, _ in view.chunks) < 1.6e6
        and view.far_map_distance < 3000
    )


def test_open_country_costs_no_more_in_a_larger_level(ctx):
    def area_drawn(side):
        small = relief("GT")
        level = Level(np.resize(small.grid[1, [1] * 30 + [2]], (side, side)), small.settings)
        world = World(level, Start(side // 2, side // 2, 30))
        world.walker.player = replace(world.player, height=4.5)
        view = ChunkStreamer(ctx, level, "merged").draw_list(
            eye_camera(level, world.player, SIZE), world.state
        )
        return sum(chunk.box.width * chunk.box.height for chunk, _ in view.chunks)

    assert area_drawn(2560) == area_drawn(512)


def test_doors_treasure_and_scripts_change_the_picture(draw):
    run = Run([level_of("#L# #.# #D# #$# #.# #@#")], Start(1, 5, 0))
    world = run.world
    pictures = [draw(world)]
    for change in (
        lambda: world.state.doors.open(1, 2, at_once=True),
        lambda: world.state.things.remove(
            painted_things(world.level, world.level.is_treasure, world.level.box)
        ),
        lambda: Game(run).add("treasure", 1.5, 3.5),
    ):
        change()
        pictures.append(draw(world))
        assert changed(*pictures[-2:]).mean() > 0.005
    assert not changed(pictures[1], pictures[3]).any()
    floor = np.s_[110:120, 100:110]
    assert pictures[1][floor].mean() > 1.1 * pictures[0][floor].mean(), "no light came through"


@pytest.mark.parametrize("amounts", [(1,), (0.4, 1, 0)])
@pytest.mark.parametrize("more", ["", "HG"])
def test_a_chunk_that_is_relit_in_part_equals_a_fresh_one(amounts, more, ctx):
    level = relief(random_rows(70, 70, "#DSL" + "." * 12 + more), sky="day")
    state, box = State(level), Box(32, 32, 64, 64)
    kept = Chunk(ctx, run_to_end(build_geometry(level, box)))

    def lightmap_of(chunk):
        run_to_end(chunk.update_light(state))
        return np.frombuffer(chunk.light.read(), np.uint8).astype(int)

    seen = {lightmap_of(kept).tobytes()}
    for col, row in list(zip(*level.find(level.is_gate, box.grown(5)), strict=True))[
        :: 45 if more else 14
    ]:
        for amount in amounts:
            state.doors.set_openness(col, row, amount)
            fresh = lightmap_of(Chunk(ctx, run_to_end(build_geometry(level, box))))
            assert np.abs(lightmap_of(kept) - fresh).max() <= 1
            seen.add(fresh.tobytes())
    assert len(seen) > 3


def test_flying_outside_and_above_still_shows_the_level(draw):
    world = World(generated("rooms", 100), Start(5, 5, 120))
    for col, height in (-9, 1), (40, 30):
        world.walker.player = replace(world.player, col=col, height=height, pitch=-height)
        assert changed(draw(world), draw(world, everything=True), by=3).sum() <= 2


@pytest.fixture
def frames(ctx):
    target, live = framebuffer(ctx, SIZE), Renderer(ctx, is_live=True)

    def frames(world, count, seconds):
        """The last of so many frames of a window that has this long to spare in each."""
        camera = eye_camera(world.level, world.player, SIZE)
        for _ in range(count):
            live.draw(target, world.state, camera, 0)
            live.prepare(world.state, camera, seconds)
        return np.asarray(read_picture(target, SIZE)).astype(int)

    return frames


def over_a_castle(level):
    world = World(level, Start(30, 30, 135))
    world.walker.player = replace(world.player, height=9)
    return world


def test_a_window_soon_shows_what_render_does(frames, draw):
    world = over_a_castle(generated("rooms", 70, theme="castle", ceiling=False))  # so doors show
    shut = draw(world)
    assert changed(frames(world, 3, 0), shut).any(), "the first frames waited for every chunk"
    assert np.array_equal(frames(world, 12, math.inf), shut)
    for col, row in zip(*world.level.find(world.level.is_gate), strict=True):
        world.state.doors.open(col, row)
    for _ in range(10):
        for _ in range(12):
            world.step(Input())
        frames(world, 1, 0)  # so that the light changes while it is being worked out
    world.walker.player = replace(world.player, height=9)
    opened = draw(world)
    assert changed(shut, opened, by=0).any()
    assert not changed(frames(world, 3, math.inf), opened, by=1).any()


def test_a_lawn_that_waits_for_its_light_is_in_daylight_meanwhile(frames, draw):
    cells = np.full((62, 62), "G")
    cells[28:31, 36:39] = "T"  # the lawn's corners at its foot are not under it
    world = World(relief(joined(cells), sky="day"), Start(28, 30, 90))
    waiting, lit = frames(world, 1, 0), draw(world)
    assert changed(waiting, lit, by=3).any()
    assert (waiting.sum(axis=2) < 0.7 * lit.sum(axis=2)).mean() < 0.001


@pytest.mark.parametrize("gap", [29, 30, 31])
def test_an_arch_that_reaches_into_the_next_chunk_is_lit_there_too(gap):
    cells = np.full((9, 40), ".")
    cells[4], cells[4, gap : gap + 3] = "#", "D"
    level = themed(joined(cells))
    for box in level.box.split(32):
        geometry = run_to_end(build_geometry(level, box))
        shades = run_to_end(geometry.lighting.update(State(level)))[..., 3]
        cols, rows = (
            (np.concatenate(geometry.lighting.lightmap.mesh_uvs) * shades.shape[::-1]).astype(int).T
        )
        assert shades[rows, cols].all()


def test_after_a_save_only_the_chunks_that_changed_are_bare(frames, draw):
    level = generated("rooms", 70, theme="castle")
    before = frames(over_a_castle(level), 12, math.inf)

    def saved(cells, tile, **options):
        grid = level.grid.copy()
        grid[cells] = level.settings.index(tile)
        return over_a_castle(Level(grid, load_settings(None, {"theme": "castle"} | options, {})))

    assert changed(frames(saved(np.s_[69, 69], "brick"), 1, 0), before, by=1).mean() < 0.002
    for world in saved(np.s_[32:40, 32:40], "grass"), saved(np.s_[69, 0], "wall", wall_height=3):
        assert changed(frames(world, 1, 0), before).mean() > 0.02
        assert np.array_equal(frames(world, 12, math.inf), draw(world))


@pytest.mark.parametrize("col", [28, 32], ids=["in the chunk", "just past its border"])
def test_a_saved_wall_shows_at_once_in_the_light_and_decor_of_before(frames, draw, col):
    def world(tile):
        cells = np.full((7, 40), ".")
        cells[3, 25], cells[2, col - 1] = "L", tile
        return World(themed(joined(cells)), Start(col - 4, 4, 90))

    before, saved = frames(world("."), 12, math.inf), world("B")
    at_once, finished = frames(saved, 1, 0), draw(saved)
    edit = changed(at_once, before)
    assert 0.03 < edit.mean() < 0.3 and changed(at_once, finished).any()
    assert at_once[edit].mean(axis=0) == pytest.approx(finished[edit].mean(axis=0), rel=0.3)
    assert np.array_equal(frames(saved, 12, math.inf), finished)


def test_preloading_leaves_the_first_frame_nothing_to_build_or_compile(ctx, draw, monkeypatch):
    world = World(generated("rooms", 30, theme="castle"), Start(15, 15, 135))
    camera, expected = eye_camera(world.level, world.player, SIZE), draw(world)
    target, live = framebuffer(ctx, SIZE), Renderer(ctx, is_live=True)
    assert len(list(live.preload(target, world.state, camera))) > 10
    monkeypatch.delattr("dungeon3d.draw.chunk_cache.build_geometry")
    monkeypatch.delattr("dungeon3d.draw.binder.Shader")
    live.draw(target, world.state, camera, 0)
    assert np.array_equal(read_picture(target, SIZE), expected)


def test_a_crowd_of_sprites_is_drawn_only_near_by(ctx):
    small = level_of("L@")
    level = Level(np.pad(small.grid, 400, constant_values=small.grid[0, 0]), small.settings)
    world = World(level, Start(401, 400, 45))
    scene = ChunkStreamer(ctx, level, "merged", "unlit")
    assert (
        80 < scene.draw_list(eye_camera(level, world.player, SIZE), world.state).sprite_range < 200
    )
