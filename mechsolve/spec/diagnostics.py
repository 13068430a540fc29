"""Complaints about a file, as data."""

import os
import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Diagnostic:
    file: Path
    line: int
    message: str
    hint: str
    severity: str = "error"

    def __str__(self) -> str:
        head = f"{self.file}:{self.line}: {self.severity}: {self.message}"
        whole = f"{head}\n  hint: {self.hint}" if self.hint else head
        # A message quotes the file, whose control characters must not drive the terminal.
        return re.sub("[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda m: ascii(m[0])[1:-1], whole)

    def annotation(self) -> str:
        """As a workflow command, which GitHub Actions shows on the file's line."""
        text = f"{self.message}\nhint: {self.hint}" if self.hint else self.message
        root = Path(os.environ.get("GITHUB_WORKSPACE", ".")).absolute()
        file = self.file.absolute()
        place = (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()
        place = _encoded(place).replace(":", "%3A").replace(",", "%2C")
        return f"::{self.severity} file={place},line={self.line}::{_encoded(text)}"


def _encoded(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


class BadInput(Exception):
    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__("\n".join(map(str, diagnostics)))
        self.diagnostics = diagnostics
