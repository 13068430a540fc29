"""The iterative Newton-Euler method."""

from dataclasses import dataclass

from mechsolve.analyses.arms import rules
from mechsolve.analyses.arms.equations import closed_forms
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.recursions import LinkSteps, Recursion
from mechsolve.analyses.arms.shared import (
    Answer,
    ArmView,
    LinkTable,
    Outline,
    answer,
    heading,
    in_a_row,
    torque_values,
)
from mechsolve.derive.arms import propagation, working
from mechsolve.document.figures import AsDrawn, Figure
from mechsolve.document.mathematics import Name
from mechsolve.document.steps import Step
from mechsolve.figures import arms as figures
from mechsolve.model.arm_vectors import LinkVector as V
from mechsolve.model.manipulator import Link

TURNING = (V.ANGULAR_VELOCITY, V.ANGULAR_ACCELERATION)
MOVING = (V.ACCELERATION, V.CENTRE_ACCELERATION)
INERTIAL = (V.INERTIAL_FORCE, V.INERTIAL_MOMENT)
LOAD = (V.FORCE, V.MOMENT)


@dataclass(frozen=True)
class NewtonEulerView(ArmView):
    template = "arms/newton-euler"

    outward_rules: list[Step]
    inward_rules: list[Step]
    explains_rules: bool
    lift: Step
    has_names: bool
    loaded: bool
    outward: list[LinkSteps]
    inward: list[LinkSteps]
    tables: list[LinkTable]  # in their place: turning, moving, inertial and joint loads
    accelerations: Figure | None
    free_bodies: list[Figure]  # inward
    flat: AsDrawn[bool]
    axis: Name
    closed: bool
    torques: list[Step]
    numbers: list[Step]


def view(page: ArmPage) -> NewtonEulerView:
    arm, recursion = page.arm, Recursion(page, page.closed)
    if recursion.runs:
        chain, keep = recursion.chain, recursion.keep
        needed = propagation.resultants(chain, propagation.movements(chain, keep), keep)
        propagation.joint_loads(chain, needed, None, keep)
        recursion.finish()
        recursion.steps[V.ACCELERATION, None] = -arm.gravity
    links = arm.outward if recursion.in_symbols else ()
    drawn, efforts = reversed(links) if recursion.drawn else (), map(page.effort, arm.independent)
    torques, numbers, tables = closed_forms(page), [], []
    answers = answer(heading("equations", count=len(torques)), torques)
    if recursion.in_numbers:
        numbers = torque_values(page, list(efforts), page.solved["dynamics"]["torques"].numbers)
        tables = [recursion.table(*pair) for pair in (TURNING, MOVING, INERTIAL, LOAD)]
    elif recursion.in_symbols and not torques:
        pairs = zip(efforts, working.efforts_from(arm, recursion.steps), strict=True)
        torques = [page.step(effort, page.formula(value)) for effort, value in pairs]
        answers = [Answer(heading("recursive"))]
    lift = in_a_row(map(page.inline, -arm.gravity))
    return NewtonEulerView(
        Outline.of(page),
        answers,
        outward_rules=rules.general(page, (*TURNING, *MOVING, *INERTIAL)),
        inward_rules=rules.general(page, LOAD),
        explains_rules="velocities" not in page.sections,
        lift=page.step(page.link_vector(V.ACCELERATION, None), lift),
        has_names=recursion.has_names,
        loaded=bool(arm.tool.force or arm.tool.moment),
        outward=[recursion.link(i, _outward_vectors(arm.links[i])) for i in links],
        inward=[recursion.link(i, LOAD) for i in reversed(links)],
        tables=tables,
        accelerations=figures.acceleration_figure(page.drawing, recursion.steps)
        if recursion.drawn
        else None,
        free_bodies=[figures.free_body_figure(page.drawing, recursion.steps, i) for i in drawn],
        flat=page.drawing.is_planar,
        axis=rules.general_axis(page),
        closed=page.closed,
        torques=torques,
        numbers=numbers,
    )


def _outward_vectors(link: Link) -> list[V]:
    vectors = [*TURNING, V.ACCELERATION]
    if link.mass:
        vectors += [V.CENTRE_ACCELERATION, V.INERTIAL_FORCE]
    if link.inertia:
        vectors.append(V.INERTIAL_MOMENT)
    return vectors
