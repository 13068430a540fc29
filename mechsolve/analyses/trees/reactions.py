"""The reactions, tensions and drives, as formulae and at t = 0."""

from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import simplest, size
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.trees import equations
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.measures import link_tension
from mechsolve.document import mathematics as m
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.shapes import Pendulum
from mechsolve.verify.steps import Domain

SECTION = "reactions"
SHORT = 24  # the size of a formula that is worth writing out
NOISE = 1e-12  # of the largest force or acceleration: anything less is the rounding of a zero


@dataclass(frozen=True)
class Pull:
    """Along a pendulum's rod."""

    body: Noun
    stretched: bool
    size: Step


@dataclass(frozen=True)
class AtStart:
    at_rest: bool
    accelerations: list[Step]
    forces: list[Step]
    pulls: list[Pull]


@dataclass(frozen=True)
class ReactionsView(View):
    template = "sections/reactions"

    freedoms: int
    motion: list[Reference]
    tensions: int
    cords_only: bool
    reactions: int
    drives: int
    sources: list[Reference]  # none, unless each force has an equation of its own
    formulae: list[Step]
    start: AtStart | None


@dataclass(frozen=True)
class ReactionsKey(View):
    template = "keys/reactions"

    values: list[Step]
    formulae: list[Step]


def view(page: TreePage) -> ReactionsView:
    derivation, mechanism = page.derivation, page.mechanism
    method, names = derivation.newton_euler, derivation.names
    forces = [name for name in derivation.force_dimensions if name in method.unknowns]
    formulae = {name: derivation.in_motion(Sum.of(name)) for name in forces}
    idle = [name for name in forces if not formulae[name]]
    steps = [
        reaction(page, name, formula).numbered(page.label(SECTION, name))
        for name, formula in formulae.items()
        if formula
    ]
    if idle:
        zeros = (page.name(name).meaning(method.unknowns[name].opened()) for name in idle)
        steps.append(page.step(*zeros, m.of(0), on=page.balanced))
    balances = (method.solved[name].balance for name in forces if name in method.solved)
    sources = [ref for own in balances if (ref := page.ref("newton-euler", own.equation))]
    stated = page.solution.start and (mechanism.initial or mechanism.simulation)
    return ReactionsView(
        freedoms=len(mechanism.independent),
        motion=equations.cited(page),
        tensions=len(names.tensions),
        cords_only=all(equation.stem == "T" for equation in mechanism.constraint_equations),
        reactions=len(method.solved),
        drives=len(names.drives),
        sources=sources if len(sources) == len(forces) else [],
        formulae=steps,
        start=_at_start(page, idle) if stated else None,
    )


def key(view: ReactionsView, with_equations: bool) -> ReactionsKey | None:
    """The values; or where there are none, and the equations were not asked for, the formulae."""
    if view.start:
        return ReactionsKey([*view.start.accelerations, *view.start.forces], [])
    if view.formulae and not with_equations:
        return ReactionsKey([], [step.numbered(None) for step in view.formulae])
    return None


def reaction(page: TreePage, name: Symbol, formula: Sum) -> Step:
    """name = formula; also with the accelerations put in, where that comes out short."""
    derivation, written = page.derivation, page.math.whole(formula)
    step = page.step(page.name(name), written, on=page.balanced)
    if not formula.has(derivation.accelerations) or derivation.friction_contacts:
        return step
    solved = derivation.solved_accelerations
    if not solved:
        return step
    constant = not any(value.has(page.mechanism.variables) for value in solved.values())
    if not constant and sum(map(size, solved.values())) >= SHORT / 2:
        return step
    final = simplest(formula.subs(solved), page.mechanism.values)
    if size(final) > (SHORT if constant else size(formula) + 2):
        return step
    return step.continued(page.step(written, final, on=page.where(solved)))


def _at_start(page: TreePage, idle: list[Symbol]) -> AtStart | None:
    derivation, mechanism, start = page.derivation, page.mechanism, page.solution.start
    assert start is not None
    forces = {name: own for name, own in derivation.force_dimensions.items() if name not in idle}
    if not forces:
        return None
    on, largest = Domain.at(start), max(abs(start[s]) for s in (*forces, *derivation.accelerations))

    def stated(name: Symbol, dimension: Dimension | None) -> Step:
        if abs(start[name]) <= NOISE * largest:
            return page.step(page.name(name), m.of(0), on=on, scale=largest)
        return page.step(page.name(name), page.quantity(start[name], dimension), on=on)

    pulls = []
    for name, body in mechanism.bodies.items():
        rod = isinstance(body.shape, Pendulum)
        if rod and not derivation.newton_euler.free_bodies[name].on_cord:
            tension = link_tension(derivation, name) or Sum()
            if abs(value := evaluate(tension, start)) > NOISE * largest:
                number = page.quantity(abs(value), dim.FORCE)
                checked = page.alone(number, tension if value > 0 else -tension, on)
                pulls.append(Pull(page.noun(body), value > 0, checked))
    return AtStart(
        at_rest=not any(start[dot(q)] for q in mechanism.coordinates),
        accelerations=[stated(s, mechanism.dimension_of(s)) for s in derivation.accelerations],
        forces=[stated(name, dimension) for name, dimension in forces.items()],
        pulls=pulls,
    )
