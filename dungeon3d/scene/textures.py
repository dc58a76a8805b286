"""Art as the shaders sample it."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..grid import Array
from ..level.tiles import Art

Kind: TypeAlias = Literal["surface", "decal", "sheet", "panorama"]


class TextureSource(NamedTuple):
    kind: Kind
    art: Art

    @property
    def repeats(self) -> tuple[bool, bool]:
        """Across and down."""
        return self.kind in ("surface", "panorama"), self.kind == "surface"

    @property
    def is_crisp(self) -> bool:
        """It shows square pixels close by, and mipmaps far off. Any other is smooth."""
        return self.kind != "panorama"

    def texels(self) -> Array:
        """(height, width, RGBA). A sheet has a layer for each frame, so that none bleeds."""
        if self.kind in ("surface", "panorama"):
            return self.art.still if self.kind == "panorama" else self.art.still[::-1]
        # Premultiplied, or the colour of hidden pixels would make a rim in the mipmaps.
        pixels = self.art.pixels[:, :, ::-1].copy()
        pixels[..., :3] = pixels[..., :3] * pixels[..., 3:].astype(np.uint16) // 255
        return pixels[0, 0] if self.kind == "decal" else pixels.reshape(-1, *pixels.shape[2:])
