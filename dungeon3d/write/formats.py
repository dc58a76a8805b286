"""Choosing the writer for an export."""

from pathlib import Path

from ..errors import FileError
from ..files import Chunks, write_files
from ..level import Level
from ..mesh.surface import whole_mesh
from .glb import glb_chunks
from .obj import obj_files
from .painting import text_map
from .progress import progress
from .vtt import vtt_chunks

SUFFIXES = (".obj", ".glb", ".dd2vtt", ".txt")


def require_suffix(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise FileError(path, f"unknown suffix for an export; use one of {' '.join(SUFFIXES)}")
    return suffix


def export_level(
    level: Level, path: Path, mode: str, scale: float, lights: str, engine: str | None
) -> list[Path]:
    suffix = require_suffix(path)
    files: dict[Path, Chunks]
    with progress(path.name) as counting:
        if suffix == ".obj":
            files = obj_files(level, whole_mesh(level, mode), path, scale)
        elif suffix == ".glb":
            files = {path: glb_chunks(level, mode, scale, lights, engine)}
        elif suffix == ".dd2vtt":
            files = {path: vtt_chunks(level)}
        else:
            files = {path: [text_map(level.grid, level.settings)]}
        write_files({file: counting(chunks) for file, chunks in files.items()}, level.inputs)
    return list(reversed(files))
