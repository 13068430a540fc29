"""The term that answers each kind of question on a vibration."""

import math
from dataclasses import replace

from mechsolve.algebra.rates import TIME, with_rates
from mechsolve.algebra.sums import ONE, ZERO, Sum, hold, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import PI
from mechsolve.analyses.oscillator.response import Oscillator
from mechsolve.analyses.oscillator.terms import Term, exp, log, say
from mechsolve.document.numbers import RADIAN
from mechsolve.document.subscripts import subscript
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.asked import vibration as kinds
from mechsolve.model.asked.base import PURE_NUMBER, Letter
from mechsolve.model.asked.vibration import MOST_PEAKS, Form, Load, Motion
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Place
from mechsolve.model.quantities import Unit
from mechsolve.simulate.isolator import Transmitted
from mechsolve.simulate.modes import Damping


class Measures:
    """`time` is that of a small motion."""

    def __init__(self, oscillator: Oscillator, quantity: kinds.OfVibration, time: Sum) -> None:
        self.own, self.quantity, self.time = oscillator, quantity, time
        self.moving = quantity.moving(oscillator.mechanism)

    def term(self) -> Sum:
        return getattr(self, self.quantity.kind)(self.quantity)

    def _as(
        self, formula: Sum | float, letter: Letter | None = None, reason: Phrase | None = None
    ) -> Sum:
        """The answer's own term, unless it has one."""
        own, quantity = self.own, self.quantity
        if isinstance(formula, Sum) and formula.lone_symbol in own.terms:
            return formula
        dimension, unit = quantity.dimension(own.mechanism), quantity.unit(own.mechanism)
        unit = unit or (RADIAN if dimension == dim.ANGLE else None)
        return own.add(Term(letter or quantity.stem, dimension, formula, unit, reason))

    @property
    def lever(self) -> Sum:
        return hold(self.own.lever(self.moving))

    # Frequency and damping.

    def _frequency(self, omega: Sum, quantity: kinds.Frequency) -> Sum:
        if not quantity.in_cycles:
            return omega
        letter = Letter("f", self.own.terms[omega.expr].letter.mark)
        return self.own.add(Term(letter, dim.RATE, omega / (2 * PI), Unit("Hz", 1, 1, 1)))

    def natural_frequency(self, quantity: kinds.Frequency) -> Sum:
        return self._frequency(self.own.omega_n, quantity)

    def damped_frequency(self, quantity: kinds.Frequency) -> Sum:
        return self._frequency(self.own.omega_d, quantity)

    def natural_period(self, _: object) -> Sum:
        return self._as(2 * PI / self.own.omega_n)

    def period(self, _: object) -> Sum:
        if not (self.own.found.damping.any() or self.own.small.nonlinear):
            return self._as(2 * PI / self.own.omega_n)  # dry friction does not change it
        return self._as(2 * PI / self.own.omega_d, Letter("tau", "d"))

    def damping_ratio(self, _: object) -> Sum:
        return self._as(self.own.zeta)

    def time_constant(self, _: object) -> Sum:
        own = self.own
        if not own.value(own.zeta):
            raise Fault("with no damping, the motion never decays", "add a damper")
        rate = -own.roots[0] if own.regime is Damping.OVER else own.zeta * own.omega_n
        return self._as(rate**-1)

    def logarithmic_decrement(self, _: object) -> Sum:
        return self._as(self.own.delta)

    def peak_ratio(self, quantity: kinds.PeakRatio) -> Sum:
        reason = say("peak_ratio", cycles=None if quantity.cycles == ONE else quantity.cycles)
        return self._as(exp(quantity.cycles * self.own.delta), reason=reason)

    # The coefficients, as they are felt at a point or in another coordinate.

    @property
    def _single(self) -> Oscillator:
        self.own.require_single()
        return self.own

    def _felt(self, coefficient: Sum) -> Sum:
        if self.lever == ONE:
            return self._as(coefficient)
        letter = self.quantity.stem._replace(mark="eff")
        return self._as(coefficient / self.lever**2, letter, say("referred"))

    def equivalent_mass(self, _: object) -> Sum:
        return self._felt(self._single.m)

    def equivalent_stiffness(self, _: object) -> Sum:
        return self._felt(self._single.k)

    def equivalent_damping(self, _: object) -> Sum:
        return self._felt(self._single.c)

    def critical_damping(self, _: object) -> Sum:
        return self._felt(self._single.c_c)

    def static_deflection(self, quantity: kinds.StaticDeflection) -> Sum:
        own, lever = self.own, self.lever
        if not own.k:
            raise Fault("there is no stiffness", "add a spring")
        if quantity.under is Load.FORCING:
            return self._as(own.length(lever) * own.force / own.k)
        velocity = own.basis.system.kinematics.velocity
        bodies = own.mechanism.bodies.values()
        rise = total(own.shift_of(velocity(body.com)).y * body.shape.mass for body in bodies)
        weight = tidy(own.there(rise) * own.mechanism.gravity)
        if abs(own.value(weight)) < 1e-12 * abs(own.value(own.k)):
            raise Fault("no weight deflects it", 'add `gravity`, or write under = "forcing"')
        return self._as(own.length(lever) * hold(own.length(weight)) / own.k)

    # Amplitude and phase.

    def _is_steady(self, quantity: kinds.OfWave) -> bool:
        return quantity.motion is Motion.STEADY if quantity.motion else self.own.small.is_driven

    def _index(self) -> int:
        if self.moving not in self.own.about.free:
            names = ", ".join(map(str, self.own.about.free))
            raise Fault("with several freedoms, this is asked of a coordinate", f"name {names}")
        return self.own.about.free.index(self.moving)

    def _amplitude(self, quantity: kinds.OfWave) -> Sum:
        own, extent = self.own, quantity.extent(self.own.mechanism)
        if not self._is_steady(quantity):
            own.require_oscillation()
            formula = own.length(*self._constants())
            size = own.add(Term(Letter("C"), own.extent, formula, own.own_unit, say("amplitude")))
        elif own.has_closed_response:
            size = own.steady_amplitude
        else:
            index, closed = self._index(), own.small.formulae.amplitudes
            own.require_numbers("with several freedoms, the amplitude")
            found: Sum | float = float(abs(own.response.phasors()[index]))
            if closed:
                found = own.length(own.there(hold(closed.numerators[index]) / closed.determinant))
            return own.add(Term(Letter("X", subscript(index)), extent, found))
        if self.lever == ONE:
            return size
        formula, unit = own.length(self.lever) * size, RADIAN if extent == dim.ANGLE else None
        return own.add(Term(Letter("s", "max"), extent, formula, unit, say("lever")))

    def _constants(self) -> tuple[Sum, Sum]:
        if not any(map(self.own.value, self.own.constants)):
            hint = "give a displacement or a rate in [initial]"
            raise Fault("it starts at rest in equilibrium, so it does not vibrate", hint)
        return self.own.constants

    def amplitude(self, quantity: kinds.OfWave) -> Sum:
        return self._as(self._amplitude(quantity))

    def phase(self, quantity: kinds.Phase) -> Sum:
        own = self.own
        if own.is_single and own.value(self.lever) < 0:
            raise Fault(f"this moves against {own.q}", f"ask for the phase of {own.q}")
        if self._is_steady(quantity):
            if quantity.form:
                raise Fault(
                    "a steady motion's phase is its lag behind the forcing", "remove `form`"
                )
            return (
                own.lag if own.has_closed_response else self._as(own.response.lags()[self._index()])
            )
        own.require_oscillation()
        (even, odd), form = self._constants(), quantity.form or Form.SINE_LEAD
        rise, run = (even, odd) if form.is_sine else (-odd, even)
        letter = Letter("psi" if own.small.is_driven else "phi")
        reason = say("phase", form=form.value, is_damped=bool(own.zeta), stem=letter.stem)
        return self._as(own.angle(rise * form.sign, run, -math.pi), letter, reason)

    def _greatest(self, quantity: kinds.OfWave, order: int) -> Sum:
        own, is_steady = self.own, self._is_steady(quantity)
        if is_steady:
            own.require_linear()
        elif own.zeta or own.small.is_driven:
            hint = 'ask for the speed or the acceleration itself, with extreme = "size"'
            raise Fault("this motion is not simple harmonic", hint)
        letter = None
        if quantity.extent(own.mechanism) == dim.ANGLE:
            letter = Letter(with_rates([self.moving])[order].name, "max")
        rate = own.omega if is_steady else own.omega_n
        return self._as(rate**order * self._amplitude(quantity), letter)

    def greatest_speed(self, quantity: kinds.OfWave) -> Sum:
        return self._greatest(quantity, 1)

    def greatest_acceleration(self, quantity: kinds.OfWave) -> Sum:
        return self._greatest(quantity, 2)

    def frequency_ratio(self, _: object) -> Sum:
        return self._single.r

    @property
    def _divisor(self) -> Sum:
        own = self._single
        return hold(own.length(ONE - own.r**2, 2 * own.zeta * own.r))

    def magnification(self, _: object) -> Sum:
        return self._as(self._divisor**-1)

    def transmissibility(self, _: object) -> Sum:
        own = self.own
        if not own.response.transmission or own.response.still:
            hint = "it needs one shaking support, or one forced slider on springs and dampers"
            raise Fault("this mechanism has no transmissibility", hint)
        number = own.response.transmissibility()
        formula: Sum | float = number
        if own.is_single and own.k:
            # The book's formula is for a mass whose every spring and damper is its mounting.
            usual = own.length(ONE, 2 * own.zeta * own.r) / self._divisor
            formula = usual if math.isclose(own.value(usual), number, rel_tol=1e-6) else number
        return own.add(Term(kinds.Transmissibility.stem, dim.NUMBER, formula, PURE_NUMBER))

    def transmitted_force(self, quantity: object) -> Sum:
        share, passed = self.transmissibility(quantity), self.own.response.transmission
        self.own.require_single()
        if not passed or passed.kind is not Transmitted.FORCE:
            hint = "the force on the mass is m times its greatest_acceleration"
            raise Fault("a shaking support passes on a motion, and not a force", hint)
        return self._as(share * self.own.force)

    # The motion in time.

    def _half_cycles(self, quantity: kinds.OfPeak) -> Sum:
        """After the first turning point, which may be the start."""
        own, keys = self.own, (quantity.number, quantity.cycles, quantity.within)
        if sum(key is not None for key in keys) > 1:
            raise Fault("one key picks a peak", "keep one of `number`, `cycles` and `within`")
        self._constants()
        if quantity.within:
            count = self._first_within(quantity.within)
        elif quantity.cycles:
            count = 2 * quantity.cycles
        else:
            count = (quantity.number or ONE) - (ONE if own.first_turn else ZERO)
        if (number := own.value(count)) % 1 or not 0 <= number <= MOST_PEAKS:
            hint = f"count whole half cycles, up to {MOST_PEAKS}"
            raise Fault("there is no such turning point", hint)
        return count

    def _first_within(self, share: Sum) -> Sum:
        own = self.own
        if not own.value(own.delta):
            raise Fault("with no damping, the motion never decays", "add a damper")
        if own.value(share) >= 1:
            raise Fault("`within` is a share of the start", "write 0.05 for 5 %")
        shift, ratio = own.start[0], share**-1
        if own.first_turn and own.value(shift):
            ratio = ratio * own.length(self._first_peak / hold(shift))
        term = Term(Letter("n", "min"), dim.NUMBER, 2 * log(ratio) / own.delta, PURE_NUMBER)
        least = own.add(replace(term, reason=say("half_cycles", delta=own.delta)))
        whole = Sum.of(max(0, math.ceil(own.value(least) - 1e-9)))
        return own.add(
            replace(term, letter=Letter("n"), formula=whole, rounds_up=least, reason=say("rounded"))
        )

    @property
    def _first_peak(self) -> Sum:
        own = self.own
        if not own.first_turn:
            return hold(own.start[0])
        formula = own.free().subs({TIME: own.first_turn})
        return own.add(Term(Letter(own.q.name, "s"), own.extent, formula, own.own_unit))

    def peak(self, quantity: kinds.OfPeak) -> Sum:
        own, count, size = self.own, self._half_cycles(quantity), self._first_peak
        if own.value(count):
            size = size * exp(-count * own.delta / 2) * (-1 if own.value(count) % 2 else 1)
        stem = "s" if isinstance(self.moving, Place) else self.moving.name
        reason = say("decays", delta=own.delta) if own.value(count) and own.zeta else None
        return self._as(self.lever * size, Letter(stem, "p"), reason)

    def peak_time(self, quantity: kinds.OfPeak) -> Sum:
        own, count = self.own, self._half_cycles(quantity)
        if not own.value(count):
            return self._as(own.first_turn)
        return self._as(own.first_turn + count * PI / own.omega_d, reason=say("turns"))

    def small_motion(self, quantity: kinds.SmallMotion) -> Sum:
        own, order = self.own, quantity.order(self.own.mechanism)
        time = self.time
        if not time.symbols:
            time = own.add(Term(Letter("t"), dim.DURATION, own.value(time), is_given=True))
        stem = "s" if isinstance(self.moving, Place) else with_rates([self.moving])[order].name
        formula = self.lever * own.whole(order).subs({TIME: time})
        return self._as(formula, Letter(stem, "t"), say("at_time", time=time))
