"""Integrates an arm's motion, with the work of its efforts and of friction alongside."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from mechsolve.algebra.numeric import UNDEFINED
from mechsolve.derive.arms.numbers import AT_REST
from mechsolve.model.faults import Fault, raise_if_internal
from mechsolve.model.questions import Simulation
from mechsolve.numerics.trees.tree import Array
from mechsolve.simulate.arms.dynamics import ArmDynamics, Instant, Loading, Modes
from mechsolve.simulate.arms.switches import switch_times
from mechsolve.simulate.trajectory import MAX_EVALUATIONS, MAX_SWITCHES, SAMPLES

RUNAWAY = 1000  # times the first rates
INSIDE = 1e-13  # of the duration: an input that jumps at a stretch's end is read from within it


class Stretch(NamedTuple):
    """A span of time in which nothing jumps, sticks or slips."""

    start: float
    end: float
    modes: Modes
    solution: Any  # SciPy's dense output


@dataclass(frozen=True, eq=False)
class Run:
    dynamics: ArmDynamics
    settings: Simulation
    stretches: list[Stretch]

    def _sample(self, time: float) -> tuple[Instant, list[float]]:
        index = bisect_right(self.stretches, time, key=lambda stretch: stretch.start)
        stretch = self.stretches[max(index - 1, 0)]
        *state, supplied, lost = stretch.solution(time).tolist()
        within = min(time, stretch.end - INSIDE * self.settings.duration)
        at = self.dynamics.loading(max(within, stretch.start), state)
        return self.dynamics.quick(at, stretch.modes), [supplied, lost]

    def at(self, time: float) -> Instant:
        return self._sample(time)[0]

    @property
    def steps(self) -> int:
        return sum(len(stretch.solution.ts) for stretch in self.stretches)

    @cached_property
    def times(self) -> Array:
        return np.linspace(0, self.settings.duration, int(np.clip(4 * self.steps, *SAMPLES)) + 1)

    @cached_property
    def _samples(self) -> list[tuple[Instant, list[float]]]:
        return [self._sample(time) for time in self.times.tolist()]

    def history(self, field: str) -> Array:
        """A field of `Instant`, with a row for each of `times`."""
        return np.array([getattr(instant, field) for instant, _ in self._samples])

    @property
    def works(self) -> Array:
        """The work of the efforts, and that of friction, over `times`."""
        return np.array([works for _, works in self._samples]).T


class _Exhausted(Exception):
    pass


def simulate(dynamics: ArmDynamics, settings: Simulation) -> Run:
    """A stiff arm, such as one under high gains, exhausts the explicit method and gets another."""
    for method, budget in (("DOP853", MAX_EVALUATIONS // 4), ("LSODA", MAX_EVALUATIONS)):
        stepper = _Stepper(dynamics, settings, method, budget)
        try:
            return Run(dynamics, settings, stepper.stretches())
        except _Exhausted:
            if stepper.speeds[-1] > RUNAWAY * max(stepper.speeds[0], 1):
                message = f"the motion runs away: by t = {stepper.latest:.3g} s a rate has reached"
                hint = "check the signs in [efforts], or end the simulation sooner"
                raise Fault(f"{message} {stepper.speeds[-1]:.3g}", hint, ("simulation",)) from None
        except Fault:
            raise
        except (*UNDEFINED, FloatingPointError) as error:
            raise_if_internal(error)
            raise _breakdown(stepper.latest) from None
    message = f"the simulation needs more than {MAX_EVALUATIONS} evaluations"
    hint = "shorten it or raise its tolerance; give dry friction as `coulomb`, not by sign()"
    raise Fault(f"{message} to pass t = {stepper.latest:.4g} s", hint, ("simulation", "duration"))


def _breakdown(time: float) -> Fault:
    return Fault(
        f"the motion becomes unbounded, singular or undefined at t = {time:.4g} s",
        "end the simulation before then; a mass that reaches a joint's axis leaves it no inertia",
        ("simulation", "duration"),
    )


class _Stepper:
    def __init__(
        self, dynamics: ArmDynamics, settings: Simulation, method: str, budget: int
    ) -> None:
        self.dynamics, self.settings, self.method, self.budget = dynamics, settings, method, budget
        self.latest, self.span = 0.0, (0.0, 0.0)
        self.speeds = [0.0, 0.0]  # the greatest rate at the start, and where the budget ran out

    def stretches(self) -> list[Stretch]:
        drive, duration = self.dynamics.drive, self.settings.duration
        laws = [*drive.efforts.values(), *drive.time_functions(self.dynamics.arm).values()]
        time, values = 0.0, np.array([*self.dynamics.initial_state(), 0.0, 0.0])
        found: list[Stretch] = []
        self.speeds[0] = max(map(abs, self.dynamics.loading(0.0, values[:-2].tolist()).rates))
        for stop in (*switch_times(laws, self.dynamics.values, duration), duration):
            while stop - time > 4 * INSIDE * duration:
                self.span = (time + INSIDE * duration, stop - INSIDE * duration)
                modes = self.dynamics.modes(self._loading(time, values))
                result = self._integrate(time, stop, values, modes)
                found.append(Stretch(time, stop, modes, result.sol))
                time, values = float(result.t[-1]), self._halted(result.y[:, -1], modes)
                if len(found) > MAX_SWITCHES:
                    raise _Exhausted
            if stop < duration:
                self._require_smooth(stop, values)
        return found

    def _loading(self, time: float, values: Array) -> Loading:
        self.latest = min(max(float(time), self.span[0]), self.span[1])
        return self.dynamics.loading(self.latest, values[:-2].tolist())

    def _integrate(self, start: float, stop: float, values: Array, modes: Modes) -> Any:
        from scipy.integrate import solve_ivp

        free = self.dynamics.free

        def rates(time: float, values: Array) -> list[float]:
            self.budget -= 1
            if self.budget < 0:
                self.speeds[1] = abs(values[len(free) : 2 * len(free)]).max(initial=0)
                raise _Exhausted
            now = self.dynamics.quick(self._loading(time, values), modes)
            return [
                *(now.rates[j] for j in free),
                *(now.accelerations[j] for j in free),
                *now.base_rates,
                sum(map(mul, now.efforts, now.rates)),
                -sum(map(mul, now.friction, now.rates)),
            ]

        tolerance = self.settings.tolerance
        options = {"rtol": tolerance, "atol": tolerance / 1000, "dense_output": True}
        options |= {"max_step": self.settings.duration / 100}
        events = [self._switch(j, modes) for j in modes] or None
        with np.errstate(over="raise", invalid="raise"):
            result = solve_ivp(rates, (start, stop), values, self.method, events=events, **options)
        if result.status < 0:
            raise _breakdown(result.t[-1])
        return result

    def _switch(self, joint: int, modes: Modes) -> Callable[[float, Array], float]:
        """A sliding joint stops, or a stuck one breaks away. The offsets start each above zero."""

        def margin(time: float, values: Array) -> float:
            at = self._loading(time, values)
            if modes[joint]:
                return modes[joint] * at.rates[joint] + AT_REST / 10
            needed = self.dynamics.quick(at, modes).friction[joint]
            return self.dynamics.rig.coulomb[joint] * (1 + 10 * AT_REST) - abs(needed)

        margin.terminal, margin.direction = True, -1  # type: ignore[attr-defined]
        return margin

    def _halted(self, values: Array, modes: Modes) -> Array:
        free, values = self.dynamics.free, values.copy()
        for place, joint in enumerate(free, len(free)):
            if joint in modes and modes[joint] * values[place] < AT_REST:
                values[place] = 0.0
        return values

    def _require_smooth(self, time: float, values: Array) -> None:
        gap, state = INSIDE * self.settings.duration, values[:-2].tolist()
        before, after = (self.dynamics.loading(time + step, state) for step in (-gap, gap))
        for j, q in enumerate(self.dynamics.arm.coordinates):
            for what, field in (("", "q"), ("the rate of ", "rates")):
                old, new = getattr(before, field)[j], getattr(after, field)[j]
                if abs(new - old) > 1e-8 * (1 + abs(old)):
                    message = f"{what}{q} jumps at t = {time:.4g} s, which no finite effort can do"
                    hint = "join the pieces of the motion so that position and rate are continuous"
                    raise Fault(message, hint, ("motion", q.name))
