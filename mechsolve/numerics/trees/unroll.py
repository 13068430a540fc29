"""Turns the steps of an algorithm on arrays into straight-line Python on floats.

NumPy spends far longer on calling than on computing a 6 × 6 product. Running a step once on a tape
records its arithmetic, less every product with 0 or 1 and every repeat. Links with zeros in the
same places share a step's code, so it stays in the processor's cache however long the tree is.
"""

from collections.abc import Callable, Hashable
from dataclasses import is_dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from mechsolve.numerics.tape import Node, Tape
from mechsolve.numerics.trees.tree import Array, Runner


class _Slot:
    """A number that is known only when the code runs: a given one, or one of a step's results."""

    def __init__(self, source: int, index: int | None) -> None:
        self.source, self.index = source, index


class _Code(NamedTuple):
    function: Callable[..., list[float]]  # of the constants, then of each source
    shape: Any  # what the step returns, with the nodes of the tape in it
    outputs: dict[Node, int]
    inputs: dict[Node, int]  # each variable's place among the step's arguments


class _Program:
    def __init__(self, size: int) -> None:
        self.sizes: list[int | None] = [None] * size  # of each source; None for a given number
        self.calls: list[tuple[Callable[..., list[float]], list[float], list[int]]] = []
        self._codes: dict[Hashable, _Code] = {}

    def run(self, step: Callable[..., Any], *arguments: Any) -> Any:
        """Notes the call, and returns its results as slots."""
        leaves: list[Any] = []
        _mapped(arguments, leaves.append)
        sources = list(dict.fromkeys(x.source for x in leaves if isinstance(x, _Slot)))
        kinds = [
            (sources.index(x.source), x.index) if isinstance(x, _Slot) else _kind(x) for x in leaves
        ]
        sizes = [self.sizes[source] for source in sources]
        if (key := (step, *kinds, *sizes)) not in self._codes:
            self._codes[key] = _traced(step, arguments, kinds, sizes)
        code, own = self._codes[key], len(self.sizes)
        constants = [float(x) for x, kind in zip(leaves, kinds, strict=True) if kind is None]
        self.calls.append((code.function, constants, sources))
        self.sizes.append(len(code.outputs))

        def placed(value: Any) -> Any:
            if value in code.outputs:
                return _Slot(own, code.outputs[value])
            return leaves[code.inputs[value]] if value in code.inputs else value

        return _mapped(code.shape, placed)


def unroll(algorithm: Callable[[Array, Runner], Array], size: int) -> Callable[..., list[float]]:
    """The same function of `size` numbers, as separate floats.

    It must leave all arithmetic to steps that it hands to the runner, and they must not branch on
    a number.
    """
    program = _Program(size)
    slots = algorithm(np.array([_Slot(k, None) for k in range(size)]), program.run)
    calls = list(enumerate(program.calls, size))
    # Each result replaces that of the last evaluation, whose memory is then used again at once.
    idle: list[list[Any]] = []

    def unrolled(*numbers: float) -> list[float]:
        known: list[Any] = idle.pop() if idle else [None] * len(program.sizes)
        known[:size], fetch = numbers, known.__getitem__
        for place, (function, constants, sources) in calls:
            known[place] = function(constants, *map(fetch, sources))
        found = [
            float(x)
            if not isinstance(x, _Slot)
            else known[x.source]
            if x.index is None
            else known[x.source][x.index]
            for x in slots
        ]
        idle.append(known)
        return found

    return unrolled


def _kind(constant: Any) -> Any:
    """A flag, a 0 or a ±1 goes into the code. Any other constant is passed to it."""
    if isinstance(constant, bool):
        return constant
    return float(constant) if constant in (0, 1, -1) else None


def _traced(
    step: Callable[..., Any], arguments: tuple[Any, ...], kinds: list[Any], sizes: list[int | None]
) -> _Code:
    tape = Tape()
    constants = [tape.variable() for kind in kinds if kind is None]
    groups: list[Any] = [
        tape.variable() if size is None else [tape.variable() for _ in range(size)]
        for size in sizes
    ]
    unused = iter(constants)

    def stand_in(kind: Any) -> Any:
        if isinstance(kind, tuple):
            return groups[kind[0]] if kind[1] is None else groups[kind[0]][kind[1]]
        return next(unused) if kind is None else kind

    stand_ins = list(map(stand_in, kinds))
    inputs = {node: place for place, node in enumerate(stand_ins) if isinstance(node, Node)}
    remaining, found = iter(stand_ins), list[Any]()
    shape = step(*_mapped(arguments, lambda _: next(remaining)))
    _mapped(shape, found.append)
    outputs = list(dict.fromkeys(x for x in found if isinstance(x, Node) and x not in inputs))
    places = {node: index for index, node in enumerate(outputs)}
    return _Code(tape.compile(outputs, constants, *groups), shape, places, inputs)


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """The same arrays, tuples and dataclasses, with each number changed."""
    if isinstance(value, np.ndarray):
        return np.array(list(map(change, value.flat)), dtype=object).reshape(value.shape)
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)([_mapped(part, change) for part in value])
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{key: _mapped(part, change) for key, part in vars(value).items()})
    return change(value)
