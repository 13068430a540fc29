"""Compares the author's formulae with a linkage's, in states that the linkage can be in."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice

import mpmath

from mechsolve.algebra.numeric import UNDEFINED, evaluate, term_values
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.zero import SAMPLES
from mechsolve.model.dimensions import Dimension
from mechsolve.model.questions import has_symbols
from mechsolve.simulate.loops.rows import Values
from mechsolve.verify.loops.solution import LinkageSolution
from mechsolve.verify.results import Scalar

AGREEMENT = 1e-8
SLIGHT = 1e-4  # a smaller change of a parameter may hide a wrong formula
FLOAT_DIGITS = 17


class ClosedStates:
    """With other lengths and masses too."""

    def __init__(self, solution: LinkageSolution) -> None:
        self.solution, self.linkage = solution, solution.analysis.linkage
        self.in_symbols = any(has_symbols(answer) for _, answer in self.linkage.answers.values())

    @cached_property
    def states(self) -> list[Values]:
        linkage, found = self.linkage, []
        names = [*linkage.parameters, TIME, *linkage.time_functions]
        names += [name for q in linkage.owners for name in (q, dot(q))]
        with mpmath.workdps(FLOAT_DIGITS):
            for point in islice(self.solution.manifold.closed(linkage.time_functions), SAMPLES):
                try:
                    state = {name: float(point[name]) for name in names}
                    found.append(self.solution.solver.instant(state).values)
                except (*UNDEFINED, TypeError):
                    continue
        return found

    @cached_property
    def varies(self) -> bool:
        """Whether the states have other parameters. Gears or a redundant link may forbid it."""
        given = self.solution.start.values
        named = [s for s, p in self.linkage.parameters.items() if not p.made_up and given.get(s)]
        return not named or any(
            abs(state[s] / given[s] - 1) > SLIGHT for state in self.states for s in named
        )

    def refute(self, right: Sum, turns: bool, claim: Sum) -> str | None:
        compared = 0
        for state in self.states:
            try:
                theirs, ours = (term_values(value, state) for value in (claim, right))
            except UNDEFINED:
                continue
            compared += 1
            error = sum(theirs) - sum(ours)
            error = math.remainder(error, math.tau) if turns else error
            if abs(error) > AGREEMENT * max(map(abs, [1e-3, *theirs, *ours])):
                shown = [name for q in self.linkage.inputs_of_motion for name in (q, dot(q))]
                shown += sorted(claim.symbols & self.linkage.parameters.keys(), key=str)
                where = ", ".join(f"{name} = {state[name]:.6g}" for name in shown)
                return (
                    f"at {where} it is {sum(ours):.6g}, and yours is {sum(theirs):.6g} (SI units)"
                )
        return None if compared else "yours has no value in any state that was tried"

    def general(self, value: Sum, dimension: Dimension | None, turns: bool = False) -> Scalar:
        """A number means the value at t = 0. A formula must hold in every state."""
        start = self.solution.start
        number = start.value(value) if self.solution.stated else None
        truth = Scalar(dimension, number, values=start.values, up_to_turns=turns)
        if number is not None and self.in_symbols and not self.varies:
            # The marking then solves the linkage again, with such values as it can take.
            samples = [(state, evaluate(value, state)) for state in self.states]
            return replace(truth, samples=[(start.values, number), *samples], accuracy=AGREEMENT)
        refute: Callable[[Sum], str | None] = partial(self.refute, value, turns)
        return replace(truth, refute=refute)
