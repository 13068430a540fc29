"""The equation of small motion: its coefficients, its frequency and its damping."""

from collections.abc import Mapping
from functools import cached_property

from sympy import Symbol

from mechsolve.algebra.linear import determinant
from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import ONE, ZERO, Sum, exact, hold, root, symbol, total
from mechsolve.algebra.tidy import compact, simplest, size, tidy
from mechsolve.algebra.trig import PI
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.oscillator.terms import Term, Terms, say
from mechsolve.analyses.questions.basis import Basis
from mechsolve.derive.closed_forms import SQUARE, dynamic_stiffness
from mechsolve.derive.linearization import LinearModel
from mechsolve.document.numbers import RADIAN
from mechsolve.document.subscripts import subscript
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import PURE_NUMBER, Letter
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Place
from mechsolve.model.quantities import Unit
from mechsolve.simulate.modes import Damping, damping_regime

RADIANS_PER_SECOND, PER_SECOND = Unit("rad/s", 1), Unit("1/s", 1)

LONGEST, LONGEST_TRIED = 30, 200  # the sizes of formulae


class Equation(Terms):
    """Of the one freedom; or of one mode, of which only the frequency and the damping are known."""

    def __init__(self, basis: Basis, start: Mapping[Symbol, float], mode: int | None) -> None:
        self.basis, self.mechanism, self.small = basis, basis.mechanism, basis.small_motions[0]
        self.about, self.mode = self.small.about, mode
        self.found, self.model = self.about.vibration, self.about.model
        self.q, self.is_single = self.about.free[0], len(self.about.free) == 1
        self.extent = self.mechanism.coordinates[self.q]
        self.own_unit = RADIAN if self.extent == dim.ANGLE else None
        super().__init__({**start, **self._constants}, basis.has_numbers)
        if self.is_single:  # first, so that the working gives them together
            self.m = self._coefficient("mass", "I" if self.own_unit else "m", dim.INERTIA)
            self.c = self._coefficient("damping", "c", dim.INERTIA * dim.RATE)
            self.k = self._coefficient("stiffness", "k", dim.ENERGY)

    def is_taken(self, name: str) -> bool:
        return symbol(name) in self.mechanism.parameters

    @property
    def _constants(self) -> dict[Symbol, float]:
        return {s: x for s, x in self.found.values.items() if s not in self.mechanism.variables}

    def require_single(self) -> None:
        if not self.is_single:
            message = f"this needs one degree of freedom, and there are {len(self.about.free)}"
            raise Fault(message, "ask for a mode's frequency, or for a steady amplitude")

    def require_linear(self) -> None:
        if self.small.rough or self.small.nonlinear:
            message = "the linear equation leaves out dry friction and nonlinear damping"
            raise Fault(message, "ask for the motion itself, with `when` or `extreme`")

    # The equilibrium.

    @cached_property
    def _point(self) -> dict[Symbol, Sum]:
        """A term for each symbol of the equilibrium."""
        found = {}
        for q, own in self.model.point.items() if self.model else ():
            if self.model and own.symbols:
                formula = self.model.solved.get(own.expr, self.about.position[q])
                dimension, reason = self.mechanism.coordinates[q], say("equilibrium")
                term = Term(Letter(q.name, "e"), dimension, formula, reason=reason)
                found[own.expr] = self.add(term)
        return found

    def there(self, formula: Sum) -> Sum:
        """A formula of the state or of the linear model, at the equilibrium."""
        return formula.subs(self.about.state).subs(self._point)

    @cached_property
    def rest(self) -> Sum:
        if self.model or not (position := self.about.position[self.q]):
            return self.there(Sum.of(self.q))
        return self.add(Term(Letter(self.q.name, "e"), self.extent, position))

    def shift_of(self, velocity: Vec) -> Vec:
        """The displacement that goes with a unit of the free coordinate."""
        if self.about.ratios is None and (derivation := getattr(self.basis, "derivation", None)):
            velocity, ratios = velocity.subs(derivation.newton_euler.relations), {}
        else:
            ratios = {q: exact(own.item()) for q, own in (self.about.ratios or {}).items()}
        shares = (ratios | {self.q: ONE}).items()
        return velocity.map(lambda v: total(v.diff(dot(q)) * share for q, share in shares))

    def lever(self, moving: Symbol | Place) -> Sum:
        """How far it moves for a unit of the free coordinate. A point's is never negative."""
        self.require_single()
        if moving == self.q:
            return ONE
        kinematics = self.basis.system.kinematics
        if isinstance(moving, Place):
            velocity = kinematics.velocity(moving)
        else:
            velocity = Vec.unit(ZERO) * Sum.of(dot(moving))
        shift, driven = self.shift_of(velocity), list(map(dot, self.mechanism.motion))
        x, y = (tidy(self.there(own)) for own in (shift.x, shift.y))
        if velocity.x.has(driven) or velocity.y.has(driven):
            raise Fault("this point also has a prescribed motion", "name a coordinate")
        if not (abs(self.value(x)) + abs(self.value(y)) > 1e-12):
            raise Fault("this does not move in the vibration", "name a coordinate or another point")
        return self.length(x, y) if isinstance(moving, Place) else x

    # The coefficients.

    def _coefficient(self, matrix: str, stem: str, dimension: Dimension) -> Sum:
        number = getattr(self.found, matrix).item()
        formula = self.there(getattr(self.model, matrix)[0][0]) if self.model else number
        if isinstance(formula, Sum) and formula.lone_symbol is None:
            formula = self.by_parts(formula)
        letter = Letter(stem, "eff" if self.is_taken(f"{stem}_eq") else "eq")
        term = Term(letter, dimension / self.extent**2, formula, self._unit(matrix))
        return self.named(term) if number else ZERO

    def by_parts(self, formula: Sum) -> Sum:
        """Without a composite's own centre and inertia, where that is short."""
        if (plain := self.mechanism.expanded(formula, made_up_only=True)) == formula:
            return formula
        plain = simplest(plain, {}) if size(plain) < LONGEST_TRIED else formula
        has_divisor = any(power < 0 for own in plain.terms for _, power in own)
        return formula if has_divisor or size(plain) > LONGEST else plain

    def _unit(self, matrix: str) -> Unit | None:
        if self.extent != dim.ANGLE or matrix == "mass":
            return None
        torque = self.mechanism.units.coherent(dim.TORQUE)
        return Unit(torque.text + ("*s/rad" if matrix == "damping" else "/rad"), torque.in_si)

    @cached_property
    def index(self) -> int:
        """Of the mode."""
        count = len(self.found.frequencies)
        if not count or (self.found.squares.real < 0).any():
            hint = "if another equilibrium is meant, give a guess: [linearize] about = { ... }"
            raise Fault("nothing brings the system back to this equilibrium", hint)
        if self.mode is None and count > 1:
            raise Fault(f"there are {count} modes", "give the number of one, from 1 for the lowest")
        if (self.mode or 1) > count:
            raise Fault(f"there is no mode {self.mode}", f"the highest that oscillates is {count}")
        return (self.mode or 1) - 1

    @cached_property
    def omega_n(self) -> Sum:
        number = self.found.frequencies[self.index]
        formula: Sum | float = number
        if self.is_single:
            formula = root(self.k / self.m)
        else:
            self.require_numbers("the order of the modes")
            if squares := self.small.formulae.squares:
                formula = root(self.there(squares[self.index - len(self.found.frequencies)]))
            elif len(self.about.free) == 2 and self.model and not self.found.gyroscopic:
                formula = root(self._of_quadratic(self.model))
        letter = Letter("omega", "n" if self.is_single else subscript(self.index))
        reason = say("determinant") if self.small.formulae.squares else None
        return self.add(Term(letter, dim.RATE, formula, RADIANS_PER_SECOND, reason))

    def _of_quadratic(self, model: LinearModel) -> Sum:
        """The mode's root of det(K − ω²M) = 0, for two freedoms."""
        polynomial = determinant(dynamic_stiffness(model, Sum.of(SQUARE))).opened()
        first, second = (self.mechanism.coordinates[q] for q in self.about.free)
        slope = polynomial.diff(SQUARE)
        parts = (slope.diff(SQUARE) / 2, -slope.at_zero([SQUARE]), polynomial.at_zero([SQUARE]))
        a, b, c = (
            self.add(Term(Letter("a", str(2 - k)), dimension, self.there(compact(part)), None, why))
            for k, part in enumerate(parts)
            for dimension in [(dim.INERTIA * dim.RATE**k / first / second) ** 2]
            for why in [None if k else say("quadratic")]
        )
        sign = 1 if self.index == len(self.found.frequencies) - 1 else -1
        return hold(b + root(b**2 - 4 * a * c) * sign) / (2 * a)

    @cached_property
    def c_c(self) -> Sum:
        dimension, formula = dim.INERTIA * dim.RATE / self.extent**2, 2 * self.m * self.omega_n
        return self.add(Term(Letter("c", "c"), dimension, formula, self._unit("damping")))

    @cached_property
    def zeta(self) -> Sum:
        self.require_linear()
        if not self.found.damping.any():
            return ZERO
        if self.is_single:
            formula: Sum | float = self.c / (2 * self.m * self.omega_n)
        elif self.found.classical and self.found.shapes:
            formula = self.found.damping_ratios[self.index]
        else:
            hint = 'ask for natural_frequency, or list "modes" in `find`'
            raise Fault("the damping couples the modes, so none has a damping of its own", hint)
        return self.add(Term(Letter("zeta"), dim.NUMBER, formula, PURE_NUMBER))

    @cached_property
    def regime(self) -> Damping:
        if self.zeta:
            self.require_numbers("whether the motion oscillates")
        if self.value(self.zeta) < 0:
            raise Fault("the damping is negative, so the motion grows", "check its sign")
        return damping_regime(self.value(self.zeta))

    def require_oscillation(self) -> None:
        if self.regime is not Damping.UNDER:
            message = f"the damping ratio is {self.value(self.zeta):.3g}, so nothing oscillates"
            raise Fault(message, "ask for the motion at a time")

    @cached_property
    def omega_d(self) -> Sum:
        self.require_oscillation()
        if not self.zeta:
            return self.omega_n
        formula, reason = self.omega_n * root(ONE - self.zeta**2), say("under", zeta=self.zeta)
        return self.add(Term(Letter("omega", "d"), dim.RATE, formula, RADIANS_PER_SECOND, reason))

    @cached_property
    def roots(self) -> tuple[Sum, Sum]:
        """Of an overdamped motion; the slow one first."""
        spread, reason = root(self.zeta**2 - 1), say("over", zeta=self.zeta)
        slow, fast = (
            self.add(Term(Letter("lambda", mark), dim.RATE, formula, PER_SECOND, reason))
            for mark, sign in (("1", 1), ("2", -1))
            for formula in [self.omega_n * hold(spread * sign - self.zeta)]
        )
        return slow, fast

    @cached_property
    def delta(self) -> Sum:
        self.require_oscillation()
        formula = 2 * PI * self.zeta / root(ONE - self.zeta**2)
        letter = Letter("Lambda" if self.is_taken("delta") else "delta")
        return self.named(Term(letter, dim.NUMBER, formula, PURE_NUMBER, say("decrement")))
