"""SciPy's integrators, one step at a time, with the polynomial of each step."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
Rates = Callable[[float, Array], Sequence[float] | Array]
Step = Callable[[Any], Array]  # the values at a time; or a column of them for each of many times


class Control(NamedTuple):
    rtol: float
    atol: Array | float
    max_step: float
    first_step: float | None


class Stepper(Protocol):
    time: float

    def step(self) -> Step | None:
        """None if the error could not be controlled."""


class SciPyStepper:
    """DOP853, or LSODA, which changes to backward differences where the equations are stiff."""

    def __init__(
        self, method: str, rates: Rates, time: float, start: Array, end: float, limits: Control
    ) -> None:
        import scipy.integrate

        self.time = time
        self._solver = getattr(scipy.integrate, method)(rates, time, start, end, **limits._asdict())

    def step(self) -> Step | None:
        solver = self._solver
        solver.step()
        self.time = float(solver.t)
        failed = solver.status == "failed" or not np.isfinite(solver.y).all()
        return None if failed else solver.dense_output()
