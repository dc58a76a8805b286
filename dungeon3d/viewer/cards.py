"""Drawing the cards that hold up the game: the title, the story, the pause and the last screen."""

from functools import lru_cache

from PIL import Image, ImageOps

from ..draw.overlay import Panel
from ..errors import count_with_noun
from ..grid import Box
from ..level.art import Art
from ..scene.hud_content import goal, holdables
from ..world.world import Score, World
from .campaign import Campaign
from .controls import PAD_KEYS, PLAYER_KEYS
from .labels import Item, Rows, label, sheet
from .layout import Layout, Scroller
from .screens import Screens

_PIXEL_ART_ZOOM = 3  # a cover that is enlarged so many times keeps hard pixels


class Cards:
    """Lays out the current card, and remembers how far it is scrolled."""

    def __init__(self, campaign: Campaign, screens: Screens) -> None:
        self._campaign, self._screens = campaign, screens
        self.scroller = Scroller()
        self.restart_button: Box | None = None  # pixels, while it shows

    def panels(self, layout: Layout, has_pad: bool = False) -> list[Panel]:
        """Lay out the card, back to front. With `has_pad`, it names a gamepad's buttons."""
        campaign, card, em, style = self._campaign, self._screens.card, layout.em, layout.style
        assert card
        level, size, down = campaign.levels[card.number], 5 * em // 4, 0.45
        story, keys = level.settings.story, PAD_KEYS if has_pad else PLAYER_KEYS
        enter, any_key = ("A",) * 2 if has_pad else ("Enter", "Click or press a key")
        backdrop, footer = [layout.tint(style.paper, 0.5)], f"{enter} or a click goes on"
        rows: Rows = ()
        items: tuple[Item, ...] = ()
        match card.kind:
            case "title":
                title, text, rows = story.title or level.title, story.intro, keys
                footer = f"{any_key} to start  |  Esc quits"
                if story.cover:
                    backdrop.append(Panel(_cover(story.cover, layout.width, layout.height), 0, 0))
                    rows, down = (), 0.92
            case "intro":
                title, text = level.title, story.intro
            case "ending":
                title, text = story.chapter, _paragraphs(card.exit_text, story.ending)
            case "pause":
                title, text = "Paused", goal(level, campaign.world.quest.inventory)
                rows, items = keys, _held_items(campaign.world)
                footer = f"{any_key} to go on  |  Esc quits"
            case "end":
                assert campaign.final_score
                title = "The end" if story.ending else "You found the way out"
                text = _paragraphs(campaign.exit_text, story.ending)
                rows, size = score_rows(campaign.final_score), size if text else 3 * em // 2
                footer = f"{enter} plays again  |  " * self._screens.for_players + "Esc quits"
                backdrop *= bool(style.rim or text)
        width = max(layout.width - 2 * em, 8 * size)
        picture = sheet(title, rows, size, style, text, items, width)
        if picture.height > layout.height - 8 * em:  # smaller type may spare the scrolling
            picture = sheet(title, rows, em, style, text, items, width)
        footers = self._footers(footer, size, layout, has_pad, card.kind == "pause")
        below = sum(each.height + em // 2 for each in footers)
        room = layout.height - 2 * em - below
        body = layout.place(self.scroller.view(picture, room, layout), 0.5, down)
        panels = [body._replace(top=min(body.top, em + room - body.picture.height))]
        for each in footers:
            panels.append(layout.below(panels[-1], each))
        _, left, top, _ = panels[1]
        button = Box(left, top, left + footers[0].width, top + footers[0].height)
        self.restart_button = button if card.kind == "pause" else None
        return backdrop + panels

    def _footers(
        self, footer: str, size: int, layout: Layout, has_pad: bool, can_restart: bool
    ) -> list[Image.Image]:
        """The labels under a card: any Restart button, and then the keys that dismiss it."""
        style, width = layout.style, layout.width - 4 * layout.em
        if self.scroller.overflows:
            footer = f"{'Stick' if has_pad else 'Wheel'} scrolls  |  {footer}"
        key = "Y" if has_pad else "R"
        restart = f"{key}  Restart"
        if self._screens.is_restart_armed:
            restart = f"{key}  Once more, to begin this level again"
        button = [label(restart, size, style, style.accent, width)] if can_restart else []
        return [*button, label(footer, size, style, style.faint, width)]


def score_rows(score: Score) -> Rows:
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


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _held_items(world: World) -> tuple[Item, ...]:
    """The icon and caption of each name that is held, in the order in which they were gained."""
    shown = holdables(world.base)
    return tuple(
        Item(shown[name].icon, shown[name].label + f"  x{count:,}" * (count > 1))
        for name, count in world.quest.inventory.held.items()
    )


@lru_cache(maxsize=1)
def _cover(art: Art, width: int, height: int) -> Image.Image:
    """Scale and crop a cover to fill the frame."""
    picture, filters = Image.fromarray(art.still), Image.Resampling
    is_pixel_art = max(width / picture.width, height / picture.height) >= _PIXEL_ART_ZOOM
    method = filters.NEAREST if is_pixel_art else filters.BICUBIC
    return ImageOps.fit(picture, (width, height), method)
