"""What every constraint has."""

from abc import abstractmethod
from typing import ClassVar

from mechsolve.algebra.sums import Sum
from mechsolve.model.faces import Configuration, Load, Movement
from mechsolve.model.fields import Element, Name


class Constraint(Element):
    """Removes one freedom, with one force."""

    kind: ClassVar[str]
    stem: ClassVar[str]  # the letter for its force
    name: Name | None = None

    # Lagrange's face

    @abstractmethod
    def violation(self, system: Configuration) -> Sum:
        """The length that must stay 0. The force does work -force × d(violation)."""

    # Newton and Euler's face

    @abstractmethod
    def slip(self, system: Movement) -> Sum:
        """How far the two sides would have moved apart; it must stay 0."""

    @abstractmethod
    def loads(self, system: Movement, force: Sum) -> list[Load]: ...
