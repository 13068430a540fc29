"""A body's true points and sizes, in metres."""

from functools import partial
from itertools import combinations

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.model.composite import Composite
from mechsolve.model.composite.body import outlines
from mechsolve.model.fields import Rim
from mechsolve.model.forces import AppliedForce
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.shapes import Block, Link, Plate, Round, Shape

Values = dict[Symbol, float]


def local_point(shape: Shape, name: str, values: Values) -> complex:
    return complex(*(evaluate(part, values) for part in shape.point(name)))


def outline_points(shape: Shape, values: Values) -> list[complex]:
    """In the body's frame and in metres: a link's ends, or a plate's corners."""
    if isinstance(shape, Composite):
        number = partial(evaluate, values=values)
        edges = [copy[0] for part in shape.parts for copy in outlines(part, number)]
        return [point for edge in edges for point in edge[:: 1 + len(edge) // 13]]
    if isinstance(shape, Link):
        return [0j, local_point(shape, "end", values)]
    if isinstance(shape, Plate) and shape.outline:
        return [complex(*(evaluate(part, values) for part in corner)) for corner in shape.outline]
    if isinstance(shape, Plate):
        return [local_point(shape, name, values) for name in ("", "com", *shape.points)]
    return []


def extent(shape: Shape, values: Values) -> float:
    """The body's largest size, or 0 if it has none."""
    if isinstance(shape, Round):
        return 2 * evaluate(shape.radius, values)
    if isinstance(shape, Block):
        return max(evaluate(side or Sum(), values) for side in (shape.width, shape.height))
    pairs = combinations(outline_points(shape, values), 2)
    return max((abs(first - second) for first, second in pairs), default=0.0)


def rims(mechanism: Mechanism, body: Body) -> list[Rim]:
    """Where cords leave the body, be they tied or pulled."""
    elements = (*mechanism.forces, *mechanism.constraints)
    ends = [end for element in elements for end in getattr(element, "between", ())]
    ends += [force.at for force in mechanism.forces if isinstance(force, AppliedForce)]
    return [end for end in ends if isinstance(end, Rim) and end.body == body.name]


def hub_radii(mechanism: Mechanism, body: Body) -> list[Sum]:
    """The other radii on which a round body rolls or winds a cord."""
    radii = [*(rim.radius for rim in rims(mechanism, body)), getattr(body.joint, "radius", None)]
    own = getattr(body.shape, "radius", None)
    return [radius for radius in dict.fromkeys(radii) if radius is not None and radius != own]
