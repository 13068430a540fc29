"""Someone's equations of motion, marked term by term."""

from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import Answer, ArmView, Outline
from mechsolve.document import mathematics as m
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Reference
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.quantities import Unit
from mechsolve.verify.arms.terms import Remark


@dataclass(frozen=True)
class MarkedTerm:
    kind: str
    given: Step
    wanted: Step
    unit: Unit | None  # of an impossible term


@dataclass(frozen=True)
class ClaimsView(ArmView):
    template = "arms/claims"

    equations: list[Reference | None]
    cases: list[Phrase]


def claimed(page: ArmPage) -> list[Step]:
    """As their author wrote them. Here an effort stands for what is claimed of it."""
    efforts = dict(zip(page.arm.coordinates, page.arm.efforts, strict=True))
    return [
        page.step(page.name(efforts[q]).meaning(claim), page.math.as_it_is(claim))
        for q, (claim, _) in page.solved.get("claims", {}).items()
    ]


def view(page: ArmPage) -> ClaimsView:
    claims = page.solved["claims"]
    cases = [_marked(page, q, claim, remarks) for q, (claim, remarks) in claims.items()]
    equations = [page.ref("equations", q) for q in claims]
    return ClaimsView(Outline.of(page), list(map(Answer, cases)), equations, cases)


def _marked(page: ArmPage, q: Symbol, claim: Sum, remarks: list[Remark]) -> Phrase:
    effort = page.effort(list(page.arm.coordinates).index(q))
    given = [page.formula(remark.given) for remark in remarks]
    wanted = [page.formula(remark.wanted) for remark in remarks]
    # The terms that are marked make up the claim, and their corrections the true effort.
    page.alone(m.add(*given), claim)
    page.step(effort, m.add(*wanted))
    terms = tuple(
        MarkedTerm(
            remark.kind,
            page.alone(theirs, remark.given),
            page.alone(ours, remark.wanted),
            _unit(page, remark.dimension) if remark.dimension else None,
        )
        for remark, theirs, ours in zip(remarks, given, wanted, strict=True)
    )
    unit = _unit(page, dim.ENERGY / page.arm.coordinates[q])
    return Phrase("arms.marked", effort=effort, unit=unit, terms=terms)


def _unit(page: ArmPage, dimension: Dimension) -> Unit:
    base = ("slug", "ft") if page.arm.units.customary else ()
    return Unit(dimension.in_base_units(*base) or "1", page.arm.units.coherent(dimension).in_si)
