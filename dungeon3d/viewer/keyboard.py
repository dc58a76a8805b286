"""Making W A S D and the other letter keys work on every keyboard layout.

pyglet reports the letter that a key types and drops its scan code. So each platform's translation
is wrapped, at the last point where both are known.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

# PC scan code: the letter on that key in the US layout.
_MOVEMENT_KEYS = {0x11: "W", 0x1E: "A", 0x1F: "S", 0x20: "D", 0x12: "E"}
_COMMAND_KEYS = {0x21: "F", 0x18: "O", 0x32: "M", 0x31: "N", 0x23: "H", 0x14: "T", 0x13: "R"}
_X11_OFFSET = 8  # an X11 key code is the scan code plus this


def remap_key(scan_code: int, typed: int | None) -> int | None:
    """Return the pyglet symbol to report for a key that types `typed`, or None to ignore it.

    Movement keys go by position. A command goes by its letter, and also by its US position unless
    the key there types another command.
    """
    letter = chr(typed).upper() if typed and typed < 128 else ""
    if scan_code in _MOVEMENT_KEYS:
        return ord(_MOVEMENT_KEYS[scan_code].lower())
    if scan_code in _COMMAND_KEYS and letter not in _COMMAND_KEYS.values():
        return ord(_COMMAND_KEYS[scan_code].lower())
    return None if letter in _MOVEMENT_KEYS.values() else typed


def ignore_layout(window: Any) -> None:
    """Patch a pyglet window so that its key events pass through `remap_key`."""
    wrap = {"win32": _wrap_windows, "darwin": _wrap_macos}.get(sys.platform, _wrap_x11)
    # These parts of pyglet are private. If they move, the keys go by their letters.
    with suppress(AttributeError, ImportError, KeyError):
        wrap(window)


def _wrap_x11(window: Any) -> None:
    translate = window._event_text_symbol

    def wrapped(event: Any) -> tuple[str | None, int | None]:
        text, symbol = translate(event)
        return text, remap_key(event.xkey.keycode - _X11_OFFSET, symbol)

    window._event_text_symbol = wrapped


def _wrap_windows(window: Any) -> None:
    key_messages = 0x100, 0x101, 0x104, 0x105  # WM_KEYDOWN, WM_KEYUP and their WM_SYS twins
    handle: Callable[[int, int, int], int | None] = window._event_handlers[key_messages[0]]

    def wrapped(message: int, virtual_key: int, details: int) -> int | None:
        is_letter = ord("A") <= virtual_key <= ord("Z")  # a letter's virtual key is its capital
        typed = ord(chr(virtual_key).lower()) if is_letter else None
        if symbol := remap_key(details >> 16 & 0x1FF, typed):
            return handle(message, ord(chr(symbol).upper()), details)
        return None if is_letter else handle(message, virtual_key, details)

    window._event_handlers.update(dict.fromkeys(key_messages, wrapped))


def _wrap_macos(_window: Any) -> None:
    from pyglet.libs.darwin import quartzkey
    from pyglet.window.cocoa import pyglet_view

    letters = (_MOVEMENT_KEYS | _COMMAND_KEYS).items()
    codes = {getattr(quartzkey, f"QZ_{letter.lower()}"): code for code, letter in letters}
    view: Any = pyglet_view
    translate = view.getSymbol  # wrapped again by each new window, which changes nothing more
    view.getSymbol = lambda event: remap_key(codes.get(event.keyCode(), 0), translate(event))
