"""What the pages of any mechanism call its bodies, points and forces."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property

from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Force
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.render.sheet import Sheet
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.render.tex.text import escape, prose

_ADJECTIVES = """
    upper lower left right top bottom front rear inner outer middle first second third fourth fifth
    heavy light big small large long short main primary secondary hanging sliding rolling moving
    sprung unsprung driven driving fixed movable floating idle loose smooth rough inclined rotating
    spinning suspended stepped free near far
"""
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


class MechanismSheet(Sheet, ABC):
    mechanism: Mechanism

    @abstractmethod
    def letter(self, place: Place) -> str | None: ...

    @abstractmethod
    def turns(self, body: str) -> bool: ...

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

    @property
    def travelling(self) -> list[str]:
        """The names of the coordinates that are lengths."""
        return [q.name for q, dimension in self.mechanism.coordinates.items() if dimension.length]

    def noun(self, body: str | Body, as_named: bool = False) -> str:
        """What the body is called, without an article: "cart", "upper pendulum", "block 2"."""
        name = body if isinstance(body, str) else body.name
        shape = self.mechanism.shape(name)
        if shape.label:
            return prose(shape.label)
        if re.fullmatch(r"[A-Z]{2,3}", name):
            return f"{shape.kind} ${name}$"
        words = re.sub(r"(?<=[a-z]{3})(?=\d)|[_-]", " ", name)
        if shape.kind == "pendulum" and not as_named:
            # The body has a rod as well as its bob.
            words = re.sub(r"\b(bob|ball|mass|weight)\b", "pendulum", words)
        if re.fullmatch(r"[A-Za-z]?\d*", name) or re.fullmatch(r"[A-Za-z] \w", words):
            return (
                f"{shape.kind} ${symbol_tex(name)}$"
                if name[0].isalpha()
                else f"{shape.kind} {name}"
            )
        return escape(f"{words} {shape.kind}" if words.lower() in _ADJECTIVES.split() else words)

    def the(self, body: str | Body, as_named: bool = False) -> str:
        if body == GROUND:
            return "the ground"
        noun = self.noun(body, as_named)
        return noun if re.search(r" (\d+|[A-Z]|\$[^$]*\$)$", noun) else f"the {noun}"

    def a(self, body: str | Body, adjective: str = "") -> str:
        """For the first mention: "a light rod", "block $A$" or "the uniform rod $AB$"."""
        if not self.the(body).startswith("the "):
            return f"the {adjective} " * bool(adjective) + self.noun(body)
        words = f"{adjective} {self.noun(body)}".strip()
        return f"{'an' if re.match('[aeiou](?!ni)', words.lower()) else 'a'} {words}"

    def all_the(self, bodies: Iterable[Body]) -> list[str]:
        return [self.the(body) for body in bodies]

    def point(self, place: Place) -> str:
        """A point by its letter, or else in words."""
        if letter := self.letter(place):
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
        whole = not self.turns(place.body) or not shape.inertia
        return self.the(place.body, True) if whole else f"the centre of {self.the(place.body)}"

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
