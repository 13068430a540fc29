"""The kinds of value that an element's keys hold.

An element is a pydantic model whose fields are its keys in the problem file. The reading itself
is done by a `Reader`, which the spec layer passes as the validation context.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, Any, NamedTuple, Protocol

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, ValidationInfo
from sympy import Symbol

from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.trig import PI, QUARTER
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, suggestion

GROUND = "ground"
DIRECTIONS = {"right": ZERO, "up": QUARTER, "left": PI, "down": -QUARTER}
SIDES = {"right": ZERO, "top": QUARTER, "left": PI, "bottom": -QUARTER}
_SYNONYMS = {"clockwise": "cw", "counterclockwise": "ccw", "anticlockwise": "ccw", "disc": "disk"}


class Place(NamedTuple):
    """A point of a body or of the ground. The empty name is its origin."""

    body: str
    point: str = ""


class Varies(Enum):
    NEVER = auto()
    WITH_TIME = auto()
    WITH_STATE = auto()


@dataclass(frozen=True)
class Slot:
    """What a key's value must be, and what to call it if it is typed as a number."""

    dimension: Dimension | None
    meaning: str
    stem: str = ""
    varies: Varies = Varies.NEVER
    non_negative: bool = False
    positive: bool = False
    loose_literals: bool = False  # a literal factor takes whichever dimension fits


@dataclass(frozen=True)
class Law:
    """A function of one variable, such as a spring's tension of its extension."""

    variable: Symbol
    value: Sum

    def __call__(self, argument: Sum) -> Sum:
        return self.value.subs({self.variable: argument})


class Reader(Protocol):
    def value(self, raw: object, slot: Slot) -> Sum: ...
    def law(self, raw: object, variable: str, argument: Dimension, result: Dimension) -> Law: ...
    def field(self, raw: object, result: Dimension) -> Sum: ...
    def curve(self, raw: object) -> tuple[Sum, Sum]: ...
    def coordinate(self, raw: object) -> Symbol: ...
    def unknown(self, slot: Slot) -> Sum: ...
    def derived(
        self, formula: Sum, dimension: Dimension | None, meaning: str, *wishes: str
    ) -> Sum: ...
    def place(self, raw: object) -> Place: ...
    def pose(self, raw: object) -> Any: ...
    def body(self, raw: object) -> str: ...
    def name(self, raw: object) -> str: ...
    def reference(self, raw: object) -> str: ...
    def text(self, raw: object) -> str: ...


class Element(BaseModel):
    # A validator is built only when a file uses its element.
    model_config = ConfigDict(
        frozen=True, extra="forbid", arbitrary_types_allowed=True, defer_build=True
    )


def worked_out(default: Any) -> Any:
    """A field that is no key of the file, because it follows from the others."""
    return Field(default, exclude=True)


def read(how: Callable[[Any, Any], Any]) -> PlainValidator:
    def validate(raw: object, info: ValidationInfo) -> Any:
        return how(info.context, raw)

    return PlainValidator(validate)


def value(dimension: Dimension, meaning: str, stem: str, **options: Any) -> PlainValidator:
    slot = Slot(dimension, meaning, stem, **options)
    return read(lambda reader, raw: reader.value(raw, slot))


def law_of(variable: str, argument: Dimension, result: Dimension) -> PlainValidator:
    return read(lambda reader, raw: reader.law(raw, variable, argument, result))


@dataclass(frozen=True)
class Choices(PlainValidator):
    """A reader that can list its keywords, for the schema."""

    words: tuple[str, ...] = ()
    or_value: bool = False


def keyword(choices: dict[str, Any]) -> PlainValidator:
    return Choices(read(lambda _, raw: choose(raw, choices)).func, words=tuple(choices))


def choose(raw: object, choices: dict[str, Any]) -> Any:
    word = str(raw).strip().lower()
    dashed = word.replace("_", "-").replace(" ", "-")
    word = word if word in choices else _SYNONYMS.get(word.replace("-", ""), dashed)
    if word not in choices:
        raise Fault(f'"{raw}" is not one of the choices', suggestion(word, choices))
    return choices[word]


def read_direction(reader: Reader, raw: object) -> Sum:
    word = str(raw).strip().lower()
    if word in DIRECTIONS:
        return DIRECTIONS[word]
    try:
        return reader.value(raw, Slot(dim.ANGLE, "angle", "alpha")).opened()
    except Fault as fault:
        if not word.isalpha():
            raise
        hint = suggestion(word, DIRECTIONS, "give right, up, left, down, or an angle")
        raise Fault(fault.message, hint) from None


def upper_side(angle: float) -> int:
    """Of a line, or its right side if it is vertical: 1 on the left of the direction, else -1."""
    run = math.cos(angle)
    return 1 if (run if abs(run) > 1e-9 else -math.sin(angle)) > 0 else -1


def _two(raw: object) -> object:
    if not isinstance(raw, list | tuple) or len(raw) != 2:
        raise Fault("two entries are needed", "write them in square brackets: [first, second]")
    return raw


TWO = BeforeValidator(_two)
Offset = Annotated[Sum, value(dim.LENGTH, "offset", "d")]
Pair = Annotated[tuple[Offset, Offset], TWO]
Radius = Annotated[Sum, value(dim.LENGTH, "radius", "R", positive=True)]
HubRadius = Annotated[Sum, value(dim.LENGTH, "hub radius", "r", positive=True)]
Direction = Annotated[
    Sum, Choices(read(read_direction).func, words=tuple(DIRECTIONS), or_value=True)
]
Sense = Annotated[int, keyword({"ccw": 1, "cw": -1})]
Coordinate = Annotated[Symbol, read(lambda reader, raw: reader.coordinate(raw))]
Point = Annotated[Place, read(lambda reader, raw: reader.place(raw))]
BodyName = Annotated[str, read(lambda reader, raw: reader.body(raw))]
Name = Annotated[str, read(lambda reader, raw: reader.name(raw))]
Text = Annotated[str, read(lambda reader, raw: reader.text(raw))]


class Rim(Element):
    """Where a cord wound on a round body leaves it."""

    body: BodyName
    side: Annotated[Sum, keyword(SIDES)]
    radius: HubRadius | None = None

    model_config = ConfigDict(alias_generator=lambda key: "rim" if key == "body" else key)


def _end(reader: Reader, raw: object) -> Place | Rim:
    return Rim.model_validate(raw, context=reader) if isinstance(raw, dict) else reader.place(raw)


End = Annotated[Place | Rim, read(_end)]
Ends = Annotated[tuple[End, End], TWO]
Points = Annotated[tuple[Point, Point], TWO]
Bodies = Annotated[tuple[BodyName, BodyName], TWO]
