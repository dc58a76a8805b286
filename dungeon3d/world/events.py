"""What the world reports after each step, and the message that each event shows."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from ..level import Level
from ..level.tiles import Tile

EventKind: TypeAlias = Literal["open", "locked", "take", "hurt", "exit"]


class Event(NamedTuple):
    """Something that happened, with the tile and the grid-space position of what caused it."""

    kind: EventKind
    tile: Tile
    col: float
    row: float


def message_for(level: Level, kind: EventKind, tile: Tile) -> str:
    """Return the text that the player reads after an event; empty if there is none."""
    match kind:
        case "open" if tile.kind == "secret":
            return "You found a secret"
        case "locked" if tile.needs:
            return f"Locked: it needs the {tile.needs.replace('_', ' ')}"
        case "take" if tile.name in level.settings.keys:
            return tile.says or f"You found the {tile.name.replace('_', ' ')}"
        case "take":
            return tile.says
        case "hurt" if tile.hurts and not (tile.pickup and tile.says):  # or it would hide its text
            return "Ouch! Back to the start"
    return ""


def latest_message(level: Level, events: Iterable[Event]) -> str:
    """Return the message of the last event that has one; empty if none has."""
    messages = [message_for(level, event.kind, event.tile) for event in events]
    return next(filter(None, reversed(messages)), "")
