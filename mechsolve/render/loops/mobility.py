"""The mobility count, the coordinates and Grashof's rule."""

from collections import Counter
from typing import Any

from mechsolve.derive.loops.pairs import Circuit
from mechsolve.model import dimensions as dim
from mechsolve.render.loops.page import LinkagePage
from mechsolve.render.sections.kinematics import coordinate
from mechsolve.render.tex import numbers
from mechsolve.simulate.loops.transmission import grashof


def view(page: LinkagePage) -> dict[str, Any]:
    chain, linkage, engine = page.analysis.chain, page.linkage, page.worked.engine
    return {
        "links": [(page.link(link), number) for link, number in chain.numbers.items()],
        "full": Counter(pair.kind for pair in chain.pairs if pair.freedoms == 1),
        "half": Counter(pair.kind for pair in chain.pairs if pair.freedoms == 2),
        "counted": chain.mobility,
        "mobility": engine.freedoms + len(linkage.motion),
        "coordinates": {q: coordinate(page, q) for q in linkage.owners},
        "four_bars": four_bars(page),
    }


def four_bars(page: LinkagePage) -> list[dict[str, Any]]:
    circuits = page.analysis.circuits if page.linkage.has_numbers else []
    return [_four_bar(page, circuit) for circuit in circuits if circuit.is_four_bar]


def _four_bar(page: LinkagePage, circuit: Circuit) -> dict[str, Any]:
    rule, unit = grashof(page.analysis, circuit, page.values), page.unit(dim.LENGTH)
    shortest, first, second, longest = (rule.lengths[link] / unit.in_si for link in rule.ordered)

    def added(one: float, other: float) -> str:
        one_, other_, both = (numbers.number(x, 4, trim=True) for x in (one, other, one + other))
        return f"{one_}+{other_}={numbers.with_unit(both, unit.text)}"

    return {
        "letters": "".join(page.drawing.letter(p.place) or "" for p in circuit.pairs if p.place),
        "kind": rule.kind,
        "margin": rule.margin,
        "shortest": page.link(rule.ordered[0]),
        "longest": page.link(rule.ordered[-1]),
        "extremes": added(shortest, longest),
        "others": added(first, second),
        "links": [page.link(link) for link in circuit.links],
    }
