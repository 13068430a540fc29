"""Reads [instant], and refuses what one instant cannot tell."""

from collections.abc import Iterator
from typing import Any

from sympy import Symbol

from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.instant import GivenInstant
from mechsolve.model.quantities import Parameter
from mechsolve.model.shapes import Shape
from mechsolve.spec.reader import FileReader
from mechsolve.spec.settings import read_settings

_PATH = ("instant",)


def placed(reader: FileReader, ground: Shape) -> tuple[Shape, tuple[Symbol, ...]]:
    """The ground with each point that is `wherever`, and the parameters that place those."""
    points, names = dict(ground.points), list[Symbol]()
    for point in reader.unplaced or ():
        x, y = reader.namer.fresh("x_0"), reader.namer.fresh("y_0")
        for name in (x, y):
            reader.scope.made_up[name] = Parameter(dim.LENGTH, 0.0, made_up=True, needed=False)
        points[point], names = (Sum.of(x), Sum.of(y)), [*names, x, y]
    return ground.model_copy(update={"points": points}), tuple(names)


def read_instant(
    reader: FileReader,
    data: dict[str, Any],
    coordinates: list[Symbol],
    unplaced: tuple[Symbol, ...],
) -> GivenInstant | None:
    if "instant" not in data:
        return None
    reader.faults += _rivals(data)
    table = reader.table(data["instant"], _PATH)
    exact = {key: raw for key, raw in table.items() if not isinstance(raw, dict)}
    rough = {}
    for key in (key for key in table if key not in exact):
        with reader.at(*_PATH, key):
            if table[key].keys() != {"near"}:
                raise Fault("this is no value", 'write "40 deg", or a guess: { near = "40 deg" }')
            rough[key] = table[key]["near"]
    what = "a coordinate, its rate or its acceleration"
    return GivenInstant(
        read_settings(reader, exact, _PATH, with_rates(coordinates), what),
        read_settings(reader, rough, _PATH, coordinates, "a coordinate, so it takes no guess"),
        unplaced,
    )


def _rivals(data: dict[str, Any]) -> Iterator[Fault]:
    if "initial" in data:
        hint = 'move its values to [instant], and write a guess there as { near = "40 deg" }'
        yield Fault("[initial] and [instant] both give the state", hint, ("initial",))
    if "independent" in data:
        message = "with [instant], the coordinates to keep are chosen for you"
        yield Fault(message, "remove `independent`", ("independent",))
