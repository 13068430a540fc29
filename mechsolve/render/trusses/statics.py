"""The stiffness equations, the member forces, and the joints in equilibrium."""

from itertools import compress
from typing import Any

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum, root
from mechsolve.derive.trusses.formulae import Formulae, Matrix
from mechsolve.model.structure import AXES
from mechsolve.render.tables import table
from mechsolve.render.tex import display, numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.printer import BREAK, signed_sum
from mechsolve.render.trusses import figures
from mechsolve.render.trusses.page import (
    MOST_COLUMNS,
    MOST_ROWS,
    TrussPage,
    array,
    common_power,
    equation,
)
from mechsolve.render.trusses.view import View
from mechsolve.simulate.trusses.sensitivity import cleaned

MOST_JOINTS = 8
PART = " The file \\texttt{results.json} has the rest."


def stiffness_view(page: TrussPage, drawing: View) -> dict[str, Any]:
    truss, formulae = page.truss, page.solution.formulae
    found: dict[str, Any] = {
        "redundancy": len(truss.members) - len(truss.unknowns),
        "geometry": geometry(page) if truss.has_numbers else None,
        "lengths": formulae and _lengths(page, formulae),
        "symbolic": formulae and symbolic(page, r"\mathbf K", "K", formulae.stiffness),
        "loads": formulae and display.column([page.math(q) for q in formulae.loads]).tex,
        "entries": page.solved.analysis.stiffness.nnz,
    }
    return found | (_solution(page) if truss.has_numbers else {"numeric": None, "solution": None})


def _lengths(page: TrussPage, formulae: Formulae) -> str:
    groups: dict[Sum, list[str]] = {}
    for name, length in formulae.lengths.items():
        groups.setdefault(length, []).append(page.sub(page.L, page.numbers[name]))
    return display.side_by_side(
        [
            "=".join([*names, page.math(length)])
            + "".join(
                f"={page.math(root(formulae.squares[s]))}"
                for s in length.symbols & formulae.squares.keys()
            )
            for length, names in groups.items()
        ]
    )


def symbolic(page: TrussPage, left: str, entry: str, matrix: Matrix, rate: str = "{}") -> str:
    """A symmetric matrix whole, or entry by entry where it is too wide."""
    cells = [[r"\displaystyle " + page.math(value) for value in row] for row in matrix]
    block = display.matrix(cells)
    tall = display.Block(block.tex.replace(r"\\[3pt]", r"\\[9pt]"), block.width)
    return equation(left, tall) or display.display(
        [
            Line(rate.replace("{}", f"{entry}_{{{i + 1}{j + 1}}}"), page.math(value))
            for i, row in enumerate(matrix)
            for j, value in enumerate(row)
            if j >= i and value
        ]
    )


def shown_members(page: TrussPage) -> list[int]:
    """All, or in a large truss the most highly stressed."""
    stresses = abs(page.solved.response("force" if page.truss.lacks else "stress"))
    count = len(stresses) if len(stresses) <= MOST_ROWS else 12
    return sorted(np.argsort(-stresses, kind="stable")[:count].tolist())


def _cosines(page: TrussPage) -> np.ndarray:
    solved = page.solved
    return cleaned(solved.layout.spans(solved.given("position")) / solved.analysis.lengths[:, None])


def geometry(page: TrussPage) -> str:
    analysis, members, cosines = (
        page.solved.analysis,
        list(page.truss.members.items()),
        _cosines(page),
    )
    axes = AXES[: page.truss.axes]
    head = [
        ["Member", "Joints", f"${page.L}$", *(f"$e_{a}$" for a in axes), "Area", f"${page.k}$"],
        [
            "",
            "",
            page.heading("length"),
            *[""] * len(axes),
            *map(page.heading, ("area", "stiffness")),
        ],
    ]
    rows = [
        [
            page.member(members[i][0]),
            "--".join(f"${page.node(node)}$" for node in members[i][1].between),
            page.cell(analysis.lengths[i], "length", trim=True),
            *(f"${numbers.number(c, trim=True)}$" for c in cosines[i]),
            page.cell(page.solved.given("area")[i], "area", trim=True),
            page.cell(analysis.springs[i], "stiffness", trim=True),
        ]
        for i in shown_members(page)
    ]
    which = "members" if len(rows) == len(members) else "most highly stressed members"
    which = "most heavily loaded members" if page.truss.lacks and which != "members" else which
    if page.by_joints:
        head, rows = ([[row[0], *row[2:]] for row in part] for part in (head, rows))
    if page.truss.lacks:
        head, rows = ([row[:-2] for row in part] for part in (head, rows))
    what = "Length and direction" if page.truss.lacks else "Length, direction and stiffness"
    return table(head, rows, f"{what} of the {which}.", 2 - page.by_joints)


def _solution(page: TrussPage) -> dict[str, Any]:
    solved, units = page.solved, page.units
    z = solved.response("displacement")[solved.layout.free]
    numeric = None
    if len(z) <= MOST_COLUMNS:
        stiffness = cleaned(solved.analysis.stiffness.toarray()) / units["stiffness"].in_si
        numeric = equation(r"\mathbf K", array(stiffness, numbers.unit(units["stiffness"].text)))
    return {
        "numeric": numeric,
        "solution": vectors(
            page,
            [
                (
                    r"\mathbf Q",
                    solved.analysis.loads / units["force"].in_si,
                    numbers.unit(units["force"].text),
                ),
                (
                    r"\mathbf z",
                    z / units["displacement"].in_si,
                    numbers.unit(units["displacement"].text),
                ),
            ],
            "The loads and the displacements.",
        ),
    }


def vectors(page: TrussPage, columns: list[tuple[str, np.ndarray, str]], caption: str) -> str:
    """Vectors with an entry for each unknown: as columns if they are short, else in a table."""
    count = len(page.unknowns)
    if count <= 4:
        parts = [(left, array(values[:, None], unit)) for left, values, unit in columns]
        lines, used = [[]], 0.0  # type: ignore[var-annotated]
        for left, block in parts:
            used += (wide := block.width + display.plain_block(left).width + 36)
            if used > display.LINE + 40 and lines[-1]:
                lines, used = [*lines, []], wide
            lines[-1].append(f"{left}={block.tex}")
        body = r"\\[4pt]".join(r",\qquad ".join(line) for line in lines)
        return f"\\begin{{gather*}}\n{body}\n\\end{{gather*}}"
    shown = list(range(count))
    if count > MOST_ROWS:
        shown = sorted(np.argsort(-abs(columns[-1][1]), kind="stable")[:8].tolist())
        caption += f" Of the {count} entries, those where ${columns[-1][0]}$ is largest."
    cells = []
    for left, values, unit in columns:
        power = common_power(np.array([other for _, other, own in columns if own == unit]))
        measure = r"\ ".join(filter(None, [f"10^{{{power}}}" * bool(power), unit]))
        entries = (f"${numbers.number(values[i] / 10.0**power)}$" for i in shown)
        cells.append([f"${left}$", f"(${measure}$)" * bool(measure), *entries])
    grid = [["", "", *(f"${page.unknowns[i]}$" for i in shown)], *cells]
    if len(cells) > 2 and len(units := {row[1] for row in cells}) == 1:
        caption = caption.removesuffix(".") + f" {units.pop()}".rstrip() + "."
        grid = [[row[0], *row[2:]] for row in grid]
    titles = len(grid[0]) - len(shown)
    if len(shown) <= MOST_COLUMNS:
        return table(grid[:1], grid[1:], caption, titles)
    turned = list(zip(*grid, strict=True))
    return table(turned[:titles], turned[titles:], caption)


def forces_view(page: TrussPage, drawing: View) -> dict[str, Any]:
    truss = page.truss
    joints = _joints(page)
    found: dict[str, Any] = {
        "joints": joints,
        "free_bodies": [figure.tikz for figure in figures.free_bodies(page, drawing, joints)],
        "balances": truss.has_numbers and "\n".join(_balances(page, joints)),
    }
    found["measures"] = measures(page)
    if not truss.has_numbers:
        return found | {"response": symbolic_response(page)}
    figure, factor = figures.deformed(page, drawing)
    return found | {
        "forces": forces_table(page),
        "reactions": display.side_by_side(reactions(page)[:MOST_ROWS]),
        "deformed": figure.tikz,
        "factor": numbers.number(factor, trim=True),
    }


def measures(page: TrussPage) -> list[dict[str, Any]]:
    truss, formulae = page.truss, page.solution.closed_forms
    return [
        {
            "psi": page.measure(name),
            "measure": own.measure,
            "formula": page.math(formulae[name]) if name in formulae else "",
            "value": page.amount(own.value, own.measure.kind) if truss.has_numbers else "",
        }
        for name, own in list(page.solved.sensitivities.items())[:MOST_ROWS]
        if not truss.design
    ]


def symbolic_response(page: TrussPage) -> dict[str, list[Line]] | None:
    response = page.solution.response
    if response is None:
        return None
    moved = zip(page.unknowns, response.displacements, strict=True)
    pulled = zip(page.truss.members, response.forces, strict=True)
    return {
        "displacements": [Line(name, page.math(form)) for name, form in moved],
        "forces": [Line(page.force(name), page.math(form)) for name, form in pulled],
    }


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
    chosen = list(dict.fromkeys([*asked, *list(truss.supports)[:2], *truss.loads, *truss.nodes]))[
        :6
    ]
    return [node for node in truss.nodes if node in chosen]


def forces_table(page: TrussPage) -> str:
    names, solved = list(page.truss.members), page.solved
    forces, stresses = solved.response("force"), solved.response("stress")
    head = [
        ["Member", "Extension", f"${page.N}$", r"$\sigma$", ""],
        ["", *map(page.heading, ("displacement", "force", "stress")), ""],
    ]
    rows = [
        [
            page.member(names[i]),
            page.cell(forces[i] / solved.analysis.springs[i], "displacement"),
            page.cell(forces[i], "force"),
            page.cell(stresses[i], "stress"),
            "tension" if forces[i] > 0 else "compression" if forces[i] else "no force",
        ]
        for i in shown_members(page)
    ]
    kinds = ("force", "displacement", "force", "stress", "force")
    known = [page.truss.gives(kind) for kind in kinds]
    head, rows = ([list(compress(row, known)) for row in part] for part in (head, rows))
    caption = "Member forces and stresses." if page.truss.gives("stress") else "Member forces."
    return table(head, rows, caption + (PART if len(rows) < len(names) else ""))


def reactions(page: TrussPage) -> list[str]:
    forces = dict(zip(page.truss.nodes, page.solved.reactions, strict=True))
    return [
        f"{page.reaction(node, axis)}={page.amount(forces[node][axis], 'force')}"
        for node, held in page.truss.supports.items()
        for axis in sorted(held)
    ]


def _balances(page: TrussPage, joints: list[str]) -> list[str]:
    """The sums that the free-body diagrams show, term by term and then in numbers."""
    truss, solved, cosines = page.truss, page.solved, _cosines(page)
    lines: list[tuple[str, Line]] = []
    forces, unit = solved.response("force"), page.units["force"].in_si
    for node in joints:
        for axis in range(truss.axes):
            terms: list[tuple[bool, str, float]] = []
            for index, (name, member) in enumerate(truss.members.items()):
                c = cosines[index, axis] * (
                    (node == member.between[0]) - (node == member.between[1])
                )
                size = numbers.number(abs(c), trim=True)
                tex = (rf"{size}\," if size != "1" else "") + page.force(name)
                terms += [(c < 0, tex, c * forces[index])] * bool(c)
            if node in truss.loads and (load := truss.loads[node][axis]):
                value = evaluate(load, solved.values)
                negative = load.negative if load.symbols else value < 0
                size = page.inline.factor(-load if negative else load)
                terms.append(
                    (negative, size if load.symbols else numbers.given(abs(value) / unit), value)
                )
            if axis in truss.supports.get(node, ()):
                value = solved.reactions[list(truss.nodes).index(node), axis]
                terms.append((False, page.reaction(node, axis), value))
            if terms:
                first = not lines or lines[-1][0] != node
                values = signed_sum((v < 0, numbers.number(abs(v) / unit)) for *_, v in terms)
                sides = [signed_sum(term[:2] for term in terms), *[values] * bool(terms[1:])]
                # A line breaks between the symbols and the numbers before it breaks inside either.
                right = f"{BREAK}=".join(side.replace(BREAK, chr(ord(BREAK) + 1)) for side in sides)
                left = rf"{page.node(node)}\colon\quad " * first + rf"\textstyle\sum F_{AXES[axis]}"
                lines.append((node, Line(left, f"{right}=0")))
    return [display.display([line for _, line in lines])]
