"""Fills each view's template, having turned all that the view holds into TeX."""

import dataclasses
from collections.abc import Mapping
from enum import Enum
from types import SimpleNamespace
from typing import Any

from mechsolve.document import mathematics as m
from mechsolve.document.figures import CM_PER_POINT, AsDrawn, Figure
from mechsolve.document.metrics import width
from mechsolve.document.pages import View
from mechsolve.document.plots import Plot
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Prose, Reference
from mechsolve.model.quantities import Unit
from mechsolve.render import document as templates
from mechsolve.render.latex.displays import Line
from mechsolve.render.latex.figures import Drawn
from mechsolve.render.latex.layout import Cited, Letter, Printed
from mechsolve.render.latex.mathematics import Formulae, Piece, unit
from mechsolve.render.latex.plots import Plotted
from mechsolve.render.tex import text
from mechsolve.render.tex.primes import in_notation

# The packages whose dataclasses are made to be printed.
_PRINTABLE = ("mechsolve.analyses.", "mechsolve.document.")


class Part(SimpleNamespace):
    """A view inside another. It prints through its own template."""

    def __str__(self) -> str:
        return templates.document(self.template, **vars(self))


class Writer:
    """Of one problem."""

    def __init__(self) -> None:
        self.formulae = Formulae(self.converted)
        self.plots: dict[str, bytes] = {}  # by the names of their files

    def __call__(self, view: View) -> str:
        return in_notation(str(self.converted(view)))

    def converted(self, value: Any) -> Any:
        match value:
            case Step():
                nodes = (node for member in value.members for node in member.walk())
                has_matrix = any(isinstance(node, m.Matrix) for node in nodes)
                return Printed(Line(self.formulae.chain(value), value.label, has_matrix))
            case m.Name():
                return Letter(Line(self.formulae.chain(value), None, False))
            case m.Math():
                raise TypeError("a formula must be checked, as a step, before it is printed")
            case Unit(words):
                wide = width(m.Name(words.replace("*", " ").replace("^", "")))
                return Letter(Line([Piece(unit(words), wide)], None, False)) if words else ""
            case Plot():
                return Plotted(value, self.converted, self.plots)
            case Figure():
                return self._drawn(value)
            case AsDrawn(fact):
                return self.converted(fact())
            case Phrase(key, arguments):
                return templates.worded(key, self.converted(dict(arguments)))
            case Prose(words, quotes):
                return text.prose(words, self.converted(dict(quotes)))
            case Reference(label):
                return Cited(label)
            case Enum():
                return value.value
            case str():
                return text.escape(value)
            case None | int():
                return value
            case Mapping():
                return {key: self.converted(entry) for key, entry in value.items()}
            case list() | tuple() if not hasattr(value, "_fields"):
                return [self.converted(entry) for entry in value]
            case View():
                return Part(template=value.template, **self._fields(value))
        return SimpleNamespace(**self._fields(value))

    def _drawn(self, figure: Figure) -> Drawn:
        # Imported here, so that only a page with a figure pays for shapely.
        from mechsolve.render.latex import fitting, tikz

        fitted = fitting.fitted(figure, self.converted)
        return Drawn(tikz.rows(fitted, self.formulae), fitted.width / CM_PER_POINT)

    def _fields(self, record: Any) -> dict[str, Any]:
        kind = type(record)
        if not dataclasses.is_dataclass(record) or not kind.__module__.startswith(_PRINTABLE):
            raise TypeError(f"a page cannot hold a {kind.__name__}")
        return {f.name: self.converted(getattr(record, f.name)) for f in dataclasses.fields(record)}
