"""The topics that a file may have with no arm: solids, transfers and Euler angles."""

from collections.abc import Mapping
from typing import Any

from mechsolve.derive.arms.transfers import Carried, carried
from mechsolve.model.arm_questions import EulerAngles, Transfer
from mechsolve.model.faults import Fault
from mechsolve.model.manipulator import Manipulator
from mechsolve.model.solids import Solid
from mechsolve.pipeline.arms.topic import Topic
from mechsolve.spec.arms.questions import read_euler, read_transfers
from mechsolve.spec.arms.solids import read_solids
from mechsolve.spec.reader import FileReader
from mechsolve.verify.arms import armless, questions
from mechsolve.verify.arms.facts import Fact, reported
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.checks import Check
from mechsolve.verify.truths import Right


class Armless(Topic):
    """Its results and answers stand under its table's name."""

    needs_arm = False

    def facts(self, solution: ArmSolution, solved: Any) -> Mapping[str, dict[str, Fact]]:
        """By the name of each entry of the table; the empty name is the table itself."""
        raise NotImplementedError

    def given(self, asked: Any) -> Any:
        if not asked:
            message = f'"{self.words[0]}" is asked for, but the file has nothing to work it on'
            raise Fault(message, f"add the table [{self.tables[0]}]; see docs/arms.md", ("find",))
        return asked

    def results(self, solution: ArmSolution, solved: Any) -> dict[str, Any]:
        found = {
            name: reported(solution.arm, f) for name, f in self.facts(solution, solved).items()
        }
        return {self.tables[0]: found.get("", found)}

    def truths(self, solution: ArmSolution, solved: Any) -> dict[str, Right]:
        return {
            ".".join(filter(None, (self.tables[0], name, key))): fact.truth(solution.arm)
            for name, facts in self.facts(solution, solved).items()
            for key, fact in facts.items()
        }


class Solids(Armless):
    name, tables, words = "solids", ("solids",), ("inertia",)

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Any:
        own = {f"link_{n}": link.solid for n, link in enumerate(arm.links, 1) if link.solid}
        return own | read_solids(reader, data) or None

    def solve(self, solution: ArmSolution, asked: dict[str, Solid]) -> tuple[Any, list[Check]]:
        found = {n: armless.integrate(solution.arm, n, s) for n, s in self.given(asked).items()}
        return {name: pair[0] for name, pair in found.items()}, [p[1] for p in found.values()]

    def facts(self, solution: ArmSolution, solved: dict[str, armless.Integrated]) -> Any:
        return {name: integrated.facts for name, integrated in solved.items()}


class Transfers(Armless):
    name, tables, words = "transfers", ("transfers",), ("transfers",)

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Any:
        return read_transfers(reader, data, arm) if "transfers" in data else None

    def solve(self, solution: ArmSolution, asked: dict[str, Transfer]) -> tuple[Any, list[Check]]:
        arm = solution.arm
        if not solution.symbolic and arm.instant is None and arm.links:
            message = "this arm is worked in numbers, so its frames need them"
            raise Fault(message, "give every symbol a value", ("transfers",))
        found = {n: carried(arm, solution.symbolic, t) for n, t in self.given(asked).items()}
        return found, [questions.transfer(arm, *item) for item in found.items()]

    def facts(self, solution: ArmSolution, solved: dict[str, Carried]) -> Any:
        return {name: armless.transfer_facts(solution.arm, c) for name, c in solved.items()}


class Euler(Armless):
    name, tables, words = "euler", ("euler",), ("euler",)

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Any:
        return read_euler(reader, data["euler"]) if "euler" in data else None

    def solve(self, solution: ArmSolution, asked: EulerAngles) -> tuple[Any, list[Check]]:
        return armless.euler_rates(solution.arm, self.given(asked))

    def facts(self, solution: ArmSolution, solved: armless.EulerRates) -> Any:
        return {"": solved.facts}
