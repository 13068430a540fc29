"""The robotics books' notation: s₁ and c₂₃, and vectors that carry their frames."""

import re
from collections.abc import Container, Mapping
from itertools import combinations
from typing import Any

import sympy
from sympy import Expr, Symbol

from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import Sum, inside
from mechsolve.algebra.trig import cos, is_wave, sin
from mechsolve.derive.arms.symbolic import Symbolic
from mechsolve.model.manipulator import Manipulator
from mechsolve.render.tex.notation import Notation, Rank, symbol_tex

_LETTERS = {
    "spin": r"\omega",
    "spin_rate": r"\omega",
    "velocity": "v",
    "acceleration": "v",
    "centre": "v",
    "resultant": "F",
    "couple": "N",
    "force": "f",
    "moment": "n",
}
_DOTTED = ("spin_rate", "acceleration", "centre")


class ArmNotation(Notation):
    """Sines that have short names stand before the rates, and named components after them."""

    def renamed(self, names: Any) -> "ArmNotation":
        return ArmNotation(self.system, self.names | dict(names))

    def rank(self, atom: Expr) -> Rank:
        return Rank.RATE if self._is_component(atom) else super().rank(atom)

    def _is_component(self, atom: Expr) -> bool:
        return atom.is_Symbol and atom in self.names and atom not in self.system.variables

    def term_key(self, term: Sum) -> tuple:
        components = sorted(str(atom) for atom in term.atoms if self._is_component(atom))
        return not components, components, super().term_key(term)

    def factor_key(self, atom: Expr) -> tuple:
        rank, later, *rest = super().factor_key(atom)
        if is_wave(atom) and atom in self.names:
            return Rank.COORDINATE, 2, *rest
        return rank, later, *rest


def numbered_coordinates(arm: Manipulator) -> dict[Expr, str]:
    """q₁, q₂ and so on, in place of the names of a URDF file's joints."""
    return {
        name: symbol_tex(f"q_{n}{ending}")
        for n, q in enumerate(() if arm.convention else arm.coordinates, 1)
        for name, ending in zip(with_rates([q]), ("", "_dot", "_ddot"), strict=True)
    }


def shorthand(symbolic: Symbolic) -> dict[Expr, str]:
    """For the sine and cosine of each joint's angle, and of each sum of parallel ones."""
    arm = symbolic.arm
    turning = [link.coordinate for link in arm.links if link.revolute]
    digits = {q: found[1] for q in turning if (found := re.fullmatch(r"\D+(\d)", q.name))}
    numbered = len(set(digits.values())) == len(turning)
    marks = digits if numbered else {q: symbol_tex(q.name) for q in turning}
    letters = next((pair for pair in ("sc", "SC") if all(is_free(arm, c) for c in pair)), None)
    if not letters or len(arm.links) < 2 or (not numbered and len(turning) < 3):
        return {}
    return {
        atom: f"{letter}_{{{_subscript(inside(atom), marks, numbered)}}}"
        for family in symbolic.families
        for first, second in combinations(family.headings, 2)
        for letter, wave in zip(letters, (sin, cos), strict=True)
        for atom in wave(second - first).atoms
    }


def _subscript(angle: Sum, marks: Mapping[Symbol, str], numbered: bool) -> str:
    signs = {mark: angle.diff(q).negative for q, mark in marks.items() if angle.has([q])}
    if numbered and not any(signs.values()):
        return "".join(signs)
    return "".join("+-"[negative] + mark for mark, negative in signs.items()).removeprefix("+")


def legend(names: Mapping[Expr, str], plain: Container[Symbol | None]) -> list[Expr]:
    """The short names to explain: an example of each pattern, and every odd one."""
    shown: dict[object, Expr] = {}
    for atom in sorted(names, key=lambda atom: (len(inside(atom)), names[atom][1:], str(atom))):
        angle = inside(atom)
        regular = all(term.lone_symbol in plain for term in angle)
        if isinstance(atom, sympy.cos) or (regular and len(angle) == 1):
            shown.setdefault((type(atom), len(angle) > 1) if regular else atom, atom)
    return sorted(shown.values(), key=lambda a: (len(inside(a)), isinstance(a, sympy.cos)))


def is_free(arm: Manipulator, letter: str) -> bool:
    """Whether the author has no symbol that is this letter with a number."""
    names = (*arm.parameters, *arm.inputs, *arm.coordinates)
    return not any(re.fullmatch(rf"{letter}_?\d+", name.name) for name in names)


def bold(letter: str) -> str:
    return rf"\boldsymbol{{{letter}}}" if letter.startswith("\\") else rf"\mathbf{{{letter}}}"


def in_frame(frame: str, name: str, below: str = "") -> str:
    if len(frame) == len(below) or not below:
        return f"{{}}^{{{frame}}}" + f"_{{{below}}}" * bool(below) + name
    return rf"\prescript{{{frame}}}{{{below}}}{{{name}}}"


def rotation(into: str, of: str) -> str:
    return in_frame(into, bold("R"), of)


def position(frame: str, of: str) -> str:
    return in_frame(frame, f"{bold('P')}_{{{of}}}")


def unit_vector(axis: int, frame: str) -> str:
    return rf"\hat{{{bold('XYZ'[axis])}}}_{{{frame}}}"


def link_vector(what: str, link: str, axis: int | None = None) -> str:
    """A step of a recursion in its link's own frame, or one component of it."""
    letter = bold(_LETTERS[what]) if axis is None else _LETTERS[what]
    letter = rf"\dot{{{letter}}}" if what in _DOTTED else letter
    owner = (f"C_{{{link}}}" if link else "C") if what == "centre" else link
    name = f"{letter}_{{{owner}{'' if axis is None else 'xyz'[axis]}}}"
    # After another factor, a component's leading superscript would look like a power.
    return in_frame(link, name) if axis is None else name
