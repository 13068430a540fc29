"""Works out what a file may ask with no arm: solids, transfers and Euler angles."""

from collections.abc import Iterator
from typing import Any

from mechsolve.analyses.analysis import Work
from mechsolve.analyses.arms.analysis import ArmAnalysis
from mechsolve.derive.arms.transfers import carried
from mechsolve.model.faults import Fault
from mechsolve.model.manipulator import Manipulator
from mechsolve.model.problem import Problem
from mechsolve.spec.arms.questions import read_euler, read_transfers
from mechsolve.spec.arms.solids import read_solids
from mechsolve.spec.reader import FileReader
from mechsolve.verify.arms import frames, questions
from mechsolve.verify.arms.facts import results_of
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.results import Result


class WithoutArm(ArmAnalysis):
    """Its results and answers stand under its table's name."""

    needs_arm = False

    def refusal(self, problem: Problem) -> Fault | None:
        assert isinstance(problem.system, Manipulator)
        if problem.system.topics.get(self.topic):
            return None
        message = f'"{self.name}" is asked for, but the file has nothing to work it on'
        return Fault(message, f"add the table [{self.topic}]; see docs/arms.md")


class Solids(WithoutArm):
    topic, tables = "solids", ("solids",)

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Any:
        own = {f"link_{n}": link.solid for n, link in enumerate(arm.links, 1) if link.solid}
        return own | read_solids(reader, data) or None

    def run(self, work: Work[ArmSolution]) -> Iterator[Result]:
        arm = work.solution.arm
        for name, solid in (self.asked(work) or {}).items():
            found, check = frames.integrate(arm, name, solid)
            work.require([check])
            work.found.setdefault(self.topic, {})[name] = found
            yield from results_of(arm, found.facts, check, (self.topic, name))


class FrameTransfers(WithoutArm):
    topic, tables = "transfers", ("transfers",)

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Any:
        return read_transfers(reader, data, arm) if "transfers" in data else None

    def run(self, work: Work[ArmSolution]) -> Iterator[Result]:
        arm, symbolic = work.solution.arm, work.solution.symbolic
        for name, transfer in (self.asked(work) or {}).items():
            if not symbolic and arm.instant is None and arm.links:
                message = "this arm is worked in numbers, so its frames need them"
                raise Fault(message, "give every symbol a value", ("transfers",))
            found = carried(arm, symbolic, transfer)
            check = questions.transfer(arm, name, found)
            work.require([check])
            work.found.setdefault(self.topic, {})[name] = found
            yield from results_of(arm, frames.transfer_facts(arm, found), check, (self.topic, name))


class EulerRates(WithoutArm):
    topic, tables = "euler", ("euler",)

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Any:
        return read_euler(reader, data["euler"]) if "euler" in data else None

    def run(self, work: Work[ArmSolution]) -> Iterator[Result]:
        if asked := self.asked(work):
            found, checks = frames.euler_rates(work.solution.arm, asked)
            work.require(checks)
            work.found[self.topic] = found
            yield from results_of(work.solution.arm, found.facts, checks[0], (self.topic,))
