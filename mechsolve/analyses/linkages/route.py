"""The route of a mechanism with closed loops."""

from collections.abc import Callable, Sequence
from functools import partial

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.analysis import Route, Work
from mechsolve.analyses.linkages import exports
from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.analyses.simulation.exports import motion
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.problem import Problem
from mechsolve.model.products import Equations, Motion
from mechsolve.simulate.loops.positions import roots_of
from mechsolve.simulate.partitioned.assemblies import require_one_assembly
from mechsolve.simulate.partitioned.faults import loop_words, pose_words
from mechsolve.verify import answers
from mechsolve.verify.checks import Check
from mechsolve.verify.loops.solution import LinkageSolution, NotByHand, solve
from mechsolve.verify.marking import Compare


class LinkageRoute(Route[LinkageSolution, LinkagePage]):
    subject = "closed loops"

    def solve(
        self, problem: Problem, earlier: LinkageSolution | None = None
    ) -> tuple[LinkageSolution | None, list[Check]]:
        assert isinstance(problem.system, Mechanism)
        try:
            solution, checks = solve(problem.system)
        except NotByHand as stop:
            raise _dead_centre(problem.system, stop) from None
        if solution and solution.stated and list(problem.find or ()) != ["mobility"]:
            _require_guesses(solution)
        return solution, checks

    def text(self, solution: LinkageSolution, formula: Sum) -> str:
        return solution.analysis.tree.text(formula)

    def compare(self, solution: LinkageSolution) -> Compare:
        return partial(answers.compare, solution.analysis.tree)

    def equations(self, work: Work[LinkageSolution]) -> Callable[[], Equations]:
        return partial(exports.equations, work.solution)

    def motion(self, work: Work[LinkageSolution]) -> Callable[[], Motion] | None:
        solution = work.solution
        moved = solution.simulation or solution.stages.simulation or solution.cycle
        return partial(motion, moved) if moved else None

    def page(
        self, work: Work[LinkageSolution], number: int, sections: Sequence[str]
    ) -> LinkagePage:
        return LinkagePage(work.solution, work.checks, number, sections)


def _dead_centre(mechanism: Mechanism, stop: NotByHand) -> Fault:
    names = ", ".join(f'"{q}"' for q in stop.keepable)
    other = set(stop.keepable) != set(mechanism.independent)
    return Fault(
        "at this pose the coordinates that are kept or driven do not fix the others",
        (f"write independent = [{names}], or " if other else "")
        + "start away from this dead centre",
        ("independent",) if other else ("initial",),
    )


def _require_guesses(solution: LinkageSolution) -> None:
    linkage, values = solution.analysis.linkage, solution.start.values
    about = linkage.linearization.about if linkage.linearization else {}
    for stage in solution.analysis.stages:
        joints = [q for q in stage.unknowns if q in linkage.owners]
        if not joints or any(q in linkage.initial or q in about for q in joints):
            continue
        # An absent guess is 0. That serves for a slider's rod that points nearly that way, but
        # either assembly of a four-bar may have a link that does.
        angles = [values[q] for q in joints if not linkage.coordinates[q].length]
        if any(abs(angle) < (0.5 if len(angles) == 1 else 1e-6) for angle in angles):
            continue
        if len(stage.unknowns) > 2:
            require_one_assembly(solution.engine)
        elif stage.eliminant and roots_of(stage.eliminant, linkage, values):
            index = stage.conditions[0].index
            raise Fault(
                f"no guess picks between the two assemblies of {loop_words(linkage, index)}",
                f"give {joints[-1]} a rough value in [initial]; one assembly has "
                + pose_words(linkage, {q: values[q] for q in joints}),
                ("constraints", index),
            )


ROUTE = LinkageRoute()
