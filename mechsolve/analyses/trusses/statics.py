"""The member forces, and the joints in equilibrium."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto

from mechsolve.analyses.trusses import balances
from mechsolve.analyses.trusses.page import MOST_ROWS, Letters, TrussPage
from mechsolve.derive.trusses.joints import Unknown
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Math, Name, of
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Reference
from mechsolve.figures import trusses as figures
from mechsolve.model.quantities import Unit

MOST_JOINTS = 8


class State(StrEnum):
    TENSION = auto()
    COMPRESSION = auto()
    IDLE = auto()


@dataclass(frozen=True)
class MemberForce:
    member: Name | str
    cells: dict[str, Step]  # by kind of response; its displacement is its extension
    state: State


@dataclass(frozen=True)
class ForcesTable(View):
    template = "trusses/member-forces"

    letters: Letters
    units: dict[str, Unit]
    rows: list[MemberForce]
    in_part: bool


def forces_table(page: TrussPage) -> ForcesTable:
    solved, forces = page.solved, page.solved.response("force")
    columns = (
        ("displacement", "extension", forces / solved.analysis.springs),
        ("force", "force", forces),
        ("stress", "stress", solved.response("stress")),
    )
    rows = []
    for i, name in page.shown_members:
        cells = {
            kind: page.cell(values[i], page.second.member(name, quantity), page.units[kind])
            for kind, quantity, values in columns
            if page.truss.gives(kind)
        }
        state = State.TENSION if forces[i] > 0 else State.COMPRESSION if forces[i] else State.IDLE
        relation = {State.TENSION: "≥", State.COMPRESSION: "≤", State.IDLE: "="}[state]
        page.step(page.force(name), of(0), relations=[relation])
        rows.append(MemberForce(page.member(name), cells, state))
    return ForcesTable(page.letters, page.units, rows, len(rows) < len(forces))


def in_numbers(page: TrussPage, unknowns: Iterable[Unknown]) -> list[Step]:
    """Member forces or reactions."""
    return [
        page.step(balances.name_of(page, own), page.amount(page.solved.force_of(own), "force"))
        for own in unknowns
    ]


@dataclass(frozen=True)
class Measured:
    meaning: Phrase
    value: Step


def measures(page: TrussPage) -> list[Measured]:
    """With design variables, the section on gradients gives them instead."""
    forms, found = page.solution.closed.measures, []
    shown = [] if page.truss.design else list(page.solved.sensitivities.items())[:MOST_ROWS]
    for name, own in shown:
        values: list[Math] = [page.math(forms[name])] if name in forms else []
        if page.truss.has_numbers:
            values.append(page.amount(own.value, own.measure.kind))
        if values:
            step = page.step(page.symbol_of(own.measure), *values)
            found.append(Measured(page.meaning(own.measure), step))
    return found


@dataclass(frozen=True)
class Response:
    displacements: list[Step]
    forces: list[Step]


def response_in_symbols(page: TrussPage) -> Response | None:
    if (response := page.solution.closed.response) is None:
        return None
    moved = zip(page.truss.unknowns, response.displacements, strict=True)
    pulled = zip(page.truss.members, response.forces, strict=True)
    return Response(
        [page.step(page.shift(*unknown), page.math(form)) for unknown, form in moved],
        [page.step(page.force(name), page.math(form)) for name, form in pulled],
    )


@dataclass(frozen=True)
class MemberForces(View):
    template = "trusses/forces"

    letters: Letters
    law: Reference | None
    forces: ForcesTable | None
    deformed: Figure | None
    magnified: Step | None  # how many times, unless it is to scale
    response: Response | None
    joints: int  # that are cut free
    every_joint: bool
    free_bodies: Figure
    unit: Unit
    balances: list[balances.JointSums]
    reactions: list[Step]
    measures: list[Measured]


def forces(page: TrussPage) -> MemberForces:
    joints, numeric = _joints(page), page.truss.has_numbers
    drawing = page.drawing
    return MemberForces(
        page.letters,
        page.ref("forces"),
        forces_table(page) if numeric else None,
        figures.deformed_figure(drawing) if numeric else None,
        drawing.printed_magnification() if numeric and drawing.magnification != 1 else None,
        response_in_symbols(page),
        len(joints),
        len(joints) == len(page.truss.nodes),
        figures.joints_figure(drawing, joints),
        page.units["force"],
        [balances.joint_sums(page, node, solved=True) for node in joints] if numeric else [],
        in_numbers(page, balances.held(page)[:MOST_ROWS]) if numeric else [],
        measures(page),
    )


def _joints(page: TrussPage) -> list[str]:
    """All of them; or those that are measured, supported or loaded, as far as there is room."""
    truss = page.truss
    if len(truss.nodes) <= MOST_JOINTS:
        return list(truss.nodes)
    asked = [m.subject for m in truss.measures.values() if m.kind == "displacement"]
    asked += [
        truss.members[m.subject].between[0]
        for m in truss.measures.values()
        if m.kind in ("stress", "force")
    ]
    wanted = dict.fromkeys([*asked, *list(truss.supports)[:2], *truss.loads, *truss.nodes])
    chosen = list(wanted)[:6]
    return [node for node in truss.nodes if node in chosen]
