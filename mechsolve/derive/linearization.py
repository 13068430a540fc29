"""The equations of small motion about an equilibrium, or about a steady motion."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from sympy import Dummy, Symbol, expand_power_base, factor_terms

from mechsolve.algebra.functions import our_sympy, plain_sympy
from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.linear import solve_in_turn
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.signs import has_value, without_signs
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.switches import nearby
from mechsolve.algebra.tidy import compact, shortest, tidy
from mechsolve.algebra.trig import QUARTER
from mechsolve.algebra.zero import exactly_zero
from mechsolve.derive.governing import Governing
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Linearization

Matrix = list[list[Sum]]


@dataclass(frozen=True)
class LinearModel:
    """M q'' + C q' + K q = forcing, with q measured from `point`."""

    held: dict[Symbol, Sum]  # what inputs, rates and prescribed coordinates are held at
    statics: list[Sum]  # each is zero at an equilibrium
    point: dict[Symbol, Sum]  # a number, or else a symbol such as r_e
    solved: dict[Symbol, Sum]  # the symbols of `point` that have a formula
    mass: Matrix
    damping: Matrix
    stiffness: Matrix
    forcing: list[Sum]
    signs: Signs = field(default_factory=lambda: Signs({}))  # of the parameters, if it has any


def held_values(equations: Governing, request: Linearization) -> dict[Symbol, Sum]:
    system = equations.system
    still = {*system.variables, *equations.frictions} - {TIME, *equations.free}
    held = dict.fromkeys(sorted(still, key=str), ZERO)
    rates = {name: given for name, given in request.about.items() if name in system.rates}
    return held | {name: given.value for name, given in (rates | request.hold).items()}


def without_time(value: Sum) -> Sum:
    """A force that is written with t in it is an input, and is held at 0 like the others."""
    timed = value.part_with([TIME]).opened([TIME])
    return value - value.part_with([TIME]) + timed - timed.part_with([TIME])


def static_residuals(equations: Governing, request: Linearization) -> list[Sum]:
    held = held_values(equations, request)
    rows = equations.residuals.values()
    spinning = [q for q in equations.system.coordinates if held.get(dot(q))]
    loose = {name: value for name, value in held.items() if name not in spinning}
    for q in spinning:
        if any(not exactly_zero(row.subs(loose).diff(q)) for row in rows):
            raise Fault(
                f"the forces change with {q}, so no motion at a constant {dot(q)} is steady",
                f"linearise with {dot(q)} = 0, or remove what depends on {q}, such as gravity",
                ("linearize",),
            )
    return [tidy(without_time(row).subs(held)) for row in rows]


def linear_model(
    equations: Governing, request: Linearization, equilibrium: Mapping[Symbol, float]
) -> LinearModel:
    """`equilibrium` picks the solution of the static equations; the formulae are exact."""
    coordinates, namer = equations.free, equations.namer.copy()
    held, statics = held_values(equations, request), static_residuals(equations, request)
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
    steady = list(map(without_time, residuals))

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
    driving = equations.time_functions
    free = {name: value for name, value in held.items() if name not in driving} | point
    forcing = [
        compact(static.subs(point) - residual.subs(free))
        for static, residual in zip(statics, residuals, strict=True)
    ]
    return LinearModel(
        held, statics, point, solved, mass, damping, stiffness, forcing, equations.system.signs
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
