"""All singular curves: every branch at every bifurcation, from the first point and from others."""

from collections import defaultdict, deque
from dataclasses import dataclass, field

import numpy as np

from mechsolve.numerics.workspaces.branching import Branch, branches_at, first_step
from mechsolve.numerics.workspaces.criterion import Criterion, Face, face_at
from mechsolve.numerics.workspaces.form import form_at
from mechsolve.numerics.workspaces.tracing import curve_through, subdivided, trace

SPACING = 0.025  # between the points of an arc, in q and ξ
SAME_NODE = 2e-5
ON_ARC = 2e-3  # in q and ξ
ON_LINE = 2e-4  # in the plane
MOST_ARCS = 3000


class TooManyCurves(Exception):
    pass


@dataclass(eq=False)
class Node:
    """A bifurcation point."""

    point: np.ndarray
    branches: list[Branch] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Arc:
    face: Face
    points: np.ndarray
    outputs: np.ndarray
    ends: tuple[Node, ...]  # none if it is closed
    family: int  # bifurcations join the arcs of a family; 0 is that of the first point

    @property
    def moves(self) -> bool:
        """At a corner of the joints' range, only ξ turns."""
        return bool(np.ptp(self.outputs, axis=0).max() > 1e-7)


class _Chords:
    """A growing heap of polylines."""

    def __init__(self) -> None:
        self.starts, self.steps = np.zeros((2, 0, 0))

    def add(self, line: np.ndarray) -> None:
        self.starts = np.vstack([*[self.starts][: len(self.starts)], line[:-1]])
        self.steps = np.vstack([*[self.steps][: len(self.steps)], np.diff(line, axis=0)])

    def hold(self, gaps: np.ndarray, within: float, among: np.ndarray | bool = True) -> bool:
        """Whether a point is on one of them. `gaps` run from each chord's start to the point."""
        shares = np.sum(gaps * self.steps, axis=1) / (np.sum(self.steps**2, axis=1) + 1e-300)
        aside = gaps - shares.clip(0, 1)[:, None] * self.steps
        return bool(np.any(among & (np.sum(aside**2, axis=1) < within**2)))


class Atlas:
    """With `barriers_only`, a branch that the tool can cross where it begins is not followed."""

    def __init__(self, criterion: Criterion, barriers_only: bool) -> None:
        self.criterion, self.barriers_only = criterion, barriers_only
        self.arcs: list[Arc] = []
        self.families = 0
        self._nodes: dict[tuple[int, ...], list[Node]] = defaultdict(list)
        self._traced: dict[tuple[int, ...], _Chords] = defaultdict(_Chords)
        self._drawn: dict[bool, _Chords] = defaultdict(_Chords)  # by whether they can be crossed
        self._dead_ends: list[np.ndarray] = []  # places where a surface of solutions drew no line
        self._waiting: deque[Node] = deque()

    def explore(self, seeds: np.ndarray) -> None:
        """Trace the curve through each seed that lies on none yet, and all that it leads to."""
        for seed in seeds:
            before = len(self.arcs)
            self._follow(face_at(self.criterion, seed), seed, ON_ARC)
            while self._waiting:
                self._leave(self._waiting.popleft())
            self.families += any(arc.moves for arc in self.arcs[before:])

    def _leave(self, node: Node) -> None:
        for branch in branches_at(self.criterion, node.point):
            if (point := first_step(node.point, branch)) is not None:
                node.branches.append(branch)
                self._follow(branch.face, point, np.linalg.norm(point - node.point) / 6)

    def _follow(self, face: Face, point: np.ndarray, within: float) -> None:
        criterion, traced = self.criterion, self._traced[face.stops]
        if len(traced.starts) and traced.hold(criterion.offset(traced.starts, point), within):
            return
        crossable = bool(form_at(criterion, point[None]).crossable[0])
        if (self.barriers_only and crossable) or not (found := curve_through(face, point)):
            return
        # A surface of solutions holds endless curves that all draw one line, and one will do.
        face, start = found
        if face.pins and self._is_drawn(point, crossable):
            return
        points, closed = trace(face, start)
        if not closed:
            points = trace(face, start._replace(tangent=-start.tangent)).points[:0:-1] + points
        lengths = np.linalg.norm(np.diff(points, axis=0), axis=1)
        if face.pins and np.ptp(criterion.output(np.array(points)), axis=0).max() < ON_LINE:
            self._dead_ends.append(criterion.output(point[None])[0])
            return
        if lengths.sum() == 0:
            return
        fine = subdivided(face, np.array(points), np.ceil(lengths / SPACING).clip(2))
        traced.add(fine)
        ends = () if closed else (self._node(fine[0]), self._node(fine[-1]))
        self.arcs.append(Arc(face, fine, criterion.output(fine), ends, self.families))
        self._drawn[crossable].add(self.arcs[-1].outputs)
        if len(self.arcs) > MOST_ARCS:
            raise TooManyCurves

    def _is_drawn(self, point: np.ndarray, crossable: bool) -> bool:
        drawn, place = self._drawn[crossable], self.criterion.output(point[None])
        if any(abs(place - other).max() < ON_LINE / 100 for other in self._dead_ends):
            return True
        if not len(drawn.starts):
            return False
        normal = point[self.criterion.joints :][:2]
        lengths = np.linalg.norm(drawn.steps, axis=1) * np.linalg.norm(normal)
        alike = abs(drawn.steps @ normal) + 1e-9 < 2 * SPACING * lengths
        return drawn.hold(place - drawn.starts, ON_LINE, alike)

    def _node(self, point: np.ndarray) -> Node:
        alike = self._nodes[face_at(self.criterion, point).stops]
        for node in alike:
            if np.linalg.norm(self.criterion.offset(point, node.point)) < SAME_NODE:
                return node
        alike.append(Node(point))
        self._waiting.append(alike[-1])
        return alike[-1]
