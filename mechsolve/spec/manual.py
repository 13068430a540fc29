"""manual.toml: what a course's documents are called, and how they are laid out."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from mechsolve.model.faults import Fault, KeyPath, suggestion
from mechsolve.model.methods import Method
from mechsolve.model.prose import as_prose
from mechsolve.spec.kinds import check_format
from mechsolve.spec.source import Source, read_source
from mechsolve.spec.working import Working, read_figures, read_method

FILE_NAME = "manual.toml"
EDITIONS = ("solutions", "handout", "key")
CHOICES = {"paper": ("a4", "letter"), "derivatives": ("dots", "primes")}
WORDS = ("title", "course", "author")
KEYS = ["format", *WORDS, *CHOICES, "editions", "time_limit", "problems", "chapters"]
KEYS += ["method", "figures"]
LONGEST_TIME_LIMIT = 86400


class Listing(NamedTuple):
    title: str
    entries: list[tuple[KeyPath, str]]  # names, files and folders, each with its key
    method: Method | None = None


@dataclass(frozen=True)
class Manual:
    source: Source | None = None
    title: str = ""
    course: str = ""
    author: str = ""
    paper: str = "a4"
    derivatives: str = "dots"
    editions: tuple[str, ...] = ("solutions",)
    time_limit: float = 600  # seconds for one problem
    chapters: tuple[Listing, ...] = ()
    method: Method | None = None  # where a chapter has none
    figures: int = Working().figures

    @property
    def templates(self) -> Path | None:
        folder = self.source.file.parent / "templates" if self.source else None
        return folder if folder and folder.is_dir() else None


def read_manual(file: Path) -> Manual:
    source = read_source(file)
    check_format(source)
    faults = _unknown_keys(source.data, KEYS, ())
    readers: dict[str, Callable[[Any], Any]] = dict.fromkeys(WORDS, as_prose) | {
        "paper": lambda raw: _choice(raw, CHOICES["paper"]),
        "derivatives": lambda raw: _choice(raw, CHOICES["derivatives"]),
        "editions": _editions,
        "time_limit": _seconds,
        "method": read_method,
        "figures": read_figures,
        "problems": lambda raw: (Listing("", _entries(raw, ("problems",))),),
        "chapters": lambda raw: _chapters(raw, faults),
    }
    found: dict[str, Any] = {}
    for key in (key for key in source.data if key in readers):
        try:
            found["chapters" if key == "problems" else key] = readers[key](source.data[key])
        except Fault as fault:
            faults.append(Fault(f"{key}: {fault.message}", fault.hint, (key,)))
    if "problems" in source.data and "chapters" in source.data:
        hint = "list the problems in their chapters"
        faults.append(Fault("there are both `problems` and [[chapters]]", hint, ("problems",)))
    source.refuse(faults)
    return Manual(source, **found)


def _unknown_keys(table: dict[str, Any], keys: list[str], path: KeyPath) -> list[Fault]:
    return [
        Fault(f'the key "{key}" is not known here', suggestion(key, keys), (*path, key))
        for key in table
        if key not in keys
    ]


def _choice(raw: object, choices: tuple[str, ...]) -> str:
    word = str(raw).strip().lower()
    if word not in choices:
        raise Fault(f'"{raw}" is not one of the choices', suggestion(word, choices))
    return word


def _editions(raw: object) -> tuple[str, ...]:
    words = raw if isinstance(raw, list) and raw else [raw]
    return tuple(_choice(word, EDITIONS) for word in words)


def _seconds(raw: object) -> float:
    if isinstance(raw, bool) or not isinstance(raw, int | float):
        raise Fault("this must be a number of seconds", "write time_limit = 600")
    if not 0 < raw <= LONGEST_TIME_LIMIT:
        raise Fault(f"{raw} is out of range", f"keep it above 0 and up to {LONGEST_TIME_LIMIT}")
    return raw


def _entries(raw: object, path: KeyPath) -> list[tuple[KeyPath, str]]:
    entries = [raw] if isinstance(raw, str) else raw
    if not isinstance(entries, list) or not all(isinstance(e, str) and e for e in entries):
        hint = 'write problems = ["pendulum", "week-2/"]: names, files or folders'
        raise Fault("a list of problems is needed", hint)
    return [((*path, index), entry) for index, entry in enumerate(entries)]


def _chapters(raw: object, faults: list[Fault]) -> tuple[Listing, ...]:
    if not isinstance(raw, list) or not all(isinstance(table, dict) for table in raw):
        raise Fault("this must be a list of tables", "begin each with [[chapters]]")
    found = []
    for index, table in enumerate(raw):
        path = ("chapters", index)
        faults += _unknown_keys(table, ["title", "problems", "method"], path)
        try:
            if not str(table.get("title", "")).strip():
                raise Fault("a chapter needs a title", 'add title = "..."')
            entries = _entries(table.get("problems"), (*path, "problems"))
            method = read_method(table["method"]) if "method" in table else None
            found.append(Listing(as_prose(table["title"]), entries, method))
        except Fault as fault:
            faults.append(Fault(fault.message, fault.hint, path))
    return tuple(found)
