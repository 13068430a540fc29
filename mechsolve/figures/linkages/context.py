"""What every figure of one linkage shares. It is drawn in its true geometry."""

from functools import cached_property
from typing import TYPE_CHECKING, Self

from sympy import Symbol

from mechsolve.derive.derivation import Derivation
from mechsolve.derive.newton_euler.loops import Loop
from mechsolve.figures.labels import MechanismPage
from mechsolve.figures.linkages import pose as poses
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.pose import general_pose
from mechsolve.figures.trees.sizes import Values
from mechsolve.model.linkage import Linkage
from mechsolve.verify.loops.solution import LinkageSolution

if TYPE_CHECKING:
    from mechsolve.document.scenes.scene import Scene
    from mechsolve.figures.linkages.body_placement import LinkagePlacement

ROOM = 7.4 + 5.8j  # centimetres, for the schematic without its labels
LARGE_ROOM = 11.5 + 7j  # for several loops


class LinkageContext(FigureContext):
    mechanism: Linkage
    placement: "LinkagePlacement"
    focus: str | None = None  # the body that is cut free

    def __init__(self, worked: LinkageSolution, page: MechanismPage) -> None:
        super().__init__(worked.analysis.tree, page)
        self.worked = worked

    @cached_property
    def loops(self) -> list[Loop]:
        stages = self.worked.analysis.stages
        return [each.loop for stage in stages for each in stage.conditions if each.loop]

    @cached_property
    def pose(self) -> Values:
        closed = poses.wrapped(self.mechanism, poses.general_pose(self.worked))
        return general_pose(self.mechanism, self.movement) | closed

    @cached_property
    def scale(self) -> float:
        """Centimetres to the metre."""
        points = poses.all_points(self.derivation, self.pose)
        return poses.fitting_scale(points, LARGE_ROOM if self.loops[1:] else ROOM)

    @cached_property
    def travels(self) -> dict[Symbol, tuple[float, float]]:
        """How far each slot's pin goes either way, in metres."""
        worked, slots = self.worked, self.mechanism.loop_coordinates
        run = worked.cycle or worked.simulation
        if not run or not slots:
            return {}
        seen = [worked.solver.posed(s.values) for s in run.instants[::10]]
        return {q: (min(p[q] for p in seen), max(p[q] for p in seen)) for q in slots}

    def turns(self, body: str) -> bool:
        return self.movement.angle(body).has(self.mechanism.coordinates)

    def with_derivation(self, derivation: Derivation) -> Self:
        """For the same linkage with some of its terms left out, as those of a steady crank are."""
        return self._changed(derivation=derivation, pose=self.pose, scale=self.scale)

    def scaled(self, pose: Values, scale: float) -> Self:
        return self._changed(pose=self.pose | pose, scale=scale, travels=self.travels)

    def filling(self, pose: Values, room: complex) -> Self:
        """At the scale at which the pose fills a box."""
        return self.scaled(pose, poses.fitting_scale(poses.all_points(self.derivation, pose), room))

    def of_body(self, name: str) -> Self:
        scale = poses.body_scale(self.derivation, self.pose, name, self.scale)
        return self._changed(scale=scale, focus=name, travels={})

    def _place_bodies(self) -> "LinkagePlacement":
        from mechsolve.figures.linkages.body_placement import LinkagePlacement

        return LinkagePlacement(self.derivation, self.pose, self.scale)

    def scene(self, zoom: float) -> "Scene":
        """That of a free body already holds its slots, and the pins that close loops on it."""
        from mechsolve.figures.linkages.parts import Parts

        scene = super().scene(zoom)
        if self.focus:
            Parts(self).draw_closures(scene, self.focus)
        return scene
