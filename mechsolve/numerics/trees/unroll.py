"""Turns array arithmetic into straight-line Python on floats.

NumPy spends far longer on calling than on computing a 6 × 6 product. Running a function once on
traced numbers records its arithmetic, less every product with 0 or 1, every repeat and every
result that nothing uses. The source holds only generated names and numbers.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from mechsolve.numerics.trees.tree import Array

DEEPEST = 30  # brackets in one generated expression; Python's parser allows 200
Operand = int | str  # a step of the tape, or a literal


class _Tape:
    def __init__(self) -> None:
        self.steps: dict[tuple[str, tuple[Operand, ...]], int] = {}

    def record(self, form: str, *operands: Operand, sign: float = 1.0) -> Traced:
        return Traced(self, self.steps.setdefault((form, operands), len(self.steps)), sign)


class Traced:
    """± the result of a step. With the sign kept apart, a − b and b − a are one step."""

    __slots__ = ("sign", "step", "tape")

    def __init__(self, tape: _Tape, step: int, sign: float) -> None:
        self.tape, self.step, self.sign = tape, step, sign

    def __neg__(self) -> Traced:
        return Traced(self.tape, self.step, -self.sign)

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, Traced) and other == 0:
            return self
        (a, first), (b, second) = _ordered(self, other)
        if a == b and first != second:
            return 0.0
        return self.tape.record("{}+{}" if first == second else "{}-{}", a, b, sign=first)

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, Traced) and other in (0, 1, -1):
            return Traced(self.tape, self.step, self.sign * other) if other else 0.0
        (a, first), (b, second) = _ordered(self, other)
        return self.tape.record("{}*{}", a, b, sign=first * second)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / (other if isinstance(other, Traced) else float(other)))

    def __rtruediv__(self, other: Any) -> Any:
        return self.tape.record("1.0/{}", self.step, sign=self.sign) * other

    __radd__ = __add__
    __rmul__ = __mul__

    def sin(self) -> Traced:
        return self.tape.record("sin({})", self.step, sign=self.sign)

    def cos(self) -> Traced:
        return self.tape.record("cos({})", self.step)


def _signed(value: Any) -> tuple[Operand, float]:
    if isinstance(value, Traced):
        return value.step, value.sign
    return repr(abs(float(value))), math.copysign(1.0, value)


def _ordered(first: Traced, second: Any) -> tuple[tuple[Operand, float], tuple[Operand, float]]:
    swap = isinstance(second, Traced) and second.step < first.step
    return (_signed(second), _signed(first)) if swap else (_signed(first), _signed(second))


def unroll(function: Callable[[Array], Iterable[Any]], size: int) -> Callable[..., list[float]]:
    """The same function of `size` numbers, as separate floats. It must not branch on them."""
    tape = _Tape()
    arguments = np.array([tape.record(f"a{k}") for k in range(size)])
    outputs = [_signed(value) for value in function(arguments)]
    header = f"def generated({', '.join(f'a{k}' for k in range(size))}):"
    namespace: dict[str, Any] = {"sin": math.sin, "cos": math.cos}
    exec("\n    ".join([header, *_statements(tape, outputs)]), namespace)
    return namespace["generated"]


def _statements(tape: _Tape, outputs: list[tuple[Operand, float]]) -> list[str]:
    """A result that is used once is written where it is used. Dead names are reused."""
    steps = list(tape.steps)
    uses = Counter(operand for operand, _ in outputs)
    for index in reversed(range(len(steps))):
        if uses[index]:
            uses.update(steps[index][1])
    texts: dict[Operand, str] = {}
    depths: Counter[Operand] = Counter()
    reads: dict[Operand, list[Operand]] = {}  # the named steps that a step's text mentions
    lines: list[str] = []
    spare: list[str] = []
    for index, (form, operands) in enumerate(steps):
        if not uses[index]:
            continue
        text = form.format(*(texts.get(operand, operand) for operand in operands))
        read = [name for operand in operands for name in reads.get(operand, [])]
        depth = 1 + max((depths[operand] for operand in operands), default=0)
        if not operands or (uses[index] == 1 and depth < DEEPEST):
            texts[index], depths[index], reads[index] = f"({text})", depth, read
            continue
        for name in read:
            uses[name] -= 1
            if not uses[name]:
                spare.append(texts[name])
        texts[index], reads[index] = spare.pop() if spare else f"v{index}", [index]
        lines.append(f"{texts[index]} = {text}")
    results = ("-" * (sign < 0) + str(texts.get(operand, operand)) for operand, sign in outputs)
    return [*lines, f"return [{', '.join(results)}]"]
