"""The sheet of a mechanism that is derived: its solution and its drawing."""

from collections.abc import Sequence
from functools import cached_property

from sympy import Expr

from mechsolve.algebra.sums import Sum, is_root
from mechsolve.analyses.trees.page import TreePage
from mechsolve.model.fields import Place
from mechsolve.model.forces import Connector
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.tex.notation import Notation, symbol_tex
from mechsolve.render.words import MechanismSheet
from mechsolve.verify.checks import Check
from mechsolve.verify.solution import Solution


class Page(MechanismSheet):
    def __init__(
        self, solution: Solution, checks: list[Check], number: int, sections: Sequence[str]
    ) -> None:
        super().__init__(solution.mechanism, checks, number, sections)
        self.solution, self.derivation = solution, solution.derivation
        self.mechanism, self.namer = solution.mechanism, self.derivation.namer.copy()
        self.lengths = self._named_lengths()
        self.use_notation(Notation(self.mechanism, self._length_names()))

    def new_page(self) -> object:
        return TreePage(self.solution, self.checks, self.number, self.sections)

    @cached_property
    def drawing(self) -> Drawing:
        return Drawing(self.new.drawing, self.write)

    def _named_lengths(self) -> dict[Expr, tuple[str, Connector]]:
        """The length of a slanting spring recurs, so it gets a letter."""
        movement = self.derivation.newton_euler.movement
        found: dict[Expr, Connector] = {}
        for force in self.mechanism.forces:
            if isinstance(force, Connector) and force.along is None:
                for atom in filter(is_root, movement.distance(force.gap(movement)).atoms):
                    found.setdefault(atom, force)
        wish = "ell_1" if len(found) > 1 else "ell" if self.namer.is_free("l") else "ell_s"
        return {atom: (self.namer.fresh(wish).name, force) for atom, force in found.items()}

    def _length_names(self) -> dict[Expr, str]:
        names = {}
        for atom, (name, _) in self.lengths.items():
            names[atom] = symbol_tex(name)
            names |= dict.fromkeys(
                Sum.of(atom).subs(self.derivation.newton_euler.relations).atoms, symbol_tex(name)
            )
        return names

    def letter(self, place: Place) -> str | None:
        return self.drawing.letter(place)

    def turns(self, body: str) -> bool:
        return bool(self.derivation.newton_euler.movement.omega(body))
