"""The author's text as LaTeX that prints it and does nothing else, and small turns of English."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from mechsolve.model.letters import GREEK
from mechsolve.model.prose import (
    ACCENTS,
    LETTER,
    MATH_SIGNS,
    MATH_SYNONYMS,
    MATRIX,
    QUOTATION,
    in_text_font,
    pieces,
    typesets,
)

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
_IN_BOOKMARKS = _ESCAPES | {"[": "["}
_AS_LETTERS = {name: letter for letter, name in reversed(GREEK.items())} | {
    word: word for word in ("sin", "cos", "tan", "ln", "exp", "%", "&", "#")
}
_NUMBERS = "no one two three four five six seven eight nine ten eleven twelve"


def escape(text: str) -> str:
    return "".join(map(_escaped, LETTER.findall(text)))


def _escaped(letter: str) -> str:
    if letter in _ESCAPES:
        return _ESCAPES[letter]
    if letter.isspace():
        return letter if letter == "\n" else " "
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if letter in MATH_SIGNS or base in MATH_SIGNS:
        return rf"\ensuremath{{{_in_mathematics(letter)}}}"
    if not marks or in_text_font(letter) or not typesets(letter):
        return letter
    # TeX can stack accents only if those below the letter come last.
    for mark in sorted(marks, key=lambda mark: unicodedata.combining(mark) < 230):
        base = f"{ACCENTS[mark][0]}{{{base}}}"
    return base


def _in_mathematics(letter: str) -> str:
    if letter in MATH_SIGNS:
        return MATH_SIGNS[letter]
    base, *marks = list(unicodedata.normalize("NFD", letter))
    tex = MATH_SIGNS.get(base, base)
    for mark in marks:
        tex = f"{ACCENTS[mark][1]}{{{tex}}}"
    return tex


def prose(text: str, quotes: Mapping[str, object] | None = None) -> str:
    """Text that `check_prose` has passed. `quotes` has the TeX for each value that it quotes."""
    return "".join(
        f"${_formula(piece)}$" if is_math else _quoting(piece, quotes or {})
        for piece, is_math in pieces(text.strip())
    )


def _quoting(words: str, quotes: Mapping[str, object]) -> str:
    tex, end = "", 0
    for found in QUOTATION.finditer(words):
        if found[0] in quotes:
            tex += f"{escape(words[end : found.start()])}{quotes[found[0]]}"
            end = found.end()
    return tex + escape(words[end:])


def title(text: str) -> str:
    """On one line, since a heading cannot hold a paragraph."""
    return prose(" ".join(text.split()))


def plain(text: str) -> str:
    """For a PDF bookmark, which can hold any letter but no mathematics."""
    words = (_unmarked(piece) if is_math else piece for piece, is_math in pieces(text))
    return "".join(_IN_BOOKMARKS.get(c, c) for c in " ".join("".join(words).split()))


def _unmarked(formula: str) -> str:
    spelt = re.sub(r"\\([a-zA-Z]+|.)", lambda m: _AS_LETTERS.get(m[1], ""), formula)
    return re.sub("[{}]", "", spelt)


def _formula(piece: str) -> str:
    safe, end = "", 0
    for matrix in MATRIX.finditer(piece):
        safe += _guarded(piece[end : matrix.start()], "%#&") + _guarded(matrix[0], "%#")
        end = matrix.end()
    safe += _guarded(piece[end:], "%#&")
    letters = LETTER.findall(" ".join(safe.split()))
    return "".join(c if c.isascii() else f"{_in_mathematics(c)} " for c in letters) or "{}"


def _guarded(formula: str, signs: str) -> str:
    def guard(token: re.Match[str]) -> str:
        return f"\\{token[0]}" if token[0] in signs else MATH_SYNONYMS.get(token[0], token[0])

    return re.sub(r"\\(?:[a-zA-Z]+|.)|.", guard, formula)


def listed(items: Iterable[object], word: str = "and") -> str:
    *others, last = [str(item) for item in items] or [""]
    return f"{', '.join(others)} {word} {last}" if others else last


def spelt(number: int, noun: str = "", plural: str = "") -> str:
    words = _NUMBERS.split()
    count = words[number] if number < len(words) else str(number)
    return f"{count} {noun if number == 1 else plural or noun + 's'}" if noun else count


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
