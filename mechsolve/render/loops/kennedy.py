"""The section on instant centres: how each is found, and the angular speeds that they give."""

from typing import Any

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
        "ratio": _ratio(page, centres),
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
            omega = page.turn(link).omega
            size = rf"\lvert {page.tex(-omega if omega.negative else omega)}\rvert"
            return {
                "link": page.link(link),
                "name": name,
                "number": number,
                "line": Line(size, "=".join(forms)),
            }
    return None


def _length(page: LinkagePage, length: float) -> str:
    return numbers.quantity(length, page.kinematic_unit(dim.LENGTH))


def _ratio(page: LinkagePage, centres: Centres) -> dict[str, Any] | None:
    """The input and the output have one velocity at their centre, which relates their speeds."""
    common = centres.found.get(centres.across or (0, 0))
    if common is None or not common.lines or not common.is_finite:
        return None
    circuits = page.analysis.circuits
    links = circuits[0].links[1], circuits[-1].links[-1]
    own = [centres.found.get((1, centres.numbers[link])) for link in links]
    held = [centre for centre in own if centre and centre.pair]
    if len(held) < 2 or not any(centre.is_finite for centre in held):
        return None
    arms = [abs(centre.place - common.place) if centre.is_finite else None for centre in held]
    if any(arm is not None and arm < 1e-6 * common.size for arm in arms):
        return None
    name = centre_name(common.key)
    speeds = [rf"\omega_{{{c.key[1]}}}" if c.is_finite else f"v_{{{c.key[1]}}}" for c in held]
    spans = [rf"\overline{{{centre_name(c.key)}{name}}}" if c.is_finite else "1" for c in held]
    lengths = ["1" if arm is None else _length(page, arm) for arm in arms]
    ratio, turns = (arms[0] or 1) / (arms[1] or 1), all(arms)
    forms = [a if b == "1" else rf"\frac{{{a}}}{{{b}}}" for a, b in (spans, lengths)]
    forms += [numbers.number(ratio)] * turns
    return {
        "name": name,
        "links": [page.link(link) for link in links],
        "line": Line(rf"\left|\frac{{{speeds[1]}}}{{{speeds[0]}}}\right|", "=".join(forms)),
        "advantage": numbers.number(1 / ratio) if turns else None,
    }
