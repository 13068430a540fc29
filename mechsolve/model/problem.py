"""What a file poses, and the route by which it is solved."""

from dataclasses import dataclass
from enum import StrEnum

from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Question
from mechsolve.model.system import System


class RouteName(StrEnum):
    """Each value is the route's folder in `analyses`."""

    TREE = "trees"
    LINKAGE = "linkages"
    PARTITIONED = "partitioned"
    ARM = "arms"
    TRUSS = "trusses"


@dataclass(frozen=True)
class Problem:
    route: RouteName
    system: System
    find: tuple[str | Question, ...] | None = None  # None where the file has no `find`

    @property
    def is_short(self) -> bool:
        """Whether it asks only questions, and so gets a short solution."""
        return isinstance(self.system, Mechanism) and self.system.asks_only_questions

    def asks(self, *words: str) -> bool:
        """Whether `find` lists any of these."""
        return any(word in (self.find or ()) for word in words)
