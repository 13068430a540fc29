"""The route of an arm."""

from collections.abc import Callable, Sequence
from functools import partial

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.analysis import Route, Work
from mechsolve.analyses.arms import exports
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.model.manipulator import Manipulator
from mechsolve.model.problem import Problem
from mechsolve.model.products import Equations, Motion
from mechsolve.verify.arms import answers
from mechsolve.verify.arms.facts import texts
from mechsolve.verify.arms.solution import ArmSolution, solve
from mechsolve.verify.checks import Check
from mechsolve.verify.marking import Compare


class ArmRoute(Route[ArmSolution, ArmPage]):
    subject = "an arm"
    keeps_order = False  # later sections use the notation of earlier ones

    def solve(
        self, problem: Problem, earlier: ArmSolution | None = None
    ) -> tuple[ArmSolution | None, list[Check]]:
        assert isinstance(problem.system, Manipulator)
        solution, checks = solve(problem.system)
        return solution if all(check.passed for check in checks) else None, checks

    def text(self, solution: ArmSolution, formula: Sum) -> str:
        return texts(solution.arm, formula)

    def compare(self, solution: ArmSolution) -> Compare:
        return partial(answers.compare, solution.arm)

    def equations(self, work: Work[ArmSolution]) -> Callable[[], Equations] | None:
        solution, motion = work.solution, work.found.get("motion")
        if motion and motion.drive.free_base:
            return None  # the arm's own are those of a fixed base
        if motion and motion.driven and motion.driven.rows:
            return partial(exports.of_motion, motion.driven)
        closed = solution.arm.links and solution.arm.has_mass and solution.equations
        return partial(exports.inverse_dynamics, solution) if closed else None

    def motion(self, work: Work[ArmSolution]) -> Callable[[], Motion] | None:
        motion = work.found.get("motion")
        if motion and motion.run and motion.balance:
            return partial(exports.motion, motion.run, motion.balance)
        return None

    def page(self, work: Work[ArmSolution], number: int, sections: Sequence[str]) -> ArmPage:
        return ArmPage(work.solution, work.checks, number, sections, work.found)


ROUTE = ArmRoute()
