"""Results that are alike on every route."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from sympy import Symbol

from mechsolve.model import dimensions as dim
from mechsolve.model.assumptions import Condition
from mechsolve.model.system import System
from mechsolve.verify.checks import Check
from mechsolve.verify.results import Data, Result, Scalar, Text

if TYPE_CHECKING:
    from mechsolve.simulate.partitioned.engine import Engine


def state_results(
    when: str, system: System, names: Iterable[Symbol], values: Mapping[Symbol, float], check: Check
) -> list[Result]:
    """Coordinates and their rates, under `initial` or `final`."""
    return [
        Result((when, s.name), Scalar(system.dimension_of(s), values[s], values=values), check)
        for s in names
    ]


def inequalities(conditions: Iterable[Condition], text: Text) -> list[str]:
    return [
        f"{text(greater)} {'>' if strict else '>='} {text(lesser)}"
        for greater, lesser, strict in conditions
    ]


def mobility_results(engine: "Engine", check: Check) -> list[Result]:
    count = engine.freedoms + len(engine.mechanism.motion)
    return [
        Result(("mobility",), Scalar(dim.NUMBER, count, values=engine.start.values), check),
        Result(("redundant_constraints",), Data(engine.redundancy), check),
    ]
