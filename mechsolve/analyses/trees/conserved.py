"""What stays constant in the motion."""

from dataclasses import dataclass

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum, total
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.conservation import Conserved
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.model import dimensions as dim
from mechsolve.verify.reading import read
from mechsolve.verify.steps import Domain

SECTION = "conserved"
NOISE = 1e-12  # of the size of the terms: anything less is the rounding of a zero
_LETTERS = {"energy": "E", "Jacobi": "h", "momentum": "p"}


@dataclass(frozen=True)
class Constant:
    kind: str  # energy, Jacobi or momentum
    coordinates: list[Name]
    angular: bool
    equation: Step


@dataclass(frozen=True)
class ConservedView(View):
    template = "sections/conserved"

    T: Name
    U: Name
    L: Name
    valued: bool
    constants: list[Constant]


@dataclass(frozen=True)
class ConservedKey(View):
    template = "keys/conserved"

    equations: list[Step]


def view(page: TreePage) -> ConservedView:
    valued = bool(page.solution.start and page.mechanism.initial)
    T, U, L = map(page.energy_name, "TUL")
    return ConservedView(
        T, U, L, valued, [_constant(page, c, valued) for c in page.solution.conserved]
    )


def key(view: ConservedView) -> ConservedKey | None:
    equations = [constant.equation.numbered(None) for constant in view.constants]
    return ConservedKey(equations) if equations else None


def _constant(page: TreePage, quantity: Conserved, valued: bool) -> Constant:
    first, *others = quantity.weights
    if quantity.kind == "momentum" and not others:
        name = Name("p", page.name(first))
    else:
        name = page.fresh(_LETTERS[quantity.kind])
    formula = page.math.whole(page.derivation.finished(quantity.value))
    step = page.step(name.meaning(_as_worded(page, quantity)), formula)
    if valued and (start := page.solution.start):
        units, value = page.mechanism.units, evaluate(quantity.value, start)
        is_energy = quantity.dimension == dim.ENERGY
        unit = units.energy if is_energy else units.coherent(quantity.dimension)
        cleaned = value if abs(value) > NOISE * read(formula, start).size else 0.0
        number = numbers.quantity(cleaned, unit)
        step = step.continued(page.step(formula, number, on=Domain.at(start)))
    return Constant(
        kind=quantity.kind,
        coordinates=list(map(page.name, quantity.weights)),
        angular=page.mechanism.coordinates[first] == dim.ANGLE,
        equation=step.numbered(page.label(SECTION, name)),
    )


def _as_worded(page: TreePage, quantity: Conserved) -> Sum:
    """What the sentence before it says that it is."""
    method = page.derivation.lagrange
    if quantity.kind == "energy":
        return method.kinetic + method.potential
    if quantity.kind == "momentum":
        return total(method.rows[q].momentum for q in quantity.weights)
    doubled = total(method.rows[q].momentum * dot(q) for q in page.mechanism.independent)
    return doubled - method.kinetic + method.potential
