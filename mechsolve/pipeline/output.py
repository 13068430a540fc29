"""The output folder. Files are made in a stage, and moved in only when all of them are whole.

A build destroys only a file that it wrote, that nobody has changed, and that cannot have been
handed out. Any other that has to go is set aside, and someone else's is never touched.
"""

import errno
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from enum import Enum
from itertools import count
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from mechsolve.pipeline import generated
from mechsolve.pipeline.generated import SET_ASIDE, STALE_HEADING, STALE_NOTICE, STATE
from mechsolve.pipeline.jobs import file_digest
from mechsolve.pipeline.names import caseless
from mechsolve.pipeline.replacing import replace_all
from mechsolve.pipeline.signals import uninterrupted
from mechsolve.spec.diagnostics import BadInput, Diagnostic

MOST_NAMES = 6  # of files, in a message
_LIST = f"{STATE}/written.json"
Warn = Callable[[str], None]


class Record(NamedTuple):
    """Of one file that was written."""

    digest: str
    sources: str  # a digest of the problems and settings that it is true to
    recipe: str = ""  # for what TeX made: a digest of all that TeX read
    public: bool = False  # from a handout-only build, so it holds no answer


class Reason(Enum):
    """Why a file is set aside."""

    EDITED = "changed since mechsolve wrote it"
    UNLISTED = "not known to be as mechsolve wrote it"
    HANDED_OUT = "it may have been handed out"
    ANSWERS = "a folder of handouts must hold no answer"


def some_of(names: Collection[str]) -> str:
    """The documents first."""
    order = sorted(names, key=lambda name: (name.count("/"), not name.endswith(".pdf"), name))
    listed, rest = ", ".join(order[:MOST_NAMES]), len(names) - MOST_NAMES
    return f"{listed} and {rest} more" if rest > 0 else listed


def cannot_write(error: OSError) -> str:
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    hint = "free some space" if full else "check the folder, and close what has its files open"
    place = f"{error.filename2 or error.filename}: " if error.filename else ""
    return f"{place}error: cannot write the output: {error.strerror}\n  hint: {hint}"


class Output:
    def __init__(self, folder: Path, stage: Path, private: Path | None, warn: Warn) -> None:
        """`private` is given if the folder is for students: what is set aside goes there."""
        self.folder, self.stage, self.state = folder, stage, folder / STATE
        self.private, self.public = private, private is not None
        self.warn = warn
        self.cache = cache_folder(folder, self.public)
        self.earlier = _records(folder)
        self.made: dict[str, Record] = {}

    def write(self, name: str, content: str | bytes, sources: str) -> None:
        file = self.stage / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        self.add(name, sources)

    def add(self, name: str, sources: str, recipe: str = "") -> None:
        """A file that is already in the stage."""
        self.made[name] = Record(file_digest(self.stage / name), sources, recipe, self.public)

    def keep(self, names: Collection[str], sources: str, recipe: str) -> bool:
        """Takes over files of the last build, if all came from this recipe and are unharmed."""
        if not all(self._is_intact(n) and self.earlier[n].recipe == recipe for n in names):
            return False
        self.made |= {
            n: Record(self.earlier[n].digest, sources, recipe, self.public) for n in names
        }
        return True

    def commit(self, is_current: Callable[[str, Record], bool], whole: bool = False) -> list[str]:
        """Of the earlier files, those that are no longer current go. Returns those deleted.

        A `whole` build for students also clears the folder of all that may hold an answer.
        """
        self._follow_respellings()
        changed = [n for n, r in self.made.items() if file_digest(self.folder / n) != r.digest]
        self._refuse_overwriting(changed)
        left = {name: record for name, record in self.earlier.items() if name not in self.made}
        answers = self._answers(left) if whole and self.public else set()
        gone = answers | {name for name, record in left.items() if not is_current(name, record)}
        deleted = sorted(name for name in gone if (self.folder / name).is_file())
        set_aside = {
            name: reason
            for name in (*changed, *deleted)
            if (reason := self._reason_to_keep(name, name in answers))
        }
        # After a kill, this list still has every file, old or new.
        changes: dict[str, Path | None] = {_LIST: self._listed(self.made | self.earlier)}
        # The PDFs come last, so a viewer that reloads one finds the other files ready.
        changes |= {n: self.stage / n for n in sorted(changed, key=lambda n: n.endswith(".pdf"))}
        changes |= dict.fromkeys(deleted)
        after = self._listed({name: left[name] for name in left.keys() - gone} | self.made)
        scratch, place = Path(tempfile.mkdtemp(dir=self.stage)), self._place_aside()
        with uninterrupted():
            replace_all(self.folder, changes, scratch, set_aside, place)
            after.replace(self.folder / _LIST)
            if whole and self.public:
                self._clear_private_state()
            for reason in Reason:
                if names := [name for name, own in set_aside.items() if own is reason]:
                    self.warn(f"Set aside in {place} ({reason.value}): {some_of(names)}")
        return [name for name in deleted if name not in set_aside]

    def _follow_respellings(self) -> None:
        """On macOS and Windows, a problem renamed from Block to block keeps its folder."""
        spellings = {caseless(name): name for name in self.made}
        for name in self.earlier.keys() - self.made.keys():
            new = spellings.get(caseless(name))
            if new and _are_one_file(self.folder / name, self.folder / new):
                self.earlier[new] = self.earlier.pop(name)

    def _answers(self, left: dict[str, Record]) -> set[str]:
        public = {name for name, record in left.items() if record.public}
        found = {*left, *generated.answers_in(self.folder)}
        return found - public - self.made.keys() - {STALE_NOTICE}

    def _clear_private_state(self) -> None:
        if (cache := cache_folder(self.folder, public=False)).exists():
            shutil.rmtree(cache)
        (self.state / "failed.log").unlink(missing_ok=True)

    def _is_intact(self, name: str) -> bool:
        return name in self.earlier and file_digest(self.folder / name) == self.earlier[name].digest

    def _reason_to_keep(self, name: str, holds_answers: bool) -> Reason | None:
        if not (self.folder / name).exists():
            return None
        if holds_answers:
            return Reason.ANSWERS
        if not self._is_intact(name):
            return Reason.EDITED if name in self.earlier else Reason.UNLISTED
        # A handout or key follows each edit of its problems, but other variants are other sheets.
        is_lost = generated.is_of_variants if name in self.made else generated.is_sheet_or_key
        return Reason.HANDED_OUT if is_lost(name) else None

    def _place_aside(self) -> Path:
        """A new folder each time, so that nothing in an earlier one is overwritten."""
        parent, now = (self.private or self.folder) / SET_ASIDE, f"{datetime.now():%Y-%m-%d-%H%M%S}"
        name = f"{self.folder.resolve().name}-{now}" if self.public else now
        places = (parent / (f"{name}-{k}" if k > 1 else name) for k in count(1))
        return next(place for place in places if not os.path.lexists(place))

    def _listed(self, records: dict[str, Record]) -> Path:
        handle, name = tempfile.mkstemp(dir=self.stage)
        with open(handle, "w", encoding="ascii") as file:
            json.dump(records, file, indent=0, sort_keys=True)
        return Path(name)

    def _refuse_overwriting(self, names: list[str]) -> None:
        hint = "move it away, or choose another folder with --out"
        message = "this is in the way, and mechsolve did not write it"
        foreign = [self.folder / name for name in names if self._is_foreign(name)]
        if foreign:
            raise BadInput(*(Diagnostic(file, 1, message, hint) for file in foreign))

    def _is_foreign(self, name: str) -> bool:
        file = self.folder / name
        if not file.is_file():
            return os.path.lexists(file)
        return name not in self.earlier and not generated.looks_generated(self.folder, name)

    def mark_stale(self, reason: str) -> None:
        """Says so beside the last good output, which stays as it is."""
        if self.earlier and not self._is_foreign(STALE_NOTICE):
            self.made.clear()
            self.write(STALE_NOTICE, f"{STALE_HEADING}\n{reason}\n", "")
            self.commit(lambda *_: True)


def holds_handouts_alone(folder: Path) -> bool:
    listed = _records(folder)
    return "handout.tex" in listed and not listed.keys() & {"manual.tex", "key.tex"}


def _records(folder: Path) -> dict[str, Record]:
    try:
        listed = json.loads((folder / _LIST).read_bytes())
        return {name: Record(*entry) for name, entry in listed.items() if _is_inside(name)}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def cache_folder(folder: Path, public: bool) -> Path:
    return folder / STATE / ("statements" if public else "cache")


@contextmanager
def opened(
    folder: Path, say: Warn = print, warn: Warn = print, private: Path | None = None
) -> Iterator[Output]:
    """One command at a time has the folder; another waits its turn."""
    (folder / STATE).mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / STATE / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        say(f"Waiting for another build in {folder} to finish.")
        lock.acquire()
    try:
        for abandoned in (folder / STATE).glob("stage-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory("", "stage-", folder / STATE, True) as stage:
            yield Output(folder, Path(stage), private, warn)
    finally:
        lock.release()


def _is_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts


def _are_one_file(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and first.samefile(second)
