"""Measures of the small motion about an equilibrium. They belong to no moment."""

from __future__ import annotations

from contextlib import suppress
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NoReturn

from sympy import Symbol

from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import ONE, Sum, symbol
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import PURE_NUMBER, Letter, Quantity, Words
from mechsolve.model.asked.interfaces import Marks, Wording
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.fields import Place, Reader, Slot, keyword, read, worked_out
from mechsolve.model.quantities import Unit

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism

MOST_PEAKS = 1000


class Motion(StrEnum):
    FREE = auto()  # beside a forcing, the transient
    STEADY = auto()


class Form(StrEnum):
    """The function of ωt, and the sign before the phase."""

    SINE_LEAD = "sin+"
    SINE_LAG = "sin-"
    COSINE_LEAD = "cos+"
    COSINE_LAG = "cos-"

    @property
    def is_sine(self) -> bool:
        return self in (Form.SINE_LEAD, Form.SINE_LAG)

    @property
    def sign(self) -> int:
        return 1 if self in (Form.SINE_LEAD, Form.COSINE_LEAD) else -1


class Load(StrEnum):
    WEIGHT = auto()
    FORCING = auto()


def _words(kind: type[StrEnum]) -> Any:
    return keyword({own.value: own for own in kind})


_POSITIVE = Slot(dim.NUMBER, "number", positive=True)
Positive = Annotated[Sum, read(lambda reader, raw: reader.setting(raw, _POSITIVE).value)]


class OfVibration(Quantity):
    """Its subject is a coordinate, a point, the number of a mode, or None for the only mode.

    `analyses/oscillator/measures.py` has each kind's formula, and `verify/vibration/measured.py`
    its second opinion, as a method of the same name.
    """

    stem: ClassVar[Letter]
    measured_in: ClassVar[Dimension] = dim.NUMBER
    power: ClassVar[int] = 0  # of the subject's own dimension in it

    @classmethod
    def read_subject(cls, reader: Reader, raw: object) -> Symbol | Place | int | None:
        if raw is True:
            return None
        if type(raw) is int and raw > 0 and not cls.power:
            return raw
        if not isinstance(raw, str):
            mode = "" if cls.power else "the number of a mode, "
            raise Fault("say what vibrates", f"give {mode}a coordinate, a point, or true")
        if "." in raw:
            return reader.place(raw)
        with suppress(Fault):
            return Place(reader.place(raw).body, "com")
        return symbol(reader.reference(raw))

    def moving(self, mechanism: Mechanism) -> Symbol | Place:
        """The coordinate or the point whose motion is meant."""
        if isinstance(self.subject, Place):
            return self.subject
        every = {**mechanism.coordinates, **mechanism.later_coordinates}
        free = [q for q in (*mechanism.independent, *every) if q not in mechanism.motion]
        if not free:
            hint = "remove a coordinate from [motion]"
            raise Fault("every coordinate is prescribed, so nothing can vibrate", hint)
        if not isinstance(self.subject, Symbol):
            return free[0]
        for q in free:
            if self.subject in with_rates([q])[: 3 if isinstance(self, SmallMotion) else 1]:
                return q
        hint = suggestion(self.subject.name, [*map(str, free), *mechanism.bodies])
        raise Fault(f'"{self.subject}" is no free coordinate, and no body', hint)

    def extent(self, mechanism: Mechanism) -> Dimension:
        own = self.moving(mechanism)
        return dim.LENGTH if isinstance(own, Place) else mechanism.dimension_of(own) or dim.ANGLE

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return self.measured_in * self.extent(mechanism) ** self.power

    def formula(self, system: object) -> NoReturn:
        hint = "ask for it by itself, with no `component`, `since`, `mean` or `at`"
        raise Fault(f"`{self.kind}` belongs to the whole vibration, and marks no moment", hint)

    def second_opinion(self, seen: object) -> NoReturn:
        self.formula(seen)

    def letter(self, marks: Marks) -> Letter:
        return self.stem

    def words(self, page: Wording, at_extreme: bool) -> Words:
        own, of = self.subject, None
        if isinstance(own, Symbol) and self.power:
            of = page.name(own)
        elif isinstance(own, Place) and self.power:
            of = page.moving(own)
        mode = own if isinstance(own, int) and len(page.mechanism.independent) > 1 else None
        return Words("oscillator.asked", {"kind": self.kind, "of": of, "mode": mode})

    def unit(self, mechanism: Mechanism) -> Unit | None:
        is_ratio = self.measured_in == dim.NUMBER and not self.power
        return PURE_NUMBER if is_ratio and not isinstance(self, Phase) else None


class Frequency(OfVibration):
    measured_in = dim.RATE
    in_cycles: bool = worked_out(False)

    def unit(self, mechanism: Mechanism) -> Unit:
        return Unit("rad/s", 1)


class NaturalFrequency(Frequency):
    kind, stem = "natural_frequency", Letter("omega", "n")


class DampedFrequency(Frequency):
    kind, stem = "damped_frequency", Letter("omega", "d")


class Period(OfVibration):
    """Of the free motion, with its damping."""

    kind, stem, measured_in = "period", Letter("tau"), dim.DURATION


class NaturalPeriod(OfVibration):
    kind, stem, measured_in = "natural_period", Letter("tau", "n"), dim.DURATION


class TimeConstant(OfVibration):
    kind, stem, measured_in = "time_constant", Letter("tau", "c"), dim.DURATION


class DampingRatio(OfVibration):
    kind, stem = "damping_ratio", Letter("zeta")


class LogarithmicDecrement(OfVibration):
    kind, stem = "logarithmic_decrement", Letter("delta")


class PeakRatio(OfVibration):
    """Of a peak to the one that comes some cycles later."""

    kind, stem = "peak_ratio", Letter("R")
    cycles: Positive = ONE


class EquivalentMass(OfVibration):
    kind, stem, measured_in, power = "equivalent_mass", Letter("m", "eq"), dim.INERTIA, -2


class EquivalentStiffness(OfVibration):
    kind, stem, measured_in, power = "equivalent_stiffness", Letter("k", "eq"), dim.ENERGY, -2


class EquivalentDamping(OfVibration):
    kind, stem, power = "equivalent_damping", Letter("c", "eq"), -2
    measured_in = dim.INERTIA * dim.RATE


class CriticalDamping(OfVibration):
    kind, stem, power = "critical_damping", Letter("c", "c"), -2
    measured_in = dim.INERTIA * dim.RATE


class StaticDeflection(OfVibration):
    kind, stem, power = "static_deflection", Letter("delta", "st"), 1
    under: Annotated[Load, _words(Load)] = Load.WEIGHT


class OfWave(OfVibration):
    """Of the steady motion if there is a forcing, and else of the free one."""

    motion: Annotated[Motion, _words(Motion)] | None = None


class Amplitude(OfWave):
    kind, stem, power = "amplitude", Letter("X"), 1


class Phase(OfWave):
    kind, stem = "phase", Letter("phi")
    form: Annotated[Form, _words(Form)] | None = None

    def words(self, page: Wording, at_extreme: bool) -> Words:
        return Words("oscillator.asked", {"kind": self.kind, "of": None, "mode": None})


class GreatestSpeed(OfWave):
    kind, stem, measured_in, power = "greatest_speed", Letter("v", "max"), dim.RATE, 1


class GreatestAcceleration(OfWave):
    kind, stem, measured_in, power = "greatest_acceleration", Letter("a", "max"), dim.RATE**2, 1


class FrequencyRatio(OfVibration):
    kind, stem = "frequency_ratio", Letter("r")


class Magnification(OfVibration):
    kind, stem = "magnification", Letter("M")


class Transmissibility(OfVibration):
    kind, stem = "transmissibility", Letter("T", "r")


class TransmittedForce(OfVibration):
    kind, stem, measured_in = "transmitted_force", Letter("F", "tr"), dim.FORCE


class OfPeak(OfVibration):
    """A turning point of the free motion, on either side. One key picks it, or it is the first."""

    number: Positive | None = None  # among those after the start
    cycles: Positive | None = None  # after the first, which may be the start
    within: Positive | None = None  # a share of the start


class Peak(OfPeak):
    kind, stem, power = "peak", Letter("x", "p"), 1


class PeakTime(OfPeak):
    kind, stem, measured_in = "peak_time", Letter("t", "p"), dim.DURATION


class SmallMotion(OfVibration):
    """A coordinate's departure from equilibrium, or its rate or acceleration, at a given time."""

    kind, stem, power = "small_motion", Letter("x"), 1

    def order(self, mechanism: Mechanism) -> int:
        own = self.moving(mechanism)
        is_named = isinstance(own, Symbol) and self.subject is not None
        return with_rates([own]).index(self.subject) if is_named else 0

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return self.extent(mechanism) * dim.RATE ** self.order(mechanism)


VIBRATION: tuple[type[OfVibration], ...] = (
    *(NaturalFrequency, DampedFrequency, Period, NaturalPeriod, TimeConstant, DampingRatio),
    *(LogarithmicDecrement, PeakRatio, Peak, PeakTime, SmallMotion, StaticDeflection),
    *(EquivalentMass, EquivalentStiffness, EquivalentDamping, CriticalDamping),
    *(Amplitude, Phase, GreatestSpeed, GreatestAcceleration),
    *(FrequencyRatio, Magnification, Transmissibility, TransmittedForce),
)
