"""Which card holds up the game, and what dismisses it. No drawing."""

from collections.abc import Collection

from .campaign import Campaign, Card

_ENTER = {"ENTER", "RETURN", "NUM_ENTER"}
_RESTART = {"R", "PAD_Y"}
# Keys that are aimed at the desktop, the window or the sound, and so do not resume a paused game.
_IGNORED = {"F11", "F12", "N", "TAB", "LALT", "RALT", "LWINDOWS", "LCOMMAND", "RCOMMAND"}
_DEBOUNCE_SECONDS = 0.35  # for which a card ignores presses, which were meant for the game


class Screens:
    """Holds a campaign up for its title, its story's cards, a pause and its last screen.

    An author, unlike a player, starts with no title, and calls up the level's cards with Enter.
    """

    def __init__(self, campaign: Campaign, for_players: bool) -> None:
        self._campaign, self.for_players = campaign, for_players
        self._is_paused = False
        self.is_restart_armed = False  # it has been asked for once, and a second time does it
        if for_players:
            campaign.cards.append(Card("title", 0))
        self._shown, self._age = self.card, 0.0  # seconds

    @property
    def card(self) -> Card | None:
        """The card to show; None during play."""
        campaign = self._campaign
        if campaign.final_score or self._is_paused:
            return Card("end" if campaign.final_score else "pause", campaign.number)
        return next(iter(campaign.cards), None)

    @property
    def is_idle(self) -> bool:
        """Whether the title or the pause shows, during which the user may be away."""
        return bool(self.card and self.card.kind in ("title", "pause"))

    @property
    def escape_quits(self) -> bool:
        """Whether Esc quits. In the midst of a player's game it pauses first."""
        return not self.for_players or self.is_idle or bool(self._campaign.final_score)

    def pause(self) -> None:
        """Pause, unless the game has not begun or is over."""
        self._is_paused |= not (card := self.card) or card.kind not in ("title", "end")

    def update(self, pressed: Collection[str], seconds: float) -> None:
        """Act on the keys and buttons that went down in a frame. A click is named CLICK."""
        campaign, card, keys = self._campaign, self.card, set(pressed) - _IGNORED
        self._shown, self._age = card, (self._age + seconds) * (card == self._shown)
        is_dismissed = self._age > _DEBOUNCE_SECONDS and keys & {*_ENTER, "PAD_A", "CLICK"}
        match card and card.kind:
            case "pause" if keys & _RESTART and not self.is_restart_armed:
                self.is_restart_armed = True
            case "pause" if keys:
                if keys & _RESTART:
                    campaign.restart_level()
                self._is_paused = self.is_restart_armed = False
            case "title" if keys:
                del campaign.cards[0]
            case "end":
                if self.for_players and is_dismissed and "CLICK" not in keys:
                    campaign.restart()
            case _ if keys & {"ESCAPE", "PAD_START"}:
                self.pause()
            case "intro" | "ending" if is_dismissed:
                del campaign.cards[0]
            case None if keys & _ENTER and not self.for_players:
                campaign.cards += campaign.own_cards
