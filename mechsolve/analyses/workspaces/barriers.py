"""Which curves can be crossed, by the second-order form."""

from dataclasses import dataclass, replace

import numpy as np

from mechsolve.analyses.matrices import subscripted
from mechsolve.analyses.workspaces.page import LAST_PLACE, ReachPage, Setting, direction
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Font, Join, Math, Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.numerics.workspaces.form import form_at
from mechsolve.simulate.workspaces.outline import Stretch, alone


@dataclass(frozen=True)
class Example:
    kind: str
    number: int | None
    pose: list[Step]
    place: Step
    normal: Step
    rise: Step
    single: bool  # whether that has one term
    pressing: bool  # whether a joint presses on its stop
    motion: Step | None


@dataclass(frozen=True)
class Kinds(View):
    template = "workspaces/kinds"

    arm: Setting
    law: Reference | None
    examples: list[Example]
    flat: bool


def drawn(page: ReachPage) -> list[Stretch]:
    """A few stretches at which to draw the arm, far apart and of every kind."""
    chosen: list[Stretch] = []

    def merit(stretch: Stretch) -> float:
        own = page.output(stretch.sample)
        gaps = (np.linalg.norm(own - page.output(other.sample)) for other in chosen)
        return round(float(min(gaps, default=1.0) * min(stretch.length, 0.6)), 5)

    for kind in ("barrier", "hole", "outer", "barrier", "outer"):
        left = [s for s in page.numbered if s.kind == kind and s not in chosen]
        least = 0.03 if chosen else 0
        if left and len(chosen) < 3 and merit(best := max(left, key=merit)) >= least:
            chosen.append(best)
    return sorted(chosen, key=page.numbered.__getitem__)


def kinds(page: ReachPage) -> Kinds:
    worked = list({stretch.kind: stretch for stretch in drawn(page)}.values())
    crossable = [alone(c, page.scale) for c in page.reach.curves if c.kind == "crossable"]
    worked += sorted(crossable, key=lambda stretch: round(stretch.length, 5))[-1:]
    return Kinds(
        page.setting,
        page.arm_page.ref("workspace", "form"),
        [found for stretch in worked if (found := _example(page, stretch))],
        any(curve.kind == "flat" for curve in page.reach.curves),
    )


def _example(page: ReachPage, stretch: Stretch) -> Example | None:
    """None where the terms' signs alone do not decide, since some motions are one-sided.

    Each small quantity stands for a trial value, at which the links' transforms give the rise.
    """
    criterion, point = page.criterion, stretch.sample
    form, posed = form_at(criterion, point[None]), page.posed(point)
    trials = np.random.default_rng(0).uniform(1, 2, (2, criterion.joints))
    turns, motion = trials[0] * (form.pulls[0] != 0), np.zeros(criterion.joints)
    terms: list[tuple[float, Name]] = []
    # At a stop, δq = ∓ r δv²/2.
    for joint in np.flatnonzero(turns):
        name = replace(subscripted(page.v, str(page.indices[joint])), prefix="delta")
        terms.append((form.pulls[0, joint] * criterion.radius[joint], name.meaning(turns[joint])))
    modes: list[Math] = []
    for k, place in enumerate(np.flatnonzero(form.bends[0]), 1):
        name = subscripted(page.a, str(k)) if np.count_nonzero(form.bends) > 1 else page.a
        name, mode = name.meaning(trials[1, place]), page.motion(form.modes[0, place])
        largest = mode[abs(mode).round(9).argmax()]
        terms.append((form.bends[0, place] / largest**2, name))
        modes.append(m.times(name, direction(mode / largest), join=Join.SPACE))
        motion += name.means * mode / largest
    if {np.sign(size) for size, _ in terms} != ({-1, 1} if stretch.kind == "crossable" else {-1}):
        return None
    normal, in_si = page.normal(point), motion * page.joint_units
    shift = Name("u", font=Font.BOLD, prefix="delta", means=posed.second_order(in_si, turns))
    rise = m.times(page.xi.meaning(point[criterion.joints :]), shift, join=Join.DOT)
    return Example(
        stretch.kind,
        page.numbered.get(stretch),
        page.pose(point),
        page.place(page.output(point), posed.place, with_unit=True),
        normal,
        page.step(rise, _squares(page, terms), last_place=page.last_place / 10),
        len(terms) == 1,
        bool(turns.any()),
        _at_rest(page, modes, motion, posed.jacobian) if modes else None,
    )


def _squares(page: ReachPage, terms: list[tuple[float, Name]]) -> Math:
    found = []
    for size, name in terms:
        value = float(abs(size)) * page.linkage.size / 2
        number = replace(numbers.quantity(value, page.unit, trim=True), unit="")
        found.append(m.Term("-" if size < 0 else "+", m.times(number, name**2, join=Join.SPACE)))
    return m.signed(found)


def _at_rest(page: ReachPage, modes: list[Math], motion: np.ndarray, jacobian: np.ndarray) -> Step:
    """A motion of the joints, which must leave the tool where it is."""
    page.alone(m.of(0), jacobian @ (motion * page.joint_units), page.last_place)
    name = Name("q", font=Font.BOLD, prefix="delta", means=motion)
    return page.step(name, m.add(*modes), last_place=2 * len(modes) * LAST_PLACE)
