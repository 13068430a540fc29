"""The members' geometry, and the stiffness equations."""

from dataclasses import dataclass

from mechsolve.algebra.sums import Sum, root
from mechsolve.analyses import matrices
from mechsolve.analyses.trusses import balances
from mechsolve.analyses.trusses.page import MOST_COLUMNS, Letters, TrussPage
from mechsolve.analyses.trusses.vectors import Vector, Vectors, all_three_figures, bold, vectors
from mechsolve.derive.trusses.formulae import Formulae
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Reference
from mechsolve.model.quantities import Unit
from mechsolve.simulate.trusses.sensitivity import cleaned


@dataclass(frozen=True)
class MemberGeometry:
    member: Name | str
    joints: list[Name]
    length: Step
    cosines: list[Step]
    section: list[Step]  # its area and its stiffness, if it has a material


@dataclass(frozen=True)
class Geometry(View):
    template = "trusses/geometry"

    letters: Letters
    units: dict[str, Unit]
    rows: list[MemberGeometry]
    by_joints: bool  # whether a member's name tells its joints
    in_part: bool


def geometry(page: TrussPage) -> Geometry:
    solved, second, units = page.solved, page.second, page.units
    analysis = solved.analysis
    cosines = cleaned(solved.layout.spans(solved.given("position")) / analysis.lengths[:, None])
    columns = {"length": analysis.lengths}
    if not page.truss.lacks:
        columns |= {"area": solved.given("area"), "stiffness": analysis.springs}
    rows = []
    for i, name in page.shown_members:
        length, *section = (
            page.cell(values[i], second.member(name, kind), units[kind], 4, trim=True)
            for kind, values in columns.items()
        )
        along = [
            page.cell(cosine, second.cosine(name, axis), balances.PURE, trim=True)
            for axis, cosine in enumerate(cosines[i])
        ]
        joints = list(map(page.node, page.truss.members[name].between))
        rows.append(MemberGeometry(page.member(name), joints, length, along, section))
    return Geometry(page.letters, units, rows, page.by_joints, len(rows) < len(cosines))


@dataclass(frozen=True)
class StiffnessEquations(View):
    template = "trusses/stiffness"

    letters: Letters
    law: Reference | None
    unknowns: list[Name]
    members: int
    has_design: bool
    lengths: list[Step]
    in_symbols: list[Step]
    loads: list[Step]  # only where there are no numbers
    geometry: Geometry | None
    in_numbers: list[Step]
    entries: int  # of K that are not zero
    solution: Vectors | None


def stiffness(page: TrussPage) -> StiffnessEquations:
    truss, formulae, numeric = page.truss, page.solution.closed.formulae, page.truss.has_numbers
    loads = []
    if formulae and not numeric:
        loads = matrices.column(page, bold("Q", page.second.loads()), formulae.loads, Name("Q"))
    return StiffnessEquations(
        page.letters,
        page.ref("stiffness"),
        [page.shift(*unknown) for unknown in truss.unknowns],
        len(truss.members),
        bool(truss.design),
        _lengths(page, formulae) if formulae else [],
        stiffness_in_symbols(page, formulae) if formulae else [],
        loads,
        geometry(page) if numeric else None,
        _stiffness_in_numbers(page) if numeric else [],
        int(page.solved.analysis.stiffness.nnz),
        _solution(page) if numeric else None,
    )


def _lengths(page: TrussPage, formulae: Formulae) -> list[Step]:
    groups: dict[Sum, list[Name]] = {}
    for name, length in formulae.lengths.items():
        groups.setdefault(length, []).append(page.of_member(page.L, name, "length"))
    squares = formulae.squares
    return [
        page.step(*names, length, *(root(squares[s]) for s in length.symbols & squares.keys()))
        for length, names in groups.items()
    ]


def stiffness_in_symbols(page: TrussPage, formulae: Formulae) -> list[Step]:
    return matrices.matrix(page, bold("K", page.second.stiffness()), formulae.stiffness, Name("K"))


def _stiffness_in_numbers(page: TrussPage) -> list[Step]:
    if len(page.solved.layout.free) > MOST_COLUMNS:
        return []
    name, values = bold("K", page.second.stiffness()), page.solved.analysis.stiffness.toarray()
    unit = page.units["stiffness"]
    found = matrices.numeric(page, name, cleaned(values), unit, digits=all_three_figures)
    return [] if found[1:] else found


def _solution(page: TrussPage) -> Vectors:
    solved, second, units = page.solved, page.second, page.units
    moves = solved.response("displacement")[solved.layout.free]
    columns = [
        Vector(bold("Q", second.loads()), solved.analysis.loads, units["force"]),
        Vector(bold("z", second.displacements()), moves, units["displacement"]),
    ]
    return vectors(page, columns, Phrase("trusses.loads_and_displacements"))
