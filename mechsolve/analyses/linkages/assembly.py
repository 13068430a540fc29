"""How the guesses pick an assembly: one of the two roots of an equation, or Newton's iterates."""

import math
from dataclasses import dataclass

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.analyses.linkages.arithmetic import counted_in, linear_sides
from mechsolve.analyses.linkages.page import LinkagePage, State
from mechsolve.derive.loops.stages import Eliminant, Stage
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.steps import Step
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Unit
from mechsolve.simulate.loops.positions import newton_iterates, roots_of
from mechsolve.verify.steps import Domain

NO_GAP = 1e-12  # metres


@dataclass(frozen=True)
class Roots:
    in_numbers: Step
    as_one_cosine: Step | None
    chosen: Step
    other: Step
    guesses: list[Step]


@dataclass(frozen=True)
class Iterates:
    heads: list[tuple[Name, Unit]]
    gap_unit: Unit
    rows: list[list[Step]]  # none, if plain Newton steps do not lead to the pose


def roots(page: LinkagePage, eliminant: Eliminant) -> Roots | None:
    """Each form of the equation must hold at both roots, which leaves no room for a misprint."""
    if (found := roots_of(eliminant, page.linkage, page.values)) is None:
        return None
    u, equation = eliminant.kept, eliminant.equation
    dimension, power = page.linkage.coordinates[u], 2 if eliminant.squared else 1
    other = page.values | {u: found.other}
    both = page.at(page.values, other)
    page.step(equation.lhs, equation.rhs, on=both, scale=page.size**power)
    name, length = counted_in(page, u, page.kinematic_unit), page.kinematic_unit(dim.LENGTH).in_si
    a, b, c = (x / length**power for x in found.coefficients)
    one_cosine = None
    if dimension.length:
        terms = [(a * length**2, name**2), (b * length, name)]
    else:
        terms = [(a, m.Call("cos", name)), (b, m.Call("sin", name))]
        one_cosine = _as_one_cosine(page, name, a, b, c, both) if a and b and c else None
    scale = (page.size / length) ** power
    chosen, second = page.stated(u), page.stated(u, other)
    page.step(chosen.members[1], second.members[1], relations=["≠"], on=both)
    return Roots(
        in_numbers=page.step(*linear_sides(terms, c), on=both, scale=scale),
        as_one_cosine=one_cosine,
        chosen=chosen,
        other=second.member(1),
        guesses=[_guess(page, q) for q in (u, eliminant.removed) if q in page.linkage.initial],
    )


def _as_one_cosine(page: LinkagePage, u: Name, a: float, b: float, c: float, on: Domain) -> Step:
    """Of a cos u + b sin u = c."""
    shifted = m.add(u, page.quantity(-math.atan2(b, a), dim.ANGLE))
    return page.step(m.call("cos", shifted), numbers.number(c / math.hypot(a, b), 4), on=on)


def _guess(page: LinkagePage, q: Symbol) -> Step:
    given = page.linkage.initial_value(q)
    number = page.quantity(evaluate(given, page.values), page.linkage.coordinates[q], trim=True)
    return page.step(page.name(q).meaning(given), number, relations=["≈"], on=page.at_start)


def iterates(page: LinkagePage, stage: Stage) -> Iterates:
    """Each row is compared with a step from the last, whose Jacobian is the velocity equations'."""
    linkage, values = page.linkage, page.values
    joints = [q for q in stage.unknowns if q in linkage.owners]
    guesses = {q: evaluate(linkage.initial_value(q), values) for q in joints}
    expected: State = page.worked.solver.posed(values | guesses)
    found = newton_iterates(stage, values, dict(expected))
    units = {q: page.unit(linkage.coordinates[q]) for q in stage.unknowns}
    length, rows = page.unit(dim.LENGTH), []
    for now, gap in found if found[1:] else ():
        row = [_entry(page, now[q], q, unit, expected[q]) for q, unit in units.items()]
        expected, true_gap = _newton_step(page, stage, values | now)
        size = numbers.quantity(gap if gap > NO_GAP else 0.0, Unit("", length.in_si), 2)
        rows.append([*row, page.alone(size, true_gap, page.at_start, page.size)])
    return Iterates([(page.name(q), unit) for q, unit in units.items()], length, rows)


def _entry(page: LinkagePage, value: float, q: Symbol, unit: Unit, expected: float) -> Step:
    dimension = page.linkage.coordinates[q]
    number = numbers.quantity(page.cleaned(value, dimension), Unit("", unit.in_si), 5)
    return page.alone(number, expected, page.at_start, page.usual(dimension))


def _newton_step(page: LinkagePage, stage: Stage, state: State) -> tuple[State, float]:
    """The next iterate, and the gap in this one."""
    gaps, slopes = [], []
    for condition in stage.conditions:
        pairs = zip(condition.equations("position"), condition.equations("velocity"), strict=True)
        for position, velocity in pairs:
            gaps.append(evaluate(position.residual, state))
            slopes.append([evaluate(velocity.residual.diff(dot(q)), state) for q in stage.unknowns])
    changes = np.linalg.lstsq(slopes, gaps)[0]
    moved = {q: state[q] - change for q, change in zip(stage.unknowns, changes, strict=True)}
    return moved, math.hypot(*gaps)
