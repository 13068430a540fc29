"""The free bodies of a linkage, and the solution of their equations."""

import math
from dataclasses import dataclass

import numpy as np
from sympy import Symbol

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.linkages.arithmetic import NEGLIGIBLE, counted_in, linear_sides, with_any
from mechsolve.analyses.linkages.meanings import size_of
from mechsolve.analyses.linkages.page import LinkagePage, State
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.trees.cuts import SECTION, cuts
from mechsolve.analyses.trees.free_bodies import FreeBodies
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import Closure, Constraint, LinkConstraint
from mechsolve.model.mechanism import Body
from mechsolve.simulate.loops.instants import Rough
from mechsolve.verify.reading import Point


@dataclass(frozen=True)
class Friction:
    body: Noun
    force: Name
    limit: Step
    law: Step | None  # None if it sticks


@dataclass(frozen=True)
class JointForces:
    kind: str
    letters: list[Name]
    surface: str | None
    body: Noun | None  # None of a constraint
    forces: list[tuple[Name, Step | None]]  # with no value if it is indeterminate
    resultant: Step | None


@dataclass(frozen=True)
class ForcesView(View):
    template = "linkages/forces"

    numeric: bool
    moves: bool
    customary: bool
    loops: int
    redundant: bool
    constant: list[Step]
    cuts: View
    free: list[Name]
    unknowns: list[Name]
    equations: int
    free_bodies: View
    frictions: list[Friction]
    in_numbers: list[Step]
    results: list[Step]
    joints: list[JointForces]
    table_ref: Reference


@dataclass(frozen=True)
class ForcesKey(View):
    template = "linkages/forces-key"

    results: list[Step]
    joints: list[JointForces]


def view(page: LinkagePage) -> ForcesView:
    linkage, worked, names = page.linkage, page.worked, page.derivation.names
    free = list(map(ddot, linkage.independent))
    kept = [*free, *names.drives.values(), *names.tensions]
    frictions = zip(worked.solver.rough, worked.start.modes, strict=True)
    return ForcesView(
        numeric=page.numeric,
        moves=linkage.moves,
        customary=linkage.units.customary,
        loops=len(page.loops),
        redundant=bool(worked.engine.redundancy),
        constant=[
            page.on_assembly(page.name(q), page.inline.whole(angle), dimension=dim.ANGLE)
            for q, angle in worked.constant.items()
            if q in linkage.owners
        ],
        cuts=cuts(page),
        free=list(map(page.name, free)),
        unknowns=list(map(page.name, [*free, *page.analysis.forces])),
        equations=len([*page.analysis.balances, *worked.solver.rough]),
        free_bodies=FreeBodies(page, worked.constant).view(),
        frictions=[_friction(page, *pair) for pair in frictions],
        in_numbers=_in_numbers(page, [*kept, *names.frictions.values()]) if page.numeric else [],
        results=_known(page, kept),
        joints=_joints(page) if page.numeric else [],
        table_ref=Reference(page.label("table", "forces")),
    )


def key(page: LinkagePage, joints: list[JointForces]) -> ForcesKey | None:
    names = [*map(ddot, page.linkage.independent), *page.derivation.names.drives.values()]
    return ForcesKey(_known(page, names), joints) if page.numeric else None


def _known(page: LinkagePage, names: list[Symbol]) -> list[Step]:
    return [page.stated(name) for name in names if page.numeric and page.is_known(name)]


def _friction(page: LinkagePage, rough: Rough, way: int) -> Friction:
    """Without numbers, the law is for sliding either way."""
    limit, force = rough.coefficient * Magnitude(rough.normal or 0), page.name(rough.friction)
    speed, law = dot(rough.coordinate), None

    def excess(point: Point) -> float:
        pressing = abs(point[rough.normal]) if rough.normal is not None else 0.0
        full = evaluate(rough.coefficient, point) * pressing
        return point[rough.friction] - math.copysign(full, point[speed])

    if not page.numeric:
        sliding = page.inline.factor(limit) * m.Call("sign", page.name(speed))
        law = page.equation(force, sliding, excess)
    elif way:
        law = page.step(
            force, page.inline(limit * way), on=page.at_start, scale=page.usual(dim.FORCE)
        )
    return Friction(page.noun(rough.body), force, page.mention(limit), law)


def _in_numbers(page: LinkagePage, unknowns: list[Symbol]) -> list[Step]:
    """Each joint's equation without the tree's reactions. It must be Lagrange's, in numbers."""
    coherent, tree = page.linkage.units.coherent, page.derivation
    dimensions = {name: page.dimension(name) or dim.NUMBER for name in unknowns}
    sizes = {name: page.usual(dimension) for name, dimension in dimensions.items()}

    def with_loops(state: State) -> State:
        return {**state, **page.worked.solver.accelerations.solved(state)}

    none = page.values | dict.fromkeys(unknowns, 0.0)
    rest, each = with_loops(none), {s: with_loops(none | {s: sizes[s]}) for s in unknowns}
    on, lines = page.at(*map(with_loops, with_any(page, unknowns))), []
    for q, row in tree.newton_euler.rows.items():
        effort = dim.ENERGY / page.linkage.coordinates[q]
        unit, constant = coherent(effort).in_si, evaluate(row.residual, rest)
        changes = {s: evaluate(row.residual, state) - constant for s, state in each.items()}
        noise = NEGLIGIBLE * max([abs(constant), *map(abs, changes.values())])
        noise = max(noise, 1e-3 * page.noise(effort))
        slopes = {s: change / sizes[s] for s, change in changes.items() if abs(change) > noise}
        if slopes:
            factor = float(np.sign(next(iter(slopes.values())))) / unit
            terms = [
                (slope * factor * coherent(dimensions[s]).in_si, counted_in(page, s, coherent))
                for s, slope in slopes.items()
            ]
            sides = linear_sides(terms, -constant * factor if abs(constant) > noise else 0.0)
            residual, label = tree.lagrange.rows[q].equation.residual, page.label(SECTION, q)
            lines.append(page.equation(*sides, residual, factor=-factor, on=on, label=label))
    return lines


def _joints(page: LinkagePage) -> list[JointForces]:
    frictions = page.derivation.names.frictions
    groups: list[tuple[Body | Constraint, list[Symbol]]] = [
        (free.body, [*free.reactions, *filter(None, [frictions.get(name)])])
        for name, free in page.derivation.newton_euler.free_bodies.items()
    ]
    constraints = enumerate(page.linkage.constraints)
    groups += [(own, list(page.analysis.forces_of(index))) for index, own in constraints]
    return [_joint(page, source, forces) for source, forces in groups if forces]


def _joint(page: LinkagePage, source: Body | Constraint, forces: list[Symbol]) -> JointForces:
    if isinstance(source, Body):
        kind, places = source.joint.kind, [source.anchor]
    else:
        kind, places = source.kind, list(source.ends) if isinstance(source, Closure) else []
    if not isinstance(source, LinkConstraint):
        places = places[-1:]
    values = [page.stated(name) if page.is_known(name) else None for name in forces]
    resultant = None
    if kind == "pin" and forces[1:] and all(values):
        size = math.hypot(*(page.values[name] for name in forces[:2]))
        resultant = page.valued(size, dim.FORCE, size_of(list(map(Sum.of, forces[:2]))))
    return JointForces(
        kind=kind,
        letters=list(filter(None, map(page.letter, places))),
        surface=page.surface(source),
        body=page.noun(source) if isinstance(source, Body) else None,
        forces=list(zip(map(page.name, forces), values, strict=True)),
        resultant=resultant,
    )
