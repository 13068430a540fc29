"""The figures of a problem, as scenes."""

from typing import NamedTuple
from unittest import mock

from support import solution_of

from mechsolve.analyses.analysis import Work
from mechsolve.analyses.contents import contents
from mechsolve.model.problem import Problem, RouteName
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.figures.free_body import free_body_figure
from mechsolve.render.figures.tikz import Figure
from mechsolve.render.page import Page
from mechsolve.render.sections import kinematics, statement, vibration

VIEWS = {"statement": statement.view, "kinematics": kinematics.view, "modes": vibration.modes_view}


class FigureSet(NamedTuple):
    drawing: Drawing
    figures: list[Figure]  # the schematic first
    free_bodies: dict[str, Figure]


def figures_of(problem):
    """Those that its sections draw, and a free-body diagram of every body that has equations."""
    solution, drawn = solution_of(problem), []
    posed = Problem(RouteName.TREE, solution.mechanism, solution.mechanism.find)
    sections = [entry.name for entry in contents(Work(posed, solution, []))]
    page = Page(solution, [], 1, sections)
    with mock.patch.object(Figure, "tikz", property(lambda figure: drawn.append(figure) or "")):
        for section in ("statement", "kinematics", "modes"):
            if section in sections:
                VIEWS[section](page)
    free_bodies = {
        name: free_body_figure(page.drawing, free)
        for name, free in solution.derivation.newton_euler.free_bodies.items()
        if free.balances
    }
    return FigureSet(page.drawing, [*drawn, *free_bodies.values()], free_bodies)
