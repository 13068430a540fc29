"""The links' energies, and Lagrange's equations."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mechsolve.algebra.rates import TIME, dot
from mechsolve.analyses import matrices
from mechsolve.analyses.arms import notation
from mechsolve.analyses.arms.equations import closed_forms
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import ArmView, Column, LinkTable, Outline, answer, heading
from mechsolve.derive.arms import lagrange, working
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Meaning, Name
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.model import dimensions as dim
from mechsolve.model.arm_vectors import LinkVector
from mechsolve.verify.arms.direct import Direct
from mechsolve.verify.arms.facts import fact

MOST_DIFFERENTIATED = 70  # terms of the equations, for each derivative to be written out


@dataclass(frozen=True)
class LinkEnergies:
    number: int
    has_mass: bool
    has_inertia: bool
    steps: list[Step]


@dataclass(frozen=True)
class Partials:
    coordinate: Name
    steps: list[Step]


@dataclass(frozen=True)
class LagrangeView(ArmView):
    template = "arms/lagrange"

    letters: dict[str, Name]  # T, U, L, M, V and G
    links: list[LinkEnergies]
    numbers: LinkTable | None
    explains_friction: bool
    partials: list[Partials]
    torques: list[Step]
    cited: list[Reference | None]


def view(page: ArmPage) -> LagrangeView:
    arm, equations, is_first = (
        page.arm,
        page.solution.equations,
        "newton-euler" not in page.sections,
    )
    links, partials = [], []
    if page.symbolic and equations:
        energies = page.symbolic.energies
        each = lagrange.link_energies(energies)
        heavy = (i for i in arm.outward if each[i].kinetic or energies.heights[i])
        links = [_link(page, i, each[i]) for i in heavy]
        if page.is_short(equations.torques, MOST_DIFFERENTIATED):
            found = lagrange.derivatives(energies, each)
            partials = [_partials(page, i, own) for i, own in enumerate(found)]
    torques = closed_forms(page) if is_first else []
    return LagrangeView(
        Outline.of(page),
        answer(heading("equations", count=len(torques)), torques),
        letters={c: page.energy_name(c) for c in "TUL"} | {c: page.letter(c) for c in "MVG"},
        links=links,
        numbers=_table(page) if page.at_state and not equations else None,
        explains_friction=is_first,
        partials=partials,
        torques=torques,
        cited=[page.ref("equations", q) for q in arm.coordinates] if page.closed else [],
    )


def _speed(page: ArmPage, i: int) -> Meaning:
    return page.truth(lambda arm: np.linalg.norm(arm.centre(i, 1)))


def _kinetic(page: ArmPage, i: int) -> Meaning:
    return page.truth(lambda arm: arm.kinetic(i))


def _potential(page: ArmPage, i: int) -> Meaning:
    return page.truth(lambda arm: arm.potential(i))


def _link(page: ArmPage, i: int, energy: lagrange.LinkEnergy) -> LinkEnergies:
    assert page.symbolic
    energies, link, own = page.symbolic.energies, page.arm.links[i], page.frame(i)
    centre, steps = notation.centre_of(own), []
    if link.mass:
        P = notation.bold("P", centre, "0", page.truth(lambda arm: arm.centre(i)))
        steps += page.column(P, energies.centres[i], [Name(c, centre) for c in "xyz"])
    if link.inertia:
        omega, *entries = (
            page.link_vector(LinkVector.ANGULAR_VELOCITY, i, axis) for axis in (None, 0, 1, 2)
        )
        steps += page.column(omega, energy.spin, entries)
    if link.mass:
        square = Name("v", centre, "2", means=page.truth(lambda arm: sum(arm.centre(i, 1) ** 2)))
        steps.append(page.step(square, page.formula(energy.speed_squared)))
    T = replace(page.energy_name("T", _kinetic(page, i)), sub=own)
    steps.append(page.step(T, page.formula(energy.kinetic)))
    if energies.potential:
        U = replace(page.energy_name("U", _potential(page, i)), sub=own)
        steps.append(page.step(U, page.formula(energies.heights[i])))
    return LinkEnergies(i + 1, bool(link.mass), bool(link.inertia), steps)


def _partials(page: ArmPage, i: int, found: lagrange.Derivatives) -> Partials:
    def own(column: Callable[[Direct], Any]) -> Meaning:
        return matrices.part_of(Name("p", means=page.truth(column)), i)

    q, L = page.arm.links[i].coordinate, page.energy_name("L")
    momentum = m.Derivative(L, (page.name(dot(q)),), own(lambda arm: arm.mass_matrix @ arm.rates))
    change = own(lambda arm: arm.inertial_terms + arm.velocity_terms + arm.kinetic_slopes)
    rate = m.Derivative(momentum, (page.name(TIME),), change, False, outside=True)
    slope = m.Derivative(
        L, (page.name(q),), own(lambda arm: arm.kinetic_slopes - arm.gravity_terms)
    )
    pairs = zip((momentum, rate, slope), found, strict=True)
    return Partials(page.name(q), [page.step(name, page.formula(value)) for name, value in pairs])


def _table(page: ArmPage) -> LinkTable:
    values = zip(*working.energies_at(page.solution.now), strict=True)
    energy, links = page.arm.units.energy, range(len(page.arm.links))
    heads = [
        (Name("v", "C"), page.unit(dim.SPEED), _speed),
        (page.energy_name("T"), energy, _kinetic),
    ]
    if page.arm.gravity:
        heads.append((page.energy_name("U"), energy, _potential))
    columns = [
        Column(name, unit, fact(None, None, own).numbers, [means(page, i) for i in links])
        for (name, unit, means), own in zip(heads, values, strict=False)
    ]
    return LinkTable.of(page, columns)
