"""The viewer's loop, and what each key does."""

import itertools
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..draw.offscreen import read_picture
from ..draw.overlay import Overlay
from ..draw.renderer import Renderer
from ..errors import DungeonError, shell_command
from ..level import Level
from ..visibility.camera import Camera, Orbit, eye_camera
from ..world.sprites import ahead
from ..world.walker import Input
from ..write.files import write_picture
from .campaign import Campaign
from .hud import Hud, score_rows
from .window import Events, Window

_DEGREES_PER_PIXEL = 0.12
_ZOOM_STEP = 0.88
_CLOSE_ORBIT = 260.0  # world units; an orbit that would begin further out begins over the player
_SHORTEST_FRAME = 1 / 250  # seconds, where nothing waits for the screen
_BACKGROUND_FRAME = 1 / 15  # leaves the processor to the paint program
_PREPARING = 0.004, 0.025  # the least and the most seconds of a frame for pieces to come
_STALLED_FRAME = 0.1  # seconds; a longer one says nothing of the next
_DESKTOP_KEYS = {"F11", "F12", "TAB", "LALT", "RALT", "LWINDOWS", "LCOMMAND", "RCOMMAND"}


def open_window(level: Level) -> Window:
    try:
        return Window(_title(level))
    except DungeonError as error:
        instead = shell_command("render", level.path or "LEVEL", "-o", "shot.png")
        raise DungeonError(f"{error}. To draw a picture without one: {instead}") from error


def run(window: Window, campaign: Campaign, shading: str, mode: str, for_players: bool) -> None:
    try:
        viewer = Viewer(window, campaign, shading, mode, for_players)
        while viewer.is_running:
            started = time.perf_counter()
            viewer.frame()
            least = _SHORTEST_FRAME if window.has_focus else _BACKGROUND_FRAME
            time.sleep(max(0, started + least - time.perf_counter()))
    finally:
        window.close()
    if campaign.final_score:
        print(", ".join(f"{name} {value}" for name, value in score_rows(campaign.final_score)))


class Viewer:
    def __init__(
        self, window: Window, campaign: Campaign, shading: str, mode: str, for_players: bool = False
    ) -> None:
        self._window, self._campaign = window, campaign
        self._renderer = Renderer(window.ctx, shading, mode, is_live=True)
        self._overlay = Overlay(window.ctx)
        self._hud = Hud(for_players)
        if for_players:
            window.capture(False)
        self._orbit: Orbit | None = None
        self._events = Events()
        self._clock = self._counted_since = time.perf_counter()
        self._frames = self._frame_rate = 0
        self._usual_frame = 0.0

    @property
    def is_running(self) -> bool:
        hud = self._hud
        pauses = hud.for_players and not hud.waiting and not self._campaign.final_score
        return not self._window.is_closing and (pauses or "ESCAPE" not in self._events.pressed)

    def frame(self) -> None:
        window, campaign, events = self._window, self._campaign, self._events
        seconds = self._tick()
        if self._hud.for_players:
            self._pause_or_go_on()
        for key in events.pressed:
            self._press(key)
        controls = self._wish()
        turn = events.motion_x * _DEGREES_PER_PIXEL, events.motion_y * _DEGREES_PER_PIXEL
        if self._orbit:
            self._orbit, controls = self._steered(self._orbit, controls, turn, seconds), Input()
        elif not campaign.stun:
            campaign.world.walker.look(*turn)
        if not self._hud.waiting:
            campaign.advance(seconds, controls)

        world, camera = campaign.world, self._camera()
        window.set_title(_title(world.level))
        self._renderer.draw(window.ctx.screen, world.state, camera, campaign.time)
        if "F12" in events.pressed:
            self._save_screenshot()
        panels = self._hud.panels(campaign, camera, window.pixel_ratio, self._frame_rate)
        self._overlay.draw(panels, camera.size)
        self._renderer.prepare(world.state, camera, self._spare_seconds())
        self._events = window.show_frame()

    def _tick(self) -> float:
        before, self._clock = self._clock, time.perf_counter()
        self._frames += 1
        if (counted := self._clock - self._counted_since) >= 0.5:
            self._frame_rate = round(self._frames / counted)
            self._frames, self._counted_since = 0, self._clock
        seconds = self._clock - before
        self._usual_frame += (min(seconds, _STALLED_FRAME) - self._usual_frame) / 8
        return seconds

    def _spare_seconds(self) -> float:
        """A third of a usual frame, less whatever this one has already run over."""
        least, most = _PREPARING
        overrun = max(time.perf_counter() - self._clock - self._usual_frame, 0)
        return min(max(self._usual_frame / 3 - overrun, least), most)

    def _camera(self) -> Camera:
        level, size = self._campaign.world.level, self._window.size
        if self._orbit:
            return self._orbit.camera(level, size)
        return eye_camera(level, self._campaign.player, size)

    def _pause_or_go_on(self) -> None:
        """A player's game runs while the mouse is captured, so losing the focus pauses it too."""
        window, hud, pressed = self._window, self._hud, self._events.pressed
        if self._campaign.final_score:
            if {"ENTER", "RETURN", "NUM_ENTER"}.isdisjoint(pressed):
                return
            self._campaign.restart()
            window.capture(True)
        elif "ESCAPE" in pressed:
            window.capture(False)
        elif hud.waiting and not _DESKTOP_KEYS.issuperset(pressed):
            window.capture(True)
        hud.waiting = None if window.is_captured else hud.waiting or "pause"

    def _press(self, key: str) -> None:
        match key:
            case "F" | "O" | "T" | "TAB" if self._hud.for_players:
                pass
            case "TAB":
                self._window.capture(not self._window.is_captured)
            case "F11":
                self._window.toggle_fullscreen()
            case "M":
                self._hud.large_map = not self._hud.large_map
            case "H" | "F1":
                self._hud.help = not self._hud.help
            case "F":
                self._campaign.world.toggle_flight()
            case "T" if not self._campaign.final_score:
                self._campaign.next_theme()
            case "O":
                self._orbit = None if self._orbit else self._first_orbit()

    def _down(self, *keys: str) -> bool:
        """A tap that began and ended within one frame counts too."""
        return any(key in self._window.held or key in self._events.pressed for key in keys)

    def _wish(self) -> Input:
        return Input(
            forward=self._down("W", "UP") - self._down("S", "DOWN"),
            right=self._down("D") - self._down("A"),
            turn=self._down("RIGHT") - self._down("LEFT"),
            run=self._down("LSHIFT", "RSHIFT"),
            use=any(key in ("E", "SPACE") for key in self._events.pressed),
        )

    def _first_orbit(self) -> Orbit:
        world = self._campaign.world
        orbit = Orbit().fitted(world.level, self._window.size)
        if orbit.distance <= 2 * _CLOSE_ORBIT:
            return orbit
        x, z = world.level.to_world(world.player.col, world.player.row)
        return replace(orbit, x=x, y=0, z=z, distance=_CLOSE_ORBIT)

    def _steered(
        self, orbit: Orbit, controls: Input, turn: tuple[float, float], seconds: float
    ) -> Orbit:
        level = self._campaign.world.level
        steps = self._events.scroll + 8 * seconds * (self._down("PAGEUP") - self._down("PAGEDOWN"))
        furthest = 2 * orbit.fitted(level, self._window.size).distance
        pace = 0.5 * orbit.distance * seconds * (1 + controls.run)
        x, z = ahead(orbit.x, orbit.z, orbit.yaw, pace * controls.forward)
        return Orbit(
            *ahead(x, z, orbit.yaw + 90, pace * controls.right),
            yaw=orbit.yaw + 2 * turn[0] + 90 * seconds * controls.turn,
            pitch=min(max(orbit.pitch + 2 * turn[1], -90), -15),
            distance=min(max(orbit.distance * _ZOOM_STEP**steps, 12), furthest),
            y=orbit.y * _ZOOM_STEP ** max(steps, 0),  # comes up to the floor on the way in
        )

    def _save_screenshot(self) -> None:
        names = (Path(f"{self._campaign.world.level.name}-{n:03}.png") for n in itertools.count(1))
        path = next(name for name in names if not name.exists())
        try:
            write_picture(read_picture(self._window.ctx.screen, self._window.size), path)
        except DungeonError as error:
            self._campaign.announce(str(error))
        else:
            self._campaign.announce(f"Saved {path}")
            with suppress(OSError):  # no reason to end a game
                print(f"wrote {path}", flush=True)


def _title(level: Level) -> str:
    name = level.path.name if level.path else level.name
    return f"dungeon3d - {''.join(c if c.isprintable() else '?' for c in name)}"
