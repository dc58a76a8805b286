"""A gamepad made of pyglet's own controls, with no device behind it. It needs a display."""

from pyglet import app
from pyglet.input import base
from pyglet.input.controller import Relation

BUTTONS = "a", "y", "start", "back"
AXES = "leftx", "lefty", "rightx", "righty"  # y counts downwards, as a device's does


class Device(base.Device):
    def __init__(self):
        super().__init__(None, "fake")
        self.controls = {name: base.Button(name) for name in BUTTONS}
        self.controls |= {name: base.AbsoluteAxis(name, -100, 100) for name in AXES}

    def get_controls(self):
        return list(self.controls.values())


class Manager(base.ControllerManager):
    """Starts with no gamepad, and follows orders such as `plug`, `unplug`, `a=1` or `leftx=-50`."""

    def __init__(self):
        self._pads = []

    def get_controllers(self):
        return self._pads

    def order(self, words):
        """Queue an order in pyglet's event loop, as a device's own thread would."""
        app.platform_event_loop.post_event(self, "on_order", words)

    def on_order(self, words):
        if words == "plug":
            mapping = {name: Relation("button", n) for n, name in enumerate(BUTTONS)}
            mapping |= {name: Relation("axis", n) for n, name in enumerate(AXES)}
            self._pads.append(base.Controller(Device(), mapping))
            self.dispatch_event("on_connect", self._pads[-1])
        elif words == "unplug":
            self.dispatch_event("on_disconnect", self._pads.pop())
        else:
            name, value = words.split("=")
            self._pads[-1].device.controls[name].value = int(value)


Manager.register_event_type("on_order")
