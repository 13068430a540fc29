"""A mechanism with closed loops, made ready for the vector-loop method."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.model.constraints import Closure, Constraint
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import Place
from mechsolve.model.mechanism import Mechanism


@dataclass(frozen=True, eq=False)
class Linkage(Mechanism):
    """Its coordinates include the distance along each slot and the angle of each link."""

    assembled: Mapping[Symbol, float] = field(default_factory=dict)  # the joints' state at t = 0

    @cached_property
    def closures(self) -> dict[int, Closure]:
        """By their place among the constraints."""
        return {k: c for k, c in enumerate(self.constraints) if isinstance(c, Closure)}

    @cached_property
    def loop_coordinates(self) -> dict[Symbol, Closure]:
        return {c.extra: c for c in self.closures.values() if c.extra is not None}

    @cached_property
    def coordinates(self) -> dict[Symbol, Dimension]:
        own = {q: c.extra_kind[1] for q, c in self.loop_coordinates.items() if c.extra_kind}
        return super().coordinates | own

    @cached_property
    def reference(self) -> dict[Symbol, float]:
        return super().reference | dict(self.assembled)

    @property
    def inputs_of_motion(self) -> tuple[Symbol, ...]:
        """The coordinates from which the loops give all the others."""
        return (*self.motion, *self.independent)

    @property
    def is_loaded(self) -> bool:
        return bool(self.forces) or any(
            b.shape.mass or b.shape.inertia for b in self.bodies.values()
        )

    @property
    def moves(self) -> bool:
        """False of a structure, and of a linkage that its drives hold still."""
        return bool(self.independent) or any(self.time_functions[dot(q)] for q in self.motion)

    @property
    def print_order(self) -> list[Symbol]:
        return [*self.inputs_of_motion, *self.dependent]


def as_linkage(
    mechanism: Mechanism, assembled: Mapping[Symbol, float], position: Callable[[Place], complex]
) -> Linkage:
    """`position` finds a point in the assembled pose."""
    namer = mechanism.namer.copy()
    kinds = [constraint.kind for constraint in mechanism.constraints]

    def named(constraint: Constraint) -> Constraint:
        if not isinstance(constraint, Closure) or constraint.extra_kind is None:
            return constraint
        letter = constraint.extra_kind[0] + ("_1" if kinds.count(constraint.kind) > 1 else "")
        start, end = map(position, constraint.ends)
        return constraint.oriented(end - start).model_copy(update={"extra": namer.fresh(letter)})

    parts = {part.name: getattr(mechanism, part.name) for part in fields(Mechanism)}
    parts |= {"constraints": tuple(map(named, mechanism.constraints)), "namer": namer}
    return Linkage(**parts, assembled=assembled)
