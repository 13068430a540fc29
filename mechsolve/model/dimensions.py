"""Physical dimensions, as powers of mass, length and time. Angles have none."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Dimension:
    mass: Fraction | int = 0
    length: Fraction | int = 0
    time: Fraction | int = 0

    def __mul__(self, other: Dimension) -> Dimension:
        return Dimension(self.mass + other.mass, self.length + other.length, self.time + other.time)

    def __truediv__(self, other: Dimension) -> Dimension:
        return self * other**-1

    def __pow__(self, power: Fraction | int) -> Dimension:
        return Dimension(self.mass * power, self.length * power, self.time * power)

    def in_base_units(self, mass: str = "kg", length: str = "m") -> str:
        powers = ((mass, self.mass), (length, self.length), ("s", self.time))
        above = [unit + (f"^{p}" if p != 1 else "") for unit, p in powers if p > 0]
        below = [unit + (f"^{-p}" if p != -1 else "") for unit, p in powers if p < 0]
        return "/".join(["*".join(above) or ("1" if below else ""), *below])

    @property
    def is_familiar(self) -> bool:
        return self in _WORDS

    def __str__(self) -> str:
        return _WORDS.get(self) or f"a quantity in {self.in_base_units()}"


ANGLE = NUMBER = Dimension()
MASS = Dimension(mass=1)
LENGTH = Dimension(length=1)
DURATION = Dimension(time=1)
RATE = DURATION**-1
SPEED = LENGTH / DURATION
ACCELERATION = SPEED / DURATION
FORCE = MASS * ACCELERATION
TORQUE = ENERGY = FORCE * LENGTH
POWER = ENERGY / DURATION
IMPULSE = MASS * SPEED
ANGULAR_IMPULSE = IMPULSE * LENGTH
INERTIA = MASS * LENGTH**2
STIFFNESS = FORCE / LENGTH
DAMPING = FORCE / SPEED

_WORDS = {
    NUMBER: "a pure number or an angle",
    MASS: "a mass",
    LENGTH: "a length",
    DURATION: "a time",
    RATE: "an angular rate",
    SPEED: "a speed",
    ACCELERATION: "an acceleration",
    FORCE: "a force",
    TORQUE: "a torque",
    POWER: "a power",
    INERTIA: "a moment of inertia",
    STIFFNESS: "a stiffness",
    DAMPING: "a damping coefficient",
}
