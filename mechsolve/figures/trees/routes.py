"""Decides where each spring, damper and cord runs, and where it meets its bodies."""

import math
from collections import defaultdict
from dataclasses import dataclass, field, replace

from mechsolve.derive.orientation import is_asked, is_awaited
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import Geometry, along, leaving, reach
from mechsolve.figures.trees.body_placement import BodyPlacement
from mechsolve.figures.trees.context import Guide
from mechsolve.figures.trees.partial_placement import ConnectorOrCable, spread
from mechsolve.model.constraints import Cable
from mechsolve.model.fields import GROUND, Place, Rim
from mechsolve.model.forces import AppliedForce
from mechsolve.model.joints import Polar
from mechsolve.model.shapes import Plate

SHORTEST = 1.25


@dataclass
class Terminal:
    body: str
    point: complex  # where the connector is fastened
    clear: complex  # where it has left the body
    flat: bool  # a face wide enough for several connectors side by side

    def shifted(self, by: complex) -> "Terminal":
        return replace(self, point=self.point + by, clear=self.clear + by)


@dataclass
class Route:
    """Ties that run side by side between the same two places."""

    connectors: list[ConnectorOrCable]
    ends: list[Terminal] = field(default_factory=list)

    @property
    def heading(self) -> complex:
        return plane.direction(self.ends[1].point - self.ends[0].point)

    def lane(self, connector: object) -> complex:
        index = next(i for i, other in enumerate(self.connectors) if other is connector)
        across = self.heading * 1j
        across = -across if across.imag < -0.5 or across.real > 0.5 else across
        return (
            across * spread(len(self.connectors)) * (0.5 - index / max(len(self.connectors) - 1, 1))
        )

    def site(self, connector: object, body: str) -> complex:
        end = next(end for end in self.ends if end.body == body)
        return end.point + (self.lane(connector) if end.flat else 0)


def route_connectors(placement: BodyPlacement) -> list[Route]:
    bundles = defaultdict(list)
    for connector in placement.connectors:
        # The fixed end of a connector that keeps its direction is drawn wherever it suits.
        ends = frozenset(
            (end.body, _rounded(placement.at(end, connector.along)))
            for end in connector.between
            if end.body != GROUND or connector.along is None
        )
        line = (
            None if connector.along is None else _rounded(placement.toward_second(connector) ** 2)
        )
        # A spring on each side of a block, both from the same ground point, are two bundles.
        side = None if connector.along is None else _side(placement, connector)
        bundles[ends, line, side].append(connector)
    routes = [Route(connectors) for connectors in bundles.values()]
    overhead: list[Geometry] = []  # the room taken by connectors that pass over other bodies
    for route in routes:
        connector = route.connectors[0]
        if rim := placement.touching_rim(connector):
            point = placement.at(rim, connector.along)
            route.ends = [Terminal(end.body, point, point, False) for end in connector.between]
        elif connector.along is None:
            route.ends = _direct(placement, connector)
        else:
            route.ends = _directed(placement, connector, len(route.connectors), overhead)
    _align_walls(routes)
    for force in placement.mechanism.forces:
        if isinstance(force, AppliedForce):
            _fit_handle(placement, routes, force)
    return routes


def _fit_handle(placement: BodyPlacement, routes: list[Route], force: AppliedForce) -> None:
    """A force on a sliding block acts on an end that is free of connectors, or else on a post."""
    placed = placement.placed[force.at.body]
    wedge = isinstance(placed.body.shape, Plate)
    if not (placed.half or wedge) or placed.turns or not placed.down or isinstance(force.at, Rim):
        return
    heading, axis = plane.unit(placement.number(force.direction)), placed.down * 1j
    point = placement.at(force.at)
    if abs(along(heading, axis)) < 0.5 or abs(point - placed.origin) > 1e-6:
        return
    point = plane.corners(placed.outline.centroid)[0] if wedge else point
    ahead = axis * (1 if along(heading, axis) > 0 else -1)
    taken = [
        route.heading * (-1 if index else 1)
        for route in routes
        for index, end in enumerate(route.ends)
        if end.body == placed.body.name and end.point != route.ends[1 - index].point
        if placed.outline.distance(plane.dot_at(end.point)) < 0.01
    ]
    children = (
        placement.placed[child.name] for child in placement.mechanism.children(force.at.body)
    )
    pivots = (c.base for c in children if not (c.down or placement.is_road_wheel(c.body)))
    taken += [plane.direction(pivot - point, 0) for pivot in pivots]
    # A force that slants down pushes from behind, and so keeps off the floor.
    ways = (-ahead, ahead) if along(heading, placed.down) > 1e-6 else (ahead, -ahead)
    free = [way for way in ways if all(along(way, other) < 0.9 for other in taken)]
    if wedge:
        free.sort(key=lambda way: reach(placed.outline, way) - along(point, way))  # its back first
    elif len(free) == 2 and plane.parallel(heading, axis):
        return  # its arrow may choose either end
    if free:
        placed.handles[id(force)] = leaving(placed.outline, point, free[0])
    else:
        foot = leaving(placed.outline, point, -placed.down)
        placed.posts.append((foot, foot - placed.down * 0.5))
        placed.handles[id(force)] = foot - placed.down * 0.4


def _rounded(point: complex) -> tuple[float, float]:
    return round(point.real, 4), round(point.imag, 4)


def _side(placement: BodyPlacement, connector: ConnectorOrCable) -> tuple[float, float]:
    flipped = connector.between[0].body > connector.between[1].body
    return _rounded(placement.toward_second(connector) * (-1 if flipped else 1))


def _direct(placement: BodyPlacement, connector: ConnectorOrCable) -> list[Terminal]:
    points = [placement.at(end) for end in connector.between]
    for own in (0, 1):
        # A spring from a polar joint's pivot starts where that pivot is drawn.
        child = placement.placed.get(connector.between[1 - own].body)
        if (
            child
            and isinstance(child.body.joint, Polar)
            and child.body.joint.to.body == connector.between[own].body
        ):
            same = abs(placement.at(child.body.joint.to) - points[own]) < 1e-6
            points[own] = child.base if same else points[own]
    straight = (
        len(connector.gap(placement.movement).parts) == 1
        if not isinstance(connector, Cable)
        else False
    )
    for own in (0, 1) if straight else ():
        # A spring along the surface under a rider is fastened to a post, level with the rider.
        rider = placement.placed.get(connector.between[own].body)
        if (
            rider
            and rider.guide == Guide.PARENT
            and rider.body.parent == connector.between[1 - own].body
        ):
            foot = points[1 - own]
            points[1 - own] += rider.down * along(points[own] - foot, rider.down)
            tip = points[1 - own] - rider.down * 0.15
            placement.placed[rider.body.parent].posts.append((foot, tip))
    heading = plane.direction(points[1] - points[0])
    terminals = []
    for index, (end, sign) in enumerate(zip(connector.between, (1, -1), strict=True)):
        placed, point = placement.placed.get(end.body), points[index]
        other = placement.placed.get(connector.between[1 - index].body)
        clear = point
        if placed and not (other and other.guide == Guide.WIRE and other.body.parent == end.body):
            clear = leaving(placed.outline, point, heading * sign)
        flat = straight and bool(placed and placed.half and not placed.turns and clear != point)
        terminals.append(Terminal(end.body, clear if flat else point, clear, flat))
    first, second = terminals
    for fixed, moving, sign in ((first, second, -1), (second, first, 1)):
        if (
            fixed.body == GROUND
            and straight
            and along(second.clear - first.clear, heading) < SHORTEST
        ):
            true = (
                plane.direction(connector.gap(placement.movement).at(placement.values))
                if not isinstance(connector, Cable)
                else heading
            )
            body = placement.placed[moving.body]
            moving.point = moving.clear = leaving(body.outline, body.origin, true * sign)
            fixed.point = fixed.clear = moving.clear + true * sign * placement.span
    return terminals


def _directed(
    placement: BodyPlacement, connector: ConnectorOrCable, lanes: int, overhead: list[Geometry]
) -> list[Terminal]:
    """The line runs through the point of the `lead` end; the other end comes to meet it."""

    def claim(end: Place | Rim) -> tuple[bool, bool, int, float]:
        placed = placement.placed.get(end.body)
        depth = len(list(placement.mechanism.lineage(end.body)))
        return (
            isinstance(end, Rim),
            bool(placed and placed.turns),
            depth,
            -placed.outline.area if placed else 0,
        )

    lead = max((0, 1), key=lambda index: claim(connector.between[index]))
    mine, theirs = connector.between[lead], connector.between[1 - lead]
    heading = placement.toward_second(connector) * (-1 if lead else 1)
    point, other = placement.at(mine, connector.along), placement.placed.get(theirs.body)
    obstacles = [
        p.outline for name, p in placement.placed.items() if name not in (mine.body, theirs.body)
    ]

    def in_way(start: complex, end: complex) -> list[Geometry]:
        line, foot = plane.path(start, end), plane.dot_at(start)
        return [o for o in obstacles if o.intersects(line) and o.distance(foot) > 0.05]

    if other is None:
        blocked = in_way(point, point + heading * 6) and not in_way(point, point - heading * 6)
        if blocked and _fits_either_side(placement, connector):
            heading = -heading
        length = placement.span * (2 if getattr(connector, "clearance", None) else 1)
        if passed := in_way(point, point + heading * plane.FAR) * bool(
            in_way(point, point + heading * 4)
        ):
            length += max(reach(o, heading) for o in passed) - along(point, heading)
            point = _raised(
                point,
                heading * length,
                [placement.placed[mine.body].outline, *passed],
                lanes,
                overhead,
            )
        near = _terminal(placement, mine, point, heading, lanes)
        wall = near.clear + heading * length
        terminals = [near, Terminal(GROUND, wall, wall, True)]
        return terminals[:: -1 if lead else 1]

    target = placement.at(theirs, connector.along)
    if isinstance(mine, Rim) and isinstance(theirs, Rim):
        return _belt(placement, (mine, theirs), (point, target))[:: -1 if lead else 1]
    own = placement.placed[mine.body]
    riding = own.body.parent == theirs.body and own.guide in (Guide.PARENT, Guide.WIRE)
    if not riding and along(target - point, heading) < -0.3:
        heading = -heading
    run = heading * along(target - point, heading)
    if passed := in_way(point, point + run):
        point = _raised(point, run, passed, lanes, overhead)
    near = _terminal(placement, mine, point, heading, lanes)
    meeting = point + heading * along(target - point, heading)
    if riding and other.half:
        meeting = point + heading * (reach(other.outline, heading) - 0.08 - along(point, heading))
    if along(meeting - near.clear, heading) < SHORTEST:
        meeting = near.clear + heading * SHORTEST
    far = _terminal(placement, theirs, meeting, -heading, lanes, riding)
    return [near, far][:: -1 if lead else 1]


def _fits_either_side(placement: BodyPlacement, connector: ConnectorOrCable) -> bool:
    """Whether the solution would hold as it stands with the fixed end on the other side."""
    if (
        isinstance(connector, Cable)
        or getattr(connector, "law", None)
        or getattr(connector, "stretch", None)
    ):
        return False
    return not any(
        asks(placement.mechanism, "tension", connector.name) for asks in (is_asked, is_awaited)
    )


def _raised(
    point: complex, run: complex, passed: list[Geometry], lanes: int, overhead: list[Geometry]
) -> complex:
    """Where a connector starts that passes, on posts, over what lies in its way."""
    left = plane.direction(run) * 1j
    up = left if left.imag > 0.1 or left.real > 0.9 else -left
    half = spread(lanes) / 2
    point += up * (max(reach(o, up) for o in passed) + 0.55 + half - along(point, up))
    while any(taken.intersects(plane.path(point, point + run)) for taken in overhead):
        point += up * 0.3
    overhead.append(plane.path(point, point + run).buffer(0.75 + half, cap_style="flat"))
    return point


def _belt(
    placement: BodyPlacement, rims: tuple[Rim, Rim], points: tuple[complex, complex]
) -> list[Terminal]:
    """A span between two rims lies on their common tangent."""
    wheels = [placement.placed[rim.body] for rim in rims]
    arms = [point - wheel.origin for point, wheel in zip(points, wheels, strict=True)]
    centres, out = wheels[1].origin - wheels[0].origin, plane.direction(arms[0])
    step = abs(arms[0]) - along(arms[1], out)
    if abs(step) < abs(centres):
        side = 1 if along(out, centres * 1j) > 0 else -1
        normal = plane.direction(centres) * plane.unit(side * math.acos(step / abs(centres)))
        arms = [arm * normal / out for arm in arms]
    ends = [wheel.origin + arm for wheel, arm in zip(wheels, arms, strict=True)]
    heading = plane.direction(ends[1] - ends[0])
    return [
        _terminal(placement, rim, end, heading * sign, 1)
        for rim, end, sign in zip(rims, ends, (1, -1), strict=True)
    ]


def _terminal(
    placement: BodyPlacement,
    end: Place | Rim,
    point: complex,
    heading: complex,
    lanes: int,
    riding: bool = False,
) -> Terminal:
    placed = placement.placed[end.body]
    outline = placed.outline
    clear = point if riding and placed.turns else leaving(outline, point, heading)
    if isinstance(end, Rim):
        return Terminal(end.body, point, leaving(outline.buffer(0.2), point, heading), False)
    if outline.distance(plane.dot_at(clear)) > 0.05:
        foot = plane.nearest(outline, point)
        tip = point + plane.direction(point - foot) * (0.12 + spread(lanes) / 2)
        placed.posts.append((foot, tip))
        return Terminal(
            end.body, point, point, abs(along(plane.direction(point - foot), heading)) < 0.1
        )
    face = reach(outline, heading * 1j) + reach(outline, heading * -1j)
    if placed.half and not placed.turns:
        return Terminal(end.body, clear, clear, face > spread(lanes) + 0.2)
    return Terminal(end.body, point, clear, False)


def _align_walls(routes: list[Route]) -> None:
    """Ties that end on the same side and nearly level share one wall."""
    fixed = [
        (end, route.heading * (1 if index else -1))
        for route in routes
        for index, end in enumerate(route.ends)
        if end.body == GROUND and end.flat and route.connectors[0].along is not None
    ]
    for end, heading in fixed:
        gaps = [
            along(other.point - end.point, heading)
            for other, way in fixed
            if abs(way - heading) < 1e-6
        ]
        end.point = end.clear = end.point + heading * max(gap for gap in gaps if gap < 1.6)
