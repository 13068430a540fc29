"""The vector loops, and the assembly that the guesses pick."""

import math
from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import tidy
from mechsolve.derive.loops.stages import Condition, Eliminant, Stage
from mechsolve.derive.newton_euler.loops import Way
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Place
from mechsolve.render.loops.page import LinkagePage
from mechsolve.render.loops.schematic import loop_figure
from mechsolve.render.loops.terms import position_name
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.printer import BREAK, signed_sum, unmarked
from mechsolve.simulate.loops.positions import newton_iterates, roots_of
from mechsolve.simulate.loops.transmission import transmission_angle

SECTION = "position"


def view(page: LinkagePage) -> dict[str, Any]:
    room = 6.5 + 3.8j if len(page.loops) == 1 else 6.4 + 4.6j
    loops = [condition.loop for condition in page.loops if condition.loop]
    drawing = page.drawing.posed(page.drawing.sketch.values, page.fitted(room))
    return {
        "figure": loop_figure(drawing, loops).tikz,
        "offsets": _offsets(page),
        "inputs": [page.stated(q) for q in page.linkage.inputs_of_motion],
        "stages": [_stage(page, stage) for stage in page.analysis.stages],
        "transmissions": transmissions(page) if page.numeric else [],
        "limits": limits(page),
    }


def limits(page: LinkagePage) -> dict[str, Any] | None:
    if page.worked.limits is None:
        return None
    (q,) = page.linkage.inputs_of_motion
    dimension, (low, high) = page.linkage.coordinates[q], page.worked.limits
    ends = [x * (abs(x) > 1e-7 * (high - low)) for x in (low, high)]
    return {"symbol": page.tex(q), "ends": [page.quantity(x, dimension) for x in ends]}


def component_lines(page: LinkagePage, condition: Condition, order: str) -> list[Line]:
    equations = enumerate(condition.equations(order))
    return [page.line(e, order, condition.index, axis) for axis, e in equations if e.residual]


def references(page: LinkagePage, stage: Stage, order: str) -> list[str]:
    return [
        page.ref(order, condition.index, axis)
        for condition in stage.conditions
        for axis, equation in enumerate(condition.equations(order))
        if equation.residual
    ]


def linear_line(terms: list[tuple[float, str]], right: float) -> Line:
    """Numbers times symbols, equal to a number."""
    scale = max(abs(right), *(abs(coefficient) for coefficient, _ in terms))
    written = [
        (coefficient < 0, (number + r"\," if number != "1" else "") + tex)
        for coefficient, tex in terms
        if abs(coefficient) > 1e-10 * scale
        and (number := numbers.number(abs(coefficient), 4, True))
    ]
    return Line(signed_sum(written), numbers.number(right * (abs(right) > 1e-10 * scale), 4, True))


def _offsets(page: LinkagePage) -> list[dict[str, Any]]:
    """The points that lie off a body's own axes, which the figure leaves without dimensions."""
    found = []
    for name, body in page.linkage.bodies.items():
        points = {
            letter: ",\\ ".join(map(page.tex, body.shape.point(point)))
            for point in (*body.shape.points, *["com"] * bool(body.shape.mass))
            if all(body.shape.point(point)) and (letter := page.drawing.letter(Place(name, point)))
        }
        if points:
            found.append(
                {"body": body, "origin": page.drawing.letter(Place(name)), "points": points}
            )
    return found


def _sum_of(page: LinkagePage, way: Way) -> str:
    return "+".join(position_name(page.drawing, stretch) for stretch in way) or r"\mathbf{0}"


def _stage(page: LinkagePage, stage: Stage) -> dict[str, Any]:
    explicit = [
        Line(page.math(q), page.math.whole(value) + f"{BREAK}={page.value(q)}" * page.numeric)
        for q, value in stage.explicit.items()
    ]
    eliminant = _eliminant(page, stage.eliminant) if stage.eliminant else None
    closed_form = explicit or (eliminant and eliminant["roots"]) or len(stage.unknowns) < 2
    return {
        "conditions": [
            {
                "name": page.loop(c),
                "closure": page.linkage.constraints[c.index],
                "vectors": [_sum_of(page, way) for way in c.loop.ways] if c.loop else None,
                "lines": component_lines(page, c, SECTION),
            }
            for c in stage.conditions
        ],
        "refs": references(page, stage, SECTION),
        "unknowns": page.symbols(stage.unknowns),
        "spare": stage.spare,
        "explicit": explicit,
        "eliminant": eliminant,
        "radical": _radical(page, stage),
        "newton": _newton(page, stage) if page.numeric and not closed_form else None,
        "results": [page.stated(q) for q in stage.unknowns] if page.numeric else [],
    }


def _radical(page: LinkagePage, stage: Stage) -> Line | None:
    """With the sign of this assembly; but not where the root is a whole expression in disguise."""
    reduced = page.worked.reduction
    if not stage.radical or (reduced and reduced.followers.keys() & set(stage.unknowns)):
        return None
    q, middle, square = stage.radical
    if len(tidy(square.opened())) == 1:
        return None
    below = page.values[q] < evaluate(middle, page.values)
    radical = (below, rf"\sqrt{{{unmarked(page.math.whole(square))}}}")
    return Line(page.math(q), signed_sum([*(page.math.terms(middle) if middle else []), radical]))


def formulae(page: LinkagePage) -> list[Line]:
    """For the key of a problem that has no numbers."""
    stages = page.analysis.stages
    lines = [Line(page.math(q), page.math.whole(x)) for s in stages for q, x in s.explicit.items()]
    return lines + [line for stage in stages if (line := _radical(page, stage))]


def _guess(page: LinkagePage, q: Symbol) -> float:
    return evaluate(page.linkage.initial_value(q), page.values)


def _eliminant(page: LinkagePage, eliminant: Eliminant) -> dict[str, Any]:
    u, linkage = eliminant.kept, page.linkage
    facts: dict[str, Any] = {
        "squared": eliminant.squared,
        "kept": page.tex(u),
        "removed": page.tex(eliminant.removed),
        "line": page.line(eliminant.equation, SECTION, u),
        "roots": None,
    }
    if not page.numeric or not (roots := roots_of(eliminant, linkage, page.values)):
        return facts
    dimension, tex = linkage.coordinates[u], page.math(u)
    length = page.kinematic_unit(dim.LENGTH).in_si
    a, b, c = (x / length ** (1 + eliminant.squared) for x in roots.coefficients)
    if dimension.length:
        terms = [(a * length**2, page.math(Sum.of(u) ** 2)), (b * length, tex)]
    else:
        terms = [(a, rf"\cos {tex}"), (b, rf"\sin {tex}")]
    guessed = [q for q in (u, eliminant.removed) if q in linkage.initial]
    return facts | {
        "numbers": linear_line(terms, c),
        "shifted": _shifted(page, tex, a, b, c) if a and b and c and not dimension.length else None,
        "roots": [page.quantity(x, dimension) for x in (page.cleaned(u), roots.other)],
        "guesses": [
            rf"{page.tex(q)}\approx {page.quantity(_guess(page, q), linkage.coordinates[q], True)}"
            for q in guessed
        ],
    }


def _shifted(page: LinkagePage, tex: str, a: float, b: float, c: float) -> str:
    """A cos u + B sin u = C as one cosine."""
    phase = math.atan2(b, a)
    shift = ("-" if phase > 0 else "+") + page.degrees(abs(phase))
    return rf"\cos({tex}{shift})={numbers.number(c / math.hypot(a, b), 4)}"


def _newton(page: LinkagePage, stage: Stage) -> dict[str, Any]:
    linkage, solver = page.linkage, page.worked.solver
    joints = [q for q in stage.unknowns if q in linkage.owners]
    guesses = solver.posed(page.values | {q: _guess(page, q) for q in joints})
    units = [page.unit(linkage.coordinates[q]) for q in stage.unknowns]
    length, iterates = page.unit(dim.LENGTH), newton_iterates(stage, page.values, guesses)
    return {
        "heads": [
            (page.tex(q), numbers.unit(u.text)) for q, u in zip(stage.unknowns, units, strict=True)
        ],
        "length": numbers.unit(length.text),
        "rows": [
            [
                numbers.number(round(x / u.in_si, 10), 5)
                for x, u in zip(now.values(), units, strict=True)
            ]
            + [numbers.number(gap / length.in_si, 2) if gap > 1e-12 else "0"]
            for now, gap in (iterates if iterates[1:] else [])
        ],
    }


def transmissions(page: LinkagePage) -> list[dict[str, Any]]:
    pairs = zip(page.analysis.transmissions, page.transmission_names, strict=True)
    letter = page.drawing.letter
    return [
        {
            "name": name,
            "coupler": f"{letter(t.vertex)}{letter(t.tail)}",
            "arm": f"{letter(t.vertex)}{letter(t.output.place)}"
            if t.output.kind == "pin" and t.output.place
            else None,
            "value": page.degrees(evaluate(transmission_angle(page.analysis, t), page.values)),
        }
        for t, name in pairs
    ]
