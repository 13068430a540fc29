"""The state, the accelerations and the forces at the start."""

import cmath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.rates import with_rates
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.partitioned.cartesian import Owner
from mechsolve.analyses.partitioned.page import NumericPage
from mechsolve.analyses.simulation.readings import cleaned, prefixed, with_prefix, within
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.model import asked
from mechsolve.model import dimensions as dim
from mechsolve.model.forces import Contact
from mechsolve.model.quantities import Unit
from mechsolve.simulate.partitioned.readings import Readings
from mechsolve.verify.rounding import noise_among
from mechsolve.verify.steps import TOLERANCE, Domain

_UNSIGNED = ("slot", "gear")  # the signs of their forces would need a diagram


@dataclass(frozen=True)
class Drive:
    coordinate: Name
    effort: Step | None  # None for this and any other force that is indeterminate


@dataclass(frozen=True)
class Forces:
    """The numbers have the one `unit`, and do not show it."""

    unit: Unit
    unloaded: bool  # whether no body gets a force through its own joint
    reactions: list[tuple[int, list[Step] | None]]  # by body
    of_constraints: list[tuple[Owner, list[Step] | None]]
    wheel_loads: list[tuple[Noun, Step]]


@dataclass(frozen=True)
class AtStart(View):
    template = "partitioned/reactions"

    assembled: list[Name]
    preloads: list[Step]
    state: list[list[Step]]  # each coordinate with its two rates
    at_zero: bool
    forces: Forces
    drives: list[Drive]


@dataclass(frozen=True)
class AtStartKey(View):
    template = "partitioned/reactions-key"

    accelerations: list[Step]  # none, if all is zero
    drives: list[Drive]

    @classmethod
    def of(cls, view: AtStart) -> "AtStartKey":
        return cls([] if view.at_zero else [row[2] for row in view.state], view.drives)


def view(page: NumericPage) -> AtStart:
    mechanism, values = page.mechanism, page.start.values
    noise = {name: size for order in range(3) for name, size in _noise(page, order).items()}
    now = Domain.at(values)

    def stated(name: Symbol, least: float = 0.0) -> Step:
        number = page.quantity(cleaned(values[name], least), mechanism.dimension_of(name))
        return page.step(page.name(name), number, on=now, scale=2 * least / TOLERANCE)

    return AtStart(
        assembled=list(map(page.name, mechanism.dependent)),
        preloads=list(map(stated, mechanism.static)),
        state=[[stated(s, noise[s]) for s in with_rates([q])] for q in mechanism.coordinates],
        at_zero=all(abs(values[name]) <= least for name, least in noise.items()),
        forces=_forces(page),
        drives=[_drive(page, q, effort) for q, effort in page.start.drives.items()],
    )


def _noise(page: NumericPage, order: int) -> dict[Symbol, float]:
    """For each coordinate, or each of its rates: what rounding may leave of a zero."""
    engine = page.solution.engine
    sizes = {with_rates([q])[order]: engine.size_of(q) for q in engine.joints}
    return noise_among(page.start.values, sizes)


def _drive(page: NumericPage, q: Symbol, effort: float | None) -> Drive:
    if effort is None:
        return Drive(page.name(q), None)
    drive = asked.Drive(subject=q.name)
    checked = Readings(page.mechanism).size(drive)(page.start)
    number = with_prefix(cleaned(effort, 1e-10), page.unit(drive.dimension(page.mechanism)))
    return Drive(page.name(q), within(page, Name("Q"), number, checked, 1e-10).member(1))


def _forces(page: NumericPage) -> Forces:
    start, mechanism, readings = page.start, page.mechanism, Readings(page.mechanism)
    held = {name: force for name, force in start.reactions.items() if start.model.rows_of(name)}
    loops = [part for forces in start.constraint_forces for part in forces]
    largest = max((abs(f) for f in (*held.values(), *loops) if f is not None), default=0)
    unit = prefixed(page.unit(dim.FORCE), cleaned(largest, 1e-9))
    noise = 1e-8 * largest + 1e-10

    def cells(parts: Sequence[float], checked: complex) -> list[Step]:
        """Against the components of the force that the gate has checked."""
        along = (checked * cmath.rect(1, -k * cmath.pi / 2) for k in range(2))
        printed = (numbers.quantity(cleaned(part, noise), unit) for part in parts)
        steps = (
            within(page, Name("R"), number, truth.real, 1e-7 * largest + 1e-9)
            for number, truth in zip(printed, along, strict=False)
        )
        return [step.member(1).without_unit() for step in steps]

    def reaction(name: str, force: complex) -> list[Step]:
        checked = readings.read(asked.JointForce(subject=name), start)
        return cells([force.real, force.imag], checked)

    def of_constraint(index: int) -> list[Step] | None:
        parts = [part for part in start.constraint_forces[index] if part is not None]
        if len(parts) < len(start.constraint_forces[index]):
            return None
        checked = complex(*(readings.signal(f)(start) for f in readings.constraint_force(index)))
        if mechanism.constraints[index].kind in _UNSIGNED:
            return cells(list(map(abs, parts)), abs(checked))
        return cells(parts, checked)

    return Forces(
        unit,
        unloaded=all(f is not None and abs(f) <= 1e-10 for f in start.reactions.values()),
        reactions=[
            (page.numbers[name], None if force is None else reaction(name, force))
            for name, force in held.items()
        ],
        of_constraints=[
            (page.cartesian.owner(start.model.rows_of(index)[0]), of_constraint(index))
            for index in range(len(mechanism.constraints))
        ],
        wheel_loads=[
            (page.noun(wheel), cells([load], checked)[0])
            for wheel, load, checked in _wheel_loads(page)
        ],
    )


def _wheel_loads(page: NumericPage) -> Iterator[tuple[str, float, complex]]:
    """Each wheel's, from all the terrains that it meets; and the same as a question reads it."""
    loads = dict.fromkeys(page.wheels, 0.0)
    for force, efforts in zip(page.mechanism.forces, page.start.efforts, strict=True):
        if isinstance(force, Contact):
            for wheel, load in zip(force.wheels, efforts, strict=True):
                loads[wheel] += load
    for wheel, load in loads.items():
        yield wheel, load, Readings(page.mechanism).read(asked.Normal(subject=wheel), page.start)
