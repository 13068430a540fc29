"""The equations of motion in the independent coordinates, and the laws of terrains and tracks."""

from dataclasses import dataclass, replace

import numpy as np

from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.partitioned.cartesian import Cartesian, Method
from mechsolve.analyses.simulation.readings import cleaned
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Accent, Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.model import dimensions as dim
from mechsolve.model.forces import Contact, Force, Track

_CONTACT = {"stiffness": "k", "dissipation": "c", "friction": "mu", "slip": "v_s"}
_TRACK = {"stiffness": "k", "damping": "c", "tension": "S_0"}


@dataclass(frozen=True)
class Law:
    """The letters of a law that the template quotes."""

    constants: dict[str, Name | None]  # by their keys in the file; None for one that is zero
    definitions: list[Step]  # of those that the file gives as formulae
    variables: list[Name]


@dataclass(frozen=True)
class Dynamics(View):
    template = "partitioned/dynamics"

    method: Method
    rank: int
    freedoms: int
    contact: Law | None  # of the first of each
    track: Law | None
    rough: bool
    single: tuple[Step, Step] | None  # with one freedom: the equation in numbers, and its solution


def view(cartesian: Cartesian) -> Dynamics:
    page, kinematics = cartesian.page, cartesian.start.kinematics
    forces = cartesian.model.mechanism.forces
    contact = next((force for force in forces if isinstance(force, Contact)), None)
    track = next((force for force in forces if isinstance(force, Track)), None)
    return Dynamics(
        cartesian.method,
        kinematics.rank,
        kinematics.freedoms,
        contact=_law(page, contact, _CONTACT, ("delta", "d"), ("v_t", "v_c")) if contact else None,
        track=_law(page, track, _TRACK, ("e", "s")) if track else None,
        rough=bool(cartesian.model.rough),
        single=_single(cartesian) if kinematics.rank and kinematics.freedoms == 1 else None,
    )


def _law(
    page: MechanismPage, force: Force, letters: dict[str, str], *variables: tuple[str, str]
) -> Law:
    constants: dict[str, Name | None] = dict.fromkeys(letters)
    definitions = []
    for key, letter in letters.items():
        if not (value := getattr(force, key)):
            continue
        if value.lone_symbol is not None:
            constants[key] = page.name(value.lone_symbol)
        else:
            constants[key] = name = page.fresh(letter, means=value)
            definitions.append(page.step(name, page.inline(value)))
    return Law(constants, definitions, [page.fresh(*wishes) for wishes in variables])


def _single(cartesian: Cartesian) -> tuple[Step, Step]:
    """The printed inertia times the checked acceleration must give the printed force."""
    page, start = cartesian.page, cartesian.start
    (index,), masses = start.kinematics.partition.independent, start.kinematics.system.masses
    own = dim.ANGLE if start.model.frames.coordinates[index].is_angle else dim.LENGTH
    unit = page.mechanism.units.coherent
    B, _, c = start.pose.tangent.T
    shares = B * (start.response.forces - masses * c)
    # Rounding in B lets a share of every force through.
    weights = start.kinematics.system.weights
    loads = (abs(start.response.forces) + abs(masses * c)) / weights
    scale = float(abs(B * weights).max() * loads.max()) + 1e-9
    reduced, force = float(B**2 @ masses), cleaned(shares.sum(), 1e-10 * scale)
    inertia = numbers.quantity(reduced, unit(dim.INERTIA / own**2))
    column, mass = Name("B", means=B), Name("M", means=np.diag(masses))
    page.step(m.Transposed(column) * mass * column, inertia, on=page.given)
    gain = start.response.accelerations[index]
    name = replace(cartesian.columns[index], accent=Accent.DDOT, means=gain)
    left = m.times(m.Fence(inertia), name, join=m.Join.SPACE)
    right = numbers.quantity(force, unit(dim.ENERGY / own))
    solved = numbers.quantity(force / reduced, unit(own * dim.RATE**2))
    return (
        page.step(left, right, on=page.given, scale=scale),
        page.step(name, solved, on=page.given, scale=scale / reduced),
    )
