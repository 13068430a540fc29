"""The solution of the equation of small motion: steady, free, and both together."""

import math
from functools import cached_property

import sympy

from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import ONE, ZERO, Sum, hold, inside
from mechsolve.algebra.tidy import compact
from mechsolve.algebra.trig import cos, sin
from mechsolve.analyses.oscillator.equation import RADIANS_PER_SECOND, Equation
from mechsolve.analyses.oscillator.terms import Term, exp, log, say
from mechsolve.derive.harmonic import SWEEP, Excitation
from mechsolve.document.numbers import RADIAN
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import PURE_NUMBER, Letter
from mechsolve.model.faults import Fault
from mechsolve.simulate.modes import Damping
from mechsolve.simulate.response import Regime, Response

FARTHEST = 1.0  # radians, of a start from which a swing is taken to be small
LEAST_LAG = -math.pi / 2 - 1e-9


class Oscillator(Equation):
    """Its time counts from the start of its stage."""

    # The steady motion.

    @property
    def response(self) -> Response:
        if not self.small.is_driven:
            raise Fault("nothing forces this vibration", "add a force or a support that is a sine")
        if (response := self.small.response) is None:
            hint = 'list "harmonic" in `find` to see why'
            raise Fault("the forcing has no steady harmonic response", hint)
        if response.resonant:
            hint = "add a damper, or ask for the motion at a time"
            raise Fault("at resonance with no damping, the motion grows without end", hint)
        return response

    @property
    def has_closed_response(self) -> bool:
        return self.is_single and self.response.regime is Regime.LINEAR

    @cached_property
    def omega(self) -> Sum:
        formula = self.response.wave.frequency
        own = formula if formula.symbols else self.response.frequency
        given = not formula.symbols
        return self.named(Term(Letter("omega"), dim.RATE, own, RADIANS_PER_SECOND, is_given=given))

    @cached_property
    def r(self) -> Sum:
        return self.add(Term(Letter("r"), dim.NUMBER, self.omega / self.omega_n, PURE_NUMBER))

    @cached_property
    def _forcing(self) -> tuple[Sum, Sum]:
        """In phase with the file's wave, and a right angle ahead of it."""
        if isinstance(forcing := self.response.forcing, Excitation):
            along, ahead = (compact(self.there(f.subs({SWEEP: ONE}))) for f in forcing.forcing[0])
            return along, ahead
        force, dimension = self.response.forces().item(), dim.ENERGY / self.extent
        along, ahead = (
            self.add(Term(Letter("F", mark), dimension, part)) if part else ZERO
            for mark, part in (("1", force.real), ("2", force.imag))
        )
        return along, ahead

    @cached_property
    def force(self) -> Sum:
        self.require_single()
        letter = Letter("M" if self.extent == dim.ANGLE else "F", "eq")
        formula = self.length(*self._forcing)
        return self.named(Term(letter, dim.ENERGY / self.extent, formula, reason=say("forcing")))

    @property
    def _impedance(self) -> tuple[Sum, Sum]:
        return self.k - self.m * self.omega**2, self.c * self.omega

    @cached_property
    def steady_amplitude(self) -> Sum:
        formula = self.force / hold(self.length(*self._impedance))
        return self.add(Term(self.capital, self.extent, formula, self.own_unit, say("steady")))

    @property
    def capital(self) -> Letter:
        stem, _, mark = self.q.name.partition("_")
        return Letter(stem.capitalize() if stem in ("x", "y", "z", "theta") else "X", mark)

    @cached_property
    def lag(self) -> Sum:
        """Behind the file's wave, from −π/2 up to 3π/2."""
        (along, ahead), (stiff, damped) = self._forcing, self._impedance
        if ahead:
            angle = self.angle(ahead, along, -math.pi)
            lead = self.add(Term(Letter("alpha"), dim.ANGLE, angle, RADIAN, say("lead")))
            formula = self.angle(damped, stiff, self.value(lead) + LEAST_LAG) - lead
        else:
            sign = -1 if self.value(along) < 0 else 1
            formula = self.angle(damped * sign, stiff * sign, LEAST_LAG)
        return self.add(
            Term(Letter("phi"), dim.ANGLE, formula, RADIAN, say("lag", is_led=bool(ahead)))
        )

    @cached_property
    def steady(self) -> Sum:
        """As a function of time."""
        if not self.small.is_driven:
            return ZERO
        if not self.has_closed_response or self.mechanism.start_time:
            hint = "ask for the motion itself, with `when`"
            raise Fault("this forced motion has no closed form", hint)
        atom = self.response.wave.atom
        wave = sin if isinstance(atom, sympy.sin) else cos
        angle = self.omega * TIME + inside(atom).at_zero([TIME])
        if self.c or self._forcing[1]:
            return self.steady_amplitude * wave(angle - self.lag)
        # With no damping a student keeps the sign in the amplitude, and needs no phase.
        size = self.force * (-1 if self.value(self._forcing[0]) < 0 else 1)
        formula = size / hold(self._impedance[0])
        term = Term(self.capital, self.extent, formula, self.own_unit, say("steady"))
        return self.add(term) * wave(angle)

    # The free motion.

    @cached_property
    def start(self) -> tuple[Sum, Sum]:
        """The free motion's own displacement and rate."""
        self.require_single()
        self.require_linear()
        if self.about.nominal.held[dot(self.q)]:
            raise Fault("this coordinate runs on, and has no place of rest", "remove its rate")
        shift, rate = (self._at_start(Sum.of(own)) for own in (self.q, dot(self.q)))
        if self.own_unit and not self.small.exact and abs(self.value(shift - self.rest)) > FARTHEST:
            hint = "start nearer to it, or name another in [linearize]"
            raise Fault("the start is too far from the equilibrium for a small motion", hint)
        shift = shift - self.rest - self.steady.at_zero([TIME])
        return shift, rate - self.steady.diff(TIME).at_zero([TIME])

    def _at_start(self, name: Sum) -> Sum:
        if not self.has_numbers:
            return self.mechanism.initial_value(name.expr)
        return name if self.value(name) else ZERO

    @cached_property
    def constants(self) -> tuple[Sum, Sum]:
        """Of cos and sin; of 1 and t; or of the two exponentials."""
        (shift, rate), decay = self.start, self.zeta * self.omega_n
        reasons = [self._general_solution]
        if self.regime is Damping.UNDER:
            _ = self.omega_d  # the solution is written with it, so it is worked out before

        def constant(mark: str, formula: Sum, per: dim.Dimension = dim.NUMBER) -> Sum:
            unit = self.own_unit if per == dim.NUMBER else None
            if not formula:
                return ZERO
            reason = reasons.pop() if reasons else None
            return self.add(Term(Letter("A", mark), self.extent * per, formula, unit, reason))

        if self.regime is Damping.OVER:
            slow, fast = self.roots
            first = constant("1", hold(rate - fast * hold(shift)) / hold(slow - fast))
            return first, constant("2", shift - first)
        first = constant("1", shift)
        if self.regime is Damping.CRITICAL:
            return first, constant("2", rate + self.omega_n * first, dim.RATE)
        return first, constant("2", hold(rate + decay * first) / self.omega_d)

    @property
    def _general_solution(self) -> Phrase:
        facts = {"is_damped": bool(self.zeta), "is_forced": self.small.is_driven}
        return say("solution", regime=self.regime.value, **facts)

    def free(self, order: int = 0) -> Sum:
        """As a function of time, or a derivative of that."""
        (first, second), t = self.constants, Sum.of(TIME)
        if self.regime is Damping.OVER:
            slow, fast = self.roots
            return first * slow**order * exp(slow * t) + second * fast**order * exp(fast * t)
        is_critical = self.regime is Damping.CRITICAL
        decay = self.omega_n if is_critical else self.zeta * self.omega_n
        rate = ONE if is_critical else self.omega_d
        for _ in range(order):
            turned = ZERO if is_critical else rate * first
            first, second = rate * second - decay * first, -decay * second - turned
        even, odd = (ONE, t) if is_critical else (cos(rate * t), sin(rate * t))
        waves = hold(first) * even + hold(second) * odd
        return exp(-decay * t) * hold(waves) if decay else waves

    def whole(self, order: int = 0) -> Sum:
        steady = self.steady
        for _ in range(order):
            steady = steady.diff(TIME)
        return self.free(order) + steady

    @cached_property
    def first_turn(self) -> Sum:
        """The time at which the free motion first stops. From rest, that is 0."""
        if self.small.is_driven:
            hint = 'ask for the motion itself, with extreme = "max"'
            raise Fault("a forced motion's peaks have no closed form", hint)
        self.require_numbers("which peak comes first")
        shift, rate = self.start
        if not rate:
            return ZERO
        if self.regime is Damping.UNDER:
            run = self.omega_n * hold(self.omega_n * hold(shift) + self.zeta * rate)
            formula = hold(self.angle(rate * self.omega_d, run, 0.0, math.pi)) / self.omega_d
        elif self.regime is Damping.CRITICAL:
            formula = self._ahead(rate, self.omega_n * self.constants[1], 0)
        else:
            (slow, fast), (first, second) = self.roots, self.constants
            formula = log(self._ahead(-fast * second, slow * first, 1)) / hold(slow - fast)
        return self.add(Term(Letter("t", "s"), dim.DURATION, formula, reason=say("stops")))

    def _ahead(self, above: Sum, below: Sum, least: float) -> Sum:
        if not self.value(below) or self.value(above / below) <= least:
            raise Fault("the motion creeps back, and never turns", "ask for it at a time")
        return above / below
