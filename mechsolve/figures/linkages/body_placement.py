"""A linkage drawn in its true geometry, with its loops closed."""

from mechsolve.algebra.trig import quarter_turns
from mechsolve.derive.derivation import Derivation
from mechsolve.document.scenes import plane
from mechsolve.figures.linkages.pose import is_called
from mechsolve.figures.trees.body_placement import BodyPlacement
from mechsolve.figures.trees.context import Guide
from mechsolve.figures.trees.partial_placement import PartialPlacement
from mechsolve.figures.trees.placed import Placed
from mechsolve.figures.trees.sizes import Values, local_point
from mechsolve.model.constraints import SlotConstraint
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Guided, Rolling, Slider, TrackRolling
from mechsolve.model.linkage import Linkage
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Block, Particle, Plate

SLIDER = 0.45 + 0.28j  # half the size of a block that has none of its own, in centimetres


class LinkagePlacement(BodyPlacement):
    mechanism: Linkage

    def __init__(self, derivation: Derivation, pose: Values, scale: float) -> None:
        PartialPlacement.__init__(self, derivation, pose)
        self.scale = scale
        for name, body in self.mechanism.bodies.items():
            self.placed[name] = self._placed(body)
        for name, placed in self.placed.items():
            if riders := self._riders(name):
                reach = max((self.true(own) - placed.origin for own in riders), key=abs)
                beyond = 0.1 if self.slots_in(name) else 0.25 + SLIDER.real
                placed.tip = placed.origin + reach + plane.direction(reach) * beyond

    def _riders(self, body: str) -> list[Place]:
        """What slides on a plate that has no shape of its own, and so is drawn as a bar."""
        shape = self.mechanism.shape(body)
        points = (shape.point(name) for name in (*shape.points, "com"))
        if not isinstance(shape, Plate) or shape.outline or any(x or y for x, y in points):
            return []
        sliders = (own for own in self.mechanism.children(body) if isinstance(own.joint, Slider))
        return [*(own.anchor for own in sliders), *(own.point for own in self.slots_in(body))]

    def true(self, place: Place) -> complex:
        return self.movement.position(place).at(self.values) * self.scale

    def slots_in(self, body: str) -> list[SlotConstraint]:
        slots = (c for c in self.mechanism.constraints if isinstance(c, SlotConstraint))
        return [slot for slot in slots if slot.through.body == body]

    def _placed(self, body: Body) -> Placed:
        joint, shape = body.joint, body.shape
        turn = plane.unit(self.number(self.movement.angle(body.name)))
        turns = self.movement.angle(body.name).has(self.mechanism.coordinates)
        placed = _Exact(body, self.values, self.scale, turn, turns, tilt=turn)
        placed.origin, placed.base = self.true(Place(body.name)), self.true(joint.to)
        piston = not shape.mass and self.mechanism.motion.keys() & {q for q, _ in joint.freedoms()}
        collar = isinstance(joint, Slider) and not (piston and body.parent != GROUND)
        if isinstance(shape, Block) or (isinstance(shape, Particle) and collar):
            placed.half = self._half(placed)
        if isinstance(joint, TrackRolling):
            placed.down = plane.direction(placed.base - placed.origin) * joint.track.side
        elif isinstance(joint, Guided | Rolling):
            self._guide(placed, joint)
        return placed

    def _half(self, placed: Placed) -> complex:
        """A block covers its own points."""
        shape = placed.body.shape
        points = [local_point(shape, name, self.values) * self.scale for name in shape.points]
        usual = SLIDER * (0.75 if isinstance(shape, Particle) else 1)
        sides = (getattr(shape, key, None) for key in ("width", "height"))
        reaches = ([p.real for p in points], [p.imag for p in points])
        wide, high = (
            max(self.number(side) * self.scale / 2, 0.22)
            if side
            else max([least, *(abs(x) + 0.2 for x in reach)])
            for side, least, reach in zip(sides, (usual.real, usual.imag), reaches, strict=True)
        )
        return complex(wide, high)

    def _guide(self, placed: Placed, joint: Guided | Rolling) -> None:
        body = placed.body
        down = -plane.unit(self.number(self.movement.angle(body.parent) + joint.normal()))
        unsized = not (getattr(body.shape, "width", None) or body.shape.points)
        if placed.half and unsized and isinstance(joint, Slider):
            placed.tilt = down * 1j
        if isinstance(joint, Rolling):
            placed.down, placed.guide = down, Guide.FLOOR if body.parent == GROUND else Guide.PARENT
        elif body.parent != GROUND or (
            placed.half and is_called(body, "collar", "sleeve") and not quarter_turns(joint.axis)[0]
        ):
            placed.down, placed.guide = down, Guide.WIRE
        elif isinstance(joint, Slider) and (
            getattr(body.shape, "outline", None) or (placed.half and not self.slots_in(body.name))
        ):
            placed.down, placed.guide = down, Guide.FLOOR


class _Exact(Placed):
    """No point is drawn nearer than it is, and each figure has a scale that suits it already."""

    def at(self, point: str = "") -> complex:
        return (
            self.origin + self.turn * local_point(self.body.shape, point, self.values) * self.scale
        )

    @property
    def magnification(self) -> float:
        return 1.0
