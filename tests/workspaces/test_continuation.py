"""Continuation on systems whose branches are known."""

import numpy as np
import pytest

from mechsolve.numerics.continuation import Station, branches, correct, crossing, locate


def pitchfork(points):
    """x (λ − x²) = 0."""
    x, load = points.T
    return (x * (load - x**2))[:, None], np.stack([load - 3 * x**2, x], axis=1)[:, None]


def double(points):
    """x (λ − x) = 0 and y (λ − 2 y) = 0: four lines through the origin."""
    x, y, load = points.T
    rows = [[load - 2 * x, 0 * x, x], [0 * x, load - 4 * y, y]]
    return np.c_[x * (load - x), y * (load - 2 * y)], np.transpose(rows, (2, 0, 1))


def directions(vectors):
    """Scaled so that the largest entry is 1."""
    return sorted(tuple(np.round(v / v[abs(v).round(6).argmax()], 5) + 0.0) for v in vectors)


def test_the_corrector_finds_the_nearest_point_of_a_circle():
    def circle(points):
        return np.sum(points**2, axis=1, keepdims=True) - 1, 2 * points[:, None]

    points, solved = correct(circle, np.array([[0.66, 0.88], [0, 0]]), 10)

    assert solved.tolist() == [True, False]
    assert points[0] == pytest.approx([0.6, 0.8])


def test_a_simple_bifurcation_has_two_tangents():
    assert directions(branches(pitchfork, np.zeros(2)).tangents) == [(0, 1), (1, 0)]


def test_a_double_bifurcation_has_four_tangents():
    found = directions(branches(double, np.zeros(3)).tangents)

    assert found == [(0, 0, 1), (0, 0.5, 1), (1, 0, 1), (1, 0.5, 1)]


def test_a_double_bifurcation_is_located_though_the_determinant_keeps_its_sign():
    points, tangent = np.array([[0, 0, -0.03], [0, 0, 0.01]]), np.array([0, 0, 1.0])
    first, second = map(Station, points, [tangent] * 2, double(points)[1])

    signs = [np.sign(np.linalg.det(np.vstack([s.jacobian, tangent]))) for s in (first, second)]

    assert signs[0] == signs[1]
    assert locate(double, first, second, crossing(first, second)) == pytest.approx(0.75)
