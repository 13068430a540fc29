"""Tells what a file in an output folder is, by its name and by its content."""

import re
from collections.abc import Iterator
from pathlib import Path

STATE = ".mechsolve"
STALE_NOTICE = "OUT-OF-DATE.txt"
STALE_HEADING = "The documents in this folder are older than their sources:"
SET_ASIDE = "set-aside"

_VARIANTS = re.compile(r"variants(\.csv|-(handout|key|sheets/\d+)\.(tex|pdf))|_plots/\d+-\d+/[^/]+")
_HANDOUT_OR_KEY = re.compile(r"([^/]+/)?(handout|key)\.(tex|pdf)")
_ANSWERS = (
    *(
        f"{stem}.{ending}"
        for stem in ("manual", "key", "variants-key", "preview", "*/solution", "*/key")
        for ending in ("tex", "pdf", "log")
    ),
    "variants.csv",
    "*/results.json",
)
_SIGNATURE = rb".{0,200}Written by mechsolve"
_MARKS = {
    ".tex": _SIGNATURE,
    ".py": _SIGNATURE,
    ".m": _SIGNATURE,
    ".log": rb".*\nmechsolve: problem ",
    ".json": rb'\{\s*"format": \d+,\s*"verified": ',
    ".csv": rb"(\xef\xbb\xbf)?variant,[^\n]+: ",
    ".txt": STALE_HEADING.encode(),
}


def is_of_variants(name: str) -> bool:
    return bool(_VARIANTS.fullmatch(name))


def is_sheet_or_key(name: str) -> bool:
    return is_of_variants(name) or bool(_HANDOUT_OR_KEY.fullmatch(name))


def looks_generated(folder: Path, name: str) -> bool:
    """For a file that is not on the folder's list. It may have been edited since."""
    file = folder / name
    if file.suffix not in (".pdf", ".png"):
        return _is_marked(file)
    if _is_marked(file.with_suffix(".tex")):
        return b"(LaTeX with hyperref)" in file.read_bytes()
    documents = {*folder.glob("*.tex"), *file.parent.glob("*.tex")}
    return any(file in _plots_of(document) for document in documents if _is_marked(document))


def answers_in(folder: Path) -> Iterator[str]:
    """Solutions and keys, their plots, and all that was set aside here, listed or not."""
    for file in (file for pattern in _ANSWERS for file in folder.glob(pattern)):
        is_another_output = file.parent != folder and (file.parent / STATE / "cache").exists()
        name = file.relative_to(folder).as_posix()
        if file.is_file() and not is_another_output and looks_generated(folder, name):
            plots = _plots_of(file) if file.suffix == ".tex" else []
            yield from (own.relative_to(folder).as_posix() for own in (file, *plots))
    for file in folder.glob(f"{SET_ASIDE}/????-??-??-*/**/*"):
        if file.is_file():
            yield file.relative_to(folder).as_posix()


def plots_named(tex: str) -> set[str]:
    """Each problem's heading gives the folder of the plots that follow it."""
    folder, named = "", set()
    for heading, name in re.findall(r"\}\{(\w[\w/-]*/)\}$|\{([\w.-]+\.p[dn][fg])\}", tex, re.M):
        folder = heading or folder
        named.add(folder + name)
    return named


def _plots_of(document: Path) -> list[Path]:
    names = plots_named(document.read_text("utf-8", "replace"))
    return list(filter(Path.is_file, (document.parent / name for name in names)))


def _is_marked(file: Path) -> bool:
    mark = _MARKS.get(file.suffix)
    return bool(mark and file.is_file() and re.match(mark, file.read_bytes(), re.DOTALL))
