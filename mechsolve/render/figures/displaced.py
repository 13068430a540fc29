"""The system moved a little from rest, for mode shapes and for pictures frame by frame."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND
from mechsolve.model.joints import Path, Polar, TrackRolling
from mechsolve.model.shapes import Round
from mechsolve.render.figures import plane
from mechsolve.render.figures.bodies import draw_body
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.pose import is_rotor
from mechsolve.render.figures.routes import Route
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.figures.schematic import back_to_front
from mechsolve.render.figures.shafts import draw_shafts, draw_twists, shaft_line
from mechsolve.render.figures.sizes import Values, extent
from mechsolve.render.figures.supports import draw_pivots, draw_supports
from mechsolve.render.figures.ties import draw_ties, draw_torsion

LARGEST_SHIFT, LARGEST_RUN = 0.7, 1.15  # centimetres: against springs, and with none
LARGEST_SWING, LARGEST_ROCK, LARGEST_SPIN = 0.42, 0.19, 0.6  # a pendulum, a lever, a wheel


class Displacement(NamedTuple):
    """Of each body: its turn, and the travel in its own joint, as they are drawn."""

    turns: dict[str, float]
    shifts: dict[str, complex]


class Rest:
    """The position from which displacements count."""

    def __init__(self, general: Drawing, position: Values) -> None:
        mechanism = general.mechanism
        pose = {
            q: value
            for q, value in position.items()
            if mechanism.coordinates[q] == dim.ANGLE or isinstance(mechanism.owners[q].joint, Polar)
        }
        self.drawing = Drawing(general.derivation, general.printer, pose)
        self.sketch = self.drawing.sketch
        self._sprung = any("spring" in force.kind for force in mechanism.forces)
        self.shafts = shaft_line(self.sketch)
        # Each fixed pivot chooses its side now, and keeps it in every picture.
        draw_ties(trial := Scene(), self.drawing)
        draw_pivots(trial, self.drawing)

    def magnified(self, changes: Sequence[Values]) -> list[Displacement]:
        """Small changes of the coordinates, all to one scale, at which the largest shows well."""
        sketch = self.sketch
        true = self._linear(changes)
        sized = any(
            p.turns
            and (extent(p.body.shape, p.values) or isinstance(p.body.joint, Polar | Path))
            and not is_rotor(sketch.mechanism, p.body)
            for p in sketch.placed.values()
        )
        farthest = max(abs(shift) for one in true for shift in one.shifts.values())
        scale = sketch.scale if sized or not farthest else 1 / farthest
        # A rotor keeps its true turn.
        limits = {
            name: self._largest_turn(placed)
            for name, placed in sketch.placed.items()
            if not is_rotor(self.sketch.mechanism, placed.body)
        }
        turned = (abs(one.turns[name]) / limit for one in true for name, limit in limits.items())
        room = LARGEST_SHIFT if self._sprung else LARGEST_RUN
        gain = 1 / (max([farthest * scale / room, *turned]) or 1)
        return [
            Displacement(
                {name: turn * (gain if name in limits else 1) for name, turn in one.turns.items()},
                {name: shift * scale * gain for name, shift in one.shifts.items()},
            )
            for one in true
        ]

    def _largest_turn(self, placed: Placed) -> float:
        if isinstance(placed.body.shape, Round):
            rolls = placed.guide == "cord" or isinstance(placed.body.joint, TrackRolling)
            return LARGEST_SPIN * (8 if rolls else 1 if self._sprung else 4)
        return LARGEST_ROCK if self.sketch.is_suspended(placed.body) else LARGEST_SWING

    def _linear(self, changes: Sequence[Values]) -> list[Displacement]:
        """In radians and metres."""
        sketch, relations = self.sketch, self.drawing.derivation.newton_euler.relations

        def slopes(value: Sum) -> dict[Symbol, float]:
            closed = value.subs(relations)
            return {q: sketch.number(closed.diff(q)) for q in changes[0]}

        found = [Displacement({}, {}) for _ in changes]
        for name, body in sketch.mechanism.bodies.items():
            offset = sketch.movement.travels[name].offset
            rows = [slopes(value) for value in (sketch.movement.angle(name), offset.x, offset.y)]
            for change, (turns, shifts) in zip(changes, found, strict=True):
                turns[name], x, y = (sum(row[q] * change[q] for q in row) for row in rows)
                # What the turning of its parent adds is carried along in the drawing.
                carried = 1j * offset.at(sketch.values) * turns.get(body.parent, 0)
                shifts[name] = complex(x, y) - carried
        return found

    def scene(self, displacement: Displacement, zoom: float) -> Scene:
        """Without labels, over the dashed outlines of the bodies at rest."""
        scene = self.drawing.scene(zoom)
        if self.shafts:
            draw_shafts(scene, self.drawing, self.shafts, pale=True)
            draw_twists(scene, self.shafts, displacement.turns)
        else:
            self._draw(scene, self._moved(displacement))
        scene.labels.clear()
        return scene

    def _draw(self, scene: Scene, moved: Drawing) -> None:
        for placed in self.sketch.placed.values():
            if not is_rotor(self.sketch.mechanism, placed.body):
                scene.add(plane.corners(placed.outline), "rest", Layer.GROUND, closed=True)
        draw_supports(scene, self.drawing)
        for placed in back_to_front(moved):
            draw_body(scene, moved.sketch, placed)
        draw_ties(scene, moved)
        draw_pivots(scene, moved)
        draw_torsion(scene, moved)
        for name, placed in moved.sketch.placed.items():
            if isinstance(placed.body.shape, Round):
                spoke = (
                    plane.direction(placed.com - placed.origin, placed.turn * 1j) * placed.radius
                )
                before = spoke * self.sketch.placed[name].turn / placed.turn
                scene.guide(placed.origin, placed.origin + before)
                scene.line(placed.origin, placed.origin + spoke)

    def _moved(self, displacement: Displacement) -> Drawing:
        """A copy of the drawing, with each body and the ends of its ties displaced."""
        drawing, rest = copy(self.drawing), self.sketch.placed
        drawing.sketch = copy(self.sketch)
        now = drawing.sketch.placed = {name: replace(placed) for name, placed in rest.items()}

        def moved(body: str, point: complex) -> complex:
            if body == GROUND:
                return point
            return now[body].origin + (point - rest[body].origin) * now[body].turn / rest[body].turn

        def step(body: str, point: complex) -> complex:
            # A cord leaves a wheel at the same place, however the wheel turns.
            wheel = body != GROUND and isinstance(rest[body].body.shape, Round)
            return now[body].origin - rest[body].origin if wheel else moved(body, point) - point

        for name, body in drawing.mechanism.bodies.items():
            placed, spin = now[name], plane.unit(displacement.turns[name])
            anchor = moved(body.parent, placed.anchor) + displacement.shifts[name]
            placed.base = moved(body.parent, placed.base)
            placed.turn, placed.tilt = placed.turn * spin, placed.tilt * spin
            placed.origin += anchor - placed.anchor
            placed.posts = [(moved(name, foot), moved(name, tip)) for foot, tip in placed.posts]
        drawing.routes = [
            Route(route.ties, [end.shifted(step(end.body, end.point)) for end in route.ends])
            for route in drawing.routes
        ]
        return drawing
