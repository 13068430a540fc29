"""Records arithmetic on numbers, differentiates it, and replays it as straight-line code.

Constants fold and repeated operations are shared, so the cost of a derivative is proportional to
that of the value. The generated source holds only made-up names and numbers.
"""

from __future__ import annotations

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from mechsolve.numerics.overflow import generated_function

_INLINE_DEPTH = 16  # well inside the compiler's limit on nested brackets


class Node:
    """The result of one operation. Its `index` is above those of its arguments."""

    __slots__ = ("arguments", "index", "operation", "tape")

    def __init__(self, tape: Tape, operation: str, arguments: tuple[Scalar, ...]) -> None:
        self.tape, self.operation, self.arguments = tape, operation, arguments
        self.index = tape.count = tape.count + 1

    def __add__(self, other: Scalar) -> Scalar:
        if not isinstance(other, Node):
            return self.tape.node("+", self, float(other)) if other else self
        (a, first), (b, second) = _factored(self), _factored(other)
        if first is second:
            return first * (a + b)
        if first.index > second.index:
            return other + self
        if abs(a) == abs(b):
            return self.tape.node("+" if a == b else "-", first, second) * a
        if -1 in (a, b):
            return self.tape.node("-", *((self, second) if b == -1 else (other, first)))
        return self.tape.node("+", self, other)

    def __mul__(self, other: Scalar) -> Scalar:
        a, first = _factored(self)
        if not isinstance(other, Node):
            factor = float(a * other)
            return first if factor == 1 else factor and self.tape.node("scale", first, factor)
        b, second = _factored(other)
        pair = (first, second) if first.index < second.index else (second, first)
        return self.tape.node("*", *pair) * (a * b)

    def __truediv__(self, other: Scalar) -> Scalar:
        return self * (1 / other)

    def __rtruediv__(self, other: float) -> Scalar:
        factor, node = _factored(self)
        return self.tape.node("/", 1.0, node) * (other / factor)

    def __pow__(self, power: int) -> Scalar:
        if power < 0:
            return 1 / self**-power
        if power < 2:
            return self if power else 1.0
        half = self ** (power // 2)
        return half * half * self ** (power % 2)

    def __neg__(self) -> Scalar:
        return self * -1.0

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: float) -> Scalar:
        return -self + other

    __radd__ = __add__
    __rmul__ = __mul__

    # NumPy's sine and cosine call these.
    def sin(self) -> Scalar:
        return call("sin", self)

    def cos(self) -> Scalar:
        return call("cos", self)


Scalar: TypeAlias = float | Node


def _factored(node: Node) -> tuple[float, Node]:
    if node.operation != "scale":
        return 1.0, node
    base, factor = node.arguments
    assert isinstance(base, Node) and not isinstance(factor, Node)
    return factor, base


class Operation(NamedTuple):
    function: Callable[..., Any]
    slopes: Callable[..., Sequence[Scalar]]  # from the result and the arguments


def call(name: str, *arguments: Scalar) -> Scalar:
    for argument in arguments:
        if isinstance(argument, Node):
            return argument.tape.node(name, *arguments)
    return float(_FUNCTIONS[name].function(*arguments))


def _hypot_slopes(length: Scalar, x: Scalar, y: Scalar) -> list[Scalar]:
    """Zero at the origin, where a spring of no natural length has no force and no direction."""
    return [part / (length + 1e-300) for part in (x, y)]


def _either(first: Scalar) -> list[Scalar]:
    return [first, 1 - first]


_FUNCTIONS = {
    "sin": Operation(math.sin, lambda _, x: [call("cos", x)]),
    "cos": Operation(math.cos, lambda _, x: [-call("sin", x)]),
    "tan": Operation(math.tan, lambda r, _: [1 + r * r]),
    "asin": Operation(math.asin, lambda _, x: [1 / call("sqrt", 1 - x * x)]),
    "acos": Operation(math.acos, lambda _, x: [-1 / call("sqrt", 1 - x * x)]),
    "atan": Operation(math.atan, lambda _, x: [1 / (1 + x * x)]),
    "atan2": Operation(math.atan2, lambda _, y, x: [p / (x * x + y * y) for p in (x, -y)]),
    "exp": Operation(math.exp, lambda r, _: [r]),
    "log": Operation(math.log, lambda _, x: [1 / x]),
    "sinh": Operation(math.sinh, lambda _, x: [call("cosh", x)]),
    "cosh": Operation(math.cosh, lambda _, x: [call("sinh", x)]),
    "logcosh": Operation(
        lambda x: abs(x) + math.log1p(math.expm1(-2 * abs(x)) / 2), lambda _, x: [call("tanh", x)]
    ),
    "tanh": Operation(math.tanh, lambda r, _: [1 - r * r]),
    "sqrt": Operation(math.sqrt, lambda r, _: [0.5 / r]),
    "hypot": Operation(math.hypot, _hypot_slopes),
    "pow": Operation(
        math.pow,
        lambda r, x, y: [y * call("pow", x, y - 1), isinstance(y, Node) and r * call("log", x)],
    ),
    "abs": Operation(abs, lambda _, x: [call("sign", x)]),
    "sign": Operation(lambda x: float((x > 0) - (x < 0)), lambda *_: [0.0]),
    "step": Operation(lambda x: float(x >= 0), lambda *_: [0.0]),
    "max": Operation(max, lambda _, x, y: _either(call("step", x - y))),
    "min": Operation(min, lambda _, x, y: _either(call("step", y - x))),
}
_ARITHMETIC = {
    "+": Operation(operator.add, lambda *_: [1.0, 1.0]),
    "-": Operation(operator.sub, lambda *_: [1.0, -1.0]),
    "*": Operation(operator.mul, lambda _, x, y: [y, x]),
    "scale": Operation(operator.mul, lambda _, x, factor: [factor, 0.0]),
    "/": Operation(operator.truediv, lambda r, *_: [0.0, -r * r]),
}


class Tape:
    def __init__(self) -> None:
        self.count = 0
        self._nodes: dict[tuple[Any, ...], Node] = {}
        self._operations = _FUNCTIONS | _ARITHMETIC
        self._gradients: dict[Node, dict[Node, Scalar]] = {}
        self._rates: dict[Node, Scalar] = {}

    def variable(self, rate: Scalar = 0.0) -> Node:
        node = Node(self, "variable", ())
        self._gradients[node], self._rates[node] = {node: 1.0}, rate
        return node

    def node(self, operation: str, *arguments: Scalar) -> Node:
        key = (operation, *arguments)
        if key not in self._nodes:
            self._nodes[key] = Node(self, operation, arguments)
        return self._nodes[key]

    def routine(self, function: Callable[..., float], *arguments: Scalar) -> Scalar:
        """The result of a function that cannot be recorded. It counts as having no slope."""
        name = f"routine{len(self._operations)}"
        self._operations[name] = Operation(function, lambda _, *inputs: [0.0] * len(inputs))
        return self.node(name, *arguments)

    def gradient(self, value: Scalar) -> dict[Node, Scalar]:
        """The derivative by each variable on which the value depends."""
        for node in ancestry([value], self._gradients):
            gradient: dict[Node, Scalar] = {}
            for argument, slope in self._slopes(node):
                for variable, inner in self._gradients[argument].items():
                    gradient[variable] = gradient.get(variable, 0.0) + slope * inner
            self._gradients[node] = {variable: s for variable, s in gradient.items() if s}
        return self._gradients[value] if isinstance(value, Node) else {}

    def rate(self, value: Scalar) -> Scalar:
        """The derivative in time, by the rates that the variables were given."""
        for node in ancestry([value], self._rates):
            self._rates[node] = sum((s * self._rates[a] for a, s in self._slopes(node)), 0.0)
        return self._rates[value] if isinstance(value, Node) else 0.0

    def _slopes(self, node: Node) -> list[tuple[Node, Scalar]]:
        slopes = self._operations[node.operation].slopes(node, *node.arguments)
        return [(a, s) for a, s in zip(node.arguments, slopes, strict=True) if isinstance(a, Node)]

    def replay(self, outputs: Sequence[Scalar], given: Mapping[Node, Scalar]) -> list[Scalar]:
        """The outputs with other values in place of some variables."""
        known = dict(given)
        for node in ancestry(outputs, given):
            arguments = [known[a] if isinstance(a, Node) else a for a in node.arguments]
            if node.operation == "variable":
                known[node] = node
            elif node.operation in _ARITHMETIC or not any(isinstance(a, Node) for a in arguments):
                known[node] = self._operations[node.operation].function(*arguments)
            else:
                known[node] = self.node(node.operation, *arguments)
        return [known[value] if isinstance(value, Node) else value for value in outputs]

    def compile(
        self, outputs: Sequence[Scalar], *inputs: Node | Sequence[Node]
    ) -> Callable[..., list[float]]:
        """A function with one argument for each input: a float, or a list of floats."""
        nodes = ancestry(outputs)
        uses = Counter([*outputs, *(a for node in nodes for a in node.arguments)])
        codes: dict[Scalar, str] = {}
        depths: dict[Scalar, int] = {}

        def code(value: Scalar) -> str:
            return codes[value] if isinstance(value, Node) else repr(float(value))

        lines = [f"def generated({', '.join(f'a{i}' for i in range(len(inputs)))}):"]
        for position, group in enumerate(inputs):
            variables = [group] if isinstance(group, Node) else group
            codes |= {variable: f"v{variable.index}" for variable in variables}
            names = ", ".join(map(code, variables))
            lines.append(f" {names if isinstance(group, Node) else f'[{names}]'} = a{position}")
        for node in (node for node in nodes if node.arguments):
            codes[node] = source_of(node.operation, list(map(code, node.arguments)))
            depths[node] = 1 + max(depths.get(argument, 0) for argument in node.arguments)
            if uses[node] > 1 or depths[node] > _INLINE_DEPTH:
                lines.append(f" v{node.index} = {codes[node]}")
                codes[node], depths[node] = f"v{node.index}", 0
        lines.append(f" return [{', '.join(map(code, outputs))}]")
        namespace: dict[str, Any] = {name: op.function for name, op in self._operations.items()}
        namespace |= {"inf": math.inf, "nan": math.nan}
        return generated_function(lines, namespace)


def source_of(operation: str, arguments: list[str]) -> str:
    if operation not in _ARITHMETIC:
        return f"{operation}({', '.join(arguments)})"
    first, second = arguments
    if operation == "scale":
        return f"(-{first})" if second == "-1.0" else f"({first} * {second})"
    return f"({first} {operation} {second})"


def ancestry(values: Iterable[Scalar], known: Mapping[Node, Any] | None = None) -> list[Node]:
    """What the values are computed from, in order, back to the nodes that are known."""
    found: set[Node] = set()
    waiting = list(values)
    while waiting:
        node = waiting.pop()
        if isinstance(node, Node) and node not in found and not (known and node in known):
            found.add(node)
            waiting += node.arguments
    return sorted(found, key=lambda node: node.index)
