"""Where the model holds what a real cord or contact would not."""

from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.measures import contact_force
from mechsolve.model.faults import KeyPath
from mechsolve.model.joints import Roller, Slider
from mechsolve.model.shapes import Block, Plate
from mechsolve.simulate.events import first_negative
from mechsolve.simulate.trajectory import Trajectory


class Caution(NamedTuple):
    kind: str  # slack or lift-off
    subject: str
    force: Sum
    time: float
    path: KeyPath


def cautions(
    derivation: Derivation, start: dict[Symbol, float], trajectory: Trajectory | None
) -> list[Caution]:
    mechanism = derivation.mechanism
    watched = [
        Caution("slack", cable.name or "", Sum.of(tension), 0, ("constraints", index))
        for index, (cable, tension) in enumerate(
            zip(mechanism.constraints, derivation.names.tensions, strict=True)
        )
        if cable.kind == "cable"
    ]
    for name, body in mechanism.bodies.items():
        normal = contact_force(derivation, name, "N")
        # A block that starts on its guide's upper side rests there; a bead or collar is held.
        rests = isinstance(body.joint, Slider) and isinstance(body.shape, Block | Plate)
        if normal is not None and mechanism.gravity:
            turned = derivation.newton_euler.movement.omega(name)
            upward = derivation.newton_euler.free_bodies[name].reactions[normal].direction
            level = upward is not None and evaluate(upward.y, start) > 0.1
            if isinstance(body.joint, Roller) or (rests and level and not turned):
                watched.append(Caution("lift-off", name, Sum.of(normal), 0, (*body.path, "joint")))
    found = []
    for caution in watched:
        time = 0.0 if evaluate(caution.force, start) < -1e-9 else None
        if trajectory and abs(trajectory.history([caution.force])).max() > 1e-9:
            time = first_negative(trajectory, caution.force)
        if time is not None:
            found.append(caution._replace(time=time))
    return found
