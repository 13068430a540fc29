"""A tree's kinematics are read against the positions that Lagrange's method differentiates."""

import pytest
from support import library_file, solution_of

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.trees import kinematics
from mechsolve.analyses.trees.frames import Frames
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.newton_euler.movement import Leg
from mechsolve.document.steps import FalseStep


@pytest.fixture(scope="module")
def solution():
    return solution_of(library_file("bead-on-rotating-rod"))


def view_of(solution):
    return kinematics.view(TreePage(solution, [], 1, ["kinematics"]))


def test_each_point_has_a_position_a_velocity_and_an_acceleration(solution):
    names = [step.members[0].letter for step in view_of(solution).points[-1].equations]
    assert names == ["r", "v", "a"]


def test_a_halved_coriolis_term_is_stopped(solution, monkeypatch):
    right = Leg.acceleration_terms

    def halved(leg):
        return [
            term._replace(magnitude=term.magnitude / 2) if term.kind == "Coriolis" else term
            for term in right(leg)
        ]

    monkeypatch.setattr(Leg, "acceleration_terms", halved)
    with pytest.raises(FalseStep):
        view_of(solution)


def test_a_unit_vector_that_turns_the_wrong_way_is_stopped(solution, monkeypatch):
    right = Frames._turning

    def backward(*arguments):
        frame = right(*arguments)
        return frame._replace(omega=Sum() - frame.omega)

    monkeypatch.setattr(Frames, "_turning", backward)
    with pytest.raises(FalseStep):
        view_of(solution)
