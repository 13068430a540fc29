"""The criterion, the first point, and the bifurcations."""

from collections.abc import Iterable
from itertools import compress
from typing import Any

import numpy as np

from mechsolve.derive.arms.task import TaskJacobian
from mechsolve.numerics.workspaces.branching import undecided
from mechsolve.render.tables import table
from mechsolve.render.tex.display import LINE, Line, column, matrix
from mechsolve.render.workspaces.page import ReachPage, decimal, degrees, direction, letter
from mechsolve.simulate.workspaces.reach import Junction

MOST_TERMS = 30  # of the tool's position, for it to be printed


def criterion_view(page: ReachPage) -> dict[str, Any]:
    linkage, sheet = page.linkage, page.sheet
    idle = [link.coordinate for link in linkage.movers if link not in linkage.moving]
    return {
        "idle": sheet.symbols(idle),
        "changes": [
            _change(page, place) for place in np.flatnonzero(page.criterion.limited).tolist()
        ],
        "wide": sheet.symbols(
            [link.coordinate for link in linkage.moving if linkage.ignores_stops(link)]
        ),
        "free": _dollars(compress(page.joints, ~page.criterion.limited)),
        **_formulae(page),
    }


def _change(page: ReachPage, place: int) -> str:
    link = page.linkage.moving[place]

    def amount(value: float) -> str:
        if link.revolute:
            return degrees(value, 2)
        return page.with_unit(page.length(value))

    centre, radius = page.criterion.centre[place], amount(page.criterion.radius[place])
    wave = rf"{radius if link.revolute else f'({radius})'}\sin {page.v}_{{{page.indices[place]}}}"
    return f"{page.joints[place]}={amount(centre) + '+' if abs(centre) > 1e-9 else ''}{wave}"


def _formulae(page: ReachPage) -> dict[str, Any]:
    """The tool's position and its Jacobian, where they are short enough to read."""
    sheet, symbolic, plane = page.sheet, page.sheet.symbolic, page.linkage.plane
    rows = (*plane.axes, plane.normal)[: page.criterion.outputs]
    position = (
        [symbolic.written(symbolic.energies.tool.origin[r]) for r in rows] if symbolic else []
    )
    if not symbolic or sum(map(len, position)) > MOST_TERMS:
        return dict.fromkeys(["position", "jacobian", "columns", "determinant"])
    cells = sheet.cells(
        [[symbolic.jacobians["base"][r][j - 1] for j in page.indices] for r in rows]
    )
    block, columns = matrix(cells), [column(own) for own in zip(*cells, strict=True)]
    named = [(index, own.tex) for index, own in zip(page.indices, columns, strict=True)]
    square = len(rows) == len(page.joints) == len(page.linkage.links)
    determinant = TaskJacobian(sheet.arm, symbolic, rows, "base").determinant if square else None
    varies = determinant and determinant.symbols & sheet.arm.coordinates.keys()
    short = varies and determinant and len(determinant.opened()) <= MOST_TERMS // 3
    return {
        "position": list(map(Line, page.outputs, map(sheet.formula, position))),
        "jacobian": block.width < LINE and block.tex,
        "columns": all(own.width < LINE - 30 for own in columns) and named,
        "determinant": short and determinant and sheet.math.whole(determinant),
    }


def ray_view(page: ReachPage) -> dict[str, Any]:
    if not (ray := page.reach.ray):
        return {"ray": None}
    criterion, axis = page.criterion, int(abs(ray.heading).argmax())
    return {
        "ray": ray,
        "pose": page.settings(ray.poses[0]),
        "start": page.with_unit(page.place(ray.start)),
        "heading": ("+" if ray.heading[axis] > 0 else "-") + page.axes[axis],
        "length": page.with_unit(page.length(ray.length)),
        "end": page.with_unit(page.place(page.output(ray.point))),
        "normal": direction(ray.point[criterion.joints :]),
        "table": _criterion_table(page, ray.point),
    }


def _criterion_table(page: ReachPage, point: np.ndarray) -> str:
    criterion = page.criterion
    shares = (point[: criterion.joints] - criterion.centre) / criterion.radius
    cosines = zip(np.sqrt((1 - shares**2).clip(0)), criterion.limited, strict=True)
    pulls = zip(
        criterion.pulls(point[None])[0] / criterion.scales, page.linkage.moving, strict=True
    )
    rows = {"Value": page.pose(point, units=True)}
    if criterion.limited.any():
        rows[rf"$\cos {page.v}_i$"] = [decimal(c, 3) if on else r"\text{--}" for c, on in cosines]
    rows[rf"$\boldsymbol{{{page.xi}}}\cdot\mathbf J_i$"] = [
        page.with_unit(page.length(pull)) if link.revolute else decimal(pull, 3)
        for pull, link in pulls
    ]
    body = [[name, *_dollars(cells)] for name, cells in rows.items()]
    return table([["Joint", *_dollars(page.joints)]], body, "The criterion at the first point.")


def _dollars(formulae: Iterable[str]) -> list[str]:
    return [f"${formula}$" for formula in formulae]


def branches_view(page: ReachPage) -> dict[str, Any]:
    reach, arcs = page.reach, {curve.arc for curve in page.reach.curves}
    pinned = any(arc.face.pins for arc in arcs)
    plain = [j for j in page.lettered if not j.is_corner and _is_plain(page, j)]
    worked = {_kind(j): j for j in sorted(plain, key=lambda j: -len(j.arcs))[::-1]}
    spinning = (
        a
        for a in reach.atlas.arcs
        if not a.moves and np.ptp(a.points[:, : len(page.joints)], axis=0).max() > 0.1
    )
    return {
        "arcs": len(arcs),
        "families": len({arc.family for arc in arcs}),
        "closed": not any(arc.ends for arc in arcs),
        "points": len(reach.junctions),
        "listed": len(page.lettered),
        "corners": any(junction.is_corner for junction in page.lettered),
        "crossing": any(curve.kind not in ("outer", "hole") for curve in reach.curves),
        "pinned": pinned,
        "resting": sorted({page.with_unit(page.place(arc.outputs[0])) for arc in spinning}),
        "table": page.lettered and _points_table(page, not (pinned or page.linkage.is_large)),
        "examples": [_example(page, worked[k], k) for k in ("simple", "multiple") if k in worked],
    }


def _points_table(page: ReachPage, counted: bool) -> str:
    """The curves are counted only where every one was traced."""
    unit = f" (${page.unit_tex}$)"
    head = ["Point", "Kind", *["Curves"] * counted, *(n + unit for n in _dollars(page.outputs[:2]))]
    joints = zip(_dollars(page.joints), page.linkage.moving, strict=True)
    head += [name + unit * (not link.revolute) for name, link in joints]
    rows = [
        [
            letter(name),
            _kind(junction),
            *[str(len(junction.arcs))] * counted,
            *_dollars([*map(page.length, junction.place), *page.pose(junction.point)]),
        ]
        for junction, name in page.lettered.items()
    ]
    caption = "The bifurcation points" + ", and how many curves leave each" * counted + "."
    return table([head], rows, caption, 2)


def _is_plain(page: ReachPage, junction: Junction) -> bool:
    """Whether each of its tangents is that of one curve."""
    tangents = len(junction.nodes[0].branches)
    if page.reach.atlas.barriers_only:
        return junction.multiplicity == len(undecided(page.criterion, junction.point)) > 0
    return tangents == len(junction.arcs) and not any(arc.face.pins for arc in junction.arcs)


def _kind(junction: Junction) -> str:
    return "corner" if junction.is_corner else "multiple" if junction.multiplicity > 1 else "simple"


def _example(page: ReachPage, junction: Junction, kind: str) -> dict[str, Any]:
    criterion, (node, *_) = page.criterion, junction.nodes
    both, name = undecided(criterion, node.point), letter(page.lettered[junction])
    rows: list[list[str]] = []
    for face, tangent in node.branches:
        motion = page.motion(tangent)
        if abs(motion).max() > 1e-6:
            held = ", ".join(f"${q}$" for q in compress(page.joints, face.held)) or "none"
            rows.append([held, *(f"${decimal(part, 3)}$" for part in motion / abs(motion).max())])
    head = ["At a stop", *(rf"$\delta {q}$" for q in page.joints)]
    slides = "" if criterion.revolute.all() else f", in radians and {page.unit_name}"
    return {
        "name": name,
        "kind": kind,
        "both": [(page.joints[j], page.indices[j]) for j in both],
        "singular": junction.multiplicity > len(both),
        "count": len(rows),
        "table": table([head], rows, f"The tangents at {name}{slides}."),
    }
