"""The HUD's layout: hints, counters, map, messages, and the title, pause and end screens."""

from typing import Literal

import numpy as np
from PIL import Image

from ..draw.overlay import Panel
from ..errors import count_with_noun, shorten
from ..grid import Box
from ..scene.hud_style import ALARM, style_of
from ..visibility.camera import Camera
from ..world.world import Score, World
from .campaign import Campaign
from .explored import Explored
from .labels import badge, label, table
from .minimap import Minimap, arrow_panel

_KEYS = (
    ("W A S D, arrows", "walk and turn"),
    ("mouse", "look"),
    ("Shift", "run"),
    ("E, Space", "open a door, push a wall"),
    ("M", "large map"),
    ("N", "sound off or on"),
    ("F", "fly through walls"),
    ("O", "orbit above the level"),
    ("wheel, Page Up/Down", "zoom while orbiting"),
    ("T", "try the next theme"),
    ("Tab", "free or capture the mouse"),
    ("F11", "full screen"),
    ("F12", "save a screenshot"),
    ("Esc", "quit"),
)
_WALKING_HINT = "WASD walk  |  mouse look  |  E open  |  Tab mouse  |  H all keys  |  Esc quit"
_PLAYING_HINT = "WASD walk  |  mouse look  |  E open  |  M map  |  Esc pause"
_PLAYER_KEYS = (*_KEYS[:6], ("F11", "full screen"))
_FLYING_HINT = "Flying: WASD and mouse  |  F land"
_ORBITING_HINT = "mouse orbit  |  wheel zoom  |  WASD pan  |  O back"
_HURT_COLOR = 200, 16, 8


class Hud:
    """Lays out the panels that are drawn over each frame, and remembers which are switched on."""

    def __init__(self, for_players: bool = False) -> None:
        self.for_players = for_players  # players get fog of war, and no author's keys
        # The screen that holds up the game, if any.
        self.waiting: Literal["title", "pause"] | None = "title" if for_players else None
        self._explored: Explored | None = None
        self.large_map = False
        self.help = False
        self._minimap = Minimap()

    def panels(
        self, campaign: Campaign, camera: Camera, pixel_ratio: float, frame_rate: int
    ) -> list[Panel]:
        """Lay out this frame's panels, back to front, in framebuffer pixels."""
        (width, height), world = camera.size, campaign.world
        style = style_of(world.level.settings)
        # `em` is the font size in framebuffer pixels, so that text is never stretched.
        fitting = min(14 * pixel_ratio, width / 44, height / 34)
        em = round(max(fitting, min(height / 52, width / 80), 9))

        def place_panel(picture: Image.Image, across: float, down: float) -> Panel:
            """Position a picture by fractions: 0 is the left or top margin, 1 the opposite one."""
            spare_x, spare_y = width - 2 * em - picture.width, height - 2 * em - picture.height
            return Panel(picture, em + round(across * spare_x), em + round(down * spare_y))

        def card(
            title: str, rows: tuple[tuple[str, str], ...], size: int, footer: str
        ) -> list[Panel]:
            """A centred table, with a line of text below it."""
            body = place_panel(table(title, rows, size, style), 0.5, 0.45)
            foot = label(footer, size, style, style.faint)
            below = body.top + body.picture.height + em // 2
            return [body, Panel(foot, (width - foot.width) // 2, below)]

        if campaign.final_score:
            rows = score_rows(campaign.final_score)
            footer = "Enter plays again  |  Esc quits" if self.for_players else "Esc quits"
            tint = [_screen_tint(style.paper[:3], 0.5, camera)] if style.rim else []
            return tint + card("You found the way out", rows, 3 * em // 2, footer)
        if self.waiting:
            name = shorten(world.level.settings.story.title or world.level.title, 48)
            is_title = self.waiting == "title"
            title, verb = (name, "start") if is_title else ("Paused", "go on")
            footer = f"Click or press a key to {verb}  |  Esc quits"
            panels = card(title, _PLAYER_KEYS, 5 * em // 4, footer)
            if is_title and (story := world.level.settings.story.intro):
                words = label(story, em, style, width=min(width - 4 * em, 40 * em))
                top = max(panels[0].top - words.height - em // 2, 0)
                panels.append(Panel(words, (width - words.width) // 2, top))
            return [_screen_tint(style.paper[:3], 0.5, camera), *panels]

        walking = _PLAYING_HINT if self.for_players else _WALKING_HINT
        hint = (
            _ORBITING_HINT
            if camera.is_overhead
            else _FLYING_HINT
            if world.walker.flying
            else walking
        )
        panels = [_screen_tint(_HURT_COLOR, 0.6 * campaign.stun, camera)] if campaign.stun else []
        panels.append(place_panel(label(hint, em, style, style.faint), 0, 1))
        top = em
        if world.score.all_treasure:
            count = f"Treasure {world.score.treasure:,} / {world.score.all_treasure:,}"
            panels.append(place_panel(label(count, 4 * em // 3, style, style.accent), 0, 0))
            top += panels[-1].picture.height + em // 2
        held = [
            tile.art
            for tile in world.level.tiles
            if tile.name in world.quest.inventory.keys and tile.art
        ]
        panels += [
            Panel(badge(art, 4 * em, style), em + n * 9 * em // 2, top)
            for n, art in enumerate(held)
        ]
        if camera.is_overhead:
            panels += _player_marker(world, camera, 2 * em)
        else:
            if (prompt := _prompt(world)) not in ("", campaign.message):
                panels.append(place_panel(label(prompt, 4 * em // 3, style), 0.5, 0.72))
            if sign := world.sign:
                picture = label(sign, 4 * em // 3, style, style.accent, width=width // 2)
                panels.append(place_panel(picture, 0.5, 0.25))

        explored = self._update_explored(world) if self.for_players else None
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
            picture = label(campaign.message, 5 * em // 4, style, width=width * 2 // 3)
            panels.append(place_panel(picture, 0.5, 0.88))
        if campaign.error:
            text = f"{campaign.error}\nThe last good level stays until this is mended."
            picture = label(text, 5 * em // 4, ALARM, width=width * 3 // 5)
            panels.append(place_panel(picture, 0.5, 0.1))
        return panels

    def _update_explored(self, world: World) -> Explored:
        """Update and return the fog of war, which starts afresh in each new world."""
        if not self._explored or self._explored.world is not world:
            self._explored = Explored(world)
        self._explored.update()
        return self._explored


def score_rows(score: Score) -> tuple[tuple[str, str], ...]:
    """The (name, value) rows of the final score, leaving out what the levels do not have."""
    minutes, seconds = divmod(int(score.seconds), 60)
    rows = [("Time", f"{minutes}:{seconds:02}")]
    if score.all_treasure:
        rows.append(("Treasure", f"{score.treasure:,} of {score.all_treasure:,}"))
    if score.all_secrets:
        rows.append(("Secrets", f"{score.secrets:,} of {score.all_secrets:,}"))
    if score.dangers or score.hurts:
        rows.append(("Hurt", count_with_noun(score.hurts, "time") if score.hurts else "never"))
    return tuple(rows)


def _prompt(world: World) -> str:
    """The hint for what `use` would act on: its verb, or what it still needs."""
    verb, refusal = world.prompt
    return f"E  {verb}" if verb else refusal


def _screen_tint(color: tuple[int, ...], opacity: float, camera: Camera) -> Panel:
    """A translucent panel of one colour that covers the whole screen."""
    return Panel(Image.new("RGBA", (1, 1), (*color, round(255 * opacity))), 0, 0, max(camera.size))


def _player_marker(world: World, camera: Camera, size: int) -> list[Panel]:
    """An arrow at the player's position as an orbiting camera sees it; none if off screen."""
    x, z = world.level.to_world(world.player.col, world.player.row)
    across, up, _, depth = np.append(np.subtract((x, 1, z), camera.position), 1) @ camera.matrix
    if depth <= max(abs(across), abs(up)):
        return []
    left, top = np.multiply(camera.size, (1 + across / depth, 1 - up / depth)) / 2
    return [arrow_panel(left, top, world.player.yaw - camera.yaw, size)]
