"""Read the manual's pages: their blocks, commands and tables, and the steps of the tutorial."""

import re
import shutil
from pathlib import Path

from PIL import Image, ImageDraw

DOCS = Path(__file__).resolve().parents[1] / "docs"
PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]


def page(name):
    """Return the text of a page in docs/."""
    return (DOCS / f"{name}.md").read_text("utf-8")


def sections(text, depth=2):
    """Map the title of each heading of this depth to the text under it."""
    parts = re.split(rf"^{'#' * depth} (.+)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def blocks(text, language):
    """List the contents of the fenced blocks whose language matches a pattern."""
    return re.findall(rf"^ *```(?:{language})\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL)


def commands(text):
    """List the lines of the shell blocks."""
    lines = "".join(blocks(text, "sh|bash|shell|console")).splitlines()
    return [line for line in lines if line.strip()]


def tables(text):
    """List the tables, each as rows of cells with the header first."""
    return [
        [row[2:-2].split(" | ") for row in table.splitlines() if not row.startswith("|-")]
        for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE)
    ]


def follow_tutorial():
    """Make each step's files as a reader would, and then yield the step's text."""
    tutorial = page("tutorial")
    size = tuple(map(int, re.search(r"(\d+)×(\d+) pixels", tutorial).groups()))
    for step in sections(tutorial).values():
        for (heading, *_), *strokes in tables(step):
            _paint(Path(re.search(r"`(.+)`", heading)[1]), size, strokes)
        for settings in blocks(step, "toml"):
            with Path("game.toml").open("a", encoding="utf-8") as file:
                file.write(settings)
        for name, link in re.findall(r"as `(\w+\.mp3)`.*?\]\((\S+\.mp3)\)", step, re.DOTALL):
            shutil.copy(DOCS / link, name)
        yield step


def _paint(path, size, strokes):
    """Paint the rows of one of the tutorial's tables into a picture, which starts out white."""
    picture = Image.open(path).convert("RGB") if path.exists() else Image.new("RGB", size, "white")
    for color, place, _ in strokes:
        numbers = list(map(int, re.findall(r"\d+", place)))
        ImageDraw.Draw(picture).rectangle(numbers[:2] + numbers[-2:], re.search(r"#\w+", color)[0])
    picture.save(path)
