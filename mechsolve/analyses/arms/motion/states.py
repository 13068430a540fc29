"""What several sections on an arm's motion say: its state, its efforts and its equations."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.derive.arms.driven import Driven
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Reference
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Unit
from mechsolve.simulate.arms.dynamics import Instant
from mechsolve.verify.arms.motion import ArmMotion
from mechsolve.verify.steps import Domain

MOST_LISTED = 4  # values that a sentence gives even where they are 0


@dataclass(frozen=True)
class State:
    """Coordinates and rates for a sentence. Among many, the zeros are not listed."""

    listed: list[Step]
    zeros: bool  # whether some are left out
    has_rates: bool
    still: bool


def settings(page: ArmPage, values: Mapping[Symbol, float], still: bool = False) -> State:
    shown = [name for name in values if values[name] or len(values) <= MOST_LISTED]
    listed = [
        page.step(
            page.name(name),
            page.quantity(values[name], page.arm.dimension_of(name), trim=True),
            on=Domain.at(values),
        )
        for name in shown
    ]
    return State(listed, len(shown) < len(values), not page.arm.rates.isdisjoint(values), still)


def state(page: ArmPage, motion: ArmMotion, now: Instant) -> State:
    """Of the free joints."""
    values, free = motion.dynamics.values_at(now), motion.drive.free(page.arm)
    still = not any([*now.rates, *now.base[7:]])
    names = [*free] if still else [*free, *map(dot, free)]
    return settings(page, {name: values[name] for name in names}, still)


def effort_unit(page: ArmPage, joint: int) -> Unit:
    return page.unit(dim.TORQUE if page.arm.links[joint].revolute else dim.FORCE)


def effort_noun(page: ArmPage, joints: Iterable[int], singular: bool = False) -> Phrase:
    """Such as "torque", "forces" or "efforts"."""
    revolute = [page.arm.links[j].revolute for j in joints]
    return Phrase("arm_motion.efforts", revolute=revolute, singular=singular)


def is_loaded(page: ArmPage) -> bool:
    return bool(page.arm.tool.force or page.arm.tool.moment)


def cited_equations(page: ArmPage, coordinates: Iterable[Symbol], section: str) -> Phrase:
    """By their numbers, if they are on the page."""
    names = list(coordinates)
    refs: list[Reference | None] = [page.ref(section, q) for q in names]
    places = [list(page.arm.coordinates).index(q) for q in names]
    unbroken = bool(places) and places[-1] - places[0] == len(places) - 1
    return Phrase("arm_motion.cited", refs=refs, unbroken=unbroken)


def laws(page: ArmPage, motion: ArmMotion) -> list[Step]:
    """The prescribed motion, as the file gives it."""
    return [page.step(page.name(q).meaning(law), law) for q, law in motion.drive.motion.items()]


def loaded_joints(motion: ArmMotion) -> list[int]:
    """Those that have a given effort."""
    return [j for j, q in enumerate(motion.arm.coordinates) if motion.drive.efforts.get(q)]


def given_efforts(page: ArmPage, motion: ArmMotion) -> list[Step]:
    pairs = zip(page.arm.efforts, map(motion.drive.efforts.get, page.arm.coordinates), strict=True)
    return [page.step(page.name(name).meaning(law), law) for name, law in pairs if law]


def in_motion(page: ArmPage, motion: ArmMotion) -> Domain:
    """At any time, with the prescribed joints where their laws put them."""
    return page.states({**page.arm.mimics, **motion.drive.time_functions(page.arm)})


def when_steady(page: ArmPage, driven: Driven) -> Domain:
    """Any state in which those prescribed rates that are steady have their values."""
    return page.states({**page.arm.mimics, **driven.steady})


def explains_dry_friction(page: ArmPage, section: str) -> bool:
    """Only the first of the sections that meet it does."""
    sections = ("newton-euler", "lagrange", "trajectory", "accelerations")
    return section == next(name for name in page.sections if name in sections)


def numbered(joints: Iterable[int]) -> list[int]:
    return [joint + 1 for joint in joints]
