"""The real window, on a virtual screen."""

import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from kit import ROOT, changed, level_of, paint, shot
from PIL import Image, ImageGrab

from dungeon3d.level.navigation.start import require_start
from dungeon3d.viewer.campaign import Campaign
from dungeon3d.viewer.hud import Hud
from dungeon3d.viewer.keyboard import ignore_layout
from dungeon3d.viewer.labels import label
from dungeon3d.viewer.window import opening_size
from dungeon3d.visibility.camera import eye_camera
from dungeon3d.write import lettering
from dungeon3d.write.lettering import choose_fonts

HALL = "####### #.....# #.B...# #.....# #.....# #.....# #..@..# #######"
COMMAND = sys.executable, "-m", "dungeon3d"
TIMEOUT = 120  # seconds; only a failing test waits so long


class Desktop:
    """Drives programs on a virtual screen with xdotool, and grabs what they show.

    Its viewer draws only when asked, so nothing here depends on how fast the machine is.
    """

    def __init__(self, display, stack):
        self._display, self._stack = display, stack
        self._env = os.environ | {"DISPLAY": display}
        self._connection = None

    def start(self, *command, **options):
        """Start a program on this screen; it is killed when the test ends."""
        process = subprocess.Popen(
            command, env=self._env, stdout=subprocess.PIPE, text=True, **options
        )
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def view(self, *args):
        """Run `dungeon3d view` through stepped.py, and click into its window."""
        self._connection, theirs = map(self._stack.enter_context, socket.socketpair())
        self._connection.settimeout(TIMEOUT)
        command = sys.executable, Path(__file__).with_name("stepped.py"), str(theirs.fileno())
        viewer = self.start(
            *command, "view", "--shading", "unlit", *args, pass_fds=[theirs.fileno()]
        )
        theirs.close()
        assert self._connection.recv(1), "the viewer drew no frame"
        self.enter_window()
        return viewer

    def enter_window(self):
        """Wait for the viewer's window, then focus and click it."""
        self.wait_for(lambda: self.grab().mean() > 10)
        (self.window,) = self.xdo("search", "--onlyvisible", "--name", "dungeon3d")
        self.do("windowfocus", "--sync", self.window, "mousemove", 600, 400, "click", 1)

    def frames(self, count, pad=""):
        """Have the viewer draw `count` frames, with orders for its gamepad in the first."""
        with suppress(ConnectionError):  # the viewer has ended
            for number in range(count if self._connection else 0):
                self._connection.sendall(f"{'' if number else pad}\n".encode())
                self._connection.recv(1)

    def wait_for(self, condition):
        """Draw frames until `condition()` is true, and return its value."""
        deadline = time.monotonic() + TIMEOUT
        while not (result := condition()):
            assert time.monotonic() < deadline, "it did not happen"
            time.sleep(0.02)
            self.frames(1)
        return result

    def xdo(self, *args):
        """Run xdotool, and return the lines that it prints."""
        command = ["xdotool", *map(str, args)]
        said = subprocess.check_output(command, env=self._env, text=True, timeout=TIMEOUT)
        return said.splitlines()

    def do(self, *args):
        """Run xdotool, and draw four frames.

        One gathers the input, one acts on it, and two more pass before the mouse is heeded again.
        """
        self.xdo(*args)
        self.frames(4)

    def hold(self, key):
        """Hold a key down for four frames."""
        self.do("keydown", key)
        self.do("keyup", key)

    def move_mouse(self):
        for _ in range(2):
            self.do("mousemove_relative", 80, 0)

    def grab(self):
        """The screen at half size, as (height, width, 3) integers."""
        return np.asarray(ImageGrab.grab(xdisplay=self._display).convert("RGB").reduce(2), int)

    def wait_for_change(self, before, fraction=0.03):
        """Wait until more than `fraction` of the screen differs from `before`."""
        return self.wait_for(lambda: changed(self.grab(), before).mean() > fraction)

    @contextmanager
    def expect_change(self, fraction=0.03):
        """Require the screen to change during or after the block."""
        before = self.grab()
        yield
        self.wait_for_change(before, fraction)

    @contextmanager
    def expect_no_change(self):
        """Require the screen to be the same after the block as before it."""
        before = self.grab()
        yield
        assert np.array_equal(self.grab(), before)

    def do_and_expect_change(self, *args, fraction=0.03):
        with self.expect_change(fraction):
            self.do(*args)

    def screenshot(self):
        """Press F12, and return the pixels of the file that the viewer saves."""
        self.do("key", "F12")
        path = self.wait_for(lambda: next(Path().glob("a-*.png"), None))
        picture = np.asarray(Image.open(path), int)
        path.unlink()
        return picture

    def focused_size(self):
        """The width and height of the focused window, or None if there is none."""
        with suppress(subprocess.CalledProcessError):  # between two windows, none has the focus
            lines = self.xdo("getwindowfocus", "getwindowgeometry", "--shell")
            facts = dict(line.split("=") for line in lines)
            return int(facts["WIDTH"]), int(facts["HEIGHT"])


@pytest.fixture
def desktop(display):
    with ExitStack() as stack:
        yield Desktop(display, stack)


def test_it_shows_what_render_shows_at_any_size(desktop):
    viewer = desktop.view(paint(HALL))
    assert desktop.xdo("getwindowname", desktop.window) == ["dungeon3d - a.bmp"]
    for action in ("key", "Tab"), ("mousemove", 30, 30), ("key", "Tab"):
        desktop.do(*action)
    for size in (1280, 720), (500, 800):
        desktop.do("windowsize", desktop.window, *size)
        assert changed(desktop.screenshot(), shot("a.bmp", size, shading="unlit")).mean() < 0.001
    desktop.do("key", "Escape")
    assert viewer.wait(TIMEOUT) == 0


def test_keys_and_mouse(desktop):
    desktop.view(paint(HALL))
    for key in "w", "d", "Down", "Left":
        with desktop.expect_change():
            desktop.hold(key)
    with desktop.expect_change():
        desktop.move_mouse()
    for key in "h", "m", "o":
        with desktop.expect_no_change():
            desktop.do_and_expect_change("key", key)
            desktop.do_and_expect_change("key", key)
    with desktop.expect_no_change():  # the freed mouse does not turn the view
        desktop.do("key", "Tab")
        desktop.move_mouse()
    desktop.do("key", "o")
    desktop.do_and_expect_change("click", "--repeat", 3, 4)


@pytest.mark.parametrize(("layout", "map_key"), [("ru", 58), ("fr", 47)])
def test_walking_goes_by_position_on_other_layouts(desktop, need, layout, map_key):
    need("setxkbmap")
    desktop.xdo("key", "shift")  # the keyboard that xdotool types on is made at its first key
    assert desktop.start("setxkbmap", layout).wait() == 0
    desktop.view(paint(HALL))
    for code in 25, 38:  # where W and A are in the United States
        with desktop.expect_change():
            desktop.hold(code)
    desktop.frames(8)  # to come to a stand
    for code in 52, 24:  # French has its W and A here
        with desktop.expect_no_change():
            desktop.hold(code)
    desktop.do_and_expect_change("key", map_key)


def test_windows_keys_go_by_position(monkeypatch):
    """With the messages that Windows sends on a French layout."""
    seen = []
    window = SimpleNamespace(_event_handlers={0x100: lambda _, key, __: seen.append(chr(key))})
    monkeypatch.setattr(sys, "platform", "win32")
    ignore_layout(window)
    for key, scan_code in ("Z", 0x11), ("W", 0x2C), ("M", 0x27), (" ", 0x39), ("&", 0x148):
        window._event_handlers[0x101](0x101, ord(key), scan_code << 16 | 1)
    assert seen == ["W", "M", " ", "&"]


@pytest.mark.parametrize(
    ("width", "height", "density", "size"),
    [(3840, 2160, 2, (2560, 1440)), (1920, 1080, 1.5, (1632, 918)), (1366, 768, 1, (1280, 720))],
)
def test_the_window_opens_larger_on_a_dense_screen(monkeypatch, width, height, density, size):
    monkeypatch.setattr(sys, "platform", "win32")
    screen = SimpleNamespace(width=width, height=height, get_scale=lambda: density)
    assert opening_size(screen) == size


def test_names_in_other_alphabets_are_shown(need):
    need(lacking="a font such as DejaVu Sans" * (choose_fonts("ж")[1] is None))
    assert choose_fonts("подземелье żółć λ.bmp")[0] == "подземелье żółć λ.bmp"
    assert label("ж", 14).tobytes() not in (label("ш", 14).tobytes(), label("?", 14).tobytes())


def test_without_system_fonts_accents_are_left_off(monkeypatch):
    monkeypatch.setattr(lettering, "_SYSTEM_FONTS", ())
    assert choose_fonts("żaba ж \udc80") == ("zaba ? ?", None, {})


def test_losing_focus_lets_go_of_keys_and_mouse(desktop):
    desktop.view(paint(HALL))
    desktop.do_and_expect_change("keydown", "Left")
    time.sleep(1)  # at least: the key's repeats queue up, as they do during a long frame
    desktop.do("windowfocus", 0)  # to no window, so the viewer never hears of the release
    with desktop.expect_no_change():
        desktop.do("keyup", "Left")
        desktop.move_mouse()
    desktop.do("windowfocus", "--sync", desktop.window)
    with desktop.expect_change():
        desktop.hold("Left")


def test_full_screen_and_back(desktop, need):
    need("openbox")
    desktop.start("openbox", "--startup", "echo ready").stdout.readline()
    desktop.view(paint(HALL))
    for width, height in [(1400, 900), (1280, 720)] * 2:
        desktop.do("key", "F11")
        desktop.wait_for(lambda size=(width, height): desktop.focused_size() == size)
        desktop.frames(2)
        assert desktop.screenshot().shape == (height, width, 3)


@pytest.mark.parametrize("size", [(1280, 720), (900, 1200)])
def test_text_is_drawn_larger_on_a_dense_screen_and_still_fits(size):
    level, hud = level_of(HALL), Hud()
    game, hud.help = Campaign([level], require_start(level)), True
    plain, dense = (hud.panels(game, eye_camera(level, game.player, size), n, 60) for n in (1, 2))
    assert dense[0].picture.height > 1.3 * plain[0].picture.height
    for picture, *corner, _ in plain + dense:
        assert min(corner) >= 0 and (np.add(corner, picture.size) <= size).all()


def test_t_changes_the_theme_but_not_for_players(desktop):
    viewer = desktop.view(paint(HALL))
    desktop.do_and_expect_change("key", "t", fraction=0.5)
    viewer.kill()
    desktop.wait_for(lambda: desktop.grab().mean() < 10)
    desktop.view("a.bmp", "--play")
    with desktop.expect_no_change():
        desktop.do_and_expect_change(
            "key", "t", "key", "m", fraction=0.02
        )  # the map shows that both arrived
        desktop.do_and_expect_change("key", "m")


def test_saves_show_and_so_do_errors(desktop):
    def shows_error():
        red, green, _ = desktop.grab().transpose(2, 0, 1)
        return ((red > 100) & (green < 30)).mean() > 0.005

    desktop.view(paint(HALL))
    before = desktop.grab()
    Path("a.bmp").write_bytes(b"BM")
    desktop.wait_for(shows_error)
    paint(HALL.replace("#", "B"))
    desktop.wait_for(lambda: not shows_error())
    assert desktop.wait_for_change(before, 0.1)


def test_a_door_treasure_and_two_exits(desktop):
    viewer = desktop.view(paint("#X# #$# #D# #@#"), paint("X $ @", "b.bmp"))
    desktop.do("key", "e", "keydown", "w")
    desktop.wait_for(lambda: desktop.xdo("getwindowname", desktop.window) == ["dungeon3d - b.bmp"])
    desktop.frames(30)
    desktop.do("keyup", "w", "key", "Escape")
    assert "Treasure 2 of 2" in viewer.communicate(timeout=TIMEOUT)[0]


def test_a_player_gets_a_title_a_pause_and_another_go(desktop):
    viewer = desktop.view(paint("#B# #.# #.# #@# #X#"), "--play", "--yaw", "0")
    playing = desktop.grab()
    with desktop.expect_no_change():  # a player may not fly or orbit
        desktop.do("key", "f", "key", "o")
    desktop.do_and_expect_change("key", "Escape", fraction=0.3)
    desktop.do_and_expect_change("key", "space", fraction=0.3)
    for _ in range(2):
        desktop.do("keydown", "s")  # the exit shimmers: keep it behind
        desktop.frames(6)
        desktop.do("keyup", "s")
        desktop.wait_for_change(playing)
        desktop.do("key", "Return")
        desktop.wait_for(lambda: changed(desktop.grab(), playing).mean() < 0.01)
    desktop.do_and_expect_change("key", "Escape", fraction=0.3)
    desktop.do("key", "Escape")
    assert viewer.wait(TIMEOUT) == 0


def test_a_story_is_told_in_cards_that_a_held_key_does_not_pass(desktop):
    Path("a.toml").write_text("story = { title = 'Slime', intro = 'Go.', ending = 'Gone.' }")
    Path("b.toml").write_text("story = { chapter = 'Below', intro = 'Go on.' }")
    desktop.view(paint("#X# #.# #@#"), paint("#B# #.# #.# #@#", "b.bmp"), "--play")
    desktop.do("keydown", "Return", "keydown", "w")
    desktop.wait_for(lambda: desktop.xdo("getwindowname", desktop.window) == ["dungeon3d - b.bmp"])
    with desktop.expect_no_change():
        time.sleep(1)  # at least: the keys repeat
        desktop.frames(8)
        desktop.do("keyup", "Return", "keyup", "w", "key", "space")
    desktop.do_and_expect_change("key", "Return", fraction=0.002)
    desktop.frames(2)
    desktop.do_and_expect_change("click", 1, fraction=0.3)


def test_a_gamepad_plays_and_may_come_and_go(desktop):
    def press(button):
        desktop.frames(3, f"{button}=1 {button}=0")

    viewer = desktop.view(paint("#B# #.# #D# #.# #@#"), "--play")
    desktop.frames(2, "plug")
    with desktop.expect_no_change():  # within the dead zone
        desktop.frames(4, "lefty=-15 rightx=15")
    with desktop.expect_change():
        desktop.frames(14, "lefty=-100")
    desktop.frames(4, "lefty=0")
    with desktop.expect_change(0.2):
        press("a")
        desktop.frames(8)
    for _ in range(2):
        with desktop.expect_change(0.3):
            press("start")
    with desktop.expect_change():
        desktop.frames(3, "rightx=100")
    desktop.frames(2, "unplug")
    with desktop.expect_no_change():  # its stick was still pushed
        desktop.frames(2)
    with desktop.expect_change():
        desktop.frames(3, "plug righty=-100")
    assert viewer.poll() is None


def test_the_patrol_example(desktop):
    """Unlike the other window tests, this runs by the real clock."""
    viewer = desktop.start(sys.executable, ROOT / "examples" / "patrol.py")
    desktop.enter_window()
    assert desktop.wait_for_change(desktop.grab(), 0.01)
    desktop.xdo("key", "Escape")
    assert viewer.wait(TIMEOUT) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_it_offers_the_same_level_to_render():
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = *COMMAND, "view", paint(HALL, "my level.bmp"), "--seal", "--color", "brick=red"
    command += "--at", "1,1"
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1
    assert "no display" in done.stderr
    assert (
        "render 'my level.bmp' --seal --color 'brick=#FF0000' --at 1,1 -o shot.png" in done.stderr
    )


def test_without_opengl_it_names_what_to_install(display):
    env = os.environ | {"DISPLAY": display, "MESA_GL_VERSION_OVERRIDE": "2.1"}
    for command in "view", "render":
        done = subprocess.run([*COMMAND, command, paint(HALL)], env=env, capture_output=True)
        (line,) = done.stderr.decode().splitlines()
        assert done.returncode == 1 and "OpenGL 3.3" in line and "apt install" in line
