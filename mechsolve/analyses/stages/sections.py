"""The sections on contacts that hold one way, on every route of a planar mechanism."""

from collections.abc import Collection, Iterable
from typing import Any

from mechsolve.analyses.analysis import Analysis, Work
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.stages import conditions, results, view
from mechsolve.document.pages import View
from mechsolve.document.words import Phrase
from mechsolve.model.problem import RouteName
from mechsolve.verify.results import Result


class Supposed(Analysis[Any, MechanismPage]):
    """A line ahead of working that turns out not to hold at the start."""

    name = "supposition"
    is_working = True

    @property
    def words(self) -> tuple[str, ...]:
        return ()

    def by_default(self, work: Work[Any]) -> bool:
        return False

    def accompanies(self, work: Work[Any], chosen: Collection[str]) -> bool:
        return work.solution.stages.at_once is not None

    def view(self, page: MechanismPage, work: Work[Any]) -> View:
        return view.supposition(page, work.solution.stages.at_once)


class LettingGo(Supposed):
    name = "letting-go"
    is_in_short = True
    is_working = False

    def accompanies(self, work: Work[Any], chosen: Collection[str]) -> bool:
        return bool(work.solution.stages.later)

    def view(self, page: MechanismPage, work: Work[Any]) -> View:
        find = work.problem.find
        return view.view(page, work.solution.stages, find is None or "reactions" in find)

    def key(self, page: MechanismPage, work: Work[Any], made: Any) -> View | None:
        working = work.problem.find is None or any(isinstance(e, str) for e in work.problem.find)
        return view.LettingGoKey(made.stages, working)


class WhileInContact(Supposed):
    """The conditions on which equations in mere symbols hold."""

    name = "contact"
    is_in_short = True
    is_working = False

    def accompanies(self, work: Work[Any], chosen: Collection[str]) -> bool:
        return bool(conditions.open_forces(work.solution.derivation))

    def view(self, page: Any, work: Work[Any]) -> View:
        return conditions.view(page)


class Record(Analysis[Any, MechanismPage]):
    """After the questions, which may reach further stages."""

    def run(self, work: Work[Any]) -> Iterable[Result]:
        return results.of_stages(work)


class InStages(Analysis[Any, MechanismPage]):
    """In place of a route's own simulation."""

    name = "simulation"

    def accompanies(self, work: Work[Any], chosen: Collection[str]) -> bool:
        run = work.solution.stages.simulation
        return bool(run and (run.ending or work.problem.route is RouteName.PARTITIONED))

    def lacks(self, work: Work[Any]) -> Phrase | None:
        return None if work.solution.stages.simulation else Phrase("lacks.values")

    def view(self, page: MechanismPage, work: Work[Any]) -> View:
        from mechsolve.analyses.stages import simulation

        return simulation.view(page, work.solution.stages)

    def key(self, page: MechanismPage, work: Work[Any], made: Any) -> View | None:
        return made.answers
