"""Names for the unit vectors that a solution uses, and vectors written with them."""

import math
from typing import NamedTuple

from mechsolve.algebra.rates import rate
from mechsolve.algebra.sums import ONE, ZERO, Sum, hold
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import QUARTER, quarter_turns
from mechsolve.algebra.vectors import Vec
from mechsolve.document.grouping import grouped
from mechsolve.model.fields import Place
from mechsolve.render.page import Page
from mechsolve.render.tex.printer import bracketed, signed_sum

I, J = r"\mathbf{i}", r"\mathbf{j}"


class Frame(NamedTuple):
    """Two unit vectors: along `angle`, and a right angle from it in the given sense."""

    angle: Sum
    sense: int
    subscripts: tuple[str, str]
    body: str
    omega: Sum  # toward the second vector

    @property
    def names(self) -> list[str]:
        return [rf"\mathbf{{e}}_{{{mark}}}" for mark in self.subscripts] if self.body else [I, J]

    @property
    def angles(self) -> tuple[Sum, Sum]:
        return self.angle, self.angle + QUARTER * self.sense


class Frames:
    def __init__(self, page: Page) -> None:
        self.page = page
        mechanism, movement = page.mechanism, page.derivation.newton_euler.movement
        firsts: dict[Sum, tuple[Sum, str]] = {}
        subjects = (getattr(question, "subject", None) for question in mechanism.find or ())
        asked = [subject for subject in subjects if isinstance(subject, Place)]
        for place in (*(body.com for body in mechanism.bodies.values()), *asked):
            for term in (*movement.position_terms(place), *movement.acceleration_terms(place)):
                firsts.setdefault(quarter_turns(term.angle)[0], (term.angle, term.body))
        firsts.pop(ZERO, None)
        moving = {rest for rest in firsts if rest.has(mechanism.coordinates)}
        self.frames = {ZERO: Frame(ZERO, 1, ("x", "y"), "", ZERO)}
        for rest, (angle, body) in firsts.items():
            alike = [other for other in firsts if (other in moving) == (rest in moving)]
            number = str(alike.index(rest) + 1) * (len(alike) > 1)
            omega = rate(angle, mechanism.coordinates)
            if rest in moving:
                sense = -1 if omega.negative else 1
                own = [q for q in mechanism.coordinates if angle.has([q])]
                across = (
                    page.tex(own[0])
                    if len(alike) == 1 == len(own) and page.tex(own[0]) not in ("r", "x", "y")
                    else rf"\theta {number}"
                )
                marks = (f"r{number}", across.strip())
            else:
                sense = 1 if math.cos(page.drawing.sketch.number(angle)) >= 0 else -1
                marks = (f"t{number}", f"n{number}")
            self.frames[rest] = Frame(angle, sense, marks, body, hold(omega * sense))

    def unit(self, angle: Sum) -> tuple[bool, str, str] | None:
        """Whether a direction is opposite to a named unit vector; its name; and its subscript."""
        frame = self.frames.get(quarter_turns(angle)[0])
        if frame is None:
            return None
        quarters = quarter_turns(angle - frame.angle)[1] * frame.sense % 4
        return quarters > 1, frame.names[quarters % 2], frame.subscripts[quarters % 2]

    def term(self, magnitude: Sum, angle: Sum) -> tuple[bool, str]:
        """Whether it has a minus sign, and the rest."""
        negative, name, _ = self.unit(angle) or (False, "", "")
        size = hold(magnitude)
        if size.negative:
            negative, size = not negative, -size
        return negative, name if size == ONE else rf"{self.page.math.factor(size)}\,{name}"

    def cartesian(self, vector: Vec) -> str:
        return self.components(tidy(vector.x), tidy(vector.y))

    def components(self, x: Sum, y: Sum) -> str:
        return signed_sum(self._component(part, name) for part, name in ((x, I), (y, J)) if part)

    def _component(self, part: Sum, name: str) -> tuple[bool, str]:
        size = -part if part.negative else part
        if size == ONE:
            return part.negative, name
        terms = self.page.math.terms(grouped(size, self.page.notation))
        text = signed_sum(terms)
        return part.negative, rf"{bracketed(text) if len(terms) > 1 else text}\,{name}"
