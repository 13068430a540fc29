"""A mechanism's figures as it lies at a position, labelled in the sheet's letters."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import quarter_turns
from mechsolve.analyses.short.laws import Position
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.plan import sizes_of
from mechsolve.analyses.short.sheet import signed_letter
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.loops.settled import settled
from mechsolve.derive.newton_euler.free_bodies import FreeBody
from mechsolve.derive.newton_euler.movement import Term
from mechsolve.document.figures import Figure, Panel
from mechsolve.document.mathematics import Math, Meaning
from mechsolve.document.steps import Step
from mechsolve.figures.labels import Labels
from mechsolve.figures.linkages.context import LinkageContext
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.terms import Order
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Place
from mechsolve.model.mechanism import FigureKind
from mechsolve.verify.reading import meant
from mechsolve.verify.steps import Domain

TALLEST = 3.9  # centimetres


@dataclass(frozen=True)
class Lettering:
    """What a figure shows in the sheet's own letters, and not in the mechanism's."""

    named: Mapping[Sum, Sum] = field(default_factory=dict)  # labels, such as I_G α
    angles: Mapping[Sum, Sum] = field(default_factory=dict)  # each letter's formula
    accelerations: Mapping[Place, list[Term]] = field(default_factory=dict)


class _PageThere:
    """A page on which the mechanism's symbols and the sheet's letters have their values there."""

    def __init__(self, pen: Pen, position: Position) -> None:
        self.pen, self.position, self.page = pen, position, pen.sheet.page_at(position)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.page, name)

    def alone(
        self, formula: Math, equals: Meaning, on: Domain | None = None, scale: float = 0.0
    ) -> Step:
        values = {**self.pen.sheet.values_at(self.position), **self.pen.values}
        there = Domain.at(values, tolerance=2 * self.pen.tolerance)
        return self.page.alone(formula, equals, there, max(scale, 1e-3))


class _Lettered(Labels):
    def __init__(self, there: _PageThere, pose: Mapping, named: Mapping[Sum, Sum]) -> None:
        super().__init__(there.page, pose)
        self.there, self.in_general, pen = there, Labels(there.page, pose), there.pen
        self.formula = cache(
            lambda shown: pen.formula(named.get(shown) or pen.sheet.at(there.position, shown), True)
        )

    def measured(self, shown: Sum, value: float, scale: float = 0.0) -> Step:
        self.in_general.measured(shown, value, scale)
        return self.there.alone(self.formula(shown), shown)

    def _checked_multiple(self, shown: Sum, true: Sum, factor: float) -> Step:
        return self.there.alone(
            self.formula(shown), lambda at: factor * meant(true, at).value, scale=self._noise(shown)
        )

    def _noise(self, shown: Sum) -> float:
        """A force that is about to vanish is 0 on the sheet, and rounding in the mechanism."""
        sheet = self.there.pen.sheet
        name = signed_letter(sheet.at(self.there.position, shown))
        if name is None or sheet.variables[name].value:
            return 0.0
        return sizes_of(sheet.variables).get(name, 0.0) / 100


def drawing_at(
    pen: Pen, position: Position, body: str | None = None, lettering: Lettering | None = None
) -> FigureContext:
    """Without the terms that are zero there. Call it only as a figure's panels are asked for."""
    from mechsolve.figures.trees.instant import true_to_scale

    sheet, page = pen.sheet, pen.sheet.page_at(position)
    assert isinstance(page, TreePage)
    mechanism, values, general = page.mechanism, sheet.values_at(position), page.drawing
    rates = mechanism.rates | mechanism.accelerations
    zeros = {name: Sum() for name in rates if not sheet.at(position, Sum.of(name))}
    pose = {q: values[q] for q in mechanism.coordinates}
    if not sheet.has_numbers:
        # The values of the checks are made up, so it is drawn to suit the drawing's own.
        stated = ((q, position.stated.get(q)) for q in mechanism.coordinates)
        known = {q: own for q, own in stated if own is not None}
        known = {q: own for q, own in known.items() if own.symbols <= general.pose.keys()}
        pose = {q: general.number(known.get(q, Sum.of(q))) for q in mechanism.coordinates}
    if isinstance(general, LinkageContext):
        turns = [q for q, own in mechanism.coordinates.items() if own == dim.ANGLE]
        pose |= {q: math.remainder(pose[q], math.tau) for q in turns}
    else:
        pose = dict(true_to_scale(general, {q: pose[q] for q in mechanism.owners}))
    lettering = lettering or Lettering()
    pose |= {own.expr: evaluate(f, general.pose | pose) for own, f in lettering.angles.items()}
    drawing = general.at_instant(pose)
    drawing.derivation = settled(page.derivation, zeros)
    if body:
        drawing = drawing.of_body(body)
    angles = {q: sheet.at(position, Sum.of(q)) for q in mechanism.coordinates}
    drawing.unmarked = frozenset(q for q, own in angles.items() if not quarter_turns(own)[0])
    own_terms, gains = drawing.terms, lettering.accelerations
    drawing.terms = lambda place, order: (
        gains[place] if order == Order.ACCELERATION and place in gains else own_terms(place, order)
    )
    there = _PageThere(pen, position)
    drawing.page, drawing.labels = there, _Lettered(there, drawing.pose, lettering.named)
    return drawing


def free_body_figure(pen: Pen, position: Position, free: FreeBody, lettering: Lettering) -> Figure:
    """The free-body diagram, and the kinetic diagram if anything accelerates."""

    def panels() -> Sequence[Panel]:
        from mechsolve.figures.trees import free_body

        drawing = drawing_at(pen, position, free.body.name, lettering)
        balances = drawing.derivation.newton_euler.free_bodies[free.body.name].balances
        is_own = free.body.com in lettering.accelerations
        own = free_body.panels(drawing, free if is_own else replace(free, balances=balances))
        return [replace(panel, title=None, tallest=TALLEST) for panel in own]

    page = pen.sheet.page_at(position)
    assert isinstance(page, TreePage)
    return page.drawing.figure(FigureKind.FREE_BODY, panels, equated=True)
