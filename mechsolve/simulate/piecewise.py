"""The modes and guards that every route shares: dry friction, and the switches of expressions.

A step() or sign() of the state keeps its value through a mode, so that the rates stay smooth. Where
its jump opposes the speed in its argument it is dry friction, and sticks by Coulomb's law.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np

from mechsolve.numerics.coulomb import SLIGHT, Friction
from mechsolve.numerics.steppers import Array, Control, Rates, SciPyStepper, Stepper
from mechsolve.simulate.formulation import USUAL_SIZE, Attempt, Guard, Mode, Scale, Start
from mechsolve.simulate.stages import Stage
from mechsolve.simulate.switches import Switches

_STOPPED = 1e3  # times `slight`: a guard fires a little past zero, and that speed is taken away


class Piecewise(ABC):
    """A state begins with `size` coordinates and then their rates."""

    size: int
    mu_kinetic: Array
    mu_static: Array
    least_lever = 0.0  # of a slip on the rates; below it, the slip stops though nothing else does
    always_stiff = False
    scale = Scale()

    def scaled(self, scale: Scale) -> Self:
        other = copy(self)
        other.scale = scale
        return other

    @property
    def slight(self) -> float:
        """A speed, or a distance from a switch, that counts as none."""
        return SLIGHT * self.scale.state

    @property
    @abstractmethod
    def switches(self) -> Switches: ...

    @abstractmethod
    def slip_speeds(self, time: float, state: Array, mode: Mode) -> Sequence[float]: ...

    @abstractmethod
    def friction_rows(self, time: float, state: Array, mode: Mode, jumps: list[float]) -> Array:
        """As `Friction` takes them, with the given values of the steps and signs."""

    @abstractmethod
    def watched(self, time: float, state: Array, mode: Mode) -> Sequence[float]:
        """The values of `switches.watched`."""

    @abstractmethod
    def surface_rates(self, time: float, state: Array, mode: Mode) -> Array:
        """A row for each surface: its rate's slopes in the accelerations, and the rest."""

    def coulomb(self, rows: Array, time: float, state: Array, jumps: list[float]) -> Friction:
        return Friction(rows, self.mu_kinetic, self.mu_static)

    def first_stage(self, second: bool = False) -> Stage:
        return Stage(self)

    def breaks(self, duration: float) -> list[float]:
        return self.switches.times(duration)

    def stepper(
        self, rates: Rates, mode: Mode, span: tuple[float, float], values: Array, attempt: Attempt
    ) -> Stepper:
        duration, tolerance = attempt.settings.duration, attempt.settings.tolerance
        method = "LSODA" if attempt.stiff or self.always_stiff else "DOP853"
        errors = np.full(len(values), tolerance * USUAL_SIZE * self.scale.state)
        errors[-2:] = tolerance * USUAL_SIZE * self.scale.energy
        limits = Control(tolerance, errors, duration / 100, attempt.first_step)
        return SciPyStepper(method, rates, span[0], values, span[1], limits)

    def is_outworn(self, mode: Mode, last: float, duration: float) -> bool:
        return False

    # The mode at a state.

    def settle(self, time: float, start: Start) -> Start:
        before, state = start
        if not (self.mu_kinetic.size or self.switches.surfaces):
            return start
        gaps = self._gaps(time, state, before)
        drift = 1e-4 * (self.scale.state + abs(state[self.size : 2 * self.size]).max(initial=0))
        near = [
            k
            for k, gap in enumerate(gaps)
            if abs(gap) < (drift if k in _stuck(before) else _STOPPED * self.slight)
        ]
        mode = replace(before, sides=_signs(gaps, self.slight), rough=())
        rough = [k for k in near if self._resists(time, state, mode, k)]
        mode = replace(mode, sides=_with(mode.sides, rough, [0] * len(rough)), rough=tuple(rough))
        if not (self.mu_kinetic.size or rough):
            return Start(mode, state)
        if before.slips or before.sides:
            state = self._halted(time, state, mode, drift)
        speeds = [speed / self.scale.state for speed in self.slip_speeds(time, state, mode)]
        speeds += [0.0] * len(rough)
        found, count = self._law(time, state, mode)[0].modes(speeds), len(self.mu_kinetic)
        sides = _with(mode.sides, rough, found[count:])
        return Start(replace(mode, slips=found[:count], sides=sides), state)

    def _gaps(self, time: float, state: Array, mode: Mode) -> Sequence[float]:
        count = len(self.switches.surfaces)
        return self.watched(time, state, mode)[:count] if count else []

    def _halted(self, time: float, state: Array, mode: Mode, drift: float) -> Array:
        """The nearest state in which the contacts that have all but stopped are exactly at rest."""
        n, count, rough = self.size, len(self.mu_kinetic), list(mode.rough)
        speeds = np.array(self.slip_speeds(time, state, mode))
        still = abs(speeds) < [_STOPPED * self.slight if slip else drift for slip in mode.slips]
        # One that has just set off goes on, or a corner at zero speed would stop it for ever.
        still &= speeds * mode.slips <= self.slight
        if not n or not (still.any() or rough):
            return state
        rows = self.friction_rows(time, state, mode, self.switches.jump_values(mode.sides))
        slopes, speeds = rows[n + count :, :n][still], speeds[still]
        if rough:
            slopes = np.vstack([slopes, self.surface_rates(time, state, mode)[rough, :n]])
            speeds = np.append(speeds, np.array(self._gaps(time, state, mode))[rough])
        left, sizes, right = np.linalg.svd(slopes, full_matrices=False)
        firm = sizes > max(self.least_lever, 1e-13 * sizes.max())
        halted = state.copy()
        halted[n : 2 * n] -= right[firm].T @ (left.T[firm] @ speeds / sizes[firm])
        return halted

    # Steps and signs as friction.

    def _rows_at(self, time: float, state: Array, mode: Mode, levels: Sequence[float]) -> Array:
        jumps = self.switches.jump_values(levels, _stuck(mode))
        return self.friction_rows(time, state, mode, jumps)

    def _half_jump(self, time: float, state: Array, mode: Mode, surface: int) -> Array:
        above, below = (
            self._rows_at(time, state, mode, _with(mode.sides, [surface], [side]))[:, -1]
            for side in (1, -1)
        )
        # As for sign(v)*v^2, there may be no jump at all.
        return np.where(abs(above - below) > 1e-12 * abs(above), (above - below) / 2, 0.0)

    def _resists(self, time: float, state: Array, mode: Mode, surface: int) -> bool:
        n = self.size
        slopes = self.surface_rates(time, state, mode)[surface, :n]
        if abs(slopes).max(initial=0) <= self.least_lever:
            return False
        mass = self._rows_at(time, state, mode, mode.sides)[:n, :n]
        change = np.linalg.lstsq(mass, self._half_jump(time, state, mode, surface)[:n])[0]
        return bool(slopes @ change > 1e-9 * abs(slopes) @ abs(change) + self.slight)

    def _law(
        self, time: float, state: Array, mode: Mode, levels: Array | None = None
    ) -> tuple[Friction, Array]:
        """With one more contact for each surface that sticks; and the limits of those.

        The equations are taken as linear in the surfaces' levels, about the given ones.
        """
        stuck, n, count = _stuck(mode), self.size, len(self.mu_kinetic)
        levels = np.zeros(len(stuck)) if levels is None else levels
        rows = self._rows_at(time, state, mode, _with(mode.sides, stuck, levels.tolist()))
        if not stuck:
            return self.coulomb(rows, time, state, self.switches.jump_values(mode.sides)), levels
        halves = np.column_stack([self._half_jump(time, state, mode, k) for k in stuck])
        rates = self.surface_rates(time, state, mode)[stuck]
        limits = np.linalg.norm(halves[:n], axis=0) / np.linalg.norm(rates[:, :n], axis=1)
        along = np.pad(rates[:, :n].T, [(0, 2 * count), (0, 0)])
        columns = np.divide(halves, limits, out=along, where=limits > 0)
        rows = np.column_stack([rows[:, :-1], columns, rows[:, -1] - halves @ levels])
        normals, gains = np.zeros((2, len(stuck), rows.shape[1]))
        normals[:, -1], gains[:, :n], gains[:, -1] = limits, rates[:, :n], rates[:, -1]
        rows = np.vstack([rows[: n + count], normals, rows[n + count :], gains])
        ones = np.ones(len(stuck))
        return Friction(rows, np.r_[self.mu_kinetic, ones], np.r_[self.mu_static, ones]), limits

    def held_jumps(self, time: float, state: Array, mode: Mode) -> list[float]:
        """The values of the steps and signs in the mode. One that sticks has what that takes."""
        if not (stuck := _stuck(mode)):
            return self.switches.jump_values(mode.sides)
        levels = np.zeros(len(stuck))
        for _ in range(60):  # twice, unless steps and signs of one speed are multiplied together
            law, limits = self._law(time, state, mode, levels)
            forces = law.solve((*mode.slips, *[0] * len(stuck)))[-len(stuck) :]
            before, levels = levels, np.divide(forces, limits, out=0 * forces, where=limits > 0)
            if abs(levels - before).max() < 1e-13 or len(self.switches.jumps) == len(mode.sides):
                break
        return self.switches.jump_values(_with(mode.sides, stuck, levels.tolist()), stuck)

    def read_jumps(self, time: float, state: Array, mode: Mode) -> list[float]:
        """As the formulae give them at this very state, but for those that act as friction."""
        if not self.switches.jumps:
            return []
        signs = np.sign(self._gaps(time, state, mode)).astype(int).tolist()
        sides = _with(signs, mode.rough, [mode.sides[k] for k in mode.rough])
        return self.held_jumps(time, state, replace(mode, sides=sides))

    # What ends a mode. The offsets start each margin above zero.

    def guards(self, time: float, start: Start, duration: float) -> list[Guard]:
        mode, switches, found = start.mode, self.switches, []
        if any(mode.slips):
            sliding = [(k, slip) for k, slip in enumerate(mode.slips) if slip]

            def speeds(time: float, state: Array) -> list[float]:
                own = self.slip_speeds(time, state, mode)
                return [slip * own[k] + 2 * self.slight for k, slip in sliding]

            found.append(Guard(speeds))
        if 0 in mode.slips or _stuck(mode):
            # While a body sticks, the steps do not follow the waves of the force on it.
            pace = switches.pace(duration)
            found.append(
                Guard(
                    lambda time, state: self.holding_margins(time, state, mode) + 100 * SLIGHT,
                    phases=(lambda time, _: [pace * time]) if pace else None,
                )
            )
        count = len(switches.surfaces)
        if free := [k for k in range(count) if k not in _stuck(mode)]:
            sides = {k: (mode.sides[k], 2 * self.slight) for k in free}
            found.append(self._side_guard(mode, sides, smooth=True))
        if switches.marks:
            values = self.watched(time, start.state, mode)
            bands = [mark.band or 2 * self.slight for mark in switches.marks]
            sides = {
                k: (int(np.sign(values[k])) if abs(values[k]) > band / 2 else 0, band)
                for k, band in enumerate(bands, count)
            }
            found.append(self._side_guard(mode, sides, smooth=False))
        return found

    def _side_guard(self, mode: Mode, sides: dict[int, tuple[int, float]], smooth: bool) -> Guard:
        """Some watched values keep their sides, or stay at zero, each within its band."""
        count = len(self.switches.phases)

        def margins(time: float, state: Array) -> list[float]:
            own = self.watched(time, state, mode)
            return [
                band + (side * own[k] if side else -abs(own[k]))
                for k, (side, band) in sides.items()
            ]

        def phases(time: float, state: Array) -> Sequence[float]:
            return self.watched(time, state, mode)[-count:]

        return Guard(margins, smooth=smooth, phases=phases if count else None, typed=True)

    def holding_margins(self, time: float, state: Array, mode: Mode) -> Array:
        """How much more friction each contact that sticks could supply."""
        law, limits = self._law(time, state, mode)
        slips = (*mode.slips, *[0] * len(limits))
        return law.margins(law.solve(slips))[np.array(slips) == 0]


def _stuck(mode: Mode) -> list[int]:
    return [k for k in mode.rough if not mode.sides[k]]


def _signs(gaps: Sequence[float], slight: float) -> tuple[int, ...]:
    return tuple(int(np.sign(gap)) if abs(gap) >= slight else 0 for gap in gaps)


def _with(values: Sequence, places: Sequence[int], new: Sequence) -> tuple:
    changed = dict(zip(places, new, strict=True))
    return tuple(changed.get(k, value) for k, value in enumerate(values))
