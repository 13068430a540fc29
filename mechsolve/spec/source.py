"""A problem file as plain data, with the line of each key."""

import math
import os
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import TYPE_CHECKING, Any

import chardet
import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError
from tomlkit.items import Float, Item

from mechsolve.model.faults import Fault, KeyPath
from mechsolve.spec.diagnostics import BadInput, Diagnostic
from mechsolve.spec.normalise_text import mended
from mechsolve.spec.positions import deepest_nesting, key_lines
from mechsolve.spec.working import Working

if TYPE_CHECKING:
    from mechsolve.model.unknowns import Finding

MAX_BYTES = 1 << 20
MAX_BYTES_BESIDE = 1 << 26
MAX_NESTING = 20
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


@dataclass(frozen=True)
class Source:
    file: Path
    data: dict[str, Any]
    lines: dict[KeyPath, int]
    # This file and those that it names, by their paths from its folder, as they were when read.
    read: dict[str, bytes] = field(default_factory=dict)
    working: Working = field(default_factory=Working)  # what manual.toml sets for it
    findings: "dict[str, Finding]" = field(default_factory=dict)  # of its unknowns
    turns_stops: bool = False  # whether conditions are read as `Equals.turned` has them

    def beside(self, name: str) -> Path:
        """A file that this one names. The cache and `watch` then follow it too."""
        name = _as_on_disk(self.file.parent, name)
        file = self.file.parent / name
        self.read[name] = b""
        with suppress(OSError, ValueError):
            if file.is_file() and file.stat().st_size <= MAX_BYTES_BESIDE:
                self.read[name] = file.read_bytes()
        return file

    def line(self, path: KeyPath) -> int:
        """The line of the key, or of the nearest table around it."""
        enclosing = (path[:length] for length in range(len(path), 0, -1))
        return next((self.lines[p] for p in enclosing if p in self.lines), 1)

    def diagnose(self, fault: Fault, severity: str = "error") -> Diagnostic:
        return Diagnostic(self.file, self.line(fault.path), fault.message, fault.hint, severity)

    def refuse(self, faults: Iterable[Fault]) -> None:
        """Raises BadInput with all of them, if there are any."""
        if found := self.diagnoses(faults):
            raise BadInput(*found)

    def diagnoses(self, faults: Iterable[Fault]) -> list[Diagnostic]:
        found = dict.fromkeys(map(self.diagnose, faults))
        return sorted(found, key=lambda diagnostic: diagnostic.line)

    def line_of_words(self, quotation: str) -> int:
        """The line of the title, statement or note that has most in common with a quotation."""
        places: dict[KeyPath, str] = {(k,): self.data.get(k, "") for k in ("statement", "title")}
        for index, part in enumerate(self.data.get("parts", [])):
            places["parts", index, "text"] = part.get("text", "")
        for side, notes in self.data.get("notes", {}).items():
            places |= {("notes", side, section): words for section, words in notes.items()}

        def shared(path: KeyPath) -> int:
            return SequenceMatcher(None, places[path], quotation, False).find_longest_match().size

        return self.line(max(places, key=shared))


def read_source(file: Path) -> Source:
    def refuse(line: int, message: str, hint: str) -> BadInput:
        return BadInput(Diagnostic(file, line, message, hint))

    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise refuse(1, f"cannot read the file: {error.strerror}", "check its name") from None
    if len(content) > MAX_BYTES:
        raise refuse(1, "the file is larger than 1 MiB", "is it a problem file?")
    encoding = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=MAX_BYTES)["encoding"]
    if encoding is None:
        raise refuse(1, "this is not a text file", "save it as plain text, in UTF-8")
    text = mended(content.decode(encoding, errors="replace"))
    depth, line = deepest_nesting(text)
    if depth > MAX_NESTING:
        raise refuse(line, f"brackets are nested more than {MAX_NESTING} deep", "flatten them")
    try:
        document = tomlkit.parse(text)
        data = document.unwrap()
    except TOMLKitError as error:
        line = _error_line(error, text)
        cause = re.sub(r" at line \d+ col \d+$", "", str(error))
        row = [*text.split("\n"), ""][line - 1]
        raise refuse(line, f"this is not valid TOML: {cause}", _syntax_hint(row, cause)) from None
    data |= {key: _as_typed(document[key]) for key in data if key.lower() == "answers"}
    # Every top-level key is a keyword, so its letter case does not matter.
    distinct = len({key.lower() for key in data}) == len(data)
    plain = {key: key.lower() if distinct else key for key in data}
    lines = {(plain.get(str(p[0]), p[0]), *p[1:]): line for p, line in key_lines(text).items()}
    return Source(file, {plain[k]: v for k, v in data.items()}, lines, {file.name: content})


def _as_typed(item: Any) -> Any:
    """With each float as its text, since 0.100 claims more than 0.1 does."""
    if isinstance(item, dict):
        return {str(key): _as_typed(entry) for key, entry in item.items()}
    if isinstance(item, list):
        return [_as_typed(entry) for entry in item]
    if isinstance(item, Float) and math.isfinite(item):
        return item.as_string().replace("_", "")
    return item.unwrap() if isinstance(item, Item) else item


def _error_line(error: TOMLKitError, text: str) -> int:
    """tomlkit reports a repeated key with no line, or with the line where its table ends."""
    rows = text.split("\n")

    def repeats(count: int) -> bool:
        try:
            tomlkit.parse("\n".join(rows[:count]))
        except TOMLKitError as earlier:
            return "already exists" in str(earlier)
        return False

    if "already exists" in str(error):
        return bisect_left(range(len(rows)), True, key=repeats)
    return min(error.line, len(rows)) if isinstance(error, ParseError) else 1


def _syntax_hint(row: str, cause: str) -> str:
    if "already exists" in cause:
        return "each key and each [table] may appear once; write [[forces]] with double brackets"
    if row.lstrip().startswith("```"):
        return "remove the code fences that came with the pasted text"
    if re.search(r"[;,]\s*$", row) and not re.search(r"[\[{]", row):
        return "a line ends with its value: remove the last sign"
    if key := re.match(r"\s*(\w+)\s*(?::|\(t\)\s*=)", row):
        return f"write {key[1]} = ..."
    if re.search("[“”‘’]", row):
        return "use straight quotes; a word processor has curled these"
    if re.search(r'=\s*".*\\', row):
        return "a backslash starts an escape between double quotes; use single quotes: '...'"
    if key := re.search(r"(?:^|[{,.\[])\s*([\w']*(?:[^\x00-\x7f]|\w')[\w']*)\s*[=.\]]", row):
        return f'put the key in quotes: "{key.group(1)}"'
    if value := re.match(r"\s*([\w-]+)\s*=\s*([^\"'\[{#\s][^#]*)", row):
        return f'put the value in quotes: {value.group(1)} = "{value.group(2).strip()}"'
    return "check the quotes, commas and brackets on this line and the one before"


def _as_on_disk(folder: Path, name: str) -> str:
    """macOS may store é as e and an accent, in any part of a path."""
    if name.isascii():
        return name
    found = Path()
    for part in Path(name).parts:
        spellings = (part, unicodedata.normalize("NFC", part), unicodedata.normalize("NFD", part))
        found /= next((own for own in spellings if os.path.exists(folder / found / own)), part)
    return found.as_posix()
