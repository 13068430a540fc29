"""A second opinion on the LaTeX writer, which comes after the gate.

The TeX of each formula is read back, and must spell what the checked formula spells: the same
signs, digits, letters, marks and brackets, in the same order and nesting. Spaces, fonts, sizes and
the text of a unit are not compared. Nothing here is shared with the writer.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from mechsolve.document import mathematics as m
from mechsolve.document.metrics import function_word
from mechsolve.document.steps import FalseStep, Step

_TOKEN = re.compile(
    r"\\begin\{bmatrix(?:\*\}\[r\]|\})|\\end\{bmatrix\*?\}|\\\\(?:\[\d+pt\])?|\\ \\mathrm"
    r"|\\[a-zA-Z]+|\\.|\S"
)
_LOOKS = re.compile(r"\\(?:[, ]|bigg?[lr]|math[a-z]+|boldsymbol|operatorname|textstyle|pivot)")
_SIGNS = {
    "[": "(",
    "]": ")",
    r"\lvert": "|",
    r"\rvert": "|",
    r"\prime": "'",
    r"\circ": "°",
    r"\pm": "±",
    r"\mp": "∓",
    r"\times": "×",
    r"\cdot": "·",
    r"\partial": "∂",
    r"\approx": "≈",
    r"\ne": "≠",
    r"\le": "≤",
    r"\ge": "≥",
}
_MARKS = {"^", "_", r"\sqrt", r"\overline", *(f"\\{accent.name.lower()}" for accent in m.Accent)}
_UNIT = "(unit)"


def proofread(formula: m.Math | Step, tex: str) -> None:
    """Raises FalseStep unless the TeX says what the formula does."""
    if _read(tex) != _spelt(formula):
        raise FalseStep(f"{_spelt(formula)}\nits TeX is {tex}")


# From the TeX. Only those braces are kept that say how far a mark or a fraction reaches.


@lru_cache(maxsize=4096)
def _read(tex: str) -> str:
    return _group(iter(_TOKEN.findall(tex)))


def _group(tokens: Iterator[str]) -> str:
    """Up to the brace that closes it."""
    found = []
    for token in tokens:
        if token == "}":
            break
        found.append(_item(token, tokens))
    return "".join(found)


def _item(token: str, tokens: Iterator[str]) -> str:
    def argument() -> str:
        return _item(next(tokens, ""), tokens)

    if token == "{":
        return _group(tokens)
    if token in _MARKS:
        return _marked(token.removeprefix("\\"), argument())
    if token in _SIGNS or not token.startswith("\\"):
        return _SIGNS.get(token, token)
    if token in (r"\frac", r"\tfrac", r"\dfrac"):
        return _fraction(argument(), argument())
    if token == r"\prescript":
        return _marked("^", argument()) + _marked("_", argument())
    if token == r"\noted":
        content, _words = argument(), argument()
        return content
    if token == r"\ \mathrm":
        return _UNIT if argument() else ""
    for start, sign in ((r"\begin{", "⟦"), (r"\end{", "⟧"), ("\\\\", ";")):
        if token.startswith(start):
            return sign
    return "" if _LOOKS.fullmatch(token) else token.removeprefix("\\")


def _marked(mark: str, content: str) -> str:
    return f"{mark}{{{content}}}" if content else ""


def _fraction(top: str, bottom: str, bar: m.Bar = m.Bar.BUILT) -> str:
    return f"{top}/{bottom}" if bar == m.Bar.SLASH else f"{{{top}}}/{{{bottom}}}"


# From the checked formula.


def _spelt(node: "m.Script | Step") -> str:
    match node:
        case str():
            return _read(node)
        case m.Name():
            return _name(node)
        case m.Number(digits, _, exponent, unit):
            power = "" if exponent is None else f"×10^{{{exponent}}}"
            return digits + power + ("^{°}" if unit == "deg" else _UNIT if unit else "")
        case m.Terms(terms):
            signed = "".join(sign + _spelt(size) for sign, size in terms)
            return signed.removeprefix("+")
        case m.Product(factors, join):
            return {m.Join.TIMES: "×", m.Join.DOT: "·"}.get(join, "").join(map(_spelt, factors))
        case m.Quotient(top, bottom, bar):
            return _fraction(_spelt(top), _spelt(bottom), bar)
        case m.Power(base, exponent):
            return _raised(base, _spelt(exponent))
        case m.Transposed(content):
            return _raised(content, "T")
        case m.Around():
            return _around(node, _spelt(node.content))
        case m.Call(function, argument, power):
            raised = "" if power == 1 else f"^{{{power}}}"
            return function_word(function) + raised + _spelt(argument)
        case m.Listed(entries):
            return ",".join(map(_spelt, entries))
        case m.Matrix(rows):
            return "⟦" + ";".join("&".join(map(_spelt, row)) for row in rows) + "⟧"
        case m.Derivative():
            return _derivative(node)
        case m.Integral(integrand, variable, lower, upper):
            body = f"({_spelt(integrand)})" if isinstance(integrand, m.Terms) else _spelt(integrand)
            return f"int_{{{_spelt(lower)}}}^{{{_spelt(upper)}}}{body}d{_name(variable)}"
        case m.OverMass(term):
            return f"int{_spelt(term)}dm"
        case m.Summation(term, _, index):
            return "sum" + _marked("_", _spelt(index)) + _spelt(term)
        case m.Segment(ends):
            return _marked("overline", _spelt(ends))
        case tuple():
            return "".join(map(_spelt, node))
        case Step(members, relations):
            pairs = zip(("", *relations), members, strict=True)
            return "".join(relation + _spelt(member) for relation, member in pairs)
    raise TypeError(f"no way to spell {node!r}")


def _around(node: m.Around, content: str) -> str:
    match node:
        case m.Absolute():
            return f"|{content}|"
        case m.Fence():
            return f"({content})"
        case m.Root():
            return _marked("sqrt", content)
        case m.Skew():
            return f"({content}×)"
        case m.InUnits(_, exponent, unit):
            return content + (f"×10^{{{exponent}}}" if exponent else "") + (_UNIT if unit else "")
    return content


def _raised(base: m.Math, exponent: str) -> str:
    """The exponent of F(t) stands before its argument."""
    power = _marked("^", exponent)
    return _name(base, power) if isinstance(base, m.Name) else _spelt(base) + power


def _name(name: m.Name, power: str = "") -> str:
    letter = _marked("tilde", _spelt(name.letter)) if name.tilde else _spelt(name.letter)
    if name.accent:
        letter = _marked(name.accent.name.lower(), letter)
    before = _marked("^", _spelt(name.frame)) + _marked("_", _spelt(name.from_frame))
    after = _marked("_", _spelt(name.sub)) + _marked("^", _spelt(name.sup))
    argument = f"({_spelt(name.argument)})" if name.argument else ""
    return _spelt(name.prefix) + before + letter + after + power + argument


def _derivative(node: m.Derivative) -> str:
    d, operand = "∂" if node.partial else "d", _spelt(node.of)
    order = f"^{{{len(node.by)}}}" if node.by[1:] else ""
    if len(set(node.by)) == 1:
        bottom = d + _name(node.by[0], order)
    else:
        bottom = "".join(d + _name(name) for name in node.by)
    if node.outside:
        return _fraction(d + order, bottom, node.bar) + operand
    return _fraction(d + order + operand, bottom, node.bar)
