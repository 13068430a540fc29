"""What a plot shows: arrays in SI, named styles, and words. A writer decides how it looks.

Views get their plots from the `plots.py` beside each analysis.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mechsolve.document.mathematics import Name
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model.quantities import Unit

if TYPE_CHECKING:
    from mechsolve.document.scenes.scene import Scene

Array: TypeAlias = NDArray[np.floating[Any]]
Points: TypeAlias = NDArray[np.complex128]  # each is x + iy
Text: TypeAlias = Name | Step | Phrase | str  # a plain str is a serial number or a point's letter

NO_UNIT, SECOND = Unit("", 1), Unit("s", 1)


class Style(Enum):
    """What a curve or a mark is."""

    QUANTITY = auto()  # several in one panel differ by their `rank`
    GIVEN = auto()  # a dot on one of them
    ERROR = auto()
    # Lines across a panel.
    DATUM = auto()
    MEAN = auto()
    RESONANCE = auto()
    EVENT = auto()
    # The energy balance.
    BALANCE = auto()
    KINETIC = auto()
    POTENTIAL = auto()
    SUPPLIED = auto()
    LOST = auto()
    # Predictions, and optimisers.
    FIRST_ORDER = auto()
    SECOND_ORDER = auto()
    SQP_HESSIAN = auto()
    SQP = auto()
    INTERIOR_HESSIAN = auto()
    INTERIOR = auto()
    # A workspace, and the arm that is drawn in it.
    SINGULAR = auto()
    BOUNDARY = auto()
    BARRIER = auto()
    CROSSABLE = auto()
    UNDECIDED = auto()
    RAY = auto()
    JUNCTION = auto()
    SAMPLE = auto()
    ARM = auto()
    ARM_PIN = auto()
    ARM_SLIDE = auto()
    ARM_TOOL = auto()
    ARM_BASE = auto()
    # A mechanism's positions.
    ROD = auto()
    OUTLINE = auto()
    BOB = auto()
    PIN = auto()
    BASE = auto()
    GUIDE = auto()
    PATH = auto()
    TOOL_PATH = auto()
    REST = auto()


@dataclass(frozen=True)
class Axis:
    """Its title is the words, the name and the unit. Limits and ticks are chosen unless given."""

    name: Text | None = None
    unit: Unit = NO_UNIT
    words: Phrase | None = None
    logarithmic: bool = False
    limits: tuple[float, float] | None = None
    ticks: Sequence[float] | None = None
    reversed: bool = False


@dataclass(frozen=True, eq=False)
class Curve:
    """NaN breaks it. In a style of marks, it is a mark at each point and no line."""

    x: Array
    y: Array
    style: Style = Style.QUANTITY
    name: Text | None = None  # at its end, or in the legend
    rank: int = 0
    shade: float = 1.0  # from 0, which is white, to its style's own colour
    weight: float = 1.0  # times its style's own width
    hatched: Points | None = None  # at each point, a unit normal to the side that is hatched

    @staticmethod
    def through(lines: Sequence[Sequence[complex] | Points], style: Style, **rest: Any) -> "Curve":
        gap = complex(np.nan, np.nan)
        points = np.concatenate([[], *(np.append(line, gap) for line in lines)])[:-1]
        return Curve(points.real, points.imag, style, **rest)


@dataclass(frozen=True)
class Rule:
    """A line across a panel, at one value."""

    value: float
    style: Style
    upright: bool = False
    name: Text | None = None


@dataclass(frozen=True, eq=False)
class Label:
    """Placed clear of all ink, beside one of its anchors, of which the first are preferred."""

    text: Text
    anchors: Sequence[complex]
    style: Style = Style.QUANTITY  # of what it names
    beyond: float = 0.0  # how far from an anchor the thing that it names reaches
    optional: bool = False  # left out where it would need a leader


@dataclass(frozen=True, eq=False)
class Panel:
    x: Axis
    y: Axis
    curves: Sequence[Curve]
    rules: Sequence[Rule] = ()
    region: Sequence[Points] = ()  # the rings that bound a shaded area
    labels: Sequence[Label] = ()
    title: Sequence[Text] = ()  # its lines
    height: float | None = None  # in a stack, in inches


@dataclass(frozen=True)
class Stack:
    """Panels above one another, over one x axis. Each curve is named at its end."""

    panels: Sequence[Panel]
    caption: Phrase | None = None  # where it depends on what was gathered


@dataclass(frozen=True)
class Grid:
    """Panels with axes of their own, under one legend."""

    panels: Sequence[Panel]


@dataclass(frozen=True)
class Map:
    """Views of a plane side by side, with one scale for all their axes."""

    panels: Sequence[Panel]
    room: complex  # the most inches that their ink may take, across and up


@dataclass(frozen=True)
class Sketches:
    """Views of a plane without axes, each under its title and to its own scale."""

    panels: Sequence[Panel]


@dataclass(frozen=True)
class Frame:
    scene: "Scene"
    time: Text


@dataclass(frozen=True)
class Film:
    frames: Sequence[Frame]
    zoom: float = 1.0  # the largest at which they are shown
    columns: int = 0  # 0 for as many as leave them legible


@dataclass(frozen=True)
class Strobe:
    """A mechanism at equal steps of time: in one place, or frame by frame."""

    picture: Map | Film
    caption: Phrase


Content: TypeAlias = Stack | Grid | Map | Sketches | Strobe


@dataclass(frozen=True)
class Plot:
    """What a view holds. Nothing is gathered or drawn until a template prints it."""

    name: str  # of its file, without the ending
    gather: Callable[[], Content | None]  # None if there turns out to be nothing to show


@dataclass(frozen=True)
class Animation:
    duration: float
    scene: Callable[[float], "Scene"]  # at a time
    backdrop: "Scene"
    scale: float  # centimetres of a scene for each metre
