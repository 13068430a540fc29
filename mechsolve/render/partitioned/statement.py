"""The statement: the figure, and tables and sentences that hold all the data."""

from typing import Any

from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.trig import quarter_turns
from mechsolve.analyses.statement.definitions import given_parameters
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import GROUND, Law, Place, Rim
from mechsolve.model.forces import NumericForce
from mechsolve.model.mechanism import Body
from mechsolve.render.partitioned.figures import schematic
from mechsolve.render.partitioned.page import NumericPage
from mechsolve.render.sections.statement import WIDEST_ENTRY, condition_rows, parameter_row
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import Printer, unmarked
from mechsolve.render.tex.text import capital, prose
from mechsolve.simulate.partitioned.frames import PARENT_ANGLE

# The keys of a force or constraint that its sentence gives, in their order.
_DATA = "stiffness damping tension length stretch twist dissipation friction slip"
_JOINING = ("spring", "damper", "torsion-spring", "torsion-damper", "link", "cable")
_QUARTERS = ("right", "up", "left", "down")


def view(page: NumericPage) -> dict[str, Any]:
    mechanism = page.mechanism
    facts = {
        "statement": mechanism.statement and prose(mechanism.statement),
        "schematic": schematic(page),
        "bodies": _bodies(page),
        "points": [
            (name, [(page.point_name(Place(name, p)), page.pair(at)) for p, at in points.items()])
            for name in (GROUND, *mechanism.bodies)
            if (points := mechanism.shape(name).points)
        ],
        "length_unit": page.data_unit(dim.LENGTH).text,
        "sized": any(
            page.is_number(size)
            for body in mechanism.bodies.values()
            for size in (*_sizes(body), *filter(None, body.shape.given_com or ()))
        ),
        "rough": [
            (name, *(mu and page.formula(mu) for mu in (joint.friction, joint.static_friction)))
            for name, joint in page.start.model.rough.items()
        ],
        "elements": _elements(page),
    }
    return facts | _given(page)


def _bodies(page: NumericPage) -> dict[str, list[str]]:
    """The columns of the table that have something to say."""
    bodies = list(page.mechanism.bodies.values())

    def column(values: list[Sum], dimension: Dimension) -> list[str]:
        unit = page.data_unit(dimension).text
        typed = any(value and page.is_number(value) for value in values)
        cells = [f"${page.datum(value, dimension)}$" for value in values]
        return [f"(${numbers.unit(unit)}$)" * typed, *cells] if any(values) else []

    poses = [_pose(page, body) for body in bodies]
    centres = [f"${page.pair(at)}$" if (at := b.shape.given_com) else "" for b in bodies]
    return {
        "number": ["", *(rf"\textsf{{{page.cartesian.numbers[b.name]}}}" for b in bodies)],
        "name": ["", *(capital(page.noun(body)) for body in bodies)],
        "shape": ["", *(_shape(page, body) for body in bodies)]
        * any(body.shape.kind != "plate" for body in bodies),
        "mass": column([body.shape.mass for body in bodies], dim.MASS),
        "inertia": column([body.shape.inertia for body in bodies], dim.INERTIA),
        "centre": ["", *centres] * any(centres),
        "joint": ["", *(_joint(page, body) for body in bodies)],
        "offset": ["", *(offset for offset, _ in poses)]
        * (sum(bool(offset) for offset, _ in poses) > 0),
        "angle": ["", *(angle for _, angle in poses)] * any(a != "$0$" for _, a in poses),
    }


def _sizes(body: Body) -> list[Sum]:
    sizes = (getattr(body.shape, key, None) for key in ("length", "radius", "width", "height"))
    return [size for size in sizes if size]


def _shape(page: NumericPage, body: Body) -> str:
    texts = r"\times ".join(page.datum(size, dim.LENGTH) for size in _sizes(body))
    return body.shape.kind + f", ${texts}$" * bool(texts)


def _joint(page: NumericPage, body: Body) -> str:
    to = body.joint.to
    number = rf"\textsf{{{page.cartesian.numbers.get(to.body, 0)}}}"
    there = " of ".join(filter(None, (page.point_name(to), number)))
    own = page.point_name(body.anchor) if any(body.shape.point(body.joint.at)) else ""
    kind = {"track": "rolling", "skidding": "rolls or slips"}.get(body.joint.kind, body.joint.kind)
    return f"{kind}, {own + ' to ' if own else ''}{there}"


def _pose(page: NumericPage, body: Body) -> tuple[str, str]:
    """The joint's offset and the body's angle, by the joint's own coordinates."""
    turning = body.parent != GROUND and page.turns(body.parent)
    parent = Sum.of(PARENT_ANGLE) if turning else _fixed_angle(page, body.parent)
    offset, angle = body.joint.pose(parent, body.shape)
    names = {PARENT_ANGLE: page.cartesian.angle_of(body.parent)} if turning else {}
    printer = Printer(page.notation.renamed(names), inline=True)
    page.printed |= offset.x.symbols | offset.y.symbols | angle.symbols
    x, y, turn = (unmarked(printer(part)) for part in (offset.x, offset.y, angle))
    return f"$({x},\\ {y})$" * bool(offset.x or offset.y), f"${turn}$"


def _fixed_angle(page: NumericPage, name: str) -> Sum:
    if name == GROUND:
        return ZERO
    body = page.mechanism.bodies[name]
    return body.joint.pose(_fixed_angle(page, body.parent), body.shape)[1]


def _elements(page: NumericPage) -> list[dict[str, Any]]:
    """Elements that differ only in their ends share a sentence, and its first ends a clause."""
    mechanism = page.mechanism
    found: dict[str, dict[str, Any]] = {}
    loads = [None] * len(mechanism.constraints) + list(range(len(mechanism.forces)))
    for element, index in zip((*mechanism.constraints, *mechanism.forces), loads, strict=True):
        facts = _element(page, element, index)
        first, *others = facts.pop("ends")
        apart = first if facts["kind"] not in _JOINING else None
        ends = found.setdefault(repr((facts, apart)), facts | {"ends": {}})["ends"]
        ends.setdefault(repr(first), (first, []))[1].extend(others)
    return [facts | {"ends": list(facts["ends"].values())} for facts in found.values()]


def _element(page: NumericPage, element: Any, index: int | None) -> dict[str, Any]:
    static = set(page.mechanism.static)
    values = {key: value for key in _DATA.split() if (value := getattr(element, key, None))}
    law: Law | None = getattr(element, "law", None) or getattr(element, "profile", None)
    way = getattr(element, "along", getattr(element, "direction", getattr(element, "axis", None)))
    if isinstance(element, NumericForce):
        ends: list[Any] = [[page.the(wheel) for wheel in element.wheels]]
    elif element.kind == "torque":
        ends = [page.the(element.on), page.the(element.against)]
    else:
        places = getattr(element, "between", None) or [element.at]
        ends = [_end(page, place, getattr(element, "along", None)) for place in places]
    size = page.loads.get(-1 if index is None else index)
    return {
        "kind": element.kind,
        "ends": ends,
        "data": [(k, page.formula(v)) for k, v in values.items() if not v.symbols & static],
        "preloaded": any(value.symbols & static for value in values.values()),
        "law": law and (page.tex(law.variable), page.law(law.value)),
        "literal": law and law.value.symbols <= {law.variable},
        "way": None if way is None else _way(page, way),
        "size": size and "=".join(dict.fromkeys([size, page.formula(element.value)])),
        "sense": getattr(element, "sense", None),
        "follows": getattr(element, "follows", False),
        "internal": getattr(element, "internal", False),
    }


def _end(page: NumericPage, end: str | Place | Rim, along: Sum | None) -> Any:
    if isinstance(end, Rim):
        radius = end.radius and page.formula(end.radius)
        return {"rim": page.the(end.body), "side": _way(page, end.side), "radius": radius}
    if isinstance(end, str):
        return page.the(end)
    return page.the(GROUND) if end.body == GROUND and along is not None else page.point(end)


def _way(page: NumericPage, angle: Sum) -> str:
    """One of four words, or else a formula between dollars."""
    rest, quarters = quarter_turns(angle)
    return f"${page.formula(angle)}$" if rest else _QUARTERS[quarters % 4]


def _given(page: NumericPage) -> dict[str, Any]:
    mechanism = page.mechanism
    conditions = condition_rows(page)
    stated = [r for r in conditions if r.value != "0" or not r.meaning.startswith("Initial")]
    rows = [
        parameter_row(page, name, parameter)
        for name, parameter in given_parameters(mechanism).items()
        if name not in mechanism.static and (not parameter.made_up or name in page.printed)
    ] + stated
    long = [row for row in rows if width(row.symbol + row.value) > WIDEST_ENTRY]
    return {
        "given": [
            [f"${row.symbol}$", f"${row.value}$", f"${row.unit}$" * bool(row.unit)]
            for row in rows
            if row not in long
        ],
        "long": [Line(row.symbol, row.value + rf"\ {row.unit}" * bool(row.unit)) for row in long],
        "independent": page.symbols(mechanism.independent),
        "dependent": page.symbols(mechanism.dependent),
    }
