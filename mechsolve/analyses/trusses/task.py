"""What a truss problem asks: its design variables, its bounds and its sizing."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from sympy import Symbol

from mechsolve.analyses.trusses.page import TrussPage
from mechsolve.document import numbers
from mechsolve.document.mathematics import Absolute, Math, Name
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model.structure import Measure, Sizing
from mechsolve.verify.reading import Reading

MOST_NAMED = 14


@dataclass(frozen=True)
class Task:
    """What is made least, and under which bounds."""

    objective: Phrase
    limits: list[Phrase | Step]
    in_part: bool


def runs(page: TrussPage, names: Sequence[Symbol]) -> list[Name | Phrase]:
    """A_1, ..., A_9 where that says it all."""
    parts: list[Name | Phrase] = []
    for stem, group in groupby(names, key=lambda name: name.name.rstrip("0123456789")):
        run = list(group)
        marks = [int(name.name[len(stem) :] or -1) for name in run]
        if len(run) > 3 and marks == list(range(marks[0], marks[0] + len(run))):
            parts.append(Phrase("trusses.run", first=page.name(run[0]), last=page.name(run[-1])))
        else:
            parts += map(page.name, run)
    if len(parts) <= 12:
        return parts
    return [*parts[:10], Phrase("trusses.more", count=len(parts) - 10)]


def bounds(page: TrussPage, measures: Iterable[Measure], most: int) -> list[Step]:
    bounded = [own for own in measures if (own.least, own.most) != (None, None)]
    return [_bound(page, own, page.symbol_of(own)) for own in bounded[:most]]


def _bound(page: TrussPage, measure: Measure, symbol: Math) -> Step:
    value, size = page.second.measure(measure)

    def condition(left: Math, relation: str, right: Math, residual: float) -> Step:
        return page.equation(left, right, Reading(residual, size), relation=relation)

    def limit(bound: float) -> Math:
        return page.amount(bound, measure.kind, 5, trim=True)

    least, most = measure.least, measure.most
    if most is None:
        assert least is not None
        return condition(symbol, "≥", limit(least), value - least)
    if most and least == -most:
        return condition(Absolute(symbol), "≤", limit(most), max(value - most, least - value))
    below = condition(symbol, "≤", limit(most), value - most)
    if least is None:
        return below
    return condition(limit(least), "≤", symbol, least - value).continued(below)


def task(page: TrussPage, sizing: Sizing) -> Task:
    """Alike bounds are named once."""
    limits: list[Phrase | Step] = []
    for _, alike in groupby(sizing.constraints, key=lambda m: (m.kind, m.least, m.most, m.sign)):
        if len(limits) <= MOST_NAMED:
            limits += _alike(page, list(alike))
    for (*ends, unit), group in groupby(
        sizing.ranges, key=lambda b: (*sizing.ranges[b], page.unit_of(b))
    ):
        names = list(group)
        sizes = [
            page.alone(numbers.quantity(end, unit, 5, trim=True), given)
            for end, given in zip(ends, sizing.ranges[names[-1]], strict=True)
            if end < math.inf
        ]
        limits.append(Phrase("trusses.range", names=runs(page, names), ends=sizes))
    return Task(page.meaning(sizing.objective), limits[:MOST_NAMED], len(limits) > MOST_NAMED)


def _alike(page: TrussPage, alike: list[Measure]) -> Sequence[Phrase | Step]:
    """A letter with no subscript stands for any one of them."""
    truss, first = page.truss, alike[0]
    means = page.second.measure(first._replace(sign=1))

    def general(letter: Name) -> Step:
        name = letter.meaning(means)
        return _bound(page, first, -name if first.sign < 0 else name)

    if first.kind == "stress" and {m.subject for m in alike} == set(truss.members):
        return [Phrase("trusses.in_every_member", bound=general(Name("sigma")))]
    axes = sorted({m.axis for m in alike})
    moving = {(node, axis) for node, axis in truss.unknowns if axis in axes}
    places = {(m.subject, m.axis) for m in alike}
    if first.kind == "displacement" and alike[1:] and places == moving:
        return [Phrase("trusses.at_every_joint", bounds=[general(page.shifts[a]) for a in axes])]
    return bounds(page, alike, MOST_NAMED + 1)
