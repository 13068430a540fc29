"""The instant centres: how each is found, and the angular speeds that they give.

Kennedy's lines place the centres. Each number is compared with what the velocities say.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from mechsolve.algebra.numeric import evaluate
from mechsolve.analyses.linkages.meanings import motion_of, size_of, turning_of
from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.analyses.linkages.rates import turn_of
from mechsolve.derive.loops.pairs import Link, Pair
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Math, Name, Number
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Reference
from mechsolve.figures.linkages import centres_figure
from mechsolve.figures.linkages.centre_layout import centre_layout, centre_name
from mechsolve.figures.trees.terms import Order
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.quantities import Unit
from mechsolve.simulate.loops.centres import DISTINCT, Centre, Centres
from mechsolve.verify.steps import Domain

CLOSELY = 1e-5  # a far centre is where two nearly parallel lines cross
SLOWEST = 1e-4  # of the fastest link's turning; two links that part more slowly fix no centre


@dataclass(frozen=True)
class Seen:
    """A centre that a pair shows by inspection."""

    name: Name
    kind: str
    letter: Name | None


@dataclass(frozen=True)
class Found:
    name: Name
    lines: list[Phrase]
    place: list[Step]  # empty, if it is at infinity


@dataclass(frozen=True)
class Use:
    """A link that is not pinned to the frame turns about its centre with it."""

    link: Phrase
    centre: Name
    speed: Step | None  # None, if the centre is at infinity


@dataclass(frozen=True)
class Ratio:
    centre: Name
    links: list[Phrase]  # the input and the output
    ratio: Step
    advantage: Step | None


@dataclass(frozen=True)
class CentresView(View):
    template = "linkages/centres"

    links: int
    seen: list[Seen]
    found: list[Found]
    origin: Name | None
    unit: Unit
    figure: Figure
    figure_ref: Reference
    beyond: list[Name]
    uses: list[Use]
    ratio: Ratio | None


def view(page: LinkagePage) -> CentresView:
    centres = page.worked.centres
    assert centres is not None
    layout, wanted = centre_layout(page.drawing, centres), centres.wanted()
    pivots = (body.joint.to for body in page.linkage.children(GROUND))
    origin = next(filter(page.letter, pivots), Place(GROUND))
    return CentresView(
        links=len(centres.numbers),
        seen=[_seen(page, centre, centre.pair) for centre in wanted if centre.pair],
        found=[_found(page, centres, centre, origin) for centre in wanted if centre.lines],
        origin=page.letter(origin),
        unit=page.unit(dim.LENGTH),
        figure=centres_figure(page.drawing, layout),
        figure_ref=Reference(page.label("figure", "centres")),
        beyond=[centre_name(centre.key) for centre in layout.beyond],
        uses=[own for link in centres.numbers if (own := _use(page, centres, link))],
        ratio=_ratio(page, centres),
    )


def _seen(page: LinkagePage, centre: Centre, pair: Pair) -> Seen:
    letter = page.letter(pair.place) if pair.kind == "pin" and pair.place else None
    return Seen(centre_name(centre.key), pair.kind, letter)


def _found(page: LinkagePage, centres: Centres, centre: Centre, origin: Place) -> Found:
    lines = [
        Phrase("linkages.slot_normal", point=page.point(line.place or origin))
        if isinstance(line, Pair)
        else Phrase("linkages.letters", names=tuple(map(centre_name, line)))
        for line in centre.lines
    ]
    if not centre.is_finite:
        return Found(centre_name(centre.key), lines, [])
    offset = centre.place - page.derivation.newton_euler.movement.position(origin).at(page.values)
    true = _by_velocities(page, centres, centre) - page.worked.engine.start.position(origin)
    unit, scale = Unit("", page.unit(dim.LENGTH).in_si), max(abs(true), page.size)
    on = Domain.at(page.values, tolerance=CLOSELY)

    def part(name: Name, value: float) -> Step:
        number = numbers.quantity(value if abs(value) > 1e-9 * scale else 0.0, unit)
        return page.step(name, number, on=on, scale=scale)

    x, y = Name("x", means=true.real), Name("y", means=true.imag)
    return Found(centre_name(centre.key), lines, [part(x, offset.real), part(y, offset.imag)])


def _by_velocities(page: LinkagePage, centres: Centres, centre: Centre) -> complex:
    """Where its two links move alike. If they do so everywhere, Kennedy's place will serve."""
    values, links = centres.values, {number: link for link, number in centres.numbers.items()}

    def motion(link: Link) -> tuple[complex, float]:
        """The velocity of the link's point that is passing the origin, and its ω."""
        place = Place(link) if isinstance(link, str) else page.linkage.closures[link].ends[0]
        omega = evaluate(turning_of(page, link, Order.VELOCITY), values)
        r, v = (motion_of(page, place, own).at(values) for own in (Order.POSITION, Order.VELOCITY))
        return v - 1j * omega * r, omega

    (v, omega), (other_v, other_omega) = (motion(links[number]) for number in centre.key)
    fastest = max(abs(centres.turning(link)) for link in centres.numbers)
    if abs(omega - other_omega) <= SLOWEST * max(fastest, 1.0):
        return centre.place
    return 1j * (v - other_v) / (omega - other_omega)


def _put_in(page: LinkagePage, value: float, dimension: Dimension) -> Number:
    return numbers.quantity(value, page.kinematic_unit(dimension), numbers.GIVEN, trim=True)


def _use(page: LinkagePage, centres: Centres, link: Link) -> Use | None:
    centre = centres.found.get((1, centres.numbers[link]))
    if centre is None or not centre.lines:
        return None
    name, movement = centre_name(centre.key), page.derivation.newton_euler.movement
    if not centre.is_finite:
        return Use(page.link(link), name, None)
    pairs = (pair for pair in page.analysis.chain.pairs if link in pair.links)
    for place in (pair.place for pair in pairs if pair.kind == "pin" and pair.place):
        speed = page.cleaned(abs(movement.velocity(place).at(page.values)), dim.SPEED)
        radius = abs(movement.position(place).at(page.values) - centre.place)
        if radius > 1e-4 * centre.size and speed and (letter := page.letter(place)):
            omega = turn_of(page, link).omega
            v = Name("v", letter, means=size_of(motion_of(page, place, Order.VELOCITY)))
            step = page.step(
                m.Absolute(page.inline(-omega if omega.negative else omega)),
                v / m.Segment((name, letter), radius),
                _put_in(page, speed, dim.SPEED) / _put_in(page, radius, dim.LENGTH),
                page.quantity(speed / radius, dim.RATE),
                on=Domain.at(page.values, tolerance=CLOSELY),
                scale=1e-3 * page.usual(dim.RATE),
            )
            return Use(page.link(link), name, step)
    return None


def _ratio(page: LinkagePage, centres: Centres) -> Ratio | None:
    """The input and the output have one velocity at their centre, which relates their speeds."""
    common = centres.found.get(centres.across or (0, 0))
    if common is None or not common.lines or not common.is_finite:
        return None
    circuits, name = page.analysis.circuits, centre_name(common.key)
    links = [circuits[0].links[1], circuits[-1].links[-1]]
    own = [centres.found.get((1, centres.numbers[link])) for link in links]
    held = [centre for centre in own if centre and centre.pair]
    arms = {k: abs(c.place - common.place) for k, c in enumerate(held) if c.is_finite}
    if len(held) < 2 or not arms or min(arms.values()) < DISTINCT * common.size:
        return None
    driver, output = (_speed(page, *pair) for pair in zip(links, held, strict=True))
    spans = {k: m.Segment((centre_name(held[k].key), name), arm) for k, arm in arms.items()}
    lengths = {k: _put_in(page, arm, dim.LENGTH) for k, arm in arms.items()}
    members = [m.Absolute(output / driver), _over(spans), _over(lengths)]
    on, advantage = Domain.at(centres.values, tolerance=CLOSELY), None
    if len(arms) == 2:
        members.append(numbers.number(arms[0] / arms[1]))
        torques = page.step(m.Absolute(driver / output), numbers.number(arms[1] / arms[0]), on=on)
        advantage = torques.member(1)
    return Ratio(name, list(map(page.link, links)), page.step(*members, on=on), advantage)


def _speed(page: LinkagePage, link: Link, centre: Centre) -> Name:
    """ω of a link that turns about a point of the frame, and v of one that slides."""
    number = str(centre.key[1])
    if centre.is_finite:
        return Name("omega", number, means=turning_of(page, link, Order.VELOCITY))
    return Name("v", number, means=size_of(motion_of(page, Place(str(link)), Order.VELOCITY)))


def _over(arms: Mapping[int, Math]) -> Math:
    """The input's arm over the output's. A link that slides has none."""
    top = arms.get(0, m.of(1))
    return top / arms[1] if 1 in arms else top
