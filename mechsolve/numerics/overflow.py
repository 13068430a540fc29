"""Arithmetic for a formula whose value is ordinary though a part of it is past the range of floats.

Such are step(t - 3) exp(-(t - 3)/0.001) at t = 0, and 1/cosh(u)² far from its crest.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import mpmath

GROWING = ("exp", "cosh", "sinh")
LARGE = 150  # an exponent past which a product could overflow without an error
_HOPELESS = 1e15


def _wary(name: str) -> Callable[[float], float]:
    function, lowest = getattr(math, name), -math.inf if name == "exp" else -LARGE

    def wary(x: float) -> float:
        if x > LARGE or x < lowest:
            raise OverflowError
        return function(x)

    return wary


def _wide(name: str) -> Callable[[Any], Any]:
    def wide(x: Any) -> Any:
        size = abs(x) if name in ("cosh", "sinh") else x
        if name in GROWING and size > _HOPELESS:
            raise OverflowError("math range error")
        usual = size <= (LARGE if name in GROWING else 1e300)
        return getattr(math if usual else mpmath, name)(x)

    return wide


_WARY = {name: _wary(name) for name in GROWING}
WIDE = {name: _wide(name) for name in (*GROWING, "log", "sqrt")}


def as_floats(values: Iterable[Any]) -> list[float]:
    found = list(map(float, values))
    if any(map(math.isinf, found)):
        raise OverflowError("math range error")
    return found


def generated_function(lines: Sequence[str], functions: Mapping[str, Any]) -> Callable[..., Any]:
    """From the source of `generated`, which returns a list. It calls only the given functions."""
    source = "\n".join(lines)
    code = compile(source, "<string>", "exec")

    def defined(more: Mapping[str, Any]) -> Callable[..., Any]:
        namespace = {**functions, **more}
        exec(code, namespace)
        return namespace["generated"]

    if not any(f"{name}(" in source for name in GROWING):
        return defined({})
    quick, wide = defined(_WARY), defined(WIDE)

    def function(*arguments: Any) -> list[float]:
        try:
            return quick(*arguments)
        except OverflowError:
            return as_floats(wide(*arguments))

    return function
