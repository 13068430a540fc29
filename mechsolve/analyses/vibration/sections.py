"""The sections on small motions. Each route says only how they are solved, cited and drawn."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sympy import Expr, Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum, power_of
from mechsolve.analyses.analysis import Analysis, Work
from mechsolve.analyses.arms.needs import a_derivation
from mechsolve.analyses.catalogue import route_of
from mechsolve.analyses.page import Page
from mechsolve.analyses.vibration import harmonic, linearization, modes, results
from mechsolve.analyses.vibration.context import Context
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.plots import Plot
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model.mechanism import Mechanism
from mechsolve.simulate.response import Regime
from mechsolve.verify.results import Result
from mechsolve.verify.vibration.solution import SmallMotions, Solved

if TYPE_CHECKING:
    from mechsolve.analyses.trees.page import TreePage

FOUND = "small motions"


def _small(work: Work[Any]) -> SmallMotions | None:
    return work.found.get(FOUND)


class Linearization(Analysis[Any, Page]):
    name = "linearization"
    cites = ""  # the section that numbers the equations of motion
    mass_key = "mass_matrix"

    def solved(self, work: Work[Any]) -> Solved | None:
        raise NotImplementedError

    def relations(self, work: Work[Any]) -> Mapping[Symbol, Sum]:
        """The dependent coordinates, where they have formulae."""
        return {}

    def text(self, work: Work[Any], formula: Sum) -> str:
        return route_of(work.problem.route).text(work.solution, formula)

    def run(self, work: Work[Any]) -> Iterable[Result]:
        if (solved := self.solved(work)) is None:
            return ()
        small, checks = solved
        work.require(checks)
        work.found[FOUND] = small
        own = results.linearization(
            work, small, lambda f: self.text(work, f), self.relations(work), self.mass_key
        )
        return [*own, *results.closed_forms(work, small)]

    def by_default(self, work: Work[Any]) -> bool:
        return _small(work) is not None

    def lacks(self, work: Work[Any]) -> Phrase | None:
        return None if _small(work) else Phrase("lacks.values")

    def view(self, page: Page, work: Work[Any]) -> View:
        context = _context(page, work)
        return linearization.view(context, [page.ref(self.cites, q) for q in context.free])

    def key(self, page: Page, work: Work[Any], view: Any) -> View | None:
        return linearization.key(_context(page, work), view)


def _context(page: Page, work: Work[Any]) -> Context:
    return context_of(page, work.found[FOUND])


def context_of(page: Page, small: SmallMotions) -> Context:
    lengths = dict[Expr, Name]()
    if model := small.about.model:
        for atom, (name, _) in getattr(page, "lengths", {}).items():
            relations = page.derivation.newton_euler.relations  # type: ignore[attr-defined]
            there = power_of(atom).subs(relations).subs(model.point)
            marked = Name(name.letter, f"{name.sub},e" if name.sub else "e")
            lengths |= {own: marked for own in there.atoms if own.is_Pow}
    return Context(page, small, lengths)


class Modes(Analysis[Any, Page]):
    name = "modes"
    rests_on = ("linearization",)

    def picture(self, context: Context, frequencies: Sequence[Step]) -> Figure | Plot | None:
        return None

    def by_default(self, work: Work[Any]) -> bool:
        if not (small := _small(work)) or not small.system.has_numbers:
            return False
        return small.about.vibration.stable and len(small.about.vibration.shapes) > 1

    def lacks(self, work: Work[Any]) -> Phrase | None:
        small = _small(work)
        known = small and (small.about.model or small.system.has_numbers)
        return None if known else Phrase("lacks.values")

    def view(self, page: Page, work: Work[Any]) -> View:
        return modes.view(_context(page, work), self.picture)

    def key(self, page: Page, work: Work[Any], view: Any) -> View | None:
        return modes.ModesKey(view)


class Harmonic(Analysis[Any, Page]):
    name = "harmonic"
    rests_on = ("linearization",)

    def run(self, work: Work[Any]) -> Iterable[Result]:
        return results.harmonic(work, small) if (small := _small(work)) else ()

    def by_default(self, work: Work[Any]) -> bool:
        """Without damping, the free vibration never dies away."""
        if not (small := _small(work)) or not small.response:
            return False
        linear = small.about.vibration
        damped = linear.damping.any() or small.response.regime is not Regime.LINEAR
        return bool(linear.frequencies and linear.roots.all() and damped)

    def lacks(self, work: Work[Any]) -> Phrase | None:
        return None if (small := _small(work)) and small.response else Phrase("lacks.values")

    def view(self, page: Page, work: Work[Any]) -> View:
        return harmonic.view(_context(page, work))

    def key(self, page: Page, work: Work[Any], view: Any) -> View | None:
        return harmonic.HarmonicKey(view)


class TreeLinearization(Linearization):
    cites = "equations"

    def solved(self, work: Work[Any]) -> Solved | None:
        from mechsolve.verify.vibration.trees import of_tree

        return of_tree(work.solution.derivation, work.solution.start)

    def relations(self, work: Work[Any]) -> Mapping[Symbol, Sum]:
        return work.solution.derivation.newton_euler.relations


class PlanarModes(Modes):
    """Of a tree or a linkage."""

    def picture(self, context: Context, frequencies: Sequence[Step]) -> Figure | None:
        from mechsolve.figures.trees import modes_figure

        page: TreePage = context.page  # type: ignore[assignment]
        about = context.about
        held = {q: evaluate(about.nominal.held[q], context.values) for q in page.mechanism.motion}
        shapes = [
            dict(zip(about.free, shape.tolist(), strict=True))
            | {q: float(ratios @ shape) for q, ratios in (about.ratios or {}).items()}
            for shape in about.vibration.shapes
        ]
        titles = [Phrase("plots.mode", number=k, frequency=f) for k, f in enumerate(frequencies, 1)]
        return modes_figure(page.drawing, held | about.position, shapes, titles)


class LinkageLinearization(Linearization):
    rests_on = ("lagrange",)

    def solved(self, work: Work[Any]) -> Solved | None:
        from mechsolve.verify.vibration.linkages import of_linkage

        own = work.solution
        start = own.start.values if own.stated else None
        return of_linkage(own.engine, own.solver, own.reduction, start)


class NumericLinearization(Linearization):
    rests_on = ("equations",)

    def solved(self, work: Work[Any]) -> Solved | None:
        from mechsolve.verify.vibration.partitioned import in_numbers

        return in_numbers(work.solution.engine)

    def accompanies(self, work: Work[Any], chosen: Collection[str]) -> bool:
        return _small(work) is not None


class NumericModes(Modes):
    def picture(self, context: Context, frequencies: Sequence[Step]) -> Plot:
        from mechsolve.analyses.vibration.mode_sketches import modes_plot

        assert isinstance(context.system, Mechanism)
        return modes_plot(context.system, context.about, frequencies)

    def accompanies(self, work: Work[Any], chosen: Collection[str]) -> bool:
        return (small := _small(work)) is not None and len(small.about.vibration.shapes) > 1


class ArmLinearization(Linearization):
    cites = "accelerations"
    mass_key = "linear_mass_matrix"

    def solved(self, work: Work[Any]) -> Solved | None:
        from mechsolve.verify.vibration.arms import of_arm

        motion = work.found.get("motion")
        return of_arm(motion.dynamics, motion.driven) if motion else None

    def needs(self, work: Work[Any], chosen: Collection[str]) -> Sequence[str]:
        own = ("accelerations",) if work.found["motion"].driven else ()
        return (*own, *a_derivation(work, chosen))


class ArmModes(Modes):
    def view(self, page: Page, work: Work[Any]) -> View:
        from mechsolve.analyses.arms.stick_plots import modes_plot

        def picture(context: Context, frequencies: Sequence[Step]) -> Plot:
            return modes_plot(work.found["motion"], context.about, frequencies)

        return modes.view(_context(page, work), picture)
