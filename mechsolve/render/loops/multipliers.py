"""Lagrange's equations with multipliers, and without them where the loops allow."""

from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import simplest, size, tidy
from mechsolve.derive.loops.equivalent import Equivalent
from mechsolve.model import dimensions as dim
from mechsolve.render.loops.page import LinkagePage
from mechsolve.render.sections import lagrange
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import BREAK, signed_sum


def view(page: LinkagePage) -> dict[str, Any]:
    linkage, tensions = page.linkage, page.derivation.names.tensions
    stem = "lambda" if page.namer.is_free("lambda_1") else "Lambda"
    multipliers = [page.namer.fresh(f"{stem}_1") for _ in tensions]
    renamed = dict(zip(tensions, map(Sum.of, multipliers), strict=True))
    phi = r"\Phi" if page.namer.is_free("Phi_1") and page.namer.is_free("Phi") else r"\mathcal{C}"
    lines = []
    for q, row in page.derivation.lagrange.rows.items():
        force, loops = row.force.at_zero(tensions), -row.force.part_with(tensions).subs(renamed)
        own = page.math.terms(tidy(row.equation.lhs.subs(page.analysis.unaccelerated)))
        left = signed_sum([*own, *page.math.terms(loops, lead_positive=not own)])
        lines.append(Line(left, page.math.whole(force), page.label("lagrange", q)))
    return lagrange.view(page) | {
        "phi": phi,
        "multiplier": "\\" + stem,
        "constraints": [
            Line(
                f"{phi}_{{{k + 1}}}",
                f"{page.math(violation)}{BREAK}=0",
                page.label("lagrange", "Phi", k),
            )
            for k, violation in enumerate(page.analysis.violations)
        ],
        "equations": lines,
        "order": page.symbols(list(linkage.owners)),
        "identities": [
            f"{page.tex(m)}={page.tex(t)}" for m, t in zip(multipliers, tensions, strict=True)
        ],
        "reduced": reduced(page),
        "single": as_one_body(page),
    }


def reduced(page: LinkagePage) -> dict[str, Any] | None:
    reduction, linkage = page.worked.reduction, page.linkage
    if reduction is None or not reduction.equations:
        return None
    following = [q for q in linkage.owners if q in linkage.dependent]
    return {
        "followers": [
            f"{page.tex(q)}={page.tex(value)}"
            for q, value in reduction.followers.items()
            if q in following
        ],
        "rates": [
            Line(page.math(dot(q)), page.math.whole(reduction.motion[dot(q)]))
            for q in following
            if q not in reduction.followers
        ],
        "lines": [_finished(page, p, equation) for p, equation in reduction.equations.items()],
    }


def as_one_body(page: LinkagePage) -> dict[str, Any] | None:
    if (single := page.worked.equivalent) is None:
        return None
    p, travels = single.coordinate, bool(page.linkage.coordinates[single.coordinate].length)
    inertia, force = ("m" if travels else "I") + r"^{*}", page.energy_names["Q"] + "^{*}"
    slope = rf"\frac{{d{inertia}}}{{d{page.tex(p)}}}"
    drive = page.derivation.names.drives.get(p)
    left = rf"{inertia}{page.tex(ddot(p))}+" * (ddot(p) not in page.analysis.unaccelerated)
    left += rf"\frac12{slope}{page.tex(Sum.of(dot(p)) ** 2)}"
    right = "+".join([force] * bool(single.force) + ([page.tex(drive)] if drive else [])) or "0"
    return {
        "coordinate": page.tex(p),
        "travels": travels,
        "names": {"inertia": inertia, "force": force, "rate": page.tex(dot(p))},
        "coefficients": [
            Line(
                page.math(k),
                rf"\frac{{{page.tex(dot(q))}}}{{{page.tex(dot(p))}}}"
                + (
                    f"{BREAK}={page.math.whole(single.formulae[k])}" if k in single.formulae else ""
                ),
            )
            for q, k in single.coefficients.items()
        ],
        "inertia": Line(inertia, page.math.whole(single.inertia)),
        "force": Line(force, page.math.whole(single.force)) if single.force else None,
        "line": Line(left, right, page.label("lagrange", "reduced", p)),
        "numbers": _at_start(page, single, [inertia, slope, force]) if page.numeric else [],
        "result": page.stated(drive or ddot(p)) if page.numeric else None,
    }


def _at_start(page: LinkagePage, single: Equivalent, names: list[str]) -> list[str]:
    """With the input at a steady unit rate, the inertia changes at the rate of its slope."""
    p, solver = single.coordinate, page.worked.solver
    unit = solver.virtual(page.values, p) | {ddot(p): 0.0}
    unit |= solver.accelerations.solved(unit)
    values = page.values | {k: unit[dot(q)] for q, k in single.coefficients.items()}
    change = page.derivation.lagrange.configuration.rate(single.in_rates(single.inertia))
    per = page.linkage.coordinates[p]
    inertia = dim.ENERGY * dim.DURATION**2 / per**2
    found = [
        (evaluate(single.inertia, values), inertia),
        (evaluate(change, unit), inertia / per),
        (evaluate(single.force, values), dim.ENERGY / per),
    ]
    noise = 1e-10 * max(abs(value) for value, _ in found)
    coherent = page.linkage.units.coherent
    return [
        f"{name}={numbers.quantity(value * (abs(value) > noise), coherent(dimension))}"
        for name, (value, dimension) in zip(names, found[: 2 + bool(single.force)], strict=False)
    ]


def _finished(page: LinkagePage, p: Symbol, equation: Equation) -> Line:
    """A drive stands alone on the left; one freedom's acceleration does too, if that is short."""
    label = page.label("lagrange", "reduced", p)
    if drive := page.derivation.names.drives.get(p):
        value = tidy(equation.residual.at_zero([drive]))
        return Line(page.math(drive), page.math.whole(value), label)
    line = page.line(equation)._replace(label=label)
    inertia = equation.residual.diff(ddot(p))
    if len(page.linkage.inputs_of_motion) == 1 and inertia:
        solved = simplest(
            -equation.residual.at_zero([ddot(p)]) / inertia,
            page.linkage.signs.at(page.values).given,
        )
        if size(solved) <= 14:
            result = rf"\quad\Longrightarrow\quad {page.math(ddot(p))}={page.math(solved)}"
            if width(f"{line.left}={line.right}{result}") < LINE:
                return line._replace(right=f"{line.right}{result}")
    return line
