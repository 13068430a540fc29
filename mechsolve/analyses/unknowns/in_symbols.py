"""Unknowns as formulae, where the conditions are linear in each or in its square."""

from collections.abc import Iterator
from dataclasses import replace

from sympy import Symbol

from mechsolve.algebra.linear import solve_in_turn
from mechsolve.algebra.signs import tidy_root
from mechsolve.algebra.sums import ONE, ZERO, Sum, inside, is_root, power_of, product, symbol, total
from mechsolve.algebra.tidy import simplest, tidy
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.questions.what_if import WhatIf
from mechsolve.analyses.unknowns.residuals import margins_of, unaccelerated
from mechsolve.model.asked import Friction, Normal
from mechsolve.model.faults import Fault, located
from mechsolve.model.margins import SpareFriction
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.unknowns import Equals, Finding, Impending, Requirement, Steady

_NUMBERS = "give every symbol a value, and it is found numerically"


def formulae(what_if: WhatIf) -> dict[Symbol, Finding]:
    mechanism = what_if.problem.system
    assert isinstance(mechanism, Mechanism)
    names, residuals = list(mechanism.unknowns), list[Sum]()
    for condition in mechanism.conditions:
        with located(condition.path):
            residuals += _residuals(what_if, mechanism, condition)
    residuals = [_cleared(mechanism.expanded(own), names) for own in residuals]
    squares = {name: symbol(f"_{name}_squared") for name in names if _is_even(residuals, name)}
    linear = [
        own.rewrite(lambda a, p: power_of(squares[a], p // 2) if a in squares else None)
        for own in residuals
    ]
    found, left = solve_in_turn(linear, [squares.get(name, name) for name in names])
    if any(own.has([*names, *squares.values()]) for own in left):
        message = f"in symbols, the conditions must be linear in {_listed(names)}, or in its square"
        raise Fault(message, _NUMBERS, ("conditions", 0))
    if left:
        message = f"too many conditions: no formula for {_listed(names)} meets them all"
        raise Fault(message, "remove one, or make another parameter unknown", ("conditions", 0))
    findings = {}
    for name, unknown in mechanism.unknowns.items():
        formula = found.get(squares.get(name, name))
        if formula is None or formula.has([*names, *squares.values()]):
            hint = "add a condition, or move it to `symbols`"
            raise Fault(f"too few conditions: they do not fix {name}", hint, unknown.path)
        formula = tidy_root(formula, mechanism.signs) if name in squares else simplest(formula, {})
        findings[name] = Finding(formula=formula)
    return findings


def _residuals(what_if: WhatIf, mechanism: Mechanism, condition: Requirement) -> Iterator[Sum]:
    if isinstance(condition, Impending):
        yield _reserve(what_if, mechanism, condition)
        return
    for equation in (
        unaccelerated(condition, mechanism) if isinstance(condition, Steady) else [condition]
    ):
        left, *other = (_closed(own) for own in what_if.answered(equation.questions))
        yield from _differences(left, _right(equation, other))


def _right(equation: Equals, other: list[tuple[Sum, ...]]) -> tuple[Sum, ...]:
    if other:
        return tuple(own * (equation.factor or ONE) for own in other[0])
    return tuple(own.value for own in equation.target)


def _differences(left: tuple[Sum, ...], right: tuple[Sum, ...]) -> list[Sum]:
    if len(left) == len(right) and not (len(left) == 1 and _has_root(left[0] - right[0])):
        return [a - b for a, b in zip(left, right, strict=True)]
    if left[1:] and not any(right):
        return list(left)
    first, second = ([own for own in side if own] for side in (left, right))
    if left[1:] and len(first) == len(second) == 1 and not _has_root(first[0]):
        hint = "give its components, as equals = [x, y]"
        raise Fault("in symbols, a vector's size leaves its sense open", hint)
    squares = total(own**2 for own in left) - total(own**2 for own in right)
    return [
        squares.rewrite(lambda a, p: inside(a) ** (p // 2) if is_root(a) and p % 2 == 0 else None)
    ]


def _has_root(formula: Sum) -> bool:
    return any(map(is_root, formula.atoms))


def _reserve(what_if: WhatIf, mechanism: Mechanism, condition: Impending) -> Sum:
    margins = margins_of(condition, mechanism)
    if len({(own.way, own.contact) for own in margins}) > 1:
        message = "in symbols, nothing says which contact gives first"
        raise Fault(message, "name one contact in `of`, and one way in `impending`")
    reserve, moment = margins[0].reserve, condition.moment
    if not isinstance(reserve, SpareFriction):
        return _closed(what_if.answered([replace(moment, quantity=reserve)])[0])[0]
    # Asked for alone, friction is taken to hold the body.
    forces = [replace(moment, quantity=own(subject=reserve.subject)) for own in (Friction, Normal)]
    (friction,), (normal,) = map(_closed, what_if.answered(forces))
    sense = margins[0].sense if len(margins) == 1 else mechanism.signs.of(friction)
    if not sense:
        raise Fault("in symbols, nothing says which way it slips", 'add direction = "up", or so')
    return reserve.coefficient * normal - friction * sense


def _closed(answer: Answer) -> tuple[Sum, ...]:
    known = answer.found.basis.mechanism
    found = answer.working.formulae if answer.working else answer.found.parts
    if not all(own.symbols <= known.parameters.keys() for own in found):
        raise Fault("this has no formula in the symbols alone", _NUMBERS)
    return tuple(map(known.expanded, found))


def _cleared(residual: Sum, names: list[Symbol]) -> Sum:
    """Of its denominators, and of any factor that all its terms have."""
    residual = simplest(residual, {})
    if len(residual) == 1:
        ((factors, _),) = residual.terms.items()
        held = [(atom, power) for atom, power in factors if Sum.of(atom).has(names) and power > 0]
        held = [own for own in held if not own[0].is_Symbol] or held
        residual = (
            product(inside(a) if is_root(a) else power_of(a) for a, _ in held) if held else residual
        )
    return tidy(residual.opened(names)) if residual else ZERO


def _is_even(residuals: list[Sum], name: Symbol) -> bool:
    held = [own for residual in residuals for term in residual.terms for own in term]
    powers = [power if atom == name else 1 for atom, power in held if Sum.of(atom).has([name])]
    return bool(powers) and all(power == 2 for power in powers)


def _listed(names: list[Symbol]) -> str:
    return " and ".join(map(str, names))
