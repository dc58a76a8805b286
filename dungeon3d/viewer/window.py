"""Opening the window, and gathering what the keyboard, mouse and gamepads did during a frame."""

import gc
import os
import sys
from dataclasses import dataclass, field
from typing import Any

from ..errors import DungeonError
from ..options import install_advice
from .gamepad import Gamepads
from .keyboard import ignore_layout

SIZE = 1280, 720  # pixels, on a screen of ordinary density
_MAX_SCREEN_FRACTION = 0.85  # of the screen's width or height, for a window that is scaled up
# Frames in which to ignore the mouse after a capture or a resize, whose jump arrives as motion.
_SETTLING_FRAMES = 2


@dataclass
class RawInput:
    """The key presses, clicks, mouse motion and scrolling of one frame."""

    pressed: list[str] = field(default_factory=list)  # as in pyglet.window.key; CLICK; PAD_A
    pointer: tuple[int, int] = (0, 0)  # pixels from the top left corner, of the last click
    motion_x: float = 0  # pixels to the right
    motion_y: float = 0  # pixels upwards
    scroll: float = 0  # notches of the wheel


class Window:
    """A window with an OpenGL 3.3 context, `ctx`. `held` names the keys that are down."""

    def __init__(self, title: str) -> None:
        self._window = _open(title)
        self._window.exit_key = self._window.fullscreen_key = None
        self.ctx = self._window.ctx
        self.ctx.gc_mode = "context_gc"
        self.held: set[str] = set()
        self.has_focus = True
        self._raw_input = RawInput()
        self._gamepads = Gamepads()
        self._settling_frames = 0
        # moderngl-window passes on no change of focus, so listen to its pyglet window directly.
        self._native = self._window._window
        self._native.push_handlers(self)
        ignore_layout(self._native)
        self.capture(True)
        gc.freeze()  # a full collection over all that is loaded would take several frames

    @property
    def size(self) -> tuple[int, int]:
        """The framebuffer's width and height in pixels, each at least 1."""
        # moderngl-window's own figure goes stale on a move to a screen of another density.
        width, height = self._native.get_framebuffer_size()
        return max(width, 1), max(height, 1)

    @property
    def pixel_ratio(self) -> float:
        """The display's scale factor: 2 on a typical HiDPI screen."""
        return float(self._native.get_pixel_ratio())

    @property
    def is_closing(self) -> bool:
        """Whether the user has asked to close the window."""
        return bool(self._window.is_closing)

    @property
    def is_captured(self) -> bool:
        """Whether the mouse is captured: hidden, and turning the view."""
        return bool(self._window.mouse_exclusivity)

    def is_down(self, key: str) -> bool:
        """Whether a key or a gamepad's button is held."""
        return key in self.held or (self.has_focus and key in self._gamepads.held)

    def stick(self, name: str) -> complex:
        """How far "leftstick", "rightstick" or "dpad" is pushed: right + up × 1j, up to 1."""
        return self._gamepads.stick(name) if self.has_focus else 0j

    def set_title(self, title: str) -> None:
        """Set the title bar's text, if it differs."""
        if title != self._window.title:
            self._window.title = title

    def capture(self, captured: bool) -> None:
        """Capture or free the mouse."""
        self._window.mouse_exclusivity = captured
        self._settling_frames = _SETTLING_FRAMES

    def toggle_fullscreen(self) -> None:
        """Switch between full screen and a window, keeping the mouse captured or free."""
        captured = self.is_captured
        self._window.fullscreen = not self._window.fullscreen
        self._native.dispatch_events()
        self._release_keys()  # on X11 the window is made anew, and misses this key's release
        self.capture(captured)

    def swap_buffers(self) -> None:
        """Show what has been drawn. Any input is kept for `show_frame`."""
        from pyglet import gl

        self._window.swap_buffers()
        # The stencil is unused, but shares its bytes with the depth. Software OpenGL clears the
        # two together four times as fast as the depth alone.
        gl.glClear(gl.GL_STENCIL_BUFFER_BIT)

    def show_frame(self) -> RawInput:
        """Swap buffers, and return the input that has arrived since the last frame."""
        self.swap_buffers()
        buttons = self._gamepads.poll()  # they are heard even by a window in the background
        if self.has_focus:
            self._raw_input.pressed += buttons
        else:  # on X11 a held key's last repeats arrive after the focus has gone
            self._release_keys()
        self._settling_frames = max(self._settling_frames - 1, 0)
        raw_input, self._raw_input = self._raw_input, RawInput()
        return raw_input

    def close(self) -> None:
        """Destroy the window, and undo the garbage collector's freeze."""
        gc.unfreeze()
        self._gamepads.close()
        self._window.close()

    def _release_keys(self) -> None:
        """Treat every held key as released."""
        self.held.clear()
        # On X11 pyglet would take the next press of a key held just now for a repeat.
        getattr(self._native, "pressed_keys", set()).clear()

    def _add_motion(self, dx: float, dy: float, is_scaled: bool) -> None:
        """Add a captured mouse's motion to this frame's input, undoing any scaling by pyglet."""
        if self.is_captured and not self._settling_frames:
            scale = self.pixel_ratio if is_scaled else 1
            self._raw_input.motion_x += dx / scale
            self._raw_input.motion_y += dy / scale

    # pyglet's event handlers, which it finds by name. It scales mouse deltas by the pixel ratio
    # for motion on macOS and for drags on Windows.

    def on_key_press(self, symbol: int | None, _modifiers: int) -> None:
        self.held.add(_key_name(symbol))
        self._raw_input.pressed.append(_key_name(symbol))

    def on_key_release(self, symbol: int | None, _modifiers: int) -> None:
        self.held.discard(_key_name(symbol))

    def on_mouse_motion(self, _x: int, _y: int, dx: float, dy: float) -> None:
        self._add_motion(dx, dy, is_scaled=sys.platform == "darwin")

    def on_mouse_drag(self, _x: int, _y: int, dx: float, dy: float, *_buttons: int) -> None:
        self._add_motion(dx, dy, is_scaled=sys.platform == "win32")

    def on_mouse_press(self, x: int, y: int, *_details: int) -> None:
        self._raw_input.pressed.append("CLICK")
        self._raw_input.pointer = x, self.size[1] - y

    def on_mouse_scroll(self, _x: int, _y: int, _sideways: float, steps: float) -> None:
        self._raw_input.scroll += steps

    def on_resize(self, *_size: int) -> None:
        self._settling_frames = _SETTLING_FRAMES

    def on_activate(self) -> None:
        self.has_focus, self._settling_frames = True, _SETTLING_FRAMES

    def on_deactivate(self) -> None:
        self.has_focus = False
        self._release_keys()
        self.capture(False)

    def on_close(self) -> bool:
        self._window.is_closing = True
        return True  # or pyglet would destroy the window in the middle of a frame


def opening_size(screen: Any) -> tuple[int, int]:
    """The window's initial size: SIZE times the screen's scale factor, as far as that fits.

    macOS counts in points, so it needs no scaling.
    """
    density = 1 if sys.platform == "darwin" else screen.get_scale()
    fitting = _MAX_SCREEN_FRACTION * min(screen.width / SIZE[0], screen.height / SIZE[1])
    zoom = max(1, min(density, fitting))
    return round(SIZE[0] * zoom), round(SIZE[1] * zoom)


def _key_name(symbol: int | None) -> str:
    from pyglet.window import key

    return key.symbol_string(symbol) if symbol else ""  # macOS has none for most alphabets


def _open(title: str) -> Any:
    """Create the moderngl-window window, or raise a DungeonError that names what is missing."""
    try:
        import pyglet
        from moderngl_window import get_local_window_cls

        options: Any = pyglet.options  # its stubs lack this value, and 2.1.2 fails on options[key]
        options.dpi_scaling = "platform"  # not the default in every 2.1
        window_class = get_local_window_cls("pyglet")
        size = opening_size(pyglet.display.get_display().get_default_screen())
        return window_class(title=title, size=size, gl_version=(3, 3), vsync=True)
    except Exception as error:  # each platform fails in its own way, some already on import
        has_display = sys.platform != "linux" or os.environ.get("DISPLAY")
        if not has_display or "NoSuchDisplay" in type(error).__name__:
            cause = "there is no display; run it on a desktop, or install an X server or XWayland"
        else:
            cause = f"OpenGL 3.3 was not found; {install_advice()}"
        raise DungeonError(f"cannot open a window, as {cause}") from error
