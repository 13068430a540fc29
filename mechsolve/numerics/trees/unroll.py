"""Turns array arithmetic into straight-line Python on floats.

NumPy spends far longer on calling than on computing a 6 × 6 product. Running a function once on a
tape records its arithmetic, less every product with 0 or 1 and every repeat. Unlike the tape's own
code, this reuses its variables, which keeps the cost of a step the same in a very long function.
"""

import math
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from mechsolve.numerics.tape import Node, Scalar, Tape, ancestry, source_of
from mechsolve.numerics.trees.tree import Array

DEEPEST = 30  # brackets in one generated expression; Python's parser allows 200
SHORT_LIFE = 300  # statements
FAST_VARIABLES = 250  # Python reaches a function's first 256 with a shorter instruction


class _Expression(NamedTuple):
    text: str  # with the key of each earlier statement in braces
    reads: list[str]
    depth: int = 0


def unroll(function: Callable[[Array], Iterable[Any]], size: int) -> Callable[..., list[float]]:
    """The same function of `size` numbers, as separate floats. It must not branch on them."""
    tape = Tape()
    arguments = [tape.variable() for _ in range(size)]
    statements, results = _statements(arguments, list(function(np.array(arguments))))
    names = _names(statements, results)
    busiest = [name for name, _ in Counter(names.values()).most_common(FAST_VARIABLES)]
    lines = [
        "def generated():",
        f" {' = '.join([*busiest, '0.0'])}",
        " a = yield",
        " while True:",
        *(f"  {names[key]} = {own.text.format_map(names)}" for key, own in statements.items()),
        f"  a = yield [{results.text.format_map(names)}]",
    ]
    namespace: dict[str, Any] = {"sin": math.sin, "cos": math.cos}
    exec("\n".join(lines), namespace)
    return _resumed(namespace["generated"])


def _resumed(start: Callable[[], Generator[Any, Any, None]]) -> Callable[..., list[float]]:
    """A generator keeps its thousands of variables, which a function allocates at each call."""
    idle: list[Generator[Any, Any, None]] = []

    def call(*numbers: float) -> list[float]:
        # One that raises is finished, and is not put back.
        if idle:
            generator = idle.pop()
        else:
            next(generator := start())
        found = generator.send(numbers)
        idle.append(generator)
        return found

    return call


def _statements(
    arguments: list[Node], outputs: list[Scalar]
) -> tuple[dict[str, _Expression], _Expression]:
    """And the list of outputs. A result that is used once is written where it is used."""
    nodes = ancestry(outputs)
    uses = Counter([*outputs, *(argument for node in nodes for argument in node.arguments)])
    written: dict[Scalar, _Expression] = {
        node: _Expression(f"a[{k}]", []) for k, node in enumerate(arguments)
    }

    def joined(operation: str | None, operands: Sequence[Scalar]) -> _Expression:
        parts = [
            written[x] if isinstance(x, Node) else _Expression(repr(float(x)), []) for x in operands
        ]
        texts = [part.text for part in parts]
        return _Expression(
            source_of(operation, texts) if operation else ", ".join(texts),
            [read for part in parts for read in part.reads],
            1 + max((part.depth for part in parts), default=0),
        )

    statements = {}
    for node in nodes:
        own = written[node] = written.get(node) or joined(node.operation, node.arguments)
        if uses[node] > 1 or own.depth >= DEEPEST:
            key = f"s{node.index}"
            statements[key], written[node] = own, _Expression(f"{{{key}}}", [key])
    return statements, joined(None, outputs)


def _names(statements: dict[str, _Expression], results: _Expression) -> dict[str, str]:
    """A dead variable is used again. Short-lived results share theirs, which so become busy."""
    everything = [*statements.values(), results]
    last = {read: line for line, own in enumerate(everything) for read in own.reads}
    names: dict[str, str] = {}
    spare: dict[str, list[str]] = {"t": [], "v": []}
    for line, (key, own) in enumerate(statements.items()):
        for read in dict.fromkeys(own.reads):
            if last[read] == line:
                spare[names[read][0]].append(names[read])
        pool = "t" if last[key] - line < SHORT_LIFE else "v"
        names[key] = spare[pool].pop() if spare[pool] else f"{pool}{line}"
    return names
