"""Fonts for labels: Pillow's built-in font, with system fonts as a fallback for other scripts."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import TypeAlias

from PIL import ImageFont

Font: TypeAlias = ImageFont.FreeTypeFont | ImageFont.ImageFont

# Fallback fonts of Windows, macOS and Linux, a line each. Pillow searches the font folders.
_SYSTEM_FONTS = (
    *("segoeui.ttf", "msyh.ttc", "YuGothR.ttc", "malgun.ttf", "Nirmala.ttf", "LeelawUI.ttf"),
    *("Helvetica.ttc", "Arial Unicode.ttf", "Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc"),
    *("DejaVuSans.ttf", "NotoSans-Regular.ttf", "NotoSansCJK-Regular.ttc", "wqy-microhei.ttc"),
)
JOINERS = "\u200c\u200d"  # they have no glyph, and only shape their neighbours
_NO_LETTER = "\uffff"  # a noncharacter, which every font draws as its missing-glyph box


@lru_cache(maxsize=64)
def font(size: int, face: str | None = None) -> Font:
    """Load the font file named `face`, or Pillow's built-in font, at `size` pixels."""
    return ImageFont.truetype(face, size) if face else ImageFont.load_default(size)


def choose_fonts(text: str) -> tuple[str, str | None, dict[str, str]]:
    """Choose fonts for a text, and replace the characters that no font has.

    Returns the text to draw, the `face` for `font` that covers most of it, and the face of each
    character that this one lacks.
    """
    text = re.sub(r"[^\S\n]", " ", unicodedata.normalize("NFC", text).replace("\r\n", "\n"))
    letters = {letter for letter in text if not letter.isascii()} - {*JOINERS}
    best, lacking = None, {letter for letter in letters if not _has_glyph(None, letter)}
    for face in _SYSTEM_FONTS:
        if lacking and _is_installed(face):
            missing = {letter for letter in letters if not _has_glyph(face, letter)}
            if len(missing) < len(lacking):
                best, lacking = face, missing
    fallbacks = {letter: own for letter in lacking if (own := _font_with(letter))}
    spelled = {letter: _to_ascii(letter) for letter in lacking - {*fallbacks}}
    if not best and not fallbacks:
        spelled |= dict.fromkeys(JOINERS, "")
    return "".join(spelled.get(letter, letter) for letter in text), best, fallbacks


def _font_with(letter: str) -> str | None:
    """Return an installed font that has a character. Linux has a Noto font for each script."""
    script = unicodedata.name(letter, "?").split()[0].title()
    own = [f"NotoSans{script}-Regular.ttf"] if unicodedata.category(letter)[0] in "LMNP" else []
    faces = filter(_is_installed, (*_SYSTEM_FONTS, *own))
    return next((face for face in faces if _has_glyph(face, letter)), None)


@cache
def _is_installed(face: str) -> bool:
    try:
        font(16, face)
    except OSError:
        return False
    return True


@cache
def _unshaped(face: str | None) -> Font:
    """Load a font without shaping, which would give a lone mark a dotted circle to sit on."""
    return ImageFont.truetype(face, 16, layout_engine=ImageFont.Layout.BASIC) if face else font(16)


@lru_cache(maxsize=4096)
def _has_glyph(face: str | None, letter: str) -> bool:
    """Return whether the font has a glyph for this character."""
    drawn, placeholder = (bytes(_unshaped(face).getmask(each)) for each in (letter, _NO_LETTER))
    return letter.isprintable() and drawn != placeholder


def _to_ascii(letter: str) -> str:
    """Return a character's ASCII form, without its accent, or "?" if it has none."""
    bare = unicodedata.normalize("NFKD", letter.replace("×", "x")).encode("ascii", "ignore")
    return bare.decode() or "?"
