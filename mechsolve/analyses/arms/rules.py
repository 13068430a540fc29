"""The steps of the recursions as formulae: in general, and for one link without its zero terms.

Every name in a rule stands for a real vector or rotation, so the gate works the rule out. The
general rules are worked out on a specimen, an arm in which none of their terms is zero.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum, auto
from typing import Any, TypeAlias

from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.spatial import Vector
from mechsolve.analyses import matrices
from mechsolve.analyses.arms import notation
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Accent, Math, Meaning, Name
from mechsolve.document.steps import Step
from mechsolve.document.subscripts import subscript
from mechsolve.model.arm_vectors import TOOL
from mechsolve.model.arm_vectors import LinkVector as V
from mechsolve.model.manipulator import Manipulator
from mechsolve.verify.arms.direct import Direct, Frame
from mechsolve.verify.arms.specimen import STUDIED, specimen
from mechsolve.verify.reading import Point, read
from mechsolve.verify.steps import Domain

Steps: TypeAlias = Mapping[tuple[str, int | None], Vector]
Factor: TypeAlias = Math | None  # None is zero, and so is any product that holds it
Load: TypeAlias = Callable[[Direct, Point], Sequence[Any]]  # the tool's, in the base's axes


class Part(StrEnum):
    """Of a link, as `Member` calls them."""

    LEAD = auto()
    REACH = auto()
    COM = auto()
    INERTIA = auto()


class Rules(ABC):
    """For one link. With a `load` they are those of statics."""

    def __init__(self, page: ArmPage, arm: Manipulator, link: int, load: Load | None) -> None:
        self.page, self.arm, self.link, self.load = page, arm, link, load
        self.parent, self.own = arm.links[link].parent, self.label(link)

    @abstractmethod
    def label(self, frame: Frame) -> str: ...

    @abstractmethod
    def truth(self, value: Callable[[Direct, Point], Any]) -> Meaning: ...

    @abstractmethod
    def is_zero(self, what: V, link: int | None) -> bool: ...

    @abstractmethod
    def has(self, part: Part, link: int) -> bool: ...

    @abstractmethod
    def joint_rate(self, revolute: bool, order: int) -> Factor:
        """The rate or the acceleration of a joint of this kind."""

    @abstractmethod
    def mass(self) -> Factor: ...

    def over_children(self, terms: Callable[[int], list[Factor]]) -> list[Factor]:
        by_child = [terms(j) for j in self.arm.children(self.link)]
        return [term for alike in zip(*by_child, strict=True) for term in alike]

    def from_tool(self, what: V) -> list[Factor]:
        return []

    def rule(self, what: V) -> Factor:
        terms = {
            V.ANGULAR_VELOCITY: self._angular_velocity,
            V.ANGULAR_ACCELERATION: self._angular_acceleration,
            V.VELOCITY: self._velocity,
            V.ACCELERATION: self._acceleration,
            V.CENTRE_ACCELERATION: self._centre_acceleration,
            V.INERTIAL_FORCE: self._inertial_force,
            V.INERTIAL_MOMENT: self._inertial_moment,
            V.FORCE: self._force,
            V.MOMENT: self._moment,
        }
        return _sum(terms[what]())

    # Names.

    def vector(self, what: V, frame: int | None) -> Name:
        def value(arm: Direct, point: Point) -> Any:
            if self.load is None or frame is None:
                return arm.link_vector(what, frame)
            force, moment = arm.static_load(frame, *self.load(arm, point))
            return arm.rotation(frame).T @ (force if what == V.FORCE else moment)

        return notation.link_vector(what, self.label(frame)).meaning(self.truth(value))

    def components(self, what: V) -> list[Name]:
        whole = self.vector(what, self.link)
        return [
            notation.link_vector(what, self.own, axis).meaning(matrices.part_of(whole, axis))
            for axis in range(3)
        ]

    @property
    def axis(self) -> Name:
        means = self._in_link(lambda arm: arm.axis(self.link))
        frame = self.parent if self.arm.convention == "standard" else self.link
        letter = "Z" if self.arm.convention else "K"
        return notation.unit_vector(letter, self.label(frame), self.own, means)

    def _in_link(self, vector: Callable[[Direct], Any]) -> Meaning:
        return self.truth(lambda arm, _: arm.rotation(self.link).T @ vector(arm))

    def _known(self, what: V, link: int | None) -> Factor:
        return None if self.is_zero(what, link) else self.vector(what, link)

    def _here(self, what: V) -> Factor:
        return self._known(what, self.link)

    def _before(self, what: V) -> Factor:
        return self._known(what, self.parent)

    def _rotation(self, of: int | None) -> Name:
        means = self.truth(lambda arm, _: arm.rotation(of, self.link))
        return notation.between("R", self.own, self.label(of), means)

    def _lead(self, link: int) -> Factor:
        """From the parent's origin to a link's joint."""
        parent = self.arm.links[link].parent
        means = self.truth(lambda arm, _: arm.pose(link, parent)[:3, 3])
        name = notation.bold("P", self.label(link), self.label(parent), means)
        return name if self.has(Part.LEAD, link) else None

    @property
    def _reach(self) -> Factor:
        means = self._in_link(lambda arm: arm.origin(self.link) - arm.origin(self.parent))
        name = notation.bold("r", self.own, self.own, means)
        return name if self.has(Part.REACH, self.link) else None

    @property
    def _com(self) -> Factor:
        means = self._in_link(lambda arm: arm.centre(self.link) - arm.origin(self.link))
        name = notation.bold("P", notation.centre_of(self.own), self.own, means)
        return name if self.has(Part.COM, self.link) else None

    def _joint(self, revolute: bool, order: int) -> Factor:
        return _times(self.joint_rate(revolute, order), self.axis)

    def _turned(self, *terms: Factor) -> Factor:
        return _times(self._rotation(self.parent), _sum(terms))

    # Outward.

    def _angular_velocity(self) -> list[Factor]:
        return [self._turned(self._before(V.ANGULAR_VELOCITY)), self._joint(True, 1)]

    def _velocity(self) -> list[Factor]:
        swing = _cross(self._before(V.ANGULAR_VELOCITY), self._lead(self.link))
        own = _cross(self._here(V.ANGULAR_VELOCITY), self._reach)
        return [self._turned(self._before(V.VELOCITY), swing), own, self._joint(False, 1)]

    def _angular_acceleration(self) -> list[Factor]:
        turning = _cross(self._turned(self._before(V.ANGULAR_VELOCITY)), self._joint(True, 1))
        return [self._turned(self._before(V.ANGULAR_ACCELERATION)), turning, self._joint(True, 2)]

    def _relative(self, body: int | None, lever: Factor) -> list[Factor]:
        """The acceleration of one point of a body, less that of another."""
        omega = self._known(V.ANGULAR_VELOCITY, body)
        tangential = _cross(self._known(V.ANGULAR_ACCELERATION, body), lever)
        return [tangential, _cross(omega, _cross(omega, lever))]

    def _acceleration(self) -> list[Factor]:
        carried = self._relative(self.parent, self._lead(self.link))
        coriolis = _times(m.of(2), _cross(self._here(V.ANGULAR_VELOCITY), self._joint(False, 1)))
        return [
            self._turned(self._before(V.ACCELERATION), *carried),
            *self._relative(self.link, self._reach),
            coriolis,
            self._joint(False, 2),
        ]

    def _centre_acceleration(self) -> list[Factor]:
        return [self._here(V.ACCELERATION), *self._relative(self.link, self._com)]

    def _inertial_force(self) -> list[Factor]:
        return [_times(self.mass(), self._here(V.CENTRE_ACCELERATION))]

    def _inertial_moment(self) -> list[Factor]:
        if not self.has(Part.INERTIA, self.link):
            return []
        tensor = notation.bold("I", self.own, "", self.truth(lambda arm, _: arm.inertia(self.link)))
        omega = self._here(V.ANGULAR_VELOCITY)
        gyroscopic = _cross(omega, _times(tensor, omega))
        return [_times(tensor, self._here(V.ANGULAR_ACCELERATION)), gyroscopic]

    # Inward.

    def _passed(self, what: V, child: int) -> Factor:
        return _times(self._rotation(child), self._known(what, child))

    def _force(self) -> list[Factor]:
        own = None if self.load else self._here(V.INERTIAL_FORCE)
        passed = self.over_children(lambda j: [self._passed(V.FORCE, j)])
        return [own, *passed, *self.from_tool(V.FORCE)]

    def _moment(self) -> list[Factor]:
        def passed(j: int) -> list[Factor]:
            lever = self._reach or self._lead(j)
            return [self._passed(V.MOMENT, j), _cross(lever, self._passed(V.FORCE, j))]

        own: list[Factor] = []
        if not self.load:
            swing = _cross(_sum([self._reach, self._com]), self._here(V.INERTIAL_FORCE))
            own = [self._here(V.INERTIAL_MOMENT), swing]
        return [*own, *self.over_children(passed), *self.from_tool(V.MOMENT)]


class LinkRules(Rules):
    """For a link of the page's arm. What is not among the `steps` of its recursion is zero."""

    def __init__(self, page: ArmPage, link: int, steps: Steps, load: Load | None = None) -> None:
        self.page, self.steps = page, steps
        super().__init__(page, page.arm, link, load)

    def label(self, frame: Frame) -> str:
        return self.page.frame(frame)

    def truth(self, value: Callable[[Direct, Point], Any]) -> Meaning:
        return lambda point: self.page.truth(lambda arm: value(arm, point))(point)

    def is_zero(self, what: V, link: int | None) -> bool:
        return not self.steps.get((what, link))

    def has(self, part: Part, link: int) -> bool:
        assert self.page.symbolic
        return bool(getattr(self.page.symbolic.chain.members[link], part))

    def joint_rate(self, revolute: bool, order: int) -> Factor:
        link = self.arm.links[self.link]
        rate = dot(link.coordinate) if order == 1 else ddot(link.coordinate)
        return self.page.name(rate) if link.revolute == revolute else None

    def mass(self) -> Factor:
        mass = self.arm.links[self.link].mass
        return self.page.math.factor(mass) if mass else None

    def from_tool(self, what: V) -> list[Factor]:
        if self.load is None or self.link != self.arm.tool.link:
            return []
        force, moment = (
            tool_load_name(self.page, own).meaning(list(self.steps[own, TOOL]))
            if self.steps[own, TOOL]
            else None
            for own in (V.FORCE, V.MOMENT)
        )
        if what == V.FORCE:
            return [force]
        offset = self.page.position(self.link, "tool") if self.arm.tool.placement.origin else None
        return [moment, _cross(_sum([self._reach, offset]), force)]


class GeneralRules(Rules):
    """For link i. They have the terms of every kind of joint that the page's arm has."""

    def __init__(self, page: ArmPage, revolute: bool, static: bool = False) -> None:
        self.page, self.direct = page, specimen(page.arm, revolute, page.branches)
        load: Load | None = (lambda arm, _: arm.tool_load) if static else None
        super().__init__(page, self.direct.arm, STUDIED, load)

    def label(self, frame: Frame) -> str:
        assert isinstance(frame, int)
        before, after = ("p", "j") if self.page.branches else ("i-1", "i+1")
        return before if frame < STUDIED else after if frame > STUDIED else "i"

    def truth(self, value: Callable[[Direct, Point], Any]) -> Meaning:
        return lambda point: value(self.direct, point)

    def is_zero(self, what: V, link: int | None) -> bool:
        return False

    def has(self, part: Part, link: int) -> bool:
        return part != (Part.LEAD if self.arm.convention == "standard" else Part.REACH)

    def joint_rate(self, revolute: bool, order: int) -> Factor:
        if all(link.revolute != revolute for link in self.page.arm.links):
            return None
        value = (self.direct.rates if order == 1 else self.direct.accelerations)[STUDIED]
        means = value if self.arm.links[STUDIED].revolute == revolute else 0.0
        accent = Accent.DOT if order == 1 else Accent.DDOT
        return Name("theta" if revolute else "d", "i", accent=accent, means=means)

    def mass(self) -> Factor:
        return Name("m", "i", means=self.direct.mass(STUDIED))

    def over_children(self, terms: Callable[[int], list[Factor]]) -> list[Factor]:
        if not self.page.branches:
            return super().over_children(terms)
        each = [m.add(*filter(None, terms(j))) for j in self.arm.children(STUDIED)]
        term = m.Fence(each[0]) if isinstance(each[0], m.Terms) else each[0]
        return [m.Summation(term, lambda point: read(m.add(*each), point), "j")]


def general(page: ArmPage, vectors: Sequence[V], static: bool = False) -> list[Step]:
    """Each rule reads the same for both kinds of joint, and is checked for both."""
    steps: list[Step] = []
    for revolute in sorted({link.revolute for link in page.arm.links}):
        rules = GeneralRules(page, revolute, static)
        steps = [
            page.step(rules.vector(what, STUDIED), rules.rule(what) or m.of(0), on=Domain.at({}))
            for what in vectors
        ]
    return steps


def general_axis(page: ArmPage) -> Name:
    return GeneralRules(page, True).axis


def tool_load_name(page: ArmPage, what: V, axis: int | None = None) -> Name:
    """The force or the moment that the tool exerts, or a component of it."""
    name = notation.link_vector(what, subscript(len(page.arm.links)), axis)
    return name if axis is not None else notation.bold(name.letter, name.sub, page.tool)


def _sum(terms: Iterable[Factor]) -> Factor:
    kept = [term for term in terms if term is not None]
    return m.add(*kept) if kept else None


def _times(first: Factor, second: Factor) -> Factor:
    return first and second and m.times(first, second, join=m.Join.SPACE)


def _cross(first: Factor, second: Factor) -> Factor:
    return first and second and m.cross(first, second)
