"""Someone's equations of motion, marked term by term."""

from typing import Any

from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Line
from mechsolve.verify.arms.terms import Remark


def claimed(page: ArmPage) -> list[Line]:
    """As their author wrote them."""
    efforts = dict(zip(page.arm.coordinates, page.arm.efforts, strict=True))
    claims = page.solved.get("claims", {}).items()
    return [Line(page.tex(efforts[q]), page.math.as_it_is(claim)) for q, (claim, _) in claims]


def view(page: ArmPage, solved: Any) -> dict[str, Any]:
    arm = page.arm
    efforts = dict(zip(arm.coordinates, arm.efforts, strict=True))
    return {
        "cases": [
            {
                "effort": page.tex(efforts[q]),
                "unit": _unit(page, dim.ENERGY / arm.coordinates[q]),
                "ref": page.ref("equations", q),
                "remarks": [_remark(page, remark) for remark in remarks],
            }
            for q, (_, remarks) in solved.items()
        ]
    }


def _unit(page: ArmPage, dimension: Dimension) -> str:
    base = ("slug", "ft") if page.arm.units.customary else ()
    return numbers.unit(dimension.in_base_units(*base)) or "1"


def _remark(page: ArmPage, remark: Remark) -> dict[str, Any]:
    return {
        "kind": remark.kind,
        "given": page.formula(remark.given),
        "wanted": page.formula(remark.wanted),
        "unit": remark.dimension and _unit(page, remark.dimension),
    }
