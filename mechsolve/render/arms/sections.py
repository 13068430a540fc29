"""Each section on the arm itself, through its template, with its lines of the answer key."""

from collections.abc import Callable
from typing import Any

from mechsolve.render.arms import armless, claims, dynamics, jacobians, kinematics, task
from mechsolve.render.arms.page import ArmPage, Part
from mechsolve.render.arms.rules import branches
from mechsolve.render.document import template
from mechsolve.render.old import Old
from mechsolve.render.tex.primes import in_notation

VIEWS: dict[str, Callable[[ArmPage, Any], dict[str, Any]]] = {
    "kinematics": kinematics.view,
    "velocities": jacobians.velocities_view,
    "forces": jacobians.forces_view,
    "differentiation": jacobians.differentiation_view,
    "axes": jacobians.axes_view,
    "singularities": task.singularities_view,
    "isotropy": task.isotropy_view,
    "manipulability": task.manipulability_view,
    "statics": task.statics_view,
    "load": task.load_view,
    "transfers": armless.transfers_view,
    "euler": armless.euler_view,
    "inertia": armless.inertia_view,
    "newton-euler": dynamics.newton_euler_view,
    "lagrange": dynamics.lagrange_view,
    "equations": dynamics.equations_view,
    "cartesian": task.cartesian_view,
    "claims": claims.view,
}


def render_section(page: ArmPage, solved: Any, word: str) -> Part:
    page.section, page.answers = word, []
    facts = VIEWS[word](page, solved)
    tex = template(f"arms/{word}", page=page, arm=page.arm, branches=branches(page), **facts)
    return Part(tex, in_notation("".join(f"{own.strip()}\n\n" for own in page.answers if own)))


def opening(page: ArmPage) -> str:
    from mechsolve.render.arms import statement
    from mechsolve.render.arms.motion import statement as of_motion

    motion, asks = page.solved.get("motion"), []
    givens = of_motion.givens(page, motion) if motion else ""
    if "workspace" in page.solved:
        from mechsolve.render.workspaces.sections import request

        asks.append(request(page, page.solved["workspace"]))
    if motion:
        asks.append(of_motion.asks(page, motion))
    return statement.statement(page, givens, asks)


def part(page: ArmPage, topic: str, word: str) -> Part:
    if not page.short_names:
        page.abbreviate()
    if topic == "motion":
        from mechsolve.render.arms.motion.parts import PARTS

        return PARTS[word](page, page.solved[topic])
    if topic == "workspace":
        from mechsolve.render.workspaces.sections import render_workspace

        return render_workspace(page, page.solved[topic])
    return render_section(page, page.solved[topic], word)


def key(page: ArmPage, section: Old) -> str:
    return section.facts.key
