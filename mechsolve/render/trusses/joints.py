"""The method of joints, for a determinate truss whose material is not given."""

from collections import defaultdict
from typing import Any

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum, exact, hold
from mechsolve.algebra.tidy import compact
from mechsolve.derive.trusses.joints import Cut, Unknown, joint_balance, moment_arm, pivot
from mechsolve.model.structure import AXES
from mechsolve.render.tex import display, numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.printer import signed_sum
from mechsolve.render.trusses import figures, statics
from mechsolve.render.trusses.page import MOST_ROWS, TrussPage
from mechsolve.render.trusses.view import View

Term = tuple[bool, str]  # whether it is negative, and its size


def view(page: TrussPage, drawing: View) -> dict[str, Any]:
    truss, method = page.truss, page.solution.joints
    assert method is not None
    whole = next((cut for cut in method.order if cut.joint is None), None)
    worked = [cut for cut in method.order if cut.joint is not None][: statics.MOST_JOINTS]
    done = {cut.joint for cut in method.order}
    solved = {unknown for cut in method.order for unknown in cut.unknowns}
    left = [name for name in truss.members if name not in solved]
    together = [node for node in truss.nodes if node not in done] if left else []
    placed = not any(x.symbols for place in truss.nodes.values() for x in place)
    if not truss.has_numbers and method.lengths is None:
        worked, together = [], []
    in_part = len(worked) + len(together) > statics.MOST_JOINTS
    together = together[: statics.MOST_JOINTS - len(worked)]
    shown = [*(str(cut.joint) for cut in worked), *together]
    return {
        "held": sum(map(len, truss.supports.values())),
        "placed": placed,
        "geometry": statics.geometry(page) if truss.has_numbers else None,
        "whole": whole and {"pivot": page.node(pivot(truss)), **_step(page, whole)},
        "free_bodies": [row.tikz for row in figures.free_bodies(page, drawing, shown)]
        if shown
        else [],
        "steps": [_step(page, cut) for cut in worked],
        "more": len(done - {None}) > len(worked),
        "coupled": bool(left),
        "together_in_part": in_part,
        "together": [line for node in together for line in _sums(page, node, named=True)],
        "table": statics.forces_table(page) if truss.has_numbers else None,
        "measures": statics.measures(page),
        **results(page),
    }


def results(page: TrussPage) -> dict[str, str]:
    """The member forces and the reactions, as far as they are known."""
    truss = page.truss
    members: list[Unknown] = list(truss.members)
    if truss.has_numbers:
        members = [members[index] for index in statics.shown_members(page)]
    held = [(node, axis) for node, axes in truss.supports.items() for axis in sorted(axes)]
    return {"forces": _found(page, members), "reactions": _found(page, [*held[:MOST_ROWS]])}


def _step(page: TrussPage, cut: Cut) -> dict[str, Any]:
    return {
        "joint": cut.joint and page.node(cut.joint),
        "sums": _sums(page, cut.joint) if cut.joint else _whole_sums(page),
        "found": _found(page, list(cut.unknowns)),
    }


def _name(page: TrussPage, unknown: Unknown) -> str:
    return page.force(unknown) if isinstance(unknown, str) else page.reaction(*unknown)


def _found(page: TrussPage, unknowns: list[Unknown]) -> str:
    method = page.solution.joints
    assert method is not None
    if page.truss.has_numbers:
        values = {u: page.amount(page.solved.force_of(u), "force") for u in unknowns}
    else:
        values = {u: _formula(page, method.forces[u]) for u in unknowns if u in method.forces}
    formulae = [f"{_name(page, unknown)}={value}" for unknown, value in values.items()]
    return display.side_by_side(formulae) if formulae else ""


def _formula(page: TrussPage, force: Sum) -> str:
    """Where the joints are placed by numbers, each load's factor is a decimal."""
    if any(x.symbols for place in page.truss.nodes.values() for x in place):
        return page.math(force)
    factors: dict[Sum, float] = defaultdict(float)
    for term in force.opened():
        (monomial,) = term.terms
        load = Sum([(frozenset(f for f in monomial if f[0].free_symbols), 1)])
        factors[load] += evaluate(term / load, {})
    return signed_sum(
        _times(page, exact(factors[load]), 1, page.math.factor(load))
        for load in sorted(factors, key=page.tex)
        if abs(factors[load]) > 1e-12
    )


def _times(page: TrussPage, factor: Sum, unit: float, name: str) -> Term:
    if page.truss.has_numbers or not factor.symbols:
        value = evaluate(factor, page.solved.values) / unit
        digits = numbers.number(abs(value), 4, trim=True)
        return value < 0, name if digits == "1" else rf"{digits}\,{name}"
    size = -factor if factor.negative else factor
    return factor.negative, name if size.number == 1 else rf"{page.math.coefficient(size)}\,{name}"


def _load(page: TrussPage, load: Sum) -> Term:
    if page.truss.has_numbers:
        value = evaluate(load, page.solved.values) / page.units["force"].in_si
        return value < 0, numbers.given(abs(value))
    return load.negative, page.math.factor(-load if load.negative else load)


def _sums(page: TrussPage, node: str, named: bool = False) -> list[Line]:
    truss, method, lines = page.truss, page.solution.joints, list[Line]()
    assert method is not None
    lengths = dict(zip(truss.members, page.solved.analysis.lengths, strict=True))
    for axis in range(truss.axes):
        coefficients, load = joint_balance(truss, node, axis)
        terms = []
        for unknown, factor in coefficients.items():
            unit = 1.0
            if isinstance(unknown, str) and method.lengths:
                factor = compact(hold(truss.expanded(factor)) / hold(method.lengths[unknown]))
            elif isinstance(unknown, str):
                unit = lengths[unknown]
            if abs(evaluate(factor, page.solved.values)) > 1e-12 * unit:
                terms.append(_times(page, factor, unit, _name(page, unknown)))
        terms += [_load(page, load)] if load else []
        label = rf"{page.node(node)}\colon\quad " if named and not lines else ""
        if terms:
            lines.append(Line(rf"{label}\textstyle\sum F_{AXES[axis]}", f"{signed_sum(terms)}=0"))
    return lines


def _whole_sums(page: TrussPage) -> list[Line]:
    truss = page.truss
    forces = [
        ((node, axis), (False, page.reaction(node, axis)))
        for node, axes in truss.supports.items()
        for axis in sorted(axes)
    ]
    forces += [
        ((node, axis), _load(page, part))
        for node, load in truss.loads.items()
        for axis, part in enumerate(load)
        if part
    ]
    moments = []
    for place, (negative, name) in forces:
        if arm := moment_arm(truss, *place):
            factor = f"({name})" if name[0].isdigit() else name
            clockwise, moment = _times(page, arm, page.units["length"].in_si, factor)
            moments.append((clockwise != negative, moment))
    sums = {
        f"F_{AXES[axis]}": [term for place, term in forces if place[1] == axis] for axis in (0, 1)
    }
    sums[f"M_{{{page.node(pivot(truss))}}}"] = moments
    return [Line(rf"\textstyle\sum {left}", f"{signed_sum(own)}=0") for left, own in sums.items()]
