"""Symbols as TeX, for the views that do not make a document yet."""

import re
from typing import Any

from sympy import Symbol

from mechsolve.document import notation
from mechsolve.document.notation import Rank
from mechsolve.model.letters import GREEK

__all__ = ["Notation", "Rank", "symbol_tex"]
_COMMANDS = {*GREEK.values(), "ell", "varphi", "varepsilon", "vartheta"} - {"omicron"}
_ACCENTS = {"_ddot": r"\ddot", "_dot": r"\dot"}


def symbol_tex(name: str) -> str:
    """theta_1_dot is θ' with the subscript 1, and so is theta1_dot."""
    accent = next((ending for ending in _ACCENTS if name.endswith(ending)), "")
    stem, _, subscript = name.removesuffix(accent).partition("_")
    if digits := re.fullmatch(r"([A-Za-z]+)(\d+)", stem):
        stem, subscript = digits[1], digits[2] + "_" * bool(subscript) + subscript
    head = _word(stem, "mathit", 1)
    head = f"{_ACCENTS[accent]}{{{head}}}" if accent else head
    marks = ",".join(_word(part, "mathrm", 2) for part in subscript.split("_") if part)
    return f"{head}_{{{marks}}}" if marks else head


def _word(word: str, font: str, longest_plain: int) -> str:
    if word in _COMMANDS:
        return f"\\{word}"
    plain = len(word) <= longest_plain or word.isdigit()
    return word if plain and word not in ("st", "eq") else f"\\{font}{{{word}}}"


class Notation(notation.Notation):
    names: Any

    def __init__(self, system: Any, names: Any = None) -> None:
        super().__init__(system, names)

    def renamed(self, names: Any) -> Any:
        return Notation(self.system, self.names | dict(names))

    def symbol(self, name: Symbol) -> str:
        if name in self.names:
            return self.names[name]
        return symbol_tex(name.name) + "(t)" * (name in self.system.inputs)
