"""What each coordinate measures. The words are in `words/en/coordinates.j2`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import ZERO
from mechsolve.algebra.trig import quarter_turns
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.trees.page import TreePage
from mechsolve.document.mathematics import Name
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND
from mechsolve.model.joints import Path
from mechsolve.model.mechanism import Body

# Any other joint's coordinate is described in general words.
_DESCRIBED = ("pin", "slider", "pin-slider", "rolling", "skidding", "track", "polar", "free")
_WITHOUT_A_LINE = ("disk", "hoop", "sphere", "block", "plate")


class Measures(StrEnum):
    ANGLE = auto()  # of the body, or of the line to it from `pivot`
    RADIUS_ANGLE = auto()  # on a circular wire
    TURN = auto()
    RADIUS = auto()  # the distance from `pivot`
    TRAVEL = auto()  # level or upright
    SLOPE = auto()
    ALONG_PARENT = auto()
    WIRE = auto()
    SOME_ANGLE = auto()
    SOME_DISTANCE = auto()


@dataclass(frozen=True)
class Coordinate:
    symbol: Name
    measures: Measures
    body: Noun
    parent: Noun | None  # if it is measured from a body, and not from the ground
    pivot: Phrase | None = None
    clockwise: bool = False
    # Of an angle's datum or of a travel: quarter turns, counter-clockwise from the right.
    quarters: int | None = None
    datum: Step | None = None  # an angle's, if it slants
    rises: bool = False


def described(page: TreePage, names: Iterable[Symbol], of_links: bool = False) -> Phrase:
    """As in "θ, the angle of the rod, clockwise from the vertical; and x, the travel of ..."."""
    facts = tuple(coordinate(page, q) for q in names)
    return Phrase("coordinates.of_links" if of_links else "coordinates.listed", coordinates=facts)


def coordinate(page: TreePage, q: Symbol) -> Coordinate:
    body, is_angle = page.mechanism.owners[q], page.mechanism.coordinates[q] == dim.ANGLE
    parent = None if body.parent == GROUND else page.noun(body.parent)
    measures = Measures.SOME_ANGLE if is_angle else Measures.SOME_DISTANCE
    general = Coordinate(page.name(q), measures, page.noun(body), parent)
    if isinstance(body.joint, Path):
        if (radial := body.joint.radial_angle()) is None:
            return replace(general, measures=Measures.WIRE)
        return replace(
            general,
            measures=Measures.RADIUS_ANGLE,
            clockwise=radial.diff(q).negative,
            quarters=quarter_turns(radial)[1],
        )
    if body.joint.kind not in _DESCRIBED:
        return general
    return (_angle if is_angle else _distance)(page, q, body, general)


def _angle(page: TreePage, q: Symbol, body: Body, general: Coordinate) -> Coordinate:
    joint, travel = body.joint, page.derivation.newton_euler.movement.travels[body.name]
    swing = (travel.frame if joint.kind == "track" else travel.body).omega
    turn = replace(general, measures=Measures.TURN, clockwise=swing.diff(dot(q)).negative)
    if joint.kind in ("rolling", "skidding", "free"):
        return turn
    if not getattr(joint, "relative", False):
        turn = replace(turn, parent=None)
    by_line = joint.kind in ("track", "polar")
    if body.shape.kind in _WITHOUT_A_LINE and not by_line:
        return turn
    datum = getattr(joint, "datum", ZERO)
    rest, quarters = quarter_turns(datum)
    return replace(
        turn,
        measures=Measures.ANGLE,
        pivot=page.point(joint.to) if by_line else None,
        quarters=None if rest else quarters,
        datum=page.mention(datum) if rest else None,
    )


def _distance(page: TreePage, q: Symbol, body: Body, general: Coordinate) -> Coordinate:
    if body.joint.kind == "polar":
        return replace(general, measures=Measures.RADIUS, pivot=page.point(body.joint.to))
    travel = page.derivation.newton_euler.movement.travels[body.name]
    heading = travel.velocity.map(lambda size: size.diff(dot(q)))
    ((size, angle), *_) = heading.parts
    rest, quarters = quarter_turns(angle)
    if rest.has(page.mechanism.coordinates):
        return replace(general, measures=Measures.ALONG_PARENT)
    if rest:
        rises = heading.at(page.mechanism.reference).imag > 0
        return replace(general, measures=Measures.SLOPE, rises=rises)
    quarters += 2 if size.negative else 0
    return replace(general, measures=Measures.TRAVEL, quarters=quarters % 4)
