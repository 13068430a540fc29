"""Solves the equations of cables and gears for the dependent coordinates."""

from collections.abc import Sequence

from sympy import Symbol

from mechsolve.algebra.linear import solve_in_turn
from mechsolve.algebra.rates import define_with_rates
from mechsolve.algebra.sums import Sum, hold, inside, is_root, power_of, root
from mechsolve.algebra.tidy import tidy
from mechsolve.derive.propping import propped
from mechsolve.model.constraints import Cord
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.rubbing import Rubbing


def solve_relations(mechanism: Mechanism, residuals: Sequence[Sum]) -> dict[Symbol, Sum]:
    """Each dependent coordinate and its two rates, in the other coordinates."""
    if mechanism.has_loops:
        # No formula gives a loop's coordinates, so all are kept, and each constraint is a force.
        return {}
    solved, left = solve_in_turn(residuals, mechanism.dependent, mechanism.coordinates)
    solved, left = _under_roots(mechanism, solved, left)
    props = any(isinstance(own, Rubbing) for own in mechanism.constraints)
    if props and left and (rest := [q for q in mechanism.dependent if q not in solved]):
        found = propped(mechanism, left, rest)
        solved = {q: tidy(value.subs(found)) for q, value in solved.items()} | found
    if unsolved := [q.name for q in mechanism.dependent if q not in solved]:
        hint = (
            "keep other coordinates in `independent`: each one left out must enter "
            "a constraint linearly"
            if left
            else "one constraint repeats the others or holds by itself; remove it"
        )
        message = f"the constraints do not determine {', '.join(unsolved)}"
        raise Fault(message, hint, ("independent",) if left else ("constraints",))
    relations: dict[Symbol, Sum] = {}
    for q in mechanism.dependent:
        relations |= define_with_rates(q, solved[q], mechanism.coordinates)
    return relations


def _under_roots(
    mechanism: Mechanism, solved: dict[Symbol, Sum], left: list[Sum]
) -> tuple[dict[Symbol, Sum], list[Sum]]:
    """A slider that a slanting cord draws along: its coordinate is in one root, √(x² + h²)."""
    for q in (q for q in mechanism.dependent if q not in solved):
        for residual in left:
            others = [own for own in mechanism.dependent if own != q]
            if not residual.has(others) and (value := _from_root(mechanism, residual, q)):
                solved = {name: own.subs({q: value}) for name, own in solved.items()} | {q: value}
                left = [own.subs({q: value}) for own in left if own is not residual]
                break
    return solved, left


def _from_root(mechanism: Mechanism, residual: Sum, q: Symbol) -> Sum | None:
    """On the side of the pulley on which it starts."""
    term = residual.part_with([q])
    if len(term.atoms) != 1 or not is_root(atom := next(iter(term.atoms))):
        return None
    count, square = (term / power_of(atom)).number, inside(atom).opened([q])
    slope = square.diff(q)
    if not count or slope.diff(q).number != 2:
        return None
    taut = (pair for own in mechanism.constraints if isinstance(own, Cord) for pair in own.taut_at)
    side = mechanism.sign_at_start(slope.subs(dict(taut)))
    if side == 0:
        hint = f"give {q} in [initial], away from the foot of the pulley"
        raise Fault("at the start the cord is square to the guide that it pulls along", hint)
    foot = -slope.at_zero([q]) / 2
    length = hold((term - residual) / count)
    return foot + root(length**2 - tidy(square.subs({q: foot}).opened())) * (side or 1)
