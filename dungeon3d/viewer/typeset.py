"""Measuring, wrapping and drawing a text whose scripts may need several fonts."""

import re
import unicodedata
from collections.abc import Iterator

from PIL import ImageDraw

from ..write.lettering import JOINERS, Font, choose_fonts, font

# These bound the size of a picture. Further line breaks become spaces, and further text is cut.
_MOST_BREAKS, _MOST_LETTERS = 60, 5000
_IDEOGRAPHS = "\u2e80-\u9fff\uf900-\ufaff"  # with kana: a line may break between any two
# What a line may break after. Closing punctuation stays with its ideograph.
_WORD = re.compile(f"[{_IDEOGRAPHS}][、。，！？」』）]* *|[^ {_IDEOGRAPHS}]+ *| +")  # noqa: RUF001


class Typeset:
    """A text in `size` pixel type, as `lines` that are at most `width` pixels long."""

    def __init__(self, text: str, size: int, width: float = float("inf")) -> None:
        text = text[:_MOST_LETTERS] + "..." * (len(text) > _MOST_LETTERS)
        text, self._face, self._fallbacks = choose_fonts(text)
        paragraphs = [each.replace("\n", " ") for each in text.split("\n", _MOST_BREAKS)]
        self._size = size
        directions = (unicodedata.bidirectional(letter) for letter in text)
        self._is_rtl = next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"
        self.lines = [line for each in paragraphs for line in self._wrap(each, width)]
        self.width = max(map(self._length, self.lines))

    def draw(
        self,
        canvas: ImageDraw.ImageDraw,
        left: float,
        top: float,
        line_height: float,
        ink: str,
        is_centred: bool = False,
    ) -> None:
        """Draw the lines in a box that is `width` wide, each in the middle of its `line_height`."""
        main = font(self._size, self._face)
        drop = main.getbbox("x", anchor="lm")[3] - main.getbbox("x", anchor="ls")[3]
        for number, line in enumerate(self.lines):
            x = left + (self.width - self._length(line)) * (0.5 if is_centred else self._is_rtl)
            baseline = top + (number + 0.5) * line_height + drop
            for run, typeface in self._runs(line)[:: -1 if self._is_rtl else 1]:
                canvas.text((x, baseline), run, ink, typeface, "ls")
                x += typeface.getlength(run)

    def _runs(self, line: str) -> list[tuple[str, Font]]:
        """Split a line where its font changes."""
        runs: list[tuple[str, str | None]] = []
        for letter in line:
            face = self._fallbacks.get(letter, self._face)
            if runs and (face == runs[-1][1] or letter in f" {JOINERS}"):
                runs[-1] = runs[-1][0] + letter, runs[-1][1]
            else:
                runs.append((letter, face))
        return [(run, font(self._size, face)) for run, face in runs]

    def _length(self, line: str) -> float:
        return sum(typeface.getlength(run) for run, typeface in self._runs(line))

    def _wrap(self, paragraph: str, width: float) -> Iterator[str]:
        """Fill lines greedily. A word that is longer than a line breaks between its letters."""
        line, length = "", 0.0
        for word in _WORD.findall(paragraph):
            for part in [word] if self._length(word.rstrip()) <= width else _clusters(word):
                if line and length + self._length(part.rstrip()) > width:
                    yield line.rstrip()
                    line, length = "", 0
                line, length = line + part, length + self._length(part)
        yield line.rstrip()


def _clusters(word: str) -> list[str]:
    """Split a word into its letters, each with the marks that combine with it."""
    clusters = [""]
    for letter in word:
        if not unicodedata.category(letter).startswith("M"):
            clusters.append("")
        clusters[-1] += letter
    return clusters
