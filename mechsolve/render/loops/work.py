"""Each drive again, by virtual work."""

import math
from typing import Any

from sympy import Symbol

from mechsolve.derive.lagrange.equations import Effort
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.mechanism import Body
from mechsolve.model.quantities import Unit
from mechsolve.render.loops.page import LinkagePage
from mechsolve.render.tex import numbers
from mechsolve.render.tex.printer import signed_sum
from mechsolve.simulate.loops.work import Share


def view(page: LinkagePage) -> dict[str, Any]:
    return {
        "angle": page.fresh("beta", "gamma", "chi"),
        "drives": [_work(page, q) for q in page.worked.works],
    }


def _work(page: LinkagePage, q: Symbol) -> dict[str, Any]:
    work, linkage = page.worked.works[q], page.linkage
    per, drive = linkage.coordinates[q], page.derivation.names.drives[q]
    unit = linkage.units.coherent(dim.ENERGY / per)
    noise = 1e-10 * max((abs(share.value) for share in work.shares), default=0)
    return {
        "input": page.tex(q),
        "name": page.tex(drive),
        "is_torque": not per.length,
        "ratios": [
            variation(page, p, {q: ratio})
            for p, ratio in work.ratios.items()
            if p in linkage.dependent
        ],
        "unit": numbers.unit(unit.text),
        "shares": [
            _share(page, share, per) | {"value": numbers.number(share.value / unit.in_si, 4)}
            for share in work.shares
            if abs(share.value) > noise
        ],
        "total": numbers.number(page.cleaned(drive) and work.drive / unit.in_si, 4),
        "result": _result(page, drive, unit),
        "terms": {share.term.kind for share in work.shares if abs(share.value) > noise},
    }


def _result(page: LinkagePage, drive: Symbol, unit: Unit) -> str:
    """In the unit of the table, and again in the author's if that differs."""
    value = page.cleaned(drive)
    differs = value and not math.isclose(unit.in_si, page.unit(page.dimension(drive)).in_si)
    forms = [page.tex(drive), *[numbers.quantity(value, unit)] * bool(differs), page.value(drive)]
    return "=".join(filter(None, forms))


def _share(page: LinkagePage, share: Share, per: Dimension) -> dict[str, Any]:
    term, source = share.term, share.term.source
    turning = term.kind in ("rotation", "torque", "torsion-damper")
    effort, shift = (dim.TORQUE, dim.ANGLE / per) if turning else (dim.FORCE, dim.LENGTH / per)

    def written(value: complex | float | None, dimension: Dimension) -> str:
        if not isinstance(value, complex):
            return "" if value is None else page.coherent(value, dimension)
        parts = (x * (abs(x) > 1e-9 * abs(value)) for x in (value.real, value.imag))
        return "(" + ",\\ ".join(page.coherent(part, dimension) for part in parts) + ")"

    # A load is shown with the displacement against it.
    against = -1 if isinstance(term, Effort) else 1
    return {
        "kind": term.kind,
        "body": source if isinstance(source, Body) else None,
        "element": None if isinstance(source, Body) else page.element(source),
        "effort": written(share.effort, effort),
        "shift": written(share.displacement and share.displacement * against, shift),
    }


def variation(page: LinkagePage, q: Symbol, ratios: dict[Symbol, float]) -> str:
    """δq as multiples of the inputs' variations."""
    dimensions, terms = page.linkage.coordinates, []
    for u, ratio in ratios.items():
        if abs(ratio) > 1e-10:
            number = page.coherent(abs(ratio), dimensions[q] / dimensions[u])
            terms.append((ratio < 0, rf"{number}\," * (number != "1") + rf"\delta {page.tex(u)}"))
    return rf"\delta {page.tex(q)}={signed_sum(terms)}"
