"""Chooses the joints that matter to a workspace, and refuses an arm that has none to find."""

from itertools import compress

import numpy as np

from mechsolve.model.faults import Fault
from mechsolve.model.manipulator import Link, Manipulator
from mechsolve.model.workspace import Plane
from mechsolve.numerics.workspaces.approach import approach
from mechsolve.simulate.workspaces.linkage import IDLE, Linkage

MOST_JOINTS = 7
WHERE = ("workspace",)


def linkage_of(arm: Manipulator, plane: Plane) -> Linkage:
    whole = Linkage(arm, plane, ())
    _require_numbers(whole)
    moving, section = _moving(whole) if whole.movers else ((), False)
    # A slide at right angles to the plane needs no limits, unless the rest cover no area.
    endless = [link for link in whole.movers if not link.revolute and not whole.stops(link)]
    for link in (link for link in endless if link in moving or len(moving) < 2):
        message = f'the reach is unbounded: the prismatic joint "{link.coordinate}" has no limits'
        raise Fault(message, 'add its range to the link: limits = ["0 m", "0.5 m"]', link.path)
    for link in moving:
        if not whole.stops(link) and not whole.repeats(link):
            message = f'a turn of "{link.coordinate}" does not bring back the joints that mimic it'
            raise Fault(message, "make it a revolute joint with a <limit>", link.path)
    if len(moving) < 2:
        raise _no_area(plane)
    if len(moving) > MOST_JOINTS:
        message = f"{len(moving)} joints move the tool, and a workspace can have {MOST_JOINTS}"
        raise Fault(message, "merge some links", WHERE)
    criterion = Linkage(arm, plane, moving, section=section).criterion
    tools = criterion.motion(criterion.random_poses(200, np.random.default_rng(0)))[0]
    size = max(np.ptp(tools, axis=0).max() / 2, 1e-300)
    linkage = Linkage(arm, plane, moving, float(f"{size:.1g}"), section)
    if not len(linkage.inner_poses):
        raise _no_area(plane)
    return linkage


def _moving(whole: Linkage) -> tuple[tuple[Link, ...], bool]:
    """The links whose joints change the outputs, and whether the tool's height is one of those."""
    cut = whole.plane.level is not None
    trial = Linkage(whole.arm, whole.plane, tuple(whole.movers), section=True).criterion
    poses = trial.random_poses(200, np.random.default_rng(0))
    tools, rates = trial.motion(poses)
    noise = IDLE * max(abs(tools).max(), 1e-300)
    acts = abs(rates).max(axis=0) > np.where(trial.revolute, noise, IDLE)
    across, lifts = acts[:2].any(axis=0), acts[2]
    if cut:
        targets = np.tile([np.nan, np.nan, 0], (len(poses), 1))
        misses = approach(trial.motion, poses, targets, trial.limits, 60)[1]
        if abs(misses).max(axis=1).min() > max(noise, IDLE):
            hint = "move the plane to where the tool can go"
            raise Fault("the tool never comes to this plane", hint, (*WHERE, "section"))
    # Where other joints set the height, as in a SCARA arm, every section is the projection.
    section = cut and bool((across & lifts).any())
    return tuple(compress(whole.movers, across | (lifts & section))), section


def _require_numbers(linkage: Linkage) -> None:
    placements = [p for link in linkage.links for p in (link.before, link.after)]
    placements.append(linkage.arm.tool.placement)
    values = [x for p in placements for vector in (p.origin, *p.rotation) for x in vector]
    values += [x for link in linkage.links for x in link.limits or ()]
    values += [linkage.plane.level] if linkage.plane.level is not None else []
    if missing := sorted(
        {str(s) for x in values for s in x.symbols if s not in linkage.arm.values}
    ):
        message = f"a workspace needs numbers, and {', '.join(missing)} has none"
        raise Fault(message, "give each a value in [parameters]", WHERE)


def _no_area(plane: Plane) -> Fault:
    name = "".join("xyz"[axis] for axis in plane.axes)
    hint = "choose another `plane`, or check the links and the tool's position"
    if plane.level is not None:
        hint = "a section needs three joints that move the tool; leave `section` out to project"
    return Fault(
        f"the tool covers no area in the {name} plane, only a curve or a point", hint, WHERE
    )
