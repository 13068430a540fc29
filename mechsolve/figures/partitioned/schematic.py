"""The figure of the whole system."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from mechsolve.algebra.sums import Sum
from mechsolve.document.figures import WIDEST, Panel, Zoom
from mechsolve.document.mathematics import Name
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.document.steps import Step
from mechsolve.figures import marks, symbols
from mechsolve.figures.labels import AXES, cosine, numeral
from mechsolve.figures.partitioned.context import NumericContext
from mechsolve.figures.true_scale.body_placement import (
    ScalePlacement,
    fitting_scale,
    size_of,
    span_of,
)
from mechsolve.figures.true_scale.parts import Parts
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import AppliedForce, AppliedTorque
from mechsolve.model.shapes import Link, Particle, Pendulum, Round

ROOM = 13.0 + 7.5j  # centimetres, for the bodies without their labels


def placement_of(drawing: NumericContext) -> ScalePlacement:
    sizes = [size_of(drawing.mechanism, drawing.drawn, unit) for unit in drawing.units]
    room = complex(ROOM.real, ROOM.imag / math.sqrt(len(sizes)))
    return ScalePlacement(
        drawing.mechanism, drawing.drawn, min(fitting_scale(size, room) for size in sizes)
    )


class Schematic:
    """A vehicle is drawn one unit at a time, and then whole on its terrain."""

    def __init__(
        self, drawing: NumericContext, numbers: Mapping[str, int], loads: Mapping[int, Name]
    ) -> None:
        self.drawing, self.numbers, self.loads = drawing, numbers, loads
        self.placement = placement_of(drawing)

    def panels(self) -> list[Panel]:
        units = self.drawing.units
        found = [Panel(partial(self._unit, unit), tallest=11, starts_row=True) for unit in units]
        return [*found, _overview(self.drawing)] if self.drawing.on_terrain else found

    def _unit(self, bodies: list[str], zoom: float) -> Scene:
        drawing = self.drawing
        parts = _plain(
            self.placement, bodies, span_of(drawing.mechanism, drawing.drawn, bodies), zoom
        )
        scene = parts.scene
        self._applied(scene, bodies)
        for name in bodies:
            self._number(scene, name)
        repeats = Counter[Sum | None]()
        for element, middle, way in parts.marks:
            repeats[value := drawing.constant(element)] += 1
            if value and (repeats[value] == 1 or zoom > 0.5):
                sides = sorted((way * 1j, way * -1j), key=lambda side: -side.imag - side.real / 9)
                anchors = [(middle + side * 0.12, side) for side in sides]
                optional = repeats[value] > 1 or element.kind == "torsion-spring"
                scene.label(drawing.labels.given(value), anchors, optional=optional)
        self._letter_points(scene, bodies)
        if bodies is drawing.units[0]:
            _axes(drawing, scene)
        return scene

    def _letter_points(self, scene: Scene, bodies: list[str]) -> None:
        lettered = {}
        for name in (GROUND, *bodies):
            for place in (Place(name, own) for own in self.drawing.mechanism.shape(name).points):
                if letter := self.drawing.page.letter(place):
                    point = self.placement.at(place)
                    lettered[letter, round(point.real, 2), round(point.imag, 2)] = point
        for (letter, _, _), point in lettered.items():
            scene.circle(point, 0.03, Style.BOB, Layer.PART)
            scene.label(letter, [(point + out * 0.1, out) for _, out in marks.around(point)])

    def _number(self, scene: Scene, name: str) -> None:
        placement, page = self.placement, self.drawing.page
        body, outline = self.drawing.mechanism.bodies[name], placement.outlines[name]
        shape, centre = body.shape, placement.at(body.com)
        if shape.mass and not isinstance(shape, Link | Round | Particle) and page.turns(name):
            symbols.centre_of_mass(scene, centre)
        if isinstance(shape, Link) and not isinstance(shape, Pendulum):
            start, end = (placement.at(Place(name, point)) for point in ("start", "end"))
            across = placement.turn(name) * 1j
            spots = (start + (end - start) * share for share in (0.5, 0.35, 0.65))
            anchors = [
                (at + out * 0.1 * placement.fine, out) for at in spots for out in (across, -across)
            ]
        else:
            ways = [
                out for _, out in marks.around(centre, -0.5 - 1j if shape.kind == "disk" else 1j)
            ]
            edges = [(plane.leaving(outline, centre, out), out) for out in ways]
            depth = 0.45 * placement.radius(name) or 0.45
            inside = [(centre + out * depth, 0j) for out in ways]
            anchors = [
                spot for spot in inside if outline.contains(plane.disc(spot[0], 0.25))
            ] + edges
        scene.label(
            numeral(self.numbers[name]),
            anchors,
            Colour.BODY_NUMBER,
            priority=int(isinstance(shape, Link)),
        )

    def _applied(self, scene: Scene, bodies: list[str]) -> None:
        for index, force in enumerate(self.drawing.mechanism.forces):
            if isinstance(force, AppliedForce) and force.at.body in bodies:
                self._force(scene, force, self.loads[index])
            elif isinstance(force, AppliedTorque) and force.on in bodies:
                self._torque(scene, force, self.loads[index])

    def _force(self, scene: Scene, force: AppliedForce, name: Name) -> None:
        placement, body = self.placement, force.at.body
        frame = placement.turn(body) if force.follows else 1
        heading = frame * plane.unit(placement.number(force.direction))

        def label(drawn: complex) -> Step:
            return self.drawing.page.alone(name, force.value * int(cosine(drawn, heading)))

        point = placement.end(force.at, force.direction)
        marks.arrow_at(scene, point, heading, placement.outlines[body], label, Style.FORCE)

    def _torque(self, scene: Scene, torque: AppliedTorque, name: Name) -> None:
        def label(turn: float) -> Step:
            sense = 1 if turn > 0 else -1
            return self.drawing.page.alone(name, torque.value * torque.sense * sense)

        centre = self.placement.at(self.drawing.mechanism.bodies[torque.on].anchor)
        own = self.placement.radius(torque.on)
        radius = own + 0.35 if own else 0.7
        marks.couple_at(scene, centre, torque.sense, label, Style.FORCE, radius=radius)


def _plain(
    placement: ScalePlacement, bodies: Sequence[str], span: tuple[float, float], zoom: float
) -> Parts:
    sides = {Name.of(name): side for name, side in placement.mechanism.figure.labels.items()}
    parts = Parts(Scene(zoom, sides), placement, bodies)
    parts.draw_terrain(*span)
    parts.draw()
    return parts


def _axes(drawing: NumericContext, scene: Scene) -> None:
    _, high = scene.bounds()
    step, gravity = 0.7 / scene.zoom, drawing.mechanism.gravity
    origin = high + step * (1.1 - 1.4j)
    for axis, text in AXES:
        scene.guide(origin, origin + axis * step, style=Style.COORDINATE)
        scene.label(text, [(origin + axis * step, axis)], Colour.GEOMETRY)
    if gravity:
        top = origin + step * (0.4 - 0.6j)
        scene.guide(top, top - 1.2j * step, style=Style.COORDINATE)
        scene.label(drawing.labels.given(gravity), [(top - 0.6j * step, 1)], Colour.GEOMETRY)


def _overview(drawing: NumericContext) -> Panel:
    """With as much of the way ahead as leaves the vehicle a third of the width."""
    bodies, run = list(drawing.mechanism.bodies), drawing.solution.run
    low, high = span_of(drawing.mechanism, drawing.start, bodies)
    length = high - low
    if run:
        spans = [
            span_of(drawing.mechanism, snapshot, bodies)
            for snapshot in run.instants[:: len(run.times) // 8]
        ]
        behind, ahead = min(span[0] for span in spans), max(span[1] for span in spans)
        low, high = max(behind, low - 2 * length), min(ahead, high + 2 * length)
    scale = fitting_scale(
        complex(high - low, size_of(drawing.mechanism, drawing.start, bodies).imag), WIDEST - 1 + 3j
    )
    placement = ScalePlacement(drawing.mechanism, drawing.start, scale)

    def draw(zoom: float) -> Scene:
        return _plain(placement, bodies, (low, high), zoom).scene

    return Panel(draw, zoom=Zoom.OWN, tallest=5, starts_row=True)
