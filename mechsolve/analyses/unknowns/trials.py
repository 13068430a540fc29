"""The forward problem as a function of the unknowns. Where it is refused, it has no value."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from sympy import Symbol

from mechsolve.analyses.catalogue import route_of
from mechsolve.analyses.questions.what_if import Solutions, WhatIf, described
from mechsolve.analyses.unknowns.residuals import Residuals
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism, parameters_in
from mechsolve.model.problem import Problem
from mechsolve.model.substitution import substituted
from mechsolve.model.unknowns import Impending
from mechsolve.verify.results import Unchecked

Point = tuple[float, ...]  # a value of each unknown, in its own unit
Pose = Callable[[Mapping[Symbol, float]], Problem]  # raises a Fault for values that cannot be
MOST_TRIALS = 600


class Row(NamedTuple):
    """One scalar equation. An impending motion is one, whose residual is its least margin."""

    condition: int
    part: int | None = None


class Trials:
    def __init__(self, mechanism: Mechanism, pose: Pose, earlier: Any = None) -> None:
        self.mechanism, self.pose = mechanism, pose
        self.earlier: Solutions = {None: earlier}
        self.names, self.conditions = list(mechanism.unknowns), mechanism.conditions
        self.faults: list[Fault] = []  # why the first trials had no value
        self.times: list[float] = []
        self._solved: dict[Point, Residuals | None] = {}
        self._residuals: dict[tuple[Point, int], list[float] | None] = {}

    def residuals(self, point: Point, index: int) -> list[float] | None:
        if (point, index) not in self._residuals:
            found = None
            try:
                if solved := self._solve(point):
                    found = solved.of(self.conditions[index])
            except Fault as fault:
                path = fault.path or self.conditions[index].path
                self.faults.append(Fault(fault.message, fault.hint, path))
            except Unchecked:
                pass
            self._residuals[point, index] = found
        return self._residuals[point, index]

    def value(self, point: Point, row: Row) -> float:
        found = self.residuals(point, row.condition)
        if found is None:
            return math.nan
        return min(found) if row.part is None else found[row.part]

    def rows(self, point: Point, index: int) -> Sequence[Row]:
        if isinstance(self.conditions[index], Impending):
            return [Row(index)]
        return [Row(index, part) for part in range(len(self.residuals(point, index) or ()))]

    def may_hold(self, index: int) -> list[bool]:
        """For each unknown, whether it is anywhere in a condition or in its system."""
        mechanism, condition = self.mechanism, self.conditions[index]
        parts: list[object] = [condition]
        for question in condition.questions:
            formulae = dict(question.replaced.formulae) if question.replaced else {}
            parts.append(substituted(described(mechanism), formulae))
        used = set(parameters_in(parts, mechanism))
        return [name in used for name in self.names]

    def tried(self) -> list[list[float]]:
        """The residuals of all the conditions, at each point where they all have values."""
        indices = range(len(self.conditions))
        found = ([self._residuals.get((point, k)) for k in indices] for point in self._solved)
        return [[x for own in all_ for x in own or ()] for all_ in found if None not in all_]

    def _solve(self, point: Point) -> Residuals | None:
        if point not in self._solved:
            if len(self._solved) >= MOST_TRIALS:
                raise Exhausted
            self._solved[point] = None
            problem = self.pose(dict(zip(self.names, point, strict=True)))
            solution, checks = route_of(problem.route).solve(problem, self.earlier.get(None))
            if solution is None:
                return None
            what_if = WhatIf(problem, solution, checks, self.earlier)
            self.earlier, self._solved[point] = what_if.solutions, Residuals(what_if, self.times)
        return self._solved[point]


class Exhausted(Exception):
    """The search has taken as many trials as it may."""
