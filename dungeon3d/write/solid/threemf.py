"""3MF, by the core specification alone: a zip archive with the model as XML."""

from collections.abc import Iterator, Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np

from ...level import Level
from ...level.colors import hex_color
from ...level.top_view import material_colors
from ..columns import BATCH, lines
from ..names import safe_name
from .body import SolidMesh
from .parts import Part

_GAP = 5.0  # mm between parts
_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
_OPC = "http://schemas.openxmlformats.org/package/2006"
_MODEL = "3D/3dmodel.model"
_TYPES = f"""{_XML}<Types xmlns="{_OPC}/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>
"""
_RELATIONSHIPS = f"""{_XML}<Relationships xmlns="{_OPC}/relationships">
<Relationship Id="model" Target="/{_MODEL}"
 Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>
"""
_OPENING = f"""{_XML}<model unit="millimeter" xml:lang="en-US"
 xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<metadata name="Application">dungeon3d</metadata>
<resources>
"""


def threemf(level: Level, bodies: Mapping[Part, SolidMesh], square: float) -> bytes:
    """Encode the bodies as a 3MF file with an object for each part, laid out as they assemble."""
    entries = {
        "[Content_Types].xml": [_TYPES.encode()],
        "_rels/.rels": [_RELATIONSHIPS.encode()],
        _MODEL: _model(level, bodies, square),
    }
    stream = BytesIO()
    with ZipFile(stream, "w") as archive:
        for name, chunks in entries.items():
            entry = ZipInfo(name)  # with a fixed date
            entry.compress_type = ZIP_DEFLATED
            with archive.open(entry, "w") as file:
                file.writelines(chunks)
    return stream.getvalue()


def _model(level: Level, bodies: Mapping[Part, SolidMesh], square: float) -> Iterator[bytes]:
    """Yield the model's XML: a material for each tile, the objects and their placement."""
    used = np.unique(np.concatenate([body.tiles for body in bodies.values()]))
    colors, names = material_colors(level), [safe_name(tile.name) for tile in level.tiles]
    materials = "".join(
        f'<base name="{names[tile]}" displaycolor="{hex_color(colors[tile])}"/>\n' for tile in used
    )
    yield f'{_OPENING}<basematerials id="1">\n{materials}</basematerials>\n'.encode()

    left, bottom = min(part.box.left for part in bodies), max(part.box.bottom for part in bodies)
    last_row, items = max(part.row for part in bodies), []
    for number, (part, body) in enumerate(bodies.items(), 2):
        name = part.name if len(bodies) > 1 else safe_name(level.name)
        yield f'<object id="{number}" name="{name}" type="model" pid="1" pindex="0">\n'.encode()
        yield from _mesh(body._replace(tiles=np.searchsorted(used, body.tiles).astype(np.uint8)))
        yield b"</object>\n"
        x = (part.box.left - left) * square + part.col * _GAP
        y = (bottom - part.box.bottom) * square + (last_row - part.row) * _GAP
        items.append(
            f'<item objectid="{number}" transform="1 0 0 0 1 0 0 0 1 {x:.3f} {y:.3f} 0"/>\n'
        )
    yield f"</resources>\n<build>\n{''.join(items)}</build>\n</model>\n".encode()


def _mesh(body: SolidMesh) -> Iterator[bytes]:
    """Yield a body's <mesh> element. Its `tiles` must be material indices."""
    yield b"<mesh>\n<vertices>\n"
    for first in range(0, len(body.points), BATCH):
        x, y, z = body.points[first : first + BATCH].T
        yield lines(b'<vertex x="', x, b'" y="', y, b'" z="', z, b'"/>\n')
    yield b"</vertices>\n<triangles>\n"
    for first in range(0, len(body.triangles), BATCH):
        batch = slice(first, first + BATCH)
        (a, b, c), tiles = body.triangles[batch].T, body.tiles[batch]
        corners = b'<triangle v1="', a, b'" v2="', b, b'" v3="', c
        yield lines(*corners, b'" pid="1" p1="', tiles, b'"/>\n')
    yield b"</triangles>\n</mesh>\n"
