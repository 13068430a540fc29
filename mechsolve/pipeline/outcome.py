"""What came of one problem file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mechsolve.spec.diagnostics import Diagnostic

if TYPE_CHECKING:
    from mechsolve.model.products import Equations, Motion
    from mechsolve.render.document import Rendered
    from mechsolve.spec.source import Source


class Status(IntEnum):
    """The exit status. With several files it is the highest."""

    PUBLISHED = 0
    CHECK_FAILED = 1
    BAD_INPUT = 2
    TEX_FAILED = 3
    INTERNAL_ERROR = 4


class Pages(Enum):
    """How much of the document is made, so that its steps are checked."""

    ALL = auto()
    UNLESS_LONG = auto()  # for `check`, which publishes none
    BRIEF = auto()  # the statement and the key, as for a variant
    NONE = auto()  # where only the results are wanted


@dataclass(frozen=True)
class Outcome:
    file: Path
    status: Status
    diagnostics: list[Diagnostic]
    results: dict[str, Any] = field(default_factory=dict)
    # Only a problem that passed the gate has a way to be rendered. The number keeps its labels
    # apart from other problems'; it is not the one that the manual prints.
    render: "Callable[[int], Rendered] | None" = None
    # As `render`, but quicker: only the statement and the key are wanted. See `Book.render`.
    brief: "Callable[..., Rendered] | None" = None
    # The same file with other values of its parameters, whose derivation may serve again.
    vary: "Callable[[Source], Outcome] | None" = None
    equations: "Callable[[], Equations] | None" = None
    motion: "Callable[[], Motion] | None" = None

    @property
    def name(self) -> str:
        return self.file.stem
