"""Settles a cord's path: the direction of each span, its free ends, and where it is taut."""

import cmath
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from sympy import Symbol

from mechsolve.algebra.primitives import NoPrimitive, from_zero, primitive
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.trig import PI, QUARTER
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import Constraint, Cord
from mechsolve.model.constraints.cord import Span, Stop, Wrap
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND, Place, Rim, Slot
from mechsolve.model.forces import AppliedForce
from mechsolve.model.joints import Fixed, Guided, Pin, Rolling, Slider
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Particle, Round, Shape
from mechsolve.spec.expressions import canonical
from mechsolve.spec.reader import FileReader

_AWAY = {Wrap.OVER: -1, Wrap.UNDER: 1}  # whether the cord leaves such a pulley upward
_SAY_WHICH_WAY = 'say which way it leaves the body, as in {{ {key} = "{body}", toward = "right" }}'


class Cords:
    """A free end becomes a light particle on a line, with its force or its motion."""

    def __init__(self, reader: FileReader, ground: Shape, bodies: dict[str, Body]) -> None:
        self.reader, self.ground, self.bodies = reader, ground, bodies
        self.forces: list[AppliedForce] = []
        self.motion: dict[Symbol, Sum] = {}

    def settled(self, constraints: Sequence[Constraint]) -> tuple[Constraint, ...]:
        found = list(constraints)
        for index, own in enumerate(constraints):
            if isinstance(own, Cord) and not self.reader.faults:
                with self.reader.at("constraints", index, "path"):
                    found[index] = self._settled(own)
        return tuple(found)

    def _settled(self, cord: Cord) -> Cord:
        path = list(cord.path)
        for index, stop in enumerate(path):
            if (index in (0, len(path) - 1)) == bool(stop.wrap):
                hint = "list one end, each pulley as `over`, `under` or `around`, and the other end"
                raise Fault("a path has an end at each end, and pulleys between", hint, (index,))
            rim = stop.at if isinstance(stop.at, Rim) else None
            if rim and not (rim.radius or isinstance(self._shape(rim.body), Round)):
                raise Fault(f'"{rim.body}" is not round', "give a `radius`", (index,))
        if all(stop.is_free or stop.place.body == GROUND for stop in path):
            raise Fault("this cord pulls no body", "name one, at an end or as a pulley's carrier")
        for index, beside in ((0, 1), (-1, -2)):
            if path[index].is_free:
                path[index] = self._free_end(path[index], path[beside])
        spans = tuple(
            Span(index, first.place, second.place, self._along(index, first, second))
            for index, (first, second) in enumerate(pairwise(path))
            if first.place.body != second.place.body
        )
        return cord.model_copy(update={"path": tuple(path), "spans": spans})

    def _shape(self, body: str) -> Shape:
        return self.ground if body == GROUND else self.bodies[body].shape

    def _free_end(self, stop: Stop, beside: Stop) -> Stop:
        reader = self.reader
        options = (stop.direction, beside.toward, _AWAY.get(beside.wrap))  # type: ignore[arg-type]
        if (axis := next((own for own in options if own is not None), None)) is None:
            raise Fault("which way is the free end pulled?", 'add direction = "right"')
        axis = QUARTER * axis if isinstance(axis, int) else axis
        name = next(own for own in "PQEFHJK" + "".join(self.bodies) if own not in self.bodies)
        q = reader.coordinate(reader.namer.fresh(f"s_{name}").name)
        reader.scope.entries[q.name].inferred = dim.LENGTH
        shape = Particle.model_construct(label="free end")
        joint = Slider.model_construct(to=Place(GROUND), coordinate=q, axis=axis)
        self.bodies[name] = Body(name, shape, joint.settled(shape, reader.typical), "constraints")
        reader.points[name] = ["center", "com"]
        if stop.force is not None:
            pull = AppliedForce.model_construct(at=Place(name), value=stop.force, direction=axis)
            self.forces.append(pull)
        else:
            inputs = {s: own.definition for s, own in reader.scope.inputs().items()}
            try:
                self.motion[q] = from_zero(primitive((stop.speed or ZERO).subs(inputs), TIME), TIME)
            except NoPrimitive:
                raise Fault("the speed cannot be integrated", "use a simpler law") from None
        return stop.model_copy(update={"at": Place(name), "toward": axis + PI})

    # Directions.

    def _along(self, index: int, first: Stop, second: Stop) -> Sum | None:
        """From the first stop to the second; None from point to point."""
        ends = ((first, second, ZERO), (second, first, PI))
        stated = [own.toward + turn for own, _, turn in ends if own.toward is not None]
        if stated[1:] and self._cosine(stated[0] - stated[1]) < 1 - 1e-9:
            hint = "each `toward` points along the span, away from its own body"
            raise Fault("the two ends of this span do not face each other", hint, (index,))
        if stated:
            return self._off_rims(index, stated[0], first, second)
        for own, other, turn in ends:
            if self._is_placed(other) and isinstance(own.place, Place) and own.place.body != GROUND:
                if not self._starts_at(own.place, other.place):
                    return None
                axis = self._axis(own)
                if axis is not None and self._is_level(axis):
                    return axis + PI + turn  # its coordinate is measured from there
        movers = [own for own in (first, second) if own.place.body != GROUND]
        key, body = movers[0].wrap or "at", movers[0].place.body
        hint = _SAY_WHICH_WAY.format(key=key, body=body)
        axes = [self._axis(own) for own in movers]
        axis = next((own for own in axes if own is not None), None)
        if axis is None or self._is_level(axis) or not all(self._parallel(axis, a) for a in axes):
            raise Fault("the direction of this span is not known", hint, (index,))
        rising = {
            _AWAY[own.wrap] * sign for own, sign in ((first, 1), (second, -1)) if own.wrap in _AWAY
        }
        if not rising and not (first.wrap or second.wrap):
            pairs = ((second, first, 1), (first, second, -1))
            rising = {sign for upper, lower, sign in pairs if self._holds_up(upper, lower)}
        if len(rising) != 1:
            hint = "a cord goes down from `over` and up from `under`; or " + hint
            raise Fault("it is not clear whether this span rises or falls", hint, (index,))
        is_uphill = math.sin(self.reader.typical(axis)) > 0
        along = axis if is_uphill == (rising.pop() > 0) else axis + PI
        return self._off_rims(index, along, first, second)

    def _holds_up(self, upper: Stop, lower: Stop) -> bool:
        """A load hangs from the ground, or from a drum on a fixed axle that is not put below it."""
        if GROUND in (upper.place.body, lower.place.body):
            return upper.place.body == GROUND
        drum, load = (self.bodies[stop.place.body] for stop in (upper, lower))
        if not (isinstance(upper.at, Rim) and isinstance(drum.joint, Pin)):
            return False
        if not (isinstance(load.joint, Guided | Rolling) and drum.parent == load.parent == GROUND):
            return False
        (_, axle), (_, start) = (self.ground.point(own.joint.to.point) for own in (drum, load))
        return self.reader.typical(axle - start) >= 0

    def _off_rims(self, index: int, along: Sum, *stops: Stop) -> Sum:
        for rim in (stop.at for stop in stops):
            if isinstance(rim, Rim) and self._parallel(along, rim.side):
                hint = "a cord that runs up leaves on the left or right, not the top or bottom"
                raise Fault("the cord cannot leave the rim on that side", hint, (index,))
        return along

    def _cosine(self, angle: Sum) -> float:
        return math.cos(self.reader.typical(angle))

    def _is_level(self, axis: Sum) -> bool:
        return self._parallel(axis, ZERO)

    def _parallel(self, first: Sum, second: Sum | None) -> bool:
        return second is None or abs(self._cosine(first - second)) > 1 - 1e-12

    def _is_placed(self, stop: Stop) -> bool:
        return stop.place.body == GROUND and bool(getattr(stop.place, "point", ""))

    def _axis(self, stop: Stop) -> Sum | None:
        """The line along which it moves, if that is fixed."""
        if isinstance(stop.at, Rim):
            return stop.at.side + QUARTER
        body = self.bodies.get(stop.place.body)
        while body and isinstance(body.joint, Pin | Fixed) and not stop.place.point:  # type: ignore[union-attr]
            body = self.bodies.get(body.parent)
        if not body or not isinstance(body.joint, Guided | Rolling):
            return None
        carrier = self.bodies.get(body.parent)
        while carrier and isinstance(carrier.joint, Slider) and not carrier.joint.flat:
            carrier = self.bodies.get(carrier.parent)
        return None if carrier else body.joint.axis

    def _starts_at(self, place: Place, fixed: Place | Rim) -> bool:
        """Whether a point of a sliding body is on a fixed one where its coordinate is 0."""
        body = self.bodies[place.body]
        if body.parent != GROUND or not isinstance(body.joint, Guided | Rolling):
            return False

        def at(shape: Shape, point: str) -> complex:
            return complex(*map(self.reader.typical, shape.point(point)))

        tilt = body.joint.tilt() if isinstance(body.joint, Slider) else ZERO
        arm = at(body.shape, place.point) - at(body.shape, body.joint.at)
        start = at(self.ground, body.joint.to.point) + arm * cmath.rect(
            1, self.reader.typical(tilt)
        )
        return abs(start - at(self.ground, Place(*fixed).point)) < 1e-12


def taut_at_start(
    reader: FileReader,
    data: dict[str, Any],
    constraints: Sequence[Constraint],
    coordinates: Sequence[Symbol],
) -> Iterator[Constraint]:
    """A cord with a span from point to point takes its length from the state at the start."""
    tables = [raw for key in ("initial", "instant") if isinstance(raw := data.get(key), dict)]
    given = {canonical(key): raw for table in tables for key, raw in table.items()}
    for index, own in enumerate(constraints):
        if isinstance(own, Cord) and any(span.along is None for span in own.spans):
            start = {}
            reader.owner = ""
            with reader.at("constraints", index):
                for q in (q for q in coordinates if q.name in given):
                    slot = Slot(
                        reader.scope.dimension(q.name), "start", f"{q.name.split('_')[0]}_0"
                    )
                    start[q] = reader.value(given[q.name], slot)
            yield own.model_copy(update={"taut_at": tuple(start.items())})
        else:
            yield own


def followers(
    data: dict[str, Any], cords: Sequence[Cord], bodies: Mapping[str, Body], free: Sequence[Symbol]
) -> list[Symbol]:
    """For each cord, a coordinate that can follow the others: one that the file says least of."""
    given = data.get("initial")
    stated = (
        {canonical(key).removesuffix("_dot") for key in given} if isinstance(given, dict) else ()
    )

    def choices(cord: Cord) -> list[Symbol]:
        ranked = {}
        for span in cord.spans:
            for end in (span.first, span.second):
                name, depth = end.body, 0
                while name != GROUND:
                    body = bodies[name]
                    for q, dimension in body.joint.freedoms():
                        turns = dimension == dim.ANGLE and not isinstance(body.joint, Rolling)
                        crooked = span.along is None or (turns and not isinstance(end, Rim))
                        if q in free:
                            rank = (crooked, q.name in stated, bool(body.shape.mass), depth)
                            ranked[q] = (*rank, -free.index(q))
                    name, depth = body.parent, depth + 1
        return sorted(ranked, key=ranked.__getitem__)

    chosen: list[Symbol] = []
    for options in sorted(map(choices, cords), key=len):
        chosen += [q for q in options if q not in chosen][:1]
    return chosen


def winds_a_cord(data: dict[str, Any]) -> bool:
    """Whether the file gives a motion by the speed of a cord's end."""
    entries = raw if isinstance(raw := data.get("constraints"), list) else []
    paths = [own.get("path") for own in entries if isinstance(own, dict)]
    stops = [stop for path in paths if isinstance(path, list) for stop in path]
    return any(isinstance(stop, dict) and "speed" in stop for stop in stops)


def unmeasurable(later: Sequence[Constraint]) -> Iterator[Fault]:
    """Such a cord takes its length from the start, at which it must therefore be taut."""
    for own in later:
        if isinstance(own, Cord) and any(span.along is None for span in own.spans):
            message = f'an event cannot start "{own.name}", which has a span from point to point'
            yield Fault(message, "give each span a direction with `toward`", ("constraints",))
