"""What every figure of one problem shares. The bodies are placed only when one is drawn."""

from collections.abc import Callable, Sequence
from copy import copy
from enum import StrEnum, auto
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Self

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.newton_euler.movement import RelativeKinematics, Term
from mechsolve.derive.seating import seated_pose
from mechsolve.document.figures import AsDrawn, Figure, Panel
from mechsolve.document.mathematics import Name
from mechsolve.figures.labels import Labels, MechanismPage
from mechsolve.figures.trees.pose import general_pose
from mechsolve.figures.trees.sizes import Values
from mechsolve.model.fields import Place
from mechsolve.model.forces import Connector
from mechsolve.model.mechanism import FigureKind

if TYPE_CHECKING:
    from mechsolve.document.scenes.scene import Scene
    from mechsolve.figures.trees.body_placement import BodyPlacement
    from mechsolve.figures.trees.cord_layout import Node
    from mechsolve.figures.trees.routes import Route


class Guide(StrEnum):
    """What a sliding or rolling body is drawn to run on."""

    NONE = ""
    FLOOR = auto()
    RAIL = auto()
    WIRE = auto()
    PARENT = auto()
    SHELF = auto()
    CORD = auto()


class FigureContext:
    is_at_instant = False  # and not in a general position
    unmarked: frozenset[Symbol] = frozenset()  # coordinates that the schematic leaves to others

    def __init__(self, derivation: Derivation, page: MechanismPage) -> None:
        self.derivation, self.mechanism, self.page = derivation, derivation.mechanism, page

    @property
    def movement(self) -> RelativeKinematics:
        return self.derivation.newton_euler.movement

    @cached_property
    def pose(self) -> Values:
        """The values at which the mechanism is drawn."""
        return self._seated(general_pose(self.mechanism, self.movement))

    def _seated(self, pose: Values) -> Values:
        return pose | seated_pose(self.mechanism, self.derivation.newton_euler.relations, pose)

    def number(self, value: Sum) -> float:
        return evaluate(value, self.pose)

    def figure(
        self, kind: FigureKind, panels: Callable[[], Sequence[Panel]], equated: bool = False
    ) -> Figure:
        """It is empty, and so prints nothing, if `show` in [figure] leaves its kind out."""
        return Figure(panels if self.mechanism.figure.shows(kind) else list, equated)

    def letter(self, place: Place) -> Name | None:
        return self.page.letter(place)

    def turns(self, body: str) -> bool:
        return bool(self.movement.omega(body))

    @cached_property
    def terms(self) -> Callable[[Place, str], list[Term]]:
        """The terms of a point's position, velocity or acceleration, worked out once."""
        movement = self.movement
        return cache(lambda place, order: getattr(movement, f"{order}_terms")(place))

    def posed(self, pose: Values) -> Self:
        return self._changed(pose=self.pose | pose)

    def at_instant(self, pose: Values) -> Self:
        pose = self.pose | pose
        return self._changed(
            pose=pose if self.is_at_instant else self._seated(pose), is_at_instant=True
        )

    def of_body(self, name: str) -> Self:
        """For a figure of one body alone."""
        return self

    def _changed(self, **changes: Any) -> Self:
        other = copy(self)
        for stale in ("terms", "labels", "placement", "routes", "cords", "_laid_out"):
            vars(other).pop(stale, None)
        vars(other).update(changes)
        return other

    # What the text says must agree with the drawing, where the file leaves it open.

    def guide(self, body: str) -> AsDrawn[Guide]:
        return AsDrawn(lambda: self.placement.placed[body].guide)

    def is_reversed(self, connector: Connector) -> AsDrawn[bool]:
        """Whether its second end is drawn behind its first, so that it shortens as they part."""

        def fact() -> bool:
            if connector.along is None:
                return False
            route = next(r for r in self.routes if any(c is connector for c in r.connectors))
            forward = Vec.unit(connector.along).at(self.pose) / route.heading
            return (forward.real < 0) != (route.ends[0].body != connector.between[0].body)

        return AsDrawn(fact)

    # The rest is for the code that draws.

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.page, self.pose)

    @cached_property
    def placement(self) -> "BodyPlacement":
        return self._laid_out[0]

    @cached_property
    def routes(self) -> "list[Route]":
        return self._laid_out[1]

    @cached_property
    def cords(self) -> "list[list[Node]]":
        return self._laid_out[2]

    @cached_property
    def _laid_out(self) -> "tuple[BodyPlacement, list[Route], list[list[Node]]]":
        """Together, since a connector may give a body a post to hold it."""
        from mechsolve.figures.trees.cord_layout import lay_cords
        from mechsolve.figures.trees.routes import route_connectors

        placement = self._place_bodies()
        cords = lay_cords(placement)
        return placement, route_connectors(placement), cords

    def _place_bodies(self) -> "BodyPlacement":
        from mechsolve.figures.trees.body_placement import BodyPlacement

        return BodyPlacement(self.derivation, self.pose)

    def scene(self, zoom: float) -> "Scene":
        from mechsolve.document.scenes.scene import Scene

        hints = self.mechanism.figure.labels
        return Scene(zoom, {Name.of(name): side for name, side in hints.items()})
