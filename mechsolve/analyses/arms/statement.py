"""The statement, the schematic, and the tables that describe the arm."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.spatial import Vector
from mechsolve.algebra.sums import ONE, ZERO, Sum
from mechsolve.analyses.arms import claims, euler_angles, frame_transfers, inertia
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import Outline, in_a_row
from mechsolve.analyses.arms.statics import given_efforts
from mechsolve.analyses.statement import givens
from mechsolve.analyses.statement.definitions import given_parameters
from mechsolve.analyses.statement.givens import GivenValues
from mechsolve.analyses.statement.quoting import quoted
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.figures import AsDrawn, Figure
from mechsolve.document.mathematics import Math, Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Prose
from mechsolve.figures import arms as figures
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.manipulator import Link
from mechsolve.model.quantities import Unit
from mechsolve.verify.arms.direct import dh_transform
from mechsolve.verify.reading import Point, read

# Sections that need no masses.
_KINEMATIC = {"statement", "kinematics", "velocities", "forces", "differentiation", "axes"}
_KINEMATIC |= {"singularities", "isotropy", "manipulability", "statics", "load", "transfers"}
_KINEMATIC |= {"euler", "workspace"}
LONGEST_NAME = 28  # letters, of a link or a joint in a URDF file

Property = tuple[Name, Dimension | None, list[Sum]]  # with its value for each link


@dataclass(frozen=True)
class LinkRow:
    entries: list[Step]  # α, a, d and θ; or with no such rows, its names
    name: str
    coordinate: str
    parent: str
    limits: list[Step]


@dataclass(frozen=True)
class Properties:
    """A table by link."""

    names: list[Name]
    units: list[Unit]  # none, where it holds formulae
    rows: list[list[Step]]


@dataclass(frozen=True)
class StateRow:
    coordinate: Name
    values: list[Step]


@dataclass(frozen=True)
class StatementView(View):
    template = "arms/statement"

    arm: Outline
    statement: Prose | None
    wanted: list[str]  # the sections that are asked for
    givens: Sequence[Any]  # other analyses' data, which follow any statement
    asks: Sequence[Any]  # and their requests, for a statement that is written from the model
    transfers: list[frame_transfers.Posed]
    euler: euler_angles.Angles | None
    solids: list[inertia.Described]
    torques: list[Step]
    claimed: list[Step]
    figure: Figure | None
    frames: Figure | None
    shapes: Figure | None
    planar: AsDrawn[bool] | bool
    horizontal: AsDrawn[bool] | bool
    links: list[LinkRow]
    masses: Properties | None
    has_inertia: bool
    geared: bool
    drives: Properties | None
    values: GivenValues
    orders: list[int]  # of the derivatives that the state gives
    state: list[StateRow]
    mimics: list[Step]
    carrier: str
    offset: Step | None  # these three only where the figure does not show them
    gravity: Step | None
    force: Step | None
    moment: Step | None
    load_frame: str
    states_load: bool


def view(page: ArmPage, data: Sequence[Any], asks: Sequence[Any]) -> StatementView:
    arm, tool, solved = page.arm, page.arm.tool, page.solved
    massive = arm.has_mass and not set(page.sections) <= _KINEMATIC
    in_numbers = not page.symbolic or (page.at_state and not page.closed)
    in_numbers &= not any(link.solid for link in arm.links)
    transfers = solved.get("transfers", {})
    loose = {name: own.asked for name, own in transfers.items() if own.asked.source in ("A", "B")}
    solids = {name: own.solid for name, own in solved.get("solids", {}).items()}
    orders = [0, *(k for k in (1, 2) if _states_order(page, k))]
    many, oblique = len(arm.links) > 4, len([part for part in arm.gravity if part]) > 1
    hidden = massive and (many or oblique or not arm.convention)
    return StatementView(
        arm=Outline.of(page),
        statement=quoted(page, arm.statement) if arm.statement else None,
        wanted=[word for word in page.sections if page.is_asked(word)],
        givens=data,
        asks=asks,
        transfers=[frame_transfers.posed(page, own.asked) for own in transfers.values()],
        euler=euler_angles.posed(page) if "euler" in solved else None,
        solids=[inertia.described(page, name, solid) for name, solid in solids.items()],
        torques=given_efforts(page, solved["task"]) if "task" in solved else [],
        claimed=claims.claimed(page),
        figure=figures.schematic_figure(page.drawing, massive) if arm.links else None,
        frames=figures.transfers_figure(page.drawing, loose) if loose else None,
        shapes=figures.solids_figure(page.drawing, solids) if solids else None,
        planar=bool(arm.links) and page.drawing.is_planar,
        horizontal=bool(massive and arm.gravity) and page.drawing.is_horizontal,
        links=[_link(page, i, link) for i, link in enumerate(arm.links)],
        masses=_table(page, _masses(arm.links), in_numbers) if massive else None,
        has_inertia=any(link.inertia for link in arm.links),
        geared=any(link.gear != ONE for link in arm.links),
        drives=_table(page, _drives(arm.links), in_numbers) if massive else None,
        values=GivenValues.of(_given(page, massive and not in_numbers), givens.inputs(page)),
        orders=orders,
        state=[_state(page, q, orders) for q in arm.freedoms if arm.state],
        mimics=[_mimic(page, link) for link in arm.links if link.mimic],
        carrier=page.frame(tool.link),
        offset=_vector(page, tool.placement.origin) if many and arm.convention else None,
        gravity=_vector(page, arm.gravity) if hidden else None,
        force=_vector(page, tool.force),
        moment=_vector(page, tool.moment),
        load_frame=tool.frame,
        states_load="statics" in page.sections,
    )


def _vector(page: ArmPage, vector: Vector) -> Step | None:
    return page.alone(in_a_row(map(page.inline, vector)), list(vector)) if vector else None


def _mimic(page: ArmPage, link: Link) -> Step:
    """A follower's coordinate, in SI units and radians."""
    assert link.mimic
    multiplier, offset = (evaluate(part, {}) for part in link.mimic[1:])
    leader: Math = page.name(page.arm.links[link.mimic.leader].coordinate)
    if abs(multiplier) != 1:
        leader = m.times(numbers.given(abs(multiplier)), leader, join=m.Join.SPACE)
    terms = [leader if multiplier > 0 else -leader] if multiplier else []
    if offset:
        terms.append(numbers.given(offset))
    return page.step(page.name(link.coordinate), m.add(*terms))


def _given(page: ArmPage, with_masses: bool) -> Iterator[givens.Given]:
    """The author's names, and those made up for numbers that the formulae use."""
    arm = page.arm
    properties = (v for _, _, values in (*_masses(arm.links), *_drives(arm.links)) for v in values)
    dynamic = frozenset().union(*(value.symbols for value in properties))
    geometric = frozenset().union(*(v.symbols for link in arm.links for v in link.row or ()))
    transfers = arm.topics.get("transfers", {}).values() if arm.has_numbers else ()
    worked_in_numbers = {s for own in transfers for _, angle in own.turns for s in angle.symbols}
    for name, parameter in given_parameters(arm).items():
        unused = (name in dynamic - geometric and not with_masses) or name in worked_in_numbers
        # A solid's moments of inertia are an answer, if the solution integrates them.
        answer = parameter.definition is not None and "inertia" in page.sections
        known = parameter.definition is not None or parameter.value is not None
        if known and not (parameter.made_up and (unused or answer)):
            yield givens.parameter(page, name, parameter)


def _link(page: ArmPage, i: int, link: Link) -> LinkRow:
    dimension = page.arm.coordinates[link.coordinate]
    return LinkRow(
        entries=_dh_row(page, i, link) if link.row else [],
        name=link.name[:LONGEST_NAME],
        coordinate=link.coordinate.name[:LONGEST_NAME],
        parent=page.frame(link.parent),
        limits=[page.alone(page.stated(end, dimension), end) for end in link.limits or ()],
    )


def _dh_row(page: ArmPage, i: int, link: Link) -> list[Step]:
    """As it is printed, it must give the link's transform."""
    convention, q = page.arm.convention, link.coordinate
    assert link.row and convention
    alpha, a, d, theta = link.row
    theta, d = (theta + q, d) if link.revolute else (theta, d + q)
    cells = page.angle(alpha), page.inline(a), page.inline(d), page.angle(theta)

    def transform(point: Point) -> Any:
        return dh_transform(convention, [read(cell, point).value for cell in cells])

    page.alone(page.transform(link.parent, i), transform)
    return [page.alone(*pair) for pair in zip(cells, (alpha, a, d, theta), strict=True)]


def _masses(links: Sequence[Link]) -> list[Property]:
    found: list[Property] = [(Name("m"), dim.MASS, [link.mass for link in links])]
    found += [
        (Name(c, "C"), dim.LENGTH, [link.com[k] for link in links]) for k, c in enumerate("xyz")
    ]
    for j, k in ((0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)):
        entries = [link.inertia[j][k] for link in links]
        found.append((Name("I", "xyz"[j] + "xyz"[k]), dim.INERTIA, entries))
    return found


def _drives(links: Sequence[Link]) -> list[Property]:
    turns, geared = all(link.revolute for link in links), any(link.gear != ONE for link in links)
    found = [
        (Name("N"), dim.NUMBER, [link.gear if geared else ZERO for link in links]),
        (Name("J", "m"), dim.INERTIA, [link.rotor for link in links]),
        (Name("b"), dim.TORQUE * dim.DURATION, [link.viscous for link in links]),
        (Name("k"), dim.TORQUE, [link.coulomb for link in links]),
    ]
    # Turning and sliding joints have different units, so together they are given in SI.
    return [(name, own if turns else None, values) for name, own, values in found]


def _table(page: ArmPage, properties: list[Property], in_numbers: bool) -> Properties | None:
    """Without the columns that are all zero."""
    arm, kept = page.arm, [own for own in properties if any(own[2])]
    if not kept:
        return None
    in_numbers &= all(v.symbols <= arm.values.keys() for _, _, values in kept for v in values)
    units = [arm.units.coherent(own) if own else page.unit(None) for _, own, _ in kept]

    def cell(value: Sum, unit: Unit) -> Step:
        if not in_numbers:
            return page.mention(value)
        number = evaluate(value, arm.values)
        cleaned = number if abs(number / unit.in_si) > 1e-12 else 0
        return page.alone(numbers.given(cleaned, unit.in_si), value, page.given, 2e-4 * unit.in_si)

    columns = [[cell(v, unit) for v in own[2]] for own, unit in zip(kept, units, strict=True)]
    shown = units if in_numbers and any(unit.text for unit in units) else []
    return Properties([own[0] for own in kept], shown, list(map(list, zip(*columns, strict=True))))


def _states_order(page: ArmPage, order: int) -> bool:
    return any(with_rates([q])[order] in (page.arm.state or ()) for q in page.arm.coordinates)


def _state(page: ArmPage, q: Symbol, orders: list[int]) -> StateRow:
    state, values = page.arm.state or {}, []
    for name in (with_rates([q])[k] for k in orders):
        if name in state:
            values.append(givens.setting(page, name, state[name]).part(1))
        else:
            values.append(page.alone(m.of(0), (page.arm.instant or {}).get(name, 0)))
    return StateRow(page.name(q), values)
