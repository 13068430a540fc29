"""Which curves bound the region or bar the way, and the region's size."""

from typing import Any

import numpy as np

from mechsolve.numerics.workspaces.form import form_at
from mechsolve.render.tables import table
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.printer import BREAK
from mechsolve.render.workspaces.page import ReachPage, decimal, direction
from mechsolve.simulate.workspaces.outline import Stretch, alone
from mechsolve.simulate.workspaces.region import swept

AREA_DIGITS = 5


def posed(page: ReachPage) -> list[Stretch]:
    """A few stretches at which to draw the arm, far apart and of every kind."""
    chosen: list[Stretch] = []

    def merit(stretch: Stretch) -> float:
        own = page.output(stretch.sample)
        gaps = (np.linalg.norm(own - page.output(other.sample)) for other in chosen)
        return round(float(min(gaps, default=1.0) * min(stretch.length, 0.6)), 5)

    for kind in ("barrier", "hole", "outer", "barrier", "outer"):
        left = [s for s in page.numbered if s.kind == kind and s not in chosen]
        if left and len(chosen) < 3 and merit(best := max(left, key=merit)) >= 0.03 * bool(chosen):
            chosen.append(best)
    return sorted(chosen, key=page.numbered.__getitem__)


def kinds_view(page: ReachPage) -> dict[str, Any]:
    worked = list({stretch.kind: stretch for stretch in posed(page)}.values())
    crossable = [alone(c, page.scale) for c in page.reach.curves if c.kind == "crossable"]
    worked += sorted(crossable, key=lambda stretch: round(stretch.length, 5))[-1:]
    examples = [found for stretch in worked if (found := _example(page, stretch))]
    return {"examples": examples, "flat": any(c.kind == "flat" for c in page.reach.curves)}


def _example(page: ReachPage, stretch: Stretch) -> dict[str, Any] | None:
    """None where the terms' signs alone do not decide, since some motions are one-sided."""
    criterion, point = page.criterion, stretch.sample
    form = form_at(criterion, point[None])
    # At a stop, δq = ∓ r δv²/2.
    held = zip(form.pulls[0] * criterion.radius, page.indices, strict=True)
    terms = [(size, rf"\delta {page.v}_{{{index}}}") for size, index in held if size]
    pressing, motions = bool(terms), []
    for k, place in enumerate(np.flatnonzero(form.bends[0]), 1):
        name = f"{page.a}_{k}" if np.count_nonzero(form.bends) > 1 else page.a
        mode = page.motion(form.modes[0, place])
        largest = mode[abs(mode).round(9).argmax()]
        terms.append((form.bends[0, place] / largest**2, name))
        motions.append(rf"{name}\,{direction(mode / largest)}")
    if {np.sign(size) for size, _ in terms} != ({-1, 1} if stretch.kind == "crossable" else {-1}):
        return None
    sizes = [numbers.number(size * page.scale / 2, trim=True) for size, _ in terms]
    parts = [rf"{size}\,{name}^2" for size, (_, name) in zip(sizes, terms, strict=True)]
    return {
        "kind": stretch.kind,
        "number": page.numbered.get(stretch),
        "pose": page.settings(point),
        "place": page.with_unit(page.place(page.output(point))),
        "normal": direction(point[criterion.joints :]),
        "rise": f"{BREAK}+".join(parts).replace("+-", "-"),
        "single": len(terms) == 1,
        "pressing": pressing,
        "motion": r"+\allowbreak ".join(motions),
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
    inner = [[*_cells(page, s), _blocked(page, s)] for s in page.numbered if s.kind == "barrier"]
    head = ["No.", "Ends", *["At a stop"] * bool(page.criterion.limited.any()), "Shape"]
    share = f"Share (${numbers.unit(page.unit.text + '^2')}$)"
    caption = f"The boundary, with lengths in {page.unit_name}."
    return size_view(page) | {
        "edges": table([[*head, share]], edges, caption, len(head)),
        "inner": inner and table([[*head, "Blocked"]], inner, "The barriers inside the region.", 5),
        "listed": len(inner),
        "posed": [page.numbered[stretch] for stretch in posed(page)],
        "hole_edges": [number for s, number in page.numbered.items() if s.kind == "hole"],
    }


def _cells(page: ReachPage, stretch: Stretch) -> list[str]:
    shape, ends = stretch.shape, (page.named(end, stretch) for end in stretch.line[[0, -1]])
    marks = {-1: "^-", 1: "^+"}
    held = [
        _bare(q) + marks[stop] for q, stop in zip(page.joints, stretch.stops, strict=True) if stop
    ]
    stops = "$" + r"\ ".join(held) + "$" if held else "none"
    arc = f"radius ${page.length(shape.radius)}$ about ${page.place(shape.centre)}$"
    return [
        str(page.numbered[stretch]),
        "closed" if stretch.closed else " to ".join(ends),
        *[stops] * bool(page.criterion.limited.any()),
        {"line": "straight", "arc": arc, "curve": "curved"}[shape.kind],
    ]


def _bare(symbol: str) -> str:
    """So that it can take a superscript."""
    return f"{{{symbol}}}" if "^" in symbol or "'" in symbol else symbol


def _blocked(page: ReachPage, stretch: Stretch) -> str:
    normal = stretch.sample[page.criterion.joints :][:2]
    if stretch.shape.kind == "arc":
        radial = page.output(stretch.sample) - stretch.shape.centre
        return "outward" if normal @ radial > 0 else "inward"
    return f"toward ${direction(np.round(normal / np.linalg.norm(normal), 2))}$"
