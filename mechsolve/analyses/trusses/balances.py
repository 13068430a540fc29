"""The sums of forces and of moments on a joint, or on the whole truss."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum, hold
from mechsolve.algebra.tidy import compact
from mechsolve.analyses.trusses.page import TrussPage
from mechsolve.derive.trusses.joints import Unknown, joint_balance, moment_arm, pivot
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Join, Math, Meaning, Name, Term
from mechsolve.document.steps import Step
from mechsolve.model.quantities import Unit
from mechsolve.model.structure import AXES
from mechsolve.verify.reading import read

PURE = Unit("", 1.0)
UNITY = 1e-7  # a coefficient as near to 1 as this is left out


class Force(NamedTuple):
    """One term of a sum."""

    sign: int
    coefficient: Math | None
    size: Unknown | Math


@dataclass(frozen=True)
class JointSums:
    joint: Name
    sums: list[Step]


def name_of(page: TrussPage, unknown: Unknown) -> Name:
    return page.force(unknown) if isinstance(unknown, str) else page.reaction(*unknown)


def held(page: TrussPage) -> list[tuple[str, int]]:
    return [(node, axis) for node, axes in page.truss.supports.items() for axis in sorted(axes)]


def joint_sums(page: TrussPage, node: str, solved: bool = False) -> JointSums:
    """`solved` puts in the forces that were found, as a check."""
    sums = []
    for axis in range(page.truss.axes):
        if forces := _on_joint(page, node, axis, solved):
            trial = page.second.trial_force(node, axis)
            sums.append(_sum(page, Name("F", AXES[axis]), forces, trial, solved))
    return JointSums(page.node(node), sums)


def whole_sums(page: TrussPage) -> list[Step]:
    truss, second = page.truss, page.second
    forces = [(place, Force(1, None, place)) for place in held(page)]
    forces += [
        ((node, axis), _load(page, part, not truss.has_numbers))
        for node, load in truss.loads.items()
        for axis, part in enumerate(load)
        if part
    ]
    sums = []
    for axis in (0, 1):
        along = [force for place, force in forces if place[1] == axis]
        sums.append(_sum(page, Name("F", AXES[axis]), along, second.trial_force(None, axis)))
    moments = []
    for place, force in forces:
        if arm := moment_arm(truss, *place):
            sign, size = _coefficient(page, arm, page.units["length"])
            moments.append(Force(sign * force.sign, size, force.size))
    about = pivot(truss)
    return [*sums, _sum(page, Name("M", page.node(about)), moments, second.trial_moment(about))]


def _on_joint(page: TrussPage, node: str, axis: int, solved: bool) -> list[Force]:
    truss, method = page.truss, page.solution.closed.joints
    spans, load = joint_balance(truss, node, axis)
    members, reactions = [], []
    for unknown, span in spans.items():
        if not isinstance(unknown, str):
            reactions.append(Force(1, None, unknown))
            continue
        length = page.solved.analysis.lengths[list(truss.members).index(unknown)]
        cosine = evaluate(span, page.solved.values) / length
        if abs(cosine) <= 1e-12:
            continue
        if method and method.lengths:
            exact = compact(hold(truss.expanded(span)) / hold(method.lengths[unknown]))
            members.append(Force(*_coefficient(page, exact, PURE), unknown))
        else:
            members.append(Force(*decimal(cosine, PURE, 3 if solved else 4), unknown))
    in_symbols = bool(load.symbols) if solved else not truss.has_numbers
    loads = [_load(page, load, in_symbols)] if load else []
    return [*members, *loads, *reactions] if solved else [*members, *reactions, *loads]


def decimal(value: float, unit: Unit, figures: int = 4) -> tuple[int, Math | None]:
    """A coefficient's sign, and its size unless that is 1."""
    sign, size = -1 if value < 0 else 1, abs(value)
    if unit.in_si == 1 and abs(size - 1) < UNITY:
        return sign, None
    # One that is only near 1 must not look like it.
    while figures < 7 and float(f"{size / unit.in_si:.{figures}g}") == 1:
        figures += 1
    return sign, replace(numbers.quantity(float(size), unit, figures, trim=True), unit="")


def _coefficient(page: TrussPage, factor: Sum, unit: Unit) -> tuple[int, Math | None]:
    if page.truss.has_numbers or not factor.symbols:
        return decimal(evaluate(factor, page.solved.values), unit)
    sign = -1 if factor.negative else 1
    return sign, page.math.coefficient(factor * sign)


def _load(page: TrussPage, load: Sum, in_symbols: bool) -> Force:
    if in_symbols:
        sign = -1 if load.negative else 1
        printer = page.inline if page.truss.has_numbers else page.math
        return Force(sign, None, printer.factor(load * sign))
    value = evaluate(load, page.solved.values)
    return Force(-1 if value < 0 else 1, None, numbers.given(abs(value), page.units["force"].in_si))


def term(sign: int, coefficient: Math | None, size: Math) -> Term:
    product = size if coefficient is None else m.times(coefficient, size, join=Join.SPACE)
    return Term("-" if sign < 0 else "+", product)


def _laid_out(forces: list[Force], named: Callable[[Unknown], Name]) -> list[Term]:
    return [
        term(sign, coefficient, size if isinstance(size, Math) else named(size))
        for sign, coefficient, size in forces
    ]


def _sum(
    page: TrussPage, name: Name, forces: list[Force], trial: Meaning, solved: bool = False
) -> Step:
    """It must vanish at the true forces, and have the second method's value at trial ones."""
    second = page.second
    tried = _laid_out(forces, lambda own: name_of(page, own).meaning(second.trial(own)))
    page.alone(m.signed(tried), trial)
    members = [m.signed(_laid_out(forces, lambda own: name_of(page, own)))]
    if solved and forces[1:]:
        members.append(m.signed(_in_numbers(page, force) for force in forces))
    total = m.Summation(name, trial._replace(value=0.0))
    return page.step(total, *members, m.of(0), scale=trial.size)


def _in_numbers(page: TrussPage, force: Force) -> Term:
    """From the first method's forces. It is compared with its own term in letters."""
    point, (sign, coefficient, size) = page.solved.values, force
    value = read(size, point).value if isinstance(size, Math) else page.solved.force_of(size)
    value *= sign * (1 if coefficient is None else read(coefficient, point).value)
    printed = term(-1 if value < 0 else 1, None, replace(page.amount(abs(value), "force"), unit=""))
    page.step(m.signed([printed]), m.signed(_laid_out([force], lambda own: name_of(page, own))))
    return printed
