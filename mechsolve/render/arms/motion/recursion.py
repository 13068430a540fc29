"""The recursion, pass by pass, in the numbers of one instant."""

from functools import partial
from typing import Any

import numpy as np

from mechsolve.algebra.rates import ddot
from mechsolve.numerics.trees.recursion import Coupled, Passes
from mechsolve.numerics.trees.tree import BASE, Array, Tree
from mechsolve.render.arms.motion import wording
from mechsolve.render.arms.motion.graph import tree_graph
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.tables import table, table_width
from mechsolve.render.tex import display, numbers
from mechsolve.render.tex.text import escape
from mechsolve.simulate.arms.dynamics import ArmDynamics
from mechsolve.verify.arms.motion import ArmMotion, Worked

# The most links for which each of these is printed.
EVERY_MATRIX, DIRECT_SOLUTION, EVERY_VECTOR = 4, 7, 7
MOST_JUNCTIONS = 2  # of a larger tree, whose matrices are printed
FIRST_COLUMN = 30  # points


def view(page: ArmPage, motion: ArmMotion) -> dict[str, Any]:
    tree, dynamics, worked = motion.dynamics.rig.tree, motion.dynamics, motion.worked
    stuck = [j for j, mode in worked.modes.items() if not mode] if worked else []
    junctions = [j for j in tree.outward[::-1] if len(tree.children[j]) > 1]
    facts = {
        "graph": tree_graph(tree, [page.tex(q) for q in page.arm.coordinates]),
        "outward": [str(j + 1) for j in tree.outward],
        "junctions": [
            (_link(j), wording.joints_named(tree.children[j], "link"))
            for j in (*junctions[::-1], *[BASE] * (len(tree.children[BASE]) > 1))
        ],
        "free_base": tree.base is not None,
        "revolute": any(not link.prismatic for link in tree.links),
        "prismatic": any(link.prismatic for link in tree.links),
        "rotors": any(link.rotor for link in tree.links),
        "friction": any(dynamics.rig.viscous) or any(dynamics.rig.coulomb),
        "driven": wording.joints_named(sorted(dynamics.driven)),
        "stuck": wording.joints_named(stuck),
        "coupled": wording.joints_named(sorted(_coupled(tree))),
        "worked": worked,
        "loaded": wording.is_loaded(page),
    }
    if worked is None:
        return facts
    detailed = len(tree.links) <= EVERY_VECTOR
    shown = (
        tree.outward[::-1]
        if len(tree.links) <= EVERY_MATRIX
        else junctions[:MOST_JUNCTIONS] * detailed
    )
    passes, now, free = worked.passes, worked.now, dynamics.free
    loose = set(free) - set(stuck) - _coupled(tree)
    return facts | {
        "detailed": detailed,
        "links": _rows(page, dynamics, worked),
        "at_rest": not any(own.Y.any() for own in passes.motions),
        "ends": wording.joints_named([j for j in shown[::-1] if not tree.children[j]], "link"),
        "quotients": [_quotient(worked, tree, j) for j in tree.outward if j in loose]
        if len(tree.links) <= EVERY_MATRIX
        else [],
        "abreast": partial(table, caption="", words=0),
        "named": page.arm.convention is None,
        "base": _base(passes) if tree.base else None,
        "steps": [_step(tree, passes, j) for j in shown if tree.children[j]],
        "results": wording.accelerations(page, now, free)
        + wording.efforts(page, now, sorted(dynamics.driven)),
        "recovered": worked.source == "torques",
        "leaders": passes.coupled and _leaders(page, passes.coupled),
        "direct": _direct(worked) if len(worked.direct.load) <= DIRECT_SOLUTION else None,
        "agreement": numbers.power_of_ten(max(worked.direct.error, 1e-12)),
    }


def _link(j: int) -> str:
    return "the base" if j == BASE else f"link~{j + 1}"


def _figures(values: Any, scale: float = 1e-3, digits: int = 4) -> list[str]:
    return [numbers.number(x, digits, trim=True) for x in wording.cleaned(np.ravel(values), scale)]


def _vector(values: Array, scale: float = 1e-3, digits: int = 4) -> list[str]:
    """In threes. What is lost in the rounding of a vector's largest component shows as 0."""
    threes = np.reshape(wording.cleaned(values, scale), (-1, 3))
    seen = abs(threes) >= 10.0**-digits * abs(threes).max(axis=1, keepdims=True)
    return _figures(threes * seen, 0, digits)


def _matrix(values: Array, digits: int = 4) -> display.Block:
    entries = np.reshape(_figures(values, digits=digits), (len(values), -1))
    block = display.matrix(entries.tolist())
    fits = block.width <= display.LINE or digits == 2
    return block if fits else _matrix(values, digits - 1)


def _inertia(M: Array, digits: int = 4) -> list[str]:
    """The mass, then the moments and the products of inertia."""
    tensor = M[[3, 4, 5, 3, 3, 4], [3, 4, 5, 4, 5, 5]]
    seen = abs(tensor) >= 10.0**-digits * abs(tensor).max()
    return [*_figures(M[0, 0], digits=digits), *_figures(tensor * seen, 0, digits)]


def _rows(page: ArmPage, dynamics: ArmDynamics, worked: Worked) -> list[dict[str, Any]]:
    """With as many figures as the widest table has room for."""
    for digits in (4, 3, 2):
        rows = [_row(page, dynamics, worked, j, digits) for j in dynamics.rig.tree.outward]
        tables = (
            [row["geometry"] for row in rows],
            [row["inertia"] for row in rows],
            [[*row[key], row["pivot"], row["surplus"]] for row in rows for key in ("Q_hat", "U")],
            [[row["carried"], row["acceleration"], *row["Y_dot"]] for row in rows],
        )
        widths = (table_width([[f"${x}$" for x in row] for row in table]) for table in tables)
        if len(rows) > EVERY_VECTOR or max(widths) <= display.TEXT_WIDTH - FIRST_COLUMN:
            break
    return rows


def _carried(tree: Tree, passes: Passes, j: int) -> float:
    return passes.reduced[j].MB @ passes.motions[j].A @ passes.Y_dots[tree.links[j].parent]


def _quotient(worked: Worked, tree: Tree, j: int) -> str:
    """The joint's acceleration, with the numbers put in."""
    whole, carried = worked.passes.reduced[j], _carried(tree, worked.passes, j)
    surplus, taken = _figures([whole.surplus, -carried])
    top = surplus if taken == "0" else taken if surplus == "0" else f"{surplus}+{taken}"
    fraction = rf"\frac{{{top.replace('+-', '-')}}}{{{_figures(whole.pivot)[0]}}}"
    return rf"\ddot q_{{{j + 1}}}={fraction}={_figures(worked.now.accelerations[j], 1)[0]}"


def _row(
    page: ArmPage, dynamics: ArmDynamics, worked: Worked, j: int, digits: int
) -> dict[str, Any]:
    def figure(value: float, scale: float = 1e-3) -> str:
        return _figures(value, scale, digits)[0]

    link, passes, now = dynamics.rig.tree.links[j], worked.passes, worked.now
    own, whole = passes.motions[j], passes.reduced[j]
    c, u = own.rotation @ link.body.com, own.rotation @ link.axis
    link_is_held = j in dynamics.driven or worked.modes.get(j) == 0
    effort = max(map(abs, now.efforts)) + 1e-3
    vectors = {"B": own.B, "Y": own.Y, "D": own.D, "Q": own.Q, "Q_hat": whole.Q, "U": whole.MB}
    return {key: _vector(vector, digits=digits) for key, vector in vectors.items()} | {
        "number": j + 1,
        "parent": link.parent + 1,
        "name": escape(page.arm.links[j].name),
        "kind": "prismatic" if link.prismatic else "revolute",
        "q": figure(now.q[j]),
        "rate": figure(now.rates[j]),
        "held": link_is_held,
        "coupled": not link_is_held and j in _coupled(dynamics.rig.tree),
        "effort": figure(passes.efforts[j], effort),
        "geometry": _vector(np.concatenate([u, own.reach - c, c]), digits=digits),
        "inertia": _inertia(own.M, digits),
        "pivot": figure(whole.pivot),
        "surplus": figure(whole.surplus, effort),
        "carried": figure(_carried(dynamics.rig.tree, passes, j), effort),
        "acceleration": figure(now.accelerations[j], 1),
        "Y_dot": _vector(passes.Y_dots[j], 1, digits),
    }


def _reduced(passes: Passes, j: int) -> str:
    names = (rf"\hat{{\mathsf M}}_{{{j + 1}}}", rf"\hat{{\mathbf Q}}_{{{j + 1}}}")
    return wording.in_a_row(zip(names, map(_matrix, passes.reduced[j][:2]), strict=True))


def _step(tree: Tree, passes: Passes, j: int) -> dict[str, Any]:
    return {
        "number": j + 1,
        "children": wording.joints_named(tree.children[j], "link"),
        "matrices": _reduced(passes, j),
    }


def _base(passes: Passes) -> dict[str, Any]:
    own, gain = passes.motions[BASE], _vector(passes.Y_dots[BASE], 1, 3)
    linear, angular = (r",\ ".join(part) for part in (gain[:3], gain[3:]))
    return {
        "Y": _vector(own.Y),
        "Q": _vector(own.Q),
        "inertia": _inertia(own.M),
        "matrices": _reduced(passes, BASE),
        "Y_dot": _vector(passes.Y_dots[BASE], 1),
        "results": [
            rf"\dot{{\mathbf v}}_0=({linear})\ \mathrm{{m/s^2}}",
            rf"\dot{{\boldsymbol\omega}}_0=({angular})\ \mathrm{{rad/s^2}}",
        ],
    }


def _coupled(tree: Tree) -> set[int]:
    return {joint for mimic in tree.mimics for joint in (mimic.follower, mimic.leader)}


def _leaders(page: ArmPage, coupled: Coupled) -> dict[str, Any]:
    parts = [(r"\mathsf H", coupled.inertia), (r"\mathbf p", coupled.surplus)]
    small = len(coupled.leaders) <= DIRECT_SOLUTION
    return {
        "accelerations": [page.tex(ddot(page.arm.links[j].coordinate)) for j in coupled.leaders],
        "matrices": wording.in_a_row((name, _matrix(own)) for name, own in parts) if small else "",
    }


def _direct(worked: Worked) -> str:
    found = worked.direct
    return wording.in_a_row(
        [(r"\mathbf M", _matrix(found.mass)), (r"\mathbf b", _matrix(found.load))]
    )
