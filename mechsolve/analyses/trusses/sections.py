"""The sections of a truss's solution."""

from collections.abc import Iterable
from typing import Any

from mechsolve.analyses.analysis import Analysis, Work
from mechsolve.analyses.page import Page
from mechsolve.analyses.trusses import results
from mechsolve.document.pages import View
from mechsolve.render.old import Old
from mechsolve.verify.results import Result
from mechsolve.verify.trusses.gate import TrussSolution


class Joints(Analysis[TrussSolution, Page]):
    name = "joints"

    def by_default(self, work: Work[TrussSolution]) -> bool:
        return bool(work.solution.structure.lacks)

    def view(self, page: Page, work: Work[TrussSolution]) -> View:
        return Old(page, work, None, "trusses.solution:section", "joints")


class Stiffness(Analysis[TrussSolution, Page]):
    name = "stiffness"

    def by_default(self, work: Work[TrussSolution]) -> bool:
        return not work.solution.structure.lacks

    def view(self, page: Page, work: Work[TrussSolution]) -> View:
        return Old(page, work, None, "trusses.solution:section", "stiffness")


class Forces(Analysis[TrussSolution, Page]):
    name = "forces"

    def run(self, work: Work[TrussSolution]) -> Iterable[Result]:
        return results.state(work)

    def by_default(self, work: Work[TrussSolution]) -> bool:
        return not work.solution.structure.lacks

    def view(self, page: Page, work: Work[TrussSolution]) -> View:
        return Old(page, work, None, "trusses.solution:section", "forces")


class Rates(Analysis[TrussSolution, Page]):
    name = "rates"

    def by_default(self, work: Work[TrussSolution]) -> bool:
        return bool(work.solution.structure.design)

    def view(self, page: Page, work: Work[TrussSolution]) -> View:
        return Old(page, work, None, "trusses.solution:section", "rates")


class Adjoint(Analysis[TrussSolution, Page]):
    name = "adjoint"

    def run(self, work: Work[TrussSolution]) -> Iterable[Result]:
        return results.measures(work)

    def by_default(self, work: Work[TrussSolution]) -> bool:
        return bool(work.solution.structure.design)

    def view(self, page: Page, work: Work[TrussSolution]) -> View:
        return Old(page, work, None, "trusses.solution:section", "adjoint")


class Hessian(Analysis[TrussSolution, Page]):
    name = "hessian"

    def by_default(self, work: Work[TrussSolution]) -> bool:
        return bool(work.solution.structure.design)

    def view(self, page: Page, work: Work[TrussSolution]) -> View:
        return Old(page, work, None, "trusses.solution:section", "hessian")


class CrossCheck(Analysis[TrussSolution, Page]):
    name = "cross-check"

    def view(self, page: Page, work: Work[TrussSolution]) -> View:
        return Old(page, work, None, "trusses.solution:section", "cross-check")

    def key(self, page: Page, work: Work[TrussSolution], view: Any) -> View | None:
        return Old(page, work, None, "trusses.solution:key")


class Predictions(Analysis[TrussSolution, Page]):
    name = "predictions"

    def by_default(self, work: Work[TrussSolution]) -> bool:
        from mechsolve.render.trusses.derivatives import MOST_WORKED

        worked = list(work.solution.solved.sensitivities.values())[:MOST_WORKED]
        return work.solution.structure.has_numbers and any(
            own.gradient.any() or own.hessian.any() for own in worked
        )

    def view(self, page: Page, work: Work[TrussSolution]) -> View:
        return Old(page, work, None, "trusses.solution:section", "predictions")


class Sizing(Analysis[TrussSolution, Page]):
    name = "sizing"

    def run(self, work: Work[TrussSolution]) -> Iterable[Result]:
        return results.sizing(work)

    def by_default(self, work: Work[TrussSolution]) -> bool:
        return work.solution.sized is not None

    def view(self, page: Page, work: Work[TrussSolution]) -> View:
        return Old(page, work, None, "trusses.solution:section", "sizing")
