"""The statement of a truss problem: its figure, its given values and its members."""

from dataclasses import dataclass
from itertools import groupby, islice

from sympy import Symbol

from mechsolve.analyses.statement import givens
from mechsolve.analyses.statement.definitions import given_parameters
from mechsolve.analyses.statement.meanings import Kind, kind_of, named
from mechsolve.analyses.statement.quoting import quoted
from mechsolve.analyses.trusses.page import MOST_ROWS, MOST_WORKED, TrussPage
from mechsolve.analyses.trusses.task import Task, bounds, runs, task
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Prose
from mechsolve.figures import trusses as figures
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Parameter, Unit
from mechsolve.model.structure import AREA, DENSITIES, STRESS

_KINDS = {dim.LENGTH: Kind.LENGTH, dim.FORCE: Kind.LOAD, AREA: Kind.AREA}
_KINDS |= dict.fromkeys(DENSITIES, Kind.DENSITY)


@dataclass(frozen=True)
class GivenAlike:
    """One row of the given values, for parameters that follow one another with one value."""

    meaning: Phrase
    symbol: Phrase
    value: Step
    unit: Unit | None


@dataclass(frozen=True)
class Group:
    """Members with the same section."""

    count: int
    members: list[Name | Phrase | str]
    section: dict[str, Step]


@dataclass(frozen=True)
class Sections:
    shared: dict[str, Step]  # what every member has
    area: Name | None  # that of member i, if each has its own by that rule
    groups: list[Group]


@dataclass(frozen=True)
class Position:
    joint: Name
    coordinates: list[Step]


@dataclass(frozen=True)
class TrussStatement(View):
    template = "trusses/statement"

    text: Prose
    axes: int
    members: int
    joints: int
    has_material: bool
    asks_stresses: bool
    measures: list[Phrase]
    variables: list[Name | Phrase]
    bounds: list[Step]
    task: Task | None
    figure: Figure
    numbered: bool
    given: list[GivenAlike]
    given_in_part: bool
    sections: Sections | None
    positions: list[Position]  # unless the figure gives them


def view(page: TrussPage) -> TrussStatement:
    truss, given, drawing = page.truss, _given(page), page.drawing
    measures, small = list(truss.measures.values()), len(truss.members) <= MOST_ROWS
    return TrussStatement(
        quoted(page, truss.statement),
        truss.axes,
        len(truss.members),
        len(truss.nodes),
        not truss.lacks,
        bool(truss.lacks) and truss.has_numbers and truss.gives("stress"),
        list(map(page.meaning, measures[:MOST_WORKED])),
        runs(page, truss.design),
        bounds(page, measures, MOST_WORKED),
        task(page, truss.sizing) if truss.sizing else None,
        figures.schematic_figure(drawing),
        drawing.is_numbered,
        given[:MOST_ROWS],
        len(given) > MOST_ROWS,
        _sections(page) if small else None,
        _positions(page) if small and not drawing.is_dimensioned else [],
    )


def _kind(name: Symbol, parameter: Parameter) -> Kind:
    if parameter.dimension == STRESS:
        used = (parameter.meaning or ("", ""))[1] == "modulus"
        return Kind.MODULUS if used or name.name.startswith("E") else Kind.STRESS
    return _KINDS.get(parameter.dimension or dim.NUMBER) or kind_of(parameter)


def _given(page: TrussPage) -> list[GivenAlike]:
    """One row more than is printed, if there are more."""
    rows = (
        (name, givens.parameter(page, name, own, named(_kind(name, own)), page.unit_of(name)))
        for name, own in given_parameters(page.truss).items()
        if own.value is not None or own.definition is not None
    )
    found = []
    groups = groupby(rows, key=lambda row: (row[1].meaning, row[1].step.members[1:]))
    for _, group in islice(groups, MOST_ROWS + 1):
        names, (row, *_) = zip(*group, strict=True)
        formula = row.symbol.part(1) if row.symbol.relations else None
        symbol = Phrase("trusses.given", names=runs(page, names), formula=formula)
        found.append(GivenAlike(row.meaning, symbol, row.value, row.unit))
    return found


def _sections(page: TrussPage) -> Sections:
    members = page.truss.members
    kinds = [kind for kind in ("area", "modulus") if kind not in page.truss.lacks]
    if any(member.density for member in members.values()):
        kinds.append("density")
    varying = [k for k in kinds if len({getattr(m, k) for m in members.values()}) > 1]
    first = next(iter(members.values()))
    shared = {k: page.datum(getattr(first, k), k) for k in kinds if k not in varying}
    groups: dict[tuple[Step, ...], list[str]] = {}
    for name, member in members.items() if varying else ():
        cells = tuple(page.datum(getattr(member, kind), kind) for kind in varying)
        groups.setdefault(cells, []).append(page.numbers[name])
    if varying == ["area"] and len(groups) == len(members):
        stems = {
            getattr(member.area.lone_symbol, "name", "").removesuffix(page.numbers[name])
            for name, member in members.items()
        }
        if len(stems) == 1 and (stem := stems.pop().rstrip("_")):
            return Sections(shared, Name.of(f"{stem}_i"), [])
    listed = [
        Group(len(marks), _ranges(marks), dict(zip(varying, cells, strict=True)))
        for cells, marks in groups.items()
    ]
    return Sections(shared, None, listed)


def _ranges(marks: list[str]) -> list[Name | Phrase | str]:
    if not marks[0].isdigit():
        return [Name(mark) for mark in marks]
    parts: list[Name | Phrase | str] = []
    for _, group in groupby(enumerate(marks), lambda pair: int(pair[1]) - pair[0]):
        run = [mark for _, mark in group]
        parts += [Phrase("trusses.span", first=run[0], last=run[-1])] if run[2:] else run
    return parts


def _positions(page: TrussPage) -> list[Position]:
    return [
        Position(page.node(node), [page.datum(part, "length") for part in place])
        for node, place in page.truss.nodes.items()
    ]
