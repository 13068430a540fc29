"""The figure of the whole system, and the frames of its motion."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import AppliedForce, AppliedTorque
from mechsolve.model.shapes import Link, Particle, Pendulum, Round
from mechsolve.render.figures import marks, plane, symbols
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.figures.tikz import GAP, TEXT_WIDTH, Figure, Panel, fitted, side_by_side
from mechsolve.render.partitioned.page import NumericPage
from mechsolve.render.partitioned.parts import Parts
from mechsolve.render.partitioned.picture import Picture, extent, fitting_scale
from mechsolve.render.tex.metrics import width
from mechsolve.simulate.partitioned.run import Run
from mechsolve.simulate.partitioned.snapshot import Snapshot

ROOM = 13.0 + 7.5j  # centimetres, for the bodies without their labels
FRAMES = 6
_LONGEST_LABEL = 40.0  # points


class Schematic(NamedTuple):
    figure: Figure
    to_scale: bool
    on_terrain: bool


def schematic(page: NumericPage) -> Schematic:
    """A vehicle is drawn one unit at a time, and then whole on its terrain."""
    units, start = _units(page), page.start
    sizes = [high - low for low, high in (extent(start, unit) for unit in units)]
    room = complex(ROOM.real, ROOM.imag / math.sqrt(len(units)))
    picture = Picture(start, min(fitting_scale(size, room) for size in sizes))
    draws = [(partial(_labelled, page, picture, unit, unit is units[0]), "") for unit in units]
    panels = list(side_by_side(draws, tallest=11).panels)
    on_terrain = bool(page.wheels) and (bool(page.solution.run) or len(units) > 1)
    if on_terrain:
        panels.append(Panel(_overview(page)))
    return Schematic(Figure(panels, 1), picture.to_scale, on_terrain)


def _units(page: NumericPage) -> list[list[str]]:
    """The bodies, by the nearest of their ancestors that carries a track."""
    mechanism, carriers = page.mechanism, set()
    for track in page.tracks:
        lines = [[*mechanism.lineage(wheel), GROUND][1:] for wheel in track.wheels]
        carriers.add(next(body for body in lines[0] if all(body in line for line in lines)))
    units: dict[str, list[str]] = {}
    for name in mechanism.bodies:
        carrier = next((body for body in mechanism.lineage(name) if body in carriers), GROUND)
        units.setdefault(carrier, []).append(name)
    return list(units.values()) if len(carriers) > 1 else [list(mechanism.bodies)]


def _plain(
    picture: Picture, bodies: Sequence[str], span: tuple[float, float], zoom: float
) -> Parts:
    parts = Parts(Scene(zoom), picture, bodies)
    parts.draw_terrain(*span)
    parts.draw()
    return parts


def _span(snapshot: Snapshot, bodies: Sequence[str]) -> tuple[float, float]:
    low, high = extent(snapshot, bodies)
    margin = 0.04 * abs(high - low)
    return low.real - margin, high.real + margin


def _labelled(
    page: NumericPage, picture: Picture, bodies: list[str], with_axes: bool, zoom: float
) -> Scene:
    parts = _plain(picture, bodies, _span(page.start, bodies), zoom)
    scene = parts.scene
    _applied(page, scene, picture, bodies)
    for name in bodies:
        _number(page, scene, picture, name)
    repeats = Counter[str]()
    for element, middle, way in parts.marks:
        repeats[tex := _constants(page, element)] += 1
        if tex and (repeats[tex] == 1 or zoom > 0.5):
            sides = sorted((way * 1j, way * -1j), key=lambda side: -side.imag - side.real / 9)
            anchors = [(middle + side * 0.12, side) for side in sides]
            scene.label(tex, anchors, optional=repeats[tex] > 1 or element.kind == "torsion-spring")
    lettered = {
        (page.letter(place), round(point.real, 2), round(point.imag, 2)): point
        for name in (GROUND, *bodies)
        for place in (Place(name, own) for own in page.mechanism.shape(name).points)
        if (point := picture.at(place), page.letter(place))[1]
    }
    for (letter, _, _), point in lettered.items():
        scene.circle(point, 0.03, "solid bob", Layer.PART)
        scene.label(letter or "", [(point + out * 0.1, out) for _, out in marks.around(point)])
    if with_axes:
        _axes(page, scene)
    return scene


def _constants(page: NumericPage, element: Any) -> str:
    keys = ("tension",) if element.kind == "track" else ("stiffness", "damping", "length")
    value = next(filter(None, (getattr(element, key, None) for key in keys)), None)
    return page.formula(value) if value and width(page.tex(value)) < _LONGEST_LABEL else ""


def _number(page: NumericPage, scene: Scene, picture: Picture, name: str) -> None:
    body, outline = page.mechanism.bodies[name], picture.outlines[name]
    shape, centre = body.shape, picture.at(body.com)
    if shape.mass and not isinstance(shape, Link | Round | Particle) and page.turns(name):
        symbols.centre_of_mass(scene, centre)
    if isinstance(shape, Link) and not isinstance(shape, Pendulum):
        start, end = (picture.at(Place(name, point)) for point in ("start", "end"))
        across = picture.turn(name) * 1j
        spots = (start + (end - start) * share for share in (0.5, 0.35, 0.65))
        anchors = [
            (at + out * 0.1 * picture.fine, out) for at in spots for out in (across, -across)
        ]
    else:
        ways = [out for _, out in marks.around(centre, -0.5 - 1j if shape.kind == "disk" else 1j)]
        edges = [(plane.leaving(outline, centre, out), out) for out in ways]
        depth = 0.45 * picture.radius(name) or 0.45
        inside = [(centre + out * depth, 0j) for out in ways]
        anchors = [spot for spot in inside if outline.contains(plane.disc(spot[0], 0.25))] + edges
    scene.label(
        rf"\mathsf{{{page.cartesian.numbers[name]}}}",
        anchors,
        "body number",
        priority=int(isinstance(shape, Link)),
    )


def _applied(page: NumericPage, scene: Scene, picture: Picture, bodies: list[str]) -> None:
    for index, force in enumerate(page.mechanism.forces):
        if isinstance(force, AppliedForce) and force.at.body in bodies:
            name = force.at.body
            frame = picture.turn(name) if force.follows else 1
            heading = frame * plane.unit(picture.number(force.direction))
            point = picture.end(force.at, force.direction)
            marks.arrow_at(
                scene, point, heading, picture.outlines[name], page.loads[index], "force"
            )
        elif isinstance(force, AppliedTorque) and force.on in bodies:
            centre = picture.at(page.mechanism.bodies[force.on].anchor)
            radius = picture.radius(force.on) + 0.35 if picture.radius(force.on) else 0.7
            marks.couple_at(scene, centre, force.sense, page.loads[index], "force", radius=radius)


def _axes(page: NumericPage, scene: Scene) -> None:
    _, high = scene.bounds()
    step, gravity = 0.7 / scene.zoom, page.mechanism.gravity
    origin = high + step * (1.1 - 1.4j)
    for axis, tex in ((1, r"\mathbf{i}"), (1j, r"\mathbf{j}")):
        scene.guide(origin, origin + axis * step, style="coordinate")
        scene.label(tex, [(origin + axis * step, axis)], "geometry ink")
    if gravity:
        top = origin + step * (0.4 - 0.6j)
        scene.guide(top, top - 1.2j * step, style="coordinate")
        scene.label(page.formula(gravity), [(top - 0.6j * step, 1)], "geometry ink")


def _overview(page: NumericPage) -> Scene:
    """With as much of the way ahead as leaves the vehicle a third of the width."""
    bodies, run = list(page.mechanism.bodies), page.solution.run
    low, high = _span(page.start, bodies)
    length = high - low
    if run:
        spans = [_span(snapshot, bodies) for snapshot in run.snapshots[:: len(run.times) // 8]]
        behind, ahead = min(span[0] for span in spans), max(span[1] for span in spans)
        low, high = max(behind, low - 2 * length), min(ahead, high + 2 * length)
    scale = fitting_scale(complex(high - low, _size(page.start, bodies).imag), TEXT_WIDTH - 1 + 3j)
    picture = Picture(page.start, scale)
    return fitted(lambda zoom: _plain(picture, bodies, (low, high), zoom).scene, TEXT_WIDTH, 5)


def _size(snapshot: Snapshot, bodies: Sequence[str]) -> complex:
    low, high = extent(snapshot, bodies)
    return high - low


def film(page: NumericPage, run: Run) -> Figure | None:
    """Frames at equal steps of time; None where they would not move, or not be true."""
    bodies = list(page.mechanism.bodies)
    snapshots = [run.at(run.duration * count / FRAMES) for count in range(1, FRAMES + 1)]
    sizes = [_size(snapshot, bodies) for snapshot in snapshots]
    size = complex(max(size.real for size in sizes), max(size.imag for size in sizes))
    columns = 2 if size.real > 2 * size.imag else 3 if size.real > 0.6 * size.imag else FRAMES
    room = complex(0.9 * (TEXT_WIDTH / columns - GAP) - 0.5, 5.5 if columns == FRAMES else 3.2)
    scale = fitting_scale(size, room)
    fine = min(Picture(page.start, scale).fine, 0.55)
    start = Picture(page.start, scale, fine=fine)
    places = [Place(name, point) for name in bodies for point in ("", "com")]
    moves = (s.position(place) - page.start.position(place) for s in snapshots for place in places)
    if not start.to_scale or max(map(abs, moves)) * scale < 0.1:
        return None
    panels = []
    for snapshot in snapshots:
        picture, span = Picture(snapshot, scale, start, fine), _span(snapshot, bodies)
        scene = _plain(picture, bodies, span, 1.0).scene.finished()
        panels.append(Panel(scene, f"$t={page.seconds(snapshot.time)}$"))
    return Figure(panels, columns)
