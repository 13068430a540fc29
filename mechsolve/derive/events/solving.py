"""Solves the free bodies' balances for the velocities after an event, and for its impulses."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np
from sympy import Symbol

from mechsolve.algebra.linear import determinant, solve_in_turn
from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import Sum, exact, hold
from mechsolve.algebra.tidy import simplest, tidy
from mechsolve.derive.events.state import State
from mechsolve.derive.newton_euler.impulses import FreeBodies, Giver, Impulse
from mechsolve.model.faults import Fault, raise_if_internal
from mechsolve.model.joints import Rough
from mechsolve.model.mechanism import Body
from mechsolve.numerics.redundant import balanced_solution

MOST_IN_SYMBOLS = 7  # unknowns, besides the joints' impulses
MOST_ROUGH = 5
_NONE = 1e-9  # of the greatest impulse


@dataclass(frozen=True)
class Solution:
    values: dict[Symbol, float]  # of the new rates and the impulses
    open: frozenset[Symbol]  # the impulses that rigid bodies can share in many ways
    frictions: tuple[Sum, ...]  # the law that each rough joint has followed, as a residual
    noise: float  # an impulse below it is none


def in_numbers(bodies: FreeBodies, old: State, new: State) -> Solution:
    """A rough joint that takes a normal impulse N gives up to μN along it."""
    residuals = _residuals(bodies, lambda value: exact(old.number(value)))
    rough = [own for own in bodies.impulses if own.giver is Giver.FRICTION]
    smooth = _solved(bodies, residuals, [Sum.of(own.name) for own in rough], new)
    normals = [_normal(bodies, own) for own in rough]
    if all(abs(smooth.values[name]) <= smooth.noise for name in normals):
        return smooth
    if len(rough) > MOST_ROUGH:
        raise Fault(f"an impact is followed with at most {MOST_ROUGH} rough joints", "")
    sides = [1 if smooth.values[name] >= -smooth.noise else -1 for name in normals]
    for modes in product((1, -1, 0), repeat=len(rough)):
        laws, margins = [], []
        for impulse, normal, side, mode in zip(rough, normals, sides, modes, strict=True):
            body = impulse.source
            assert isinstance(body, Body) and isinstance(body.joint, Rough) and body.joint.friction
            slip, limit = body.joint.slip(body.shape), body.joint.friction * normal * side
            laws.append(limit * mode - impulse.name if mode else slip)
            margins += (
                [slip * mode, limit] if mode else [limit - impulse.name, limit + impulse.name]
            )
        try:
            found = _solved(bodies, residuals, laws, new)
        except Fault:
            continue
        if all(evaluate(own, new.values | found.values) >= -found.noise for own in margins):
            return found
    raise Fault("friction jams in this impact", "lower the coefficient of friction")


def _normal(bodies: FreeBodies, friction: Impulse) -> Symbol:
    return next(own.name for own in bodies.of_joint(friction.loads[0].body) if own.stem == "N")


def _residuals(bodies: FreeBodies, earlier: Callable[[Sum], Sum]) -> list[Sum]:
    found = [own.after - own.impulse - earlier(own.before) for own in bodies.balances]
    return found + [own.after - earlier(own.before) for own in bodies.conditions]


def _unknowns(bodies: FreeBodies) -> list[Symbol]:
    return [*bodies.rates, *(own.name for own in bodies.impulses)]


def _solved(bodies: FreeBodies, residuals: list[Sum], laws: list[Sum], new: State) -> Solution:
    unknowns, rows = _unknowns(bodies), [*residuals, *laws]
    at_rest = new.values | dict.fromkeys(unknowns, 0.0)
    matrix = np.array([[evaluate(row.diff(name), at_rest) for name in unknowns] for row in rows])
    load = np.array([-evaluate(row, at_rest) for row in rows])
    values, is_open, is_consistent = balanced_solution(matrix, load)
    count = len(bodies.rates)
    if not is_consistent:
        hint = "a joint, a cord or a prescribed motion does not let the bodies move so"
        raise Fault("no velocities afterwards meet what this event asks", hint)
    if is_open[:count].any():
        hint = "give the body that is struck or set free a `mass`, and an `inertia` if it turns"
        raise Fault("some motion after this event has no inertia", hint)
    momenta = abs(load[: len(bodies.balances)]).max(initial=0)
    noise = _NONE * max(abs(values[count:]).max(initial=0), momenta) + 1e-14
    values[count:][abs(values[count:]) < noise] = 0
    values[:count][abs(values[:count]) < 1e-13 * abs(values[:count]).max(initial=0)] = 0
    unfixed = frozenset(name for name, own in zip(unknowns, is_open, strict=True) if own)
    return Solution(dict(zip(unknowns, values.tolist(), strict=True)), unfixed, tuple(laws), noise)


def in_symbols(
    bodies: FreeBodies, old: State, new: State, numbers: Solution
) -> dict[Symbol, Sum] | None:
    """The same in the file's names, where both states are known so and the system is small."""
    if old.formulae is None or new.formulae is None or numbers.open:
        return None
    if any(law.lone_symbol is None for law in numbers.frictions):
        return None  # whether it slips depends on the numbers
    unknowns = _unknowns(bodies)
    known = {name: value for name, value in new.formulae.items() if name not in unknowns}
    rows = [*_residuals(bodies, old.of), *numbers.frictions]
    joints = [
        own.name for own in bodies.impulses if own.giver not in (Giver.BLOW, Giver.CONSTRAINT)
    ]
    rows = [tidy(row.subs(known)) for row in rows]
    reactions, left = solve_in_turn(rows, joints, new.mechanism.parameters)
    rest = [name for name in unknowns if name not in reactions]
    if len(rest) > MOST_IN_SYMBOLS or len(left := _independent(left, rest, new.values)) < len(rest):
        return None
    try:
        ratios = zip(rest, _by_cramer(tuple(left), tuple(rest)), strict=True)
        found = {name: simplest(ratio, new.values) for name, ratio in ratios}
    except UNDEFINED as error:
        raise_if_internal(error)
        return None
    return found | {
        name: simplest(value.subs(found), new.values) for name, value in reactions.items()
    }


def _independent(
    rows: Sequence[Sum], unknowns: Sequence[Symbol], values: Mapping[Symbol, float]
) -> list[Sum]:
    if len(rows) <= len(unknowns):
        return list(rows)
    kept, slopes = [], list[list[float]]()
    for row in rows:
        own = [evaluate(row.diff(name), values) for name in unknowns]
        if own and np.linalg.matrix_rank(np.array([*slopes, own])) > len(slopes):
            kept.append(row)
            slopes.append(own)
    return kept


@lru_cache(256)
def _by_cramer(rows: tuple[Sum, ...], unknowns: tuple[Symbol, ...]) -> list[Sum]:
    matrix = [[tidy(row.diff(name)).opened() for name in unknowns] for row in rows]
    load = [-row.at_zero(unknowns) for row in rows]
    below = hold(tidy(determinant(matrix)))
    above = (
        determinant([[*row[:k], own, *row[k + 1 :]] for row, own in zip(matrix, load, strict=True)])
        for k in range(len(unknowns))
    )
    return [hold(tidy(own.opened())) / below for own in above]
