"""The sections that need no arm: transfers between frames, Euler angles and inertia tensors."""

from typing import Any

from mechsolve.algebra.rates import dot
from mechsolve.algebra.spatial import Vector, skew
from mechsolve.derive.arms import inertia
from mechsolve.derive.arms.transfers import Carried
from mechsolve.model import dimensions as dim
from mechsolve.model.solids import Solid
from mechsolve.render.arms import arrays, values
from mechsolve.render.arms.arrays import Item
from mechsolve.render.arms.figures import frames, solids
from mechsolve.render.arms.kinematics import short_names
from mechsolve.render.arms.notation import (
    ArmNotation,
    bold,
    in_frame,
    position,
    rotation,
    shorthand,
)
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.printer import Printer
from mechsolve.render.tex.text import escape
from mechsolve.verify.arms.armless import EulerRates, Integrated, transfer_facts
from mechsolve.verify.arms.facts import Fact, evaluated
from mechsolve.verify.arms.terms import in_authors_names

_CARRIED = {
    "velocity": ("v", dim.SPEED),
    "angular_velocity": (r"\omega", dim.RATE),
    "force": ("f", dim.FORCE),
    "moment": ("n", dim.TORQUE),
}


def statement_facts(page: ArmPage) -> dict[str, Any]:
    """What the statement says and shows about them."""
    transfers, euler = page.solved.get("transfers", {}), page.solved.get("euler")
    bodies = {name: own.solid for name, own in page.solved.get("solids", {}).items()}
    loose = {name: own for name, own in transfers.items() if own.asked.source in "AB"}
    angles = euler.asked.state or {} if euler else {}
    return {
        "transfers": [_posed(page, name, own) for name, own in transfers.items()],
        "frames": frames.transfers(page, loose).tikz if loose else "",
        "euler": euler and euler.asked,
        "euler_state": [
            f"{page.tex(name)}={values.stated(page, value, euler.task.arm.dimension_of(name))}"
            for name, value in angles.items()
            if euler
        ],
        "solids": [_described(page, name, solid) for name, solid in bodies.items()],
        "shapes": solids.solids(page, bodies).tikz if bodies else "",
    }


def _words(name: str) -> str:
    return escape(name.replace("_", " "))


def _described(page: ArmPage, name: str, solid: Solid) -> dict[str, Any]:
    return {"name": _words(name), "solid": solid, "about": _triple(page, solid.about, dim.LENGTH)}


def _triple(page: ArmPage, vector: Vector, dimension: dim.Dimension) -> str:
    if any(part.symbols for part in vector):
        return "(" + r",\ ".join(values.stated(page, part, dimension) for part in vector) + ")"
    unit = page.unit(dimension)
    parts = evaluated(None, list(vector), page.arm).numbers
    row = r",\ ".join(numbers.given(part / unit.in_si) for part in parts)
    return numbers.with_unit(f"({row})", unit.text)


def _frame(page: ArmPage, name: str) -> str:
    return page.tool if name == "tool" else name


def _given(carried: Carried) -> dict[str, Vector]:
    asked = carried.asked
    both = zip(_CARRIED, [*(asked.twist or [None] * 2), *(asked.wrench or [None] * 2)], strict=True)
    return {key: vector for key, vector in both if vector is not None}


def _carried_name(key: str, frame: str) -> str:
    return in_frame(frame, f"{bold(_CARRIED[key][0])}_{{{frame}}}")


def _posed(page: ArmPage, name: str, carried: Carried) -> dict[str, Any]:
    asked = carried.asked
    source = _frame(page, asked.source)
    return {
        "name": _words(name),
        "asked": asked,
        "loose": asked.source in "AB",
        "source": source,
        "target": _frame(page, asked.target),
        "origin": _triple(page, asked.position, dim.LENGTH),
        "turns": [
            ("XYZ"[axis], page.angle(in_authors_names(page.arm, angle)))
            for axis, angle in asked.turns
        ],
        "given": [
            f"{_carried_name(key, source)}={_triple(page, vector, _CARRIED[key][1])}"
            for key, vector in _given(carried).items()
        ],
    }


def transfers_view(page: ArmPage, solved: dict[str, Carried]) -> dict[str, Any]:
    return {"cases": [_transfer(page, name, own) for name, own in solved.items()]}


def _transfer(page: ArmPage, name: str, carried: Carried) -> dict[str, Any]:
    found = _posed(page, name, carried)
    a, b, facts = found["source"], found["target"], transfer_facts(page.arm, carried)
    known = facts["velocity_transform"].numbers is not None and (found["loose"] or page.at_state)
    # Numbers that were typed with their units have no place in a formula.
    typed = any(part and not part.symbols for v in _given(carried).values() for part in v)
    typed |= any(p and not p.symbols for p in carried.asked.position) or not (
        found["loose"] or page.symbolic
    )
    typed |= any(in_authors_names(page.arm, angle) != angle for _, angle in carried.asked.turns)
    in_symbols = not known or (not typed and page.is_short(facts["velocity_transform"].formula))

    def shown(title: str, own: Fact, stem: str) -> list[Item]:
        if not in_symbols:
            return values.valued(page, title, own, always=True)
        if isinstance(own.formula[0], list):
            return page.matrix(title, own.formula, stem)
        return page.column(title, own.formula, [f"{stem}_{c}" for c in "xyz"])

    def square(rows: Any, dimension: dim.Dimension) -> Fact:
        return evaluated([[dimension] * 3] * 3, [list(row) for row in rows], page.arm)

    origin = carried.placement.origin
    pose = shown(rotation(a, b), square(carried.placement.rotation, dim.NUMBER), "r")
    pose += shown(f"[{position(a, b)}{{\\times}}]", square(skew(origin), dim.LENGTH), "p")
    given = _given(carried)
    kinds = {"v": "velocity", "f": "force"}
    transforms = {
        key: shown(in_frame(b, f"{bold('T')}_{letter}", a), facts[f"{key}_transform"], "t")
        for letter, key in kinds.items()
        if key in given or not given
    }
    names = {key: _carried_name(key, b) for key in given}
    return found | {
        "pose": pose,
        "transforms": transforms,
        "results": [i for k, n in names.items() for i in shown(n, facts[k], _CARRIED[k][0])],
        "numbers": [
            item
            for key, title in names.items()
            for item in values.valued(page, title, facts[key], always=True)
            if in_symbols and known
        ],
    }


def euler_view(page: ArmPage, solved: EulerRates) -> dict[str, Any]:
    asked, facts, gimbal = solved.asked, solved.facts, solved.task.symbolic
    assert gimbal
    names = shorthand(gimbal)
    write = Printer(ArmNotation(gimbal.arm, names)).whole

    def matrix(name: str, key: str) -> arrays.Shown:
        return arrays.equal(name, arrays.matrix([list(map(write, r)) for r in facts[key].formula]))

    columns = zip(asked.angles, zip(*facts["matrix"].formula, strict=True), strict=True)
    terms = [arrays.product(page.tex(dot(q)), arrays.column(map(write, c))) for q, c in columns]
    spin, repeated = bold(r"\omega"), asked.axes[0] == asked.axes[2]
    spins = {"angular_velocity": in_frame("A", spin), "angular_velocity_body": in_frame("B", spin)}
    return {
        "asked": asked,
        "angles": [page.tex(angle) for angle in asked.angles],
        "legend": short_names(page, names, asked.angles),
        "rotation": matrix(rotation("A", "B"), "rotation"),
        "sum": arrays.equal(
            in_frame("A", spin), arrays.product(terms[0], "+", terms[1], "+", terms[2])
        ),
        "matrix": matrix(bold("E"), "matrix"),
        "body": matrix(bold("E") + "_B", "matrix_body"),
        "determinant": write(facts["determinant"].formula),
        "repeated": repeated,
        "numbers": [i for k, n in spins.items() for i in values.valued(page, n, facts[k], True)],
        "figure": page.figure(frames.euler, asked),
    }


def inertia_view(page: ArmPage, solved: dict[str, Integrated]) -> dict[str, Any]:
    letters = {inertia.X: "x", inertia.Y: "y", inertia.Z: "z", inertia.ANGLE: r"\varphi"}
    page.rename(letters | {inertia.RADIUS: "r" if page.namer.is_free("r") else r"\xi"})
    seen: set[tuple[str, int, bool]] = set()
    cases = []
    for name, own in solved.items():
        kind = own.solid.shape, own.solid.axis, bool(own.solid.bore)
        cases.append(_integrated(page, name, own) | {"again": kind in seen})
        seen.add(kind)
    return {"cases": cases}


def _integrated(page: ArmPage, name: str, found: Integrated) -> dict[str, Any]:
    solid, facts, region = found.solid, found.facts, inertia.region(found.solid)
    write = page.math.whole
    signs = "".join(
        rf"\int_{{{page.tex(low)}}}^{{{page.tex(high)}}}\!" for _, low, high in region.limits[::-1]
    )
    element = "".join(rf"\,d{page.tex(variable)} " for variable, _, _ in region.limits)
    integrals = [
        Line(
            rf"\int {letter}^2\,dm",
            rf"\rho{signs}{page.math.factor(part**2 * region.weight)}{element}"
            f"={write(inertia.collected(found.moments[k][k]))}",
        )
        for k, (letter, part) in enumerate(zip("xyz", region.point, strict=True))
        if part
    ]
    tensors = {"inertia": bold("I") + "_C", "inertia_about": bold("I") + "_A"}

    def tensor(rows: Any, title: str) -> list[Item]:
        cells = [[write(entry) for entry in row] for row in rows]
        return arrays.named_matrix(title, cells, _tensor_entry)

    link = next((own for own in page.arm.links if own.solid is solid), None)
    named = [(link.inertia[k][k], facts["inertia"].formula[k][k]) for k in range(3) if link]
    return _described(page, name, solid) | {
        "density": rf"\rho={page.inline.ratio(solid.mass, inertia.collected(region.extent))}",
        "polar": [
            f"{c}={page.tex(part)}"
            for k, (c, part) in enumerate(zip("xyz", region.point, strict=True))
            if k != solid.axis and solid.radius
        ],
        "integrals": integrals,
        "tensors": {k: tensor(facts[k].formula, t) for k, t in tensors.items() if k in facts},
        "numbers": [
            item
            for key, title in tensors.items()
            if key in facts
            for item in values.valued(page, title, facts[key], always=True)
        ],
        "names": list(dict.fromkeys(f"{page.tex(a)}={page.tex(b)}" for a, b in named if a)),
    }


def _tensor_entry(row: int, column: int) -> str:
    return f"I_{{{'xyz'[min(row, column)]}{'xyz'[max(row, column)]}}}"
