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


def _let_go(work: Work[Any]) -> list[Any]:
    return [own for own in work.solution.stages.later if not own.stage.record]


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
        return any(own.stage.freed and not own.stage.time for own in _let_go(work))

    def view(self, page: MechanismPage, work: Work[Any]) -> View:
        return view.supposition(page, work.solution.stages.at_once)


class LettingGo(Supposed):
    name = "letting-go"
    is_in_short = True
    is_working = False

    def accompanies(self, work: Work[Any], chosen: Collection[str]) -> bool:
        return bool(_let_go(work))

    def view(self, page: MechanismPage, work: Work[Any]) -> View:
        find = work.problem.find
        return view.view(page, work.solution.stages, find is None or "reactions" in find)

    def key(self, page: MechanismPage, work: Work[Any], made: Any) -> View | None:
        working = work.problem.find is None or any(isinstance(e, str) for e in work.problem.find)
        return view.LettingGoKey(made.stages, working)


class Events(Supposed):
    name = "events"
    is_working = False

    def accompanies(self, work: Work[Any], chosen: Collection[str]) -> bool:
        return any(own.stage.record for own in work.solution.stages.later[:1])

    def view(self, page: MechanismPage, work: Work[Any]) -> View:
        from mechsolve.analyses.stages import events

        return events.view(page, work.solution.stages)

    def key(self, page: MechanismPage, work: Work[Any], made: Any) -> View | None:
        from mechsolve.analyses.stages.events import EventsKey

        return EventsKey(made.events)


class LaterEvents(Events):
    """Where a contact lets go before the first of them."""

    name = "impacts"

    def accompanies(self, work: Work[Any], chosen: Collection[str]) -> bool:
        jumps = any(own.stage.record for own in work.solution.stages.later)
        return jumps and not super().accompanies(work, chosen)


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
        if work.problem.system.events:  # type: ignore[attr-defined]
            results.reach_events(work)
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
