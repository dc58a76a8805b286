"""Draw the built-in art, the themes' and the examples'. Run: python tools/make_art.py"""

from pathlib import Path

import numpy as np
from art import castle, cave, classic, crypt, foes, forge, garden, hud, motes, ready, story
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
THEMES = {"castle": castle, "crypt": crypt, "cave": cave, "garden": garden}


def true_colour(pixels):
    """Convert pixels to an RGBA image, or to RGB if all are opaque."""
    image = Image.fromarray(pixels.astype(np.uint8))
    return image.convert("RGB") if pixels[..., 3].all() else image


def smallest_image(pixels):
    """Convert pixels to a paletted image, unless they have over 256 colours."""
    colours, index = np.unique(pixels.reshape(-1, 4), axis=0, return_inverse=True)
    if len(colours) > 256:
        return true_colour(pixels)
    image = Image.fromarray(index.reshape(pixels.shape[:2]).astype(np.uint8))
    mode = "RGB" if pixels[..., 3].min() == 255 else "RGBA"
    image.putpalette(colours[:, : len(mode)].astype(np.uint8).tobytes(), mode)
    return image


def write(folder, pictures, encode):
    """Save each picture as NAME.png in a folder of the project, converted by `encode`."""
    (ROOT / folder).mkdir(exist_ok=True)
    for name, pixels in pictures.items():
        encode(pixels).save(ROOT / folder / f"{name}.png")


def main():
    for folder, pictures in classic.folders().items():
        write(folder, pictures, true_colour)
    write("dungeon3d/themes/art", {"signpost": forge.sign()}, true_colour)
    write("dungeon3d/scene/art", hud.pictures(), true_colour)
    write("examples/forge", forge.pictures(), smallest_image)
    write("examples/castle/art", story.pictures(), smallest_image)
    for name, theme in THEMES.items():
        pictures = theme.surfaces() | theme.sprites() | ready.THEMES[name]()
        pictures |= foes.pictures(name) | motes.THEMES[name]
        write(f"dungeon3d/themes/{name}", pictures, smallest_image)


if __name__ == "__main__":
    main()
