"""The author's text: plain words with mathematics between dollars, and what each may hold."""

import re
import unicodedata
from collections.abc import Iterator

from mechsolve.model.faults import Fault
from mechsolve.model.letters import GREEK

_COMMANDS = """
    varepsilon vartheta varphi varrho varsigma varpi ell infty partial nabla hbar imath jmath
    sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh exp ln log lim min max det
    cdot times div pm mp le leq ge geq ne neq approx equiv sim simeq propto ll gg in perp parallel
    to rightarrow leftarrow Rightarrow Leftarrow leftrightarrow implies uparrow downarrow mapsto
    circ angle prime ldots cdots dots sum prod int oint langle rangle lvert rvert lVert rVert mid
    quad qquad left right big Big bigl bigr Bigl Bigr lesssim gtrsim triangle ast star
    displaystyle textstyle
"""
_ONE_ARGUMENT = """
    sqrt dot ddot dddot hat bar vec tilde overline underline overrightarrow widehat widetilde
    mathrm mathbf mathit mathcal mathbb mathsf boldsymbol text textrm operatorname
"""
MATH_COMMANDS = (
    dict.fromkeys([*_COMMANDS.split(), *GREEK.values(), *",;:! {}|%#&_$"], 0)
    | dict.fromkeys(_ONE_ARGUMENT.split(), 1)
    | dict.fromkeys(["frac", "tfrac", "dfrac", "binom"], 2)
)
del MATH_COMMANDS["omicron"]

# Signs that pdfLaTeX sets only as mathematics.
MATH_SIGNS = {letter: rf"\{name}" for letter, name in GREEK.items()} | {
    "ο": "o",
    "−": "-",
    "×": r"\times",
    "·": r"\cdot",
    "⋅": r"\cdot",
    "±": r"\pm",
    "≤": r"\le",
    "≥": r"\ge",
    "≈": r"\approx",
    "≠": r"\ne",
    "→": r"\to",
    "∞": r"\infty",
    "ℓ": r"\ell",
    "°": r"{}^\circ",
    "′": "{}'",
    "″": "{}''",
    "√": r"\surd",
    "⁻": "{}^-",
}
MATH_SIGNS |= {raised: f"{{}}^{n}" for n, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
MATH_SIGNS |= {lowered: f"{{}}_{n}" for n, lowered in enumerate("₀₁₂₃₄₅₆₇₈₉")}
_TEXT_SIGNS = "–—‘’“”„…€†•‰"
_MISSING_FROM_T1 = "ĦħĸĿŀŉŦŧſ"
_MATH_TOKEN = re.compile(r"\\([a-zA-Z]+|.?)|.", re.DOTALL)


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    r"""Each stretch of the text, and whether it is mathematics. \$ is a dollar sign."""
    parts = re.split(r"(?<!\\)\$\$?", text)
    if len(parts) % 2 == 0:
        raise Fault("a $ has no partner", r"close the mathematics, or write \$ for a dollar sign")
    for index, part in enumerate(parts):
        yield (part, True) if index % 2 else (part.replace(r"\$", "$"), False)


def check_prose(text: str) -> None:
    for piece, is_math in pieces(text):
        if escape := re.search(r"[\x00-\x08\x0b-\x1f\x7f]" + r"|[\t\n][a-z]" * is_math, piece):
            raise Fault(
                f"a backslash has turned into the control character {escape.group()[0]!r}",
                r"between double quotes \t, \b, \f, \n and \r are escapes; use single quotes",
            )
        for character in piece:
            if not (character.isascii() or character.isspace() or _typesets(character, is_math)):
                name = unicodedata.name(character, "unnamed").lower()
                raise Fault(
                    f'the character "{character}" ({name}) cannot be typeset there',
                    "text may hold Latin and Greek letters; keep accented ones outside $...$",
                )
        if is_math:
            _check_math(piece)


def _typesets(character: str, is_math: bool) -> bool:
    latin = 0xA0 <= ord(character) <= 0x17F and character not in _MISSING_FROM_T1
    return character in MATH_SIGNS or (not is_math and (latin or character in _TEXT_SIGNS))


def _check_math(formula: str) -> None:
    """Only known commands pass, so that the text cannot act as a TeX program."""
    depth = 0
    for token in _MATH_TOKEN.finditer(formula):
        if token.group().startswith("\\") and token[1] not in MATH_COMMANDS:
            hint = r"only mathematics commands, such as \frac, \dot and \theta, may stand in $...$"
            raise Fault(f"the command {token.group()} is not allowed", hint)
        depth += (token.group() == "{") - (token.group() == "}")
        if depth < 0:
            break
    if depth:
        raise Fault(f"the braces in ${formula}$ do not pair up", r"write \{ and \} for braces")
    # TeX reads ^^5c as a backslash.
    if "^^" in formula:
        raise Fault(f"^^ is not allowed in ${formula}$", "write a power with one ^")
