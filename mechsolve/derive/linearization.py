"""The equations of small motion about an equilibrium, or about a steady motion."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from sympy import Dummy, Symbol, expand_power_base, factor_terms

from mechsolve.algebra.functions import our_sympy, plain_sympy
from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.linear import solve_in_turn
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.signs import has_value, without_signs
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.switches import nearby
from mechsolve.algebra.tidy import compact, shortest, tidy
from mechsolve.algebra.trig import QUARTER
from mechsolve.algebra.zero import exactly_zero
from mechsolve.derive.governing import Governing
from mechsolve.derive.nominal import Nominal, dependence_of, nominal_motion
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Linearization

Matrix = list[list[Sum]]


@dataclass(frozen=True)
class LinearModel:
    """M q'' + C q' + K q = forcing, with q measured from `point`."""

    nominal: Nominal
    statics: list[Sum]  # each is zero at an equilibrium
    point: dict[Symbol, Sum]  # a number, or else a symbol such as r_e
    solved: dict[Symbol, Sum]  # the symbols of `point` that have a formula
    mass: Matrix
    damping: Matrix
    stiffness: Matrix
    forcing: list[Sum]
    signs: Signs = field(default_factory=lambda: Signs({}))  # of the parameters, if it has any

    @property
    def held(self) -> dict[Symbol, Sum]:
        return self.nominal.held


def nominal_of(equations: Governing, request: Linearization) -> Nominal:
    dependence = partial(dependence_of, list(equations.residuals.values()))
    found = nominal_motion(
        equations.system, equations.time_functions, equations.free, request, dependence
    )
    return replace(found, held=found.held | dict.fromkeys(equations.frictions, ZERO))


def static_residuals(equations: Governing, nominal: Nominal) -> list[Sum]:
    held, rows = nominal.held, list(map(nominal.steady, equations.residuals.values()))
    for q in equations.free:
        if held[dot(q)] and any(not exactly_zero(row.subs(held).diff(q)) for row in rows):
            raise rate_not_steady(q)
    return [tidy(row.subs(held)) for row in rows]


def rate_not_steady(q: Symbol) -> Fault:
    return Fault(
        f"the forces change with {q}, so no motion at a constant {dot(q)} is steady",
        f"linearise with {dot(q)} = 0, or remove what depends on {q}, such as gravity",
        ("linearize",),
    )


def linear_model(
    equations: Governing, nominal: Nominal, equilibrium: Mapping[Symbol, float]
) -> LinearModel:
    """`equilibrium` picks the solution of the static equations; the formulae are exact."""
    coordinates, namer = equations.free, equations.namer.copy()
    held, statics = nominal.held, static_residuals(equations, nominal)
    point, unknown = {}, []
    for q in coordinates:
        value = _plain_value(equations, q, equilibrium[q])
        if value is None:
            unknown.append(namer.fresh(f"{q}{'' if '_' in q.name else '_'}e"))
        point[q] = Sum.of(unknown[-1]) if value is None else value
    system = equations.system
    named = {point[q].expr: equilibrium[q] for q in coordinates if point[q].symbols}
    values = system.values | named if system.has_numbers else {}

    def there(value: Sum) -> Sum:
        return nearby(value.subs(held | point), values, values)

    try:
        solved, _ = solve_in_turn(list(map(there, statics)), unknown)
    except ZeroDivisionError:
        raise _no_slope() from None
    solved = {name: compact(value) for name, value in solved.items()}
    if values and not all(_gives(value, values[name], values) for name, value in solved.items()):
        solved = {}  # a coefficient is zero, so the equations do not fix the equilibrium

    residuals = list(equations.residuals.values())
    steady = list(map(nominal.steady, residuals))

    def slope(row: Sum, variable: Symbol) -> Sum:
        try:
            found = there(tidy(row.diff(variable)))
        except ZeroDivisionError:
            # The slope of v sqrt(v²) is 0/0 at rest, until its powers of v are collected.
            others = {name: value for name, value in (held | point).items() if name != variable}
            found = there(_slope_from_rest(row.subs(others), variable))
        found = tidy(without_signs(found, system.signs))
        return shortest(found, compact(found), compact(found.subs(solved)))

    try:
        mass, damping, stiffness = (
            [[slope(row, variable) for variable in variables] for row in steady]
            for variables in ([*map(ddot, coordinates)], [*map(dot, coordinates)], coordinates)
        )
    except ZeroDivisionError:
        raise _no_slope() from None
    functions = equations.time_functions
    driving = [name for name, law in functions.items() if (law - held[name]).opened()]
    free = {name: value for name, value in held.items() if name not in driving} | point
    forcing = [
        compact(static.subs(point) - residual.subs(free))
        for static, residual in zip(statics, residuals, strict=True)
    ]
    return LinearModel(
        nominal, statics, point, solved, mass, damping, stiffness, forcing, equations.system.signs
    )


def kink_at_equilibrium(variable: Symbol) -> Fault:
    return Fault(
        f"a force has a kink or a jump in {variable} at the equilibrium, so there are no linear "
        "equations",
        "its slope differs on the two sides; remove [linearize], and simulate",
        ("linearize",),
    )


def _no_slope() -> Fault:
    hint = "a force has no finite slope there, or a radius is zero; remove [linearize]"
    return Fault("the equations cannot be linearised at this equilibrium", hint, ("linearize",))


def _gives(formula: Sum, number: float, values: Mapping[Symbol, float]) -> bool:
    return has_value(formula, values) and math.isclose(
        evaluate(formula, values), number, rel_tol=1e-3
    )


def _slope_from_rest(value: Sum, variable: Symbol) -> Sum:
    """As it is for positive values of the variable. The check of the result tries the others."""
    ahead = Dummy(positive=True)
    plain = expand_power_base(factor_terms(plain_sympy(value.expr).xreplace({variable: ahead})))
    return Sum.of(our_sympy(plain.diff(ahead).xreplace({ahead: variable})))


def _plain_value(equations: Governing, q: Symbol, value: float) -> Sum | None:
    """Zero or a whole number of right angles; else None."""
    turns = equations.system.coordinates[q] == dim.ANGLE
    quarters = round(value / (math.pi / 2)) if turns else 0
    return QUARTER * quarters if abs(value - quarters * math.pi / 2) < 1e-11 else None
