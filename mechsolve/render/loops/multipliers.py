"""Lagrange's equations with multipliers, and without them where the loops allow."""

from typing import Any

from sympy import Symbol

from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import simplest, size, tidy
from mechsolve.render.loops.page import LinkagePage
from mechsolve.render.sections import lagrange
from mechsolve.render.tex.display import Line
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


def _finished(page: LinkagePage, p: Symbol, equation: Equation) -> Line:
    """A drive stands alone on the left; one freedom's acceleration does too, if that is short."""
    label = page.label("lagrange", "reduced", p)
    if drive := page.derivation.names.drives.get(p):
        value = tidy(equation.residual.at_zero([drive]))
        return Line(page.math(drive), page.math.whole(value), label)
    line = page.line(equation)._replace(label=label)
    inertia = equation.residual.diff(ddot(p))
    if len(page.linkage.inputs_of_motion) == 1 and inertia:
        solved = simplest(-equation.residual.at_zero([ddot(p)]) / inertia, page.values)
        if size(solved) <= 14:
            result = f"{page.math(ddot(p))}={page.math(solved)}"
            return line._replace(right=rf"{line.right}\quad\Longrightarrow\quad{BREAK} {result}")
    return line
