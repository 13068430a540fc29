"""Motion as a statement gives it: by any derivative, of time, position or speed."""

from dataclasses import dataclass
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import Sum, symbol
from mechsolve.model.faults import KeyPath
from mechsolve.model.quantities import Unit

# Along a path: the distance from the start, the speed, and its rate. They are no file's names.
ALONG = (symbol("s_"), symbol("v_"), symbol("a__t"))


class Typed(NamedTuple):
    """A law whose numbers are not SI."""

    law: Sum
    unit: Unit


@dataclass(frozen=True, eq=False)
class GivenMotion:
    """A coordinate or one of its rates. With a `body`, its speed or tangential acceleration."""

    coordinate: Symbol
    order: int  # of the derivative
    law: Sum
    path: KeyPath
    body: str | None = None
    typed: Typed | None = None
    implied: bool = False  # by gravity, or by a speed and a direction

    @property
    def name(self) -> Symbol:
        return (ALONG if self.body else with_rates([self.coordinate]))[self.order]


class Launch(NamedTuple):
    """A body's speed at the start. Without a direction, it is along its path."""

    speed: Sum
    direction: Sum | None
    path: KeyPath
