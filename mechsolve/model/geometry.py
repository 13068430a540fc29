"""Plane geometry that follows from positions and angles, however those were found."""

from abc import ABC, abstractmethod

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import ZERO, Sum, hold, root
from mechsolve.algebra.tidy import compact, shortest
from mechsolve.algebra.trig import QUARTER, cos
from mechsolve.algebra.vectors import Vec
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Place, Rim
from mechsolve.model.mechanism import Mechanism


class Plane(ABC):
    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism = mechanism
        # The lengths that were written without |...|, so that the motion can be held to it.
        self.assumed_positive: list[Sum] = []
        self._signs: dict[Sum, int] = {}  # all that was decided from the parameters' values

    @abstractmethod
    def position(self, place: Place) -> Vec: ...

    @abstractmethod
    def angle(self, body: str) -> Sum: ...

    def at_datum(self, value: Sum) -> Sum:
        return value.at_zero(self.mechanism.coordinates)

    def turned(self, body: str) -> Sum:
        return self.angle(body) - self.at_datum(self.angle(body))

    def radius(self, body: str) -> Sum:
        return hold(getattr(self.mechanism.shape(body), "radius", ZERO))

    def rim_radius(self, rim: Rim) -> Sum:
        return hold(rim.radius) if rim.radius else self.radius(rim.body)

    def rim_offset(self, rim: Rim, along: Sum) -> Vec:
        lean = self._sign(cos(along + QUARTER - rim.side))
        return Vec.unit(along + (QUARTER if lean > 0 else -QUARTER)) * self.rim_radius(rim)

    def distance(self, gap: Vec) -> Sum:
        """The length of a vector; one that keeps to a line needs no root."""
        parts = [compact(size) for size, _ in gap if compact(size)]
        if not parts:
            hint = "move one of the points, or give a direction with `along`"
            raise Fault("two points that a force joins always coincide", hint, ("forces",))
        if len(parts) > 1:
            held = gap.held()
            return root(shortest(held.dot(held), compact(gap.dot(gap))))
        mechanism = self.mechanism
        crosses = not mechanism.lengths_keep_sign and parts[0].has(mechanism.coordinates)
        if crosses or (not mechanism.has_numbers and mechanism.sign_at_start(parts[0]) is None):
            return Sum.of(Magnitude(parts[0].opened().expr))
        now = self._sign(parts[0])
        length = -parts[0] if now < 0 or (now == 0 and parts[0].negative) else parts[0]
        self.assumed_positive.append(length)
        return length

    def decides_alike(self, other: Mechanism) -> bool:
        """Whether other values of the parameters would have led to the same formulae."""
        return all(_sign_in(other, value) == sign for value, sign in self._signs.items())

    def _sign(self, value: Sum) -> int:
        return self._signs.setdefault(value, _sign_in(self.mechanism, value))

    def _number(self, value: Sum) -> float:
        return _number_in(self.mechanism, value)


def _number_in(mechanism: Mechanism, value: Sum) -> float:
    return evaluate(value, dict.fromkeys(value.symbols, 0.0) | mechanism.reference)


def _sign_in(mechanism: Mechanism, value: Sum) -> int:
    number = _number_in(mechanism, value)
    return int(number > 1e-12) - int(number < -1e-12)
