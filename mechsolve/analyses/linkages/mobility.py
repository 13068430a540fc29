"""The mobility count, the coordinates and Grashof's rule."""

from collections import Counter
from dataclasses import dataclass

from sympy import Symbol

from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.analyses.statement.coordinates import described
from mechsolve.derive.loops.pairs import Circuit
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import Closure, LinkConstraint
from mechsolve.model.quantities import Unit
from mechsolve.simulate.loops.transmission import grashof


@dataclass(frozen=True)
class LoopCoordinate:
    """The distance along a slot, or the angle of a light link."""

    symbol: Name
    start: Phrase
    end: Phrase
    surface: str | None = None
    quarters: int | None = None  # of an angle's datum, counter-clockwise from the right
    clockwise: bool = False


@dataclass(frozen=True)
class FourBar:
    pins: list[Name | None]
    links: list[Phrase]  # the frame, the input, the coupler and the output
    shortest: Phrase
    extremes: Step  # s + l
    others: Step  # p + q
    margin: int  # the sign of p + q − s − l
    kind: str


@dataclass(frozen=True)
class MobilityView(View):
    template = "linkages/mobility"

    links: list[tuple[Phrase, int]]
    full: dict[str, int]  # how many pairs of each kind leave one freedom
    half: dict[str, int]  # and two
    counts: list[Step]  # n, j₁ and j₂
    kutzbach: Step
    redundant: int
    mobility: int
    loops: int
    moves: bool
    prescribed: Phrase | None
    freedoms: int
    independent: Phrase | None
    dependent: Phrase | None
    loop_coordinates: list[LoopCoordinate]
    four_bars: list[FourBar]


@dataclass(frozen=True)
class MobilityKey(View):
    template = "linkages/mobility-key"

    mobility: int
    kinds: list[str]


def view(page: LinkagePage) -> MobilityView:
    chain, linkage = page.analysis.chain, page.linkage
    full, half = (Counter(p.kind for p in chain.pairs if p.freedoms == k) for k in (1, 2))
    mobility = page.worked.engine.freedoms + len(linkage.motion)
    counts = [
        Name("n", means=len(chain.numbers)),
        Name("j", "1", means=full.total()),
        Name("j", "2", means=half.total()),
    ]
    kutzbach = _kutzbach(page, *counts)
    dependent = [q for q in linkage.dependent if q in linkage.owners]
    circuits = page.analysis.circuits if linkage.has_numbers else []
    return MobilityView(
        links=[(page.link(link), number) for link, number in chain.numbers.items()],
        full=full,
        half=half,
        counts=[page.step(name, m.of(name.means), on=page.given) for name in counts],
        kutzbach=kutzbach,
        redundant=mobility - chain.mobility,
        mobility=mobility,
        loops=len(page.loops),
        moves=linkage.moves,
        prescribed=described(page, linkage.motion, True) if linkage.motion else None,
        freedoms=len(linkage.independent),
        independent=described(page, linkage.independent, True) if linkage.independent else None,
        dependent=described(page, dependent, True) if dependent else None,
        loop_coordinates=[
            _loop_coordinate(page, *pair) for pair in linkage.loop_coordinates.items()
        ],
        four_bars=[_four_bar(page, circuit) for circuit in circuits if circuit.is_four_bar],
    )


def key(section: MobilityView) -> MobilityKey:
    return MobilityKey(section.mobility, [bar.kind for bar in section.four_bars])


def _kutzbach(page: LinkagePage, n: Name, full: Name, half: Name) -> Step:
    """It must come to the joints' coordinates less the equations of constraint."""
    law, counted = 3 * (n - 1) - 2 * full, 3 * m.of(n.means - 1) - 2 * m.of(full.means)
    if half.means:
        law, counted = law - half, counted - half.means
    count = len(page.linkage.owners) - len(page.linkage.constraint_equations)
    return page.step(law, counted, m.of(count), on=page.given)


def _loop_coordinate(page: LinkagePage, q: Symbol, closure: Closure) -> LoopCoordinate:
    start, end = map(page.point, closure.ends)
    if isinstance(closure, LinkConstraint):
        return LoopCoordinate(page.name(q), start, end, None, closure.datum % 4, closure.sense < 0)
    return LoopCoordinate(page.name(q), start, end, page.surface(closure))


def _four_bar(page: LinkagePage, circuit: Circuit) -> FourBar:
    """The sums are compared with the distances between the pins of the Cartesian model."""
    rule, unit = grashof(page.analysis, circuit, page.values), page.unit(dim.LENGTH)
    s, p, q, l = (rule.lengths[link] for link in rule.ordered)
    places = [pair.place for pair in circuit.pairs if pair.place]
    pins = list(map(page.worked.engine.start.position, places))
    spans = sorted(abs(pins[k] - pins[k - 1]) for k in range(4))

    def added(one: float, other: float, true: float) -> Step:
        parts = (numbers.quantity(x, Unit("", unit.in_si), 4, True) for x in (one, other))
        whole = numbers.quantity(true, unit, 4, True)
        return page.step(m.add(*parts), whole, on=page.at_start)

    extremes, others = added(s, l, spans[0] + spans[3]), added(p, q, spans[1] + spans[2])
    relation = {1: "<", 0: "=", -1: ">"}[rule.margin]
    page.step(extremes.members[1], others.members[1], relations=[relation], on=page.at_start)
    return FourBar(
        pins=list(map(page.letter, places)),
        links=list(map(page.link, circuit.links)),
        shortest=page.link(rule.ordered[0]),
        extremes=extremes,
        others=others,
        margin=rule.margin,
        kind=rule.kind,
    )
