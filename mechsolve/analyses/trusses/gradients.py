"""The gradients by the adjoint method."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mechsolve.analyses.trusses.page import MOST_COLUMNS, MOST_ROWS, Letters, TrussPage
from mechsolve.analyses.trusses.units import per
from mechsolve.analyses.trusses.vectors import Vector, Vectors, bold, vectors
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Bar, Derivative, Meaning, Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.subscripts import subscript
from mechsolve.document.words import Phrase, Reference
from mechsolve.model.quantities import Unit
from mechsolve.simulate.trusses.sensitivity import cleaned
from mechsolve.verify.reading import Reading

MOST_IN_SYMBOLS = 4  # design variables
MOST_LISTED = MOST_COLUMNS + 2


def total_derivative(
    page: TrussPage, name: str, by: Sequence[int], means: Meaning, bar: Bar = Bar.BUILT
) -> Derivative:
    """Of a measure, by the design variables at these places."""
    variables = tuple(page.name(page.truss.design[j]) for j in by)
    return Derivative(page.measure(name), variables, means, partial=False, bar=bar)


def derivative_unit(page: TrussPage, name: str, *by: int) -> Unit:
    below = (page.unit_of(page.truss.design[j]) for j in sorted(by))
    return per(page.units[page.truss.measures[name].kind], *below)


def by_variable(
    page: TrussPage,
    letter: str,
    columns: np.ndarray,
    second: Callable[[Sequence[int]], list[Reading]],
    kind: str,
    caption: Phrase,
) -> Vectors | None:
    """One vector for each design variable, if they are few enough to print."""
    design = page.truss.design
    if len(columns) > MOST_ROWS // 2 or len(design) > MOST_LISTED:
        return None
    found = [
        Vector(bold(letter, means, subscript(j)), columns[:, j], per(page.units[kind], unit))
        for j, (means, unit) in enumerate(
            zip(second(range(len(design))), map(page.unit_of, design), strict=True)
        )
    ]
    return vectors(page, found, caption)


@dataclass(frozen=True)
class Strongest:
    """What one per cent more of the most effective variable does."""

    variable: Name
    raises: bool
    share: Step  # per cent


@dataclass(frozen=True)
class Constraint:
    condition: Step
    value: Step
    holds: bool
    divisor: Step


@dataclass(frozen=True)
class Gradient:
    meaning: Phrase
    kind: str
    psi: Name
    member: Name | None  # its subscript
    held: bool  # a displacement that a support prevents
    definition: Step  # ψ and its own symbol; and its value, if there are numbers
    value: Step | None
    adjoint: Vectors | None
    gradient: list[Step]
    strongest: Strongest | None
    constraints: list[Constraint]
    closed: list[Step]


@dataclass(frozen=True)
class Adjoint(View):
    template = "trusses/adjoint"

    letters: Letters
    law: Reference | None
    stiffness: Reference | None
    forces: Reference | None
    measures: list[Gradient]
    some_variables: bool
    some_measures: bool


def adjoint(page: TrussPage) -> Adjoint:
    return Adjoint(
        page.letters,
        page.ref("adjoint"),
        page.ref("stiffness"),
        page.ref("forces"),
        [_measure(page, name) for name in page.worked],
        len(page.truss.design) > MOST_LISTED,
        len(page.worked) < len(page.truss.measures),
    )


def _measure(page: TrussPage, name: str) -> Gradient:
    own, psi, numeric = page.worked[name], page.measure(name), page.truss.has_numbers
    measure = own.measure
    value = [page.amount(own.value, measure.kind)] if numeric else []
    definition = page.step(psi, page.symbol_of(measure), *value, scale=own.size)
    moves = measure.kind == "displacement"
    return Gradient(
        page.meaning(measure),
        measure.kind,
        psi,
        Name(page.numbers[measure.subject]) if measure.subject and not moves else None,
        moves and (measure.subject, measure.axis) not in page.truss.unknowns,
        definition,
        definition.member(-1) if numeric else None,
        _adjoint(page, name) if numeric and own.adjoint_load.any() else None,
        gradient(page, name) if numeric else [],
        _strongest(page, name) if numeric else None,
        _constraints(page, name) if numeric else [],
        closed_forms(page, name),
    )


def _adjoint(page: TrussPage, name: str) -> Vectors:
    own, psi, units = page.worked[name], page.measure(name), page.units
    unit = units[own.measure.kind]
    load = Derivative(psi, (bold("z", None),), page.second.adjoint_load(name), bar=Bar.SLASH)
    columns = [
        Vector(load, own.adjoint_load, per(unit, units["displacement"])),
        Vector(bold("lambda", page.second.adjoint(name)), own.adjoint, per(unit, units["force"])),
    ]
    return vectors(page, columns, Phrase("trusses.adjoint", psi=psi))


def gradient(page: TrussPage, name: str) -> list[Step]:
    """Where both terms of the sum count, they are shown."""
    own, steps = page.worked[name], []
    shown = page.leading(own, MOST_LISTED)
    totals, explicit = page.second.gradient(name, shown), page.second.explicit(name, shown)
    for j, total, at_rest in zip(shown, totals, explicit, strict=True):
        unit, working = derivative_unit(page, name, j), []
        if own.explicit[j] and own.implicit[j]:
            first = page.cell(own.explicit[j], at_rest, unit).members[0]
            working = [first + replace(numbers.quantity(float(own.implicit[j]), unit), unit="")]
        result = numbers.quantity(float(own.gradient[j]), unit)
        left = total_derivative(page, name, [j], total)
        steps.append(page.step(left, *working, result, scale=total.size))
    return steps


def closed_forms(page: TrussPage, name: str) -> list[Step]:
    """The measure and its gradient as formulae, as far as they are short."""
    form, formulae = page.solution.closed.measures.get(name), page.solution.closed.formulae
    if form is None or formulae is None:
        return []
    steps, count = [page.step(page.measure(name), page.math(form))], len(page.truss.design)
    if form and count <= MOST_IN_SYMBOLS and (slopes := formulae.gradient(form)):
        for j, means in enumerate(page.second.gradient(name, range(count))):
            steps.append(page.step(total_derivative(page, name, [j], means), page.math(slopes[j])))
    return steps


def _strongest(page: TrussPage, name: str) -> Strongest | None:
    own, point = page.worked[name], page.solved.point
    effects = own.gradient * point / (own.value or np.inf)
    j = int(np.round(abs(effects), 9).argmax())
    if len(effects) < 2 or not effects[j]:
        return None
    share, raises = numbers.number(float(abs(effects[j])), 2), bool(effects[j] > 0)
    # The second method's changes for each variable. This one must be theirs, and their largest.
    changes = page.solution.comparisons[name].gradient * point
    size = own.size * float(abs(point / page.solved.scales).max())
    change = (share if raises else -share) * page.measure(name)
    page.alone(change, changes[j], scale=size)
    page.alone(m.Absolute(change), abs(changes).max(), scale=size)
    return Strongest(page.name(page.truss.design[j]), raises, page.alone(share, abs(effects[j])))


def _constraints(page: TrussPage, name: str) -> list[Constraint]:
    own, psi, found = page.worked[name], page.measure(name), []
    measure, zero = own.measure, m.of(0)
    for side, (factor, offset) in own.constraints().items():
        if measure.most and measure.least == -measure.most and (side == "max") != (own.value >= 0):
            continue
        bound = (measure.most if side == "max" else measure.least) or 0.0
        divisor = (abs(bound) or own.size) * (1 if side == "max" else -1)
        excess = Reading((psi.means.value - bound) / divisor, own.size / abs(divisor) + 1)
        g, size = page.g.meaning(excess), page.amount(1 / abs(factor), measure.kind, 4, trim=True)
        ratio = m.slash(psi, m.Fence(size))
        formula = m.add(-ratio if factor < 0 else ratio, *([-int(offset)] if offset else []))
        condition = page.equation(formula, zero, excess, relation="≤")
        value = float(cleaned(np.array(factor * own.value - offset), 1.0))
        page.step(g, zero, relations=["≤" if value <= 0 else "≥"])
        found.append(
            Constraint(
                page.step(g, formula).continued(condition),
                page.step(g, numbers.number(value)),
                value <= 0,
                page.alone(-size if factor < 0 else size, divisor),
            )
        )
    return found
