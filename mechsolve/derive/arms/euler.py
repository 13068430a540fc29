"""Angular velocity from the rates of Euler angles, which are the joints of a gimbal."""

from dataclasses import replace

from mechsolve.algebra.spatial import IDENTITY, NULL
from mechsolve.model.arm_questions import EulerAngles
from mechsolve.model.manipulator import Link, Manipulator, Tool
from mechsolve.model.questions import Setting


def gimbal(arm: Manipulator, asked: EulerAngles) -> Manipulator:
    """Turns about fixed axes are the same turns about moving axes, in the opposite order."""
    order = (2, 1, 0) if asked.fixed else (0, 1, 2)
    outer = {inner: order[place - 1] if place else None for place, inner in enumerate(order)}
    links = tuple(
        Link(f"ring {k + 1}", outer[k], angle, True, axis=IDENTITY[axis])
        for k, (axis, angle) in enumerate(zip(asked.axes, asked.angles, strict=True))
    )
    state = None if asked.state is None else {s: Setting(v) for s, v in asked.state.items()}
    return replace(
        arm, links=links, convention=None, gravity=NULL, tool=Tool(order[-1]), state=state
    )
