"""What the exported web page shows, in Chromium."""
# ruff: noqa: F401, F811 - pytest finds the imported fixtures by name

from pathlib import Path

import numpy as np
import pytest
from kit import EVERY_TILE, ROOT, level_of, paint, relief, ruled, shot
from page_kit import (
    PHONE,
    SIZE,
    STEPPED,
    advance,
    browser,
    image_difference,
    opened,
    play_until,
    state,
    touch_screen,
    until,
    wait_for,
)
from playwright.sync_api import expect

import dungeon3d
from dungeon3d.draw.offscreen import aim_camera, draw_picture
from dungeon3d.level.navigation.start import require_start
from dungeon3d.visibility.camera import eye_camera
from dungeon3d.world.walker import Input
from dungeon3d.world.world import World

VIEWS = {
    "flat": (lambda: level_of(EVERY_TILE), (1, 2), 80),
    "curves and sky": (
        lambda: relief("GGGGTT GGG==T GL~GP# ..$G##", 'sky = "dusk"\nwalls = "organic"'),
        (1, 4),
        40,
    ),
    "chunks": (
        lambda: level_of(" ".join(["#" * 70, "@" + "..L." * 17 + "X", "B" * 70, *["-" * 70] * 32])),
        (28, 1),
        90,
    ),
} | {
    theme: (lambda theme=theme: themed(theme), (2, 6), 40) for theme in ("castle", "crypt", "cave")
}


def themed(theme):
    rows = "####W#### #GG.^^.X# #GG.==..D #..L..$.# #.~~..K.+ #.~~....# #@....VV# #########"
    Path("themed.txt").write_text(rows.replace(" ", "\n"), "utf-8")
    return dungeon3d.load("themed.txt", theme=theme)


@pytest.mark.parametrize("view", VIEWS)
def test_the_page_shows_what_render_draws(opengl, opened, view):
    make, at, yaw = VIEWS[view]
    page = opened(level := make(), f"at={at[0]},{at[1]}&yaw={yaw}&hud=0")
    assert image_difference(page, shot(level, SIZE, at=at, yaw=yaw)) < 1.2
    assert image_difference(page, shot(level, SIZE, at=at, yaw=yaw + 3)) > 1.2
    assert Path("a.html").stat().st_size < 1_500_000


@pytest.mark.parametrize("walls", ["square", "organic"])
def test_light_comes_through_a_door_as_it_opens(opengl, opened, walls):
    level = level_of("###### #..#L# #@.D.# #..#L# ######", "ambient = 0.02", walls=walls)
    world, camera = aim_camera(level, "eye", SIZE, (2, 2), 90, 0)
    shut = draw_picture(world, camera, 0, "lit", "merged")
    world.doors.open(3, 2, at_once=True)
    wide = draw_picture(world, camera, 0, "lit", "merged")
    page = opened(level, "at=2,2&yaw=90&hud=0")
    assert image_difference(page, shut) < 1.5 and image_difference(page, wide) > 10
    page.keyboard.press("e")
    advance(page, 15)
    assert image_difference(page, wide) < 1.5


def test_a_chaser_comes_and_a_lamp_goes(opengl, opened):
    things = """
    tiles.dog = { kind = "sprite", symbol = "C", chases = 9, height = 1.5 }
    tiles.wisp = { kind = "sprite", symbol = "Y", chases = 9, pickup = true, light.radius = 9 }
    """
    level = ruled("..Y... @....C .L....", things)
    page, game = opened(level, "yaw=90&hud=0"), World(level, require_start(level, yaw=90))
    for _ in range(60):
        game.step(Input())
    after = draw_picture(game.state, eye_camera(level, game.player, SIZE), 0, "lit", "merged")
    advance(page, 11)  # the first only starts the clock
    assert (
        image_difference(page, after) < 1.5
        and image_difference(page, shot(level, SIZE, yaw=90)) > 10
    )


def test_two_levels_are_played_from_the_title_to_the_end_and_again(opened):
    page = opened([ruled("@$F.+X"), ruled("@==^X")])
    expect(page.get_by_role("heading")).to_have_text("A")
    page.keyboard.down("w")
    play_until(page, page.get_by_text("Treasure 1 / 1").is_visible)
    play_until(page, page.get_by_alt_text("key").is_visible)
    play_until(page, page.get_by_text("E open", exact=True).is_visible)
    page.keyboard.press("Space")
    until(page, "s.level == 1 && !s.keys.length")
    until(page, "s.finished && s.height > 2.8")
    page.keyboard.up("w")
    expect(page.get_by_text("1 of 1")).to_be_visible()
    page.keyboard.press("Enter")
    until(page, "s.level == 0 && !s.finished && s.col == 1.5 && !s.treasure")


def test_on_a_low_screen_the_texts_leave_the_lower_half_in_view(opened):
    page = opened(ruled("@D."), "yaw=90", viewport={"width": 640, "height": 360})
    play_until(page, page.locator("#prompt").is_visible)
    page.evaluate("message.textContent = 'You found the sword'")  # until the next frame
    boxes = [page.locator(part).bounding_box() for part in ("#message", "#prompt")]
    assert max(box["y"] + box["height"] for box in boxes) < 180


def test_texts_are_clear_of_the_controls_on_phones_and_above_the_large_map(opened):
    words = "The old king sleeps below the east tower. Take the key, and do not wake his guards."
    sign = f'tiles.note = {{ kind = "floor", symbol = "N", says = "{words}" }}'
    page = opened(ruled("@$FJND.", sign), "yaw=90", **PHONE)
    touch = touch_screen(page)
    touch("Start", (0, 100, 220))
    touch("Move", (0, 100, 170))
    play_until(page, page.get_by_text(words).is_visible)
    play_until(page, page.get_by_text("Tap to open").is_visible)
    touch("End")
    page.evaluate("(words) => (message.textContent = words)", words)  # until the next frame
    parts = "#sign", "#use", "#message", "#stick", "#map", "#pause", "#inventory"
    for width, height in (360, 640), (390, 720), (667, 375), (768, 1024):
        page.set_viewport_size({"width": width, "height": height})
        wait_for(page, f"innerWidth == {width} && innerHeight == {height}")
        covered = np.zeros((height, width), bool)
        for part in parts:
            x, y, across, down = map(round, page.locator(part).bounding_box().values())
            area = covered[y : y + down, x : x + across]
            assert area.shape == (down, across) and not area.any(), (part, width)
            area[:] = True

    page.locator("#map").tap()
    page.add_style_tag(content="#hud p { pointer-events: auto }")
    for part in parts[:3]:
        page.locator(part).tap(trial=True)  # fails if anything lies over it


@pytest.mark.parametrize(
    ("rows", "names"),
    [("@.X", ["Time"]), ("$@X", ["Time", "Treasure"]), (".S@X", ["Time", "Secrets"])],
)
def test_the_final_score_leaves_out_what_the_level_lacks(opened, rows, names):
    page = opened(ruled(rows), "yaw=90")
    page.keyboard.down("w")
    until(page, "s.finished")
    assert page.locator("#score dt").all_inner_texts() == names


def test_playing_again_shuts_the_large_map(opened):
    page = opened(ruled("@.X"), "yaw=90")
    small = page.locator("#map").bounding_box()
    page.keyboard.press("m")
    assert page.locator("#map").bounding_box() != small
    page.keyboard.down("w")
    until(page, "s.finished")
    page.keyboard.press("Enter")
    assert page.locator("#map").bounding_box() == small


def test_the_picture_follows_the_window_and_has_fewer_pixels_when_slow(opened):
    page = opened(ruled("@...."), before="", device_scale_factor=2)
    wait_for(page, f"view.width == {2 * SIZE[0]}")
    page.set_viewport_size({"width": 250, "height": 400})
    wait_for(page, "view.width == 500 && view.height == 800")
    page.evaluate("setInterval(() => { for (const end = Date.now() + 90; Date.now() < end; ); })")
    page.keyboard.press("Enter")
    wait_for(page, "view.width < 400")


def test_a_lost_context_is_survived(opengl, opened):
    page = opened(level := level_of("#### #@.# #B.# ####"), "yaw=120&hud=0")
    page.evaluate(
        "(loser = view.getContext('webgl2').getExtension('WEBGL_lose_context')).loseContext()"
    )
    expect(page.get_by_text("One moment")).to_be_visible()
    page.evaluate("loser.restoreContext()")
    expect(page.get_by_text("One moment")).to_be_hidden()
    advance(page)
    assert image_difference(page, shot(level, SIZE, yaw=120)) < 1.2
    page.keyboard.down("w")
    until(page, "s.col > 2")


def test_flat_varyings_come_from_the_first_vertex_where_that_is_offered(opengl, opened):
    offering = """{
        const own = WebGL2RenderingContext.prototype.getExtension;
        const extension = {
            FIRST_VERTEX_CONVENTION_WEBGL: "first",
            provokingVertexWEBGL: (mode) => (window.provoking = mode),
        };
        WebGL2RenderingContext.prototype.getExtension = function (name) {
            return name == "WEBGL_provoking_vertex" ? extension : own.call(this, name);
        };
    }"""
    page = opened(level := level_of(EVERY_TILE), "at=1,2&yaw=80&hud=0", STEPPED + offering)
    assert page.evaluate("provoking") == "first"
    assert image_difference(page, shot(level, SIZE, at=(1, 2), yaw=80)) < 1.2


def test_without_webgl2_it_says_so(opened):
    page = opened(ruled("@."), before="HTMLCanvasElement.prototype.getContext = () => null")
    expect(page.get_by_text("This game needs WebGL2")).to_be_visible()


def test_where_no_script_runs_it_says_what_to_do(browser):
    (path,) = dungeon3d.export(ruled("@."), "a.html")
    with browser.new_context(java_script_enabled=False, offline=True) as context:
        page = context.new_page()
        page.goto(path.resolve().as_uri())
        text = page.inner_text("body")
    assert "ask the sender for a link" in text and "Loading" not in text


def test_a_wrong_address_is_named(opened):
    page = opened(ruled("@."), "at=0,0")
    expect(page.get_by_text("at=0,0 is not")).to_be_visible()
    assert state(page)["col"] == 1.5


def test_users_text_stays_text(opened, monkeypatch):
    words = "<!--<script><img src=x onerror=alert(1)> $style &amp; zażółć"
    level = ruled(
        "@N", f'tiles.note = {{ kind = "floor", symbol = "N", says = "</script>{words}" }}'
    )
    monkeypatch.setattr(type(level), "name", f"</title>{words}")
    page = opened(level, name="game.html")
    expect(page.get_by_role("heading")).to_have_text(f"</title>{words}".replace("--", " "))
    page.keyboard.down("w")
    play_until(page, page.get_by_text(f"</script>{words}").is_visible)


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize(
    ("name", "title"),
    [("Slime-Quest", "Slime Quest"), ("game", "Great hall"), ("INDEX", "Great hall")],
)
def test_a_page_is_called_by_its_file_unless_that_name_is_generic(count, name, title):
    (page,) = dungeon3d.export([paint("@.X", "2-great-hall.bmp")] * count, f"{name}.html")
    assert f"<title>{title}</title>" in page.read_text("utf-8")


def test_the_command_takes_several_levels_for_a_page_alone(run):
    first, second = paint("@.X", "2-great_hall.bmp"), ROOT / "examples" / "lochy.bmp"
    assert "wrote game.html" in run("export", first, second, "-o", "game.html").out
    text = Path("game.html").read_text("utf-8")
    assert text.count('class="level"') == 2 and "<title>Great hall</title>" in text
    assert "only a web page" in run("export", first, second, "-o", "a.glb", status=1).err


@pytest.mark.parametrize(
    ("rows", "cause"), [("." * 257, "256×256"), ("##", "no floor")], ids=["large", "solid"]
)
def test_a_later_level_that_cannot_be_played_is_refused(rows, cause):
    with pytest.raises(dungeon3d.DungeonError, match=cause):
        dungeon3d.export([level_of("@X"), level_of(f"{rows} " * 256)], "a.html")
    assert not Path("a.html").exists()
