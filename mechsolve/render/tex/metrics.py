"""Estimates the box that TeX will give a formula, so that layout needs no TeX run."""

import re
from functools import lru_cache
from typing import NamedTuple

from mechsolve.render.tex.primes import in_notation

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
_WIDTHS |= (
    dict.fromkeys("0123456789/", 5.0) | dict.fromkeys("()", 3.9) | dict.fromkeys("[]|.'", 2.8)
)
_WIDTHS |= {",": 4.5, "quad": 10, "qquad": 20, "sum": 16.1, "int": 11.7, "circ": 5.0, "cdot": 7.3}
_WIDTHS |= {"lvert": 2.8, "rvert": 2.8}
_SPACES = {r"\,": 1.7, r"\;": 2.8, "\\ ": 3.4, r"\!": -1.7, "~": 3.4, r"\%": 8.4}
_OPERATORS = {"+": 12.3, "-": 12.3, "times": 12.3, "pm": 12.3} | dict.fromkeys(
    ("=", "<", ">", "approx", "le", "ge"), 13.4
)
_DELIMITERS = {"bigl": 0.8, "bigr": 0.8, "Bigl": 2.2, "Bigr": 2.2, "biggl": 3.5, "biggr": 3.5}
_WORDS = {"sin", "cos", "tan", "arcsin", "arccos", "arctan", "ln", "min", "max", "det"}
_WORDS |= {"sinh", "cosh", "tanh"}
_UPRIGHT = {"mathrm", "text", "operatorname", "mathit", "mathbf", "mathcal", "note"}
_SHORT = {
    *"acegmnopqrsuvwxyz,.",
    "alpha",
    "gamma",
    "eta",
    "mu",
    "nu",
    "rho",
    "sigma",
    "tau",
    "omega",
}
_DEEP = {
    *"fgjpqyQ()[]/|,",
    "beta",
    "gamma",
    "zeta",
    "eta",
    "mu",
    "xi",
    "rho",
    "phi",
    "varphi",
    "chi",
    "psi",
}
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|[^\s\ue000-\ue0ff&]")
SCRIPT = 0.8  # script letters are 7 pt, but wider for their size


class Box(NamedTuple):
    """In points."""

    width: float
    height: float = 7.0
    depth: float = 2.0


def measure(formula: str, display: bool = True) -> Box:
    return _measured(in_notation(formula), display)


@lru_cache(1 << 14)
def _measured(formula: str, display: bool) -> Box:
    spaced = re.sub(r"\\(?:text|note)\{[^{}]*\}", lambda m: m.group().replace(" ", "~"), formula)
    return _row(_TOKEN.findall(spaced)[::-1], display, False)


def width(formula: str) -> float:
    return measure(formula).width


def _row(tokens: list[str], display: bool, script: bool) -> Box:
    total, height, depth, last_script = 0.0, 0.0, 0.0, 0.0
    while tokens and tokens[-1] != "}":
        if tokens[-1] in "^_":
            raised = tokens.pop() == "^"
            box = _item(tokens, False, True)
            # A subscript and a superscript stand over each other.
            total += max(0.0, box.width * SCRIPT + 0.5 - last_script)
            last_script = box.width * SCRIPT + 0.5
            height, depth = (
                (max(height, 8.5), depth) if raised else (height, max(depth, 1.6 + 0.7 * box.depth))
            )
            continue
        leading = tokens[-1] in "+-" and not total
        box, last_script = _item(tokens, display, script), 0.0
        total += 7.8 if leading else box.width
        height, depth = max(height, box.height), max(depth, box.depth)
    return Box(total, height, depth)


def _item(tokens: list[str], display: bool, script: bool) -> Box:
    token = tokens.pop() if tokens else " "
    name = token.lstrip("\\")
    if token == "{":
        box = _row(tokens, display, script)
        del tokens[-1:]
        return box
    if token in _SPACES:
        return Box(_SPACES[token], 0, 0)
    if name in ("frac", "tfrac", "dfrac"):
        full = name == "dfrac" or (name == "frac" and display)
        top, bottom = (_item(tokens, False, not full) for _ in range(2))
        wide = max(top.width, bottom.width) * (1 if full else SCRIPT) + 2.4
        return Box(wide, top.height + 7, bottom.depth + 7) if full else Box(wide, 9.0, 3.6)
    if name in ("dot", "ddot", "bar", "hat", "sqrt", "underbrace", *_UPRIGHT):
        box = _item(tokens, display, script)
        extra = {"sqrt": 10.0, "mathbf": 0.12 * box.width, "operatorname": 3.4}.get(name, 0)
        narrower = 0.93 if name in ("text", "note", "mathrm") and box.width > 20 else 1
        return Box(
            box.width * narrower + extra, box.height + 2.3 * (name not in _UPRIGHT), box.depth
        )
    if name in _DELIMITERS:
        return Box(_DELIMITERS[name], 8.5, 3.5)
    if name in _WORDS:
        return Box(4.4 * len(name) + 3.4)
    if name in _OPERATORS:
        return Box(6.3 / SCRIPT if script else _OPERATORS[name])
    return Box(
        _WIDTHS.get(name, 0 if name in ("left", "right", "displaystyle") else 7.8),
        4.5 if name in _SHORT else 7.5 if name in "()[]/|" else 7.0,
        2.5 if name in _DEEP else 0.0,
    )
