"""What a solution in symbols takes for granted. The words are in `words/en/assumptions.j2`."""

from collections.abc import Iterable, Sequence
from enum import StrEnum, auto

from sympy import Symbol

from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.analyses.page import Page
from mechsolve.analyses.trees.page import TreePage
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model.assumptions import Assumption, Condition
from mechsolve.model.joints import Rough
from mechsolve.model.mechanism import Body
from mechsolve.verify.steps import Domain


class Way(StrEnum):
    RIGHT = auto()
    LEFT = auto()
    UP = auto()
    DOWN = auto()
    UPHILL = auto()
    DOWNHILL = auto()


_WAYS = {(1, 0): Way.RIGHT, (-1, 0): Way.LEFT, (0, 1): Way.UP, (0, -1): Way.DOWN}
_SIGNS = ("positive", "acute")


def inequality(page: Page, condition: Condition) -> Step:
    """With a zero on its right side."""
    greater, lesser = page.inline(condition.greater), page.inline(condition.lesser)
    if condition.greater:
        relation = ">" if condition.strict else "≥"
        return page.equation(greater, lesser, condition.excess, relation=relation)
    relation = "<" if condition.strict else "≤"
    return page.equation(lesser, greater, -condition.excess, relation=relation)


def inequalities(page: Page, conditions: Iterable[Condition]) -> list[Step]:
    return [inequality(page, condition) for condition in conditions]


def taken_signs(page: Page, values: Iterable[Sum]) -> Phrase | None:
    """A sentence on the mere symbols in these values whose signs do not go without saying."""
    system = page.system
    values = [system.expanded(value) for value in values]
    atoms = {atom for value in values for atom in value.opened().atoms}
    names = {name for value in values for name in value.symbols} & system.signs.symbols
    acute = {name for name in names & system.signs.angles if name not in atoms}
    positive = {name for name in names - acute if not system.is_a_size(name)}
    return _signs(page, sorted(positive, key=str), sorted(acute, key=str))


def assumed(
    page: TreePage, assumptions: Sequence[Assumption], stated: Sequence[Assumption] = ()
) -> list[Phrase]:
    """Sentences for the assumptions of a question, but for those that are `stated` already."""
    new = [own for own in assumptions if own not in stated]
    positive, acute = (
        [own.conditions[0].greater.expr for own in new if own.kind == kind] for kind in _SIGNS
    )
    signs = _signs(page, positive, acute)
    cases = [_case(page, own) for own in new if own.kind not in _SIGNS]
    return [signs, *cases] if signs else cases


def _signs(page: Page, positive: Sequence[Symbol], acute: Sequence[Symbol]) -> Phrase | None:
    if not positive and not acute:
        return None
    return Phrase(
        "assumptions.signs",
        positive=tuple(map(page.name, positive)),
        acute=tuple(map(page.name, acute)),
    )


def _case(page: TreePage, assumption: Assumption) -> Phrase:
    conditions = tuple(inequalities(page, assumption.conditions))
    if assumption.kind in ("taut", "in contact"):
        lying = (
            page.noun(assumption.body) if assumption.kind != "taut" and assumption.body else None
        )
        return Phrase("assumptions.holds", lying=lying, conditions=conditions)
    if assumption.body is None:
        return Phrase("assumptions.reaches", conditions=conditions)
    (contact,) = (
        own for own in page.derivation.friction_contacts if own.force == assumption.friction
    )
    body, pressing = page.mechanism.bodies[assumption.body], None
    if assumption.normal is not None:
        normal, side = assumption.normal
        pressed = _has_sign(normal, side, strict=False)
        # It stands in for the last condition, so both must hold for the same values.
        both = page.inline.factor(pressed.excess) * page.inline.factor(
            assumption.conditions[-1].excess
        )
        page.step(both, ZERO, relations="≥", on=Domain.at(page.mechanism.reference))
        force = page.step(page.name(contact.normal_name).meaning(normal), page.inline(normal))
        pressing = force.continued(inequality(page, pressed))
        conditions = conditions[:-1]
    slides = bool(assumption.sense)
    return Phrase(
        "assumptions.contact",
        body=page.noun(body),
        rolls=body.joint.kind == "skidding",
        later=assumption.kind.endswith("later"),
        speed=inequality(page, _has_sign(contact.speed, assumption.sense)) if slides else None,
        way=_way(page, body, assumption.sense) if slides and not contact.element else None,
        conditions=conditions,
        pressing=pressing,
    )


def _has_sign(value: Sum, sign: int, strict: bool = True) -> Condition:
    return Condition(value, ZERO, strict) if sign > 0 else Condition(ZERO, value, strict)


def _way(page: TreePage, body: Body, sense: int) -> Way | None:
    """In which the body slides, if that is the same for all values."""
    assert isinstance(body.joint, Rough)
    turn = page.derivation.newton_euler.movement.turns[body.parent]
    friction = body.joint.unit_friction(turn, body.shape).direction
    assert friction is not None
    x, y = (page.mechanism.signs.of(part * -sense) for part in (friction.x, friction.y))
    if x is None or y is None:
        return None
    return _WAYS.get((x, y), {1: Way.UPHILL, -1: Way.DOWNHILL}.get(y))
