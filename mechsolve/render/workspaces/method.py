"""The criterion, the first point, and the bifurcations."""

from itertools import compress
from typing import Any

import numpy as np

from mechsolve.derive.arms.task import TaskJacobian
from mechsolve.numerics.workspaces.branching import undecided
from mechsolve.render.tables import table
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import LINE, Line, column, matrix
from mechsolve.render.workspaces.page import ReachPage, decimal, degrees, direction, letter
from mechsolve.simulate.workspaces.reach import Junction

MOST_TERMS = 30  # of the tool's position, for it to be printed


def criterion_view(page: ReachPage) -> dict[str, Any]:
    linkage, sheet = page.linkage, page.sheet
    idle = [link.coordinate for link in linkage.links if link not in linkage.moving]
    return {
        "idle": sheet.symbols(idle),
        "changes": [
            _change(page, place) for place in np.flatnonzero(page.criterion.limited).tolist()
        ],
        "wide": sheet.symbols(
            [link.coordinate for link in linkage.moving if linkage.ignores_stops(link)]
        ),
        "free": [f"${q}$" for q in compress(page.joints, ~page.criterion.limited)],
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
    short = determinant and len(determinant.opened()) <= MOST_TERMS // 3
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
    shares = (ray.point[: criterion.joints] - criterion.centre) / criterion.radius
    cosines = np.sqrt((1 - shares**2).clip(0))
    pulls = criterion.pulls(ray.point[None])[0] / criterion.scales
    revolute = criterion.chain.revolute
    rows = [
        ["Value", *page.pose(ray.point, units=True)],
        [
            rf"$\cos {page.v}_i$",
            *(
                decimal(c, 3) if on else r"\text{--}"
                for c, on in zip(cosines, criterion.limited, strict=True)
            ),
        ],
        [
            rf"$\boldsymbol{{{page.xi}}}\cdot\mathbf J_i$",
            *(
                page.with_unit(page.length(p)) if turns else decimal(p, 3)
                for p, turns in zip(pulls, revolute, strict=True)
            ),
        ],
    ]
    rows = [
        [row[0], *(f"${cell}$" for cell in row[1:])]
        for row in rows
        if criterion.limited.any() or row is not rows[1]
    ]
    return {
        "ray": ray,
        "pose": page.settings(ray.poses[0]),
        "start": page.with_unit(page.place(ray.start)),
        "heading": ("+" if ray.heading[axis] > 0 else "-") + page.axes[axis],
        "length": page.with_unit(page.length(ray.length)),
        "end": page.with_unit(page.place(page.output(ray.point))),
        "normal": direction(ray.point[criterion.joints :]),
        "table": table(
            [["Joint", *(f"${q}$" for q in page.joints)]], rows, "The criterion at the first point."
        ),
    }


def branches_view(page: ReachPage) -> dict[str, Any]:
    reach, unit = page.reach, f"(${numbers.unit(page.unit.text)}$)"
    kinds = {junction: _kind(junction) for junction in page.lettered}
    slides = ["" if link.revolute else unit for link in page.linkage.moving]
    head = ["Point", "Kind", "Curves", *(f"${name}$ {unit}" for name in page.outputs[:2])]
    head += [f"${q}$ {own}".strip() for q, own in zip(page.joints, slides, strict=True)]
    rows = []
    for junction, name in page.lettered.items():
        cells = [*map(page.length, junction.place), *page.pose(junction.point)]
        rows.append(
            [letter(name), kinds[junction], str(len(junction.arcs)), *(f"${c}$" for c in cells)]
        )
    plain = [j for j, kind in kinds.items() if kind != "corner" and _is_plain(page, j)]
    worked = {kinds[j]: j for j in sorted(plain, key=lambda j: -len(j.arcs))[::-1]}
    arcs = {curve.arc for curve in reach.curves}
    caption = "The bifurcation points, and how many curves leave each."
    return {
        "arcs": len(arcs),
        "families": len({arc.family for arc in arcs}),
        "points": len(reach.junctions),
        "listed": len(rows),
        "kinds": set(kinds.values()),
        "crossing": any(curve.kind not in ("outer", "hole") for curve in reach.curves),
        "pinned": any(arc.face.pins for arc in arcs),
        "table": rows and table([head], rows, caption, 2),
        "examples": [
            _example(page, worked[kind], kind) for kind in ("simple", "multiple") if kind in worked
        ],
    }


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
    slides = (
        "" if criterion.chain.revolute.all() else f", in rad and ${numbers.unit(page.unit.text)}$"
    )
    return {
        "name": name,
        "kind": kind,
        "both": [(page.joints[j], page.indices[j]) for j in both],
        "singular": junction.multiplicity > len(both),
        "count": len(rows),
        "table": table([head], rows, f"The tangents at {name}{slides}."),
    }
