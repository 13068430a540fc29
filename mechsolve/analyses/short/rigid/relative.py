"""v_B = v_A + ω × r and its acceleration, with any sliding, as two component equations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mechsolve.algebra.sums import ZERO
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.short.laws import Group, Law
from mechsolve.analyses.short.marks import LINEAR, marked
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.rigid.motions import VELOCITY, Motions, Piece, along, words
from mechsolve.analyses.short.rigid.points import Reach
from mechsolve.analyses.short.sheet import sentence
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Font, Name, Script
from mechsolve.document.pages import View
from mechsolve.document.scenes.styles import Style
from mechsolve.document.words import Phrase
from mechsolve.figures import rigid
from mechsolve.model.asked.base import Letter
from mechsolve.model.mechanism import FigureKind
from mechsolve.model.methods import Method


@dataclass(frozen=True)
class RelativeView(View):
    template = "short/relative"

    is_velocity: bool
    body: Noun | None  # None for a light link, or a line of centres
    end: Name
    start: Name
    start_moves: bool
    slides: bool
    turns: bool
    figure: Figure


class Relation(Group):
    """One vector equation, with its diagram."""

    def __init__(self, motions: Motions, reach: Reach, order: int) -> None:
        self.motions, self.reach, self.order = motions, reach, order
        self.left = motions.of(reach.end, order)
        self.right = [*motions.of(reach.start, order), *self._relative()]

    def _relative(self) -> Iterator[Piece]:
        end, start = map(self.motions.mark, (self.reach.end, self.reach.start))
        carried = Letter("", f"{end}/{start}")
        if self.reach.slides:
            carried = Letter("", f"{end}'")
        marks = {"relative": "rel", "Coriolis": "Cor", "centripetal": marked(carried, "n").mark}
        marks["tangential"] = (carried if self.order == VELOCITY else marked(carried, "t")).mark
        for term in self.motions.terms(self.reach.leg, self.order):
            yield Piece(term.magnitude, term.angle, marks[term.kind])

    def laws(self, method: Method | None) -> Iterator[Law]:
        axes = self.motions.axes(self.reach)
        quoted = [sentence("along", axis=axis) for axis in "xy"]
        if axes[0] != ZERO or (self.reach.slides and self.reach.leg.frame.omega):
            quoted = [words("along_guide"), words("across_guide")]
        for axis, said in zip(axes, quoted, strict=True):
            left, right = along(self.left, axis), along(self.right, axis)
            yield Law(left, right, method, said, self.motions.sheet.value(axis), group=self)

    def introduction(self, used: Sequence[Law], pen: Pen) -> View:
        motions, reach = self.motions, self.reach
        shown = motions.mechanism.figure.shows(FigureKind.KINEMATIC) and pen.sheet.has_numbers
        style = Style.VELOCITY if self.order == VELOCITY else Style.ACCELERATION
        sides = self._arrows(self.left), self._arrows(self.right)
        return RelativeView(
            self.order == VELOCITY,
            None if reach.body is None else motions.page.noun(reach.body),
            Name(motions.mark(reach.end) or "P"),
            Name(motions.mark(reach.start) or "O"),
            not motions.points.is_fixed(reach.start),
            reach.slides,
            bool(reach.leg.frame.omega),
            rigid.sum_figure(*sides, style) if shown else Figure(list),
        )

    def reminder(self, pen: Pen) -> Phrase:
        point = Name(self.motions.mark(self.reach.end) or "P")
        return words("again", is_velocity=self.order == VELOCITY, point=point)

    def _arrows(self, pieces: Sequence[Piece]) -> list[rigid.Arrow]:
        return [
            rigid.Arrow(
                Name(LINEAR[self.order], _subscript(mark), font=Font.BOLD),
                self.motions.number(own for own in pieces if own.mark == mark),
            )
            for mark in dict.fromkeys(own.mark for own in pieces)
        ]


def _subscript(mark: str) -> Script:
    """A prime is raised above its own letter."""
    letter, prime, rest = mark.partition("'")
    return (Name(letter, sup=prime), rest) if prime and letter else mark
