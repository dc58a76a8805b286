"""The command, with a viewer that draws a frame only when a test asks for one.

Each frame is a tenth of a second to the viewer, so a busy machine changes nothing that it shows.
The first argument is a socket: a line from it asks for a frame, and a byte back says it is drawn.
Any words on the line are orders to a fake gamepad, which stands in for the machine's own.
"""

import socket
import sys
from types import SimpleNamespace

from dungeon3d.cli import main
from dungeon3d.viewer import app, gamepad


class Clock:
    """Stands in for the viewer's `time` module: sleeping waits for the test's next request."""

    def __init__(self, connection):
        self._connection, self._frames = connection, 0
        self._requests, self._pads = connection.makefile(), None

    def now(self):
        return self._frames / 10

    def open_pads(self):
        from fake_pad import Manager  # once there is a window, as for the real ones

        self._pads = Manager()
        return self._pads

    def await_request(self, _seconds):
        self._connection.sendall(b".")
        if not (request := self._requests.readline()):
            sys.exit("the test is over")
        for words in request.split():
            self._pads.order(words)
        self._frames += 1


if __name__ == "__main__":
    clock = Clock(socket.socket(fileno=int(sys.argv[1])))
    app.time = SimpleNamespace(perf_counter=clock.now, sleep=clock.await_request)
    gamepad._open_manager = clock.open_pads
    sys.exit(main(sys.argv[2:]))
