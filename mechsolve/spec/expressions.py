"""The expression syntax of problem files. Text becomes a tree here and is never run."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from mechsolve.algebra.functions import FUNCTIONS
from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.letters import GREEK

MAX_LENGTH = 4000
MAX_DEPTH = 40
ARITY = dict.fromkeys([*FUNCTIONS, "sqrt"], 1) | {"atan2": 2, "min": 2, "max": 2}

_LOOKALIKES = {"-": "−–‐‑‒", "*": "×·⋅∗∙•", "/": "÷∕⁄", "'": "′’", "''": "″", "°": "˚º"}
_SIGNS = {ord(sign): plain for plain, signs in _LOOKALIKES.items() for sign in signs}
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_TOKEN = re.compile(
    r"\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>[^\W\d]\w*'{0,2})|(?P<mark>\*\*|[-+*/^(),])|(?P<stray>\S))"
)


@dataclass(frozen=True)
class Node:
    """`op` is "number", "name", a function's name, "neg", "inverse", or one of + * ^."""

    op: str
    operands: tuple["Node", ...] = ()
    number: Fraction = Fraction(0)
    name: str = ""
    in_radians: bool = False  # the whole expression was followed by "rad"

    def names(self) -> list[str]:
        own = [self.name] if self.op == "name" and self.name != "pi" else []
        return list(dict.fromkeys([*own, *(n for child in self.operands for n in child.names())]))


def plain_signs(text: str) -> str:
    """Typographic signs, spaces, superscripts and subscripts in their keyboard forms."""
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda m: "^" + m.group().translate(_RAISED), text)
    text = re.sub("_?([₀-₉]+)", lambda m: "_" + m.group(1).translate(_LOWERED), text)
    return " ".join(text.translate(_SIGNS).split())


def canonical(name: str) -> str:
    """One spelling for each name: θ' and theta_dot are the same."""
    spelt = "".join(GREEK.get(letter, letter) for letter in plain_signs(name).replace("ℓ", "ell"))
    stem = spelt.rstrip("'")
    return stem + {0: "", 1: "_dot", 2: "_ddot"}.get(len(spelt) - len(stem), "'")


def exact_number(text: str) -> Fraction:
    exponent = text.lower().partition("e")[2]
    if len(text) > 60 or abs(int(exponent or 0)) > 100:
        raise Fault(f"the number {text[:20]} is out of range", "keep it between 1e-100 and 1e100")
    return Fraction(text)


def parse(text: str) -> Node:
    if len(text) > MAX_LENGTH:
        hint = "name its parts in [parameters]"
        raise Fault(f"the expression is longer than {MAX_LENGTH} characters", hint)
    plain = plain_signs(text)
    return replace(_Parser(plain.removesuffix(" rad")).whole(), in_radians=plain.endswith(" rad"))


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text if len(text) < 60 else text[:57] + "..."
        found = [(str(m.lastgroup), m.group().strip()) for m in _TOKEN.finditer(text)]
        self.tokens = [("end", ""), *reversed(found)]
        self.depth = 0

    def take(self, *marks: str) -> str | None:
        kind, token = self.tokens[-1]
        return self.tokens.pop()[1] if kind == "mark" and token in marks else None

    def unexpected(self) -> Fault:
        kind, token = self.tokens[-1]
        if kind == "end":
            return Fault(f'"{self.text}" ends too soon', "check its brackets and its last sign")
        hint = "expressions have numbers, names, + - * / ^, round brackets and functions"
        if token in "[]{}":
            hint = "use round brackets"
        elif kind in ("name", "number") or token == "(":
            hint = "a product needs *, as in 2*m; a quantity with a unit must stand alone"
        return Fault(f'"{token}" is not expected in "{self.text}"', hint)

    def whole(self) -> Node:
        node = self.sum()
        if self.tokens[-1][0] != "end":
            raise self.unexpected()
        return node

    def sum(self) -> Node:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product() if sign == "+" else Node("neg", (self.product(),)))
        return terms[0] if len(terms) == 1 else Node("+", tuple(terms))

    def product(self) -> Node:
        factors = [self.signed()]
        while sign := self.take("*", "/"):
            factors.append(self.signed() if sign == "*" else Node("inverse", (self.signed(),)))
        return factors[0] if len(factors) == 1 else Node("*", tuple(factors))

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            hint = "name its parts in [parameters]"
            raise Fault(f"the expression is nested more than {MAX_DEPTH} deep", hint)
        if sign := self.take("+", "-"):
            node = self.signed() if sign == "+" else Node("neg", (self.signed(),))
        else:
            node = self.primary()
            if self.take("^", "**"):
                node = Node("^", (node, self.signed()))
        self.depth -= 1
        return node

    def primary(self) -> Node:
        kind, token = self.tokens[-1]
        if self.take("("):
            return self.closed(self.sum())
        if kind not in ("number", "name"):
            raise self.unexpected()
        self.tokens.pop()
        if kind == "number":
            return Node("number", number=exact_number(token))
        return self.call(token) if self.take("(") else Node("name", name=canonical(token))

    def call(self, function: str) -> Node:
        function = function.lower() if function.lower() in ARITY else function
        if function not in ARITY:
            hint = "a product needs *, and an input is written F, not F(t). Functions: "
            raise Fault(
                f'"{function}" is not a function',
                suggestion(function, ARITY, hint + ", ".join(ARITY)),
            )
        arguments = [self.sum()]
        while self.take(","):
            arguments.append(self.sum())
        while function in ("min", "max") and 2 < len(arguments) <= 10:
            arguments[:2] = [Node(function, tuple(arguments[:2]))]
        if len(arguments) != ARITY[function]:
            message = f"{function} takes {ARITY[function]} argument(s), not {len(arguments)}"
            raise Fault(message, "in an expression, write decimals with a point")
        return self.closed(Node(function, tuple(arguments)))

    def closed(self, node: Node) -> Node:
        if not self.take(")"):
            raise self.unexpected()
        return node
