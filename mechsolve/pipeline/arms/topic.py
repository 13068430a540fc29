"""What a topic offers the pipeline: a step for each stage."""

from collections.abc import Iterable
from typing import Any

from mechsolve.model.faults import Fault
from mechsolve.model.manipulator import Manipulator
from mechsolve.spec.reader import FileReader
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.checks import Check
from mechsolve.verify.truths import Right


class Topic:
    """It is solved if `read` finds something, or if `find` holds one of its words."""

    name = ""
    tables: tuple[str, ...] = ()  # the top-level keys that it reads
    words: tuple[str, ...] = ()  # its sections, as `find` spells them, in their order
    needs_arm = True
    always = False  # solved for every arm, since its results are always reported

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

    def extras(self, solution: ArmSolution, solved: Any) -> dict[str, Any]:
        """Optional fields of the outcome. A later topic's replace an earlier one's."""
        return {}
