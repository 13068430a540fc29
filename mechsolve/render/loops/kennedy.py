"""The section on instant centres: how each is found, and the angular speeds that they give."""

from typing import Any

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum
from mechsolve.derive.loops.pairs import Link, Pair
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND, Place
from mechsolve.render.loops.centres import centre_name, centres_figure
from mechsolve.render.loops.page import LinkagePage
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Line
from mechsolve.simulate.loops.centres import Centre, Centres


def view(page: LinkagePage) -> dict[str, Any]:
    centres = page.worked.centres
    assert centres is not None
    figure, beyond = centres_figure(page.drawing, centres)
    wanted, count = centres.wanted(), len(centres.numbers)
    origin = _origin(page)
    return {
        "count": count,
        "all": count * (count - 1) // 2,
        "seen": [_seen(page, centre) for centre in wanted if centre.pair],
        "found": [_found(page, centre, origin) for centre in wanted if centre.lines],
        "origin": page.point(origin) if page.drawing.letter(origin) else "the origin",
        "unit": numbers.unit(page.unit(dim.LENGTH).text),
        "beyond": [f"${centre_name(centre.key)}$" for centre in beyond],
        "figure": figure.tikz,
        "uses": list(filter(None, (_use(page, centres, link) for link in centres.numbers))),
    }


def _origin(page: LinkagePage) -> Place:
    fixed = (b.joint.to for b in page.linkage.children(GROUND) if page.drawing.letter(b.joint.to))
    return next(fixed, Place(GROUND))


def _seen(page: LinkagePage, centre: Centre) -> dict[str, Any]:
    assert centre.pair is not None
    place = centre.pair.place if centre.pair.kind == "pin" else None
    return {
        "name": centre_name(centre.key),
        "kind": centre.pair.kind,
        "letter": place and page.drawing.letter(place),
    }


def _found(page: LinkagePage, centre: Centre, origin: Place) -> dict[str, Any]:
    offset = centre.place - page.derivation.newton_euler.movement.position(origin).at(page.values)
    unit = page.unit(dim.LENGTH).in_si
    return {
        "name": centre_name(centre.key),
        "lines": [
            f"the normal to the slot at {page.point(line.place or origin)}"
            if isinstance(line, Pair)
            else f"${''.join(map(centre_name, line))}$"
            for line in centre.lines
        ],
        "place": [
            numbers.number(part / unit * (abs(part) > 1e-9 * centre.size))
            for part in (offset.real, offset.imag)
        ]
        if centre.is_finite
        else None,
    }


def _use(page: LinkagePage, centres: Centres, link: Link) -> dict[str, Any] | None:
    """A link that is not pinned to the frame turns about its centre with it."""
    centre = centres.found.get((1, centres.numbers[link]))
    if centre is None or not centre.lines:
        return None
    if not centre.is_finite:
        return {"link": page.link(link), "name": centre_name(centre.key), "line": None}
    movement, number = page.derivation.newton_euler.movement, centres.numbers[link]
    pins = (
        p.place
        for p in page.analysis.chain.pairs
        if link in p.links and p.kind == "pin" and p.place
    )
    for place in pins:
        speed = abs(movement.velocity(place).at(page.values))
        radius = abs(movement.position(place).at(page.values) - centre.place)
        if radius > 1e-6 * centre.size and speed > 1e-12:
            letter, name = page.drawing.letter(place), centre_name(centre.key)
            forms = [
                rf"\frac{{v_{{{letter}}}}}{{\overline{{{name}{letter}}}}}",
                rf"\frac{{{page.quantity(speed, dim.SPEED)}}}{{{_length(page, radius)}}}",
                page.quantity(speed / radius, dim.RATE),
            ]
            omega = _omega(page, link)
            size = rf"\lvert {page.tex(-omega if omega.negative else omega)}\rvert"
            return {
                "link": page.link(link),
                "name": name,
                "number": number,
                "line": Line(size, "=".join(forms)),
            }
    return None


def _length(page: LinkagePage, length: float) -> str:
    return numbers.quantity(length, page.linkage.units.coherent(dim.LENGTH))


def _omega(page: LinkagePage, link: Link) -> Sum:
    if isinstance(link, str):
        return page.derivation.newton_euler.movement.omega(link)
    return Sum.of(dot(page.linkage.closures[link].extra))
