"""Each question about a linkage: the quantity, the instant and the boxed result."""

from typing import Any

from mechsolve.algebra.rates import dot
from mechsolve.model import dimensions as dim
from mechsolve.model.questions import Reaches
from mechsolve.render.loops.page import LinkagePage
from mechsolve.render.sections import headings
from mechsolve.render.sections.frames import Frames, I, J
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import BREAK, signed_sum, unmarked
from mechsolve.verify.loops.findings import Finding


def view(page: LinkagePage, finding: Finding) -> dict[str, Any]:
    question, linkage, values = finding.question, page.linkage, finding.instant.values
    heading = headings.heading(page, question, finding.measure, len(finding.parts) > 1)
    name = heading["name"]
    parts = [part.subs(page.analysis.unaccelerated) for part in finding.parts]
    formula = Frames(page).components(*parts) if parts[1:] else page.math.whole(parts[0])
    shown = unmarked(formula) != name and width(formula) < 3 * LINE
    # A quantity that is one of the unknowns above needs no formula of its own.
    alias = shown and page.numeric and not parts[1:] and len(parts[0].symbols) == 1
    shown &= not alias
    needed = frozenset().union(*(part.symbols for part in parts)) if shown else frozenset()
    later = bool(question.when or question.extreme)
    state = [
        s for q in linkage.inputs_of_motion for s in (q, dot(q))[: 1 + (q in linkage.independent)]
    ] * later
    order = [*(s for s in page.worked.solver.rates.unknowns), *page.worked.solver.unknowns]
    state += [
        s
        for s in (*linkage.coordinates, *map(dot, linkage.inputs_of_motion), *order)
        if s in needed
    ]
    said = [name, page.tex(question.when.variable) if isinstance(question.when, Reaches) else ""]
    return heading | {
        "general": [Line(name, formula)] * shown,
        "later": later,
        "slot": _slot(page, finding),
        "time": page.seconds(finding.instant.time),
        "trigger": finding.trigger and page.tex(finding.trigger),
        "state": [page.stated(s, values) for s in dict.fromkeys(state) if page.tex(s) not in said],
        "result": [Line(name, f"{formula}=" * alias + _result(page, finding))] * page.numeric,
    }


def _slot(page: LinkagePage, finding: Finding) -> str | None:
    """What to call the slot that lets go, if one does."""
    for index, closure in page.linkage.closures.items():
        pressed = finding.trigger and finding.trigger.has(page.analysis.forces_of(index))
        if pressed and closure.kind == "slot":
            return page.surface(closure) or "slot"
    return None


def _result(page: LinkagePage, finding: Finding) -> str:
    dimension = finding.measure.dimension
    pure = dimension == dim.NUMBER and finding.question.quantity == "least_mu"
    angle = any(part.lone_symbol in page.linkage.coordinates for part in finding.parts)
    plain = pure or (dimension == dim.NUMBER and not angle)
    unit = finding.unit or page.unit(None if plain else dimension)
    if len(finding.numbers) == 1:
        return numbers.quantity(finding.numbers[0], unit)
    terms = [
        (x < 0, rf"{numbers.number(abs(x) / unit.in_si)}\,{axis}")
        for x, axis in zip(finding.numbers, (I, J), strict=True)
        if x
    ]
    if not terms:
        return r"\mathbf{0}"
    vector = complex(*finding.numbers)
    written = unmarked(signed_sum(terms))
    if not terms[1:]:
        return numbers.with_unit(written, unit.text)
    components = numbers.with_unit(f"({written})", unit.text)
    size = numbers.quantity(abs(vector), unit)
    return rf"{components}{BREAK}={size}\text{{ at }}{page.bearing(vector)}"
