"""The links' transforms, and the pose of the tool."""

from typing import Any

from mechsolve.algebra.spatial import Placement
from mechsolve.algebra.sums import ONE, ZERO
from mechsolve.derive.arms.poses import joint_axes, poses
from mechsolve.model import dimensions as dim
from mechsolve.render.arms import arrays, values
from mechsolve.render.arms.notation import bold, in_frame, legend, position, rotation
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.tex.notation import Notation
from mechsolve.render.tex.printer import Printer, unmarked
from mechsolve.verify.arms.facts import fact

MOST_TERMS = 40  # of a product of transforms that is shown on the way to the last


def transform_name(into: str, of: str) -> str:
    return in_frame(into, bold("T"), of)


def view(page: ArmPage, solved: Any) -> dict[str, Any]:
    arm, facts, tool = page.arm, page.solved["geometry"], page.tool
    point, turn = position("0", tool), rotation("0", tool)
    where, heading = facts["tool_position"], facts["tool_rotation"]
    pose = (
        page.column(point, where.formula, page.tool_coordinates)
        if page.prints(where.formula)
        else []
    )
    if page.prints(heading.formula):
        pose += page.matrix(turn, heading.formula, "r")
    carrier = page.frame(arm.tool.link)
    offset = arm.tool.placement.origin
    return {
        "legend": short_names(page, page.short_names, arm.coordinates),
        "transforms": _transforms(page) if page.symbolic else [],
        "products": _products(page) if page.symbolic else [],
        "offset": page.symbolic and offset and _row(page, position(carrier, tool), offset),
        "carrier": carrier,
        "pose": pose,
        "numbers": values.valued(page, point, where) + values.valued(page, turn, heading),
        "origins": _origins(page) if page.at_state and not page.symbolic else None,
    }


def short_names(page: ArmPage, names: Any, angles: Any) -> list[str]:
    plain = Printer(Notation(page.arm), inline=True)
    return [f"{names[atom]}={unmarked(plain(atom))}" for atom in legend(names, angles)]


def _row(page: ArmPage, name: str, vector: Any) -> str:
    return name + "=(" + r",\ ".join(map(page.tex, vector)) + ")"


def _homogeneous(placement: Placement) -> list[list[Any]]:
    rows = [[*row, p] for row, p in zip(placement.rotation, placement.origin, strict=True)]
    return [*rows, [ZERO, ZERO, ZERO, ONE]]


def _transforms(page: ArmPage) -> list[arrays.Item]:
    assert page.symbolic
    return [
        item
        for i, link in enumerate(page.symbolic.chain.members)
        for item in page.matrix(
            transform_name(page.frame(link.parent), page.frame(i)),
            _homogeneous(link.placement),
            "t",
        )
    ]


def _products(page: ArmPage) -> list[arrays.Item]:
    """Those that are short, outward from the base."""
    assert page.symbolic
    at, found = poses(page.symbolic.chain), []
    for i in page.arm.chain(page.arm.tool.link)[1:]:
        own, parent = page.frame(i), page.frame(page.arm.links[i].parent)
        pose = at[i].map(page.symbolic.written)
        if own == page.tool or not page.is_short(_homogeneous(pose), MOST_TERMS):
            break
        step = rf"{transform_name('0', parent)}\,{transform_name(parent, own)}"
        items = page.matrix(transform_name("0", own), _homogeneous(pose), "t", step)
        found += items * (len(items) == 1)
    return found


def _origins(page: ArmPage) -> Any:
    points, axes = (
        fact(None, None, [list(vector) for vector in part]).numbers
        for part in zip(*joint_axes(page.solution.now), strict=True)
    )
    columns = [
        (name.format(letter), values.unit_of(page, dimension), [row[k] for row in rows])
        for name, dimension, rows in (("{}", dim.LENGTH, points), ("K_{}", dim.NUMBER, axes))
        for k, letter in enumerate("xyz")
    ]
    return lambda caption: values.link_table(page, columns, caption)
