"""The method of joints, for a determinate truss whose material is not given."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import ONE, Sum
from mechsolve.analyses.trusses import balances, statics
from mechsolve.analyses.trusses.balances import JointSums
from mechsolve.analyses.trusses.page import MOST_ROWS, TrussPage
from mechsolve.analyses.trusses.stiffness import Geometry, geometry
from mechsolve.derive.trusses.joints import Cut, Unknown, pivot
from mechsolve.document import mathematics as m
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Math, Name
from mechsolve.document.pages import View
from mechsolve.document.plain import plain
from mechsolve.document.steps import Step
from mechsolve.figures import trusses as figures
from mechsolve.model.quantities import Unit


@dataclass(frozen=True)
class FreeBody:
    joint: Name  # for the whole truss, the one about which moments are taken
    sums: list[Step]
    found: list[Step]


@dataclass(frozen=True)
class MethodOfJoints(View):
    template = "trusses/joints"

    members: int
    held: int
    axes: int
    joints: int
    units: dict[str, Unit]
    placed: bool  # by numbers
    geometry: Geometry | None
    whole: FreeBody | None
    free_bodies: Figure | None
    steps: list[FreeBody]
    more: bool  # whether further joints are solved one by one
    coupled: bool  # whether some must be solved together
    together: list[JointSums]
    together_in_part: bool
    member_forces: statics.ForcesTable | None
    forces: list[Step]
    reactions: list[Step]
    measures: list[statics.Measured]


def view(page: TrussPage) -> MethodOfJoints:
    truss, method = page.truss, page.solution.closed.joints
    assert method is not None
    whole = next((cut for cut in method.order if cut.joint is None), None)
    worked = [cut for cut in method.order if cut.joint is not None][: statics.MOST_JOINTS]
    done = {cut.joint for cut in method.order}
    solved = {unknown for cut in method.order for unknown in cut.unknowns}
    coupled = any(name not in solved for name in truss.members)
    together = [node for node in truss.nodes if node not in done] if coupled else []
    if not truss.has_numbers and method.lengths is None:
        worked, together = [], []
    room = statics.MOST_JOINTS - len(worked)
    shown = [*(str(cut.joint) for cut in worked), *together[:room]]
    return MethodOfJoints(
        len(truss.members),
        len(balances.held(page)),
        truss.axes,
        len(truss.nodes),
        page.units,
        _is_placed(page),
        geometry(page) if truss.has_numbers else None,
        _free_body(page, whole) if whole else None,
        figures.joints_figure(page.drawing, shown) if shown else None,
        [_free_body(page, cut) for cut in worked],
        len(done - {None}) > len(worked),
        coupled,
        [balances.joint_sums(page, node) for node in together[:room]],
        len(together) > room,
        statics.forces_table(page) if truss.has_numbers else None,
        member_forces(page),
        reactions(page),
        statics.measures(page),
    )


def member_forces(page: TrussPage) -> list[Step]:
    """As far as they are known."""
    if page.truss.has_numbers:
        return _found(page, (name for _, name in page.shown_members))
    return _found(page, page.truss.members)


def reactions(page: TrussPage) -> list[Step]:
    return _found(page, balances.held(page)[:MOST_ROWS])


def _is_placed(page: TrussPage) -> bool:
    return not any(x.symbols for place in page.truss.nodes.values() for x in place)


def _free_body(page: TrussPage, cut: Cut) -> FreeBody:
    found = _found(page, cut.unknowns)
    if cut.joint is None:
        return FreeBody(page.node(pivot(page.truss)), balances.whole_sums(page), found)
    return FreeBody(page.node(cut.joint), balances.joint_sums(page, cut.joint).sums, found)


def _found(page: TrussPage, unknowns: Iterable[Unknown]) -> list[Step]:
    if page.truss.has_numbers:
        return statics.in_numbers(page, unknowns)
    forms = page.solution.closed.joints.forces if page.solution.closed.joints else {}
    return [
        page.step(balances.name_of(page, own), _formula(page, forms[own]))
        for own in unknowns
        if own in forms
    ]


def _formula(page: TrussPage, force: Sum) -> Math:
    """Where the joints are placed by numbers, each load's factor is a decimal."""
    if not _is_placed(page):
        return page.math(force)
    factors: dict[Sum, float] = defaultdict(float)
    for term in force.opened():
        (monomial,) = term.terms
        load = Sum([(frozenset(f for f in monomial if f[0].free_symbols), 1)])
        factors[load] += evaluate(term / load, {})
    terms = []
    for load in sorted(factors, key=lambda load: plain(page.inline(load))):
        sign, size = balances.decimal(factors[load], balances.PURE)
        if abs(factors[load]) <= 1e-12:
            continue
        if load == ONE:
            terms.append(balances.term(sign, None, size or m.of(1)))
        else:
            terms.append(balances.term(sign, size, page.math.factor(load)))
    return m.signed(terms)
