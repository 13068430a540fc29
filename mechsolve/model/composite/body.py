"""A rigid body that is made of parts."""

import cmath
import math
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from pydantic import SkipValidation

from mechsolve.algebra.sums import ZERO, Sum, hold, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec, vector_sum
from mechsolve.model.composite.part import Number, Part
from mechsolve.model.composite.regions import Cloud, joined
from mechsolve.model.composite.solids import Axial
from mechsolve.model.faults import Fault
from mechsolve.model.fields import worked_out
from mechsolve.model.shapes import ORIGIN, Plate, Round, Shape


class Composite(Shape):
    """Its mass, centre and inertia are letters, which the parameters define from its parts."""

    kind = "composite"
    parts: Annotated[tuple[Part, ...], SkipValidation] = worked_out(())
    amount: Sum = worked_out(ZERO)  # its mass; or its size, if it is given no mass
    centroid: tuple[Sum, Sum] = worked_out(ORIGIN)
    central: Sum = worked_out(ZERO)  # the second moment of its amount about its centroid

    def _default_com(self) -> tuple[Sum, Sum]:
        return self.centroid

    def _own_inertia(self) -> Sum:
        return self.central if self.mass else ZERO

    # By the tables.

    @property
    def sum_of_amounts(self) -> Sum:
        return total(part.amount * part.copies for part in self.parts)

    @property
    def first_moment(self) -> Vec:
        return vector_sum(part.centre.held() * (part.amount * part.copies) for part in self.parts)

    def second_moment(self, about: Vec) -> Sum:
        return total(part.inertia_about(about) for part in self.parts)

    @property
    def own_axis(self) -> Axial:
        """The solid of revolution whose axis is that of the body."""
        for part in self.parts:
            if isinstance(part, Axial):
                return part
        hint = "only a cylinder, cone, hemisphere or revolution has one; ask `about` a point"
        raise Fault("this body has no axis of its own", hint)

    def axial_moment(self, part: Part) -> Sum:
        """Of one part, about the body's own axis."""
        lead = self.own_axis
        if lead.end_on:
            return part.inertia_about(Vec.in_frame(lead.at))
        axis, own = Vec.unit(lead.heading), part.axial_gyration_squared
        slants = isinstance(part, Axial) and (part.end_on or axis.cross(Vec.unit(part.heading)))
        given = part.inertia is not None or part.radius_of_gyration is not None
        if (own is None and part.extent) or slants or given or part.around:
            hint = "each must be a particle, a sphere, or a solid that lies along that axis"
            raise Fault(f"the {part.kind}'s inertia about the body's axis is not known", hint)
        return part.amount * ((own or ZERO) + self.axial_offset(part) ** 2) * part.copies

    def axial_offset(self, part: Part) -> Sum:
        lead = self.own_axis
        return hold(tidy(Vec.unit(lead.heading).cross(part.centroid - Vec.in_frame(lead.at))))

    # In numbers.

    def cloud(self, number: Number) -> Cloud:
        return joined([own for part in self.parts for own in _clouds(part, number)])


class CompositePlate(Composite, Plate):
    outline: Any = worked_out(None)


class CompositeWheel(Composite, Round):
    """Its edge is a circle about its origin, on which it can roll or wind a cord."""

    radius: Sum = worked_out(ZERO)


def placings(part: Part, number: Number) -> Iterator[tuple[complex, complex]]:
    """The origin and the direction of each copy."""
    origin, turn = complex(*map(number, part.at)), cmath.rect(1, number(part.heading))
    centre = complex(*map(number, part.around or part.at))
    for index in range(part.count):
        step = cmath.rect(1, math.tau * index / part.count) if part.around else 1
        yield centre + (origin - centre) * step, turn * step


def outlines(part: Part, number: Number) -> list[list[list[complex]]]:
    """Of each copy that can be told from the others."""
    own = part.region(number).outlines()
    return [
        [[origin + turn * point for point in line] for line in own]
        for origin, turn in dict.fromkeys(placings(part, number))
    ]


def _clouds(part: Part, number: Number) -> Iterator[Cloud]:
    cloud = part.region(number).cloud()
    if part.density is None:
        density = number(part.amount) / cloud.total
    else:
        density = number(part.density) * number(getattr(part, "thickness", None) or Sum.of(1))
    if part.inertia is not None or part.radius_of_gyration is not None:
        # A dumbbell of the same mass and the stated inertia.
        mass = density * cloud.total
        arm = (
            number(part.radius_of_gyration)
            if part.radius_of_gyration is not None
            else math.sqrt(number(part.inertia or ZERO) / mass)
        )
        ends = cloud.centre + np.array([arm, -arm])
        cloud = Cloud(ends, np.zeros(2), np.full(2, cloud.total / 2))
    weights = cloud.weights * (-density if part.hole else density)
    for origin, turn in placings(part, number):
        yield Cloud(origin + turn * cloud.points, cloud.z, weights)
