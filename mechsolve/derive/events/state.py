"""A mechanism's state at an event: in numbers, and in the file's names where it is known so."""

import cmath
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import ZERO, Sum, exact
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import PI, QUARTER
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.instants import exact_value
from mechsolve.derive.lagrange.configuration import Configuration
from mechsolve.derive.relations import solve_relations
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Setting

ROUNDING = 1e-7


@dataclass(eq=False)
class State:
    mechanism: Mechanism
    values: dict[Symbol, float]  # of the parameters, time, the coordinates and their rates
    formulae: dict[Symbol, Sum] | None  # of the last three

    @cached_property
    def system(self) -> Configuration:
        return Configuration(self.mechanism)

    def number(self, value: Sum) -> float:
        return evaluate(value, self.values)

    def of(self, value: Sum) -> Sum:
        """A formula of the state, as a constant."""
        if self.formulae is None and not value.symbols <= self.mechanism.parameters.keys():
            return exact(self.number(value))
        return tidy(value.subs(self.formulae or {}))

    @cached_property
    def length(self) -> float:
        """Against which a gap counts as none."""
        places = (self.system.position(body.com) for body in self.mechanism.bodies.values())
        return max(1e-2, *(abs(place.at(self.values)) for place in places))

    @cached_property
    def speed(self) -> float:
        return max([1e-3, *(abs(self.values[dot(q)]) for q in self.mechanism.coordinates)])

    def bearing(self, vector: complex, near: Iterable[Vec] = ()) -> Sum | None:
        """Its angle, if it lies along an axis or along a part of one of these vectors."""
        angles = [ZERO, *(self.of(angle) for own in near for _, angle in own)]
        for angle in angles:
            for turn in (ZERO, QUARTER, PI, -QUARTER):
                off = cmath.phase(vector) - self.number(angle + turn)
                if abs(math.remainder(off, math.tau)) < ROUNDING:
                    return angle + turn
        return None


def start_formulae(mechanism: Mechanism) -> dict[Symbol, Sum] | None:
    """The state at t = 0. None if a part of it is a mere number, or follows from a loop."""
    if mechanism.has_loops or mechanism.start_time:
        return None
    names = [name for q in mechanism.independent for name in (q, dot(q))]
    given = {name: mechanism.initial.get(name, Setting(ZERO)) for name in names}
    laws = mechanism.time_functions
    for name in (name for q in mechanism.motion for name in (q, dot(q))):
        given[name] = Setting(laws[name].at_zero([TIME]))
    known = {name: own for name, at in given.items() if (own := exact_value(at)) is not None}
    if len(known) < len(given):
        return None
    system = Configuration(mechanism)
    gaps = [own.violation(system) for own in mechanism.constraint_equations]
    relations = solve_relations(mechanism, gaps)
    dependent = (name for q in mechanism.dependent for name in (q, dot(q)))
    return known | {name: tidy(relations[name].subs(known)) for name in dependent} | {TIME: ZERO}
