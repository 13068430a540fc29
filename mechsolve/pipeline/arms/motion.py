"""The topic of motion: prescribed, driven or free; its recursion, small motions and simulation."""

from collections.abc import Iterable
from typing import Any

from mechsolve.model.drive import Drive
from mechsolve.model.faults import Fault
from mechsolve.model.manipulator import Manipulator
from mechsolve.pipeline.arms.motion_extras import motion_extras
from mechsolve.pipeline.arms.motion_results import motion_results
from mechsolve.pipeline.arms.topic import Topic
from mechsolve.simulate.arms.extremes import limits_passed
from mechsolve.spec.arms.drive import TABLES, read_drive
from mechsolve.spec.reader import FileReader
from mechsolve.verify.arms.motion import ArmMotion, solve_motion
from mechsolve.verify.arms.motion_truths import motion_truths
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.checks import Check
from mechsolve.verify.truths import Right


class MotionTopic(Topic):
    name = "motion"
    tables = TABLES
    words = (
        "trajectory",
        "accelerations",
        "conserved",
        "recursion",
        "linearization",
        "modes",
        "simulation",
    )

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Drive | None:
        asked = data.keys() & self.tables or set(self.words).intersection(arm.find or ())
        return read_drive(reader, data, arm) if asked else None

    def solve(self, solution: ArmSolution, asked: Drive) -> tuple[ArmMotion, list[Check]]:
        return solve_motion(solution, asked)

    def warnings(self, solved: ArmMotion) -> Iterable[Fault]:
        arm = solved.arm
        for joint, (time, limit) in (limits_passed(solved.run) if solved.run else {}).items():
            link = arm.links[joint]
            message = f"{link.coordinate} is beyond its limit of {limit:.4g} from t = {time:.3g} s"
            yield Fault(message, "the simulation has no stops, and the solution says so", link.path)
        if not arm.has_numbers and solved.drive.simulation:
            hint = "give every symbol a value in [parameters]"
            yield Fault("without numbers nothing is simulated", hint, ("simulation",))

    def results(self, solution: ArmSolution, solved: ArmMotion) -> dict[str, Any]:
        return motion_results(solved)

    def truths(self, solution: ArmSolution, solved: ArmMotion) -> dict[str, Right]:
        return motion_truths(solved)

    def extras(self, solution: ArmSolution, solved: ArmMotion) -> dict[str, Any]:
        return motion_extras(solved)
