"""Which way a prescribed joint slides at an instant when its rate is 0."""

from bisect import bisect_right
from collections.abc import Mapping
from contextlib import suppress

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, compile_sums
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum
from mechsolve.derive.arms.numbers import sense
from mechsolve.simulate.switches import switch_times

# Of the time to the end of a piece. They are no round shares, where a wave could be at rest too.
_SHARES = [0.6**power for power in range(40, 0, -1)]


class Senses:
    """Within one smooth piece of its motion a joint either stands still or stops for an instant.

    The acceleration does not tell which, since a cycloidal or a quintic move starts without one.
    """

    def __init__(self, rate: Sum, values: Mapping[Symbol, float], end: float) -> None:
        self._rate = compile_sums([rate], [TIME], values, {})
        self._joins, self._end = [0.0, *switch_times(rate, values, end)], end
        self._dwells: set[int] = set()

    def at(self, time: float, acceleration: float) -> int:
        """The way that it is about to go; at the end of a move, the way that it came; or 0."""
        piece = bisect_right(self._joins, time) - 1
        if piece not in self._dwells:
            for limit in ([*self._joins, self._end][piece + 1], self._joins[piece]):
                for share in _SHARES:
                    with suppress(*UNDEFINED):
                        if found := sense(*self._rate(time + share * (limit - time))):
                            return found
            self._dwells.add(piece)
        # At the very start of a dwell, the acceleration may still be that which stops the joint.
        return -sense(acceleration)
