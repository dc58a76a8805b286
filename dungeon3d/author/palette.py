"""The colours to paint with: as a table, a GIMP palette or a swatch."""

from pathlib import Path

from PIL import Image, ImageDraw

from ..errors import FileError
from ..level.colors import hex_color
from ..level.settings import Settings
from ..values import Color
from ..write.lettering import font
from ..write.pictures import encode

_ROW, _SWATCH, _WIDTH = 40, 96, 340  # pixels: a row's height, a swatch's right edge, the picture


def _entries(settings: Settings) -> list[tuple[str, Color, str]]:
    """Each tile's name, colour and symbol; `nothing` comes last, in white."""
    nothing, *tiles = settings.tiles
    entries = [(tile.name, tile.color, tile.symbol) for tile in tiles]
    return [*entries, (nothing.name, (255, 255, 255), nothing.symbol)]


def palette_table(settings: Settings) -> str:
    """Format the palette as text: a line of name, hex colour, RGB and symbol for each tile."""
    return "\n".join(
        f"{name:<10} {hex_color(color)}  {color[0]:>3} {color[1]:>3} {color[2]:>3}  {symbol}"
        for name, color, symbol in _entries(settings)
    )


def ready_tiles_note(settings: Settings) -> str:
    """Name the ready tiles, and say how to put one to use."""
    first = settings.ready[0]
    return (
        f"ready tiles, with no colour or letter yet: {', '.join(settings.ready)}\n"
        f'to use one, add --color {first}=cyan, or tiles.{first}.colors = "cyan" to the settings'
    )


def palette_file(settings: Settings, path: Path) -> bytes:
    """Encode the palette by the suffix of `path`: a GIMP palette (.gpl) or swatches (.png)."""
    entries = _entries(settings)
    if path.suffix.lower() == ".gpl":
        rows = [f"{r:>3} {g:>3} {b:>3}\t{name}\n" for name, (r, g, b), _ in entries]
        return "".join(["GIMP Palette\nName: dungeon3d\nColumns: 0\n#\n", *rows]).encode()
    if path.suffix.lower() != ".png":
        raise FileError(path, "unknown suffix for a palette; use .gpl or .png")
    picture = Image.new("RGB", (_WIDTH, _ROW * len(entries)), "white")
    draw = ImageDraw.Draw(picture)
    for number, (name, color, _) in enumerate(entries):
        top = number * _ROW
        draw.rectangle((4, top + 4, _SWATCH, top + _ROW - 4), color, "black")
        for left, text in (_SWATCH + 14, name), (_WIDTH - 104, hex_color(color)):
            draw.text((left, top + _ROW / 2), text, "black", font(20), anchor="lm")
    return encode(picture)
