"""A figure as a view holds it. Nothing is drawn until a writer asks for its panels.

Views get their figures from the functions of `mechsolve.figures`, route by route.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Generic, TypeVar

from mechsolve.document.words import Phrase

if TYPE_CHECKING:
    from mechsolve.document.scenes.scene import Scene

CM_PER_POINT = 2.54 / 72.27
WIDEST = 16.8  # centimetres, a little inside the margins
GAP = 0.6  # between panels

Fact = TypeVar("Fact")
Other = TypeVar("Other")


class Zoom(Enum):
    """How a writer may shrink a panel to fit it on the page."""

    SHARED = auto()  # as much as the figure's other such panels
    OWN = auto()
    NONE = auto()  # it is drawn to a scale that the text states


@dataclass(frozen=True)
class Panel:
    draw: Callable[[float], "Scene"]  # at a zoom, which scales neither labels nor arrows
    title: Phrase | None = None
    zoom: Zoom = Zoom.SHARED
    tallest: float = 7.5  # centimetres
    starts_row: bool = False
    widest: float = WIDEST
    is_added: bool = False  # in an equated figure, it follows a plus sign
    least_zoom: float = 0.0  # below which it may outgrow `widest` and `tallest`, but not the page

    @staticmethod
    def fixed(scene: "Scene", title: Phrase | None = None, starts_row: bool = False) -> "Panel":
        return Panel(lambda _: scene, title, Zoom.NONE, starts_row=starts_row)

    @staticmethod
    def alone(
        draw: Callable[[float], "Scene"], title: Phrase | None = None, tallest: float = 13.0
    ) -> "Panel":
        return Panel(draw, title, Zoom.OWN, tallest)


@dataclass(frozen=True)
class Figure:
    panels: Callable[[], Sequence[Panel]]  # with none, there is no figure
    equated: bool = False  # with an equals sign between the panels


@dataclass(frozen=True)
class AsDrawn(Generic[Fact]):
    """A fact that only the drawing settles, such as the side of a block on which a spring is.

    A template is given the fact itself. A step in it should be made beforehand, and only chosen
    here, so that it is checked even when nothing is drawn.
    """

    fact: Callable[[], Fact]

    def then(self, change: Callable[[Fact], Other]) -> "AsDrawn[Other]":
        return AsDrawn(lambda: change(self.fact()))
