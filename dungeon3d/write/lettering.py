"""Fonts for labels: Pillow's built-in font, with system fonts as a fallback for other scripts."""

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
_NO_LETTER = "\uffff"  # a noncharacter, which every font draws as its missing-glyph box


@lru_cache(maxsize=64)
def font(size: int, face: str | None = None) -> Font:
    """Load the font file named `face`, or Pillow's built-in font, at `size` pixels."""
    return ImageFont.truetype(face, size) if face else ImageFont.load_default(size)


def choose_font(text: str) -> tuple[str, str | None]:
    """Choose the font that covers most of `text`, and replace the characters that it lacks.

    Returns the text to draw, and the `face` for `font`.
    """
    text = unicodedata.normalize("NFC", text)
    letters = {letter for letter in text if not letter.isascii()}
    best, lacking = None, {letter for letter in letters if not _has_glyph(None, letter)}
    for face in _SYSTEM_FONTS:
        if lacking and _is_installed(face):
            missing = {letter for letter in letters if not _has_glyph(face, letter)}
            if len(missing) < len(lacking):
                best, lacking = face, missing
    return "".join(_to_ascii(letter) if letter in lacking else letter for letter in text), best


@cache
def _is_installed(face: str) -> bool:
    try:
        font(16, face)
    except OSError:
        return False
    return True


@lru_cache(maxsize=4096)
def _has_glyph(face: str | None, letter: str) -> bool:
    """Return whether the font has a glyph for this character."""
    drawn, placeholder = (bytes(font(16, face).getmask(each)) for each in (letter, _NO_LETTER))
    return letter.isprintable() and drawn != placeholder


def _to_ascii(letter: str) -> str:
    """Return a character's ASCII form, without its accent, or "?" if it has none."""
    bare = unicodedata.normalize("NFKD", letter.replace("×", "x")).encode("ascii", "ignore")
    return bare.decode() or "?"
