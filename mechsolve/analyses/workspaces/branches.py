"""The bifurcation points, and the tangents that leave them."""

from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import compress

import numpy as np

from mechsolve.analyses.workspaces.page import ReachPage, Setting
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.plots import Plot
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.numerics.workspaces.branching import undecided
from mechsolve.simulate.workspaces.reach import Junction

# A bifurcation point is found less closely than a regular one, and so are its tangents.
DRIFT = 1e-2


class Kind(StrEnum):
    SIMPLE = auto()
    MULTIPLE = auto()
    CORNER = auto()


@dataclass(frozen=True)
class Point:
    name: Name
    kind: Kind
    curves: int
    place: list[Step]
    pose: list[Step]


@dataclass(frozen=True)
class Tangent:
    held: list[Name]
    motion: list[Step]


@dataclass(frozen=True)
class Bifurcation:
    name: Name
    kind: Kind
    both: list[tuple[Name, int]]  # the joints, and their numbers, in whose rows both factors vanish
    singular: bool  # whether the other rows lose rank too
    tangents: list[Tangent]


@dataclass(frozen=True)
class Branches(View):
    template = "workspaces/branches"

    arm: Setting
    law: Reference | None
    criterion: Reference | None
    slides: list[bool]  # for each joint
    arcs: int
    families: int
    closed: bool
    points: int
    listed: list[Point]
    counted: bool  # whether every curve that leaves them was traced
    crossing: bool
    pinned: bool
    barriers_only: bool
    has_ray: bool
    resting: list[Step]  # where the tool rests while the arm moves
    examples: list[Bifurcation]
    plot: Plot


def branches(page: ReachPage, plot: Plot) -> Branches:
    reach, arcs = page.reach, {curve.arc for curve in page.reach.curves}
    pinned = any(arc.face.pins for arc in arcs)
    plain = [j for j in page.lettered if not j.is_corner and _is_plain(page, j)]
    worked = {_kind(j): j for j in sorted(plain, key=lambda j: -len(j.arcs))[::-1]}
    return Branches(
        page.setting,
        page.arm_page.ref("workspace", "tangents"),
        page.arm_page.ref("workspace", "criterion"),
        [not link.revolute for link in page.linkage.moving],
        len(arcs),
        len({arc.family for arc in arcs}),
        not any(arc.ends for arc in arcs),
        len(reach.junctions),
        [_point(page, junction) for junction in page.lettered],
        not (pinned or page.linkage.is_large),
        any(curve.kind not in ("outer", "hole") for curve in reach.curves),
        pinned,
        reach.atlas.barriers_only,
        reach.ray is not None,
        _resting(page),
        [_example(page, worked[kind]) for kind in Kind if kind in worked],
        plot,
    )


def _resting(page: ReachPage) -> list[Step]:
    found = {
        page.place(arc.outputs[0], page.posed(arc.points[0]).place, with_unit=True): arc.outputs[0]
        for arc in page.reach.atlas.arcs
        if not arc.moves and np.ptp(arc.points[:, : len(page.joints)], axis=0).max() > 0.1
    }
    return sorted(found, key=lambda step: found[step].round(4).tolist())


def _point(page: ReachPage, junction: Junction) -> Point:
    return Point(
        page.letter(junction),
        _kind(junction),
        len(junction.arcs),
        list(map(page.distance, junction.place, page.posed(junction.point).place)),
        [step.member(1) for step in page.pose(junction.point, with_unit=False)],
    )


def _is_plain(page: ReachPage, junction: Junction) -> bool:
    """Whether each of its tangents is that of one curve."""
    tangents = len(junction.nodes[0].branches)
    if page.reach.atlas.barriers_only:
        return junction.multiplicity == len(undecided(page.criterion, junction.point)) > 0
    return tangents == len(junction.arcs) and not any(arc.face.pins for arc in junction.arcs)


def _kind(junction: Junction) -> Kind:
    if junction.is_corner:
        return Kind.CORNER
    return Kind.MULTIPLE if junction.multiplicity > 1 else Kind.SIMPLE


def _example(page: ReachPage, junction: Junction) -> Bifurcation:
    node, count = junction.nodes[0], len(page.joints)
    both, posed, tangents = undecided(page.criterion, node.point), page.posed(node.point), []
    for face, tangent in node.branches:
        motion = page.motion(tangent)
        if abs(motion).max() <= 1e-6:
            continue
        page.alone(m.of(0), posed.drift(node.point[count:], face.held, tangent), 2 * DRIFT)
        truth = tangent[:count] * page.linkage.units / page.joint_units
        parts = map(page.ratio, motion / abs(motion).max(), truth / np.linalg.norm(truth, np.inf))
        tangents.append(Tangent(list(compress(page.joints, face.held)), list(parts)))
    return Bifurcation(
        page.letter(junction),
        _kind(junction),
        [(page.joints[j], page.indices[j]) for j in both],
        junction.multiplicity > len(both),
        tangents,
    )
