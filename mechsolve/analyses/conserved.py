"""The view of what stays constant in the motion, on any route that has formulae for it."""

from collections.abc import Mapping
from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.analyses.page import Page
from mechsolve.derive.conservation import Conserved
from mechsolve.document import numbers
from mechsolve.document.mathematics import Math, Meaning, Name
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


def conserved_key(view: ConservedView) -> ConservedKey | None:
    equations = [constant.equation.numbered(None) for constant in view.constants]
    return ConservedKey(equations) if equations else None


def constant(
    page: Page,
    quantity: Conserved,
    formula: Math,
    as_worded: Meaning,
    start: Mapping[Symbol, float] | None,
    on: Domain | None = None,
) -> Constant:
    """`as_worded` is what the sentence before it says that it is."""
    first, *others = quantity.weights
    if quantity.kind == "momentum" and not others:
        name = Name("p", page.name(first))
    else:
        name = page.fresh(_LETTERS[quantity.kind])
    step = page.step(name.meaning(as_worded), formula, on=on)
    if start:
        units, value = page.system.units, evaluate(quantity.value, start)
        is_energy = quantity.dimension == dim.ENERGY
        unit = units.energy if is_energy else units.coherent(quantity.dimension)
        cleaned = value if abs(value) > NOISE * read(formula, start).size else 0.0
        number = numbers.quantity(cleaned, unit)
        step = step.continued(page.step(formula, number, on=Domain.at(start)))
    return Constant(
        kind=quantity.kind,
        coordinates=list(map(page.name, quantity.weights)),
        angular=page.system.coordinates[first] == dim.ANGLE,
        equation=step.numbered(page.label(SECTION, name)),
    )
