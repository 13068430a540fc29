"""A truss's final answers."""

from dataclasses import dataclass

from mechsolve.algebra.sums import root
from mechsolve.analyses.trusses import gradients, hessians, joints, sizing, statics
from mechsolve.analyses.trusses.page import TrussPage
from mechsolve.analyses.trusses.stiffness import stiffness_in_symbols
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase


@dataclass(frozen=True)
class Answer:
    meaning: Phrase
    value: Step | Name
    closed: list[Step]
    gradient: list[Step]
    hessian: hessians.HessianMatrix | None


@dataclass(frozen=True)
class TrussKey(View):
    template = "trusses/key"

    forces: list[Step]
    reactions: list[Step]
    stiffness: list[Step]
    response: statics.Response | None
    lengths: list[Step]  # that have a name in the formulae
    measures: list[Answer]
    least: Step | None
    design: sizing.DesignTable | None


def view(page: TrussPage) -> TrussKey:
    truss, formulae, sized = page.truss, page.solution.closed.formulae, page.solution.sized
    in_symbols = page.solution.closed.measures or not truss.has_numbers
    squares = formulae.squares if formulae and in_symbols else {}
    return TrussKey(
        joints.member_forces(page),
        joints.reactions(page) if truss.lacks else [],
        stiffness_in_symbols(page, formulae) if formulae and not truss.has_numbers else [],
        statics.response_in_symbols(page),
        [page.step(page.name(name), page.inline(root(own))) for name, own in squares.items()],
        [answer for name in page.worked if (answer := _answer(page, name))],
        sizing.least(page, sized, truss.sizing.objective) if sized and truss.sizing else None,
        sizing.design_table(page, sized) if sized else None,
    )


def _answer(page: TrussPage, name: str) -> Answer | None:
    own, psi, closed = page.worked[name], page.measure(name), gradients.closed_forms(page, name)
    meaning, derived = page.meaning(own.measure), bool(page.truss.design)
    if not page.truss.has_numbers:
        return Answer(meaning, psi, closed, [], None) if closed else None
    return Answer(
        meaning,
        page.step(psi, page.amount(own.value, own.measure.kind)),
        closed,
        [step.ends() for step in gradients.gradient(page, name)] if derived else [],
        hessians.matrix(page, name) if derived and own.hessian.any() else None,
    )
