"""The sheet of a mechanism: its drawing, and the names of its bodies, points and forces."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from sympy import Expr

from mechsolve.algebra.sums import Sum, is_root
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Connector, Force
from mechsolve.model.mechanism import Body
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.figures.ties import constants
from mechsolve.render.sheet import Sheet
from mechsolve.render.tex.notation import Notation, symbol_tex
from mechsolve.render.tex.text import escape, prose
from mechsolve.verify.checks import Check
from mechsolve.verify.solution import Solution

_ADJECTIVES = """
    upper lower left right top bottom front rear inner outer middle first second third fourth fifth
    heavy light big small large long short main primary secondary hanging sliding rolling moving
    sprung unsprung driven
"""
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


class Page(Sheet):
    def __init__(
        self, solution: Solution, checks: list[Check], number: int, sections: Sequence[str]
    ) -> None:
        super().__init__(solution.mechanism, checks, number, sections)
        self.solution, self.derivation = solution, solution.derivation
        self.mechanism, self.namer = solution.mechanism, self.derivation.namer.copy()
        for about in solution.equilibria[:1]:
            for value in about.model.point.values():
                if value.symbols:
                    self.namer.fresh(str(value))
        self.lengths = self._named_lengths()
        self.use_notation(Notation(self.mechanism, self._length_names()))

    @cached_property
    def drawing(self) -> Drawing:
        return Drawing(self.derivation, self.inline)

    @cached_property
    def energy_names(self) -> dict[str, str]:
        taken = {
            "T": r"\mathcal{T}",
            "U": r"\mathcal{U}",
            "L": r"\mathcal{L}",
            "W": r"\mathcal{W}",
            "Q": r"\mathcal{Q}",
        }
        return {
            plain: plain if self.namer.is_free(plain) else script for plain, script in taken.items()
        }

    @cached_property
    def angular_acceleration(self) -> str:
        return r"\alpha" if self.derivation.namer.is_free("alpha") else r"\dot{\omega}_b"

    @property
    def travelling(self) -> list[str]:
        """The names of the coordinates that are lengths."""
        return [q.name for q, dimension in self.mechanism.coordinates.items() if dimension.length]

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

    # Words.

    def noun(self, body: str | Body) -> str:
        """What the body is called, without an article: "cart", "upper pendulum", "block 2"."""
        name = body if isinstance(body, str) else body.name
        shape = self.mechanism.shape(name)
        if shape.label:
            return prose(shape.label)
        words = re.sub(r"(?<=[a-z]{3})(?=\d)|[_-]", " ", name)
        if re.fullmatch(r"[A-Za-z]?\d*", name) or re.fullmatch(r"[A-Za-z] \w", words):
            return (
                f"{shape.kind} ${symbol_tex(name)}$"
                if name[0].isalpha()
                else f"{shape.kind} {name}"
            )
        return escape(f"{words} {shape.kind}" if words.lower() in _ADJECTIVES.split() else words)

    def the(self, body: str | Body) -> str:
        if body == GROUND:
            return "the ground"
        noun = self.noun(body)
        return noun if re.search(r" (\d+|[A-Z]|\$[^$]*\$)$", noun) else f"the {noun}"

    def all_the(self, bodies: Iterable[Body]) -> list[str]:
        return [self.the(body) for body in bodies]

    def constants(self, force: Force) -> str:
        return constants(self.drawing, force)

    def point(self, place: Place) -> str:
        """A point by its letter, or else in words."""
        if letter := self.drawing.letter(place):
            return f"${letter}$"
        if place.point in ("", "center", "com") or place.body == GROUND:
            return self.the(place.body)
        return f"the point ``{escape(place.point)}'' of {self.the(place.body)}"

    def moving(self, place: Place) -> str:
        """What has the point's velocity: a body that does not turn, a bob, or else the point."""
        if place.body == GROUND:
            return self.point(place)
        shape = self.mechanism.shape(place.body)
        named = place.point in shape.labels or place.point in shape.points
        centre = shape.point(place.point) == shape.point("com")
        if named or not centre:
            return self.point(place)
        whole = not self.derivation.newton_euler.movement.omega(place.body) or not shape.inertia
        return self.the(place.body) if whole else f"the centre of {self.the(place.body)}"

    def element(self, force: Force) -> str:
        """Such as "spring $k_2$"; or with no coefficient to go by, "second force"."""
        kind = force.kind.replace("-", " ")
        alike = [other for other in self.mechanism.forces if other.kind == force.kind]
        own = [
            next(
                filter(None, (getattr(f, key, None) for key in ("stiffness", "damping", "value"))),
                None,
            )
            for f in alike
        ]
        index = next(i for i, other in enumerate(alike) if other is force)
        if force.name:
            return escape(force.name.replace("_", " "))
        if len(alike) == 1:
            return kind
        if (
            (mark := own[index]) is not None
            and mark.lone_symbol is not None
            and own.count(mark) == 1
        ):
            return f"{kind} ${self.tex(mark)}$"
        return f"{_ORDINALS[index]} {kind}" if index < len(_ORDINALS) else f"{kind} {index + 1}"
