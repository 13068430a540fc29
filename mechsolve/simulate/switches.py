"""Where the file's expressions jump, have a corner, or rise in a pulse that a step could miss."""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import sympy
from sympy import Expr, Symbol

from mechsolve.algebra.functions import Bracket, Sign, Step
from mechsolve.algebra.numeric import UNDEFINED, applied_function, compile_sums, evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum, inside, is_root, sort_key, total
from mechsolve.algebra.switches import SWITCHES, argument
from mechsolve.numerics.roots import Array, Function, dips, lowest, root

_EDGES = (sympy.tanh, sympy.atan, sympy.cosh)  # these change most where their argument is 0
_WAVES = (sympy.sin, sympy.cos, sympy.tan)
_SHARP = 8  # a wave to this power is a train of pulses
_GRID = (500, 400_000)  # the fewest and most times at which a function of time is looked at


class Mark(NamedTuple):
    """What changes sign at a corner, an edge or a crest."""

    value: Sum
    band: float = 0.0  # by how much it must do so to count, if by more than rounding


class Jump(NamedTuple):
    call: Expr  # a step or a sign
    surface: int
    sense: int  # of its argument, where the surface's is positive


class Switches:
    """Those in time alone give `times`. Those in the state are `surfaces` of jumps, and `marks`.

    The laws may hold geometry, so divisors are taken for pulses only in those that were `typed`.
    """

    def __init__(
        self,
        laws: Iterable[Sum],
        typed: Iterable[Sum],
        definitions: Mapping[Symbol, Sum],
        values: Mapping[Symbol, float],
        state: Iterable[Symbol],
    ) -> None:
        self._definitions, self._values = definitions, values
        self._variables = frozenset({TIME, *state})
        self._timed: list[Sum] = []  # the inner ones first
        self.jumps: list[Jump] = []
        self.surfaces: list[Sum] = []
        self.marks: list[Mark] = []
        self._seen: dict[Expr, None] = {}
        for law in typed:
            self._visit(law, typed=True)
        for law in laws:
            self._visit(law, typed=False)
        self._waves = [inside(atom) for atom in self._seen if isinstance(atom, _WAVES)]
        watched = [*self.surfaces, *(mark.value for mark in self.marks)]
        self.phases = _phases(watched)
        self.watched = [*watched, *self.phases]

    @property
    def calls(self) -> list[Expr]:
        return [jump.call for jump in self.jumps]

    def jump_values(self, levels: Sequence[float], between: Sequence[int] = ()) -> list[float]:
        """Of each call, from each surface's sign. Those `between` are part-way up their jumps."""
        found = []
        for call, surface, sense in self.jumps:
            level = sense * levels[surface]
            if isinstance(call, Step):
                level = (1 + level) / 2 if surface in between else level >= 0
            found.append(float(level))
        return found

    # Finding them.

    def _visit(self, value: Sum, typed: bool) -> None:
        for atom in sorted(value.atoms - self._seen.keys(), key=sort_key):
            if atom in self._seen:
                continue
            self._seen[atom] = None
            if not atom.is_Symbol:
                for inner in applied_function(atom)[1]:
                    self._visit(inner, typed)
                self._note(atom)
            elif atom in self._definitions and atom not in self._values:
                self._visit(self._definitions[atom], typed)
        if typed:
            powers = {factor for monomial in value.terms for factor in monomial}
            for atom, power in sorted(powers, key=lambda factor: sort_key(factor[0])):
                if power < 0 and (isinstance(atom, Bracket) or is_root(atom)):
                    self._add(map(Mark, self._crests(inside(atom))))
                elif power >= _SHARP and isinstance(atom, _WAVES):
                    self._add(map(Mark, self._crests(Sum.of(atom))))

    def _note(self, call: Expr) -> None:
        if isinstance(call, SWITCHES):
            test = self._opened(argument(call))
            if isinstance(call, Step | Sign) and self._moves(test) - {TIME}:
                self._add_jump(call, test)
            else:
                self._add([Mark(test)])
        elif isinstance(call, _EDGES):
            self._add_pulse(inside(call), flanks=self._moves(self._opened(inside(call))) == {TIME})
        elif isinstance(call, sympy.exp):
            self._add_pulse(inside(call))
        elif call.is_Pow and self._moves(self._opened(Sum.of(call.exp))):
            self._add_pulse(Sum.of(call.exp))

    def _add_pulse(self, exponent: Sum, flanks: bool = True) -> None:
        """Its flanks count too, as another factor may be zero at the crest."""
        self._add(map(Mark, self._crests(exponent)))
        levels = (0, -1, 1) if flanks else (0,)
        self._add(Mark(self._opened(exponent) - level, 0.5) for level in levels)

    def _opened(self, value: Sum) -> Sum:
        while names := (value.symbols & self._definitions.keys()) - self._values.keys():
            value = value.subs({name: self._definitions[name] for name in names})
        return value

    def _moves(self, value: Sum) -> frozenset[Symbol]:
        """Its variables; none if it needs more than time and the state."""
        moving = frozenset(value.symbols - self._values.keys())
        return moving if moving <= self._variables else frozenset()

    def _crests(self, value: Sum) -> list[Sum]:
        value = self._opened(value)
        slopes = ((name, value.diff(name)) for name in sorted(self._moves(value), key=str))
        return [slope for name, slope in slopes if slope.diff(name)]

    def _add(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            moving = self._moves(mark.value)
            if moving == {TIME} and mark.value not in self._timed:
                self._timed.append(mark.value)
            elif moving - {TIME} and mark not in self.marks:
                self.marks.append(mark)

    def _add_jump(self, call: Expr, test: Sum) -> None:
        for index, surface in enumerate(self.surfaces):
            if sense := self._proportion(test, surface):
                self.jumps.append(Jump(call, index, sense))
                return
        self.jumps.append(Jump(call, len(self.surfaces), 1))
        self.surfaces.append(test)

    def _proportion(self, first: Sum, second: Sum) -> int:
        """The sign of their ratio if that is constant, as for sign(v) and step(-v/v_0); else 0."""
        chance, ratios = random.Random(0), []
        for size in (1e-3, 1, 1, 1e3):
            point = {s: size * chance.uniform(-1, 1) for s in sorted(self._variables, key=str)}
            with suppress(*UNDEFINED):
                point |= self._values
                ratios.append(evaluate(first, point) / evaluate(second, point))
        alike = len(ratios) > 2 and np.ptp(ratios) <= 1e-11 * abs(ratios[0])
        return int(np.sign(ratios[0])) if alike else 0

    # Those in time alone.

    def times(self, end: float) -> list[float]:
        """From 0 to the end, both included."""
        found: set[float] = set()
        for value in self._timed:
            if not value.diff(TIME).has([TIME]) and not value.expr.has(Step, Sign):
                if slope := evaluate(value.diff(TIME), self._values):
                    found.add(-evaluate(value, {**self._values, TIME: 0.0}) / slope)
            else:
                found.update(self._zeros(value, end, [t for t in found if 0 < t < end]))
        return sorted(time + 0.0 for time in found if 0 <= time <= end)

    def pace(self, end: float) -> float:
        """The greatest circular frequency of any wave in time."""
        return self._pace(list(map(self._opened, self._waves)), end)

    def _pace(self, phases: Iterable[Sum], end: float) -> float:
        grid = np.linspace(0, end, 51)
        timed = (self._along(p, grid) for p in phases if self._moves(p) == {TIME})
        return max((np.nan_to_num(abs(np.diff(own))).max() / grid[1] for own in timed), default=0.0)

    def _function(self, value: Sum) -> Function:
        compiled = compile_sums([value], [TIME], self._values, {})

        def function(time: float) -> float:
            try:
                return compiled(time)[0]
            except UNDEFINED:
                return math.nan

        return function

    def _along(self, value: Sum, times: Array) -> Array:
        return np.array(list(map(self._function(value), times.tolist())))

    def _zeros(self, value: Sum, end: float, inner: list[float]) -> list[float]:
        """Where it changes sign. It is looked at beside each inner switch, and in each dip."""
        count = int(np.clip(4 * end * self._pace(_phases([value]), end), *_GRID))
        beside = np.add.outer([0.0, *inner, end], [-1e-12 * end, 1e-12 * end]).ravel()
        edges = np.array([1e-3, count - 1e-3]) * end / count
        grid = np.unique(np.r_[np.linspace(0, end, count + 1), beside, edges].clip(0, end))
        function, values = self._function(value), self._along(value, grid)
        bottoms = [
            lowest(lambda time, sign=sign: sign * function(time), grid[k - 1], grid[k + 1])[0]  # type: ignore[misc]
            for sign in (1, -1)
            for k in np.flatnonzero(dips(grid, sign * values) & (sign * values > 0))
        ]
        grid, values = np.r_[grid, bottoms], np.r_[values, list(map(function, bottoms))]
        order = [k for k in np.argsort(grid) if not math.isnan(values[k])]
        grid, signs = grid[order], np.sign(values[order])
        changes = np.flatnonzero(signs[1:] != signs[:-1])
        return [root(function, grid[k], grid[k + 1]) for k in changes]


def _phases(values: Iterable[Sum]) -> list[Sum]:
    waves = {wave for value in values for wave in value.expr.atoms(*_WAVES)}
    return [inside(wave) for wave in sorted(waves, key=sort_key)]


def switch_times(law: Sum, values: Mapping[Symbol, float], end: float) -> list[float]:
    """Of one function of time, after the start and before the end."""
    return [time for time in Switches([], [law], {}, values, []).times(end) if 0 < time < end]


def rate_rows(surfaces: Iterable[Sum], coordinates: Sequence[Symbol]) -> list[Sum]:
    """For each surface, its rate's slopes in the coordinates' accelerations, and then the rest."""
    found = []
    for surface in surfaces:
        found += [surface.diff(dot(q)) for q in coordinates]
        found.append(surface.diff(TIME) + total(surface.diff(q) * dot(q) for q in coordinates))
    return found
