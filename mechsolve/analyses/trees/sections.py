"""The sections of a tree's derivation, and its reactions and conserved quantities."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from mechsolve.analyses import cross_check
from mechsolve.analyses.analysis import Always, Analysis, Work
from mechsolve.analyses.conserved import conserved_key
from mechsolve.analyses.trees import (
    conserved,
    equations,
    kinematics,
    lagrange,
    newton_euler,
    reactions,
    results,
)
from mechsolve.analyses.trees.page import TreePage
from mechsolve.document.pages import View
from mechsolve.document.words import Phrase
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.problem import Problem
from mechsolve.model.questions import Question
from mechsolve.verify.results import Result
from mechsolve.verify.solution import Solution

WORKING = ("kinematics", "newton-euler", "equations", "lagrange")


class Working(Analysis[Solution, TreePage]):
    """What everything else rests on. It is given unasked, unless `find` names a part of it."""

    is_working = True

    def accompanies(self, work: Work[Solution], chosen: Collection[str]) -> bool:
        if work.problem.asks(*WORKING) or self.name == "lagrange":
            return False
        mechanism = work.solution.mechanism
        kinematic = not mechanism.independent and all(
            isinstance(entry, Question) and entry.quantity.is_kinematic
            for entry in work.problem.find or ()
        )
        kinematic |= bool(mechanism.followed) or _is_motion_alone(mechanism)
        return self.name == "kinematics" or not kinematic


def _is_motion_alone(mechanism: Mechanism) -> bool:
    return mechanism.is_massless and not mechanism.forces


def _asks_equations(work: Work[Solution]) -> bool:
    return work.problem.find is None or work.problem.asks(*WORKING[1:])


class Method(Working):
    """A section that ends in the equations of motion. The first of them puts those in the key."""

    def by_default(self, work: Work[Solution]) -> bool:
        mechanism = work.solution.mechanism
        return not (mechanism.followed or _is_motion_alone(mechanism))

    def refusal(self, problem: Problem) -> Fault | None:
        if isinstance(problem.system, Mechanism) and problem.system.followed:
            message = "this section is not written where a motion depends on the state"
            return Fault(message, 'ask for what it takes, as in { drive = "x" }')
        return None

    def key(self, page: TreePage, work: Work[Solution], view: Any) -> View | None:
        first = next(name for name in WORKING[1:] if name in page.sections)
        return equations.key(page) if self.name == first and _asks_equations(work) else None


class Kinematics(Working):
    name = "kinematics"

    def view(self, page: TreePage, work: Work[Solution]) -> View:
        return kinematics.view(page)


class NewtonEuler(Method):
    name = "newton-euler"
    supposes_contact = True

    def view(self, page: TreePage, work: Work[Solution]) -> View:
        return newton_euler.view(page)


class Equations(Method):
    name = "equations"
    supposes_contact = True

    def run(self, work: Work[Solution]) -> Iterable[Result]:
        return results.accelerations(work)

    def lacks(self, work: Work[Solution]) -> Phrase | None:
        return None if work.solution.mechanism.independent else Phrase("lacks.freedom")

    def view(self, page: TreePage, work: Work[Solution]) -> View:
        return equations.view(page)


class Lagrange(Method):
    name = "lagrange"
    supposes_contact = True

    def view(self, page: TreePage, work: Work[Solution]) -> View:
        return lagrange.view(page)


class CrossCheck(Always[Solution, TreePage]):
    name = "cross-check"

    def view(self, page: TreePage, work: Work[Solution]) -> View:
        rows = page.derivation.lagrange.rows
        return replace(
            cross_check.view(page),
            has_reactions=bool(page.derivation.newton_euler.unknowns),
            has_drives=bool(page.mechanism.motion),
            lagrange=[ref for q in rows if (ref := page.ref(lagrange.SECTION, q))],
            newton_euler=equations.cited(page),
        )


class Reactions(Analysis[Solution, TreePage]):
    name = "reactions"
    supposes_contact = True

    def run(self, work: Work[Solution]) -> Iterable[Result]:
        return results.reactions(work)

    def by_default(self, work: Work[Solution]) -> bool:
        mechanism = work.solution.mechanism
        is_shown = not (mechanism.followed or _is_motion_alone(mechanism))
        return is_shown and bool(work.solution.derivation.newton_euler.unknowns)

    def view(self, page: TreePage, work: Work[Solution]) -> View:
        return reactions.view(page)

    def key(self, page: TreePage, work: Work[Solution], view: Any) -> View | None:
        return reactions.key(view, _asks_equations(work) and bool(page.mechanism.independent))


class Conserved(Analysis[Solution, TreePage]):
    name = "conserved"
    supposes_contact = True

    def run(self, work: Work[Solution]) -> Iterable[Result]:
        return results.conserved(work)

    def by_default(self, work: Work[Solution]) -> bool:
        jumps = any(later.stage.record for later in work.solution.stages.later)
        return not jumps and any(own.kind != "energy" for own in work.solution.conserved)

    def refusal(self, problem: Problem) -> Fault | None:
        if getattr(problem.system, "events", None):
            hint = "ask for an energy or a momentum `before` and `after` it"
            return Fault("what the equations conserve need not outlast an event", hint)
        return None

    def view(self, page: TreePage, work: Work[Solution]) -> View:
        return conserved.view(page)

    def key(self, page: TreePage, work: Work[Solution], view: Any) -> View | None:
        return conserved_key(view)
