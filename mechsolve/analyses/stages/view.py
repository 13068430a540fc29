"""Why each contact lets go, and the equations of the motion that follows."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.analyses.mechanism_page import MechanismPage, Noun
from mechsolve.analyses.page import Page
from mechsolve.analyses.simulation import readings
from mechsolve.analyses.stages.holders import Holder, force_name, holder
from mechsolve.analyses.stages.page import contacts_page, page_of
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.measures import joint_force
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.model import dimensions as dim
from mechsolve.model.contacts import OneSided
from mechsolve.model.joints import Airborne, Guided, Rolling
from mechsolve.model.rubbing import rubbing_in
from mechsolve.simulate.contact_forces import force_formula
from mechsolve.simulate.dynamics import Dynamics
from mechsolve.simulate.letting_go import ContactStage
from mechsolve.verify.rounding import noise_after_integrating
from mechsolve.verify.stages import LaterStage, Stages

SECTION = "letting-go"
MOST_LISTED = 6  # coordinates; of more, only the freed bodies' are given


class Measures(StrEnum):
    TRAVEL = auto()
    HEIGHT = auto()
    RIGHT = auto()
    UP = auto()
    TURN = auto()


@dataclass(frozen=True)
class Release:
    holder: Holder
    force: Step | None  # its formula while it held
    pulling: Step | None  # the value that it would need, if that is below zero


@dataclass(frozen=True)
class NewCoordinates:
    body: Noun
    coordinates: list[tuple[Name, Measures]]
    lost: Name | None  # the coordinate from whose zero they count
    clockwise: bool
    carried: bool  # whether they are measured in a moving body


@dataclass(frozen=True)
class StageView:
    time: Step | None  # None at the start
    releases: list[Release]
    taken_up: list[Holder]
    where: list[Step]  # the state that it leaves, in coordinates that it loses
    new: list[NewCoordinates]
    equations: list[Step]  # none on the numeric route
    loops: list[Step]
    multipliers: list[Name]
    frictions: list[tuple[Name, Noun]]
    state: list[Step]
    accelerations: list[Step]
    reactions: list[tuple[Noun, list[Step]]]


@dataclass(frozen=True)
class LettingGo(View):
    template = "sections/letting-go"

    stages: list[StageView]


@dataclass(frozen=True)
class LettingGoKey(View):
    template = "sections/letting-go-key"

    stages: list[StageView]
    with_equations: bool


@dataclass(frozen=True)
class Supposition(View):
    template = "sections/supposition"

    holders: list[Holder]


def supposition(page: MechanismPage, later: LaterStage) -> Supposition:
    return Supposition(
        [holder(contacts_page(page, later.stage), contact) for contact in later.stage.freed]
    )


def view(page: MechanismPage, stages: Stages, with_reactions: bool) -> LettingGo:
    @cache
    def page_at(index: int) -> MechanismPage:
        later = stages.later[index - 1]
        return page_of(page, later.stage, later.derivation) if index else page

    return LettingGo(
        [
            _Writer(page, page_at(index), page_at(index + 1), later).stage(index, with_reactions)
            for index, later in enumerate(stages.later)
            if not later.stage.record
        ]
    )


def equations_of(whole: Page, page: Page, derivation: Derivation, index: int) -> list[Step]:
    """One method's are printed, and must restate the other's."""
    method, found = derivation.newton_euler, []
    mechanism = derivation.mechanism
    for q, row in derivation.lagrange.rows.items():
        label = whole.label(SECTION, index, q)
        if not mechanism.has_loops and q in derivation.rows:
            own = derivation.rows[q].equation
            found.append(page.equation(own.lhs, own.rhs, row.equation.residual, label=label))
        elif mechanism.has_loops:
            found.append(page.line(row.equation, label))
        else:
            own = row.equation
            found.append(page.equation(own.lhs, own.rhs, -method.rows[q].residual, label=label))
    return found


@dataclass
class _Writer:
    whole: MechanismPage
    old: Any  # the pages of the stage before, and of this one
    page: Any
    later: LaterStage

    def stage(self, index: int, with_reactions: bool) -> StageView:
        stage, before, derivation = self.later.stage, self.later.before, self.later.derivation
        assert stage.transition
        mechanism, at_once = stage.mechanism, not stage.time
        last = stage.transition.before
        lost = [q for q in before.mechanism.coordinates if q not in mechanism.coordinates]
        shown = list(mechanism.independent)
        if len(shown) > MOST_LISTED:
            bodies = {contact.subject for contact in stage.freed}
            shown = [q for q in shown if mechanism.owners[q].name in bodies]
        state = [name for q in shown for name in (q, dot(q))]
        has_loops = bool(derivation and derivation.mechanism.has_loops)
        return StageView(
            time=None if at_once else readings.moment(self.whole, stage.time, last.time, 1e-9),
            releases=list(map(self._release, stage.transition.let_go)),
            taken_up=[
                holder(contacts_page(self.whole, stage), own) for own in stage.transition.taken_up
            ],
            where=[] if at_once else self._values(self.old, before, last, lost),
            new=list(filter(None, map(self._new, stage.transition.let_go))),
            equations=equations_of(self.whole, self.page, derivation, index) if derivation else [],
            loops=self._loops(derivation) if derivation and has_loops else [],
            multipliers=list(map(self.page.name, derivation.names.tensions))
            if derivation and has_loops
            else [],
            frictions=[
                (self.page.name(force), self.whole.noun(rubbed.get(key, key)))
                for rubbed in [{own.key: own.rubbed for own in rubbing_in(self.whole.mechanism)}]
                for key, force in (derivation.names.frictions.items() if derivation else ())
            ],
            state=[] if at_once else self._values(self.page, stage, self.later.start, state),
            accelerations=self._values(self.page, stage, self.later.start, list(map(ddot, shown)))
            if at_once
            else [],
            reactions=self._reactions() if at_once and with_reactions else [],
        )

    def _release(self, contact: OneSided) -> Release:
        before, page = self.later.before, self.old
        assert self.later.stage.transition
        last, place = self.later.stage.transition.before, list(before.held).index(contact)
        own, needed = before.held[contact], before.forces(last)[place][0]
        name = force_name(page, getattr(page, "derivation", None), own)
        formula, truth = None, needed
        if isinstance(before.dynamics, Dynamics):
            derivation = before.dynamics.derivation
            force = derivation.newton_euler.closed(force_formula(derivation, own))
            formula = page.step(name.meaning(force), page.math(page.derivation.finished(force)))
            truth = evaluate(force, before.dynamics.values_at(last))
        pulling = None
        if self.later.stage.transition.is_sudden and needed < 0:
            pulling = readings.within(page, name, page.quantity(needed, dim.FORCE), truth, 0)
        return Release(holder(contacts_page(self.whole, before), contact), formula, pulling)

    def _new(self, contact: OneSided) -> NewCoordinates | None:
        if isinstance(contact.subject, int):
            return None
        freed = self.later.stage.releases.joint(contact.subject)
        joint = freed.joint
        if isinstance(joint, Airborne):
            straight = isinstance(freed.body.joint, Guided | Rolling)
            ways = (Measures.TRAVEL, Measures.HEIGHT) if straight else (Measures.RIGHT, Measures.UP)
            kinds, clockwise = (*ways, Measures.TURN), joint.sense < 0
        else:
            assert isinstance(joint, Rolling)
            kinds, clockwise = (Measures.TRAVEL, Measures.TURN), joint.side < 0  # type: ignore[assignment]
        pairs = zip((q for q, _ in joint.freedoms()), kinds, strict=False)
        coordinates = [(self.page.name(q), kind) for q, kind in pairs if q in freed.new]
        carried = freed.body.parent in self.whole.mechanism.bodies
        (old, _), *_ = freed.body.joint.freedoms()
        lost = None if old in dict(joint.freedoms()) else self.whole.name(old)
        return NewCoordinates(self.whole.noun(freed.body), coordinates, lost, clockwise, carried)

    def _loops(self, derivation: Derivation) -> list[Step]:
        system = derivation.lagrange.configuration
        gaps = (
            equation.violation(system) for equation in derivation.mechanism.constraint_equations
        )
        return [self.page.equation(gap, ZERO, gap) for gap in gaps]

    def _values(
        self, page: Page, stage: ContactStage, instant: Any, names: list[Symbol]
    ) -> list[Step]:
        """Each is read twice: by the compiled equations, and from all the instant's values."""
        found = stage.dynamics.observer(list(map(Sum.of, names)))(instant) if names else []
        truths = stage.values(instant)
        noise = noise_after_integrating(truths, names)
        return [
            readings.within(
                page,
                page.name(name),
                page.quantity(readings.cleaned(value, noise), stage.mechanism.dimension_of(name)),
                truths[name],
                noise,
            )
            for name, value in zip(names, found, strict=True)
        ]

    def _reactions(self) -> list[tuple[Noun, list[Step]]]:
        stage, start, found = self.later.stage, self.later.start, []
        for name, body in stage.mechanism.bodies.items():
            if isinstance(stage.dynamics, Dynamics):
                force = joint_force(stage.dynamics.derivation, name).at(stage.values(start))
            else:
                force = start.reactions[name]
            if force is not None and not isinstance(body.joint, Airborne):
                steps = [self._component(part, abs(force)) for part in (force.real, force.imag)]
                found.append((self.whole.noun(name), steps))
        return found

    def _component(self, part: float, size: float) -> Step:
        number = self.page.quantity(readings.cleaned(part, 1e-9 * size), dim.FORCE)
        return self.page.alone(number, part, self.page.given, size)
