"""Complaints about a file, as data."""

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
        return f"{head}\n  hint: {self.hint}" if self.hint else head


class BadInput(Exception):
    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__("\n".join(map(str, diagnostics)))
        self.diagnostics = diagnostics
