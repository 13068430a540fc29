"""What the sections on a workspace share: symbols, numbers, and the names of points and curves."""

import math
from collections.abc import Iterable
from functools import cached_property
from string import ascii_uppercase

import numpy as np
import shapely

from mechsolve.model import dimensions as dim
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.tex import numbers
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.simulate.workspaces import outline
from mechsolve.simulate.workspaces.curves import BRIEF
from mechsolve.simulate.workspaces.outline import NEAR, Stretch
from mechsolve.simulate.workspaces.reach import Junction, Reach

LETTERS = ascii_uppercase.replace("I", "").replace("O", "")
MOST_BARRIERS = 18  # that are numbered and listed
_UNITS = {"m": "metres", "cm": "centimetres", "mm": "millimetres", "in": "inches", "ft": "feet"}


class ReachPage:
    def __init__(self, sheet: ArmPage, reach: Reach) -> None:
        self.sheet, self.reach = sheet, reach
        self.linkage, self.criterion = reach.linkage, reach.linkage.criterion
        self.unit = sheet.unit(dim.LENGTH)
        self.scale = self.linkage.size / self.unit.in_si  # from the arm's size to that unit
        self.joints = [sheet.tex(link.coordinate) for link in self.linkage.moving]
        self.indices = [sheet.arm.links.index(link) + 1 for link in self.linkage.moving]
        plane = self.linkage.plane
        self.axes = ["xyz"[axis] for axis in (*plane.axes, plane.normal)]
        taken = not all(map(sheet.namer.is_free, self.axes))
        self.outputs = [f"{axis}_P" if taken else axis for axis in self.axes]
        self.v, self.a = self._stem("v", "nu", "eta"), self._stem("epsilon", "sigma", "mu")
        self.xi = self._stem("xi", "zeta", "chi")
        self.unit_tex = numbers.unit(self.unit.text)
        self.unit_name = _UNITS.get(self.unit.text, f"${self.unit_tex}$")
        self.bold_v = rf"\mathbf {self.v}" if self.v.isalpha() else rf"\boldsymbol{self.v}"
        self.area = self._stem("A", "S", "W")

    def _stem(self, *wishes: str) -> str:
        """A letter that the author has used neither alone nor with a joint's number."""
        suffixes = ["", *(f"_{index}" for index in self.indices)]
        free = (w for w in wishes if all(self.sheet.namer.is_free(w + end) for end in suffixes))
        return symbol_tex(next(free, wishes[-1]))

    # Numbers. Those of one kind have one number of decimals, less their trailing zeros.

    def length(self, value: float) -> str:
        return decimal(value * self.scale, 3 - math.floor(math.log10(1.5 * self.scale)))

    def with_unit(self, digits: str, power: int = 1) -> str:
        return numbers.with_unit(digits, self.unit.text + f"^{power}" * (power > 1))

    @property
    def level(self) -> str | None:
        """Of the cutting plane."""
        level = self.linkage.plane.level
        return (
            None
            if level is None
            else self.sheet.quantity(self.linkage.number(level), dim.LENGTH, trim=True)
        )

    def place(self, point: np.ndarray) -> str:
        return vector(map(self.length, point))

    def pose(self, point: np.ndarray, units: bool = False) -> list[str]:
        """Each coordinate; an angle always with its degree sign."""
        found = []
        for link, value in zip(self.linkage.moving, self.linkage.pose(point), strict=True):
            if link.revolute:
                found.append(degrees(value, 1))
            else:
                digits = self.length(value / self.linkage.size)
                found.append(self.with_unit(digits) if units else digits)
        return found

    def settings(self, point: np.ndarray) -> list[str]:
        return [
            f"${q}={value}$" for q, value in zip(self.joints, self.pose(point, True), strict=True)
        ]

    def motion(self, step: np.ndarray) -> np.ndarray:
        """A step of the joints, in radians and the page's unit."""
        return step[: len(self.joints)] * np.where(self.criterion.revolute, 1, self.scale)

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

    def named(self, place: np.ndarray, stretch: Stretch) -> str:
        """The letter of a stretch's end, or else its coordinates."""
        # A barrier that leaves the boundary at a shallow angle is cut a little way from the corner.
        corners = [own.line[0] for ring in self.rings for own in ring]
        nearest = min(corners, key=lambda corner: math.dist(corner, place))
        arcs = {curve.arc for curve in stretch.curves}
        for point in (place, nearest) if math.dist(nearest, place) < BRIEF / 4 else (place,):
            if there := [j for j in self.lettered if math.dist(j.place, point) < 5 * NEAR]:
                return letter(self.lettered[min(there, key=lambda j: arcs.isdisjoint(j.arcs))])
        return f"${self.place(point)}$"


def letter(name: str) -> str:
    return rf"\textsf{{{name}}}"


def decimal(value: float, places: int) -> str:
    if not round(value, places):
        return "0"
    text = f"{round(value, places):.{max(places, 0)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def degrees(angle: float, places: int) -> str:
    return numbers.with_unit(decimal(math.degrees(angle), places), "deg")


def vector(entries: Iterable[str]) -> str:
    return "(" + r",\,".join(f"{{{entry}}}" for entry in entries) + ")"


def direction(parts: np.ndarray) -> str:
    return vector(decimal(part, 3) for part in parts)
