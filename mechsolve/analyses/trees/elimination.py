"""The steps that eliminate the reactions.

Where a sentence says how equations are added, the next line is compared with just that sum.
"""

from dataclasses import dataclass
from enum import StrEnum, auto

from sympy import Symbol

from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import ONE, Sum, bracket, total
from mechsolve.algebra.trig import is_wave
from mechsolve.analyses.trees.cuts import SECTION, cut_bodies, unasked_supports
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.newton_euler.elimination import Cleared
from mechsolve.document.grouping import grouped
from mechsolve.document.mathematics import Name
from mechsolve.document.metrics import LINE, width
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference

LONGEST_RAW = 2.2 * LINE  # of a substitution that is shown before it is multiplied out


class Identity(StrEnum):
    PYTHAGORAS = auto()
    ADDITION = auto()


@dataclass(frozen=True)
class Known:
    """A reaction, and the equation that gives it."""

    name: Name
    source: Reference


@dataclass(frozen=True)
class Solving(View):
    """For reactions that follow from earlier ones, and not from each other."""

    template = "blocks/elimination/solving"

    using: list[Known]
    into: list[Reference]
    equations: list[Step]


@dataclass(frozen=True)
class Adding(View):
    template = "blocks/elimination/adding"

    using: Known
    into: Reference
    subtracts: bool
    equation: Step


@dataclass(frozen=True)
class Substituting(View):
    template = "blocks/elimination/substituting"

    using: list[Known]
    into: Reference
    raw: Step | None
    identity: Identity | None
    cancelled: list[Name]
    equation: Step


@dataclass(frozen=True)
class Multiple:
    """Of an equation. A sign stands apart, unless the equation is the only one."""

    negative: bool
    factor: Step | None
    divides: bool
    source: Reference


@dataclass(frozen=True)
class Combining(View):
    template = "blocks/elimination/combining"

    coordinate: Name
    multiples: list[Multiple]
    relations: list[Reference | None]  # None where the equation is not printed
    cancelled: list[Name]
    equation: Step


def steps(page: TreePage) -> list[View]:
    method = page.derivation.newton_euler
    found: list[View] = []
    shown = [balance for free in cut_bodies(page) for balance in free.balances]
    solved: list[Symbol] = []
    for cleared in method.reduced:
        if cleared.removed and cleared.balance in shown:
            new = [name for name in _needed(page, cleared) if name not in solved]
            solved += new
            found += [solving(page, names) for names in _in_rounds(page, new)]
            found.append(substitution(page, cleared))
    reduced = [cleared.equation for cleared in method.reduced]
    return found + [
        combination(page, q)
        for q, row in method.rows.items()
        if row not in reduced and page.mechanism.owners[q] not in unasked_supports(page)
    ]


def _needed(page: TreePage, cleared: Cleared) -> list[Symbol]:
    """The reactions to be solved for first, each after those that it needs."""
    solved, names = page.derivation.newton_euler.solved, []
    for name in cleared.removed:
        if solved[name].removed:
            names += [*_needed(page, solved[name]), name]
    return list(dict.fromkeys(names))


def _in_rounds(page: TreePage, names: list[Symbol]) -> list[list[Symbol]]:
    rounds: list[list[Symbol]] = []
    for name in names:
        needs = page.derivation.newton_euler.solved[name].removed
        if not rounds or any(earlier in needs for earlier in rounds[-1]):
            rounds.append([])
        rounds[-1].append(name)
    return rounds


def cited(page: TreePage, equation: Equation) -> Reference:
    return Reference(page.label(SECTION, equation))


def _known(page: TreePage, names: list[Symbol] | tuple[Symbol, ...]) -> list[Known]:
    solved = page.derivation.newton_euler.solved
    return [Known(page.name(s), cited(page, solved[s].equation)) for s in dict.fromkeys(names)]


def _line(page: TreePage, equation: Equation, residual: Sum) -> Step:
    return page.equation(equation.lhs, equation.rhs, residual, label=page.label(SECTION, equation))


def solving(page: TreePage, names: list[Symbol]) -> Solving:
    solved = [page.derivation.newton_euler.solved[name] for name in names]
    equations = [
        page.equation(
            page.name(name),
            page.math(cleared.value),
            cleared.equation.residual,
            factor=cleared.equation.residual.diff(name),
            label=page.label(SECTION, cleared.equation),
        )
        for name, cleared in zip(names, solved, strict=True)
    ]
    using = _known(page, [name for cleared in solved for name in cleared.removed])
    return Solving(using, [cited(page, cleared.balance.equation) for cleared in solved], equations)


def substitution(page: TreePage, cleared: Cleared) -> Adding | Substituting:
    solved, own = page.derivation.newton_euler.solved, cleared.balance.equation
    using, result = _known(page, cleared.removed), cleared.equation
    _, (weight, other), *more = result.sources
    if not more and weight in (ONE, -ONE) and not solved[cleared.removed[0]].removed:
        subtracts = weight.negative
        stated = own.residual - other.residual if subtracts else own.residual + other.residual
        return Adding(using[0], cited(page, own), subtracts, _line(page, result, stated))
    values = {name: bracket(grouped(solved[name].value, page.notation)) for name in cleared.removed}
    put_in = own.lhs.rewrite(lambda atom, power: values[atom] ** power if atom in values else None)
    left, raw = page.math.as_it_is(put_in), None
    if width(left) < LONGEST_RAW and any(len(solved[name].value) > 1 for name in cleared.removed):
        raw = page.equation(left, page.math(own.rhs), result.residual)
    before = total(weight * equation.residual for weight, equation in result.sources)
    gone = (before.symbols | put_in.symbols) & page.mechanism.rates - result.residual.symbols
    return Substituting(
        using=using,
        into=cited(page, own),
        raw=raw,
        identity=_identity(before, result.residual),
        cancelled=[page.name(rate) for rate in sorted(gone, key=page.notation.factor_key)],
        equation=_line(page, result, put_in - own.rhs),
    )


def _identity(before: Sum, after: Sum) -> Identity | None:
    """Which trigonometric identity, if any, took the one to the other."""
    if not any(map(is_wave, (before - after).atoms)):
        return None
    new_angle = any(map(is_wave, after.atoms - before.atoms))
    return Identity.ADDITION if new_angle else Identity.PYTHAGORAS


def combination(page: TreePage, q: Symbol) -> Combining:
    row, tensions = page.derivation.newton_euler.rows[q], page.derivation.names.tensions
    sources = sorted(row.sources, key=lambda source: source[0].negative)
    used = {name for _, equation in sources for name in equation.residual.symbols}
    stated = total(weight * equation.residual for weight, equation in sources)
    return Combining(
        coordinate=page.name(q),
        multiples=[_multiple(page, *source, alone=len(sources) == 1) for source in sources],
        relations=[
            page.ref("kinematics", dependent)
            for dependent in page.mechanism.dependent
            if not used.isdisjoint(with_rates([dependent]))
        ],
        cancelled=[page.name(name) for name in tensions if name in used],
        equation=_line(page, row, stated),
    )


def _multiple(page: TreePage, weight: Sum, equation: Equation, alone: bool) -> Multiple:
    negative = weight.negative and not alone
    factor = -weight if negative else weight
    inverse = factor**-1
    divides = alone and (-inverse if inverse.negative else inverse).lone_symbol is not None
    checked = weight * (-1 if negative else 1)
    step = page.alone(
        page.inline(inverse if divides else factor), checked ** (-1 if divides else 1)
    )
    return Multiple(negative, None if checked == ONE else step, divides, cited(page, equation))
