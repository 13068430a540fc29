"""The topic of motion: prescribed, driven or free; its recursion, small motions and simulation."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from mechsolve.algebra.rates import TIME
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

if TYPE_CHECKING:
    from mechsolve.render.arms.page import ArmPage, Part

_METHODS = ("newton-euler", "lagrange")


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

    def defaults(self, asked: Drive) -> list[str]:
        return []

    def needs(self, solved: ArmMotion, word: str, chosen: list[str]) -> tuple[str, ...]:
        """Formulae need their derivation. An arm in numbers has one only at a given state."""
        if word not in self.words or solved.drive.free_base:
            return ()
        if solved.arm.find is None:
            return (*_METHODS, "equations") * bool(solved.driven or solved.arm.state is not None)
        if word in ("recursion", "simulation") or not solved.driven:
            return ()
        if word == "conserved":
            return ("lagrange",)
        return () if set(_METHODS).intersection(chosen) else ("newton-euler",)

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

    def sections(self, solution: ArmSolution, solved: ArmMotion) -> list[str]:
        find = solution.arm.find
        wanted = _fitting(solved) if find is None else set(find)
        if solved.drive.times:
            wanted.add("simulation")
        if "modes" in wanted:
            wanted.add("linearization")
        if "linearization" in wanted and solved.driven:
            wanted.add("accelerations")
        possible = {
            "linearization": solved.equilibria,
            "modes": solved.equilibria,
            "simulation": solved.run,
        }
        return [word for word in self.words if word in wanted and possible.get(word, True)]

    def extras(self, solution: ArmSolution, solved: ArmMotion) -> dict[str, Any]:
        return motion_extras(solved)

    def asks(self, page: "ArmPage", solved: ArmMotion) -> str:
        from mechsolve.render.arms.motion.statement import asks

        return asks(page, solved)

    def givens(self, page: "ArmPage", solved: ArmMotion) -> str:
        from mechsolve.render.arms.motion.statement import givens

        return givens(page, solved)

    def render(self, page: "ArmPage", solved: ArmMotion, word: str) -> "Part":
        from mechsolve.render.arms.motion.parts import PARTS

        return PARTS[word](page, solved)


def _fitting(motion: ArmMotion) -> set[str]:
    """The sections for a file with no `find`."""
    drive, driven, free = motion.drive, motion.driven, motion.drive.free(motion.arm)
    linear = motion.equilibria[0].vibration if motion.equilibria else None
    varies = any(
        law.diff(TIME).has([TIME, *motion.arm.inputs]) or law.has(motion.arm.inputs)
        for law in drive.motion.values()
    )
    fits = {
        "trajectory": drive.motion and (varies or not free),
        "accelerations": free and not drive.free_base and (driven or not (motion.run or linear)),
        "conserved": driven and any(quantity.kind != "energy" for quantity in driven.conserved),
        "recursion": drive.free_base,
        "linearization": linear,
        "modes": linear and motion.arm.has_numbers and linear.stable and len(linear.shapes) > 1,
        "simulation": motion.run,
    }
    return {word for word, wanted in fits.items() if wanted}
