"""A coordinate and a point's motion, for the views that do not make a document yet."""

from typing import Any

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import quarter_turns
from mechsolve.algebra.vectors import Vec, vector_sum
from mechsolve.derive.newton_euler.movement import Term
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Path
from mechsolve.model.mechanism import Body
from mechsolve.render.figures import plane
from mechsolve.render.figures.kinematic import (
    carried_apart,
    point_figure,
    vector_name,
)
from mechsolve.render.page import Page
from mechsolve.render.sections.frames import Frame, Frames
from mechsolve.render.tex import display
from mechsolve.render.tex.display import LINE
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import signed_sum, unmarked

_ORDERS = ("position", "velocity", "acceleration")


def coordinate(page: Page, q: Symbol) -> dict[str, Any]:
    """The facts from which the template describes a coordinate."""
    body, movement = page.mechanism.owners[q], page.derivation.newton_euler.movement
    joint, travel = body.joint, movement.travels[body.name]
    facts: dict[str, Any] = {"symbol": page.tex(q), "body": body, "joint": joint}
    facts["is_angle"] = page.mechanism.coordinates[q] == dim.ANGLE
    if isinstance(joint, Path):
        if (radial := joint.radial_angle()) is None:
            return facts
        datum = quarter_turns(radial)[1]
        return facts | {"clockwise": radial.diff(q).negative, "datum": datum}
    if facts["is_angle"]:
        swing = (travel.frame if joint.kind == "track" else travel.body).omega
        rest, quarters = quarter_turns(getattr(joint, "datum", Sum()))
        return facts | {
            "clockwise": swing.diff(dot(q)).negative,
            "datum": None if rest else quarters,
            "datum_angle": page.tex(getattr(joint, "datum", Sum())),
        }
    heading = travel.velocity.map(lambda size: size.diff(dot(q)))
    ((size, angle), *_) = heading.parts
    rest, quarters = quarter_turns(angle)
    rises = heading.at(page.drawing.sketch.values).imag > 0
    way = None if rest else (quarters + 2 * size.negative) % 4
    return facts | {"way": way, "rises": rises, "turning": rest.has(page.mechanism.coordinates)}


def _on_circle(body: Body) -> bool:
    return isinstance(body.joint, Path) and body.joint.radial_angle() is not None


def _new_frames(
    page: Page, frames: Frames, terms: list[Term], defined: set[Frame]
) -> list[dict[str, Any]]:
    used = dict.fromkeys(frames.frames[quarter_turns(term.angle)[0]] for term in terms)
    new = [frame for frame in used if frame.body and frame not in defined]
    defined.update(new)
    return [
        {
            "body": page.mechanism.bodies[frame.body],
            "names": frame.names,
            "radial": _on_circle(page.mechanism.bodies[frame.body]),
            "definitions": [
                f"{name}={frames.cartesian(Vec.unit(angle))}"
                for name, angle in zip(frame.names, frame.angles, strict=True)
            ],
            "rates": [rf"\dot{{\mathbf{{e}}}}_{{{mark}}}" for mark in frame.subscripts],
            "omega": page.tex(frame.omega) if frame.omega else None,
        }
        for frame in new
    ]


def point_motion(
    page: Page, frames: Frames, place: Place, defined: set[Frame], section: str
) -> dict[str, Any]:
    movement, letter = page.derivation.newton_euler.movement, page.drawing.letter(place)
    body = page.mechanism.bodies[place.body]
    new = _new_frames(
        page, frames, movement.position_terms(place) + movement.acceleration_terms(place), defined
    )
    rows = []
    for order in _ORDERS:
        carried, own = carried_apart(page.drawing, place, order)
        # A constant offset only moves the origin.
        own = [t for t in own if (t.magnitude + t.angle).has(page.mechanism.variables)] or own
        parts = [(*frames.term(*term[:2]), _note(page, body, term)) for term in own]
        if carried:
            parts.insert(
                0, (False, vector_name(order, page.drawing.letter(body.joint.to)), "carried")
            )
        vector = vector_sum(term.vector for term in (*carried, *own))
        whole = frames.cartesian(vector if order == "position" else getattr(movement, order)(place))
        axes = [frames.unit(term.angle) for term in (*carried, *own)]
        in_components = all(not quarter_turns(term.angle)[0] for term in (*carried, *own))
        if in_components and not carried and len({axis and axis[1] for axis in axes}) == len(axes):
            whole = ""
        rows.append(
            _row(
                vector_name(order, letter),
                parts,
                whole,
                order == "acceleration",
                page.label(section, order, place),
            )
        )
    units = [
        (name, plane.unit(page.drawing.sketch.number(angle)))
        for frame in frames.frames.values()
        if frame.body == body.name
        for name, angle in zip(frame.names, frame.angles, strict=True)
    ]
    return {
        "body": body,
        "place": place,
        "frames": new,
        "carried": page.point(body.joint.to)
        if carried_apart(page.drawing, place, "acceleration")[0]
        else None,
        "equations": _aligned(rows),
        "figure": point_figure(page.drawing, place, units).tikz,
        "refs": [page.ref(section, order, place) for order in _ORDERS[1:]],
    }


def _note(page: Page, body: Body, term: Term) -> str:
    if term.body != body.name:
        noun = page.noun(term.body)
        return noun if len(noun) < 9 and "$" not in noun else "carried"
    if term.kind == "relative" and body.parent == GROUND and _on_circle(body):
        return "tangential" if term.magnitude.has(page.mechanism.accelerations) else "centripetal"
    if term.kind == "relative" and body.parent == GROUND and body.joint.kind != "polar":
        return ""
    return term.kind


Row = tuple[str, list[display.Block], str, str]


def _row(name: str, parts: list[tuple[bool, str, str]], whole: str, noted: bool, label: str) -> Row:
    """The name, the terms with their signs, the same in i and j if that differs, and the label."""
    terms = []
    for index, (negative, text, note) in enumerate(parts):
        braced = noted and note and len(parts) > 1
        block = display.noted(text, note) if braced else display.plain_block(text)
        sign = "-" if negative else "+" * bool(index)
        terms.append(display.Block(sign + block.tex, block.width + 12.3 * bool(sign)))
    same = unmarked(signed_sum(part[:2] for part in parts)) == unmarked(whole)
    return name, terms, "" if same else whole, label


def _aligned(rows: list[Row]) -> str:
    """The components stand in a second column if all fit there, and otherwise underneath."""
    room = LINE - 40
    first = max(sum(block.width for block in terms) for _, terms, _, _ in rows)
    beside = first + max(width(whole) for _, _, whole, _ in rows) + 14 <= room + 25
    lines = []
    for name, terms, whole, label in rows:
        text, used = f"{name}&=", 0.0
        for block in terms:
            if used and used + block.width > room:
                text, used = text + "\\notag\\\\*\n&\\qquad{}", 22.0
            text, used = text + block.tex, used + block.width
        if whole and beside:
            text += f"&&={unmarked(whole)}"
        elif whole:
            text += "\\notag\\\\*\n&=" + "\\notag\\\\*\n&\\qquad{}".join(
                display.broken(whole, room, room - 22)
            )
        lines.append(rf"{text}\label{{{label}}}")
    return "\\begin{alignat}{2}\n" + "\\\\*[2pt]\n".join(lines) + "\n\\end{alignat}"
