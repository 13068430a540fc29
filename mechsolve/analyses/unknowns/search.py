"""Finds all the unknowns: one at a time where the conditions allow it, and else together."""

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np
from sympy import Symbol

from mechsolve.analyses.unknowns.scan import Axis, scan
from mechsolve.analyses.unknowns.trials import Exhausted, Point, Row, Trials
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.quantities import usual_size
from mechsolve.model.unknowns import Equals, Finding, Impending
from mechsolve.numerics.root_newton import Array, settled, sizes_at, slopes
from mechsolve.numerics.root_scan import Place, Root

_STARTS, _FURTHER_STARTS = 24, 2  # of Newton's method: at most, and after one has led to a root
_MET = 1e-6  # of what a residual changes by, as the unknowns double


class Solved(NamedTuple):
    point: Point
    is_limit: bool = False


class Search:
    def __init__(self, trials: Trials, near: Point | None = None) -> None:
        """`near` solves the same problem with nearly the same values, so no other root counts."""
        self.trials, self.near = trials, near
        self.axes = [_axis(trials.mechanism, name) for name in trials.names]
        if near:
            self.axes = [axis._replace(guess=x) for axis, x in zip(self.axes, near, strict=True)]
        self.start = tuple(axis.start for axis in self.axes)
        self.usual = np.array([axis.usual for axis in self.axes])
        self.indices = range(len(trials.conditions))
        self.unmet: Row | None = None  # which a point missed that met enough of the others
        self.ranges: list[Fault] = []

    def findings(self) -> dict[Symbol, Finding]:
        found: list[Solved] = []
        with suppress(Exhausted):
            found = self._solutions()
        if not found:
            raise self._no_solution()
        best, findings = found[0], {}
        for k, name in enumerate(self.trials.names):
            own = best.point[k]
            values = (other.point[k] for other in found[1:])
            others = tuple(
                dict.fromkeys(x for x in values if not math.isclose(x, own, rel_tol=1e-5))
            )
            if others and all(axis.guess is None for axis in self.axes):
                listed = " and ".join(self._said(k, x) for x in sorted((own, *others)))
                hint = "in [unknowns], give a guess near the one that you mean"
                raise Fault(
                    f"more than one value meets the conditions: {listed}", hint, self._path(k)
                )
            findings[name] = Finding(own, None, others, best.is_limit)
        return findings

    def _solutions(self) -> list[Solved]:
        count = len(self.axes)
        probe = next((own for own in self._starts() if self._has_values(own)), None)
        if probe is None:
            return list(self._by_scanning(self.start, 0, [Row(0)])) if count == 1 else []
        rows = [row for index in self.indices for row in self.trials.rows(probe, index)]
        if count == 1:
            return list(self._by_scanning(probe, 0, rows))
        moved = self._dependence(probe, rows)
        found = list(self._in_turn(Solved(probe), set(range(count)), moved))
        return found or self._together(probe, list(range(count)), rows)

    # One at a time.

    def _dependence(self, probe: Point, rows: Sequence[Row]) -> dict[Row, set[int]]:
        """Which unknowns each equation is seen to hold."""
        matrix = self._slopes(probe, rows)
        least = 1e-7 * np.nan_to_num(abs(matrix)).max(axis=1, keepdims=True)
        holds = ~(abs(matrix) <= least) & [self.trials.may_hold(row.condition) for row in rows]
        return {
            row: set(np.flatnonzero(own).tolist()) for row, own in zip(rows, holds, strict=True)
        }

    def _in_turn(
        self, so_far: Solved, left: set[int], moved: dict[Row, set[int]]
    ) -> Iterator[Solved]:
        if not left:
            if self._meets(so_far, list(moved)):
                yield so_far
            return
        for k in sorted(left):
            if rows := [row for row, own in moved.items() if own & left == {k}]:
                for point, is_limit in self._by_scanning(so_far.point, k, rows):
                    later = Solved(point, is_limit or so_far.is_limit)
                    yield from self._in_turn(later, left - {k}, moved)
                return
        if len(left) < len(self.axes):
            for own in self._together(so_far.point, sorted(left), list(moved)):
                yield own._replace(is_limit=so_far.is_limit)

    def _by_scanning(self, point: Point, k: int, rows: Sequence[Row]) -> Iterator[Solved]:
        trials, axis = self.trials, self.axes[k]

        def at(x: float) -> Point:
            return (*point[:k], x, *point[k + 1 :])

        def accept(root: Root) -> bool:
            condition = trials.conditions[rows[0].condition]
            if root.place is Place.RANGE and not (
                isinstance(condition, Equals) and condition.question.when
            ):
                self.ranges.append(self._whole_range(k, root.x, condition.path))
                return False
            return self._meets(Solved(at(root.x), root.place is Place.LIMIT), rows)

        # An equation that holds here already may well hold for any value.
        for row in sorted(rows, key=lambda row: not trials.value(point, row)):
            parts = [row]
            if row.part is None:
                count = len(trials.residuals(point, row.condition) or [0])
                parts = [Row(row.condition, part) for part in range(count)]
            functions = [lambda x, own=own: trials.value(at(x), own) for own in parts]
            beyond = 0.0 if self.near else 1.5 if axis.guess is None else 1.0
            if roots := scan(functions, axis, accept, beyond):
                yield from (Solved(at(own.x), own.place is Place.LIMIT) for own in roots)
                return
            if trials.value(point, row) or self.ranges:
                return

    # Together.

    def _together(self, point: Point, free: list[int], rows: Sequence[Row]) -> list[Solved]:
        def at(x: Array) -> Point:
            own = dict(zip(free, x.tolist(), strict=True))
            return tuple(own.get(k, value) for k, value in enumerate(point))

        def residuals(x: Array) -> Array:
            return self._values(at(x), rows)

        found: list[Solved] = []
        further = 0 if self.near else _FURTHER_STARTS
        longest = np.array([(self.axes[k].turn or math.inf) / 8 for k in free])
        for start in islice(self._starts(), _STARTS):
            if found and (further := further - 1) < 0:
                break
            x = np.array(start)[free]
            if not np.isfinite(residuals(x)).all():
                continue
            point_found = at(settled(residuals, x, self.usual[free], longest))
            own = Solved(tuple(a.wrapped(x) for a, x in zip(self.axes, point_found, strict=True)))
            if not self._meets(own, rows):  # as where the angle winds a spring
                own = Solved(point_found)
            if self._meets(own, rows):
                if loose := self._not_fixed(own.point, rows):
                    raise loose
                if not any(np.allclose(own.point, other.point, rtol=1e-5) for other in found):
                    found.append(own)
        found.sort(key=lambda own: self._distance(own.point))
        # A root of another sign, as of a speed reversed, makes no sense beside the one that fits.
        return [own for own in found if (np.sign(own.point) == np.sign(found[0].point)).all()]

    def _starts(self) -> Iterator[Point]:
        yield self.start
        for power in (1, -1, 2, -2, 0.5, -0.5, 3, -3, 4):
            yield tuple(own.start if own.turn else own.usual * 10**power for own in self.axes)
        chance = random.Random(0)
        for _ in range(_STARTS if len(self.axes) > 1 else 0):
            yield tuple(
                own.start + own.turn * chance.uniform(-0.2, 0.2)
                if own.turn
                else (own.start or own.usual) * 10 ** chance.uniform(-2, 2)
                for own in self.axes
            )

    def _distance(self, point: Point) -> float:
        return sum(axis.distance(x) for axis, x in zip(self.axes, point, strict=True))

    # Whether a point will do.

    def _has_values(self, point: Point) -> bool:
        return all(self.trials.residuals(point, index) is not None for index in self.indices)

    def _values(self, point: Point, rows: Sequence[Row]) -> Array:
        return np.array([self.trials.value(point, row) for row in rows])

    def _slopes(self, point: Point, rows: Sequence[Row]) -> Array:
        x = np.array(point)
        return slopes(lambda y: self._values(tuple(y.tolist()), rows), x, sizes_at(x, self.usual))

    def _meets(self, solved: Solved, rows: Sequence[Row]) -> bool:
        values = abs(self._values(solved.point, rows))
        if not np.isfinite(values).all():
            return False
        if (values > 0).sum() < 2 and len(self.axes) == 1 and len(rows) < 3:
            return True  # the scan has made it zero
        sizes = np.nan_to_num(abs(self._slopes(solved.point, rows)), posinf=0).sum(axis=1)
        met = values <= np.maximum((1e-4 if solved.is_limit else _MET) * sizes, 1e-12 * sizes.max())
        if (met & (sizes > 0)).sum() >= len(self.axes) and not met.all():
            self.unmet = rows[int(met.argmin())]
        return bool(met.all())

    def _not_fixed(self, point: Point, rows: Sequence[Row]) -> Fault | None:
        matrix = np.nan_to_num(self._slopes(point, rows), posinf=0, neginf=0)
        norms = np.linalg.norm(matrix, axis=1)
        matrix = matrix[norms > 1e-9 * norms.max()] / norms[norms > 1e-9 * norms.max(), None]
        _, sizes, ways = np.linalg.svd(np.vstack([matrix, np.zeros((len(point), len(point)))]))
        if sizes[-1] > 1e-4:
            return None
        loose = abs(ways[sizes <= 1e-4]).max(axis=0) > 1e-3
        names = [str(name) for name, own in zip(self.trials.names, loose, strict=True) if own]
        cause = "they depend on each other, and " if len(matrix) >= len(point) else ""
        message = f"too few conditions: {cause}many values of {' and '.join(names)} meet them"
        hint = "add a condition that says something new, or move an unknown to [parameters]"
        return Fault(message, hint, self._path(int(loose.argmax())))

    # What went wrong.

    def _no_solution(self) -> Fault:
        trials, names = self.trials, " and ".join(map(str, self.trials.names))
        if self.ranges:
            return self.ranges[0]
        if self.unmet:
            message = f"too many conditions: the values of {names} that meet the rest miss this one"
            hint = "check its value, or make another parameter unknown"
            return Fault(message, hint, trials.conditions[self.unmet.condition].path)
        tried = trials.tried()
        if not tried:
            if not trials.faults:
                return Fault("every trial failed a check", "report this file", ("unknowns",))
            first = trials.faults[0]
            message = f"for every value of {names} that was tried: {first.message}"
            return Fault(message, first.hint, first.path)
        if len(tried) > 1 and np.allclose(tried, tried[0], rtol=1e-9, atol=1e-12):
            message = f"too few conditions: none of them depends on {names}"
            return Fault(message, "add one that does, or check where it is used", ("unknowns",))
        hint = "check each condition's value and its sign, or give a nearer guess"
        if any(isinstance(own, Impending) for own in trials.conditions):
            hint = "check that the contact holds for some values, and gives for others"
        message = f"no solution: no value of {names} was found that meets the conditions"
        return Fault(message, hint, ("conditions", 0))

    def _whole_range(self, k: int, end: float, path: tuple[str | int, ...]) -> Fault:
        message = f"a whole range of values meets this condition, and ends at {self._said(k, end)}"
        hint = 'for the value at which friction gives, write impending = "slip"'
        return Fault(message, hint, path)

    def _said(self, k: int, x: float) -> str:
        name = self.trials.names[k]
        return f"{name} = {x:.4g} {self.trials.mechanism.unknowns[name].unit.text}".strip()

    def _path(self, k: int) -> tuple[str | int, ...]:
        return self.trials.mechanism.unknowns[self.trials.names[k]].path


def _axis(mechanism: Mechanism, name: Symbol) -> Axis:
    unknown, parameter = mechanism.unknowns[name], mechanism.parameters[name]
    is_angle = parameter.dimension == dim.ANGLE and unknown.unit.angles == 1
    given = [own for s, own in mechanism.parameters.items() if s not in mechanism.unknowns]
    size = usual_size((own for own in given if own.definition is None), parameter.dimension)
    # An odd factor, or it would often be a value at which something cancels.
    size *= 0.87 / unknown.unit.in_si
    return Axis(unknown.guess, math.tau / unknown.unit.in_si if is_angle else None, size)
