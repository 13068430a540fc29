"""The author's text: plain words with mathematics between dollars, and what each may hold."""

import re
import unicodedata
from collections.abc import Iterator

from mechsolve.model.faults import Fault
from mechsolve.model.letters import GREEK

MAX_LENGTH = 20_000
MAX_DEPTH = 20
_COMMANDS = """
    varepsilon vartheta varphi varrho varsigma varpi ell infty partial nabla hbar imath jmath
    sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh exp ln log lim min max det
    cdot times div pm mp le leq ge geq ne neq approx equiv sim simeq propto ll gg in perp parallel
    to rightarrow leftarrow Rightarrow Leftarrow leftrightarrow implies uparrow downarrow mapsto
    circ angle prime ldots cdots dots sum prod int oint langle rangle lvert rvert lVert rVert mid
    quad qquad left right big Big bigl bigr Bigl Bigr lesssim gtrsim triangle ast star
    displaystyle textstyle scriptstyle limits nolimits rm bf it cal
    lbrace rbrace lbrack rbrack vert Vert lfloor rfloor lceil rceil bigg Bigg biggl biggr middle
    arg sup inf deg coth bmod forall exists top dagger otimes oplus odot bullet not notin
    leqslant geqslant cong iff longrightarrow Longrightarrow updownarrow nearrow searrow nwarrow
    swarrow curvearrowleft curvearrowright circlearrowleft circlearrowright vdots ddots colon
    subset subseteq cup cap emptyset wedge vee therefore measuredangle square lt gt degree
"""
_ONE_ARGUMENT = """
    sqrt dot ddot dddot hat bar vec tilde overline underline overrightarrow widehat widetilde
    acute grave breve check mathring
    mathrm mathbf mathit mathcal mathbb mathsf boldsymbol text textrm operatorname
    textbf textit mbox mathtt mathfrak bm pmb underbrace overbrace overleftarrow boxed
"""
MATH_COMMANDS = (
    dict.fromkeys([*_COMMANDS.split(), *GREEK.values(), *",;:! {}|%#&_$"], 0)
    | dict.fromkeys(_ONE_ARGUMENT.split(), 1)
    | dict.fromkeys(["frac", "tfrac", "dfrac", "binom", "overset", "underset"], 2)
)
# Commands of editors and of packages that are not loaded, and what prints the same.
MATH_SYNONYMS = {r"\lt": "<", r"\gt": ">", r"\degree": r"^\circ", r"\bm": r"\boldsymbol"}
MATRIX = re.compile(
    r"\\begin\{([pbvB]?matrix|cases)\}((?:(?!\\begin|\\end).)*)\\end\{\1\}", re.DOTALL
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
MATH_SIGNS |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", (rf"\mathrm{{{c}}}" for c in "ABEZHIKMNOPTX"), strict=True))
MATH_SIGNS |= {"ς": r"\varsigma", "ε": r"\varepsilon", "∂": r"\partial", "∆": r"\Delta"}
MATH_SIGNS |= {"←": r"\leftarrow", "∑": r"\sum", "∫": r"\int", "⊥": r"\perp", "∠": r"\angle"}
MATH_SIGNS |= {"⅓": r"\tfrac13", "⅔": r"\tfrac23", "∝": r"\propto", "≡": r"\equiv", "ϖ": r"\varpi"}
# Each combining mark as an accent in text, and in mathematics.
ACCENTS = {
    "\u0300": (r"\`", r"\grave"),
    "\u0301": (r"\'", r"\acute"),
    "\u0302": (r"\^", r"\hat"),
    "\u0303": (r"\~", r"\tilde"),
    "\u0304": (r"\=", r"\bar"),
    "\u0306": (r"\u", r"\breve"),
    "\u0307": (r"\.", r"\dot"),
    "\u0308": (r"\"", r"\ddot"),
    "\u030a": (r"\r", r"\mathring"),
    "\u030b": (r"\H", None),
    "\u030c": (r"\v", r"\check"),
    "\u0323": (r"\d", None),
    "\u0326": (r"\textcommabelow", None),
    "\u0327": (r"\c", None),
    "\u0328": (r"\k", None),
    "\u0331": (r"\b", None),
}
LETTER = re.compile(r".[\u0300-\u036f]*", re.DOTALL)  # with its accents
_TEXT_SIGNS = frozenset("–—‘’‚“”„‹›…€†‡•‰™")
_MISSING_FROM_T1 = "ĦħĸĿŀŉŦŧſ"
QUOTATION = re.compile(r"\{(=?)([^\W\d][\w']*)\}")  # {m}, or {=m} for the value alone
_MATH_TOKEN = re.compile(r"\\([a-zA-Z]+|.?)|.", re.DOTALL)


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    r"""Each stretch of the text, and whether it is mathematics. \$ is a dollar sign."""
    parts = re.split(r"(?<!\\)\$\$?", text)
    if len(parts) % 2 == 0:
        raise Fault("a $ has no partner", r"close the mathematics, or write \$ for a dollar sign")
    for index, part in enumerate(parts):
        yield (part, True) if index % 2 else (part.replace(r"\$", "$"), False)


def quotations(text: str) -> Iterator[tuple[str, bool, str]]:
    """Each name in braces outside mathematics: as typed, whether it has an =, and the name."""
    for piece, is_math in pieces(text):
        if not is_math:
            yield from ((own[0], bool(own[1]), own[2]) for own in QUOTATION.finditer(piece))


def as_prose(raw: object) -> str:
    if not isinstance(raw, str):
        raise Fault("this must be text", "put it in quotes")
    check_prose(raw)
    return raw


def check_prose(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise Fault(f"the text is longer than {MAX_LENGTH} characters", "shorten it")
    for piece, is_math in pieces(text):
        if escape := re.search(
            r"[\x00-\x08\x0b-\x1f\x7f]" + (r"|[\t\n][a-z]" if is_math else ""), piece
        ):
            raise Fault(
                f"a backslash has turned into the control character {escape.group()[0]!r}",
                r"between double quotes \t, \b, \f, \n and \r are escapes; use single quotes",
            )
        for letter in LETTER.findall(piece):
            if not typesets(letter, is_math):
                raise _unprintable(letter, is_math)
        if is_math:
            _check_math(piece)


def typesets(letter: str, is_math: bool = False) -> bool:
    """Whether pdfLaTeX can print the letter, with whatever accents it has."""
    if letter.isascii() or letter.isspace():
        return letter.isprintable() or letter.isspace()
    if letter in MATH_SIGNS or (not is_math and in_text_font(letter)):
        return True
    base, *marks = list(unicodedata.normalize("NFD", letter))
    as_math = is_math or base in MATH_SIGNS
    known = all(mark in ACCENTS and ACCENTS[mark][as_math] for mark in marks)
    return bool(marks) and known and base.isalpha() and (base.isascii() or base in MATH_SIGNS)


def in_text_font(letter: str) -> bool:
    latin = len(letter) == 1 and 0xA0 <= ord(letter) <= 0x17F and letter not in _MISSING_FROM_T1
    return latin or letter in _TEXT_SIGNS


def _unprintable(letter: str, is_math: bool) -> Fault:
    name = unicodedata.name(letter[-1], "unnamed").lower()
    hint = (
        "move it outside $...$"
        if is_math and typesets(letter)
        else "pdfLaTeX sets Latin and Greek letters: transliterate the word, or write a sign as a "
        r"command in $...$, such as $\approx$"
    )
    return Fault(
        f'the character "{letter}" (U+{ord(letter[-1]):04X}, {name}) cannot be typeset', hint
    )


def _check_math(formula: str) -> None:
    """Only known commands pass, so that the text cannot act as a TeX program."""
    depth, plain = 0, MATRIX.sub(lambda m: "{" + m[2].replace("\\\\", " ") + "}", formula)
    for token in _MATH_TOKEN.finditer(plain):
        if token.group().startswith("\\") and token[1] not in MATH_COMMANDS:
            hint = r"only mathematics commands, such as \frac, \dot and \theta, may stand in $...$"
            raise Fault(f"the command {token.group()} is not allowed", hint)
        depth += (token.group() == "{") - (token.group() == "}")
        if depth > MAX_DEPTH:
            raise Fault(f"braces are nested more than {MAX_DEPTH} deep", "simplify the formula")
        if depth < 0:
            break
    if depth:
        raise Fault(f"the braces in ${formula}$ do not pair up", r"write \{ and \} for braces")
    # TeX reads ^^5c as a backslash.
    if "^^" in formula:
        raise Fault(f"^^ is not allowed in ${formula}$", "write a power with one ^")
