"""All file output. A failed write leaves the old files intact, and users' own work is backed up."""

import filecmp
import itertools
import logging
import os
import secrets
import shutil
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import FileError
from .signals import cleanup_on_signals
from .signatures import ByteStream as ByteStream
from .signatures import is_signed, sign

# Seconds between attempts to rename a file; on Windows a virus scanner holds new files briefly.
_RETRY_PAUSES = (0.02, 0.05, 0.1, 0.3, 0.5)

log = logging.getLogger("dungeon3d")


class DescribedFiles(dict[Path, ByteStream]):
    """An exporter's files by path, with a short `summary` of their content to show the user."""

    def __init__(self, summary: str) -> None:
        self.summary = summary


class _StagedFile(NamedTuple):
    """A temporary file that is ready to be renamed over its destination."""

    path: Path  # as the user named it
    target: Path  # with links followed
    temporary: Path
    old_copy: Path | None  # of the file to be replaced, for rolling back


def write_files(
    files: Mapping[Path, ByteStream], inputs: Iterable[Path] = (), disposable: Collection[Path] = ()
) -> None:
    """Write every file or none. Folders are made as needed; `inputs` are never overwritten.

    Each file is signed. An old file without a valid signature may be the user's own work, so it is
    kept beside the new one as a `.bak`, with a note, unless it is listed as `disposable`.
    """
    inputs = list(inputs)
    for path in files:
        with _as_file_error(path):
            _require_writable(path, inputs)
    staged: list[_StagedFile] = []
    backups: dict[Path, Path] = {}
    with cleanup_on_signals(), ExitStack() as scratch, ExitStack() as undo:
        for path, chunks in files.items():
            with _as_file_error(path):
                file = _stage(path, chunks, scratch, needs_old_copy=len(staged) + 1 < len(files))
                if path not in disposable and _needs_backup(file):
                    backups[path] = _backup_name(path)
                    _copy(path, backups[path], undo)
            staged.append(file)
        _commit(staged, undo)
    for path, backup in backups.items():
        log.warning(f"{path} may have held your own work, so the old file is kept as {backup.name}")


def _needs_backup(file: _StagedFile) -> bool:
    """Return whether replacing the destination would lose anything that we did not write."""
    if not file.target.exists() or not file.target.stat().st_size:
        return False
    return not (is_signed(file.target) or filecmp.cmp(file.target, file.temporary, shallow=False))


def _stage(path: Path, chunks: ByteStream, scratch: ExitStack, needs_old_copy: bool) -> _StagedFile:
    """Write `chunks` to a temporary file beside `path`. `scratch` deletes the leftovers."""
    target = Path(os.path.realpath(path))
    for folder in reversed(target.parents):
        if not folder.exists():
            scratch.callback(_remove, folder)  # a no-op once it holds the new files
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary, old_copy = (
        target.with_name(f".dungeon3d-{secrets.token_hex(6)}.part") for _ in range(2)
    )
    scratch.callback(_remove, temporary)
    with temporary.open("xb") as stream:
        stream.writelines(sign(chunks, path.suffix.lower()))
    if target.exists():
        shutil.copymode(target, temporary)
        if needs_old_copy:
            _copy(target, old_copy, scratch)
            return _StagedFile(path, target, temporary, old_copy)
    return _StagedFile(path, target, temporary, None)


def _commit(staged: list[_StagedFile], undo: ExitStack) -> None:
    """Rename each temporary file into place; unless all succeed, roll back those that did."""
    try:
        for file in staged:
            with _as_file_error(
                file.path, "; if another program has this file open, close it there"
            ):
                _rename(file.temporary, file.target)
    finally:
        done = [file for file in staged if not file.temporary.exists()]
        if len(done) == len(staged):
            undo.pop_all()
        else:
            for file in done:
                _roll_back(file, undo)


def _roll_back(file: _StagedFile, undo: ExitStack) -> None:
    """Restore the file that a swap replaced, or delete the new file if there was none."""
    try:
        if file.old_copy:
            _rename(file.old_copy, file.target)
        else:
            file.target.unlink()
    except OSError:
        undo.pop_all()  # a backup may now be the only copy


def _rename(source: Path, target: Path) -> None:
    """Rename `source` over `target`, retrying for a second while permission is denied."""
    for pause in _RETRY_PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def _copy(source: Path, copy: Path, cleanup: ExitStack) -> None:
    """Copy a file, and register the copy for deletion by `cleanup`."""
    cleanup.callback(_remove, copy)
    shutil.copy2(source, copy)


def _remove(path: Path) -> None:
    """Delete a file or an empty folder, ignoring failure."""
    with suppress(OSError):
        path.rmdir() if path.is_dir() else path.unlink()


def numbered(name: str, separator: str = "_") -> Iterator[str]:
    """Yield NAME, NAME_2, NAME_3 and so on without end."""
    yield name
    yield from (f"{name}{separator}{number}" for number in itertools.count(2))


def _backup_name(path: Path) -> Path:
    """Return the first unused name of NAME.bak, NAME.2.bak, NAME.3.bak and so on."""
    names = (path.with_name(f"{name}.bak") for name in numbered(path.name, "."))
    return next(name for name in names if not os.path.lexists(name))


@contextmanager
def _as_file_error(path: Path, advice: str = "") -> Iterator[None]:
    """Turn an `OSError` within the block into a `FileError` that names `path`."""
    try:
        yield
    except OSError as error:
        raise FileError(path, f"cannot write: {error.strerror or error}{advice}") from error


def _require_writable(path: Path, inputs: list[Path]) -> None:
    """Raise `FileError` if `path` is a folder, a device, read-only or one of the `inputs`."""
    if not path.exists():
        return
    if not path.is_file():
        raise FileError(path, "cannot write: a folder or a device has this name")
    if any(source.exists() and path.samefile(source) for source in inputs):
        raise FileError(path, "the level is read from this file; choose another name")
    if not os.access(path, os.W_OK):
        raise FileError(path, "cannot write: the file is read-only")
