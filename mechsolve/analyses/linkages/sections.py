"""The sections of a linkage's working."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from mechsolve.analyses import cross_check
from mechsolve.analyses.analysis import Always, Analysis, Work
from mechsolve.analyses.linkages import (
    centres,
    forces,
    lagrange,
    mobility,
    position,
    rates,
    results,
    virtual_work,
)
from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.document.pages import View
from mechsolve.document.words import Phrase
from mechsolve.figures.trees.terms import Order
from mechsolve.verify.loops.numeric import AGREEMENT
from mechsolve.verify.loops.solution import LinkageSolution
from mechsolve.verify.results import Result


class Mobility(Always[LinkageSolution, LinkagePage]):
    name = "mobility"
    is_working = True

    def run(self, work: Work[LinkageSolution]) -> Iterable[Result]:
        return results.mobility(work)

    def view(self, page: LinkagePage, work: Work[LinkageSolution]) -> View:
        return mobility.view(page)

    def key(self, page: LinkagePage, work: Work[LinkageSolution], view: Any) -> View | None:
        return mobility.key(view)


class Position(Analysis[LinkageSolution, LinkagePage]):
    name = "position"
    also = ("kinematics",)
    is_working = True

    def run(self, work: Work[LinkageSolution]) -> Iterable[Result]:
        return results.geometry(work)

    def view(self, page: LinkagePage, work: Work[LinkageSolution]) -> View:
        return position.view(page)

    def key(self, page: LinkagePage, work: Work[LinkageSolution], view: Any) -> View | None:
        return position.key(page, view)


class Velocity(Analysis[LinkageSolution, LinkagePage]):
    name = "velocity"
    rests_on = ("position",)
    is_working = True

    def lacks(self, work: Work[LinkageSolution]) -> Phrase | None:
        return None if work.solution.analysis.linkage.moves else Phrase("lacks.motion")

    def view(self, page: LinkagePage, work: Work[LinkageSolution]) -> View:
        return rates.view(page, Order.VELOCITY)

    def key(self, page: LinkagePage, work: Work[LinkageSolution], view: Any) -> View | None:
        return rates.key(page, view)


class InstantCentres(Analysis[LinkageSolution, LinkagePage]):
    name = "instant-centres"
    rests_on = ("velocity",)
    is_working = True

    def run(self, work: Work[LinkageSolution]) -> Iterable[Result]:
        return results.instant_centres(work)

    def lacks(self, work: Work[LinkageSolution]) -> Phrase | None:
        solution = work.solution
        if not solution.stated:
            return Phrase("lacks.state")
        if not solution.centres:
            return Phrase("lacks.one_input")
        return None if solution.centres.any_finite else Phrase("lacks.finite_centre")

    def view(self, page: LinkagePage, work: Work[LinkageSolution]) -> View:
        return centres.view(page)


class Acceleration(Analysis[LinkageSolution, LinkagePage]):
    name = "acceleration"
    supposes_contact = True
    also = ("kinematics",)
    rests_on = ("velocity",)
    is_working = True

    def run(self, work: Work[LinkageSolution]) -> Iterable[Result]:
        return results.motion(work)

    def lacks(self, work: Work[LinkageSolution]) -> Phrase | None:
        return None if work.solution.analysis.linkage.moves else Phrase("lacks.motion")

    def view(self, page: LinkagePage, work: Work[LinkageSolution]) -> View:
        return rates.view(page, Order.ACCELERATION)

    def key(self, page: LinkagePage, work: Work[LinkageSolution], view: Any) -> View | None:
        return rates.key(page, view)


class NewtonEuler(Analysis[LinkageSolution, LinkagePage]):
    name = "newton-euler"
    supposes_contact = True
    also = ("reactions",)
    rests_on = ("acceleration",)
    is_working = True

    def run(self, work: Work[LinkageSolution]) -> Iterable[Result]:
        return results.forces(work)

    def accompanies(self, work: Work[LinkageSolution], chosen: Collection[str]) -> bool:
        # The accelerations of a free linkage are found with its forces.
        return bool(work.solution.analysis.linkage.independent) and "acceleration" in chosen

    def lacks(self, work: Work[LinkageSolution]) -> Phrase | None:
        return None if work.solution.analysis.linkage.is_loaded else Phrase("lacks.load")

    def view(self, page: LinkagePage, work: Work[LinkageSolution]) -> View:
        return forces.view(page)

    def key(self, page: LinkagePage, work: Work[LinkageSolution], view: Any) -> View | None:
        return forces.key(page, view.joints)


class VirtualWork(Analysis[LinkageSolution, LinkagePage]):
    name = "virtual-work"
    supposes_contact = True
    rests_on = ("acceleration",)
    is_working = True

    def lacks(self, work: Work[LinkageSolution]) -> Phrase | None:
        if not work.solution.analysis.linkage.is_loaded:
            return Phrase("lacks.load")
        if not work.solution.stated:
            return Phrase("lacks.state")
        return None if work.solution.works else Phrase("lacks.drive")

    def view(self, page: LinkagePage, work: Work[LinkageSolution]) -> View:
        return virtual_work.view(page)

    def key(self, page: LinkagePage, work: Work[LinkageSolution], view: Any) -> View | None:
        return None if "newton-euler" in page.sections else forces.key(page, [])


class Lagrange(Analysis[LinkageSolution, LinkagePage]):
    name = "lagrange"
    supposes_contact = True
    also = ("equations",)
    rests_on = ("position",)
    is_working = True

    def lacks(self, work: Work[LinkageSolution]) -> Phrase | None:
        linkage = work.solution.analysis.linkage
        if not linkage.is_loaded:
            return Phrase("lacks.load")
        return None if linkage.moves else Phrase("lacks.motion")

    def view(self, page: LinkagePage, work: Work[LinkageSolution]) -> View:
        return lagrange.view(page)

    def key(self, page: LinkagePage, work: Work[LinkageSolution], view: Any) -> View | None:
        return lagrange.key(view)


class CrossCheck(Always[LinkageSolution, LinkagePage]):
    name = "cross-check"

    def view(self, page: LinkagePage, work: Work[LinkageSolution]) -> View:
        return replace(
            cross_check.view(page),
            loops=len(page.loops),
            numeric_digits=cross_check.digits(AGREEMENT) if page.numeric else 0,
        )


class Partitioning(Analysis[LinkageSolution, LinkagePage]):
    name = "partitioning"

    def by_default(self, work: Work[LinkageSolution]) -> bool:
        return bool(work.solution.simulation and work.solution.analysis.linkage.independent)

    def needs(self, work: Work[LinkageSolution], chosen: Collection[str]) -> Sequence[str]:
        return ("simulation",) if work.problem.find else ()

    def lacks(self, work: Work[LinkageSolution]) -> Phrase | None:
        return None if work.solution.stated else Phrase("lacks.state")

    def view(self, page: LinkagePage, work: Work[LinkageSolution]) -> View:
        from mechsolve.analyses.partitioned import of_linkage

        return of_linkage.view(page)
