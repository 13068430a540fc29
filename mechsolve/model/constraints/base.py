"""What every constraint has."""

from __future__ import annotations

from abc import abstractmethod
from typing import ClassVar

from mechsolve.algebra.sums import Sum
from mechsolve.model.faces import Configuration, Load, Movement
from mechsolve.model.fields import Element, Name


class Constraint(Element):
    """An entry of [[constraints]]. It amounts to one or two scalar equations, its `ties`."""

    kind: ClassVar[str]
    closes_loop: ClassVar[bool] = False  # its equations are nonlinear, and need assembling
    name: Name | None = None

    @property
    @abstractmethod
    def ties(self) -> tuple[Tie, ...]: ...


class Tie(Constraint):
    """Removes one freedom, with one force."""

    stem: ClassVar[str]  # the letter for its force

    @property
    def ties(self) -> tuple[Tie, ...]:
        return (self,)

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
