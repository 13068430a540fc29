"""The page of a mechanism that is derived in symbols."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from sympy import Expr, Symbol

from mechsolve.algebra.sums import Sum, is_root
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.document.mathematics import Name
from mechsolve.document.notation import Notation
from mechsolve.figures.trees.context import FigureContext
from mechsolve.model.fields import Place
from mechsolve.model.forces import Connector
from mechsolve.verify.checks import Check
from mechsolve.verify.meshing import always_mesh
from mechsolve.verify.solution import Solution
from mechsolve.verify.steps import Domain


class TreePage(MechanismPage):
    def __init__(
        self, solution: Solution, checks: list[Check], number: int, sections: Sequence[str]
    ) -> None:
        super().__init__(solution.mechanism, checks, number, sections)
        self.solution, self.derivation = solution, solution.derivation
        self.mechanism, self.namer = solution.mechanism, self.derivation.namer.copy()
        self.lengths = self._named_lengths()
        self.use_notation(Notation(self.mechanism, self._length_names()))

    @cached_property
    def anywhere(self) -> Domain:
        """Where the cords and gears hold, and the rates that are steady have their values."""
        return self.where({})

    @cached_property
    def balanced(self) -> Domain:
        """Where, besides, each reaction, tension and drive is what the free bodies give."""
        return self.where(self.derivation.newton_euler.unknowns | self.derivation.pressures)

    def where(self, definitions: Mapping[Symbol, Sum]) -> Domain:
        """`anywhere` that these hold too."""
        method = self.derivation.newton_euler
        defined = {**method.relations, **self.derivation.steady, **definitions}
        as_given = not always_mesh(method.movement)
        return self.states(defined, method.movement.assumed_positive, as_given)

    @cached_property
    def drawing(self) -> FigureContext:
        return FigureContext(self.derivation, self)

    def letter(self, place: Place) -> Name | None:
        letter = self.derivation.names.letter(place)
        return None if letter is None else Name.of(letter.name)

    def turns(self, body: str) -> bool:
        return bool(self.derivation.newton_euler.movement.omega(body))

    def _named_lengths(self) -> dict[Expr, tuple[Name, Connector]]:
        """The length of a slanting spring recurs, so it gets a letter."""
        movement = self.derivation.newton_euler.movement
        found: dict[Expr, Connector] = {}
        for force in self.mechanism.forces:
            if isinstance(force, Connector) and force.along is None:
                for atom in filter(is_root, movement.distance(force.gap(movement)).atoms):
                    found.setdefault(atom, force)
        wish = "ell_1" if len(found) > 1 else "ell" if self.namer.is_free("l") else "ell_s"
        return {atom: (self.fresh(wish), force) for atom, force in found.items()}

    def _length_names(self) -> dict[Expr, Name]:
        relations = self.derivation.newton_euler.relations
        return {
            own: name
            for atom, (name, _) in self.lengths.items()
            for own in (atom, *Sum.of(atom).subs(relations).atoms)
        }
