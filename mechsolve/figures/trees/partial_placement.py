"""The bodies of a drawing as far as they are placed, and what can be asked about them."""

from collections.abc import Iterator

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.measures import contact_force
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import parallel, unit
from mechsolve.figures.trees.placed import Placed
from mechsolve.figures.trees.pose import drawing_scale
from mechsolve.figures.trees.sizes import Values, local_point, rims
from mechsolve.model.constraints import Cable, Gear
from mechsolve.model.fields import GROUND, Place, Rim
from mechsolve.model.forces import Connector
from mechsolve.model.joints import Guided, Polar, Rolling, Slider
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Block, Particle

ConnectorOrCable = Connector | Cable


def spread(lanes: int) -> float:
    """The width of connectors side by side. An inner one needs room for its label."""
    return (lanes - 1) * (0.62 if lanes < 3 else 0.9)


class PartialPlacement:
    span = 1.9  # the length of a spring, damper or cord that the drawing is free to choose

    def __init__(self, derivation: Derivation, pose: Values) -> None:
        self.derivation, self.mechanism = derivation, derivation.mechanism
        self.movement = derivation.newton_euler.movement
        self.values = pose
        self.scale = drawing_scale(self.mechanism, self.values)
        elements = (*self.mechanism.forces, *self.mechanism.constraints)
        self.connectors = [
            element for element in elements if isinstance(element, Connector | Cable)
        ]
        if any(getattr(own, "combination", None) for own in self.connectors):
            self.span = 2.9
        self.placed: dict[str, Placed] = {}
        self.depths: dict[str, int] = {}  # of the disks on fixed axes

    def number(self, value: Sum) -> float:
        return evaluate(value, self.values)

    def at(self, end: Place | Rim, heading: Sum | None = None) -> complex:
        if isinstance(end, Rim) and heading is not None:
            placed = self.placed[end.body]
            offset = self.movement.rim_offset(end, heading).at(self.values)
            return placed.origin + plane.direction(offset) * placed.inner_radius(abs(offset))
        point = end.point if isinstance(end, Place) else ""
        if end.body == GROUND:
            return local_point(self.mechanism.ground, point, self.values) * self.scale
        return self.placed[end.body].at(point)

    def axis(self, body: Body) -> complex:
        parent = self.number(self.movement.angle(body.parent))
        return unit(parent + self.number(getattr(body.joint, "axis", Sum())))

    def toward_second(self, connector: ConnectorOrCable) -> complex:
        """From the first end to the second, for a connector that keeps a direction."""
        assert connector.along is not None
        return unit(self.number(connector.along))

    def family(self, name: str) -> list[Placed]:
        return [p for other, p in self.placed.items() if name in self.mechanism.lineage(other)]

    def has_normal(self, body: Body) -> bool:
        """Whether its guide ever has to press on it."""
        normal = contact_force(self.derivation, body.name, "N")
        return normal is not None and bool(self.derivation.newton_euler.unknowns[normal])

    def has_arm(self, body: Body) -> bool:
        """Whether it is driven round in polar coordinates, which takes an arm to push it."""
        return isinstance(body.joint, Polar) and body.joint.coordinates[1] in self.mechanism.motion

    def is_meshed(self, body: Body) -> bool:
        gears = (c for c in self.mechanism.constraints if isinstance(c, Gear))
        racks = filter(None, map(self.pinion, self.mechanism.bodies.values()))
        return any(body.name in gear.between for gear in gears) or any(
            rim.body == body.name for _, rim in racks
        )

    def pinion(self, body: Body) -> tuple[ConnectorOrCable, Rim] | None:
        """Where a block that serves as a rack meets its pinion."""
        for connector in self.connectors:
            for own, other in (connector.between, connector.between[::-1]):
                fits = own.body == body.name and isinstance(body.shape, Block)
                if connector.kind == "rack" and fits and isinstance(other, Rim):
                    return connector, other
        return None

    def is_road_wheel(self, body: Body) -> bool:
        """Whether a cable from the ground to its lowest point makes it roll under its vehicle."""
        own, vehicle = rims(self.mechanism, body), self.mechanism.bodies.get(body.parent)
        if len(own) != 1 or not (vehicle and isinstance(vehicle.joint, Slider)):
            return False
        cables = [c for c in self.connectors if isinstance(c, Cable) and own[0] in c.between]
        return any(
            GROUND in (end.body for end in cable.between)
            and parallel(self.toward_second(cable), self.axis(vehicle))
            and self.movement.rim_offset(own[0], cable.along).at(self.values).imag < 0
            for cable in cables
        )

    def touching_rim(self, connector: ConnectorOrCable) -> Rim | None:
        """Of a cable that stands for a contact: a pinion on its rack, or a wheel on the road."""
        bodies = [
            self.mechanism.bodies[end.body] for end in connector.between if end.body != GROUND
        ]
        meshes = any((mesh := self.pinion(body)) and mesh[0] is connector for body in bodies)
        rim = next((end for end in connector.between if isinstance(end, Rim)), None)
        rolls = rim and self.is_road_wheel(self.mechanism.bodies[rim.body])
        return rim if meshes or rolls else None

    def is_suspended(self, body: Body) -> bool:
        """Whether a connector that keeps its direction acts on the body."""
        ends = (
            end
            for connector in self.connectors
            if connector.along is not None
            for end in connector.between
        )
        return any(end.body == body.name for end in ends)

    def connectors_along(self, body: Body) -> Iterator[tuple[ConnectorOrCable, int]]:
        """Those that pull the body or a descendant along its axis, and which end is theirs."""
        for connector in self.connectors:
            own = [body.name in self.mechanism.lineage(end.body) for end in connector.between]
            if (
                connector.along is not None
                and sum(own) == 1
                and parallel(self.toward_second(connector), self.axis(body))
            ):
                yield connector, own.index(True)

    def connectors_to_parent(self, body: Body) -> list[tuple[ConnectorOrCable, int]]:
        along = self.connectors_along(body)
        return [
            (connector, own)
            for connector, own in along
            if connector.between[1 - own].body == body.parent
        ]

    def rides(self, body: Body) -> bool:
        """Whether a slider or roller sits on its parent, and does not run in line with it."""
        parent = self.mechanism.shape(body.parent)
        if body.parent == GROUND or isinstance(parent, Particle):
            return False
        if not isinstance(body.joint, Guided | Rolling):
            return False
        if not isinstance(parent, Block) or isinstance(body.joint, Rolling):
            return True
        start = local_point(parent, body.joint.to.point, self.values)
        half_width = self.number(parent.width) / 2 if parent.width else abs(start.imag) * 3
        in_line = (
            abs(start.real) > half_width
            or parallel(self.axis(body), 1j)
            or not self.has_normal(body)
        )
        return not (in_line and self.connectors_to_parent(body))
