"""Estimates the size of a typeset formula, so that layout needs no typesetting."""

import re
from collections.abc import Iterable
from contextvars import ContextVar
from typing import NamedTuple

from mechsolve.document import mathematics as m
from mechsolve.document.steps import Step
from mechsolve.model.letters import GREEK

TEXT_WIDTH = 483.0  # points: A4 less two margins of 20 mm
# What is left beside an equation's number, inside a box, with room for the estimate's error.
LINE = TEXT_WIDTH - 62
SIGN, LEADING_SIGN, RELATION = 12.3, 7.8, 13.4
SCRIPT = 0.8  # script letters are 7 pt, but wider for their size
PRIMES = ContextVar("primes", default=False)  # whether the course writes x′ for ẋ

# Widths in points of Latin Modern's mathematics letters at 10 pt, as pdfTeX reports them.
_LETTERS = """
    a=5.3 b=4.3 c=4.3 d=5.2 e=4.7 f=6.0 g=5.1 h=5.8 i=3.4 j=4.7 k=5.5 l=3.2 m=8.8 n=6.0 o=4.8
    p=5.0 q=4.8 r=4.8 s=4.7 t=3.6 u=5.7 v=5.2 w=7.4 x=5.7 y=5.3 z=5.1 A=7.5 B=8.1 C=7.9 D=8.6
    E=8.0 F=7.8 G=7.9 H=9.1 I=5.2 J=6.5 K=9.2 L=6.8 M=10.8 N=9.1 O=7.9 P=7.8 Q=7.9 R=7.7 S=6.7
    T=7.2 U=7.9 V=8.1 W=10.8 X=9.1 Y=8.0 Z=7.5 alpha=6.4 beta=6.2 gamma=5.7 delta=4.8
    epsilon=4.1 zeta=5.1 eta=5.3 theta=5.0 iota=3.5 kappa=5.8 lambda=5.8 mu=6.0 nu=5.6 xi=4.8
    pi=6.1 rho=5.2 sigma=6.1 tau=5.5 upsilon=5.8 phi=6.0 varphi=6.5 chi=6.3 psi=6.9 omega=6.6
    Gamma=6.2 Delta=8.3 Theta=7.8 Lambda=6.9 Xi=6.7 Pi=7.5 Sigma=7.2 Upsilon=7.8 Phi=7.2 Psi=7.8
    Omega=7.2 ell=4.2 partial=5.9 prime=2.9
"""
_WIDTHS = {name: float(width) for name, width in (pair.split("=") for pair in _LETTERS.split())}
_WIDTHS |= dict.fromkeys("0123456789/*", 5.0) | dict.fromkeys("()", 3.9) | dict.fromkeys(".'", 2.8)
_WIDTHS |= {",": 4.5, "+": 7.9, "-": 7.9, " ": 1.7, "%": 8.4}
_SHORT = {*"acegmnopqrsuvwxyz,.", *(GREEK[letter] for letter in "αγημνρστω")}
_DEEP = {*"fgjpqyQ()/,", "varphi", *(GREEK[letter] for letter in "βγζημξρφχψ")}
_JOINS = {m.Join.NOTHING: 0.0, m.Join.SPACE: 1.7, m.Join.TIMES: SIGN, m.Join.DOT: 7.3}
_DOTS = {m.Accent.DOT: 1, m.Accent.DDOT: 2, m.Accent.DDDOT: 3}
_SPELLINGS = {"asin": "arcsin", "acos": "arccos", "atan": "arctan", "log": "ln", "sign": "sgn"}
_SPELLINGS |= {"trace": "tr"}


class Box(NamedTuple):
    """In points."""

    width: float
    height: float = 0.0
    depth: float = 0.0


def function_word(function: str) -> str:
    return _SPELLINGS.get(function, function)


def width(formula: m.Math | Step) -> float:
    return measure(formula).width


def measure(formula: m.Math | Step, display: bool = True) -> Box:
    """A note under a brace is left out, since only a writer knows its words."""
    if isinstance(formula, Step):
        members = [_box(member, display, False) for member in formula.members]
        return _row([*members, Box(RELATION * len(formula.relations))])
    return _box(formula, display, False)


def fence_width(fence: m.Fence) -> float:
    """Of each of its two brackets."""
    plain = 2.8 if fence.square or isinstance(fence, m.Absolute) else 3.9
    return plain + (0.0, 0.8, 3.5)[fence.height]


def join_width(product: m.Product) -> float:
    return _JOINS[product.join]


def _box(node: m.Math, display: bool, script: bool) -> Box:
    def own(child: m.Math) -> Box:
        return _box(child, display, script)

    match node:
        case m.Name():
            return _name(node)
        case m.Number():
            return _number(node)
        case m.Terms(terms):
            lead = 0.0 if terms[0].sign == "+" else LEADING_SIGN
            between = (LEADING_SIGN if script else SIGN) * (len(terms) - 1)
            return _row([Box(lead + between, 7.0, 2.0), *map(own, node.children)])
        case m.Product(factors):
            return _row([Box(join_width(node) * (len(factors) - 1)), *map(own, factors)])
        case m.Quotient(top, bottom, m.Bar.SLASH):
            return _row([own(top), _letters("/"), own(bottom)])
        case m.Quotient(top, bottom, bar):
            full = display and bar == m.Bar.BUILT
            return _stacked(_box(top, False, not full), _box(bottom, False, not full), full)
        case m.Power(m.Name() as base, exponent) if not base.sup:
            return _name(base, exponent)
        case m.Power(base, exponent):
            return _scripted(own(base), "", exponent)
        case m.Transposed(content):
            return _scripted(own(content), "", "T")
        case m.Root(content):
            box = own(content)
            return Box(box.width + 10, box.height + 2.3, box.depth)
        case m.Fence(content):
            height = (8.5, 3.5) if node.height else (7.5, 2.5)
            return _row([Box(2 * fence_width(node), *height), own(content)])
        case m.InUnits(content, exponent, unit):
            return _row([own(content), _number(m.Number("", 1, exponent or None, unit))])
        case m.Skew(content):
            return _row([Box(13.4, 7.5, 2.5), own(content)])
        case m.Around(content):
            return own(content)
        case m.Call(function, argument, power):
            word = Box(4.4 * len(function_word(function)) + 3.4, 7.0, 2.0)
            return _row([_scripted(word, "", "" if power == 1 else str(power)), own(argument)])
        case m.Listed(entries):
            return _row([Box(4.5 * (len(entries) - 1), 0, 2.5), *map(own, entries)])
        case m.Matrix(rows):
            columns = [max(map(width, column)) for column in zip(*rows, strict=True)]
            return Box(sum(columns) + 10 * len(columns) + 4, 7 * len(rows), 7 * len(rows))
        case m.Derivative(of, by):
            above = [Box(5.9 + 4.5 * (len(by) > 1), 7.0), *([] if node.outside else [own(of)])]
            sides = _row(above), _row([Box(5.9 * len(by)), *map(own, by)])
            slashed = node.bar == m.Bar.SLASH
            box = _row([*sides, _letters("/")]) if slashed else _stacked(*sides, display)
            return _row([box, own(of)]) if node.outside else box
        case m.Integral(integrand, variable, lower, upper):
            sign = _scripted(Box(11.7, 14, 9), lower, upper)
            return _row([sign, own(integrand), Box(6.9), own(variable)])
        case m.OverMass(term):
            return _row([Box(27.4, 14, 9), own(term)])
        case m.Summation(term):
            return _row([_scripted(Box(12.2, 8, 3), node.index, ""), own(term)])
        case m.Segment(ends):
            box = _row(map(own, ends))
            return box._replace(height=box.height + 2)
    raise TypeError(f"no size for {node!r}")


def _row(boxes: Iterable[Box]) -> Box:
    widths, heights, depths = zip(Box(0), *boxes, strict=True)
    return Box(sum(widths), max(heights), max(depths))


def _stacked(top: Box, bottom: Box, full: bool) -> Box:
    wide = max(top.width, bottom.width)
    return (
        Box(wide + 2.4, top.height + 7, bottom.depth + 7)
        if full
        else Box(wide * SCRIPT + 2.4, 9, 3.6)
    )


def _letters(text: str) -> Box:
    """Greek letters are spelt out."""
    words = re.findall("[A-Za-z]+|.", text)
    glyphs = [glyph for word in words for glyph in ([word] if word in _WIDTHS else word)]
    box = _row(
        Box(_WIDTHS.get(g, 7.8), 4.5 if g in _SHORT else 7.0, 2.5 if g in _DEEP else 0.0)
        for g in glyphs
    )
    return box._replace(width=box.width * 0.93) if box.width > 20 and text.isalpha() else box


def _script(script: m.Script) -> Box:
    if isinstance(script, tuple):
        return _row(map(_script, script))
    return _letters(script) if isinstance(script, str) else _box(script, False, True)


def _scripted(base: Box, sub: m.Script, sup: m.Script) -> Box:
    """A subscript and a superscript stand over each other."""
    if not sub and not sup:
        return base
    below, above = _script(sub), _script(sup)
    return Box(
        base.width + max(below.width, above.width) * SCRIPT + 0.5,
        max(base.height, 8.5) if sup else base.height,
        max(base.depth, 1.6 + 0.7 * below.depth) if sub else base.depth,
    )


def _name(name: m.Name, exponent: m.Script = "") -> Box:
    box, sup = _letters(name.letter), exponent or name.sup
    if name.font == m.Font.BOLD:
        box = box._replace(width=1.12 * box.width)
    if name.accent in _DOTS and PRIMES.get():
        box = _scripted(_scripted(box, name.sub, "'" * _DOTS[name.accent]), "", sup)
    else:
        box = _scripted(
            box._replace(height=box.height + 2.3) if name.accent else box, name.sub, sup
        )
    leading = _scripted(Box(0), name.from_frame, name.frame)
    argument = _letters(f"({name.argument})" if name.argument else "")
    return _row([_letters(name.prefix), leading, box, argument])


def _number(number: m.Number) -> Box:
    parts = [_letters(number.digits)]
    if number.exponent is not None:
        parts.append(_scripted(Box(SIGN + 10), "", str(number.exponent)))
    if number.unit == "deg":
        parts.append(Box(4.5, 8.5))
    elif number.unit:
        parts += [Box(3.4), _letters(number.unit.replace("*", " ").replace("^", ""))]
    return _row(parts)
