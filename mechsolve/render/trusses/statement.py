"""The statement of a truss problem: its figure, its given values and its members."""

from itertools import groupby
from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.statement.definitions import given_parameters
from mechsolve.model import dimensions as dim
from mechsolve.model.structure import AREA, AXES, DENSITIES, STRESS, Measure
from mechsolve.render.figures.scene import CM_PER_POINT
from mechsolve.render.nouns import noun
from mechsolve.render.tables import Row, table, table_width, tabular
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import TEXT_WIDTH
from mechsolve.render.tex.text import capital, listed, prose
from mechsolve.render.trusses import figures
from mechsolve.render.trusses.page import MOST_ROWS, TrussPage
from mechsolve.render.trusses.view import View

_MEANINGS = {dim.LENGTH: "Length", dim.FORCE: "Load", AREA: "Area", STRESS: "Modulus"}
_MEANINGS |= dict.fromkeys(DENSITIES, "Density")


def view(page: TrussPage, drawing: View) -> dict[str, Any]:
    truss = page.truss
    figure, dimensioned = figures.schematic(page, drawing)
    given = _given(page)
    share = (table_width(given) + 16) / TEXT_WIDTH if given else 1
    beside = len(given) <= 14 and share + figure.width / CM_PER_POINT / TEXT_WIDTH < 0.98
    caption = "Given values." + " The problem file has the rest." * (len(given) > MOST_ROWS)
    tables = [table([], given[:MOST_ROWS], caption, 2)] if given and not beside else []
    if len(truss.members) <= MOST_ROWS:
        tables += filter(None, [_members(page), None if dimensioned else _nodes(page)])
    return {
        "statement": truss.statement and prose(truss.statement),
        "figure": figure.tikz,
        "numbered": drawing.typical_length >= figures.LABELLED and not page.by_joints,
        "given": tabular([], given, "llr", "b") if beside else None,
        "share": round(share, 3),
        "tables": tables,
        "variables": variables(page),
        "bounds": bounds(page, list(truss.measures.values())),
    }


def variables(page: TrussPage) -> str:
    return run_of(page, list(page.truss.design), listed)


def run_of(page: TrussPage, names: list[Symbol], join: Any = ", ".join) -> str:
    """A_1, ..., A_9 where that says it all."""
    parts = []
    for _, group in groupby(names, key=lambda name: name.name.rstrip("0123456789")):
        run = list(group)
        marks = [int(name.name[len(name.name.rstrip("0123456789")) :] or -1) for name in run]
        counted = len(run) > 3 and marks == list(range(marks[0], marks[0] + len(run)))
        ends = rf"${page.tex(run[0])},\dots,{page.tex(run[-1])}$"
        parts += [ends] if counted else page.symbols(run)
    return str(join(parts if len(parts) <= 12 else [*parts[:10], f"{len(parts) - 10} more"]))


def bounds(page: TrussPage, measures: list[Measure]) -> list[str]:
    return [
        bound(page, m, page.symbol_of(m)) for m in measures if (m.least, m.most) != (None, None)
    ]


def bound(page: TrussPage, measure: Measure, symbol: str) -> str:
    least, most = (
        None if value is None else page.amount(value, measure.kind, 5, trim=True)
        for value in (measure.least, measure.most)
    )
    if measure.most and measure.least == -measure.most:
        return rf"$|{symbol}|\le {most}$"
    if most is None:
        return rf"${symbol}\ge {least}$"
    return "$" + rf"{least}\le " * bool(least) + rf"{symbol}\le {most}$"


def _given(page: TrussPage) -> list[Row]:
    def described(name: Symbol) -> tuple[str, str, str]:
        parameter = page.truss.parameters[name]
        unit, written = page.unit_of(name), parameter.written
        meaning = _MEANINGS.get(parameter.dimension or dim.NUMBER) or capital(noun(parameter))
        if meaning == "Modulus" and (parameter.meaning or ("", ""))[1] != "modulus":
            meaning = "Modulus" if name.name.startswith("E") else "Stress"
        formula = "" if parameter.definition is None else page.tex(parameter.definition)
        if parameter.value is None:
            return meaning, "", formula
        digits = numbers.number(parameter.value / unit.in_si, 4, trim=True)
        digits = numbers.as_written(written) if written and written.unit == unit else digits
        return meaning, formula, numbers.with_unit(digits, unit.text)

    parameters = given_parameters(page.truss)
    shown = [s for s, p in parameters.items() if p.value is not None or p.definition is not None]
    rows: list[Row] = []
    for (meaning, formula, value), group in groupby(shown, key=described):
        names = run_of(page, list(group))
        rows.append([meaning, names + f" $={formula}$" * bool(formula), f"${value}$"])
    return rows


def datum(page: TrussPage, value: Sum, kind: str) -> str:
    if value.symbols:
        return f"${page.tex(value)}$"
    return f"${page.amount(evaluate(value, {}), kind, 4, trim=True)}$"


def _members(page: TrussPage) -> str:
    """Members with the same section share a row."""
    members = page.truss.members
    kinds = ["area", "modulus"] + ["density"] * any(m.density for m in members.values())
    kinds = [kind for kind in kinds if kind not in page.truss.lacks]
    if not kinds:
        return ""
    varying = [k for k in kinds if len({getattr(m, k) for m in members.values()}) > 1]
    first = next(iter(members.values()))
    shared = [f"the {k} {datum(page, getattr(first, k), k)}" for k in kinds if k not in varying]
    if not varying:
        return f"Every member has {listed(shared)}."
    groups: dict[tuple[str, ...], list[str]] = {}
    for name, member in members.items():
        cells = tuple(datum(page, getattr(member, kind), kind) for kind in varying)
        groups.setdefault(cells, []).append(page.numbers[name])
    rest = f" Every member has {listed(shared)}." * bool(shared)
    if varying == ["area"]:
        stems = {
            getattr(m.area.lone_symbol, "name", "").removesuffix(page.numbers[n])
            for n, m in members.items()
        }
        if len(stems) == 1 and len(groups) == len(members) and (stem := stems.pop().rstrip("_")):
            return f"Member $i$ has the area ${page.tex(Symbol(f'{stem}_i', real=True))}$.{rest}"
    parts = [
        f"member{'s' * (len(own) > 1)} {listed(_ranges(own))} {'have' if len(own) > 1 else 'has'} "
        + listed(f"the {kind} {cell}" for kind, cell in zip(varying, cells, strict=True))
        for cells, own in groups.items()
    ]
    if len(parts) <= 4 or max(len(_ranges(own)) for own in groups.values()) > 8:
        return "M" + "; ".join(parts)[1:] + "." + rest
    rows = [[", ".join(_ranges(own)), *cells] for cells, own in groups.items()]
    return table(
        [["Members", *map(str.capitalize, varying)]], rows, "The members' sections." + rest
    )


def _ranges(marks: list[str]) -> list[str]:
    if not marks[0].isdigit():
        return [f"${mark}$" for mark in marks]
    runs = [[m for _, m in run] for _, run in groupby(enumerate(marks), lambda p: int(p[1]) - p[0])]
    return [part for run in runs for part in ([f"{run[0]}--{run[-1]}"] if run[2:] else run)]


def _nodes(page: TrussPage) -> str:
    nodes = page.truss.nodes
    head = ["Joint", *(f"${page.node(node)}$" for node in nodes)]
    rows = [
        [f"${AXES[axis]}$", *(f"${figures.length_tex(page, at[axis])}$" for at in nodes.values())]
        for axis in range(page.truss.axes)
    ]
    return table([head], rows, "The positions of the joints.")
