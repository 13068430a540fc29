"""The roots of the characteristic equation, and the verdict on each equilibrium."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np
from sympy import Symbol

from mechsolve.analyses.statement.assumptions import inequality, taken_signs
from mechsolve.analyses.vibration.context import MOST_TABULATED, SECTION, Context
from mechsolve.derive.stability import Basis, Verdict
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name, Term
from mechsolve.document.metrics import width
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Reference
from mechsolve.model import dimensions as dim
from mechsolve.simulate.equilibrium import Equilibrium, without_rounding
from mechsolve.verify.vibration.solution import Unlisted

NARROW = 260.0  # points, of the positions and roots of a table that needs no line breaks


class Fate(StrEnum):
    """Of the modes of the linear equations that neither grow nor drift."""

    DECAYS = auto()
    UNDAMPED = auto()
    BOUNDED = auto()


@dataclass(frozen=True)
class Judged:
    position: list[Step]
    roots: list[Step]
    verdict: Verdict
    basis: Basis
    growing: int
    fate: Fate
    order: int | None
    period: Step | None
    multiplier: Step | None


@dataclass(frozen=True)
class StabilityView(View):
    template = "vibration/stability"

    count: int
    numeric: bool
    steady: bool
    damped: bool
    nonlinear: bool
    s: Name
    linear: Reference
    rows: list[Judged]  # the first is the equilibrium that was asked for
    tabulated: bool
    narrow: bool
    unlinearized: list[list[Step]]
    unlisted: Unlisted | None
    conditions: list[Step]
    taken: Phrase | None


def view(context: Context) -> StabilityView:
    page, small, model = context.page, context.small, context.model
    tabulated = context.numeric and len(context.free) <= MOST_TABULATED
    rows = [_judged(context, about, tabulated) for about in small.equilibria]
    widths = [
        max(sum(width(step) + 5 for step in getattr(row, part)) for row in rows)
        for part in ("position", "roots")
    ]
    entries = [e for row in (*model.damping, *model.stiffness) for e in row] if model else []
    conditions = context.about.stability.conditions
    held = context.about.nominal.held
    return StabilityView(
        count=len(context.free),
        numeric=context.numeric,
        steady=any(held[name] for name in held if name in page.system.rates),
        damped=context.damped,
        nonlinear=small.nonlinear,
        s=page.fresh("s", "lambda", "p"),
        linear=Reference(page.label(SECTION, "linear")),
        rows=rows,
        tabulated=tabulated,
        narrow=sum(widths) < NARROW and all(row.basis is Basis.LINEAR for row in rows),
        unlinearized=[_position(context, own.position) for own in small.unlinearized],
        unlisted=None if _only_one(context) else small.unlisted,
        conditions=[inequality(page, condition) for condition in conditions],
        taken=taken_signs(page, [*entries, *(condition.excess for condition in conditions)]),
    )


def _only_one(context: Context) -> bool:
    """Whether the static equations are linear, so that the page shows all their solutions."""
    model, free = context.model, context.free
    return bool(model and not any(row.diff(q).has(free) for row in model.statics for q in free))


def _position(context: Context, position: Mapping[Symbol, float]) -> list[Step]:
    page, steps = context.page, []
    for q in context.free:
        value = without_rounding(position[q])
        number = page.quantity(value, page.system.coordinates[q], trim=True)
        steps.append(context.step(page.name(q).meaning(position[q]), number, scale=1e-5))
    return steps


def _judged(context: Context, about: Equilibrium, tabulated: bool) -> Judged:
    roots, found, small = about.vibration.roots, about.stability, context.small
    moving, floquet = roots[roots != 0], found.floquet
    fate = Fate.BOUNDED
    if moving.size and (moving.real < 0).all():
        fate = Fate.DECAYS
    elif (moving.real == 0).all() and not (small.rough or small.nonlinear):
        fate = Fate.UNDAMPED
    return Judged(
        position=_position(context, about.position) if tabulated else [],
        roots=_roots(context, roots.tolist()) if tabulated else [],
        verdict=found.verdict,
        basis=found.basis,
        growing=int((roots.real > 0).sum()),
        fate=Fate.BOUNDED if small.rough else fate,
        order=found.order,
        period=context.page.measured(floquet.period, dim.DURATION) if floquet else None,
        multiplier=context.page.measured(floquet.multiplier, None) if floquet else None,
    )


def _roots(context: Context, roots: list[complex]) -> list[Step]:
    """A pair is written once, with ±."""
    steps = []
    for root in dict.fromkeys(roots) if 0 in roots else roots:
        paired = not root.imag and root.real and any(np.isclose(-root, other) for other in roots)
        if root.imag < 0 or (paired and root.real < 0):
            continue
        terms = []
        if paired:
            terms.append(Term("±", numbers.number(root.real)))
        elif root.real or not root.imag:
            terms += m.terms_of(numbers.number(root.real))
        if root.imag:
            terms.append(Term("±", numbers.number(root.imag) * m.IMAGINARY))
        steps.append(context.alone(m.signed(terms), root))
    return steps
