"""The robotics books' notation: s₁ and c₂₃, and vectors that carry their frames."""

import re
from collections.abc import Container, Mapping
from itertools import combinations

import sympy
from sympy import Expr, Symbol

from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import Sum, inside, total
from mechsolve.algebra.trig import cos, is_wave, sin
from mechsolve.derive.arms.symbolic import Symbolic
from mechsolve.document.mathematics import Accent, Font, Meaning, Name, Script
from mechsolve.document.notation import Notation, Rank
from mechsolve.document.plain import plain
from mechsolve.model.arm_vectors import LinkVector
from mechsolve.model.manipulator import Manipulator

_LETTERS = {
    LinkVector.ANGULAR_VELOCITY: ("omega", None),
    LinkVector.ANGULAR_ACCELERATION: ("omega", Accent.DOT),
    LinkVector.VELOCITY: ("v", None),
    LinkVector.ACCELERATION: ("v", Accent.DOT),
    LinkVector.CENTRE_ACCELERATION: ("v", Accent.DOT),
    LinkVector.INERTIAL_FORCE: ("F", None),
    LinkVector.INERTIAL_MOMENT: ("N", None),
    LinkVector.FORCE: ("f", None),
    LinkVector.MOMENT: ("n", None),
}


class ArmNotation(Notation):
    """Sines that have short names stand before the rates, and named components after them."""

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


def numbered_coordinates(arm: Manipulator) -> dict[Expr, Name]:
    """q₁, q₂ and so on, in place of the names of a URDF file's joints."""
    return {
        name: Name("q", str(n), accent=accent)
        for n, q in enumerate(() if arm.convention else arm.coordinates, 1)
        for name, accent in zip(with_rates([q]), (None, Accent.DOT, Accent.DDOT), strict=True)
    }


def shorthand(symbolic: Symbolic) -> dict[Expr, Name]:
    """For the sine and cosine of each joint's angle, and of each sum of parallel ones."""
    arm = symbolic.arm
    turning = [link.coordinate for link in arm.links if link.revolute]
    digits = {q: found[1] for q in turning if (found := re.fullmatch(r"\D+(\d)", q.name))}
    numbered = len(set(digits.values())) == len(turning)
    marks: dict[Symbol, str | Name] = {
        q: digits[q] if numbered else Name.of(q.name) for q in turning
    }
    letters = next((pair for pair in ("sc", "SC") if all(is_free(arm, c) for c in pair)), None)
    if not letters or len(arm.links) < 2 or (not numbered and len(turning) < 3):
        return {}
    return {
        atom: _short_name(letters[1 if isinstance(atom, sympy.cos) else 0], inside(atom), marks)
        for family in symbolic.families
        for first, second in combinations(family.headings, 2)
        for wave in (sin, cos)
        for atom in wave(second - first).atoms
    }


def _short_name(letter: str, angle: Sum, marks: Mapping[Symbol, str | Name]) -> Name:
    """It means what its letter and its subscript say, with the joints' offsets."""
    signs = {q: "-" if angle.diff(q).negative else "+" for q in marks if angle.has([q])}
    said = total(Sum.of(q) * int(f"{sign}1") for q, sign in signs.items())
    means = (sin if letter in "sS" else cos)(said + angle - angle.part_with(marks.keys()))
    parts = [part for q, sign in signs.items() for part in (sign, marks[q])]
    parts = parts[1:] if parts[:1] == ["+"] else parts
    if not all(isinstance(part, str) for part in parts):
        return Name(letter, tuple(parts), means=means)
    text = "".join(map(str, parts))
    return Name(letter, text if "-" in text else text.replace("+", ""), means=means)


def legend(names: Mapping[Expr, Name], angles: Container[Symbol | None]) -> list[Expr]:
    """The short names to explain: an example of each pattern, and every odd one."""
    shown: dict[object, Expr] = {}
    for atom in sorted(names, key=lambda a: (len(inside(a)), plain(names[a].sub), str(a))):
        angle = inside(atom)
        regular = all(term.lone_symbol in angles for term in angle)
        if isinstance(atom, sympy.cos) or (regular and len(angle) == 1):
            shown.setdefault((type(atom), len(angle) > 1) if regular else atom, atom)
    return sorted(shown.values(), key=lambda a: (len(inside(a)), isinstance(a, sympy.cos)))


def is_free(arm: Manipulator, letter: str) -> bool:
    """Whether the author has no symbol that is this letter with a number."""
    names = (*arm.parameters, *arm.inputs, *arm.coordinates)
    return not any(re.fullmatch(rf"{letter}_?\d+", name.name) for name in names)


def bold(letter: str, sub: Script = "", frame: str = "", means: Meaning = None) -> Name:
    """A vector or a matrix; `frame` is the one in whose axes it is written."""
    return Name(letter, sub, font=Font.BOLD, frame=frame, means=means)


def between(letter: str, into: str, of: str, means: Meaning = None) -> Name:
    """The rotation R or the transform T that takes vectors from one frame into another."""
    return Name(letter, font=Font.BOLD, frame=into, from_frame=of, means=means)


def unit_vector(letter: str, of: str, frame: str = "", means: Meaning = None) -> Name:
    return Name(letter, of, font=Font.BOLD, accent=Accent.HAT, frame=frame, means=means)


def centre_of(link: str) -> Name:
    return Name("C", link)


def link_vector(what: LinkVector, link: str, axis: int | None = None) -> Name:
    """A step of a recursion in its link's own frame, or one component of it."""
    letter, accent = _LETTERS[what]
    central = what == LinkVector.CENTRE_ACCELERATION
    if axis is None:
        owner = centre_of(link) if central else link
        return Name(letter, owner, font=Font.BOLD, accent=accent, frame=link)
    # After another factor, a component's leading superscript would look like a power.
    own = "xyz"[axis]
    return Name(letter, (centre_of(link), own) if central else (link, own), accent=accent)
