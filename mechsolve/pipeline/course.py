"""Finds the problem files and manual.toml, and puts the problems in chapters and in order."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.prose import typesets
from mechsolve.pipeline.names import caseless, composed
from mechsolve.spec.diagnostics import BadInput, Diagnostic
from mechsolve.spec.manual import FILE_NAME, Manual, read_manual
from mechsolve.spec.working import Working

_OTHER_TOML = (FILE_NAME, "pyproject.toml", "ruff.toml", "pixi.toml", "uv.toml", "taplo.toml")


class Chapter(NamedTuple):
    title: str  # empty where the course has no chapters
    files: list[Path]


@dataclass(frozen=True)
class Course:
    manual: Manual
    folder: Path  # that of manual.toml, or else the one that holds the problems
    chapters: list[Chapter]
    warnings: list[Diagnostic] = field(default_factory=list)

    @property
    def numbers(self) -> dict[Path, str]:
        """Each file, in order, with the number that the documents give it."""
        return {
            file: f"{index}.{place}" if chapter.title else str(place)
            for index, chapter in enumerate(self.chapters, 1)
            for place, file in enumerate(chapter.files, 1)
        }

    def is_for_students(self, editions: Sequence[str]) -> bool:
        """Whether the handout is built alone. With no editions, those of manual.toml are."""
        return set(editions or self.manual.editions) == {"handout"}


def read_course(paths: Sequence[Path]) -> Course:
    """With no paths, the folder `problems`, or else the current one."""
    paths = [path.parent if path.name.lower() == FILE_NAME else path for path in paths]
    paths = paths or [Path("problems") if Path("problems").is_dir() else Path()]
    files = problem_files(paths)
    found = find_manual(paths)
    manual = read_manual(found) if found else Manual()
    if manual.chapters:
        return _as_listed(manual, files)
    return Course(manual, found.parent if found else _home(paths), _by_folder(paths, files))


def working_of(manual: Manual, file: Path) -> Working:
    """What the course sets for a problem: its chapter's method, and the answers' figures."""
    spelt = Path(composed(file.resolve()))
    for listing in manual.chapters:
        assert manual.source is not None
        root = manual.source.file.parent
        if any(_listed_as(root, entry)(spelt) for _, entry in listing.entries):
            return Working(listing.method or manual.method, manual.figures)
    return Working(manual.method, manual.figures)


def _listed_as(root: Path, entry: str) -> Callable[[Path], bool]:
    """Whether an entry of manual.toml names a file, or a folder that holds it."""
    name, place = composed(entry), composed((root / entry).resolve())
    return lambda file: name in (file.stem, file.name) or file.is_relative_to(place)


def find_manual(paths: Sequence[Path]) -> Path | None:
    """The nearest, in the folder that holds all the paths or in one above it."""
    try:
        common = Path(os.path.commonpath(list(map(_folder_of, paths))))
    except ValueError:
        return None
    return next(filter(None, map(manual_in, (common, *common.parents))), None)


def manual_in(folder: Path) -> Path | None:
    """Its name may be in any case, as it may on macOS and Windows."""
    try:
        names = sorted(name for name in os.listdir(folder) if name.lower() == FILE_NAME)
    except OSError:
        names = [FILE_NAME]
    files = [_from_here(folder / name) for name in names if (folder / name).is_file()]
    if len(files) > 1:
        message = f"{files[-1]} holds the course's settings too"
        raise BadInput(Diagnostic(files[0], 1, message, "keep one of the two, or rename it"))
    return files[0] if files else None


def _home(paths: Sequence[Path]) -> Path:
    folder = _folder_of(paths[0])
    return _from_here(folder.parent if folder.name == "problems" else folder)


def _folder_of(path: Path) -> Path:
    return Path(os.path.abspath(path if path.is_dir() else path.parent))


def _from_here(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def problem_files(paths: Iterable[Path]) -> list[Path]:
    """In the order given; a folder's files in the natural order of their paths."""
    files: dict[Path, Path] = {}
    complaints = []
    for path in paths:
        found = sorted(_problems_in(path), key=natural_order) if path.is_dir() else [path]
        if not found:
            hint = "name a .toml file, or a folder that holds some; `mechsolve new` starts one"
            complaints.append(Diagnostic(path, 1, "the folder holds no problem files", hint))
        for file in found:
            files.setdefault(file.resolve(), file)
    by_name: dict[str, Path] = {}
    for file in files.values():
        hint = "rename it: the name is that of its folder in the output"
        first = by_name.setdefault(caseless(file.stem), file)
        if first != file:
            complaints.append(Diagnostic(file, 1, f"{first} has the same name", hint))
        elif file.stem.startswith("."):
            complaints.append(Diagnostic(file, 1, "the name begins with a full stop", hint))
    if complaints:
        raise BadInput(*complaints)
    return list(files.values())


def natural_order(path: Path) -> list[list[str | int]]:
    """So that 2-particles comes before 10-arms."""
    return [
        [int(run) if index % 2 else run for index, run in enumerate(re.split(r"([0-9]+)", name))]
        for name in (*map(caseless, path.with_suffix("").parts), composed(path))
    ]


def _problems_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        is_environment = "pyvenv.cfg" in names
        folders[:] = [name for name in folders if name[0] != "." and not is_environment]
        for name in names:
            own = name[0] != "." and name.lower() not in _OTHER_TOML
            if own and name.lower().endswith(".toml"):
                yield Path(parent, name)


def _by_folder(paths: Sequence[Path], files: list[Path]) -> list[Chapter]:
    """Each folder is a chapter, if folders were given and the problems lie in several."""
    runs = [(folder, list(own)) for folder, own in groupby(files, lambda file: file.parent)]
    if len(runs) < 2 or not all(path.is_dir() for path in paths):
        return [Chapter("", files)]
    folders: dict[Path, list[Path]] = {}
    for folder, own in runs:
        folders.setdefault(folder, []).extend(own)
    return [Chapter(_folder_title(folder), own) for folder, own in folders.items()]


def _folder_title(folder: Path) -> str:
    name = composed(folder.resolve().name)
    words = re.sub(r"^\d+[-_. ]+", "", name).replace("-", " ").replace("_", " ")
    readable = words.strip() and all(map(typesets, words))
    return (words[0].upper() + words[1:]).replace("$", r"\$") if readable else "Problems"


def _as_listed(manual: Manual, files: list[Path]) -> Course:
    """Only the files that were asked for; any that manual.toml leaves out come last."""
    assert manual.source is not None
    root, left = manual.source.file.parent, {file.resolve(): file for file in files}
    known = [file.resolve() for file in sorted(_problems_in(root), key=natural_order)]
    known += [file for file in left if file not in known]
    spellings = {file: Path(composed(file)) for file in known}
    chapters, faults = [], []
    for listing in manual.chapters:
        own = []
        for path, entry in listing.entries:
            is_listed = _listed_as(root, entry)
            found = [file for file, spelt in spellings.items() if is_listed(spelt)]
            if not found and not (root / entry).is_dir():
                names = [spelt.stem for spelt in spellings.values()]
                hint = suggestion(composed(entry), names, "name a problem, file or folder")
                faults.append(Fault(f'there is no problem "{entry}"', hint, path))
            own += [left.pop(file) for file in found if file in left]
        chapters.append(Chapter(listing.title, own))
    manual.source.refuse(faults)
    hint = f"add it to {manual.source.file}"
    warnings = [
        Diagnostic(file, 1, "the problem is not listed, so it comes last", hint, "warning")
        for file in left.values()
    ]
    if not chapters[-1].title:
        chapters[-1].files.extend(left.values())
    elif left:
        chapters.append(Chapter("Further problems", list(left.values())))
    return Course(manual, root, chapters, warnings)
