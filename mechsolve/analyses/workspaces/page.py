"""What the sections on a workspace share: symbols, numbers, and the names of points and curves."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_uppercase

import numpy as np
import shapely

from mechsolve.analyses.arms.page import ArmPage
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Font, Math, Meaning, Name, Number
from mechsolve.document.steps import Step
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Unit
from mechsolve.simulate.workspaces import outline
from mechsolve.simulate.workspaces.outline import NEAR, Stretch
from mechsolve.simulate.workspaces.reach import Junction, Reach
from mechsolve.simulate.workspaces.region import BRIEF
from mechsolve.verify.reading import Reading
from mechsolve.verify.steps import Domain
from mechsolve.verify.workspaces.poses import Posed

LETTERS = ascii_uppercase.replace("I", "").replace("O", "")
MOST_BARRIERS = 18  # that are numbered and listed
PURE = Unit("", 1.0)
TOLERANCE = 1e-5  # of numbers from continuation and from differences
LAST_PLACE = 1e-3  # of a number with no unit


@dataclass(frozen=True)
class Setting:
    """What every section says of the arm and its plane."""

    joints: list[Name]
    axes: list[Name]  # the plane's two, and its normal
    outputs: list[Name]  # the tool's coordinates along them
    level: Step | None  # of the cutting plane
    planar: bool
    section: bool
    limited: bool  # whether any joint has stops
    large: bool
    unit: Unit
    unit_name: str
    v: Name
    bold_v: Name
    xi: Name


class ReachPage:
    """`reach` has its lengths in units of the arm's size. A truth is in SI."""

    def __init__(self, arm_page: ArmPage, reach: Reach) -> None:
        self.arm_page, self.reach = arm_page, reach
        self.linkage, self.criterion = reach.linkage, reach.linkage.criterion
        self.unit = arm_page.unit(dim.LENGTH)
        self.scale = self.linkage.size / self.unit.in_si  # from the arm's size to that unit
        self.places = 3 - math.floor(math.log10(1.5 * self.scale))  # the decimals of a length
        self.last_place = 10.0**-self.places * self.unit.in_si
        self.given = Domain.at(arm_page.arm.values, tolerance=TOLERANCE)
        self.joints = [arm_page.name(link.coordinate) for link in self.linkage.moving]
        self.indices = [arm_page.arm.links.index(link) + 1 for link in self.linkage.moving]
        self.rows = (*self.linkage.plane.axes, self.linkage.plane.normal)
        self.axes = [Name("xyz"[row]) for row in self.rows]
        taken = not all(map(arm_page.namer.is_free, "xyz"))
        self.outputs = [replace(axis, sub="P") if taken else axis for axis in self.axes]
        self.v, self.a = self._stem("v", "nu", "eta"), self._stem("epsilon", "sigma", "mu")
        self.xi = replace(self._stem("xi", "zeta", "chi"), font=Font.BOLD)
        self.area = self._stem("A", "S", "W")

    def _stem(self, *wishes: str) -> Name:
        """A letter that the author has used neither alone nor with a joint's number."""
        suffixes = ["", *(f"_{index}" for index in self.indices)]
        free = (w for w in wishes if all(self.arm_page.namer.is_free(w + end) for end in suffixes))
        return Name(next(free, wishes[-1]))

    @cached_property
    def setting(self) -> Setting:
        linkage, level = self.linkage, None
        if (height := linkage.plane.level) is not None:
            value = self.arm_page.quantity(linkage.number(height), dim.LENGTH, trim=True)
            level = self.step(self.outputs[2].meaning(height), value)
        return Setting(
            self.joints,
            self.axes,
            self.outputs,
            level,
            linkage.planar,
            linkage.section,
            bool(self.criterion.limited.any()),
            linkage.is_large,
            self.unit,
            self.unit.text,
            self.v,
            replace(self.v, font=Font.BOLD),
            self.xi,
        )

    # Steps. A small number is printed as 0, so each may be out by half its `last_place`.

    def step(self, *members: Math, last_place: float = 0.0) -> Step:
        return self.arm_page.step(*members, on=self.given, scale=_slack(last_place))

    def alone(self, printed: Math, truth: Meaning, last_place: float) -> Step:
        return self.arm_page.alone(printed, truth, self.given, _slack(last_place))

    def condition(self, left: Math, right: Math, residual: float, last_place: float) -> Step:
        """That left ≤ right, where their difference is known to be `residual`."""
        checked = Reading(residual, _slack(last_place))
        return self.arm_page.equation(left, right, checked, relation="≤", on=self.given)

    # Numbers. Those of one kind have one number of decimals, less their trailing zeros.

    def length(self, value: float, with_unit: bool = False) -> Number:
        number = decimal(value * self.scale, self.places, self.unit)
        return number if with_unit and number.value else replace(number, unit="")

    def distance(self, value: float, truth: float, with_unit: bool = False) -> Step:
        return self.alone(self.length(value, with_unit), truth, self.last_place)

    def ratio(self, value: float, truth: float) -> Step:
        return self.alone(decimal(value, 3), truth, LAST_PLACE)

    def coordinates(self, point: np.ndarray, with_unit: bool = False) -> Math:
        pair = listed(map(self.length, point))
        return m.InUnits(pair, unit=self.unit.text) if with_unit else pair

    def place(self, point: np.ndarray, truth: np.ndarray, with_unit: bool = False) -> Step:
        return self.alone(self.coordinates(point, with_unit), truth, self.last_place)

    def posed(self, point: np.ndarray) -> Posed:
        """The pose as it is printed, which must put the tool where the criterion has it."""
        posed = Posed(self.linkage, self.linkage.pose(point))
        self.place(self.output(point), posed.place)
        return posed

    def pose(self, point: np.ndarray, with_unit: bool = True) -> list[Step]:
        """Each coordinate and its value; an angle always with its degree sign."""
        steps, truths = [], self.posed(point).q.tolist()
        values = self.linkage.pose(point)
        for link, name, value, truth in zip(
            self.linkage.moving, self.joints, values, truths, strict=True
        ):
            if link.revolute:
                number, last_place = degrees(value, 1), math.radians(0.1)
            else:
                number = self.length(value / self.linkage.size, with_unit)
                last_place = self.last_place
            steps.append(self.step(name.meaning(truth), number, last_place=last_place))
        return steps

    def normal(self, point: np.ndarray) -> Step:
        """ξ at a point of a singular curve."""
        xi = point[self.criterion.joints :]
        name = self.xi.meaning(self.posed(point).normal(xi))
        return self.step(name, direction(xi), last_place=2 * LAST_PLACE)

    def motion(self, step: np.ndarray) -> np.ndarray:
        """A step of the joints, in radians and the page's unit."""
        return step[: len(self.joints)] * np.where(self.criterion.revolute, 1, self.scale)

    @cached_property
    def joint_units(self) -> np.ndarray:
        """Those of a printed motion, in SI."""
        return np.array([1.0 if own.revolute else self.unit.in_si for own in self.linkage.moving])

    # Names.

    @cached_property
    def rings(self) -> list[list[Stretch]]:
        return outline.rings(self.reach, self.scale)

    @cached_property
    def barriers(self) -> list[Stretch]:
        return outline.barriers(self.reach, self.scale)

    @cached_property
    def numbered(self) -> dict[Stretch, int]:
        listed = sorted(
            self.barriers[:MOST_BARRIERS], key=lambda s: self._bearing(s.line.mean(axis=0))
        )
        stretches = [*(stretch for ring in self.rings for stretch in ring), *listed]
        return {stretch: number for number, stretch in enumerate(stretches, 1)}

    def _bearing(self, point: np.ndarray) -> tuple[float, float]:
        x, y = np.round(point, 5) + 0.0
        return round(math.atan2(y, x), 4), -math.hypot(x, y)

    def output(self, point: np.ndarray) -> np.ndarray:
        return self.criterion.output(point[None])[0]

    @cached_property
    def lettered(self) -> dict[Junction, str]:
        """The bifurcation points that are listed: round the boundary, then on the long barriers."""
        boundary = self.reach.region.boundary
        edge = shapely.LineString(np.vstack([s.line for ring in self.rings for s in ring]))
        ranks = {s.curves[0].arc: rank for rank, s in reversed(list(enumerate(self.barriers)))}
        along, inner = {}, {}
        for junction in self.reach.junctions:
            place = shapely.Point(junction.place)
            if boundary.distance(place) < NEAR:
                first = math.dist(junction.place, edge.coords[0]) < NEAR
                along[junction] = 0 if first else round(edge.project(place), 4)
            else:
                inner[junction] = min(ranks.get(arc, math.inf) for arc in junction.arcs)
        kept = sorted(inner, key=inner.__getitem__)[: max(len(LETTERS) - len(along), 0)]
        kept.sort(key=lambda junction: self._bearing(junction.place))
        return dict(zip([*sorted(along, key=along.__getitem__), *kept], LETTERS, strict=False))

    def named(self, place: np.ndarray, stretch: Stretch) -> Name | Step:
        """The letter of a stretch's end, or else its coordinates."""
        # A barrier that leaves the boundary at a shallow angle is cut a little way from the corner.
        corners = [own.line[0] for ring in self.rings for own in ring]
        nearest = min(corners, key=lambda corner: math.dist(corner, place))
        arcs = {curve.arc for curve in stretch.curves}
        for point in (place, nearest) if math.dist(nearest, place) < BRIEF / 4 else (place,):
            if there := [j for j in self.lettered if math.dist(j.place, point) < 5 * NEAR]:
                return self.letter(min(there, key=lambda j: arcs.isdisjoint(j.arcs)))
        return self.place(point, point * self.linkage.size)

    def letter(self, junction: Junction) -> Name:
        return Name(self.lettered[junction], font=Font.SANS)


def _slack(last_place: float) -> float:
    return 0.51 * last_place / TOLERANCE


def decimal(value: float, places: int, unit: Unit = PURE) -> Number:
    """`value` is in that unit."""
    rounded = round(float(value), places)
    if not rounded:
        return Number("0", 0.0, unit=unit.text)
    digits = f"{rounded:.{max(places, 0)}f}"
    figures = math.floor(math.log10(abs(rounded))) + 1 + places
    trimmed = digits.rstrip("0").rstrip(".") if "." in digits else digits
    return Number(trimmed, float(value) * unit.in_si, None, unit.text, unit.in_si, figures)


def degrees(angle: float, places: int) -> Number:
    return decimal(math.degrees(angle), places, numbers.DEGREE)


def listed(entries: Iterable[Math]) -> Math:
    return m.Fence(m.Listed(tuple(entries)))


def direction(parts: np.ndarray, places: int = 3) -> Math:
    return listed(decimal(part, places) for part in parts)
