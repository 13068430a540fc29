"""What the pages of any planar mechanism call its bodies, points and forces."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass

from mechsolve.analyses.page import Page
from mechsolve.document.mathematics import Font, Meaning, Name
from mechsolve.document.words import Phrase, Prose
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Force
from mechsolve.model.mechanism import Body, Mechanism


@dataclass(frozen=True)
class Noun:
    """A body, as the templates' `noun`, `the` and `a` word it."""

    shape: str  # or "ground"
    label: Prose | None = None  # the author's, in place of the rest
    letter: Name | None = None  # as in "block A"
    words: str = ""  # or else, from its name


class MechanismPage(Page, ABC):
    mechanism: Mechanism

    @abstractmethod
    def letter(self, place: Place) -> Name | None: ...

    @abstractmethod
    def turns(self, body: str) -> bool: ...

    def energy_name(self, letter: str, means: Meaning = None) -> Name:
        """T, U, L, W or Q; in script, if the author has used it."""
        font = (
            Font.ITALIC
            if self.system.namer.is_free(letter) and self.namer.is_free(letter)
            else Font.SCRIPT
        )
        return Name(letter, font=font, means=means)

    def noun(self, body: str | Body) -> Noun:
        name = body if isinstance(body, str) else body.name
        if name == GROUND:
            return Noun(GROUND)
        shape = self.mechanism.shape(name)
        if shape.label:
            return Noun(shape.kind, label=Prose(shape.label))
        if re.fullmatch(r"[A-Z]{2,3}", name):
            return Noun(shape.kind, letter=Name(name))
        words = re.sub(r"(?<=[a-z]{3})(?=\d)|[_-]", " ", name)
        if re.fullmatch(r"[A-Za-z]\d*|[A-Za-z] [A-Za-z0-9]", words):
            return Noun(shape.kind, letter=Name.of(words.replace(" ", "_")))
        return Noun(shape.kind, words=words)

    def point(self, place: Place) -> Phrase:
        """By its letter, or else in words."""
        own = "" if place.point in ("center", "com") or place.body == GROUND else place.point
        return Phrase(
            "bodies.point", body=self.noun(place.body), letter=self.letter(place), name=own
        )

    def moving(self, place: Place) -> Phrase:
        """What has the point's velocity: a body that does not turn, a bob, or else the point."""
        if place.body == GROUND:
            return self.point(place)
        shape = self.mechanism.shape(place.body)
        named = place.point in shape.labels or place.point in shape.points
        if named or shape.point(place.point) != shape.point("com"):
            return self.point(place)
        whole = not self.turns(place.body) or not shape.inertia
        return Phrase("bodies.centre", body=self.noun(place.body), whole=whole)

    def element(self, force: Force) -> Phrase:
        """Such as "spring k₂"; or with no coefficient to go by, "second force"."""
        alike = [other for other in self.mechanism.forces if other.kind == force.kind]
        sizes = [
            [getattr(f, key, None) for key in ("stiffness", "damping", "value")] for f in alike
        ]
        marks = [next(filter(None, own), None) for own in sizes]
        index = next(i for i, other in enumerate(alike) if other is force)
        mark = marks[index]
        distinct = mark is not None and mark.lone_symbol is not None and marks.count(mark) == 1
        return Phrase(
            "bodies.element",
            kind=force.kind,
            name=(force.name or "").replace("_", " "),
            letter=self.name(mark.expr) if mark and distinct and alike[1:] else None,
            place=index + 1 if alike[1:] else None,
        )
