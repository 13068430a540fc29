"""The angular velocity from the rates of Euler angles."""

import math
from dataclasses import dataclass
from typing import Any

from mechsolve.algebra.rates import dot
from mechsolve.analyses.arms import notation
from mechsolve.analyses.arms.kinematics import legend
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import Answer, ArmView, Outline, answer
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Math, Name
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.figures import arms as figures
from mechsolve.verify.arms.direct import turned
from mechsolve.verify.arms.frames import EulerRates
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.reading import Point
from mechsolve.verify.steps import Domain


@dataclass(frozen=True)
class Angles:
    """What the statement says of them."""

    fixed: bool
    angles: list[Name]
    axes: list[str]
    state: list[Step]


@dataclass(frozen=True)
class EulerView(ArmView):
    template = "arms/euler"

    posed: Angles
    legend: Phrase | None
    rotation: Step
    figure: Figure | None
    sum: Step
    matrices: list[Step]
    determinant: Step
    locked: list[Step]  # the values of the middle angle at which E is singular
    numbers: list[Step]


def posed(page: ArmPage) -> Angles:
    solved: EulerRates = page.solved["euler"]
    asked, state = solved.asked, []
    for name, value in (asked.state or {}).items():
        dimension = solved.task.arm.dimension_of(name)
        assert dimension is not None
        state.append(page.step(page.name(name).meaning(value), page.stated(value, dimension)))
    axes = ["XYZ"[axis] for axis in asked.axes]
    return Angles(asked.fixed, list(map(page.name, asked.angles)), axes, state)


def view(whole: ArmPage) -> EulerView:
    solved: EulerRates = whole.solved["euler"]
    asked, facts, page = solved.asked, solved.facts, _gimbal_page(whole, solved)

    def rotation(point: Point) -> Any:
        turns = [(axis, point[q]) for axis, q in zip(asked.axes, asked.angles, strict=True)]
        return turned(reversed(turns) if asked.fixed else turns)

    def printed(key: str) -> Math:
        return m.matrix(map(page.math.whole, row) for row in facts[key].formula)

    R = notation.between("R", "A", "B", rotation)
    E = notation.bold("E", "", "", page.truth(lambda arm: arm.jacobian("base")[3:]))
    E_B = notation.bold("E", "B", "", page.truth(lambda arm: arm.jacobian("tool")[3:]))
    in_A = notation.bold("omega", "", "A", page.truth(lambda arm: arm.angular("tool")))
    in_B = notation.bold(
        "omega", "", "B", page.truth(lambda a: a.rotation("tool").T @ a.angular("tool"))
    )
    columns = zip(asked.angles, zip(*facts["matrix"].formula, strict=True), strict=True)
    terms = (page.name(dot(q)) * m.column(map(page.math.whole, own)) for q, own in columns)
    matrices = [page.step(E, printed("matrix")), page.step(E_B, printed("matrix_body"))]
    values = page.valued(in_A, facts["angular_velocity"], always=True)
    values += page.valued(in_B, facts["angular_velocity_body"], always=True)
    words = legend(page, asked.angles)
    answers = answer("euler", matrices) + answer("given_instant", values)
    return EulerView(
        Outline.of(whole),
        [Answer(words), *answers] if words else answers,
        posed=posed(whole),
        legend=words,
        rotation=page.step(R, printed("rotation")),
        figure=figures.euler_figure(whole.drawing, asked),
        sum=page.step(in_A, m.add(*terms)),
        matrices=matrices,
        determinant=page.step(m.Call("det", E), facts["determinant"].formula),
        locked=_locked(page, solved, E),
        numbers=values,
    )


def _gimbal_page(whole: ArmPage, solved: EulerRates) -> ArmPage:
    """The angles are the joints of an arm of three rings, which has a notation of its own."""
    rings, symbolic = solved.task.arm, solved.task.symbolic
    assert symbolic
    page = ArmPage(ArmSolution(rings, symbolic), whole.checks, whole.number, whole.sections, {})
    page.short_names = notation.shorthand(symbolic)
    page.use_notation(notation.ArmNotation(rings, page.short_names))
    return page


def _locked(page: ArmPage, solved: EulerRates, E: Name) -> list[Step]:
    asked, middle = solved.asked, solved.asked.angles[1]

    def angle(radians: float) -> Math:
        state = page.arm.typical | dict.fromkeys(asked.angles, 1.0) | {middle: radians}
        page.step(m.Call("det", E), m.of(0), on=Domain.at(state), scale=1)
        return numbers.quantity(radians, numbers.DEGREE, trim=True) if radians else m.of(0)

    name = page.name(middle)
    if asked.axes[0] == asked.axes[2]:
        first, second = (
            page.equation(name, angle(x), lambda p, x=x: p[middle] - x) for x in (0, math.pi)
        )
        return [first, second.part(1)]
    both = m.Terms((m.Term("±", angle(math.pi / 2)),))
    return [page.equation(name, both, lambda point: point[middle] - math.pi / 2)]
