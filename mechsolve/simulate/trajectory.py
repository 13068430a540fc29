"""Integrates the equations of motion, with the work of inputs and dampers alongside."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sympy import Symbol

from mechsolve.algebra.functions import Sign, Step
from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum, inside, total
from mechsolve.derive.derivation import Derivation
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Simulation
from mechsolve.numerics.coulomb import SLIGHT, Modes
from mechsolve.simulate.dynamics import Array, Dynamics, Instant, Singular

MAX_EVALUATIONS = 400_000
MAX_SWITCHES = 2000
SAMPLES = (800, 6000)  # the fewest and most that are plotted
DISSIPATIVE = ("damper", "torsion-damper", "drag", "friction")


class Segment(NamedTuple):
    start: float
    modes: Modes
    solution: Any  # SciPy's dense output


@dataclass(frozen=True)
class Trajectory:
    dynamics: Dynamics
    duration: float
    tolerance: float
    segments: list[Segment]

    def _segment(self, time: float) -> Segment:
        return self.segments[max(bisect_right(self.segments, time, key=lambda s: s.start) - 1, 0)]

    def at(self, time: float) -> Instant:
        segment = self._segment(time)
        return self.dynamics.solve(time, segment.solution(time)[:-2], segment.modes)

    def modes_at(self, time: float) -> Modes:
        return self._segment(time).modes

    def arriving(self, time: float) -> tuple[Instant, Modes]:
        """As the motion gets there: a body that friction is just stopping still slides."""
        modes = self.modes_at(time * (1 - 1e-7))
        return self.dynamics.solve(time, self.at(time).state, modes), modes

    @property
    def steps(self) -> int:
        return sum(len(segment.solution.ts) for segment in self.segments)

    @cached_property
    def times(self) -> Array:
        return np.linspace(0, self.duration, int(np.clip(4 * self.steps, *SAMPLES)) + 1)

    @cached_property
    def instants(self) -> list[Instant]:
        return [
            self.dynamics.solve(time, values[:-2], self.modes_at(time))
            for time, values in zip(self.times.tolist(), self._samples, strict=True)
        ]

    @cached_property
    def _samples(self) -> Array:
        """The state and the two works, one row for each of `times`."""
        cuts = np.searchsorted(self.times, [segment.start for segment in self.segments[1:]])
        pieces = zip(self.segments, np.split(self.times, cuts), strict=True)
        return np.vstack([segment.solution(times).T for segment, times in pieces if times.size])

    def history(self, outputs: list[Sum]) -> Array:
        """One row for each output, over `times`."""
        return np.array(list(map(self.dynamics.observer(outputs), self.instants))).T

    @cached_property
    def energies(self) -> Array:
        """T, U, the work of the inputs, and the work of dampers and friction."""
        method = self.dynamics.derivation.lagrange
        works = self._samples[:, -2:].T
        return np.vstack([self.history([method.kinetic, method.potential]), works])

    @property
    def drift(self) -> float:
        """The largest change in T + U − W, which is constant in exact arithmetic."""
        balance = np.array([1, 1, -1, -1]) @ self.energies
        return float(abs(balance - balance[0]).max())


def powers(derivation: Derivation) -> tuple[Sum, Sum]:
    """The power of the inputs, and that of dampers and friction, by Lagrange's virtual work."""
    method, mechanism = derivation.lagrange, derivation.mechanism
    supplied, lost = (
        total(
            effort.work.effort * effort.work.speed
            for effort in method.efforts
            if (effort.kind in DISSIPATIVE) == dissipative
        )
        for dissipative in (False, True)
    )
    # A spring whose stiffness or anchor is changed in time has work done on it.
    inputs = {name: given.definition for name, given in mechanism.inputs.items()}
    return supplied + method.potential.subs(inputs).diff(TIME), lost


class _TooLong(Exception):
    pass


def integrate(
    dynamics: Dynamics, settings: Simulation, methods: tuple[str, ...] = ("DOP853", "LSODA")
) -> Trajectory:
    """An explicit method first; a stiff system exhausts it, and gets an implicit one."""
    for method in methods:
        try:
            segments = _Integrator(dynamics, settings, method).run()
        except _TooLong:
            continue
        return Trajectory(dynamics, settings.duration, settings.tolerance, segments)
    raise Fault(
        f"the simulation needs more than {MAX_EVALUATIONS} evaluations",
        "shorten the duration or raise the tolerance; model dry friction with a slider's "
        "`friction`, not with sign()",
        ("simulation", "duration"),
    )


class _Integrator:
    def __init__(self, dynamics: Dynamics, settings: Simulation, method: str) -> None:
        self.dynamics, self.settings, self.method = dynamics, settings, method
        self.powers = powers(dynamics.derivation)
        self.direct: dict[Modes, Callable[..., list[float]] | None] = {}
        self.evaluations = 0
        self.latest = (0.0, dynamics.initial_state())

    def run(self) -> list[Segment]:
        try:
            return self._segments()
        except (Singular, *UNDEFINED) as error:
            raise self.dynamics.breakdown(error, *self.latest, ("simulation",)) from None

    def _segments(self) -> list[Segment]:
        from scipy.integrate import solve_ivp

        duration, tolerance = self.settings.duration, self.settings.tolerance
        time, values = 0.0, np.append(self.dynamics.initial_state(), [0.0, 0.0])
        derivation = self.dynamics.derivation
        sources = [row.equation.residual for row in derivation.rows.values()]
        sources += derivation.mechanism.time_functions.values()
        stops = [*jumps(sources, derivation.mechanism.values, duration), duration]
        segments: list[Segment] = []
        while time < duration:
            stop = next(stop for stop in stops if stop > time)
            # An input that jumps at either end of the segment is read from its inside.
            span = (time + 1e-13 * duration, stop - 1e-13 * duration)
            modes = self.dynamics.modes_at(span[0], values[:-2])
            result = solve_ivp(
                self._rates(modes, span),
                (time, stop),
                values,
                self.method,
                dense_output=True,
                events=self._switches(modes, span) or None,
                rtol=tolerance,
                atol=tolerance * 1e-3,
                max_step=duration / 100,
            )
            if result.status < 0:
                raise Fault(
                    f"the motion becomes unbounded or singular at t = {result.t[-1]:.4g} s",
                    "end the simulation before then, or change the initial state",
                    ("simulation", "duration"),
                )
            if len(segments) > MAX_SWITCHES:
                raise _TooLong
            segments.append(Segment(time, modes, result.sol))
            time, values = float(result.t[-1]), result.y[:, -1].copy()
            if result.status == 1:
                values[:-2] = self._halted(time, values[:-2])
        return segments

    def _rates(self, modes: Modes, span: tuple[float, float]) -> Callable[[float, Array], Array]:
        dynamics, n = self.dynamics, self.dynamics.size
        if modes not in self.direct:
            gains = map(Sum.of, (*dynamics.states[n:], *dynamics.unknowns[:n]))
            self.direct[modes] = dynamics.direct([*gains, *self.powers], modes)
        direct = self.direct[modes]

        def rates(time: float, values: Array) -> Array:
            self.evaluations += 1
            if self.evaluations > MAX_EVALUATIONS:
                raise _TooLong
            self.latest = (min(max(float(time), span[0]), span[1]), values[:-2])
            if direct:
                try:
                    return np.array(direct(self.latest[0], *values.tolist()[:-2]))
                except ZeroDivisionError:
                    pass  # the general way tells what the cause is
            instant = dynamics.solve(*self.latest, modes)
            return np.concatenate(
                [values[n:-2], instant.unknowns[:n], dynamics.observer(self.powers)(instant)]
            )

        return rates

    def _switches(self, modes: Modes, span: tuple[float, float]) -> list[Any]:
        """A sliding body stops, or a stuck one breaks away. The offsets start each above zero."""

        def switch(k: int) -> Any:
            def margin(time: float, values: Array) -> float:
                time = min(max(float(time), span[0]), span[1])
                if modes[k]:
                    return modes[k] * self.dynamics.speeds(time, *values[:-2])[k] + 2 * SLIGHT
                instant = self.dynamics.solve(time, values[:-2], modes)
                return self.dynamics.margins(instant)[k] + 100 * SLIGHT

            margin.terminal, margin.direction = True, -1  # type: ignore[attr-defined]
            return margin

        return [switch(k) for k in range(len(modes))]

    def _halted(self, time: float, state: Array) -> Array:
        """The nearest state in which the sliders that have all but stopped are exactly at rest."""
        dynamics, n = self.dynamics, self.dynamics.size
        speeds = np.array(dynamics.speeds(time, *state))
        still = abs(speeds) < 1e3 * SLIGHT
        slopes = dynamics.rows(time, state)[-len(speeds) :, :n][still]
        if not slopes.size:
            return state
        return np.append(state[:n], state[n:] - np.linalg.lstsq(slopes, speeds[still])[0])


def jumps(sources: Iterable[Sum], values: Mapping[Symbol, float], duration: float) -> list[float]:
    """The times at which a step or sign of a linear function of time switches."""
    times = set()
    for source in sources:
        for argument in map(inside, source.expr.atoms(Step, Sign)):
            slope, start = argument.diff(TIME), argument.at_zero([TIME])
            if slope and (slope.symbols | start.symbols) <= values.keys():
                times.add(-evaluate(start, values) / evaluate(slope, values))
    return sorted(time for time in times if 0 < time < duration)
