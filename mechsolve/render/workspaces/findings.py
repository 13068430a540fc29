"""Which curves bound the region or bar the way, and the region's size."""

from typing import Any

import numpy as np

from mechsolve.numerics.workspaces.form import form_at
from mechsolve.render.tables import table
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.printer import BREAK
from mechsolve.render.workspaces.page import ReachPage, decimal, direction
from mechsolve.simulate.workspaces.curves import Curve
from mechsolve.simulate.workspaces.outline import Stretch
from mechsolve.simulate.workspaces.region import swept

AREA_DIGITS = 5


def posed(page: ReachPage) -> list[Stretch]:
    """A few stretches at which to draw the arm, far apart and of every kind."""
    chosen: list[Stretch] = []

    def merit(stretch: Stretch) -> float:
        own = _middle(stretch.longest)
        room = min((np.linalg.norm(own - _middle(other.longest)) for other in chosen), default=1.0)
        return round(float(room * min(stretch.longest.distances[-1], 0.6)), 5)

    for kind in ("barrier", "hole", "outer", "barrier", "outer"):
        left = [s for s in page.numbered if s.longest.kind == kind and s not in chosen]
        if left and len(chosen) < 3 and merit(best := max(left, key=merit)) > 0.03 * bool(chosen):
            chosen.append(best)
    return sorted(chosen, key=page.numbered.__getitem__)


def _middle(curve: Curve) -> np.ndarray:
    return curve.outputs[curve.middle]


def kinds_view(page: ReachPage) -> dict[str, Any]:
    by_kind = {stretch.longest.kind: stretch for stretch in posed(page)}
    worked = [(stretch.longest, page.numbered[stretch]) for stretch in by_kind.values()]
    crossable = [curve for curve in page.reach.curves if curve.kind == "crossable"]
    worked += [(max(crossable, key=lambda c: round(c.distances[-1], 5)), 0)] if crossable else []
    return {
        "examples": [found for curve, number in worked if (found := _example(page, curve, number))],
        "flat": any(curve.kind == "flat" for curve in page.reach.curves),
    }


def _example(page: ReachPage, curve: Curve, number: int) -> dict[str, Any] | None:
    criterion, point = page.criterion, curve.points[curve.middle].copy()
    point[criterion.joints :] *= curve.side or 1
    form = form_at(criterion, point[None])
    # At a stop, δq = ∓ r δv²/2.
    held = zip(form.pulls[0] * criterion.radius, page.indices, strict=True)
    terms = [(size, rf"\delta {page.v}_{{{index}}}^2") for size, index in held if size]
    bends = form.bends[0][form.bends[0] != 0]
    terms += [
        (size, f"{page.a}_{k}^2" if bends[1:].size else f"{page.a}^2")
        for k, size in enumerate(bends, 1)
    ]
    signs = {np.sign(size) for size, _ in terms}
    if signs != ({-1} if curve.side else {-1, 1}):
        return None
    parts = (
        "+" * bool(size > 0) + numbers.number(size * page.scale / 2, trim=True) + rf"\,{square}"
        for size, square in terms
    )
    return {
        "kind": curve.kind,
        "number": number,
        "pose": page.settings(point),
        "place": page.with_unit(page.place(_middle(curve))),
        "normal": direction(point[criterion.joints :]),
        "rise": BREAK.join(parts).removeprefix("+"),
        "single": len(terms) == 1,
    }


def size_view(page: ReachPage) -> dict[str, Any]:
    reach, unit = page.reach, page.unit.in_si
    area = page.with_unit(numbers.number(reach.area / unit**2, AREA_DIGITS, trim=True), 2)
    low, high = np.reshape(reach.bounds, (2, 2)) / page.linkage.size
    spans = (
        rf"{page.with_unit(page.length(a))}\le {name}\le {page.with_unit(page.length(b))}"
        for name, a, b in zip(page.outputs, low, high, strict=False)
    )
    return {
        "area": Line(page.area, area),
        "spans": list(spans),
        "parts": len(reach.region.geoms),
        "holes": len(reach.holes),
        "barriers": len(page.barriers),
    }


def region_view(page: ReachPage) -> dict[str, Any]:
    places = AREA_DIGITS - 1 - int(np.floor(np.log10(page.reach.region.area * page.scale**2)))
    edges = [
        [*_cells(page, stretch), f"${decimal(swept(stretch.line) * page.scale**2, places)}$"]
        for ring in page.rings
        for stretch in ring
    ]
    inner = [[*_cells(page, s), _blocked(s)] for s in page.numbered if s.longest.kind == "barrier"]
    head, unit = ["No.", "Ends", "At a stop", "Shape"], numbers.unit(page.unit.text)
    share = f"Share (${numbers.unit(page.unit.text + '^2')}$)"
    return size_view(page) | {
        "edges": table([[*head, share]], edges, f"The boundary, with lengths in ${unit}$.", 4),
        "inner": inner and table([[*head, "Blocked"]], inner, "The barriers inside the region.", 5),
        "listed": len(inner),
        "posed": [page.numbered[stretch] for stretch in posed(page)],
        "hole_edges": [n for s, n in page.numbered.items() if s.longest.kind == "hole"],
    }


def _cells(page: ReachPage, stretch: Stretch) -> list[str]:
    curve, shape = stretch.longest, stretch.shape
    ends = (
        "closed"
        if stretch.closed
        else " to ".join(page.named(end, stretch) for end in stretch.line[[0, -1]])
    )
    stops = [
        f"{q}^{{{'-' if stop < 0 else '+'}}}"
        for q, stop in zip(map(_bare, page.joints), curve.arc.face.stops, strict=True)
        if stop
    ]
    words = {"line": "straight", "curve": "curved"}.get(shape.kind) or (
        f"radius ${page.length(shape.radius)}$ about ${page.place(shape.centre)}$"
    )
    return [
        str(page.numbered[stretch]),
        ends,
        "$" + r"\ ".join(stops) + "$" if stops else "none",
        words,
    ]


def _bare(symbol: str) -> str:
    """So that it can take a superscript."""
    return f"{{{symbol}}}" if "^" in symbol or "'" in symbol else symbol


def _blocked(stretch: Stretch) -> str:
    curve = stretch.longest
    normal = curve.normals[curve.middle]
    if stretch.shape.kind == "arc":
        return "outward" if normal @ (_middle(curve) - stretch.shape.centre) > 0 else "inward"
    return f"${direction(np.round(normal, 2))}$"
