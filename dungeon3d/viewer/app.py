"""The viewer's main loop, and what each key does."""

import itertools
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..audio.speaker import Speaker
from ..draw.offscreen import read_picture
from ..draw.overlay import Overlay, Panel
from ..draw.renderer import Renderer
from ..errors import DungeonError, shell_command
from ..level import Level
from ..visibility.camera import Camera, Orbit, eye_camera
from ..world.walker import Input
from ..write.pictures import write_picture
from .campaign import Campaign
from .cards import Cards, score_rows
from .hud import Hud, error_panels
from .layout import Layout
from .loading import LoadingScreen
from .orbiting import initial_orbit, moved, zoomed
from .screens import Screens
from .window import RawInput, Window

_DEGREES_PER_PIXEL = 0.12  # mouse sensitivity
_SHORTEST_FRAME = 1 / 250  # seconds; caps the frame rate where there is no vsync
_BACKGROUND_FRAME = 1 / 15  # seconds a frame without focus, leaving the CPU to the paint program
_STREAMING_SECONDS = 0.004, 0.025  # least and most seconds that a calm frame gives to chunks
_MEAN_OF = 8  # frames, roughly, in the moving averages of their times
_STALLED_FRAME = 0.1  # seconds; a longer frame counts as this long in the mean frame time
_STICK_TURN = 190.0, 120.0  # degrees a second of yaw and pitch, with the right stick at its rim
_SCROLL_SPEED = 14.0  # lines a second, with keys or a stick
_WHEEL_LINES = 3  # to a notch
_SCROLL_KEYS = {"UP", "DOWN", "PAGEUP", "PAGEDOWN"}


def open_window(level: Level) -> Window:
    """Open a window that shows the level's name. If that fails, the error suggests `render`."""
    try:
        window = Window(_title(level))
    except DungeonError as error:
        instead = shell_command("render", level.path or "LEVEL", "-o", "shot.png")
        raise DungeonError(f"{error}. To draw a picture without one: {instead}") from error
    LoadingScreen(window, level).show(0)
    return window


def run(
    window: Window, campaign: Campaign, shading: str, mode: str, for_players: bool, is_muted: bool
) -> None:
    """Run the main loop until the user quits, close the window, and print any final score."""
    speaker = Speaker(is_muted)
    try:
        viewer = Viewer(window, campaign, speaker, shading, mode, for_players)
        viewer.load()
        while viewer.is_running:
            started = time.perf_counter()
            viewer.frame()
            shortest = _SHORTEST_FRAME if window.has_focus else _BACKGROUND_FRAME
            time.sleep(max(0, started + shortest - time.perf_counter()))
    finally:
        speaker.close()
        window.close()
    if campaign.final_score:
        print(", ".join(f"{name} {value}" for name, value in score_rows(campaign.final_score)))


class Viewer:
    """Plays a campaign in a window, one frame at a time.

    `mode` is the mesh mode. `for_players` is `--play`: it adds title and pause screens, and turns
    off the author's tools (flying, orbiting, changing the theme).
    """

    def __init__(
        self,
        window: Window,
        campaign: Campaign,
        speaker: Speaker,
        shading: str,
        mode: str,
        for_players: bool = False,
    ) -> None:
        self._window, self._campaign, self._speaker = window, campaign, speaker
        campaign.on_events = speaker.hear_step
        self._renderer = Renderer(window.ctx, shading, mode, is_live=True)
        self._overlay = Overlay(window.ctx)
        self._hud, self._screens = Hud(for_players), Screens(campaign, for_players)
        self._cards = Cards(campaign, self._screens)
        if for_players:
            window.capture(False)
        self._orbit: Orbit | None = None
        self._raw_input = RawInput()
        self._clock = self._counted_since = time.perf_counter()
        self._frames = self._frame_rate = 0
        self._mean_frame = 0.0  # seconds
        self._mean_spent = 0.0  # seconds of a frame that pass before chunks are built

    @property
    def is_running(self) -> bool:
        """False once the window is closing or Esc has quit. During `--play`, Esc pauses first."""
        quits = "ESCAPE" in self._raw_input.pressed and self._screens.escape_quits
        return not (self._window.is_closing or quits)

    def load(self) -> None:
        """Build what the first frame needs, while the window shows the progress."""
        world, window = self._campaign.world, self._window
        job = self._renderer.preload(window.ctx.screen, world.state, self._camera())
        LoadingScreen(window, world.base).follow(job)
        self._clock = self._counted_since = time.perf_counter()

    def frame(self) -> None:
        """Handle input, advance the game, draw the level and HUD, build chunks, and swap."""
        window, campaign, raw_input = self._window, self._campaign, self._raw_input
        seconds = self._tick()
        was_playing = not self._screens.card
        self._scroll(seconds)
        self._update_screens(seconds)
        for key in raw_input.pressed:
            self._handle_key(key)
        if not (card := self._screens.card):
            self._play(seconds, may_use=was_playing)  # the press that dismissed a card is spent
        elif card.kind == "end" or not self._hud.for_players:
            campaign.advance(seconds, None)  # an author sees a card change as it is saved
        self._speaker.update(campaign.world, window.has_focus and not self._screens.is_idle)

        world, camera = campaign.world, self._camera()
        window.set_title(_title(world.base))
        self._renderer.draw(window.ctx.screen, world.state, camera, campaign.time)
        if "F12" in raw_input.pressed:
            self._save_screenshot()
        self._overlay.draw(self._panels(camera), camera.size)
        if (budget := self._streaming_budget()) > 0:
            self._renderer.prepare(world.state, camera, budget)
        self._raw_input = window.show_frame()
        self._note_device(self._raw_input.pressed)

    def _play(self, seconds: float, may_use: bool) -> None:
        """Turn the view or the orbit, and advance the game."""
        campaign, raw_input, controls = self._campaign, self._raw_input, self._read_controls()
        stick = self._window.stick("rightstick")
        stick *= abs(stick) * seconds  # squared, for fine aim
        turn = (
            raw_input.motion_x * _DEGREES_PER_PIXEL + stick.real * _STICK_TURN[0],
            raw_input.motion_y * _DEGREES_PER_PIXEL + stick.imag * _STICK_TURN[1],
        )
        if self._orbit:
            keys = self._is_down("PAGEUP") - self._is_down("PAGEDOWN")
            furthest = 2 * self._orbit.fitted(campaign.world.level, self._window.size).distance
            orbit, controls = moved(self._orbit, controls, turn, seconds), Input()
            self._orbit = zoomed(orbit, raw_input.scroll + 8 * seconds * keys, furthest)
        elif not campaign.stun:
            campaign.world.walker.look(*turn)
        campaign.advance(seconds, controls._replace(use=controls.use and may_use))

    def _panels(self, camera: Camera) -> list[Panel]:
        """The current card or else the HUD, and over it any error."""
        campaign, ratio = self._campaign, self._window.pixel_ratio
        layout = Layout.of(campaign.world.base, camera.size, ratio)
        if self._screens.card:
            panels = self._cards.panels(layout, self._hud.has_pad)
        else:
            panels = self._hud.panels(campaign, camera, ratio, self._frame_rate)
        return panels + error_panels(campaign, layout)

    def _note_device(self, pressed: list[str]) -> None:
        """Have the HUD name the buttons of whichever was used last, the keyboard or a gamepad."""
        if pressed:
            self._hud.has_pad = pressed[-1].startswith("PAD_")
        elif self._window.stick("leftstick") or self._window.stick("rightstick"):
            self._hud.has_pad = True

    def _tick(self) -> float:
        """Update the frame rate and mean frame time; return the seconds since the last frame."""
        before, self._clock = self._clock, time.perf_counter()
        self._frames += 1
        if (elapsed := self._clock - self._counted_since) >= 0.5:
            self._frame_rate = round(self._frames / elapsed)
            self._frames, self._counted_since = 0, self._clock
        seconds = self._clock - before
        self._mean_frame += (min(seconds, _STALLED_FRAME) - self._mean_frame) / _MEAN_OF
        return seconds

    def _streaming_budget(self) -> float:
        """Seconds to spend building chunks: a quarter of a mean frame, less this one's overrun.

        While the user is in the paint program, nobody walks, so a save is finished sooner.
        """
        if not self._window.has_focus:
            return _BACKGROUND_FRAME
        (least, most), spent = _STREAMING_SECONDS, time.perf_counter() - self._clock
        self._mean_spent += (min(spent, _STALLED_FRAME) - self._mean_spent) / _MEAN_OF
        overrun = max(spent - self._mean_spent, 0)
        return min(max(self._mean_frame / 4, least), most) - overrun

    def _camera(self) -> Camera:
        level, size = self._campaign.world.level, self._window.size
        if self._orbit:
            return replace(self._orbit.camera(level, size), top_storey=level.storey)
        return eye_camera(level, self._campaign.player, size)

    def _scroll(self, seconds: float) -> None:
        """Scroll the card, or else any long text on the HUD."""
        down = self._is_down("PAGEDOWN") - self._is_down("PAGEUP") - self._window.stick("dpad").imag
        lines = _SCROLL_SPEED * seconds * down - _WHEEL_LINES * self._raw_input.scroll
        if self._screens.card:
            ups = self._is_down("UP") - self._is_down("DOWN") + self._window.stick("leftstick").imag
            self._cards.scroller.scroll(lines - _SCROLL_SPEED * seconds * ups)
        else:
            self._hud.scroll(lines)

    def _update_screens(self, seconds: float) -> None:
        """Dismiss, call up or restart from a card, and capture or free the mouse to suit.

        A `--play` game runs only while the mouse is captured, so losing the focus pauses it too.
        """
        window, screens, pressed = self._window, self._screens, set(self._raw_input.pressed)
        if screens.card and self._cards.scroller.overflows:
            pressed -= _SCROLL_KEYS
        button = None if window.is_captured else self._cards.restart_button
        if screens.card and "CLICK" in pressed and button:
            pressed |= {"R"} if button.contains(*self._raw_input.pointer) else set()
        if screens.for_players and not window.is_captured:
            screens.pause()
        screens.update(pressed, seconds)
        if not screens.for_players or self._campaign.final_score:
            wanted = window.is_captured or "CLICK" in pressed
        else:
            wanted = not screens.is_idle
        if wanted != window.is_captured:
            window.capture(wanted)

    def _handle_key(self, key: str) -> None:
        match key:
            case "F" | "O" | "T" | "TAB" if self._hud.for_players:
                pass
            case "TAB":
                self._window.capture(not self._window.is_captured)
            case "F11":
                self._window.toggle_fullscreen()
            case "M" | "PAD_BACK":
                self._hud.large_map = not self._hud.large_map
            case "N":
                self._speaker.is_muted = not self._speaker.is_muted
                self._campaign.announce("Sound off" if self._speaker.is_muted else "Sound on")
            case "H" | "F1":
                self._hud.help = not self._hud.help
            case "F":
                self._campaign.world.toggle_flight()
            case "T" if not self._campaign.final_score:
                self._campaign.next_theme()
            case "O" if self._orbit:
                self._orbit = None
            case "O":
                self._orbit = initial_orbit(self._campaign.world, self._window.size)

    def _is_down(self, *keys: str) -> bool:
        """Whether any of the keys is held, or was tapped within this frame."""
        return any(self._window.is_down(key) or key in self._raw_input.pressed for key in keys)

    def _read_controls(self) -> Input:
        """Translate the state of the keyboard and gamepad into the player's controls."""
        stick = self._window.stick("leftstick")
        return Input(
            forward=self._is_down("W", "UP") - self._is_down("S", "DOWN") or stick.imag,
            right=self._is_down("D") - self._is_down("A") or stick.real,
            turn=self._is_down("RIGHT") - self._is_down("LEFT"),
            run=self._is_down("LSHIFT", "RSHIFT", "PAD_LEFTSHOULDER"),
            use=any(key in ("E", "SPACE", "PAD_A") for key in self._raw_input.pressed),
        )

    def _save_screenshot(self) -> None:
        """Save the screen as LEVEL-NNN.png in the current folder, with the first free number."""
        names = (Path(f"{self._campaign.world.base.name}-{n:03}.png") for n in itertools.count(1))
        path = next(name for name in names if not name.exists())
        try:
            write_picture(read_picture(self._window.ctx.screen, self._window.size), path)
        except DungeonError as error:
            self._campaign.announce(str(error))
        else:
            self._campaign.announce(f"Saved {path}")
            with suppress(OSError):  # a closed stdout is no reason to end a game
                print(f"wrote {path}", flush=True)


def _title(level: Level) -> str:
    name = level.path.name if level.path else level.name
    return f"dungeon3d - {''.join(c if c.isprintable() else '?' for c in name)}"
