"""SciPy's multistep integrators, one step at a time, with the polynomial of each step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy.integrate import LSODA, ode

from mechsolve.numerics.partitioning.system import Array

Rates = Callable[[float, Array], Sequence[float] | Array]
Step = Callable[[float], Array]
_ONE_STEP_UP_TO_THE_END = 5  # VODE's ITASK
_WIDEST_NEWTON = 100


class Control(NamedTuple):
    rtol: float
    atol: Array
    max_step: float
    first_step: float | None


class Stepper(Protocol):
    time: float

    def step(self) -> Step | None:
        """None if the error could not be controlled."""


@dataclass(slots=True)
class Nordsieck:
    end: float
    size: float
    terms: Array  # hᵏ y⁽ᵏ⁾ / k!, row after row

    def __call__(self, time: float) -> Array:
        return ((time - self.end) / self.size) ** np.arange(len(self.terms)) @ self.terms


class Adams:
    """VODE's Adams-Moulton predictor-corrector, of orders 1 to 12.

    `ode` offers neither an end that is never overstepped nor dense output, so both are taken from
    VODE's documented work arrays, as SciPy's own LSODA class does with LSODA's. They are private,
    so pyproject.toml bounds SciPy. The public LSODA takes twice as long on a tracked vehicle.
    """

    def __init__(
        self, rates: Rates, time: float, start: Array, end: float, limits: Control
    ) -> None:
        self.time, self._end, self._width = time, end, len(start)
        options = limits._asdict() | {"first_step": limits.first_step or 0.0}
        # Newton's method in the corrector allows longer steps, until its matrix costs too much.
        options["with_jacobian"] = len(start) <= _WIDEST_NEWTON
        self._ode = ode(rates).set_integrator("vode", method="adams", **options)
        self._vode = self._ode.set_initial_value(start, time)._integrator
        self._vode.rwork[0], self._vode.call_args[2] = end, _ONE_STEP_UP_TO_THE_END

    def step(self) -> Step | None:
        self._ode.integrate(self._end)
        self.time, vode = self._ode.t, self._vode
        if not vode.success:
            return None
        terms = vode.rwork[20 : 20 + (vode.iwork[13] + 1) * self._width].copy()
        return Nordsieck(self.time, vode.rwork[10], terms.reshape(-1, self._width))


class Stiff:
    """LSODA, which changes to backward differences where Adams's formulae would crawl."""

    def __init__(
        self, rates: Rates, time: float, start: Array, end: float, limits: Control
    ) -> None:
        self.time, self._solver = time, LSODA(rates, time, start, end, **limits._asdict())

    def step(self) -> Step | None:
        self._solver.step()
        self.time = self._solver.t
        return None if self._solver.status == "failed" else self._solver.dense_output()
