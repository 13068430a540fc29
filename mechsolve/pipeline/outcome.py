"""What came of one problem file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mechsolve.spec.diagnostics import Diagnostic

if TYPE_CHECKING:
    from mechsolve.render.document import Rendered


class Status(IntEnum):
    """The exit status. With several files it is the highest."""

    PUBLISHED = 0
    CHECK_FAILED = 1
    BAD_INPUT = 2
    TEX_FAILED = 3


@dataclass(frozen=True)
class Outcome:
    file: Path
    status: Status
    diagnostics: list[Diagnostic]
    results: dict[str, Any] = field(default_factory=dict)
    # Only a problem that passed the gate has a way to be rendered. It takes the problem's number.
    render: "Callable[[int], Rendered] | None" = None

    @property
    def name(self) -> str:
        return self.file.stem
