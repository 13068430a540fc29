"""Replaces and deletes the files of a folder: all of them, or none."""

import os
import shutil
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from mechsolve.spec.diagnostics import BadInput, Diagnostic

Changes = Mapping[str, Path | None]  # the file that takes each name's place, or None to delete it


def replace_all(
    folder: Path, changes: Changes, scratch: Path, saved: Collection[str], aside: Path
) -> None:
    """The files named in `saved` are first copied to `aside`. Raises BadInput if any is open.

    Each file is replaced by one rename, so a kill leaves it whole, whether old or new.
    """
    done: list[str] = []
    try:
        # All that needs room on the disk comes before the first file is replaced.
        _prepare(folder, changes, scratch)
        for name in saved:
            _copy(scratch / name, aside / name)
            _flush(aside / name)
        _apply(folder, changes, done)
    except BaseException:
        for name in reversed(done):
            _put(scratch / name if (scratch / name).exists() else None, folder / name)
        # Only now that every original is back.
        shutil.rmtree(aside, ignore_errors=True)
        _prune(aside.parent.parent, [f"{aside.parent.name}/{aside.name}"])
        raise
    finally:
        _prune(folder, changes)


def _prepare(folder: Path, changes: Changes, scratch: Path) -> None:
    for name, new in changes.items():
        file = folder / name
        if new:
            _flush(new)
            file.parent.mkdir(parents=True, exist_ok=True)
        try:
            if file.exists():
                _copy(file, scratch / name)
        except PermissionError:
            raise _open_elsewhere([file]) from None


def _apply(folder: Path, changes: Changes, done: list[str]) -> None:
    """It goes on past a file that is open, so that one message can name them all."""
    held = []
    for name, new in changes.items():
        try:
            _put(new, folder / name)
            done.append(name)
        except PermissionError:
            held.append(folder / name)
    if held:
        raise _open_elsewhere(held)


def _open_elsewhere(files: Iterable[Path]) -> BadInput:
    """Windows neither replaces nor deletes a file that a viewer or a spreadsheet has open."""
    message = "this file is open in another program, or read-only, so nothing was published"
    return BadInput(*(Diagnostic(f, 1, message, f"close {f.name}, and try again") for f in files))


def _put(new: Path | None, file: Path) -> None:
    if new:
        new.replace(file)
    else:
        file.unlink()


def _copy(file: Path, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, copy)
    times = file.stat()
    os.utime(copy, ns=(times.st_atime_ns, times.st_mtime_ns))


def _prune(folder: Path, names: Iterable[str]) -> None:
    """Removes the folders around these files that are empty."""
    parents = {parent for name in names for parent in PurePosixPath(name).parents[:-1]}
    for parent in sorted(parents, reverse=True):
        with suppress(OSError):
            (folder / parent).rmdir()


def _flush(file: Path) -> None:
    with file.open("rb+") as stream:
        os.fsync(stream.fileno())
