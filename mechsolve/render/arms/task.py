"""What follows from the task's Jacobian: singularities, isotropy, the ellipse and statics."""

from typing import Any

import numpy as np

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import is_wave
from mechsolve.derive.arms.poses import transposed
from mechsolve.derive.arms.singularities import Singularity
from mechsolve.derive.arms.task import ANGULAR, TaskJacobian
from mechsolve.model import dimensions as dim
from mechsolve.render.arms import arrays, values
from mechsolve.render.arms.arrays import Item
from mechsolve.render.arms.figures import postures
from mechsolve.render.arms.jacobians import Jacobian, row_names
from mechsolve.render.arms.notation import bold, in_frame, unit_vector
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.metrics import width
from mechsolve.verify.arms.facts import Fact, evaluated, fact
from mechsolve.verify.arms.task import TaskSolution

J, TRANSPOSE, TAU, LOAD = bold("J"), r"^{\mathsf T}", bold(r"\tau"), r"\boldsymbol{\mathcal{F}}"
_USERS = ("singularities", "isotropy", "load", "cartesian")


def task_facts(page: ArmPage, solved: TaskSolution, word: str) -> dict[str, Any]:
    """The first section that uses the task's Jacobian introduces it."""
    task, formula = solved.task, solved.facts["jacobian"].formula
    whole = Jacobian(page, task.frame)
    same = whole.rows == task.rows and task.joints == page.arm.independent
    return {
        "task": task,
        "rows": row_names(task.rows),
        "introduces": word == next(own for own in _USERS if own in page.sections),
        "whole": whole,
        "same": same,
        "matrix": page.matrix(J, formula, "J") if page.prints(formula) and not same else [],
        "singular_now": page.at_state and solved.singular_now,
    }


def singularities_view(page: ArmPage, solved: TaskSolution) -> dict[str, Any]:
    task = solved.task
    found = task_facts(page, solved, "singularities")
    found |= {"viewpoint": None, "determinant": [], "minors": [], "rank": None}
    if task.determinant is not None:
        viewpoint, simplest = task.simplest
        if viewpoint and page.symbolic and page.is_short(page.symbolic.rows(simplest)):
            found |= {"viewpoint": viewpoint, "simplest": page.matrix(J + "'", simplest, "J'")}
        found["determinant"] = [Line(rf"\det{J}", page.math.whole(task.determinant))]
    elif task.factored_minors:
        tall = len(task.rows) > len(task.joints)
        marks = [str(k + 1) for k in (range(len(task.rows)) if tall else task.joints)]
        found["minors"] = [
            Line(rf"\Delta_{{{''.join(marks[k] for k in kept)}}}", page.math.whole(minor))
            for kept, minor in task.factored_minors.items()
        ]
    if page.at_state:
        sizes = np.linalg.svd(solved.facts["jacobian"].numbers, compute_uv=False)
        found["rank"] = int((sizes > 1e-10 * sizes[0]).sum())
    number = solved.facts.get("determinant")
    return found | {
        "cases": [
            _case(page, task, own, len(solved.singularities) == 1) for own in solved.singularities
        ],
        "number": page.at_state
        and number
        and values.quantity(page, number.numbers, number.dimensions),
        "figure": page.figure(postures.singular, solved.singularities),
    }


def _case(page: ArmPage, task: TaskJacobian, found: Singularity, alone: bool) -> dict[str, Any]:
    variable, lost = found.variable, found.lost
    turns = variable is not None and len(found.roots) > 1
    roots = [_root(page, root, turns) for root in found.roots]
    trivial = variable is not None and found.conditions == (variable,)
    conditions = [] if trivial else [f"{page.formula(c)}=0" for c in found.conditions]
    # The determinant has just been shown, so its one long factor is not written again.
    if alone and task.square and len(conditions) == 1 and width(conditions[0]) > LINE:
        conditions = [rf"\det{J}=0"]
    return {
        "conditions": conditions,
        "variable": variable and page.tex(variable),
        "roots": roots,
        "reached": bool(found.samples),
        "meaning": next(iter(found.meanings), None),
        "lost": lost,
        "direction": lost and unit_vector(lost.axis, page.frame(lost.link)),
        "turns_only": set(task.rows) <= set(ANGULAR),
    }


def _root(page: ArmPage, root: Sum, is_angle: bool) -> str:
    text = page.angle(root) if is_angle else page.tex(root)
    if root.lone_symbol is not None or not root.symbols or not page.arm.has_numbers:
        return text
    try:
        value = evaluate(root, page.arm.values)
    except (*UNDEFINED, KeyError):
        return text
    return f"{text}={page.quantity(value, dim.ANGLE if is_angle else dim.LENGTH)}"


def isotropy_view(page: ArmPage, solved: TaskSolution) -> dict[str, Any]:
    task, found = solved.task, solved.isotropy
    assert found and found.gain is not None
    tall = len(task.rows) >= len(task.joints)
    name = f"{J}{TRANSPOSE}{J}" if tall else f"{J}{J}{TRANSPOSE}"
    steps = [(Sum.of(key), page.math.whole(Sum.of(value))) for key, value in found.solved.items()]
    results = [arrays.equal(page.tex(key), value) for key, value in steps if not is_wave(key.expr)]
    for angle, (first, second) in found.angles.items():
        both = rf"{page.angle(first)}\text{{ or }}{page.angle(second)}"
        size = -first if first.negative else first
        results.append(
            arrays.equal(page.tex(angle), rf"\pm {page.angle(size)}" if first == -second else both)
        )
    return task_facts(page, solved, "isotropy") | {
        "name": name,
        "tall": tall,
        "gram": page.matrix(name, found.gram, "A"),
        "conditions": [Line(page.formula(condition), "0") for condition in found.conditions],
        "impossible": found.impossible,
        "waves": [f"{page.tex(key)}={value}" for key, value in steps if is_wave(key.expr)],
        "results": results,
        "left": [Line(page.formula(condition), "0") for condition in found.left],
        "gain": page.math.factor(found.gain) if found.gain != Sum.of(1) else "",
    }


def manipulability_view(page: ArmPage, solved: TaskSolution) -> dict[str, Any]:
    ellipse, arm = solved.ellipse, page.arm
    assert ellipse and arm.instant is not None
    part, axes = ellipse.task, solved.facts["semi_axes"]
    mixed = len(set(part.joint_dimensions)) > 1
    # With turns and slides together, the unit ball of rates is one of SI numbers.
    unit = None if mixed else axes.dimensions[0]
    dimensions = [[unit or dim.NUMBER] * len(part.joints)] * len(part.rows)
    name = J + ("_v" if part.rows != solved.task.rows else "")
    sizes, count = axes.numbers, len(axes.numbers)
    items: list[Item] = []
    for k, size in enumerate(sizes):
        direction = fact([dim.NUMBER] * len(part.rows), None, ellipse.directions[:, k])
        items.append(arrays.equal(rf"\sigma_{k + 1}", values.quantity(page, size, unit)))
        items += values.valued(page, f"{bold('u')}_{k + 1}", direction)
    volume = values.quantity(page, solved.facts["manipulability"].numbers, unit and unit**count)
    return {
        "task": part,
        "rows": row_names(part.rows),
        "name": name,
        "mixed": mixed,
        "count": count,
        "matrix": values.valued(page, name, fact(dimensions, None, part.at(arm.instant))),
        "axes": items,
        "measure": arrays.equal("w", "".join(rf"\sigma_{k + 1}" for k in range(count)), volume),
        "ratio": values.digits(sizes[0] / sizes[-1]) if sizes[-1] else None,
        "figure": page.figure(postures.ellipse, ellipse),
    }


def statics_view(page: ArmPage, solved: TaskSolution) -> dict[str, Any]:
    arm, tool = page.arm, page.arm.tool
    whole, torques = Jacobian(page, tool.frame), page.solved["geometry"]["static_torques"]
    load = [*tool.force, *tool.moment]
    rows = [row for row in range(6) if load[row] or row in whole.rows]
    rows = [row for row in rows if (tool.force, tool.moment)[row // 3]]
    known = evaluated(
        [dim.FORCE if r < 3 else dim.TORQUE for r in rows], [load[r] for r in rows], arm
    )
    formula = page.solved["geometry"][f"jacobian_{tool.frame}"].rows(rows).formula
    name, step, lines = in_frame(page.frame(tool.frame), LOAD), None, []
    if rows and page.prints(torques.formula):
        pairs = zip(arm.efforts, torques.formula, strict=True)
        lines = [Line(page.tex(effort), page.formula(value)) for effort, value in pairs]
        if page.is_short(formula):
            matrix = arrays.matrix(page.cells(transposed(formula)))
            step = arrays.product(matrix, arrays.column(map(page.formula, known.formula)))
    rule = rf"{whole.name}{TRANSPOSE}\,{name}"
    fits = step and step.width <= arrays.WIDEST
    return {
        "whole": whole,
        "loaded": bool(rows),
        "components": row_names(tuple(rows), ("f", "n")),
        "equation": arrays.equal(TAU, rule, step if fits else None),
        "load": []
        if fits or not rows
        else page.column(name, known.formula, row_names(tuple(rows), ("f", "n"))),
        "torques": lines,
        "numbers": values.by_joint(page, torques.numbers) if page.at_state and rows else [],
    }


def load_view(page: ArmPage, solved: TaskSolution) -> dict[str, Any]:
    task, load, given = solved.task, solved.facts["load"], solved.asked.torques
    names = row_names(task.rows, ("f", "n"))
    inverse: list[Item] = []
    if solved.inverse and task.determinant and page.symbolic:
        name, scale = J + r"^{-\mathsf T}", rf"\frac{{1}}{{{page.tex(task.determinant)}}}"
        whole = arrays.product(scale, arrays.matrix(page.cells(task.cofactors)))
        fits = whole.width <= arrays.WIDEST
        inverse = [arrays.equal(name, whole)] if fits else page.matrix(name, solved.inverse, "K")
    efforts = [page.tex(page.arm.efforts[j]) for j in task.joints]
    rows = zip(efforts, given or (), task.joint_dimensions, strict=False)
    symbolic = load.formula and (not given or all(t.symbols or not t for t in given))
    return task_facts(page, solved, "load") | {
        "names": names,
        "inverse": inverse,
        "given": [
            f"{name}={values.stated(page, torque, dim.ENERGY / own)}" for name, torque, own in rows
        ],
        "formulae": [Line(n, page.formula(f)) for n, f in zip(names, load.formula, strict=True)]
        if symbolic or (load.formula and not page.at_state)
        else [],
        "numbers": [item for k, n in enumerate(names) for item in values.valued(page, n, load[k])],
    }


def cartesian_view(page: ArmPage, _: Any) -> dict[str, Any]:
    solved = page.solved["task"]
    names = {
        "cartesian_drift": ("a", f"{bold('a')}_0"),
        "cartesian_mass": ("M", f"{bold('M')}_x"),
        "cartesian_velocity": ("V", f"{bold('V')}_x"),
        "cartesian_gravity": ("G", f"{bold('G')}_x"),
    }
    formulae: list[list[Item]] = []
    numbers: list[Item] = []
    for key, (letter, name) in names.items():
        known: Fact = solved.facts[key]
        stem = f"({name})"
        if known.formula and letter == "M":
            formulae.append(page.matrix(name, known.formula, stem))
        elif known.formula:
            entries = [f"{stem}_{k + 1}" for k in range(len(known.formula))]
            formulae.append(page.column(name, known.formula, entries))
        numbers += values.valued(page, name, known) * (letter != "a")
    return task_facts(page, solved, "cartesian") | {
        "drift": formulae[0] if formulae else [],
        "formulae": [item for own in formulae[1:] for item in own],
        "numbers": numbers,
    }
