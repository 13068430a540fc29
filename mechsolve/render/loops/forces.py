"""The free bodies of a linkage, and the solution of their equations."""

import math
from collections.abc import Sequence
from typing import Any

from sympy import Symbol

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.trees.cuts import cuts
from mechsolve.analyses.trees.free_bodies import FreeBodies
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import LinkConstraint
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import Place
from mechsolve.model.mechanism import Body
from mechsolve.render.loops.page import LinkagePage
from mechsolve.render.loops.position import linear_line
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Line

SECTION = "newton-euler"


def view(page: LinkagePage) -> dict[str, Any]:
    linkage, analysis = page.linkage, page.analysis
    free = [ddot(q) for q in linkage.independent]
    forces, bodies = cuts(page.new), FreeBodies(page.new, page.worked.constant).view()
    return {
        "cuts": page.write(forces),
        "joints": forces.joints,
        "free_bodies": ("" if bodies.level else "\n") + page.write(bodies),
        "constant": [
            f"{page.tex(q)}={page.tex(value)}"
            for q, value in page.worked.constant.items()
            if q in linkage.owners
        ],
        "unknowns": page.symbols([*free, *analysis.forces]),
        "free": page.symbols(free),
        "balance_count": len(analysis.balances),
        "rows": _rows(page) if page.numeric else [],
        "frictions": _frictions(page),
        "results": results(page, page.derivation.names.tensions) if page.numeric else [],
        "table": table(page) if page.numeric else [],
        "unit": numbers.unit(page.unit(dim.FORCE).text),
    }


def _in_si(page: LinkagePage, dimension: Dimension | None) -> float:
    return page.linkage.units.coherent(dimension or dim.NUMBER).in_si


def _rows(page: LinkagePage) -> list[Line]:
    """The equations without the tree's reactions, in numbers, with the loops' accelerations."""
    linkage, names, method = page.linkage, page.derivation.names, page.derivation.newton_euler
    unknowns = [*map(ddot, linkage.independent), *names.drives.values(), *names.tensions]
    unknowns += names.frictions.values()
    states = []
    for one in (None, *unknowns):
        values = page.values | {name: float(name == one) for name in unknowns}
        states.append(values | page.worked.solver.accelerations.solved(values))
    lines = []
    for q, row in method.rows.items():
        rest, *others = (evaluate(row.residual, values) for values in states)
        unit = _in_si(page, dim.ENERGY / linkage.coordinates[q])
        terms = [
            ((other - rest) * _in_si(page, page.dimension(name)) / unit, page.math(name))
            for other, name in zip(others, unknowns, strict=True)
        ]
        noise = 1e-10 * max(
            abs(evaluate(term, page.values)) for term in (*row.lhs, *row.rhs, Sum.of(0))
        )
        first = next((c for c, _ in terms if abs(c) > max(noise, 1e-12)), None)
        if first is not None:
            sign = math.copysign(1, first)
            line = linear_line(
                [(c * sign, tex) for c, tex in terms], -rest * sign / unit * (abs(rest) > noise)
            )
            lines.append(line._replace(label=page.label(SECTION, q)))
    return lines


def _frictions(page: LinkagePage) -> list[dict[str, Any]]:
    pairs = zip(page.worked.solver.rough, page.worked.start.modes, strict=True)
    return [
        {
            "body": rough.body,
            "force": page.tex(rough.friction),
            "limit": page.tex(rough.coefficient * Magnitude(rough.normal or 0)),
            "speed": page.tex(dot(rough.coordinate)),
            "mode": mode,
        }
        for rough, mode in pairs
    ]


def results(page: LinkagePage, also: Sequence[Symbol] = ()) -> list[str]:
    names = [*map(ddot, page.linkage.independent), *page.derivation.names.drives.values(), *also]
    return [page.stated(name) for name in names if page.value(name) is not None]


def _letters(page: LinkagePage, source: object, place: Place | None) -> str | None:
    if isinstance(source, LinkConstraint):
        return "".join(page.drawing.letter(end) or "" for end in source.ends)
    return place and page.drawing.letter(place)


def table(page: LinkagePage) -> list[dict[str, Any]]:
    """For each joint and each constraint: its forces, and the resultant of a pin's."""
    linkage, names = page.linkage, page.derivation.names
    groups: list[tuple[Any, list[Symbol]]] = [
        (free.body, [*free.reactions, *filter(None, [names.frictions.get(name)])])
        for name, free in page.derivation.newton_euler.free_bodies.items()
    ]
    groups += [(c, list(page.analysis.forces_of(k))) for k, c in enumerate(linkage.constraints)]
    rows = []
    for source, forces in groups:
        kind = source.joint.kind if isinstance(source, Body) else source.kind
        place = source.anchor if isinstance(source, Body) else getattr(source, "ends", [None])[-1]
        known = all(page.value(name) is not None for name in forces)
        resultant = math.hypot(*map(page.cleaned, forces[:2]))
        rows.append(
            {
                "kind": kind,
                "letter": _letters(page, source, place),
                "surface": page.surface(source),
                "body": source.name if isinstance(source, Body) else None,
                "forces": [(page.tex(name), page.value(name)) for name in forces],
                "resultant": page.quantity(resultant, dim.FORCE)
                if known and kind == "pin" and forces[1:]
                else None,
            }
        )
    return [row for row in rows if row["forces"]]
