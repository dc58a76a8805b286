"""What is written over the picture, and where."""

from typing import Literal

import numpy as np
from PIL import Image

from ..draw.overlay import Panel
from ..errors import clipped, counted
from ..grid import Box
from ..scene.hud_style import ALARM, style_of
from ..visibility.camera import Camera
from ..world.events import message_for
from ..world.sprites import ahead
from ..world.world import Score, World
from .campaign import Campaign
from .explored import Explored
from .labels import badge, label, table
from .minimap import Minimap, pointer

_KEYS = (
    ("W A S D, arrows", "walk and turn"),
    ("mouse", "look"),
    ("Shift", "run"),
    ("E, Space", "open a door, push a wall"),
    ("M", "large map"),
    ("F", "fly through walls"),
    ("O", "orbit above the level"),
    ("wheel, Page Up/Down", "zoom while orbiting"),
    ("T", "try the next theme"),
    ("Tab", "free or capture the mouse"),
    ("F11", "full screen"),
    ("F12", "save a screenshot"),
    ("Esc", "quit"),
)
_WALKING = "WASD walk  |  mouse look  |  E open  |  Tab mouse  |  H all keys  |  Esc quit"
_PLAYING = "WASD walk  |  mouse look  |  E open  |  M map  |  Esc pause"
_PLAYER_KEYS = (*_KEYS[:5], ("F11", "full screen"))
_FLYING = "Flying: WASD and mouse  |  F land"
_ORBITING = "mouse orbit  |  wheel zoom  |  WASD pan  |  O back"
_HURT = 200, 16, 8


class Hud:
    def __init__(self, for_players: bool = False) -> None:
        self.for_players = for_players  # who see no more than they have found
        self.waiting: Literal["title", "pause"] | None = "title" if for_players else None
        self._explored: Explored | None = None
        self.large_map = False
        self.help = False
        self._minimap = Minimap()

    def panels(
        self, campaign: Campaign, camera: Camera, pixel_ratio: float, frame_rate: int
    ) -> list[Panel]:
        (width, height), world = camera.size, campaign.world
        style = style_of(world.level.settings)
        # Text is drawn at its size in real pixels, never stretched.
        fitting = min(14 * pixel_ratio, width / 44, height / 34)
        em = round(max(fitting, min(height / 52, width / 80), 9))

        def placed(picture: Image.Image, across: float, down: float) -> Panel:
            """From 0, at the left or top margin, to 1, at the other."""
            spare_x, spare_y = width - 2 * em - picture.width, height - 2 * em - picture.height
            return Panel(picture, em + round(across * spare_x), em + round(down * spare_y))

        def card(
            title: str, rows: tuple[tuple[str, str], ...], size: int, footer: str
        ) -> list[Panel]:
            body = placed(table(title, rows, size, style), 0.5, 0.45)
            foot = label(footer, size, style, style.faint)
            below = body.top + body.picture.height + em // 2
            return [body, Panel(foot, (width - foot.width) // 2, below)]

        if campaign.final_score:
            rows = score_rows(campaign.final_score)
            footer = "Enter plays again  |  Esc quits" if self.for_players else "Esc quits"
            veil = [_veil(style.paper[:3], 0.5, camera)] if style.rim else []
            return veil + card("You found the way out", rows, 3 * em // 2, footer)
        if self.waiting:
            name = clipped(world.level.title, 30)
            is_title = self.waiting == "title"
            title, verb = (name, "start") if is_title else ("Paused", "go on")
            footer = f"Click or press a key to {verb}  |  Esc quits"
            return [
                _veil(style.paper[:3], 0.5, camera),
                *card(title, _PLAYER_KEYS, 5 * em // 4, footer),
            ]

        walking = _PLAYING if self.for_players else _WALKING
        hint = _ORBITING if camera.is_survey else _FLYING if world.walker.flying else walking
        panels = [_veil(_HURT, 0.6 * campaign.stun, camera)] if campaign.stun else []
        panels.append(placed(label(hint, em, style, style.faint), 0, 1))
        top = em
        if world.score.all_treasure:
            count = f"Treasure {world.score.treasure:,} / {world.score.all_treasure:,}"
            panels.append(placed(label(count, 4 * em // 3, style, style.accent), 0, 0))
            top += panels[-1].picture.height + em // 2
        held = [tile.art for tile in world.level.tiles if tile.name in world.keys and tile.art]
        panels += [
            Panel(badge(art, 4 * em, style), em + n * 9 * em // 2, top)
            for n, art in enumerate(held)
        ]
        if camera.is_survey:
            panels += _player_marker(world, camera, 2 * em)
        else:
            if (prompt := _prompt(world)) not in ("", campaign.message):
                panels.append(placed(label(prompt, 4 * em // 3, style), 0.5, 0.72))
            if sign := world.sign:
                panels.append(
                    placed(
                        label(sign, 4 * em // 3, style, style.accent, width=width // 2), 0.5, 0.25
                    )
                )

        explored = self._explore(world) if self.for_players else None
        place = label(world.level.source.place_name(*world.cell), em, style)
        if self.large_map:
            area = Box(em, 2 * em, width - em, height - 6 * em)
            panels += self._minimap.panels(world, area, True, 3 * em // 2, explored)
            caption = Panel(place, (width - place.width) // 2, area.bottom + em // 2)
        else:
            area = Box(width - 13 * em, em, width - em, 13 * em)
            panels += self._minimap.panels(world, area, False, 5 * em // 4, explored)
            caption = Panel(place, area.right - place.width, area.bottom + em // 3)
        if not self.for_players:
            panels.append(caption)

        if self.help:
            keys = _PLAYER_KEYS if self.for_players else _KEYS
            panels += card("Keys", keys, em, f"{frame_rate} frames a second")
        if campaign.message:
            panels.append(
                placed(label(campaign.message, 5 * em // 4, style, width=width * 2 // 3), 0.5, 0.88)
            )
        if campaign.error:
            text = f"{campaign.error}\nThe last good level stays until this is mended."
            panels.append(placed(label(text, 5 * em // 4, ALARM, width=width * 3 // 5), 0.5, 0.1))
        return panels

    def _explore(self, world: World) -> Explored:
        if not self._explored or self._explored.world is not world:
            self._explored = Explored(world)
        self._explored.update()
        return self._explored


def score_rows(score: Score) -> tuple[tuple[str, str], ...]:
    minutes, seconds = divmod(int(score.seconds), 60)
    rows = (
        ("Time", f"{minutes}:{seconds:02}"),
        ("Treasure", f"{score.treasure:,} of {score.all_treasure:,}"),
        ("Secrets", f"{score.secrets:,} of {score.all_secrets:,}"),
    )
    hurt = "Hurt", counted(score.hurts, "time") if score.hurts else "never"
    return (*rows, hurt) if score.dangers or score.hurts else rows


def _prompt(world: World) -> str:
    """For the door ahead. A secret gives no sign of itself."""
    gate = world.gate_ahead()
    if not gate or gate in world.state.doors.moving:
        return ""
    player, tile = world.player, world.level.tile_at(*gate)
    way, to_gate = ahead(0, 0, player.yaw, 1), np.add(gate, 0.5) - (player.col, player.row)
    if to_gate @ way < 0:  # in the doorway, with their back to the door
        return ""
    if tile.kind != "door":
        return ""
    return message_for(world.level, "locked", tile) if world.is_locked(tile) else "E  open"


def _veil(color: tuple[int, ...], opacity: float, camera: Camera) -> Panel:
    return Panel(Image.new("RGBA", (1, 1), (*color, round(255 * opacity))), 0, 0, max(camera.size))


def _player_marker(world: World, camera: Camera, size: int) -> list[Panel]:
    x, z = world.level.to_world(world.player.col, world.player.row)
    across, up, _, depth = np.append(np.subtract((x, 1, z), camera.position), 1) @ camera.matrix
    if depth <= max(abs(across), abs(up)):
        return []
    left, top = np.multiply(camera.size, (1 + across / depth, 1 - up / depth)) / 2
    return [pointer(left, top, world.player.yaw - camera.yaw, size)]
