"""Reading gamepads, which may come and go during play."""

import math
from contextlib import suppress
from typing import Any

_DEAD_ZONE = 0.2  # of a stick's travel; a worn one rests off its centre
_MOST_READS = 8  # of the devices in one frame, each of a batch of events


class Gamepads:
    """All connected gamepads, as one. Buttons are named as keys are: PAD_A, PAD_START."""

    def __init__(self) -> None:
        self._manager: Any = None
        self._has_searched = False
        self._sticks: dict[tuple[object, str], complex] = {}  # by controller and name
        self._held: set[tuple[object, str]] = set()
        self._pressed: list[str] = []
        self._unplugged: list[Any] = []

    @property
    def held(self) -> set[str]:
        """The buttons that are down."""
        return {button for _, button in self._held}

    def stick(self, name: str) -> complex:
        """Return right + up × 1j of "leftstick", "rightstick" or "dpad", the furthest pushed."""
        pushes = (push for (_, own), push in self._sticks.items() if own == name)
        return max(pushes, key=abs, default=0j)

    def poll(self) -> list[str]:
        """Read the devices, and return the buttons that were pressed since the last time."""
        if not self._has_searched:  # only now, so that the first frame does not wait for it
            self._has_searched, self._manager = True, _open_manager()
            if self._manager:
                self._manager.push_handlers(self)
                for controller in self._manager.get_controllers():
                    self.on_connect(controller)
        if self._manager:
            _dispatch_events()
        while self._unplugged:  # not during the dispatch, which may yet read from them
            with suppress(Exception):
                self._unplugged.pop().close()
        pressed, self._pressed = self._pressed, []
        return pressed

    def close(self) -> None:
        """Release the devices."""
        for controller in self._manager.get_controllers() if self._manager else ():
            with suppress(Exception):
                controller.close()

    # pyglet's event handlers, which it finds by name.

    def on_connect(self, controller: Any) -> None:
        with suppress(Exception):  # it is not ours to open, or is gone again
            controller.open()
            controller.remove_handlers(self)  # Windows hands out the same object each time
            controller.push_handlers(self)

    def on_disconnect(self, controller: Any) -> None:
        self._sticks = {key: push for key, push in self._sticks.items() if key[0] is not controller}
        self._held = {key for key in self._held if key[0] is not controller}
        controller.remove_handlers(self)
        self._unplugged.append(controller)

    def on_stick_motion(self, controller: Any, stick: str, vector: Any) -> None:
        travel = math.hypot(vector.x, vector.y)
        amount = min(max(travel - _DEAD_ZONE, 0) / (1 - _DEAD_ZONE), 1)
        self._sticks[controller, stick] = complex(vector.x, vector.y) * amount / (travel or 1)

    def on_dpad_motion(self, controller: Any, vector: Any) -> None:
        self.on_stick_motion(controller, "dpad", vector)

    def on_button_press(self, controller: Any, button: str) -> None:
        self._held.add((controller, f"PAD_{button.upper()}"))
        self._pressed.append(f"PAD_{button.upper()}")

    def on_button_release(self, controller: Any, button: str) -> None:
        self._held.discard((controller, f"PAD_{button.upper()}"))


def _open_manager() -> Any:
    """Return pyglet's ControllerManager, or None where the system offers no input devices."""
    try:
        from pyglet.input import ControllerManager

        return ControllerManager()
    except Exception:  # each platform fails in its own way, some already on import
        return None


def _dispatch_events() -> None:
    """Turn pyglet's event loop without waiting: a window dispatches only its own events."""
    from pyglet.app import platform_event_loop

    loop: Any = platform_event_loop
    for _ in range(_MOST_READS):
        if not loop.step(0):
            break
