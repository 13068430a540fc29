"""A plot's words as matplotlib sets them. Mathematics is slow, so what can be is plain text."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from mechsolve.document import metrics
from mechsolve.document.mathematics import Name, Number
from mechsolve.document.plots import Axis, Text
from mechsolve.document.steps import Step
from mechsolve.render.latex.mathematics import unit as unit_tex

SIZE, SMALL = 9.5, 8.0  # points
_PLAIN_UNIT = re.compile("[A-Za-z]+(/[A-Za-z]+)?")


def unit_text(unit: str) -> str:
    return unit if _PLAIN_UNIT.fullmatch(unit) else f"${unit_tex(unit)}$"


@dataclass(frozen=True)
class Wording:
    tex: Callable[[Text], str]  # words, with mathematics between dollar signs

    def __call__(self, text: Text) -> str:
        match text:
            case str():
                return text.replace("$", r"\$")
            case Step((Number(exponent=None) as number,)) if number.unit == "s":
                return f"{number.digits} s".replace("-", "−")
        return re.sub(r"\\[lr]vert ", "|", self.tex(text)).replace("$$", "")

    def title(self, axis: Axis, unit: str) -> str:
        parts = [self(part) for part in (axis.words, axis.name) if part is not None]
        if unit:
            parts.append(f"({unit_text(unit)})")
        return " ".join(parts)

    def width(self, text: Text, size: float = SIZE) -> float:
        """An estimate, in inches."""
        written = self(text)
        if isinstance(text, Name | Step) and "$" in written:
            return metrics.width(text) * size / 720
        parts = written.split("$")
        symbols = re.sub(r"[{}_^ ]", "", re.sub(r"\\[A-Za-z]+", "x", "".join(parts[1::2])))
        ems = sum(1.2 if symbol in "+-=" else 0.8 for symbol in symbols)
        ems += sum(0.75 if letter.isupper() else 0.48 for letter in "".join(parts[::2]))
        return ems * size / 72
