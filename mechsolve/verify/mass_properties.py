"""A second opinion on composite bodies: quadrature of the real shapes, against the tables."""

import math
from functools import partial

from mechsolve.algebra.numeric import evaluate
from mechsolve.model.composite import Composite, Extent
from mechsolve.model.composite.body import outlines
from mechsolve.model.composite.part import Number
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.verify.checks import Check, close, worst


def check_mass_properties(mechanism: Mechanism) -> list[Check]:
    number, errors = partial(evaluate, values=mechanism.typical), []
    for body in mechanism.bodies.values():
        if isinstance(shape := body.shape, Composite):
            if mechanism.has_numbers:
                _require_holes_inside(body, shape, number)
            cloud = shape.cloud(number)
            size = math.sqrt(abs(cloud.inertia(0) / cloud.total)) or 1.0
            errors += [
                abs(number(shape.amount) / cloud.total - 1),
                abs(complex(*map(number, shape.centroid)) - cloud.centre) / size,
                abs((number(shape.central) - cloud.inertia(cloud.centre)) / cloud.total) / size**2,
            ]
    what = "the tables and the quadrature differ"
    return [close("mass properties", worst(errors), 1e-7, what)] if errors else []


def _require_holes_inside(body: Body, shape: Composite, number: Number) -> None:
    """As far as the drawing shows. Otherwise mass would be taken from where there is none."""
    if not any(part.hole for part in shape.parts):
        return
    import shapely

    def faces(hole: bool) -> list[tuple[int, shapely.Geometry]]:
        found = []
        for index, part in enumerate(shape.parts):
            if part.hole == hole and part.extent >= Extent.AREA:
                for copy in outlines(part, number):
                    edge, *bores = ([(p.real, p.imag) for p in line] for line in copy)
                    found.append((index, shapely.Polygon(edge, bores).buffer(0)))
        return found

    material = shapely.union_all([face for _, face in faces(hole=False)])
    for index, hole in faces(hole=True):
        if hole.difference(material).area > 0.01 * hole.area:
            hint = "check its size and its place `at`"
            path = (*body.path, "parts", index)
            raise Fault("this hole reaches outside the material", hint, path)
