"""The statement, the schematic, and the tables that describe the arm."""

from collections.abc import Iterator, Sequence
from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.spatial import Vector
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.analyses.statement.definitions import given_parameters
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.manipulator import Link
from mechsolve.model.quantities import Parameter, Written
from mechsolve.render import tables
from mechsolve.render.arms import armless, claims
from mechsolve.render.arms.figures.schematic import schematic
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.arms.rules import branches
from mechsolve.render.arms.values import stated, unit_cell
from mechsolve.render.document import template
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import TEXT_WIDTH, Line, display
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.text import escape, prose

_KINEMATIC = {"statement", "kinematics", "velocities", "forces", "differentiation", "axes"}
_KINEMATIC |= {"singularities", "isotropy", "manipulability", "statics", "load", "transfers"}
_KINEMATIC |= {"euler", "workspace"}
WIDEST_ENTRY = 190.0  # points; a longer formula is displayed under the tables
Rows = list[list[str]]


def statement(page: ArmPage, givens: str, asks: Sequence[str]) -> str:
    arm = page.arm
    massive = arm.has_mass and not set(page.sections) <= _KINEMATIC
    in_numbers = not page.symbolic or (page.at_state and not page.closed)
    in_numbers &= not any(link.solid for link in arm.links)
    given = list(_given(page, massive and not in_numbers))
    short = [row for row in given if width(row[0] + row[1]) <= WIDEST_ENTRY]
    task = page.solved.get("task")
    torques = zip(task.task.joints, task.asked.torques or (), strict=False) if task else ()
    return template(
        "arms/statement",
        page=page,
        arm=arm,
        statement=arm.statement and prose(arm.statement),
        givens=givens.strip(),
        asks=[words.strip() for words in asks if words.strip()],
        figure=schematic(page, massive).tikz if arm.links else "",
        planar=bool(arm.links) and page.sketch.camera.flat,
        massive=massive,
        geometry=_geometry(page) if arm.links else None,
        masses=_masses(page, in_numbers) if massive else None,
        drives=_drives(page, in_numbers) if massive else None,
        state=_state(page),
        ties=_ties(page),
        given=([], [[f"${name}$", f"${value}$"] for name, value in short]) if short else None,
        long=display([Line(*row) for row in given if row not in short]) if given != short else "",
        tables=_arranged,
        load=[_vector(page, part) if part else "" for part in (arm.tool.force, arm.tool.moment)],
        gravity=_vector(page, arm.gravity),
        offset=_vector(page, arm.tool.placement.origin) if arm.convention else "",
        torques=[
            f"{page.tex(arm.efforts[j])}="
            + stated(page, value, dim.ENERGY / arm.coordinates[arm.links[j].coordinate])
            for j, value in torques
        ],
        claimed=claims.claimed(page),
        **armless.statement_facts(page),
    )


def _ties(page: ArmPage) -> list[str]:
    """Each follower's coordinate, in SI units and radians."""
    arm, found = page.arm, []
    for link in arm.links:
        if link.mimic:
            multiplier, offset = (evaluate(part, {}) for part in link.mimic[1:])
            leader = page.tex(arm.links[link.mimic.leader].coordinate)
            factor = {1: "", -1: "-"}.get(multiplier, numbers.given(multiplier) + r"\,")
            terms = [factor + leader] if multiplier else []
            terms += [numbers.given(offset)] if offset or not terms else []
            found.append(f"{page.tex(link.coordinate)}=" + "+".join(terms).replace("+-", "-"))
    return found


def _vector(page: ArmPage, vector: Vector) -> str:
    return "(" + r",\ ".join(map(page.tex, vector)) + ")"


def _arranged(*captioned: tuple[tuple[Rows, Rows] | None, str]) -> str:
    """Short tables stand side by side, where they fit."""
    shelves: list[list[tuple[Rows, Rows, str, float]]] = []
    for parts, caption in captioned:
        if parts:
            head, rows = parts
            wide = tables.table_width([*head, *rows])
            if not head:
                rows = _folded(rows)
                wide = (wide + 22) * (len(rows[0]) // 2) - 18
            wide = min(max(wide, min(2.3 * len(caption) + 45, 160)) + 14, TEXT_WIDTH)
            wide = wide if len(rows) <= 9 else TEXT_WIDTH
            if not shelves or sum(own[3] for own in shelves[-1]) + wide > TEXT_WIDTH:
                shelves.append([])
            shelves[-1].append((head, rows, caption, wide))
    return "\n\n".join(map(_shelf, shelves))


def _folded(rows: Rows) -> Rows:
    """Pairs of a name and a value, in as many columns as keeps the table low and on the page."""
    for columns in range(min(-(-len(rows) // 4), 4), 1, -1):
        each = -(-len(rows) // columns)
        padded = [*rows, *[[r"\multicolumn{2}{c}{}"]] * (each * columns - len(rows))]
        folded = [[cell for row in padded[k::each] for cell in row] for k in range(each)]
        if columns * (tables.table_width(rows) + 25) < TEXT_WIDTH:
            return folded
    return rows


def _shelf(shelf: list[tuple[Rows, Rows, str, float]]) -> str:
    if (shelf[0][3] >= TEXT_WIDTH and shelf[0][0]) or len(shelf[0][1]) > tables.LONGEST_UNBROKEN:
        return tables.table(*shelf[0][:3])
    spare = (TEXT_WIDTH - sum(own[3] for own in shelf)) / len(shelf)
    boxes = [
        rf"\begin{{minipage}}[t]{{{wide + spare - 6:.0f}pt}}\centering"
        + r"\captionsetup{justification=centering}"
        + tables.tabular(head, rows, _alignment(len(rows[0]), bool(head)))
        + rf"\captionof{{table}}{{{caption}}}\end{{minipage}}"
        for head, rows, caption, wide in shelf
    ]
    return "\\begin{loosefig}\n" + "\\hfill\n".join(boxes) + "\n\\end{loosefig}"


def _alignment(columns: int, headed: bool) -> str:
    return "c" * columns if headed else r"@{\qquad}".join(["r@{${}={}$}l"] * (columns // 2))


def _written(page: ArmPage, typed: Written | None, value: float, own: Dimension | None) -> str:
    if typed and typed.unit.text:
        return numbers.stated(typed)
    unit = page.arm.units.coherent(own) if own else page.unit(None)
    return numbers.with_unit(numbers.given(value / unit.in_si), unit.text)


def _value(page: ArmPage, parameter: Parameter) -> str:
    value, typed = parameter.value or 0, parameter.written
    is_angle = (parameter.meaning or ("", ""))[1] == "angle"
    if (parameter.unit or is_angle) and not (typed and typed.unit.text):
        unit = page.arm.units.telling(parameter)
        return numbers.with_unit(numbers.given(value / unit.in_si), unit.text or "rad")
    return _written(page, typed, value, parameter.dimension)


def _given(page: ArmPage, with_masses: bool) -> Iterator[tuple[str, str]]:
    """The author's names, and those made up for numbers that the formulae use."""
    arm = page.arm
    dynamic = frozenset().union(*(v.symbols for link in arm.links for v in _properties(link)))
    geometric = frozenset().union(*(v.symbols for link in arm.links for v in link.row or ()))
    transfers = arm.topics.get("transfers", {}).values() if arm.has_numbers else ()
    worked_in_numbers = {s for own in transfers for _, angle in own.turns for s in angle.symbols}
    for name, parameter in given_parameters(arm).items():
        unused = (name in dynamic - geometric and not with_masses) or name in worked_in_numbers
        # A solid's moments of inertia are an answer, if the solution integrates them.
        answer = parameter.definition is not None and "inertia" in page.sections
        if parameter.made_up and (unused or answer):
            continue
        sides = [page.tex(parameter.definition)] if parameter.definition is not None else []
        sides += [_value(page, parameter)] * (parameter.value is not None)
        if sides:
            yield page.tex(name), "=".join(sides)
    for name, law in arm.inputs.items():
        yield page.tex(name), page.tex(law.definition)


def _properties(link: Link) -> list[Sum]:
    tensor = [entry for row in link.inertia for entry in row]
    return [link.mass, *link.com, *tensor, link.viscous, link.coulomb, link.gear, link.rotor]


def _geometry(page: ArmPage) -> tuple[Rows, Rows]:
    arm, rows = page.arm, []
    tree, limited = branches(page), any(link.limits for link in arm.links)
    names = {"modified": (r"\alpha_{i-1}", "a_{i-1}"), "standard": (r"\alpha_i", "a_i")}
    if arm.convention:
        head = [f"${name}$" for name in ("i", *names[arm.convention], "d_i", r"\theta_i")]
    else:
        head = ["$i$", "Link", "Joint's coordinate", "Kind"]
    for n, link in enumerate(arm.links, 1):
        q = link.coordinate
        if link.row:
            alpha, a, d, theta = link.row
            theta, d = (theta + q, d) if link.revolute else (theta, d + q)
            cells = [page.angle(alpha), page.tex(a), page.tex(d), page.angle(theta)]
            row = [f"${cell}$" for cell in cells]
        else:
            kind = "revolute" if link.revolute else "prismatic"
            row = [escape(link.name[:28]), escape(q.name[:28]), kind]
        ends = [stated(page, end, arm.coordinates[q]) for end in link.limits or ()]
        row += [page.frame(link.parent)] * tree
        row += [" to ".join(f"${end}$" for end in ends)] * limited
        rows.append([str(n), *row])
    return [head + ["Parent"] * tree + ["Range"] * limited], rows


def _columns(
    page: ArmPage, columns: list[tuple[str, Dimension | None, list[Sum]]], in_numbers: bool
) -> tuple[Rows, Rows] | None:
    """A table by link, without the columns that are all zero."""
    columns = [column for column in columns if any(column[2])]
    if not columns:
        return None
    head, cells = [["$i$", *(f"${name}$" for name, _, _ in columns)]], []
    units = [page.arm.units.coherent(own) if own else page.unit(None) for _, own, _ in columns]
    known = all(v.symbols <= page.arm.values.keys() for _, _, values in columns for v in values)
    for (_, _, values), unit in zip(columns, units, strict=True):
        if in_numbers and known:
            found = [evaluate(value, page.arm.values) / unit.in_si for value in values]
            cells.append([numbers.given(v if abs(v) > 1e-12 else 0) for v in found])
        else:
            cells.append([page.tex(value) for value in values])
    head += [["", *map(unit_cell, units)]] * (in_numbers and known and any(u.text for u in units))
    rows = enumerate(zip(*cells, strict=True), 1)
    return head, [[str(n), *(f"${cell}$" for cell in row)] for n, row in rows]


def _masses(page: ArmPage, in_numbers: bool) -> tuple[Rows, Rows] | None:
    links = page.arm.links
    columns: list[Any] = [("m", dim.MASS, [link.mass for link in links])]
    columns += [
        (f"{c}_C", dim.LENGTH, [link.com[k] for link in links]) for k, c in enumerate("xyz")
    ]
    for j, k in ((0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)):
        entries = [link.inertia[j][k] for link in links]
        columns.append((f"I_{{{'xyz'[j]}{'xyz'[k]}}}", dim.INERTIA, entries))
    return _columns(page, columns, in_numbers)


def _drives(page: ArmPage, in_numbers: bool) -> tuple[Rows, Rows] | None:
    links = page.arm.links
    turns = all(link.revolute for link in links)
    geared = any(link.gear != Sum.of(1) for link in links)
    columns = [
        ("N", dim.NUMBER, [link.gear if geared else ZERO for link in links]),
        ("J_m", dim.INERTIA, [link.rotor for link in links]),
        ("b", dim.TORQUE * dim.DURATION, [link.viscous for link in links]),
        ("k", dim.TORQUE, [link.coulomb for link in links]),
    ]
    # Turning and sliding joints have different units, so together they are given in SI.
    return _columns(page, [(n, own if turns else None, v) for n, own, v in columns], in_numbers)


def _state(page: ArmPage) -> tuple[Rows, Rows] | None:
    arm = page.arm
    if not arm.state:
        return None

    def cell(name: Symbol) -> str:
        assert arm.state
        setting, own = arm.state.get(name), arm.dimension_of(name)
        if setting is None or setting.value.symbols or not setting.value:
            return page.tex(setting.value) if setting else "0"
        text = _written(page, setting.written, evaluate(setting.value, {}), own)
        bare = own == dim.ANGLE and not (setting.written and setting.written.unit.text)
        return numbers.with_unit(text, "rad") if bare else text

    orders = [
        k
        for k in range(3)
        if not k or any(with_rates([q])[k] in arm.state for q in arm.coordinates)
    ]
    head = ["", *(("$q$", r"$\dot q$", r"$\ddot q$")[k] for k in orders)]
    rows = [
        [f"${page.tex(q)}$", *(f"${cell(with_rates([q])[k])}$" for k in orders)]
        for q in arm.freedoms
    ]
    return [head], rows
