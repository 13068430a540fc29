"""Instant centres: for an instant a body turns about one point, and each speed is ω r from it."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, count, repeat

from mechsolve.algebra.sums import ZERO, Sum, hold, root, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import QUARTER
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.short.laws import Group, Law, Variable
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.rigid import asked
from mechsolve.analyses.short.rigid.motions import VELOCITY, Motions, Piece, words
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Font, Name
from mechsolve.document.numbers import DEGREE
from mechsolve.document.pages import View
from mechsolve.figures import rigid
from mechsolve.model import dimensions as dim
from mechsolve.model.asked import base
from mechsolve.model.asked.base import Letter
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Roller
from mechsolve.model.mechanism import FigureKind
from mechsolve.model.methods import Method
from mechsolve.model.shapes import Round

METHOD = Method.INSTANT_CENTRES
PARALLEL = 1e-7


@dataclass(frozen=True)
class CentreView(View):
    template = "short/centre"

    body: Noun
    centre: Name
    through: list[Name]  # the points whose normals meet there; none if the body rolls
    translates: bool
    figure: Figure


def offer_centres(motions: Motions) -> None:
    """Body by body, as each gives the next the direction of one more point."""
    points = motions.points
    known = {node: own[0] for node in motions.plain if (own := motions.of(node, VELOCITY))}
    waiting = [
        name
        for name in motions.mechanism.bodies
        if motions.movement.omega(name) and not any(map(points.is_fixed, points.on[name]))
    ]
    numbers = map(str, count(1)) if waiting[1:] else repeat("")
    for number in numbers:
        ready = (own for own in waiting if Centre(motions, own, known, number).offer())
        if (done := next(ready, None)) is None:
            break
        waiting.remove(done)

    def pieces(answer: Answer, place: Place, order: int) -> list[Piece]:
        node = points.node(place)
        is_ours = answer.question.method is METHOD and order == VELOCITY
        return [known[node]] if is_ours and node in known and node not in motions.plain else []

    asked.tie(motions, pieces)


class Centre(Group):
    """`known` has the velocities whose directions are known, by node. It adds this body's."""

    def __init__(self, motions: Motions, body: str, known: dict[Place, Piece], number: str) -> None:
        self.motions, self.sheet, self.body, self.known = motions, motions.sheet, body, known
        self.points, self.values = motions.points, motions.sheet.values_at(motions.position)
        self.omega = motions.turn(motions.movement.turns[body], body).omega
        self.number = number  # which tells its centre from the others
        self.through: Sequence[Place] = ()
        self.translates = False
        self.distances: dict[Place, Sum] = {}

    def piece(self, place: Place) -> Piece:
        return self.known[self.points.node(place)]

    def offer(self) -> bool:
        """False if the centre cannot be found yet."""
        body, places = self.motions.mechanism.bodies[self.body], self.points.on[self.body]
        directed = [own for own in places if self.points.node(own) in self.known]
        if isinstance(body.joint, Roller) and body.parent == GROUND and body.anchor in directed:
            contact = body.joint.support(self.motions.movement.turns[GROUND], body.shape)
            self._others(body.anchor, -self.motions.lettered(contact.reactions[0].offset))
            return True
        for first, second in combinations(directed, 2):
            self.through = first, second
            one, other = (Vec.unit(self.piece(own).angle) for own in self.through)
            if abs(self.sheet.value(one.cross(other))) > PARALLEL:
                if not self._turns():
                    return False
                radius = self._by_sines(first, second)
                self._by_sines(second, first)
                self._others(first, radius)
                return True
            if not self._turns():
                self._translate(first, second)
                return True
        return False

    def _turns(self) -> bool:
        length = abs(self._position(self.through[1]) - self._position(self.through[0]))
        speed = max(abs(self._velocity(own)) for own in self.through)
        return abs(self.sheet.value(self.omega)) * length > PARALLEL * speed

    def _law(self, left: Sum, right: Sum, quoted: str = "") -> None:
        said = words(quoted) if quoted else None
        self.sheet.offer(Law(left, right, METHOD, said, group=self, cost=0.3))

    def _translate(self, first: Place, second: Place) -> None:
        self.translates = True
        self._law(-self.omega if self.omega.negative else self.omega, ZERO, "translates")
        one, other = self.piece(first), self.piece(second)
        sign = round(cmath.rect(1, self.sheet.value(one.angle - other.angle)).real)
        self._law(other.size, one.size * sign)
        for place in self.points.on[self.body]:
            self.known.setdefault(self.points.node(place), one)

    def _distance(self, place: Place) -> Sum:
        """Its value is what the checked velocities make it, so the geometry is put to the test."""
        value = abs(self._velocity(place) / self.sheet.value(self.omega))
        letter = Letter("r", f"{self.motions.mark(place)}/I{self.number}")
        variable = Variable(value, dim.LENGTH, letter=letter, position=self.motions.position)
        self.distances[place] = self.sheet.letter((self, place), variable)
        return self.distances[place]

    def _by_sines(self, place: Place, other: Place) -> Vec:
        """In the triangle that two points make with the centre. Returns the radius to the first."""
        piece, tangent = self.piece(place), Vec.unit(self.piece(other).angle)
        outward = Vec.unit(piece.angle - QUARTER)
        side = self.motions.lettered(self.points.arm(other, place))
        signed = hold(side.dot(tangent)) / hold(outward.dot(tangent))
        sign, distance = 1 if self.sheet.value(signed) > 0 else -1, self._distance(place)
        self._law(distance, signed * sign, "triangle")
        self._law(piece.size, self.omega * distance * sign, "about_centre")
        return outward * (distance * sign)

    def _others(self, first: Place, radius: Vec) -> None:
        for place in self.points.on[self.body]:
            if self.points.node(place) not in self.known and abs(self._velocity(place)) > 1e-9:
                arm = self.motions.lettered(self.points.arm(first, place))
                self._further(place, radius, arm)

    def _further(self, place: Place, radius: Vec, arm: Vec) -> None:
        """By the law of cosines; and the slope of its radius, for the body that it leads to."""
        motions, sheet, distance = self.motions, self.sheet, self._distance(place)
        whole, mark = (radius + arm).held(), motions.mark(place)
        self._law(distance, motions.at(root(tidy(whole.dot(whole)))), "triangle")
        sign = 1 if sheet.value(self.omega) > 0 else -1
        length = base.size(motions.true(place, VELOCITY))
        speed = motions.letter(length, VELOCITY, Letter("v", mark), None)
        self._law(speed, self.omega * distance * sign, "about_centre")
        squares = total(own.size**2 for own in motions.of(place, VELOCITY))
        sheet.offer(Law(speed, motions.at(root(squares)), Method.RELATIVE_MOTION))
        heading = cmath.phase(self._velocity(place) / (1j * sign))
        variable = Variable(
            heading, dim.ANGLE, False, None, DEGREE, Letter("beta", mark), motions.position
        )
        slope = sheet.letter((self, place, "slope"), variable)
        outward = Vec.unit(slope) * distance
        is_steep = abs(cmath.rect(1, heading).imag) > 0.7
        sides = (outward.x, whole.x) if is_steep else (outward.y, whole.y)
        self._law(*sides, "slope")
        self.known[self.points.node(place)] = Piece(speed, slope + QUARTER * sign, mark)

    # The figure.

    def _position(self, place: Place) -> complex:
        return self.motions.movement.position(place).at(self.values)

    def _velocity(self, place: Place) -> complex:
        return self.motions.true(place, VELOCITY).at(self.values)

    def introduction(self, used: Sequence[Law], pen: Pen) -> View:
        motions, letters = self.motions, {s for law in used for s in law.residual.symbols}
        shown = [p for p, own in self.distances.items() if own.symbols & letters]
        shown = list(dict.fromkeys([*(self.through or self.points.on[self.body][:1]), *shown]))
        marked = [
            rigid.Moving(
                Name(motions.mark(own)),
                self._position(own),
                rigid.Arrow(Name("v", motions.mark(own), font=Font.BOLD), self._velocity(own)),
            )
            for own in shown
        ]
        centre, shape = None, motions.mechanism.shape(self.body)
        if not self.translates:
            centre = marked[0].at + 1j * marked[0].velocity.vector / self.sheet.value(self.omega)
        wheel = None
        if isinstance(shape, Round):
            wheel = self._position(Place(self.body)), self.sheet.value(motions.at(shape.radius))
        name = Name("I", self.number)
        drawn = motions.mechanism.figure.shows(FigureKind.KINEMATIC)
        return CentreView(
            motions.page.noun(self.body),
            name,
            [Name(motions.mark(own)) for own in self.through],
            self.translates,
            rigid.centre_figure(marked, name, centre, wheel) if drawn else Figure(list),
        )
