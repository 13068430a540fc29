"""The figures of a problem, as scenes."""

from contextlib import contextmanager
from typing import NamedTuple
from unittest import mock

from support import solution_of

from mechsolve.analyses.analysis import Work
from mechsolve.analyses.contents import contents
from mechsolve.analyses.trees import kinematics
from mechsolve.analyses.trees.page import TreePage
from mechsolve.analyses.vibration.sections import PlanarModes, TreeLinearization
from mechsolve.figures.trees import free_body_figure, schematic_figure
from mechsolve.figures.trees.context import FigureContext
from mechsolve.model.problem import Problem, RouteName
from mechsolve.render.latex import fitting
from mechsolve.render.latex.fitting import FittedFigure
from mechsolve.render.latex.writer import Writer


class FigureSet(NamedTuple):
    drawing: FigureContext
    figures: list[FittedFigure]  # the schematic first
    free_bodies: dict[str, FittedFigure]


def fitted(figure):
    return fitting.fitted(figure, Writer().converted)


@contextmanager
def recording():
    """Gives a list, to which each figure that is written is added."""
    drawn, fit = [], fitting.fitted
    with mock.patch.object(fitting, "fitted", lambda *what: drawn.append(fit(*what)) or drawn[-1]):
        yield drawn


def figures_of(problem):
    """Those that its sections draw, and a free-body diagram of every body that has equations."""
    solution = solution_of(problem)
    posed = Problem(RouteName.TREE, solution.mechanism, solution.mechanism.find)
    work = Work(posed, solution, [])
    TreeLinearization().run(work)
    sections = [entry.name for entry in contents(work)]
    page = TreePage(solution, [], 1, sections)
    with recording() as drawn:
        fitted(schematic_figure(page.drawing))
        if "kinematics" in sections:
            Writer().converted(kinematics.view(page))
        if "modes" in sections:
            Writer().converted(PlanarModes().view(page, work))
    free_bodies = {
        name: fitted(free_body_figure(page.drawing, free))
        for name, free in solution.derivation.newton_euler.free_bodies.items()
        if free.balances
    }
    return FigureSet(page.drawing, [*drawn, *free_bodies.values()], free_bodies)
