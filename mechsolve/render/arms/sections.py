"""Each section on the arm itself, through its template, with its lines of the answer key."""

from collections.abc import Callable
from typing import Any

from mechsolve.render.arms import armless, claims, dynamics, jacobians, kinematics, task
from mechsolve.render.arms.page import ArmPage, Part
from mechsolve.render.arms.rules import branches
from mechsolve.render.document import template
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
