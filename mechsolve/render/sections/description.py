"""The facts from which a statement is written, where the author has given none."""

from collections import Counter, defaultdict
from typing import Any

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import ZERO
from mechsolve.algebra.trig import quarter_turns
from mechsolve.model.forces import Force
from mechsolve.model.mechanism import Body
from mechsolve.model.questions import Reaches, Setting
from mechsolve.model.shapes import Rod, Round
from mechsolve.render.page import Page
from mechsolve.render.sections.moments import condition

Constants = tuple[tuple[str, str], ...]  # what each is, and its symbol
_CONSTANTS = {"stiffness": "stiffness", "length": "natural length", "damping": ""}


def view(page: Page) -> dict[str, Any]:
    mechanism, connectors = page.mechanism, defaultdict(list)
    for force in mechanism.forces:
        if ends := getattr(force, "between", None):
            bodies = frozenset(getattr(end, "body", end) for end in ends)
            connectors[bodies].append((force, _constants(page, force)))
    at_rest = not mechanism.motion and not any(
        mechanism.initial_value(dot(q)) for q in mechanism.independent
    )
    return {
        "bodies": [_body(page, body) for body in mechanism.bodies.values()],
        "connectors": _alike_together(list(connectors.values())),
        "driven": [
            body
            for body in dict.fromkeys(mechanism.owners[q] for q in mechanism.motion)
            if body.table == "bodies"
        ],
        "released": [
            condition(page, Reaches(q, mechanism.initial.get(q, Setting(ZERO))))
            for q in mechanism.independent
        ]
        * at_rest,
    }


def _alike_together(groups: list[list[tuple[Any, Constants]]]) -> list[dict[str, Any]]:
    """Each set of elements, counted, with every pair of bodies that such a set joins."""
    joined = defaultdict(list)
    for group in groups:
        counts = Counter((force.kind, constants) for force, constants in group)
        joined[tuple(counts.items())].append(group[0][0].between)
    return [{"elements": elements, "pairs": pairs} for elements, pairs in joined.items()]


def _body(page: Page, body: Body) -> dict[str, Any]:
    shape, weight = body.shape, body.shape.mass * page.mechanism.gravity
    by_weight = shape.mass.has(page.mechanism.gravity.symbols)
    sizes = [("weight", weight) if by_weight else ("mass", shape.mass)]
    sizes += [(key, getattr(shape, key, ZERO)) for key in ("length", "radius")]
    uniform = isinstance(shape, Rod | Round) and not (shape.given_com or shape.given_inertia)
    light = not shape.mass and not shape.inertia and body.table == "bodies"
    return {
        "body": body,
        # Where every motion is prescribed, a missing mass is only one that does not matter.
        "adjective": "light" * bool(page.mechanism.independent) if light else "uniform" * uniform,
        "sizes": [(what, page.tex(value)) for what, value in sizes if value],
        "slope": bool(quarter_turns(getattr(body.joint, "axis", ZERO))[0]),
    }


def _constants(page: Page, force: Force) -> Constants:
    given = ((words, getattr(force, key, None)) for key, words in _CONSTANTS.items())
    return () if getattr(force, "law", None) else tuple((w, page.tex(v)) for w, v in given if v)
