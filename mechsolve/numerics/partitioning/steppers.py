"""VODE's multistep integrator, one step at a time, with the polynomial of each step."""

from dataclasses import dataclass

import numpy as np
from scipy.integrate import ode

from mechsolve.numerics.steppers import Array, Control, Rates, Step

_ONE_STEP_UP_TO_THE_END = 5  # VODE's ITASK
_WIDEST_NEWTON = 100


@dataclass(slots=True)
class Nordsieck:
    end: float
    size: float
    terms: Array  # hᵏ y⁽ᵏ⁾ / k!, row after row

    def __call__(self, time: float | Array) -> Array:
        powers = np.power.outer((time - self.end) / self.size, np.arange(len(self.terms)))
        return (powers @ self.terms).T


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
