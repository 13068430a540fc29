"""Keeps a recursion short: a long component gets a name, which the later steps then use."""

from dataclasses import dataclass, field

from sympy import Symbol

from mechsolve.algebra.spatial import Vector
from mechsolve.algebra.sums import symbol
from mechsolve.algebra.tidy import size
from mechsolve.derive.arms.symbolic import Symbolic

SHORT = 7  # symbols; a component of this size is as brief as a name


@dataclass
class Working:
    """Pass its `keep` to a recursion."""

    symbolic: Symbolic
    longest: int  # the most symbols that a component may have and still be written out again
    steps: dict[tuple[str, int], Vector] = field(default_factory=dict)  # of sums
    names: dict[Symbol, tuple[str, int, int]] = field(default_factory=dict)  # what, link, axis

    def keep(self, what: str, link: int, value: Vector) -> Vector:
        written = self.steps[what, link] = value.map(self.symbolic.written)
        if max(map(size, written)) <= self.longest:
            return value
        ring, kept = self.symbolic.ring, list(value)
        for axis in (axis for axis in range(3) if size(written[axis]) > SHORT):
            name = symbol(f"{what}_{link}_{axis}_")
            self.names[name] = what, link, axis
            kept[axis] = ring.of(name)
        return Vector(*kept)
