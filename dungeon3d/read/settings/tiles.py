"""Build Tile and Decor objects from the merged settings tables."""

import string
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import TypeVar

from ...errors import DungeonError, require_choice, shorten
from ...level.art import Art, Frames
from ...level.colors import hex_color
from ...level.tiles import MOTES, SCATTER, TRIM, WRAPPED, Decor, Light, Tile
from ...values import Paint
from .art import SheetLayout, front_view, last_frame, load_art, plain_art, railing_art, tinted_art
from .checks import Texture
from .document import Table
from .keys import DECOR_KEY_KINDS, TILE_KEY_KINDS
from .layers import is_ready, is_unused
from .rules import validate_rules

_Marker = TypeVar("_Marker", bound=Paint)  # a colour or a text symbol

_PLAIN_KEYS = {field.name for field in fields(Tile)} - {"kind", "light"} | {"height"}
_KIND_DEFAULTS: dict[str, Table] = {
    "window": {"floor_height": 0.9, "headroom": 1.15, "blocks": True},
    "fence": {"sprite_height": 1.0, "blocks": True},
    "hole": {"ceiling": "around"},
}
_BRAILLE = "".join(map(chr, range(0x2801, 0x2900)))  # symbols for when the letters run out
_DECOR_DEFAULTS: Table = {
    "height": 0.3,
    "depth": 0.15,
    "curve": 0,
    "spacing": 6,
    "on": (),
    "rooms": (),
    "speed": 0,
    "rough": 0,
}
_DECOR_KIND_DEFAULTS: dict[str, Table] = {
    kind: {"height": 1, "lift": int(kind in DECOR_KEY_KINDS["lift"])} for kind in SCATTER
} | {
    MOTES: {"height": 0.05, "spacing": 2},
    "vault": {"height": 1000, "lift": 1000},
    "roof": {"height": 4},
}
# The kind of the tile that draws each kind of decor, where it is not "sprite".
_DECOR_TILE_KINDS = dict.fromkeys(TRIM, "trim") | {"bars": "decal", "banner": "decal"}


def put_to_use(tables: dict[str, Table], owners: Mapping[Paint, str]) -> None:
    """Give each ready tile the colours and symbols that `owners` assigns to it, in place."""
    for marker, name in owners.items():
        if is_unused(table := tables.get(name, {})):
            table["symbols" if isinstance(marker, str) else "colors"] = (marker,)


def build_tiles(tables: dict[str, Table]) -> tuple[Tile, ...]:
    """Build the tiles in use, with "nothing" at index 0. Changes `tables` in place."""
    unused = {name: tables.pop(name) for name in list(tables) if is_unused(tables[name])}
    _assign_symbols(tables)
    for table in tables.values():
        if table["kind"] == "stairs":
            table.setdefault("texture", tables["floor"]["texture"])
        elif table["kind"] == "window":
            table.setdefault("texture", tables["wall"]["texture"])
            table.setdefault("ceiling_texture", table["texture"])
    tiles = Tile("nothing", "nothing", symbol="-"), *map(_build_tile, tables, tables.values())
    validate_rules(tiles, [*map(_build_tile, unused, unused.values())])
    return tiles


def declare_hole(tables: dict[str, Table]) -> None:
    """Add a table for the hole, in place, so that it can be given colours and symbols."""
    taken = [str(table.get("symbol")).upper() for table in tables.values()]
    tables.setdefault("hole", {"kind": "hole"} | ({} if "O" in taken else {"symbol": "O"}))


def with_hole(tiles: tuple[Tile, ...]) -> tuple[Tile, ...]:
    """Add the hole of the upper storeys, unless there is one. It takes no tile's name or symbol."""
    if any(tile.kind == "hole" for tile in tiles):
        return tiles
    name = "storey_hole" if any(tile.name == "hole" for tile in tiles) else "hole"
    taken = {tile.symbol.upper() for tile in tiles}
    symbol = next(each for each in "O" + _BRAILLE if each not in taken)
    return *tiles, Tile(name, "hole", symbol=symbol, ceiling="around")


def build_decor(tables: dict[str, Table], tiles: list[str]) -> tuple[Decor, ...]:
    """Build all decor. `tiles` lists the tile names that a decor's `on` may refer to."""
    built = []
    sprites = [name for name, own in tables.items() if own["kind"] in SCATTER]
    for name, own in tables.items():
        table: Table = _DECOR_DEFAULTS | _DECOR_KIND_DEFAULTS.get(own["kind"], {})
        table |= {"spacing": 1} | own if own.get("rooms") else own
        hosts = [*tiles, *sprites] if table["kind"] == MOTES else tiles
        for tile in table["on"]:
            require_choice(f"tile in decor.{shorten(name)}.on:", tile, hosts)
        decor_tile = _build_tile(
            name, table | {"kind": _DECOR_TILE_KINDS.get(table["kind"], "sprite")}
        )
        decor_tile = replace(
            decor_tile, sprite_height=table["height"], hangs=table["kind"] == "pendant"
        )
        built.append(
            Decor(table["kind"], decor_tile, **{key: table[key] for key in _DECOR_DEFAULTS})
        )
    return tuple(built)


def build_light(table: Table | None) -> Light | None:
    """Build a light from its merged table; None if it is off or has no radius."""
    return Light(**table) if table and table["radius"] else None


def invert_assignments(listed: Mapping[str, tuple[_Marker, ...]]) -> dict[_Marker, str]:
    """Invert {tile name: colours or symbols}, and raise if two tiles claim the same one."""
    owners: dict[_Marker, str] = {}
    for name, markers in listed.items():
        for marker in markers:
            if (other := owners.setdefault(marker, name)) != name:
                word = repr(marker) if isinstance(marker, str) else hex_color(marker)
                raise DungeonError(f"{word} is given to both {other} and {name}")
    return owners


def _assign_symbols(tables: dict[str, Table]) -> None:
    """Give every tile a symbol of its own, so that any level can be written as text."""
    owners: dict[str, str] = {}
    for name, table in tables.items():
        symbol = table.get("symbol", "").upper()
        if symbol and owners.setdefault(symbol, name) != name:
            raise DungeonError(
                f"tiles.{name}.symbol {table['symbol']!r} is already that of {owners[symbol]}"
            )
    # Ready tiles choose last, so that putting one to use moves no other tile's letter.
    for name, table in sorted(tables.items(), key=lambda item: is_ready(item[1])):
        if not table.get("symbol"):
            initial = name[0].upper() if name[0] in string.ascii_letters else ""
            spare = initial + string.ascii_uppercase + _BRAILLE
            table["symbol"] = next(symbol for symbol in spare if symbol not in owners)
            owners[table["symbol"]] = name


def _build_tile(name: str, table: Table) -> Tile:
    """Build one tile from its table, ignoring the keys that do not apply to its kind."""
    kind, art = table["kind"], _load_tile_art(name, table)
    given = {
        key: table[key]
        for key in _PLAIN_KEYS & table.keys()
        if kind in TILE_KEY_KINDS.get(key, [kind])
    }
    if "height" in given:
        given["wall_top" if kind == "wall" else "sprite_height"] = given.pop("height")
    given = _KIND_DEFAULTS.get(kind, {}) | given
    art = tinted_art(art, table["tint"]) if art and "tint" in table else art
    return Tile(
        name,
        kind,
        art=art,
        ceiling_art=_load_surface_art(table.get("ceiling_texture")),
        side_art=_load_surface_art(
            table.get("side_texture") if kind in TILE_KEY_KINDS["side_texture"] else None
        ),
        used_art=_load_used_art(name, table, art),
        light=build_light(table.get("light")),
        **given,
    )


def _load_surface_art(texture: Texture | None) -> Art | None:
    return load_art(texture.source, SheetLayout(variants=texture.variants)) if texture else None


def _load_used_art(name: str, table: Table, art: Art | None) -> Art | None:
    """Load a `used_texture`: a model, a sheet like the `texture` if as large, or a still.

    Without one, a foe that has falling frames keeps the last of them.
    """
    if not art or table["kind"] != "sprite":
        return None
    if "used_texture" not in table:
        return last_frame(art) if art.frames.fall and table.get("health") else None
    source = table["used_texture"].source
    if isinstance(source, Path) and source.suffix.lower() == ".vox":
        return load_art(source, None)
    used = table | {"texture": table["used_texture"], "model": None}
    still = _load_tile_art(name, used | {"frames": Frames(), "directions": 1})
    layout = sum(table.get("frames", Frames())), table.get("directions", 1)
    is_sheet = still and still.size == (art.size[0] * layout[0], art.size[1] * layout[1])
    return _load_tile_art(name, used) if is_sheet else still


def _load_tile_art(name: str, table: Table) -> Art | None:
    """Load a tile's model, main texture or sprite sheet, or fall back to its flat colour."""
    if table.get("model") and table["kind"] in TILE_KEY_KINDS["model"]:
        return load_art(table["model"], None)
    if table.get("model") and table["kind"] == "decal":  # a theme's solid, made a banner
        return front_view(load_art(table["model"], None))
    is_sprite = table["kind"] in (*TILE_KEY_KINDS["transparent"], "decal")
    if texture := table.get("texture"):
        if texture.variants > 1 and (is_sprite or table["kind"] == "door"):
            raise DungeonError(f"the texture of {shorten(name)} shows whole, so it has no variants")
        if table["kind"] == "door":
            return load_art(texture.source, SheetLayout(key="holes"))
        if not is_sprite or table.get("shape") in WRAPPED:
            return _load_surface_art(texture)
        layout = table.get("frames", Frames()), table.get("directions", 1)
        return load_art(texture.source, SheetLayout(*layout, table.get("transparent", "default")))
    if table["kind"] in ("start", "secret", "hole"):
        return None
    color = Tile("", "", table.get("colors", ())).color
    return railing_art(color) if table["kind"] == "fence" else plain_art(color, is_sprite)
