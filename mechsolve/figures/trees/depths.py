"""Disks that share a fixed axis lie behind each other, and are drawn apart."""

import math

import shapely

from mechsolve.document.scenes.plane import unit
from mechsolve.figures.trees.partial_placement import PartialPlacement
from mechsolve.figures.trees.slider_placement import move
from mechsolve.model.fields import GROUND
from mechsolve.model.forces import Torsion
from mechsolve.model.joints import Pin
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Round


def disk_depths(placement: PartialPlacement) -> dict[str, int]:
    """Disks on one axis lie at different depths; those in mesh or belted, at the same."""
    mechanism = placement.mechanism
    disks = [
        body
        for body in mechanism.children(GROUND)
        if isinstance(body.joint, Pin) and isinstance(body.shape, Round)
    ]
    level = [
        tuple(getattr(end, "body", end) for end in getattr(constraint, "between", ()))
        for constraint in mechanism.constraints
    ]
    shafts = [force.between for force in mechanism.forces if isinstance(force, Torsion)]
    depths: dict[str, int] = {}

    def partners(disk: Body, pairs: list[tuple[str, ...]]) -> list[int]:
        return [depths[n] for pair in pairs if disk.name in pair for n in pair if n in depths]

    while waiting := [disk for disk in disks if disk.name not in depths]:
        disk = next((d for d in waiting if partners(d, [*level, *shafts])), waiting[0])
        axis = placement.at(disk.joint.to)
        coaxial = [
            depth
            for name, depth in depths.items()
            if abs(placement.at(mechanism.bodies[name].joint.to) - axis) < 1e-6
        ]
        depths[disk.name] = next(iter(partners(disk, level)), max(coaxial, default=-1) + 1)
    return depths


def separate_depths(placement: PartialPlacement) -> None:
    """An oblique view: each depth is drawn further along one line."""
    heading = unit(math.radians(58)) if placement.mechanism.constraints else 1
    for depth in range(1, max(placement.depths.values(), default=0) + 1):
        roots = [name for name, own in placement.depths.items() if own >= depth]
        moving = [member for name in roots for member in placement.family(name)]
        nearer = [p.hull for p in placement.placed.values() if p not in moving]
        front = [
            p for name in roots if placement.depths[name] == depth for p in placement.family(name)
        ]
        while min(shapely.distance(nearer, member.hull).min() for member in front) < 1.3:
            move(moving, heading * 0.2)
