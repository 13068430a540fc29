"""Solves the equations of cables and gears for the dependent coordinates."""

from collections.abc import Sequence

from sympy import Symbol

from mechsolve.algebra.linear import solve_in_turn
from mechsolve.algebra.rates import define_with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import tidy
from mechsolve.derive.propping import propped
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.rubbing import Rubbing


def solve_relations(mechanism: Mechanism, residuals: Sequence[Sum]) -> dict[Symbol, Sum]:
    """Each dependent coordinate and its two rates, in the other coordinates."""
    if mechanism.has_loops:
        # No formula gives a loop's coordinates, so all are kept, and each constraint is a force.
        return {}
    solved, left = solve_in_turn(residuals, mechanism.dependent, mechanism.coordinates)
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
