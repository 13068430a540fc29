"""The recursion, pass by pass, in the numbers of one instant."""

from dataclasses import dataclass

import numpy as np

from mechsolve.algebra.rates import ddot
from mechsolve.analyses.arms.motion import instant, states
from mechsolve.analyses.arms.motion.graph import Graph, tree_graph
from mechsolve.analyses.arms.motion.states import numbered
from mechsolve.analyses.arms.motion.tables import Body, Row, Tables
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import Answer, ArmView, Outline, heading, in_a_row
from mechsolve.analyses.matrices import NO_UNIT, part_of
from mechsolve.analyses.simulation.readings import bound
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Accent, Font, Name
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.numerics.trees.recursion import Coupled
from mechsolve.numerics.trees.tree import BASE
from mechsolve.verify.arms.motion import ArmMotion, Worked
from mechsolve.verify.steps import Domain

# The most links for which each of these is printed.
EVERY_MATRIX, DIRECT_SOLUTION, EVERY_VECTOR = 4, 7, 7
MOST_JUNCTIONS = 2  # of a larger tree, whose matrices are printed


@dataclass(frozen=True)
class Reduction:
    link: int
    children: list[int]
    matrices: list[Step]


@dataclass(frozen=True)
class Leaders:
    accelerations: list[Name]
    matrices: list[Step]


@dataclass(frozen=True)
class Numbers:
    source: str  # as in `Worked`
    detailed: bool
    at_rest: bool
    links: list[Row]
    base: Body | None
    ends: list[int]
    reductions: list[Reduction]
    leaders: Leaders | None
    at_base: list[Step]
    quotients: list[Step]
    results: list[Step]
    agreement: Step
    direct: list[Step]


@dataclass(frozen=True)
class RecursionView(ArmView):
    """Links and joints are given by their numbers, and the base is 0."""

    template = "arms/motion/recursion"

    refs: dict[str, Reference]
    graph: Graph | None
    outward: list[int]
    junctions: list[tuple[int, list[int]]]
    free_base: bool
    friction: bool
    driven: list[int]
    stuck: list[int]
    coupled: list[int]
    loaded: bool
    numbers: Numbers | None


def view(page: ArmPage, motion: ArmMotion) -> RecursionView:
    rig, worked = motion.dynamics.rig, motion.worked
    tree, laws = rig.tree, ("carry", "body", "joint", "reduce")
    junctions = [j for j in (*tree.outward, BASE) if len(tree.children[j]) > 1]
    numbers = worked and _numbers(page, motion, worked)
    return RecursionView(
        Outline.of(page),
        [Answer(heading("by_recursion", steps=numbers.results))] if numbers else [],
        refs={law: Reference(page.label("recursion", law)) for law in laws},
        graph=tree_graph(tree, list(map(page.name, page.arm.coordinates))),
        outward=numbered(tree.outward),
        junctions=[(j + 1, numbered(tree.children[j])) for j in junctions],
        free_base=tree.base is not None,
        friction=any(rig.viscous) or any(rig.coulomb),
        driven=numbered(sorted(motion.dynamics.driven)),
        stuck=numbered(j for j, mode in worked.modes.items() if not mode) if worked else [],
        coupled=numbered(sorted({j for own in tree.mimics for j in (own.follower, own.leader)})),
        loaded=states.is_loaded(page),
        numbers=numbers,
    )


def _numbers(page: ArmPage, motion: ArmMotion, worked: Worked) -> Numbers:
    tables, dynamics, passes = Tables(page, motion, worked), motion.dynamics, worked.passes
    tree = dynamics.rig.tree
    detailed, small = len(tree.links) <= EVERY_VECTOR, len(tree.links) <= EVERY_MATRIX
    shown = tree.outward[::-1] if detailed else []
    if not small:
        shown = [j for j in shown if len(tree.children[j]) > 1][:MOST_JUNCTIONS]
    results = instant.accelerations(page, worked, dynamics.free)
    results += instant.efforts(page, worked, sorted(dynamics.driven))
    loose = [j for j in tree.outward if j not in tables.laws.known]
    return Numbers(
        source=worked.source,
        detailed=detailed,
        at_rest=not any(own.Y.any() for own in passes.motions),
        links=tables.rows(detailed),
        base=tables.body(BASE) if tree.base else None,
        ends=numbered(j for j in shown[::-1] if not tree.children[j]),
        reductions=[
            Reduction(j + 1, numbered(tree.children[j]), tables.reduced(j + 1))
            for j in shown
            if tree.children[j]
        ],
        leaders=passes.coupled and _leaders(tables, passes.coupled),
        at_base=tables.reduced(0) if tree.base else [],
        quotients=list(map(tables.quotient, loose)) if small else [],
        results=results + _base_results(tables) if tree.base else results,
        agreement=bound(page, np.array([worked.direct.error, 1e-12]), NO_UNIT),
        direct=_direct(tables) if len(worked.direct.load) <= DIRECT_SOLUTION else [],
    )


def _base_results(tables: Tables) -> list[Step]:
    """The numbers have three figures, so those under a thousandth of the largest show as 0."""
    law, page, found = tables.laws.Y_dot(BASE), tables.page, []
    cells = tables.vector(tables.laws.passes.Y_dots[BASE], law, 3, least=1.0)
    parts = ("v", "m/s^2", slice(3)), ("omega", "rad/s^2", slice(3, 6))
    for letter, unit, part in parts:
        name = Name(letter, "0", font=Font.BOLD, accent=Accent.DOT, means=part_of(law, part))
        row = m.InUnits(in_a_row(cell.members[0] for cell in cells[part]), unit=unit)
        found.append(page.step(name, row, on=Domain.at({}, tolerance=1.1e-3), scale=1e-7))
    return found


def _leaders(tables: Tables, coupled: Coupled) -> Leaders:
    """H is what is left of Lagrange's mass matrix, once the other free joints are eliminated."""
    page, direct = tables.page, tables.worked.direct
    names = [page.name(ddot(page.arm.links[j].coordinate)) for j in coupled.leaders]
    if len(names) > DIRECT_SOLUTION:
        return Leaders(names, [])
    own = [page.arm.independent.index(j) for j in coupled.leaders]
    known = [row for row, j in enumerate(page.arm.independent) if j in tables.laws.known]
    others = [row for row in range(len(direct.load)) if row not in known]
    between, among = direct.mass[np.ix_(others, own)], direct.mass[np.ix_(others, others)]
    left = direct.mass[np.ix_(own, own)] - between.T @ np.linalg.solve(among, between)
    gains, size = direct.accelerations[own], abs(direct.mass).max()
    H = tables.matrix(Name("H", font=Font.SANS, means=left), coupled.inertia, size * 1e-3)
    surplus = Name("p", font=Font.BOLD, means=left @ gains)
    p = tables.matrix(surplus, coupled.surplus, direct.effort_size)
    return Leaders(names, tables.equation(H, gains, p))


def _direct(tables: Tables) -> list[Step]:
    direct = tables.worked.direct
    M = tables.matrix(Name("M", font=Font.BOLD, means=direct.mass), direct.mass)
    b = tables.matrix(Name("b", font=Font.BOLD, means=direct.load), direct.load)
    return tables.equation(M, direct.accelerations, b)
