"""Marks the sizes of a composite's parts, and the axes of its solids."""

from mechsolve.algebra.sums import Sum
from mechsolve.document.mathematics import Name
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Scene
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.figures import marks
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.placed import Placed
from mechsolve.figures.trees.sizes import hub_radii
from mechsolve.model.asked.mass_properties import CentreOfMass
from mechsolve.model.composite import Composite, Part
from mechsolve.model.composite.body import placings
from mechsolve.model.composite.flat import Rectangle
from mechsolve.model.composite.solids import Axial

MOST_MARKS = 6


def draw_sizes(scene: Scene, drawing: FigureContext, placed: Placed, shape: Composite) -> set[Sum]:
    """Each once, as long as there is room. Returns those that it has marked."""
    number, to_paper = drawing.placement.number, placed.turn * placed.scale
    done: set[Sum] = set()

    def is_new(size: Sum | None) -> bool:
        if not size or size in done or len(done) >= MOST_MARKS:
            return False
        done.add(size)
        return True

    asked = (getattr(own.quantity, "of", own.quantity) for own in drawing.mechanism.questions)
    if getattr(placed.body.joint, "loose", False) and any(
        isinstance(q, CentreOfMass) for q in asked
    ):
        _axes(scene, placed)
    for part in shape.parts:
        at, turn = next(placings(part, number))
        origin, step = placed.origin + to_paper * at, to_paper * turn
        for size, start, way in _lengths(part, drawing):
            first = origin + step * start
            last = first + step * way * number(size)
            if isinstance(part, Axial):
                beyond = plane.direction(step) * 0.3
                scene.guide(first - beyond, last + beyond)
            if part.count == 1 and is_new(size):
                outside = placed.outline if part.extent > 1 else None
                marks.dimension(scene, first, last, drawing.labels.given(size), outside=outside)
        for key in ("radius", "inner_radius"):
            if is_new(radius := getattr(part, key, None)):
                assert radius is not None
                text, length = drawing.labels.given(radius), number(radius) * placed.scale
                marks.radius_mark(scene, origin, length, text, *_headings(part, step))
    for radius in filter(is_new, hub_radii(drawing.mechanism, placed.body)):
        length = placed.inner_radius(number(radius))
        marks.radius_mark(scene, placed.origin, length, drawing.labels.given(radius))
    return done


def _axes(scene: Scene, placed: Placed) -> None:
    """From which the centre of mass is measured."""
    for way, letter in ((1, "x"), (1j, "y")):
        reach = plane.reach(placed.outline, way) - plane.along(placed.origin, way)
        tip = placed.origin + way * (max(reach, 0) + 0.55)
        scene.guide(placed.origin, tip, style=Style.COORDINATE)
        scene.label(Name(letter), [(tip, way)], Colour.GEOMETRY)


def _lengths(part: Part, drawing: FigureContext) -> list[tuple[Sum, complex, complex]]:
    """Each with its start and its direction, in the part's frame."""
    number = drawing.placement.number
    if isinstance(part, Rectangle):
        corner = -complex(number(part.width), number(part.height)) / 2
        return [(part.width, corner, 1), (part.height, corner, 1j)]
    size = getattr(part, "length", None) or getattr(part, "height", None)
    if not size or getattr(part, "end_on", False):
        return []
    return [(size, number(getattr(part, "start", Sum())), 1)]


def _headings(part: Part, step: complex) -> list[list[float]]:
    """Where a radius lies within the part, if that is not anywhere."""
    heading = plane.turn_from(1, step)
    if isinstance(part, Axial) and not part.end_on:
        turns = [0.8, -0.8] if part.kind == "hemisphere" else [1.5708, -1.5708]
    elif any(part.own_centroid):
        turns = [0.4, 1.1] if part.own_centroid[1] else [0.2, -0.2]
    else:
        return []
    return [[heading + turn for turn in turns]]
