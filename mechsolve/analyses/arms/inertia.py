"""The inertia tensors of uniform solids, by integration."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from mechsolve.algebra.spatial import diagonal
from mechsolve.algebra.sums import total
from mechsolve.analyses import matrices
from mechsolve.analyses.arms import notation
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import Answer, ArmView, Outline, answer, given_vector, heading
from mechsolve.derive.arms import inertia
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Math, Name
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.solids import Solid
from mechsolve.verify.arms.frames import Integrated
from mechsolve.verify.reading import read


@dataclass(frozen=True)
class Described:
    """What the statement says of a solid."""

    name: str
    shape: str
    is_tube: bool
    axis: str
    mass: Step
    about: Step | None  # the second point for which the tensor is wanted


@dataclass(frozen=True)
class Integration:
    density: Step
    polar: list[Step]
    integrals: list[Step]


@dataclass(frozen=True)
class Worked:
    solid: Described
    integration: Integration | None  # if no solid before it had the same
    central: list[Step]
    names: Phrase | None  # that the equations of motion have for its entries
    factor: Step  # the mass, fit to stand in a product
    shifted: list[Step]
    numbers: list[Step]


@dataclass(frozen=True)
class InertiaView(ArmView):
    template = "arms/inertia"

    cases: list[Worked]


def described(page: ArmPage, name: str, solid: Solid) -> Described:
    about = None
    if solid.about:
        about = page.alone(given_vector(page, solid.about, dim.LENGTH), list(solid.about))
    is_tube, mass = bool(solid.bore and solid.size), page.mention(solid.mass)
    return Described(name.replace("_", " "), solid.shape, is_tube, "xyz"[solid.axis], mass, about)


def view(page: ArmPage) -> InertiaView:
    radius = "r" if page.namer.is_free("r") else "xi"
    variables = (inertia.X, inertia.Y, inertia.Z, inertia.ANGLE, inertia.RADIUS)
    page.rename(dict(zip(variables, map(Name, ("x", "y", "z", "varphi", radius)), strict=True)))
    seen: set[tuple[str, int, bool]] = set()
    cases = []
    for name, found in page.solved["solids"].items():
        kind = found.solid.shape, found.solid.axis, bool(found.solid.bore)
        cases.append(_worked(page, name, found, kind not in seen))
        seen.add(kind)
    return InertiaView(Outline.of(page), [a for case in cases for a in _answers(case)], cases)


def _answers(case: Worked) -> list[Answer]:
    found = answer(heading("central", name=case.solid.name), case.central)
    if case.names:
        found.append(Answer(case.names))
    return found + answer("shifted", case.shifted) + answer("given_values", case.numbers)


def _worked(page: ArmPage, name: str, found: Integrated, integrates: bool) -> Worked:
    """The tensors' names stand for the tabulated moments, and for the parallel-axis theorem."""
    solid, facts = found.solid, found.facts
    central = notation.bold("I", "C", "", diagonal(solid.moments))
    p, mass = Name("p", means=list(solid.about)), Name("m", means=solid.mass)
    shift = m.Transposed(p) * p * Name("1", means=np.eye(3)) - p * m.Transposed(p)
    shifted = notation.bold("I", "A", "", partial(read, central + mass * shift))
    tensors = {"inertia": central} | ({"inertia_about": shifted} if solid.about else {})
    steps = {k: matrices.matrix(page, own, facts[k].formula, _entry) for k, own in tensors.items()}
    link = next((own for own in page.arm.links if own.solid is solid), None)
    entries = {link.inertia[k][k]: facts["inertia"].formula[k][k] for k in range(3) if link}
    named = tuple(page.step(page.inline(a), page.inline(b)) for a, b in entries.items() if a)
    return Worked(
        solid=described(page, name, solid),
        integration=_integration(page, found) if integrates else None,
        central=steps["inertia"],
        names=Phrase("arms.inertia_names", steps=named) if named else None,
        factor=page.alone(page.math.factor(solid.mass), solid.mass),
        shifted=steps.get("inertia_about", []),
        numbers=[s for k, own in tensors.items() for s in page.valued(own, facts[k], always=True)],
    )


def _integration(page: ArmPage, found: Integrated) -> Integration:
    solid, region = found.solid, inertia.region(found.solid)
    extent = inertia.collected(region.extent)
    rho = Name("rho", means=solid.mass / extent)
    polar, integrals = [], []
    for k, (letter, part) in enumerate(zip("xyz", region.point, strict=True)):
        coordinate = Name(letter, means=part)
        if k != solid.axis and solid.radius:
            polar.append(page.step(coordinate, page.inline(part)))
        if part:
            tabulated = total(solid.moments) / 2 - solid.moments[k]
            integral: Math = page.math.factor(part**2 * region.weight)
            for variable, low, high in region.limits:
                limits = page.inline(low), page.inline(high)
                integral = m.Integral(integral, page.name(variable), *limits)
            result = inertia.collected(found.moments[k][k])
            integrals.append(
                page.step(m.OverMass(coordinate**2, tabulated), rho * integral, result)
            )
    return Integration(page.step(rho, page.inline.ratio(solid.mass, extent)), polar, integrals)


def _entry(row: int, column: int) -> Name:
    return Name("I", "xyz"[row] + "xyz"[column])
