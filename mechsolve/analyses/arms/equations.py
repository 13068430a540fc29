"""The equations of motion, and their parts M, V, G and D."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from mechsolve.algebra.rates import ddot, dot
from mechsolve.analyses import matrices
from mechsolve.analyses.arms import notation
from mechsolve.analyses.arms.page import SMALL, ArmPage
from mechsolve.analyses.arms.shared import (
    Answer,
    ArmView,
    Outline,
    answer,
    heading,
    holding_range,
    in_a_row,
    torque_values,
)
from mechsolve.derive.arms.numbers import sense, state_of
from mechsolve.derive.arms.poses import transposed
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Math, Name
from mechsolve.document.steps import Step
from mechsolve.document.subscripts import subscript
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Unit
from mechsolve.verify.arms import findings
from mechsolve.verify.arms.facts import Fact, fact
from mechsolve.verify.arms.gate import DYNAMICS

MOST_TERMS_AT_MOTOR = 8


@dataclass(frozen=True)
class RateProducts:
    """The Coriolis or the centrifugal terms: a matrix, and the products of rates that it takes."""

    products: Step
    matrix: list[Step]


@dataclass(frozen=True)
class JointRow:
    number: int
    unit: Unit
    terms: list[Step]  # M q'', V, G, any D, and their sum


@dataclass(frozen=True)
class EquationsView(ArmView):
    template = "arms/equations"

    letters: dict[str, Name]  # M, G and D
    effort: Name  # the first joint's
    acceleration: Name
    coordinates: list[Name]
    weighed: bool
    at_state: bool
    parts: list[Step]
    coriolis: RateProducts | None
    centrifugal: RateProducts | None
    mass: list[Step]
    torques: list[Step]
    starting: list[int]  # the joints that start from rest against dry friction
    ranges: Phrase | None
    joints: list[JointRow]
    motors: list[Step]
    is_exact: bool


def closed_forms(page: ArmPage) -> list[Step]:
    """The first method that reaches them prints them."""
    equations = page.solution.equations
    rows = zip(page.arm.coordinates, equations.torques, strict=True) if equations else ()
    return [
        page.step(page.effort(i), page.formula(torque), label=page.label("equations", q))
        for i, (q, torque) in enumerate(rows)
    ]


def view(page: ArmPage) -> EquationsView:
    arm, facts, outline = page.arm, page.solved["dynamics"], Outline.of(page)
    several = len(arm.links) > 1
    M = notation.bold("M") if several else page.letter("M")
    M = M.meaning(page.truth(lambda own: own.mass_matrix))
    V = notation.bold("V", means=page.truth(lambda own: own.velocity_terms))
    G = notation.bold("G", means=page.truth(lambda own: own.gravity_terms))
    columns = {V: facts["velocity_terms"], G: facts["gravity_terms"]}
    if outline.viscous or outline.coulomb:
        D = notation.bold("D", means=page.truth(lambda own: own.terms.friction))
        columns[D] = facts["friction_terms"]
    parts = _parts(page, M, columns) if page.closed else []
    coriolis, centrifugal = _split(page, V) if page.closed and several else (None, None)
    mass, motors = page.valued(M, facts["mass_matrix"]), _motors(page, M)
    torques, ranges = [], None
    if page.at_state:
        efforts = list(map(page.effort, arm.independent))
        torques = torque_values(page, efforts, facts["torques"].numbers)
        ranges = _ranges(page)
    answers = answer("standard_form", parts)
    answers += answer(heading("at_state", what=None, given=bool(arm.state)), mass + torques)
    if ranges:
        answers.append(Answer(ranges))
    return EquationsView(
        outline,
        answers + answer(heading("motors", count=len(motors)), motors),
        letters={c: page.letter(c) for c in "MGD"},
        effort=page.name(arm.efforts[0]),
        acceleration=page.name(ddot(arm.links[0].coordinate)),
        coordinates=list(map(page.name, arm.coordinates)),
        weighed=any(columns[G].formula or [arm.gravity]),
        at_state=page.at_state,
        parts=parts,
        coriolis=coriolis,
        centrifugal=centrifugal,
        mass=mass,
        torques=torques,
        starting=_starting(page) if page.at_state else [],
        ranges=ranges,
        joints=_table(page, columns) if page.at_state and several else [],
        motors=motors,
        is_exact=page.is_exact(DYNAMICS),
    )


def _parts(page: ArmPage, M: Name, columns: Mapping[Name, Fact]) -> list[Step]:
    mass = page.solved["dynamics"]["mass_matrix"].formula
    if len(mass) == 1:
        steps = [page.step(M, page.formula(mass[0][0]))]
        for name, known in columns.items():
            if any(known.formula):
                steps += page.column(name, known.formula, [page.letter(name.letter)])
        return steps
    steps = page.matrix(M, mass, page.letter("M"))
    for name, known in columns.items():
        steps += page.column(name, known.formula, page.letter(name.letter))
    return steps


def _split(page: ArmPage, V: Name) -> tuple[RateProducts | None, RateProducts | None]:
    assert page.symbolic
    rates = [page.name(dot(q)) for q in page.arm.coordinates]
    found: dict[str, RateProducts] = {}
    terms: list[Math] = []
    for letter, mixed in (("B", True), ("C", False)):
        own = {
            (j, k): column
            for (j, k), column in page.symbolic.energies.products.items()
            if (j != k) == mixed and (any(column) or not mixed)
        }
        if any(map(any, own.values())):
            rows = page.symbolic.rows(transposed(list(own.values())))
            name = notation.bold(letter, means=rows)
            products = in_a_row(rates[j] * rates[k] if mixed else rates[j] ** 2 for j, k in own)
            values = [rates[j].means * rates[k].means for j, k in own]
            matrix = page.matrix(name, rows, page.letter(letter))
            found[letter] = RateProducts(page.alone(products, values), matrix)
            terms.append(name * products)
    page.step(V, m.add(*terms))  # this is what checks B and C
    return found.get("B"), found.get("C")


def _starting(page: ArmPage) -> list[int]:
    members, dry = page.solution.now.members, page.solution.terms.dry
    pairs = zip(page.arm.independent, dry, strict=True)
    return [j + 1 for j, own in pairs if own and not sense(members[j].rate)]


def _ranges(page: ArmPage) -> Phrase | None:
    """The efforts that hold a joint that stands still in dry friction."""
    holding, steps = Name("k", means=page.truth(lambda arm: arm.terms.static_limits)), []
    for joint, known in findings.torque_ranges(page.solution).items():
        effort, place = page.effort(joint), page.arm.independent.index(joint)
        grip = Name("k", means=matrices.part_of(holding, place))
        steps.append(holding_range(page, known, effort, grip, page.now))
    return Phrase("arms.ranges", steps=tuple(steps)) if steps else None


def _motors(page: ArmPage, M: Name) -> list[Step]:
    """The inertia that each geared motor feels."""
    arm, steps = page.arm, []
    mass = page.solved["dynamics"]["mass_matrix"]
    for i, own in findings.motor_inertias(page.solution, mass).items():
        entry = page.letter("M").meaning(matrices.part_of(M, i, i))
        entry = replace(entry, sub=subscript(i, i)) if arm.links[1:] else entry
        last: Math = entry / page.math.as_it_is(arm.links[i].gear ** 2)
        step = None
        if page.closed and page.is_short(own.formula, MOST_TERMS_AT_MOTOR):
            step = page.step(last, page.formula(own.formula))
            last = step.members[-1]
        constant = own.formula is not None and not own.formula.has(arm.coordinates)
        if own.numbers is not None and (page.at_state or constant):
            number = page.step(last, page.value(own.numbers, dim.INERTIA), on=page.now)
            step = step.continued(number) if step else number
        if step:
            steps.append(step)
    return steps


def _table(page: ArmPage, columns: Mapping[Name, Fact]) -> list[JointRow]:
    """Each term is worked out and checked by itself."""
    arm, total = page.arm, page.solved["dynamics"]["torques"]
    assert arm.instant is not None
    product = page.solution.terms.mass @ state_of(arm, arm.instant)[2][arm.independent]
    inertial, _ = fact(None, None, [product, total.numbers]).numbers
    terms = [(Name("M", means=page.truth(lambda own: own.inertial_terms)), inertial)]
    terms += [(name, known.numbers) for name, known in columns.items()]
    rows, largest = [], max(map(abs, total.numbers))
    for i, (joint, dimension) in enumerate(zip(arm.independent, total.dimensions, strict=True)):
        unit = page.unit(dimension)
        cells = [(matrices.part_of(name, i), values[i]) for name, values in terms]
        cells.append((page.effort(joint).means, total.numbers[i]))
        steps = [
            page.alone(matrices.in_unit(value, unit, largest), means, page.now, SMALL)
            for means, value in cells
        ]
        rows.append(JointRow(joint + 1, unit, steps))
    return rows
