"""The reactions, tensions and drives, as formulae and at t = 0."""

from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import simplest, size, tidy
from mechsolve.derive.measures import link_tension
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.shapes import Pendulum
from mechsolve.render.page import Page
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.printer import BREAK

SECTION = "reactions"
SHORT = 24


def force_dimensions(page: Page) -> dict[Symbol, Dimension]:
    """Of every force that the solution has named, in the order in which it finds them."""
    derivation = page.derivation
    found = dict.fromkeys(derivation.names.tensions, dim.FORCE)
    for free in reversed(derivation.newton_euler.free_bodies.values()):
        found |= {
            name: dim.FORCE if r.direction else dim.TORQUE for name, r in free.reactions.items()
        }
    found |= {
        drive: dim.ENERGY / page.mechanism.coordinates[q]
        for q, drive in derivation.names.drives.items()
    }
    return found | dict.fromkeys(derivation.names.frictions.values(), dim.FORCE)


def in_motion(page: Page, value: Sum) -> Sum:
    """In terms of the independent coordinates and their rates, as short as it gets."""
    return page.derivation.finished(tidy(page.derivation.newton_euler.closed(value)))


def _written_out(page: Page, formula: Sum) -> str:
    """Also with the accelerations put in, where that comes out short."""
    derivation, forms = page.derivation, [formula]
    solved = derivation.solved_accelerations if formula.has(derivation.accelerations) else None
    steady = not any(value.has(page.mechanism.variables) for value in (solved or {}).values())
    if (
        solved
        and not derivation.friction_contacts
        and (steady or sum(map(size, solved.values())) < SHORT / 2)
    ):
        final = simplest(formula.subs(solved), page.mechanism.values)
        forms += [final] * (size(final) <= (SHORT if steady else size(formula) + 2))
    return f"{BREAK}=".join(map(page.math.whole, forms))


def view(page: Page) -> dict[str, Any]:
    derivation, mechanism, start = page.derivation, page.mechanism, page.solution.start
    method, dimensions = derivation.newton_euler, force_dimensions(page)
    names = [name for name in dimensions if name in method.unknowns]
    formulae = {name: in_motion(page, Sum.of(name)) for name in names}
    lines = [
        Line(page.math(name), _written_out(page, formula), page.label(SECTION, name))
        for name, formula in formulae.items()
        if formula
    ]
    if idle := [page.math(name) for name, formula in formulae.items() if not formula]:
        lines.append(Line(idle[0], "=".join([*idle[1:], "0"])))
    sources = [
        page.ref("newton-euler", method.solved[name].balance.equation)
        for name in names
        if name in method.solved
    ]
    found: dict[str, Any] = {
        "lines": lines,
        "count": len(names),
        "sources": [source for source in sources if source],
        "tensions": page.symbols(derivation.names.tensions),
        "cords_only": all(tie.stem == "T" for tie in mechanism.ties),
        "drives": page.symbols(list(derivation.names.drives.values())),
    }
    if start is None or not (mechanism.initial or mechanism.simulation):
        return found

    def stated(name: Symbol, dimension: Dimension | None) -> str:
        scale = max(abs(start[other]) for other in (*dimensions, *derivation.accelerations))
        value = start[name] if abs(start[name]) > 1e-12 * scale else 0
        return f"{page.tex(name)}={page.quantity(value, dimension)}"

    pulls = [
        (body, evaluate(pull, start))
        for body in mechanism.bodies.values()
        if isinstance(body.shape, Pendulum)
        and not method.free_bodies[body.name].on_cord
        and (pull := link_tension(derivation, body.name)) is not None
    ]
    return found | {
        "at_rest": not any(start[dot(q)] for q in mechanism.coordinates),
        "accelerations": [
            stated(ddot(q), mechanism.dimension_of(ddot(q))) for q in mechanism.independent
        ],
        "numbers": [
            stated(name, dimension)
            for name, dimension in dimensions.items()
            if formulae.get(name, True)
        ],
        "pulls": [
            (body, pull > 0, page.quantity(abs(pull), dim.FORCE))
            for body, pull in pulls
            if abs(pull) > 1e-9
        ],
    }
