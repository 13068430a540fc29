"""The Newton-Euler section of a tree: the free bodies, and the elimination of the reactions."""

from dataclasses import dataclass

from mechsolve.algebra.rates import ddot
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.trees import elimination
from mechsolve.analyses.trees.cuts import Cuts, cut_bodies, cuts
from mechsolve.analyses.trees.free_bodies import FreeBodies, FreeBodiesView
from mechsolve.analyses.trees.page import TreePage
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View


@dataclass(frozen=True)
class NewtonEulerView(View):
    template = "sections/newton-euler"

    first: Noun
    cuts: Cuts
    unknowns: list[Name]
    friction_laws: int
    free_bodies: FreeBodiesView
    eliminates: bool  # a reaction or a tension; otherwise the equations are only combined
    steps: list[View]


def view(page: TreePage) -> NewtonEulerView:
    mechanism, method, names = page.mechanism, page.derivation.newton_euler, page.derivation.names
    forces, free_bodies = cuts(page), FreeBodies(page).view()
    unknowns = [ddot(q) for q in mechanism.coordinates if q not in mechanism.motion]
    unknowns += [name for free in cut_bodies(page) if free.balances for name in free.reactions]
    unknowns += [*names.tensions, *names.frictions.values()]
    shown = [own.body for own in free_bodies.bodies] or list(map(page.noun, mechanism.bodies))
    return NewtonEulerView(
        first=shown[0],
        cuts=forces,
        unknowns=[*map(page.name, unknowns), *(drive.effort for drive in forces.drives)],
        friction_laws=len(names.frictions),
        free_bodies=free_bodies,
        eliminates=bool(names.tensions) or any(step.removed for step in method.reduced),
        steps=elimination.steps(page),
    )
