"""One function for each command. Each imports what only it needs, to keep start-up short."""

import json
import logging
import os
import random
from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..errors import DungeonError, FileError, count_with_noun, retrying_with, shell_command
from ..level import Level
from ..level.navigation.start import find_start
from ..level.settings import Settings
from ..level.tiles import DRAWING_PREFIX
from ..mesh.surface import MAX_TRIANGLES, measure_mesh
from ..options import ENGINES, READING_FLAGS, VIEW_FLAGS
from ..progress import progress_line
from ..read import load
from ..read.image import normalize_mode, open_image, require_area
from ..read.series import without_storeys
from ..read.settings import load_settings
from . import fail

_MAX_LISTED, _MAX_LISTED_IN_JSON = 5, 100  # findings that `check` prints for each code
_EXPORT_FLAGS = ("lights", "engine", "scale", "square", "bed", "square_pixels")

log = logging.getLogger("dungeon3d")


def view(args: Namespace) -> None:
    """Open the levels in a window."""
    from .. import api

    levels = [_load(path, args) for path in _level_paths(args)]
    api.view(*levels, play=args.play, mute=args.mute, **_view_options(args))


def render(args: Namespace) -> None:
    """Draw a level without a window, and save the picture."""
    from .. import api
    from ..write.pictures import picture_format, write_picture

    output = args.output or Path(f"{args.level.stem}-{args.camera}.png")
    picture_format(output)
    level = _load(args.level, args)
    at = ("at",) * (level.storeys == 1)  # in a stack, it chooses the highest storey to draw
    unused = {"eye": (), "overview": at, "top": (*at, "yaw", "pitch")}[args.camera]
    _note_unused(args, unused, f"--camera {args.camera}")
    with progress_line(f"drawing {output.name}"):
        picture = api.render(
            level, args.size, camera=args.camera, time=args.time, **_view_options(args)
        )
        write_picture(picture, output, level.inputs)
    print(f"wrote {output} ({picture.width}×{picture.height})")


def export(args: Namespace) -> None:
    """Export the levels, and print the names and total size of the files."""
    from .. import api
    from ..write.formats import WrittenFiles, writer_for

    paths = _level_paths(args)
    taken = writer_for(args.output or Path("level.obj"), len(paths) > 1).options
    first, *later = (_load(path, args) for path in paths)
    level = [first, *later] if later else first
    output = args.output or paths[0].with_suffix(".obj")
    options = {key: value for key in _EXPORT_FLAGS if (value := getattr(args, key))}
    if ENGINES.get(args.engine) != (suffix := output.suffix.lower()):
        taken = tuple(key for key in taken if key != "engine")
    _note_unused(args, tuple(key for key in options if key not in taken), suffix)
    files = api.export(level, output, mesh=args.mesh, hide=args.hide, **options)
    if suffix == ".html":
        _note_mistakes([first, *later])
    size = sum(file.stat().st_size for file in files)
    amount = f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.1f} kB"
    summary = f": {files.summary}" if isinstance(files, WrittenFiles) and files.summary else ""
    print(f"wrote {_describe_files(files)} ({amount}){summary}")


def _note_mistakes(levels: list[Level]) -> None:
    """Warn of each level's first error or unreachable exit, before it goes to players."""
    from ..author.check import check_level

    for level in levels:
        for finding in check_level(level, 1).findings:
            if finding.severity == "error" or finding.code == "unreachable-exit":
                log.warning(f"{level.label}: {finding.message}; dungeon3d check says more")
                break


def _describe_files(files: list[Path]) -> str:
    """Describe an export's files in words: "a.obj, a.mtl and the textures in a_textures/"."""
    first, *others = files
    parts = [file for file in others if file.suffix == first.suffix != ".png"]
    textures = [file for file in others if file.parent != first.parent]
    words = [f"{first} to {parts[-1].name}" if parts else str(first)]
    words += [file.name for file in sorted({*others} - {*parts, *textures})]
    words += [f"the textures in {file.parent.name}/" for file in textures[:1]]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def info(args: Namespace) -> None:
    """Print a level's size, tile counts, start and mesh size, as text or JSON."""
    level = _load(args.level, args)
    with progress_line(f"measuring {args.level.name}"):
        start, (size, floors, is_estimate) = find_start(level), measure_mesh(level, args.mesh)
    if size.triangles > MAX_TRIANGLES:
        log.warning("this mesh is over the limit of 20 million triangles for an export")
    if args.json:
        facts = {
            "width": level.width,
            "height": level.height,
            "storeys": level.storeys,
            "tiles": level.tile_counts,
            "start": start
            and {key: getattr(start, key) for key in ("col", "row", "yaw", "storey")},
            "mesh": {"mode": args.mesh, **size._asdict()}
            | ({"estimated": True} if is_estimate else {}),
            "reading": _reading_json(level),
            "notes": level.notes,
        }
        if floors:
            facts["heights"] = floors
        print(json.dumps(facts))
        return
    where = start and f"column {start.col}, row {start.row}, yaw {start.yaw}"
    scale = f", {level.square_cells} to a square's side" * (level.square_cells > 1)
    if level.storeys > 1:
        scale += f", in {level.storeys} storeys"
        where = start and f"storey {start.storey}, {where}"
    print(f"size   {level.width}×{level.height} cells{scale}")
    print("tiles ", ", ".join(f"{count:,} {name}" for name, count in level.tile_counts.items()))
    for name in (name for name in level.tile_counts if name.startswith(DRAWING_PREFIX)):
        for storey in level.all_storeys:
            for row, col in np.argwhere(storey.grid == level.settings.index(name))[:1].tolist():
                print(f"       {name} is at {storey.source.place_name(col, row)}")
    if floors:
        print(f"floors at heights from {floors[0]:g} to {floors[1]:g}")
    print(f"start  {where or 'none, as there is no floor'}")
    amounts = (f"about {each / 1e6:.0f} million" if is_estimate else f"{each:,}" for each in size)
    print("mesh   {}: {} vertices, {} triangles".format(args.mesh, *amounts))


def check(args: Namespace) -> int:
    """Check each level for mistakes; return 1 if any has an error or cannot be read."""
    paths = _level_paths(args)
    if args.picture and len(paths) > 1:
        raise DungeonError("--picture draws one level; check the others without it")
    status = 0
    for path in paths:
        try:
            status |= _check_one(path, args)
        except DungeonError as error:  # go on to check the other levels
            status = fail(str(error))
    return status


def _check_one(path: Path, args: Namespace) -> int:
    """Print one level's findings and write its marked picture; return 1 if it has errors."""
    from ..author.check import check_level
    from ..author.marked import marked_picture
    from ..write.pictures import picture_format, write_picture

    if args.picture:
        picture_format(args.picture)
    level = _load_quietly(path, args)
    with progress_line(f"checking {path.name}"):
        report = check_level(level, _MAX_LISTED_IN_JSON if args.json else _MAX_LISTED)
    if args.picture:
        marks = marked_picture(level, report.findings, *map(_guessed_from, level.all_storeys))
        write_picture(marks, args.picture, level.inputs)
    if args.json:
        findings = [
            {name: value for name, value in finding._asdict().items() if value is not None}
            | {"pixel": level.all_storeys[finding.storey].source.pixel_of(*finding[2:4])}
            for finding in report.findings
        ]
        named = {"level": str(path)} if len(args.levels) > 1 else {}
        print(json.dumps(named | {"findings": findings, "omitted": report.omitted}))
    else:
        for number, (severity, code, col, row, message, _, storey) in enumerate(report.findings, 1):
            name = level.all_storeys[storey].place_name if storey else level.source.place_name
            print(f"{number}. {severity} at {name(col, row)}: {message} [{code}]")
        for code, count in report.omitted.items():
            print(f"... and {count:,} more [{code}]")
        totals = ", ".join(
            [count_with_noun(report.errors, "error"), count_with_noun(report.warnings, "warning")]
        )
        marked = f"; wrote {args.picture}" if args.picture else ""
        print(f"{path}: {totals if report.findings else 'no mistakes found'}{marked}", flush=True)
    # A misreading causes findings by the thousand, so the note on it comes last of all.
    for note in sorted(level.source.file_notes, key=lambda note: note == level.source.verdict):
        log.warning("%s: %s", path, note)
    return int(report.errors > 0)


def _guessed_from(level: Level) -> Image.Image | None:
    """Return a storey's own picture, if its cells are not simply that picture's pixels."""
    cells = level.source.cells
    if level.path and cells and (level.settings.auto or not cells.is_pixels):
        return normalize_mode(open_image(level.path, require_area))
    return None


def new(args: Namespace) -> None:
    """Generate a level and write it, with a settings file if it has a theme."""
    from ..author.generate import generate
    from ..write.files import write_files
    from ..write.painting import painting, painting_format
    from .theme_file import theme_settings_file

    painting_format(args.output)
    if os.path.lexists(args.output) and not args.force:
        raise FileError(args.output, "already exists; choose another name, or use --force")
    seed = random.randrange(100_000) if args.seed is None else args.seed
    settings, (width, height) = _themed_settings(args), args.size
    theme = settings.theme_files[-1] if settings.theme_files else None
    files, disposable = theme_settings_file(args.output, theme, args.force) if theme else ({}, [])
    with progress_line(f"painting {args.output.name}"):
        grid = generate(args.style, width, height, seed % 2**64, settings)
        files = {args.output: [painting(grid, settings, args.output)], **files}
    write_files(files, settings.theme_files, disposable)
    print(
        f"wrote {' and '.join(map(str, files))} ({args.style}, {width}×{height}, seed {seed}); "
        f"walk it with: {shell_command('view', args.output)}"
    )


def palette(args: Namespace) -> None:
    """Print the colours to paint with, or write them as a palette file or picture."""
    from ..author.palette import palette_file, palette_table, ready_tiles_note
    from ..write.files import write_files

    settings = _themed_settings(args)
    if args.output:
        write_files({args.output: [palette_file(settings, args.output)]})
    print(f"wrote {args.output}" if args.output else palette_table(settings))
    if settings.ready and not args.output:
        print(ready_tiles_note(settings))
    if settings.theme_files and not args.output:
        print(f"the theme's settings are in {settings.theme_files[-1]}")


def _themed_settings(args: Namespace) -> Settings:
    """Load the settings of `--theme`, or the built-in ones without it."""
    return load_settings(None, {"theme": args.theme} if args.theme else {}, {})


def _level_paths(args: Namespace) -> list[Path]:
    """Return the files that were given as levels, less the storeys of others."""
    return without_storeys(args.levels, args.config, args.storeys)


def _load(path: Path, args: Namespace) -> Level:
    """Load a level with the reading flags and log its notes."""
    level = _load_quietly(path, args)
    for note in level.notes:
        log.warning("%s: %s", path, note)
    return level


def _load_quietly(path: Path, args: Namespace) -> Level:
    """Load a level with the reading flags."""
    # A command that writes files is no way to try a reading out.
    command = args.command if args.command in ("check", "info") else "view"
    with progress_line(f"reading {path.name}"), retrying_with(command):
        return load(path, **{key: getattr(args, key) for key in READING_FLAGS})


def _reading_json(level: Level) -> dict[str, object]:
    """Return how the file was read, for JSON. The cell size and offset are in the file's units."""
    cells = level.source.coordinates or level.source.cells
    numbers = (cells.cell, *cells.offset) if cells else (1, 0, 0)
    cell, *offset = (int(each) if each == int(each) else round(each, 4) for each in numbers)
    scale = {"cell": cell, "offset": offset, "square_cells": level.square_cells}
    return scale | {"sure": level.source.is_sure}


def _view_options(args: Namespace) -> dict[str, Any]:
    """Collect the camera, shading, mesh and hiding flags as keywords for `view` and `render`."""
    return {key: getattr(args, key) for key in VIEW_FLAGS}


def _note_unused(args: Namespace, flags: tuple[str, ...], setting: str) -> None:
    """Warn of each of `flags` that was given but has no effect under `setting`."""
    for flag in flags:
        if getattr(args, flag) is not None:
            log.warning(f"--{flag.replace('_', '-')} does nothing with {setting}")
