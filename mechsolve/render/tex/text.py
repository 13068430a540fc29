"""The author's text as LaTeX that prints it and does nothing else, and small turns of English."""

import re
from collections.abc import Iterable

from mechsolve.model.prose import MATH_SIGNS, pieces

_ESCAPES = {character: f"\\{character}" for character in "&%#_{}$"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "\xa0": "~",
}
_NUMBERS = "no one two three four five six seven eight nine ten eleven twelve"


def escape(text: str) -> str:
    def escaped(character: str) -> str:
        if character in MATH_SIGNS:
            return rf"\ensuremath{{{MATH_SIGNS[character]}}}"
        return _ESCAPES.get(
            character, " " if character.isspace() and character != "\n" else character
        )

    return "".join(map(escaped, text))


def prose(text: str) -> str:
    """Text that `check_prose` has passed."""
    return "".join(
        f"${_formula(piece)}$" if is_math else escape(piece)
        for piece, is_math in pieces(text.strip())
    )


def plain(text: str) -> str:
    """For a PDF bookmark, which can hold no mathematics."""
    words = (re.sub(r"[\\{}]", "", piece) if is_math else piece for piece, is_math in pieces(text))
    return escape("".join(c for c in " ".join("".join(words).split()) if c not in MATH_SIGNS))


def _formula(piece: str) -> str:
    safe = re.sub(r"\\.|[%#&]", lambda m: "\\" * (len(m.group()) == 1) + m.group(), piece)
    signs = (f"{MATH_SIGNS[c]} " if c in MATH_SIGNS else c for c in " ".join(safe.split()))
    return "".join(signs) or "{}"


def listed(items: Iterable[object], word: str = "and") -> str:
    *others, last = [str(item) for item in items] or [""]
    return f"{', '.join(others)} {word} {last}" if others else last


def spelt(number: int, noun: str = "", plural: str = "") -> str:
    words = _NUMBERS.split()
    count = words[number] if number < len(words) else str(number)
    return f"{count} {noun if number == 1 else plural or noun + 's'}" if noun else count


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
