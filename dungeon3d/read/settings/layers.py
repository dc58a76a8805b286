"""Merge one settings file over another.

Merged tables have three keys that no file can give. `packaged` marks the decor of a packaged theme.
`unused` is true for decor that is not built, and false once a user's file has named it.
`defaults` is an entry of themes/defaults.toml.
"""

from collections.abc import Callable, Collection, Iterable
from functools import partial

from ...errors import DungeonError, near_miss, require_choice, shorten
from ...level.art import Frames
from ...level.tiles import KINDS, MOTES, SCATTER, TRIM
from .art import MAX_PICTURES
from .document import Table
from .keys import DECOR_KEY_KINDS, MAX_DECOR, MAX_TILES, TILE_KEY_KINDS
from .sounds import merge_sounds, silenced

_MAX_INDEX = 255  # of a tile or a decor, as grids of bytes hold them
_DEFAULT_LIGHT = {"color": (255, 217, 160), "radius": 6.0}
_DEFAULT_LANTERN = _DEFAULT_LIGHT | {"radius": 4.0}


def merge_settings(base: Table, override: Table, built_in: Collection[str]) -> Table:
    """Return the complete settings `base` with `override` merged over them, changing neither.

    A tile that is not in `built_in` loses any colour or symbol that `override` gives to another.
    A ready tile is replaced whole by a tile of its name that has a `kind` or a `like`.
    """
    base, own = silenced(base, override), override.get("tiles", {})
    known = {
        name: table if name in built_in else _drop_overridden(name, table, own)
        for name, table in base["tiles"].items()
        if not (is_ready(table) and {"kind", "like"} & own.get(name, {}).keys())
    }
    tiles = {name: _merge_tile(name, known, own.get(name, {})) for name in known | own}
    tile_count = sum(not is_unused(table) for table in tiles.values())
    if tile_count > MAX_TILES + len(built_in):
        raise DungeonError(f"with its theme's, the tiles are over the limit of {MAX_TILES}")
    own_decor = override.get("decor", {})
    decor = {} if own_decor is None else _merge_decor(base.get("decor", {}), own_decor)
    if tile_count + len(decor_in_use(decor)) > _MAX_INDEX:
        decor = _disable_packaged(decor, lambda it: it["kind"] == MOTES or "rooms" in it)
    if tile_count + len(decor_in_use(decor)) > _MAX_INDEX:
        raise DungeonError(f"the tiles and decor are together over the limit of {_MAX_INDEX}")
    story = base.get("story", {}) | override.get("story", {})
    merged = base | override | {"tiles": tiles, "decor": decor, "story": story}
    if isinstance(lantern := override.get("lantern"), dict):
        merged["lantern"] = _DEFAULT_LANTERN | (base.get("lantern") or {}) | lantern
    return merge_sounds(base, override, merged)


def with_defaults(theme: Table, defaults: Table) -> Table:
    """Return a packaged theme with its decor marked, and its part of defaults.toml attached."""
    tiles = dict(theme["tiles"])
    decor = {name: table | {"packaged": True} for name, table in theme["decor"].items()}
    for tables, listed in (tiles, defaults["tiles"]), (decor, defaults["decor"]):
        for name, table in listed.items():
            spare = table | {"packaged": True, "unused": True}
            tables[name] = tables.get(name, spare) | {"defaults": table}
    return theme | {"tiles": tiles, "decor": decor}


def decor_in_use(tables: dict[str, Table]) -> dict[str, Table]:
    """Return the decor tables that are to be built."""
    return {name: table for name, table in tables.items() if not table.get("unused")}


def is_ready(table: Table) -> bool:
    """Return whether a tile has `symbol = false`, as the ready tiles of a theme do."""
    return table.get("symbol") == ""


def is_unused(table: Table) -> bool:
    """Return whether a tile is a ready one that has not been given a colour or a symbol."""
    return is_ready(table) and not table.get("colors") and not table.get("symbols")


def _drop_overridden(name: str, table: Table, own: dict[str, Table]) -> Table:
    """Return an inherited tile's table without the colours and symbol that other tiles claim.

    If `own` changes the tile's kind, only its colours and symbol are inherited.
    """
    others = [each for other, each in own.items() if other != name]
    colors = {color for each in others for color in each.get("colors", ())}
    symbols = {each["symbol"].upper() for each in others if each.get("symbol")}
    if own.get(name, {}).get("kind", table["kind"]) != table["kind"]:  # only its name is the same
        table = {key: table[key] for key in ("colors", "symbol") if key in table}
    table = table | {"colors": tuple(c for c in table.get("colors", ()) if c not in colors)}
    if table.get("symbol", "").upper() in symbols:
        del table["symbol"]
    return table


def _merge_decor(known: dict[str, Table], own: dict[str, Table | None]) -> dict[str, Table]:
    """Merge a file's decor tables over the inherited ones; None removes an entry."""
    tables = dict(known)
    for name, table in own.items():
        title = f"decor.{shorten(name)}"
        if table is None:
            require_choice("decor", name, known)
            tables.pop(name, None)
            tables = _without_motes_on(tables, name)
            continue
        base = known.get(name, {})
        is_whole = "kind" in table and {"texture", "model"} & table.keys()
        if is_whole and "packaged" in base and "defaults" not in base:  # only its name is the same
            base = {}
        tables[name] = merged = _merge_table(base, table)
        _require_model_alone(title, table)
        if "kind" not in merged or not {"texture", "model"} & merged.keys():
            advice = (
                near_miss(name, known) or f"the kinds are {', '.join((*TRIM, *SCATTER, MOTES))}"
            )
            raise DungeonError(f"{title} is new and needs a kind and a texture; {advice}")
        for key in table:
            _require_key_applies(f"{title}.{key}", merged["kind"], DECOR_KEY_KINDS.get(key))
        if base.get("kind") in SCATTER and merged["kind"] not in SCATTER:
            tables = _without_motes_on(tables, name)
        if "packaged" not in table:
            merged["unused"] = False
            tables = _disable_packaged(tables, partial(_hides, merged))
    added = [table for table in tables.values() if "packaged" not in table]
    furniture = sum(bool(table.get("rooms")) for table in added)
    for what, count in ("decor", len(added) - furniture), ("furniture", furniture):
        if count > MAX_DECOR:
            raise DungeonError(f"{count} kinds of {what} are over the limit of {MAX_DECOR}")
    return tables


def _hides(trim: Table, other: Table) -> bool:
    """Return whether `other` hides `trim`: a vault hides a cornice, and rock hides dressed trim."""
    if trim["kind"] == "cornice":
        return bool(other["kind"] == "vault")
    return bool(other["kind"] == trim["kind"] and other.get("rough") and not trim.get("rough"))


def _disable_packaged(tables: dict[str, Table], which: Callable[[Table], bool]) -> dict[str, Table]:
    """Return the tables with packaged decor that `which` picks unused, unless a user named it."""
    return {
        name: {"unused": True} | table if "packaged" in table and which(table) else table
        for name, table in tables.items()
    }


def _without_motes_on(tables: dict[str, Table], name: str) -> dict[str, Table]:
    """Return decor tables with no motes on one of them, and without those that were only on it."""
    kept = {}
    for other, table in tables.items():
        hosts = table.get("on", ()) if table["kind"] == MOTES else ()
        left = tuple(host for host in hosts if host != name)
        if left or not hosts:
            kept[other] = table | {"on": left} if left else table
    return kept


def _merge_table(base: Table, own: Table) -> Table:
    """Merge one tile or decor table over another. `light` and `sound` are merged key by key."""
    if defaults := base.get("defaults"):
        if "texture" in own or own.get("kind", base["kind"]) != base["kind"]:
            base, defaults = base | defaults, {}
        base = base | {"defaults": {key: defaults[key] for key in defaults.keys() - own.keys()}}
    if {"texture", "model"} & own.keys():  # the old art's layout says nothing about the new
        outdated = {"texture", "model", "frames", "directions", "shape", "tint", "used_texture"}
        outdated.add("opacity")  # the new one may be lava
        base = {key: base[key] for key in base.keys() - outdated}
    table = base | own
    if any(base.get("frames", Frames())[1:]) and not any(table["frames"][1:]):
        table["frames"] = base["frames"]  # a plain number would cut a foe's sheet wrongly
    if "sound" in own:
        table["sound"] = base.get("sound", {}) | own["sound"]
    if isinstance(table.get("light"), dict):
        table["light"] = _DEFAULT_LIGHT | (base.get("light") or {}) | table["light"]
    return table


def _require_model_alone(title: str, table: Table) -> None:
    """Raise if a table gives a model, and also a picture that would then be ignored."""
    if "model" in table and (others := sorted({"texture", "shape"} & table.keys())):
        raise DungeonError(f"{title} has a model, so its {others[0]} does nothing; remove one")


def _require_key_applies(key: str, kind: str, kinds: tuple[str, ...] | None) -> None:
    """Raise if a key is set on a kind of tile or decor for which it does nothing."""
    if kinds and kind not in kinds:
        raise DungeonError(
            f"{key} does nothing for the kind {kind!r}; it is for {' and '.join(kinds)}"
        )


def _merge_tile(name: str, known: dict[str, Table], own: Table) -> Table:
    """Merge a file's table for one tile over the inherited one, and validate the result."""
    base, title = known.get(name, {}), f"tiles.{shorten(name)}"
    if "like" in own:
        require_choice(f"tile in {title}.like:", own["like"], known)
        paints = "colors", "symbol", "symbols"
        model = {key: value for key, value in known[own["like"]].items() if key not in paints}
        base = model | {key: base[key] for key in paints if key in base}
    _require_model_alone(title, own)
    table = _merge_table(base, own)
    if own.get("kind") == "wall" != base.get("kind") and "height" not in own:
        table.pop("height", None)  # it was a sprite's
    if "kind" not in table:
        raise DungeonError(f"{title} is a new tile and needs a kind; {_kind_advice(name, known)}")
    if name in ("wall", "floor") and table["kind"] != name:
        raise DungeonError(f"{title}.kind cannot be changed; add a new tile")
    for key in own:
        is_level_key = key == "ceiling" or (key == "health" and own[key])
        if is_level_key and table["kind"] not in TILE_KEY_KINDS[key]:
            raise DungeonError(f"{key} is no key of a {table['kind']}; move it above [{title}]")
        always_blocks = table["kind"] in ("wall", "window", "fence")
        if own[key] is not False and not (key == "blocks" and always_blocks):
            _require_key_applies(f"{title}.{key}", table["kind"], TILE_KEY_KINDS.get(key))
    if painted := own.get("colors"):  # "other" and "transparent" are not shades
        shades = tuple(color for color in painted if not isinstance(color, str))
        table["colors"] = shades or base.get("colors", ())
    if table["kind"] == "door" and "texture" not in table:
        table["texture"] = known["door"]["texture"]
    if own.get("opacity", 1) < 1 and not table.get("ripples"):
        raise DungeonError(f"{title}.opacity does nothing without ripples = true")
    if sum(table.get("frames", Frames())) * table.get("directions", 1) > MAX_PICTURES:
        raise DungeonError(f"{title}: frames × directions is over the limit of {MAX_PICTURES}")
    return table


def _kind_advice(name: str, known: Iterable[str]) -> str:
    """Suggest a fix for a new tile that has no kind, which is often a misspelt name."""
    if near_miss(name, ("ceiling", "roof")):
        return "to change the ceiling, set ceiling_texture in [tiles.floor]"
    return near_miss(name, known) or f"the kinds are {', '.join(KINDS)}"
