"""An arm as the event loop sees it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from operator import mul

import numpy as np

from mechsolve.algebra.numeric import compile_sums
from mechsolve.algebra.sums import Sum
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Simulation
from mechsolve.numerics.coulomb import Paradox
from mechsolve.numerics.steppers import Array, Rates
from mechsolve.simulate.arms.balance import stored_energies, weight
from mechsolve.simulate.arms.dynamics import ArmDynamics, Instant, Loading, Modes
from mechsolve.simulate.endings import Cause, Ending, TooLong
from mechsolve.simulate.formulation import Mode, Sampling, Start, from_values
from mechsolve.simulate.integrate import INSIDE
from mechsolve.simulate.piecewise import Piecewise
from mechsolve.simulate.switches import Switches, rate_rows
from mechsolve.simulate.trajectory import Trajectory

RUNAWAY = 1000  # times the first rates


class ArmFormulation(ArmDynamics, Piecewise):
    """The contacts are the free joints with dry friction. Each has its limit for a normal force."""

    sampling = Sampling(per_step=4, fewest=800, most=6000)

    @cached_property
    def switches(self) -> Switches:
        functions = self.drive.time_functions(self.arm)
        laws = [*self.given_efforts, *functions.values()]
        return Switches([], laws, functions, self.values, self.arguments)

    @cached_property
    def _with_jumps(self) -> Callable[..., list[float]]:
        return self.compile_given(self.switches.calls)

    def held_loading(self, time: float, state: Array, jumps: list[float]) -> Loading:
        if not jumps:
            return self.loading(time, state.tolist())
        return self.loading(time, state.tolist(), lambda *own: self._with_jumps(*own, *jumps))

    def settled_loading(self, time: float, state: Sequence[float]) -> Loading:
        """Where friction is typed as an effort, with the value that it takes from rest."""
        if not self.switches.jumps:
            return self.loading(time, state)
        mode, settled = self.settle(time, Start(Mode(), np.array(state)))
        return self.held_loading(time, settled, self.read_jumps(time, settled, mode))

    def joint_modes(self, mode: Mode) -> Modes:
        return dict(zip(self.dry, mode.slips, strict=True))

    def start(self) -> Start:
        return Start(Mode(), np.array(self.initial_state()))

    def breaks(self, duration: float) -> list[float]:
        times = super().breaks(duration)
        for time in times:
            if 0 < time < duration * (1 - 10 * INSIDE):
                self._require_smooth(time, INSIDE * duration)
        return times

    def _require_smooth(self, time: float, gap: float) -> None:
        before, after = (self.loading(time + step, self.initial_state()) for step in (-gap, gap))
        for j, q in enumerate(self.arm.coordinates):
            for what, field in (("", "q"), ("the rate of ", "rates")):
                old, new = getattr(before, field)[j], getattr(after, field)[j]
                if abs(new - old) > 1e-8 * (1 + abs(old)):
                    message = f"{what}{q} jumps at t = {time:.4g} s, which no finite effort can do"
                    hint = "join the pieces of the motion so that position and rate are continuous"
                    raise Fault(message, hint, ("motion", q.name))

    def rates(self, mode: Mode, settings: Simulation) -> Rates:
        modes, free, jumping = self.joint_modes(mode), self.free, bool(self.switches.jumps)

        def rates(time: float, values: Array) -> list[float]:
            jumps = self.held_jumps(time, values[:-2], mode) if jumping else []
            now = self.quick(self.held_loading(time, values[:-2], jumps), modes)
            return [
                *(now.rates[j] for j in free),
                *(now.accelerations[j] for j in free),
                *now.base_rates,
                sum(map(mul, now.efforts, now.rates)),
                -sum(map(mul, now.friction, now.rates)),
            ]

        return rates

    def ending(self, error: Exception, time: float, start: Start) -> Ending:
        if isinstance(error, TooLong):
            rates = slice(self.size, 2 * self.size)
            first = max(map(abs, self.loading(0.0, self.initial_state()).rates))
            if (last := abs(start.state[rates]).max(initial=0)) <= RUNAWAY * max(first, 1):
                return Ending(time, Cause.EFFORT, error.fault(time))
            message = f"the motion runs away: by t = {time:.3g} s a rate has reached {last:.3g}"
            hint = "check the signs in [efforts], or end the simulation sooner"
            return Ending(time, Cause.EFFORT, Fault(message, hint, ("simulation",)))
        if isinstance(error, Paradox):
            message = f"at t = {time:.4g} s the friction has no unique solution"
            hint = "give dry friction as the joint's `coulomb`, not by sign()"
            return Ending(time, Cause.JAM, Fault(message, hint, ("efforts",)))
        fault = Fault(
            f"the motion becomes unbounded, singular or undefined at t = {time:.4g} s",
            "end the simulation before then; "
            "a mass that reaches a joint's axis leaves it no inertia",
            ("simulation", "duration"),
        )
        return Ending(time, Cause.SINGULARITY, error if isinstance(error, Fault) else fault)

    def solve(self, time: float, state: Array, mode: Mode) -> Instant:
        at = self.held_loading(time, state, self.read_jumps(time, state, mode))
        return self.quick(at, self.joint_modes(mode))

    def observer(self, outputs: Sequence[Sum]) -> Callable[[Instant], list[float]]:
        function = from_values(outputs)
        return lambda now: function(self.with_efforts(now))

    @property
    def weight(self) -> float:
        return float(np.linalg.norm(weight(self.rig.tree)))

    def stored_energies(self, instants: Sequence[Instant]) -> Array:
        return stored_energies(self.rig.tree, instants)

    def second_opinion(self, settings: Simulation) -> tuple["ArmFormulation", Simulation]:
        """The same recursion under another integrator. The gate compares it with M⁻¹(τ − V − G)."""
        other = ArmFormulation(self.arm, self.drive, self.values)
        other.always_stiff = True
        return other, replace(settings, tolerance=settings.tolerance / 100)

    # For friction and switches.

    def slip_speeds(self, time: float, state: Array, mode: Mode) -> list[float]:
        return [state[self.size + self.free.index(j)] for j in self.dry]

    def friction_rows(self, time: float, state: Array, mode: Mode, jumps: list[float]) -> Array:
        return self.dry_rows(self.held_loading(time, state, jumps), self.quick)

    def holding_margins(self, time: float, state: Array, mode: Mode) -> Array:
        if mode.rough:
            return super().holding_margins(time, state, mode)
        modes = self.joint_modes(mode)
        at = self.held_loading(time, state, self.held_jumps(time, state, mode))
        needed, limits = self.quick(at, modes).friction, self.rig.coulomb
        return np.array([(1 - abs(needed[j]) / limits[j]) / 2 for j in self.dry if not modes[j]])

    def watched(self, time: float, state: Array, mode: Mode) -> list[float]:
        return self._watched(time, *state[: 2 * self.size].tolist())

    def surface_rates(self, time: float, state: Array, mode: Mode) -> Array:
        entries = self._surface_rates(time, *state[: 2 * self.size].tolist())
        return np.reshape(entries, (-1, self.size + 1))

    @cached_property
    def _watched(self) -> Callable[..., list[float]]:
        return compile_sums(self.switches.watched, self.arguments, self.values, {})

    @cached_property
    def _surface_rates(self) -> Callable[..., list[float]]:
        rows = rate_rows(self.switches.surfaces, self.arguments[1 : self.size + 1])
        return compile_sums(rows, self.arguments, self.values, {})


ArmTrajectory = Trajectory[Instant, ArmFormulation]
