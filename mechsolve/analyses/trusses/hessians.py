"""The second-order adjoint method."""

from dataclasses import dataclass

import numpy as np

from mechsolve.analyses import matrices
from mechsolve.analyses.trusses.gradients import (
    MOST_IN_SYMBOLS,
    by_variable,
    derivative_unit,
    total_derivative,
)
from mechsolve.analyses.trusses.page import MOST_COLUMNS, Letters, TrussPage
from mechsolve.analyses.trusses.units import per, with_power
from mechsolve.analyses.trusses.vectors import (
    MOST_IN_COLUMNS,
    Vector,
    Vectors,
    all_three_figures,
    bold,
    vectors,
)
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.metrics import LINE, width
from mechsolve.document.pages import View
from mechsolve.document.steps import FalseStep, Step
from mechsolve.document.subscripts import subscript
from mechsolve.document.words import Phrase, Reference
from mechsolve.model.quantities import Unit
from mechsolve.simulate.trusses.sensitivity import Definiteness, cleaned
from mechsolve.verify.trusses.derivatives import has_definiteness


@dataclass(frozen=True)
class HessianMatrix(View):
    """As an equation if it is small, and else its lower half as a table."""

    template = "trusses/hessian-matrix"

    psi: Name
    equation: Step | None
    boxed: bool
    variables: list[Name]
    units: list[Unit]  # of the variables, if they differ
    unit: Unit  # of the entries; or if the variables' differ, of the measure
    rows: list[list[Step]]
    in_part: bool


@dataclass(frozen=True)
class Hessian:
    psi: Name
    couplings: Vectors | None
    example: Step | None
    matrix: HessianMatrix | None  # unless every entry is zero
    definiteness: Definiteness


@dataclass(frozen=True)
class SecondDerivatives(View):
    template = "trusses/hessian"

    letters: Letters
    law: Reference | None
    adjoint: Reference | None
    count: int  # of design variables
    second_adjoints: Vectors | None
    measures: list[Hessian]


def view(page: TrussPage) -> SecondDerivatives:
    solved, shared, measures = page.solved, None, []
    if page.truss.has_numbers:
        size = abs(solved.response("displacement")).max() / solved.scales
        columns = cleaned(solved.analysis.second_adjoints, size)
        second, caption = page.second.second_adjoints, Phrase("trusses.second_adjoints")
        shared = by_variable(page, "eta", columns, second, "displacement", caption)
        measures = [_hessian(page, name) for name in page.worked]
    laws = page.ref("hessian"), page.ref("adjoint")
    return SecondDerivatives(page.letters, *laws, len(page.truss.design), shared, measures)


def _hessian(page: TrussPage, name: str) -> Hessian:
    own, definiteness = page.worked[name], page.solved.definiteness(name)
    if not has_definiteness(page.solved, name, definiteness):
        raise FalseStep(f'the Hessian of "{name}" is not {definiteness}, by its Cholesky factors')
    small = len(page.truss.design) <= MOST_IN_SYMBOLS and len(own.adjoint) <= MOST_IN_COLUMNS
    curved, coupled = own.hessian.any(), own.couplings.any()
    return Hessian(
        page.measure(name),
        _couplings(page, name) if small and curved and coupled else None,
        _one_entry(page, name) if curved and coupled else None,
        matrix(page, name, boxed=True) if curved else None,
        definiteness,
    )


def _couplings(page: TrussPage, name: str) -> Vectors:
    own, units = page.worked[name], page.units
    columns = [
        Vector(
            bold("s", page.second.coupling(name, j), subscript(j)),
            own.couplings[:, j],
            per(units[own.measure.kind], units["displacement"], page.unit_of(variable)),
        )
        for j, variable in enumerate(page.truss.design)
    ]
    return vectors(page, columns)


def _one_entry(page: TrussPage, name: str) -> Step:
    """The largest mixed entry, or else the largest of all, worked term by term."""
    own, scales = page.worked[name], page.solved.scales
    sizes = np.round(abs(own.hessian) * np.outer(scales, scales) / own.size, 9)
    sizes = np.triu(sizes, 1) if np.triu(sizes, 1).any() else sizes
    i, j = map(int, np.unravel_index(sizes.argmax(), sizes.shape))
    unit, means = (
        derivative_unit(page, name, i, j),
        page.second.hessian(name, sorted({i, j}))[0][-1],
    )
    pairs = zip(
        page.solved.hessian_terms(name, i, j), page.second.hessian_terms(name, i, j), strict=True
    )
    terms = m.add(*(page.cell(ours, theirs, unit).members[0] for ours, theirs in pairs))
    result = numbers.quantity(float(own.hessian[i, j]), unit)
    return page.step(total_derivative(page, name, (i, j), means), terms, result, scale=means.size)


def matrix(page: TrussPage, name: str, boxed: bool = False) -> HessianMatrix:
    own, design = page.worked[name], page.truss.design
    shown = page.leading(own, MOST_COLUMNS)
    values, second = own.hessian[np.ix_(shown, shown)], page.second.hessian(name, shown)
    units = [page.unit_of(design[j]) for j in shown]
    each = [[derivative_unit(page, name, i, j) for j in shown] for i in shown]
    alike, unit = len(set(units)) == 1, page.units[own.measure.kind]
    if alike:
        unit = with_power(each[0][0], matrices.common_power(values / each[0][0].in_si, tabled=True))
    # Entries of unlike sizes are compared one by one, whichever way they are printed.
    places = range(len(shown))
    cells = [
        [page.cell(values[i, j], second[i][j], unit if alike else each[i][j]) for j in places]
        for i in places
    ]
    psi, equation = page.measure(name), None
    if len(design) <= MOST_IN_SYMBOLS:
        if alike:
            block = matrices.block(page, values, each[0][0], all_three_figures)
        else:
            entries = ([(float(values[i, j]), each[i][j]) for j in places] for i in places)
            block = m.matrix([numbers.quantity(*entry) for entry in row] for row in entries)
        # ∇²ψ is one symbol, whose meaning the operator carries.
        equation = page.step(Name("nabla", sup="2", means=second) * psi.meaning(1), block)
    return HessianMatrix(
        psi,
        equation if equation and width(equation) <= LINE else None,
        boxed,
        [page.name(design[j]) for j in shown],
        [] if alike else units,
        unit,
        [row[: i + 1] for i, row in enumerate(cells)],
        len(shown) < len(design),
    )
