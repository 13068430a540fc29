"""Complaints about a file, as data."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

# Control characters, line separators and marks that reverse text; then what GitHub Actions takes
# for a command, which is "::" at the start of a line and "##[" anywhere.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]|(?<!\S):(?=:)|(?<=##)\[")


def printable(line: str) -> str:
    """Text from a file, or a file's name, as one line that drives no terminal and no CI runner."""

    def escaped(found: re.Match[str]) -> str:
        sign = found[0]
        return f"\\x{ord(sign):x}" if sign.isprintable() else ascii(sign)[1:-1]

    return _UNSAFE.sub(escaped, line)


@dataclass(frozen=True)
class Diagnostic:
    file: Path
    line: int
    message: str
    hint: str
    severity: str = "error"

    def __str__(self) -> str:
        head = f"{printable(str(self.file))}:{self.line}: {self.severity}: {_shown(self.message)}"
        return f"{head}\n  hint: {_shown(self.hint)}" if self.hint else head

    def annotation(self) -> str:
        """As a workflow command, which GitHub Actions shows on the file's line."""
        text = _shown(self.message)
        if self.hint:
            text += f"\nhint: {_shown(self.hint)}"
        root = Path(os.environ.get("GITHUB_WORKSPACE", ".")).absolute()
        file = self.file.absolute()
        place = (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()
        place = _encoded(printable(place)).replace(":", "%3A").replace(",", "%2C")
        return f"::{self.severity} file={place},line={self.line}::{_encoded(text)}"


def _shown(message: str) -> str:
    """A message indents its own further lines. Any other line break is part of a quotation."""
    return "\n".join(map(printable, re.split(r"\n(?=  )", message.rstrip("\n"))))


def _encoded(text: str) -> str:
    return text.replace("%", "%25").replace("\n", "%0A")


class BadInput(Exception):
    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__("\n".join(map(str, diagnostics)))
        self.diagnostics = diagnostics
