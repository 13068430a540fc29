"""The sections of a truss's solution."""

from collections.abc import Iterable
from typing import Any

from mechsolve.analyses.analysis import Analysis, Work
from mechsolve.analyses.trusses import (
    cross_check,
    gradients,
    hessians,
    joints,
    key,
    predictions,
    rates,
    results,
    sizing,
    statics,
    stiffness,
)
from mechsolve.analyses.trusses.page import MOST_WORKED, TrussPage
from mechsolve.analyses.trusses.solution import TrussSolution
from mechsolve.document.pages import View
from mechsolve.verify.results import Result


class Joints(Analysis[TrussSolution, TrussPage]):
    name = "joints"

    def by_default(self, work: Work[TrussSolution]) -> bool:
        return bool(work.solution.structure.lacks)

    def view(self, page: TrussPage, work: Work[TrussSolution]) -> View:
        return joints.view(page)


class Stiffness(Analysis[TrussSolution, TrussPage]):
    name = "stiffness"

    def by_default(self, work: Work[TrussSolution]) -> bool:
        return not work.solution.structure.lacks

    def view(self, page: TrussPage, work: Work[TrussSolution]) -> View:
        return stiffness.stiffness(page)


class Forces(Analysis[TrussSolution, TrussPage]):
    name = "forces"

    def run(self, work: Work[TrussSolution]) -> Iterable[Result]:
        return results.state(work)

    def by_default(self, work: Work[TrussSolution]) -> bool:
        return not work.solution.structure.lacks

    def view(self, page: TrussPage, work: Work[TrussSolution]) -> View:
        return statics.forces(page)


class Rates(Analysis[TrussSolution, TrussPage]):
    name = "rates"

    def by_default(self, work: Work[TrussSolution]) -> bool:
        return bool(work.solution.structure.design)

    def view(self, page: TrussPage, work: Work[TrussSolution]) -> View:
        return rates.rates(page)


class Adjoint(Analysis[TrussSolution, TrussPage]):
    name = "adjoint"

    def run(self, work: Work[TrussSolution]) -> Iterable[Result]:
        return results.measures(work)

    def by_default(self, work: Work[TrussSolution]) -> bool:
        return bool(work.solution.structure.design)

    def view(self, page: TrussPage, work: Work[TrussSolution]) -> View:
        return gradients.adjoint(page)


class Hessian(Analysis[TrussSolution, TrussPage]):
    name = "hessian"

    def by_default(self, work: Work[TrussSolution]) -> bool:
        return bool(work.solution.structure.design)

    def view(self, page: TrussPage, work: Work[TrussSolution]) -> View:
        return hessians.view(page)


class CrossCheck(Analysis[TrussSolution, TrussPage]):
    name = "cross-check"

    def view(self, page: TrussPage, work: Work[TrussSolution]) -> View:
        return cross_check.view(page)

    def key(self, page: TrussPage, work: Work[TrussSolution], view: Any) -> View | None:
        return key.view(page)


class Predictions(Analysis[TrussSolution, TrussPage]):
    name = "predictions"

    def by_default(self, work: Work[TrussSolution]) -> bool:
        worked = list(work.solution.solved.sensitivities.values())[:MOST_WORKED]
        return work.solution.structure.has_numbers and any(
            own.gradient.any() or own.hessian.any() for own in worked
        )

    def view(self, page: TrussPage, work: Work[TrussSolution]) -> View:
        return predictions.view(page)


class Sizing(Analysis[TrussSolution, TrussPage]):
    name = "sizing"

    def run(self, work: Work[TrussSolution]) -> Iterable[Result]:
        return results.sizing(work)

    def by_default(self, work: Work[TrussSolution]) -> bool:
        return work.solution.sized is not None

    def view(self, page: TrussPage, work: Work[TrussSolution]) -> View:
        return sizing.view(page)
