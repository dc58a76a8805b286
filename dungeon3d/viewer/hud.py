"""The HUD during play: hints, hearts, what is held, the map, prompts, signs and messages."""

import numpy as np

from ..draw.overlay import Panel
from ..grid import Box
from ..scene.hud_content import holdables, swing_art
from ..scene.hud_style import ALARM
from ..visibility.camera import Camera
from ..world.constants import FLASH_SECONDS, SWING_SECONDS
from ..world.messages import GROUND_STOREY, STOREY
from ..world.world import World
from . import controls
from .campaign import Campaign
from .explored import Explored
from .labels import badge, hearts, label, sheet
from .layout import Layout, Scroller
from .minimap import Minimap, arrow_panel
from .swing import swing_panel

_HURT_COLOR = 200, 16, 8
_CHAPTER_SECONDS = 3.5
_MOST_BADGES = 16


class Hud:
    """Lays out the panels that are drawn over each frame, and remembers which are switched on."""

    def __init__(self, for_players: bool = False) -> None:
        self.for_players = for_players  # players get fog of war, and no author's keys
        self.large_map = False
        self.help = False
        self.has_pad = False  # a gamepad was used last, so its buttons are named
        self._explored: Explored | None = None
        self._minimap = Minimap()
        self._sign, self._prompt, self._message = Scroller(), Scroller(), Scroller()

    def scroll(self, lines: float) -> None:
        """Scroll any sign, prompt or message that is too long for its place."""
        for scroller in self._sign, self._prompt, self._message:
            scroller.scroll(lines)

    def panels(
        self, campaign: Campaign, camera: Camera, pixel_ratio: float, frame_rate: int
    ) -> list[Panel]:
        """Lay out this frame's panels, back to front, in framebuffer pixels."""
        world = campaign.world
        layout = width, height, em, style = Layout.of(world.base, camera.size, pixel_ratio)
        panels = [] if camera.is_overhead else _swing(campaign, layout)
        flash = 0.4 * (1 - campaign.seconds_since("hurt") / FLASH_SECONDS)
        if (redness := max(0.6 * campaign.stun, flash)) > 0:
            panels.append(layout.tint(_HURT_COLOR, redness))
        panels.append(
            layout.place(label(self._hint(campaign, camera), em, style, style.faint), 0, 1)
        )
        if camera.is_overhead:
            panels += _player_marker(world, camera, 2 * em)
        else:
            panels += self._words_in_view(campaign, layout)
        panels += self._map(world, layout) + _status(world, layout)
        if self.help:
            keys = controls.PLAYER_KEYS if self.for_players else controls.KEYS
            panels.append(body := layout.place(sheet("Keys", keys, em, style), 0.5, 0.45))
            rate = label(f"{frame_rate} frames a second", em, style, style.faint)
            panels.append(layout.below(body, rate))
        if campaign.message:
            picture = label(campaign.message, 5 * em // 4, style, width=width * 2 // 3)
            panels.append(layout.place(self._message.view(picture, height // 3, layout), 0.5, 0.88))
        return panels

    def _hint(self, campaign: Campaign, camera: Camera) -> str:
        if camera.is_overhead:
            return controls.ORBITING_HINT
        if campaign.world.walker.flying:
            return controls.FLYING_HINT
        if self.has_pad:
            return controls.PAD_HINT
        if self.for_players:
            return controls.PLAYING_HINT
        return controls.STORY_HINT if campaign.own_cards else controls.WALKING_HINT

    def _words_in_view(self, campaign: Campaign, layout: Layout) -> list[Panel]:
        """The prompt for what `use` would act on, and the sign or else a new level's chapter."""
        (width, height, em, style), world, panels = layout, campaign.world, []
        verb, refusal = world.prompt
        prompt = f"{'A' if self.has_pad else 'E'}  {verb}" if verb else refusal
        if prompt not in ("", campaign.message):
            picture = label(prompt, 4 * em // 3, style, width=width * 2 // 3)
            panels.append(layout.place(self._prompt.view(picture, height // 4, layout), 0.5, 0.72))
        chapter = world.level.settings.story.chapter * (world.seconds < _CHAPTER_SECONDS)
        if words := world.sign or chapter:
            size = 2 * em if words == chapter else 4 * em // 3
            picture = label(words, size, style, style.accent, width=width // 2)
            panels.append(layout.place(self._sign.view(picture, height // 2, layout), 0.5, 0.25))
        return panels

    def _map(self, world: World, layout: Layout) -> list[Panel]:
        """The small or the large map, and under it the storey or, for an author, the cell."""
        width, height, em, style = layout
        explored = self._update_explored(world) if self.for_players else None
        storey = world.player.storey
        text = (STOREY.format(storey) if storey else GROUND_STOREY) * (len(world.states) > 1)
        text = text if self.for_players else world.level.place_name(*world.cell)
        place = label(text, em, style)
        if self.large_map:
            area = Box(em, 2 * em, width - em, height - 6 * em)
            panels = self._minimap.panels(world, area, True, 3 * em // 2, explored)
            caption = Panel(place, (width - place.width) // 2, area.bottom + em // 2)
        else:
            area = Box(width - 13 * em, em, width - em, 13 * em)
            panels = self._minimap.panels(world, area, False, 5 * em // 4, explored)
            caption = Panel(place, area.right - place.width, area.bottom + em // 3)
        return [*panels, caption] if text else panels

    def _update_explored(self, world: World) -> Explored:
        """Update and return the fog of war, which starts afresh in each new world."""
        if not self._explored or self._explored.world is not world:
            self._explored = Explored(world)
        self._explored.update()
        return self._explored


def error_panels(campaign: Campaign, layout: Layout) -> list[Panel]:
    """Why the level cannot be reloaded, if it cannot."""
    if not campaign.error:
        return []
    text = f"{campaign.error}\nThe last good level stays until this is mended."
    picture = label(text, 5 * layout.em // 4, ALARM, width=layout.width * 3 // 5)
    return [layout.place(picture, 0.5, 0.1)]


def _swing(campaign: Campaign, layout: Layout) -> list[Panel]:
    """The player's blow, while one is under way."""
    world, progress = campaign.world, campaign.seconds_since("strike") / SWING_SECONDS
    if progress >= 1:
        return []
    return [swing_panel(swing_art(world.base, world.quest.inventory), progress, layout)]


def _status(world: World, layout: Layout) -> list[Panel]:
    """The top left corner: the hearts, the treasure counter, and what else is held."""
    em, style, top, panels = layout.em, layout.style, layout.em, []
    if (most := world.level.settings.health) > 1:
        picture, zoom = hearts(world.health, most), max(1, round(em / 6))
        panels.append(Panel(picture, em, top, zoom))
        top += zoom * picture.height + em // 2
    if (score := world.score).all_treasure:
        count = f"Treasure {score.treasure:,} / {score.all_treasure:,}"
        panels.append(Panel(label(count, 4 * em // 3, style, style.accent), em, top))
        top += panels[-1].picture.height + em // 2
    return panels + _badges(world, layout, top)


def _badges(world: World, layout: Layout, top: int) -> list[Panel]:
    """A badge for each name held but treasure: a row of large ones, or two of the newest, small."""
    em, style, shown = layout.em, layout.style, holdables(world.base)
    held = world.quest.inventory.held
    names = [name for name in held if not shown[name].is_treasure]
    room = min(layout.width - 15 * em, 36 * em)  # left of the small map
    side = 4 * em if len(names) * 9 * em // 2 <= room else 5 * em // 2
    pitch = side * 9 // 8
    across = min(max(room // pitch, 1), _MOST_BADGES // 2)
    hidden = len(names) - 2 * across + 1 if len(names) > 2 * across else 0
    pictures = [badge(None, f"+{hidden}", 1, side, style)] if hidden else []
    pictures += [
        badge(shown[name].icon, shown[name].label, held[name], side, style)
        for name in names[hidden:]
    ]
    return [
        Panel(picture, em + n % across * pitch, top + n // across * pitch)
        for n, picture in enumerate(pictures)
    ]


def _player_marker(world: World, camera: Camera, size: int) -> list[Panel]:
    """An arrow at the player's position as an orbiting camera sees it; none if off screen."""
    x, z = world.level.to_world(world.player.col, world.player.row)
    across, up, _, depth = (
        np.append(np.subtract((x, world.level.y + 1, z), camera.position), 1) @ camera.matrix
    )
    if depth <= max(abs(across), abs(up)):
        return []
    left, top = np.multiply(camera.size, (1 + across / depth, 1 - up / depth)) / 2
    return [arrow_panel(left, top, world.player.yaw - camera.yaw, size)]
