"""The momenta of bodies at one position, as a student writes them: (m + M)v and I_O ω."""

from collections.abc import Callable, Sequence
from functools import cache

from sympy import Symbol

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import ZERO, Sum, hold, total
from mechsolve.algebra.tidy import compact, tidy
from mechsolve.algebra.trig import QUARTER, quarter_turns
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.short.energy.kinetic import carrier, inertia_about
from mechsolve.analyses.short.energy.ledger import Ledger
from mechsolve.analyses.short.laws import Law, Position
from mechsolve.analyses.short.marks import marked
from mechsolve.analyses.short.sheet import signed_letter
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter
from mechsolve.model.fields import Place
from mechsolve.model.joints import Pin, Polar
from mechsolve.model.mechanism import Body
from mechsolve.model.methods import Method

METHOD = Method.IMPULSE_MOMENTUM


def words(key: str, /, **arguments: object) -> Phrase:
    return Phrase(f"momentum.{key}", **arguments)


class Momenta:
    """In the sheet's letters. An axis is given by its angle."""

    def __init__(self, ledger: Ledger, position: Position, impact_frame: Sum = ZERO) -> None:
        """Along a slanting line of impact and across it, velocities get letters of their own."""
        self.ledger, self.sheet, self.position = ledger, ledger.sheet, position
        self.system, self.mechanism = position.basis.system, position.basis.mechanism
        self.impact_frame, self.time = impact_frame, self.sheet.at(position, Sum.of(TIME))
        self.velocity: Callable[[Place], Vec] = cache(self._velocity)

    def at(self, formula: Sum) -> Sum:
        return self.ledger.at(self.position, formula)

    def vector(self, own: Vec) -> Vec:
        return Vec((self.at(compact(size)), self.at(angle)) for size, angle in own)

    def mass(self, name: str) -> Sum:
        return hold(self.mechanism.bodies[name].shape.mass)

    def of_body(self, name: str) -> Vec:
        mass = self.mass(name)
        return self.velocity(Place(name, "com")) * mass if mass else Vec()

    def spin(self, name: str) -> Sum:
        """I_G ω."""
        body, omega = self.mechanism.bodies[name], self.at(self.system.omega(name))
        if not (omega and body.shape.inertia):
            return ZERO
        return inertia_about(self.ledger, self.position, [body], body.com) * hold(omega)

    def linear(self, names: Sequence[str], axis: Sum) -> Sum:
        return self._collected(total(self.of_body(own).dot(Vec.unit(axis)) for own in names))

    def angular(self, names: Sequence[str], arm: Callable[[Place], Vec]) -> Sum:
        """`arm` leads from the pivot to a point."""
        units: dict[Body, list[Body]] = {}
        for body in (self.mechanism.bodies[name] for name in names):
            units.setdefault(carrier(self.mechanism, body), []).append(body)
        found = ZERO
        for base, bodies in units.items():
            if self._is_pivoted(base) and any(own.shape.inertia for own in bodies):
                omega, off = self.at(self.system.omega(base.name)), arm(base.anchor)
                if not omega:
                    continue
                if _is_nil(off):
                    inertia = inertia_about(self.ledger, self.position, bodies, base.anchor)
                    found += inertia * hold(omega)
                    continue
            for body in bodies:
                found += self.spin(body.name)
                if momentum := self.of_body(body.name):
                    found += compact(arm(body.com).held().cross(momentum))
        return self._collected(found)

    def _is_pivoted(self, body: Body) -> bool:
        return isinstance(body.joint, Pin) and not self.system.velocity(body.anchor)

    def _velocity(self, place: Place) -> Vec:
        whole = self.vector(self.system.velocity(place))
        if not whole:
            return whole
        for event in self.position.basis.whole.mechanism.events:
            if (own := event.arrivals.get(place.body)) and _is_nil(whole - own.velocity):
                return own.velocity
        body = self.mechanism.bodies[place.body]
        base = carrier(self.mechanism, body)
        if base.shape.inertia and self.system.omega(base.name):
            return whole
        named = base.com if not self.system.omega(base.name) else place
        letter = Letter("v", self.sheet.marks(self.position).of_point(named))
        unknown = [s for size, _ in whole for s in size.symbols if not self._is_stated(s)]
        if isinstance(base.joint, Polar):
            outward = quarter_turns(self.at(self.system.angle(base.name)))
            return Vec(
                (self._named(size, angle, marked(letter, _polar_mark(angle, outward))), angle)
                for size, angle in whole
            )
        if len(whole.parts) == 1:
            ((size, angle),) = whole
            return Vec.unit(angle) * self._named(size, angle, letter) if unknown else whole
        return self._resolved(whole, letter) if self.impact_frame and unknown else whole

    def _is_stated(self, name: Symbol) -> bool:
        return self.sheet.variables[name].stated

    def _named(self, size: Sum, angle: Sum, letter: Letter) -> Sum:
        if signed_letter(size) is not None:
            return size
        if size.negative:
            return -self._named(-size, angle + QUARTER * 2, letter)
        own = self.sheet.quantity(self.position, size, letter, dim.SPEED, self.sheet.value(angle))
        self.sheet.offer(Law(own, size, cost=0.3))
        return own

    def _resolved(self, whole: Vec, letter: Letter) -> Vec:
        axes = {"n": self.impact_frame, "t": self.impact_frame + QUARTER}
        parts = Vec(
            (self._named(tidy(whole.dot(Vec.unit(angle))), angle, marked(letter, mark)), angle)
            for mark, angle in axes.items()
        )
        for ours, theirs in ((whole.x, parts.x), (whole.y, parts.y)):
            self.sheet.offer(Law(ours, theirs, cost=0.25))
        return parts

    def _collected(self, formula: Sum) -> Sum:
        """With each velocity once."""
        variables, found = self.sheet.variables, ZERO
        for name in sorted(formula.symbols, key=str):
            factor = formula.diff(name)
            if variables[name].dimension in (dim.SPEED, dim.RATE) and name not in factor.symbols:
                formula, factor = formula.at_zero([name]), compact(factor)
                found += (-hold(-factor) if factor.negative else hold(factor)) * Sum.of(name)
        return found + formula


def _is_nil(vector: Vec) -> bool:
    return not (tidy(vector.x) or tidy(vector.y))


def _polar_mark(angle: Sum, outward: tuple[Sum, int]) -> str:
    return "theta" if (quarter_turns(angle)[1] - outward[1]) % 2 else "r"
