"""What a topic offers the pipeline: a step for each stage."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from mechsolve.model.faults import Fault
from mechsolve.model.manipulator import Manipulator
from mechsolve.spec.reader import FileReader
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.checks import Check
from mechsolve.verify.truths import Right

if TYPE_CHECKING:
    from mechsolve.render.arms.page import ArmPage, Part


class Topic:
    """It is solved if `read` finds something, or if `find` holds one of its words."""

    name = ""
    tables: tuple[str, ...] = ()  # the top-level keys that it reads
    words: tuple[str, ...] = ()  # its sections, as `find` spells them, in their order
    needs_arm = True
    always = False  # solved for every arm, since its results are always reported
    rests_on: Mapping[str, tuple[str, ...]] = MappingProxyType({})  # what each word brings with it

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Any:
        """What the file asks, or None. It is kept in `arm.topics[name]`."""
        return None

    def solve(self, solution: ArmSolution, asked: Any) -> tuple[Any, list[Check]]:
        """What the other steps get as `solved`, and its checks. Raises Fault."""
        raise NotImplementedError

    def warnings(self, solved: Any) -> Iterable[Fault]:
        return ()

    def results(self, solution: ArmSolution, solved: Any) -> dict[str, Any]:
        return {}

    def truths(self, solution: ArmSolution, solved: Any) -> dict[str, Right]:
        """The right answer to each of its keys in [answers]."""
        return {}

    def sections(self, solution: ArmSolution, solved: Any) -> list[str]:
        """The words to print: by default those in `find`, or all where there is no `find`."""
        find = solution.arm.find
        return [word for word in self.words if find is None or word in find]

    def needs(self, solved: Any, word: str, chosen: list[str]) -> tuple[str, ...]:
        """The sections that one rests on, given those that are printed anyway."""
        return self.rests_on.get(word, ())

    def defaults(self, asked: Any) -> list[str] | None:
        """With no `find`, the sections on the arm itself that it wants, in place of them all."""
        return None

    def extras(self, solution: ArmSolution, solved: Any) -> dict[str, Any]:
        """Optional fields of the outcome. A later topic's replace an earlier one's."""
        return {}

    def givens(self, page: "ArmPage", solved: Any) -> str:
        """Its data in words. They follow any statement, since a handout needs them."""
        return ""

    def asks(self, page: "ArmPage", solved: Any) -> str:
        """Its sentences for a statement that is written from the model."""
        return ""

    def render(self, page: "ArmPage", solved: Any, word: str) -> "Part":
        """Import the renderer here, so that `check` never pays for it."""
        raise NotImplementedError
