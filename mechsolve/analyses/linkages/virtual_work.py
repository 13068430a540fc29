"""Each drive again, by virtual work.

The numbers come from Lagrange's side. Each is compared with the vector loops and the free bodies.
"""

from dataclasses import dataclass, replace

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.analyses.linkages.arithmetic import NEGLIGIBLE, multiple
from mechsolve.analyses.linkages.page import LinkagePage, State
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.derive.lagrange.equations import Effort
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.mechanism import Body
from mechsolve.model.quantities import Unit
from mechsolve.simulate.loops.work import Share

_TURNING = ("rotation", "torque", "torsion-damper")


@dataclass(frozen=True)
class ShareRow:
    kind: str
    body: Noun | None
    element: Phrase | None
    effort: Step | None  # None where only the product is known
    displacement: Step | None
    product: Step


@dataclass(frozen=True)
class Drive:
    name: Name
    input: Name
    is_torque: bool
    variations: list[Step]
    unit: Unit
    shares: list[ShareRow]
    total: Step
    result: Step


@dataclass(frozen=True)
class VirtualWorkView(View):
    template = "linkages/virtual-work"

    moves: bool
    customary: bool
    several_inputs: bool
    after_velocities: bool
    after_forces: bool
    angle: Name
    U: Name
    W: Name
    drives: list[Drive]


def view(page: LinkagePage) -> VirtualWorkView:
    return VirtualWorkView(
        moves=page.linkage.moves,
        customary=page.linkage.units.customary,
        several_inputs=len(page.linkage.inputs_of_motion) > 1,
        after_velocities="velocity" in page.sections,
        after_forces="newton-euler" in page.sections,
        angle=page.fresh("beta", "gamma", "chi"),
        U=page.energy_name("U"),
        W=page.energy_name("W"),
        drives=[_drive(page, q) for q in page.worked.works],
    )


def _drive(page: LinkagePage, q: Symbol) -> Drive:
    work, linkage, drive = page.worked.works[q], page.linkage, page.derivation.names.drives[q]
    per, virtual = linkage.coordinates[q], page.worked.solver.virtual(page.values, q)
    dimension = dim.FORCE if per.length else dim.TORQUE
    unit = linkage.units.coherent(dimension)
    shares = [share for share in work.shares if page.cleaned(share.value, dimension)]
    scale = max([page.usual(dimension), *(abs(share.value) for share in shares)]) / unit.in_si
    rows = [_share(page, share, per) for share in shares]
    total = numbers.number(page.cleaned(work.drive, dimension) / unit.in_si, 4)
    by_balance = page.name(drive).meaning(page.values[drive] / unit.in_si)
    column = m.add(*(row.product.members[0] for row in rows))
    result = page.stated(drive)
    if total.value and unit.in_si != page.unit(dimension).in_si:
        name, value = result.members
        result = page.step(name, numbers.quantity(work.drive, unit), value, on=page.at_start)
    return Drive(
        name=page.name(drive),
        input=page.name(q),
        is_torque=not per.length,
        variations=[
            _variation(page, p, q, ratio, virtual)
            for p, ratio in work.ratios.items()
            if p in linkage.dependent
        ],
        unit=unit,
        shares=rows,
        total=page.step(by_balance, column, total, on=page.at_start, scale=scale).member(-1),
        result=result,
    )


def _variation(page: LinkagePage, p: Symbol, q: Symbol, ratio: float, virtual: State) -> Step:
    """δp as a multiple of the input's δq."""
    coordinates, coherent = page.linkage.coordinates, page.linkage.units.coherent
    moved, given = (
        replace(
            page.name(s), prefix="delta", means=virtual[dot(s)] / coherent(coordinates[s]).in_si
        )
        for s in (p, q)
    )
    dimension = coordinates[p] / coordinates[q]
    usual = page.size**dimension.length
    terms = []
    if abs(ratio) > NEGLIGIBLE * usual:
        terms.append(multiple(ratio / coherent(dimension).in_si, given))
    return page.step(moved, m.signed(terms), on=page.at_start, scale=usual)


def _share(page: LinkagePage, share: Share, per: Dimension) -> ShareRow:
    """The column's sum vouches for the product, and the product for the displacement."""
    term, source, coherent = share.term, share.term.source, page.linkage.units.coherent
    body = page.noun(source) if isinstance(source, Body) else None
    element = None if isinstance(source, Body) else page.element(source)
    value = share.value / coherent(dim.ENERGY / per).in_si
    product = page.alone(numbers.number(value, 4), value, page.at_start)
    if share.effort is None or share.displacement is None:
        return ShareRow(term.kind, body, element, None, None, product)
    kinds = (dim.TORQUE, dim.ANGLE) if term.kind in _TURNING else (dim.FORCE, dim.LENGTH)
    effort_unit, shift_unit = coherent(kinds[0]).in_si, coherent(kinds[1] / per).in_si
    # A load is shown with the displacement against it.
    against = -share.displacement if isinstance(term, Effort) else share.displacement
    effort = _bare(page, share.effort / effort_unit, _effort(page, share) / effort_unit)
    shift = _bare(page, against / shift_unit, against / shift_unit)
    worked = m.times(*effort.members, *shift.members, join=m.Join.DOT)
    page.step(worked, *product.members, on=page.at_start)
    return ShareRow(term.kind, body, element, effort, shift, product)


def _effort(page: LinkagePage, share: Share) -> complex | float:
    """An inertia's, by the relative-motion equations; or the size of a weight or a load."""
    term, movement, values = share.term, page.derivation.newton_euler.movement, page.values
    if isinstance(term, Effort):
        effort = term.work.effort
        return evaluate(-effort if effort.negative else effort, values)
    body = term.source
    assert isinstance(body, Body)
    if term.kind == "rotation":
        return evaluate(body.shape.inertia * movement.turns[body.name].alpha, values)
    if term.kind == "weight":
        return evaluate(body.shape.mass * page.linkage.gravity, values)
    return movement.acceleration(body.com).at(values) * evaluate(body.shape.mass, values)


def _bare(page: LinkagePage, value: complex | float, true: complex | float) -> Step:
    """A number, or a vector's two components, without a unit."""
    if not isinstance(value, complex):
        return page.alone(numbers.given(value), true, page.at_start)
    parts = (x if abs(x) > 1e-9 * abs(value) else 0.0 for x in (value.real, value.imag))
    pair = m.Fence(m.Listed(tuple(map(numbers.given, parts))))
    return page.alone(pair, [true.real, true.imag], page.at_start)
