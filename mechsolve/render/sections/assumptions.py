"""The assumptions of a solution in symbols, and their conditions."""

from collections.abc import Iterable
from typing import Any

from mechsolve.model.assumptions import Assumption, Condition
from mechsolve.model.joints import Rough
from mechsolve.render.page import Page
from mechsolve.render.sheet import Sheet
from mechsolve.verify.findings import Finding

_WAYS = {
    (1, 0): "right",
    (-1, 0): "left",
    (0, 1): "up",
    (0, -1): "down",
}


def inequalities(page: Sheet, conditions: Iterable[Condition]) -> list[str]:
    return [
        page.tex(greater) + (">" if strict else r"\ge ") + page.tex(lesser)
        if greater
        else page.tex(lesser) + ("<0" if strict else r"\le 0")
        for greater, lesser, strict in conditions
    ]


def view(page: Page, finding: Finding) -> dict[str, Any]:
    """Those of a question that no earlier one has stated."""
    earlier = page.solution.findings[: page.solution.findings.index(finding)]
    new = [a for a in finding.assumptions if not any(a in other.assumptions for other in earlier)]
    signs = {
        kind: [page.tex(a.conditions[0].greater) for a in new if a.kind == kind]
        for kind in ("positive", "acute")
    }
    return signs | {"cases": [_case(page, a) for a in new if a.kind not in signs]}


def _case(page: Page, assumption: Assumption) -> dict[str, Any]:
    texts = inequalities(page, assumption.conditions)
    facts: dict[str, Any] = {"kind": assumption.kind, "body": assumption.body, "conditions": texts}
    if assumption.body is None:
        return facts
    (contact,) = (
        contact for contact in page.derivation.friction_contacts if contact.body == assumption.body
    )
    body = page.mechanism.bodies[contact.body]
    pressing = None
    if assumption.normal is not None:
        normal, side = assumption.normal
        bound = r"\ge 0" if side > 0 else r"\le 0"
        pressing = f"{page.tex(contact.normal_name)}={page.tex(normal)}{bound}"
        texts.pop()
    assert isinstance(body.joint, Rough)
    turn = page.derivation.newton_euler.movement.turns[body.joint.to.body]
    friction, signs = body.joint.rubbing(turn, body.shape).direction, page.mechanism.signs
    assert friction is not None
    x, y = (signs.of(part * -assumption.sense) for part in (friction.x, friction.y))
    slope = {1: "uphill", -1: "downhill"}.get(y or 0)
    return facts | {
        "pressing": pressing,
        "round": body.joint.kind == "skidding",
        "way": None if x is None or y is None else _WAYS.get((x, y), slope),
        "speed": page.tex(contact.speed) + (">0" if assumption.sense > 0 else "<0"),
    }
