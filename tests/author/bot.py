"""A bot that walks a route of `check` in the real game, with nothing but `Game.step`."""

import cmath
import math
from itertools import pairwise

import numpy as np

from dungeon3d import play
from dungeon3d.author.route import cell_links
from dungeon3d.level.navigation.unfolding import row_stride, unfolded
from dungeon3d.level.patches import patch_middles


def has_squeeze(level, route):
    """Whether a route needs finer aim than this bot's: round a sprite or a teleporter's corner."""
    _, links, is_awkward = cell_links(level := unfolded(level))
    steps = set(map(tuple, links[:, ~is_awkward].T.tolist()))
    for (a, _, _), (b, is_jump, fetches) in pairwise(route):
        flanks = [(a[0], b[1]), (b[0], a[1])] * (abs(a[0] - b[0]) == abs(a[1] - b[1]) == 1)
        cuts_corner = any(level.tile_at(*cell).leads_to for cell in flanks)
        if not (is_jump or fetches) and (cuts_corner or (*a, *b) not in steps):
            return True
    return False


def follow(level, route):
    """Play a route from the middle of one cell to that of the next, and return the game."""
    bot = _Bot(level)
    for number, waypoint in enumerate(route[1:], 2):
        jumps = next((each.is_jump for each in route[number:] if not each.fetches), False)
        if waypoint.fetches:
            bot.fetch(waypoint.cell, waypoint.fetches)
        elif waypoint.is_jump:
            bot.has_jumped = False
        else:
            bot.walk(waypoint.cell, until_jump=jumps)
    return bot.game


class _Bot:
    def __init__(self, level):
        self.game, self.level, self.has_jumped = play(level), unfolded(level), False

    @property
    def place(self):
        return complex(self.game.player.col, self.game.player.row)

    def walk(self, cell, until_jump):
        """Go to a cell of the unfolded level, and use whatever bars the way."""
        storey, row = divmod(cell[1], row_stride(self.level))
        goal, side = complex(cell[0], row) + 0.5 + 0.5j, self.level.square_cells
        near, stuck = 0.08 if side == 1 else 0.45, 0
        for _ in range(300):
            before = self.place
            if self.game.finished or self.has_jumped:
                return
            if abs(goal - before) < near and self._is_on(storey) and not until_jump:
                return
            self._step(goal, face=goal if stuck > 2 else None)
            stuck = stuck + 1 if abs(goal - self.place) > abs(goal - before) - 0.004 else 0
            if stuck > 100:
                return

    def fetch(self, cell, thing):
        """Lean from a cell towards a thing, and use it until it has given."""
        middle = patch_middles(self.level, *np.array(thing)[:, None])[0]
        goal = complex(*np.clip([middle.real, middle.imag], np.add(cell, 0.1), np.add(cell, 0.9)))
        side, tile = self.level.square_cells, self.level.tile_at(*thing)
        storey, row = divmod(thing[1], row_stride(self.level))
        state, shift = self.game._run.world.states[storey], 1j * (row - thing[1])
        for step in range(240):
            things = state.things.in_box(state.level.box, self.level.is_billboard)
            things = things[(things["home"].astype(int) == (thing[0], row)).all(axis=1)]
            if self.game.finished or self.has_jumped or things["is_used"].all():
                break
            aside = (0, 0.1, 0.1j)[step // 80] * side  # a line right through a corner is blocked
            aside *= np.sign(((complex(*cell) + 0.5 + 0.5j - goal) / (aside or 1)).real)
            self._step(goal + aside + shift, face=middle + shift if tile.is_usable else None)
        self.walk(cell, until_jump=False)

    def _is_on(self, storey):
        walker = self.game._run.world.walker
        return walker.player.storey == storey and not walker._fall_speed

    def _step(self, goal, face):
        """Move sideways if need be, which is quicker than turning. Use only what is faced."""
        if self.game.finished:
            return
        ahead = cmath.rect(1, math.radians(self.game.player.yaw - 90))
        move = (goal - self.place) / ahead * 8 / self.level.square_cells
        move /= max(abs(move), 1)
        off = 0 if face is None else math.degrees(cmath.phase((face - self.place) / ahead))
        self.game._run.world.walker.look(off, 0)  # as a mouse does
        use = face is not None and abs(off) < 3
        self.game.step(move.real * (abs(off) < 3), move.imag * (abs(off) < 3), run=True, use=use)
        is_teleport = any(event.kind == "teleport" for event in self.game.events)
        self.has_jumped |= is_teleport or self.game._run.world.vitals.was_sent_back
