"""Energies, generalised forces and Lagrange's equations."""

from dataclasses import dataclass
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import HALF, ZERO, Sum, hold, total
from mechsolve.algebra.tidy import shortest, tidy
from mechsolve.algebra.vectors import UP, Vec
from mechsolve.derive.lagrange.configuration import Configuration
from mechsolve.derive.relations import solve_relations
from mechsolve.model.forces import Force
from mechsolve.model.interfaces import Work
from mechsolve.model.joints import Path, Rough
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.naming import Names
from mechsolve.model.rubbing import rubbing_in


class Energy(NamedTuple):
    value: Sum
    kind: str  # translation, rotation, weight or stored
    source: Body | Force


class Effort(NamedTuple):
    work: Work
    kind: str  # a force's kind, or drive, or friction
    source: Body | Force


class Row(NamedTuple):
    momentum: Sum  # ∂L/∂q'
    momentum_rate: Sum
    gradient: Sum  # ∂L/∂q
    force: Sum  # Q

    @property
    def equation(self) -> Equation:
        return Equation(tidy(self.momentum_rate - self.gradient), self.force)


@dataclass(frozen=True)
class Lagrange:
    configuration: Configuration
    relations: dict[Symbol, Sum]
    kinetic_terms: tuple[Energy, ...]
    potential_terms: tuple[Energy, ...]
    efforts: tuple[Effort, ...]
    kinetic: Sum  # T and U, in the independent and prescribed coordinates
    potential: Sum
    rows: dict[Symbol, Row]


def lagrange(mechanism: Mechanism, names: Names) -> Lagrange:
    system = Configuration(mechanism)
    relations = solve_relations(
        mechanism, [c.violation(system) for c in mechanism.constraint_equations]
    )
    kinetic_terms, potential_terms = kinetic_energies(system), potential_energies(system)
    efforts = all_efforts(system, names)
    kinetic = tidy(summed(kinetic_terms, mechanism).subs(relations).opened(mechanism.rates))
    if any(isinstance(body.joint, Path) for body in mechanism.bodies.values()):
        # The squares of a curve's two slopes often add up to something short.
        kinetic = shortest(kinetic, tidy(kinetic.opened(mechanism.coordinates)))
    potential = tidy(summed(potential_terms, mechanism).subs(relations))
    works = [Work(*(part.subs(relations) for part in effort.work)) for effort in efforts]
    if mechanism.has_loops:
        works += constraint_works(system, names)
    rows = {q: row(system, kinetic - potential, works, q) for q in mechanism.with_equations}
    return Lagrange(
        system, relations, kinetic_terms, potential_terms, efforts, kinetic, potential, rows
    )


def row(system: Configuration, lagrangian: Sum, works: list[Work], q: Symbol) -> Row:
    momentum = tidy(lagrangian.diff(dot(q)))
    force = total(work.effort * work.speed.diff(dot(q)) for work in works)
    return Row(momentum, tidy(system.rate(momentum)), tidy(lagrangian.diff(q)), tidy(force))


def summed(energies: tuple[Energy, ...], mechanism: Mechanism) -> Sum:
    """With the brackets of speeds multiplied out, and those of springs kept."""
    return total(energy.value for energy in energies).opened(mechanism.rates)


def kinetic_energies(system: Configuration) -> tuple[Energy, ...]:
    terms = []
    for body in system.mechanism.bodies.values():
        velocity = system.velocity(body.com).held()
        translation = HALF * hold(body.shape.mass) * hold(velocity.dot(velocity))
        rotation = HALF * hold(body.shape.inertia) * hold(system.rate(system.angle(body.name))) ** 2
        terms += [Energy(translation, "translation", body), Energy(rotation, "rotation", body)]
    return tuple(term for term in terms if term.value)


def potential_energies(system: Configuration) -> tuple[Energy, ...]:
    terms = [Energy(force.potential(system), "stored", force) for force in system.mechanism.forces]
    for body in system.mechanism.bodies.values():
        weight = hold(body.shape.mass) * hold(system.mechanism.gravity)
        terms.append(Energy(weight * _height(system, body), "weight", body))
    return tuple(term for term in terms if term.value)


def _height(system: Configuration, body: Body) -> Sum:
    """Of the centre of mass, without what is constant."""
    moving = system.coordinates
    varying = Vec(
        (hold(size) if angle.has(moving) else size.part_with(moving), angle)
        for size, angle in system.position(body.com)
    )
    return varying.dot(UP)


def constraint_works(system: Configuration, names: Names) -> list[Work]:
    """Each constraint's force is the multiplier of its equation."""
    return [
        Work(-Sum.of(tension), system.rate(equation.violation(system)))
        for equation, tension in zip(
            system.mechanism.constraint_equations, names.tensions, strict=True
        )
    ]


def all_efforts(system: Configuration, names: Names) -> tuple[Effort, ...]:
    mechanism = system.mechanism
    efforts = [
        Effort(work, force.kind, force)
        for force in mechanism.forces
        for work in force.works(system)
    ]
    for name, body in mechanism.bodies.items():
        if isinstance(body.joint, Rough) and name in names.frictions:
            work = Work(-Sum.of(names.frictions[name]), body.joint.slip(body.shape))
            efforts.append(Effort(work, "friction", body))
    for own in rubbing_in(mechanism):
        if own.is_rough:
            work = Work(-Sum.of(names.frictions[own.key]), own.rubbing_speed(system))
            efforts.append(Effort(work, "friction", mechanism.bodies[own.rubbed]))
    for q, drive in names.drives.items():
        efforts.append(Effort(Work(Sum.of(drive), Sum.of(dot(q))), "drive", mechanism.owners[q]))
    return tuple(effort for effort in efforts if ZERO not in effort.work)
