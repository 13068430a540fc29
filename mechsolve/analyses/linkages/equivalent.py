"""A linkage of one freedom as a single body: its equivalent inertia and Eksergian's equation."""

from dataclasses import dataclass, replace

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import Sum, total
from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.derive.loops.equivalent import Equivalent
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Derivative, Math, Name
from mechsolve.document.printer import Printer
from mechsolve.document.steps import Step
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.verify.steps import Domain


@dataclass(frozen=True)
class AsOneBody:
    coordinate: Name
    rate: Name
    travels: bool
    force_name: Name
    coefficients: list[Step]
    kinetic: Step
    inertia: Step
    force: Step | None
    equation: Step
    numbers: list[Step]  # of the inertia, its slope and the force, at t = 0
    result: Step | None


def as_one_body(page: LinkagePage) -> AsOneBody | None:
    """The inertia means 2T over the square of the rate, and the equation the free bodies' power."""
    if (single := page.worked.equivalent) is None:
        return None
    tree, p = page.derivation, single.coordinate
    speed, travels = Sum.of(dot(p)), bool(page.linkage.coordinates[p].length)
    true = tree.lagrange.kinetic * 2 / speed**2
    inertia = Name("m" if travels else "I", sup="*", means=true)
    change = tree.lagrange.configuration.rate(true) / speed
    slope = Derivative(inertia, (page.name(p),), change, partial=False)
    force = replace(page.energy_name("Q", single.in_rates(single.force)), sup="*")
    names = {k: Name.of(k.name, single.in_rates(Sum.of(k))) for k in single.coefficients.values()}
    printer, rate, on = Printer(page.notation.renamed(names)), page.name(dot(p)), page.closed
    power = total(row.residual * dot(q) for q, row in tree.newton_euler.rows.items())
    sides = _sides(page, single, inertia, slope, force)
    T = page.energy_name("T", tree.lagrange.kinetic)
    unknown = tree.names.drives.get(p, ddot(p))
    in_numbers = page.numeric and page.is_known(unknown)
    return AsOneBody(
        coordinate=page.name(p),
        rate=rate,
        travels=travels,
        force_name=force,
        coefficients=[
            page.step(
                names[k],
                page.name(dot(q)) / rate,
                *([printer.whole(single.formulae[k])] if k in single.formulae else []),
                on=on,
                scale=min(page.size, 1 / page.size),
            )
            for q, k in single.coefficients.items()
        ],
        kinetic=page.step(T, m.HALF * inertia * rate**2, on=on),
        inertia=page.step(inertia, printer.whole(single.inertia), on=on),
        force=page.step(force, printer.whole(single.force), on=on) if single.force else None,
        equation=page.equation(
            *sides, -power / speed, on=on, label=page.label("lagrange", "reduced", p)
        ),
        numbers=_at_start(page, single, inertia, slope, force) if in_numbers else [],
        result=page.stated(unknown) if in_numbers else None,
    )


def _sides(
    page: LinkagePage, single: Equivalent, inertia: Math, slope: Math, force: Math
) -> tuple[Math, Math]:
    p = single.coordinate
    left = m.times(m.of(1) / 2, slope, page.name(dot(p)) ** 2)
    if ddot(p) not in page.analysis.unaccelerated:
        left = inertia * page.name(ddot(p)) + left
    right = [force] if single.force else []
    if drive := page.derivation.names.drives.get(p):
        right.append(page.name(drive))
    return left, m.add(*right)


def _at_start(
    page: LinkagePage, single: Equivalent, inertia: Name, slope: Derivative, force: Name
) -> list[Step]:
    """The input may be at rest, so the inertia and its slope are read at a steady unit rate.

    The three numbers must also satisfy the equation, with the free bodies' result in it.
    """
    p, solver = single.coordinate, page.worked.solver
    unit = solver.virtual(page.values, p) | {ddot(p): 0.0}
    unit |= solver.accelerations.solved(unit)
    values = page.values | {k: unit[dot(q)] for q, k in single.coefficients.items()}
    change = page.derivation.lagrange.configuration.rate(single.in_rates(single.inertia))
    per = page.linkage.coordinates[p]
    mass, effort = (dim.MASS, dim.FORCE) if per.length else (dim.INERTIA, dim.TORQUE)

    def number(value: float, dimension: Dimension, noise: float) -> m.Number:
        coherent = page.linkage.units.coherent(dimension)
        return numbers.quantity(value if abs(value) > noise else 0.0, coherent)

    # Every link may be passing a dead point, so a zero is judged against the masses themselves.
    whole = page.mass * page.size**2
    usual, usual_slope = (whole / page.size ** (k * per.length) for k in (2, 3))
    found = [
        number(evaluate(single.inertia, values), mass, 1e-12 * usual),
        number(evaluate(change, unit), mass / per, 1e-12 * usual_slope),
        number(evaluate(single.force, values), effort, page.noise(effort)),
    ]
    page.step(*_sides(page, single, *found), on=page.at_start, scale=page.usual(effort))
    steady = Domain.at(unit, tolerance=page.at_start.tolerance)
    steps = [
        page.step(inertia, found[0], on=steady, scale=1e-4 * usual),
        page.step(slope, found[1], on=steady, scale=1e-4 * usual_slope),
    ]
    if single.force:
        named = force.meaning(evaluate(single.force, values))
        steps.append(page.step(named, found[2], on=steady, scale=page.usual(effort)))
    return steps
