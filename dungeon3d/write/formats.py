"""The table of export formats, and the export routine that they share."""

import logging
import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..audio.soundscape import sounds_in_use
from ..errors import FileError
from ..level import Level
from ..options import THEMES
from ..progress import progress_line, report
from .files import ByteStream, DescribedFiles, write_files
from .gltf.scene import glb_files
from .names import storey_path
from .obj import obj_files
from .painting import painting_files
from .solid import solid_files
from .vtt import vtt_files
from .web import html_files

log = logging.getLogger("dungeon3d")


class Writer(NamedTuple):
    """One export format: the function that makes its files, and what that function accepts."""

    # Takes a level, a path and the options. Returns the files to write, the main one last.
    files: Callable[..., dict[Path, ByteStream]]
    options: tuple[str, ...] = ()  # the keywords of `export` that it takes
    has_art: bool = True  # whether the export contains textures
    takes_several: bool = False  # whether `files` takes a list of levels
    has_sound: bool = False
    has_all_storeys: bool = False  # if not, `files` is called for each storey


WRITERS = {
    ".obj": Writer(obj_files, ("mesh", "scale"), has_all_storeys=True),
    ".glb": Writer(glb_files, ("mesh", "scale", "lights", "engine"), has_all_storeys=True),
    ".dd2vtt": Writer(vtt_files, ("square_pixels", "engine")),
    ".html": Writer(html_files, takes_several=True, has_sound=True, has_all_storeys=True),
    ".txt": Writer(painting_files, has_art=False),
    ".png": Writer(painting_files, has_art=False),
    ".bmp": Writer(painting_files, has_art=False),
    ".stl": Writer(solid_files, ("square", "bed"), has_art=False),
    ".3mf": Writer(solid_files, ("square", "bed"), has_art=False),
}


class WrittenFiles(list[Path]):
    """The paths that an export wrote, the main file first."""

    summary = ""  # of their content, to show the user


def writer_for(path: Path, is_for_several: bool = False) -> Writer:
    """Look up the format by the suffix of `path`; raise `FileError` if unknown or unsuitable."""
    if path.suffix.lower() not in WRITERS:
        raise FileError(path, f"unknown suffix for an export; use one of {' '.join(WRITERS)}")
    writer = WRITERS[path.suffix.lower()]
    if is_for_several and not writer.takes_several:
        raise FileError(path, "it holds one level; only a web page takes several: -o game.html")
    return writer


def export_levels(
    levels: Sequence[Level], path: Path, options: Mapping[str, object]
) -> WrittenFiles:
    """Export to `path`, with any companion files. Each format takes its own keys of `options`."""
    writer = writer_for(path, len(levels) > 1)
    source = levels if writer.takes_several else levels[0]
    inputs = [file for level in levels for file in level.inputs]
    with progress_line(f"exporting {path.name}"):
        make = partial(writer.files, **{name: options[name] for name in writer.options})
        is_whole = writer.has_all_storeys or levels[0].storeys == 1
        files = make(source, path) if is_whole else _storey_files(make, levels[0], path)
        counted = {file: _with_progress(chunks) for file, chunks in files.items()}
        write_files(counted, inputs)
    if outside := [art for each in levels for art in _outside_art(each, writer)]:
        log.warning(f"{path} uses art from outside the level's folder: {', '.join(outside)}")
    written = WrittenFiles(reversed(files))
    written.summary = files.summary if isinstance(files, DescribedFiles) else ""
    return written


def _storey_files(
    make: Callable[[Level, Path], dict[Path, ByteStream]], level: Level, path: Path
) -> DescribedFiles:
    """Make the files of each storey under a name of its own. The lowest's main file is last."""
    each = [make(storey, storey_path(storey, path)) for storey in level.all_storeys]
    files = DescribedFiles(
        "; ".join(own.summary for own in each if own and isinstance(own, DescribedFiles))
    )
    entries = [entry for own in reversed(each) for entry in own.items()]
    files.update(sorted(entries, key=lambda entry: entry[0].suffix == path.suffix))
    return files


def _with_progress(chunks: ByteStream) -> ByteStream:
    """Pass chunks through, showing the megabytes so far on the progress line."""
    written = 0
    for chunk in chunks:
        yield chunk
        written += memoryview(chunk).nbytes
        report(f"{written / 1e6:.0f} MB written")


def _outside_art(level: Level, writer: Writer) -> list[str]:
    """List the pictures and sounds in use outside the level's folder and the built-in themes.

    Someone else's settings file could embed any private file in an export, even by a link.
    """
    source = level.path or level.source.settings_path
    homes = [Path(os.path.realpath(home)) for home in (THEMES, source.parent if source else THEMES)]
    arts = [art for tile in level.settings.tiles_and_decor for art in tile.arts] * writer.has_art
    is_named_in_file = (
        level.settings.floor_picture != "own" and "floor_picture" not in level.source.options
    )
    arts += [level.floor_picture] if level.floor_picture and is_named_in_file else []
    paths = {Path(os.path.realpath(art.path)) for art in arts if art.path and art.is_decoded}
    sounds = sounds_in_use(level).all() if writer.has_sound else []
    paths |= {Path(os.path.realpath(sound.path)) for sound in sounds}
    return sorted(str(each) for each in paths if not any(map(each.is_relative_to, homes)))
