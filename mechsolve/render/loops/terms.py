"""The terms of the relative-motion equations by name: each is one side of a polygon."""

from collections.abc import Mapping
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec, vector_sum
from mechsolve.derive.newton_euler.loops import Loop, Stretch, Way
from mechsolve.model.fields import GROUND, Place
from mechsolve.render.figures.drawing import Drawing

Zeros = Mapping[Symbol, Sum]
_KINDS = {
    "velocity": ("tangential", "relative"),
    "acceleration": ("centripetal", "tangential", "Coriolis", "relative"),
}
_MARKS = {"centripetal": "n", "tangential": "t", "Coriolis": "c"}


class Side(NamedTuple):
    name: str
    kind: str
    vector: Vec
    stretch: Stretch
    arrives: str | None  # the letter of the point whose motion is complete at its head

    @property
    def size(self) -> Sum | None:
        """Up to its sign, if it is one term."""
        (size, _), *others = self.vector.held().parts
        return None if others else -size if size.negative else size


def letter_of(drawing: Drawing, place: Place) -> str:
    return drawing.letter(place) or ""


def position_name(drawing: Drawing, stretch: Stretch) -> str:
    start, end = (letter_of(drawing, place) for place in (stretch.start, stretch.end))
    marks = "/".join(filter(None, (end or "0", start or "0")))
    return rf"\mathbf{{r}}_{{{marks}}}"


def loop_sides(drawing: Drawing, loop: Loop, order: str, zeros: Zeros) -> list[list[Side]]:
    """Where both ways are one swing about a fixed pivot, only the pivots tell their terms apart."""
    alike = all(len([s for s in way if s.terms("velocity")]) == 1 for way in loop.ways)
    swings = all(
        not stretch.leg.velocity or not stretch.leg.frame.omega
        for way in loop.ways
        for stretch in way
    )
    return [sides_of(drawing, way, order, zeros, alike and swings) for way in loop.ways]


def sides_of(
    drawing: Drawing, way: Way, order: str, zeros: Zeros, with_pivots: bool = False
) -> list[Side]:
    """A point that slides in a turning frame passes a point of that frame, named with a prime."""
    movement, sides = drawing.sketch.movement, []
    for stretch in way:
        end = letter_of(drawing, stretch.end)
        fixed = stretch.start.body == GROUND or not movement.velocity(stretch.start)
        fixed &= not (with_pivots and bool(stretch.leg.frame.omega))
        start = "" if fixed else "/" + (letter_of(drawing, stretch.start) or r"\mathrm{guide}")
        passes = bool(stretch.leg.velocity and stretch.leg.frame.omega)
        passed = f"{{{end}}}'" if "_" in end else f"{end}'"
        own = []
        for kind in _KINDS[order]:
            terms = (term.vector for term in stretch.terms(order) if term.kind == kind)
            if vector := vector_sum(terms).subs(zeros):
                sliding = kind in ("relative", "Coriolis")
                marks = (
                    f"{end}/{passed}" if passes and sliding else (passed if passes else end) + start
                )
                raised = (
                    f"^{{{_MARKS[kind]}}}" if order == "acceleration" and kind in _MARKS else ""
                )
                name = rf"\mathbf{{{order[0]}}}{raised}_{{{marks}}}"
                own.append(Side(name, kind, vector, stretch, None))
        carried = [k for k, side in enumerate(own) if side.kind in ("centripetal", "tangential")]
        if passes and carried:
            own[carried[-1]] = own[carried[-1]]._replace(arrives=passed)
        sides += [*own[:-1], *(side._replace(arrives=end) for side in own[-1:])]
    return sides
