"""The system moved a little from rest, for mode shapes and for pictures frame by frame."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Style
from mechsolve.figures.trees.bodies import draw_body
from mechsolve.figures.trees.connectors import draw_connectors, draw_torsion
from mechsolve.figures.trees.context import FigureContext, Guide
from mechsolve.figures.trees.placed import Placed
from mechsolve.figures.trees.pose import is_rotor
from mechsolve.figures.trees.routes import Route
from mechsolve.figures.trees.schematic import back_to_front
from mechsolve.figures.trees.shafts import draw_shafts, draw_twists, shaft_line
from mechsolve.figures.trees.sizes import Values, extent
from mechsolve.figures.trees.supports import draw_pivots, draw_supports
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND
from mechsolve.model.joints import Path, Polar, TrackRolling
from mechsolve.model.shapes import Round

LARGEST_SHIFT, LARGEST_RUN = 0.7, 1.15  # centimetres: against springs, and with none
LARGEST_SWING, LARGEST_ROCK, LARGEST_SPIN = 0.42, 0.19, 0.6  # a pendulum, a lever, a wheel


class Displacement(NamedTuple):
    """Of each body: its turn, and the travel in its own joint, as they are drawn."""

    turns: dict[str, float]
    shifts: dict[str, complex]


class Rest:
    """The position from which displacements count."""

    def __init__(self, general: FigureContext, position: Values) -> None:
        mechanism = general.mechanism
        pose = {
            q: value
            for q, value in position.items()
            if mechanism.coordinates[q] == dim.ANGLE or isinstance(mechanism.owners[q].joint, Polar)
        }
        self.drawing = general.posed(pose)
        self.placement = self.drawing.placement
        self._sprung = any("spring" in force.kind for force in mechanism.forces)
        self.shafts = shaft_line(self.placement)
        # Each fixed pivot chooses its side now, and keeps it in every placement.
        draw_connectors(trial := Scene(), self.drawing)
        draw_pivots(trial, self.drawing)

    def magnified(self, changes: Sequence[Values]) -> list[Displacement]:
        """Small changes of the coordinates, all to one scale, at which the largest shows well."""
        placement = self.placement
        true = self._linear(changes)
        sized = any(
            p.turns
            and (extent(p.body.shape, p.values) or isinstance(p.body.joint, Polar | Path))
            and not is_rotor(placement.mechanism, p.body)
            for p in placement.placed.values()
        )
        farthest = max(abs(shift) for one in true for shift in one.shifts.values())
        scale = placement.scale if sized or not farthest else 1 / farthest
        # A rotor keeps its true turn.
        limits = {
            name: self._largest_turn(placed)
            for name, placed in placement.placed.items()
            if not is_rotor(self.placement.mechanism, placed.body)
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
            rolls = placed.guide == Guide.CORD or isinstance(placed.body.joint, TrackRolling)
            return LARGEST_SPIN * (8 if rolls else 1 if self._sprung else 4)
        return LARGEST_ROCK if self.placement.is_suspended(placed.body) else LARGEST_SWING

    def _linear(self, changes: Sequence[Values]) -> list[Displacement]:
        """In radians and metres."""
        placement, relations = self.placement, self.drawing.derivation.newton_euler.relations

        def slopes(value: Sum) -> dict[Symbol, float]:
            closed = value.subs(relations)
            return {q: placement.number(closed.diff(q)) for q in changes[0]}

        found = [Displacement({}, {}) for _ in changes]
        for name, body in placement.mechanism.bodies.items():
            offset = placement.movement.travels[name].offset
            rows = [slopes(value) for value in (placement.movement.angle(name), offset.x, offset.y)]
            for change, (turns, shifts) in zip(changes, found, strict=True):
                turns[name], x, y = (sum(row[q] * change[q] for q in row) for row in rows)
                # What the turning of its parent adds is carried along in the drawing.
                carried = 1j * offset.at(placement.values) * turns.get(body.parent, 0)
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

    def _draw(self, scene: Scene, moved: FigureContext) -> None:
        for placed in self.placement.placed.values():
            if not is_rotor(self.placement.mechanism, placed.body):
                scene.add(plane.corners(placed.outline), Style.REST, Layer.GROUND, closed=True)
        draw_supports(scene, self.drawing)
        for placed in back_to_front(moved):
            draw_body(scene, moved.placement, placed)
        draw_connectors(scene, moved)
        draw_pivots(scene, moved)
        draw_torsion(scene, moved)
        for name, placed in moved.placement.placed.items():
            if isinstance(placed.body.shape, Round):
                spoke = (
                    plane.direction(placed.com - placed.origin, placed.turn * 1j) * placed.radius
                )
                before = spoke * self.placement.placed[name].turn / placed.turn
                scene.guide(placed.origin, placed.origin + before)
                scene.line(placed.origin, placed.origin + spoke)

    def _moved(self, displacement: Displacement) -> FigureContext:
        """A copy of the drawing, with each body and the ends of its connectors displaced."""
        drawing, rest = copy(self.drawing), self.placement.placed
        drawing.placement = copy(self.placement)
        now = drawing.placement.placed = {name: replace(placed) for name, placed in rest.items()}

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
            Route(route.connectors, [end.shifted(step(end.body, end.point)) for end in route.ends])
            for route in drawing.routes
        ]
        return drawing
