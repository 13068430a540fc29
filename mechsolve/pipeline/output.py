"""The output folder. Files are made aside, and moved in only when all of them are whole."""

import json
import os
import shutil
import signal
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from filelock import FileLock, Timeout

from mechsolve.pipeline.jobs import file_digest
from mechsolve.spec.diagnostics import BadInput, Diagnostic

STATE = ".mechsolve"
STALE_NOTICE = "OUT-OF-DATE.txt"
SIGNATURE = b"Written by mechsolve"


class Record(NamedTuple):
    """Of one file that was written."""

    digest: str
    sources: str  # a digest of the problems and settings that it is true to
    recipe: str = ""  # for what TeX made: a digest of all that TeX read


class Output:
    def __init__(self, folder: Path, stage: Path) -> None:
        self.folder, self.stage, self.state = folder, stage, folder / STATE
        self.earlier = self._records()
        self.made: dict[str, Record] = {}

    def _records(self) -> dict[str, Record]:
        try:
            listed = json.loads((self.state / "written.json").read_bytes())
            return {name: Record(*entry) for name, entry in listed.items() if _is_inside(name)}
        except (OSError, ValueError, TypeError, AttributeError):
            return {}

    def write(self, name: str, content: str | bytes, sources: str) -> None:
        file = self.stage / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        self.add(name, sources)

    def add(self, name: str, sources: str, recipe: str = "") -> None:
        """A file that is already in the stage."""
        self.made[name] = Record(file_digest(self.stage / name), sources, recipe)

    def keep(self, names: Collection[str], sources: str, recipe: str) -> bool:
        """Takes over files of the last build, if all came from this recipe and are unharmed."""
        kept = {name: Record(file_digest(self.folder / name), sources, recipe) for name in names}
        for name, record in kept.items():
            earlier = self.earlier.get(name)
            if not earlier or earlier._replace(sources=sources) != record:
                return False
        self.made |= kept
        return True

    def commit(self, is_current: Callable[[str, Record], bool]) -> list[str]:
        """Of the earlier files, those that are no longer current go. Returns their names."""
        changed = [n for n, r in self.made.items() if file_digest(self.folder / n) != r.digest]
        self._refuse_overwriting(changed)
        left = {name: record for name, record in self.earlier.items() if name not in self.made}
        stale = [name for name, record in left.items() if not is_current(name, record)]
        records = {name: left[name] for name in left.keys() - stale} | self.made
        # All that needs room on the disk comes before the first file is replaced.
        for name in changed:
            _flush(self.stage / name)
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        during, after = self._listed(self.made | self.earlier), self._listed(records)
        with _uninterrupted():
            during.replace(self.state / "written.json")
            for name in sorted(changed, key=lambda name: name.endswith(".pdf")):
                (self.stage / name).replace(self.folder / name)
            removed = [name for name in stale if self._remove(name)]
            after.replace(self.state / "written.json")
        return removed

    def _listed(self, records: dict[str, Record]) -> Path:
        handle, name = tempfile.mkstemp(dir=self.stage)
        with open(handle, "w", encoding="ascii") as file:
            json.dump(records, file, indent=0, sort_keys=True)
        return Path(name)

    def _remove(self, name: str) -> bool:
        """A file that someone has changed since is theirs."""
        if file_digest(self.folder / name) != self.earlier[name].digest:
            return False
        (self.folder / name).unlink()
        for parent in PurePosixPath(name).parents[:-1]:
            with suppress(OSError):
                (self.folder / parent).rmdir()
        return True

    def _refuse_overwriting(self, names: list[str]) -> None:
        hint = "move it away, or choose another folder with --out"
        message = "this is in the way, and mechsolve did not write it"
        foreign = [self.folder / name for name in names if self._is_foreign(name)]
        if foreign:
            raise BadInput(*(Diagnostic(file, 1, message, hint) for file in foreign))

    def _is_foreign(self, name: str) -> bool:
        """Where the list of files has been lost, a signed .tex file vouches for its folder."""
        file = self.folder / name
        if not file.is_file():
            return file.exists()
        if name in self.earlier:
            return False
        witnesses = [] if self.earlier else list(file.parent.glob("*.tex"))
        return not any(map(_is_signed, [file] if file.suffix == ".tex" else witnesses))

    def mark_stale(self, reason: str) -> None:
        """Says so beside the last good output, which stays as it is."""
        if self.earlier and not self._is_foreign(STALE_NOTICE):
            text = f"The documents in this folder are older than their sources:\n{reason}\n"
            self.write(STALE_NOTICE, text, "")
            self.made = {STALE_NOTICE: self.made[STALE_NOTICE]}
            self.commit(lambda *_: True)


@contextmanager
def opened(folder: Path, waiting: Callable[[], None] = lambda: None) -> Iterator[Output]:
    """One command at a time has the folder; another waits its turn."""
    (folder / STATE).mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / STATE / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        waiting()
        lock.acquire()
    try:
        for abandoned in (folder / STATE).glob("stage-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory("", "stage-", folder / STATE, True) as stage:
            yield Output(folder, Path(stage))
    finally:
        lock.release()


def _is_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts


def _is_signed(file: Path) -> bool:
    return file.is_file() and SIGNATURE in file.read_bytes()[:200]


def _flush(file: Path) -> None:
    with file.open("rb+") as stream:
        os.fsync(stream.fileno())


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C waits until every file has been moved."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)
