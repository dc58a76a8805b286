"""The exported web page, in a real browser."""

import io
from pathlib import Path

import numpy as np
import pytest
from browser import chromium
from kit import EVERY_TILE, ROOT, level_of, paint, relief, ruled, shot
from PIL import Image
from playwright.sync_api import expect

import dungeon3d
from dungeon3d.draw.offscreen import aim, draw_picture
from dungeon3d.level.navigation.start import require_start
from dungeon3d.visibility.camera import eye_camera
from dungeon3d.world.walker import Input
from dungeon3d.world.world import World

SIZE = 360, 204
PHONE = {"viewport": {"width": 640, "height": 300}, "has_touch": True, "is_mobile": True}
TIMEOUT = 120_000  # milliseconds; only a failing test waits so long
# Replaces requestAnimationFrame: the page gets a frame only from `step()`, and each lasts 100 ms.
STEPPED = """{
    const ask = requestAnimationFrame.bind(window);
    let now = 0, waiting;
    window.requestAnimationFrame = (callback) => (waiting = callback);
    window.step = async () => {
        const callback = waiting;
        waiting = null;
        callback((now += 100));
        do await new Promise(ask); while (!waiting);
    };
}"""


@pytest.fixture(scope="module")
def browser(need):
    need("chromium")
    expect.set_options(timeout=TIMEOUT)
    with chromium() as browser:
        yield browser


@pytest.fixture
def opened(browser):
    """Return a function that exports levels and opens the page. Errors and requests fail it."""
    contexts, faults = [], []

    def opened(levels, address="", before=STEPPED, frame=None, **options):
        url = f"{dungeon3d.export(levels, 'a.html')[0].resolve().as_uri()}#{address}"
        if frame:
            Path("b.html").write_text(f'<iframe src="{url}" {frame}></iframe>', "utf-8")
            url = Path("b.html").resolve().as_uri()
        options = {"viewport": dict(zip(("width", "height"), SIZE, strict=True))} | options
        contexts.append(browser.new_context(offline=True, **options))
        contexts[-1].set_default_timeout(TIMEOUT)
        page, own = contexts[-1].new_page(), (Path.cwd().as_uri(), "blob:", "data:")
        page.on("pageerror", faults.append)
        page.on("console", lambda it: "INVALID_" in it.text and faults.append(it.text))
        page.on("request", lambda it: it.url.startswith(own) or faults.append(it.url))
        page.add_init_script(before)
        page.goto(url)
        wait_for(page.frames[-1], "!/Loading/.test(document.body.innerText)")
        wait_for(page.frames[-1], "window.dungeon3d || /WebGL2/.test(document.body.innerText)")
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults


def wait_for(page, condition):
    """Wait for a JavaScript condition, without stepping frames."""
    page.wait_for_function(condition, polling=30)


def advance(page, frames=1):
    page.evaluate("async (frames) => { while (frames--) await step() }", frames)


def play_until(page, condition):
    """Step frames until the Python function `condition` returns true."""
    for _ in range(300):
        advance(page)
        if condition():
            return
    pytest.fail("it did not happen")


def until(page, condition):
    """Step frames until the JavaScript `condition` holds, where `s` is the page's state."""
    play_until(page, lambda: page.evaluate(f"(s => {condition})(dungeon3d.state())"))


def state(page):
    return page.evaluate("dungeon3d.state()")


def image_difference(page, picture):
    """Return the mean difference (0 to 255) of a screenshot from a picture, in 6×6 blocks."""
    seen = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    blocks = (
        np.asarray(each.reduce(6), int) for each in (seen, Image.fromarray(np.uint8(picture)))
    )
    return np.abs(np.subtract(*blocks)).mean()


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
} | {theme: (lambda theme=theme: themed(theme), (2, 6), 40) for theme in ("castle", "cave")}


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
    world, camera = aim(level, "eye", SIZE, (2, 2), 90, 0)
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


def test_keys_count_by_their_position(opened):
    page = opened(ruled("@...."), "yaw=90")
    page.evaluate("dispatchEvent(new KeyboardEvent('keydown', {key: 'z', code: 'KeyW'}))")
    until(page, "s.col > 2")


def test_the_mouse_is_locked_and_losing_it_pauses(opened):
    page = opened(ruled("@...."))
    page.get_by_role("button", name="Play").click()
    wait_for(page, "document.pointerLockElement")
    yaw = state(page)["yaw"]
    page.evaluate("dispatchEvent(new PointerEvent('pointermove', {movementX: 100}))")
    until(page, f"Math.abs(s.yaw - {yaw} - 12) < 0.01")
    page.evaluate("document.exitPointerLock()")
    expect(page.get_by_role("heading")).to_have_text("Paused")


def test_in_a_frame_that_refuses_the_lock_a_drag_looks_round(opened):
    page = opened(ruled("@...."), "yaw=90", frame='sandbox="allow-scripts"')
    page.mouse.move(60, 100)
    page.mouse.down()
    page.mouse.move(160, 100, steps=4)
    page.mouse.up()
    until(page.frames[1], "Math.abs(s.yaw - 120) < 0.01")
    page.keyboard.down("w")
    until(page.frames[1], "s.col > 2")


def test_two_thumbs_walk_look_and_open(opened):
    page = opened(ruled("@.D.X"), **PHONE)
    screen = page.context.new_cdp_session(page)

    def touch(kind, *points):
        fingers = [{"id": finger, "x": x, "y": y} for finger, x, y in points]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})

    expect(page.get_by_text("left thumb")).to_be_visible()
    page.get_by_role("button", name="Play").tap()
    touch("Start", (0, 100, 220))
    touch("Move", (0, 100, 170))
    touch("Start", (0, 100, 170), (1, 400, 200))
    touch("Move", (0, 100, 170), (1, 430, 200))
    touch("End", (1, 430, 200))
    until(page, "Math.abs(s.yaw - 99) < 0.01 && s.col > 3.1")
    touch("End")
    play_until(page, page.get_by_text("Tap to open").is_visible)
    page.get_by_role("button", name="Pause").tap()
    page.get_by_role("button", name="Go on").tap()
    page.touchscreen.tap(400, 200)
    touch("Start", (0, 100, 220))
    touch("Move", (0, 100, 120))
    until(page, "s.finished")


def test_a_hidden_page_stands_still(opened):
    page = opened(ruled("@" + "." * 40), "yaw=90")
    page.keyboard.down("w")
    until(page, "s.col > 2")
    page.evaluate("""Object.defineProperty(document, "hidden", {value: true});
                     document.dispatchEvent(new Event("visibilitychange"))""")
    expect(page.get_by_role("heading")).to_have_text("Paused")
    before = state(page)
    advance(page, 3)
    assert state(page) == before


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


def test_without_webgl2_it_says_so(opened):
    page = opened(ruled("@."), before="HTMLCanvasElement.prototype.getContext = () => null")
    expect(page.get_by_text("This game needs WebGL2")).to_be_visible()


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
    page = opened(level)
    expect(page.get_by_role("heading")).to_have_text(f"</title>{words}".replace("--", " "))
    page.keyboard.down("w")
    play_until(page, page.get_by_text(f"</script>{words}").is_visible)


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
