"""An arm's workspace: its singular curves, each classified, and the region within them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from mechsolve.model.faults import Fault
from mechsolve.numerics.workspaces.atlas import SAME_NODE, Arc, Atlas, Node, TooManyCurves
from mechsolve.numerics.workspaces.branching import multiplicity
from mechsolve.numerics.workspaces.ray import Ray, first_point
from mechsolve.numerics.workspaces.seeds import other_seeds
from mechsolve.simulate.workspaces.curves import PROBE, Curve, by_form, by_place, refined
from mechsolve.simulate.workspaces.joints import WHERE
from mechsolve.simulate.workspaces.linkage import Linkage
from mechsolve.simulate.workspaces.region import SAG, Geometry, enclosed, swept

MOST_SEARCHES = 4


@dataclass(eq=False)
class Junction:
    """A pose at which curves meet. At a corner of the joints' range it has a node for each ξ."""

    nodes: list[Node]
    arcs: list[Arc]  # once for each end that lies here

    @property
    def point(self) -> np.ndarray:
        return self.nodes[0].point

    @cached_property
    def place(self) -> np.ndarray:
        return self.arcs[0].face.criterion.output(self.point[None])[0]

    @property
    def is_corner(self) -> bool:
        """Whether the joints that are off their stops leave ξ free to turn."""
        criterion = self.arcs[0].face.criterion
        rates = criterion.motion(self.point[None])[1][0] * (criterion.stops(self.point) == 0)
        held = criterion.stops(self.point).any()
        return bool(held and np.linalg.matrix_rank(rates, 1e-6) < criterion.outputs - 1)

    @cached_property
    def multiplicity(self) -> int:
        return max(multiplicity(self.arcs[0].face.criterion, node.point) for node in self.nodes)


@dataclass(frozen=True, eq=False)
class Reach:
    """Lengths are in units of `linkage.size`."""

    linkage: Linkage
    ray: Ray | None
    atlas: Atlas
    curves: list[Curve]
    region: Geometry

    @property
    def area(self) -> float:
        rings = shapely.get_rings(self.region.geoms)
        return sum(swept(shapely.get_coordinates(ring)) for ring in rings) * self.linkage.size**2

    @property
    def bounds(self) -> list[float]:
        """From the curves, since the region's corners are a little blunted."""
        points = np.vstack(
            [c.outputs for c in self.curves if c.kind == "outer"] or [np.zeros((1, 2))]
        )
        exact, rough = np.r_[points.min(axis=0), points.max(axis=0)], np.array(self.region.bounds)
        found = np.where(abs(exact - rough) < PROBE, exact, rough)
        return (np.where(abs(found) < 10 * SAG, 0, found) * self.linkage.size).tolist()

    @property
    def holes(self) -> list[Geometry]:
        return [ring for part in self.region.geoms for ring in part.interiors]

    @property
    def has_whiskers(self) -> bool:
        """Whether a section also holds lines with no area, as the first joint's axis may be."""
        places = [curve.outputs[curve.middle] for curve in self.curves if curve.kind == "flat"]
        return any(self.region.distance(shapely.Point(place)) > PROBE for place in places)

    @cached_property
    def junctions(self) -> list[Junction]:
        criterion = self.linkage.criterion
        by_stops: dict[bytes, list[Junction]] = {}
        found: dict[Node, Junction] = {}
        for arc in dict.fromkeys(curve.arc for curve in self.curves):
            for node in arc.ends:
                if node not in found:
                    alike = by_stops.setdefault(criterion.stops(node.point).tobytes(), [])
                    gaps = {
                        j: criterion.offset(node.point, j.point)[: criterion.joints] for j in alike
                    }
                    same = [j for j, gap in gaps.items() if abs(gap).max() < SAME_NODE]
                    alike += [] if same else [Junction([], [])]
                    found[node] = (same or alike)[-1]
                    found[node].nodes.append(node)
                found[node].arcs.append(arc)
        # On a surface of solutions a curve may end anywhere.
        ends = (j for j in dict.fromkeys(found.values()) if not all(a.face.pins for a in j.arcs))
        return [junction for junction in ends if junction.multiplicity]


def searches(linkage: Linkage) -> Iterator[Reach]:
    """The workspace; and again, if asked, whenever new starting points have led to more curves."""
    criterion = linkage.criterion
    atlas = Atlas(criterion, barriers_only=linkage.is_large)
    ray, known = first_point(criterion, linkage.inner_poses), 0
    for search in range(MOST_SEARCHES):
        seeds = other_seeds(criterion, atlas.barriers_only, search)
        try:
            atlas.explore(np.vstack([ray.point, seeds]) if ray else seeds)
        except TooManyCurves:
            hint = "lock a joint that matters little, or move the tool point to the wrist"
            raise Fault("this arm has too many singular curves to trace", hint, WHERE) from None
        if len(atlas.arcs) > known:
            known = len(atlas.arcs)
            yield _classified(linkage, ray, atlas)


def _classified(linkage: Linkage, ray: Ray | None, atlas: Atlas) -> Reach:
    criterion = linkage.criterion
    parts = [part for arc in atlas.arcs if arc.moves for part in by_form(arc)]
    walls = [refined(part) for part in parts if part.kind != "crossable"]
    poses = np.vstack([arc.points[::3, : criterion.joints] for arc in atlas.arcs])
    region = enclosed(
        criterion, [c.outputs for c in walls], np.vstack([poses, linkage.inner_poses])
    )
    filled = shapely.union_all([shapely.Polygon(part.exterior) for part in region.geoms])
    shapely.prepare([region, filled])
    curves = [piece for wall in walls for piece in by_place(wall, region, filled)]
    curves += [part for part in parts if part.kind == "crossable"]
    return Reach(linkage, ray, atlas, [c for c in curves if c.distances[-1] > PROBE], region)
